"""What changes a tensor between forward and backward must give PyTorch's gradient, or an error."""

import copy
import re

import pytest
import torch

import typedtensor as tt
from declarations import OPERATIONS


def matrix(T, **options):
    return T.tensor([[1.0, 2.0], [3.0, 4.0]], **options)


def frozen_and_thawed(T):
    w = matrix(T, requires_grad=True)
    early = (w * 2).sum()
    w.requires_grad_(False).requires_grad_(True)
    (early + (w * w).sum()).backward()
    return w.grad


def frozen_until_after_backward(T):
    w, other = matrix(T, requires_grad=True), matrix(T, requires_grad=True)
    loss = (w * other).sum()
    w.requires_grad_(False)
    loss.backward()
    assert w.grad is None
    return other.grad


def cast_and_cast_back(T):
    layer = T.nn.Linear(2, 1)
    early = layer(matrix(T) * 1e5 + 1).sum()
    layer.half().float()  # The gradient would overflow in float16.
    (early + layer(matrix(T)).sum()).backward()
    return layer.weight.grad


def emptied_and_restored(T):
    w = matrix(T, requires_grad=True)
    loss = (w * matrix(T)).sum()
    loss.backward(retain_graph=True)
    w.data = T.empty(0)
    w.data = T.ones(2, 2)
    loss.backward()
    return w.grad


def replaced_inside_backward(T):
    w = matrix(T, requires_grad=True)

    class Swap(T.autograd.Function):
        forward = staticmethod(lambda ctx, x: x * 1)

        @staticmethod
        def backward(ctx, grad):
            w.data = w.data.clone()
            return grad

    early = Swap.apply(matrix(T, requires_grad=True))
    (early * w * 2).sum().backward()
    return w.grad


def data_of_a_result(T):
    w = matrix(T, requires_grad=True)
    y = w * 2
    y.data = y.data.sign()
    (y * y).sum().backward()
    return w.grad


def data_of_a_grad(T):
    w = matrix(T, requires_grad=True)
    (w * w).sum().backward()
    w.grad.data = w.grad.data.clamp(max=5)
    w.grad.t_().t_()
    w.sum().backward()
    return w.grad


def result_unsqueezed_under_no_grad(T):
    w = matrix(T, requires_grad=True)
    y = w * 2
    with T.no_grad():
        y.unsqueeze_(0)
    ((y * y).sum() + w.sum()).backward()
    return w.grad


def leaf_transposed_under_no_grad(T):
    w = matrix(T, requires_grad=True)
    loss = (w * matrix(T)).sum()
    loss.backward(retain_graph=True)
    with T.no_grad():
        w.t_()
    loss.backward()
    return w.grad


def retained_then_unsqueezed(T):
    y = matrix(T, requires_grad=True) * 2
    row = y[0]
    y.retain_grad()
    y.unsqueeze_(0)
    ((y * y).sum() + row.sum()).backward()
    return y.grad.flatten()


def detached_then_written(T):
    w = matrix(T, requires_grad=True)
    y = w * 2
    row = y[0]
    y.detach_().add_(w * 5)
    row.sum().backward()
    return w.grad


def view_thawed_frozen_and_written(T):
    w, base = matrix(T, requires_grad=True), T.zeros(2, 2)
    base[0].requires_grad_().requires_grad_(False).add_(w[1])
    base.sum().backward()
    return w.grad


def view_initialised_before_its_base_is_thawed(T):
    flat = T.empty(4)
    part = flat[1:3].fill_(2)
    flat.requires_grad_()
    (part * part).sum().backward()
    return flat.grad


def view_transposed_under_no_grad(T):
    w = matrix(T, requires_grad=True)
    view = w[:]
    with T.no_grad():
        view.t_()
    (view * matrix(T)).sum().backward()
    return w.grad


@pytest.mark.parametrize(
    "program",
    [
        frozen_and_thawed,
        frozen_until_after_backward,
        cast_and_cast_back,
        emptied_and_restored,
        replaced_inside_backward,
        data_of_a_result,
        data_of_a_grad,
        result_unsqueezed_under_no_grad,
        leaf_transposed_under_no_grad,
        retained_then_unsqueezed,
        detached_then_written,
        view_thawed_frozen_and_written,
        view_initialised_before_its_base_is_thawed,
        view_transposed_under_no_grad,
    ],
)
@pytest.mark.filterwarnings("ignore:grad and param do not obey")
def test_matches_pytorch(program):
    assert program(tt).tolist() == program(torch).tolist()


def test_gradients_follow_a_leaf_to_its_new_type():
    w = tt.ones(2, 3, requires_grad=True)
    scale = tt.arange(6.0).view(2, 3)
    loss = (w * scale).sum()
    loss.backward(retain_graph=True)
    with tt.no_grad():
        w.t_().unsqueeze_(0)
    w.data = w.data.double()
    (found,) = tt.autograd.grad(loss + w.sum().float(), w, retain_graph=True)
    assert found.dtype is tt.float64 and found.tolist() == (scale.T[None] + 1).tolist()
    loss.backward()
    assert w.grad.dtype is tt.float64 and w.grad.tolist() == (scale.T[None] * 2).tolist()


def test_data_of_another_shape_is_an_error_that_changes_no_grad():
    w, other = tt.ones(2, requires_grad=True), tt.ones(2, requires_grad=True)
    loss = (w + other).sum()
    w.data = tt.ones(3)
    with pytest.raises(tt.GradientError, match="replaced by shape"):
        loss.backward()
    w.sum().backward()
    w.data = tt.ones(2)
    with pytest.raises(tt.GradientError, match="set its grad to None"):
        (w + other).sum().backward()
    assert other.grad is None
    with pytest.raises(tt.GradientError, match="only a leaf's data"):
        (w * 2).data = tt.ones(3)


