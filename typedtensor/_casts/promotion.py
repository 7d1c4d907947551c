"""The casts with which an operation takes the dtypes that PyTorch's does, and gives its result."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from typedtensor import _promotion, _properties
from typedtensor._casts import families
from typedtensor._casts.plans import Argument, Cast, Plan, casts_to, dtypes_in, mask_of
from typedtensor._promotion import NUMBER, WITH_DIMS, ZERO_DIM, kind_of
from typedtensor._properties import DTYPES, bfloat16, dtype, float16, float32, float64, int64, uint8

_PLAIN = mask_of(*DTYPES[: DTYPES.index(_properties.complex128) + 1])
_HALVES = (float16, bfloat16)
_BOOL, _INTEGER, _FLOAT, _COMPLEX = range(4)
_INTEGRAL = mask_of(*(each for each in dtypes_in(_PLAIN) if kind_of(each) < _FLOAT))

# An int that does not fit their integer dtype wraps around. The other operations refuse it.
_WRAPPING = (
    families.COMPARISONS
    | families.BITWISE
    | families.words("add sub mul floor_divide remainder fmod")
)
# The arguments in which uint8 stands for a mask.
_MASKS = ("condition", "key", "indices")


def decide(name: str, taken: int, given: list[Any]) -> Plan:
    op, arguments = name.strip("_"), [Argument(*fields) for fields in given]
    if any((each.with_dims | each.zero_dim) & ~_PLAIN for each in arguments):
        return Plan()
    operands = [each for each in arguments if each.is_operand or each.number >= 0]
    named = {each.name: each for each in arguments}
    if op in families.ELEMENTWISE or (op in ("max", "min", "inner") and _is_pair(op, operands)):
        plan = _elementwise(op, arguments, operands)
    elif op in ("margin_ranking_loss", "poisson_nll_loss", "multilabel_soft_margin_loss"):
        # Their targets are promoted too, though they are not operands.
        plan = _combining(op, arguments, arguments)
    elif op in families.COMBINING or op in families.FLOATING or _only_multiplies(op, named):
        plan = _combining(op, arguments, operands)
    elif op in ("cross_entropy", "binary_cross_entropy_with_logits"):
        plan = _with_soft_target(op, arguments, named["target"])
    elif op in ("matrix_rank", "pinv"):
        plan = Plan(casts_to(float64, arguments[1:], _INTEGRAL))
    elif op == "ldexp":
        floats = [each for each in _standings(arguments) if kind_of(each[1]) >= _FLOAT]
        common = _promotion.common_dtype(floats or [(NUMBER, _promotion.get_default_dtype())])
        plan = Plan(
            casts_to(common, arguments[:1])
            + casts_to(common, arguments[1:], ~_INTEGRAL | mask_of(_properties.bool))
        )
    elif op == "square":
        plan = Plan(casts_to(int64, operands, mask_of(_properties.bool)))
    else:
        plan = _following(op, arguments, operands)
    if op in ("where", "getitem", "setitem", "index_put"):
        masks = [each for each in arguments if each.name in _MASKS]
        return plan._replace(casts=plan.casts + casts_to(_properties.bool, masks, mask_of(uint8)))
    return plan


def _is_pair(op: str, operands: list[Argument]) -> bool:
    """Whether it is the elementwise form. That of `inner` has a 0-d operand."""
    return len(operands) == 2 and (op != "inner" or any(each.zero_dim for each in operands))


def _only_multiplies(op: str, named: dict[str, Argument]) -> bool:
    return op == "einsum" and not families.contracts(named["equation"].text or "")


def _standings(arguments: list[Argument]) -> Iterator[tuple[int, dtype]]:
    for each in arguments:
        yield from ((WITH_DIMS, own) for own in dtypes_in(each.with_dims))
        yield from ((ZERO_DIM, own) for own in dtypes_in(each.zero_dim))
        if each.number >= 0:
            yield NUMBER, _promotion.dtype_of_number(each.number)


def _as_float(op: str, arguments: list[Argument], common: dtype) -> dtype:
    rounds = any(each.name == "rounding_mode" for each in arguments)
    is_widened = op in families.FLOATING and not rounds and kind_of(common) < _FLOAT
    return _promotion.get_default_dtype() if is_widened else common


def _moves_scalars(arguments: list[Argument]) -> bool:
    on_cpu = 1 << _properties.DEVICES.index(_properties.device("cpu"))
    has_scalar = any(each.zero_dim and each.devices == on_cpu for each in arguments)
    return has_scalar and any(each.devices & ~on_cpu for each in arguments)


def _numbers_cast(target: dtype, arguments: list[Argument], wraps: bool) -> tuple[Cast, ...]:
    """Makes numbers fit a bool or integer dtype: a float loses its fraction."""
    kind = kind_of(target)
    if kind >= _FLOAT:
        return ()
    return tuple(
        Cast(each.position, 0, target if wraps or kind == _BOOL else int64)
        for each in arguments
        if kind < each.number < _COMPLEX or (wraps and each.number == kind == _INTEGER)
    )


def _elementwise(op: str, arguments: list[Argument], operands: list[Argument]) -> Plan:
    promoted = [each for each in operands if each.name not in families.NOT_PROMOTED]
    standings = list(_standings(promoted))
    if not standings or (op == "sub" and any(own is _properties.bool for _, own in standings)):
        return Plan()
    common = _as_float(op, arguments, _promotion.common_dtype(standings))
    moves = _moves_scalars(arguments)
    if (
        common in _HALVES
        and op in ("mul", "div")
        and {(ZERO_DIM, float32), (ZERO_DIM, float64)} & {*standings}
    ):
        # A factor such as a loss scale may be too large for the result's dtype.
        return Plan(casts_to(float32, promoted), Cast(0, mask_of(float32), common), moves)
    if common in _HALVES and op == "where" and any(each.devices for each in promoted):
        # A number that is too large becomes an infinity.
        rounded = (Cast(each.position, 0, common) for each in promoted if each.number >= 0)
        return Plan((*casts_to(common, promoted), *rounded), None, moves)
    scales = [each for each in operands if each.name == "value"]
    numbers = _numbers_cast(common, promoted if op in _WRAPPING else scales, op in _WRAPPING)
    return Plan(casts_to(common, promoted) + numbers, None, moves)


def _combining(op: str, arguments: list[Argument], operands: list[Argument]) -> Plan:
    tensors = [each for each in operands if each.devices]
    if not tensors:
        return Plan()
    is_loss = op.endswith(("loss", "dist", "div"))
    standings = (
        (standing if is_loss or standing == NUMBER else WITH_DIMS, own)
        for standing, own in _standings(operands if op in families.SEARCHING else tensors)
    )
    common = _as_float(op, arguments, _promotion.common_dtype(standings))
    scales = operands if op in families.SCALED else []
    return Plan(casts_to(common, tensors) + _numbers_cast(common, scales, wraps=True))


def _with_soft_target(op: str, arguments: list[Argument], target: Argument) -> Plan:
    """Probabilities are promoted with the scores, and class indices are not."""
    if (target.with_dims | target.zero_dim) & _INTEGRAL:
        return Plan()
    tensors = [each for each in arguments if each.devices]
    common = _promotion.common_dtype(_standings(tensors))
    if op == "cross_entropy" or common is target.dtypes[0]:
        return Plan(casts_to(common, tensors))
    return Plan(casts_to(common, tensors), Cast(0, mask_of(common), target.dtypes[0]))


def _following(op: str, arguments: list[Argument], operands: list[Argument]) -> Plan:
    """For the operations whose first tensor, or whose `dtype`, decides the dtype."""
    asked = [DTYPES[each.asked] for each in arguments if each.asked >= 0]
    deciding = asked or [own for each in arguments[:1] for own in each.dtypes]
    if not deciding:
        return Plan()
    own, others = deciding[0], [each for each in arguments[1:] if each.devices]
    scalars = [each for each in others if each.is_operand and each.zero_dim]
    if op in families.FILLING:
        values = [] if op == "scatter" else [each for each in others if each.is_operand]
        casts = casts_to(own, values) + _numbers_cast(own, operands, wraps=False)
        return Plan(casts, moves_scalars=_moves_scalars(arguments))
    if op in families.SCALED:
        return Plan(_numbers_cast(own, operands, wraps=True))
    if op in families.FOLLOWING:
        is_taken = op == "rms_norm" and own in _HALVES
        return Plan(casts_to(own, others, ~mask_of(float32) if is_taken else -1))
    if op in families.ANY_THIRD:
        return Plan(casts_to(own, [each for each in others if each.name == families.ANY_THIRD[op]]))
    if op in ("lerp", "index_put", "linear"):
        no_higher = mask_of(*(each for each in dtypes_in(_PLAIN) if kind_of(each) <= kind_of(own)))
        return Plan(casts_to(own, [each for each in scalars if each.position > 1], no_higher))
    return Plan()
