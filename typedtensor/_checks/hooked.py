"""What code calls once the import hook or the IPython extension has rewritten it."""

from __future__ import annotations

import sys
from typing import Any, TypeVar

from typedtensor._checks.compiler import Compiler
from typedtensor._checks.namespaces import Namespace
from typedtensor._checks.nodes import Node
from typedtensor._checks.scopes import statement_error
from typedtensor._checks.wrapping import wrap
from typedtensor._checks.wrapping import wrap_constructor as check_class

__all__ = ["check_class", "check_function", "check_local"]

_Value = TypeVar("_Value")
_MAX_CACHED = 4096
_nodes: dict[Any, Node] = {}


def check_function(function: Any) -> Any:
    return wrap(function, instance_sizes=False)


def check_local(value: _Value, hint: Any, name: str) -> _Value:
    caller = sys._getframe(1)
    compiler = Compiler(Namespace(caller.f_globals, (caller,)))
    hint = compiler.resolved(hint)
    try:
        node = _nodes.get(hint)
    except TypeError:  # it is not hashable
        node = compiler.compile(hint)
    if node is None:
        if len(_nodes) >= _MAX_CACHED:
            _nodes.clear()
        node = _nodes[hint] = compiler.compile(hint)
    if error := statement_error(node, value, caller, f"variable {name!r}"):
        raise error
    return value
