"""The array API namespace, with NumPy's own as the oracle, and libraries that use it."""

import inspect
import os
import subprocess
import sys

import array_api_strict
import numpy as np
import pytest
import torch

import typedtensor as tt
from typedtensor import array_api

random = np.random.default_rng(0)
ARRAYS = {
    "f": random.random((2, 3), dtype="f") + 0.1,
    "d": random.random((2, 3)) - 0.5,
    "z": random.random(3) * (2 + 3j),
    "i": random.integers(1, 4, (2, 3), dtype="i1"),
    "u": random.integers(1, 4, 3, dtype="u1"),
    "b": random.random((2, 3)) < 0.5,
    "s": np.array(0.25),
    "k": np.array([-1, 0]),
}
UNARY = """abs acosh asin asinh atan ceil conj cos cosh exp expm1 floor isfinite isinf isnan log1p
negative positive real reciprocal round sign signbit sin sinh square tan tanh trunc acos atanh log
log2 log10 sqrt all any argmax argmin argsort count_nonzero max mean min nonzero prod sort std sum
var diff flip tril triu matrix_transpose ones_like zeros_like unstack""".split()
BINARY = """add subtract multiply divide floor_divide remainder pow atan2 copysign hypot logaddexp
maximum minimum nextafter equal not_equal less less_equal greater greater_equal""".split()
CALLS = {
    **{name: lambda xp, d, name=name, **_: getattr(xp, name)(d) for name in UNARY},
    **{
        name: lambda xp, f, d, s, name=name, **_: [
            getattr(xp, name)(*pair) for pair in ((f, d), (f, s), (2, f))
        ]
        for name in BINARY
    },
    "integers": lambda xp, i, u, **_: [
        xp.add(i, u),
        xp.bitwise_left_shift(i, u),
        xp.bitwise_invert(u),
    ],
    "complex": lambda xp, z, f, **_: [xp.multiply(z, f), xp.round(z), xp.sign(z), xp.vecdot(z, f)],
    "choose": lambda xp, b, f, d, **_: [
        xp.where(b, f, d),
        xp.where(b, 1, f),
        xp.clip(d, 0, f[0, 0]),
    ],
    "axes": lambda xp, d, **_: [
        xp.sum(d, axis=()),
        xp.prod(d, axis=0, dtype=xp.float32),
        xp.var(d, axis=1, correction=1, keepdims=True),
    ],
    "scans": lambda xp, d, i, **_: [
        xp.cumulative_sum(i, axis=1, include_initial=True),
        xp.cumulative_prod(d, axis=0),
    ],
    "joins": lambda xp, f, d, **_: [xp.concat([f, d], axis=None), xp.stack([f, d], axis=-1)],
    "moves": lambda xp, d, **_: [
        xp.roll(d, 1, axis=(0, 1)),
        xp.tile(d, (2, 1, 1)),
        xp.repeat(d, 2, axis=1),
        xp.squeeze(xp.expand_dims(d, axis=1), axis=1),
        xp.reshape(xp.permute_dims(xp.moveaxis(d, 0, 1), (1, 0)), (-1,), copy=True),
        *xp.broadcast_arrays(d, d[:1]),
    ],
    "takes": lambda xp, d, k, **_: [
        xp.take(d, k, axis=1),
        xp.take_along_axis(d, k[:, None], axis=1),
    ],
    "narrow positions": lambda xp, d, i, u, **_: [
        xp.repeat(d, u, axis=1),
        xp.repeat(d, i[0], axis=1),
        xp.take(d, u - 1, axis=1),
        xp.searchsorted(d[0], d[1], sorter=xp.astype(xp.argsort(d[0]), xp.int8)),
    ],
    "products": lambda xp, f, d, **_: [xp.matmul(f, d.mT), xp.tensordot(f, d, axes=([0], [0]))],
    "linalg": lambda xp, f, d, i, z, **_: [
        xp.linalg.solve(xp.stack([f[:, :2], f[:, 1:]]), d[:, :2]),
        xp.linalg.solve(f[:, :2], d[:, 0]),
        xp.linalg.cross(f, z),
        xp.linalg.outer(f[0], z),
        xp.linalg.trace(i, offset=1),
        xp.linalg.pinv(d, rtol=0.9),
        xp.linalg.svd(d, full_matrices=False).S,
        *xp.linalg.slogdet(d[:, :2]),
        xp.linalg.matrix_norm(d, ord="nuc", keepdims=True),
        xp.linalg.vector_norm(d, axis=(0, 1), ord=3),
    ],
    "sets": lambda xp, i, **_: [*xp.unique_all(i), *xp.unique_counts(i), *xp.unique_inverse(i)],
    "complex sets": lambda xp, z, **_: [
        *xp.unique_all(grid := xp.take(z, xp.asarray([2, 0, 2, 1]), axis=0).reshape(2, 2)),
        *xp.unique_counts(grid),
        *xp.unique_inverse(grid),
        xp.unique_values(z[:1]),
    ],
    "search": lambda xp, d, f, **_: xp.searchsorted(xp.sort(d[0]), f, side="right"),
    "create": lambda xp, d, **_: [
        xp.arange(5, 2),
        xp.arange(4),
        xp.eye(2, 3, k=1, dtype=xp.int8),
        xp.eye(2, k=-(2**62) - 1, dtype=xp.int8),
        xp.linspace(0, 1, 4, endpoint=False, dtype=xp.float64),
        xp.full((2,), 3),
        xp.astype(d, xp.float32),
        *xp.meshgrid(d[0], d[:, 0]),
    ],
}


