"""Assignment to names, attributes and items, and unpacking."""

from __future__ import annotations

import ast

from typedtensor._static import ArrayType, Dim, Unknown
from typedtensor.checker import diagnostics
from typedtensor.checker.interpreter import (
    attributes,
    branching,
    contracts,
    names,
    operators,
    reporting,
    sequences,
    signatures,
)
from typedtensor.checker.interpreter.machine import Machine
from typedtensor.checker.interpreter.scopes import Scope
from typedtensor.checker.libraries import arrays
from typedtensor.checker.sizes import symbolic
from typedtensor.checker.sizes.symbolic import Origin
from typedtensor.checker.source.annotations import Type
from typedtensor.checker.values.heap import ABSENT
from typedtensor.checker.values.kinds import (
    Array,
    Call,
    List,
    Object,
    OneOf,
    Value,
    elements,
    is_anything,
    number_kind,
)


def run_assign(m: Machine, statement: ast.Assign) -> None:
    first = statement.targets[0]
    if type(first) is ast.Tuple or type(first) is ast.List:
        _learn_rank(m, first, statement.value)
    value = m.evaluate(statement.value)
    for target in statement.targets:
        assign(m, target, value)


def run_annotated(m: Machine, statement: ast.AnnAssign) -> None:
    frame, target = m.frame, statement.target
    declared = signatures.read(m, statement.annotation)
    if statement.value is not None:
        assign(m, target, m.evaluate(statement.value), declared)
    elif isinstance(target, ast.Name):
        frame.declared = {**frame.declared, target.id: declared}


def run_augmented(m: Machine, statement: ast.AugAssign) -> None:
    target, sign = statement.target, operators.SIGNS[type(statement.op)]
    left = m.evaluate(target)
    right = m.evaluate(statement.value)
    m.frame.node = statement
    result = operators.augmented(m, sign, left, right)
    if result is not left or isinstance(target, ast.Subscript):
        m.muted += 1  # the target has been evaluated once already
        try:
            assign(m, target, result)
        finally:
            m.muted -= 1


def run_delete(m: Machine, statement: ast.Delete) -> None:
    for target in statement.targets:
        if isinstance(target, ast.Attribute):
            attributes.store(m, m.evaluate(target.value), target.attr, ABSENT)
        elif isinstance(target, ast.Subscript):
            method = m.load(m.evaluate(target.value), "__delitem__")
            m.call(method, Call((m.evaluate(target.slice),)))


def assign(m: Machine, target: ast.expr, value: Value, declared: Type = None) -> None:
    frame = m.frame
    if type(target) is ast.Name:
        if (declared := declared or frame.declared.get(target.id)) is not None:
            value = contracts.annotated(m, value, declared, repr(target.id), target)
        value = bind(m, target.id, value)
    elif isinstance(target, (ast.Tuple, ast.List)):
        if type(value) is OneOf:
            branching.distribute(m, value, lambda option: assign(m, target, option))
        else:
            _unpack(m, target, value)
        return
    elif isinstance(target, ast.Attribute):
        holder = m.evaluate(target.value)
        frame.node, name = target, attributes.mangled(m, target.attr)
        if isinstance(holder, Object):
            value = contracts.for_attribute(m, holder, name, named(value, name), declared)
        attributes.store(m, holder, name, value)
    elif isinstance(target, ast.Subscript):
        holder, key = m.evaluate(target.value), m.evaluate(target.slice)
        frame.node = target
        m.call(m.load(holder, "__setitem__"), Call((key, value)))
    if m.observations is not None:
        m.observations.note(m, target, value)


def bind(m: Machine, name: str, value: Value) -> Value:
    frame = m.frame
    scope = frame.outer.get(name, frame.scope) if frame.outer else frame.scope
    if type(value) is Unknown:
        value = named(value, name)
    m.heap.write(scope, scope.variables, name, value)
    return value


