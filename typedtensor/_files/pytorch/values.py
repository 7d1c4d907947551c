"""The allow-list, apart from tensors: the plain values that real checkpoints hold.

Each builder checks its arguments, and charges the budget for what it copies.
"""

from __future__ import annotations

import argparse
import datetime
import math
import pathlib
import re
import types
from collections import Counter, OrderedDict, defaultdict, deque
from collections.abc import Callable
from typing import Any, TypeVar

import numpy as np

from typedtensor._files.pytorch.unpickler import Allowed, Symbol, Unfinished, Unpickler

T = TypeVar("T")
_PLAIN_TYPES = (bool, dict, float, int, list, str, tuple, object, type(None))
_DTYPE_CODE = re.compile(r"[biufcSUO]\d{1,7}")
_MOST_FRAGILE = 4000


def expect(value: Any, *kinds: type) -> Any:
    """The value, which must be of one of these very classes."""
    if type(value) not in kinds:
        raise ValueError(f"it has a {type(value).__name__} where a {kinds[0].__name__} belongs")
    return value


def counts(values: Any) -> tuple[int, ...]:
    """Sizes or strides."""
    if not isinstance(values, tuple | list) or len(values) > 64:
        raise ValueError("a shape is not a tuple of up to 64 sizes")
    if not all(0 <= expect(value, int) < 2**62 for value in values):
        raise ValueError("a size, stride or offset is out of range")
    return tuple(values)


def set_attributes(instance: object, state: Any) -> None:
    """No attribute may hide a method, or change how Python treats the object."""
    for name, value in expect(state or {}, dict, OrderedDict).items():
        if expect(name, str).startswith("__") or callable(getattr(type(instance), name, None)):
            raise ValueError(f"it sets the attribute {name!r} of a {type(instance).__name__}")
        vars(instance)[name] = value


def _items(u: Unpickler, items: Any) -> list[Any]:
    u.budget.spend(64 * len(expect(items, list, tuple)))
    return list(items)


def _fragile(u: Unpickler, container: T) -> T:
    """Python frees these by recursion, so a long enough chain of them would overflow the stack."""
    u.fragile_count += 1
    if u.fragile_count > _MOST_FRAGILE:
        raise ValueError(f"it has over {_MOST_FRAGILE} deques, defaultdicts and object arrays")
    return container


def _with_pairs(u: Unpickler, mapping: Any, pairs: Any) -> Any:
    flat = [part for pair in _items(u, pairs) for part in _items(u, pair)]
    return u.fill(u.accept_state(mapping, set_attributes), "S", flat)


def _counter(u: Unpickler, counted: Any) -> Any:
    return _with_pairs(u, Counter(), list(expect(counted, dict).items()))


def _defaultdict(u: Unpickler, factory: Any = None) -> Any:
    if not any(factory is kind for kind in (None, set, OrderedDict, Counter, *_PLAIN_TYPES)):
        raise ValueError("a defaultdict's factory is not a plain class")
    return _with_pairs(u, _fragile(u, defaultdict(factory)), ())


def _deque(u: Unpickler, items: Any = (), maxlen: Any = None) -> Any:
    return _fragile(u, deque(_items(u, items), maxlen))


def _set(u: Unpickler, items: Any = ()) -> Any:
    return u.fill(set(), "A", _items(u, items))


def _bytes(u: Unpickler, data: Any = b"", encoding: Any = "latin1") -> bytes:
    """Protocol 2 spells bytes as text."""
    if encoding not in ("latin1", "latin-1"):
        raise ValueError("bytes are in an encoding that pickle does not use")
    u.budget.spend(len(expect(data, bytes, bytearray, str)))
    return bytes(data.encode("latin-1") if isinstance(data, str) else data)


def _of_scalars(cls: Callable[..., Any], *kinds: type) -> Allowed:
    """A class whose arguments are all of these kinds, and small."""

    def build(u: Unpickler, *arguments: Any) -> Any:
        for argument in arguments:
            if type(expect(argument, *kinds)) is int and argument.bit_length() > 64:
                raise ValueError("an int is out of range")
            u.budget.spend(64 * len(argument) if isinstance(argument, str | bytes) else 0)
        return cls(*arguments)

    return Allowed(cls, build)


def _namespace(cls: type) -> Allowed:
    return Allowed(cls, lambda u: u.accept_state(cls(), set_attributes))


def _numpy_dtype(u: Unpickler, code: Any, *flags: Any) -> Unfinished:
    if not _DTYPE_CODE.fullmatch(expect(code, str)):
        raise ValueError(f"NumPy's dtype {code[:20]!r} is not a number, a string or an object")

    def finish(state: Any) -> np.dtype[Any]:
        if expect(state[1], str) not in ("<", ">", "|", "="):
            raise ValueError("a dtype has no byte order")
        return np.dtype("O" if code[0] == "O" else state[1] + code)

    return Unfinished(finish)


