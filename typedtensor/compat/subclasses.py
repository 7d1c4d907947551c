"""Subclasses of `Tensor`, and the `__torch_function__` through which they see operations."""

from __future__ import annotations

import functools
from collections.abc import Callable, Iterable
from typing import Any

from typedtensor import Tensor, _native
from typedtensor.compat.unsupported import refuse


class DisableTorchFunction:
    """Inside it, operations treat a subclass as a plain tensor."""

    def __enter__(self) -> None:
        self._outer = _native.set_watching(False)

    def __exit__(self, *exception: object) -> None:
        _native.set_watching(self._outer)


def disabled(func: Callable[..., Any], types: Any, args: Any = (), kwargs: Any = None) -> Any:
    """The `__torch_function__` of a subclass that has none, such as `Parameter`."""
    with DisableTorchFunction():
        return func(*args, **kwargs or {})


def keep_class(cls: Any, func: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
    """That of `Tensor`: results have the class of the arguments."""
    if not all(issubclass(cls, kind) for kind in types):
        return NotImplemented
    return converted(disabled(func, types, args, kwargs), cls)


def converted(value: Any, cls: Any) -> Any:
    if isinstance(value, Tensor):
        return value if isinstance(value, cls) else view_as_class(cls, value, detach=False)
    if isinstance(value, tuple | list):
        return type(value)([converted(part, cls) for part in value])
    return value


@functools.cache
def _is_watched(kind: Any) -> bool:
    """It starts to watch a class when the first instance is made."""
    if getattr(kind, "__torch_dispatch__", None) is not None:
        refuse(f"{kind.__name__}.__torch_dispatch__")
    watched = kind is not Tensor and kind.__torch_function__ is not disabled
    if watched:
        _native.watch_class(kind)
    return watched


def view_as_class(kind: Any, tensor: Tensor, detach: bool) -> Any:
    _is_watched(kind)
    outer = _native.set_watching(False)
    try:
        view = tensor.detach() if detach or not tensor.requires_grad else tensor.alias()
    finally:
        _native.set_watching(outer)
    return view if kind is Tensor else _native.wrap_as(kind, view)


def overriding_classes(arguments: Iterable[Any]) -> list[Any]:
    """In the order in which they are asked: from left to right, but a subclass before its base."""
    found: list[Any] = []
    for argument in arguments:
        for part in argument if isinstance(argument, list | tuple) else (argument,):
            kind: Any = type(part)
            if isinstance(part, Tensor) and kind not in found and _is_watched(kind):
                bases = (i for i, other in enumerate(found) if issubclass(kind, other))
                found.insert(next(bases, len(found)), kind)
    return found


def dispatch(func: Any, arguments: Iterable[Any], /, *args: Any, **kwargs: Any) -> Any:
    types = tuple(overriding_classes(arguments))
    for kind in types:
        if (result := kind.__torch_function__(func, types, args, kwargs)) is not NotImplemented:
            return result
    names = " or ".join(kind.__name__ for kind in types)
    raise TypeError(f"{func.__name__}() is not implemented by the __torch_function__ of {names}")
