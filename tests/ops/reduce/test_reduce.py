"""Reductions, scans and sorting: names, symbolic shapes, bad input, and gradients at zeros."""

import math

import pytest
import torch

import typedtensor as tt

NAMES = ("batch", "seq", "feature")
REDUCING = [
    "sum",
    "nansum",
    "mean",
    "nanmean",
    "prod",
    "logsumexp",
    "all",
    "any",
    "amax",
    "amin",
    "argmax",
    "argmin",
    "var",
    "std",
    "var_mean",
    "std_mean",
    "max",
    "min",
    "median",
    "nanmedian",
    "mode",
    "aminmax",
    "norm",
]
KEEPING = [
    "softmax",
    "log_softmax",
    "cumsum",
    "cumprod",
    "logcumsumexp",
    "cummax",
    "cummin",
    "sort",
    "argsort",
    "diff",
]


def named():
    return tt.arange(24.0).sin().reshape(2, 3, 4, names=NAMES)


def parts(result):
    return result if isinstance(result, tuple) else (result,)


def assert_same_by_name(function, names, **options):
    by_name = parts(function(named(), dim="seq", **options))
    by_index = parts(function(named().rename(None), dim=1, **options))
    for got, wanted in zip(by_name, by_index, strict=True):
        assert (got.names, got.tolist()) == (names, wanted.tolist())


@pytest.mark.parametrize("name", REDUCING)
def test_a_reduced_dim_is_dropped_or_keeps_its_name(name):
    assert_same_by_name(getattr(tt, name), ("batch", "feature"))
    assert_same_by_name(getattr(tt, name), NAMES, keepdim=True)


@pytest.mark.parametrize("name", KEEPING)
def test_operations_along_a_dim_keep_every_name(name):
    assert_same_by_name(getattr(tt, name), NAMES)


def test_names_of_the_others():
    assert_same_by_name(tt.topk, NAMES, k=2)
    assert_same_by_name(tt.renorm, NAMES, p=2, maxnorm=1)
    assert_same_by_name(tt.unique, NAMES)
    assert_same_by_name(tt.cumulative_trapezoid, NAMES)
    assert_same_by_name(tt.trapezoid, ("batch", "feature"))
    assert_same_by_name(tt.count_nonzero, ("batch", "feature"))
    assert_same_by_name(tt.kthvalue, ("batch", "feature"), k=2)
    assert_same_by_name(tt.quantile, ("q", "batch", "feature"), q=tt.tensor([0.3], names=("q",)))
    assert tt.cov(named()[0]).names == ("seq", "seq")
    assert tt.bucketize(named(), tt.tensor([0.0])).names == NAMES
    assert named().mean(("feature", "batch")).names == ("seq",)


@pytest.mark.parametrize("name", ["mean", "std", "prod", "norm", "amax", "median", "sort"])
def test_gradients_keep_names(name):
    x = named().requires_grad_()
    parts(getattr(x, name)(dim="seq"))[0].sum().backward()
    assert x.grad.names == NAMES


def test_results_are_named_tuples():
    x = tt.tensor([3.0, 1.0, 2.0])
    assert (x.min(0).values.item(), x.min(0).indices.item()) == (1, 1)
    assert (x.aminmax().min.item(), x.aminmax().max.item()) == (1, 3)
    assert (tt.var_mean(x).var.item(), tt.std_mean(x, False).mean.item()) == (1, 2)
    assert x.unique(return_counts=True).counts.tolist() == [1, 1, 1]


def test_numpy_spellings():
    x = named()
    assert tt.equal(x.sum(axis="seq", keepdims=True), x.sum(1, True))
    assert tt.equal(tt.max(x, axis=-1).indices, x.argmax(2))
    with pytest.raises(TypeError, match="axis"):
        x.sum(dim=0, axis=1)
    with pytest.raises(TypeError, match="twice"):
        x.sum(0, axis=1)


def test_a_flag_is_not_a_dim():
    x = tt.tensor([[1.0, 3.0], [1.0, 3.0]])
    assert (x.var(False).item(), x.var(0).tolist()) == (1, [0, 0])


def test_the_norm_of_a_cast_to_complex_is_real():
    found = tt.tensor([3j, 4]).norm(dtype=tt.complex128)
    assert (found.dtype, found.item()) == (tt.float64, 5)


