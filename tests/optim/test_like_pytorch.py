"""What programs do with optimisers and schedulers beyond stepping them, in both libraries."""

import copy
import inspect

import numpy as np
import pytest
import torch
from optim.test_optimizers import OPTIMIZERS, REAL_ONLY, SCHEDULES, descend, follow, made, scheduled

import typedtensor as tt
from parity.bridge import to_array, to_torch
from typedtensor.optim import lr_scheduler

pytestmark = pytest.mark.filterwarnings("ignore:.*(lr_scheduler.step|epoch parameter)")


def same_in_both(program, tolerance=1e-9):
    ours, theirs = (np.array(program(library), dtype=float) for library in (tt, torch))
    assert ours.size
    np.testing.assert_allclose(ours, theirs, rtol=tolerance, atol=tolerance / 100)


def converted(state):
    if isinstance(state, dict):
        return type(state)({key: converted(value) for key, value in state.items()})
    if isinstance(state, list):
        return list(map(converted, state))
    return tt.tensor(to_array(state)) if torch.is_tensor(state) else state


@pytest.mark.parametrize("path", ["", "lr_scheduler", "swa_utils"])
def test_every_name_takes_pytorchs_arguments(path):
    def arguments(function):
        return [
            (p.name, p.kind, p.default) for p in inspect.signature(function).parameters.values()
        ]

    ours, theirs = (getattr(T.optim, path) if path else T.optim for T in (tt, torch))
    for name in theirs.__all__:
        if callable(expected := getattr(theirs, name)) and not name.startswith("swap_in"):
            found, expected = arguments(getattr(ours, name)), arguments(expected)
            assert {name: sorted(found)} == {name: sorted(expected)}
            assert [a for a in found if a[1] < 3] == [a for a in expected if a[1] < 3]


@pytest.mark.parametrize(("name", "settings"), OPTIMIZERS + REAL_ONLY)
def test_pytorchs_optimiser_state_resumes_here(name, settings):
    theirs, (weights, optimizer) = made(torch, name, settings), made(tt, name, {})
    descend(*theirs, range(4))
    assert optimizer.param_groups[0].keys() == theirs[1].param_groups[0].keys()
    optimizer.load_state_dict(converted(theirs[1].state_dict()))
    for weight, value in zip(weights, theirs[0], strict=True):
        weight.detach().copy_(converted(value.detach()))
    for side in (theirs, (weights, optimizer)):
        descend(*side, range(4, 7))
    torch.testing.assert_close(list(map(to_torch, weights)), theirs[0], rtol=1e-6, atol=1e-7)


@pytest.mark.parametrize(("name", "settings"), SCHEDULES)
def test_pytorchs_scheduler_state_resumes_here(name, settings):
    ours, theirs = (scheduled(library, "Adam", name, settings) for library in (tt, torch))
    follow(*theirs, 5)
    assert ours[1].state_dict().keys() - {"_group_settings"} == theirs[1].state_dict().keys()
    ours[1].load_state_dict(theirs[1].state_dict())
    np.testing.assert_allclose(follow(*ours, 12), follow(*theirs, 12), rtol=1e-10, atol=1e-15)


def test_the_first_versions_one_cycle_resumes():
    optimizer, schedule = scheduled(tt, "SGD", *SCHEDULES[1])
    expected = follow(optimizer, schedule, 9)[8:]
    turns = [(0.0, "initial_lr", "max_momentum"), (5.0, "max_lr", "base_momentum")]
    state = {"total_steps": 20, "anneal_strategy": "cos", "cycle_momentum": True, "last_epoch": 4}
    state |= {"_turns": [*turns, (19, "min_lr", "max_momentum")], "base_lrs": [0.04, 0.02]}
    schedule.load_state_dict(state | {"_last_lr": [expected[0][0], expected[1][0]]})
    assert follow(optimizer, schedule, 5) == expected


@pytest.mark.parametrize(("name", "settings"), SCHEDULES)
def test_jumping_to_an_epoch_and_following_a_warm_up(name, settings):
    def program(T):
        optimizer, schedule = scheduled(T, "SGD", name, settings)
        history = []
        for epoch in (0, 7, 2.5 if "Restarts" in name else 2, 13):
            schedule.step(epoch)
            history += follow(optimizer, schedule, 2)
        optimizer, schedule = scheduled(T, "SGD", name, settings)
        S = T.optim.lr_scheduler
        warm_up = S.ChainedScheduler([S.LinearLR(optimizer), S.ExponentialLR(optimizer, 0.9)])
        whole = S.SequentialLR(optimizer, [warm_up, schedule], [4])
        return history + [row[:2] + row[:1] for row in follow(optimizer, whole, 14)]

    same_in_both(program)


