"""Names and mistakes in matrix products and contractions. The parity tests have their values."""

import subprocess
import sys

import numpy as np
import pytest
import torch

import typedtensor as tt
from typedtensor.nn import functional as F


def named(**sizes):
    return tt.ones(*sizes.values(), names=tuple(sizes))


ones = tt.ones


@pytest.mark.parametrize(
    ("call", "names"),
    [
        (lambda: named(n=2, k=3) @ named(k=3, m=4), ("n", "m")),
        (lambda: named(k=3) @ named(b=5, k=3, m=4), ("b", "m")),
        (lambda: tt.bmm(ones(5, 2, 3), named(b=5, k=3, m=4)), ("b", None, "m")),
        (lambda: tt.mv(named(n=2, k=3), ones(3)), ("n",)),
        (lambda: F.linear(named(b=5, k=3), ones(4, 3), named(m=4)), ("b", "m")),
        (lambda: tt.addmm(named(n=1, m=4), ones(2, 3), ones(3, 4), beta=2), ("n", "m")),
        (lambda: tt.addbmm(ones(()), named(b=5, n=2, k=3), named(b=5, k=3, m=4)), ("n", "m")),
        (lambda: tt.addr(ones(()), named(n=2), named(n=2)), ("n", "n")),
        (lambda: tt.outer(named(n=2), named(m=3)), ("n", "m")),
        (lambda: tt.inner(named(n=2, k=3), named(m=4, k=3)), ("n", "m")),
        (lambda: tt.kron(named(n=2, m=3), named(m=2)), ("n", "m")),
        (lambda: tt.cross(named(n=3, xyz=3), ones(1, 3), "xyz"), ("n", "xyz")),
        (lambda: tt.cdist(named(b=2, n=3, k=4), named(m=5, k=4)), ("b", "n", "m")),
        (lambda: tt.tensordot(named(k=2, n=3), named(m=4, k=2), (["k"], ["k"])), ("n", "m")),
        (lambda: tt.einsum("...k,mk->m...", named(b=2, k=3), named(m=4, k=3)), ("m", "b")),
        (lambda: tt.einsum("i,i->i", ones(3), named(k=1)), ("k",)),
        (lambda: tt.einsum("ii->i", named(n=3, m=3)), (None,)),
    ],
)
def test_names(call, names):
    assert call().names == names


def test_gradients_have_their_tensors_names():
    x, weight = named(b=5, t=2, k=3).requires_grad_(), named(m=4, k=3).requires_grad_()
    F.linear(x, weight).sum().backward()
    assert (x.grad.names, weight.grad.names) == (x.names, weight.names)
    assert weight.grad.is_contiguous()


