"""Pointwise operations on every pairing of awkward values, which PyTorch's samples rarely hold."""

import itertools
import math
import operator

import numpy as np
import pytest
import torch
from scipy import special

import typedtensor as tt
from declarations import OPERATIONS
from parity.bridge import to_array, to_torch

pytestmark = pytest.mark.filterwarnings("ignore::RuntimeWarning")

TOPICS = ("arithmetic", "rounding", "exponential", "trigonometry", "erf_gamma", "choose")
EDGES = [0.0, -0.0, 1.0, -1.0, 0.5, -0.5, 2.0, -2.0, 3.0, -3.0, 2.5, math.inf, -math.inf, math.nan]
INTEGERS = ("uint8", "int8", "int16", "int32", "int64")


def with_operands(count):
    return sorted(
        operation.name
        for operation in OPERATIONS
        if operation.topic in (*TOPICS, "compare", "complex_parts")
        and operation.public
        and operation.returns == "Tensor"
        and operation.identifier == operation.name != "isin"
        and [p.holds_tensors for p in operation.parameters if not p.has_default] == [True] * count
        and operation.name not in ("clamp", "where", "masked_fill", "polar", "digamma")
    )


def columns(values, count):
    return [
        np.array(column) for column in zip(*itertools.product(values, repeat=count), strict=True)
    ]


def value_and_gradients(library, name, arrays, *numbers):
    inputs = [library.tensor(array, requires_grad=True) for array in arrays]
    result = getattr(library, name)(*inputs, *numbers)
    if not result.requires_grad:
        return [result]
    seed = library.ones_like(result)
    found = library.autograd.grad(result, inputs, seed, allow_unused=True)
    return [result, *(library.zeros_like(seed) if each is None else each for each in found)]


def assert_agrees(name, arrays, *numbers):
    ours = value_and_gradients(tt, name, arrays, *numbers)
    try:
        theirs = value_and_gradients(torch, name, arrays, *numbers)
    except RuntimeError:  # PyTorch has no derivative.
        theirs = [getattr(torch, name)(*map(torch.tensor, arrays), *numbers)]
    assert len(ours) >= len(theirs)
    for part, (got, wanted) in enumerate(zip(ours, theirs, strict=False)):
        near = torch.isclose(to_torch(got), wanted.detach(), 1e-12, 1e-14, equal_nan=True)
        cases = [
            ([float(array[i]) for array in arrays], got.tolist()[i], wanted[i].item())
            for i in np.flatnonzero(~near.numpy())
        ]
        assert not cases, f"{'gradient' if part else 'value'} {part}: {cases[:6]}"


@pytest.mark.parametrize(
    ("name", "count"),
    [(name, count) for count in (1, 2, 3) for name in with_operands(count)] + [("clamp", 3)],
)
def test_values_and_gradients_at_edges(name, count):
    assert_agrees(name, columns(EDGES, count))


def test_digamma_at_edges():
    # PyTorch's gradient has nine digits, and is finite at the poles.
    x = tt.tensor(EDGES, dtype=tt.float64, requires_grad=True)
    y = x.digamma()
    torch.testing.assert_close(to_torch(y), to_torch(x).digamma(), equal_nan=True)
    y.backward(tt.ones_like(y))
    np.testing.assert_allclose(x.grad.numpy()[:-3], special.polygamma(1, EDGES[:-3]), rtol=1e-14)


def test_polar_has_the_true_gradient_for_any_magnitude():
    magnitudes = tt.tensor([2.0, 0.0, -2.0], requires_grad=True)
    z = tt.polar(magnitudes, tt.ones(3))
    z.backward(tt.ones_like(z))
    assert magnitudes.grad.tolist() == pytest.approx([math.cos(1)] * 3)


@pytest.mark.parametrize("exponent", [0, 1, 2, 3, 4, -1, -2, -3, 0.5, -0.5, 1.5, math.inf])
def test_powers_by_a_number(exponent):
    assert_agrees("pow", columns(EDGES, 1), exponent)


@pytest.mark.parametrize("bounds", [(0, 1), (None, 0.5), (-1, None), (2, 1), (1, 1)])
def test_clamp_by_numbers(bounds):
    assert_agrees("clamp", columns(EDGES, 1), *bounds)


