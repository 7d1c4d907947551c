"""Prepares a subscript for the native rule, which takes a symbolic bound to be within its axis."""

from __future__ import annotations

from typedtensor._static import Dim
from typedtensor.checker.interpreter.machine import Machine
from typedtensor.checker.libraries import arrays, data
from typedtensor.checker.sizes import symbolic
from typedtensor.checker.sizes.symbolic import Origin, Polynomial, Size
from typedtensor.checker.values import properties
from typedtensor.checker.values.kinds import (
    SOME_INT,
    UNKNOWN,
    Array,
    List,
    Span,
    Value,
    is_counted,
    is_size,
    is_tuple,
    size_in,
)

OPERATIONS = ("Tensor.__getitem__", "Tensor.__setitem__")

_LARGE = 2**64  # a size beside which constants do not count
_OF_ARRAYS = frozenset((Origin.DECLARED, Origin.OBSERVED, Origin.OPAQUE, Origin.DATA))


def prepared(m: Machine, library: arrays.ArrayLibrary, array: Value, key: Value) -> Value:
    parts = key if is_tuple(key) else (key,)
    if not is_counted(parts):
        return UNKNOWN
    shape = array.type.shape if isinstance(array, Array) else ()
    parts = tuple(_as_index(m, library, part) for part in parts)
    if not any(type(part) is slice and part != slice(None) for part in parts):
        return parts
    return tuple(
        _slice(m, part, dim, shape) if type(part) is slice else part
        for part, dim in zip(parts, _dims_under(parts, shape), strict=True)
    )


def _as_index(m: Machine, library: arrays.ArrayLibrary, part: Value) -> Value:
    """A list, or another library's array, indexes as an array of its values does."""
    is_foreign = isinstance(part, Array) and part.library is not library
    if is_foreign or is_tuple(part) or isinstance(part, (List, Span)):
        declared = data.type_of(m, part)
        if not properties.must_be(declared.dtype, properties.INTEGER | properties.DTYPE["bool"]):
            return UNKNOWN
        dtype = (
            properties.DTYPE["int64"]
            if properties.must_be(declared.dtype, properties.INTEGER)
            else declared.dtype
        )
        return library.make(m, declared._replace(dtype=dtype), "index")
    return part


def _dims_under(parts: tuple[Value, ...], shape: tuple[Dim, ...]) -> list[Dim | None]:
    """The dim that each part applies to, where that can be told."""

    def from_front(parts: tuple[Value, ...], shape: tuple[Dim, ...]) -> list[Dim | None]:
        found: list[Dim | None] = []
        for part in parts:
            index = part.type if isinstance(part, Array) else None
            is_wide_mask = (
                index and index.dtype & properties.DTYPE["bool"] and len(index.shape) != 1
            )
            if part is ... or is_wide_mask or (shape and shape[0].variadic):
                shape = ()
            found.append(shape[0] if shape and part is not None else None)
            shape = shape if part is None else shape[1:]
        return found

    front = from_front(parts, shape)
    back = (
        from_front(parts[::-1], shape[::-1])[::-1] if any(part is ... for part in parts) else front
    )
    return [a or b for a, b in zip(front, back, strict=True)]


def _slice(m: Machine, key: slice, dim: Dim | None, shape: tuple[Dim, ...]) -> slice:
    start, stop, step = (_bound(m, part, shape) for part in (key.start, key.stop, key.step))
    size = dim.size if dim else None
    if type(size) is int or (step is not None and not (type(step) is int and step > 0)):
        return slice(start, stop, step)
    # `x[:512]` and `x[-limit:]` keep the whole of an axis that is shorter than that.
    if is_size(stop) and not _is_negative(stop):
        stop = _at_most(stop, size)
    if is_size(start) and _is_negative(start) and stop is None:
        start = symbolic.calculate("-", 0, _at_most(symbolic.add(0, start, -1), size))
    return slice(start, stop, step)


def _at_most(bound: Size, size: object) -> Size:
    """A bound that was read from an array is taken to lie within the axis. A limit may not."""
    is_limit = (
        bound > 1 if isinstance(bound, int) else symbolic.origins_of(bound).isdisjoint(_OF_ARRAYS)
    )
    if not is_limit:
        return bound
    if not is_size(size):
        return symbolic.fresh()
    is_given = symbolic.origins_of(size).isdisjoint(_OF_ARRAYS)
    if (is_given and not isinstance(bound, int)) or symbolic.variables_in(
        size
    ) & symbolic.variables_in(bound):
        return bound
    return symbolic.function_of("min", size, bound, origin=Origin.OPAQUE)


def _is_negative(bound: Size) -> bool:
    return bound < 0 if isinstance(bound, int) else max(bound.terms.values()) < 0


def _bound(m: Machine, value: Value, shape: tuple[Dim, ...]) -> Value:
    if value is None:
        return None
    size = size_in(value)
    return SOME_INT if size is None or _hides_sign(m, size, shape) else size


def _hides_sign(m: Machine, bound: Size, shape: tuple[Dim, ...]) -> bool:
    """The rules count a bound from the end if all its terms are negative, and only then."""
    if not isinstance(bound, Polynomial):
        return False
    if bound in m.evidence.negated:
        return True
    from_end, variables = _is_negative(bound), symbolic.variables_in(bound)
    sample = symbolic.substitute(bound, dict.fromkeys(variables, _LARGE))
    if len(variables) == 1 and isinstance(sample, int) and sample:
        return (sample < 0) != from_end
    if any(atom.parts and _leads_with_minus(atom.parts[0]) for atom in symbolic.atoms_in(bound)):
        return True
    is_minus_size = any(dim.size == symbolic.add(0, bound, -1) for dim in shape)
    return not from_end and (is_minus_size or _leads_with_minus(bound))


def _leads_with_minus(bound: Size) -> bool:
    """`-(k-1)` does and `512-n` does not, and their forms cannot be told apart."""
    terms = symbolic.terms_of(bound)
    degree = max(map(len, terms))
    return all(count < 0 for term, count in terms.items() if len(term) == degree)