def _numpy_array(u: Unpickler, data: Any, dtype: Any, shape: Any, order: Any = "C") -> Any:
    """NumPy's own `__setstate__` is not written for hostile input."""
    if not isinstance(dtype, np.dtype):
        raise ValueError("an array has no dtype")
    count = math.prod(shape := counts(shape))
    if dtype.hasobject:
        if len(expect(data, list)) != count:
            raise ValueError("an array's elements do not fit its shape")
        return _fragile(u, np.fromiter(_items(u, data), object, count).reshape(shape))
    # Python 2 wrote the elements as a string, which may have been read as text.
    raw = _bytes(u, data.encode(u.options.encoding) if isinstance(data, str) else data)
    if len(raw) != count * dtype.itemsize:
        raise ValueError("an array's bytes do not fit its shape")
    if dtype.kind == "U":
        raw.decode("utf-32-be" if dtype.byteorder == ">" else "utf-32-le", "surrogatepass")
    flat = np.frombuffer(raw, dtype).astype(dtype.newbyteorder("="))
    return flat.reshape(shape, order=expect(order, str))


def _numpy_scalar(u: Unpickler, dtype: Any, data: Any) -> Any:
    if isinstance(dtype, np.dtype) and not dtype.itemsize:
        return dtype.type()
    return _numpy_array(u, data, dtype, ())[()]


def _empty_numpy_array(u: Unpickler, cls: Any, *placeholders: Any) -> Unfinished:
    if cls is not np.ndarray:
        raise ValueError("an array is of a subclass")

    def finish(state: Any) -> Any:
        shape, dtype, is_fortran, data = expect(state, tuple)[-4:]
        return _numpy_array(u, data, dtype, shape, "F" if is_fortran is True else "C")

    return Unfinished(finish)


def symbols(builders: dict[str, Callable[..., Any] | None]) -> dict[str, Allowed]:
    """Entries of the allow-list for names that have no object here."""
    return {name: Allowed(Symbol(name), build) for name, build in builders.items()}


_NUMPY_BUILDERS: dict[str, Callable[..., Any]] = {
    "multiarray.scalar": _numpy_scalar,
    "multiarray._reconstruct": _empty_numpy_array,
    "numeric._frombuffer": _numpy_array,
}
_POSIX_PATH = _of_scalars(pathlib.PosixPath, str)
_WINDOWS_PATH = _of_scalars(pathlib.PureWindowsPath, str)
ALLOWED: dict[str, Allowed] = {
    **{f"builtins.{kind.__name__}": Allowed(kind) for kind in _PLAIN_TYPES},
    "builtins.set": Allowed(set, _set),
    "builtins.frozenset": Allowed(frozenset, lambda u, items=(): frozenset(_set(u, items))),
    "builtins.bytes": Allowed(bytes, _bytes),
    "builtins.bytearray": Allowed(bytearray, lambda u, *data: bytearray(_bytes(u, *data))),
    "builtins.complex": _of_scalars(complex, float, int),
    "builtins.range": _of_scalars(range, int),
    "builtins.slice": _of_scalars(slice, int, type(None)),
    "builtins.Ellipsis": Allowed(...),
    "collections.OrderedDict": Allowed(
        OrderedDict, lambda u, pairs=(): _with_pairs(u, OrderedDict(), pairs)
    ),
    "collections.Counter": Allowed(Counter, _counter),
    "collections.defaultdict": Allowed(defaultdict, _defaultdict),
    "collections.deque": Allowed(deque, _deque),
    "argparse.Namespace": _namespace(argparse.Namespace),
    "types.SimpleNamespace": _namespace(types.SimpleNamespace),
    "datetime.date": _of_scalars(datetime.date, bytes),
    "datetime.datetime": _of_scalars(datetime.datetime, bytes, datetime.timezone),
    "datetime.timedelta": _of_scalars(datetime.timedelta, int),
    "datetime.timezone": _of_scalars(datetime.timezone, datetime.timedelta, str),
    **{
        f"{module}.{name}": allowed
        for module in ("pathlib", "pathlib._local")
        for name, allowed in {
            "PosixPath": _POSIX_PATH,
            "PurePosixPath": _of_scalars(pathlib.PurePosixPath, str),
            "WindowsPath": _WINDOWS_PATH,
            "PureWindowsPath": _WINDOWS_PATH,
        }.items()
    },
    "numpy.ndarray": Allowed(np.ndarray),
    "numpy.dtype": Allowed(np.dtype, _numpy_dtype),
    **symbols({"_codecs.encode": _bytes}),
    **symbols(
        {
            f"numpy.{core}.{name}": build
            for core in ("core", "_core")
            for name, build in _NUMPY_BUILDERS.items()
        }
    ),
}
