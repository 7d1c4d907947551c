"""Tensors from Python data and NumPy arrays, and arrays from tensors.

NumPy is imported on first use, which keeps it out of this package's import time.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from typedtensor import _native, _properties
from typedtensor._errors import DeviceError, DTypeError, ShapeError
from typedtensor._native import Tensor
from typedtensor._promotion import dtype_of_number

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from typedtensor._native.tensor import DeviceLike, DTypeLike

MAX_RANK = 64
_DTYPES = {dtype.__name__: dtype for dtype in _properties.DTYPES}
# What NumPy makes of Python's floats and complex numbers, which take the default dtype here.
_NUMBER_KINDS = {_properties.float64: 2, _properties.complex128: 3}


def from_numpy(ndarray: NDArray[Any]) -> Tensor:
    """A tensor that shares the array's memory. A read-only array gives a read-only tensor.

    >>> array = np.zeros(2)
    >>> _ = tt.from_numpy(array).add_(1)
    >>> array.tolist()
    [1.0, 1.0]
    """
    import numpy as np

    if not isinstance(ndarray, np.ndarray):
        raise TypeError(f"from_numpy(): takes a NumPy array, not {type(ndarray).__name__}")
    if hasattr(ndarray, "mask"):
        raise TypeError("from_numpy(): a tensor has no mask; fill the array with .filled(value)")
    dtype = _DTYPES.get(ndarray.dtype.name)
    if dtype is None:
        advice = "cast it with .astype(...)"
        if ndarray.dtype.kind == "u":
            advice = "copy it with tt.tensor(array, dtype=tt.int64)"
        raise DTypeError(f"there are no tensors of {ndarray.dtype}; {advice}")
    if not ndarray.dtype.isnative:
        raise ValueError("byte-swapped memory cannot be shared; copy it with tt.tensor")
    return _native.import_buffer(
        ndarray.view("u2") if dtype is _properties.bfloat16 else ndarray, dtype
    )


def frombuffer(
    buffer: Any,
    *,
    dtype: _properties.dtype,
    count: int = -1,
    offset: int = 0,
    requires_grad: bool = False,
) -> Tensor:
    """A vector over a buffer's memory: `count` elements, or all, from `offset` bytes in.

    Read-only memory, such as that of `bytes`, gives a read-only tensor.

    >>> tt.frombuffer(bytearray([1, 2, 3]), dtype=tt.uint8, offset=1).tolist()
    [2, 3]
    """
    if not isinstance(dtype, _properties.dtype):
        raise TypeError(f"frombuffer(): 'dtype' must be a dtype, not {type(dtype).__name__}")
    memory = memoryview(buffer)
    if "O" in memory.format:
        raise TypeError("frombuffer(): the buffer holds Python objects, not numbers")
    if not memory.c_contiguous:
        raise ValueError("frombuffer(): the buffer is not contiguous")
    if not 0 <= offset <= memory.nbytes:
        raise ValueError(f"frombuffer(): offset {offset} is outside {memory.nbytes} bytes")
    available = memory.nbytes - offset
    wanted = available if count < 0 else count * dtype.itemsize
    if wanted > available or wanted % dtype.itemsize:
        raise ValueError(
            f"frombuffer(): {available} bytes do not hold "
            f"{'a whole number of' if count < 0 else count} {dtype.__name__} elements"
        )
    part = memory.cast("B")[offset : offset + wanted] if wanted else bytearray()
    result = _native.import_buffer(part, _properties.uint8).view(dtype)
    result.requires_grad = requires_grad
    return result


def to_numpy(self: Tensor) -> NDArray[Any]:
    """An array that shares the tensor's memory. It is read-only if the tensor has a gradient.

    >>> tt.ones(2).numpy()
    array([1., 1.], dtype=float32)
    """
    import numpy as np

    if not self.is_cpu:
        advice = "it has no data" if self.is_meta else "move it with .cpu()"
        raise DeviceError(f"numpy(): the tensor is on {self.device}: {advice}")
    if self.dtype is not _properties.bfloat16:
        return np.asarray(memoryview(self))
    import ml_dtypes

    bits = memoryview(self.view(_properties.int16))
    shared = np.asarray(bits.toreadonly() if self.requires_grad else bits)
    relabelled: NDArray[Any] = shared.view(ml_dtypes.bfloat16)
    return relabelled


def _holds_python_numbers(data: object) -> bool:
    """Judged by the first item. The depth limit also stops at a list that holds itself."""
    for _ in range(MAX_RANK + 1):
        if not isinstance(data, list | tuple | range):
            return type(data) in (bool, int, float, complex)
        if not data:
            return True
        data = data[0]
    raise ShapeError(f"the lists are nested more than {MAX_RANK} deep")


def _require_in_range(array: NDArray[Any], dtype: object) -> None:
    import numpy as np

    name = getattr(dtype, "__name__", "")
    if array.size and array.dtype.kind in "iu" and name.startswith(("int", "uint")):
        limits = np.iinfo(name)
        for number in (int(array.min()), int(array.max())):
            if not limits.min <= number <= limits.max:
                raise DTypeError(f"{number} is out of range for {name}")


def _cast_by_numpy(array: NDArray[Any], dtype: object) -> NDArray[Any]:
    """For numbers of a dtype that tensors lack, such as uint16. No unsigned integer wraps."""
    import numpy as np

    _require_in_range(array, dtype)
    name = getattr(dtype, "__name__", "")
    return array.astype(name if name in np.sctypeDict else "float64")


def _read(data: object, dtype: DTypeLike | None) -> tuple[Tensor, DTypeLike, bool]:
    """The data as a tensor, the dtype that it should get, and whether its memory is the data's."""
    import numpy as np

    if isinstance(data, Tensor):
        return data, dtype or data.dtype, True
    plain = _holds_python_numbers(data)
    try:
        array = np.asanyarray(data)
    except ValueError as error:
        raise ShapeError(f"the lists are ragged: {error}") from None
    # NumPy makes objects, unsigned ints or floats of ints beyond int64.
    if plain and (array.dtype.kind in "Ou" or (array.dtype.kind == "f" and (array >= 2**63).any())):
        array = _widened(np.array(data, dtype=object), dtype)
    if array.dtype.kind in "OUS":
        raise TypeError(f"a tensor holds numbers, but the data is {_first_non_number(array)!r}")
    shared = not isinstance(data, list | tuple | range) and not plain
    if dtype and array.dtype.name not in _DTYPES and np.can_cast(array.dtype, np.clongdouble):
        array, shared = _cast_by_numpy(array, dtype), False
    if not (array.dtype.isnative and array.flags.aligned) or any(
        stride % array.itemsize for stride in array.strides
    ):
        array, shared = array.astype(array.dtype.newbyteorder("="), order="C"), False
    source = from_numpy(array)
    if plain:
        _require_in_range(array, dtype)
        if not dtype and source.dtype in _NUMBER_KINDS:
            dtype = dtype_of_number(_NUMBER_KINDS[source.dtype])
    return source, dtype or source.dtype, shared


