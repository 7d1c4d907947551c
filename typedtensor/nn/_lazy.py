"""Layers that take their input's size from the first call, or from a state dict."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, ClassVar, NoReturn, Self

import typedtensor as tt
from typedtensor import ShapeError, Tensor
from typedtensor.nn import _convolution, _normalisation
from typedtensor.nn._linear import Linear
from typedtensor.nn._module import Module
from typedtensor.nn._parameter import Buffer, Parameter

if TYPE_CHECKING:
    from typedtensor._native.tensor import DeviceLike, DTypeLike


class _Uninitialized(Tensor):
    _becomes: ClassVar[type[Tensor]]

    def materialize(
        self, shape: Sequence[int], device: DeviceLike | None = None, dtype: DTypeLike | None = None
    ) -> None:
        """Gives this very object its shape and uninitialised memory."""
        self.data = tt.empty(shape, device=device or self.device, dtype=dtype or self.dtype)
        self.__class__ = self._becomes  # type: ignore[assignment]

    def _refuse(self, *args: object) -> NoReturn:
        raise ValueError("a lazy layer's tensor has no shape yet; call the model once first")

    # Initialisers and counts of parameters go through these, and would silently see no elements.
    detach = numel = size = _refuse  # type: ignore[assignment]
    shape = property(_refuse)

    def __deepcopy__(self, memo: dict[Any, Any]) -> Self:
        copy = Tensor.__new__(type(self), self.data.clone())
        vars(copy).update(vars(self))
        copy.requires_grad = self.requires_grad
        return copy

    def __repr__(self) -> str:
        return f"<{type(self).__name__}>"


class UninitializedParameter(_Uninitialized, Parameter):
    """A parameter whose shape is not known yet. An optimiser may already hold it."""

    _becomes = Parameter

    def __new__(
        cls,
        requires_grad: bool = True,
        device: DeviceLike | None = None,
        dtype: DTypeLike | None = None,
    ) -> Self:
        return super().__new__(cls, tt.empty(0, device=device, dtype=dtype), requires_grad)


class UninitializedBuffer(_Uninitialized, Buffer):
    """A buffer whose shape is not known yet."""

    _becomes = Buffer

    def __new__(
        cls,
        *,
        device: DeviceLike | None = None,
        dtype: DTypeLike | None = None,
        persistent: bool = True,
    ) -> Self:
        return super().__new__(cls, tt.empty(0, device=device, dtype=dtype), persistent=persistent)


class LazyModuleMixin(Module):
    """Calls `initialize_parameters` with the first call's arguments, then is `cls_to_become`."""

    cls_to_become: ClassVar[type[Module] | None] = None

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self._initialize_hook = self.register_forward_pre_hook(_initialise, with_kwargs=True).id

    def initialize_parameters(self, *args: Any, **kwargs: Any) -> None:
        raise NotImplementedError(f"{type(self).__name__} defines no initialize_parameters()")

    def _uninitialised(self) -> dict[str, _Uninitialized]:
        members = self._parameters | self._buffers
        return {name: each for name, each in members.items() if isinstance(each, _Uninitialized)}

    def has_uninitialized_params(self) -> bool:
        return bool(self._uninitialised())

    def _save_to_state_dict(
        self, destination: dict[str, Any], prefix: str, keep_vars: bool
    ) -> None:
        super()._save_to_state_dict(destination, prefix, keep_vars or bool(self._uninitialised()))

    def _load_from_state_dict(self, state_dict: dict[str, Any], prefix: str, *rest: Any) -> None:
        for name, tensor in self._uninitialised().items():
            if isinstance(saved := state_dict.get(prefix + name), Tensor):
                tensor.materialize(saved.shape)
        super()._load_from_state_dict(state_dict, prefix, *rest)


def _initialise(module: LazyModuleMixin, args: tuple[Any, ...], kwargs: dict[str, Any]) -> None:
    with tt.no_grad():
        module.initialize_parameters(*args, **kwargs)
    if left := list(module._uninitialised()):
        raise RuntimeError(f"{type(module).__name__}: initialize_parameters() left out {left}")
    key = vars(module).pop("_initialize_hook")
    del module._forward_pre_hooks[key], module._forward_pre_hooks_with_kwargs[key]
    if module.cls_to_become is not None:
        module.__class__ = module.cls_to_become  # type: ignore[assignment]


