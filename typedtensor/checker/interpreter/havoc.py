"""Forgets what code that is not analysed could have changed."""

from __future__ import annotations

import ast
from collections.abc import Iterable, Iterator

from typedtensor._static import ArrayType, Unknown
from typedtensor.checker.interpreter import class_facts
from typedtensor.checker.interpreter.machine import Machine
from typedtensor.checker.interpreter.scopes import LazyScope, Scope
from typedtensor.checker.source import scans
from typedtensor.checker.values import properties
from typedtensor.checker.values.heap import ABSENT, Heap
from typedtensor.checker.values.kinds import (
    SOME_BOOL,
    UNKNOWN,
    Array,
    Call,
    Dict,
    Function,
    List,
    Many,
    Object,
    OneOf,
    Partial,
    Value,
    is_tuple,
)
from typedtensor.checker.values.properties import ANY_VALUE

CHANGED = Unknown(reason="code that is not followed may have changed it")
_ESCAPED = "<escaped>"


def escape(m: Machine, call: Call, *others: Value) -> None:
    """For a call that is not followed: it may change anything that it can reach.

    It is trusted not to replace the layers of a module, or to change an array's shape.
    """
    m.surprises += 1
    for value in reachable((*call.args, *call.keywords.values(), *others), m, into_modules=False):
        if isinstance(value, Object) and class_facts.is_module(value.cls):
            if value.attributes.get(_ESCAPED) is not True:
                m.heap.write(value, value.attributes, _ESCAPED, True)
                may_have_moved(m.heap, value)
        elif isinstance(value, Array):
            if value.type.gradient == properties.WITHOUT_GRADIENT:
                forget_gradient(m.heap, value)
        else:
            forget(m.heap, value)


def skip(m: Machine, function: Function, call: Call) -> None:
    """For a function that has source but is not followed, which shows what it assigns."""
    receiver = call.args[:1] if function.cls else ()
    escape(m, call._replace(args=call.args[len(receiver) :]), Partial(function, receiver))
    if "assigned" not in function.traits:
        function.traits["assigned"] = scans.attributes_assigned(function.module, function.node)
    for value in (*call.args, *call.keywords.values()):
        if isinstance(value, Object):
            for name in function.traits["assigned"] & value.attributes.keys():
                m.heap.write(value, value.attributes, name, CHANGED)


def forget_settings(m: Machine) -> None:
    """For code that sets the running module's globals by name."""
    if m.main is not None and m.main.module is m.frame.module:
        for name, value in list(m.main.variables.items()):
            if value is None or isinstance(value, (int, float, str, tuple)):
                m.heap.write(m.main, m.main.variables, name, CHANGED)


def may_have_moved(heap: Heap, module: Value) -> None:
    """`to`, `half`, `eval` and `requires_grad_` change a module and its tensors in place."""
    for value in reachable([module]):
        if isinstance(value, Array):
            if (moved := _moved(value.type)) != value.type:
                heap.set(value, "type", moved)
        elif isinstance(value, Object) and isinstance(value.attributes.get("training"), bool):
            heap.write(value, value.attributes, "training", SOME_BOOL)


def forget_changing(heap: Heap, instance: Object, method: Value = None) -> None:
    """Forgets the attributes that the instance's methods may change, or that one of them may."""
    changed, converted = class_facts.changing_attributes(instance.cls)
    names = changed | converted
    if isinstance(method, Function) and method.cls is not None:
        names &= class_facts.changed_by(instance.cls, method)
    for name in names:
        value = instance.attributes.get(name.removesuffix("[]"), ABSENT)
        if name.endswith("[]"):
            if not isinstance(value, Array):
                forget(heap, class_facts.content_of(value) or value)
        elif name in converted and isinstance(value, Array):
            heap.set(value, "type", ArrayType(shape=value.type.shape))
        elif name not in converted or not isinstance(value, Object):
            heap.write(instance, instance.attributes, name, CHANGED)


def after_construction(m: Machine, instance: Object) -> None:
    """Leaves of a new instance what holds at any later time."""
    for value in list(reachable([instance])):
        if isinstance(value, Object) and value.heap is m.heap:
            forget_changing(m.heap, value)
            # Flags and gaps in the user's own objects are often set from outside.
            if value.cls.body and not value.cls.body.module.dialect:
                for name, held in list(value.attributes.items()):
                    if (held is None or isinstance(held, (bool, str))) and name[0] != "<":
                        m.heap.write(value, value.attributes, name, CHANGED)
                m.heap.set(value, "is_open", True)
    if class_facts.is_module(instance.cls):
        may_have_moved(m.heap, instance)
    for value in reachable([instance]):
        if isinstance(value, Array):
            forget_gradient(m.heap, value)


