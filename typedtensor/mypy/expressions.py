"""The value of an expression."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from mypy import nodes, operators
from mypy.nodes import Context, Expression, MypyFile, TypeInfo
from mypy.types import Instance, get_proper_type

from typedtensor import _properties
from typedtensor._hints import symbolic
from typedtensor._static import StaticTensor, Unknown
from typedtensor.mypy import (
    calls,
    conditions,
    declared,
    displays,
    functions,
    layers,
    notation,
    objects,
    places,
    sequences,
    sources,
    tensors,
    values,
)
from typedtensor.mypy.declared import Scope
from typedtensor.mypy.frames import Call, Frame, merge
from typedtensor.mypy.hints import PROPERTIES_MODULE
from typedtensor.mypy.values import UNKNOWN, Array, Function, Items, Object, Table, Value

_KEYWORDS = {"None": None, "True": True, "False": False, "Ellipsis": ...}
_PROPERTY_CLASSES = {name for classes in notation.CLASS_BITS.values() for name in classes}


def evaluate(frame: Frame, expression: Expression) -> Value:
    handler = _HANDLERS.get(type(expression))
    value = handler(frame, expression) if handler else UNKNOWN
    if value is UNKNOWN and (inferred := frame.types.get(expression)):
        return declared.class_value(inferred)
    return value


def member(frame: Frame, holder: Value, name: str, node: Context) -> Value:
    if isinstance(holder, (StaticTensor, Array)):
        return tensors.attribute(frame, holder, name, node)
    if isinstance(holder, Object):
        value = objects.attribute(frame, holder, name, node)
        held = layers.held_by(frame, holder) if value is UNKNOWN else None
        return held.entries.get(name, UNKNOWN) if isinstance(held, Table) else value
    if isinstance(holder, MypyFile):
        symbol = holder.names.get(name)
        return _symbol(frame, symbol.node) if symbol else UNKNOWN
    if isinstance(holder, (Items, Table)):
        return values.Method(holder, name)
    if isinstance(holder, TypeInfo):
        found = frame.program.member(holder, name)
        if found and (function := sources.function_in(found)) and not function.is_property:
            return Function(found, holder if function.is_class else None)
    if isinstance(holder, values.Choice) and (holder.role, name) == ("device", "type"):
        kinds = [
            k
            for k, bits in notation.CLASS_BITS["device"].items()
            if bits & holder.property.possible
        ]
        return kinds[0].lower() if len(kinds) == 1 else UNKNOWN
    return UNKNOWN


def binary(frame: Frame, sign: str, left: Value, right: Value, node: Context) -> Value:
    method = operators.op_methods[sign]
    if isinstance(left, StaticTensor):
        return tensors.call_method(frame, left, method, Call(node, (right,)))
    if isinstance(right, StaticTensor):
        if values.kind_of(left) is None:
            return UNKNOWN
        return tensors.call_method(
            frame, right, operators.reverse_op_methods[method], Call(node, (left,))
        )
    kinds = {values.kind_of(left), values.kind_of(right)}
    if kinds == {int} and sign in ("+", "-", "*", "//", "%", "**"):
        size = symbolic.calculate(sign, values.size_in(left), values.size_in(right))
        if size is None:
            return UNKNOWN if sign == "**" else values.SOME_INT
        size = frame.state.known.tidy(size)
        frame.evidence.note_arithmetic(sign, left, right, size)
        return size
    if kinds <= {int, float} and (sign == "/" or float in kinds):
        return Unknown(float)
    if isinstance(left, Items) and isinstance(right, Items) and sign == "+":
        return sequences.concatenated(left, right)
    for items, count in ((left, right), (right, left)):
        if isinstance(items, Items) and sign == "*" and values.kind_of(count) is int:
            return sequences.repeated(items, count)
    if isinstance(left, TypeInfo) and isinstance(right, TypeInfo) and sign == "|":
        return Items((left, right))  # as `isinstance` takes it
    return UNKNOWN


def class_of(node: nodes.SymbolNode | None) -> nodes.SymbolNode | None:
    """Looks through an alias of a class."""
    target = get_proper_type(node.target) if isinstance(node, nodes.TypeAlias) else None
    return target.type if isinstance(target, Instance) else node


def _symbol(frame: Frame, node: nodes.SymbolNode | None) -> Value:
    node = class_of(node)
    if isinstance(node, TypeInfo):
        if node.module_name == PROPERTIES_MODULE and node.name in _PROPERTY_CLASSES:
            return getattr(_properties, node.name)
        return node
    if isinstance(node, MypyFile):
        return node
    if node and sources.function_in(node):
        frame.program.consulted.add(node.fullname.rpartition(".")[0])
        return Function(node)
    if not isinstance(node, nodes.Var):
        return UNKNOWN
    if type(node.final_value) is int:
        return node.final_value
    home, _, name = node.fullname.rpartition(".")
    value = UNKNOWN
    if home in frame.program.modules:
        value = functions.globals_of(frame.program, home).get(name, UNKNOWN)
    if value is UNKNOWN and node.type:
        written = declared.annotation_of(node)
        return Scope().value(written) if written else declared.class_value(node.type)
    return value


def _name(frame: Frame, expression: nodes.NameExpr) -> Value:
    name = expression.name
    if name in frame.state.variables:
        if name in frame.reassigned and frame.findings and not frame.is_followed:
            frame.findings.stale_lines.add(expression.line)
        return frame.state.variables[name]
    if name in _KEYWORDS:
        return _KEYWORDS[name]
    if name in frame.enclosing and expression.kind != nodes.GDEF:
        return frame.enclosing[name]
    node = expression.node
    if node is None:  # in code that was parsed again, and that mypy has not analysed
        symbol = frame.module.names.get(name) or frame.program.modules["builtins"].names.get(name)
        node = symbol.node if symbol else None
    return (
        UNKNOWN
        if expression.kind == nodes.LDEF and isinstance(node, nodes.Var)
        else _symbol(frame, node)
    )


def _member(frame: Frame, expression: nodes.MemberExpr) -> Value:
    return member(frame, evaluate(frame, expression.expr), expression.name, expression)


def _super(frame: Frame, expression: nodes.SuperExpr) -> Value:
    instance = frame.state.variables.get(next(iter(frame.arguments), ""))
    if (
        not isinstance(instance, Object)
        or not frame.function
        or frame.function.info not in instance.info.mro
    ):
        return UNKNOWN
    for base in instance.info.mro[instance.info.mro.index(frame.function.info) + 1 :]:
        if expression.name in base.names:
            found = frame.program.member(base, expression.name)
            function = sources.function_in(found)
            return (
                Function(found, instance)
                if found and function and not function.is_property
                else UNKNOWN
            )
    return UNKNOWN


def _special_form(frame: Frame, expression: nodes.CallExpr) -> Value:
    """`cast` and its kin, which only look like calls."""
    special = expression.analyzed
    assert special is not None
    if isinstance(special, nodes.CastExpr):
        value = evaluate(frame, special.expr)
        hinted = any(hint.axes is not None for hint in declared.hints_in(special.type))
        return places.annotated(frame, UNKNOWN, special.type, "", expression) if hinted else value
    if isinstance(special, nodes.AssertTypeExpr):
        return places.annotated(
            frame, evaluate(frame, special.expr), special.type, "the value", expression
        )
    if isinstance(special, nodes.RevealExpr) and special.expr:
        value = evaluate(frame, special.expr)
        if frame.findings is not None and not frame.is_followed:
            seen = frame.findings.revealed
            seen[special.expr] = values.join(seen.get(special.expr, value), value)
        return value
    return evaluate(frame, special)


def _call(frame: Frame, expression: nodes.CallExpr) -> Value:
    if expression.analyzed is not None:
        return _special_form(frame, expression)
    callee = evaluate(frame, expression.callee)
    positional: list[Value] = []
    keywords: dict[str, Value] = {}
    more_keywords = False
    kinds = expression.arg_kinds
    for position, argument in enumerate(expression.args):
        value, kind = evaluate(frame, argument), kinds[position]
        if kind is nodes.ARG_POS:
            positional.append(value)
        elif kind == nodes.ARG_STAR:
            positional += sequences.items_of(frame, value, argument).items
        elif kind == nodes.ARG_STAR2:
            complete = isinstance(value, Table) and value.entries and value.rest is UNKNOWN
            keywords |= value.entries if isinstance(value, Table) and complete else {}
            more_keywords |= not complete
        else:
            keywords[expression.arg_names[position] or ""] = value
    target: Expression | None = expression.callee
    if not isinstance(target, nodes.SuperExpr):
        target = target.expr if isinstance(target, nodes.MemberExpr) else None
    if conditions.tested_hint(frame, expression):
        if frame.findings:
            frame.findings.instance_tests.append(expression)
        return values.SOME_BOOL
    return calls.call(
        frame, callee, Call(expression, tuple(positional), keywords, more_keywords, target)
    )


def _index(frame: Frame, expression: nodes.IndexExpr) -> Value:
    holder = evaluate(frame, expression.base)
    if isinstance(holder, TypeInfo) or expression.analyzed:
        return holder if isinstance(holder, TypeInfo) and holder.is_generic() else UNKNOWN
    key = evaluate(frame, expression.index)
    if isinstance(holder, Object) and holder.info.is_named_tuple:
        holder = objects.as_items(frame, holder, expression)
    if isinstance(holder, (StaticTensor, Object)):
        return calls.call(
            frame, member(frame, holder, "__getitem__", expression), Call(expression, (key,))
        )
    return sequences.item_of(holder, key)


def _slice(frame: Frame, expression: nodes.SliceExpr) -> Value:
    parts = expression.begin_index, expression.end_index, expression.stride
    return slice(*(part and evaluate(frame, part) for part in parts))


def _operator(frame: Frame, expression: nodes.OpExpr) -> Value:
    # Long sums nest to the left, further than recursion may go.
    chain = [expression]
    while isinstance(inner := chain[-1].left, nodes.OpExpr):
        chain.append(inner)
    value = evaluate(frame, chain[-1].left)
    for step in reversed(chain):
        if step.op in ("and", "or"):
            value = _short_circuit(frame, step, value)
        else:
            value = binary(frame, step.op, value, evaluate(frame, step.right), step)
        value = declared.class_value(frame.types.get(step)) if value is UNKNOWN else value
    return value


def _short_circuit(frame: Frame, expression: nodes.OpExpr, left: Value) -> Value:
    holds = conditions.truth(left)
    if holds is not None:
        return evaluate(frame, expression.right) if holds == (expression.op == "and") else left
    skipped, frame.state = frame.state, frame.state.copy()
    conditions.mark_undecided(frame, expression.left, frame.state)
    right = evaluate(frame, expression.right)
    frame.state = merge([skipped, frame.state])
    return values.join(left, right)


def _unary(frame: Frame, expression: nodes.UnaryExpr) -> Value:
    value = evaluate(frame, expression.expr)
    if expression.op == "not":
        holds = conditions.truth(value)
        return values.SOME_BOOL if holds is None else not holds
    if isinstance(value, StaticTensor):
        return tensors.call_method(
            frame, value, operators.unary_op_methods[expression.op], Call(expression)
        )
    if expression.op == "~" or values.kind_of(value) in (None, bool):
        return UNKNOWN
    if expression.op == "+" or isinstance(value, Unknown):
        return value
    return (
        -value
        if isinstance(value, (int, float, complex))
        else binary(frame, "-", 0, value, expression)
    )


def _comparison(frame: Frame, expression: nodes.ComparisonExpr) -> Value:
    operands = [evaluate(frame, operand) for operand in expression.operands]
    steps = zip(expression.operators, operands, operands[1:], strict=False)
    answers = [conditions.compare(frame, sign, a, b, expression) for sign, a, b in steps]
    return False if any(answer is False for answer in answers) else values.join_all(answers)


def _conditional(frame: Frame, expression: nodes.ConditionalExpr) -> Value:
    holds, fails = conditions.outcomes(frame, expression.cond)
    before = frame.state.conditions, frame.state.guarded
    if holds and fails:
        conditions.mark_undecided(frame, expression.cond, holds, fails)
    results, states = [], []
    for state, branch in ((holds, expression.if_expr), (fails, expression.else_expr)):
        if state:
            frame.state = state
            results.append(evaluate(frame, branch))
            states.append(frame.state)
    frame.state = merge(states)
    frame.state.conditions, frame.state.guarded = before
    return values.join(
        results[0], results[-1], lambda a, b: states[0].common_size(states[-1], a, b)
    )


def _lambda(frame: Frame, expression: nodes.LambdaExpr) -> Value:
    frame.capture(sources.mentioned_names(expression), set())
    if frame.findings is not None and not frame.is_followed:
        frame.nested.append(expression)
    return UNKNOWN


def _walrus(frame: Frame, expression: nodes.AssignmentExpr) -> Value:
    places.assign(frame, expression.target, evaluate(frame, expression.value))
    return frame.state.variables[expression.target.name]


def _yield(frame: Frame, expression: nodes.YieldExpr | nodes.YieldFromExpr) -> Value:
    value = evaluate(frame, expression.expr) if expression.expr else None
    if isinstance(expression, nodes.YieldFromExpr):
        value = values.element_of(sequences.items_of(frame, value, expression))
    functions.check_result(frame, value, expression, yielded=True)
    return UNKNOWN


def _await(frame: Frame, expression: nodes.AwaitExpr) -> Value:
    value = evaluate(frame, expression.expr)
    return value.result if isinstance(value, values.Awaitable) else UNKNOWN


def _literal(frame: Frame, expression: nodes.IntExpr) -> Value:
    too_large = type(expression.value) is int and expression.value >= symbolic.MAX_COEFFICIENT
    return values.SOME_INT if too_large else expression.value


_HANDLERS: dict[type, Callable[[Frame, Any], Value]] = {
    nodes.NameExpr: _name,
    nodes.MemberExpr: _member,
    nodes.SuperExpr: _super,
    nodes.CallExpr: _call,
    nodes.IndexExpr: _index,
    nodes.SliceExpr: _slice,
    nodes.OpExpr: _operator,
    nodes.UnaryExpr: _unary,
    nodes.ComparisonExpr: _comparison,
    nodes.ConditionalExpr: _conditional,
    nodes.TupleExpr: displays.listed,
    nodes.ListExpr: displays.listed,
    nodes.SetExpr: displays.listed,
    nodes.DictExpr: displays.mapping,
    nodes.GeneratorExpr: lambda frame, e: displays.comprehension(frame, e, [e.left_expr]),
    nodes.ListComprehension: lambda frame, e: evaluate(frame, e.generator),
    nodes.DictionaryComprehension: displays.dict_comprehension,
    nodes.LambdaExpr: _lambda,
    nodes.AssignmentExpr: _walrus,
    nodes.YieldExpr: _yield,
    nodes.YieldFromExpr: _yield,
    nodes.AwaitExpr: _await,
    nodes.EllipsisExpr: lambda frame, e: ...,
    **dict.fromkeys((nodes.IntExpr, nodes.FloatExpr, nodes.ComplexExpr, nodes.StrExpr), _literal),
}
