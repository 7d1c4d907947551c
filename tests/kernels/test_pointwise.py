"""Each declared error bound, on every instruction set.

mpmath judges every 16-bit value and a sample of the wider ones. SciPy and NumPy in double precision
judge 300,000 more in float32.
"""

import pickle
import re
from pathlib import Path

import ml_dtypes
import numpy as np
import pytest
from mpmath import mp
from scipy import special

import typedtensor as tt
from afresh import run_under_each
from declarations import OPERATIONS, ROOT

pytestmark = pytest.mark.filterwarnings("ignore::RuntimeWarning")

# The exact function, and one in double precision.
ORACLES = {
    **{
        name: (getattr(mp, name), getattr(np, name))
        for name in [
            "exp",
            "expm1",
            "log",
            "log10",
            "log1p",
            "sin",
            "cos",
            "tan",
            "asin",
            "acos",
            "atan",
            "atan2",
            "sinh",
            "cosh",
            "tanh",
            "asinh",
            "acosh",
            "atanh",
            "hypot",
        ]
    },
    "exp2": (lambda x: 2**x, np.exp2),
    "log2": (lambda x: mp.log(x, 2), np.log2),
    "pow": (mp.power, np.power),
    "rsqrt": (lambda x: 1 / mp.sqrt(x), lambda x: 1 / np.sqrt(x)),
    "sigmoid": (mp.sigmoid, special.expit),
    "deg2rad": (mp.radians, np.deg2rad),
    "rad2deg": (mp.degrees, np.rad2deg),
    "erf": (mp.erf, special.erf),
    "erfc": (mp.erfc, special.erfc),
    "erfinv": (mp.erfinv, special.erfinv),
    "lgamma": (lambda x: mp.loggamma(x).real, special.gammaln),
    "digamma": (mp.digamma, special.digamma),
}
BINARY = ("atan2", "hypot", "pow")
# They have zeros between their poles, where only an absolute error can be bounded.
REFLECTED = ("lgamma", "digamma")
BOUNDS = {
    "pow" if operation.identifier == "any_power" else operation.name: operation.declared.run.ulp
    for operation in OPERATIONS
    if operation.topic in ("exponential", "trigonometry", "erf_gamma")
    and getattr(operation.declared.run, "ulp", None)
}
SAMPLED, DENSE = 600, 300_000