def at_any_time(m: Machine, value: Value, scope: LazyScope, name: str) -> Value:
    """Leaves of a global what a function that is called at any time can rely on."""
    heap = Heap()  # nothing undoes its writes
    content = class_facts.content_of(value) or value
    items_change, attributes = scans.changed_in_place(scope.module.text, name)
    # Other modules fill one that starts empty. In a published class, it is a default.
    is_default = scope.cls is not None and scope.module.is_installed
    if isinstance(content, Dict) and not content.entries and _is_cache(scope, name):
        return value  # a program gives the same results whatever a cache holds
    if isinstance(content, List) and (items_change or not (content.items or is_default)):
        forget(heap, content)
    elif isinstance(content, Dict) and (items_change or not (content.entries or is_default)):
        heap.set(content, "rest", CHANGED)
    if isinstance(value, Array):
        forget_gradient(heap, value)
        return CHANGED if attributes & {"data", "shape"} else value
    if isinstance(value, Object):
        if items_change and content is value:
            forget(heap, value)
        value.attributes |= dict.fromkeys(attributes, CHANGED)
        for inner in [] if scope.module.is_installed else list(reachable([value])):
            if isinstance(inner, Object):
                forget_changing(heap, inner)
        if class_facts.is_module(value.cls):
            may_have_moved(heap, value)
    return value


def forget(heap: Heap, value: Value) -> None:
    if isinstance(value, List):
        heap.set(value, "stored", (Many(CHANGED),))
    elif isinstance(value, Dict):
        heap.set(value, "entries", {})
        heap.set(value, "rest", CHANGED)
    elif isinstance(value, Object) and not class_facts.is_frozen(value.cls):
        for name in [name for name in value.attributes if name[0] != "<"]:
            heap.write(value, value.attributes, name, CHANGED)
        heap.set(value, "is_open", True)


def forget_gradient(heap: Heap, array: Array) -> None:
    if array.type.dtype & properties.INEXACT and array.type.gradient != ANY_VALUE:
        heap.set(array, "type", array.type._replace(gradient=ANY_VALUE))


def _moved(type: ArrayType) -> ArrayType:
    kinds = (properties.FLOAT, properties.COMPLEX)
    dtype = properties.possible(type.dtype) | sum(kind for kind in kinds if kind & type.dtype)
    gradient = ANY_VALUE if dtype & properties.INEXACT else type.gradient
    return ArrayType(gradient, type.layout, ANY_VALUE, dtype, type.shape)


def reachable(
    values: Iterable[Value], m: Machine | None = None, into_modules: bool = True
) -> Iterator[Value]:
    """The arrays, lists, dicts and objects. Given a machine, also those that closures hold."""
    pending, seen = list(values), set()
    while pending:
        value = pending.pop()
        if isinstance(value, (Unknown, int, str, float)) or value is None or id(value) in seen:
            continue
        seen.add(id(value))
        if isinstance(value, List):
            pending += value.items
        elif isinstance(value, Dict):
            pending += (*value.entries.values(), value.rest)
        elif isinstance(value, Object):
            if into_modules or not class_facts.is_module(value.cls):
                pending += (v for k, v in value.attributes.items() if k != class_facts.ARGUMENTS)
        elif not isinstance(value, Array):
            if is_tuple(value):
                pending += value
            elif isinstance(value, (Many, OneOf)):
                pending.append(value[0])
            elif m and isinstance(value, Partial):
                if value.args and isinstance(value.args[0], Object):
                    forget_changing(m.heap, value.args[0], value.function)
                pending += (
                    value.function,
                    *(a for a in value.args[:1] if isinstance(a, (List, Dict))),
                )
            elif m and isinstance(value, Function):
                pending += _captured(m, value)
            continue
        yield value


def _captured(m: Machine, function: Function) -> list[Value]:
    """Forgets the outer variables that a function assigns. Gives the containers that it reads."""
    scopes: list[Scope] = [m.main] if m.main and m.main.module is function.module else []
    scope: Scope | None = function.scope
    while scope is not None:
        scopes += [scope] if type(scope) is Scope else []
        scope = scope.parent
    if not scopes:
        return []
    node: ast.stmt | ast.expr = function.node
    if "names" not in function.traits:
        function.traits["names"] = scans.names_read(node), scans.outer_names(function.module, node)
    read, assigned = function.traits["names"]
    found: list[Value] = []
    for scope in scopes:
        for name in assigned & scope.variables.keys():
            m.heap.write(scope, scope.variables, name, UNKNOWN)
        held = (scope.variables[name] for name in read & scope.variables.keys())
        found += (value for value in held if isinstance(value, (List, Dict)))
    return found


def forget_attributes(m: Machine, instance: Object) -> None:
    """For a write to an attribute whose name is not known. It is trusted not to replace a layer."""
    if class_facts.is_module(instance.cls):
        m.heap.set(instance, "is_open", True)
    else:
        forget(m.heap, instance)


def _is_cache(scope: LazyScope, name: str) -> bool:
    return scope.module.is_installed and name.lower().endswith("cache")
