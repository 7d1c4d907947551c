from collections.abc import Callable
from typing import Any, TypeVar, final

_Result = TypeVar("_Result")

@final
class Scope:
    """The variables of one checked call or `scope()` block."""

    owner: Any
    notes: Any
    def __new__(cls) -> Scope: ...
    @staticmethod
    def current() -> Scope | None:
        """That of the innermost checked call that is running in this thread."""
    def run(self, function: Callable[..., _Result], /, *arguments: Any) -> _Result:
        """Calls the function with this scope as the current one."""
    def mark(self) -> int: ...
    def roll_back(self, mark: int, /) -> None:
        """Forgets what was bound since the mark."""
    def bind(self, kind: int, variable: str, value: int | tuple[int, ...], place: Any, /) -> bool:
        """False if the variable has another value already."""
    def bindings(self) -> list[tuple[Any, ...]]:
        """Rows of kind, variable, value, and the place, shape and axis that it came from."""
    def arguments(self) -> tuple[tuple[Any, ...], dict[str, Any]]: ...

@final
class Pattern:
    """An array hint, compiled. A call gives None, or the helper's account of the mismatch."""

    def __new__(
        cls,
        helper: object,
        array: type | None,
        demands: tuple[tuple[int, str | None], ...],
        axes: tuple[tuple[Any, ...], ...],
        run: int,
        /,
    ) -> Pattern: ...
    def __call__(self, value: object, scope: Scope, place: Any, /) -> Any: ...

@final
class CheckedFunction:
    """Runs the steps of `plan.compile()` around each call of the function."""

    def __new__(cls, function: Callable[..., Any], plan: object, /) -> CheckedFunction: ...
    def __call__(self, *args: Any, **kwargs: Any) -> Any: ...
    def __get__(self, instance: object, owner: type | None = None, /) -> Any: ...
    def __copy__(self) -> CheckedFunction: ...
    def __deepcopy__(self, memo: Any, /) -> CheckedFunction: ...
    @property
    def _plan(self) -> Any: ...
    @property
    def _torchdynamo_inline(self) -> Any: ...
