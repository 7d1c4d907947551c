"""Helps to write NumPy's rules. Each is a function of the machine and of NumPy's own parameters."""

from __future__ import annotations

import functools
import inspect
from collections.abc import Callable
from typing import TypeAlias

from typedtensor._static import UNCHECKED_SHAPE, ArrayType, Bits, Dim, Shape, Unknown
from typedtensor.checker.diagnostics import SHAPE, Mistake
from typedtensor.checker.interpreter import sequences
from typedtensor.checker.interpreter.machine import Machine
from typedtensor.checker.libraries import arrays, data, shapes
from typedtensor.checker.libraries.numpy import contents, dtypes
from typedtensor.checker.sizes.symbolic import Size
from typedtensor.checker.values.kinds import (
    UNKNOWN,
    Array,
    Builtin,
    Call,
    Items,
    List,
    Many,
    OneOf,
    Provenance,
    Span,
    Value,
    elements,
    if_present,
    is_counted,
    is_tuple,
    number_kind,
    size_in,
)
from typedtensor.checker.values.properties import CPU, DENSE, WITHOUT_GRADIENT

Function: TypeAlias = Callable[..., Value]

# Keywords that change neither a shape nor a dtype, unless a rule takes them.
_NEUTRAL = frozenset(
    "assume_unique atol casting constant_values copy correction ddof device end_values equal_nan "
    "hermitian initial invert kind method mode nan neginf optimize order out posinf rcond rtol "
    "side sorter stable subok tol where".split()
)
_signature = functools.cache(inspect.signature)


class Undecided(Exception):
    """Raised by a rule that cannot tell. The call's result is unchecked."""


def builtin(name: str, function: Function) -> Builtin:
    return Builtin(name, functools.partial(run, name, function))


def run(name: str, function: Function, m: Machine, call: Call) -> Value:
    signature, given = _signature(function), (*call.args, *call.keywords.values())
    keywords = {
        key: value
        for key, value in call.keywords.items()
        if key not in _NEUTRAL or key in signature.parameters
    }
    try:
        bound = signature.bind(m, *call.args, **keywords)
    except TypeError:
        return Unknown(reason=f"no rule takes this call of {name}()")
    try:
        if call.more_keywords or not is_counted(tuple(bound.arguments.values())):
            raise Undecided
        result = contents.refined(m, name, call, function(m, *call.args, **keywords))
    except Undecided:
        m.surprises += 1  # it may have been a write
        reasons = (value.reason for value in given if isinstance(value, Unknown) and value.reason)
        result = Unknown(reason=next(reasons, f"the result of {name}() is not known here"))
    except Mistake as mistake:
        problem = mistake.message.replace("tensor", "array")
        raise Mistake(mistake.code, f"{name.strip('_')}(): {problem}") from None
    if type(result) is float:
        m.numpy_floats.add(result)
    if (out := call.keywords.get("out")) is not None:
        return out if isinstance(out, Array) else UNKNOWN
    operands = [o for value in given for o in _parts(value) if isinstance(o, (Array, Unknown))]
    for made in _parts(result):
        if isinstance(made, Array) and made.step is None:
            made.step = Provenance(name, m.place, operands)
    return result


def _parts(value: Value) -> Items:
    value = value.stored if isinstance(value, List) else value
    return elements(value) if is_tuple(value) else (value,)


def library(m: Machine) -> arrays.ArrayLibrary:
    return arrays.library_named(m, "numpy.ndarray")


def array(m: Machine, dtype: Bits, shape: Shape = UNCHECKED_SHAPE) -> Array:
    """A rule's result. `run` notes how it was made."""
    shape = arrays.with_fresh_sizes(shape)
    return Array(m.heap, library(m), ArrayType(WITHOUT_GRADIENT, DENSE, CPU, dtype, shape))


def array_or_scalar(m: Machine, dtype: Bits, shape: Shape) -> Array:
    """A NumPy scalar counts as a 0-d array. An element of an array of objects may be anything."""
    if may_be_0d(shape) and not dtypes.is_numeric(dtype):
        raise Undecided
    return array(m, dtype, shape)


def may_be_0d(shape: Shape) -> bool:
    return all(dim.variadic for dim in shape)


def is_sequence(value: Value) -> bool:
    is_list = isinstance(value, List) and value.kind == "list"
    return is_list or is_tuple(value) or isinstance(value, Span)


