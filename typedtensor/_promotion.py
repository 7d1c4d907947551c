"""The dtypes that PyTorch would promote to, which tell users what cast to write."""

from typedtensor import _native, _properties
from typedtensor._errors import DTypeError
from typedtensor._native import Tensor
from typedtensor._properties import dtype

_NUMBERS: dict[type, dtype] = {
    bool: _properties.bool,
    int: _properties.int64,
    float: _properties.float32,
    complex: _properties.complex64,
}


def kind_of(given: dtype) -> int:
    """0 for bool, 1 for integers, 2 for floats and 3 for complex numbers."""
    if given not in _properties.DTYPES or given.__name__.startswith("q"):
        raise DTypeError(f"{given!r} is not a dtype that can be promoted")
    return (
        3
        if given.is_complex
        else 2
        if given.is_floating_point
        else int(given is not _NUMBERS[bool])
    )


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
    return _properties.DTYPES[_native.promote_types(*sorted((type1, type2), key=kind_of))]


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
    return promote_types(weak, strong) if low == high else promote_weakly(strong, weak)


def promote_weakly(strong: dtype, weak: dtype) -> dtype:
    """The dtype of a tensor's result with an operand that counts only if its kind is higher."""
    if kind_of(weak) <= kind_of(strong):
        return strong
    return promote_types(strong, _properties.complex64) if strong.is_floating_point else weak
