"""Assignment, and the changes in place that reach a value under all its names."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

from mypy import nodes
from mypy.nodes import Context, Expression
from mypy.types import Type

from typedtensor._hints import symbolic
from typedtensor._hints.symbolic import Origin
from typedtensor._static import UNCHECKED_SHAPE, Property, StaticTensor
from typedtensor.mypy import (
    calls,
    declared,
    expressions,
    notation,
    objects,
    sequences,
    signatures,
    tensors,
    values,
)
from typedtensor.mypy.declared import Scope
from typedtensor.mypy.findings import CODES
from typedtensor.mypy.frames import Call, Frame
from typedtensor.mypy.matching import Matcher, refined
from typedtensor.mypy.values import UNKNOWN, Items, Object, Table, Value


def assign(frame: Frame, target: Expression, value: Value, annotation: Type | None = None) -> None:
    if isinstance(target, nodes.NameExpr):
        if annotation := annotation or frame.declared.get(target.name):
            value = annotated(frame, value, annotation, f"'{target.name}'", target)
        frame.bind(target.name, symbolic.opaque() if value == values.SOME_INT else value)
    elif isinstance(target, (nodes.TupleExpr, nodes.ListExpr)):
        stars = [i for i, item in enumerate(target.items) if isinstance(item, nodes.StarExpr)]
        items = sequences.items_of(frame, value, target)
        if not stars:
            _require_count(frame, items, target)
        for item, part in zip(
            target.items, sequences.unpacked(items, len(target.items), *stars[:1]), strict=True
        ):
            assign(frame, item.expr if isinstance(item, nodes.StarExpr) else item, part)
        return
    elif isinstance(target, nodes.MemberExpr):
        value = _assign_attribute(frame, target, value)
    elif isinstance(target, nodes.IndexExpr):
        _assign_item(frame, target, value)
    if frame.findings is not None and not frame.is_followed:
        seen = frame.findings.assigned
        seen[target] = values.join(seen.get(target, value), value)


def local_scope(frame: Frame, node: Context) -> Scope:
    """For a hint in a body: it shares the function's variables, and may declare more."""
    return Scope(
        dict(frame.state.sizes),
        argument=signatures.argument_reader(frame, frame.arguments, node),
        origin=Origin.DECLARED,
        owner=frame.owner or symbolic.new_owner(),
    )


def keep_variables(frame: Frame, scope: Scope) -> None:
    if frame.owner:
        frame.state.sizes = scope.sizes


def forget_vague_sizes(frame: Frame, scope: Scope) -> None:
    """Lets a hint give its own name to each size about which nothing was known."""
    for name, dims in list(scope.sizes.items()):
        if name not in frame.state.sizes and any(str(dim.size) in ("None", "_") for dim in dims):
            del scope.sizes[name]


def annotated(frame: Frame, value: Value, annotation: Type, label: str, node: Context) -> Value:
    if not declared.hints_in(annotation):
        return value
    scope = local_scope(frame, node)
    matcher = Matcher(frame, scope)
    matcher.expect(value, annotation, label)
    if not matcher.check(node):
        value = UNKNOWN
    if declared.element_type(annotation) or declared.entry_type(annotation):
        return value if isinstance(value, Items) else Scope(scope.sizes).value(annotation)
    forget_vague_sizes(frame, scope)
    value = refined(value, scope.value(annotation))
    keep_variables(frame, scope)
    return value


def update(frame: Frame, target: Expression | None, value: Value) -> None:
    """Records the new state of the thing that `target` names."""
    if isinstance(target, nodes.SuperExpr) and frame.arguments:
        frame.bind(next(iter(frame.arguments)), value)
    elif isinstance(target, nodes.NameExpr):
        frame.bind(target.name, value)
    elif isinstance(target, (nodes.MemberExpr, nodes.IndexExpr)):
        outer = target.expr if isinstance(target, nodes.MemberExpr) else target.base
        with frame.silenced():
            holder = expressions.evaluate(frame, outer)
        if isinstance(holder, Object) and isinstance(target, nodes.MemberExpr):
            update(frame, outer, objects.with_attribute(frame, holder, target.name, value))
        elif isinstance(holder, Object):
            update(frame, outer, replace(holder, attributes={}))
        elif isinstance(holder, (Items, Table)):
            update(frame, outer, UNKNOWN)


