"""`autocast`, the questions about it, and decorators for custom functions."""

from __future__ import annotations

import functools
import warnings
from collections.abc import Callable, Mapping
from typing import Any, Self, TypeVar, cast, overload

from typedtensor import _properties, cuda
from typedtensor._native import Tensor
from typedtensor.amp import _state

F = TypeVar("F", bound=Callable[..., Any])

_HALVES = (_properties.bfloat16, _properties.float16)
_DTYPES = {"cpu": _HALVES, "cuda": (*_HALVES, _properties.float32)}
# Programs name these too, though no tensor of ours is autocast on them.
_OTHER_DEVICES = ("meta", "mps", "xpu", "hpu", "xla", "mtia")


def _kind(device_type: str) -> str:
    if not isinstance(device_type, str):
        raise TypeError(
            f"'device_type' must be a str such as 'cpu', not {type(device_type).__name__}"
        )
    kind = device_type.partition(":")[0]
    if kind not in _DTYPES and kind not in _OTHER_DEVICES:
        raise ValueError(f"'device_type' must be 'cpu' or 'cuda', not {device_type!r}")
    return kind


def _obstacle(kind: str, lower: _properties.dtype) -> str | None:
    if kind not in _DTYPES or (kind == "cuda" and not cuda.is_available()):
        return f"{kind!r} is not available"
    if lower not in _DTYPES[kind]:
        return f"it runs in bfloat16 or float16, not {lower.__name__}"
    return None


class autocast:
    """Inside it, products run in `dtype`, losses in float32, and mixed dtypes are promoted.

    It is a context manager and a decorator, and holds for one thread and one kind of device. The
    default `dtype` is bfloat16 on the CPU and float16 on CUDA. float64 tensors are left alone.

    >>> with tt.autocast("cpu"):
    ...     (tt.ones(2, 2) @ tt.ones(2, 2)).dtype
    typedtensor.bfloat16
    """

    def __init__(
        self,
        device_type: str,
        dtype: _properties.dtype | None = None,
        enabled: bool = True,
        cache_enabled: bool | None = None,
    ) -> None:
        if dtype is not None and not isinstance(dtype, _properties.dtype):
            raise TypeError(f"autocast(): 'dtype' must be a dtype, not {type(dtype).__name__}")
        self.device = _kind(device_type)
        self.fast_dtype = dtype or get_autocast_dtype(self.device)
        if enabled and (obstacle := _obstacle(self.device, self.fast_dtype)):
            warnings.warn(f"autocast stays off, since {obstacle}", stacklevel=2)
            enabled = False
        self._enabled = bool(enabled)
        self._caches = is_autocast_cache_enabled() if cache_enabled is None else bool(cache_enabled)

    def __enter__(self) -> Self:
        _state.enter(_state.changed(self.device, self._enabled, self.fast_dtype, self._caches))
        return self

    def __exit__(self, *exception: object) -> None:
        _state.leave()

    def __call__(self, function: F) -> F:
        @functools.wraps(function)
        def wrapper(*args: Any, **kwargs: Any) -> Any:
            with self:
                return function(*args, **kwargs)

        return cast(F, wrapper)


def is_autocast_available(device_type: str) -> bool:
    """Whether autocast has rules for this kind of device."""
    return _kind(device_type) in _DTYPES


def is_autocast_enabled(device_type: str = "cuda") -> bool:
    """Whether this thread autocasts on that kind of device.

    >>> with tt.autocast("cpu"):
    ...     tt.is_autocast_enabled("cpu"), tt.is_autocast_enabled("cuda")
    (True, False)
    """
    return _kind(device_type) in _state.thread.settings.enabled


def get_autocast_dtype(device_type: str) -> _properties.dtype:
    """The dtype that autocast runs products in.

    >>> tt.get_autocast_dtype("cuda")
    typedtensor.float16
    """
    return _state.thread.settings.dtype_on(_kind(device_type))


def is_autocast_cache_enabled() -> bool:
    """Whether autocast casts an unchanged weight only once in a block.

    >>> tt.is_autocast_cache_enabled()
    True
    """
    return _state.thread.settings.caches_weights


def _cast_inputs(value: Any, kind: str, target: _properties.dtype) -> Any:
    if isinstance(value, Tensor):
        is_eligible = value.dtype in _DTYPES["cuda"] and value.device.type == kind
        return value.to(target) if is_eligible else value
    if isinstance(value, Mapping):
        return {key: _cast_inputs(item, kind, target) for key, item in value.items()}
    if type(value) in (list, tuple):
        return type(value)(_cast_inputs(item, kind, target) for item in value)
    return value


@overload
def custom_fwd(fwd: F, *, device_type: str, cast_inputs: _properties.dtype | None = None) -> F: ...
@overload
def custom_fwd(
    *, device_type: str, cast_inputs: _properties.dtype | None = None
) -> Callable[[F], F]: ...
def custom_fwd(
    fwd: Any = None, *, device_type: str, cast_inputs: _properties.dtype | None = None
) -> Any:
    """Decorates a `Function`'s `forward`, so that `custom_bwd` can repeat its autocast state.

    With `cast_inputs`, under autocast, it casts the float inputs and runs with autocast off.
    """
    kind = _kind(device_type)
    if fwd is None:
        return functools.partial(custom_fwd, device_type=kind, cast_inputs=cast_inputs)

    @functools.wraps(fwd)
    def forward(ctx: Any, *args: Any, **kwargs: Any) -> Any:
        if cast_inputs is None or not is_autocast_enabled(kind):
            ctx._autocast = _state.snapshot()
            return fwd(ctx, *args, **kwargs)
        args, kwargs = _cast_inputs((args, kwargs), kind, cast_inputs)
        with autocast(kind, enabled=False):
            ctx._autocast = _state.snapshot()
            return fwd(ctx, *args, **kwargs)

    return forward


@overload
def custom_bwd(bwd: F, *, device_type: str) -> F: ...
@overload
def custom_bwd(*, device_type: str) -> Callable[[F], F]: ...
def custom_bwd(bwd: Any = None, *, device_type: str) -> Any:
    """Decorates a `Function`'s `backward`, which then runs in the autocast state of `forward`."""
    kind = _kind(device_type)
    if bwd is None:
        return functools.partial(custom_bwd, device_type=kind)

    @functools.wraps(bwd)
    def backward(ctx: Any, *args: Any, **kwargs: Any) -> Any:
        if not hasattr(ctx, "_autocast"):
            raise RuntimeError("custom_bwd needs custom_fwd on the function's forward")
        with _state.within(ctx._autocast):
            return bwd(ctx, *args, **kwargs)

    return backward