@pytest.mark.parametrize(
    "make",
    [
        lambda S, o: S.SequentialLR(
            o, [S.LinearLR(o), S.ConstantLR(o), S.CosineAnnealingLR(o, 9)], [3, 7]
        ),
        lambda S, o: S.ChainedScheduler([S.LinearLR(o), S.StepLR(o, 2)]),
    ],
)
def test_combined_schedulers_resume_from_pytorchs_state(make):
    ours, theirs = (
        (o := made(T, "Adam", {})[1], make(T.optim.lr_scheduler, o)) for T in (tt, torch)
    )
    np.testing.assert_allclose(follow(*ours, 5), follow(*theirs, 5))
    follow(*theirs, 1)
    ours[1].load_state_dict(theirs[1].state_dict())
    np.testing.assert_allclose(follow(*ours, 8), follow(*theirs, 8))


@pytest.mark.parametrize(
    "settings",
    [
        {},
        {"mode": "max", "cooldown": 2},
        {"threshold_mode": "abs", "threshold": 0.3, "min_lr": 0.002},
    ],
)
def test_reducing_on_a_plateau(settings):
    def program(T):
        optimizer, state = made(T, "SGD", {})[1], None
        for metric in np.random.default_rng(0).random(30):
            schedule = T.optim.lr_scheduler.ReduceLROnPlateau(optimizer, patience=2, **settings)
            schedule.load_state_dict(state or schedule.state_dict())
            schedule.step(T.tensor(metric))
            state = schedule.state_dict()
            yield schedule.get_last_lr()

    same_in_both(lambda T: list(program(T)))


@pytest.mark.parametrize("line_search", [None, "strong_wolfe"])
@pytest.mark.parametrize(
    "settings", [{}, {"history_size": 2, "max_iter": 4, "lr": 0.3}, {"lr": 0.01}]
)
def test_lbfgs_visits_pytorchs_points(settings, line_search, tmp_path):
    def program(T):
        x, y = (T.tensor(np.array(v), requires_grad=True) for v in ([-1.2, 0.5, 2.0], [[1.0]]))
        visited, state = [], None

        def closure():
            optimizer.zero_grad()
            loss = (10 * (y - x.square()).square() + (1 - x).square()).sum()
            loss.backward()
            visited.append(x.tolist())
            return loss

        for _ in range(2):
            optimizer = T.optim.LBFGS([x, y], line_search_fn=line_search, **settings)
            optimizer.load_state_dict(state or optimizer.state_dict())
            optimizer.step(closure)
            T.save(optimizer.state_dict(), tmp_path / "state")
            state = T.load(tmp_path / "state")
        return [*visited, x.tolist()]

    same_in_both(program, 1e-6)


@pytest.mark.parametrize("settings", [{}, {"nesterov": False, "adjust_lr_fn": "match_rms_adamw"}])
@pytest.mark.parametrize("shape", [(4, 12), (12, 4)])
def test_muon(shape, settings):
    def program(T):
        random = np.random.default_rng(0)
        weight = T.tensor(random.normal(size=shape))
        optimizer = T.optim.Muon([weight], 0.1, **settings)
        for _ in range(3):
            weight.grad = T.tensor(random.normal(size=shape))
            optimizer.step()
        return weight.tolist()

    # The iteration is in bfloat16, whose last place is 1% of a step of up to 0.1.
    np.testing.assert_allclose(program(tt), program(torch), atol=5e-3)


def test_sparse_adam_moves_only_the_rows_in_use():
    def program(T):
        table = T.tensor(np.arange(10.0).reshape(5, 2))
        optimizer = T.optim.SparseAdam([table], 0.1, eps=0.01)
        for rows in ([0, 3], [3, 3], [1, 0]):
            grad = T.sparse_coo_tensor(T.tensor([rows]), (table[rows] + 1).sin(), (5, 2))
            table.grad = grad.to_dense() if T is tt else grad
            optimizer.step()
        return table.tolist()

    same_in_both(program)


