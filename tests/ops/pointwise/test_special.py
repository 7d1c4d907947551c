"""Special functions against mpmath, within the bounds that docs/accuracy.md states."""

import math
import re

import numpy as np
import pytest
import scipy.special
import torch
from mpmath import mp

import typedtensor as tt
from declarations import ROOT

pytestmark = pytest.mark.filterwarnings("ignore::RuntimeWarning")
inf, nan = math.inf, math.nan
COUNT = 60


def between(low, high):
    return lambda random: random.uniform(low, high, COUNT)


def sizes(low, high, signs=(1,)):
    """Half are spread over the powers of ten from `low` to `high`, and half are below ten."""

    def draw(random):
        spread = 10 ** random.uniform(low, high, COUNT // 2)
        return np.r_[spread, random.uniform(0, 10, COUNT // 2)] * random.choice(signs, COUNT)

    return lambda random: random.permutation(draw(random))


def chances(random):
    tails = 10 ** random.uniform(-7, 0, COUNT // 4)
    return np.r_[tails**5, 1 - tails, 0.5 + tails / 2, random.uniform(0, 1, COUNT // 4)]


def degrees(random):
    return random.integers(0, 51, COUNT)


def log_ndtr(x):
    return mp.log(mp.ncdf(x)) if x < 0 else mp.log1p(-mp.ncdf(-x))


def ndtri(p):
    return mp.findroot(lambda x: log_ndtr(x) - mp.log(p), scipy.special.ndtri(float(p)))


def jacobi(a, b):
    """Chebyshev's third and fourth kinds are Jacobi's polynomials, scaled."""
    return lambda x, n: mp.jacobi(n, a, b, x) * 4**n / mp.binomial(2 * n, n)


def hurwitz(s, q):
    """mpmath's error is absolute, so it needs as many more bits as the result is small."""
    with mp.extraprec(int(s * max(0, mp.log(abs(q), 2)))):
        return mp.zeta(s, q)


BOTH = (-1, 1)
CHEBYSHEV = {
    "t": lambda x, n: mp.chebyt(n, x),
    "u": lambda x, n: mp.chebyu(n, x),
    "v": jacobi(-0.5, 0.5),
    "w": jacobi(0.5, -0.5),
}
# The exact function, and how each argument is drawn.
CASES = {
    "logit": (lambda p: mp.log(p / (1 - p)), chances),
    "sinc": (mp.sincpi, sizes(-30, 6, BOTH)),
    "xlogy": (lambda x, y: x * mp.log(y), sizes(-9, 9, BOTH), sizes(-30, 30)),
    "xlog1py": (lambda x, y: x * mp.log1p(y), sizes(-9, 9, BOTH), sizes(-25, 30)),
    "entr": (lambda x: -x * mp.log(x), sizes(-30, 30)),
    "zeta": (hurwitz, lambda random: 1 + sizes(-5, 0.9)(random), sizes(-3, 3)),
    "gammainc": (lambda a, x: mp.gammainc(a, 0, x, True), sizes(-3, 2), sizes(-3, 2)),
    "gammaincc": (lambda a, x: mp.gammainc(a, x, mp.inf, True), sizes(-3, 2), sizes(-3, 2)),
    "erfcx": (lambda x: mp.exp(x * x) * mp.erfc(x), lambda random: sizes(-3, 5)(random) - 5),
    "ndtr": (mp.ncdf, between(-37, 9)),
    "log_ndtr": (log_ndtr, lambda random: 9 - sizes(-3, 6)(random)),
    "ndtri": (ndtri, chances),
    "airy_ai": (mp.airyai, lambda random: 10 - 2 * sizes(-3, 8)(random)),
    "spherical_bessel_j0": (mp.sinc, sizes(-30, 8, BOTH)),
    "hermite_polynomial_h": (lambda x, n: mp.hermite(n, x), between(-11, 11), degrees),
    "hermite_polynomial_he": (
        lambda x, n: mp.hermite(n, x / mp.sqrt(2)) / mp.sqrt(2) ** n,
        between(-15, 15),
        degrees,
    ),
    "laguerre_polynomial_l": (lambda x, n: mp.laguerre(n, 0, x), between(-5, 60), degrees),
    "legendre_polynomial_p": (lambda x, n: mp.legendre(n, x), between(-1.2, 1.2), degrees),
}
for letter, exact in CHEBYSHEV.items():
    CASES[f"chebyshev_polynomial_{letter}"] = (exact, between(-1.2, 1.2), degrees)
    CASES[f"shifted_chebyshev_polynomial_{letter}"] = (
        lambda x, n, exact=exact: exact(2 * x - 1, n),
        between(-0.1, 1.1),
        degrees,
    )
for v in (0, 1):
    CASES |= {
        f"i{v}": (lambda x, v=v: mp.besseli(v, x), sizes(-30, 2.85, BOTH)),
        f"modified_bessel_i{v}": (lambda x, v=v: mp.besseli(v, x), sizes(-30, 2.85, BOTH)),
        f"i{v}e": (lambda x, v=v: mp.besseli(v, x) / mp.exp(abs(x)), sizes(-30, 9, BOTH)),
        f"bessel_j{v}": (lambda x, v=v: mp.besselj(v, x), sizes(-9, 9, BOTH)),
        f"bessel_y{v}": (lambda x, v=v: mp.bessely(v, x), sizes(-9, 9)),
        f"modified_bessel_k{v}": (lambda x, v=v: mp.besselk(v, x), sizes(-30, 2.8)),
        f"scaled_modified_bessel_k{v}": (
            lambda x, v=v: mp.besselk(v, x) * mp.exp(x),
            sizes(-30, 9),
        ),
    }

PAGE = (ROOT / "docs" / "accuracy.md").read_text(encoding="utf-8")
BOUNDS = {
    name: {np.float32: float(single), np.float64: float(double)}
    for names, single, double in re.findall(r"^\| (`.*) \| ([\d.]+) \| ([\d.]+) \|$", PAGE, re.M)
    for name in re.findall(r"`(\w+)`", names)
}
# Near a zero of these, only the error against the size of their swing is small.
SWINGING = re.compile("bessel_[jy]|airy|polynomial")


def worst_error(name, dtype, seed=0, function=None):
    exact, *draws = CASES[name]
    random, limits = np.random.default_rng(seed), np.finfo(dtype)
    arguments = [draw(random).astype(dtype) for draw in draws]
    results = (function or getattr(tt.special, name))(*map(tt.tensor, arguments)).tolist()
    errors = []
    with mp.workprec(120):
        for got, *point in zip(results, *(column.tolist() for column in arguments), strict=True):
            x, *others = map(mp.mpf, point)
            wanted = mp.re(exact(x, *others))
            size = abs(wanted)
            if SWINGING.search(name):
                step = mp.ldexp(1, -70)
                reach = max(abs(x), 1) if "polynomial" in name else x
                size += abs(exact(x + reach * step, *others) - wanted) / step
            if got != dtype(wanted):
                error = abs(got - wanted) / max(size, float(limits.tiny)) / float(limits.eps)
                errors.append((inf if mp.isnan(error) else float(error), point))
    return max(errors, default=(0, None))


@pytest.mark.parametrize("name", CASES)
def test_the_stated_bound_holds(name):
    for dtype, bound in BOUNDS[name].items():
        error, where = worst_error(name, dtype)
        assert error <= bound, (dtype, where)


def test_every_function_has_a_bound_and_an_error_is_noticed():
    assert set(BOUNDS) == set(CASES) >= set(tt._native.functions_special.__all__)
    assert worst_error("entr", np.float64, 0, lambda x: tt.special.entr(x) * (1 + 2**-47))[0] > 30


# A function's arguments, and last its value.
EDGES = {
    "logit": [(0, -inf), (1, inf), (0.5, 0), (-1e-30, nan), (1.5, nan), (inf, nan)],
    "sinc": [(0, 1), (1e-44, 1), (3, 0), (-4, 0), (1e30, 0), (3e38, 0), (inf, nan)],
    "entr": [(0, 0), (1, 0), (-1e-30, -inf), (inf, -inf)],
    "xlogy": [(0, 0, 0), (0, -1, 0), (0, inf, 0), (0, nan, nan), (1, 0, -inf), (1, -1, nan)],
    "xlog1py": [(0, -1, 0), (0, nan, nan), (1, -1, -inf), (1, -2, nan)],
    "zeta": [
        *[(1, 2, inf), (0.5, 2, nan), (2, 0, inf), (2, -3, inf), (2.5, -0.5, nan), (2, inf, 0)],
        *[(1e30, 1, 1), (1e30, 2, 0), (1e30, 0.5, inf), (inf, 1, 1), (inf, 3, 0), (1e30, 3e38, 0)],
    ],
    "gammainc": [(1, 0, 0), (0, 1, 1), (0, 0, nan), (1, inf, 1), (inf, 1, 0), (-1, 1, nan)],
    "gammaincc": [(1, 0, 1), (0, 1, 0), (1, inf, 0), (inf, inf, nan), (1, -1, nan)],
    "erfcx": [(0, 1), (inf, 0), (-30, inf), (-inf, inf)],
    "ndtr": [(-inf, 0), (0, 0.5), (inf, 1)],
    "log_ndtr": [(-inf, -inf), (inf, 0)],
    "ndtri": [(0, -inf), (1, inf), (0.5, 0), (-1e-30, nan), (1.5, nan)],
    "airy_ai": [(120, 0), (1e30, 0), (inf, nan)],
    "spherical_bessel_j0": [(0, 1), (inf, 0), (-inf, 0)],
    "i0": [(0, 1), (800, inf), (-800, inf)],
    "i1": [(0, 0), (800, inf), (-800, -inf)],
    "i0e": [(0, 1), (inf, 0)],
    "i1e": [(0, 0), (-inf, 0)],
    "bessel_j0": [(0, 1)],
    "bessel_j1": [(0, 0)],
    **{f"bessel_y{v}": [(0, -inf), (-1, nan)] for v in (0, 1)},
    **{f"modified_bessel_k{v}": [(0, inf), (-1, nan), (800, 0), (inf, 0)] for v in (0, 1)},
    **{f"scaled_modified_bessel_k{v}": [(0, inf), (-1, nan), (inf, 0)] for v in (0, 1)},
    "chebyshev_polynomial_t": [(1, 10**6, 1), (-1, 999, -1), (0.5, -1, 0), (-inf, 3, -inf)],
    "chebyshev_polynomial_u": [(1, 999, 1000), (nan, 0, 1), (1, 2.9, 3), (1, -0.5, 1)],
    "chebyshev_polynomial_v": [(1, 999, 1), (-1, 10, 21), (inf, 4, inf), (0.5, nan, nan)],
    "chebyshev_polynomial_w": [(1, 10, 21), (-1, 999, -1)],
    "laguerre_polynomial_l": [(0, 999, 1), (inf, 3, -inf), (-inf, 3, inf)],
    "legendre_polynomial_p": [(1, 999, 1), (0, 999, 0), (-inf, 4, inf)],
}


@pytest.mark.parametrize("name", EDGES)
@pytest.mark.parametrize("dtype", [tt.float32, tt.float64])
def test_poles_and_edges(name, dtype):
    *arguments, wanted = tt.tensor(EDGES[name], dtype=dtype).T
    function = getattr(tt.special, name)
    np.testing.assert_array_equal(function(*arguments).numpy(), wanted.numpy())
    assert function(*(tt.full_like(x, nan) for x in arguments)).isnan().all()


@pytest.mark.parametrize(("s", "q"), [(2, -0.25), (3, -7.75), (6, -40.5), (1 + 1e-10, 1e-18)])
def test_zeta_left_of_zero_and_near_its_pole(s, q):
    with mp.workprec(200):
        wanted = float(mp.zeta(s, q))
    assert tt.special.zeta(s, tt.tensor(q, dtype=tt.float64)).item() == pytest.approx(wanted, 1e-14)


SLOPES = {
    "sinc": (0, 1e-9, 0.09, 0.11, 2),
    "erfcx": (-3, 0, 99, 101, 1e8),
    "log_ndtr": (-1e6, -40, 0, 30),
    "i1": (0, 1e-300, 1e-8, 3),
    "i1e": (1e-300, -2, 30),
}


@pytest.mark.parametrize("name", SLOPES)
def test_gradients_where_the_plain_formula_cancels(name):
    x = tt.tensor(SLOPES[name], dtype=tt.float64, requires_grad=True)
    getattr(tt.special, name)(x).sum().backward()
    with mp.workprec(200):
        wanted = [float(mp.diff(CASES[name][0], point)) for point in SLOPES[name]]
    assert x.grad.tolist() == pytest.approx(wanted, rel=1e-10, abs=1e-300)


@pytest.mark.parametrize("function", [tt.igamma, tt.igammac, tt.special.zeta])
def test_a_missing_derivative_is_an_error_and_not_zero(function):
    first, second = (tt.tensor(2.0, requires_grad=True) for _ in range(2))
    with pytest.raises(tt.GradientError, match="no derivative by 'input'"):
        function(first, second).backward()


@pytest.mark.parametrize("degree", [10**6 + 1, inf])
def test_a_degree_past_the_limit_is_refused(degree):
    out = tt.zeros(10**5)
    with pytest.raises(ValueError, match="at most 1000000"):
        tt.special.legendre_polynomial_p(tt.ones(10**5), degree, out=out)
    assert not out.any()


def test_the_other_names_are_pytorchs():
    values = np.float32([[0.6, 0.7], [0.8, 0.9]])
    for name in set(tt.special.__all__) - set(tt._native.functions_special.__all__):

        def call(library, name=name):
            x = library.tensor(values)
            extra = [x.T] if name in ("gammainc", "gammaincc", "xlogy") else []
            extra += [1] * (name in ("softmax", "log_softmax", "logsumexp", "multigammaln"))
            return getattr(library.special, name)(*[2] * (name == "polygamma"), x, *extra).numpy()

        np.testing.assert_allclose(call(tt), call(torch), rtol=1e-5, err_msg=name)
    assert set(torch.special.__all__) == set(tt.special.__all__)


@pytest.mark.parametrize("order", [0, 1])
def test_bessel_i_overflows_only_where_its_value_does(order):
    points = [705.0, 710.0, -713.9, 714.1]
    expected = [float(mp.besseli(order, x)) for x in points]
    for name in (f"i{order}", f"modified_bessel_i{order}"):
        found = getattr(tt.special, name)(tt.tensor(points, dtype=tt.float64))
        assert found.tolist() == pytest.approx(expected, rel=10 * 2.0**-52)


@pytest.mark.parametrize(
    "name",
    [name for name, case in CASES.items() if len(case) == 2 and BOUNDS[name][np.float32] < 1],
)
def test_float32_tables_agree_with_float64_in_every_piece(name):
    magnitudes = tt.logspace(-15, 7, 20_000, base=2)
    x = tt.cat([magnitudes, -magnitudes])
    function = getattr(tt.special, name)
    limits = np.finfo(np.float32)
    got, exact = function(x).numpy(), function(x.double()).numpy()
    normal = (abs(exact) > limits.tiny) & (abs(exact) < limits.max)
    np.testing.assert_allclose(got[normal], exact[normal], rtol=0.51 * limits.eps)
    np.testing.assert_array_equal(np.isnan(got), np.isnan(exact))


def test_the_upper_gamma_function_near_zero():
    random = np.random.default_rng(0)
    a, x = (
        10 ** random.uniform(-12, 0.2, 150),
        1.1 * random.random(150) ** random.choice([1, 30], 150),
    )
    exact = [float(mp.gammainc(*pair, regularized=True)) for pair in zip(a, x, strict=True)]
    np.testing.assert_allclose(tt.igammac(tt.tensor(a), tt.tensor(x)).numpy(), exact, rtol=2e-14)
