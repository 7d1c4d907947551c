"""`typing`, `abc` and `enum`."""

from __future__ import annotations

from collections.abc import Callable

from typedtensor.checker.interpreter import classes, contracts, operators, signatures
from typedtensor.checker.interpreter.machine import Machine
from typedtensor.checker.libraries.python import tables
from typedtensor.checker.source.annotations import MappingOf, SequenceOf, Type, is_hinted
from typedtensor.checker.values.heap import ABSENT
from typedtensor.checker.values.kinds import (
    UNKNOWN,
    Array,
    Builtin,
    Call,
    Class,
    Dict,
    Function,
    List,
    Object,
    Partial,
    Span,
    Subscripted,
    Text,
    TypeVariable,
    Value,
    is_tuple,
)


def _type_variable(m: Machine, call: Call) -> Value:
    name = call.argument(0)
    bound = (
        Subscripted(operators.UNION, call.args[1:], m.frame.scope)
        if call.args[1:]
        else call.keyword("bound")
    )
    return TypeVariable(name, bound) if isinstance(name, str) else UNKNOWN


def _cast(m: Machine, call: Call) -> Value:
    """A hint replaces what was known. Any other type says less than the value does."""
    declared = signatures.type_of(m, call.argument(0, "typ"))
    return (
        contracts.annotated(m, UNKNOWN, declared, "")
        if is_hinted(declared)
        else call.argument(1, "val")
    )


def _assert_type(m: Machine, call: Call) -> Value:
    contracts.annotated(
        m,
        call.argument(0),
        signatures.type_of(m, call.argument(1)),
        "the value",
        prefix="assert_type(): ",
    )
    return call.argument(0)


def _protocol(name: str, declared: Type, method: str, holds: Callable[[Value], bool]) -> Class:
    """An abstract class. An object is an instance if it has `method`, or else by descent."""

    def test(value: Value) -> bool | None:
        if not isinstance(value, Object):
            return holds(value)
        if (content := classes.content_of(value)) is not None and not classes.is_module(value.cls):
            return holds(content)
        has = any(
            method in base.attributes or (base.body and method in base.body.bindings)
            for base in value.cls.mro
        )
        return True if has else None if value.cls.has_unknown_base else False

    return tables.library_class(f"typing.{name}", None, None, declared, test=test)


def _is_sequence(value: Value) -> bool:
    return (
        is_tuple(value)
        or isinstance(value, (str, Text, Span))
        or (isinstance(value, List) and value.kind == "list")
    )


def _is_iterable(value: Value) -> bool:
    return _is_sequence(value) or isinstance(value, (List, Dict, Array))


_ANY_SEQUENCE, _ITERATOR = SequenceOf(None, ""), SequenceOf(None, "iterator")

NAMES: dict[str, Value] = {
    **tables.by_name(
        *(tables.library_class(name) for name in ("typing.Generic", "typing.Protocol", "abc.ABC")),
        tables.library_class(
            "typing.TypedDict",
            None,
            {
                "__new__": lambda m, call: Dict(
                    m.heap,
                    call.keywords,
                    UNKNOWN if call.more_keywords or call.args[1:] else ABSENT,
                )
            },
        ),
        *(
            _protocol(name, _ANY_SEQUENCE, "", _is_sequence)
            for name in ("Sequence", "MutableSequence")
        ),
        *(
            _protocol(name, _ANY_SEQUENCE, "__iter__", _is_iterable)
            for name in ("Iterable", "Collection", "AsyncIterable")
        ),
        *(
            _protocol(name, _ITERATOR, "__next__", lambda v: getattr(v, "kind", "") == "iterator")
            for name in ("Iterator", "Generator", "AsyncIterator", "AsyncGenerator")
        ),
        *(
            _protocol(name, MappingOf(None), "", lambda v: isinstance(v, Dict))
            for name in ("Mapping", "MutableMapping")
        ),
        _protocol(
            "Callable",
            None,
            "__call__",
            lambda v: isinstance(v, (Function, Builtin, Partial, Class)),
        ),
    ),
    **dict.fromkeys(
        (f"enum.{name}" for name in ("Enum", "IntEnum", "StrEnum", "Flag")),
        tables.library_class("enum.Enum", lambda m, call: UNKNOWN, test=lambda value: False),
    ),
    "typing.TYPE_CHECKING": True,
    **tables.functions(
        "typing",
        {
            "TypeVar": _type_variable,
            "TypeVarTuple": lambda m, call: TypeVariable(str(call.argument(0)), None, True),
            "cast": _cast,
            "assert_type": _assert_type,
        },
    ),
}