@pytest.mark.parametrize(
    ("call", "error", "words"),
    [
        (lambda: named(n=3, k=3) @ named(n=3, k=3), tt.ShapeError, "names 'k' and 'n' differ"),
        (lambda: tt.mm(ones(2, 3), ones(3)), tt.ShapeError, "'mat2' must have 2 dims"),
        (lambda: tt.bmm(ones(1, 2, 3), ones(5, 3, 4)), tt.ShapeError, "sizes 1 and 5 differ"),
        (lambda: tt.dot(ones(3), ones(3).double()), tt.DTypeError, "float64"),
        (lambda: ones(2, 2).bool() @ ones(2, 2).bool(), tt.DTypeError, "bool"),
        (lambda: F.linear(ones(2, 3), ones(3, 4)), tt.ShapeError, "sizes 3 and 4 differ"),
        (lambda: F.linear(ones(3), ones(4, 3), ones(2, 4)), tt.ShapeError, "does not broadcast"),
        (lambda: F.linear(ones(3), ones(2, 4, 3)), tt.ShapeError, "'weight' must have 2 dims"),
        (lambda: tt.addmv(ones(3), ones(2, 3), ones(3)), tt.ShapeError, "broadcast"),
        (lambda: tt.kron(named(n=2), named(m=2)), tt.ShapeError, "names 'n' and 'm' differ"),
        (lambda: tt.cross(ones(2, 4), ones(2, 4)), tt.ShapeError, "no dim of size 3"),
        (lambda: tt.cross(ones(3, 3), ones(3, 1), 1), tt.ShapeError, "must have size 3"),
        (lambda: tt.cdist(ones(2, 3), ones(2, 3), -1), ValueError, "'p' must be at least 0"),
        (lambda: tt.cdist(ones(2, 3), ones(2, 3), tt.nan), ValueError, "'p' must be at least 0"),
        (lambda: tt.tensordot(ones(2), ones(2), 2), tt.ShapeError, "at least 2 dims"),
        (lambda: tt.tensordot(ones(2), ones(2), -1), ValueError, "'dims' must be from 0"),
        (lambda: tt.tensordot(ones(2), ones(2), ([0], [])), ValueError, "lengths 1 and 0"),
        (lambda: tt.tensordot(ones(2), ones(2, 2), ([0, 0], [0, 1])), tt.ShapeError, "twice"),
        (lambda: tt.tensordot(ones(2), ones(2), ([0], [1])), IndexError, "out of range"),
        (lambda: tt.tensordot(ones(()), ones(()), ([0], [0])), IndexError, "no dim 0"),
        (lambda: tt.tensordot(ones(2), ones(2), [[0]]), TypeError, "dims"),
        (lambda: tt.einsum("i"), ValueError, "has 1 operand, but 0 were given"),
        (lambda: tt.einsum("i,j", ones(2)), ValueError, "has 2 operands, but 1 was given"),
        (
            lambda: tt.einsum("i\N{RIGHTWARDS ARROW}i", ones(2)),
            ValueError,
            "'\N{RIGHTWARDS ARROW}'",
        ),
        (lambda: tt.einsum("..i", ones(2)), ValueError, "unexpected '.'"),
        (lambda: tt.einsum("......", ones(2)), ValueError, "one '...' to a term"),
        (lambda: tt.einsum("i->j", ones(2)), ValueError, "'j' is in the output"),
        (lambda: tt.einsum("i->ii", ones(2)), ValueError, "appears twice"),
        (lambda: tt.einsum("i" * 10**6, ones(2)), ValueError, "at most 65536 characters"),
        (lambda: tt.einsum("i,i", *[ones(2).bool()] * 2), tt.DTypeError, "cannot sum bools"),
        (lambda: tt.einsum("ij", ones(2)), tt.ShapeError, "stands for 2 dims"),
        (lambda: tt.einsum("ii", ones(2, 1)), tt.ShapeError, "sizes 2 and 1 differ"),
        (lambda: tt.einsum("i,i", ones(2), ones(3)), tt.ShapeError, "sizes 2 and 3 differ"),
        (lambda: tt.einsum("i,i", named(n=2), named(m=2)), tt.ShapeError, "'n' and 'm' differ"),
        (lambda: tt.einsum("...,...", ones(2), ones(3)), tt.ShapeError, "do not broadcast"),
    ],
)
def test_mistakes(call, error, words):
    with pytest.raises(error, match=words):
        call()


def test_a_product_may_overwrite_its_operand():
    values = np.arange(9.0).reshape(3, 3)
    a, b = tt.tensor(values), tt.tensor(values)
    assert tt.mm(a, a, out=a).tolist() == (values @ values).tolist()
    assert b.addmm_(b, b).tolist() == (values + values @ values).tolist()


def test_a_beta_of_zero_hides_nan_and_gives_a_zero_gradient():
    hidden = tt.full((2,), tt.nan, requires_grad=True)
    result = tt.addmv(hidden, ones(2, 3), ones(3), beta=0)
    result.sum().backward()
    assert (result.tolist(), hidden.grad.tolist()) == ([3, 3], [0, 0])


def test_einsum_picks_an_order_that_avoids_a_huge_product():
    n = 1_000_000
    assert tt.einsum("i,j,i,j->", *[ones(n, dtype=tt.int64)] * 4).item() == n * n


