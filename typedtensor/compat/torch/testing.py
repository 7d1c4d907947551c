"""The other options of `assert_close`, and its older name."""

from __future__ import annotations

from typing import Any

import typedtensor as tt
from typedtensor import Tensor
from typedtensor.compat.torch.utils._pytree import tree_leaves, tree_map_only


def assert_close(
    actual: Any,
    expected: Any,
    *,
    allow_subclasses: bool = True,
    check_layout: bool = True,
    check_stride: bool = False,
    **options: Any,
) -> None:
    if not check_layout:
        actual, expected = tree_map_only(Tensor, Tensor.to_dense, (actual, expected))
    tt.testing.assert_close(actual, expected, **options)
    for ours, theirs in zip(tree_leaves(actual), tree_leaves(expected), strict=False):
        if not allow_subclasses and type(ours) is not type(theirs):
            raise TypeError(f"the classes differ: {type(ours)} and {type(theirs)}")
        if check_stride and isinstance(ours, Tensor) and ours.stride() != theirs.stride():
            raise AssertionError(f"the strides differ: {ours.stride()} and {theirs.stride()}")


def assert_allclose(
    actual: Any,
    expected: Any,
    rtol: float | None = None,
    atol: float | None = None,
    equal_nan: bool = True,
    msg: str = "",
) -> None:
    actual = tt.as_tensor(actual)
    if rtol is None and atol is None:
        tolerances: Any = {
            tt.float16: (1e-3, 1e-3),
            tt.float32: (1e-4, 1e-5),
            tt.float64: (1e-5, 1e-8),
        }
        rtol, atol = tolerances.get(actual.dtype, (0, 0))
    expected = tt.as_tensor(expected, actual.dtype)
    tt.testing.assert_close(
        actual, expected, rtol=rtol, atol=atol, equal_nan=equal_nan, msg=msg or None
    )
