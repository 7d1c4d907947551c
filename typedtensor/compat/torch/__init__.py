"""PyTorch's own spellings, each at PyTorch's path. This file is the top level, `torch`."""

from __future__ import annotations

from typing import Any

import typedtensor as tt
from typedtensor import Tensor
from typedtensor.compat import PYTORCH_VERSION, legacy, names
from typedtensor.compat.size import Size as Size
from typedtensor.compat.spellings.assertions import *
from typedtensor.compat.spellings.foreach import foreach_function
from typedtensor.compat.spellings.functions import *
from typedtensor.compat.spellings.limits import *
from typedtensor.compat.spellings.settings import *
from typedtensor.compat.torch.func import vmap as vmap
from typedtensor.compat.torch.torch_version import TorchVersion

__version__ = TorchVersion(PYTORCH_VERSION)
globals().update(legacy.tensor_classes("torch"))

newaxis = None
memory_format = str
legacy_contiguous_format = tt.contiguous_format
sparse_coo = tt.Sparse
OutOfMemoryError = MemoryError
has_lapack = has_spectral = True
has_mkl = has_openmp = False

# Sizes are never symbolic while a program runs.
sym_int, sym_float, sym_max, sym_min, sym_sum = int, float, max, min, sum


def __getattr__(name: str) -> Any:
    if name in ("load", "save"):
        from typedtensor.compat.torch import serialization

        return getattr(serialization, name)
    if names.may_exist("torch", name) and not hasattr(tt, name):
        if "autocast" in name:
            from typedtensor.compat.spellings import mixed_precision

            return getattr(mixed_precision, name)
        if name.startswith("_foreach_"):
            return foreach_function(name)
        # Functions that only repeat a method: `relu_(x)`, and `t_copy(x)` for a copy of `x.t()`.
        if name.endswith("_") or name in (
            "get_device",
            "is_inference",
            "is_same_size",
            "is_signed",
        ):
            return getattr(Tensor, name)
        if name.endswith("_copy"):
            return copying(getattr(tt, name[:-5], None) or getattr(Tensor, name[:-5]))
    raise AttributeError(name)
