"""Arithmetic: on constants, on symbolic sizes, and through the methods of arrays and objects."""

from __future__ import annotations

import ast
import operator
from collections.abc import Callable
from typing import Any

from typedtensor._static import Choice, Unknown
from typedtensor.checker.interpreter import (
    branching,
    mappings,
    sequences,
    unknowns,
)
from typedtensor.checker.interpreter.machine import Machine
from typedtensor.checker.sizes import symbolic
from typedtensor.checker.sizes.symbolic import Origin, Polynomial, Size
from typedtensor.checker.values.heap import ABSENT
from typedtensor.checker.values.joining import Joiner, bounded, element_of
from typedtensor.checker.values.kinds import (
    MAX_ITEMS,
    MAY_BE_ABSENT,
    SOME_BOOL,
    SOME_FLOAT,
    SOME_INT,
    SOME_TEXT,
    UNKNOWN,
    Array,
    Call,
    Class,
    Dict,
    External,
    Items,
    List,
    Many,
    Object,
    OneOf,
    Ratio,
    Subscripted,
    Text,
    TypeVariable,
    Value,
    is_anything,
    is_size,
    is_tuple,
    may_be_absent,
    number_kind,
    size_in,
)

# Each operator with its node and the name of its method.
_TABLE = {
    "+": (ast.Add, "add"),
    "-": (ast.Sub, "sub"),
    "*": (ast.Mult, "mul"),
    "@": (ast.MatMult, "matmul"),
    "/": (ast.Div, "truediv"),
    "//": (ast.FloorDiv, "floordiv"),
    "%": (ast.Mod, "mod"),
    "**": (ast.Pow, "pow"),
    "<<": (ast.LShift, "lshift"),
    ">>": (ast.RShift, "rshift"),
    "&": (ast.BitAnd, "and"),
    "|": (ast.BitOr, "or"),
    "^": (ast.BitXor, "xor"),
}
SIGNS: dict[type, str] = {node: sign for sign, (node, _) in _TABLE.items()}
METHODS = {sign: name for sign, (_, name) in _TABLE.items()}
_FUNCTIONS: dict[str, Callable[[Any, Any], Value]] = {
    sign: getattr(operator, f"__{name}__") for sign, name in METHODS.items()
}
_UNARY: dict[type, str] = {ast.USub: "__neg__", ast.UAdd: "__pos__", ast.Invert: "__invert__"}
_NUMBERS = (int, float, bool, complex)
_TYPES = (Class, Subscripted, External, Choice, TypeVariable)
_WIDTHS = (bool, int, float, complex)
UNION = External("typing.Union")


def binary(m: Machine, sign: str, left: Value, right: Value) -> Value:
    if type(left) in _NUMBERS and type(right) in _NUMBERS:
        result = _constants(sign, left, right)
        if m.numpy_floats and type(result) is float and m.numpy_floats & {left, right}:
            m.numpy_floats.add(result)
        return result
    if type(left) is OneOf:
        return branching.distribute(m, left, lambda option: binary(m, sign, option, right))
    if type(right) is OneOf:
        return branching.distribute(m, right, lambda option: binary(m, sign, left, option))
    name = METHODS[sign]
    if isinstance(left, Array):
        return left.library.call_method(m, left, f"__{name}__", Call((right,)))
    for receiver, other, method in ((left, right, f"__{name}__"), (right, left, f"__r{name}__")):
        if isinstance(receiver, Object) and (found := m.find(receiver, method)) is not ABSENT:
            return m.call(found, Call((other,)))
    if isinstance(left, (str, Text)):
        return _text(sign, left, right)
    if _is_sequence(right) or (_is_sequence(left) and not isinstance(right, Array)):
        return _sequences(m, sign, left, right)
    if isinstance(right, Array):
        return right.library.call_method(m, right, f"__r{name}__", Call((left,)))
    if sign == "|" and isinstance(left, Dict):
        merged = Dict(m.heap, left.entries, left.rest)
        update_dict(m, merged, right)
        return merged
    if sign == "|" and (
        None in (left, right) or isinstance(left, _TYPES) or isinstance(right, _TYPES)
    ):
        return Subscripted(UNION, (left, right), m.frame.scope)
    return _numbers(m, sign, left, right)


