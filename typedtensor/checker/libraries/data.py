"""The type of an array that is made from Python's numbers and lists, or from another array."""

from __future__ import annotations

from collections.abc import Mapping

from typedtensor._static import UNCHECKED_SHAPE, ArrayType, Dim, Unknown
from typedtensor.checker.interpreter import sequences
from typedtensor.checker.interpreter.machine import Machine
from typedtensor.checker.sizes import symbolic
from typedtensor.checker.sizes.symbolic import Origin, Polynomial
from typedtensor.checker.values import properties
from typedtensor.checker.values.joining import Joiner
from typedtensor.checker.values.kinds import (
    Array,
    List,
    Span,
    Value,
    elements,
    if_present,
    is_tuple,
    number_kind,
)
from typedtensor.checker.values.properties import ANY_VALUE, CPU, DENSE, WITHOUT_GRADIENT

MAX_RANK = 8
TENSOR_DTYPES: Mapping[type, str] = {
    bool: "bool",
    int: "int64",
    float: "float32",
    complex: "complex64",
}


def type_of(m: Machine, data: Value, dtypes: Mapping[type, str] = TENSOR_DTYPES) -> ArrayType:
    """`dtypes` names the dtype that each of Python's numbers gets."""
    found: dict[int, ArrayType] = {}

    def read(data: Value, rank: int) -> ArrayType:
        if isinstance(data := if_present(data), Array):
            return data.type._replace(device=CPU) if data.library.name == "numpy" else data.type
        if kind := number_kind(data):
            # A value that is declared a float may be an int, or a NumPy scalar with its own dtype.
            is_vague = isinstance(data, Unknown) and kind in (float, complex)
            is_vague |= type(data) is float and data in m.numpy_floats and dtypes[kind] != "float64"
            dtype = ANY_VALUE if is_vague else properties.DTYPE[dtypes[kind]]
            return ArrayType(WITHOUT_GRADIENT, DENSE, CPU, dtype, ())
        if not (is_tuple(data) or isinstance(data, (List, Span))) or rank == MAX_RANK:
            return ArrayType()
        if id(data) not in found:
            found[id(data)] = of_items(m.items_of(data), rank)
        return found[id(data)]

    def of_items(items: tuple[Value, ...], rank: int) -> ArrayType:
        parts = list(dict.fromkeys(read(item, rank + 1) for item in elements(items)))
        length = sequences.length_of(items)
        if not parts:
            return ArrayType(
                WITHOUT_GRADIENT, DENSE, CPU, properties.DTYPE[dtypes[float]], (Dim(0),)
            )
        part = parts[0]
        for other in parts[1:]:
            part = Joiner(m.heap).types(part, other)
        own = [properties.DTYPE[name] for name in dtypes.values()]
        dtype = part.dtype if len({p.dtype for p in parts}) == 1 else ANY_VALUE
        dtype = (
            max((p.dtype for p in parts), key=own.index)
            if all(p.dtype in own for p in parts)
            else dtype
        )
        # PyTorch reads a list of tensors that have one element each as a list of numbers.
        are_tensors = any(
            isinstance(item, Array) and item.library.has_gradients for item in elements(items)
        )
        inner = UNCHECKED_SHAPE if are_tensors and part.shape else part.shape
        return ArrayType(WITHOUT_GRADIENT, DENSE, CPU, dtype, (Dim(length), *inner))

    # Without hints, a parameter that is annotated `int` often takes a tuple of them too.
    given = if_present(data)
    is_loose = type(given) is Polynomial and Origin.PARAMETER in symbolic.origins_of(given)
    return ArrayType() if is_loose and not m.evidence.strict else read(data, 0)
