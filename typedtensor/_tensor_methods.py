"""The methods of `Tensor` that are written in Python, where call overhead does not matter."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING, Any

from typedtensor import _construct, _native, _properties
from typedtensor._checks import tensor_checked, tensor_unchecked
from typedtensor._construct import to_numpy
from typedtensor._copying import deep_copy, rebuilt, shallow_copy
from typedtensor._dlpack import dlpack_device, to_dlpack
from typedtensor._errors import ShapeError
from typedtensor._hints import tensor_hint
from typedtensor._native import Tensor, functions
from typedtensor._neighbours.numpy_functions import array_function
from typedtensor._printing import tensor_format, tensor_html, tensor_repr
from typedtensor._sparse import components_of, from_components, has_components, to_scipy

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from typedtensor._native.tensor import DeviceLike, DTypeLike
    from typedtensor.autograd._handle import Hook
    from typedtensor.autograd.graph import Node

    Size = tuple[int, ...]
else:
    Size = tuple  # PyTorch's name for the class of a shape


def numel(input: Tensor) -> int:
    """The number of elements.

    >>> tt.numel(tt.zeros(2, 3))
    6
    """
    return Tensor.numel(input)


def is_tensor(obj: object) -> bool:
    """Whether `obj` is a tensor.

    >>> tt.is_tensor([1])
    False
    """
    return isinstance(obj, Tensor)


def is_floating_point(input: Tensor) -> bool:
    """Whether its dtype is a real float.

    >>> tt.is_floating_point(tt.zeros(2))
    True
    """
    return Tensor.is_floating_point(input)


def is_complex(input: Tensor) -> bool:
    """Whether its dtype is complex.

    >>> tt.is_complex(tt.zeros(2))
    False
    """
    return Tensor.is_complex(input)


def broadcast_shapes(*shapes: int | Sequence[int]) -> tuple[int, ...]:
    """The shape that tensors of these shapes broadcast to.

    >>> tt.broadcast_shapes((2, 1), (3,))
    (2, 3)
    """
    tensors = [functions.empty(shape, device="meta") for shape in ((), *shapes)]
    return functions.broadcast_tensors(*tensors)[0].shape


def new_tensor(
    self: Tensor,
    data: object,
    *,
    dtype: DTypeLike | None = None,
    device: DeviceLike | None = None,
    requires_grad: bool = False,
) -> Tensor:
    """`tensor(data)`, with this tensor's dtype and device unless others are given.

    >>> tt.zeros(1).new_tensor([1, 2]).tolist()
    [1.0, 2.0]
    """
    dtype, device = dtype or self.dtype, self.device if device is None else device
    return _construct.tensor(data, dtype=dtype, device=device, requires_grad=requires_grad)


def itemsize(self: Tensor) -> int:
    """Bytes per element.

    >>> tt.zeros(3).itemsize
    4
    """
    return self.element_size()


def nbytes(self: Tensor) -> int:
    """The bytes of its own elements, and not of all the memory that it is a view of.

    >>> tt.zeros(3).nbytes
    12
    """
    return self.numel() * self.element_size()


def is_pinned(self: Tensor) -> bool:
    """Whether its memory came from `pin_memory`.

    >>> tt.zeros(2).is_pinned()
    False
    """
    return _native.cuda.is_pinned(self)


def is_shared(self: Tensor) -> bool:
    """Whether other processes can share its memory, as `share_memory_` arranges.

    >>> tt.zeros(2).is_shared()
    False
    """
    from typedtensor import _shared_memory

    return _shared_memory.is_shared(self)


def share_memory_(self: Tensor) -> Tensor:
    """Moves a CPU tensor to memory that child processes share, and returns it.

    Views that were taken earlier keep the old memory.

    >>> tt.zeros(2).share_memory_().is_shared()
    True
    """
    from typedtensor import _shared_memory

    _shared_memory.share([self])
    return self


def requires_grad_(self: Tensor, requires_grad: bool = True) -> Tensor:
    """Makes a leaf record a gradient or stop, and returns it.

    >>> tt.ones(2).requires_grad_().requires_grad
    True
    """
    self.requires_grad = requires_grad
    return self


def backward(
    self: Tensor,
    gradient: Tensor | None = None,
    retain_graph: bool | None = None,
    create_graph: bool = False,
    inputs: Tensor | Sequence[Tensor] | None = None,
) -> None:
    """Adds this tensor's gradient to the `grad` of every leaf that it depends on, or of `inputs`.

    >>> x = tt.tensor([1.0, 2.0], requires_grad=True)
    >>> (x * x).sum().backward()
    >>> x.grad.tolist()
    [2.0, 4.0]
    """
    if gradient is None and inputs is None and not (retain_graph or create_graph):
        return _native.backward_from(self)
    if gradient is not None and not isinstance(gradient, Tensor):
        raise TypeError(f"backward(): 'gradient' must be a tensor, not {type(gradient).__name__}")
    targets = () if inputs is None else (inputs,) if isinstance(inputs, Tensor) else tuple(inputs)
    retain = create_graph if retain_graph is None else retain_graph
    _native.backward((self,), (gradient,), targets, retain, create_graph)


def grad_fn(self: Tensor) -> Node | None:
    """The graph node that made this tensor. None for a leaf.

    >>> (tt.ones(1, requires_grad=True) * 2).grad_fn.name()
    'MulBackward0'
    """
    from typedtensor.autograd import graph

    return None if self.is_leaf else graph.get_gradient_edge(self).node


def retains_grad(self: Tensor) -> bool:
    """Whether `retain_grad` has made this result keep its `grad`.

    >>> (tt.ones(1, requires_grad=True) * 2).retains_grad
    False
    """
    return _native.retains_grad(self)


def register_hook(self: Tensor, hook: Callable[[Tensor], Tensor | None]) -> Hook:
    """Calls `hook(grad)` when this tensor's gradient is complete. What it returns replaces that.

    >>> x = tt.ones(1, requires_grad=True)
    >>> with x.register_hook(lambda grad: grad * 2):
    ...     (x * 3).backward()
    >>> x.grad.tolist()
    [6.0]
    """
    from typedtensor.autograd import _hooks

    return _hooks.add_tensor_hook(self, hook)


def register_post_accumulate_grad_hook(self: Tensor, hook: Callable[[Tensor], None]) -> Hook:
    """Calls `hook(tensor)` each time that backward has updated this leaf's `grad`.

    >>> x = tt.ones(1, requires_grad=True)
    >>> with x.register_post_accumulate_grad_hook(lambda leaf: print(leaf.grad.tolist())):
    ...     (x * 3).backward()
    [3.0]
    """
    from typedtensor.autograd import _hooks

    return _hooks.add_accumulation_hook(self, hook)


def as_array(self: Tensor, dtype: Any = None, copy: bool | None = None) -> NDArray[Any]:
    import numpy as np

    return np.array(self.numpy(), dtype=dtype, copy=copy)


def array_namespace(self: Tensor, /, *, api_version: str | None = None) -> Any:
    if api_version not in (None, "2021.12", "2022.12", "2023.12", "2024.12"):
        raise ValueError(f"the array API is implemented up to 2024.12, not {api_version!r}")
    from typedtensor import array_api

    return array_api


def to_device(self: Tensor, device: Any, /, *, stream: None = None) -> Tensor:
    """The array API's name for `to(device)`.

    >>> tt.zeros(1).to_device("meta").device
    device('meta')
    """
    return self.to(device)


def _slices(tensor: Tensor, order: slice) -> Iterator[Tensor]:
    if tensor.ndim == 0:
        raise ShapeError("cannot iterate over a 0-d tensor")
    if tensor.requires_grad and not tensor.is_sparse and _native.is_grad_enabled():
        # One node for all rows, whose gradient is a single `stack`.
        return iter(tensor.unbind()[order])
    return (tensor.select(0, i) for i in range(len(tensor))[order])


def iterate(self: Tensor) -> Iterator[Tensor]:
    return _slices(self, slice(None))


def iterate_backwards(self: Tensor) -> Iterator[Tensor]:
    return _slices(self, slice(None, None, -1))


def contains(self: Tensor, value: Tensor | complex, /) -> bool:
    return bool(functions.any(functions.eq(self, value)))


def unpickle(
    kind: type[Tensor],
    elements: Any,
    type_: tuple[str, tuple[int, ...], tuple[str | None, ...], str, bool],
    attributes: dict[str, Any] | None,
) -> Tensor:
    """Pickles name this function, so it must stay where it is and take what it takes."""
    dtype, shape, names, device, requires_grad = type_
    data = functions.empty(shape, names=names, dtype=getattr(_properties, dtype), device=device)
    if not data.is_meta and data.numel():
        source = _native.import_buffer(memoryview(elements).cast("B"), _properties.uint8)
        data.view(-1).view(_properties.uint8).copy_(source.view(data.numel() * data.element_size()))
    return rebuilt(kind, data, requires_grad, attributes)


def unpickle_parts(
    kind: type[Tensor],
    parts: dict[str, Any],
    type_: tuple[str, tuple[str | None, ...], bool],
    attributes: dict[str, Any] | None,
) -> Tensor:
    """As `unpickle`, for sparse and quantized tensors."""
    dtype, names, requires_grad = type_
    return rebuilt(kind, from_components(parts, dtype).rename(names), requires_grad, attributes)


def reduce(self: Tensor, protocol: int, /) -> tuple[Any, ...]:
    """Only the tensor's own elements are written, not all the memory that it is a view of."""
    from pickle import PickleBuffer

    attributes = getattr(self, "__dict__", None)
    if has_components(self):
        facts = (self.dtype.__name__, self.names, self.requires_grad)
        return unpickle_parts, (type(self), components_of(self), facts, attributes)
    elements: object = None
    if not self.is_meta:
        packed = self.detach().cpu().clone().view(-1).view(_properties.uint8)
        elements = PickleBuffer(packed) if protocol >= 5 else bytes(memoryview(packed))
    type_ = (self.dtype.__name__, self.shape, self.names, str(self.device), self.requires_grad)
    return unpickle, (type(self), elements, type_, attributes)