def augmented(m: Machine, sign: str, left: Value, right: Value) -> Value:
    """`left sign= right`, which changes an array, a list or a dict in place."""
    name = f"__i{METHODS[sign]}__"
    if type(left) is OneOf:
        return branching.distribute(m, left, lambda option: augmented(m, sign, option, right))
    if isinstance(left, Array) and sign != "@":
        result = left.library.call_method(m, left, name, Call((right,)))
        return result if left.library.may_be_scalar(left) else left
    if isinstance(left, (Object, List, Dict)):
        if (method := m.find(left, name)) is not ABSENT:
            return m.call(method, Call((right,)))
        if isinstance(left, List):
            changed = binary(m, sign, left, right)
            m.heap.set(left, "stored", m.items_of(changed))
            return left
    return binary(m, sign, left, right)


def unary(m: Machine, kind: type, operand: Value) -> Value:
    if isinstance(operand, (Array, Object, OneOf)):
        return m.call(m.load(operand, _UNARY[kind]), Call())
    if kind is ast.UAdd:
        return operand
    if kind is ast.USub:
        return -operand if isinstance(operand, _NUMBERS) else binary(m, "-", 0, operand)
    return binary(m, "-", -1, operand) if number_kind(operand) else UNKNOWN


def formatted(value: Value, spec: Value = "", quoted: bool = False) -> Value:
    """`format(value, spec)`, or with `quoted` that of its `repr`."""
    is_plain = value is None or type(value) in (bool, int, float, str)
    if is_tuple(value) and all(type(item) is int for item in value):
        value, is_plain = tuple(value), True
    shown = value if is_tuple(value) else (value,)
    names = [f"<class '{cls.name}'>" for cls in shown if isinstance(cls, Class) and _is_global(cls)]
    if names and len(names) == len(shown) and spec == "":
        return f"({', '.join(names)}{',' * (len(names) == 1)})" if shown is value else names[0]
    if not is_plain or not isinstance(spec, str) or len(spec) > 4:
        return SOME_TEXT
    try:
        return format(repr(value) if quoted else value, spec)
    except (TypeError, ValueError, OverflowError):
        return SOME_TEXT


def _is_global(cls: Class) -> bool:
    """Whether Python shows a class by its name here."""
    body = cls.body
    return bool(body and body.parent is body.module.scope and not body.module.dialect) and (
        "__members__" not in cls.attributes
    )


def _constants(sign: str, left: Any, right: Any) -> Value:
    if sign in ("**", "<<") and type(left) is type(right) is int and right > 64:
        return SOME_INT
    try:
        result = _FUNCTIONS[sign](left, right)
    except (ArithmeticError, TypeError, ValueError):
        return UNKNOWN
    return SOME_INT if type(result) is int and abs(result) >= symbolic.MAX_COEFFICIENT else result


def _numbers(m: Machine, sign: str, left: Value, right: Value) -> Value:
    kinds = number_kind(left), number_kind(right)
    if any(
        kind is None and not is_anything(side)
        for kind, side in zip(kinds, (left, right), strict=True)
    ):
        return UNKNOWN
    a, b = _exact(left), _exact(right)
    if sign == "<<" and type(b) is int and 0 <= b < 62:
        sign, b = "*", 2**b
    size = symbolic.calculate(sign, a, b)
    if size is not None:
        m.evidence.note_arithmetic(sign, a, b, size)
    if None in kinds:
        # An unannotated argument may be an array or a list, but as a size it can only be this.
        if sign == "/" and size is None and a is not None and b is not None:
            size = symbolic.function_of("div", a, b, origin=Origin.UNTYPED)
        unknown = left if kinds[0] is None else right
        assert isinstance(unknown, Unknown)
        return Unknown(None, size if type(size) is Polynomial else None, unknown.reason)
    widest = max(kinds, key=_WIDTHS.index)
    if widest is complex:
        return Unknown(complex)
    if sign == "/" and size is None and is_size(left) and is_size(right):
        return Ratio(left, right)
    if widest is float or sign == "/" or (sign == "**" and type(b) is int and b < 0):
        return Unknown(float, size) if type(size) is Polynomial else SOME_FLOAT
    if size is not None:
        return size
    return SOME_BOOL if widest is bool and sign in ("&", "|", "^") else SOME_INT


