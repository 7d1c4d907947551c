"""Conditions: which way they go, and what each way says about values and sizes."""

from __future__ import annotations

import ast
import functools
import operator
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from typedtensor._static import Choice, Dim, Unknown
from typedtensor.checker.interpreter import (
    assignment,
    branching,
    class_facts,
    classes,
    contracts,
    mappings,
    names,
    sequences,
)
from typedtensor.checker.interpreter.branching import Arm
from typedtensor.checker.interpreter.machine import Machine
from typedtensor.checker.sizes import symbolic
from typedtensor.checker.sizes.symbolic import Polynomial, Size
from typedtensor.checker.source.modules import Module
from typedtensor.checker.values import properties
from typedtensor.checker.values.heap import ABSENT
from typedtensor.checker.values.kinds import (
    SOME_BOOL,
    UNKNOWN,
    Array,
    Builtin,
    Call,
    Class,
    Descriptor,
    Dict,
    External,
    Function,
    List,
    Many,
    Mode,
    Object,
    OneOf,
    Partial,
    Span,
    Text,
    Value,
    if_present,
    is_anything,
    is_counted,
    is_enum_member,
    is_size,
    is_tuple,
    number_kind,
    options_of,
    size_in,
)

Fact = Callable[[], None]
MAX_RANK = 64

_SIGNS: dict[type, str] = {
    ast.Eq: "eq",
    ast.NotEq: "ne",
    ast.Lt: "lt",
    ast.LtE: "le",
    ast.Gt: "gt",
    ast.GtE: "ge",
    ast.Is: "is",
    ast.IsNot: "is not",
    ast.In: "in",
    ast.NotIn: "not in",
}
_OPPOSITES = {"ne": "eq", "is not": "is", "not in": "in"}
_MIRRORED = {"eq": "eq", "ne": "ne", "lt": "gt", "le": "ge", "gt": "lt", "ge": "le"}
_CONSTANTS = (int, float, complex, str, bytes, type(None), type(...))
_ALWAYS_TRUE = (Function, Builtin, Class, Module, Partial, Descriptor, Choice, Mode, slice)


class Test(NamedTuple):
    answer: bool | None
    value: Value
    if_true: tuple[Fact, ...] = ()
    if_false: tuple[Fact, ...] = ()
    harmless: bool = False  # it has nothing to do with sizes

    def as_value(self) -> Value:
        return SOME_BOOL if self.answer is None else self.answer

    def negated(self) -> Test:
        answer = None if self.answer is None else not self.answer
        value = SOME_BOOL if answer is None else answer
        return Test(answer, value, self.if_false, self.if_true, self.harmless)

    def assume(self, holds: bool) -> None:
        for fact in self.if_true if holds else self.if_false:
            fact()

    def arms(self, then: Arm, otherwise: Arm) -> Sequence[Arm]:
        def arm(holds: bool, run: Arm) -> Value:
            self.assume(holds)
            return run()

        return functools.partial(arm, True, then), functools.partial(arm, False, otherwise)


def test(m: Machine, node: ast.expr) -> Test:
    if type(node) is ast.UnaryOp and type(node.op) is ast.Not:
        return test(m, node.operand).negated()
    if type(node) is ast.BoolOp:
        return _connective(m, node.values, type(node.op) is ast.Or)
    if type(node) is ast.Compare:
        return comparison(m, node)
    value = m.evaluate(node)
    if (
        type(node) is ast.Call
        and getattr(node.func, "id", "") == "isinstance"
        and len(node.args) == 2
    ):
        return _instance_test(m, node, value)
    if (answer := truth(m, value)) is not None:
        return Test(answer, value)
    if type(value) is OneOf:
        return _narrowing(m, node, value, lambda option: truth(m, option))._replace(value=value)
    if (size := size_in(value)) is not None:
        return Test(None, value, (), (lambda: m.learn(size, 0),))
    return Test(None, value, harmless=isinstance(value, Array) or number_kind(value) is float)


