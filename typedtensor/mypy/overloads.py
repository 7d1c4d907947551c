"""Calls of the user's overloads, whose hinted arrays mypy cannot tell apart."""

from __future__ import annotations

from collections.abc import Mapping

from mypy import nodes
from mypy.nodes import FuncDef, OverloadedFuncDef, SymbolNode
from mypy.types import CallableType, LiteralType, get_proper_type

from typedtensor.mypy import signatures, values
from typedtensor.mypy.frames import Call, Frame
from typedtensor.mypy.values import UNKNOWN, Items, Value


def hinted_signatures(node: SymbolNode) -> list[CallableType]:
    """Empty unless it is overloaded, with shape strings, and every signature can be read."""
    if not isinstance(node, OverloadedFuncDef) or node.is_property:
        return []
    found = [signatures.signature_of(item) for item in node.items]
    readable = [signature for signature in found if signature]
    return readable if readable == found and any(map(signatures.is_hinted, readable)) else []


def lines_of(frame: Frame, implementation: FuncDef) -> set[int]:
    """Where its overloads begin, if it has any with shape strings."""
    symbol = (implementation.info or frame.module).names.get(implementation.name)
    node = symbol.node if symbol else None
    if not isinstance(node, OverloadedFuncDef) or not hinted_signatures(node):
        return set()
    return {item.func.line for item in node.items if isinstance(item, nodes.Decorator)}


def result_of(
    frame: Frame, name: str, choices: list[CallableType], receiver: Value, given: Call
) -> Value:
    """What holds of every overload that may apply. It is a mistake only if none does."""
    whole, known = given.on(receiver), frame.state.known
    results: list[Value] = []
    refusing: list[tuple[CallableType, Mapping[str, Value]]] = []
    for signature in choices:
        arguments = signatures.bound_arguments(signature, whole)
        if not _may_take(signature, arguments, whole):
            continue
        with frame.silenced():
            scope = signatures.check_arguments(
                frame, signature, arguments, given.node, name, receiver
            )
        frame.state.known = known
        if scope is None:
            refusing.append((signature, arguments))
        else:
            results.append(scope.value(signature.ret_type))
    if refusing and not results:
        signatures.check_arguments(frame, *refusing[0], given.node, name, receiver)
    return UNKNOWN if None in results else values.join_all(results)


def _may_take(signature: CallableType, arguments: Mapping[str, Value], call: Call) -> bool:
    """Judges by the number of arguments and by literals. Their classes are mypy's to judge."""
    counted = Items(call.args).counted and not any(kind.is_star() for kind in signature.arg_kinds)
    if counted and len(arguments) < len(call.args) + len(call.keywords):
        return False
    names = signatures.parameter_names(signature)
    for name, kind, declared in zip(names, signature.arg_kinds, signature.arg_types, strict=True):
        if name not in arguments and kind in (nodes.ARG_POS, nodes.ARG_NAMED):
            return False
        literal, value = get_proper_type(declared), arguments.get(name)
        if (
            isinstance(literal, LiteralType)
            and isinstance(value, (int, str))
            and value != literal.value
        ):
            return False
    return True
