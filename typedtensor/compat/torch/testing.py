"""The older name of `assert_close`."""

from __future__ import annotations

from typing import Any

import typedtensor as tt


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
        tolerances = {tt.float16: (1e-3, 1e-3), tt.float32: (1e-4, 1e-5), tt.float64: (1e-5, 1e-8)}
        rtol, atol = tolerances.get(actual.dtype, (0, 0))  # type: ignore[arg-type]
    expected = tt.as_tensor(expected, actual.dtype)
    tt.testing.assert_close(
        actual, expected, rtol=rtol, atol=atol, equal_nan=equal_nan, msg=msg or None
    )