_MEMBERS: dict[str, object] = {
    "backward": backward,
    "checked": tensor_checked,
    "grad_fn": property(grad_fn),
    "is_pinned": is_pinned,
    "is_shared": is_shared,
    "share_memory_": share_memory_,
    "itemsize": property(itemsize),
    "nbytes": property(nbytes),
    "new_tensor": new_tensor,
    "numpy": to_numpy,
    "register_hook": register_hook,
    "register_post_accumulate_grad_hook": register_post_accumulate_grad_hook,
    "requires_grad_": requires_grad_,
    "retains_grad": property(retains_grad),
    "unchecked": tensor_unchecked,
    "_repr_html_": tensor_html,
    "to_device": to_device,
    "to_scipy": to_scipy,
    "__array_namespace__": array_namespace,
    "__array__": as_array,
    "__array_function__": array_function,
    # NumPy's scalars then leave `scalar * tensor` to the tensor.
    "__array_priority__": 1000,
    "__class_getitem__": classmethod(tensor_hint),
    "__contains__": contains,
    "__copy__": shallow_copy,
    "__deepcopy__": deep_copy,
    "__dlpack__": to_dlpack,
    "__dlpack_device__": dlpack_device,
    "__format__": tensor_format,
    "__iter__": iterate,
    "__reduce_ex__": reduce,
    "__repr__": tensor_repr,
    "__reversed__": iterate_backwards,
}
for _name, _member in _MEMBERS.items():
    setattr(Tensor, _name, _member)