def forget(frame: Frame, change: Callable[[Value], Value]) -> None:
    """Applies `change` to all values, since any of them may share memory with one that changed."""
    for name, value in list(frame.state.variables.items()):
        if (changed := values.transform(value, change)) != value:
            frame.bind(name, changed)


def forget_aliases(frame: Frame, container: Value) -> None:
    for name, value in list(frame.state.variables.items()):
        if value is container or (
            isinstance(value, Items) and any(v is container for v in value.items)
        ):
            frame.bind(name, UNKNOWN)


def forget_modules(frame: Frame) -> None:
    frame.state.moved = True


def forget_gradients(frame: Frame, stated: Property | None = None) -> None:
    """Of all float tensors, or of those whose gradient is `stated`."""

    def change(value: Value) -> Value:
        tensor = values.type_of(value)
        if tensor is None or not tensor.dtype.possible & notation.GROUP_BITS["Inexact"]:
            return value
        if stated not in (None, tensor.gradient):
            return value
        return values.retyped(value, replace(tensor, gradient=Property()))

    forget(frame, change)
    if stated is None or any(
        isinstance(v, Object) and v.fresh for v in frame.state.variables.values()
    ):
        forget_modules(frame)


def forget_gradient_of(frame: Frame, tensor: StaticTensor) -> None:
    if tensor.gradient == notation.WITHOUT_GRADIENT:
        forget(frame, lambda value: objects.aged(value) if value is tensor else value)


def forget_shapes(frame: Frame, old: Value) -> None:
    tensor = values.type_of(old) or values.UNCHECKED
    new = values.retyped(old, replace(tensor, shape=UNCHECKED_SHAPE))
    forget(frame, lambda value: new if value == old else value)


def _require_count(frame: Frame, items: Items, target: nodes.TupleExpr | nodes.ListExpr) -> None:
    """mypy itself cannot count the sizes of a shape or the pieces of a tensor."""
    element, wanted = values.element_of(items), len(target.items)
    counts = isinstance(element, StaticTensor) or values.kind_of(element) is int
    length = sequences.length_of(items)
    if counts and length is not None and frame.compare(length, wanted) is False:
        kind = "tensors" if isinstance(element, StaticTensor) else "sizes"
        frame.report(target, f"cannot unpack {length} {kind} into {wanted} names", CODES["shape"])


def _assign_attribute(frame: Frame, target: nodes.MemberExpr, value: Value) -> Value:
    holder = expressions.evaluate(frame, target.expr)
    if values.type_of(holder):
        tensors.assign_attribute(frame, holder, target.name, value, target.expr)
    elif isinstance(holder, Object):
        if written := declared.annotation_of(frame.program.member(holder.info, target.name)):
            scope = Scope(argument=signatures.argument_reader(frame, {"self": holder}, target))
            matcher = Matcher(frame, scope)
            matcher.expect(value, written, f"'{target.name}'")
            matcher.check(target)
            if values.type_of(value) or (value is UNKNOWN and declared.hints_in(written)):
                value = refined(value, scope.value(written))
        if value == values.SOME_INT:
            value = symbolic.opaque()
        # Another name for the same object must not keep the old value.
        changed = objects.with_attribute(frame, holder, target.name, value)
        for name in [name for name, other in frame.state.variables.items() if other is holder]:
            frame.bind(name, changed)
        update(frame, target.expr, changed)
    return value


def _assign_item(frame: Frame, target: nodes.IndexExpr, value: Value) -> None:
    holder = expressions.evaluate(frame, target.base)
    call = Call(target, (expressions.evaluate(frame, target.index), value), target=target.base)
    if isinstance(holder, (StaticTensor, Items, Table, Object)):
        calls.call(frame, expressions.member(frame, holder, "__setitem__", target), call)
