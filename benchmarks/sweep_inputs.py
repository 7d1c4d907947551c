"""The variables that the sweep's calls use. Both libraries get the same values."""

import zlib
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np

Shape = tuple[int, ...]


@dataclass(frozen=True)
class Size:
    n: int
    """The side of most inputs."""
    image: Shape
    depth: int
    """The side of a volume, which has the image's batch and channels."""
    product: int
    """The side of a matrix that is multiplied."""
    factored: int
    """The side of a matrix that is factorised."""


SIZES = {
    "small": Size(24, (2, 8, 6, 6), 4, 16, 8),
    "medium": Size(600, (4, 32, 54, 54), 14, 200, 64),
    "large": Size(1440, (8, 64, 62, 62), 16, 520, 160),
}
LAYOUTS = ("contiguous", "transposed", "every other")
Values = Callable[[np.random.Generator, Shape], Any]


def normal(random: np.random.Generator, shape: Shape) -> Any:
    return random.standard_normal(shape)


def between(low: float, high: float) -> Values:
    return lambda random, shape: random.uniform(low, high, shape)


def positive_definite(random: np.random.Generator, shape: Shape) -> Any:
    root = random.standard_normal(shape)
    return root @ root.T / shape[0] + np.eye(shape[0])


def operands(size: Size) -> dict[str, tuple[Shape, Values]]:
    """The tensors that take a row's dtype and layout, and have a gradient in its backward pass."""
    n, (batch, channels, height, width) = size.n, size.image
    shapes = {
        "x y z": (n, n),
        "u v": (n,),
        "flat flat2": (n * n,),
        "points points2": (n * n // 3, 3),
        "features": (n, 32),
        "sequence": (batch, channels, height * width),
        "image": size.image,
        "volume": (batch, channels, *[size.depth] * 3),
        "gain shift": (channels,),
        "heads heads2 heads3": (batch, 4, size.product // 2, 32),
        "a b c": (size.product,) * 2,
        "column": (size.product,),
        "stack stack2": (8, size.product // 2, size.product // 2),
        "M N": (size.factored,) * 2,
        **{f"filter{rank}": (8, channels, *[3] * rank) for rank in (1, 2, 3)},
    }
    return {
        **{name: (shape, normal) for names, shape in shapes.items() for name in names.split()},
        **dict.fromkeys("pq", ((n, n), between(0.05, 0.95))),
        "above_one": ((n, n), between(1.1, 5)),
        "near_one": ((n, n), between(0.99, 1.01)),
        "S": ((size.factored,) * 2, positive_definite),
    }


def indices(size: Size) -> dict[str, Callable[[np.random.Generator], Any]]:
    n = size.n
    return {
        "mask": lambda random: random.random((n, n)) < 0.5,
        "index": lambda random: random.integers(0, n, (n, n)),
        "permutations": lambda random: random.random((n, n)).argsort(1),
        "rows": lambda random: random.integers(0, n, n),
        "order": lambda random: random.permutation(n),
    }


# These are computed from the others, before the timing.
DERIVED = {
    "out": "x.detach().clone()",
    "target": "q.detach()",
    "edges": "v.detach().sort().values",
    "signs": "mask.to(dtype) * 2 - 1",
    "spectrum": "m.complex(x, y).detach()",
    "window": "m.hann_window(32, dtype=dtype)",
    "frames": "m.stft(flat, 32, window=window, return_complex=True).detach()",
    "patches": "F.unfold(image, 2).detach()",
    "L": "m.linalg.cholesky(S).detach()",
    "LU": "[part.detach() for part in m.linalg.lu_factor(S)]",
    "LD": "[part.detach() for part in m.linalg.ldl_factor(S)]",
    "QR": "m.geqrf(M.detach())",
    "pooled1": "F.max_pool1d(sequence.detach(), 2, return_indices=True)",
    "pooled2": "F.max_pool2d(image.detach(), 2, return_indices=True)",
    "pooled3": "F.max_pool3d(volume.detach(), 2, return_indices=True)",
    "sparse": "x.where(y > 2, 0).detach().to_sparse()",
    "quantized": "m.quantize_per_tensor(x.detach(), 0.1, 0, m.qint8)",
    "by_channel": "m.quantize_per_channel(x.detach(), v.detach().abs(), rows * 0, 0, m.qint8)",
}


def generator(name: str) -> np.random.Generator:
    return np.random.default_rng(zlib.crc32(name.encode()))


@cache
def operand(library: Any, name: str, size: str, dtype: str, layout: str) -> Any:
    shape, values = operands(SIZES[size])[name]
    array = values(generator(name), shape)
    if dtype.startswith("int"):
        array = np.copysign(np.ceil(abs(array) * 20), array)  # None is zero, so any can divide.
    tensor = library.tensor(array).to(getattr(library, dtype))
    if layout == "transposed" and len(shape) > 1:
        return tensor.mT.contiguous().mT
    if layout != "contiguous":
        return library.stack([tensor, tensor], -1)[..., 0]
    return tensor


@cache
def index(library: Any, name: str, size: str) -> Any:
    return library.tensor(indices(SIZES[size])[name](generator(name)))


class Variables(dict[str, Any]):
    """Makes each variable when a call first reads it."""

    def __init__(self, library: Any, size: str, dtype: str, layout: str, gradient: bool) -> None:
        super().__init__(m=library, F=library.nn.functional, n=SIZES[size].n)
        self.library, self.size, self.dtype, self.layout = library, size, dtype, layout
        self.gradient = gradient
        self.operands: list[Any] = []

    def __missing__(self, name: str) -> Any:
        if name == "dtype":
            self[name] = getattr(self.library, self.dtype)
        elif name in DERIVED:
            self[name] = eval(DERIVED[name], self)
        elif name in indices(SIZES[self.size]):
            self[name] = index(self.library, name, self.size)
        else:
            tensor = operand(self.library, name, self.size, self.dtype, self.layout)
            self[name] = tensor.detach().requires_grad_(self.gradient)
            self.operands.append(self[name])
        return self[name]