def named(value: Value, name: str) -> Value:
    """An int that is not known becomes a fresh variable, so that it at least equals itself."""
    if type(value) is Unknown and value.kind is int:
        return value.size or symbolic.fresh(name)
    return value


def narrow(m: Machine, node: ast.expr, value: Value) -> None:
    """Records what a test has shown of a variable or an attribute."""
    if isinstance(node, ast.NamedExpr):
        node = node.target
    if isinstance(node, ast.Name):
        scope: Scope | None = m.frame.scope
        while type(scope) is Scope and node.id not in scope.variables:
            scope = scope.parent
        if type(scope) is Scope:
            m.heap.write(scope, scope.variables, node.id, value)
    elif isinstance(node, ast.Attribute) and isinstance(node.value, (ast.Name, ast.Attribute)):
        with m.silenced():
            holder = m.evaluate(node.value)
        if isinstance(holder, Object) and node.attr in holder.attributes and not holder.is_summary:
            m.heap.write(holder, holder.attributes, node.attr, value)


def _unpack(m: Machine, target: ast.Tuple | ast.List, value: Value) -> None:
    items, wanted = m.items_of(value), len(target.elts)
    star = next((i for i, part in enumerate(target.elts) if type(part) is ast.Starred), None)
    length, held = sequences.length_of(items), elements(items)
    are_arrays = all(isinstance(item, Array) for item in held)
    is_about_arrays = held and (are_arrays or all(number_kind(item) is int for item in held))
    if (
        star is None
        and is_about_arrays
        and length is not None
        and m.compare(length, wanted) is False
    ):
        message = (
            f"cannot unpack {length} {'tensors' if are_arrays else 'sizes'} into {wanted} names"
        )
        reporting.report(m, diagnostics.SHAPE, message, node=target)
    for part, item in zip(target.elts, sequences.unpacked(m, items, wanted, star), strict=True):
        if isinstance(part, ast.Starred):
            assert isinstance(item, tuple)
            part, item = part.value, List(m.heap, item)
        assign(m, part, item)


def _learn_rank(m: Machine, target: ast.Tuple | ast.List, source: ast.expr) -> None:
    """`b, t, d = x.shape` shows that `x` is an array of rank 3."""
    if isinstance(source, ast.Call) and not source.args and not source.keywords:
        source, wanted = source.func, "size"
    else:
        wanted = "shape"
    if not (
        isinstance(source, ast.Attribute)
        and source.attr == wanted
        and type(source.value) is ast.Name
    ):
        return
    array = names.load(m, source.value.id)
    if isinstance(array, Array):
        give_dims(m, array, list(map(_observed, target.elts)))
    elif is_anything(array):
        library = arrays.likely_tensors(m) if wanted == "size" else arrays.likely_library(m)
        declared = ArrayType(shape=tuple(map(_observed, target.elts)))
        narrow(m, source.value, library.make(m, declared, "shape"))


def _observed(target: ast.expr) -> Dim:
    if isinstance(target, ast.Starred):
        return Dim(None, variadic=True)
    name = target.id if isinstance(target, ast.Name) else "_"
    return Dim(symbolic.fresh() if name == "_" else symbolic.fresh(name, Origin.OBSERVED))


def give_dims(m: Machine, array: Array, dims: list[Dim]) -> None:
    """Fills in the part of a shape that was not known, from dims that describe all of it."""
    shape = array.type.shape
    gap = next((i for i, dim in enumerate(shape) if dim.variadic and not dim.size), None)
    if gap is None or len(shape) - 1 > len(dims):
        return
    before, after = shape[:gap], shape[gap + 1 :]
    middle = dims[len(before) : len(dims) - len(after)]
    if sum(dim.variadic for dim in (*dims, *before, *after)) == sum(dim.variadic for dim in middle):
        m.heap.set(array, "type", array.type._replace(shape=(*before, *middle, *after)))
