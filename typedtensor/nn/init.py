"""Initialisers. Each overwrites a tensor, outside autograd, and returns it."""

from __future__ import annotations

import math
from typing import TypeVar

import typedtensor as tt
from typedtensor import Generator, ShapeError, Tensor

__all__ = [
    "calculate_gain",
    "constant_",
    "dirac_",
    "eye_",
    "kaiming_normal_",
    "kaiming_uniform_",
    "normal_",
    "ones_",
    "orthogonal_",
    "sparse_",
    "trunc_normal_",
    "uniform_",
    "xavier_normal_",
    "xavier_uniform_",
    "zeros_",
]

T = TypeVar("T", bound=Tensor)

_LINEAR = ("linear", "sigmoid", *(f"conv{t}{n}d" for t in ("", "_transpose") for n in (1, 2, 3)))
_GAINS = dict.fromkeys(_LINEAR, 1.0) | {"tanh": 5 / 3, "relu": math.sqrt(2), "selu": 3 / 4}


def calculate_gain(nonlinearity: str, param: float | None = None) -> float:
    """The factor that keeps a signal's variance through a nonlinearity.

    `param` is the slope of `"leaky_relu"`.

    >>> tt.nn.init.calculate_gain("leaky_relu", 1)
    1.0
    """
    if nonlinearity == "leaky_relu":
        return math.sqrt(2 / (1 + (0.01 if param is None else param) ** 2))
    if nonlinearity not in _GAINS:
        known = ", ".join([*_GAINS, "leaky_relu"])
        raise ValueError(f"there is no gain for {nonlinearity!r}; choose from {known}")
    return _GAINS[nonlinearity]


def _require_rank(function: str, tensor: Tensor, least: int, most: int | None = None) -> None:
    if not least <= tensor.ndim <= (most or tensor.ndim):
        ranks = (
            f"at least {least}"
            if most is None
            else least
            if most == least
            else f"{least} to {most}"
        )
        raise ShapeError(f"{function}(): needs {ranks} dims, but the shape is {tensor.shape}")


def _calculate_fan_in_and_fan_out(tensor: Tensor) -> tuple[int, int]:
    """Private in PyTorch too, but layers' own initialisers call it."""
    _require_rank("_calculate_fan_in_and_fan_out", tensor, 2)
    outputs, inputs, *window = tensor.shape
    return inputs * math.prod(window), outputs * math.prod(window)


def _fans(function: str, tensor: Tensor) -> dict[str, int]:
    """An empty tensor's count as 1, so that they can divide."""
    _require_rank(function, tensor, 2)
    fan_in, fan_out = _calculate_fan_in_and_fan_out(tensor)
    return {"fan_in": fan_in or 1, "fan_out": fan_out or 1}


def _xavier_std(function: str, tensor: Tensor, gain: float) -> float:
    return gain * math.sqrt(2 / sum(_fans(function, tensor).values()))


def _kaiming_std(function: str, tensor: Tensor, a: float, mode: str, nonlinearity: str) -> float:
    fan = _fans(function, tensor).get(mode.lower())
    if fan is None:
        raise ValueError(f"{function}(): 'mode' must be 'fan_in' or 'fan_out', not {mode!r}")
    return calculate_gain(nonlinearity, a) / math.sqrt(fan)


def constant_(tensor: T, val: float) -> T:
    """Every element becomes `val`.

    >>> tt.nn.init.constant_(tt.empty(2), 3).tolist()
    [3.0, 3.0]
    """
    tensor.detach().fill_(val)
    return tensor


def zeros_(tensor: T) -> T:
    """Every element becomes 0.

    >>> tt.nn.init.zeros_(tt.empty(2)).tolist()
    [0.0, 0.0]
    """
    return constant_(tensor, 0)


def ones_(tensor: T) -> T:
    """Every element becomes 1.

    >>> tt.nn.init.ones_(tt.empty(2)).tolist()
    [1.0, 1.0]
    """
    return constant_(tensor, 1)


def uniform_(tensor: T, a: float = 0.0, b: float = 1.0, generator: Generator | None = None) -> T:
    """Uniform on [a, b).

    >>> 2 <= tt.nn.init.uniform_(tt.empty(()), 2, 3).item() < 3
    True
    """
    tensor.detach().uniform_(a, b, generator=generator)
    return tensor


def normal_(
    tensor: T, mean: float = 0.0, std: float = 1.0, generator: Generator | None = None
) -> T:
    """Normal.

    >>> round(tt.nn.init.normal_(tt.empty(()), 5, 0.01).item())
    5
    """
    tensor.detach().normal_(mean, std, generator=generator)
    return tensor


def trunc_normal_(
    tensor: T,
    mean: float = 0.0,
    std: float = 1.0,
    a: float = -2.0,
    b: float = 2.0,
    generator: Generator | None = None,
) -> T:
    """Normal, given that it falls between `a` and `b`. They may be up to 6 deviations off `mean`.

    >>> 1 <= tt.nn.init.trunc_normal_(tt.empty(()), a=1, b=2).item() <= 2
    True
    """
    if not (std > 0 and a <= b):
        raise ValueError(f"trunc_normal_(): needs std > 0 and a <= b, but got {std}, {a} and {b}")
    if max(a - mean, mean - b) > 6 * std:
        raise ValueError(f"trunc_normal_(): [{a}, {b}] is over 6 deviations from the mean, {mean}")
    scale = std * math.sqrt(2)
    low, high = math.erf((a - mean) / scale), math.erf((b - mean) / scale)
    draws = tt.empty_like(tensor, dtype=tt.float64).uniform_(low, high, generator=generator)
    tensor.detach().copy_(draws.erfinv_().mul_(scale).add_(mean).clamp_(a, b))
    return tensor


