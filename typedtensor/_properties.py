"""The values of a tensor's gradient, layout, device and dtype. Each is a class, and so a type."""

from __future__ import annotations

import builtins
import threading
from typing import TYPE_CHECKING, Any, Final, Generic, Self, TypeVar

from typedtensor._errors import DeviceError

if TYPE_CHECKING:
    import typing_extensions

    Index_co = typing_extensions.TypeVar("Index_co", covariant=True, default=Any)
    Device_co = typing_extensions.TypeVar("Device_co", covariant=True, default=Any)
else:
    Index_co = TypeVar("Index_co", covariant=True)
    Device_co = TypeVar("Device_co", covariant=True)

__all__ = [
    "CPU",
    "CUDA",
    "Dense",
    "Meta",
    "Sparse",
    "WithGradient",
    "WithoutGradient",
    "bfloat16",
    "bool",
    "cdouble",
    "cfloat",
    "channels_last",
    "channels_last_3d",
    "complex64",
    "complex128",
    "contiguous_format",
    "device",
    "double",
    "dtype",
    "float",
    "float16",
    "float32",
    "float64",
    "half",
    "int",
    "int8",
    "int16",
    "int32",
    "int64",
    "layout",
    "long",
    "preserve_format",
    "qint8",
    "qint32",
    "quint8",
    "short",
    "strided",
    "uint8",
]

MAX_CUDA_DEVICES = 30
ANY_VALUE = 0xFFFF_FFFF  # as a set of a property's values, with a bit for each
_entered = threading.local()


class _Value(type):
    """A class that stands for a value, and prints as users spell it."""

    def __repr__(cls) -> str:
        return f"typedtensor.{cls.__name__}"


class WithoutGradient(metaclass=_Value):
    """`requires_grad` is false."""


class WithGradient(metaclass=_Value):
    """`requires_grad` is true."""


class layout(_Value):
    """The type of `Dense` and `Sparse`."""


class Dense(metaclass=layout):
    """Every element is stored, and found by strides."""


class Sparse(metaclass=layout):
    """Only some elements are stored."""


class CPU(metaclass=_Value):
    """Host memory."""


class Meta(metaclass=_Value):
    """A type and no data: operations run their rule and no kernel."""


class CUDA(Generic[Index_co], metaclass=_Value):
    """Any NVIDIA GPU, or one of them: `CUDA[Literal[1]]`."""


class device(Generic[Device_co]):
    """Where a tensor lives: `"cpu"`, `"meta"`, `"cuda"` or `"cuda:1"`. It equals its name.

    In a `with` block it is where constructors put their results, unless they are given a device.

    >>> with tt.device("meta"):
    ...     tt.nn.Linear(10**6, 10**6).weight.device
    device('meta')
    """

    __slots__ = ("index", "type")
    index: builtins.int | None
    type: str

    def __init__(self, type: str | device[Device_co], index: builtins.int | None = None) -> None:
        spelling = str(type) if index is None else f"{type}:{index}"
        self.type, colon, digits = spelling.strip().lower().partition(":")
        count = MAX_CUDA_DEVICES if self.type == "cuda" else 1
        if self.type not in ("cpu", "meta", "cuda") or (
            colon and digits not in map(str, range(count))
        ):
            raise DeviceError(
                f"{spelling!r} is not a device; write 'cpu', 'meta', 'cuda' or 'cuda:1'"
            )
        self.index = builtins.int(digits or 0) if self.type == "cuda" else None

    def __str__(self) -> str:
        return self.type if self.index is None else f"{self.type}:{self.index}"

    def __repr__(self) -> str:
        return f"device({str(self)!r})"

    def __eq__(self, other: object) -> builtins.bool:
        return isinstance(other, device | str) and str(self) == str(other)

    def __hash__(self) -> builtins.int:
        return hash(str(self))

    def __enter__(self) -> Self:
        from typedtensor import _native

        vars(_entered).setdefault("outer", []).append(_native.default_device())
        _native.set_default_device(DEVICES.index(self))
        return self

    def __exit__(self, *exception: object) -> None:
        from typedtensor import _native

        _native.set_default_device(_entered.outer.pop())


class dtype(_Value):
    """The type of `float32` and its kin."""

    @property
    def itemsize(cls) -> builtins.int:
        """Bytes per element."""
        bits = cls.__name__.lstrip("abcdefghijklmnopqrstuvwxyz")
        return builtins.int(bits or 8) // 8

    @property
    def is_floating_point(cls) -> builtins.bool:
        return "float" in cls.__name__

    @property
    def is_complex(cls) -> builtins.bool:
        return "complex" in cls.__name__

    @property
    def is_signed(cls) -> builtins.bool:
        return cls is not bool and "uint" not in cls.__name__


class bool(metaclass=dtype):
    """True or false, in one byte."""


class uint8(metaclass=dtype):
    """8-bit unsigned integer."""


class int8(metaclass=dtype):
    """8-bit signed integer."""


class int16(metaclass=dtype):
    """16-bit signed integer."""


class int32(metaclass=dtype):
    """32-bit signed integer."""


class int64(metaclass=dtype):
    """64-bit signed integer."""


class float16(metaclass=dtype):
    """IEEE half precision."""


class bfloat16(metaclass=dtype):
    """The upper 16 bits of a float32."""


class float32(metaclass=dtype):
    """IEEE single precision."""


class float64(metaclass=dtype):
    """IEEE double precision."""


class complex64(metaclass=dtype):
    """A pair of float32."""


class complex128(metaclass=dtype):
    """A pair of float64."""


class qint8(metaclass=dtype):
    """Quantized 8-bit signed integer."""


class quint8(metaclass=dtype):
    """Quantized 8-bit unsigned integer."""


class qint32(metaclass=dtype):
    """Quantized 32-bit signed integer."""


# PyTorch's other spellings.
strided = Dense
preserve_format: Final = "preserve_format"
contiguous_format: Final = "contiguous_format"
channels_last: Final = "channels_last"
channels_last_3d: Final = "channels_last_3d"
short = int16
int = int32
long = int64
half = float16
float = float32
double = float64
cfloat = complex64
cdouble = complex128

# The build generates C++'s enums from these.
GRADIENTS = (WithoutGradient, WithGradient)
LAYOUTS: tuple[layout, ...] = (Dense, Sparse)
DEVICES: tuple[device, ...] = (
    device("cpu"),
    device("meta"),
    *(device("cuda", index) for index in range(MAX_CUDA_DEVICES)),
)
ANY_CUDA = sum(1 << code for code, place in enumerate(DEVICES) if place.type == "cuda")
DTYPES: tuple[dtype, ...] = (
    *(bool, uint8, int8, int16, int32, int64),
    *(float16, bfloat16, float32, float64, complex64, complex128),
    *(qint8, quint8, qint32),
)


def device_number(place: object) -> builtins.int:
    """The position in `DEVICES` of a device, its name, a GPU's index, `CPU`, `Meta` or `CUDA`."""
    if type(place) is builtins.int:
        place = f"cuda:{place}"
    if place is CPU or place is Meta or place is CUDA:
        place = place.__name__
    if not isinstance(place, str | device):
        raise TypeError(f"a device must be a string such as 'cpu', not {type(place).__name__}")
    return DEVICES.index(device(place))
