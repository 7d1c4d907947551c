"""Optimisers and schedules, step for step beside PyTorch's."""

import numpy as np
import pytest
import torch

import typedtensor as tt
from parity.bridge import to_array, to_torch

pytestmark = pytest.mark.filterwarnings("ignore:.*lr_scheduler.step")
OPTIMIZERS = [
    ("SGD", {}),
    ("SGD", {"momentum": 0.9, "dampening": 0.3, "weight_decay": 0.1}),
    ("SGD", {"momentum": 0.8, "nesterov": True, "maximize": True, "weight_decay": 0.1}),
    ("Adam", {}),
    ("Adam", {"betas": (0.5, 0.6), "amsgrad": True, "weight_decay": 0.1, "eps": 0.01}),
    ("AdamW", {}),
    ("AdamW", {"weight_decay": 0.5, "maximize": True}),
    ("RMSprop", {}),
    ("RMSprop", {"momentum": 0.9, "weight_decay": 0.1}),
    ("RMSprop", {"centered": True, "alpha": 0.7, "maximize": True}),
    ("RMSprop", {"centered": True, "momentum": 0.5, "eps": 0.01}),
    *((name, {}) for name in ("Adadelta", "Adagrad", "Adamax", "NAdam", "RAdam", "Rprop")),
    ("Adadelta", {"rho": 0.5, "weight_decay": 0.1, "maximize": True}),
    ("Adagrad", {"lr_decay": 0.1, "initial_accumulator_value": 0.5, "weight_decay": 0.1}),
    ("Adamax", {"betas": (0.5, 0.6), "weight_decay": 0.1, "eps": 0.01, "maximize": True}),
    ("ASGD", {"lambd": 2.0, "alpha": 0.5}),
    ("ASGD", {"lambd": 0.5, "t0": 1, "weight_decay": 0.1, "maximize": True}),
    ("NAdam", {"weight_decay": 0.1, "momentum_decay": 0.5, "eps": 0.01, "maximize": True}),
    ("NAdam", {"weight_decay": 0.1, "decoupled_weight_decay": True}),
    ("RAdam", {"weight_decay": 0.1, "eps": 0.01, "maximize": True}),
    ("RAdam", {"weight_decay": 0.1, "decoupled_weight_decay": True}),
    ("Rprop", {"etas": (0.3, 2.0), "step_sizes": (0.01, 0.1), "maximize": True}),
]
REAL_ONLY = [("Adafactor", {}), ("Adafactor", {"weight_decay": 0.1, "d": 1.1, "maximize": True})]
SCHEDULES = [
    ("CosineAnnealingLR", {"T_max": 5, "eta_min": 0.001}),
    ("OneCycleLR", {"max_lr": [1.0, 0.5], "total_steps": 20}),
    (
        "OneCycleLR",
        {
            "max_lr": 1.0,
            "epochs": 4,
            "steps_per_epoch": 5,
            "three_phase": True,
            "anneal_strategy": "linear",
        },
    ),
    ("StepLR", {"step_size": 3, "gamma": 0.5}),
    ("MultiStepLR", {"milestones": [2, 2, 7]}),
    ("ExponentialLR", {"gamma": 0.9}),
    ("LinearLR", {"start_factor": 0.1, "total_iters": 6}),
    ("LambdaLR", {"lr_lambda": lambda step: 1 / (1 + step)}),
    ("MultiplicativeLR", {"lr_lambda": lambda step: 0.9**step}),
    ("ConstantLR", {"factor": 0.25, "total_iters": 10}),
    ("PolynomialLR", {"total_iters": 12, "power": 2}),
    ("CosineAnnealingWarmRestarts", {"T_0": 3, "T_mult": 2, "eta_min": 0.001}),
    ("CyclicLR", {"base_lr": 0.1, "max_lr": [1.0, 0.5], "step_size_up": 3, "mode": "triangular2"}),
    (
        "CyclicLR",
        {
            "base_lr": 0.1,
            "max_lr": 1,
            "step_size_up": 4,
            "step_size_down": 2,
            "mode": "exp_range",
            "gamma": 0.9,
        },
    ),
]


@pytest.fixture
def exact_scalars():
    """PyTorch keeps the scalar state of NAdam and ASGD in its default dtype."""
    torch.set_default_dtype(torch.float64)
    yield
    torch.set_default_dtype(torch.float32)


def made(library, name, settings, dtype="float64", device="cpu"):
    random = np.random.default_rng(0)
    weights = [
        library.tensor(random.normal(size=size).astype(dtype), device=device, requires_grad=True)
        for size in ((7, 11), (), (3,))
    ]
    groups = [{"params": weights[:1]}, {"params": weights[1:], "lr": 0.01}]
    return weights, getattr(library.optim, name)(groups, lr=0.05, **settings)


def descend(weights, optimizer, steps):
    """The last weight has a gradient on every other step."""
    for step in steps:
        optimizer.zero_grad()
        sum((w * (step + 1)).sin().abs().sum() for w in weights[: 2 + step % 2]).backward()
        optimizer.step()


