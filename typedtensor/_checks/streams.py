"""Results whose values come later. Each step of their code runs in the scope of their call."""

from __future__ import annotations

import contextlib
import inspect
import sys
import types
from collections.abc import AsyncGenerator, Callable, Coroutine, Generator, Iterator
from dataclasses import dataclass
from typing import Any

from typedtensor._checks.mismatch import RESULT, Place
from typedtensor._checks.nodes import ANYTHING, Node, probe
from typedtensor._native.checker import Scope


@dataclass(frozen=True)
class Stream:
    """Called with a function's result, it gives one that checks its values as they come."""

    function: str
    yields: Node = ANYTHING
    sends: Node = ANYTHING
    returns: Node = ANYTHING
    # What to do with a result of any other kind, which a decorator below ours may have made.
    otherwise: Node = ANYTHING

    def __call__(self, result: Any, scope: Scope) -> Any:
        followed: Any
        if inspect.iscoroutine(result):
            followed = self._coroutine(_Unstarted(result), scope)
        elif inspect.isasyncgen(result):
            followed = self._async_generator(result, scope)
        elif inspect.isgenerator(result):
            is_awaitable = inspect.isawaitable(result)
            followed = _within(result, scope) if is_awaitable else self._generator(result, scope)
        elif isinstance(result, Iterator) and type(result).__module__ in ("builtins", "itertools"):
            return self._generator((item for item in result), scope)
        elif not inspect.isawaitable(result) and (
            error := self._error(self.otherwise, result, scope)
        ):
            raise error
        else:
            return result
        followed.__name__, followed.__qualname__ = result.__name__, result.__qualname__
        return followed

    def _error(
        self, node: Node, value: object, scope: Scope, place: Place = RESULT
    ) -> Exception | None:
        """Values share the call's variables but not each other's: the last batch may be short."""
        mismatch = None if node is ANYTHING else probe(node.check, value, scope, place)
        return mismatch.error(self.function) if mismatch else None

    async def _coroutine(self, unstarted: _Unstarted, scope: Scope) -> Any:
        result = await _within(unstarted.take(), scope)
        if error := self._error(self.returns, result, scope):
            raise error
        return result

    def _generator(self, inner: Generator[Any, Any, Any], scope: Scope) -> Generator[Any, Any, Any]:
        step: Callable[[Any], Any] = inner.send
        given, count = None, 0
        try:
            while True:
                try:
                    item = scope.run(step, given)
                except StopIteration as stop:
                    result = stop.value
                    break
                if error := self._error(self.yields, item, scope, f"yielded value {count}"):
                    raise error
                count += 1
                try:
                    step, given = inner.send, (yield item)
                except GeneratorExit:
                    raise
                except BaseException as thrown:
                    step, given = inner.throw, thrown
                else:
                    if error := self._sent_error(given, scope):
                        raise error
        finally:
            given = None
            scope.run(inner.close)
        if error := self._error(self.returns, result, scope):
            raise error
        return result

    async def _async_generator(
        self, inner: AsyncGenerator[Any, Any], scope: Scope
    ) -> AsyncGenerator[Any, Any]:
        with _unknown_to_the_loop():
            step = inner.asend(None)
        count = 0
        try:
            while True:
                try:
                    item = await _within(step, scope)
                except StopAsyncIteration:
                    return
                if error := self._error(self.yields, item, scope, f"yielded value {count}"):
                    raise error
                count += 1
                try:
                    given = yield item
                except GeneratorExit:
                    raise
                except BaseException as thrown:
                    step = inner.athrow(thrown)
                else:
                    if error := self._sent_error(given, scope):
                        raise error
                    step = inner.asend(given)
        finally:
            await _within(inner.aclose(), scope)

    def _sent_error(self, given: object, scope: Scope) -> Exception | None:
        """`next` sends None, whatever the hint."""
        return None if given is None else self._error(self.sends, given, scope, "the sent value")


@types.coroutine
def _within(awaitable: Any, scope: Scope) -> Generator[Any, Any, Any]:
    """Awaits it. While it is suspended, other tasks run outside the scope."""
    step, given = awaitable.send, None
    while True:
        try:
            signal = scope.run(step, given)
        except StopIteration as stop:
            return stop.value
        finally:
            given = None
        try:
            step, given = awaitable.send, (yield signal)
        except GeneratorExit:
            scope.run(awaitable.close)
            raise
        except BaseException as thrown:
            step, given = awaitable.throw, thrown


class _Unstarted:
    """If ours is cancelled before it starts, the inner coroutine must not warn of being unused."""

    def __init__(self, coroutine: Coroutine[Any, Any, Any]) -> None:
        self.held = [coroutine]

    def take(self) -> Coroutine[Any, Any, Any]:
        return self.held.pop()

    def __del__(self) -> None:
        for coroutine in self.held:
            coroutine.close()


@contextlib.contextmanager
def _unknown_to_the_loop() -> Iterator[None]:
    """We close the inner generator. The loop would close it a second time as it shuts down."""
    hooks = sys.get_asyncgen_hooks()
    sys.set_asyncgen_hooks(None, lambda generator: None)
    try:
        yield
    finally:
        sys.set_asyncgen_hooks(*hooks)