def _exact(value: Value) -> Size | None:
    """A polynomial that equals a number, in which a float that is not whole is a variable."""
    if type(value) is float:
        whole = value.is_integer() and abs(value) < 2**53
        return int(value) if whole else symbolic.variable(repr(value), Origin.REAL)
    if type(value) is Unknown and type(value.size) is Polynomial:
        return value.size
    return size_in(value)


def _text(sign: str, left: Value, right: Value) -> Value:
    if isinstance(left, str) and len(left) < 1000:
        if sign == "+" and isinstance(right, str):
            return left + right
        parts = right if is_tuple(right) else (right,)
        if sign == "%" and all(isinstance(part, (int, str)) for part in parts):
            plain = left.replace("%d", "{}").replace("%s", "{}").replace("%i", "{}")
            if "%" not in plain and "{" not in left and plain.count("{}") == len(parts):
                return "".join(
                    f"{a}{b}" for a, b in zip(plain.split("{}"), (*parts, ""), strict=True)
                )
    return SOME_TEXT


def _is_sequence(value: Value) -> bool:
    return is_tuple(value) or isinstance(value, List)


def _sequences(m: Machine, sign: str, left: Value, right: Value) -> Value:
    sequence, other = (left, right) if _is_sequence(left) else (right, left)
    items: Items
    if all(isinstance(side, List) and side.kind == "set" for side in (left, right)):
        a, b = m.items_of(left), m.items_of(right)
        if sign == "|":
            return sequences.as_set(m, a + b)
        if sign in "&-" and all(map(mappings.is_key, a + b)):
            return sequences.as_set(m, tuple(item for item in a if (item in b) == (sign == "&")))
    if isinstance(sequence, List) and sequence.kind != "list":
        return UNKNOWN
    if sign == "+" and (_is_sequence(other) or is_anything(other)):
        items = bounded(m.heap, m.items_of(left) + m.items_of(right))
    elif sign == "*" and (number_kind(other) in (int, bool) or is_anything(other)):
        items, times = m.items_of(sequence), size_in(other)
        if type(times) is int and len(items) * times <= MAX_ITEMS:
            items *= times
        elif items:
            length = symbolic.calculate("*", sequences.length_of(items), times)
            items = (Many(element_of(m.heap, items), length),)
    else:
        return UNKNOWN
    return List(m.heap, items) if isinstance(sequence, List) else items


def update_dict(m: Machine, mapping: Dict, source: Value) -> None:
    """From another mapping, or from pairs."""
    for pair in mappings.pairs_of(m, source):
        if type(pair) is not Many:
            mappings.store(m, mapping, *sequences.unpacked(m, m.items_of(pair), 2, None))
            continue
        key, value = sequences.unpacked(m, m.items_of(pair.element), 2, None)
        if mappings.is_key(key):  # an entry that may be there
            mappings.store(
                m, mapping, key, Joiner(m.heap).entry(value, mapping.entries.get(key, ABSENT))
            )
        else:
            mappings.store(m, mapping, key, value)


def keywords_of(m: Machine, source: Value) -> tuple[dict[str, Value], bool]:
    """What `**source` passes, and whether it may pass more."""
    if not isinstance(source, Dict):
        source, given = Dict(m.heap, {}), source
        update_dict(m, source, given)
    keywords = {
        key: MAY_BE_ABSENT if may_be_absent(value) else value
        for key, value in source.entries.items()
        if isinstance(key, str)
    }
    return keywords, source.rest is not ABSENT


def optional_keywords(source: Value) -> dict[str, Value]:
    """Those that `**source` may or may not pass, with their values if it does."""
    entries = source.entries if isinstance(source, Dict) else {}
    return {
        key: unknowns.without_absent(value)
        for key, value in entries.items()
        if isinstance(key, str) and may_be_absent(value)
    }