def converted(m: Machine, value: Value) -> Array:
    """`np.asarray(value)`."""
    value = if_present(value)
    if isinstance(value, Array) and value.library is library(m):
        return value
    found = ArrayType()
    if (kind := number_kind(value)) is not None:
        found = ArrayType(dtype=dtypes.asked(kind.__name__), shape=())
    elif isinstance(value, Array) or is_sequence(value):
        found = data.type_of(m, value, dtypes.OF_NUMBERS)
    return array(m, found.dtype, tuple(dim._replace(name=None) for dim in found.shape))


def operand(m: Machine, value: Value) -> Array:
    """As `converted`, for functions that a tensor, a data frame or the like may take over."""
    value = if_present(value)
    is_own = isinstance(value, Array) and value.library is library(m)
    if not (is_own or number_kind(value) or is_sequence(value)):
        raise Undecided
    return converted(m, value)


def each_converted(m: Machine, values: Value) -> Items:
    items = sequences.expanded(m.items_of(values))
    return tuple(
        item._replace(element=converted(m, item.element))
        if type(item) is Many
        else converted(m, item)
        for item in items
    )


def ranked(shape: Shape) -> Shape:
    if not shapes.has_rank(shape):
        raise Undecided
    return shape


def flag(value: Value) -> bool:
    if not isinstance(value, int):
        raise Undecided
    return bool(value)


def integer(value: Value) -> int:
    if type(value) is not int:
        raise Undecided
    return value


def integers(m: Machine, value: Value) -> tuple[int, ...]:
    """One constant int, or a sequence of them."""
    return tuple(map(integer, m.items_of(value) if is_sequence(value) else (value,)))


def count(value: Value) -> Size | None:
    """The size that an argument gives, if it must be an int."""
    return None if type(value) is OneOf else size_in(value)


def is_integer(value: Value) -> bool:
    if isinstance(value, Array):
        return not value.type.shape and dtypes.must_be(value.type.dtype, "iu")
    return number_kind(value) is int


def shape_argument(m: Machine, value: Value) -> Shape:
    """The shape that an int or a sequence of ints asks for."""
    if is_integer(value):
        return (Dim(size_in(value)),)
    if is_sequence(value) or (isinstance(value, Array) and len(value.type.shape) == 1):
        return shapes.from_sizes(m.items_of(value))
    return UNCHECKED_SHAPE


def position(shape: Shape, axis: Value) -> int:
    """The entry of `shape` that is this axis."""
    index = integer(axis)
    if not shapes.has_rank(shape[: index + 1] if index >= 0 else shape[index:]):
        raise Undecided
    require(-len(shape) <= index < len(shape), f"shape {shapes.text(shape)} has no axis {index}")
    return index % len(shape)


def spliced(shape: Shape, index: int, dims: Shape) -> Shape:
    return (*shape[:index], *dims, *shape[index + 1 :])


def flat(shape: Shape) -> Shape:
    return (Dim(shapes.element_count(shape)),)


def along(shape: Shape, axis: Value) -> tuple[Shape, int]:
    """The shape and the entry that `axis` means, where None flattens the array first."""
    shape = flat(shape) if axis is None or not shape else shape
    return shape, 0 if axis is None else position(shape, axis)


def broadcast(m: Machine, *operands: Array) -> Shape:
    shaped = [operand for operand in operands if operand.type.shape]
    if len(shaped) < 2:
        return shaped[0].type.shape if shaped else ()
    shape = shapes.infer(m, "add", *shaped[:2])
    return broadcast(m, shapes.operand(m, shape), *shaped[2:])


def broadcast_into(m: Machine, target: Shape, source: Array) -> None:
    shapes.apply(m, "Tensor.__iadd__", shapes.operand(m, target), source)


def require(condition: object, problem: str) -> None:
    if not condition:
        raise Mistake(SHAPE, problem)


def require_rank(shape: Shape, least: int, most: int | None = None) -> None:
    fixed = sum(not dim.variadic for dim in shape)
    wanted = (
        f"at least {least}" if most is None else least if least == most else f"{least} to {most}"
    )
    fits = (fixed >= least or fixed < len(shape)) and (most is None or fixed <= most)
    require(fits, f"needs an array of {wanted} dims, not shape {shapes.text(shape)}")