def truth(m: Machine, value: Value) -> bool | None:
    if isinstance(value, _CONSTANTS):
        return bool(value)
    if type(value) is Polynomial:
        constant = m.value_of(value)
        return None if constant is None else constant != 0
    if type(value) is OneOf:
        return _agreed([truth(m, option) for option in value.options])
    if is_tuple(value) or isinstance(value, (List, Span)):
        if isinstance(value, List) and value.kind == "iterator":
            return True
        items = m.items_of(value)
        if any(type(item) is not Many for item in items):
            return True
        length = sequences.length_of(items)
        return None if length is None else truth(m, length)
    if isinstance(value, Dict):
        return truth(m, mappings.keys_of(value))
    if isinstance(value, Object):
        for name in ("__bool__", "__len__"):
            if (method := classes.member(m, value.cls, name)) is not ABSENT:
                if is_anything(method):
                    return True if class_facts.is_module(value.cls) else None
                return truth(m, m.call(method, Call((value,))))
        return True
    return True if isinstance(value, _ALWAYS_TRUE) else None


def narrowed_by_truth(m: Machine, value: Value, holds: bool) -> Value:
    if type(value) is OneOf:
        return _keeping(value, lambda option: truth(m, option) is not (not holds))
    return holds if number_kind(value) is bool else value


def comparison(m: Machine, node: ast.Compare) -> Test:
    left, tests = m.evaluate(node.left), []
    for sign, operand in zip(node.ops, node.comparators, strict=True):
        right = m.evaluate(operand)
        m.frame.node = node
        tests.append(_compared(m, _SIGNS[type(sign)], left, right, node.left))
        left = right
    if len(tests) == 1:
        return tests[0]
    answer = _all([part.answer for part in tests])
    facts = tuple(fact for part in tests for fact in part.if_true)
    return Test(answer, SOME_BOOL if answer is None else answer, facts)


def compare(m: Machine, sign: str, left: Value, right: Value) -> Value:
    """`sign` is the name of the operator's method, such as "lt"."""
    return _compared(m, sign, left, right, None).value


def equal(m: Machine, a: Value, b: Value) -> bool | None:
    if isinstance(a, _CONSTANTS) and isinstance(b, _CONSTANTS):
        return a == b
    if type(a) is OneOf or type(b) is OneOf:
        return _agreed([equal(m, x, y) for x in options_of(a) for y in options_of(b)])
    if is_size(a) and is_size(b):
        if m.frame.module.dialect and min(_informative(a), _informative(b)):
            return m.compare(a, b)  # our layers' own checks are as strict as the rules
        difference = m.difference(a, b)
        return None if difference is None else difference == 0
    if isinstance(a, Choice) or isinstance(b, Choice):
        return _same_choice(a, b)
    if isinstance(a, External) and isinstance(b, External) and a.name == b.name:
        return True
    if is_anything(a) or is_anything(b):
        text, other = (a, b) if isinstance(a, Text) else (b, a)
        return False if isinstance(text, Text) and not isinstance(other, (str, Unknown)) else None
    if (is_tuple(a) and is_tuple(b)) or (isinstance(a, List) and isinstance(b, List)):
        x, y = m.items_of(a), m.items_of(b)
        if not is_counted(x + y) or getattr(a, "kind", "") == "set":
            return True if x == y and not any(map(is_anything, x)) and _has_dims(x) else None
        return len(x) == len(y) and _all([equal(m, *pair) for pair in zip(x, y, strict=True)])
    if isinstance(a, (Array, Dict)) or isinstance(b, (Array, Dict)):
        return False if a is None or b is None else None
    if is_enum_member(a) or is_enum_member(b):
        return identical(m, a, b)
    if isinstance(a, Object) or isinstance(b, Object):
        return (
            True
            if a is b
            else False
            if (isinstance(a, _CONSTANTS) and a is None) or b is None
            else None
        )
    return None if number_kind(a) and number_kind(b) else identical(m, a, b)


