"""Reads and writes dicts, whose keys may not all be known."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from typedtensor.checker.interpreter import (
    class_facts,
    unknowns,
)
from typedtensor.checker.interpreter.machine import Machine
from typedtensor.checker.values.heap import ABSENT
from typedtensor.checker.values.joining import Joiner, element_of
from typedtensor.checker.values.kinds import (
    MAY_BE_ABSENT,
    UNKNOWN,
    Call,
    Class,
    Dict,
    Function,
    Items,
    Many,
    Object,
    OneOf,
    Value,
    if_present,
    is_enum_member,
    may_be_absent,
    options_of,
)

MAX_ENTRIES = 2048


def is_key(value: Value) -> bool:
    """Whether a value is known well enough to be told apart from other keys."""
    if type(value) is tuple:
        return len(value) < 16 and all(type(item) is not tuple and is_key(item) for item in value)
    is_constant = value is None or isinstance(value, (str, int, float, Class, Function))
    return is_constant or is_enum_member(value)


def has(mapping: Dict, key: Value) -> bool | None:
    if not is_key(key):
        return None if mapping.entries or mapping.rest is not ABSENT else False
    if key in mapping.entries:
        return None if may_be_absent(mapping.entries[key]) else True
    return False if mapping.rest is ABSENT else None


def lookup(m: Machine, mapping: Dict, key: Value) -> Value:
    """`ABSENT` if the key is not there, and a `OneOf` with it if it may not be."""
    if not is_key(key):
        keys = options_of(key) if all(map(is_key, options_of(key))) else mapping.entries
        held = [mapping.entries.get(known, ABSENT) for known in keys] + [mapping.rest]
        held = [value for value in held if value is not ABSENT]
        return Joiner(m.heap).join(element_of(m.heap, tuple(held)), ABSENT) if held else ABSENT
    if key in mapping.entries:
        return UNKNOWN if (entry := mapping.entries[key]) is MAY_BE_ABSENT else entry
    if mapping.rest is ABSENT and mapping.factory is not None:
        store(m, mapping, key, made := m.call(mapping.factory, Call()))
        return made
    return Joiner(m.heap).join(mapping.rest, ABSENT)


def store(m: Machine, mapping: Dict, key: Value, value: Value) -> None:
    """Sets a key, or with `ABSENT` deletes it."""
    if is_key(key) and len(mapping.entries) < MAX_ENTRIES:
        entries = {**mapping.entries, key: value}
        if value is ABSENT:
            del entries[key]
        replace(m, mapping, entries, mapping.rest)
    else:
        joiner = Joiner(m.heap)
        entries = {known: joiner.entry(old, value) for known, old in mapping.entries.items()}
        replace(m, mapping, entries, joiner.rest(mapping.rest, value))


def replace(m: Machine, mapping: Dict, entries: Mapping[Any, Value], rest: Value) -> None:
    if (instance := mapping.view_of) is not None:
        if rest is not mapping.rest:
            m.heap.set(instance, "is_open", True)
        for key in {**mapping.entries, **entries}:
            if isinstance(key, str) and entries.get(key, ABSENT) is not mapping.entries.get(
                key, ABSENT
            ):
                m.store_plainly(instance, key, entries.get(key, ABSENT))
    m.heap.set(mapping, "entries", entries)
    if rest is not mapping.rest:
        m.heap.set(mapping, "rest", rest)


def pairs_of(m: Machine, source: Value) -> Items:
    source = if_present(source)
    if isinstance(source, Object):
        if isinstance(content := class_facts.content_of(source), Dict):
            source = content
        elif (method := m.find(source, "items")) is not ABSENT:
            source = m.call(method, Call())
    if type(source) is OneOf:
        return (Many((UNKNOWN, UNKNOWN)),)
    if not isinstance(source, Dict):
        return m.items_of(source)
    pairs = tuple(
        Many((key, unknowns.without_absent(value))) if may_be_absent(value) else (key, value)
        for key, value in source.entries.items()
    )
    return pairs if source.rest is ABSENT else (*pairs, Many((UNKNOWN, source.rest)))


def keys_of(mapping: Dict) -> Items:
    keys = tuple(
        Many(key) if may_be_absent(value) else key for key, value in mapping.entries.items()
    )
    return keys if mapping.rest is ABSENT else (*keys, Many(UNKNOWN))
