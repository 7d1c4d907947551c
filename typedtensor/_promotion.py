"""Dtype promotion, the switch that turns it on, and the default dtype."""

from __future__ import annotations

import functools
import threading
import weakref
from collections.abc import Iterable
from typing import ClassVar, Literal

from typedtensor import _native, _properties
from typedtensor._errors import DTypeError
from typedtensor._native import Tensor
from typedtensor._properties import dtype

Promotion = Literal["strict", "pytorch"]

_NUMBERS = (bool, int, float, complex)
# An operand counts before those of a lower standing, unless they are of a higher kind.
NUMBER, ZERO_DIM, WITH_DIMS = range(3)


def kind_of(given: dtype) -> int:
    """0 for bool, 1 for integers, 2 for floats and 3 for complex numbers."""
    if given not in _properties.DTYPES or given.__name__.startswith("q"):
        raise DTypeError(f"{given!r} is not a dtype that can be promoted")
    return (
        3
        if given.is_complex
        else 2
        if given.is_floating_point
        else int(given is not _properties.bool)
    )


def get_default_dtype() -> dtype:
    """That of a tensor made from Python floats.

    >>> tt.get_default_dtype()
    typedtensor.float32
    """
    return _properties.DTYPES[_native.default_float()]


def set_default_dtype(d: dtype, /) -> None:
    """Sets the dtype of Python's floats, of constructors and of new layers, in every thread.

    >>> tt.set_default_dtype(tt.float64)
    >>> tt.zeros(1).dtype, tt.tensor(1j).dtype
    (typedtensor.float64, typedtensor.complex128)
    >>> tt.set_default_dtype(tt.float32)
    """
    if not isinstance(d, dtype):
        raise TypeError(f"set_default_dtype(): takes a dtype, not {type(d).__name__}")
    _native.set_default_float(d)


def dtype_of_number(kind: int) -> dtype:
    """That of a Python number, by its kind as `kind_of` counts them."""
    real = get_default_dtype()
    return (_properties.bool, _properties.int64, real, promote_types(real, _properties.complex64))[
        kind
    ]


def promote_types(type1: dtype, type2: dtype) -> dtype:
    """The smallest dtype whose kind and width are at least those of both.

    >>> tt.promote_types(tt.uint8, tt.int8)
    typedtensor.int16
    """
    return _properties.DTYPES[_native.promote_types(*sorted((type1, type2), key=kind_of))]


def _standing(operand: Tensor | complex) -> tuple[int, dtype]:
    if isinstance(operand, Tensor):
        return WITH_DIMS if operand.ndim else ZERO_DIM, operand.dtype
    for kind, number in enumerate(_NUMBERS):
        if isinstance(operand, number):
            return NUMBER, dtype_of_number(kind)
    raise TypeError(f"result_type(): takes tensors and numbers, not {type(operand).__name__}")


def result_type(tensor: Tensor | complex, other: Tensor | complex) -> dtype:
    """The dtype to cast both to. A number or a 0-d tensor counts only if it is of a higher kind.

    >>> tt.result_type(tt.tensor([1]), 0.5)
    typedtensor.float32
    """
    return common_dtype(map(_standing, (tensor, other)))


def common_dtype(operands: Iterable[tuple[int, dtype]]) -> dtype:
    """The dtype that operands are promoted to. Each is given as its standing and its dtype."""
    joined: dict[int, dtype] = {}
    for standing, own in operands:
        joined[standing] = promote_types(joined.get(standing, own), own)
    rising = (joined[standing] for standing in sorted(joined))
    return functools.reduce(lambda weak, strong: promote_weakly(strong, weak), rising)


def promote_weakly(strong: dtype, weak: dtype) -> dtype:
    """The dtype of a tensor's result with an operand that counts only if its kind is higher."""
    if kind_of(weak) <= kind_of(strong):
        return strong
    return promote_types(strong, _properties.complex64) if strong.is_floating_point else weak


def get_dtype_promotion() -> Promotion:
    """The mode that holds in this thread.

    >>> tt.get_dtype_promotion()
    'strict'
    """
    return "pytorch" if _native.promotes() else "strict"


class _OuterPromotions(threading.local):
    def __init__(self) -> None:
        self.stack: list[bool | None] = []


class set_dtype_promotion:
    """Chooses what mixed dtypes do: "strict" refuses them, and "pytorch" promotes as PyTorch does.

    A plain call sets the mode of the whole process. A `with` block sets that of its own thread,
    until the block ends.

    >>> with tt.set_dtype_promotion("pytorch"):
    ...     (tt.tensor([1, 2]) / 2).tolist()
    [0.5, 1.0]
    """

    # The calls so far, of which the last holds. One that turns out to begin a block takes itself
    # out. Restoring the earlier mode instead would go wrong when two threads begin blocks at once.
    _calls: ClassVar[list[tuple[weakref.ref[set_dtype_promotion], bool]]] = []
    _lock = threading.RLock()
    _outer = _OuterPromotions()

    def __init__(self, mode: Promotion) -> None:
        if mode not in ("strict", "pytorch"):
            raise ValueError(f"set_dtype_promotion(): takes 'strict' or 'pytorch', not {mode!r}")
        self._promotes = mode == "pytorch"
        with self._lock:
            # A call whose result is gone can no longer begin a block, so it ends all before it.
            final = [i for i, (call, _) in enumerate(self._calls) if call() is None]
            del self._calls[: max(final, default=0)]
            self._calls.append((weakref.ref(self), self._promotes))
            _native.set_process_promotion(self._promotes)

    def __enter__(self) -> None:
        with self._lock:
            self._calls[:] = [entry for entry in self._calls if entry[0]() is not self]
            _native.set_process_promotion(bool(self._calls) and self._calls[-1][1])
        self._outer.stack.append(_native.swap_thread_promotion(self._promotes))

    def __exit__(self, *exception: object) -> None:
        _native.swap_thread_promotion(self._outer.stack.pop())
