"""The graph and its traversal, against PyTorch or derivatives known in closed form."""

import asyncio
import threading

import numpy as np
import pytest
import torch

import typedtensor as tt


def leaf(*values):
    return tt.tensor(list(values), requires_grad=True)


def test_subtraction_takes_its_gradient_from_either_side():
    a, b = leaf(1.0), tt.ones(1)
    assert (a - b).requires_grad and (b - a).requires_grad and not (b - b).requires_grad
    (b - a).backward()
    assert a.grad.tolist() == [-1.0]


def test_gradients_accumulate_without_sharing_memory():
    a, b, seed = leaf(1.0, 2.0), leaf(3.0, 4.0), tt.ones(2)
    for _ in range(2):
        (a + b).backward(seed)
    a.grad.mul_(10)
    assert (a.grad.tolist(), b.grad.tolist(), seed.tolist()) == ([20, 20], [2, 2], [1, 1])


def test_only_leaves_and_retained_tensors_keep_a_gradient():
    x = leaf(2.0)
    dropped, kept = x * 3, x * 5
    kept.retain_grad()
    (dropped * kept).backward()
    assert (dropped.grad, kept.grad.tolist(), x.grad.tolist()) == (None, [6.0], [60.0])
    assert x.is_leaf and not kept.is_leaf


def test_grad_and_inputs_leave_other_leaves_alone():
    a, b = leaf(2.0), leaf(3.0)
    middle = a * b
    assert [g.tolist() for g in tt.autograd.grad(middle * middle, [middle, a])] == [[12], [36]]
    assert a.grad is None
    (a * b).backward(inputs=[b])
    assert (a.grad, b.grad.tolist()) == (None, [2.0])
    with pytest.raises(tt.GradientError, match="do not depend on input 1"):
        tt.autograd.grad(a * 2, [a, b])
    # In PyTorch's order, `only_inputs` comes before `allow_unused`.
    assert tt.autograd.grad(a * 2, [a, b], None, None, False, False, True)[1] is None


def test_third_derivative():
    x = tt.tensor(0.5, dtype=tt.float64, requires_grad=True)
    y = x.sin() * x
    for _ in range(3):
        (y,) = tt.autograd.grad(y, x, create_graph=True)
    assert y.item() == pytest.approx(-3 * np.sin(0.5) - 0.5 * np.cos(0.5), rel=1e-14)


def test_a_second_pass_needs_retain_graph():
    x = leaf(3.0)
    y = x * x
    y.backward(retain_graph=True)
    y.backward()
    assert x.grad.tolist() == [12.0]
    with pytest.raises(tt.GradientError, match="retain_graph"):
        y.backward()


@pytest.mark.parametrize(
    ("mistake", "error"),
    [
        (lambda: tt.ones(1).backward(), tt.GradientError),
        (lambda: leaf(1.0).detach().backward(), tt.GradientError),
        (lambda: leaf(1.0, 2.0).backward(), tt.ShapeError),
        (lambda: leaf(1.0, 2.0).backward(tt.ones(3)), tt.ShapeError),
        (lambda: leaf(1.0).backward(tt.ones(1).double()), tt.DTypeError),
        (lambda: tt.tensor([1], requires_grad=True), tt.GradientError),
        (lambda: tt.zeros(1, dtype=tt.bool, requires_grad=True), tt.GradientError),
        (lambda: (leaf(1.0) * 2).requires_grad_(False), tt.GradientError),
        (lambda: leaf(1.0).add_(1), tt.GradientError),
        (lambda: leaf(1.0, 2.0)[0].add_(1), tt.GradientError),
        (lambda: leaf(1.0).unsqueeze_(0), tt.GradientError),
        (lambda: setattr(leaf(1.0), "grad", tt.ones(2)), tt.ShapeError),
    ],
)
def test_mistakes(mistake, error):
    with pytest.raises(error):
        mistake()


def write_through_an_old_array():
    array = np.ones(2, "f")
    return tt.from_numpy(array), lambda x: array.fill(5)


CHANGES = {
    "in place": lambda: (tt.ones(2), lambda x: x.add_(1)),
    "through a view": lambda: (tt.ones(2), lambda x: x[1:].zero_()),
    "through detach": lambda: (tt.ones(2), lambda x: x.detach().mul_(2)),
    "through data": lambda: (tt.ones(2), lambda x: x.data.mul_(2)),
    "as out": lambda: (tt.ones(2), lambda x: tt.exp(tt.ones(2), out=x)),
    "by index": lambda: (tt.ones(2), lambda x: x.__setitem__(tt.tensor([0]), 3.0)),
    "through a new array": lambda: (tt.ones(2), lambda x: x.numpy().fill(5)),
    "through an old array": write_through_an_old_array,
}