def identical(m: Machine, a: Value, b: Value) -> bool | None:
    if type(a) is OneOf or type(b) is OneOf:
        return _agreed([identical(m, x, y) for x in options_of(a) for y in options_of(b)])
    if isinstance(a, Unknown) or isinstance(b, Unknown):
        unknown, other = (a, b) if isinstance(a, Unknown) else (b, a)
        if isinstance(unknown, External) and isinstance(other, External):
            return True if unknown.name == other.name else None
        is_typed = isinstance(unknown, Text) or number_kind(unknown)
        differs = not isinstance(other, (Unknown, str)) and number_kind(other) is not number_kind(
            unknown
        )
        return False if is_typed and (other is None or differs) else None
    if isinstance(a, Choice) and isinstance(b, Choice):
        return _same_choice(a, b)
    if type(a) is not type(b):
        return None if is_size(a) and is_size(b) else False
    if isinstance(a, (*_CONSTANTS, Builtin)):
        return a == b
    if isinstance(a, Array):
        # An operation such as `to` may give back the very array that it was given.
        return True if a is b else None
    if (
        isinstance(a, Object)
        and isinstance(b, Object)
        and (a.is_summary or b.is_summary or a.owner)
    ):
        return None
    return (
        True if a is b else False if isinstance(a, (Object, List, Dict, Class, Function)) else None
    )


def contains(m: Machine, container: Value, item: Value) -> bool | None:
    if type(container) is OneOf:
        return _agreed([contains(m, option, item) for option in options_of(if_present(container))])
    if isinstance(container, str):
        return item in container if isinstance(item, str) else None
    if isinstance(container, Dict):
        return mappings.has(container, item)
    if (
        isinstance(container, Object)
        and (method := m.find(container, "__contains__")) is not ABSENT
    ):
        return truth(m, m.call(method, Call((item,))))
    if isinstance(container, (Unknown, Array)):
        return None
    answers = [
        None if type(held) is Many else equal(m, item, held) for held in m.items_of(container)
    ]
    return True if True in answers else None if None in answers else False


def _is_in(m: Machine, item: Value, container: Value) -> bool | None:
    return contains(m, container, item)


def _compared(m: Machine, sign: str, left: Value, right: Value, node: ast.expr | None) -> Test:
    if sign in _MIRRORED:
        for array, other, name in ((left, right, sign), (right, left, _MIRRORED[sign])):
            if isinstance(array := if_present(array), Array) and other is not None:
                result = array.library.call_method(m, array, f"__{name}__", Call((other,)))
                return Test(None, result, harmless=True)
    if sign in _OPPOSITES:
        opposite = _compared(m, _OPPOSITES[sign], left, right, node)
        return (
            opposite.negated()._replace(value=UNKNOWN)
            if opposite.value is UNKNOWN
            else opposite.negated()
        )
    decide = {"eq": equal, "is": identical, "in": _is_in}.get(sign)
    answer = decide(m, left, right) if decide else _ordered(m, sign, left, right)
    if answer is not None:
        return Test(answer, answer)
    if type(left) is OneOf and decide and node is not None:
        narrowing = _narrowing(m, node, left, lambda option: decide(m, option, right))
        return narrowing._replace(harmless=right is None and isinstance(if_present(left), Array))
    # Either side may be an array, whose comparison is an array too.
    may_be_array = sign in _MIRRORED and any(
        is_anything(side) and not isinstance(side, Text) for side in (left, right)
    )
    pairs = _size_pairs(m, left, right)
    if (
        type(left) is Polynomial
        and type(right) is Polynomial
        and not isinstance(m.frame.statement, ast.Assert)
    ):
        m.evidence.trust(left, right)  # the author expects that they may be equal
    facts: tuple[Fact, ...] = tuple(
        functools.partial(m.learn, a, b) for a, b in pairs if sign == "eq"
    )
    if sign == "eq" and node is not None and type(right) is int:
        facts += _rank_facts(m, node, right)
    harmless = float in (number_kind(left), number_kind(right))
    return Test(None, UNKNOWN if may_be_array else SOME_BOOL, facts, (), harmless)


def _rank_facts(m: Machine, node: ast.expr, rank: int) -> tuple[Fact, ...]:
    """Where `x.ndim == 4` holds, an array of unknown rank has four dims."""
    source = node.func if isinstance(node, ast.Call) else node
    if not isinstance(source, ast.Attribute) or source.attr not in ("ndim", "dim", "ndimension"):
        return ()
    array = names.load(m, source.value.id) if isinstance(source.value, ast.Name) else None
    if not isinstance(array, Array) or not 0 <= rank <= MAX_RANK:
        return ()
    return (functools.partial(assignment.give_dims, m, array, [Dim(None)] * rank),)