X = tt.ones(2, 3, names=("batch", "feature"))
MISTAKES = {
    "no dim named 'seq'": (tt.AxisError, lambda: X.mean("seq")),
    "appears twice": (tt.ShapeError, lambda: X.amax((1, "feature"))),
    r"cast the tensor with \.to\(tt\.float32\)": (tt.DTypeError, lambda: X.long().mean()),
    "dim 0 .* has no element": (tt.AxisError, lambda: X[:0].argmax(0)),
    "has no element to choose": (tt.ShapeError, lambda: X[:0].max()),
    "not both": (TypeError, lambda: X.var(0, True, correction=2)),
    "k is 4, but must be from 0 to 3": (tt.ShapeError, lambda: X.topk(4)),
    "k is 0, but must be from 1 to 3": (tt.ShapeError, lambda: X.kthvalue(0)),
    "q must be from 0 to 1, not 50": (ValueError, lambda: X.quantile(50)),
    "'q' must hold values from 0 to 1": (ValueError, lambda: X.quantile(tt.tensor([math.nan]))),
    "from 0 up, not -1": (ValueError, lambda: tt.tensor([1, -1]).bincount()),
    "a bin for each number": (ValueError, lambda: tt.tensor([2**63 - 1]).bincount()),
    "must be finite": (ValueError, lambda: (X * math.inf).histc()),
    "must rise": (ValueError, lambda: X.histogram(tt.tensor([1.0, 0.0]))),
    "bins must be positive": (ValueError, lambda: X.histc(0)),
    "contradicts": (ValueError, lambda: tt.searchsorted(X, X, right=True, side="left")),
    "'prepend' has shape": (tt.ShapeError, lambda: X.diff(prepend=tt.ones(3, 1))),
    "names 'feature' and 'time'": (tt.ShapeError, lambda: tt.trapezoid(X, X[0].rename("time"))),
    "depends on the data": (tt.DeviceError, lambda: X.to("meta").unique()),
}


@pytest.mark.parametrize("message", MISTAKES)
def test_bad_input(message):
    kind, call = MISTAKES[message]
    with pytest.raises(kind, match=message):
        call()


def test_more_differences_than_elements_take_no_time():
    assert X.diff(10**15).shape == (2, 0)
    assert X[:0].diff(10**15).shape == (0, 0)


@pytest.mark.parametrize("values", [[2.0, 0.0, 3.0, 5.0], [0.0, 2.0, 0.0, 5.0], [0.0] * 4])
@pytest.mark.parametrize("name", ["prod", "cumprod"])
def test_derivatives_of_products_are_exact_at_zeros(name, values):
    def derivatives(library, function):
        x = library.tensor(values, requires_grad=True)
        found = [function(x)]
        for _ in range(3):
            weights = library.tensor([1.0, 2.0, 3.0, 4.0])
            found += library.autograd.grad((found[-1] * weights).sum(), x, create_graph=True)
        return [each.tolist() for each in found]

    def written_out(x):
        products = torch.stack([math.prod(x[: i + 1]) for i in range(4)])
        return products[-1] if name == "prod" else products

    assert derivatives(tt, lambda x: getattr(x, name)(0)) == derivatives(torch, written_out)


def test_the_gradient_of_a_zero_deviation_or_norm_is_zero():
    for function in (tt.std, tt.norm, lambda x: x.norm(0.5), lambda x: x.norm(3)):
        x = tt.zeros(3, requires_grad=True)
        assert tt.autograd.grad(function(x), x)[0].tolist() == [0, 0, 0]


def test_nan_and_infinity():
    x = tt.tensor([[math.nan, math.nan], [1.0, math.nan]], requires_grad=True)
    (found,) = tt.autograd.grad(x.nanmean(1), x, tt.ones(2))
    assert found[0].isnan().all() and found[1].tolist() == [1, 0]
    variance, mean = tt.var_mean(tt.tensor([math.inf, 1.0]))
    assert math.isnan(variance.item())
    assert mean.item() == math.inf


def test_quantiles_of_lines_longer_than_float32_counts():
    x = tt.zeros(2**24 + 4)
    x[0] = 1
    assert x.quantile(1.0).item() == 1


def test_nan_is_the_largest_value_in_searches():
    line, values = tt.tensor([-math.inf, 1, math.inf, math.nan]), [-math.inf, 2, math.inf, math.nan]
    assert tt.searchsorted(line, tt.tensor(values)).tolist() == [0, 2, 2, 4]
    assert tt.bucketize(tt.tensor(values), line, right=True).tolist() == [1, 2, 3, 4]
    rows = tt.tensor([[1.0, 2.0], [1.0, math.nan], [1.0, 2.0]])
    assert rows.unique(dim=0, return_inverse=True).inverse.tolist() == [0, 1, 0]
