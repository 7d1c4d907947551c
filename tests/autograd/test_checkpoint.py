"""A checkpoint gives the gradients of a plain call, and keeps no activations."""

import contextlib
import gc
import weakref

import numpy as np
import pytest
import torch.utils.checkpoint  # noqa: F401

import typedtensor as tt
from both import as_in_pytorch, filled, wave
from typedtensor import nn
from typedtensor.utils.checkpoint import CheckpointError, checkpoint, checkpoint_sequential

either_form = pytest.mark.parametrize("reentrant", [False, True])


@as_in_pytorch
@either_form
def test_nested_checkpoints_with_several_results(lib, reentrant):
    layer, x = filled(lib, lib.nn.Linear(3, 3)), wave(lib, 2, 3)

    def run(function, *args):
        return lib.utils.checkpoint.checkpoint(function, *args, use_reentrant=reentrant)

    def block(x, scale, mask):
        inner = run(lambda x: layer(x).tanh(), layer(x).sin())
        return inner * scale * mask, inner.argmax(), x.exp()

    y, index, _ = run(block, x * 2, 1.5, wave(lib, 3, requires_grad=False))
    (y * run(layer, x)).sum().backward()
    return y, index, x.grad, layer.weight.grad, layer.bias.grad


@as_in_pytorch
def test_keywords_second_derivatives_and_repeated_passes(lib):
    x, w = wave(lib, 3), wave(lib, 3)

    def block(x, *, weight):
        (inner,) = lib.autograd.grad((x * weight).sin().sum(), x, create_graph=True)
        return {"y": (inner * x).exp()[[0, 2]]}

    y = lib.utils.checkpoint.checkpoint(block, x, weight=w, use_reentrant=False)["y"].sum()
    (first,) = lib.autograd.grad(y, x, create_graph=True)
    first.sum().backward(retain_graph=True)
    y.backward()
    return first, x.grad, w.grad


@either_form
@pytest.mark.parametrize("mixed", [False, True])
def test_the_second_run_has_the_random_and_autocast_state_of_the_first(reentrant, mixed):
    model = nn.Sequential(*(each for _ in range(3) for each in (nn.Linear(8, 8), nn.Dropout())))

    def gradients(run):
        tt.manual_seed(0)
        x = wave(tt, 4, 8)
        model.zero_grad()
        with tt.autocast("cpu", enabled=mixed):
            y = run(x)
        tt.rand(3)
        y.float().square().sum().backward()
        return [x.grad, *(p.grad for p in model.parameters()), tt.rand(3)]

    found = gradients(lambda x: checkpoint_sequential(model, 3, x, use_reentrant=reentrant))
    assert all(map(tt.equal, found, gradients(model)))


@either_form
def test_parameters_get_gradients_when_no_input_has_one(reentrant):
    layer = nn.Linear(2, 1)
    checkpoint(layer, tt.tensor([3.0, 4.0]), use_reentrant=reentrant).backward()
    assert layer.weight.grad.tolist() == [[3, 4]]


@either_form
def test_activations_are_freed_without_the_collector(reentrant):
    arrays = []

    def block(x):
        # The array lives for as long as anything holds the tensor's memory.
        array = np.ones(3, np.float32)
        arrays.append(weakref.ref(array))
        return x * tt.from_numpy(array)

    x = tt.ones(3, requires_grad=True)
    gc.disable()
    try:
        plain, y = block(x), checkpoint(block, x, use_reentrant=reentrant)
        assert [array() is None for array in arrays] == [False, True]
        (plain + y).sum().backward()
        assert [array() is None for array in arrays] == [True] * 3
    finally:
        gc.enable()


@pytest.mark.parametrize("early_stop", [False, True])
def test_the_second_run_may_stop_early_and_have_its_own_context(early_stop):
    log = []

    @contextlib.contextmanager
    def noted(word):
        log.append(word)
        yield

    def block(x):
        y = x.exp()
        log.append("end")
        return y + 1

    options = {"early_stop": early_stop, "context_fn": lambda: (noted("first"), noted("second"))}
    checkpoint(block, tt.ones(1, requires_grad=True), **options).backward()
    assert log == ["first", "end", "second", *["end"] * (not early_stop)]


@pytest.mark.parametrize("changed", ["input", "keyword", "weight"])
def test_a_change_in_place_is_an_error_and_no_wrong_gradient(changed):
    x, bias, weight = wave(tt, 2) * 1, tt.ones(2), wave(tt, 2)

    def block(x, bias):
        return (x + bias).exp() * weight

    y = checkpoint(block, x, bias=bias)
    with tt.no_grad():
        {"input": x, "keyword": bias, "weight": weight}[changed].add_(1)
    with pytest.raises(tt.GradientError, match="changed in place"):
        y.sum().backward()


def test_the_function_may_write_to_its_activations_and_weights():
    x, weight = tt.tensor([0.0, 1.0], requires_grad=True), tt.ones(2, requires_grad=True)

    def block(x):
        weight.data.clamp_(max=0.5)
        return x.exp().add_(1) * weight

    y = checkpoint(block, x).sum()
    y.backward(retain_graph=True)
    y.backward()
    assert x.grad.tolist() == pytest.approx([1, np.e])
    assert weight.grad.tolist() == pytest.approx([4, 2 * np.e + 2])


@pytest.mark.parametrize("second", [lambda x: x + 1, lambda x: x[:1].exp()])
def test_a_function_must_do_the_same_again(second):
    runs = iter((tt.exp, second))
    y = checkpoint(lambda x: next(runs)(x), tt.ones(2, requires_grad=True))
    with pytest.raises(CheckpointError, match="run again"):
        y.sum().backward()


def test_the_reentrant_form_refuses_to_touch_other_leaves():
    x, layer = wave(tt, 2), nn.Linear(2, 1)
    with pytest.raises(tt.GradientError, match="use_reentrant=False"):
        tt.autograd.grad(checkpoint(layer, x, use_reentrant=True), x)
    assert layer.weight.grad is None
