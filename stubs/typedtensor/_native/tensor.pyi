# Generated from typedtensor/_ops and native/codegen by `python -m codegen stubs`. Do not edit.
# mypy: disable-error-code="overload-overlap, overload-cannot-match, override, misc"
import builtins
from collections.abc import Callable, Iterator, Sequence
from types import EllipsisType
from typing import Any, Generic, Literal, Self, SupportsFloat, SupportsIndex, TypeAlias, overload

import numpy as np
from numpy.typing import NDArray
from typing_extensions import TypeVar, disjoint_base

from typedtensor import _properties
from typedtensor._native import Generator, results
from typedtensor.autograd._handle import Hook
from typedtensor.autograd.graph import Node

_Gradient_co = TypeVar("_Gradient_co", covariant=True, default=Any)
_Layout_co = TypeVar("_Layout_co", covariant=True, default=Any)
_Device_co = TypeVar("_Device_co", covariant=True, default=Any)
_DType_co = TypeVar("_DType_co", covariant=True, default=Any)
_Shape_co = TypeVar("_Shape_co", covariant=True, default=Any)

Number: TypeAlias = builtins.complex | np.number[Any] | np.bool_
DimLike: TypeAlias = builtins.int | np.integer[Any] | str
DTypeLike: TypeAlias = _properties.dtype | builtins.type[Any]
LayoutLike: TypeAlias = _properties.layout
DeviceLike: TypeAlias = (
    str
    | builtins.int
    | _properties.device
    | builtins.type[_properties.CPU | _properties.Meta | _properties.CUDA]
)
NameOrGap: TypeAlias = str | EllipsisType | None
_Selector: TypeAlias = (
    SupportsIndex | slice | EllipsisType | Tensor | NDArray[Any] | Sequence[Any] | None
)
Subscript: TypeAlias = _Selector | tuple[_Selector, ...]

