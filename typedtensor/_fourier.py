"""The calls of `scipy.fft` in which Fourier transforms end."""

import contextlib
import math
import threading
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import scipy.fft
from numpy.typing import NDArray

# SciPy's own `workers` change its rounding, so the lines are shared out in pieces of a fixed size.
PIECE = 2**17  # elements
VECTOR = 16  # lines
TO_REAL = ("irfft", "hfft")


def transform(
    last: str,
    others: str,
    source: Any,
    result: Any,
    sizes: Sequence[int],
    dims: Sequence[int],
    norm: str,
    workers: int,
) -> None:
    """Names a function for the last of `dims`, and one for the rest. The tensors may be one."""
    values, output = np.asarray(memoryview(source)), np.asarray(memoryview(result))
    steps = list(zip([*[others] * (len(dims) - 1), last], sizes, dims, strict=True))
    between = output
    if last not in TO_REAL:
        steps.reverse()
    elif len(steps) > 1:
        between = np.empty(values.shape, np.result_type(values, "F"))
    for step in steps:
        target = output if step is steps[-1] else between
        _along(*step, values, target, norm, workers)
        values = target


def _along(
    name: str,
    size: int,
    dim: int,
    values: NDArray[Any],
    target: NDArray[Any],
    norm: str,
    workers: int,
) -> None:
    def fill(piece: tuple[slice, ...]) -> None:
        # Another backend might give another precision.
        with scipy.fft.set_backend("scipy", only=True):
            lines = getattr(scipy.fft, name)(
                values[piece], size, dim, norm, values.flags.writeable, 1
            )
        target[piece] = lines  # NumPy skips this where SciPy has written there.

    _share_out(fill, _pieces(values.shape, dim), workers)


def _pieces(shape: tuple[int, ...], dim: int) -> list[tuple[slice, ...]]:
    """Cuts the longest of the other dims."""
    count, cut = max(((size, i) for i, size in enumerate(shape) if i != dim), default=(1, dim))
    if count == 1:
        return [()]
    each = math.prod(shape) // count
    step = -(-PIECE // each)
    if each < VECTOR * shape[dim] and count >= 2 * VECTOR:
        step = -(-step // VECTOR) * VECTOR
    return [(*[slice(None)] * cut, slice(first, first + step)) for first in range(0, count, step)]


def _share_out(work: Callable[[Any], None], pieces: list[Any], workers: int) -> None:
    """An executor would refuse work once the main thread has ended."""
    remaining, errors = iter(pieces), list[BaseException]()

    def serve() -> None:
        try:
            for piece in remaining:
                if not errors:
                    work(piece)
        except BaseException as error:
            errors.append(error)

    helpers = []
    with contextlib.suppress(RuntimeError):  # no more threads are to be had
        for _ in range(min(workers, len(pieces)) - 1):
            helper = threading.Thread(target=serve)
            helper.start()
            helpers.append(helper)
    serve()
    for helper in helpers:
        helper.join()
    if errors:
        raise errors[0]
