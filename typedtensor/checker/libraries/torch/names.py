"""Where each of PyTorch's names leads: to a rule, to another name, or to a model in Python."""

from __future__ import annotations

import ast
import functools
from typing import TYPE_CHECKING

from typedtensor._static import Choice
from typedtensor.checker.interpreter.machine import Machine
from typedtensor.checker.interpreter.scopes import globals_of
from typedtensor.checker.libraries import arrays, operations
from typedtensor.checker.libraries.torch import functions, members, primitives
from typedtensor.checker.values import properties
from typedtensor.checker.values.kinds import Array, Builtin, Class, External, Value

if TYPE_CHECKING:
    from typedtensor.checker.libraries.tensors import TensorLibrary

_MODELS = "typedtensor.checker.libraries.models.torch"
_SAME_AS = {
    "jit.Final": "typing.Final",
    "autograd.no_grad": "torch.no_grad",
    "autograd.grad_mode.no_grad": "torch.no_grad",
    "autograd.set_grad_enabled": "torch.set_grad_enabled",
    "legacy_contiguous_format": "torch.contiguous_format",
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
    "_assert _dynamo.mark_ autograd.backward autograd.gradcheck iinfo utils.data. _foreach_".split()
)
_HARMFUL = ("_object", "fsdp", "tensor.", "checkpoint", "pipelining", "swa_utils", "rpc")


_PRIMITIVES = f"{_MODELS}.primitives".removeprefix("typedtensor.")
# Layers that we have too, by the model that has PyTorch's.
_OWN_LAYERS = {
    **dict.fromkeys(("DataParallel", "Embedding", "Hardtanh", "SyncBatchNorm"), "layers"),
    "RNNBase": "recurrent",
}
_SIZED_LATE = ("nn.Lazy", "nn.AdaptiveLogSoftmaxWithLoss")  # by values that only a run has
_BASES = {
    "_BatchNorm": "_BatchNorm",
    "_InstanceNorm": "_InstanceNorm",
    "_NormBase": "_OverChannels",
}
# The model that has the rest of a namespace's names, and of those of the modules under it.
_NAMESPACES = {
    "nn.functional": "functional",
    "nn.modules.utils": "functional",
    "nn.utils.rnn": "recurrent",
    "nn.utils._packed": "recurrent",
    "nn.parallel": "layers",
    "autograd": "autograd",
    "distributions": "distributions",
    "utils.data": "data",
}
_TOP_LEVEL = frozenset(
    "scalar_tensor rsub fill dropout embedding constant_pad_nd "
    "range svd qr chain_matmul linalg.diagonal".split()
)


def replaced(library: TensorLibrary, m: Machine, path: str) -> Value | None:
    """The names that are looked up before ours."""
    if path in functions.RULES:
        return Builtin(path, functools.partial(functions.RULES[path], library))
    if path in _SAME_AS:
        return m.world.resolve(m, _SAME_AS[path])
    if found := _primitive(library, path):
        return found
    home, _, name = path.rpartition(".")
    if path.startswith(_SIZED_LATE):
        return shared(library, m, path)
    if home == "nn" and (name in _OWN_LAYERS or name.endswith(("Loss", "Loss2d"))):
        return _modelled(library, m, _OWN_LAYERS.get(name, "losses"), name)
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
    if home.startswith("nn.modules") and name in _BASES:
        return library.from_source(m, "typedtensor.nn._normalisation", _BASES[name])
    if home == "nn.modules.loss":
        return _modelled(library, m, "losses", name)
    if home == "nn" and name[0].isupper():
        return _modelled(library, m, "layers", name)
    if path in _TOP_LEVEL:
        return _modelled(library, m, "functions", name)
    for namespace, model in _NAMESPACES.items():
        if f"{home}.".startswith(f"{namespace}.") and (found := _modelled(library, m, model, name)):
            return found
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
    if path == "sparse_coo":
        return Choice("layout", properties.SPARSE)
    if not home and name.startswith(_DTYPE_PREFIXES):
        return Choice("dtype", properties.DTYPE.get(name, properties.ANY_VALUE))
    if path.startswith(_HARMLESS) and not any(word in path for word in _HARMFUL):
        return External(f"torch.{path}", is_harmless=True)
    return None


def shared(library: TensorLibrary, m: Machine, path: str) -> Value | None:
    """The names of typedtensor that PyTorch's models describe too."""
    if path in functions.RULES:
        return Builtin(path, functools.partial(functions.RULES[path], library))
    home, _, name = path.rpartition(".")
    if f"{home}.".startswith("utils.data."):
        return _modelled(library, m, "data", name) or External(
            f"{library.name}.{path}", is_harmless=True
        )
    if f"{home}.".startswith("nn.parallel.") or path in ("nn.DataParallel", "nn.SyncBatchNorm"):
        return _modelled(library, m, "layers", name)
    if path.startswith(_SIZED_LATE):
        return _modelled(library, m, "lazy" if name.startswith("Lazy") else "layers", name)
    if home.startswith("nn.utils.") and home in _NAMESPACES:
        return _modelled(library, m, _NAMESPACES[home], name)
    if f"{home}.".startswith("distributions."):
        return _modelled(library, m, "distributions", name)
    if home == "distributed" and "_object" not in name:
        return External(f"{library.name}.{path}", is_harmless=True)
    return _primitive(library, path)


def _primitive(library: TensorLibrary, path: str) -> Value | None:
    home, _, name = path.rpartition(".")
    if home == _PRIMITIVES and name in primitives.RULES:
        return Builtin(name, functools.partial(primitives.RULES[name], library))
    return None


def of_torchvision(library: TensorLibrary, m: Machine, path: str) -> Value | None:
    home, _, name = path.rpartition(".")
    if home in ("transforms", "transforms.transforms", "transforms.v2"):
        is_second = path == "transforms.v2.Normalize"
        return _modelled(library, m, "transforms", "NormalizeV2" if is_second else name)
    if home.partition(".")[0] == "datasets":
        return _modelled(library, m, "datasets", name)
    return External(f"torchvision.{path}", is_harmless=True) if home == "utils" else None


def _modelled(library: TensorLibrary, m: Machine, model: str, name: str) -> Value | None:
    """What a model defines itself, and not what it imports."""
    source = library.source(m, f"{_MODELS}.{model}")
    assert source is not None
    statements = globals_of(source).bindings.get(name, ())
    if not statements or isinstance(statements[0], (ast.Import, ast.ImportFrom)):
        return None
    return library.from_source(m, source.name, name)
