"""The built-in functions for reflection and iteration."""

from __future__ import annotations

import ast
from typing import Any

from typedtensor._static import Unknown
from typedtensor.checker.interpreter import (
    attributes,
    classes,
    conditions,
    havoc,
    loops,
    sequences,
    unknowns,
)
from typedtensor.checker.interpreter.machine import Machine, Raised
from typedtensor.checker.libraries.python import tables
from typedtensor.checker.sizes import symbolic
from typedtensor.checker.sizes.symbolic import Size
from typedtensor.checker.source import scans
from typedtensor.checker.values.heap import ABSENT
from typedtensor.checker.values.joining import Joiner, element_of
from typedtensor.checker.values.kinds import (
    SOME_BOOL,
    SOME_INT,
    SOME_TEXT,
    UNKNOWN,
    Builtin,
    Call,
    Class,
    Descriptor,
    Function,
    Items,
    List,
    Many,
    Object,
    OneOf,
    Partial,
    Rule,
    Span,
    Super,
    Value,
    if_present,
    is_anything,
    is_counted,
    options_of,
    size_in,
)


def _getattr(m: Machine, call: Call) -> Value:
    value, name = call.argument(0), call.argument(1)
    if not isinstance(name, str):
        names = options_of(name)
        if all(isinstance(option, str) for option in names):
            return Joiner(m.heap).all(_getattr(m, Call((value, o, *call.args[2:]))) for o in names)
        return Unknown(reason="the name that getattr() is given is not known")
    if len(call.args) < 3:
        return m.load(value, name)
    found = ABSENT if value is None else m.find(value, name)
    if found is ABSENT:
        return call.args[2]
    if is_anything(found):
        return found if call.args[2] is None else Joiner(m.heap).join(found, call.args[2])
    may_be_absent = any(option is ABSENT for option in options_of(found))
    return (
        Joiner(m.heap).join(unknowns.without_absent(found), call.args[2])
        if may_be_absent
        else found
    )


def _hasattr(m: Machine, call: Call) -> Value:
    value, name = call.argument(0), call.argument(1)
    if not isinstance(name, str):
        return SOME_BOOL
    if isinstance(value, Object) and is_anything(value.attributes.get(name)) and not value.is_open:
        return True
    with m.silenced():
        found = m.find(value, name)
    is_unsure = is_anything(found) or (
        type(found) is OneOf and any(o is ABSENT for o in found.options)
    )
    return SOME_BOOL if is_unsure else found is not ABSENT


def _setattr(m: Machine, call: Call) -> Value:
    holder, name = call.argument(0), call.argument(1)
    if isinstance(name, str):
        attributes.store(m, holder, name, call.args[2] if len(call.args) > 2 else ABSENT)
    elif isinstance(holder, Object):
        havoc.forget_attributes(m, holder)
    return None


def _issubclass(m: Machine, call: Call) -> Value:
    cls = call.argument(0)
    if not isinstance(cls, Class) or cls.make:
        return SOME_BOOL
    return tables.answer(classes.is_instance(m, Object(m.heap, cls), call.argument(1)))


def _type(m: Machine, call: Call) -> Value:
    value = call.argument(0)
    is_exact = len(call.args) == 1 and not (isinstance(value, Object) and value.owner)
    return (classes.class_of(m, value) or UNKNOWN) if is_exact else UNKNOWN


def _super(m: Machine, call: Call) -> Value:
    if len(call.args) == 2:
        return (
            Super(call.args[0], call.args[1])
            if isinstance(call.args[0], Class)
            else Partial(UNKNOWN, call.args[1:])
        )
    function = m.frame.function
    if function is None or function.cls is None or not m.frame.arguments:
        return UNKNOWN
    return Super(function.cls, next(iter(m.frame.arguments.values())))


def _callable(m: Machine, call: Call) -> Value:
    value = call.argument(0)
    if isinstance(value, Object):
        found = classes.member(m, value.cls, "__call__")
        return SOME_BOOL if is_anything(found) else found is not ABSENT
    if is_anything(value) or type(value) is OneOf:
        return SOME_BOOL
    return isinstance(value, (Function, Builtin, Partial, Class))