class _Lazy(LazyModuleMixin):
    """Takes the arguments of its eager layer, without the first."""

    _size: ClassVar[str] = "in_channels"  # the attribute that the first call sets
    _axis: ClassVar[int] = 1  # of the input

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(0, *args, **kwargs)
        for name, tensor in (self._parameters | self._buffers).items():
            if tensor is not None and tensor.ndim:
                kind = UninitializedParameter if name in self._parameters else UninitializedBuffer
                setattr(self, name, kind(device=tensor.device, dtype=tensor.dtype))

    def _shapes(self, size: int) -> dict[str, Sequence[int]]:
        return dict.fromkeys(self._uninitialised(), (size,))

    def _apply(self, fn: Any, recurse: bool = True) -> Self:
        # Converting a buffer replaces it by a plain tensor.
        waiting = self._uninitialised().keys() & self._buffers.keys()
        super()._apply(fn, recurse)
        for name in waiting:
            moved = self._buffers[name]
            self._buffers[name] = UninitializedBuffer(device=moved.device, dtype=moved.dtype)
        return self

    def initialize_parameters(self, input: Tensor, *args: Any, **kwargs: Any) -> None:
        size, waiting = input.size(self._axis), self._uninitialised()
        shapes = self._shapes(size)
        setattr(self, self._size, size)
        # Only what a state dict has not filled in is reset.
        loaded = {k: v.detach().clone() for k, v in self.state_dict().items() if k not in waiting}
        for name, tensor in waiting.items():
            tensor.materialize(shapes[name])
        if waiting:
            self.reset_parameters()
            self.load_state_dict(loaded, strict=False)


class LazyLinear(_Lazy, Linear):
    """`Linear`, without `in_features`.

    >>> layer = tt.nn.LazyLinear(2)
    >>> layer(tt.zeros(8, 3)).shape, layer
    ((8, 2), Linear(in_features=3, out_features=2, bias=True))
    """

    cls_to_become, _size, _axis = Linear, "in_features", -1

    def _shapes(self, size: int) -> dict[str, Sequence[int]]:
        return {"weight": (self.out_features, size), "bias": (self.out_features,)}


class _LazyConv(_Lazy):
    def _shapes(self, size: int) -> dict[str, Sequence[int]]:
        outputs, groups = self.out_channels, self.groups
        if size % groups:
            raise ShapeError(
                f"{type(self).__name__}: {size} channels make no {groups} equal groups"
            )
        channels = (size, outputs // groups) if self.transposed else (outputs, size // groups)
        return {"weight": (*channels, *self.kernel_size), "bias": (outputs,)}


class _LazyInstanceNorm(_Lazy):
    _size = "num_features"

    def __init__(
        self,
        eps: float = 1e-5,
        momentum: float | None = 0.1,
        affine: bool = True,
        track_running_stats: bool = True,
        *args: Any,
        **kwargs: Any,
    ) -> None:
        super().__init__(eps, momentum, affine, track_running_stats, *args, **kwargs)


class LazyConv1d(_LazyConv, _convolution.Conv1d):
    cls_to_become, _axis = _convolution.Conv1d, -2


class LazyConv2d(_LazyConv, _convolution.Conv2d):
    cls_to_become, _axis = _convolution.Conv2d, -3


class LazyConv3d(_LazyConv, _convolution.Conv3d):
    cls_to_become, _axis = _convolution.Conv3d, -4


class LazyConvTranspose1d(_LazyConv, _convolution.ConvTranspose1d):
    cls_to_become, _axis = _convolution.ConvTranspose1d, -2


class LazyConvTranspose2d(_LazyConv, _convolution.ConvTranspose2d):
    cls_to_become, _axis = _convolution.ConvTranspose2d, -3


class LazyConvTranspose3d(_LazyConv, _convolution.ConvTranspose3d):
    cls_to_become, _axis = _convolution.ConvTranspose3d, -4


class LazyBatchNorm1d(_Lazy, _normalisation.BatchNorm1d):
    cls_to_become, _size = _normalisation.BatchNorm1d, "num_features"


class LazyBatchNorm2d(_Lazy, _normalisation.BatchNorm2d):
    cls_to_become, _size = _normalisation.BatchNorm2d, "num_features"


class LazyBatchNorm3d(_Lazy, _normalisation.BatchNorm3d):
    cls_to_become, _size = _normalisation.BatchNorm3d, "num_features"


class LazyInstanceNorm1d(_LazyInstanceNorm, _normalisation.InstanceNorm1d):
    cls_to_become, _axis = _normalisation.InstanceNorm1d, -2


class LazyInstanceNorm2d(_LazyInstanceNorm, _normalisation.InstanceNorm2d):
    cls_to_become, _axis = _normalisation.InstanceNorm2d, -3


class LazyInstanceNorm3d(_LazyInstanceNorm, _normalisation.InstanceNorm3d):
    cls_to_become, _axis = _normalisation.InstanceNorm3d, -4
