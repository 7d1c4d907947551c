"""Casts a call's operands as PyTorch does, after which our rules give the result's dtype."""

from __future__ import annotations

import functools

from typedtensor._casts.autocast import LOWERED, WIDENED
from typedtensor._casts.families import ANY_THIRD
from typedtensor._static import Bits, Choice
from typedtensor.checker import diagnostics
from typedtensor.checker.diagnostics import Mistake
from typedtensor.checker.interpreter.machine import Machine
from typedtensor.checker.libraries import arrays, defaults
from typedtensor.checker.libraries.torch import families, operands, promotion
from typedtensor.checker.libraries.torch.promotion import BOOL, HALVES
from typedtensor.checker.values import notation, properties
from typedtensor.checker.values.kinds import Array, Call, Value, is_anything, number_kind
from typedtensor.checker.values.properties import DTYPE, FLOAT

FLOAT32 = DTYPE["float32"]
_DEVICES = {"cpu": properties.CPU, "cuda": properties.ANY_CUDA}


def promoted(m: Machine, op: str, call: Call, in_place: bool) -> Call:
    if op in families.ELEMENTWISE:
        return _elementwise(m, op, call, in_place)
    if op in families.COMBINING or op in families.FLOATING:
        tensors: list[Value] = [*operands.tensors_in(call)]
        if op in families.COMBINING:
            listed = operands.leaves(call.args[: 1 + op.endswith(("loss", "outer", "kron"))])
            tensors += filter(is_anything, listed)
        if not tensors:
            return call
        is_loss = op.endswith(("loss", "dist", "div"))
        dtype = promotion.common(tensors, FLOAT32) if is_loss else promotion.joined(tensors)
        dtype = _written(m, op, call, _as_float(m, op, call, dtype), in_place)
        if op == "huber_loss" and isinstance(first := tensors[0], Array):
            dtype = properties.either(dtype, first.type.dtype)  # its reductions do not promote
        sorter = call.keywords.get("sorter")
        return operands.with_tensors(
            m, call, lambda x: x if x is sorter else operands.cast(m, x, dtype)
        )
    first = call.argument(0, "input")
    if op in families.SCALED:
        scales = {key: True for key in ("alpha", "beta") if number_kind(call.keywords.get(key))}
        return call._replace(keywords={**call.keywords, **scales})
    if op in families.FOLLOWING and isinstance(first, Array):
        return operands.with_tensors(m, call, lambda x: operands.cast(m, x, first.type.dtype))
    if op in ANY_THIRD and isinstance(first, Array):
        if isinstance(third := call.argument(2, ANY_THIRD[op]), Array):
            call = operands.with_argument(
                call, 2, ANY_THIRD[op], operands.cast(m, third, first.type.dtype)
            )
        return call
    bias = call.argument(2, "bias") if op == "linear" else None
    if isinstance(bias, Array) and isinstance(first, Array) and not bias.type.shape:
        return operands.with_argument(call, 2, "bias", operands.cast(m, bias, first.type.dtype))
    if op in ("cross_entropy", "binary_cross_entropy_with_logits"):
        return _with_soft_target(m, op, call)
    if op in families.NORMS and isinstance(first, Array) and first.type.dtype & HALVES:
        own = first.type.dtype
        return operands.with_tensors(
            m, call, lambda x: operands.cast(m, x, own) if x.type.dtype & FLOAT32 else x
        )
    return _filling(m, op, call) if op in families.FILLING else call


def _elementwise(m: Machine, op: str, call: Call, in_place: bool) -> Call:
    skipped = int(op == "where" and "condition" not in call.keywords)
    named = {k: v for k, v in call.keywords.items() if k not in families.NOT_PROMOTED}
    given = [
        value
        for value in operands.leaves((*call.args[skipped:], *named.values()))
        if value is not None
    ]
    if not given:
        return call
    if op == "sub" and any(isinstance(x, Array) and x.type.dtype == BOOL for x in given):
        advice = "cast it with .float(), or invert a mask with ~"
        raise Mistake(diagnostics.DTYPE, f"sub(): takes no bool tensor; {advice}")
    dtype = _as_float(m, op, call, promotion.common(given, defaults.dtype(m)))
    dtype = _written(m, op, call, dtype, in_place)
    has_tensor = any(isinstance(value, Array) for value in given)

    def cast(value: Value) -> Value:
        if isinstance(value, Array):
            return operands.cast(m, value, dtype)
        if not number_kind(value):
            return value
        if has_tensor:
            return True  # it fits any dtype
        library = arrays.library_named(m, "torch.Tensor")
        return library.make(m, operands.NUMBER._replace(dtype=dtype), "number")

    rest = operands.with_leaves(m, Call(call.args[skipped:], named), cast)
    scales = {key: True for key in ("alpha", "value") if key in call.keywords}
    keywords = {**call.keywords, **rest.keywords, **scales}
    return Call(call.args[:skipped] + rest.args, keywords, call.more_keywords)


