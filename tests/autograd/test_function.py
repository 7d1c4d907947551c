"""`autograd.Function`, with the same class bodies run on PyTorch as the oracle."""

import gc
import weakref

import numpy as np
import pytest
import torch

import typedtensor as tt


def derivatives(library):
    class ScaledExp(library.autograd.Function):
        @staticmethod
        def forward(ctx, x, scale, y):
            grown = x.exp()
            ctx.save_for_backward(grown, y, None)
            ctx.scale = scale
            return grown, grown * y * scale, x > 0

        @staticmethod
        def backward(ctx, of_grown, of_product, _):
            grown, y, _ = ctx.saved_tensors
            assert ctx.needs_input_grad == (True, False, True)
            return (
                (of_grown + of_product * y * ctx.scale) * grown,
                None,
                of_product * grown * ctx.scale,
            )

    x = library.tensor(np.array([[0.5, -1.0], [2.0, 0.1]]), requires_grad=True)
    y = library.tensor(np.array([3.0, 4.0]), requires_grad=True)
    _, product, positive = ScaledExp.apply(x, 2.0, y)
    assert not positive.requires_grad
    first = library.autograd.grad(product.sum(), [x, y], create_graph=True)
    second = library.autograd.grad(sum((g * g).sum() for g in first), [x, y])
    return [g.detach().numpy() for g in (*first, *second)]


def test_first_and_second_derivatives_match_pytorch():
    for ours, theirs in zip(derivatives(tt), derivatives(torch), strict=True):
        np.testing.assert_allclose(ours, theirs, rtol=1e-13)


def function_of(forward, backward):
    members = {"forward": staticmethod(forward), "backward": staticmethod(backward)}
    return type("Custom", (tt.autograd.Function,), members).apply


def saving(ctx, x):
    result = x * 2
    ctx.save_for_backward(result)
    return result


def test_an_identity_with_its_own_gradient():
    x = tt.ones(2, requires_grad=True)
    reversed_ = function_of(lambda ctx, x: x, lambda ctx, grad: -grad)(x)
    reversed_.sum().backward()
    assert x.is_leaf and x.grad.tolist() == [-1.0, -1.0]
    with pytest.raises(tt.GradientError):
        reversed_.add_(1)


@pytest.mark.parametrize(
    ("backward", "error", "message"),
    [
        (lambda ctx, grad: (grad, grad), tt.GradientError, "returned 2 gradients"),
        (lambda ctx, grad: tt.ones(3), tt.ShapeError, r"gradient of shape \(3,\)"),
        (lambda ctx, grad: 1.0, TypeError, "must return tensors or None"),
        (lambda ctx, grad: 1 / 0, ZeroDivisionError, "division"),
    ],
)
def test_a_wrong_backward_is_named(backward, error, message):
    with pytest.raises(error, match=message):
        function_of(saving, backward)(tt.ones(2, requires_grad=True)).sum().backward()
    assert tt.is_grad_enabled()


def test_changed_tensors_are_errors():
    x = tt.ones(2, requires_grad=True)
    with pytest.raises(tt.GradientError, match="changed in place"):
        function_of(saving, lambda ctx, grad: grad)(x).add_(1).sum().backward()
    with pytest.raises(tt.GradientError, match="changed an input"):
        function_of(lambda ctx, x: x.add_(1), lambda ctx, grad: grad)(x * 1)


def test_a_saved_output_does_not_keep_its_graph_alive():
    contexts = []

    def forward(ctx, x):
        contexts.append(weakref.ref(ctx))
        return saving(ctx, x)

    function_of(forward, lambda ctx, grad: grad)(tt.ones(2, requires_grad=True))
    gc.collect()
    assert contexts[0]() is None


@pytest.mark.parametrize("give", [lambda x: x, lambda x: x.view_as(x), lambda x: x[:]])
@pytest.mark.parametrize(
    "use", [lambda out: out, lambda out: out[0], lambda out: out.unsqueeze_(0)]
)
def test_an_output_whose_input_has_since_changed_has_no_gradient(give, use):
    w = tt.ones(2, requires_grad=True)
    hidden = w * 1
    out = function_of(lambda ctx, x: give(x), lambda ctx, grad: -grad)(hidden)
    used = use(out)
    early = used.sum()
    hidden.mul_(5)
    with pytest.raises(tt.GradientError, match="since been changed in place"):
        tt.autograd.grad(used.sum(), w)
    assert tt.autograd.grad(early, w)[0][0].item() == -1


def test_outputs_that_share_memory_cannot_be_written():
    def twice(ctx, x, buffer):
        y = x * 2
        return y, y.view(-1), buffer.copy_(x), (x * 3).view(-1)

    x = tt.ones(2, requires_grad=True)
    *shared, own = function_of(twice, lambda ctx, *grads: (grads[3], None))(x, tt.zeros(2))
    for output in shared:
        with pytest.raises(tt.GradientError, match="custom Function"):
            output.mul_(2)
    own.mul_(2).sum().backward()
    assert x.grad.tolist() == [2, 2]


def test_as_strided_keeps_a_custom_gradient():
    x = tt.ones(2, requires_grad=True)
    reversed_ = function_of(lambda ctx, x: x, lambda ctx, grad: -grad)(x)
    reversed_.as_strided((1,), (1,)).sum().backward()
    assert x.grad.tolist() == [-1, 0]


@pytest.mark.parametrize("library", [tt, torch])
def test_setup_context_sees_defaults_and_keywords(library):
    class Scale(library.autograd.Function):
        @staticmethod
        def forward(x, k=4.0, shift=0.0):
            return x * k + shift

        @staticmethod
        def setup_context(ctx, inputs, output):
            _, ctx.k, _ = inputs

        @staticmethod
        def backward(ctx, grad):
            return grad * ctx.k, None, None

    x = library.ones(1, requires_grad=True)
    y = Scale.apply(x) + Scale.apply(x, shift=1.0) + Scale.apply(x, k=2.0)
    y.backward()
    assert (y.item(), x.grad.item()) == (11, 10)


def test_an_output_that_forward_keeps_is_in_the_graph():
    def gradients(library):
        kept = []

        class Exp(library.autograd.Function):
            @staticmethod
            def forward(ctx, x):
                ctx.result = x.exp()
                kept.append(x * 2)
                return ctx.result, kept[0]

            @staticmethod
            def backward(ctx, of_result, of_double):
                return of_result * ctx.result + of_double * 2

        x = library.zeros(1, requires_grad=True)
        result, double = Exp.apply(x)
        kept[0].mul_(5)
        (slope,) = library.autograd.grad(result + double, x, create_graph=True)
        return slope.item(), library.autograd.grad(slope, x)[0].item()

    assert gradients(tt) == gradients(torch) == (11, 1)
