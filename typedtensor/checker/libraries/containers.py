"""`Sequential`, `ModuleList`, `ModuleDict` and their kin.

Each keeps its items in a list, in order. An item that has a name is an attribute as well.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from typedtensor.checker.interpreter import (
    assignment,
    class_facts,
    loops,
    mappings,
    sequences,
)
from typedtensor.checker.interpreter.machine import Machine
from typedtensor.checker.interpreter.scopes import Scope
from typedtensor.checker.values.heap import ABSENT
from typedtensor.checker.values.kinds import (
    CONTENT,
    UNCHECKED,
    UNKNOWN,
    Array,
    Builtin,
    Call,
    Class,
    Dict,
    List,
    Many,
    Object,
    Rule,
    Value,
    elements,
    is_anything,
    is_counted,
    options_of,
)

if TYPE_CHECKING:
    from typedtensor.checker.libraries.tensors import TensorLibrary

_LIST_METHODS = (
    "append extend insert pop __len__ __iter__ __setitem__ __delitem__ __iadd__ __contains__"
).split()
_DICT_METHODS = "__len__ __iter__ __getitem__ __contains__ keys values items get".split()


def classes_of(library: TensorLibrary, module: Class) -> dict[str, Class]:
    def make(name: str, rules: dict[str, Rule]) -> Class:
        return Class(
            f"{library.name}.nn.{name}",
            [module],
            {key: Builtin(key, rule) for key, rule in rules.items()},
        )

    listed: dict[str, Rule] = {name: _of_list(name) for name in _LIST_METHODS}
    listed |= {
        "__init__": _init_list,
        "__getitem__": _get_item,
        "__add__": _add,
        "__setattr__": _set_attribute,
    }
    keyed: dict[str, Rule] = {name: _of_dict(name) for name in _DICT_METHODS}
    keyed |= {
        "__init__": _init_dict,
        "__setitem__": _set_attribute,
        "update": _update,
        "__setattr__": _set_attribute,
    }
    sequential = {
        **listed,
        "__init__": lambda m, call: _init_sequential(library, m, call),
        "forward": _forward,
    }
    return {
        "Sequential": make("Sequential", sequential),
        **{name: make(name, listed) for name in ("ModuleList", "ParameterList")},
        **{name: make(name, keyed) for name in ("ModuleDict", "ParameterDict")},
    }


def adopt(m: Machine, container: Object, name: str | None, value: Value) -> None:
    """Puts a layer that is being given a name in its place among a container's items."""
    content = class_facts.content_of(container)
    if not isinstance(content, List):
        return
    old = container.attributes.get(name or "", ABSENT)
    place = next(
        (i for i, item in enumerate(content.stored) if item is old and class_facts.is_layer(old)),
        None,
    )
    if (
        place is None
        and name
        and name.isdecimal()
        and int(name) < len(content.stored)
        and is_counted(content.stored)
    ):
        place = int(name)
    if place is not None:
        m.heap.set(
            content, "stored", (*content.stored[:place], value, *content.stored[place + 1 :])
        )
    elif (
        class_facts.is_layer(value)
        or any(map(class_facts.is_layer, options_of(value)))
        or (is_anything(value) and not value.size)
    ):
        is_certain = isinstance(value, Object) or all(map(class_facts.is_layer, options_of(value)))
        sequences.extend(m, content, (value if is_certain else Many(value),))


def _content(m: Machine, container: Value) -> List:
    content = class_facts.content_of(container)
    return content if isinstance(content, List) else List(m.heap, sequences.ANY_ITEMS)


def _start(m: Machine, container: Value, items: tuple[Value, ...]) -> None:
    if isinstance(container, Object):
        m.heap.write(container, container.attributes, "training", True)
        m.heap.write(container, container.attributes, CONTENT, List(m.heap, items))


def _init_list(m: Machine, call: Call) -> Value:
    given = call.args[1] if len(call.args) > 1 else next(iter(call.keywords.values()), None)
    _start(m, call.argument(0), () if given is None else m.items_of(given))
    return None


def _init_dict(m: Machine, call: Call) -> Value:
    _start(m, call.argument(0), ())
    return _update(m, call)