def xavier_uniform_(tensor: T, gain: float = 1.0, generator: Generator | None = None) -> T:
    """Uniform, with variance `2 * gain**2 / (fan_in + fan_out)`.

    >>> abs(tt.nn.init.xavier_uniform_(tt.empty(1, 5)).tolist()[0][0]) <= 1
    True
    """
    bound = math.sqrt(3) * _xavier_std("xavier_uniform_", tensor, gain)
    return uniform_(tensor, -bound, bound, generator)


def xavier_normal_(tensor: T, gain: float = 1.0, generator: Generator | None = None) -> T:
    """Normal, with variance `2 * gain**2 / (fan_in + fan_out)`.

    >>> round(tt.nn.init.xavier_normal_(tt.empty(100, 100)).square().mean().item(), 2)
    0.01
    """
    return normal_(tensor, 0, _xavier_std("xavier_normal_", tensor, gain), generator)


def kaiming_uniform_(
    tensor: T,
    a: float = 0,
    mode: str = "fan_in",
    nonlinearity: str = "leaky_relu",
    generator: Generator | None = None,
) -> T:
    """Uniform, with variance `calculate_gain(nonlinearity, a)**2 / fan`.

    >>> abs(tt.nn.init.kaiming_uniform_(tt.empty(1, 6)).tolist()[0][0]) <= 1
    True
    """
    bound = math.sqrt(3) * _kaiming_std("kaiming_uniform_", tensor, a, mode, nonlinearity)
    return uniform_(tensor, -bound, bound, generator)


def kaiming_normal_(
    tensor: T,
    a: float = 0,
    mode: str = "fan_in",
    nonlinearity: str = "leaky_relu",
    generator: Generator | None = None,
) -> T:
    """Normal, with variance `calculate_gain(nonlinearity, a)**2 / fan`.

    >>> round(tt.nn.init.kaiming_normal_(tt.empty(100, 100)).square().mean().item(), 2)
    0.02
    """
    return normal_(
        tensor, 0, _kaiming_std("kaiming_normal_", tensor, a, mode, nonlinearity), generator
    )


def eye_(tensor: T) -> T:
    """The identity matrix, which need not be square.

    >>> tt.nn.init.eye_(tt.empty(1, 2)).tolist()
    [[1.0, 0.0]]
    """
    _require_rank("eye_", tensor, 2, 2)
    tensor.detach().zero_().diagonal().fill_(1)
    return tensor


def dirac_(tensor: T, groups: int = 1) -> T:
    """The weight of a convolution that passes on as many of its channels as it can.

    >>> tt.nn.init.dirac_(tt.empty(1, 1, 3)).tolist()
    [[[0.0, 1.0, 0.0]]]
    """
    _require_rank("dirac_", tensor, 3, 5)
    if groups < 1 or len(tensor) % groups:
        raise ShapeError(f"dirac_(): {len(tensor)} channels do not make {groups} equal groups")
    centre = tensor.detach().zero_()
    if tensor.numel():
        for size in tensor.shape[2:]:
            centre = centre.select(2, size // 2)
        centre.unflatten(0, (groups, -1)).diagonal(0, 1, 2).fill_(1)
    return tensor


def orthogonal_(tensor: T, gain: float = 1, generator: Generator | None = None) -> T:
    """A uniformly random matrix with orthonormal rows or columns, times `gain`.

    All dims after the first count as the columns.

    >>> round(tt.nn.init.orthogonal_(tt.empty(1, 5)).square().sum().item(), 4)
    1.0
    """
    import numpy as np

    _require_rank("orthogonal_", tensor, 2)
    if not (tensor.is_floating_point() or tensor.is_complex()):
        raise tt.DTypeError(f"orthogonal_(): needs a float or complex dtype, not {tensor.dtype}")
    if tensor.is_meta or tensor.numel() == 0:
        return tensor
    rows, columns = len(tensor), tensor.numel() // len(tensor)
    dtype = tt.complex128 if tensor.is_complex() else tt.float64
    tall = tt.randn(max(rows, columns), min(rows, columns), dtype=dtype, generator=generator)
    q, r = np.linalg.qr(tall.numpy())
    q *= gain * np.sign(np.diagonal(r))
    tensor.detach().copy_(tt.from_numpy(q.T if rows < columns else q).reshape(tensor.shape))
    return tensor


def sparse_(tensor: T, sparsity: float, std: float = 0.01, generator: Generator | None = None) -> T:
    """Normal, but for a share `sparsity` of each column, which is zero.

    >>> (tt.nn.init.sparse_(tt.empty(4, 2), 0.5) == 0).sum(0).tolist()
    [2, 2]
    """
    _require_rank("sparse_", tensor, 2, 2)
    if not 0 <= sparsity <= 1:
        raise ValueError(f"sparse_(): 'sparsity' must be between 0 and 1, not {sparsity}")
    keys = tt.rand(tensor.shape, dtype=tt.float64, device=tensor.device, generator=generator)
    dropped = keys.argsort(0) < math.ceil(sparsity * len(tensor))
    normal_(tensor, 0, std, generator).detach().masked_fill_(dropped, 0)
    return tensor
