"""A run that is saved and resumed goes on exactly as one that never stopped."""

import random
from pathlib import Path

import pytest
import torch
from optim.test_optimizers import OPTIMIZERS, SCHEDULES

import typedtensor as tt
from parity.bridge import to_torch
from typedtensor.optim import lr_scheduler

pytestmark = pytest.mark.filterwarnings("ignore:.*lr_scheduler.step")


class Decay:
    """A factor that depends on how often it has been asked."""

    def __init__(self, inner=None):
        self.factor, self.inner, self.smooth = 1.0, inner, abs

    def __call__(self, step):
        self.factor *= 0.9
        return self.smooth(self.factor) * (self.inner(step) if self.inner else 1)


class Delayed(lr_scheduler.LRScheduler):
    """Hands over to another schedule, as warm-up wrappers do."""

    def __init__(self, optimizer):
        self.later = lr_scheduler.ExponentialLR(optimizer, 0.5)
        super().__init__(optimizer)

    def get_lr(self):
        if self.last_epoch > 2:
            self.later.step()
        return [group["lr"] for group in self.optimizer.param_groups]


def maker(name, settings):
    return lambda optimizer: getattr(lr_scheduler, name)(optimizer, **settings)


CYCLES = [maker(name, settings) for name, settings in SCHEDULES if "Cycl" in name]
MAKERS = [
    *(maker(name, settings) for name, settings in SCHEDULES if "Cycl" not in name),
    lambda o: lr_scheduler.SequentialLR(
        o, [lr_scheduler.LinearLR(o), lr_scheduler.StepLR(o, 2)], [3]
    ),
    lambda optimizer: lr_scheduler.LambdaLR(optimizer, [Decay(Decay()), lambda step: 0.5]),
    Delayed,
]


@pytest.mark.parametrize("seed", range(120))
def test_any_mix_resumes_in_any_order(seed, tmp_path):
    rng = random.Random(seed)
    name, settings = rng.choice(OPTIMIZERS)
    dtype = rng.choice([tt.float64, tt.float32, tt.float16, tt.bfloat16])
    has_momentum = name in ("SGD", "RMSprop") or "Adam" in name
    makers = rng.sample(MAKERS + CYCLES * has_momentum, rng.randint(1, 3))
    stop = rng.randint(0, 9)
    turns = [[i for i in range(len(makers)) if rng.random() < 0.6] for _ in range(12)]

    def optimizer_of(weights):
        groups = [{"params": weights[:1]}, {"params": weights[1:], "lr": 0.01}]
        return getattr(tt.optim, name)(groups, lr=0.05, **settings)

    def run(weights, optimizer, schedules, steps):
        history = []
        for step in steps:
            for weight in weights:
                weight.grad = (weight.tanh() + step).sin() / 100
            optimizer.step()
            for turn in turns[step]:
                schedules[turn].step()
            history.append([[w.tolist() for w in weights], [s.get_last_lr() for s in schedules]])
            history.append([{**group, "params": None} for group in optimizer.param_groups])
        return history

    weights = [tt.arange(size).to(dtype) for size in (3, 1)]
    optimizer = optimizer_of(weights)
    schedules = [make(optimizer) for make in makers]
    run(weights, optimizer, schedules, range(stop))
    tt.save([weights, *(part.state_dict() for part in (optimizer, *schedules))], tmp_path / "run")
    expected = run(weights, optimizer, schedules, range(stop, 12))

    weights, *states = tt.load(tmp_path / "run")
    optimizer = optimizer_of(weights)
    order = rng.sample(range(len(states)), len(states))
    if rng.random() < 0.5:  # before the schedules exist
        optimizer.load_state_dict(states[0])
        order.remove(0)
    parts = [optimizer, *(make(optimizer) for make in makers)]
    for index in order:
        parts[index].load_state_dict(states[index])
    assert run(weights, optimizer, parts[1:], range(stop, 12)) == expected


