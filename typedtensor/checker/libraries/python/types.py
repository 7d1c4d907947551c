"""`typing` and `abc`."""

from __future__ import annotations

from collections.abc import Callable

from typedtensor.checker.interpreter import (
    branching,
    class_facts,
    contracts,
    operators,
    sequences,
    signatures,
)
from typedtensor.checker.interpreter.machine import Machine
from typedtensor.checker.libraries.python import tables
from typedtensor.checker.sizes import symbolic
from typedtensor.checker.source.annotations import MappingOf, SequenceOf, Type, is_hinted
from typedtensor.checker.values.heap import ABSENT
from typedtensor.checker.values.kinds import (
    SOME_BOOL,
    UNKNOWN,
    Array,
    Builtin,
    Call,
    Class,
    Dict,
    Function,
    List,
    Many,
    Object,
    OneOf,
    Partial,
    Rule,
    Span,
    Subscripted,
    Text,
    TypeVariable,
    Value,
    is_counted,
    is_tuple,
    size_in,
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
        if (content := class_facts.content_of(value)) is not None and not class_facts.is_module(
            value.cls
        ):
            return holds(content)
        has = method == "__hash__" or any(
            method in base.attributes or (base.body and method in base.body.bindings)
            for base in value.cls.mro
        )
        return True if has else None if value.cls.has_unknown_base else False

    mixins = _OF_MAPPINGS if isinstance(declared, MappingOf) else None
    if name.endswith("Sequence"):
        mixins = {"__iter__": _iterate}
    return tables.library_class(f"typing.{name}", None, mixins, declared, test=test)


def _iterate(m: Machine, call: Call) -> Value:
    sequence = call.argument(0)
    count = sequences.length(m, sequence)
    if type(count) is int and count <= sequences.MAX_EXPANDED:
        items = tuple(sequences.get_item(m, sequence, index) for index in range(count))
    else:
        with m.silenced():
            items = (
                Many(sequences.get_item(m, sequence, symbolic.fresh("index")), size_in(count)),
            )
    return List(m.heap, items, "iterator")


def _item_or_absent(m: Machine, call: Call) -> Value:
    """`mapping[key]`, or `ABSENT` if that is sure to raise, or `UNKNOWN` if it may."""
    method, surprises = m.load(call.argument(0), "__getitem__"), m.surprises
    found = m.attempt(method, Call((call.argument(1, "key"),)))
    return found if m.surprises == surprises else UNKNOWN


def _get(m: Machine, call: Call) -> Value:
    if type(key := call.argument(1)) is OneOf and None not in key.options:
        mapping, default = call.argument(0), call.argument(2, "default")
        return branching.distribute(m, key, lambda one: _get(m, Call((mapping, one, default))))
    found = _item_or_absent(m, call)
    return call.argument(2, "default") if found is ABSENT else found


def _contains(m: Machine, call: Call) -> Value:
    found = _item_or_absent(m, call)
    return SOME_BOOL if found is UNKNOWN else found is not ABSENT


def _view(has_keys: bool, has_values: bool) -> Rule:
    def rule(m: Machine, call: Call) -> Value:
        keys = m.items_of(mapping := call.argument(0))
        if not has_values or not is_counted(keys):
            return UNKNOWN if has_values else List(m.heap, keys, "set")
        values = tuple(sequences.get_item(m, mapping, key) for key in keys)
        return tuple(zip(keys, values, strict=True)) if has_keys else values

    return rule


_OF_MAPPINGS: dict[str, Rule] = {
    "get": _get,
    "__contains__": _contains,
    "keys": _view(True, False),
    "values": _view(False, True),
    "items": _view(True, True),
}


def _is_sequence(value: Value) -> bool:
    return (
        is_tuple(value)
        or isinstance(value, (str, Text, Span))
        or (isinstance(value, List) and value.kind == "list")
    )


def _is_iterable(value: Value) -> bool:
    return _is_sequence(value) or isinstance(value, (List, Dict, Array))


def _is_sized(value: Value) -> bool:
    return _is_iterable(value) and getattr(value, "kind", "") != "iterator"


def _is_hashable(value: Value) -> bool:
    return not isinstance(value, (List, Dict))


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
        _protocol("Hashable", None, "__hash__", _is_hashable),
        _protocol("Sized", None, "__len__", _is_sized),
        _protocol("Container", None, "__contains__", _is_sized),
        _protocol(
            "Callable",
            None,
            "__call__",
            lambda v: isinstance(v, (Function, Builtin, Partial, Class)),
        ),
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