@pytest.mark.parametrize("way", CHANGES)
def test_changing_a_saved_tensor_is_an_error_that_changes_no_gradient(way):
    x, change = CHANGES[way]()
    w, other = leaf(1.0, 2.0), leaf(1.0)
    loss = (w * x).sum() + other
    change(x)
    with pytest.raises(tt.GradientError, match="changed in place"):
        loss.backward()
    assert w.grad is None and other.grad is None


def test_reading_a_saved_tensor_or_changing_an_unsaved_one_is_fine():
    x, w = tt.ones(2), leaf(1.0, 2.0)
    unsaved = w + 1
    loss = (unsaved * x).sum()
    assert x.numpy().sum() == 2
    unsaved.mul_(2)
    loss.backward()
    assert w.grad.tolist() == [1.0, 1.0]


VIEWS = [
    lambda x: x,
    lambda x: x.T,
    lambda x: x[1:, 1:],
    lambda x: x[::2],
    lambda x: x[:, -1:],
    lambda x: x[None][0],
]
WRITES = [
    lambda view, w: view.mul_(w),
    lambda view, w: view.add_(w * 2),
    lambda view, w: view.copy_(w),
    lambda view, w: view.fill_(3),
    lambda view, w: view.sin_(),
    lambda view, w: view.__setitem__(..., w * w),
]


def random_program(library, seed):
    """Writes through random views, and reads views that were taken before the writes."""
    random = np.random.default_rng(seed)
    x = library.tensor(random.random((4, 4)), requires_grad=True)
    w = library.tensor(random.random(()), dtype=library.float64, requires_grad=True)
    base = x * 1 if seed % 2 else x.detach().clone()
    views = [VIEWS[i](VIEWS[j](base)) for i, j in random.integers(len(VIEWS), size=(4, 2))]
    views.append(base[:1].expand(3, 4))
    for _ in range(4):
        view = views[random.integers(4)]
        getattr(view, "grad_fn", None)  # Until this is read, PyTorch takes a stale view for a leaf.
        WRITES[random.integers(len(WRITES))](view, w)
    loss = (
        sum((view * view).sum() * (i + 1) for i, view in enumerate(views)) + (x * x * w * w).sum()
    )
    first = library.autograd.grad(loss, [x, w], create_graph=True)
    second = library.autograd.grad(sum((g * g).sum() for g in first), [x, w])
    return [tensor.detach().numpy() for tensor in (base, *first, *second)]


def test_writes_through_views_match_pytorch():
    for seed in range(150):
        for ours, theirs in zip(random_program(tt, seed), random_program(torch, seed), strict=True):
            np.testing.assert_allclose(ours, theirs, rtol=1e-11, err_msg=f"seed {seed}")


def test_a_write_through_a_reversed_view():
    x = leaf(1.0, 2.0, 3.0)
    y = x * 1
    y[::-1][:2].mul_(tt.tensor([10.0, 100.0]))
    y.sum().backward()
    assert x.grad.tolist() == [1.0, 100.0, 10.0]


def test_a_graph_a_million_operations_deep():
    x = leaf(0.0)
    y = x
    for _ in range(1_000_000):
        y = y + 1
    y.backward()
    del y
    assert x.grad.tolist() == [1.0]


def test_threads_accumulate_into_one_leaf():
    w = tt.zeros(200_000, requires_grad=True)

    def work():
        for _ in range(20):
            (w * 2).sum().backward()

    threads = [threading.Thread(target=work) for _ in range(4)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert (w.grad.numpy() == 160).all()


def test_no_grad_holds_for_one_thread_and_one_scope():
    seen = []
    with tt.no_grad():
        thread = threading.Thread(target=lambda: seen.append(tt.is_grad_enabled()))
        thread.start()
        thread.join()
        seen.append(tt.is_grad_enabled())
    with pytest.raises(KeyError), tt.no_grad():
        raise KeyError
    assert [*seen, tt.is_grad_enabled()] == [True, False, True]


def test_no_grad_decorates_functions_generators_and_coroutines():
    @tt.no_grad
    def plain():
        return tt.is_grad_enabled()

    @tt.no_grad()
    def generator():
        yield tt.is_grad_enabled()
        yield tt.is_grad_enabled()

    @tt.no_grad()
    async def waits():
        await asyncio.sleep(0)
        return tt.is_grad_enabled()

    async def meanwhile():
        return tt.is_grad_enabled()

    async def both():
        return await asyncio.gather(waits(), meanwhile())

    assert plain() is False
    assert [(inside, tt.is_grad_enabled()) for inside in generator()] == [(False, True)] * 2
    assert asyncio.run(both()) == [False, True]


@pytest.mark.parametrize("library", [tt, torch])
def test_inference_mode_takes_a_flag(library):
    mode, enabled = library.inference_mode, library.is_grad_enabled
    with mode(True):
        assert not enabled()
        with mode(mode=False):
            assert enabled()
    assert (mode(enabled)(), mode()(enabled)(), mode(False)(enabled)()) == (False, False, True)
