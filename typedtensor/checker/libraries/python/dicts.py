"""Dicts, and the classes of `collections` that are built on them."""

from __future__ import annotations

from collections.abc import Callable

from typedtensor.checker.interpreter import (
    class_facts,
    mappings,
    operators,
    sequences,
    unknowns,
)
from typedtensor.checker.interpreter.machine import Machine, Raised
from typedtensor.checker.libraries.python import tables
from typedtensor.checker.source.annotations import MappingOf
from typedtensor.checker.values.heap import ABSENT
from typedtensor.checker.values.joining import Joiner
from typedtensor.checker.values.kinds import (
    UNKNOWN,
    Builtin,
    Call,
    Class,
    Descriptor,
    Dict,
    List,
    Many,
    Rule,
    Value,
    options_of,
)

Method = Callable[[Machine, Dict, Call], Value]


def _on_dict(method: Method) -> Rule:
    def rule(m: Machine, call: Call) -> Value:
        receiver = call.args[0] if call.args else UNKNOWN
        receiver = class_facts.content_of(receiver) or receiver
        return (
            method(m, receiver, call._replace(args=call.args[1:]))
            if isinstance(receiver, Dict)
            else UNKNOWN
        )

    return rule


def _or_default(m: Machine, found: Value, default: Value) -> Value:
    if found is ABSENT:
        return default
    may_be_absent = any(option is ABSENT for option in options_of(found))
    return Joiner(m.heap).join(unknowns.without_absent(found), default) if may_be_absent else found


def _get(m: Machine, mapping: Dict, call: Call) -> Value:
    key = call.argument(0)
    found = ABSENT if mappings.has(mapping, key) is False else mappings.lookup(m, mapping, key)
    return _or_default(m, found, call.argument(1, "default"))


def _pop(m: Machine, mapping: Dict, call: Call) -> Value:
    key = call.argument(0)
    if mappings.has(mapping, key) is False and len(call.args) < 2:
        raise Raised("KeyError")
    found = _get(m, mapping, call) if len(call.args) > 1 else sequences.get_item(m, mapping, key)
    if mappings.has(mapping, key) is not False:
        mappings.store(m, mapping, key, ABSENT)
    return found


def _set_default(m: Machine, mapping: Dict, call: Call) -> Value:
    value = _get(m, mapping, call)
    if mappings.has(mapping, call.argument(0)) is not True:
        mappings.store(m, mapping, call.argument(0), value)
    return value


def _update(m: Machine, mapping: Dict, call: Call) -> Value:
    if call.args:
        operators.update_dict(m, mapping, call.argument(0))
    if call.keywords or call.more_keywords:
        operators.update_dict(
            m, mapping, Dict(m.heap, call.keywords, UNKNOWN if call.more_keywords else ABSENT)
        )
    return None


def _merged(m: Machine, mapping: Dict, call: Call) -> Value:
    _update(m, mapping, call)
    return mapping


def _values(m: Machine, mapping: Dict, call: Call) -> Value:
    pairs = mappings.pairs_of(m, mapping)
    return tuple(Many(p.element[1]) if type(p) is Many else p[1] for p in pairs)  # type: ignore[index]


def _forget_order(m: Machine, mapping: Dict, call: Call) -> Value:
    mappings.replace(m, mapping, {}, UNKNOWN)
    return UNKNOWN


def _new(m: Machine, call: Call) -> Value:
    return tables.new_container(m, call, Dict(m.heap, {}))


def _make(m: Machine, call: Call) -> Value:
    return _merged(m, Dict(m.heap, {}), call)


def _make_with_factory(m: Machine, call: Call) -> Value:
    made = Dict(m.heap, {})
    made.factory = call.argument(0)
    return _merged(m, made, call._replace(args=call.args[1:]))


def _from_keys(m: Machine, call: Call) -> Value:
    keys, value = m.items_of(call.argument(0)), call.argument(1)
    pairs = (Many((key.element, value)) if type(key) is Many else (key, value) for key in keys)
    return _make(m, Call((tuple(pairs),)))


_METHODS: dict[str, Method] = {
    "__init__": _update,
    "__len__": lambda m, mapping, call: sequences.length(m, mapping),
    "__iter__": lambda m, mapping, call: List(m.heap, mappings.keys_of(mapping), "iterator"),
    "__getitem__": lambda m, mapping, call: sequences.get_item(m, mapping, call.argument(0)),
    "__setitem__": lambda m, mapping, call: mappings.store(
        m, mapping, call.argument(0), call.argument(1)
    ),
    "__delitem__": lambda m, mapping, call: mappings.store(m, mapping, call.argument(0), ABSENT),
    "__contains__": lambda m, mapping, call: tables.answer(mappings.has(mapping, call.argument(0))),
    "__ior__": _merged,
    "keys": lambda m, mapping, call: List(m.heap, mappings.keys_of(mapping), "set"),
    "values": _values,
    "items": lambda m, mapping, call: mappings.pairs_of(m, mapping),
    "get": _get,
    "pop": _pop,
    "setdefault": _set_default,
    "update": _update,
    "copy": lambda m, mapping, call: Dict(m.heap, mapping.entries, mapping.rest),
    "clear": lambda m, mapping, call: mappings.replace(m, mapping, {}, ABSENT),
    **dict.fromkeys(("popitem", "move_to_end"), _forget_order),
}

_DICT = tables.library_class(
    "builtins.dict",
    _make,
    {**{k: _on_dict(v) for k, v in _METHODS.items()}, "__new__": _new},
    MappingOf(None),
)
_DICT.attributes["fromkeys"] = Descriptor("staticmethod", Builtin("fromkeys", _from_keys))


def _kind_of_dict(name: str, make: Rule) -> Class:
    # A plain `Dict` stands for these too, so it may be an instance.
    return tables.library_class(
        name,
        make,
        None,
        MappingOf(None),
        [_DICT],
        lambda value: None if isinstance(value, Dict) else False,
    )


NAMES = tables.by_name(
    _DICT,
    _kind_of_dict("collections.OrderedDict", _make),
    _kind_of_dict("collections.defaultdict", _make_with_factory),
)