def _first_non_number(array: NDArray[Any]) -> object:
    items = array.ravel()[:1000].tolist()
    return next((item for item in items if not isinstance(item, int | float | complex)), items[:3])


def _widened(array: NDArray[Any], dtype: object) -> NDArray[Any]:
    """Ints beyond int64 fit only a float dtype."""
    items = array.ravel().tolist()
    if not all(isinstance(item, int | float) for item in items):
        return array
    if not getattr(dtype, "is_floating_point", False) and float not in map(type, items):
        raise DTypeError(f"{max(items, key=abs)} is out of range for int64")
    return array.astype("float64")


def tensor(
    data: object,
    *,
    names: Sequence[str | None] | None = None,
    dtype: DTypeLike | None = None,
    device: DeviceLike | None = None,
    requires_grad: bool = False,
) -> Tensor:
    """A copy of a number, nested lists, an array or a tensor.

    Python floats give the default dtype and ints int64; an array keeps its dtype. One of a dtype
    that tensors lack, such as uint16, needs a `dtype` that holds its values.

    >>> tt.tensor([[1.0, 2.0]], names=("batch", "feature"))
    tensor([[1., 2.]], shape=(batch:1, feature:2), dtype=float32, device=cpu)
    """
    source, dtype, _ = _read(data, dtype)
    if device is None and not isinstance(data, Tensor):
        device = _properties.DEVICES[_native.default_device()]
    result = source.detach().to(device, dtype, copy=True)
    if names is not None:
        result.rename_(names)
    result.requires_grad = requires_grad
    return result


def asarray(
    obj: object,
    *,
    names: Sequence[str | None] | None = None,
    dtype: DTypeLike | None = None,
    device: DeviceLike | None = None,
    copy: bool | None = None,
    requires_grad: bool | None = None,
) -> Tensor:
    """As `tensor`, but sharing memory and history where it can; `copy` forces or forbids a copy.

    >>> array = np.zeros(2)
    >>> tt.asarray(array).data_ptr() == array.ctypes.data
    True
    """
    source, dtype, shared = _read(obj, dtype)
    result = source.to(device, dtype, copy=bool(copy) or not shared)
    if copy is False and result is not source:
        raise ValueError("asarray(): this needs a copy, but copy=False")
    if names is not None:
        result = result.rename(names)
    if requires_grad is not None and requires_grad != result.requires_grad:
        result = result.detach()
        result.requires_grad = requires_grad
    return result


def as_tensor(
    data: object, dtype: DTypeLike | None = None, device: DeviceLike | None = None
) -> Tensor:
    """`asarray`, with PyTorch's older signature.

    >>> tt.as_tensor([1, 2]).dtype
    typedtensor.int64
    """
    return asarray(data, dtype=dtype, device=device)


def _as_positions(array: Any) -> Any:
    if array.dtype.kind == "u" and array.size and array.max() >= 2**63:
        raise IndexError(f"index {array.max()} is out of range")
    return array.astype("int64", copy=False)


def index_tensor(index: object) -> Tensor:
    """A list, an array or a bool in a subscript."""
    if (not isinstance(index, Sequence | bool) and not hasattr(index, "__array__")) or isinstance(
        index, str
    ):
        raise TypeError(
            f"an index must be an int, a slice, None, ... or a tensor, not {type(index).__name__}"
        )
    # An array of any integer dtype holds positions, as in NumPy.
    holds_integers = getattr(getattr(index, "dtype", None), "kind", None) in ("i", "u")
    found = asarray(_as_positions(index) if holds_integers else index)
    return found.long() if found.numel() == 0 and isinstance(index, Sequence) else found