def test_a_shared_operands_gradient_is_not_computed_per_item():
    """That would overflow 64 bits."""
    weight = ones(2**20, 2**20, device="meta", requires_grad=True)
    result = weight @ ones(2**30, 2**20, 1, device="meta")
    assert tt.autograd.grad(result, weight, tt.ones_like(result))[0].shape == weight.shape


def test_einsum_agrees_with_numpy_on_random_equations():
    random = np.random.default_rng(0)
    for _ in range(300):
        sizes = dict(zip("abcdE", random.integers(1, 4, 5), strict=True))
        terms = [
            "".join(random.choice([*sizes], random.integers(4)))
            for _ in range(random.integers(1, 5))
        ]
        used = sorted(set("".join(terms)))
        output = "->" + "".join(random.permutation(used)[: random.integers(len(used) + 1)])
        equation = ",".join(terms) + output * int(random.integers(2))
        arrays = [random.integers(-3, 4, [sizes[letter] for letter in term]) for term in terms]
        got = tt.einsum(equation, *map(tt.tensor, arrays))
        assert got.tolist() == np.einsum(equation, *arrays).tolist(), equation


def test_any_equation_gives_a_result_or_a_clear_error():
    random = np.random.default_rng(0)
    pieces = ["i", "j", "i", "j", "...", ".", ",", "->", "-", " ", "\0", "\N{DEGREE SIGN}"]
    accepted = 0
    for _ in range(3000):
        operands = [ones([2] * random.integers(3)) for _ in range(random.integers(1, 3))]
        try:
            tt.einsum("".join(random.choice(pieces, random.integers(6))), *operands)
            accepted += 1
        except (ValueError, tt.ShapeError):
            pass
    assert accepted > 50


def test_opt_einsum_loads_only_for_three_operands():
    program = (
        "import sys, typedtensor as tt; x = tt.ones(2)\n"
        "tt.einsum('i,i', x, x); assert 'opt_einsum' not in sys.modules\n"
        "tt.einsum('i,i,i', x, x, x); assert 'opt_einsum' in sys.modules"
    )
    subprocess.run([sys.executable, "-c", program], check=True)


@pytest.mark.parametrize("p", [1, 1.5, 2, 3, np.inf])
@pytest.mark.parametrize("rows", [3, 70])
def test_cdist_and_its_second_derivative_agree_with_differences(p, rows):
    random = np.random.default_rng(0)
    x, y = (tt.tensor(random.normal(size=(n, 19)), requires_grad=True) for n in (rows, 18))
    gaps = (x[:, None] - y[None]).abs()
    spelled_out = gaps.amax(-1) if p == np.inf else gaps.pow(p).sum(-1).pow(1 / p)

    def derivatives(distances):
        plain = tt.autograd.grad(distances.square().sum(), (x, y), retain_graph=True)
        (first,) = tt.autograd.grad(distances.square().sum(), x, create_graph=True)
        return distances, *plain, first, *tt.autograd.grad(first.square().sum(), (x, y))

    for got, wanted in zip(derivatives(tt.cdist(x, y, p)), derivatives(spelled_out), strict=True):
        np.testing.assert_allclose(got.numpy(), wanted.numpy(), rtol=1e-8, atol=1e-9)


def test_einsum_on_jumbled_equations_gives_pytorchs_result_or_a_clear_error():
    random = np.random.default_rng(0)
    pieces = ["i", "j", "i", "j", "K", ",", "->", "...", " ", ".", "-", ">", "1", "é", "\0"]
    array = random.random((2, 2))
    accepted = 0
    for _ in range(5000):
        equation = "".join(random.choice(np.array(pieces, object), random.integers(8)))
        count = equation.count(",") + 1
        try:
            found = tt.einsum(equation, *[tt.tensor(array)] * count)
        except (ValueError, tt.ShapeError):
            continue
        expected = torch.einsum(equation.replace(" ", ""), *[torch.tensor(array)] * count)
        np.testing.assert_allclose(found.numpy(), expected.numpy(), rtol=1e-12, err_msg=equation)
        accepted += 1
    assert accepted > 50
