"""Switching the recording of gradients off and on, for one thread."""

from __future__ import annotations

import functools
import threading
from collections.abc import Callable, Generator
from types import coroutine
from typing import TYPE_CHECKING, Any, Self, TypeVar, cast, overload

from typedtensor import _native

F = TypeVar("F", bound=Callable[..., Any])


class _OuterModes(threading.local):
    def __init__(self) -> None:
        self.stack: list[bool] = []


def _stepwise(steps: Any, enabled: bool) -> Generator[Any, Any, Any]:
    """Runs a generator or coroutine in its own mode, and its caller, between steps, in theirs."""
    resume, sent = steps.send, None
    while True:
        outer = _native.is_grad_enabled()
        _native.set_grad_enabled(enabled)
        try:
            item = resume(sent)
        except StopIteration as end:
            return end.value
        finally:
            enabled = _native.is_grad_enabled()
            _native.set_grad_enabled(outer)
        try:
            resume, sent = steps.send, (yield item)
        except BaseException as error:
            resume, sent = steps.throw, error


@coroutine
def _awaited_stepwise(steps: Any, enabled: bool) -> Generator[Any, Any, Any]:
    return (yield from _stepwise(steps, enabled))


class _GradMode:
    """A context manager and a decorator."""

    enabled: bool

    def __init__(self) -> None:
        self._outer = _OuterModes()

    def __enter__(self) -> None:
        self._outer.stack.append(_native.is_grad_enabled())
        _native.set_grad_enabled(self.enabled)

    def __exit__(self, *exception: object) -> None:
        _native.set_grad_enabled(self._outer.stack.pop())

    def __call__(self, function: F) -> F:
        def plain(*args: Any, **kwargs: Any) -> Any:
            with self:
                return function(*args, **kwargs)

        def generator(*args: Any, **kwargs: Any) -> Generator[Any, Any, Any]:
            return (yield from _stepwise(function(*args, **kwargs), self.enabled))

        async def awaiting(*args: Any, **kwargs: Any) -> Any:
            return await _awaited_stepwise(function(*args, **kwargs), self.enabled)

        import inspect  # late, to keep `import typedtensor` quick

        wrapper: Callable[..., Any] = plain
        if inspect.isgeneratorfunction(function):
            wrapper = generator
        elif inspect.iscoroutinefunction(function):
            wrapper = awaiting
        return cast(F, functools.wraps(function)(wrapper))


class _BareDecorator(_GradMode):
    """Lets `@no_grad` mean `@no_grad()`."""

    if TYPE_CHECKING:

        @overload
        def __new__(cls, /) -> Self: ...
        @overload
        def __new__(cls, function: F, /) -> F: ...  # type: ignore[misc]

    def __new__(cls, function: Any = None, /) -> Any:
        return super().__new__(cls) if function is None else cls()(function)


class no_grad(_BareDecorator):
    """Inside it, results have no gradient. A context manager and a decorator.

    >>> x = tt.ones(1, requires_grad=True)
    >>> with tt.no_grad():
    ...     (x * 2).requires_grad
    False
    """

    enabled = False


class inference_mode(no_grad):
    """The same as `no_grad`, or with `mode=False` as `enable_grad`.

    >>> with tt.inference_mode():
    ...     tt.is_grad_enabled()
    False
    """

    if TYPE_CHECKING:

        @overload
        def __new__(cls, mode: bool = True) -> Self: ...
        @overload
        def __new__(cls, mode: F) -> F: ...  # type: ignore[misc]

    def __new__(cls, mode: Any = True) -> Any:
        return super().__new__(cls, mode) if callable(mode) else super().__new__(cls)

    def __init__(self, mode: bool = True) -> None:
        if not isinstance(mode, bool):
            raise TypeError(f"inference_mode(): 'mode' must be a bool, not {type(mode).__name__}")
        super().__init__()
        self.enabled = not mode


class enable_grad(_BareDecorator):
    """Undoes `no_grad` inside it.

    >>> with tt.no_grad(), tt.enable_grad():
    ...     tt.is_grad_enabled()
    True
    """

    enabled = True


class set_grad_enabled(_GradMode):
    """Sets the mode at once. As a context manager or a decorator, it restores the old one after.

    >>> with tt.set_grad_enabled(False):
    ...     tt.is_grad_enabled()
    False
    """

    def __init__(self, mode: bool) -> None:
        super().__init__()
        self.enabled = mode
        self._before: bool | None = _native.is_grad_enabled()
        _native.set_grad_enabled(mode)

    def _undo_first_switch(self) -> None:
        if self._before is not None:
            _native.set_grad_enabled(self._before)
            self._before = None

    def __enter__(self) -> None:
        self._undo_first_switch()
        super().__enter__()

    def __call__(self, function: F) -> F:
        self._undo_first_switch()
        return super().__call__(function)
