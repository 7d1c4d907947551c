"""What einops leaves to an array's own library: all of a result's type but its shape."""

from __future__ import annotations

from collections.abc import Sequence

from typedtensor._static import ArrayType, Dim, Shape
from typedtensor.checker.interpreter import sequences
from typedtensor.checker.interpreter.machine import Machine
from typedtensor.checker.libraries import arrays, shapes
from typedtensor.checker.values import properties
from typedtensor.checker.values.kinds import (
    UNCHECKED,
    Array,
    Builtin,
    Call,
    Items,
    List,
    Many,
    Value,
    elements,
    if_present,
)


def as_arrays(m: Machine, items: Items) -> Items:
    """Each item that is not known to be an array becomes an unchecked one."""
    held = (if_present(value) for value in elements(items))
    library = next((v.library for v in held if isinstance(v, Array)), None)

    def converted(value: Value) -> Value:
        if type(value) is Many:
            return value._replace(element=converted(value.element))
        if isinstance(value := if_present(value), Array):
            return value
        return (library or arrays.likely_library(m)).make(m, UNCHECKED, "einops", (value,))

    return tuple(map(converted, sequences.expanded(items)))


def arrays_in(items: Items) -> list[Array]:
    return [item for item in elements(items) if isinstance(item, Array)]


def as_array(m: Machine, value: Value) -> Array:
    """A list of arrays is stacked."""
    value = if_present(value)
    if not isinstance(value, List) or not value.items:
        return arrays_in(as_arrays(m, (value,)))[0]
    items = as_arrays(m, value.items)
    parts = arrays_in(items)
    return result(m, "stack", combined(m, parts), shapes.infer(m, "stack", items), parts)


def combined(m: Machine, parts: Sequence[Array]) -> ArrayType:
    """The properties of an array that joins or multiplies several."""
    samples = tuple(_sample(m, part) for part in parts)
    if (found := _asked(m, parts[0], "stack", samples)) is not None:
        return found
    dtypes = {part.type.dtype for part in parts}
    if len(dtypes) == 1 and properties.sole_index(dtype := dtypes.pop()) is not None:
        return ArrayType(dtype=dtype)
    are_floats = all(properties.must_be(part.type.dtype, properties.FLOAT) for part in parts)
    return ArrayType(dtype=properties.FLOAT) if are_floats else ArrayType()


def reduced(m: Machine, array: Array, reduction: Value) -> ArrayType:
    if reduction in ("min", "max"):
        return array.type
    if reduction not in ("sum", "prod", "mean", "any", "all"):
        return ArrayType()
    if (found := _asked(m, array, str(reduction), _sample(m, array))) is not None:
        return found
    if reduction in ("any", "all"):
        return ArrayType(dtype=properties.DTYPE["bool"])
    return array.type if properties.must_be(array.type.dtype, properties.INEXACT) else ArrayType()


def result(
    m: Machine, operation: str, like: ArrayType, shape: Shape, operands: Sequence[Array]
) -> Array:
    if m.modes["gradient"] is not True and like.gradient != properties.WITHOUT_GRADIENT:
        # Under `no_grad`, einops may give back its input, a view or a copy.
        like = like._replace(gradient=properties.ANY_VALUE)
    like = like._replace(shape=arrays.with_fresh_sizes(shape))
    return operands[0].library.make(m, like, operation, operands)


def _sample(m: Machine, array: Array) -> Array:
    return Array(m.heap, array.library, array.type._replace(shape=(Dim(1),)))


def _asked(m: Machine, array: Array, function: str, argument: Value) -> ArrayType | None:
    """The type that a function of the array's library gives, if there is a rule for it."""
    callee = m.world.resolve(m, f"{array.library.name}.{function}")
    with m.silenced():
        found = m.call(callee, Call((argument,))) if isinstance(callee, Builtin) else None
    return found.type if isinstance(found, Array) else None