def _ordered(m: Machine, sign: str, left: Any, right: Any) -> bool | None:
    order = getattr(operator, sign)
    if all(isinstance(side, (int, float)) for side in (left, right)):
        return bool(order(left, right))
    if is_size(left) and is_size(right):
        difference = m.difference(left, right)
        return None if difference is None else bool(order(difference, 0))
    if is_tuple(left) and is_tuple(right) and all(type(item) is int for item in left + right):
        return bool(order(left, right))
    return None


def _connective(m: Machine, nodes: Sequence[ast.expr], is_or: bool) -> Test:
    """`a or b` is `not (not a and not b)`."""
    first = test(m, nodes[0])
    if len(nodes) == 1 or first.answer is is_or:
        return first
    if first.answer is not None:
        return _connective(m, nodes[1:], is_or)
    rest: list[Test] = []

    def go_on() -> Value:
        rest.append(_connective(m, nodes[1:], is_or))
        return rest[0].value

    def stop() -> Value:
        return narrowed_by_truth(m, first.value, is_or)

    value = branching.choose(
        m, first.arms(*((stop, go_on) if is_or else (go_on, stop))), first.harmless
    )
    if not rest or rest[0].answer is is_or:
        return Test(is_or, value)
    a, b = (part.negated() if is_or else part for part in (first, rest[0]))
    harmless = a.harmless and (b.harmless or b.answer is not None)
    both = Test(None, value, a.if_true + b.if_true, a.if_false if b.answer else (), harmless)
    return both.negated()._replace(value=value) if is_or else both


def _instance_test(m: Machine, node: ast.Call, result: Value) -> Test:
    if isinstance(result, bool):
        return Test(result, result)
    tested = node.args[0]
    if not isinstance(tested, (ast.Name, ast.Attribute)):
        return Test(None, SOME_BOOL)
    with m.silenced():
        value, cls = (m.evaluate(argument) for argument in node.args)
    if type(value) is OneOf:
        return _narrowing(m, tested, value, lambda option: classes.is_instance(m, option, cls))

    def narrow() -> None:
        with m.silenced():
            assignment.narrow(m, tested, contracts.as_instance(m, value, cls))

    return Test(None, SOME_BOOL, (narrow,))


def _narrowing(
    m: Machine, node: ast.expr, value: OneOf, holds: Callable[[Value], bool | None]
) -> Test:
    def fact(ruled_out: bool) -> tuple[Fact]:
        kept = _keeping(value, lambda option: holds(option) is not ruled_out)
        return (lambda: assignment.narrow(m, node, kept),)

    return Test(None, SOME_BOOL, fact(False), fact(True))


def _keeping(value: OneOf, wanted: Callable[[Value], bool]) -> Value:
    kept = tuple(filter(wanted, value.options))
    return OneOf(kept) if len(kept) > 1 else kept[0] if kept else UNKNOWN


def _size_pairs(m: Machine, a: Value, b: Value) -> list[tuple[Size, Size]]:
    if all(is_tuple(side) or isinstance(side, List) for side in (a, b)):
        x, y = m.items_of(a), m.items_of(b)
        pairs = zip(x, y, strict=False) if is_counted(x + y) else ()
        return [pair for items in pairs for pair in _size_pairs(m, *items)]
    first, second = size_in(a), size_in(b)
    return [] if first is None or second is None else [(first, second)]


def _same_choice(a: Value, b: Value) -> bool | None:
    role = a.role if isinstance(a, Choice) else b.role if isinstance(b, Choice) else ""
    if a is None or b is None:
        return False
    if isinstance(a, str) or isinstance(b, str):
        return None  # PyTorch's devices do not equal their names, and ours do
    x, y = (properties.possible(properties.asked(role, side)) for side in (a, b))
    return False if not x & y else True if x == y and x.bit_count() == 1 else None


def _informative(size: Size) -> bool:
    """A layer compares a size with 0 or 1 to choose a path, and not to refuse it."""
    return size > 1 if isinstance(size, int) else not symbolic.is_opaque(size)


def _has_dims(items: Sequence[Value]) -> bool:
    return all(item.dim and item.dim.size for item in items if type(item) is Many)


def _agreed(answers: Sequence[bool | None]) -> bool | None:
    return answers[0] if len(set(answers)) == 1 else None


def _all(answers: Sequence[bool | None]) -> bool | None:
    return False if False in answers else None if None in answers else True