def _vars(m: Machine, call: Call) -> Value:
    return m.load(call.args[0], "__dict__") if call.args else UNKNOWN


def _descriptor(kind: str) -> Rule:
    return lambda m, call: Descriptor(kind, call.argument(0, "fget"), call.argument(1, "fset"))


def _iterator(m: Machine, items: Items) -> Value:
    return List(m.heap, items, "iterator")


def _range(m: Machine, call: Call) -> Value:
    if not is_counted(call.args) or not 0 < len(call.args) < 4:
        return _iterator(m, (Many(SOME_INT),))
    return Span(0, call.args[0], 1) if len(call.args) == 1 else Span(*(*call.args, 1)[:3])


def _enumerate(m: Machine, call: Call) -> Value:
    index: Size | None = size_in(call.argument(1, "start", 0))
    pairs: list[Value] = []
    for item in sequences.expanded(m.items_of(call.argument(0, "iterable"))):
        if type(item) is Many:
            pairs.append(Many((SOME_INT, item.element), item.length))
        else:
            pairs.append((SOME_INT if index is None else index, item))
        index = symbolic.calculate("+", index, item.length if type(item) is Many else 1)
    return _iterator(m, tuple(pairs))


def zipped(m: Machine, sources: Items) -> Items:
    if not is_counted(sources):
        return sequences.ANY_ITEMS
    columns = [sequences.expanded(m.items_of(source)) for source in sources]
    counted = [len(column) for column in columns if is_counted(column)]
    if len(counted) == len(columns):
        return tuple(zip(*columns, strict=False))
    if counted and all(len(c) == 1 or is_counted(c) for c in columns):
        # What is zipped with a sequence of known length is taken to be as long.
        wide = [
            c
            if is_counted(c)
            else [sequences.one_of_many(m, Many(element_of(m.heap, c)))] * min(counted)
            for c in columns
        ]
        return tuple(zip(*wide, strict=False))
    lengths = {sequences.length_of(column) for column in columns}
    return (
        Many(
            tuple(element_of(m.heap, c) for c in columns),
            lengths.pop() if len(lengths) == 1 else None,
        ),
    )


def _map(m: Machine, call: Call) -> Value:
    made = List(m.heap, (), "iterator")

    def body(arguments: Value) -> bool:
        given = Call(m.items_of(arguments))
        sequences.extend(m, made, (m.call(call.argument(0), given),))
        return True

    loops.for_each(m, zipped(m, call.args[1:]), body)
    return made


def _filter(m: Machine, call: Call) -> Value:
    function, kept = call.argument(0), []
    for item in m.items_of(call.argument(1)):
        value = item.element if type(item) is Many else item
        holds = conditions.truth(m, value if function is None else m.call(function, Call((value,))))
        if holds is not False:
            kept.append(item if holds else Many(if_present(value) if function is None else value))
    return _iterator(m, tuple(kept))


def _sorted(m: Machine, call: Call) -> Value:
    items: Any = m.items_of(call.argument(0))
    are_constants = any(all(type(item) is kind for item in items) for kind in (int, float, str))
    if (
        are_constants
        and call.keyword("key") is None
        and isinstance(call.keyword("reverse", False), bool)
    ):
        return List(m.heap, tuple(sorted(items, reverse=call.keyword("reverse") is True)))
    return List(
        m.heap,
        items if len(items) < 2 else (Many(element_of(m.heap, items), sequences.length_of(items)),),
    )


def _iter(m: Machine, call: Call) -> Value:
    source = call.argument(0)
    if isinstance(source, List) and source.kind == "iterator":
        return source
    return _iterator(m, m.items_of(source) if len(call.args) == 1 else sequences.ANY_ITEMS)


def _next(m: Machine, call: Call) -> Value:
    iterator = call.argument(0)
    if not isinstance(iterator, List):
        return m.call(m.load(iterator, "__next__"), Call())
    items = sequences.expanded(iterator.items)
    if items and type(items[0]) is not Many:
        m.heap.set(iterator, "stored", items[1:])
        return items[0]
    if not items and len(call.args) < 2:
        raise Raised("StopIteration")
    m.surprises += 1
    first = next((i for i, item in enumerate(items) if type(item) is not Many), len(items))
    element = sequences.one_of_many(m, Many(element_of(m.heap, items[: first + 1] + call.args[1:])))
    m.heap.set(iterator, "stored", (Many(element_of(m.heap, items)),) if items else ())
    return element


