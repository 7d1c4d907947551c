"""Evenly spaced values. Floats are worked out in double precision and rounded once."""

from .declare import Kernel, operation
from .kinds import REAL, Tensor


@operation(
    Kernel("ramp(result, 0, 1)"),
    dtypes=REAL,
    shape="counted(0, end, 1)",
    dtype="DType::Int64",
    constructor=True,
)
def arange(end: int) -> Tensor:
    """The values from `start` up to but not including `end`: int64 for ints, and else float32.

    >>> tt.arange(3).tolist(), tt.arange(1, 2, 0.5).tolist()
    ([0, 1, 2], [1.0, 1.5])
    """


@operation(
    Kernel("ramp(result, start, step)"),
    dtypes=REAL,
    shape="counted(start, end, step)",
    dtype="DType::Int64",
    name="arange",
    constructor=True,
)
def arange_between(start: int, end: int, step: int = 1) -> Tensor: ...


@operation(
    Kernel("ramp(result, 0, 1)"),
    dtypes=REAL,
    shape="counted_reals(0, end, 1)",
    name="arange",
    constructor=True,
)
def arange_real(end: float) -> Tensor: ...


@operation(
    Kernel("ramp(result, start, step)"),
    dtypes=REAL,
    shape="counted_reals(start, end, step)",
    name="arange",
    constructor=True,
)
def arange_between_reals(start: float, end: float, step: float = 1) -> Tensor: ...