@pytest.mark.filterwarnings("ignore:invalid value")
@pytest.mark.parametrize("name", CALLS)
def test_as_numpy_does(name):
    expected = CALLS[name](np, **ARRAYS)
    found = CALLS[name](array_api, **{key: tt.tensor(array) for key, array in ARRAYS.items()})
    if tt.is_tensor(found):
        found, expected = [found], [expected]
    for ours, theirs in zip(found, expected, strict=True):
        np.testing.assert_allclose(ours.numpy(), np.asarray(theirs), rtol=1e-6, strict=True)


@pytest.mark.parametrize("extension", [None, "linalg", "fft"])
def test_every_keyword_of_the_standard_is_in_the_signature(extension):
    with array_api_strict.ArrayAPIStrictFlags(api_version="2024.12"):
        standard, ours = (
            getattr(xp, extension) if extension else xp for xp in (array_api_strict, array_api)
        )
    names = [name for name in standard.__all__ if inspect.isfunction(getattr(ours, name, None))]
    assert len(names) > 10
    for name in names:
        wanted = inspect.signature(getattr(standard, name)).parameters.values()
        keywords = {
            each.name
            for each in wanted
            if each.kind in (each.KEYWORD_ONLY, each.POSITIONAL_OR_KEYWORD)
        }
        assert keywords <= inspect.signature(getattr(ours, name)).parameters.keys(), name


def test_nonzero_refuses_a_0d_array():
    with pytest.raises(tt.ShapeError, match="0-d"):
        array_api.nonzero(tt.tensor(True))


def test_dtype_questions():
    xp = tt.ones(1).__array_namespace__()
    assert xp.result_type(xp.uint8, xp.int8, 1) is xp.int16
    assert xp.can_cast(xp.int8, xp.int16) and not xp.can_cast(xp.int8, xp.float32)
    assert xp.isdtype(xp.uint8, ("bool", "integral")) and not xp.isdtype(xp.bool, "numeric")
    assert list(xp.__array_namespace_info__().dtypes(kind="real floating")) == [
        "float32",
        "float64",
    ]


@pytest.mark.parametrize("name", ["float16", "bfloat16", "float32", "complex128", "uint8", "int64"])
def test_limits(name):
    kind, fields = "iinfo", ["bits", "min", "max"]
    if "int" not in name:
        kind, fields = "finfo", [*fields, "eps", "tiny", "resolution"]
    ours, theirs = (getattr(library, kind)(getattr(library, name)) for library in (tt, torch))
    fields = fields[name.startswith("complex") :]  # PyTorch counts the bits of both parts.
    assert [getattr(ours, field) for field in fields] == [
        getattr(theirs, field) for field in fields
    ]


def test_einops():
    from einops import array_api as einops

    x = tt.tensor(ARRAYS["d"], requires_grad=True)
    assert einops.rearrange(x, "a b -> (b a)").tolist() == ARRAYS["d"].T.ravel().tolist()
    einops.reduce(einops.repeat(x, "a b -> a b 4"), "a b c -> a", "sum").sum().backward()
    assert x.grad.tolist() == [[4] * 3] * 2


def test_scipy_in_array_api_mode(tmp_path):
    script = """if True:
        import numpy as np, typedtensor as tt
        from scipy import cluster, integrate, special, stats

        array = np.random.default_rng(0).random((4, 5))
        for call in (special.softmax, special.logsumexp, stats.gmean, stats.zscore, stats.skew,
                     integrate.trapezoid, cluster.vq.whiten):
            result = call(tt.tensor(array))
            assert isinstance(result, tt.Tensor), call
            np.testing.assert_allclose(result.numpy(), call(array), rtol=1e-12)
    """
    environment = os.environ | {"SCIPY_ARRAY_API": "1"}
    subprocess.run([sys.executable, "-c", script], env=environment, cwd=tmp_path, check=True)


def test_matplotlib_and_scikit_learn_accept_tensors():
    from matplotlib.figure import Figure
    from sklearn.linear_model import LinearRegression

    x = tt.linspace(0, 1, 5, requires_grad=True)
    axes = Figure().subplots()
    assert axes.plot(x, x * 2)[0].get_xydata()[-1].tolist() == [1, 2]
    assert axes.imshow(tt.eye(3)).get_array().trace() == 3
    assert axes.hist(x, bins=1)[0].tolist() == [5]
    assert LinearRegression().fit(x[:, None], x * 2).coef_ == pytest.approx([2])