def _quantifier(stops_at: bool) -> Rule:
    def rule(m: Machine, call: Call) -> Value:
        items = m.items_of(call.argument(0))
        if any(type(item) is not Many and conditions.truth(m, item) is stops_at for item in items):
            return stops_at
        answers = (
            conditions.truth(m, item.element if type(item) is Many else item) for item in items
        )
        return (not stops_at) if all(answer is (not stops_at) for answer in answers) else SOME_BOOL

    return rule


def _reveal_type(m: Machine, call: Call) -> Value:
    node = m.frame.node
    if m.revealed is not None and isinstance(node, ast.Call) and node.args:
        m.revealed.note(m, node.args[0], call.argument(0))
    return call.argument(0)


def _may_set_globals(m: Machine, call: Call) -> Value:
    if scans.sets_globals_by_name(m.frame.module):
        havoc.forget_settings(m)
    return UNKNOWN


def _exit(m: Machine, call: Call) -> Value:
    raise Raised("SystemExit")


def _new_property(m: Machine, call: Call) -> Value:
    """An instance of a subclass of `property`."""
    cls = call.argument(0)
    if not isinstance(cls, Class):
        return UNKNOWN
    made = Object(m.heap, cls)
    made.attributes["fget"], made.is_open = call.argument(1, "fget"), True
    return made


def _get_property(m: Machine, call: Call) -> Value:
    descriptor, instance = call.argument(0), call.argument(1)
    if instance is None:
        return descriptor
    return m.call(m.load(descriptor, "fget"), Call((instance,)))


_PROPERTY = tables.library_class(
    "builtins.property",
    _descriptor("property"),
    {"__new__": _new_property, "__get__": _get_property},
)
_SLICE = tables.library_class(
    "builtins.slice",
    lambda m, call: (
        slice(*call.args) if 0 < len(call.args) < 4 and is_counted(call.args) else UNKNOWN
    ),
)

NAMES: dict[str, Value] = {
    **tables.functions(
        "builtins",
        {
            "getattr": _getattr,
            "hasattr": _hasattr,
            "setattr": _setattr,
            "delattr": _setattr,
            "isinstance": lambda m, call: tables.answer(
                classes.is_instance(m, call.argument(0), call.argument(1))
            ),
            "issubclass": _issubclass,
            "super": _super,
            "callable": _callable,
            "vars": _vars,
            **dict.fromkeys(("exec", "globals"), _may_set_globals),
            "len": lambda m, call: sequences.length(m, if_present(call.argument(0))),
            "enumerate": _enumerate,
            "zip": lambda m, call: _iterator(m, zipped(m, call.args)),
            "map": _map,
            "filter": _filter,
            "reversed": lambda m, call: _iterator(m, m.items_of(call.argument(0))[::-1]),
            "sorted": _sorted,
            "iter": _iter,
            "next": _next,
            "any": _quantifier(True),
            "all": _quantifier(False),
            "print": lambda m, call: None,
            **dict.fromkeys(("id", "hash", "ord"), lambda m, call: SOME_INT),
            **dict.fromkeys(("repr", "format", "chr", "input"), lambda m, call: SOME_TEXT),
            **dict.fromkeys(("exit", "quit"), _exit),
        },
    ),
    **tables.by_name(
        *(
            tables.library_class(f"builtins.{kind}", _descriptor(kind))
            for kind in ("staticmethod", "classmethod")
        ),
        tables.library_class("functools.cached_property", _descriptor("property")),
        tables.library_class("builtins.range", _range),
        tables.library_class("builtins.type", _type),
        tables.library_class("builtins.NoneType"),
        _SLICE,
        _PROPERTY,
        classes.OBJECT,
    ),
    "builtins.Ellipsis": ...,
    "builtins.NotImplemented": UNKNOWN,
    "sys.exit": Builtin("exit", _exit),
    "typing.reveal_type": Builtin("reveal_type", _reveal_type),
}