@disjoint_base
class Tensor(Generic[_Gradient_co, _Layout_co, _Device_co, _DType_co, _Shape_co]):
    """An array whose type is `Tensor[Gradient, Layout, Device, DType, Shape]`."""

    def __new__(cls, data: Tensor, /) -> Self: ...
    @property
    def layout(self) -> builtins.type[_Layout_co]: ...
    @property
    def device(self) -> _properties.device[_Device_co]: ...
    @property
    def dtype(self) -> _properties.dtype: ...
    @property
    def shape(self) -> tuple[builtins.int, ...]: ...
    @property
    def names(self) -> tuple[str | None, ...]: ...
    @property
    def ndim(self) -> builtins.int: ...
    @property
    def itemsize(self) -> builtins.int: ...
    @property
    def nbytes(self) -> builtins.int: ...
    @property
    def is_leaf(self) -> builtins.bool: ...
    @property
    def is_cpu(self) -> builtins.bool: ...
    @property
    def is_meta(self) -> builtins.bool: ...
    @property
    def is_cuda(self) -> builtins.bool: ...
    @property
    def is_sparse(self) -> builtins.bool: ...
    @property
    def is_quantized(self) -> builtins.bool: ...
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
    def new_tensor(
        self,
        data: object,
        *,
        dtype: DTypeLike | None = None,
        device: DeviceLike | None = None,
        requires_grad: builtins.bool = False,
    ) -> Tensor: ...
    def to_scipy(self) -> Any: ...
    def requires_grad_(self, requires_grad: builtins.bool = True) -> Tensor: ...
    def checked(
        self,
        shape: str | None = None,
        *,
        dtype: object = None,
        device: object = None,
        layout: object = None,
        requires_grad: builtins.bool | None = None,
    ) -> Self: ...
    def unchecked(self) -> Tensor: ...
    def __class_getitem__(cls, arguments: Any) -> Any: ...
    def retain_grad(self) -> None: ...
    @property
    def retains_grad(self) -> builtins.bool: ...
    @property
    def grad_fn(self) -> Node | None: ...
    def register_hook(self, hook: Callable[[Tensor], Tensor | None]) -> Hook: ...
    def register_post_accumulate_grad_hook(self, hook: Callable[[Tensor], None]) -> Hook: ...
    def backward(
        self,
        gradient: Tensor | None = None,
        retain_graph: builtins.bool | None = None,
        create_graph: builtins.bool = False,
        inputs: Tensor | Sequence[Tensor] | None = None,
    ) -> None: ...
    def __array__(self, dtype: Any = None, copy: builtins.bool | None = None) -> NDArray[Any]: ...
    def __array_function__(self, func: Any, types: Any, args: Any, kwargs: Any) -> Any: ...
    def __buffer__(self, flags: builtins.int, /) -> memoryview: ...
    def __array_namespace__(self, /, *, api_version: str | None = None) -> Any: ...
    def to_device(self, device: DeviceLike, /, *, stream: None = None) -> Tensor: ...
    def _repr_html_(self) -> str: ...
    def is_pinned(self) -> builtins.bool: ...
    def is_shared(self) -> builtins.bool: ...
    def share_memory_(self) -> Self: ...
    def __dlpack__(
        self,
        *,
        stream: builtins.int | None = None,
        max_version: tuple[builtins.int, builtins.int] | None = None,
        dl_device: tuple[builtins.int, builtins.int] | None = None,
        copy: builtins.bool | None = None,
    ) -> Any: ...
    def __dlpack_device__(self) -> tuple[builtins.int, builtins.int]: ...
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
    def __rmatmul__(self, other: Tensor, /) -> Tensor: ...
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
    def __pow__(self, other: Tensor | Number, mod: None = None, /) -> Tensor: ...
    def __rpow__(self, other: Number, mod: None = None, /) -> Tensor: ...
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
    def H(self) -> Tensor:
        """As `adjoint()`, for one matrix."""
    @property
    def T(self) -> Tensor:
        """The dims in reverse order."""
    def __getitem__(self, key: Subscript) -> Tensor:
        """`x[key]`: a view for ints, slices, `None` and `...`; a copy with index tensors or masks."""
    def __setitem__(self, key: Subscript, value: Tensor | Number) -> None:
        """`x[key] = value`, where `value` broadcasts. Of repeated indices, the last one counts."""
    def _indices(self) -> Tensor:
        """Another name for `indices`."""
    def _nnz(self) -> builtins.int:
        """How many entries a sparse tensor stores."""
    def _values(self) -> Tensor:
        """Another name for `values`."""
    def abs(self) -> Tensor:
        """The absolute value, which is real for a complex number."""
    def abs_(self) -> Self:
        """`abs` in place: changes the tensor itself, and returns it."""
    def absolute(self) -> Tensor:
        """Another name for `abs`."""
    def absolute_(self) -> Self:
        """`abs` in place: changes the tensor itself, and returns it."""
    def acos(self) -> Tensor:
        """The inverse cosine."""
    def acos_(self) -> Self:
        """`acos` in place: changes the tensor itself, and returns it."""
    def acosh(self) -> Tensor:
        """The inverse hyperbolic cosine."""
    def acosh_(self) -> Self:
        """`acosh` in place: changes the tensor itself, and returns it."""
    def add(self, other: Tensor | Number, *, alpha: Number | Tensor = 1) -> Tensor:
        """`input + alpha * other`."""
    def add_(self, other: Tensor | Number, *, alpha: Number | Tensor = 1) -> Self:
        """`add` in place: changes the tensor itself, and returns it."""
    def addbmm(self, batch1: Tensor, batch2: Tensor, *, beta: Number | Tensor = 1, alpha: Number | Tensor = 1) -> Tensor:
        """`beta * input + alpha * bmm(batch1, batch2).sum(0)`. With `beta=0`, `input` is ignored."""
    def addbmm_(self, batch1: Tensor, batch2: Tensor, *, beta: Number | Tensor = 1, alpha: Number | Tensor = 1) -> Self:
        """`addbmm` in place: changes the tensor itself, and returns it."""
    def addcdiv(self, tensor1: Tensor, tensor2: Tensor, *, value: Number | Tensor = 1) -> Tensor:
        """`input + value * tensor1 / tensor2`."""
    def addcdiv_(self, tensor1: Tensor, tensor2: Tensor, *, value: Number | Tensor = 1) -> Self:
        """`addcdiv` in place: changes the tensor itself, and returns it."""
    def addcmul(self, tensor1: Tensor, tensor2: Tensor, *, value: Number | Tensor = 1) -> Tensor:
        """`input + value * tensor1 * tensor2`."""
    def addcmul_(self, tensor1: Tensor, tensor2: Tensor, *, value: Number | Tensor = 1) -> Self:
        """`addcmul` in place: changes the tensor itself, and returns it."""
    def addmm(self, mat1: Tensor, mat2: Tensor, *, beta: Number | Tensor = 1, alpha: Number | Tensor = 1) -> Tensor:
        """`beta * input + alpha * mm(mat1, mat2)`. With `beta=0`, even a NaN in `input` is ignored."""
    def addmm_(self, mat1: Tensor, mat2: Tensor, *, beta: Number | Tensor = 1, alpha: Number | Tensor = 1) -> Self:
        """`addmm` in place: changes the tensor itself, and returns it."""
    def addmv(self, mat: Tensor, vec: Tensor, *, beta: Number | Tensor = 1, alpha: Number | Tensor = 1) -> Tensor:
        """`beta * input + alpha * mv(mat, vec)`. With `beta=0`, even a NaN in `input` is ignored."""
    def addmv_(self, mat: Tensor, vec: Tensor, *, beta: Number | Tensor = 1, alpha: Number | Tensor = 1) -> Self:
        """`addmv` in place: changes the tensor itself, and returns it."""
    def addr(self, vec1: Tensor, vec2: Tensor, *, beta: Number | Tensor = 1, alpha: Number | Tensor = 1) -> Tensor:
        """`beta * input + alpha * outer(vec1, vec2)`. With `beta=0`, `input` is ignored."""
    def addr_(self, vec1: Tensor, vec2: Tensor, *, beta: Number | Tensor = 1, alpha: Number | Tensor = 1) -> Self:
        """`addr` in place: changes the tensor itself, and returns it."""
    def adjoint(self) -> Tensor:
        """The conjugate, with the last two dims swapped: a view if real, and a copy if complex."""
    def alias(self) -> Tensor:
        """A view of the whole tensor."""
    @overload
    def align_to(self, *names: NameOrGap | Sequence[NameOrGap]) -> Tensor:
        """Puts the dims in the order of `names`, adding a dim of size 1 for each new name."""
    @overload
    def align_to(self, *, names: NameOrGap | Sequence[NameOrGap]) -> Tensor: ...
    def all(self, dim: DimLike | Sequence[DimLike] | None = None, keepdim: builtins.bool = False, *, axis: DimLike | Sequence[DimLike] | None = None, keepdims: builtins.bool = False) -> Tensor:
        """Whether no element is zero. The result is bool, or uint8 for uint8."""
    def allclose(self, other: Tensor, rtol: SupportsFloat = 1e-05, atol: SupportsFloat = 1e-08, equal_nan: builtins.bool = False) -> builtins.bool:
        """Whether `isclose` holds for every element."""
    def amax(self, dim: DimLike | Sequence[DimLike] | None = None, keepdim: builtins.bool = False, *, axis: DimLike | Sequence[DimLike] | None = None, keepdims: builtins.bool = False) -> Tensor:
        """The largest value, or NaN if there is one. Ties share the gradient."""
    def amin(self, dim: DimLike | Sequence[DimLike] | None = None, keepdim: builtins.bool = False, *, axis: DimLike | Sequence[DimLike] | None = None, keepdims: builtins.bool = False) -> Tensor:
        """The smallest value, or NaN if there is one. Ties share the gradient."""
    def aminmax(self, *, dim: DimLike | None = None, keepdim: builtins.bool = False, axis: DimLike | None = None, keepdims: builtins.bool = False) -> results.MinMax:
        """`amin` and `amax` together."""
    def angle(self) -> Tensor:
        """The angle of a complex number, from -pi to pi. That of a real number is 0 or pi."""
    def any(self, dim: DimLike | Sequence[DimLike] | None = None, keepdim: builtins.bool = False, *, axis: DimLike | Sequence[DimLike] | None = None, keepdims: builtins.bool = False) -> Tensor:
        """Whether some element is not zero. The result is bool, or uint8 for uint8."""
    def arccos(self) -> Tensor:
        """Another name for `acos`."""
    def arccos_(self) -> Self:
        """`acos` in place: changes the tensor itself, and returns it."""
    def arccosh(self) -> Tensor:
        """Another name for `acosh`."""
    def arccosh_(self) -> Self:
        """`acosh` in place: changes the tensor itself, and returns it."""
    def arcsin(self) -> Tensor:
        """Another name for `asin`."""
    def arcsin_(self) -> Self:
        """`asin` in place: changes the tensor itself, and returns it."""
    def arcsinh(self) -> Tensor:
        """Another name for `asinh`."""
    def arcsinh_(self) -> Self:
        """`asinh` in place: changes the tensor itself, and returns it."""
    def arctan(self) -> Tensor:
        """Another name for `atan`."""
    def arctan2(self, other: Tensor) -> Tensor:
        """Another name for `atan2`."""
    def arctan2_(self, other: Tensor) -> Self:
        """`atan2` in place: changes the tensor itself, and returns it."""
    def arctan_(self) -> Self:
        """`atan` in place: changes the tensor itself, and returns it."""
    def arctanh(self) -> Tensor:
        """Another name for `atanh`."""
    def arctanh_(self) -> Self:
        """`atanh` in place: changes the tensor itself, and returns it."""
    def argmax(self, dim: DimLike | None = None, keepdim: builtins.bool = False, *, axis: DimLike | None = None, keepdims: builtins.bool = False) -> Tensor:
        """The index of the first largest value, or of the first NaN; with no `dim`, a flat index."""
    def argmin(self, dim: DimLike | None = None, keepdim: builtins.bool = False, *, axis: DimLike | None = None, keepdims: builtins.bool = False) -> Tensor:
        """The index of the first smallest value, or of the first NaN; with no `dim`, a flat index."""
    def argsort(self, dim: DimLike = -1, descending: builtins.bool = False, *, stable: builtins.bool | None = False, axis: DimLike = -1) -> Tensor:
        """The indices that would sort each row. It is always stable."""
    def argwhere(self) -> Tensor:
        """A row of coordinates for each element that is not zero."""
    def as_strided(self, size: SupportsIndex | Sequence[SupportsIndex], stride: SupportsIndex | Sequence[SupportsIndex], storage_offset: SupportsIndex | None = None) -> Tensor:
        """A view of the tensor's memory with these sizes and strides, which may be negative."""
    def asin(self) -> Tensor:
        """The inverse sine."""
    def asin_(self) -> Self:
        """`asin` in place: changes the tensor itself, and returns it."""
    def asinh(self) -> Tensor:
        """The inverse hyperbolic sine."""
    def asinh_(self) -> Self:
        """`asinh` in place: changes the tensor itself, and returns it."""
    def atan(self) -> Tensor:
        """The inverse tangent."""
    def atan2(self, other: Tensor) -> Tensor:
        """The angle of the point whose x is `other` and whose y is `input`, from -pi to pi."""
    def atan2_(self, other: Tensor) -> Self:
        """`atan2` in place: changes the tensor itself, and returns it."""
    def atan_(self) -> Self:
        """`atan` in place: changes the tensor itself, and returns it."""
    def atanh(self) -> Tensor:
        """The inverse hyperbolic tangent."""
    def atanh_(self) -> Self:
        """`atanh` in place: changes the tensor itself, and returns it."""
    def baddbmm(self, batch1: Tensor, batch2: Tensor, *, beta: Number | Tensor = 1, alpha: Number | Tensor = 1) -> Tensor:
        """`beta * input + alpha * bmm(batch1, batch2)`. With `beta=0`, `input` is ignored."""
    def baddbmm_(self, batch1: Tensor, batch2: Tensor, *, beta: Number | Tensor = 1, alpha: Number | Tensor = 1) -> Self:
        """`baddbmm` in place: changes the tensor itself, and returns it."""
    @overload
    def bernoulli(self, *, generator: Generator | None = None) -> Tensor:
        """1 with the probability that each element gives, or with `p`, and otherwise 0."""
    @overload
    def bernoulli(self, p: SupportsFloat, *, generator: Generator | None = None) -> Tensor: ...
    @overload
    def bernoulli_(self, p: Tensor, *, generator: Generator | None = None) -> Self:
        """Fills the tensor with 1 at probability `p`, a number or a tensor, and otherwise with 0."""
    @overload
    def bernoulli_(self, p: SupportsFloat = 0.5, *, generator: Generator | None = None) -> Self: ...
    def bfloat16(self, *, memory_format: Literal['preserve_format', 'contiguous_format', 'channels_last', 'channels_last_3d'] | str | None = None) -> Tensor:
        """The tensor as bfloat16."""
    def bincount(self, weights: Tensor | None = None, minlength: SupportsIndex = 0) -> Tensor:
        """How often each number from 0 up occurs in a vector, or the sum of its weights."""
    def bitwise_and(self, other: Tensor | Number) -> Tensor:
        """`input & other`."""
    def bitwise_and_(self, other: Tensor | Number) -> Self:
        """`bitwise_and` in place: changes the tensor itself, and returns it."""
    def bitwise_left_shift(self, other: Tensor | Number) -> Tensor:
        """`input << other`. A count that is negative, or at least the dtype's width, gives 0."""
    def bitwise_left_shift_(self, other: Tensor | Number) -> Self:
        """`bitwise_left_shift` in place: changes the tensor itself, and returns it."""
    def bitwise_not(self) -> Tensor:
        """`~input`: each bit flipped, or a bool negated."""
    def bitwise_not_(self) -> Self:
        """`bitwise_not` in place: changes the tensor itself, and returns it."""
    def bitwise_or(self, other: Tensor | Number) -> Tensor:
        """`input | other`."""
    def bitwise_or_(self, other: Tensor | Number) -> Self:
        """`bitwise_or` in place: changes the tensor itself, and returns it."""
    def bitwise_right_shift(self, other: Tensor | Number) -> Tensor:
        """`input >> other`, which keeps the sign."""
    def bitwise_right_shift_(self, other: Tensor | Number) -> Self:
        """`bitwise_right_shift` in place: changes the tensor itself, and returns it."""
    def bitwise_xor(self, other: Tensor | Number) -> Tensor:
        """`input ^ other`."""
    def bitwise_xor_(self, other: Tensor | Number) -> Self:
        """`bitwise_xor` in place: changes the tensor itself, and returns it."""
    def bmm(self, mat2: Tensor) -> Tensor:
        """The products of two equally long batches of matrices. Unlike `matmul`, it never broadcasts."""
    def bool(self, *, memory_format: Literal['preserve_format', 'contiguous_format', 'channels_last', 'channels_last_3d'] | str | None = None) -> Tensor:
        """The tensor as bool."""
    @overload
    def broadcast_to(self, *size: SupportsIndex | Sequence[SupportsIndex]) -> Tensor:
        """The tensor repeated to that shape, without a copy."""
    @overload
    def broadcast_to(self, *, size: SupportsIndex | Sequence[SupportsIndex]) -> Tensor: ...
    def byte(self, *, memory_format: Literal['preserve_format', 'contiguous_format', 'channels_last', 'channels_last_3d'] | str | None = None) -> Tensor:
        """The tensor as uint8."""
    def cauchy_(self, median: SupportsFloat = 0, sigma: SupportsFloat = 1, *, generator: Generator | None = None) -> Self:
        """Fills the tensor from a Cauchy distribution."""
    def cdouble(self, *, memory_format: Literal['preserve_format', 'contiguous_format', 'channels_last', 'channels_last_3d'] | str | None = None) -> Tensor:
        """The tensor as complex128."""
    def ceil(self) -> Tensor:
        """Rounds up."""
    def ceil_(self) -> Self:
        """`ceil` in place: changes the tensor itself, and returns it."""
    def cfloat(self, *, memory_format: Literal['preserve_format', 'contiguous_format', 'channels_last', 'channels_last_3d'] | str | None = None) -> Tensor:
        """The tensor as complex64."""
    def char(self, *, memory_format: Literal['preserve_format', 'contiguous_format', 'channels_last', 'channels_last_3d'] | str | None = None) -> Tensor:
        """The tensor as int8."""
    def cholesky(self, upper: builtins.bool = False) -> Tensor:
        """As `linalg.cholesky`."""
    def cholesky_inverse(self, upper: builtins.bool = False) -> Tensor:
        """The inverse of the matrix whose Cholesky factor is `input`."""
    def cholesky_solve(self, input2: Tensor, upper: builtins.bool = False) -> Tensor:
        """`linalg.solve(A, input)` for the `A` whose Cholesky factor is `input2`."""
    def chunk(self, chunks: SupportsIndex, dim: DimLike = 0, *, axis: DimLike = 0) -> tuple[Tensor, ...]:
        """At most `chunks` pieces of `dim`, all of one size but for the last."""
    def clamp(self, min: Tensor | Number | None = None, max: Tensor | Number | None = None) -> Tensor:
        """Limits each element to the range from `min` to `max`. Where they cross, `max` wins."""
    def clamp_(self, min: Tensor | Number | None = None, max: Tensor | Number | None = None) -> Self:
        """`clamp` in place: changes the tensor itself, and returns it."""
    def clamp_max(self, max: Tensor | Number) -> Tensor:
        """Lowers each element to at most `max`."""
    def clamp_max_(self, max: Tensor | Number) -> Self:
        """`clamp_max` in place: changes the tensor itself, and returns it."""
    def clamp_min(self, min: Tensor | Number) -> Tensor:
        """Raises each element to at least `min`."""
    def clamp_min_(self, min: Tensor | Number) -> Self:
        """`clamp_min` in place: changes the tensor itself, and returns it."""
    def clip(self, min: Tensor | Number | None = None, max: Tensor | Number | None = None) -> Tensor:
        """Another name for `clamp`."""
    def clip_(self, min: Tensor | Number | None = None, max: Tensor | Number | None = None) -> Self:
        """`clamp` in place: changes the tensor itself, and returns it."""
    def clone(self, *, memory_format: Literal['preserve_format', 'contiguous_format', 'channels_last', 'channels_last_3d'] | str | None = None) -> Tensor:
        """A contiguous copy, through which the gradient flows."""
    def coalesce(self) -> Tensor:
        """The sparse tensor itself, since its entries are always in order and without repeats."""
    def conj(self) -> Tensor:
        """The complex conjugate, as a copy. A real tensor is returned as it is."""
    def conj_physical(self) -> Tensor:
        """The complex conjugate. A real tensor is returned as it is."""
    def conj_physical_(self) -> Self:
        """`conj_physical` in place: changes the tensor itself, and returns it."""
    def contiguous(self, *, memory_format: Literal['preserve_format', 'contiguous_format', 'channels_last', 'channels_last_3d'] | str | None = None) -> Tensor:
        """The tensor itself if its elements lie in order in memory, else a copy in which they do."""
    def copy_(self, src: Tensor, non_blocking: builtins.bool = False) -> Self:
        """Overwrites the tensor with `src`, which is broadcast, cast and moved to fit."""
    def copysign(self, other: Tensor | Number) -> Tensor:
        """The magnitude of `input` with the sign of `other`."""
    def copysign_(self, other: Tensor | Number) -> Self:
        """`copysign` in place: changes the tensor itself, and returns it."""
    def corrcoef(self) -> Tensor:
        """Pearson's correlation of each pair of rows."""
    def cos(self) -> Tensor:
        """The cosine."""
    def cos_(self) -> Self:
        """`cos` in place: changes the tensor itself, and returns it."""
    def cosh(self) -> Tensor:
        """The hyperbolic cosine."""
    def cosh_(self) -> Self:
        """`cosh` in place: changes the tensor itself, and returns it."""
    def count_nonzero(self, dim: DimLike | Sequence[DimLike] | None = None, *, axis: DimLike | Sequence[DimLike] | None = None) -> Tensor:
        """How many elements are not zero."""
    def cov(self, *, correction: SupportsIndex = 1, fweights: Tensor | None = None, aweights: Tensor | None = None) -> Tensor:
        """The covariance of each pair of rows; a single variable gives a scalar."""
    def cpu(self, *, memory_format: Literal['preserve_format', 'contiguous_format', 'channels_last', 'channels_last_3d'] | str | None = None) -> Tensor:
        """The tensor in host memory."""
    def cross(self, other: Tensor, dim: DimLike | None = None, *, axis: DimLike | None = None) -> Tensor:
        """The cross product along `dim`, by default the first of size 3. The other dims broadcast."""
    def cuda(self, device: DeviceLike | None = None, non_blocking: builtins.bool = False, *, memory_format: Literal['preserve_format', 'contiguous_format', 'channels_last', 'channels_last_3d'] | str | None = None) -> Tensor:
        """The tensor on a GPU, by default the first."""
    @overload
    def cummax(self, dim: DimLike) -> results.ValuesIndices:
        """The largest value up to each element, and its last index."""
    @overload
    def cummax(self, *, axis: DimLike) -> results.ValuesIndices: ...
    @overload
    def cummin(self, dim: DimLike) -> results.ValuesIndices:
        """The smallest value up to each element, and its last index."""
    @overload
    def cummin(self, *, axis: DimLike) -> results.ValuesIndices: ...
    @overload
    def cumprod(self, dim: DimLike, *, dtype: DTypeLike | None = None) -> Tensor:
        """The product of the elements up to each. Bools and integers multiply to int64."""
    @overload
    def cumprod(self, *, axis: DimLike, dtype: DTypeLike | None = None) -> Tensor: ...
    @overload
    def cumprod_(self, dim: DimLike, *, dtype: DTypeLike | None = None) -> Self:
        """`cumprod` in place: changes the tensor itself, and returns it."""
    @overload
    def cumprod_(self, *, axis: DimLike, dtype: DTypeLike | None = None) -> Self: ...
    @overload
    def cumsum(self, dim: DimLike, *, dtype: DTypeLike | None = None) -> Tensor:
        """The sum of the elements up to each. Bools and integers sum to int64."""
    @overload
    def cumsum(self, *, axis: DimLike, dtype: DTypeLike | None = None) -> Tensor: ...
    @overload
    def cumsum_(self, dim: DimLike, *, dtype: DTypeLike | None = None) -> Self:
        """`cumsum` in place: changes the tensor itself, and returns it."""
    @overload
    def cumsum_(self, *, axis: DimLike, dtype: DTypeLike | None = None) -> Self: ...
    def deg2rad(self) -> Tensor:
        """Degrees as radians."""
    def deg2rad_(self) -> Self:
        """`deg2rad` in place: changes the tensor itself, and returns it."""
    def dense_dim(self) -> builtins.int:
        """How many dims each entry of a sparse tensor has."""
    def dequantize(self) -> Tensor:
        """The numbers that a quantized tensor stands for, as float32."""
    def det(self) -> Tensor:
        """The determinant. It has its gradient at singular matrices too."""
    def detach(self) -> Tensor:
        """The same memory, without gradient."""
    def detach_(self) -> Tensor:
        """`detach` in place: changes the tensor itself, and returns it."""
    def diag(self, diagonal: SupportsIndex = 0) -> Tensor:
        """The matrix with a vector on a diagonal, or a copy of a matrix's diagonal."""
    def diag_embed(self, offset: SupportsIndex = 0, dim1: DimLike = -2, dim2: DimLike = -1) -> Tensor:
        """Matrices with the last dim of `input` on a diagonal. Both of their dims take its name."""
    def diagflat(self, offset: SupportsIndex = 0) -> Tensor:
        """The matrix with all elements of `input` on a diagonal."""
    def diagonal(self, offset: SupportsIndex = 0, dim1: DimLike = 0, dim2: DimLike = 1) -> Tensor:
        """A view of a diagonal of two dims, as the last dim. It has a name if both have the same."""
    def diagonal_scatter(self, src: Tensor, offset: SupportsIndex = 0, dim1: DimLike = 0, dim2: DimLike = 1) -> Tensor:
        """A copy in which `diagonal(offset, dim1, dim2)` is `src`."""
    def diff(self, n: SupportsIndex = 1, dim: DimLike = -1, prepend: Tensor | None = None, append: Tensor | None = None, *, axis: DimLike = -1) -> Tensor:
        """Each element minus the one before it, `n` times over. For bools, whether they differ."""
    def digamma(self) -> Tensor:
        """The derivative of `lgamma`."""
    def digamma_(self) -> Self:
        """`digamma` in place: changes the tensor itself, and returns it."""
    def dist(self, other: Tensor, p: SupportsFloat = 2.0) -> Tensor:
        """The norm of `input - other`."""
    @overload
    def div(self, other: Tensor | Number, *, rounding_mode: None = None) -> Tensor:
        """`input / other`. Integers need a `rounding_mode`: `"floor"` rounds the quotient down and
        `"trunc"` towards zero. An integer zero divisor raises `ZeroDivisionError`."""
    @overload
    def div(self, other: Tensor | Number, *, rounding_mode: Literal['floor'] | str) -> Tensor: ...
    @overload
    def div(self, other: Tensor | Number, *, rounding_mode: Literal['trunc'] | str) -> Tensor: ...
    @overload
    def div_(self, other: Tensor | Number, *, rounding_mode: None = None) -> Self:
        """`div` in place: changes the tensor itself, and returns it."""
    @overload
    def div_(self, other: Tensor | Number, *, rounding_mode: Literal['floor'] | str) -> Self: ...
    @overload
    def div_(self, other: Tensor | Number, *, rounding_mode: Literal['trunc'] | str) -> Self: ...
    @overload
    def divide(self, other: Tensor | Number, *, rounding_mode: None = None) -> Tensor:
        """Another name for `div`."""
    @overload
    def divide(self, other: Tensor | Number, *, rounding_mode: Literal['floor'] | str) -> Tensor: ...
    @overload
    def divide(self, other: Tensor | Number, *, rounding_mode: Literal['trunc'] | str) -> Tensor: ...
    @overload
    def divide_(self, other: Tensor | Number, *, rounding_mode: None = None) -> Self:
        """`div` in place: changes the tensor itself, and returns it."""
    @overload
    def divide_(self, other: Tensor | Number, *, rounding_mode: Literal['floor'] | str) -> Self: ...
    @overload
    def divide_(self, other: Tensor | Number, *, rounding_mode: Literal['trunc'] | str) -> Self: ...
    def dot(self, tensor: Tensor) -> Tensor:
        """The dot product of two vectors. Neither is conjugated; see `vdot`."""
    def double(self, *, memory_format: Literal['preserve_format', 'contiguous_format', 'channels_last', 'channels_last_3d'] | str | None = None) -> Tensor:
        """The tensor as float64."""
    @overload
    def dsplit(self, sections: SupportsIndex) -> tuple[Tensor, ...]:
        """`tensor_split` on dim 2. The sections must be equal."""
    @overload
    def dsplit(self, indices: SupportsIndex | Sequence[SupportsIndex]) -> tuple[Tensor, ...]: ...
    def eig(self, eigenvectors: builtins.bool = False) -> results.EigenvaluesEigenvectors:
        """`linalg.eig` in real numbers: each eigenvalue is a row of its real and imaginary part."""
    def empty_like(self, *, names: Sequence[str | None] | None = None, dtype: DTypeLike | None = None, layout: LayoutLike | None = None, device: DeviceLike | None = None, requires_grad: builtins.bool = False, memory_format: Literal['preserve_format', 'contiguous_format', 'channels_last', 'channels_last_3d'] | str | None = None) -> Tensor:
        """As `empty`, with the shape, names, dtype and device of `input`."""
    def eq(self, other: Tensor | Number) -> Tensor:
        """`input == other`."""
    def eq_(self, other: Tensor | Number) -> Self:
        """`eq` in place: changes the tensor itself, and returns it."""
    def equal(self, other: Tensor) -> builtins.bool:
        """Whether the two have the same sizes and the same elements."""
    def erf(self) -> Tensor:
        """The error function."""
    def erf_(self) -> Self:
        """`erf` in place: changes the tensor itself, and returns it."""
    def erfc(self) -> Tensor:
        """`1 - erf(input)`, accurate where that is tiny."""
    def erfc_(self) -> Self:
        """`erfc` in place: changes the tensor itself, and returns it."""
    def erfinv(self) -> Tensor:
        """The inverse of `erf`."""
    def erfinv_(self) -> Self:
        """`erfinv` in place: changes the tensor itself, and returns it."""
    def exp(self) -> Tensor:
        """The exponential."""
    def exp2(self) -> Tensor:
        """`2**input`."""
    def exp2_(self) -> Self:
        """`exp2` in place: changes the tensor itself, and returns it."""
    def exp_(self) -> Self:
        """`exp` in place: changes the tensor itself, and returns it."""
    @overload
    def expand(self, *size: SupportsIndex | Sequence[SupportsIndex]) -> Tensor:
        """Repeats dims of size 1, and adds leading ones, without a copy. A size of -1 keeps a dim."""
    @overload
    def expand(self, *, size: SupportsIndex | Sequence[SupportsIndex]) -> Tensor: ...
    def expand_as(self, other: Tensor) -> Tensor:
        """As `expand`, to the shape of `other`."""
    def expm1(self) -> Tensor:
        """`exp(input) - 1`, accurate near zero."""
    def expm1_(self) -> Self:
        """`expm1` in place: changes the tensor itself, and returns it."""
    def exponential_(self, lambd: SupportsFloat = 1, *, generator: Generator | None = None) -> Self:
        """Fills the tensor from the exponential distribution with rate `lambd`."""
    @overload
    def fill_(self, value: Tensor) -> Self:
        """Sets every element to `value`, a number or a 0-d tensor."""
    @overload
    def fill_(self, value: Number | Tensor) -> Self: ...
    def fill_diagonal_(self, fill_value: Number | Tensor, wrap: builtins.bool = False) -> Self:
        """Sets the elements whose indices are all equal. With more than 2 dims, all have one size."""
    def fix(self) -> Tensor:
        """Another name for `trunc`."""
    def fix_(self) -> Self:
        """`trunc` in place: changes the tensor itself, and returns it."""
    @overload
    def flatten(self, start_dim: DimLike = 0, end_dim: DimLike = -1, out_dim: str | None = None) -> Tensor:
        """Merges the dims from `start_dim` to `end_dim`, or the adjacent `dims`, into one."""
    @overload
    def flatten(self, dims: DimLike | Sequence[DimLike], out_dim: str) -> Tensor: ...
    @overload
    def flip(self, *dims: DimLike | Sequence[DimLike]) -> Tensor:
        """A copy with `dims` reversed. `x[::-1]` is a view."""
    @overload
    def flip(self, *, dims: DimLike | Sequence[DimLike]) -> Tensor: ...
    def fliplr(self) -> Tensor:
        """A copy with dim 1 reversed."""
    def flipud(self) -> Tensor:
        """A copy with dim 0 reversed."""
    def float(self, *, memory_format: Literal['preserve_format', 'contiguous_format', 'channels_last', 'channels_last_3d'] | str | None = None) -> Tensor:
        """The tensor as float32."""
    @overload
    def float_power(self, exponent: Tensor) -> Tensor:
        """`input**exponent` in float64, or in complex128 if either is complex. It takes any dtypes."""
    @overload
    def float_power(self, exponent: Number | Tensor) -> Tensor: ...
    @overload
    def float_power_(self, exponent: Tensor) -> Self:
        """`float_power` in place: changes the tensor itself, and returns it."""
    @overload
    def float_power_(self, exponent: Number | Tensor) -> Self: ...
    def floor(self) -> Tensor:
        """Rounds down."""
    def floor_(self) -> Self:
        """`floor` in place: changes the tensor itself, and returns it."""
    def floor_divide(self, other: Tensor | Number) -> Tensor:
        """`input // other`: the quotient rounded down, as in Python."""
    def floor_divide_(self, other: Tensor | Number) -> Self:
        """`floor_divide` in place: changes the tensor itself, and returns it."""
    def fmax(self, other: Tensor) -> Tensor:
        """The larger, where a number wins over NaN."""
    def fmin(self, other: Tensor) -> Tensor:
        """The smaller, where a number wins over NaN."""
    def fmod(self, other: Tensor | Number) -> Tensor:
        """The remainder with the sign of `input`, as in C."""
    def fmod_(self, other: Tensor | Number) -> Self:
        """`fmod` in place: changes the tensor itself, and returns it."""
    def frac(self) -> Tensor:
        """What `trunc` removes."""
    def frac_(self) -> Self:
        """`frac` in place: changes the tensor itself, and returns it."""
    def frexp(self) -> results.MantissaExponent:
        """The parts of `mantissa * 2**exponent`, with the magnitude of the mantissa in [0.5, 1)."""
    def full_like(self, fill_value: Number | Tensor, *, names: Sequence[str | None] | None = None, dtype: DTypeLike | None = None, layout: LayoutLike | None = None, device: DeviceLike | None = None, requires_grad: builtins.bool = False, memory_format: Literal['preserve_format', 'contiguous_format', 'channels_last', 'channels_last_3d'] | str | None = None) -> Tensor:
        """One value, with the shape, names, dtype and device of `input`."""
    @overload
    def gather(self, dim: DimLike, index: Tensor, *, sparse_grad: builtins.bool = False) -> Tensor:
        """For each element of `index`, the element of `input` at that position along `dim`."""
    @overload
    def gather(self, *, axis: DimLike, index: Tensor, sparse_grad: builtins.bool = False) -> Tensor: ...
    def gcd(self, other: Tensor) -> Tensor:
        """The greatest common divisor."""
    def gcd_(self, other: Tensor) -> Self:
        """`gcd` in place: changes the tensor itself, and returns it."""
    def ge(self, other: Tensor | Number) -> Tensor:
        """`input >= other`."""
    def ge_(self, other: Tensor | Number) -> Self:
        """`ge` in place: changes the tensor itself, and returns it."""
    def geometric_(self, p: SupportsFloat, *, generator: Generator | None = None) -> Self:
        """Fills the tensor with the number of trials up to the first success, whose chance is `p`."""
    def geqrf(self) -> results.ATau:
        """QR as LAPACK packs it: `R`, with Householder reflectors below it. Backward raises."""
    def ger(self, vec2: Tensor) -> Tensor:
        """Another name for `outer`."""
    def greater(self, other: Tensor | Number) -> Tensor:
        """Another name for `gt`."""
    def greater_(self, other: Tensor | Number) -> Self:
        """`gt` in place: changes the tensor itself, and returns it."""
    def greater_equal(self, other: Tensor | Number) -> Tensor:
        """Another name for `ge`."""
    def greater_equal_(self, other: Tensor | Number) -> Self:
        """`ge` in place: changes the tensor itself, and returns it."""
    def gt(self, other: Tensor | Number) -> Tensor:
        """`input > other`."""
    def gt_(self, other: Tensor | Number) -> Self:
        """`gt` in place: changes the tensor itself, and returns it."""
    def half(self, *, memory_format: Literal['preserve_format', 'contiguous_format', 'channels_last', 'channels_last_3d'] | str | None = None) -> Tensor:
        """The tensor as float16."""
    def hardshrink(self, lambd: SupportsFloat = 0.5) -> Tensor:
        """Zero within `lambd` of zero, and `input` elsewhere."""
    def hardshrink_(self, lambd: SupportsFloat = 0.5) -> Self:
        """`hardshrink` in place: changes the tensor itself, and returns it."""
    def heaviside(self, values: Tensor) -> Tensor:
        """0 below zero, 1 above it, and `values` at it."""
    def heaviside_(self, values: Tensor) -> Self:
        """`heaviside` in place: changes the tensor itself, and returns it."""
    def histc(self, bins: SupportsIndex = 100, min: SupportsFloat = 0.0, max: SupportsFloat = 0.0) -> Tensor:
        """Counts in equal bins from `min` to `max`; if those are equal, over the input's range."""
    @overload
    def histogram(self, bins: SupportsIndex = 100, *, range: SupportsFloat | Sequence[SupportsFloat] | None = None, weight: Tensor | None = None, density: builtins.bool = False) -> results.HistBinEdges:
        """The count in each bin, and the bins' edges. `bins` is their number, or the rising edges."""
    @overload
    def histogram(self, bins: Tensor, *, weight: Tensor | None = None, density: builtins.bool = False) -> results.HistBinEdges: ...
    @overload
    def hsplit(self, sections: SupportsIndex) -> tuple[Tensor, ...]:
        """`tensor_split` on dim 1, or a vector's only dim. The sections must be equal."""
    @overload
    def hsplit(self, indices: SupportsIndex | Sequence[SupportsIndex]) -> tuple[Tensor, ...]: ...
    def hypot(self, other: Tensor) -> Tensor:
        """`sqrt(input**2 + other**2)`, without overflow."""
    def hypot_(self, other: Tensor) -> Self:
        """`hypot` in place: changes the tensor itself, and returns it."""
    def i0(self) -> Tensor:
        """The modified Bessel function of the first kind, of order 0."""
    def i0_(self) -> Self:
        """`i0` in place: changes the tensor itself, and returns it."""
    def igamma(self, other: Tensor) -> Tensor:
        """The regularised lower incomplete gamma function, of shape `input`, up to `other`."""
    def igamma_(self, other: Tensor) -> Self:
        """`igamma` in place: changes the tensor itself, and returns it."""
    def igammac(self, other: Tensor) -> Tensor:
        """`1 - igamma(input, other)`, accurate where that is tiny."""
    def igammac_(self, other: Tensor) -> Self:
        """`igammac` in place: changes the tensor itself, and returns it."""
    @property
    def imag(self) -> Tensor:
        """A view of the imaginary parts."""
    @overload
    def index_add(self, dim: DimLike, index: Tensor, source: Tensor, *, alpha: Number | Tensor = 1) -> Tensor:
        """Adds `alpha` times slice `i` of `source` to slice `index[i]`, along `dim`."""
    @overload
    def index_add(self, *, axis: DimLike, index: Tensor, source: Tensor, alpha: Number | Tensor = 1) -> Tensor: ...
    @overload
    def index_add_(self, dim: DimLike, index: Tensor, source: Tensor, *, alpha: Number | Tensor = 1) -> Self:
        """`index_add` in place: changes the tensor itself, and returns it."""
    @overload
    def index_add_(self, *, axis: DimLike, index: Tensor, source: Tensor, alpha: Number | Tensor = 1) -> Self: ...
    @overload
    def index_copy(self, dim: DimLike, index: Tensor, source: Tensor) -> Tensor:
        """Writes slice `i` of `source` to slice `index[i]`, along `dim`."""
    @overload
    def index_copy(self, *, axis: DimLike, index: Tensor, source: Tensor) -> Tensor: ...
    @overload
    def index_copy_(self, dim: DimLike, index: Tensor, source: Tensor) -> Self:
        """`index_copy` in place: changes the tensor itself, and returns it."""
    @overload
    def index_copy_(self, *, axis: DimLike, index: Tensor, source: Tensor) -> Self: ...
    @overload
    def index_fill(self, dim: DimLike, index: Tensor, value: Tensor | Number) -> Tensor:
        """Sets the slices at `index` along `dim` to `value`, a number or a 0-d tensor."""
    @overload
    def index_fill(self, *, axis: DimLike, index: Tensor, value: Tensor | Number) -> Tensor: ...
    @overload
    def index_fill_(self, dim: DimLike, index: Tensor, value: Tensor | Number) -> Self:
        """`index_fill` in place: changes the tensor itself, and returns it."""
    @overload
    def index_fill_(self, *, axis: DimLike, index: Tensor, value: Tensor | Number) -> Self: ...
    def index_put(self, indices: Sequence[Tensor], values: Tensor, accumulate: builtins.bool = False) -> Tensor:
        """A copy after `copy[indices] = values`; with `accumulate`, repeated indices add up."""
    def index_put_(self, indices: Sequence[Tensor], values: Tensor, accumulate: builtins.bool = False) -> Self:
        """`index_put` in place, at the cost of only the elements written."""
    @overload
    def index_reduce(self, dim: DimLike, index: Tensor, source: Tensor, reduce: Literal['prod', 'mean', 'amax', 'amin'] | str, *, include_self: builtins.bool = True) -> Tensor:
        """Reduces slice `i` of `source` into slice `index[i]`, along `dim`."""
    @overload
    def index_reduce(self, *, axis: DimLike, index: Tensor, source: Tensor, reduce: Literal['prod', 'mean', 'amax', 'amin'] | str, include_self: builtins.bool = True) -> Tensor: ...
    @overload
    def index_reduce_(self, dim: DimLike, index: Tensor, source: Tensor, reduce: Literal['prod', 'mean', 'amax', 'amin'] | str, *, include_self: builtins.bool = True) -> Self:
        """`index_reduce` in place: changes the tensor itself, and returns it."""
    @overload
    def index_reduce_(self, *, axis: DimLike, index: Tensor, source: Tensor, reduce: Literal['prod', 'mean', 'amax', 'amin'] | str, include_self: builtins.bool = True) -> Self: ...
    @overload
    def index_select(self, dim: DimLike, index: Tensor) -> Tensor:
        """The slices along `dim` at the positions in the vector `index`."""
    @overload
    def index_select(self, *, axis: DimLike, index: Tensor) -> Tensor: ...
    def indices(self) -> Tensor:
        """The positions of a sparse tensor's entries, in order: (sparse dims, entries). Read-only."""
    def inner(self, other: Tensor) -> Tensor:
        """Sums the products over the last dim of both. A 0-d tensor just multiplies the other."""
    def int(self, *, memory_format: Literal['preserve_format', 'contiguous_format', 'channels_last', 'channels_last_3d'] | str | None = None) -> Tensor:
        """The tensor as int32."""
    def int_repr(self) -> Tensor:
        """A copy of a quantized tensor's integers, as int8, uint8 or int32."""
    def inverse(self) -> Tensor:
        """Another name for `inv`."""
    def is_coalesced(self) -> builtins.bool:
        """True of every sparse tensor."""
    def is_conj(self) -> builtins.bool:
        """False, since `conj` computes its result at once."""
    def is_neg(self) -> builtins.bool:
        """False, since no negation is ever pending."""
    def is_nonzero(self) -> builtins.bool:
        """Whether the tensor's only element is not zero."""
    def isclose(self, other: Tensor, rtol: SupportsFloat = 1e-05, atol: SupportsFloat = 1e-08, equal_nan: builtins.bool = False) -> Tensor:
        """Whether they are equal, or finite and within `atol + rtol * abs(other)` of each other."""
    def isfinite(self) -> Tensor:
        """Whether it is neither infinite nor NaN."""
    def isinf(self) -> Tensor:
        """Whether it is infinite, in either part if it is complex."""
    def isnan(self) -> Tensor:
        """Whether it is NaN, in either part if it is complex."""
    def isneginf(self) -> Tensor:
        """Whether it is negative infinity."""
    def isposinf(self) -> Tensor:
        """Whether it is positive infinity."""
    def isreal(self) -> Tensor:
        """Whether the imaginary part is zero."""
    def istft(self, n_fft: SupportsIndex, hop_length: SupportsIndex | None = None, win_length: SupportsIndex | None = None, window: Tensor | None = None, center: builtins.bool = True, normalized: builtins.bool = False, onesided: builtins.bool | None = None, length: SupportsIndex | None = None, return_complex: builtins.bool = False) -> Tensor:
        """The inverse of `stft` with the same arguments, cut or padded with zeros to `length`."""
    def kron(self, other: Tensor) -> Tensor:
        """The Kronecker product: each element of `input` becomes a block, itself times `other`."""
    def kthvalue(self, k: SupportsIndex, dim: DimLike = -1, keepdim: builtins.bool = False, *, axis: DimLike = -1, keepdims: builtins.bool = False) -> results.ValuesIndices:
        """The `k`th smallest value, counting from 1, and its index."""
    def lcm(self, other: Tensor) -> Tensor:
        """The least common multiple."""
    def lcm_(self, other: Tensor) -> Self:
        """`lcm` in place: changes the tensor itself, and returns it."""
    def ldexp(self, other: Tensor) -> Tensor:
        """`input * 2**other`. The exponent has an integer dtype, or the input's."""
    def ldexp_(self, other: Tensor) -> Self:
        """`ldexp` in place: changes the tensor itself, and returns it."""
    def le(self, other: Tensor | Number) -> Tensor:
        """`input <= other`."""
    def le_(self, other: Tensor | Number) -> Self:
        """`le` in place: changes the tensor itself, and returns it."""
    def lerp(self, end: Tensor, weight: Tensor | Number) -> Tensor:
        """`input + weight * (end - input)`, exact at both ends."""
    def lerp_(self, end: Tensor, weight: Tensor | Number) -> Self:
        """`lerp` in place: changes the tensor itself, and returns it."""
    def less(self, other: Tensor | Number) -> Tensor:
        """Another name for `lt`."""
    def less_(self, other: Tensor | Number) -> Self:
        """`lt` in place: changes the tensor itself, and returns it."""
    def less_equal(self, other: Tensor | Number) -> Tensor:
        """Another name for `le`."""
    def less_equal_(self, other: Tensor | Number) -> Self:
        """`le` in place: changes the tensor itself, and returns it."""
    def lgamma(self) -> Tensor:
        """The logarithm of the magnitude of the gamma function."""
    def lgamma_(self) -> Self:
        """`lgamma` in place: changes the tensor itself, and returns it."""
    def log(self) -> Tensor:
        """The natural logarithm."""
    def log10(self) -> Tensor:
        """The logarithm to base 10."""
    def log10_(self) -> Self:
        """`log10` in place: changes the tensor itself, and returns it."""
    def log1p(self) -> Tensor:
        """`log(1 + input)`, accurate near zero."""
    def log1p_(self) -> Self:
        """`log1p` in place: changes the tensor itself, and returns it."""
    def log2(self) -> Tensor:
        """The logarithm to base 2."""
    def log2_(self) -> Self:
        """`log2` in place: changes the tensor itself, and returns it."""
    def log_(self) -> Self:
        """`log` in place: changes the tensor itself, and returns it."""
    def log_normal_(self, mean: SupportsFloat = 1, std: SupportsFloat = 2, *, generator: Generator | None = None) -> Self:
        """Fills the tensor with numbers whose logarithm is normal with this mean and deviation."""
    @overload
    def log_softmax(self, dim: DimLike, dtype: DTypeLike | None = None) -> Tensor:
        """The logarithm of `softmax`, without underflow."""
    @overload
    def log_softmax(self, *, axis: DimLike, dtype: DTypeLike | None = None) -> Tensor: ...
    def logaddexp(self, other: Tensor) -> Tensor:
        """`log(exp(input) + exp(other))`, without overflow."""
    def logaddexp2(self, other: Tensor) -> Tensor:
        """`log2(2**input + 2**other)`, without overflow."""
    @overload
    def logcumsumexp(self, dim: DimLike) -> Tensor:
        """`log(cumsum(exp(input)))`, without overflow."""
    @overload
    def logcumsumexp(self, *, axis: DimLike) -> Tensor: ...
    def logdet(self) -> Tensor:
        """The logarithm of the determinant: NaN where a real one is negative."""
    def logical_and(self, other: Tensor) -> Tensor:
        """Whether both are non-zero."""
    def logical_and_(self, other: Tensor) -> Self:
        """`logical_and` in place: changes the tensor itself, and returns it."""
    def logical_not(self) -> Tensor:
        """Whether it is zero."""
    def logical_not_(self) -> Self:
        """`logical_not` in place: changes the tensor itself, and returns it."""
    def logical_or(self, other: Tensor) -> Tensor:
        """Whether either is non-zero."""
    def logical_or_(self, other: Tensor) -> Self:
        """`logical_or` in place: changes the tensor itself, and returns it."""
    def logical_xor(self, other: Tensor) -> Tensor:
        """Whether exactly one is non-zero."""
    def logical_xor_(self, other: Tensor) -> Self:
        """`logical_xor` in place: changes the tensor itself, and returns it."""
    def logit(self, eps: SupportsFloat | None = None) -> Tensor:
        """`log(p / (1 - p))`, the inverse of `sigmoid`. `eps` first clamps p to [eps, 1 - eps]."""
    def logit_(self, eps: SupportsFloat | None = None) -> Self:
        """`logit` in place: changes the tensor itself, and returns it."""
    @overload
    def logsumexp(self, dim: DimLike | Sequence[DimLike], keepdim: builtins.bool = False, *, keepdims: builtins.bool = False) -> Tensor:
        """`log(sum(exp(input)))`, without overflow."""
    @overload
    def logsumexp(self, *, axis: DimLike | Sequence[DimLike], keepdim: builtins.bool = False, keepdims: builtins.bool = False) -> Tensor: ...
    def long(self, *, memory_format: Literal['preserve_format', 'contiguous_format', 'channels_last', 'channels_last_3d'] | str | None = None) -> Tensor:
        """The tensor as int64."""
    def lt(self, other: Tensor | Number) -> Tensor:
        """`input < other`."""
    def lt_(self, other: Tensor | Number) -> Self:
        """`lt` in place: changes the tensor itself, and returns it."""
    @overload
    def lu(self, pivot: builtins.bool = True, get_infos: Literal[False] = False) -> results.LUPivots:
        """As `linalg.lu_factor_ex`, whose `info` it gives only with `get_infos`."""
    @overload
    def lu(self, pivot: builtins.bool = True, get_infos: Literal[True] = True) -> results.LUPivotsInfo: ...
    @overload
    def lu(self, pivot: builtins.bool = True, get_infos: builtins.bool = False) -> Any: ...
    def lu_solve(self, LU_data: Tensor, LU_pivots: Tensor) -> Tensor:
        """As `linalg.lu_solve`, with the right side first."""
    @property
    def mH(self) -> Tensor:
        """As `adjoint()`."""
    @property
    def mT(self) -> Tensor:
        """The last two dims swapped."""
    def masked_fill(self, mask: Tensor, value: Tensor | Number) -> Tensor:
        """`value`, a number or a 0-d tensor, where `mask` holds, and `input` elsewhere."""
    def masked_fill_(self, mask: Tensor, value: Tensor | Number) -> Self:
        """`masked_fill` in place: changes the tensor itself, and returns it."""
    def masked_scatter(self, mask: Tensor, source: Tensor) -> Tensor:
        """Puts the elements of `source`, in order, where `mask` is true."""
    def masked_scatter_(self, mask: Tensor, source: Tensor) -> Self:
        """`masked_scatter` in place: changes the tensor itself, and returns it."""
    def masked_select(self, mask: Tensor) -> Tensor:
        """A vector of the elements where `mask` is true. The two broadcast."""
    def matmul(self, other: Tensor) -> Tensor:
        """The matrix product, `input @ other`. A vector is a row or a column; batch dims broadcast."""
    def matrix_exp(self) -> Tensor:
        """The exponential of a square matrix: the sum of its powers over their factorials."""
    def matrix_power(self, n: SupportsIndex) -> Tensor:
        """The product of `n` copies of a square matrix, or for a negative `n` of its inverse."""
    @overload
    def max(self) -> Tensor:
        """The largest value. With `dim`, also its first index; with `other`, it is `maximum`."""
    @overload
    def max(self, dim: DimLike, keepdim: builtins.bool = False, *, keepdims: builtins.bool = False) -> results.ValuesIndices: ...
    @overload
    def max(self, *, axis: DimLike, keepdim: builtins.bool = False, keepdims: builtins.bool = False) -> results.ValuesIndices: ...
    @overload
    def max(self, other: Tensor) -> Tensor: ...
    def maximum(self, other: Tensor) -> Tensor:
        """The larger, or NaN if either is. A tie shares the gradient equally."""
    def mean(self, dim: DimLike | Sequence[DimLike] | None = None, keepdim: builtins.bool = False, *, dtype: DTypeLike | None = None, axis: DimLike | Sequence[DimLike] | None = None, keepdims: builtins.bool = False) -> Tensor:
        """The mean; NaN if there are no elements. Bools and integers need `dtype`."""
    @overload
    def median(self) -> Tensor:
        """The middle value, the lower of two, or NaN if there is one. With `dim`, also its index."""
    @overload
    def median(self, dim: DimLike, keepdim: builtins.bool = False, *, keepdims: builtins.bool = False) -> results.ValuesIndices: ...
    @overload
    def median(self, *, axis: DimLike, keepdim: builtins.bool = False, keepdims: builtins.bool = False) -> results.ValuesIndices: ...
    @overload
    def min(self) -> Tensor:
        """The smallest value. With `dim`, also its first index; with `other`, it is `minimum`."""
    @overload
    def min(self, dim: DimLike, keepdim: builtins.bool = False, *, keepdims: builtins.bool = False) -> results.ValuesIndices: ...
    @overload
    def min(self, *, axis: DimLike, keepdim: builtins.bool = False, keepdims: builtins.bool = False) -> results.ValuesIndices: ...
    @overload
    def min(self, other: Tensor) -> Tensor: ...
    def minimum(self, other: Tensor) -> Tensor:
        """The smaller, or NaN if either is. A tie shares the gradient equally."""
    def mm(self, mat2: Tensor) -> Tensor:
        """The product of two matrices."""
    def mode(self, dim: DimLike = -1, keepdim: builtins.bool = False, *, axis: DimLike = -1, keepdims: builtins.bool = False) -> results.ValuesIndices:
        """The most frequent value, the smallest of several, and its last index."""
    def moveaxis(self, source: DimLike | Sequence[DimLike], destination: DimLike | Sequence[DimLike]) -> Tensor:
        """Another name for `movedim`."""
    def movedim(self, source: DimLike | Sequence[DimLike], destination: DimLike | Sequence[DimLike]) -> Tensor:
        """Moves dims to new places; the others keep their order."""
    def msort(self) -> Tensor:
        """The values, sorted along the first dim."""
    def mul(self, other: Tensor | Number) -> Tensor:
        """`input * other`."""
    def mul_(self, other: Tensor | Number) -> Self:
        """`mul` in place: changes the tensor itself, and returns it."""
    def multinomial(self, num_samples: SupportsIndex, replacement: builtins.bool = False, *, generator: Generator | None = None) -> Tensor:
        """Indices drawn in proportion to the weights of each row, which need not sum to 1."""
    def multiply(self, other: Tensor | Number) -> Tensor:
        """Another name for `mul`."""
    def multiply_(self, other: Tensor | Number) -> Self:
        """`mul` in place: changes the tensor itself, and returns it."""
    def mv(self, vec: Tensor) -> Tensor:
        """The product of a matrix and a vector."""
    def mvlgamma(self, p: SupportsIndex) -> Tensor:
        """The logarithm of the multivariate gamma function of dimension `p`, from 1 to 65536."""
    def mvlgamma_(self, p: SupportsIndex) -> Self:
        """`mvlgamma` in place: changes the tensor itself, and returns it."""
    def nan_to_num(self, nan: SupportsFloat | None = 0.0, posinf: SupportsFloat | None = None, neginf: SupportsFloat | None = None) -> Tensor:
        """Replaces NaN and the infinities, these by default with the dtype's extremes."""
    def nan_to_num_(self, nan: SupportsFloat | None = 0.0, posinf: SupportsFloat | None = None, neginf: SupportsFloat | None = None) -> Self:
        """`nan_to_num` in place: changes the tensor itself, and returns it."""
    def nanmean(self, dim: DimLike | Sequence[DimLike] | None = None, keepdim: builtins.bool = False, *, dtype: DTypeLike | None = None, axis: DimLike | Sequence[DimLike] | None = None, keepdims: builtins.bool = False) -> Tensor:
        """The mean of the elements that are not NaN."""
    @overload
    def nanmedian(self) -> Tensor:
        """`median` of the elements that are not NaN."""
    @overload
    def nanmedian(self, dim: DimLike, keepdim: builtins.bool = False, *, keepdims: builtins.bool = False) -> results.ValuesIndices: ...
    @overload
    def nanmedian(self, *, axis: DimLike, keepdim: builtins.bool = False, keepdims: builtins.bool = False) -> results.ValuesIndices: ...
    @overload
    def nanquantile(self, q: Tensor, dim: DimLike | None = None, keepdim: builtins.bool = False, *, interpolation: Literal['linear', 'lower', 'higher', 'nearest', 'midpoint'] | str = 'linear', axis: DimLike | None = None, keepdims: builtins.bool = False) -> Tensor:
        """`quantile` of the elements that are not NaN."""
    @overload
    def nanquantile(self, q: SupportsFloat, dim: DimLike | None = None, keepdim: builtins.bool = False, *, interpolation: Literal['linear', 'lower', 'higher', 'nearest', 'midpoint'] | str = 'linear', axis: DimLike | None = None, keepdims: builtins.bool = False) -> Tensor: ...
    def nansum(self, dim: DimLike | Sequence[DimLike] | None = None, keepdim: builtins.bool = False, *, dtype: DTypeLike | None = None, axis: DimLike | Sequence[DimLike] | None = None, keepdims: builtins.bool = False) -> Tensor:
        """The sum, in which NaN counts as zero."""
    @overload
    def narrow(self, dim: DimLike, start: SupportsIndex, length: SupportsIndex) -> Tensor:
        """`length` elements of `dim`, from `start`."""
    @overload
    def narrow(self, *, axis: DimLike, start: SupportsIndex, length: SupportsIndex) -> Tensor: ...
    def ne(self, other: Tensor | Number) -> Tensor:
        """`input != other`."""
    def ne_(self, other: Tensor | Number) -> Self:
        """`ne` in place: changes the tensor itself, and returns it."""
    def neg(self) -> Tensor:
        """`-input`."""
    def neg_(self) -> Self:
        """`neg` in place: changes the tensor itself, and returns it."""
    def negative(self) -> Tensor:
        """Another name for `neg`."""
    def negative_(self) -> Self:
        """`neg` in place: changes the tensor itself, and returns it."""
    @overload
    def new_empty(self, *size: SupportsIndex | Sequence[SupportsIndex], names: Sequence[str | None] | None = None, dtype: DTypeLike | None = None, layout: LayoutLike | None = None, device: DeviceLike | None = None, requires_grad: builtins.bool = False) -> Tensor:
        """As `empty`, with this tensor's dtype and device."""
    @overload
    def new_empty(self, *, size: SupportsIndex | Sequence[SupportsIndex], names: Sequence[str | None] | None = None, dtype: DTypeLike | None = None, layout: LayoutLike | None = None, device: DeviceLike | None = None, requires_grad: builtins.bool = False) -> Tensor: ...
    def new_full(self, size: SupportsIndex | Sequence[SupportsIndex], fill_value: Number | Tensor, *, names: Sequence[str | None] | None = None, dtype: DTypeLike | None = None, layout: LayoutLike | None = None, device: DeviceLike | None = None, requires_grad: builtins.bool = False) -> Tensor:
        """One value, with this tensor's dtype and device."""
    @overload
    def new_ones(self, *size: SupportsIndex | Sequence[SupportsIndex], names: Sequence[str | None] | None = None, dtype: DTypeLike | None = None, layout: LayoutLike | None = None, device: DeviceLike | None = None, requires_grad: builtins.bool = False) -> Tensor:
        """Ones, with this tensor's dtype and device."""
    @overload
    def new_ones(self, *, size: SupportsIndex | Sequence[SupportsIndex], names: Sequence[str | None] | None = None, dtype: DTypeLike | None = None, layout: LayoutLike | None = None, device: DeviceLike | None = None, requires_grad: builtins.bool = False) -> Tensor: ...
    @overload
    def new_zeros(self, *size: SupportsIndex | Sequence[SupportsIndex], names: Sequence[str | None] | None = None, dtype: DTypeLike | None = None, layout: LayoutLike | None = None, device: DeviceLike | None = None, requires_grad: builtins.bool = False) -> Tensor:
        """Zeros, with this tensor's dtype and device."""
    @overload
    def new_zeros(self, *, size: SupportsIndex | Sequence[SupportsIndex], names: Sequence[str | None] | None = None, dtype: DTypeLike | None = None, layout: LayoutLike | None = None, device: DeviceLike | None = None, requires_grad: builtins.bool = False) -> Tensor: ...
    def nextafter(self, other: Tensor) -> Tensor:
        """The float next to `input`, in the direction of `other`."""
    def nextafter_(self, other: Tensor) -> Self:
        """`nextafter` in place: changes the tensor itself, and returns it."""
    @overload
    def nonzero(self, *, as_tuple: Literal[False] = False) -> Tensor:
        """A row of coordinates for each element that is not zero; or a vector for each dim."""
    @overload
    def nonzero(self, *, as_tuple: Literal[True]) -> tuple[Tensor, ...]: ...
    @overload
    def nonzero(self, *, as_tuple: builtins.bool = False) -> Any: ...
    def nonzero_static(self, *, size: SupportsIndex, fill_value: SupportsIndex = -1) -> Tensor:
        """The first `size` rows of `nonzero`, and then rows of `fill_value` if there are too few."""
    @overload
    def norm(self, p: SupportsFloat | None = 2.0, dim: DimLike | Sequence[DimLike] | None = None, keepdim: builtins.bool = False, *, dtype: DTypeLike | None = None, axis: DimLike | Sequence[DimLike] | None = None, keepdims: builtins.bool = False) -> Tensor:
        """The vector norm `sum(abs(input) ** p) ** (1 / p)`; `"fro"` means 2."""
    @overload
    def norm(self, p: Literal['fro'] | str, dim: DimLike | Sequence[DimLike] | None = None, keepdim: builtins.bool = False, *, dtype: DTypeLike | None = None, axis: DimLike | Sequence[DimLike] | None = None, keepdims: builtins.bool = False) -> Tensor: ...
    @overload
    def norm(self, p: Literal['nuc'] | str, dim: DimLike | Sequence[DimLike] | None = None, keepdim: builtins.bool = False, *, dtype: DTypeLike | None = None, axis: DimLike | Sequence[DimLike] | None = None, keepdims: builtins.bool = False) -> Tensor: ...
    def normal_(self, mean: SupportsFloat = 0, std: SupportsFloat = 1, *, generator: Generator | None = None) -> Self:
        """Fills the tensor from a normal distribution."""
    def not_equal(self, other: Tensor | Number) -> Tensor:
        """Another name for `ne`."""
    def not_equal_(self, other: Tensor | Number) -> Self:
        """`ne` in place: changes the tensor itself, and returns it."""
    def ones_like(self, *, names: Sequence[str | None] | None = None, dtype: DTypeLike | None = None, layout: LayoutLike | None = None, device: DeviceLike | None = None, requires_grad: builtins.bool = False, memory_format: Literal['preserve_format', 'contiguous_format', 'channels_last', 'channels_last_3d'] | str | None = None) -> Tensor:
        """Ones, with the shape, names, dtype and device of `input`."""
    def ormqr(self, tau: Tensor, other: Tensor, left: builtins.bool = True, transpose: builtins.bool = False) -> Tensor:
        """`Q @ other` for the square `Q` that `geqrf` has packed, which is never formed."""
    def outer(self, vec2: Tensor) -> Tensor:
        """The product of each element of one vector with each of another."""
    @overload
    def permute(self, *dims: DimLike | Sequence[DimLike]) -> Tensor:
        """Puts the dims in the given order."""
    @overload
    def permute(self, *, dims: DimLike | Sequence[DimLike]) -> Tensor: ...
    def pin_memory(self) -> Tensor:
        """The tensor in page-locked host memory. It needs a GPU."""
    def pinverse(self, rcond: SupportsFloat = 1e-15) -> Tensor:
        """As `linalg.pinv`, with a default tolerance that does not follow the dtype."""
    def polygamma(self, n: SupportsIndex) -> Tensor:
        """The `n`-th derivative of `digamma`."""
    def polygamma_(self, n: SupportsIndex) -> Self:
        """`polygamma` in place: changes the tensor itself, and returns it."""
    def positive(self) -> Tensor:
        """`+input`: the tensor itself."""
    def pow(self, exponent: Tensor | Number) -> Tensor:
        """`input**exponent`. Integers wrap, and cannot be raised to a negative Python number."""
    def pow_(self, exponent: Tensor | Number) -> Self:
        """`pow` in place: changes the tensor itself, and returns it."""
    def prod(self, dim: DimLike | Sequence[DimLike] | None = None, keepdim: builtins.bool = False, *, dtype: DTypeLike | None = None, axis: DimLike | Sequence[DimLike] | None = None, keepdims: builtins.bool = False) -> Tensor:
        """The product. Bools and integers multiply to int64."""
    def put(self, index: Tensor, source: Tensor, accumulate: builtins.bool = False) -> Tensor:
        """Writes the elements of `source` where `take` would read them, or adds them there."""
    def put_(self, index: Tensor, source: Tensor, accumulate: builtins.bool = False) -> Self:
        """`put` in place: changes the tensor itself, and returns it."""
    def q_is_per_channel(self) -> builtins.bool:
        """Whether a quantized tensor has a scale for each channel."""
    def q_per_channel_axis(self) -> builtins.int:
        """The dim along which the channels lie."""
    def q_per_channel_scales(self) -> Tensor:
        """The scale of each channel, as float64. Read-only."""
    def q_per_channel_zero_points(self) -> Tensor:
        """The zero point of each channel, as int64. Read-only."""
    def q_scale(self) -> builtins.float:
        """The scale of a tensor that is quantized as a whole."""
    def q_zero_point(self) -> builtins.int:
        """The zero point of a tensor that is quantized as a whole."""
    @overload
    def quantile(self, q: Tensor, dim: DimLike | None = None, keepdim: builtins.bool = False, *, interpolation: Literal['linear', 'lower', 'higher', 'nearest', 'midpoint'] | str = 'linear', axis: DimLike | None = None, keepdims: builtins.bool = False) -> Tensor:
        """The value below which a share `q` of the elements lie, or NaN if there is one."""
    @overload
    def quantile(self, q: SupportsFloat, dim: DimLike | None = None, keepdim: builtins.bool = False, *, interpolation: Literal['linear', 'lower', 'higher', 'nearest', 'midpoint'] | str = 'linear', axis: DimLike | None = None, keepdims: builtins.bool = False) -> Tensor: ...
    def rad2deg(self) -> Tensor:
        """Radians as degrees."""
    def rad2deg_(self) -> Self:
        """`rad2deg` in place: changes the tensor itself, and returns it."""
    @overload
    def random_(self, to: SupportsIndex | None = None, *, generator: Generator | None = None) -> Self:
        """Fills the tensor with integers from `from_`, by default 0, up to but not including `to`.
        With no `to`, they reach as far as the dtype holds every integer."""
    @overload
    def random_(self, from_: SupportsIndex, to: SupportsIndex | None, *, generator: Generator | None = None) -> Self: ...
    def ravel(self) -> Tensor:
        """All elements as a contiguous vector: a view if they lie so already."""
    @property
    def real(self) -> Tensor:
        """A view of the real parts; of a tensor that is not complex, all of it."""
    def rearrange(self, pattern: str, **axes_lengths: SupportsIndex) -> Tensor:
        """Splits, reorders and merges dims as a pattern in einops' notation says."""
    def reciprocal(self) -> Tensor:
        """`1 / input`."""
    def reciprocal_(self) -> Self:
        """`reciprocal` in place: changes the tensor itself, and returns it."""
    @overload
    def refine_names(self, *names: NameOrGap | Sequence[NameOrGap]) -> Tensor:
        """Names the unnamed dims. A dim that has a name must keep it."""
    @overload
    def refine_names(self, *, names: NameOrGap | Sequence[NameOrGap]) -> Tensor: ...
    def relu(self, inplace: builtins.bool = False) -> Tensor:
        """`input` where it is positive, and 0 elsewhere."""
    def relu_(self, inplace: builtins.bool = False) -> Self:
        """`relu` in place: changes the tensor itself, and returns it."""
    def remainder(self, other: Tensor | Number) -> Tensor:
        """`input % other`, with the sign of `other`, as in Python."""
    def remainder_(self, other: Tensor | Number) -> Self:
        """`remainder` in place: changes the tensor itself, and returns it."""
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
    def renorm(self, p: SupportsFloat, dim: DimLike, maxnorm: SupportsFloat) -> Tensor:
        """Scales down each slice along `dim` whose norm is above `maxnorm`."""
    @overload
    def renorm(self, p: SupportsFloat, *, axis: DimLike, maxnorm: SupportsFloat) -> Tensor: ...
    @overload
    def renorm_(self, p: SupportsFloat, dim: DimLike, maxnorm: SupportsFloat) -> Self:
        """`renorm` in place: changes the tensor itself, and returns it."""
    @overload
    def renorm_(self, p: SupportsFloat, *, axis: DimLike, maxnorm: SupportsFloat) -> Self: ...
    @overload
    def repeat(self, *repeats: SupportsIndex | Sequence[SupportsIndex]) -> Tensor:
        """A copy with the whole repeated along each dim; further counts add leading dims."""
    @overload
    def repeat(self, *, repeats: SupportsIndex | Sequence[SupportsIndex]) -> Tensor: ...
    @overload
    def repeat_interleave(self, repeats: SupportsIndex, dim: DimLike | None = None, *, output_size: SupportsIndex | None = None, axis: DimLike | None = None) -> Tensor:
        """Repeats each slice along `dim`, or each element: all alike, or each by its own count."""
    @overload
    def repeat_interleave(self, repeats: Tensor, dim: DimLike | None = None, *, output_size: SupportsIndex | None = None, axis: DimLike | None = None) -> Tensor: ...
    @overload
    def reshape(self, *shape: SupportsIndex | Sequence[SupportsIndex], names: Sequence[str | None] | None = None) -> Tensor:
        """The elements in another shape: a view if the strides allow, else a copy."""
    @overload
    def reshape(self, *, shape: SupportsIndex | Sequence[SupportsIndex], names: Sequence[str | None] | None = None) -> Tensor: ...
    def reshape_as(self, other: Tensor) -> Tensor:
        """As `reshape`, with the sizes and names of `other`."""
    def resolve_conj(self) -> Tensor:
        """The tensor itself, since no conjugation is ever pending."""
    def resolve_neg(self) -> Tensor:
        """The tensor itself, since no negation is ever pending."""
    def roll(self, shifts: SupportsIndex | Sequence[SupportsIndex], dims: DimLike | Sequence[DimLike] | None = None) -> Tensor:
        """Shifts elements along `dims`, or as if flattened; those that fall off come round again."""
    def rot90(self, k: SupportsIndex = 1, dims: DimLike | Sequence[DimLike] = (0, 1)) -> Tensor:
        """Turns the plane of two dims `k` quarters, from the first towards the second."""
    @overload
    def round(self) -> Tensor:
        """Rounds to the nearest integer, or to `decimals` places. A tie goes to the even neighbour."""
    @overload
    def round(self, *, decimals: SupportsIndex) -> Tensor: ...
    @overload
    def round_(self) -> Self:
        """`round` in place: changes the tensor itself, and returns it."""
    @overload
    def round_(self, *, decimals: SupportsIndex) -> Self: ...
    def rsqrt(self) -> Tensor:
        """`1 / sqrt(input)`."""
    def rsqrt_(self) -> Self:
        """`rsqrt` in place: changes the tensor itself, and returns it."""
    @overload
    def scatter(self, dim: DimLike, index: Tensor, src: Tensor) -> Tensor:
        """Writes each element of `src`, or one `value`, where `index` says along `dim`."""
    @overload
    def scatter(self, *, axis: DimLike, index: Tensor, src: Tensor) -> Tensor: ...
    @overload
    def scatter(self, dim: DimLike, index: Tensor, value: Number | Tensor) -> Tensor: ...
    @overload
    def scatter(self, *, axis: DimLike, index: Tensor, value: Number | Tensor) -> Tensor: ...
    @overload
    def scatter(self, dim: DimLike, index: Tensor, src: Tensor, *, reduce: Literal['add', 'multiply'] | str) -> Tensor: ...
    @overload
    def scatter(self, *, axis: DimLike, index: Tensor, src: Tensor, reduce: Literal['add', 'multiply'] | str) -> Tensor: ...
    @overload
    def scatter(self, dim: DimLike, index: Tensor, value: Number | Tensor, *, reduce: Literal['add', 'multiply'] | str) -> Tensor: ...
    @overload
    def scatter(self, *, axis: DimLike, index: Tensor, value: Number | Tensor, reduce: Literal['add', 'multiply'] | str) -> Tensor: ...
    @overload
    def scatter_(self, dim: DimLike, index: Tensor, src: Tensor) -> Self:
        """`scatter` in place: changes the tensor itself, and returns it."""
    @overload
    def scatter_(self, *, axis: DimLike, index: Tensor, src: Tensor) -> Self: ...
    @overload
    def scatter_(self, dim: DimLike, index: Tensor, value: Number | Tensor) -> Self: ...
    @overload
    def scatter_(self, *, axis: DimLike, index: Tensor, value: Number | Tensor) -> Self: ...
    @overload
    def scatter_(self, dim: DimLike, index: Tensor, src: Tensor, *, reduce: Literal['add', 'multiply'] | str) -> Self: ...
    @overload
    def scatter_(self, *, axis: DimLike, index: Tensor, src: Tensor, reduce: Literal['add', 'multiply'] | str) -> Self: ...
    @overload
    def scatter_(self, dim: DimLike, index: Tensor, value: Number | Tensor, *, reduce: Literal['add', 'multiply'] | str) -> Self: ...
    @overload
    def scatter_(self, *, axis: DimLike, index: Tensor, value: Number | Tensor, reduce: Literal['add', 'multiply'] | str) -> Self: ...
    @overload
    def scatter_add(self, dim: DimLike, index: Tensor, src: Tensor) -> Tensor:
        """Adds each element of `src` where `index` says along `dim`."""
    @overload
    def scatter_add(self, *, axis: DimLike, index: Tensor, src: Tensor) -> Tensor: ...
    @overload
    def scatter_add_(self, dim: DimLike, index: Tensor, src: Tensor) -> Self:
        """`scatter_add` in place: changes the tensor itself, and returns it."""
    @overload
    def scatter_add_(self, *, axis: DimLike, index: Tensor, src: Tensor) -> Self: ...
    @overload
    def scatter_reduce(self, dim: DimLike, index: Tensor, src: Tensor, reduce: Literal['sum', 'prod', 'mean', 'amax', 'amin'] | str, *, include_self: builtins.bool = True) -> Tensor:
        """Reduces the elements of `src` that `index` sends to one place along `dim`."""
    @overload
    def scatter_reduce(self, *, axis: DimLike, index: Tensor, src: Tensor, reduce: Literal['sum', 'prod', 'mean', 'amax', 'amin'] | str, include_self: builtins.bool = True) -> Tensor: ...
    @overload
    def scatter_reduce_(self, dim: DimLike, index: Tensor, src: Tensor, reduce: Literal['sum', 'prod', 'mean', 'amax', 'amin'] | str, *, include_self: builtins.bool = True) -> Self:
        """`scatter_reduce` in place: changes the tensor itself, and returns it."""
    @overload
    def scatter_reduce_(self, *, axis: DimLike, index: Tensor, src: Tensor, reduce: Literal['sum', 'prod', 'mean', 'amax', 'amin'] | str, include_self: builtins.bool = True) -> Self: ...
    @overload
    def select(self, dim: DimLike, index: SupportsIndex) -> Tensor:
        """One slice along `dim`, which is dropped."""
    @overload
    def select(self, *, axis: DimLike, index: SupportsIndex) -> Tensor: ...
    @overload
    def select_scatter(self, src: Tensor, dim: DimLike, index: SupportsIndex) -> Tensor:
        """A copy in which `select(dim, index)` is `src`."""
    @overload
    def select_scatter(self, src: Tensor, *, axis: DimLike, index: SupportsIndex) -> Tensor: ...
    @overload
    def set_(self, source: Tensor) -> Tensor:
        """Makes this tensor a view of the memory of `source`, or with no arguments, empty."""
    @overload
    def set_(self, source: Tensor, storage_offset: SupportsIndex, size: SupportsIndex | Sequence[SupportsIndex], stride: SupportsIndex | Sequence[SupportsIndex] | None = None) -> Tensor: ...
    @overload
    def set_(self) -> Tensor: ...
    def sgn(self) -> Tensor:
        """`sign`, and for a complex number the point of the unit circle in its direction."""
    def sgn_(self) -> Self:
        """`sgn` in place: changes the tensor itself, and returns it."""
    def short(self, *, memory_format: Literal['preserve_format', 'contiguous_format', 'channels_last', 'channels_last_3d'] | str | None = None) -> Tensor:
        """The tensor as int16."""
    def sigmoid(self) -> Tensor:
        """The logistic function, `1 / (1 + exp(-input))`."""
    def sigmoid_(self) -> Self:
        """`sigmoid` in place: changes the tensor itself, and returns it."""
    def sign(self) -> Tensor:
        """-1, 0 or 1. NaN gives 0."""
    def sign_(self) -> Self:
        """`sign` in place: changes the tensor itself, and returns it."""
    def signbit(self) -> Tensor:
        """Whether the sign bit is set, as it is for -0.0."""
    def sin(self) -> Tensor:
        """The sine."""
    def sin_(self) -> Self:
        """`sin` in place: changes the tensor itself, and returns it."""
    def sinc(self) -> Tensor:
        """`sin(pi * x) / (pi * x)`, and 1 at zero."""
    def sinc_(self) -> Self:
        """`sinc` in place: changes the tensor itself, and returns it."""
    def sinh(self) -> Tensor:
        """The hyperbolic sine."""
    def sinh_(self) -> Self:
        """`sinh` in place: changes the tensor itself, and returns it."""
    def slice_scatter(self, src: Tensor, dim: DimLike = 0, start: SupportsIndex | None = None, end: SupportsIndex | None = None, step: SupportsIndex = 1, *, axis: DimLike = 0) -> Tensor:
        """A copy in which the slice `start:end:step` of `dim` is `src`."""
    def slogdet(self) -> results.SignLogabsdet:
        """The determinant's sign and the logarithm of its magnitude, which does not overflow."""
    @overload
    def softmax(self, dim: DimLike, dtype: DTypeLike | None = None) -> Tensor:
        """`exp(input)`, scaled to sum to 1 along `dim`, without overflow."""
    @overload
    def softmax(self, *, axis: DimLike, dtype: DTypeLike | None = None) -> Tensor: ...
    def sort(self, dim: DimLike = -1, descending: builtins.bool = False, *, stable: builtins.bool | None = False, axis: DimLike = -1) -> results.ValuesIndices:
        """The sorted values, with NaN as the largest, and where each came from. It is always stable."""
    def sparse_dim(self) -> builtins.int:
        """How many leading dims of a sparse tensor its indices cover."""
    @overload
    def split(self, split_size: SupportsIndex, dim: DimLike = 0, *, axis: DimLike = 0) -> tuple[Tensor, ...]:
        """Pieces of `dim`: all of one size but for the last, or of each size in a list."""
    @overload
    def split(self, split_size: SupportsIndex | Sequence[SupportsIndex], dim: DimLike = 0, *, axis: DimLike = 0) -> tuple[Tensor, ...]: ...
    def split_with_sizes(self, split_sizes: SupportsIndex | Sequence[SupportsIndex], dim: DimLike = 0, *, axis: DimLike = 0) -> tuple[Tensor, ...]:
        """A piece of `dim` for each size."""
    def sqrt(self) -> Tensor:
        """The square root."""
    def sqrt_(self) -> Self:
        """`sqrt` in place: changes the tensor itself, and returns it."""
    def square(self) -> Tensor:
        """`input * input`."""
    def square_(self) -> Self:
        """`square` in place: changes the tensor itself, and returns it."""
    def squeeze(self, dim: DimLike | Sequence[DimLike] | None = None, *, axis: DimLike | Sequence[DimLike] | None = None) -> Tensor:
        """Drops the dims of size 1: all of them, or those among `dim`."""
    def squeeze_(self, dim: DimLike | Sequence[DimLike] | None = None, *, axis: DimLike | Sequence[DimLike] | None = None) -> Tensor:
        """`squeeze` in place: changes the tensor itself, and returns it."""
    @overload
    def std(self, dim: DimLike | Sequence[DimLike] | None = None, unbiased: builtins.bool | None = None, keepdim: builtins.bool = False, *, correction: SupportsFloat | None = None, axis: DimLike | Sequence[DimLike] | None = None, keepdims: builtins.bool = False) -> Tensor:
        """The standard deviation: the square root of `var`."""
    @overload
    def std(self, unbiased: builtins.bool) -> Tensor: ...
    def stft(self, n_fft: SupportsIndex, hop_length: SupportsIndex | None = None, win_length: SupportsIndex | None = None, window: Tensor | None = None, center: builtins.bool = True, pad_mode: Literal['constant', 'reflect', 'replicate', 'circular'] | str = 'reflect', normalized: builtins.bool = False, onesided: builtins.bool | None = None, return_complex: builtins.bool | None = None, align_to_window: builtins.bool | None = None) -> Tensor:
        """The transforms of overlapping frames: (*batch, time) gives (*batch, frequencies, frames)."""
    def sub(self, other: Tensor | Number, *, alpha: Number | Tensor = 1) -> Tensor:
        """`input - alpha * other`."""
    def sub_(self, other: Tensor | Number, *, alpha: Number | Tensor = 1) -> Self:
        """`sub` in place: changes the tensor itself, and returns it."""
    def subtract(self, other: Tensor | Number, *, alpha: Number | Tensor = 1) -> Tensor:
        """Another name for `sub`."""
    def subtract_(self, other: Tensor | Number, *, alpha: Number | Tensor = 1) -> Self:
        """`sub` in place: changes the tensor itself, and returns it."""
    def sum(self, dim: DimLike | Sequence[DimLike] | None = None, keepdim: builtins.bool = False, *, dtype: DTypeLike | None = None, axis: DimLike | Sequence[DimLike] | None = None, keepdims: builtins.bool = False) -> Tensor:
        """The sum. Bools and integers sum to int64."""
    @overload
    def sum_to_size(self, *size: SupportsIndex | Sequence[SupportsIndex]) -> Tensor:
        """Sums over the dims along which `size` would be broadcast to the tensor's shape."""
    @overload
    def sum_to_size(self, *, size: SupportsIndex | Sequence[SupportsIndex]) -> Tensor: ...
    def swapaxes(self, axis0: DimLike, axis1: DimLike) -> Tensor:
        """`transpose`, with the parameter names of PyTorch's `swapaxes`."""
    def swapaxes_(self, axis0: DimLike, axis1: DimLike) -> Tensor:
        """`swapaxes` in place: changes the tensor itself, and returns it."""
    def swapdims(self, dim0: DimLike, dim1: DimLike) -> Tensor:
        """Another name for `transpose`."""
    def swapdims_(self, dim0: DimLike, dim1: DimLike) -> Tensor:
        """`transpose` in place: changes the tensor itself, and returns it."""
    def t(self) -> Tensor:
        """Transposes a matrix, and leaves a vector or a 0-d tensor as it is."""
    def t_(self) -> Tensor:
        """`t` in place: changes the tensor itself, and returns it."""
    def take(self, index: Tensor) -> Tensor:
        """The elements at those positions in the flattened input, in the shape of `index`."""
    def take_along_dim(self, indices: Tensor, dim: DimLike | None = None, *, axis: DimLike | None = None) -> Tensor:
        """As `gather`, but the other dims broadcast, and an index may count from the end."""
    def tan(self) -> Tensor:
        """The tangent."""
    def tan_(self) -> Self:
        """`tan` in place: changes the tensor itself, and returns it."""
    def tanh(self) -> Tensor:
        """The hyperbolic tangent."""
    def tanh_(self) -> Self:
        """`tanh` in place: changes the tensor itself, and returns it."""
    @overload
    def tensor_split(self, sections: SupportsIndex, dim: DimLike = 0, *, axis: DimLike = 0) -> tuple[Tensor, ...]:
        """`sections` pieces of `dim` that differ in size by at most 1, or pieces cut at `indices`."""
    @overload
    def tensor_split(self, indices: SupportsIndex | Sequence[SupportsIndex], dim: DimLike = 0, *, axis: DimLike = 0) -> tuple[Tensor, ...]: ...
    @overload
    def tensor_split(self, tensor_indices_or_sections: Tensor, dim: DimLike = 0, *, axis: DimLike = 0) -> tuple[Tensor, ...]: ...
    @overload
    def tile(self, *dims: SupportsIndex | Sequence[SupportsIndex]) -> Tensor:
        """As `repeat`, but leading dims need no count."""
    @overload
    def tile(self, *, dims: SupportsIndex | Sequence[SupportsIndex]) -> Tensor: ...
    @overload
    def to(self, dtype: DTypeLike, non_blocking: builtins.bool = False, copy: builtins.bool = False, *, memory_format: Literal['preserve_format', 'contiguous_format', 'channels_last', 'channels_last_3d'] | str | None = None) -> Tensor:
        """The tensor with another dtype, on another device, or with both of another tensor's."""
    @overload
    def to(self, device: DeviceLike | None = None, dtype: DTypeLike | None = None, non_blocking: builtins.bool = False, copy: builtins.bool = False, *, memory_format: Literal['preserve_format', 'contiguous_format', 'channels_last', 'channels_last_3d'] | str | None = None) -> Tensor: ...
    @overload
    def to(self, other: Tensor, non_blocking: builtins.bool = False, copy: builtins.bool = False, *, memory_format: Literal['preserve_format', 'contiguous_format', 'channels_last', 'channels_last_3d'] | str | None = None) -> Tensor: ...
    def to_dense(self) -> Tensor:
        """Every element, zeros included. A dense tensor is returned as it is."""
    def to_sparse(self, sparse_dim: SupportsIndex | None = None) -> Tensor:
        """The elements that are not zero, as a sparse tensor. Dims past `sparse_dim` stay dense."""
    def topk(self, k: SupportsIndex, dim: DimLike = -1, largest: builtins.bool = True, sorted: builtins.bool = True, *, axis: DimLike = -1) -> results.ValuesIndices:
        """The `k` largest or smallest values, always in order, and their indices."""
    def trace(self) -> Tensor:
        """The sum of a matrix's diagonal."""
    def transpose(self, dim0: DimLike, dim1: DimLike) -> Tensor:
        """Swaps two dims."""
    def transpose_(self, dim0: DimLike, dim1: DimLike) -> Tensor:
        """`transpose` in place: changes the tensor itself, and returns it."""
    def tril(self, diagonal: SupportsIndex = 0) -> Tensor:
        """Each matrix with zeros above that diagonal."""
    def tril_(self, diagonal: SupportsIndex = 0) -> Self:
        """`tril` in place: changes the tensor itself, and returns it."""
    def triu(self, diagonal: SupportsIndex = 0) -> Tensor:
        """Each matrix with zeros below that diagonal."""
    def triu_(self, diagonal: SupportsIndex = 0) -> Self:
        """`triu` in place: changes the tensor itself, and returns it."""
    @overload
    def true_divide(self, other: Tensor | Number, *, rounding_mode: None = None) -> Tensor:
        """Another name for `div`."""
    @overload
    def true_divide(self, other: Tensor | Number, *, rounding_mode: Literal['floor'] | str) -> Tensor: ...
    @overload
    def true_divide(self, other: Tensor | Number, *, rounding_mode: Literal['trunc'] | str) -> Tensor: ...
    @overload
    def true_divide_(self, other: Tensor | Number, *, rounding_mode: None = None) -> Self:
        """`div` in place: changes the tensor itself, and returns it."""
    @overload
    def true_divide_(self, other: Tensor | Number, *, rounding_mode: Literal['floor'] | str) -> Self: ...
    @overload
    def true_divide_(self, other: Tensor | Number, *, rounding_mode: Literal['trunc'] | str) -> Self: ...
    def trunc(self) -> Tensor:
        """Rounds towards zero."""
    def trunc_(self) -> Self:
        """`trunc` in place: changes the tensor itself, and returns it."""
    def type(self, dtype: DTypeLike, non_blocking: builtins.bool = False) -> Tensor:
        """The tensor with another dtype."""
    def type_as(self, other: Tensor) -> Tensor:
        """The tensor with the dtype and device of `other`."""
    def unbind(self, dim: DimLike = 0, *, axis: DimLike = 0) -> tuple[Tensor, ...]:
        """Every slice along `dim`, which is dropped."""
    @overload
    def unflatten(self, dim: DimLike, sizes: Sequence[SupportsIndex | tuple[str, SupportsIndex]]) -> Tensor:
        """Splits a dim into several, each a size or a `(name, size)` pair. One size may be -1."""
    @overload
    def unflatten(self, *, axis: DimLike, sizes: Sequence[SupportsIndex | tuple[str, SupportsIndex]]) -> Tensor: ...
    def unfold(self, dimension: DimLike, size: SupportsIndex, step: SupportsIndex) -> Tensor:
        """A view of windows of `size` elements, one every `step`. Their elements are a new last dim."""
    def uniform_(self, from_: SupportsFloat = 0, to: SupportsFloat = 1, *, generator: Generator | None = None) -> Self:
        """Fills the tensor uniformly from [from_, to)."""
    @overload
    def unique(self, sorted: builtins.bool = True, return_inverse: Literal[False] = False, return_counts: Literal[False] = False, dim: DimLike | None = None, *, axis: DimLike | None = None) -> Tensor:
        """The distinct values, or slices along `dim`, always in order. Each NaN is distinct."""
    @overload
    def unique(self, sorted: builtins.bool = True, return_inverse: Literal[True] = True, return_counts: Literal[False] = False, dim: DimLike | None = None, *, axis: DimLike | None = None) -> results.ValuesInverse: ...
    @overload
    def unique(self, sorted: builtins.bool = True, return_inverse: Literal[False] = False, return_counts: Literal[True] = True, dim: DimLike | None = None, *, axis: DimLike | None = None) -> results.ValuesCounts: ...
    @overload
    def unique(self, sorted: builtins.bool = True, return_inverse: Literal[True] = True, return_counts: Literal[True] = True, dim: DimLike | None = None, *, axis: DimLike | None = None) -> results.ValuesInverseCounts: ...
    @overload
    def unique(self, sorted: builtins.bool = True, return_inverse: builtins.bool = False, return_counts: builtins.bool = False, dim: DimLike | None = None, *, axis: DimLike | None = None) -> Any: ...
    @overload
    def unique_consecutive(self, return_inverse: Literal[False] = False, return_counts: Literal[False] = False, dim: DimLike | None = None, *, axis: DimLike | None = None) -> Tensor:
        """The first of each run of equal values, or of slices along `dim`. The flags are `unique`'s."""
    @overload
    def unique_consecutive(self, return_inverse: Literal[True] = True, return_counts: Literal[False] = False, dim: DimLike | None = None, *, axis: DimLike | None = None) -> results.ValuesInverse: ...
    @overload
    def unique_consecutive(self, return_inverse: Literal[False] = False, return_counts: Literal[True] = True, dim: DimLike | None = None, *, axis: DimLike | None = None) -> results.ValuesCounts: ...
    @overload
    def unique_consecutive(self, return_inverse: Literal[True] = True, return_counts: Literal[True] = True, dim: DimLike | None = None, *, axis: DimLike | None = None) -> results.ValuesInverseCounts: ...
    @overload
    def unique_consecutive(self, return_inverse: builtins.bool = False, return_counts: builtins.bool = False, dim: DimLike | None = None, *, axis: DimLike | None = None) -> Any: ...
    @overload
    def unsqueeze(self, dim: DimLike) -> Tensor:
        """Adds an unnamed dim of size 1."""
    @overload
    def unsqueeze(self, *, axis: DimLike) -> Tensor: ...
    @overload
    def unsqueeze_(self, dim: DimLike) -> Tensor:
        """`unsqueeze` in place: changes the tensor itself, and returns it."""
    @overload
    def unsqueeze_(self, *, axis: DimLike) -> Tensor: ...
    def values(self) -> Tensor:
        """A sparse tensor's entries, in the order of its indices: (entries, *dense dims). Read-only."""
    @overload
    def var(self, dim: DimLike | Sequence[DimLike] | None = None, unbiased: builtins.bool | None = None, keepdim: builtins.bool = False, *, correction: SupportsFloat | None = None, axis: DimLike | Sequence[DimLike] | None = None, keepdims: builtins.bool = False) -> Tensor:
        """The variance: the sum of squared distances from the mean, over `count - correction`."""
    @overload
    def var(self, unbiased: builtins.bool) -> Tensor: ...
    def vdot(self, other: Tensor) -> Tensor:
        """The dot product of the conjugate of `input` with `other`."""
    @overload
    def view(self, *shape: SupportsIndex | Sequence[SupportsIndex], names: Sequence[str | None] | None = None) -> Tensor:
        """As `reshape`, but an error where that would copy."""
    @overload
    def view(self, *, shape: SupportsIndex | Sequence[SupportsIndex], names: Sequence[str | None] | None = None) -> Tensor: ...
    @overload
    def view(self, dtype: DTypeLike) -> Tensor: ...
    def view_as(self, other: Tensor) -> Tensor:
        """As `view`, with the sizes and names of `other`."""
    @overload
    def vsplit(self, sections: SupportsIndex) -> tuple[Tensor, ...]:
        """`tensor_split` on dim 0. The sections must be equal."""
    @overload
    def vsplit(self, indices: SupportsIndex | Sequence[SupportsIndex]) -> tuple[Tensor, ...]: ...
    def where(self, condition: Tensor, other: Tensor | Number) -> Tensor:
        """`input` where `condition` holds, and `other` elsewhere."""
    def xlogy(self, other: Tensor | Number) -> Tensor:
        """`input * log(other)`, and zero where `input` is zero, unless `other` is NaN."""
    def xlogy_(self, other: Tensor | Number) -> Self:
        """`xlogy` in place: changes the tensor itself, and returns it."""
    def zero_(self) -> Self:
        """Sets every element to zero."""
    def zeros_like(self, *, names: Sequence[str | None] | None = None, dtype: DTypeLike | None = None, layout: LayoutLike | None = None, device: DeviceLike | None = None, requires_grad: builtins.bool = False, memory_format: Literal['preserve_format', 'contiguous_format', 'channels_last', 'channels_last_3d'] | str | None = None) -> Tensor:
        """Zeros, with the shape, names, dtype and device of `input`."""
