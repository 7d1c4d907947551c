"""The native rules for their shapes alone, for libraries whose dtypes follow other rules."""

from __future__ import annotations

import re
from collections.abc import Iterable

from typedtensor._static import UNCHECKED_SHAPE, ArrayType, Dim, Shape
from typedtensor.checker.diagnostics import Mistake
from typedtensor.checker.interpreter import sequences
from typedtensor.checker.interpreter.machine import Machine
from typedtensor.checker.libraries import arrays, operations
from typedtensor.checker.sizes import symbolic
from typedtensor.checker.sizes.symbolic import Size
from typedtensor.checker.values import notation, properties
from typedtensor.checker.values.kinds import (
    SOME_INT,
    Array,
    Call,
    Items,
    Many,
    Provenance,
    Value,
    if_present,
    is_size,
    is_tuple,
    size_in,
)

_LIBRARY = arrays.ArrayLibrary("shapes", "Array")
_FUNCTION_NAME = re.compile(r"^[\w.]+\(\): ")


def operand(
    m: Machine, shape: Shape, step: Provenance | None = None, dtype: str = "float32"
) -> Array:
    """An argument for `apply`, which no rule refuses for anything but its shape."""
    plain = properties.WITHOUT_GRADIENT, properties.DENSE, properties.CPU, properties.DTYPE[dtype]
    return Array(m.heap, _LIBRARY, ArrayType(*plain, shape), step)


def apply(m: Machine, operation: str, /, *args: Value, **keywords: Value) -> Value:
    """Runs a native rule. The message of a `Mistake` leaves out the rule's own name."""

    def plain(value: Value) -> Value:
        if isinstance(value, Array) and value.library is not _LIBRARY:
            return operand(m, value.type.shape, value.step)
        if type(value) is Many:
            return value._replace(element=plain(value.element))
        return tuple(map(plain, value)) if is_tuple(value) else value

    try:
        return operations.apply(
            m, _LIBRARY, operation, Call(tuple(map(plain, args)), keywords, False)
        )
    except Mistake as mistake:
        raise Mistake(mistake.code, _FUNCTION_NAME.sub("", mistake.message)) from None


def infer(m: Machine, operation: str, /, *args: Value, **keywords: Value) -> Shape:
    """The shape of an operation's one result."""
    result = apply(m, operation, *args, **keywords)
    return result.type.shape if isinstance(result, Array) else UNCHECKED_SHAPE


def has_rank(shape: Shape) -> bool:
    return not any(dim.variadic for dim in shape)


def chained(*parts: Shape) -> Shape:
    """The dims of each in turn. Two variadic dims, and all between them, become one."""
    shape = sum(parts, ())
    variadic = [i for i, dim in enumerate(shape) if dim.variadic]
    if len(variadic) < 2:
        return shape
    return (*shape[: variadic[0]], *UNCHECKED_SHAPE, *shape[variadic[-1] + 1 :])


def text(shape: Shape) -> str:
    return f"({', '.join(map(notation.dim_text, shape))})"


def distinct_texts(*sizes: Size | None) -> list[str]:
    """Two variables of one name must not read as if a size differed from itself."""
    names = symbolic.distinct_names(size for size in sizes if size is not None)
    return [notation.size_text(size, names) for size in sizes]


def size_of(dim: Dim) -> Size | None:
    return dim.size if is_size(dim.size) and not dim.may_be_1 else None


def product(sizes: Iterable[Size | None]) -> Size | None:
    total: Size | None = 1
    for size in sizes:
        total = symbolic.calculate("*", total, size)
    return total


def element_count(shape: Shape) -> Size | None:
    return product(map(size_of, shape))


def from_sizes(sizes: Items) -> Shape:
    """The shape that a sequence of ints spells."""
    shape = tuple(
        (size.dim or UNCHECKED_SHAPE[0]) if type(size) is Many else Dim(size_in(if_present(size)))
        for size in sequences.expanded(sizes)
    )
    return chained(shape)


def as_sizes(shape: Shape) -> Items:
    return tuple(Many(SOME_INT, dim=dim) if dim.variadic else arrays.size_of(dim) for dim in shape)


def differ(m: Machine, a: Size | None, b: Size | None) -> bool:
    """For two sizes that the call needs to be equal. Unless they differ, they are from here on."""
    if a is None or b is None:
        return False
    equal = m.compare(a, b)
    if equal is None and m.evidence.strict:
        m.learn(a, b)
        m.evidence.trust(a, b)
    return equal is False


def exact_quotient(m: Machine, size: Size | None, divisor: Size | None) -> tuple[Size | None, bool]:
    """For a division that the call needs to be exact: the quotient, and whether it may be exact."""
    quotient, remainder = (symbolic.calculate(sign, size, divisor) for sign in ("//", "%"))
    if remainder is not None and (constant := m.value_of(remainder)) is not None:
        return quotient, constant == 0
    if remainder is not None:
        m.learn(remainder, 0)
    return quotient, True
