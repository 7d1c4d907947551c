"""Top-level functions that repeat others under an older name, or with other arguments."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, NamedTuple

import typedtensor as tt
from typedtensor import Tensor
from typedtensor.compat import legacy
from typedtensor.compat.size import Size
from typedtensor.compat.storage import TypedStorage, UntypedStorage
from typedtensor.nn import functional as F

__all__ = [
    "TypedStorage",
    "UntypedStorage",
    "_sample_dirichlet",
    "_softmax_backward_data",
    "_standard_gamma",
    "adaptive_max_pool1d",
    "affine_grid_generator",
    "alpha_dropout",
    "asarray",
    "batch_norm",
    "broadcast_shapes",
    "can_cast",
    "celu",
    "chain_matmul",
    "compile",
    "constant_pad_nd",
    "copying",
    "dropout",
    "dropout_",
    "dsmm",
    "embedding",
    "feature_alpha_dropout",
    "fill",
    "frobenius_norm",
    "from_numpy",
    "grid_sampler",
    "group_norm",
    "instance_norm",
    "is_storage",
    "layer_norm",
    "max_pool1d",
    "max_pool2d",
    "max_pool3d",
    "qr",
    "range",
    "rms_norm",
    "rrelu",
    "rsub",
    "scalar_tensor",
    "selu",
    "set_anomaly_enabled",
    "spmm",
    "svd",
    "sym_not",
    "tensor",
    "threshold",
    "triangular_solve",
    "typename",
    "unsafe_chunk",
    "unsafe_split",
]

_sample_dirichlet, _standard_gamma = tt.dirichlet, tt.standard_gamma
spmm = dsmm = tt.mm
max_pool1d, max_pool2d, max_pool3d = F.max_pool1d, F.max_pool2d, F.max_pool3d
celu, rrelu, selu, threshold = F.celu, F.rrelu, F.selu, F.threshold
unsafe_chunk, unsafe_split = tt.chunk, tt.split
rms_norm, affine_grid_generator = F.rms_norm, F.affine_grid


class _SVD(NamedTuple):
    U: Tensor
    S: Tensor
    V: Tensor


class _Solved(NamedTuple):
    solution: Tensor
    cloned_coefficient: Tensor


def copying(view: Callable[..., Any]) -> Callable[..., Any]:
    def copy(*args: Any, **kwargs: Any) -> Any:
        result = view(*args, **kwargs)
        return result.clone() if isinstance(result, Tensor) else tuple(map(tt.clone, result))

    return copy


def asarray(obj: Any, *, dtype: Any = None, **options: Any) -> Tensor:
    if isinstance(obj, UntypedStorage):
        obj = obj.bytes.view(dtype or tt.get_default_dtype())
    elif isinstance(obj, bytes | bytearray | memoryview):
        obj = tt.frombuffer(obj, dtype=dtype or tt.get_default_dtype())
    return tt.asarray(obj, dtype=dtype, **options)


def compile(model: Any = None, *, options: Any = None, **keywords: Any) -> Any:
    """`options` tune PyTorch's code generator, and each of its backends gives the same results."""
    if keywords.get("backend") in ("aot_eager", "cudagraphs", "eager"):
        del keywords["backend"]
    return tt.compile(model, **keywords)


def wider_dtype(data: Any) -> Any:
    """For an array of unsigned integers that no tensor can have, a dtype that holds them."""
    dtype = getattr(data, "dtype", None)
    if getattr(dtype, "kind", None) != "u":
        return None
    return {2: tt.int32, 4: tt.int64, 8: tt.int64}.get(data.itemsize)


def from_numpy(ndarray: Any) -> Tensor:
    wider = wider_dtype(ndarray)
    return tt.tensor(ndarray, dtype=wider, device="cpu") if wider else tt.from_numpy(ndarray)


def tensor(data: Any, *, pin_memory: bool = False, **options: Any) -> Tensor:
    result = tt.tensor(data, **options)
    return result.pin_memory() if pin_memory else result


def scalar_tensor(s: Any, *, dtype: Any = None, **options: Any) -> Tensor:
    return tt.full((), s, dtype=dtype or tt.get_default_dtype(), **options)


def range(
    start: float, end: float, step: float = 1, *, dtype: Any = None, **options: Any
) -> Tensor:
    """Unlike `arange`, it includes `end`."""
    last = start + step * int((end - start) / step)
    values = tt.arange(start, last + step / 2, step, dtype=tt.float64)
    return tt.asarray(values, dtype=dtype or tt.get_default_dtype(), **options)


def fill(input: Tensor, value: Any) -> Tensor:
    return input.clone().fill_(value)


def rsub(input: Tensor, other: Any, *, alpha: Any = 1) -> Tensor:
    return tt.sub(other, input, alpha=alpha)