def _update(m: Machine, call: Call) -> Value:
    container = call.argument(0)
    given = call.args[1] if len(call.args) > 1 else next(iter(call.keywords.values()), None)
    for pair in (
        mappings.pairs_of(m, given) if given is not None and isinstance(container, Object) else ()
    ):
        assert isinstance(container, Object)
        if type(pair) is Many:
            sequences.extend(m, _content(m, container), sequences.ANY_ITEMS)
            m.heap.set(container, "is_open", True)
        else:
            name, layer = sequences.unpacked(m, m.items_of(pair), 2, None)
            _set_attribute(m, Call((container, name, layer)), is_item=True)
    return None


def _init_sequential(library: TensorLibrary, m: Machine, call: Call) -> Value:
    container, *layers = call.args
    is_named = len(layers) == 1 and isinstance(class_facts.content_of(layers[0]) or layers[0], Dict)
    _start(m, container, () if is_named else sequences.expanded(tuple(layers)))
    if is_named:
        _update(m, call)
    # Our own `Sequential` refuses layers that do not fit as soon as it is made.
    is_ours = all(
        isinstance(o, Object) and o.cls.body and o.cls.body.module.dialect
        for o in elements(tuple(layers))
    )
    if library.name == "typedtensor" and not m.muted and is_ours and len(layers) > 1:
        known, observations, m.observations = m.known, m.observations, None
        m.attempt(
            Builtin("forward", _forward), Call((container, library.make(m, UNCHECKED, "input")))
        )
        m.known, m.observations = known, observations
    return None


def _set_attribute(m: Machine, call: Call, is_item: bool = False) -> Value:
    container, name, value = call.argument(0), call.argument(1), call.argument(2)
    if not isinstance(container, Object):
        return None
    if is_item and is_anything(value):
        sequences.extend(m, _content(m, container), (value,))
    else:
        adopt(m, container, name if isinstance(name, str) else None, value)
    if isinstance(name, str):
        m.store_plainly(container, name, value)
    else:
        m.heap.set(container, "is_open", True)
    return None


def _forward(m: Machine, call: Call) -> Value:
    # The running value is a variable, so that a loop over any number of layers can join it.
    scope = Scope(m.heap, m.frame.module, None)
    scope.variables["value"] = call.argument(1, "input")

    def through(layer: Value) -> bool:
        result = m.call(layer, Call((scope.variables["value"],)))
        m.heap.write(scope, scope.variables, "value", assignment.named(result, "value"))
        return True

    loops.for_each(m, _content(m, call.argument(0)).items, through)
    return scope.variables["value"]


def _like(m: Machine, container: Value, items: tuple[Value, ...]) -> Value:
    if not isinstance(container, Object):
        return UNKNOWN
    made = Object(m.heap, container.cls)
    _start(m, made, items)
    return made


def _get_item(m: Machine, call: Call) -> Value:
    found = sequences.get_item(m, _content(m, call.argument(0)), call.argument(1))
    return _like(m, call.argument(0), found.items) if isinstance(found, List) else found


def _add(m: Machine, call: Call) -> Value:
    return _like(
        m,
        call.argument(0),
        _content(m, call.argument(0)).items + m.items_of(call.argument(1)),
    )


def _of_list(name: str) -> Callable[[Machine, Call], Value]:
    def rule(m: Machine, call: Call) -> Value:
        container = call.argument(0)
        method = m.load(_content(m, container), name)
        given = call.args[1:] or tuple(call.keywords.values())
        result = m.call(method, Call(given))
        return container if name in ("append", "extend", "insert", "__iadd__") else result

    return rule


def _of_dict(name: str) -> Callable[[Machine, Call], Value]:
    def rule(m: Machine, call: Call) -> Value:
        container = call.argument(0)
        if not isinstance(container, Object):
            return UNKNOWN
        items = _content(m, container).items
        entries = {
            key: value
            for key, value in container.attributes.items()
            if key[:1] != "<"
            and (
                any(value is item for item in items)
                or bool(isinstance(value, Array) and value.role)
            )
        }
        is_whole = is_counted(items) and not container.is_open
        table = Dict(m.heap, entries, ABSENT if is_whole else UNKNOWN)
        return m.call(m.load(table, name), call._replace(args=call.args[1:]))

    return rule