@pytest.mark.parametrize("dtype", ["float32", "float64"])
@pytest.mark.parametrize(
    "name",
    [
        "neg",
        "abs",
        "floor",
        "ceil",
        "trunc",
        "round",
        "sqrt",
        "sin",
        "tan",
        "asin",
        "atan",
        "sinh",
        "tanh",
        "asinh",
        "atanh",
        "expm1",
        "log1p",
        "erf",
        "erfinv",
        "reciprocal",
    ],
)
def test_the_sign_of_zero(name, dtype):
    zeros = np.array([0.0, -0.0], dtype)
    ours, theirs = (getattr(lib, name)(lib.tensor(zeros)).signbit().tolist() for lib in (tt, torch))
    assert ours == theirs


@pytest.mark.parametrize("dtype", ["complex64", "complex128"])
@pytest.mark.parametrize(
    "name",
    [
        "exp",
        "log",
        "sqrt",
        "sin",
        "cos",
        "tan",
        "sinh",
        "cosh",
        "tanh",
        "asin",
        "acos",
        "atan",
        "asinh",
        "acosh",
        "atanh",
        "abs",
        "angle",
    ],
)
def test_complex_functions_on_their_cuts_and_at_extremes(name, dtype):
    limits = np.finfo(dtype)
    sizes = [0, limits.tiny * 4, 1e-9, 0.5, 1, 2, 30, 88, 709.9, 1e20, limits.max / 1.1, math.inf]
    real, imag = columns([sign * size for size in map(float, sizes) for sign in (1, -1)], 2)
    z = np.empty(real.shape, dtype)
    z.real, z.imag = real, imag
    wanted = getattr(np, name)(z.astype(np.clongdouble))
    wanted = wanted.astype(z.dtype if np.iscomplexobj(wanted) else z.real.dtype)
    got = getattr(tt, name)(tt.tensor(z)).numpy()
    defined = ~np.isnan(wanted)
    for part in (np.real, np.imag):
        slack = limits.tiny + limits.eps * np.nan_to_num(np.abs(wanted), posinf=0)
        near = np.isclose(part(got), part(wanted), rtol=8 * limits.eps, atol=slack)
        wrong = defined & ~near
        assert not wrong.any(), list(zip(z[wrong], got[wrong], wanted[wrong], strict=True))[:4]
    assert not np.isfinite(got[~defined]).any()


def wrapped(number, dtype):
    limits = np.iinfo(dtype)
    return (number - limits.min) % 2**limits.bits + limits.min


def truncated(a, b):
    return abs(a) // abs(b) * (1 if (a < 0) == (b < 0) else -1)


def integer_edges(dtype):
    low, high = np.iinfo(dtype).min, np.iinfo(dtype).max
    return [
        n for n in {low, low + 1, -7, -2, -1, 0, 1, 2, 7, 8, 63, 64, high - 1, high} if n >= low
    ]


@pytest.mark.parametrize("dtype", INTEGERS)
@pytest.mark.parametrize(
    ("ours", "exact"),
    [
        (tt.add, operator.add),
        (tt.sub, operator.sub),
        (tt.mul, operator.mul),
        (tt.floor_divide, operator.floordiv),
        (tt.remainder, operator.mod),
        (lambda a, b: tt.div(a, b, rounding_mode="trunc"), truncated),
        (tt.fmod, lambda a, b: a - b * truncated(a, b)),
        (tt.gcd, math.gcd),
        (tt.pow, lambda a, b: pow(a, abs(b), 2**64) if b > 0 or abs(a) == 1 else 0),
        (tt.bitwise_left_shift, lambda a, b: a << b if 0 <= b < 64 else 0),
        (tt.bitwise_right_shift, lambda a, b: a >> (b if 0 <= b < 64 else 64)),
    ],
)
def test_integers_wrap_and_never_trap(ours, exact, dtype):
    pairs = [(a, b) for a, b in itertools.product(integer_edges(dtype), repeat=2) if b != 0]
    a, b = (tt.tensor(np.array(column, dtype)) for column in zip(*pairs, strict=True))
    assert ours(a, b).tolist() == [wrapped(exact(*pair), dtype) for pair in pairs]


@pytest.mark.parametrize("dtype", INTEGERS)
@pytest.mark.parametrize(
    "divide",
    [
        tt.Tensor.floor_divide_,
        tt.Tensor.remainder_,
        tt.Tensor.fmod_,
        lambda a, b: a.div_(b, rounding_mode="floor"),
        lambda a, b: a.div_(b, rounding_mode="trunc"),
    ],
)
def test_an_integer_zero_divisor_changes_nothing(divide, dtype):
    target = tt.tensor(np.full(100_000, 9, dtype))
    divisors = np.full(100_000, 2, dtype)
    divisors[-1] = 0
    for divisor in (tt.tensor(divisors), 0):
        with pytest.raises(ZeroDivisionError, match="integer division by zero"):
            divide(target, divisor)
    assert (target.numpy() == 9).all()