@pytest.mark.parametrize("use_buffers", [False, True])
@pytest.mark.parametrize("average", [None, "ema_avg_fn", "ema_multi_avg_fn", "swa_avg_fn"])
def test_weight_averaging(average, use_buffers):
    def program(T):
        U, model = T.optim.swa_utils, T.nn.BatchNorm1d(2).double()
        batches = [T.tensor(np.random.default_rng(i).normal(size=(4, 2))) for i in range(6)]
        given = {average[4:]: getattr(U, f"get_{average}")()} if average else {}
        averaged = U.AveragedModel(model, use_buffers=use_buffers, **given)
        optimizer = T.optim.SGD(model.parameters(), 0.1)
        schedule = U.SWALR(optimizer, 0.5, 4, "linear" if use_buffers else "cos")
        for batch in batches:
            model(batch).exp().sum().backward()
            optimizer.step(), optimizer.zero_grad(), schedule.step()
            averaged.update_parameters(model)
            if T is torch:  # whose default cannot average an integer
                model.num_batches_tracked = averaged.module.num_batches_tracked = torch.tensor(0.0)
        before = averaged.eval()(batches[0]).tolist()
        U.update_bn([(batch, None) for batch in batches], averaged)
        return [before, averaged(batches[0]).tolist()]

    same_in_both(program, 1e-6)


def test_subclasses_as_programs_write_them():
    def program(T):
        required = __import__(f"{T.__name__}.optim.optimizer", fromlist=["required"]).required

        class Signum(T.optim.Optimizer):
            def __init__(self, params, lr=required):
                super().__init__(params, {"lr": lr})

            @T.no_grad()
            def step(self, closure=None):
                for group in self.param_groups:
                    for p in group["params"]:
                        self.state[p]["sum"] = self.state[p].get("sum", 0) + p.grad
                        p.data.add_(self.state[p]["sum"].sign(), alpha=-group["lr"])

        class Wrapper(T.optim.Optimizer):
            def __init__(self, inner):
                super().__init__(inner.param_groups, inner.defaults)
                self.step = inner.step

        class Noam(T.optim.lr_scheduler._LRScheduler):
            def get_lr(self):
                assert self._get_lr_called_within_step
                return [
                    lr * min(self._step_count**-0.5, self._step_count / 3) for lr in self.base_lrs
                ]

        weight = T.ones(2, dtype=T.float64, requires_grad=True)
        with pytest.raises(ValueError, match="lr"):
            Signum([weight])
        inner = Signum([("weight", weight)], 0.1)
        assert inner.state_dict()["param_groups"][0]["param_names"] == ["weight"]
        optimizer = Wrapper(inner)
        schedule = Noam(optimizer)
        for _ in range(5):
            weight.sin().sum().backward()
            optimizer.step(), schedule.step()
            inner.step()
        return weight.tolist()

    same_in_both(program)


def test_hooks_run_once_and_in_order():
    class Counting(tt.optim.SGD):
        def step(self, closure=None):
            return super().step(closure)

    optimizer, calls = Counting([tt.zeros(1)]), []
    optimizer.register_step_pre_hook(lambda o, args, kwargs: (args, {"closure": lambda: 7}))
    optimizer.register_state_dict_post_hook(lambda o, state: {"inner": state})
    optimizer.register_load_state_dict_pre_hook(lambda o, state: state["inner"])
    optimizer.register_state_dict_pre_hook(lambda o: calls.append("save"))
    optimizer.register_load_state_dict_post_hook(lambda o: calls.append("load"))
    with (
        tt.optim.optimizer.register_optimizer_step_post_hook(lambda *_: calls.append("any")),
        optimizer.register_step_post_hook(lambda *_: calls.append("own")),
    ):
        assert optimizer.step() == 7
    optimizer.step()
    optimizer.load_state_dict(optimizer.state_dict())
    assert calls == ["own", "any", "save", "load"]
    assert copy.deepcopy(optimizer).step() is None


@pytest.mark.parametrize(
    ("call", "error", "words"),
    [
        (lambda w: tt.optim.Muon([w]), tt.ShapeError, "matrices"),
        (lambda w: tt.optim.Adam([w], differentiable=True), NotImplementedError, "differentiable"),
        (lambda w: tt.optim.LBFGS([w], line_search_fn="armijo"), ValueError, "strong_wolfe"),
        (lambda w: tt.optim.LBFGS([{"params": [w]}, {"params": []}]), ValueError, "one group"),
        (lambda w: tt.optim.Rprop([w], etas=(1.2, 0.5)), ValueError, "'etas'"),
        (lambda w: lr_scheduler.ReduceLROnPlateau(tt.optim.SGD([w]), "low"), ValueError, "'mode'"),
    ],
)
def test_bad_arguments(call, error, words):
    with pytest.raises(error, match=words):
        call(tt.ones(2, requires_grad=True))


def test_a_group_that_is_added_later_is_scheduled():
    def program(T):
        optimizer, schedule = scheduled(T, "Adam", "StepLR", {"step_size": 2})
        optimizer.add_param_group({"params": [T.zeros(1)], "lr": 3.0})
        schedule.step()
        return follow(optimizer, schedule, 4)

    same_in_both(program)