def broadcast_shapes(*shapes: Any) -> Size:
    return Size(tt.broadcast_shapes(*shapes))


def can_cast(from_: tt.dtype, to: tt.dtype) -> bool:
    def kind(dtype: tt.dtype) -> tuple[bool, ...]:
        return dtype.is_complex, dtype.is_floating_point, dtype is not tt.bool

    return kind(from_) <= kind(to)


def is_storage(obj: object) -> bool:
    return isinstance(obj, TypedStorage | UntypedStorage)


def typename(obj: Any) -> str:
    if isinstance(obj, Tensor):
        return legacy.class_name(obj)
    named = obj if hasattr(obj, "__qualname__") else type(obj)
    return f"{named.__module__}.{named.__qualname__}".removeprefix("builtins.")


def sym_not(a: object) -> bool:
    return not a


def chain_matmul(*matrices: Tensor) -> Tensor:
    return tt.linalg.multi_dot(matrices) if len(matrices) > 1 else matrices[0].clone()


def frobenius_norm(input: Tensor, dim: Any, keepdim: bool = False) -> Tensor:
    return tt.linalg.vector_norm(input, 2, dim, keepdim)


def qr(input: Tensor, some: bool = True) -> Any:
    return tt.linalg.qr(input, "reduced" if some else "complete")


def svd(input: Tensor, some: bool = True, compute_uv: bool = True) -> Any:
    u, s, vh = tt.linalg.svd(input, full_matrices=not (some and compute_uv))
    return _SVD(u, s, vh.mH) if compute_uv else _SVD(tt.zeros_like(u), s, tt.zeros_like(vh))


def triangular_solve(
    input: Tensor,
    A: Tensor,
    upper: bool = True,
    transpose: bool = False,
    unitriangular: bool = False,
) -> Any:
    solution = tt.linalg.solve_triangular(
        A.mT if transpose else A, input, upper=upper != transpose, unitriangular=unitriangular
    )
    return _Solved(solution, A.expand(*solution.shape[:-2], -1, -1).clone())


def constant_pad_nd(input: Tensor, pad: Any, value: float = 0) -> Tensor:
    return F.pad(input, pad, value=value)


def dropout(input: Tensor, p: float, train: bool) -> Tensor:
    return F.dropout(input, p, train)


def dropout_(input: Tensor, p: float, train: bool) -> Tensor:
    return F.dropout(input, p, train, inplace=True)


def alpha_dropout(input: Tensor, p: float, train: bool) -> Tensor:
    return F.alpha_dropout(input, p, train)


def feature_alpha_dropout(input: Tensor, p: float, train: bool) -> Tensor:
    return F.feature_alpha_dropout(input, p, train)


def set_anomaly_enabled(enabled: bool, check_nan: bool = True) -> None:
    tt.autograd.set_detect_anomaly(enabled, check_nan)


def embedding(
    weight: Tensor,
    indices: Tensor,
    padding_idx: int = -1,
    scale_grad_by_freq: bool = False,
    sparse: bool = False,
) -> Tensor:
    padding = None if padding_idx < 0 else padding_idx
    return F.embedding(
        indices, weight, padding, scale_grad_by_freq=scale_grad_by_freq, sparse=sparse
    )


def grid_sampler(
    input: Tensor, grid: Tensor, interpolation_mode: int, padding_mode: int, align_corners: bool
) -> Tensor:
    mode = ("bilinear", "nearest", "bicubic")[interpolation_mode]
    padding = ("zeros", "border", "reflection")[padding_mode]
    return F.grid_sample(input, grid, mode, padding, align_corners)


def adaptive_max_pool1d(input: Tensor, output_size: Any) -> Any:
    return F.adaptive_max_pool1d(input, output_size, return_indices=True)


def _without_cudnn(norm: Callable[..., Tensor]) -> Callable[..., Tensor]:
    """The top-level norms take a last argument that only chooses among PyTorch's kernels."""

    def call(
        *args: Any, cudnn_enable: bool = True, cudnn_enabled: bool = True, **kwargs: Any
    ) -> Any:
        return norm(*args[:5], **kwargs)

    return call


def _weights_first(norm: Callable[..., Tensor]) -> Callable[..., Tensor]:
    def call(input: Tensor, weight: Any, bias: Any, mean: Any, var: Any, *rest: Any) -> Tensor:
        return norm(input, mean, var, weight, bias, *rest[:3])

    return call


layer_norm, group_norm = _without_cudnn(F.layer_norm), _without_cudnn(F.group_norm)
batch_norm, instance_norm = _weights_first(F.batch_norm), _weights_first(F.instance_norm)


def _softmax_backward_data(
    grad_output: Tensor, output: Tensor, dim: int, input_dtype: Any
) -> Tensor:
    return (output * (grad_output - (grad_output * output).sum(dim, keepdim=True))).to(input_dtype)
