"""The ranges of the dtypes."""

from typedtensor import _properties
from typedtensor._errors import DTypeError
from typedtensor._promotion import get_default_dtype

__all__ = ["finfo", "iinfo"]

_PARTS: dict[object, _properties.dtype] = {
    _properties.complex64: _properties.float32,
    _properties.complex128: _properties.float64,
}
# Bits of the fraction, and the largest exponent.
_FORMATS: dict[object, tuple[int, int]] = {
    _properties.float16: (10, 15),
    _properties.bfloat16: (7, 127),
    _properties.float32: (23, 127),
    _properties.float64: (52, 1023),
}


class finfo:
    """The limits of a float dtype, or of a complex one's parts.

    >>> tt.finfo(tt.float16).max
    65504.0
    """

    def __init__(self, type: _properties.dtype | None = None) -> None:
        type = get_default_dtype() if type is None else type
        self.dtype = _PARTS.get(type, type)
        if self.dtype not in _FORMATS:
            raise DTypeError(f"finfo(): {type!r} is not a float dtype; for integers use tt.iinfo")
        fraction, exponent = _FORMATS[self.dtype]
        self.bits = 8 * self.dtype.itemsize
        self.eps = 2.0**-fraction
        self.max = (2 - self.eps) * 2.0**exponent
        self.min = -self.max
        self.tiny = self.smallest_normal = 2.0 ** (1 - exponent)
        self.resolution = 10.0 ** -(len(str(2**fraction)) - 1)

    def __repr__(self) -> str:
        return f"finfo({self.dtype.__name__}, eps={self.eps:g}, max={self.max:g})"


class iinfo:
    """The limits of an integer dtype.

    >>> tt.iinfo(tt.int8).min
    -128
    """

    def __init__(self, type: _properties.dtype) -> None:
        if not isinstance(type, _properties.dtype) or "int" not in type.__name__:
            raise DTypeError(f"iinfo(): {type!r} is not an integer dtype; for floats use tt.finfo")
        self.dtype = type
        self.bits = 8 * type.itemsize
        self.min = -(1 << (self.bits - 1)) if type.is_signed else 0
        self.max = self.min + (1 << self.bits) - 1

    def __repr__(self) -> str:
        return f"iinfo({self.dtype.__name__}, min={self.min}, max={self.max})"
