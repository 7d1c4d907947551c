import numpy as np
import pytest

import typedtensor as tt
from typedtensor.testing import assert_close, gradcheck

x = tt.tensor([[1.0, 2.0], [3.0, 4.0]], names=("a", "b"))


def test_what_is_close():
    assert_close(x + 1e-6, x.numpy())
    assert_close({"k": [x.rename(None), x.sum()]}, {"k": (x, 10)})
    assert_close(x.double() + 0.05, x, check_dtype=False, atol=0.1, rtol=0)
    assert_close(x * tt.nan, x * tt.nan, equal_nan=True)


@pytest.mark.parametrize(
    ("actual", "expected", "message"),
    [
        (x + tt.tensor([0.0, 0.1]) * x, x, r"2 of 4 .*\n  the worst is at \(1, 1\)"),
        (x * tt.nan, x * tt.nan, "4 of 4"),
        (x.T, x, r"shape is \(b:2, a:2\)"),
        (x[0], x, "shape"),
        (x.double(), x, "dtype is float64"),
        (x.to("meta"), x, "device is meta"),
        (tt.tensor(2**60 + 1), np.int64(2**60), "1 of 1"),
        ({"k": [x, x]}, {"k": [x, -x]}, r"actual\['k'\]\[1\]"),
        ([x], [x, x], "1 items"),
        (1.0, 1.000001, "1 of 1"),
    ],
)
def test_what_is_not(actual, expected, message):
    with pytest.raises(AssertionError, match=message):
        assert_close(actual, expected)


@pytest.mark.parametrize("dtype", [tt.float64, tt.complex128])
def test_gradcheck_passes_a_right_gradient_and_finds_a_wrong_one(dtype):
    tt.manual_seed(0)
    a, b = (tt.randn(2, 2, dtype=dtype, requires_grad=True) for _ in range(2))
    assert gradcheck(lambda a, n, b: ((a @ b).sin() * n, a.abs().argmax()), (a, 2, b))
    with pytest.raises(tt.GradientError, match="input 1"):
        gradcheck(lambda a, b: a * b * b.detach(), (a, b))
    assert not gradcheck(lambda a: a.detach() * 2, a, raise_exception=False)


def test_gradcheck_refuses_single_precision():
    with pytest.raises(tt.DTypeError, match="double"):
        gradcheck(tt.sin, tt.ones(1, requires_grad=True))
