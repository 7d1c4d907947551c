"""Conditions: which way they can go, and what each way says about sizes."""

from __future__ import annotations

import itertools
import operator
from collections.abc import Callable

from mypy import nodes
from mypy.nodes import Expression
from mypy.types import Instance

from typedtensor._hints import symbolic
from typedtensor._hints.symbolic import Polynomial, Size
from typedtensor._static import StaticTensor, Unknown
from typedtensor.mypy import expressions, spellings, tensors, values
from typedtensor.mypy.frames import Call, Frame, State, merge
from typedtensor.mypy.hints import Hint, hint_of
from typedtensor.mypy.values import SOME_BOOL, UNKNOWN, Choice, Items, Value, is_size

Outcomes = tuple[State | None, State | None]  # where it holds, and where it does not

_ORDERS: dict[str, Callable[[int, int], bool]] = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
_METHODS = {"==": "eq", "!=": "ne", "<": "lt", "<=": "le", ">": "gt", ">=": "ge"}
_MIRRORED = {"<": ">", "<=": ">=", ">": "<", ">=": "<="}
_CONSTANTS = (int, float, str, type(None), type)


def outcomes(frame: Frame, condition: Expression) -> Outcomes:
    if isinstance(condition, nodes.UnaryExpr) and condition.op == "not":
        return _negated(outcomes(frame, condition.expr))
    if isinstance(condition, nodes.OpExpr) and condition.op in ("and", "or"):
        is_or = condition.op == "or"
        going_on, decided = _negated(outcomes(frame, condition.left), is_or)
        if going_on:
            frame.state = going_on
            going_on, also = _negated(outcomes(frame, condition.right), is_or)
            decided = merge([decided, also]) if decided and also else decided or also
        return _negated((going_on, decided), is_or)
    if isinstance(condition, nodes.ComparisonExpr) and (
        set(condition.operators) == {"=="} or condition.operators == ["!="]
    ):
        operands = [expressions.evaluate(frame, operand) for operand in condition.operands]
        return _negated(_equal_outcomes(frame, operands), condition.operators == ["!="])
    value = expressions.evaluate(frame, condition)
    if isinstance(value, Polynomial):
        return _negated(_equal_outcomes(frame, [value, 0]))
    holds, fails = _split(frame, truth(value))
    if isinstance(condition, nodes.CallExpr) and holds and (hint := tested_hint(frame, condition)):
        frame.state, tested = holds, condition.args[0]
        if isinstance(tested, nodes.NameExpr):
            with frame.silenced():
                value = expressions.evaluate(frame, tested)
                frame.bind(tested.name, tensors.narrowed(frame, value, hint, tested))
    return holds, fails


def mark_undecided(frame: Frame, condition: Expression, *states: State) -> None:
    """Whether a tensor is given, or how large a float is, says nothing about sizes."""
    tested = tested_for_none(condition)
    if isinstance(condition, nodes.ComparisonExpr) and isinstance(
        condition.operands[0], nodes.RefExpr
    ):
        with frame.silenced():
            value = expressions.evaluate(frame, condition.operands[0])
        harmless = bool(values.type_of(value)) if tested else values.kind_of(value) is float
    else:
        harmless = False
    for state in states:
        state.conditions += 1
        state.guarded |= not harmless


def tested_for_none(condition: Expression) -> Expression | None:
    if isinstance(condition, nodes.ComparisonExpr) and condition.operators in (["is"], ["is not"]):
        tested, other = condition.operands
        if isinstance(tested, nodes.RefExpr) and isinstance(other, nodes.NameExpr):
            return tested if other.name == "None" else None
    return None


def truth(value: Value) -> bool | None:
    if isinstance(value, Items):
        return bool(value.items) if value.counted and value.items else None
    return bool(value) if isinstance(value, _CONSTANTS) else None


def compare(frame: Frame, sign: str, left: Value, right: Value, node: nodes.Context) -> Value:
    if sign in _METHODS and (isinstance(left, StaticTensor) or isinstance(right, StaticTensor)):
        if not isinstance(left, StaticTensor):
            sign, left, right = _MIRRORED.get(sign, sign), right, left
        assert isinstance(left, StaticTensor)
        return tensors.call_method(frame, left, f"__{_METHODS[sign]}__", Call(node, (right,)))
    answer: bool | None = None
    if sign in ("is", "is not"):
        answer = _identical(frame, left, right)
    elif sign in ("in", "not in") and isinstance(right, Items) and right.counted:
        answers = [_equal(frame, left, item) for item in right.items]
        answer = True if True in answers else None if None in answers else False
    elif sign in ("==", "!="):
        answer = _equal(frame, left, right)
    elif sign in _ORDERS and is_size(left) and is_size(right):
        excess = frame.state.known.reduce(symbolic.add(left, right, -1))
        answer = _ORDERS[sign](excess, 0) if isinstance(excess, int) else None
    if answer is not None:
        return answer != (sign in ("is not", "not in", "!="))
    if isinstance(left, Polynomial) and isinstance(right, Polynomial) and not frame.asserting:
        frame.evidence.trust(left, right)  # the author expects that they may be equal
    return (
        SOME_BOOL
        if sign not in _METHODS or (values.kind_of(left) and values.kind_of(right))
        else UNKNOWN
    )