def _with_soft_target(m: Machine, op: str, call: Call) -> Call:
    """Probabilities are promoted with the scores, and class indices are not."""
    scores, target = call.argument(0, "input"), call.argument(1, "target")
    if not isinstance(scores, Array) or not isinstance(target, Array):
        return call
    if op != "cross_entropy" and properties.must_be(target.type.dtype, promotion.INTEGRAL):
        given = notation.property_text("dtype", target.type.dtype)
        raise Mistake(
            diagnostics.DTYPE, f"{op}(): 'target' must be float, not {given}; use float()"
        )
    if not scores.type.dtype & FLOAT or not target.type.dtype & FLOAT:
        return call
    floats = [operands.cast(m, x, x.type.dtype & FLOAT) for x in operands.tensors_in(call)]
    dtype = promotion.joined(floats)
    if (
        op != "cross_entropy"
        or not properties.must_be(target.type.dtype, FLOAT)
        or not all(x.type.shape for x in floats)
    ):
        dtype = functools.reduce(properties.either, (x.type.dtype for x in floats[:2]), dtype)

    def cast(x: Array) -> Array:
        return x if x is target and x.type.dtype & ~FLOAT else operands.cast(m, x, dtype)

    return operands.with_tensors(m, call, cast)


def _as_float(m: Machine, op: str, call: Call, dtype: Bits) -> Bits:
    if op in families.FLOATING and call.keywords.get("rounding_mode") is None:
        return promotion.floating(dtype, defaults.dtype(m))
    return dtype


def _written(m: Machine, op: str, call: Call, dtype: Bits, in_place: bool) -> Bits:
    """The dtype that the result has. In place it is cast, but never to a lower kind."""
    destination = call.argument(0)
    if not in_place or not isinstance(destination, Array):
        return dtype
    own = destination.type.dtype
    if op not in families.COMPARISONS and not properties.may_be(dtype, promotion.writable(own)):
        result, held = (notation.property_text("dtype", bits) for bits in (dtype, own))
        raise Mistake(
            diagnostics.DTYPE,
            f"{op}_(): the result is {result}, which cannot be written in place into {held}; "
            "use the form that returns a new tensor",
        )
    return own


def _filling(m: Machine, op: str, call: Call) -> Call:
    position, name = _FILL_VALUES[op]
    first, value = call.argument(0, "input"), call.argument(position, name)
    if op == "full" and call.keyword("dtype") is None:
        dtype = Choice("dtype", promotion.common([value], defaults.dtype(m)))
        call = call._replace(keywords={**call.keywords, "dtype": dtype})
    if number_kind(value):
        return operands.with_argument(call, position, name, True)
    if isinstance(value, Array) and isinstance(first, Array) and op != "scatter":
        return operands.with_argument(
            call, position, name, operands.cast(m, value, first.type.dtype)
        )
    return call


_FILL_VALUES = {
    **dict.fromkeys(("masked_fill", "setitem", "threshold"), (2, "value")),
    **dict.fromkeys(("index_fill", "pad", "scatter"), (3, "value")),
    "fill": (1, "value"),
    "hardtanh": (1, "min_val"),
    **dict.fromkeys(("full", "full_like"), (1, "fill_value")),
    "new_full": (2, "fill_value"),
}


def autocast(m: Machine, op: str, name: str, call: Call) -> Call:
    """The operands as autocast leaves them. Its mode is a device and a dtype, or is not known."""
    mode = m.modes["autocast"]
    lowering = [bits for kind, bits in _DEVICES.items() if op in LOWERED[kind]]
    is_lowered = bool(lowering)
    if not is_lowered and not (
        any(op in widened for widened in WIDENED.values())
        or op.endswith("loss")
        or "entropy" in op
        or name.startswith(("linalg", "fft"))
    ):
        return call
    device, dtype = mode if type(mode) is tuple else (properties.ANY_VALUE, HALVES)
    eligible = FLOAT & ~DTYPE["float64"]

    def cast(array: Array) -> Array:
        own = array.type.dtype
        if not own & eligible or not properties.may_be(array.type.device, device):
            return array
        # `einsum` is lowered only where it makes a matrix product.
        is_certain = is_lowered and properties.must_be(device, sum(lowering)) and op != "einsum"
        if is_certain and properties.must_be(array.type.device, device):
            return operands.cast(m, array, properties.possible(own) & ~eligible | dtype)
        return operands.cast(m, array, properties.either(own, dtype if is_lowered else FLOAT32))

    return operands.with_tensors(m, call, cast)
