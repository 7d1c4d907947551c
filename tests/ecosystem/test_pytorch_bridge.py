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