@pytest.mark.parametrize(("dtype", "tolerance"), [("float64", 1e-10), ("float32", 2e-4)])
@pytest.mark.parametrize(("name", "settings"), OPTIMIZERS + REAL_ONLY)
def test_steps_and_state_match_pytorch(name, settings, dtype, tolerance, device, exact_scalars):
    ours, theirs = made(tt, name, settings, dtype, device), made(torch, name, settings, dtype)
    for side in (ours, theirs):
        descend(*side, range(6))
    states = [side[1].state_dict()["state"] for side in (ours, theirs)]
    states[0] = {
        index: {
            k: to_torch(v) if tt.is_tensor(v) else states[1][index][k].new_tensor(v)
            for k, v in state.items()
        }
        for index, state in states[0].items()
    }
    torch.testing.assert_close(*states, rtol=tolerance, atol=tolerance)
    torch.testing.assert_close(
        list(map(to_torch, ours[0])), theirs[0], rtol=tolerance, atol=tolerance
    )


@pytest.mark.parametrize(("name", "settings"), OPTIMIZERS)
def test_complex_weights(name, settings, device):
    theirs = torch.randn(5, dtype=torch.complex128, generator=torch.manual_seed(0))
    ours = tt.tensor(to_array(theirs), device=device)
    for library, weight in ((tt, ours), (torch, theirs)):
        optimizer = getattr(library.optim, name)([weight], lr=0.05, **settings)
        for _ in range(3):
            weight.grad = weight * weight
            optimizer.step()
    torch.testing.assert_close(to_torch(ours), theirs)


@pytest.mark.parametrize(("name", "settings"), OPTIMIZERS + REAL_ONLY)
def test_resuming_from_a_file_is_exact(name, settings, tmp_path, device):
    weights, optimizer = made(tt, name, settings, device=device)
    descend(weights, optimizer, range(3))
    tt.save((weights, optimizer.state_dict()), tmp_path / "state")
    descend(weights, optimizer, range(3, 6))

    resumed, fresh = made(tt, name, {}, device=device)
    values, state = tt.load(tmp_path / "state")
    for weight, value in zip(resumed, values, strict=True):
        weight.detach().copy_(value.detach())
    fresh.load_state_dict(state)
    descend(resumed, fresh, range(3, 6))
    assert [w.tolist() for w in resumed] == [w.tolist() for w in weights]


def test_a_state_that_does_not_fit_changes_nothing():
    weights, optimizer = made(tt, "Adam", {})
    descend(weights, optimizer, range(2))
    state = optimizer.state_dict()
    state["state"][0]["exp_avg"] = tt.zeros(11, 7)
    del state["state"][2]["exp_avg_sq"]
    state["param_groups"][0]["lr"] = 9.0
    with pytest.raises(ValueError, match=r"(?s)shape \(11, 7\).*2: 'exp_avg_sq' is missing"):
        optimizer.load_state_dict(state)
    assert optimizer.param_groups[0]["lr"] == 0.05
    assert optimizer.state[weights[0]]["exp_avg"].shape == (7, 11)


@pytest.mark.parametrize(
    ("call", "error", "words"),
    [
        (lambda w: tt.optim.SGD([]), ValueError, "no parameters"),
        (lambda w: tt.optim.SGD(w), TypeError, "not a Tensor"),
        (lambda w: tt.optim.SGD(tt.nn.ReLU()), TypeError, "model.parameters"),
        (lambda w: tt.optim.SGD([w, w]), ValueError, "twice"),
        (lambda w: tt.optim.SGD([w * 2]), tt.GradientError, "leaf"),
        (lambda w: tt.optim.SGD([w], nesterov=True), ValueError, "momentum"),
        (lambda w: tt.optim.Adam([{"params": w, "lr": -1}]), ValueError, "'lr'"),
        (lambda w: tt.optim.Adam([w], betas=(0.9, 1)), ValueError, "'betas'"),
    ],
)
def test_bad_arguments(call, error, words):
    with pytest.raises(error, match=words):
        call(tt.ones(2, requires_grad=True))


def test_a_closure_runs_with_gradients():
    w = tt.ones((), requires_grad=True)

    def closure():
        (w * w).backward()
        return "loss"

    with tt.no_grad():
        assert tt.optim.SGD([w], lr=0.25).step(closure) == "loss"
        assert not tt.is_grad_enabled()
    assert w.item() == 0.5


def follow(optimizer, schedule, steps):
    history = []
    for _ in range(steps):
        for group, last in zip(optimizer.param_groups, schedule.get_last_lr(), strict=True):
            history.append((group["lr"], last, group.get("momentum") or group["betas"][0]))
        schedule.step()
    return history


def scheduled(library, optimizer_name, name, settings):
    _, optimizer = made(
        library, optimizer_name, {"momentum": 0.5} if optimizer_name == "SGD" else {}
    )
    return optimizer, getattr(library.optim.lr_scheduler, name)(optimizer, **settings)


@pytest.mark.parametrize("optimizer_name", ["SGD", "Adam"])
@pytest.mark.parametrize(("name", "settings"), SCHEDULES)
def test_schedules_match_pytorch_across_a_restart(name, settings, optimizer_name, tmp_path):
    first, second = (scheduled(tt, optimizer_name, name, settings) for _ in range(2))
    history = follow(*first, 8)
    tt.save([part.state_dict() for part in first], tmp_path / "state")
    for part, state in zip(second, tt.load(tmp_path / "state"), strict=True):
        part.load_state_dict(state)
    history += follow(*second, 12)
    expected = follow(*scheduled(torch, optimizer_name, name, settings), 20)
    np.testing.assert_allclose(history, expected, rtol=1e-10, atol=1e-15)


def test_a_cycle_has_an_end():
    optimizer, schedule = scheduled(tt, "SGD", *SCHEDULES[1])
    follow(optimizer, schedule, 20)
    with pytest.raises(ValueError, match="20 steps"):
        schedule.step()