def tested_hint(frame: Frame, call: nodes.CallExpr) -> Hint | None:
    """That of `isinstance(x, Float[Tensor, "n"])`."""
    tests = isinstance(call.callee, nodes.NameExpr) and call.callee.name == "isinstance"
    return hint_in(call.args[1], frame.module) if tests and len(call.args) == 2 else None


def hint_in(expression: Expression, module: nodes.MypyFile) -> Hint | None:
    if spelled := spellings.expression_spelling(expression, module):
        array, spelling = spelled
        inner = hint_in(array, module)
        info = array_class(array, module)
        if inner is None and info:
            inner = hint_of(Instance(info, [])) or Hint(info.fullname)
        return inner.spelled(spelling) if inner and spellings.is_well_formed(spelling) else None
    if isinstance(expression, nodes.RefExpr) and isinstance(expression.node, nodes.TypeAlias):
        target = expression.node.target
        return hint_of(target) if spellings.spelling_of(target) else None
    return None


def array_class(expression: Expression, module: nodes.MypyFile) -> nodes.TypeInfo | None:
    """The class that a hint, written as an expression, is about."""
    if spelled := spellings.expression_spelling(expression, module):
        return array_class(spelled[0], module)
    if isinstance(expression, nodes.IndexExpr):
        return array_class(expression.base, module)
    node = expression.node if isinstance(expression, nodes.RefExpr) else None
    found = expressions.class_of(node)
    return found if isinstance(found, nodes.TypeInfo) else None


def _negated(both: Outcomes, negate: bool = True) -> Outcomes:
    return (both[1], both[0]) if negate else both


def _split(frame: Frame, answer: bool | None) -> Outcomes:
    if answer is None:
        return frame.state.copy(), frame.state
    return (frame.state, None) if answer else (None, frame.state)


def _equal_outcomes(frame: Frame, operands: list[Value]) -> Outcomes:
    pairs = list(itertools.pairwise(operands))
    answers = [_equal(frame, a, b) for a, b in pairs]
    holds, fails = _split(frame, False if False in answers else None if None in answers else True)
    for a, b in (
        (sizes for pair in pairs for sizes in _size_pairs(*pair)) if holds and fails else ()
    ):
        assert holds is not None
        holds.known = holds.known.including(a, b)
    return holds, fails


def _size_pairs(a: Value, b: Value) -> list[tuple[Size, Size]]:
    if isinstance(a, Items) and isinstance(b, Items) and a.counted and b.counted:
        return [pair for x, y in zip(a.items, b.items, strict=False) for pair in _size_pairs(x, y)]
    return [(a, b)] if is_size(a) and is_size(b) else []


def _equal(frame: Frame, a: Value, b: Value) -> bool | None:
    if is_size(a) and is_size(b):
        if frame.is_in_library:
            return frame.compare(a, b)  # our layers' own checks are as strict as the rules
        excess = frame.state.known.reduce(symbolic.add(a, b, -1))
        return excess == 0 if isinstance(excess, int) else None
    if isinstance(a, Items) and isinstance(b, Items) and a.counted and b.counted:
        answers = [_equal(frame, x, y) for x, y in zip(a.items, b.items, strict=False)]
        if len(a.items) != len(b.items) or False in answers:
            return False
        return None if None in answers or a.mutable != b.mutable else True
    if isinstance(a, Choice) or isinstance(b, Choice):
        role = a.role if isinstance(a, Choice) else b.role if isinstance(b, Choice) else ""
        x, y = (tensors.property_of(role, side).possible for side in (a, b))
        return False if not x & y else True if x == y and x.bit_count() == 1 else None
    if isinstance(a, _CONSTANTS) and isinstance(b, _CONSTANTS):
        return a == b
    mixed = any(
        isinstance(x, str) and isinstance(y, (Polynomial, Items)) for x, y in ((a, b), (b, a))
    )
    return False if mixed else None


def _identical(frame: Frame, a: Value, b: Value) -> bool | None:
    if a is not None and b is not None:
        by_value = isinstance(a, (bool, type, Choice)) and isinstance(b, (bool, type, Choice))
        return _equal(frame, a, b) if by_value else None
    other = b if a is None else a
    if other is None:
        return True
    if isinstance(other, Unknown):
        return False if other.kind else None
    # "A tensor or None" is kept as the tensor, so the user's own code is checked both ways.
    return False if frame.is_followed or isinstance(other, (*_CONSTANTS, Polynomial)) else None
