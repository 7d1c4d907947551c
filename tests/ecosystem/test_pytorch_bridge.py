import pytest
import torch

import typedtensor as tt
from typedtensor.pytorch import bridge


def layer(x, *, scale):
    return {"y": (x.tanh() * scale).flip(0), "top": x.argmax()}


def gradients(function):
    torch.manual_seed(0)
    before, after = torch.nn.Linear(3, 4), torch.nn.Linear(4, 1)
    scale = torch.randn(4, requires_grad=True)
    found = function(before(torch.randn(5, 3)), scale=scale)
    loss = after(found["y"]).square().sum()
    loss.backward(retain_graph=True)
    loss.backward()
    return found["top"], loss, before.weight.grad, scale.grad, after.weight.grad


def test_gradients_pass_through():
    torch.testing.assert_close(gradients(bridge(layer)), gradients(layer))


def test_memory_is_shared_unless_pytorch_could_not_hold_it():
    x = torch.arange(4.0)
    assert bridge(lambda x: x[1:])(x).data_ptr() == x[1:].data_ptr()
    assert bridge(lambda x: x[::-1])(x).tolist() == [3, 2, 1, 0]


def test_our_parameters_get_their_gradient():
    w = tt.ones(2, requires_grad=True)
    scaled = bridge(lambda x: x * w)
    scaled(torch.tensor([2.0, 3.0])).sum().backward()
    assert w.grad.tolist() == [2, 3]
    with torch.no_grad():
        assert not scaled(torch.ones(2)).requires_grad


def test_a_write_by_pytorch_to_what_we_saved_is_an_error():
    x = torch.ones(2, requires_grad=True) * 2
    y = bridge(tt.sin)(x)
    x.add_(1)
    with pytest.raises(tt.GradientError, match="changed in place"):
        y.sum().backward()


def test_a_result_with_gradient_that_shares_memory_is_a_copy():
    x, w = torch.tensor([[-1.0, 2.0]], requires_grad=True), tt.ones(2, requires_grad=True)
    hidden = x * 1
    flat, weight, first, second = bridge(lambda x: (x.flatten(), w, *[x * 2] * 2))(hidden)
    for result in (flat, weight, first):
        result.mul_(5)
    (hidden.sum() + second.sum()).backward()
    assert (hidden.tolist(), second.tolist(), w.tolist()) == ([[-1, 2]], [[-2, 4]], [1, 1])
    assert x.grad.tolist() == [[3, 3]]


def test_a_new_result_is_not_copied():
    addresses = []

    def saves_its_result(x):
        y = x.exp()
        addresses.append(y.data_ptr())
        return y

    assert [bridge(saves_its_result)(torch.ones(2, requires_grad=True)).data_ptr()] == addresses


@pytest.mark.parametrize(
    "write", [bridge(lambda x: x.mul_(3)), lambda x: bridge(lambda x: x[1:])(x).mul_(3)]
)
def test_a_write_to_what_pytorch_saved_is_an_error(write):
    constant = torch.ones(2)
    loss = (torch.ones(2, requires_grad=True) * constant).sum()
    write(constant)
    with pytest.raises(RuntimeError, match="modified by an inplace operation"):
        loss.backward()


def test_a_write_gives_an_argument_its_gradient():
    x, total = torch.ones(2, requires_grad=True), torch.ones(2)
    bridge(lambda total, x: total.add_(x * 3))(total, x)
    total.sum().backward()
    assert (total.tolist(), x.grad.tolist()) == ([4, 4], [3, 3])
