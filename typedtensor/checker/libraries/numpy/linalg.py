"""NumPy's products, `np.linalg` and `np.fft`."""

from __future__ import annotations

import functools
from collections.abc import Callable

from typedtensor._static import Bits, Dim, Shape
from typedtensor.checker.interpreter import sequences
from typedtensor.checker.interpreter.machine import Machine
from typedtensor.checker.libraries import shapes
from typedtensor.checker.libraries.numpy import dtypes, manipulation, reductions, rules
from typedtensor.checker.libraries.numpy.dtypes import INT64, DType
from typedtensor.checker.libraries.numpy.rules import Function, Undecided
from typedtensor.checker.sizes import symbolic
from typedtensor.checker.values import properties
from typedtensor.checker.values.kinds import SOME_INT, Array, Record, Value, is_counted, is_tuple

_Cast = Callable[[DType], DType]


def _product(m: Machine, shape: Shape, *operands: Array) -> Array:
    return rules.array_or_scalar(m, dtypes.promoted(*(o.type.dtype for o in operands)), shape)


def _matmul(m: Machine, x1: Value, x2: Value, /) -> Value:
    a, b = rules.operand(m, x1), rules.operand(m, x2)
    return _product(m, shapes.infer(m, "matmul", a, b), a, b)


def _contraction(axis: int, m: Machine, a: Value, b: Value) -> Array:
    """Sums over the last axis of `a` and one of `b`. A scalar just multiplies."""
    x, y = rules.operand(m, a), rules.operand(m, b)
    left, right = x.type.shape, y.type.shape
    if not left or not right:
        return _product(m, left or right, x, y)
    axis = -1 if len(right) == 1 and shapes.has_rank(right) else axis
    i, j = rules.position(left, -1), rules.position(right, axis)
    sizes = shapes.size_of(left[i]), shapes.size_of(right[j])
    rules.require(
        not shapes.differ(m, *sizes),
        f"axis -1 of {shapes.text(left)} must match axis {axis} of {shapes.text(right)}\n"
        f"  sizes {' and '.join(shapes.distinct_texts(*sizes))} differ",
    )
    return _product(m, shapes.chained(left[:i], rules.spliced(right, j, ())), x, y)


def _multi_dot(m: Machine, arrays: Value) -> Value:
    items = m.items_of(arrays)
    if not is_counted(items) or len(items) < 2:
        raise Undecided
    return functools.reduce(functools.partial(_contraction, -2, m), items)


def _outer(m: Machine, a: Value, b: Value) -> Value:
    x, y = rules.converted(m, a), rules.converted(m, b)
    return _product(m, rules.flat(x.type.shape) + rules.flat(y.type.shape), x, y)


def _vdot(m: Machine, a: Value, b: Value, /) -> Value:
    x, y = (rules.converted(m, value).type for value in (a, b))
    return _contraction(-1, m, *(rules.array(m, t.dtype, rules.flat(t.shape)) for t in (x, y)))


def _kron(m: Machine, a: Value, b: Value) -> Value:
    x, y = rules.operand(m, a), rules.operand(m, b)
    return _product(m, shapes.infer(m, "kron", x, y), x, y)


def _cross(m: Machine, a: Value, b: Value) -> Value:
    x, y = rules.converted(m, a), rules.converted(m, b)
    if any(o.type.shape[-1:] != (Dim(3),) for o in (x, y)):
        raise Undecided
    return _product(m, rules.broadcast(m, x, y), x, y)


def _tensordot(m: Machine, a: Value, b: Value, axes: Value = 2) -> Value:
    x, y = rules.converted(m, a), rules.converted(m, b)
    left, right = rules.ranked(x.type.shape), rules.ranked(y.type.shape)
    if type(axes) is int and 0 <= axes <= sequences.MAX_EXPANDED:
        axes = tuple(range(-axes, 0)), tuple(range(axes))
    if not rules.is_sequence(axes) or len(sides := m.items_of(axes)) != 2:
        raise Undecided
    first, second = (
        [rules.position(shape, axis) for axis in rules.integers(m, side)]
        for shape, side in zip((left, right), sides, strict=True)
    )
    problem = f"the summed axes of {shapes.text(left)} and {shapes.text(right)} do not match"
    rules.require(len(first) == len(second), problem)
    for i, j in zip(first, second, strict=True):
        sizes = shapes.size_of(left[i]), shapes.size_of(right[j])
        rules.require(not shapes.differ(m, *sizes), problem)
    kept = [dim for i, dim in enumerate(left) if i not in first]
    return _product(m, (*kept, *(dim for j, dim in enumerate(right) if j not in second)), x, y)


