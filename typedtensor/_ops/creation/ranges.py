"""Evenly spaced values. Floats are worked out in double precision and rounded once."""

from ..declare import Composite, Kernel, Python, operation
from ..kinds import INEXACT, NUMERIC, REAL, AnyNumber, Tensor


@operation(
    Kernel("fill_arange(result, 0, 1)"),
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
    Kernel("fill_arange(result, start, step)"),
    dtypes=REAL,
    shape="counted(start, end, step)",
    dtype="DType::Int64",
    name="arange",
    constructor=True,
)
def arange_between(start: int, end: int, step: int = 1) -> Tensor: ...


@operation(
    Kernel("fill_arange(result, 0, 1)"),
    dtypes=REAL,
    check="require_whole(0, end, 1, dtype)",
    shape="counted_reals(0, end, 1)",
    name="arange",
    constructor=True,
)
def arange_real(end: float) -> Tensor: ...


@operation(
    Kernel("fill_arange(result, start, step)"),
    dtypes=REAL,
    check="require_whole(start, end, step, dtype)",
    shape="counted_reals(start, end, step)",
    name="arange",
    constructor=True,
)
def arange_between_reals(start: float, end: float, step: float = 1) -> Tensor: ...


@operation(
    Kernel("fill_arange(result, start, step, end)"),
    dtypes=NUMERIC,
    shape="sized({steps})",
    constructor=True,
)
def _evenly_spaced(start: AnyNumber, end: AnyNumber, step: AnyNumber, steps: int) -> Tensor: ...


def spaced(expression: str) -> operation:
    return operation(
        Composite(expression),
        dtypes=NUMERIC,
        check="require_holds_ends(start, end, dtype)",
        shape='vector_of(steps, "steps")',
        dtype="spaced_dtype(start, end)",
        constructor=True,
    )


@spaced("evenly_spaced(start, end, result_type)")
def linspace(start: AnyNumber, end: AnyNumber, steps: int) -> Tensor:
    """`steps` evenly spaced values from `start` to `end`, both included.

    >>> tt.linspace(0, 1, 3).tolist()
    [0.0, 0.5, 1.0]
    """


@spaced("evenly_spaced_powers(start, end, base, result_type)")
def logspace(start: AnyNumber, end: AnyNumber, steps: int, base: float = 10.0) -> Tensor:
    """`base ** linspace(start, end, steps)`.

    >>> tt.logspace(0, 2, 3).tolist()
    [1.0, 10.0, 100.0]
    """


window = operation(
    Python(), INEXACT, shape='vector_of(window_length, "window_length")', constructor=True
)


@window
def bartlett_window(window_length: int, periodic: bool = True) -> Tensor:
    """A triangle. A periodic window is a symmetric one of one more point, without its last.

    >>> tt.bartlett_window(4).tolist()
    [0.0, 0.5, 1.0, 0.5]
    """


@window
def hann_window(window_length: int, periodic: bool = True) -> Tensor:
    """`0.5 - 0.5 cos(2 pi x)`, with `x` from 0 to 1 across the window.

    >>> tt.hann_window(4).tolist()
    [0.0, 0.5, 1.0, 0.5]
    """


@window
def hamming_window(
    window_length: int, periodic: bool = True, alpha: float = 0.54, beta: float = 0.46
) -> Tensor:
    """`alpha - beta cos(2 pi x)`, with `x` from 0 to 1 across the window.

    >>> [round(height, 2) for height in tt.hamming_window(4).tolist()]
    [0.08, 0.54, 1.0, 0.54]
    """


@window
def blackman_window(window_length: int, periodic: bool = True) -> Tensor:
    """`0.42 - 0.5 cos(2 pi x) + 0.08 cos(4 pi x)`, with `x` from 0 to 1 across the window.

    >>> [round(height, 2) for height in tt.blackman_window(4).tolist()[1:]]
    [0.34, 1.0, 0.34]
    """


@window
def kaiser_window(window_length: int, periodic: bool = True, beta: float = 12.0) -> Tensor:
    """`I0(beta sqrt(1 - x^2)) / I0(beta)`, with `x` from -1 to 1 across the window.

    >>> [round(height, 2) for height in tt.kaiser_window(4).tolist()]
    [0.0, 0.22, 1.0, 0.22]
    """
