"""Where each of PyTorch's names leads: to a rule, to another name, or to a model in Python."""

from __future__ import annotations

import functools
from typing import TYPE_CHECKING

from typedtensor._static import Choice
from typedtensor.checker.interpreter.machine import Machine
from typedtensor.checker.libraries import arrays, operations
from typedtensor.checker.libraries.torch import functions, members
from typedtensor.checker.values import properties
from typedtensor.checker.values.kinds import Array, Builtin, Class, External, Value

if TYPE_CHECKING:
    from typedtensor.checker.libraries.tensors import TensorLibrary

_MODELS = "typedtensor.checker.libraries.models"
_SAME_AS = {
    "jit.Final": "typing.Final",
    "autograd.no_grad": "torch.no_grad",
    "autograd.grad_mode.no_grad": "torch.no_grad",
    "autograd.set_grad_enabled": "torch.set_grad_enabled",
    "linalg.matmul": "torch.matmul",
    "spmm": "torch.mm",
    "jit.ScriptModule": "torch.nn.Module",
    "nn.modules.linear.NonDynamicallyQuantizableLinear": "torch.nn.Linear",
}
# These take the same arguments at the top level as in `nn.functional`.
_ALSO_AT_TOP = frozenset(
    "conv1d conv2d conv3d conv_transpose1d conv_transpose2d conv_transpose3d cosine_similarity "
    "pairwise_distance pdist pixel_shuffle pixel_unshuffle channel_shuffle layer_norm group_norm "
    "rms_norm selu celu prelu threshold bilinear avg_pool1d adaptive_avg_pool1d max_pool1d "
    "max_pool2d max_pool3d".split()
)
_DTYPE_PREFIXES = ("float8_", "float4_", "uint", "complex32", "chalf", "bits")
# Calls under these names change the type of nothing that they are given.
_HARMLESS = tuple(
    "optim. cuda. backends. accelerator. mps. xpu. amp. profiler. random. testing. onnx.export "
    "distributed. utils.tensorboard. nn.init. nn.utils.clip_grad nn.utils.get_total_norm save load "
    "jit.save manual_seed seed initial_seed Generator set_ get_ is_ use_deterministic _check "
    "_assert _dynamo.mark_ autograd.backward autograd.gradcheck iinfo".split()
)
_HARMFUL = ("_object", "fsdp", "tensor.", "checkpoint", "pipelining", "swa_utils", "rpc")


def replaced(library: TensorLibrary, m: Machine, path: str) -> Value | None:
    """The names that are looked up before ours."""
    if path in functions.RULES:
        return Builtin(path, functools.partial(functions.RULES[path], library))
    if path in _SAME_AS:
        return m.world.resolve(m, _SAME_AS[path])
    if (name := f"torch.{path}") in members.LEGACY_TYPES:
        make = members.legacy_constructor(library, *members.LEGACY_TYPES[name])
        return Class(
            name, [library.cls], make=make, test=lambda v: None if isinstance(v, Array) else False
        )
    return None


def added(library: TensorLibrary, m: Machine, path: str) -> Value | None:
    """The names that we lack."""
    home, _, name = path.rpartition(".")
    if home.startswith(("nn.modules", "nn.parameter")) and name[0].isupper():
        return m.world.resolve(m, f"torch.nn.{name}")
    if home == "jit.annotations":
        return m.world.resolve(m, f"typing.{name}")
    if not home and name in _ALSO_AT_TOP:
        return m.world.resolve(m, f"torch.nn.functional.{name}")
    if (
        home in ("", "nn.functional")
        and name.endswith("_")
        and f"Tensor.{name}" in operations.NAMES
    ):
        return arrays.unbound_method(library, name)
    if not home and name.startswith(_DTYPE_PREFIXES):
        return Choice("dtype", properties.DTYPE.get(name, properties.ANY_VALUE))
    if path.startswith(_HARMLESS) and not any(word in path for word in _HARMFUL):
        return External(f"torch.{path}", is_harmless=True)
    return None


def of_torchvision(library: TensorLibrary, m: Machine, path: str) -> Value | None:
    return None
