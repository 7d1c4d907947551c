"""Run-time checks. A hint compiles to a tree of checks whose leaves are native patterns.

This module loads with the package, so it holds only the entry points; the rest loads at first use.
"""

from __future__ import annotations

import functools
import os
import sys
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any, Literal, TypeVar, overload

from typedtensor._hints.arrays import Hint

if TYPE_CHECKING:
    from contextlib import AbstractContextManager
    from types import FrameType

    from typedtensor._checks.import_hook import ImportHook
    from typedtensor._checks.nodes import Node

__all__ = [
    "checked",
    "install_import_hook",
    "jaxtyped",
    "load_ipython_extension",
    "print_bindings",
    "scope",
]

_Target = TypeVar("_Target")


def _is_disabled() -> bool:
    setting = os.environ.get("TYPEDTENSOR_DISABLE", "").strip().lower()
    if setting not in ("", "0", "false", "1", "true"):
        raise ValueError(f"TYPEDTENSOR_DISABLE must be 0 or 1, not {setting!r}")
    return setting in ("1", "true")


def _wrap(target: Any, instance_sizes: bool) -> Any:
    if _is_disabled():
        return target
    from typedtensor._checks.wrapping import wrap

    return wrap(target, instance_sizes)


def checked(target: _Target, /) -> _Target:
    """Checks a function's arguments and result at every call, with variables shared among them.

    On a class it checks every method, and the sizes that the fields and the constructor bind hold
    in the methods too.

    >>> @tt.checked
    ... def dot(a: tt.Float[tt.Tensor, "n"], b: tt.Float[tt.Tensor, "n"]) -> float:
    ...     return (a * b).sum().item()
    >>> dot(tt.ones(3), tt.ones(3))
    3.0
    """
    wrapped: _Target = _wrap(target, instance_sizes=True)
    return wrapped


@overload
def jaxtyped(fn: Literal["context"]) -> AbstractContextManager[None]: ...
@overload
def jaxtyped(fn: _Target, *, typechecker: object = None) -> _Target: ...
@overload
def jaxtyped(*, typechecker: object = None) -> Callable[[_Target], _Target]: ...
def jaxtyped(fn: Any = None, *, typechecker: object = None) -> Any:
    """`checked` and `scope` under jaxtyping's name, so that only its import has to change.

    As there, of a class it checks only the generated constructor. `typechecker` has no effect.

    >>> @tt.jaxtyped(typechecker=None)
    ... def rows(x: tt.Float[tt.Tensor, "n d"]) -> int:
    ...     return len(x)
    >>> rows(tt.ones(2, 3))
    2
    """
    if fn is None:
        return jaxtyped
    return scope() if isinstance(fn, str) and fn == "context" else _wrap(fn, instance_sizes=False)


def scope() -> AbstractContextManager[None]:
    """A `with` block in which `isinstance` and `x.checked` share variables.

    >>> Vector = tt.Float[tt.Tensor, "n"]
    >>> with tt.scope():
    ...     isinstance(tt.ones(3), Vector), isinstance(tt.ones(4), Vector)
    (True, False)
    """
    from typedtensor._checks.scopes import Block

    return Block()


def print_bindings() -> None:
    """Prints the variables of the current checked call or `scope`, and where each was bound.

    >>> with tt.scope():
    ...     x = tt.ones(3).checked("n")
    ...     tt.print_bindings()
    n = 3, from axis 0 of the tensor (3,)
    """
    from typedtensor._checks.scopes import bindings_text

    print(bindings_text(sys._getframe(1)) or "no variable is bound")


def install_import_hook(
    modules: str | Iterable[str], typechecker: object = None, *, check_locals: bool = False
) -> ImportHook:
    """Checks every annotated function and dataclass of the packages that are imported from now on.

    With `check_locals`, annotated assignments in functions are checked too. `typechecker` is for
    calls written for jaxtyping, and has no effect.

    >>> with tt.install_import_hook("my_project"):
    ...     pass  # import my_project
    """
    from typedtensor._checks.import_hook import ImportHook

    names = [modules] if isinstance(modules, str) else list(modules)
    for name in names:
        if not isinstance(name, str) or not all(map(str.isidentifier, name.split("."))):
            raise ValueError(f"install_import_hook(): {name!r} is not the name of a module")
    hook = ImportHook(names, check_locals)
    if not _is_disabled():
        sys.meta_path.insert(0, hook)
    return hook


def load_ipython_extension(shell: Any) -> None:
    """`%load_ext typedtensor` checks later cells; `%typedtensor on|locals|off` changes how."""
    from typedtensor._checks.rewriting import Rewriter

    def typedtensor(line: str) -> None:
        """`on` checks annotated functions, `locals` their variables too, `off` nothing."""
        mode = line.strip()
        if mode not in ("on", "locals", "off"):
            raise ValueError(f"%typedtensor takes 'on', 'locals' or 'off', not {mode!r}")
        others = [each for each in shell.ast_transformers if not isinstance(each, Rewriter)]
        ours = [] if mode == "off" or _is_disabled() else [Rewriter(mode == "locals")]
        shell.ast_transformers = others + ours

    shell.register_magic_function(typedtensor)
    typedtensor("on")


@functools.cache
def _narrowing() -> tuple[
    Callable[..., Node], Callable[[Node, object, FrameType, str], Exception | None]
]:
    from typedtensor._checks.narrowing import narrowing
    from typedtensor._checks.scopes import statement_error

    return narrowing, statement_error


def tensor_checked(
    self: _Target,
    shape: str | None = None,
    *,
    dtype: object = None,
    device: object = None,
    layout: object = None,
    requires_grad: bool | None = None,
) -> _Target:
    """Tests whatever is given and returns the tensor itself, with the narrower static type.

    It never converts. Inside a checked call it shares that call's variables.

    >>> tt.zeros(8, 64).checked("batch=b 64", dtype=tt.float32, device="cpu").shape
    (8, 64)
    """
    narrowing, statement_error = _narrowing()
    node = narrowing(shape, dtype, device, layout, requires_grad)
    if error := statement_error(node, self, sys._getframe(1), "the tensor"):
        raise error
    return self


def tensor_unchecked(self: _Target) -> _Target:
    """Returns the tensor itself, with everything about its static type forgotten.

    >>> tt.zeros(2).unchecked().shape
    (2,)
    """
    return self


def _first_test(hint: Hint, value: object, caller: FrameType) -> bool:
    from typedtensor._checks.instance_tests import CompiledTest

    test: Callable[[object, FrameType], bool] = CompiledTest(hint)
    hint.test = test
    return test(value, caller)


def _explain(hint: Hint, value: object, caller: FrameType) -> str:
    from typedtensor._checks.instance_tests import explain

    return explain(hint, value, caller)


for _name, _method in (("test", _first_test), ("explain", _explain)):
    setattr(Hint, _name, _method)