def test_operations_that_select_elements_pass_the_gradient_on():
    x = tt.tensor([3.0, 1.0, 3.0, 3.0], requires_grad=True)
    weights = tt.tensor([10.0, 20.0, 30.0])

    def gradient(y):
        return tt.autograd.grad(y @ weights[: len(y)], x)[0].tolist()

    assert gradient(x.unique()) == gradient(x.unique(return_counts=True)[0]) == [20, 10, 0, 0]
    assert gradient(x.unique_consecutive()) == [10, 20, 30, 0]
    assert gradient(tt.bincount(tt.tensor([2, 0, 2, 1]), x)) == [30, 10, 30, 20]
    assert gradient(tt.heaviside(tt.tensor([0.0, 1.0, 0.0]), x[:3])) == [10, 0, 30, 0]


@pytest.mark.parametrize(
    "call",
    [
        lambda x: x.histc(2),
        lambda x: tt.histogram(x, 2)[0],
        lambda x: tt.histogram(x.detach(), tt.tensor([0.0, 9.0]), weight=x)[0],
        lambda x: tt.geqrf(x)[0],
        lambda x: tt.linalg.ldl_factor(x)[0],
        lambda x: tt.linalg.ldl_solve(*tt.linalg.ldl_factor(tt.eye(2)), x),
        lambda x: tt.binomial(x, x / 4),
        lambda x: tt.dirichlet(x),
        lambda x: copy.deepcopy(x * 2),
    ],
)
def test_a_missing_derivative_is_an_error_in_backward(call):
    x = matrix(tt, requires_grad=True)
    loss = call(x).sum() + x.sum()
    with pytest.raises(tt.GradientError, match="detach"):
        loss.backward()
    assert x.grad is None


def test_no_operation_leaves_a_float_operand_out_of_the_graph_unnoticed():
    """An operation added without a `gradient` fails here until it gets one, or `no_derivative`."""
    # These give constants in PyTorch too, or update an optimiser's state.
    constant = re.compile(
        r"\w+_like(_between)?|new_\w+|detach|set_\w*|view_as_dtype|all|any|bernoulli_|add_relu_d"
        r"|linalg_pinv|pinv_above|\w*(bessel|polynomial|airy)\w+|\w+_(step|update)_"
    )
    cut = [
        operation.identifier
        for operation in OPERATIONS
        if operation.public
        and operation.topic != "quantized"
        and operation.declared.dtypes not in ("kBool", "kInteger", "kIntegral")
        and not all(re.search("Bool|Int32|Int64", output.dtype) for output in operation.outputs)
        and any(
            parameter.holds_tensors
            and not re.search("Int|Bool", parameter.kind.own_dtypes or "")
            and not operation.is_differentiable(parameter)
            for parameter in operation.parameters
        )
    ]
    assert "detach" in cut
    assert [name for name in cut if not constant.fullmatch(name)] == []


def loops(T, write):
    """Each row depends on earlier ones, and one gradient is handed to several nodes."""
    w = T.tensor([[0.5, -1.0], [2.0, 0.25], [1.5, 3.0], [-2.0, 1.0]], requires_grad=True)
    out = w * 1
    for i in range(1, 4):
        write(
            T, out, i, out[i - 1] * 2 + w[i] * w.index_select(0, T.tensor([i - 1]))[0] + out[[0]][0]
        )
        if i == 2:
            out.retain_grad()
            middle = out + w
    seed = T.arange(8.0).view(4, 2)
    (out + middle).backward(seed, retain_graph=True)
    (first,) = T.autograd.grad((out * out).sum(), w, create_graph=True)
    (second,) = T.autograd.grad(first.sum(), w)
    return [x.tolist() for x in (out, seed, w.grad, first, second)]


@pytest.mark.parametrize(
    "write",
    [
        lambda T, out, i, row: out.__setitem__(i, row),
        lambda T, out, i, row: out[i].add_(row),
        lambda T, out, i, row: out.__setitem__(T.tensor([i]), row),
        lambda T, out, i, row: out.index_put_((T.tensor([i]),), row, accumulate=True),
        lambda T, out, i, row: out.index_copy_(0, T.tensor([i]), row[None]),
        lambda T, out, i, row: out.index_fill_(0, T.tensor([i]), row.sum()),
        lambda T, out, i, row: out.scatter_(0, T.tensor([[i, i]]), row[None]),
    ],
)
def test_gradients_that_are_changed_in_place_match_pytorch(write):
    assert loops(tt, write) == loops(torch, write)


def test_rows_from_iteration_have_gradients_and_can_be_written():
    w = matrix(tt, requires_grad=True)
    y = w * 1
    for scale, row in zip([2, 3], reversed(y), strict=True):
        row.mul_(scale)
    y.sum().backward()
    assert w.grad.tolist() == [[3, 3], [2, 2]]


def test_numpy_may_change_only_what_was_not_saved():
    x, w = tt.ones(3, 2), tt.ones(2, requires_grad=True)
    loss = x[0] @ w + x[0] @ w + x[1] @ w
    array = x.numpy()
    array[2] = 5
    loss.backward(retain_graph=True)
    assert w.grad.tolist() == [3, 3]
    for row in (0, 1):
        array[row] = 5
        with pytest.raises(tt.GradientError, match="changed in place"):
            loss.backward(retain_graph=True)
        array[row] = 1