def _einsum(m: Machine, subscripts: Value, /, *values: Value, dtype: Value = None) -> Value:
    if not isinstance(subscripts, str) or not values or not is_counted(values):
        raise Undecided
    operands = [rules.converted(m, value) for value in values]
    common = dtypes.promoted(*(operand.type.dtype for operand in operands))
    shape = shapes.infer(m, "einsum", subscripts, *operands)
    return rules.array_or_scalar(m, dtypes.asked(dtype, common), shape)


def _trace(m: Machine, a: Value, offset: Value = 0, axis1: Value = 0, axis2: Value = 1) -> Value:
    dtype, shape = manipulation.diagonal(m, a, offset, axis1, axis2).type[3:]
    shape = reductions.reduced(m, shape, -1, False)
    return rules.array_or_scalar(m, dtypes.mapped(dtypes.as_sum, dtype), shape)


def _convolve(m: Machine, a: Value, v: Value, mode: Value) -> Value:
    x, y = rules.converted(m, a), rules.converted(m, v)
    for operand in (x, y):
        rules.require_rank(operand.type.shape, 0, 1)
    sizes = [shapes.element_count(operand.type.shape) for operand in (x, y)]
    longer, shorter = (symbolic.calculate(extreme, *sizes) for extreme in ("max", "min"))
    lengths: dict[Value, symbolic.Size | None] = {
        "full": symbolic.calculate("-", symbolic.calculate("+", *sizes), 1),
        "same": longer,
        "valid": symbolic.calculate("+", symbolic.calculate("-", longer, shorter), 1),
    }
    return _product(m, (Dim(lengths.get(mode) if isinstance(mode, str) else None),), x, y)


def _norm(
    m: Machine, x: Value, ord: Value = None, axis: Value = None, keepdims: Value = False
) -> Value:
    own, shape = rules.converted(m, x).type[3:]
    dtype = dtypes.mapped(dtypes.as_real_float, own)
    return rules.array_or_scalar(m, dtype, reductions.reduced(m, shape, axis, keepdims))


def _results(
    m: Machine, operation: str, a: Value, casts: dict[str, _Cast | None], **keywords: Value
) -> Value:
    """Runs the native rule of the same name. A result with no cast may be real or complex."""
    matrix = rules.converted(m, a)
    own = dtypes.mapped(dtypes.as_float64, matrix.type.dtype)

    def dtype(cast: _Cast | None) -> Bits:
        return dtypes.mapped(cast, own) if cast else own | dtypes.mapped(dtypes.as_complex, own)

    found = shapes.apply(m, f"linalg.{operation}", matrix, **keywords)
    parts = found if is_tuple(found) else (found,) * len(casts)
    made = [
        rules.array(m, dtype(cast), *([part.type.shape] if isinstance(part, Array) else []))
        for cast, part in zip(casts.values(), parts, strict=True)
    ]
    return made[0] if len(made) == 1 else Record.of(list(casts), made)


def _of_matrix(
    operation: str,
    casts: dict[str, _Cast | None],
    m: Machine,
    a: Value,
    *,
    UPLO: Value = "L",
    upper: Value = False,
) -> Value:
    return _results(m, operation, a, casts)


def _svd(m: Machine, a: Value, full_matrices: Value = True, compute_uv: Value = True) -> Value:
    if not rules.flag(compute_uv):
        return _results(m, "svdvals", a, {"S": dtypes.as_real})
    casts: dict[str, _Cast | None] = {"U": dtypes.same, "S": dtypes.as_real, "Vh": dtypes.same}
    return _results(m, "svd", a, casts, full_matrices=rules.flag(full_matrices))


def _qr(m: Machine, a: Value, mode: Value = "reduced") -> Value:
    if mode not in ("reduced", "complete"):
        raise Undecided
    return _results(m, "qr", a, {"Q": dtypes.same, "R": dtypes.same}, mode=mode)


def _solved(*operands: Array) -> Bits:
    return dtypes.promoted(*(dtypes.mapped(dtypes.as_float64, o.type.dtype) for o in operands))


def _solve(m: Machine, a: Value, b: Value) -> Value:
    """Only a `b` of one dim is a vector, so the shapes are those of `inv(a) @ b`."""
    x, y = rules.converted(m, a), rules.converted(m, b)
    inverse = shapes.operand(m, shapes.infer(m, "linalg.inv", x))
    return rules.array(m, _solved(x, y), shapes.infer(m, "matmul", inverse, y))


