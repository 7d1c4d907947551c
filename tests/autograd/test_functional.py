import pytest

import typedtensor as tt
from both import as_in_pytorch, wave


def pair(x, y, unused):
    return (x @ y).tanh(), y.exp().sum(), x.detach() * 2


def scalar(x, y, unused):
    return (x @ y).sin().sum() + x.sum()


def inputs(lib):
    return wave(lib, 2, 3), wave(lib, 3), wave(lib, 2, requires_grad=False)


def leaves(tree):
    return [x for item in tree for x in leaves(item)] if isinstance(tree, tuple) else [tree]


@as_in_pytorch
@pytest.mark.parametrize("create_graph", [False, True])
@pytest.mark.parametrize("name", ["jacobian", "hessian", "vjp", "jvp", "vhp", "hvp"])
def test_values_and_their_own_gradients(lib, name, create_graph):
    given = inputs(lib)
    function = pair if name in ("jacobian", "vjp", "jvp") else scalar
    likes = pair(*given) if name == "vjp" else given
    vectors = [tuple(x.detach().cos() for x in likes)] if name.endswith("p") else []
    with lib.no_grad():
        found = getattr(lib.autograd.functional, name)(function, given, *vectors, create_graph)
    if not create_graph:
        return found, [x.requires_grad for x in leaves(found)]
    return found, lib.autograd.grad(sum(x.square().sum() for x in leaves(found)), given[:2])


@as_in_pytorch
def test_forward_mode_single_tensors_and_an_input_given_twice(lib):
    functional, x = lib.autograd.functional, wave(lib, 2)
    options = {"vectorize": True, "strategy": "forward-mode"}
    return (
        functional.jacobian(pair, inputs(lib), **options),
        functional.hessian(lib.prod, x, vectorize=True, outer_jacobian_strategy="forward-mode"),
        functional.jacobian(lambda a, b: a * b.exp(), (x, x), create_graph=True),
        functional.vjp(lib.sum, x),
        functional.hvp(lambda x: x**3, x[0]),
    )


def test_mistakes():
    functional = tt.autograd.functional
    with pytest.raises(tt.GradientError, match="strict"):
        functional.jacobian(pair, inputs(tt), strict=True)
    with pytest.raises(tt.ShapeError, match="one element"):
        functional.hessian(tt.exp, tt.ones(2))
    with pytest.raises(tt.ShapeError, match="'v' must have"):
        functional.jvp(tt.exp, tt.ones(2), tt.ones(1))
    with pytest.raises(TypeError, match="tuple"):
        functional.vjp(tt.exp, [tt.ones(1)])
