"""The functions of Python's own library through which sizes and tensors flow."""

from __future__ import annotations

import functools
from collections.abc import Callable
from dataclasses import replace

from mypy.nodes import TypeInfo

from typedtensor._hints import symbolic
from typedtensor._static import StaticTensor, Unknown
from typedtensor.mypy import expressions, layers, objects, places, sequences, tensors, values
from typedtensor.mypy.frames import Call, Frame
from typedtensor.mypy.hints import TENSOR
from typedtensor.mypy.values import SOME_BOOL, SOME_INT, UNKNOWN, Items, Many, Object, Table, Value

MAX_UNROLLED = 8


def _first_items(frame: Frame, call: Call) -> Items:
    return sequences.items_of(frame, call.argument(0, "", Items(())), call.node)


def _len(frame: Frame, call: Call) -> Value:
    value = call.argument(0, "")
    if tensor := values.type_of(value):
        return tensors.length_of(tensor)
    if isinstance(value, Object):
        value = layers.held_by(frame, value)
    return values.int_value(sequences.length_of(value)) if isinstance(value, Items) else SOME_INT


def _range(frame: Frame, call: Call) -> Value:
    bounds = [arg for arg in call.args if type(arg) is int]
    if bounds and len(bounds) == len(call.args) <= 3 and bounds[2:] != [0]:
        numbers = range(*bounds)
        if len(numbers[: MAX_UNROLLED + 1]) <= MAX_UNROLLED:
            return Items(tuple(numbers))
    count = values.size_in(call.args[0]) if len(call.args) == 1 else None
    return Items((Many(SOME_INT, count),))


def _enumerate(frame: Frame, call: Call) -> Value:
    items, start = _first_items(frame, call), call.argument(1, "start", 0)
    if items.counted and type(start) is int:
        return Items(tuple(Items(pair) for pair in enumerate(items.items, start)))
    return Items((Many(Items((SOME_INT, values.element_of(items))), sequences.length_of(items)),))


def _zip(frame: Frame, call: Call) -> Value:
    if not Items(call.args).counted:
        return UNKNOWN
    columns = [sequences.items_of(frame, arg, call.node) for arg in call.args]
    if all(column.counted for column in columns):
        return Items(tuple(map(Items, zip(*(column.items for column in columns), strict=False))))
    return Items((Many(Items(tuple(values.generalised(values.element_of(c)) for c in columns))),))


def _pairwise(frame: Frame, call: Call) -> Value:
    items = _first_items(frame, call)
    halves = sequences.item_of(items, slice(None, -1)), sequences.item_of(items, slice(1, None))
    return _zip(frame, Call(call.node, halves))


def _reversed(frame: Frame, call: Call) -> Value:
    items = _first_items(frame, call).items[::-1]
    return Items(tuple(Many(i.element, i.count) if isinstance(i, Many) else i for i in items))


def _fold(operator: str, start: Value) -> Callable[[Frame, Call], Value]:
    def fold(frame: Frame, call: Call) -> Value:
        total = call.argument(1, "start", start)
        for item in _first_items(frame, call).items:
            if isinstance(item, Many) and not isinstance(item.element, StaticTensor):
                item = values.int_value(item.run.size) if item.run and operator == "*" else UNKNOWN
            item = values.generalised(item.element) if isinstance(item, Many) else item
            total = expressions.binary(frame, operator, total, item, call.node)
        return total

    return fold


def _extreme(function: str) -> Callable[[Frame, Call], Value]:
    def extreme(frame: Frame, call: Call) -> Value:
        if (
            len(call.args) < 2
            or call.keywords
            or any(values.kind_of(a) is not int for a in call.args)
        ):
            return UNKNOWN
        sizes = map(values.size_in, call.args)
        return values.int_value(
            functools.reduce(lambda a, b: symbolic.calculate(function, a, b), sizes)
        )

    return extreme


def _int(frame: Frame, call: Call) -> Value:
    value = call.argument(0, "")
    return value if values.is_size(value) else SOME_INT


def _divmod(frame: Frame, call: Call) -> Value:
    a, b = call.argument(0, ""), call.argument(1, "")
    return Items(tuple(expressions.binary(frame, sign, a, b, call.node) for sign in ("//", "%")))


def _abs(frame: Frame, call: Call) -> Value:
    value = call.argument(0, "")
    if isinstance(value, StaticTensor):
        return tensors.call_method(frame, value, "__abs__", Call(call.node))
    return UNKNOWN


def _next(frame: Frame, call: Call) -> Value:
    return (
        values.generalised(values.element_of(_first_items(frame, call)))
        if len(call.args) == 1
        else UNKNOWN
    )


def _isinstance(frame: Frame, call: Call) -> Value:
    value, classes = call.argument(0, ""), call.argument(1, "")
    options = classes.items if isinstance(classes, Items) else (classes,)
    answers = [
        _is_instance(value, option) if isinstance(option, TypeInfo) else None for option in options
    ]
    return True if True in answers else SOME_BOOL if None in answers else False


def _is_instance(value: Value, info: TypeInfo) -> bool | None:
    if isinstance(value, Object):
        return value.info.has_base(info.fullname) or None
    if isinstance(value, StaticTensor):
        return (
            True
            if info.fullname == TENSOR
            else False
            if info.module_name == "builtins" and info.name != "object"
            else None
        )
    if info.fullname in ("typing.Sequence", "typing.Iterable", "builtins.tuple", "builtins.list"):
        if isinstance(value, Items):
            return True if info.module_name == "typing" else None
        return False if values.kind_of(value) or value is None else None
    if info.fullname not in ("builtins.int", "builtins.str") or isinstance(value, Unknown):
        return None
    return isinstance(value, str if info.name == "str" else int | symbolic.Polynomial)


def _setattr(frame: Frame, call: Call) -> Value:
    holder, name = call.argument(0, ""), call.argument(1, "")
    for variable, value in list(frame.state.variables.items()):
        if value is holder and isinstance(holder, Object):
            known = isinstance(name, str)
            changed = objects.with_attribute(frame, holder, str(name), call.argument(2, ""))
            frame.bind(variable, changed if known else replace(holder, attributes={}))
    places.forget_modules(frame)
    return None


def _dict(frame: Frame, call: Call) -> Value:
    return UNKNOWN if call.args or call.more_keywords else Table(call.keywords)


def _deepcopy(frame: Frame, call: Call) -> Value:
    return values.transform(call.argument(0, "x"), lambda value: value)


FUNCTIONS: dict[str, Callable[[Frame, Call], Value]] = {
    "builtins.len": _len,
    "builtins.range": _range,
    "builtins.enumerate": _enumerate,
    "builtins.zip": _zip,
    "builtins.reversed": _reversed,
    "builtins.tuple": lambda frame, call: Items(_first_items(frame, call).items),
    "builtins.list": lambda frame, call: Items(_first_items(frame, call).items, mutable=True),
    "builtins.dict": _dict,
    "builtins.next": _next,
    "builtins.sum": _fold("+", 0),
    "builtins.min": _extreme("min"),
    "builtins.max": _extreme("max"),
    "builtins.int": _int,
    "builtins.divmod": _divmod,
    "builtins.abs": _abs,
    "builtins.isinstance": _isinstance,
    "builtins.setattr": _setattr,
    "math.prod": _fold("*", 1),
    "itertools.pairwise": _pairwise,
    "copy.deepcopy": _deepcopy,
    "operator.index": _int,
    "_operator.index": _int,
}
