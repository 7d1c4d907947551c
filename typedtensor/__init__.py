"""Gradually typed tensors: a type carries gradient, layout, device, dtype and shape."""

from math import e as e
from math import inf as inf
from math import nan as nan
from math import pi as pi
from pkgutil import extend_path
from typing import TYPE_CHECKING

# Run from a checkout, these sources hide the installed package, which has the compiled module.
__path__ = extend_path(__path__, __name__)

from typedtensor import _native as _native
from typedtensor import _neighbours
from typedtensor import autograd as autograd
from typedtensor import cuda as cuda
from typedtensor._checks import *
from typedtensor._construct import as_tensor as as_tensor
from typedtensor._construct import asarray as asarray
from typedtensor._construct import from_numpy as from_numpy
from typedtensor._construct import frombuffer as frombuffer
from typedtensor._construct import tensor as tensor
from typedtensor._default_device import get_default_device as get_default_device
from typedtensor._default_device import set_default_device as set_default_device
from typedtensor._dlpack import from_dlpack as from_dlpack
from typedtensor._errors import *
from typedtensor._fuse import fuse as fuse
from typedtensor._hints import *
from typedtensor._limits import *
from typedtensor._memory import empty_cache as empty_cache
from typedtensor._native import Tensor as Tensor
from typedtensor._native import get_num_threads as get_num_threads
from typedtensor._native import set_num_threads as set_num_threads
from typedtensor._native.functions import *
from typedtensor._printing import set_printoptions as set_printoptions
from typedtensor._promotion import get_default_dtype as get_default_dtype
from typedtensor._promotion import get_dtype_promotion as get_dtype_promotion
from typedtensor._promotion import promote_types as promote_types
from typedtensor._promotion import result_type as result_type
from typedtensor._promotion import set_default_dtype as set_default_dtype
from typedtensor._promotion import set_dtype_promotion as set_dtype_promotion
from typedtensor._properties import *
from typedtensor._random import *
from typedtensor._sparse import from_scipy as from_scipy
from typedtensor._tensor_methods import Size as Size
from typedtensor._tensor_methods import broadcast_shapes as broadcast_shapes
from typedtensor._tensor_methods import is_complex as is_complex
from typedtensor._tensor_methods import is_floating_point as is_floating_point
from typedtensor._tensor_methods import is_tensor as is_tensor
from typedtensor._tensor_methods import numel as numel
from typedtensor.autograd import enable_grad as enable_grad
from typedtensor.autograd import inference_mode as inference_mode
from typedtensor.autograd import is_grad_enabled as is_grad_enabled
from typedtensor.autograd import no_grad as no_grad
from typedtensor.autograd import set_grad_enabled as set_grad_enabled

__version__ = "0.1.0"

_neighbours.watch()

if TYPE_CHECKING:
    # Not `pytorch`: every check of any program would then read all of PyTorch.
    from typedtensor import amp as amp
    from typedtensor import array_api as array_api
    from typedtensor import distributed as distributed
    from typedtensor import distributions as distributions
    from typedtensor import fft as fft
    from typedtensor import fused as fused
    from typedtensor import linalg as linalg
    from typedtensor import multiprocessing as multiprocessing
    from typedtensor import nn as nn
    from typedtensor import optim as optim
    from typedtensor import profiler as profiler
    from typedtensor import sparse as sparse
    from typedtensor import special as special
    from typedtensor import testing as testing
    from typedtensor import utils as utils
    from typedtensor._compile import compile as compile
    from typedtensor._files import from_file as from_file
    from typedtensor._files import load as load
    from typedtensor._files import save as save
    from typedtensor.amp import GradScaler as GradScaler
    from typedtensor.amp import autocast as autocast
    from typedtensor.amp.autocast_mode import get_autocast_dtype as get_autocast_dtype
    from typedtensor.amp.autocast_mode import is_autocast_cache_enabled as is_autocast_cache_enabled
    from typedtensor.amp.autocast_mode import is_autocast_enabled as is_autocast_enabled
    from typedtensor.autograd.anomaly_mode import (
        is_anomaly_check_nan_enabled as is_anomaly_check_nan_enabled,
    )
    from typedtensor.autograd.anomaly_mode import is_anomaly_enabled as is_anomaly_enabled
    from typedtensor.nn._summary import summary as summary
else:
    # The declared function, which mypy goes on seeing, takes tensors alone.
    from typedtensor._sparse import sparse_coo_tensor as sparse_coo_tensor

    # These load on first use, which keeps the import quick. Each is a submodule, or names its home.
    _LAZY = {
        "amp": None,
        "array_api": None,
        "distributed": None,
        "distributions": None,
        "fft": None,
        "fused": None,
        "linalg": None,
        "profiler": None,
        "multiprocessing": None,
        "pytorch": None,
        "sparse": None,
        "special": None,
        "testing": None,
        "nn": None,
        "optim": None,
        "utils": None,
        "autocast": "amp",
        "GradScaler": "amp",
        "get_autocast_dtype": "amp.autocast_mode",
        "is_autocast_cache_enabled": "amp.autocast_mode",
        "is_autocast_enabled": "amp.autocast_mode",
        "is_anomaly_enabled": "autograd.anomaly_mode",
        "is_anomaly_check_nan_enabled": "autograd.anomaly_mode",
        "compile": "_compile",
        "from_file": "_files",
        "load": "_files",
        "save": "_files",
        "summary": "nn._summary",
    }

    def __getattr__(name):
        from importlib import import_module

        if name not in _LAZY:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        module = import_module(f"{__name__}.{_LAZY[name] or name}")
        return globals().setdefault(name, getattr(module, name) if _LAZY[name] else module)

    def __dir__():
        # This one imports a library that may be missing.
        return sorted({*globals(), *_LAZY} - {"pytorch"})