def arguments(name, dtype, count):
    """Any bit pattern, moderate values, those near 1 and near multiples of pi / 2, and edges."""
    random = np.random.default_rng(0)
    limits, each = np.finfo(dtype), count // 6
    edges = [0, 1, 2, limits.max, limits.tiny, limits.smallest_subnormal, np.inf, np.nan]

    def draw():
        parts = [
            np.frombuffer(random.bytes(each * limits.bits // 8), dtype),
            random.uniform(0, 1.2, each),
            random.uniform(0, 8, each),
            2 ** random.uniform(-12, 22, each),
            1 + random.choice([-1, 1], each) * 2 ** random.uniform(-limits.nmant, 0, each),
            random.integers(1, 700_000, each // 2) * (np.pi / 2),
            random.uniform(0.9, 1.2, each // 2) * np.log(limits.max),
            edges,
        ]
        values = np.concatenate([np.asarray(part, dtype) for part in parts])
        return values * random.choice(np.array([-1, 1, 1], dtype), len(values))

    if name not in BINARY:
        return [draw()]
    first, second = draw(), random.permutation(draw())
    if name == "pow":  # Half of the results span the whole range.
        spanning = random.uniform(-1, 1, len(first)) * limits.maxexp / np.log2(np.abs(first))
        second[::2] = spanning[::2]
    return [first, second]


def exact_values(name, inputs):
    """As sums of two doubles."""
    exact, in_double = ORACLES[name]
    high = in_double(*(x.astype(np.float64) for x in inputs))
    low = np.zeros_like(high)
    regular = np.isfinite([high, *inputs]).all(0) & (np.array(inputs) != 0).all(0)
    # Beyond this, these have long been constant, and mpmath is slow or fails.
    if name in ("exp", "exp2", "expm1", "sigmoid", "tanh", "erf", "erfc", "pow"):
        regular &= (np.abs(inputs[-1]) < 2000) | ((name == "pow") & (high != 0))
    with mp.workprec(110):
        for i in np.flatnonzero(regular):
            value = exact(*(mp.mpf(float(x[i])) for x in inputs))
            high[i] = value
            low[i] = value - high[i]
    return high, low


def unit_at(size, dtype):
    limits = ml_dtypes.finfo(dtype)
    exponent = np.frexp(np.clip(size, float(limits.tiny), float(limits.max)))[1] - 1
    return np.ldexp(1.0, exponent - limits.nmant)


def worst_error(name, inputs, high, low=0.0):
    dtype = inputs[0].dtype
    got = getattr(tt, name)(*map(tt.tensor, inputs)).numpy().astype(np.float64)
    size = np.abs(high)
    if name in REFLECTED:
        x = inputs[0].astype(np.float64)
        size = np.where(x < 0, np.maximum(size, 8 + np.log1p(np.abs(x))), size)
    errors = np.abs((got - high) - low) / unit_at(size, dtype)
    rounded = high.astype(dtype).astype(np.float64)
    errors[(np.isinf(got) & (got == rounded)) | (np.isnan(got) & np.isnan(high))] = 0
    if name == "lgamma":  # SciPy overflows early, and gives -inf for -inf.
        errors[np.isinf(high) & ((np.abs(x) < 1e-300) | (got == np.inf))] = 0
    at = np.argmax(np.nan_to_num(errors, nan=np.inf))
    return errors[at], [float(x[at]) for x in inputs]


def check_bounds(cases_file):
    failures = []
    for name, inputs, exact in pickle.loads(Path(cases_file).read_bytes()):
        # The 16-bit dtypes round the float32 result once more.
        bound = BOUNDS[name] if inputs[0].itemsize > 2 else 0.501
        with np.errstate(all="ignore"):
            error, where = worst_error(name, inputs, *exact)
        if not error <= bound:
            failures.append(f"{name} in {inputs[0].dtype} is {error:.3f} ULP off at {where}")
    assert not failures, "\n".join(failures)


def test_the_declared_bounds_hold(tmp_path):
    assert set(BOUNDS) == set(ORACLES)
    cases = []
    every_pattern = np.arange(2**16, dtype=np.uint16)
    shuffled = np.random.default_rng(0).permutation(every_pattern)
    for name, (_, in_double) in ORACLES.items():
        for dtype in (np.float32, np.float64):
            inputs = arguments(name, dtype, SAMPLED)
            cases.append((name, inputs, exact_values(name, inputs)))
        inputs = arguments(name, np.float32, DENSE)
        cases.append((name, inputs, [in_double(*(x.astype(np.float64) for x in inputs))]))
        for dtype in (np.float16, ml_dtypes.bfloat16):
            inputs = [
                bits.view(dtype) for bits in (every_pattern, shuffled)[: 1 + (name in BINARY)]
            ]
            cases.append((name, inputs, [in_double(*(x.astype(np.float64) for x in inputs))]))
    (tmp_path / "cases").write_bytes(pickle.dumps(cases))
    run_under_each(check_bounds, tmp_path / "cases")
    (tmp_path / "cases").unlink()


def test_an_error_is_noticed():
    x = np.float32([1.0])
    assert 2.5 < worst_error("exp", [x], np.exp(x.astype(np.float64)) + 4 * 2.0**-22)[0] < 5.5


def check_gelu():
    x = np.float32([*np.linspace(-15, 15, 200_001), *2.0 ** np.arange(-99, 128), -3e38])
    leaf = tt.tensor(x, requires_grad=True)
    result = tt.nn.functional.gelu(leaf)
    (slope,) = tt.autograd.grad(result.sum(), leaf)
    x, eps = x.astype(np.float64), np.finfo(np.float32).eps
    share, bend = special.ndtr(x), x * np.exp(-x * x / 2) / np.sqrt(2 * np.pi)
    assert (np.abs(result.detach().numpy() - x * share) <= 1.5 * eps * np.abs(x)).all()
    assert np.abs(slope.numpy() - (share + bend)).max() <= 1.5 * eps
    tail = (x > -13) & (x < -4)
    np.testing.assert_allclose(slope.numpy()[tail], (share + bend)[tail], rtol=0.03)


def test_gelu_and_its_slope_in_float32():
    run_under_each(check_gelu)


@pytest.mark.parametrize("n", [1, 2, 3, 8, 30])
def test_polygamma(n):
    points = [1e-3, 0.3, 1, 2.5, 9.9, 11, 60, 1e6, -0.25, -1e-3, -3.7, -41.25]
    wanted = [float(mp.polygamma(n, x)) for x in points]
    got = tt.polygamma(n, tt.tensor(points, dtype=tt.float64)).tolist()
    assert got == pytest.approx(wanted, rel=1e-13, abs=0)
    assert tt.polygamma(n, tt.tensor(np.inf)).item() == 0


def test_the_published_table_is_the_declared_one():
    page = (ROOT / "docs" / "accuracy.md").read_text(encoding="utf-8")
    published = {
        name: float(bound)
        for bound, names in re.findall(r"^\| ([\d.]+) \| (.*) \|$", page, re.MULTILINE)
        for name in re.findall(r"`(\w+)`", names)
    }
    assert published == BOUNDS