@pytest.mark.parametrize(("name", "settings"), SCHEDULES)
def test_resuming_by_last_epoch_is_as_in_pytorch(name, settings):
    def rates(library):
        groups = [{"params": [library.zeros(1)]} for _ in range(2)]
        optimizer = library.optim.SGD(groups, lr=0.5, momentum=0.9)
        kind = getattr(library.optim.lr_scheduler, name)
        for last_epoch in (-1, 3):
            schedule = kind(optimizer, **settings, last_epoch=last_epoch)
            for _ in range(4):
                yield schedule.get_last_lr()[0]
                schedule.step()
            optimizer.param_groups[0]["lr"] *= 0.75

    assert list(rates(tt)) == pytest.approx(list(rates(torch)), rel=1e-12)


def test_adamw_stays_decoupled_with_an_adams_state():
    weight = tt.ones(1, dtype=tt.float64)
    optimizer = tt.optim.AdamW([weight])
    optimizer.load_state_dict(tt.optim.Adam([weight], lr=0.5, weight_decay=0.5).state_dict())
    weight.grad = tt.zeros_like(weight)
    optimizer.step()
    assert weight.item() == 0.75


@pytest.mark.parametrize("dtype", [tt.float16, tt.bfloat16])
@pytest.mark.parametrize(("name", "settings"), OPTIMIZERS)
def test_a_half_moves_as_pytorchs_float32_rounded(name, settings, dtype, device):
    ours, theirs = tt.zeros(3, dtype=dtype, device=device), torch.zeros(3)
    optimizers = [getattr(T.optim, name)([w], **settings) for T, w in ((tt, ours), (torch, theirs))]
    for scale in (1, 0, 0, -1):
        ours.grad = tt.tensor([1e-3, 1e-5, 300.0], dtype=dtype, device=device) * scale
        theirs.grad = to_torch(ours.grad).float()
        for optimizer in optimizers:
            optimizer.step()
        torch.testing.assert_close(to_torch(ours), theirs.to(to_torch(ours).dtype))
        theirs.copy_(to_torch(ours))
    for key, expected in optimizers[1].state[theirs].items():
        if key not in ("step", "eta", "mu", "mu_product"):
            got = to_torch(optimizers[0].state[ours][key])
            torch.testing.assert_close(got, expected, rtol=1e-5, atol=0)


def test_a_subclasss_own_state_comes_back_as_it_was():
    weight = tt.zeros(2, dtype=tt.float16)
    first, second = tt.optim.Adam([weight]), tt.optim.Adam([weight])
    weight.grad = tt.ones_like(weight)
    first.step()
    own = {"master": tt.full((2,), 1e-9), "slow": weight + 1, "norm": tt.ones(()).double(), "k": 3}
    first.state[weight].update(own)
    first.state["rounds"] = 5
    second.load_state_dict(first.state_dict())
    assert repr({key: second.state[weight][key] for key in own}) == repr(own)
    assert second.state["rounds"] == 5


@pytest.mark.parametrize("order", [(0, 1, 2), (2, 1, 0), (1, 0, 2)])
def test_a_checkpoint_of_the_first_version_resumes(order):
    """It is of one step of Adam and of the linear schedule, with a gradient of (1e-3, 1)."""
    saved = tt.load(Path(__file__).with_name("version1.safetensors"))
    weight = saved["weight"]
    optimizer = tt.optim.Adam([weight])
    parts = [
        ("optimizer", optimizer),
        ("linear", lr_scheduler.LinearLR(optimizer)),
        ("exponential", lr_scheduler.ExponentialLR(optimizer, 0.5)),
    ]
    for index in order:
        parts[index][1].load_state_dict(saved[parts[index][0]])
    assert optimizer.param_groups[0]["lr"] == pytest.approx(0.000625)
    mean = optimizer.state[weight]["exp_avg"]
    assert (mean.dtype, mean.tolist()) == (tt.float32, tt.tensor([1e-4, 0.1]).half().tolist())
    weight.grad = tt.zeros_like(weight)
    optimizer.step()
    # The first mean square had underflowed, and yet no step is longer than the rate.
    assert all(-0.0005 - 0.000625 < value < -0.00055 for value in weight.tolist())

    schedule = lr_scheduler.LambdaLR(tt.optim.SGD([weight], 1.0), lambda step: 1 / (step + 1))
    schedule.load_state_dict(saved["lambda"])
    assert schedule.optimizer.param_groups[0]["lr"] == 0.5
