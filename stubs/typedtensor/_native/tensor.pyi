# Generated from typedtensor/_ops and native/codegen by `python -m codegen stubs`. Do not edit.
# mypy: disable-error-code="overload-overlap, overload-cannot-match, override, misc"
import builtins
from collections.abc import Iterator, Sequence
from types import EllipsisType
from typing import Any, Generic, Literal, Self, SupportsIndex, TypeAlias, overload

import numpy as np
from numpy.typing import NDArray
from typing_extensions import TypeVar, disjoint_base

from typedtensor import _properties
from typedtensor._native import Generator, results

Gradient_co = TypeVar("Gradient_co", covariant=True, default=Any)
Layout_co = TypeVar("Layout_co", covariant=True, default=Any)
Device_co = TypeVar("Device_co", covariant=True, default=Any)
DType_co = TypeVar("DType_co", covariant=True, default=Any)
Shape_co = TypeVar("Shape_co", covariant=True, default=Any)

Number: TypeAlias = builtins.complex | np.number[Any] | np.bool_
DTypeLike: TypeAlias = _properties.dtype | builtins.type[Any]
LayoutLike: TypeAlias = _properties.layout
DeviceLike: TypeAlias = (
    str | _properties.device | builtins.type[_properties.CPU | _properties.Meta | _properties.CUDA]
)
NameOrGap: TypeAlias = str | EllipsisType | None
_Selector: TypeAlias = (
    SupportsIndex | slice | EllipsisType | Tensor | NDArray[Any] | Sequence[Any] | None
)
Subscript: TypeAlias = _Selector | tuple[_Selector, ...]

