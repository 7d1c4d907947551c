"""The dtypes that PyTorch would promote to, which tell users what cast to write."""

from typedtensor import _properties
from typedtensor._errors import DTypeError
from typedtensor._native import Tensor
from typedtensor._properties import dtype

# By kind, and within a kind by width.
_KINDS: tuple[tuple[dtype, ...], ...] = (
    (_properties.bool,),
    (_properties.uint8, _properties.int8, _properties.int16, _properties.int32, _properties.int64),
    (_properties.float16, _properties.bfloat16, _properties.float32, _properties.float64),
    (_properties.complex64, _properties.complex128),
)
_NUMBERS: dict[type, dtype] = {
    bool: _properties.bool,
    int: _properties.int64,
    float: _properties.float32,
    complex: _properties.complex64,
}


def _place(given: dtype) -> tuple[int, int]:
    for kind, members in enumerate(_KINDS):
        if given in members:
            return kind, members.index(given)
    raise DTypeError(f"{given!r} is not a dtype that can be promoted")


def get_default_dtype() -> dtype:
    """That of a tensor made from Python floats, which cannot be changed.

    >>> tt.get_default_dtype()
    typedtensor.float32
    """
    return _NUMBERS[float]


def promote_types(type1: dtype, type2: dtype) -> dtype:
    """The smallest dtype whose kind and width are at least those of both.

    >>> tt.promote_types(tt.uint8, tt.int8)
    typedtensor.int16
    """
    lower, higher = sorted((type1, type2), key=_place)
    kind, width = _place(higher)
    if lower is _properties.float64 and higher.is_complex:
        return _properties.complex128
    # Two dtypes of one size, neither of which holds the other.
    if lower is not higher and _place(lower)[0] == kind and lower.itemsize == higher.itemsize:
        return _KINDS[kind][width + 1]
    return higher


def _standing(operand: Tensor | complex) -> tuple[int, dtype]:
    if isinstance(operand, Tensor):
        return 2 if operand.ndim else 1, operand.dtype
    for number, default in _NUMBERS.items():
        if isinstance(operand, number):
            return 0, default
    raise TypeError(f"result_type(): takes tensors and numbers, not {type(operand).__name__}")


def result_type(tensor: Tensor | complex, other: Tensor | complex) -> dtype:
    """The dtype to cast both to. A number or a 0-d tensor counts only if it is of a higher kind.

    >>> tt.result_type(tt.tensor([1]), 0.5)
    typedtensor.float32
    """
    (low, weak), (high, strong) = sorted(map(_standing, (tensor, other)), key=lambda pair: pair[0])
    if low == high:
        return promote_types(weak, strong)
    if _place(weak)[0] <= _place(strong)[0]:
        return strong
    return promote_types(strong, _properties.complex64) if strong.is_floating_point else weak