@pytest.mark.parametrize("dtype", [torch.float16, torch.bfloat16, torch.float32, torch.float64])
def test_the_parts_and_neighbours_of_floats(dtype):
    limits = torch.finfo(dtype)
    extremes = [limits.max, limits.tiny, limits.tiny * limits.eps, -limits.max]
    a, b = (torch.tensor(column).to(dtype) for column in columns(EDGES + extremes, 2))
    x, y = tt.tensor(to_array(a)), tt.tensor(to_array(b))
    for got, wanted in [
        (tt.nextafter(x, y), torch.nextafter(a, b)),
        (tt.nan_to_num(x), torch.nan_to_num(a)),
        *zip(tt.frexp(x), torch.frexp(a), strict=True),
        (tt.ldexp(*tt.frexp(x)), a),
    ]:
        torch.testing.assert_close(to_torch(got), wanted, rtol=0, atol=0, equal_nan=True)


@pytest.mark.parametrize("dtype", ["float32", "float64"])
def test_float_remainders_are_exact(dtype):
    random = np.random.default_rng(0)
    for spread in (8, 60):
        a, b = (
            random.normal(size=(2, 4096)) * 2.0 ** random.integers(0, spread, (2, 4096))
        ).astype(dtype)
        a[::2] = b[::2] * random.integers(-999, 999, 2048).astype(dtype)
        for name in ("fmod", "remainder", "floor_divide"):
            got = getattr(tt, name)(tt.tensor(a), tt.tensor(b)).numpy()
            np.testing.assert_array_equal(got, getattr(np, name)(a, b), name)


def test_where_as_a_method_takes_the_tensor_where_true():
    assert tt.tensor([1, 2]).where(tt.tensor([True, False]), 9).tolist() == [1, 9]


def test_a_number_beside_a_half_precision_tensor():
    x = tt.tensor([0.1]).half()
    assert (x == 0.1).item()
    assert (x * 1e5).item() == (torch.tensor([0.1]).half() * 1e5).item() < math.inf


def test_rounding_to_very_many_or_few_decimals():
    x = tt.tensor([1234.5, 0.0, 1e30])
    assert x.round(decimals=400).tolist() == x.tolist()
    assert x.round(decimals=-400).tolist() == [0, 0, 0]


@pytest.mark.parametrize(
    ("call", "error", "words"),
    [
        (lambda: tt.tensor([2]) ** -1, ValueError, "no negative powers"),
        (lambda: tt.ones(2).clamp(), ValueError, "'min', 'max' or both"),
        (lambda: tt.polygamma(-1, tt.ones(2)), ValueError, "'n' must be at least 0"),
        (lambda: tt.mvlgamma(tt.ones(2), 0), ValueError, "'p' must be at least 1"),
        (lambda: tt.isclose(tt.ones(2), tt.ones(2), rtol=-1), ValueError, "'rtol'"),
        (lambda: tt.is_nonzero(tt.ones(2)), tt.ShapeError, "ambiguous"),
        (lambda: tt.ldexp(tt.ones(2), tt.ones(2).double()), tt.DTypeError, "dtypes differ"),
        (lambda: tt.tensor([1]) / 2, tt.DTypeError, r"\.to\(tt.float32\)"),
        (lambda: tt.div(tt.ones(2), 2, rounding_mode="up"), (TypeError, ValueError), "floor"),
    ],
)
def test_bad_arguments_are_refused(call, error, words):
    with pytest.raises(error, match=words):
        call()


@pytest.mark.parametrize("dtype", [tt.float16, tt.float32, tt.float64])
def test_a_zero_remainder_has_the_divisors_sign(dtype):
    for a in (0.0, -0.0, 4.0, -4.0, 2.0**15):
        for b in (2.0, -2.0, 2.0**-14, -(2.0**-14)):
            assert repr((tt.tensor(a, dtype=dtype) % b).item()) == repr(a % b)


@pytest.mark.parametrize("place", [0, 63, 64, -1])
def test_equal_finds_one_difference_anywhere(place):
    x, y = tt.zeros(200, 100).T, tt.zeros(100, 200)
    assert tt.equal(x, y)
    y.view(-1)[place] = 1
    assert not tt.equal(x, y)