def _lstsq(m: Machine, a: Value, b: Value, rcond: Value = None) -> Value:
    x, y = rules.converted(m, a), rules.converted(m, b)
    rules.require_rank(x.type.shape, 2, 2)
    rules.require_rank(y.type.shape, 1, 2)
    transposed = shapes.operand(m, rules.ranked(x.type.shape)[::-1])
    dtype = _solved(x, y)
    real = dtypes.mapped(dtypes.as_real, dtype)
    return (
        rules.array(m, dtype, shapes.infer(m, "matmul", transposed, y)),
        rules.array(m, real, (Dim(None),)),
        rules.array(m, properties.INTEGER, ()),
        rules.array(m, real, shapes.infer(m, "linalg.svdvals", x)),
    )


def _matrix_power(m: Machine, a: Value, n: Value) -> Value:
    matrix = rules.converted(m, a)
    dtype = matrix.type.dtype | (0 if type(n) is int and n >= 0 else _solved(matrix))
    return rules.array(m, properties.possible(dtype), shapes.infer(m, "linalg.inv", matrix))


def _matrix_rank(m: Machine, A: Value, tol: Value = None) -> Value:
    shape = rules.ranked(rules.converted(m, A).type.shape)
    return rules.array(m, INT64, shape[:-2]) if len(shape) > 1 else SOME_INT


def _transformed(m: Machine, name: str, a: Value, lengths: Value, axes: Value) -> Value:
    array = rules.converted(m, a)
    dtype = dtypes.mapped(dtypes.as_complex, array.type.dtype)
    if name.startswith("irfft"):
        dtype = dtypes.mapped(dtypes.as_real, dtype) | (array.type.dtype & properties.FLOAT)
    source = shapes.operand(m, array.type.shape, array.step)
    return rules.array(m, dtype, shapes.infer(m, f"fft.{name}", source, lengths, axes))


def _fft(
    name: str, m: Machine, a: Value, n: Value = None, axis: Value = -1, norm: Value = None
) -> Value:
    return _transformed(m, name, a, n, rules.integer(axis))


def _fftn(
    name: str, m: Machine, a: Value, s: Value = None, axes: Value = None, norm: Value = None
) -> Value:
    axes = (-2, -1) if axes is None and name.endswith("2") else axes
    if axes is not None and len(set(axes := rules.integers(m, axes))) < len(axes):
        raise Undecided  # NumPy transforms such an axis twice
    return _transformed(m, name, a, s, axes)


def _frequencies(name: str, m: Machine, n: Value, d: Value = 1.0) -> Value:
    size = rules.count(n)
    half = symbolic.calculate("+", symbolic.calculate("//", size, 2), 1)
    return rules.array(m, dtypes.FLOAT64, (Dim(half if name == "rfftfreq" else size),))


_OF_MATRICES: dict[str, dict[str, _Cast | None]] = {
    **{name: {"": dtypes.same} for name in ("inv", "pinv", "cholesky", "det")},
    **{name: {"": dtypes.as_real} for name in ("eigvalsh", "svdvals")},
    "eigvals": {"": None},
    "eig": {"eigenvalues": None, "eigenvectors": None},
    "eigh": {"eigenvalues": dtypes.as_real, "eigenvectors": dtypes.same},
    "slogdet": {"sign": dtypes.same, "logabsdet": dtypes.as_real},
}
_TRANSFORMS = ("fft", "ifft", "rfft", "irfft")

FUNCTIONS: dict[str, Function] = {
    **dict.fromkeys(("matmul", "linalg.matmul"), _matmul),
    "dot": functools.partial(_contraction, -2),
    "inner": functools.partial(_contraction, -1),
    "outer": _outer,
    "vdot": _vdot,
    "kron": _kron,
    "cross": _cross,
    "tensordot": _tensordot,
    "einsum": _einsum,
    "trace": _trace,
    "convolve": lambda m, a, v, mode="full": _convolve(m, a, v, mode),
    "correlate": lambda m, a, v, mode="valid": _convolve(m, a, v, mode),
    **{f"linalg.{n}": functools.partial(_of_matrix, n, c) for n, c in _OF_MATRICES.items()},
    "linalg.multi_dot": _multi_dot,
    "linalg.norm": _norm,
    "linalg.svd": _svd,
    "linalg.qr": _qr,
    "linalg.solve": _solve,
    "linalg.lstsq": _lstsq,
    "linalg.matrix_power": _matrix_power,
    "linalg.matrix_rank": _matrix_rank,
    **{f"fft.{name}": functools.partial(_fft, name) for name in _TRANSFORMS},
    **{f"fft.{t}{n}": functools.partial(_fftn, t + n) for t in _TRANSFORMS for n in "2n"},
    **{f"fft.{name}": functools.partial(_frequencies, name) for name in ("fftfreq", "rfftfreq")},
}