@disjoint_base
class Tensor(Generic[Gradient_co, Layout_co, Device_co, DType_co, Shape_co]):
    """An array whose type is `Tensor[Gradient, Layout, Device, DType, Shape]`."""

    def __new__(cls, data: Tensor, /) -> Self: ...
    @property
    def layout(self) -> builtins.type[Layout_co]: ...
    @property
    def device(self) -> _properties.device[Device_co]: ...
    @property
    def dtype(self) -> _properties.dtype: ...
    @property
    def shape(self) -> tuple[builtins.int, ...]: ...
    @property
    def names(self) -> tuple[str | None, ...]: ...
    @property
    def ndim(self) -> builtins.int: ...
    @property
    def is_leaf(self) -> builtins.bool: ...
    @property
    def is_cpu(self) -> builtins.bool: ...
    @property
    def is_meta(self) -> builtins.bool: ...
    @property
    def is_cuda(self) -> builtins.bool: ...
    requires_grad: builtins.bool
    grad: Tensor | Any
    data: Tensor
    __array_priority__: builtins.int

    @overload
    def size(self, dim: None = None) -> tuple[builtins.int, ...]: ...
    @overload
    def size(self, dim: builtins.int | str) -> builtins.int: ...
    @overload
    def stride(self, dim: None = None) -> tuple[builtins.int, ...]: ...
    @overload
    def stride(self, dim: builtins.int | str) -> builtins.int: ...
    def dim(self) -> builtins.int: ...
    def ndimension(self) -> builtins.int: ...
    def numel(self) -> builtins.int: ...
    def element_size(self) -> builtins.int: ...
    def storage_offset(self) -> builtins.int: ...
    def data_ptr(self) -> builtins.int: ...
    def has_names(self) -> builtins.bool: ...
    def is_contiguous(self) -> builtins.bool: ...
    def is_floating_point(self) -> builtins.bool: ...
    def is_complex(self) -> builtins.bool: ...
    def item(self) -> Any: ...
    def tolist(self) -> Any: ...
    def numpy(self) -> NDArray[Any]: ...
    def requires_grad_(self, requires_grad: builtins.bool = True) -> Tensor: ...
    def retain_grad(self) -> None: ...
    def backward(
        self,
        gradient: Tensor | None = None,
        retain_graph: builtins.bool | None = None,
        create_graph: builtins.bool = False,
        inputs: Tensor | Sequence[Tensor] | None = None,
    ) -> None: ...
    def __array__(self, dtype: Any = None, copy: builtins.bool | None = None) -> NDArray[Any]: ...
    def __len__(self) -> builtins.int: ...
    def __iter__(self) -> Iterator[Tensor]: ...
    def __reversed__(self) -> Iterator[Tensor]: ...
    def __contains__(self, value: Tensor | Number, /) -> builtins.bool: ...
    def __bool__(self) -> builtins.bool: ...
    def __int__(self) -> builtins.int: ...
    def __index__(self) -> builtins.int: ...
    def __float__(self) -> builtins.float: ...
    def __complex__(self) -> builtins.complex: ...
    def __hash__(self) -> builtins.int: ...
    def __copy__(self) -> Self: ...
    def __deepcopy__(self, memo: dict[builtins.int, Any]) -> Self: ...
    def __neg__(self) -> Tensor: ...
    def __pos__(self) -> Tensor: ...
    def __abs__(self) -> Tensor: ...
    def __invert__(self) -> Tensor: ...
    def __matmul__(self, other: Tensor, /) -> Tensor: ...
    # A reflected operator takes numbers only, or mypy would fall back to it and lose an error.
    def __add__(self, other: Tensor | Number, /) -> Tensor: ...
    def __radd__(self, other: Number, /) -> Tensor: ...
    def __iadd__(self, other: Tensor | Number, /) -> Self: ...
    def __sub__(self, other: Tensor | Number, /) -> Tensor: ...
    def __rsub__(self, other: Number, /) -> Tensor: ...
    def __isub__(self, other: Tensor | Number, /) -> Self: ...
    def __mul__(self, other: Tensor | Number, /) -> Tensor: ...
    def __rmul__(self, other: Number, /) -> Tensor: ...
    def __imul__(self, other: Tensor | Number, /) -> Self: ...
    def __truediv__(self, other: Tensor | Number, /) -> Tensor: ...
    def __rtruediv__(self, other: Number, /) -> Tensor: ...
    def __itruediv__(self, other: Tensor | Number, /) -> Self: ...
    def __floordiv__(self, other: Tensor | Number, /) -> Tensor: ...
    def __rfloordiv__(self, other: Number, /) -> Tensor: ...
    def __ifloordiv__(self, other: Tensor | Number, /) -> Self: ...
    def __mod__(self, other: Tensor | Number, /) -> Tensor: ...
    def __rmod__(self, other: Number, /) -> Tensor: ...
    def __imod__(self, other: Tensor | Number, /) -> Self: ...
    def __pow__(self, other: Tensor | Number, /) -> Tensor: ...
    def __rpow__(self, other: Number, /) -> Tensor: ...
    def __ipow__(self, other: Tensor | Number, /) -> Self: ...
    def __and__(self, other: Tensor | Number, /) -> Tensor: ...
    def __rand__(self, other: Number, /) -> Tensor: ...
    def __iand__(self, other: Tensor | Number, /) -> Self: ...
    def __or__(self, other: Tensor | Number, /) -> Tensor: ...
    def __ror__(self, other: Number, /) -> Tensor: ...
    def __ior__(self, other: Tensor | Number, /) -> Self: ...
    def __xor__(self, other: Tensor | Number, /) -> Tensor: ...
    def __rxor__(self, other: Number, /) -> Tensor: ...
    def __ixor__(self, other: Tensor | Number, /) -> Self: ...
    def __lshift__(self, other: Tensor | Number, /) -> Tensor: ...
    def __rlshift__(self, other: Number, /) -> Tensor: ...
    def __ilshift__(self, other: Tensor | Number, /) -> Self: ...
    def __rshift__(self, other: Tensor | Number, /) -> Tensor: ...
    def __rrshift__(self, other: Number, /) -> Tensor: ...
    def __irshift__(self, other: Tensor | Number, /) -> Self: ...
    def __lt__(self, other: Tensor | Number, /) -> Tensor: ...
    def __le__(self, other: Tensor | Number, /) -> Tensor: ...
    def __gt__(self, other: Tensor | Number, /) -> Tensor: ...
    def __ge__(self, other: Tensor | Number, /) -> Tensor: ...
    def __eq__(self, other: object, /) -> Tensor: ...
    def __ne__(self, other: object, /) -> Tensor: ...
    @property
    def T(self) -> Tensor:
        """The dims in reverse order."""
    def add(self, other: Tensor | Number, *, alpha: Number = 1) -> Tensor:
        """`input + alpha * other`."""
    def add_(self, other: Tensor | Number, *, alpha: Number = 1) -> Self:
        """`add` in place: changes the tensor itself, and returns it."""
    def alias(self) -> Tensor:
        """A view of the whole tensor."""
    @overload
    def align_to(self, *names: NameOrGap | Sequence[NameOrGap]) -> Tensor:
        """Puts the dims in the order of `names`, adding a dim of size 1 for each new name."""
    @overload
    def align_to(self, *, names: NameOrGap | Sequence[NameOrGap]) -> Tensor: ...
    def bfloat16(self) -> Tensor:
        """The tensor as bfloat16."""
    def bool(self) -> Tensor:
        """The tensor as bool."""
    @overload
    def broadcast_to(self, *size: builtins.int | Sequence[builtins.int]) -> Tensor:
        """The tensor repeated to that shape, without a copy."""
    @overload
    def broadcast_to(self, *, size: builtins.int | Sequence[builtins.int]) -> Tensor: ...
    def byte(self) -> Tensor:
        """The tensor as uint8."""
    def cdouble(self) -> Tensor:
        """The tensor as complex128."""
    def cfloat(self) -> Tensor:
        """The tensor as complex64."""
    def char(self) -> Tensor:
        """The tensor as int8."""
    def clone(self) -> Tensor:
        """A contiguous copy, through which the gradient flows."""
    def contiguous(self) -> Tensor:
        """The tensor itself if its elements lie in order in memory, else a copy in which they do."""
    def copy_(self, src: Tensor, non_blocking: builtins.bool = False) -> Self:
        """Overwrites the tensor with `src`, which is broadcast, cast and moved to fit."""
    def cpu(self) -> Tensor:
        """The tensor in host memory."""
    def detach(self) -> Tensor:
        """The same memory, without gradient."""
    def detach_(self) -> Tensor:
        """`detach` in place: changes the tensor itself, and returns it."""
    def div(self, other: Tensor | Number) -> Tensor:
        """`input / other`."""
    def div_(self, other: Tensor | Number) -> Self:
        """`div` in place: changes the tensor itself, and returns it."""
    def divide(self, other: Tensor | Number) -> Tensor:
        """Another name for `div`."""
    def divide_(self, other: Tensor | Number) -> Self:
        """`div` in place: changes the tensor itself, and returns it."""
    def double(self) -> Tensor:
        """The tensor as float64."""
    def empty_like(self, *, names: Sequence[str | None] | None = None, dtype: DTypeLike | None = None, layout: LayoutLike | None = None, device: DeviceLike | None = None, requires_grad: builtins.bool = False) -> Tensor:
        """As `empty`, with the shape, names, dtype and device of `input`."""
    @overload
    def expand(self, *size: builtins.int | Sequence[builtins.int]) -> Tensor:
        """Repeats dims of size 1, and adds leading ones, without a copy. A size of -1 keeps a dim."""
    @overload
    def expand(self, *, size: builtins.int | Sequence[builtins.int]) -> Tensor: ...
    def expand_as(self, other: Tensor) -> Tensor:
        """As `expand`, to the shape of `other`."""
    @overload
    def fill_(self, value: Tensor) -> Self:
        """Sets every element to `value`, a number or a 0-d tensor."""
    @overload
    def fill_(self, value: Number) -> Self: ...
    @overload
    def flatten(self, start_dim: builtins.int | str = 0, end_dim: builtins.int | str = -1, out_dim: str | None = None) -> Tensor:
        """Merges the dims from `start_dim` to `end_dim`, or the adjacent `dims`, into one."""
    @overload
    def flatten(self, dims: builtins.int | str | Sequence[builtins.int | str], out_dim: str) -> Tensor: ...
    def float(self) -> Tensor:
        """The tensor as float32."""
    def full_like(self, fill_value: Number, *, names: Sequence[str | None] | None = None, dtype: DTypeLike | None = None, layout: LayoutLike | None = None, device: DeviceLike | None = None, requires_grad: builtins.bool = False) -> Tensor:
        """One value, with the shape, names, dtype and device of `input`."""
    def half(self) -> Tensor:
        """The tensor as float16."""
    def int(self) -> Tensor:
        """The tensor as int32."""
    def long(self) -> Tensor:
        """The tensor as int64."""
    @property
    def mT(self) -> Tensor:
        """The last two dims swapped."""
    def matmul(self, other: Tensor) -> Tensor:
        """The matrix product, `input @ other`. A vector is a row or a column; batch dims broadcast."""
    def mul(self, other: Tensor | Number) -> Tensor:
        """`input * other`."""
    def mul_(self, other: Tensor | Number) -> Self:
        """`mul` in place: changes the tensor itself, and returns it."""
    def multiply(self, other: Tensor | Number) -> Tensor:
        """Another name for `mul`."""
    def multiply_(self, other: Tensor | Number) -> Self:
        """`mul` in place: changes the tensor itself, and returns it."""
    def narrow(self, dim: builtins.int | str, start: builtins.int, length: builtins.int) -> Tensor:
        """`length` elements of `dim`, from `start`."""
    def neg(self) -> Tensor:
        """`-input`."""
    def neg_(self) -> Self:
        """`neg` in place: changes the tensor itself, and returns it."""
    def negative(self) -> Tensor:
        """Another name for `neg`."""
    def negative_(self) -> Self:
        """`neg` in place: changes the tensor itself, and returns it."""
    @overload
    def new_empty(self, *size: builtins.int | Sequence[builtins.int], names: Sequence[str | None] | None = None, dtype: DTypeLike | None = None, layout: LayoutLike | None = None, device: DeviceLike | None = None, requires_grad: builtins.bool = False) -> Tensor:
        """As `empty`, with this tensor's dtype and device."""
    @overload
    def new_empty(self, *, size: builtins.int | Sequence[builtins.int], names: Sequence[str | None] | None = None, dtype: DTypeLike | None = None, layout: LayoutLike | None = None, device: DeviceLike | None = None, requires_grad: builtins.bool = False) -> Tensor: ...
    def new_full(self, size: builtins.int | Sequence[builtins.int], fill_value: Number, *, names: Sequence[str | None] | None = None, dtype: DTypeLike | None = None, layout: LayoutLike | None = None, device: DeviceLike | None = None, requires_grad: builtins.bool = False) -> Tensor:
        """One value, with this tensor's dtype and device."""
    @overload
    def new_ones(self, *size: builtins.int | Sequence[builtins.int], names: Sequence[str | None] | None = None, dtype: DTypeLike | None = None, layout: LayoutLike | None = None, device: DeviceLike | None = None, requires_grad: builtins.bool = False) -> Tensor:
        """Ones, with this tensor's dtype and device."""
    @overload
    def new_ones(self, *, size: builtins.int | Sequence[builtins.int], names: Sequence[str | None] | None = None, dtype: DTypeLike | None = None, layout: LayoutLike | None = None, device: DeviceLike | None = None, requires_grad: builtins.bool = False) -> Tensor: ...
    @overload
    def new_zeros(self, *size: builtins.int | Sequence[builtins.int], names: Sequence[str | None] | None = None, dtype: DTypeLike | None = None, layout: LayoutLike | None = None, device: DeviceLike | None = None, requires_grad: builtins.bool = False) -> Tensor:
        """Zeros, with this tensor's dtype and device."""
    @overload
    def new_zeros(self, *, size: builtins.int | Sequence[builtins.int], names: Sequence[str | None] | None = None, dtype: DTypeLike | None = None, layout: LayoutLike | None = None, device: DeviceLike | None = None, requires_grad: builtins.bool = False) -> Tensor: ...
    def ones_like(self, *, names: Sequence[str | None] | None = None, dtype: DTypeLike | None = None, layout: LayoutLike | None = None, device: DeviceLike | None = None, requires_grad: builtins.bool = False) -> Tensor:
        """Ones, with the shape, names, dtype and device of `input`."""
    @overload
    def permute(self, *dims: builtins.int | str | Sequence[builtins.int | str]) -> Tensor:
        """Puts the dims in the given order."""
    @overload
    def permute(self, *, dims: builtins.int | str | Sequence[builtins.int | str]) -> Tensor: ...
    @overload
    def refine_names(self, *names: NameOrGap | Sequence[NameOrGap]) -> Tensor:
        """Names the unnamed dims. A dim that has a name must keep it."""
    @overload
    def refine_names(self, *, names: NameOrGap | Sequence[NameOrGap]) -> Tensor: ...
    @overload
    def rename(self, *names: NameOrGap | Sequence[NameOrGap]) -> Tensor:
        """Replaces names: all in order, or some as `old="new"`. `rename(None)` drops them all."""
    @overload
    def rename(self, *, names: NameOrGap | Sequence[NameOrGap]) -> Tensor: ...
    @overload
    def rename(self, **changes: NameOrGap | Sequence[NameOrGap]) -> Tensor: ...
    @overload
    def rename_(self, *names: NameOrGap | Sequence[NameOrGap]) -> Tensor:
        """`rename` in place: changes the tensor itself, and returns it."""
    @overload
    def rename_(self, *, names: NameOrGap | Sequence[NameOrGap]) -> Tensor: ...
    @overload
    def rename_(self, **changes: NameOrGap | Sequence[NameOrGap]) -> Tensor: ...
    @overload
    def reshape(self, *shape: builtins.int | Sequence[builtins.int], names: Sequence[str | None] | None = None) -> Tensor:
        """The elements in another shape: a view if the strides allow, else a copy."""
    @overload
    def reshape(self, *, shape: builtins.int | Sequence[builtins.int], names: Sequence[str | None] | None = None) -> Tensor: ...
    def reshape_as(self, other: Tensor) -> Tensor:
        """As `reshape`, with the sizes and names of `other`."""
    def select(self, dim: builtins.int | str, index: builtins.int) -> Tensor:
        """One slice along `dim`, which is dropped."""
    def short(self) -> Tensor:
        """The tensor as int16."""
    def squeeze(self, dim: builtins.int | str | Sequence[builtins.int | str] | None = None) -> Tensor:
        """Drops the dims of size 1: all of them, or those among `dim`."""
    def squeeze_(self, dim: builtins.int | str | Sequence[builtins.int | str] | None = None) -> Tensor:
        """`squeeze` in place: changes the tensor itself, and returns it."""
    def sub(self, other: Tensor | Number, *, alpha: Number = 1) -> Tensor:
        """`input - alpha * other`."""
    def sub_(self, other: Tensor | Number, *, alpha: Number = 1) -> Self:
        """`sub` in place: changes the tensor itself, and returns it."""
    def subtract(self, other: Tensor | Number, *, alpha: Number = 1) -> Tensor:
        """Another name for `sub`."""
    def subtract_(self, other: Tensor | Number, *, alpha: Number = 1) -> Self:
        """`sub` in place: changes the tensor itself, and returns it."""
    def sum(self, dim: builtins.int | str | Sequence[builtins.int | str] | None = None, keepdim: builtins.bool = False, *, dtype: DTypeLike | None = None) -> Tensor:
        """The sum. Bools and integers sum to int64."""
    def swapaxes(self, dim0: builtins.int | str, dim1: builtins.int | str) -> Tensor:
        """Another name for `transpose`."""
    def swapaxes_(self, dim0: builtins.int | str, dim1: builtins.int | str) -> Tensor:
        """`transpose` in place: changes the tensor itself, and returns it."""
    def swapdims(self, dim0: builtins.int | str, dim1: builtins.int | str) -> Tensor:
        """Another name for `transpose`."""
    def swapdims_(self, dim0: builtins.int | str, dim1: builtins.int | str) -> Tensor:
        """`transpose` in place: changes the tensor itself, and returns it."""
    def t(self) -> Tensor:
        """Transposes a matrix, and leaves a vector or a 0-d tensor as it is."""
    def t_(self) -> Tensor:
        """`t` in place: changes the tensor itself, and returns it."""
    @overload
    def to(self, dtype: DTypeLike, non_blocking: builtins.bool = False, copy: builtins.bool = False) -> Tensor:
        """The tensor with another dtype, on another device, or with both of another tensor's."""
    @overload
    def to(self, device: DeviceLike | None = None, dtype: DTypeLike | None = None, non_blocking: builtins.bool = False, copy: builtins.bool = False) -> Tensor: ...
    @overload
    def to(self, other: Tensor, non_blocking: builtins.bool = False, copy: builtins.bool = False) -> Tensor: ...
    def transpose(self, dim0: builtins.int | str, dim1: builtins.int | str) -> Tensor:
        """Swaps two dims."""
    def transpose_(self, dim0: builtins.int | str, dim1: builtins.int | str) -> Tensor:
        """`transpose` in place: changes the tensor itself, and returns it."""
    def true_divide(self, other: Tensor | Number) -> Tensor:
        """Another name for `div`."""
    def true_divide_(self, other: Tensor | Number) -> Self:
        """`div` in place: changes the tensor itself, and returns it."""
    def type_as(self, other: Tensor) -> Tensor:
        """The tensor with the dtype and device of `other`."""
    def unflatten(self, dim: builtins.int | str, sizes: Sequence[builtins.int | tuple[str, builtins.int]]) -> Tensor:
        """Splits a dim into several, each a size or a `(name, size)` pair. One size may be -1."""
    def unsqueeze(self, dim: builtins.int | str) -> Tensor:
        """Adds an unnamed dim of size 1."""
    def unsqueeze_(self, dim: builtins.int | str) -> Tensor:
        """`unsqueeze` in place: changes the tensor itself, and returns it."""
    @overload
    def view(self, *shape: builtins.int | Sequence[builtins.int], names: Sequence[str | None] | None = None) -> Tensor:
        """As `reshape`, but an error where that would copy."""
    @overload
    def view(self, *, shape: builtins.int | Sequence[builtins.int], names: Sequence[str | None] | None = None) -> Tensor: ...
    @overload
    def view(self, dtype: DTypeLike) -> Tensor: ...
    def view_as(self, other: Tensor) -> Tensor:
        """As `view`, with the sizes and names of `other`."""
    def zero_(self) -> Self:
        """Sets every element to zero."""
    def zeros_like(self, *, names: Sequence[str | None] | None = None, dtype: DTypeLike | None = None, layout: LayoutLike | None = None, device: DeviceLike | None = None, requires_grad: builtins.bool = False) -> Tensor:
        """Zeros, with the shape, names, dtype and device of `input`."""
