"""typedtensor's own names, and jaxtyping's hints."""

from __future__ import annotations

import importlib
from typing import Any

from typedtensor.checker import diagnostics
from typedtensor.checker.diagnostics import Mistake
from typedtensor.checker.interpreter import classes
from typedtensor.checker.interpreter.machine import Machine
from typedtensor.checker.libraries import defaults
from typedtensor.checker.libraries.tensors import TensorLibrary
from typedtensor.checker.values import properties
from typedtensor.checker.values.kinds import Array, Builtin, Call, Class, Value


def _of_pytorch(module: str) -> Any:
    """Loaded on first use, as each library is."""
    return importlib.import_module(f"typedtensor.checker.libraries.torch.{module}")


class TypedTensor(TensorLibrary):
    def apply(self, m: Machine, name: str, call: Call) -> Value:
        result: Value
        if defaults.may_promote(m):
            result = _of_pytorch("mixed").promoted(m, self, name, call)
        else:
            try:
                result = super().apply(m, name, call)
            except Mistake as mistake:
                if mistake.code != diagnostics.DTYPE:
                    raise
                result = _of_pytorch("mixed").refused(m, self, name, call, mistake)
        if (
            isinstance(result, Array)
            and result.step
            and not any(isinstance(operand, Array) for operand in result.step.operands)
        ):
            return defaults.applied(m, result, call)
        return result


LIBRARY = TypedTensor("typedtensor", "Tensor")
# The names that PyTorch's models describe, and what those models import.
_MODELLED = (
    "utils.data.",
    "distributions.",
    "nn.utils.",
    "nn.Lazy",
    "nn.AdaptiveLogSoftmaxWithLoss",
    "nn.parallel.",
    "nn.DataParallel",
    "nn.SyncBatchNorm",
    "distributed.",
    "amp.",
    "autocast",
    "autograd.",
    "profiler.",
    "utils.checkpoint.",
    "checker.libraries.models.",
)


def lookup(m: Machine, name: str) -> Value | None:
    package, _, path = name.partition(".")
    if found := hint_named(name):
        return found
    if package != "typedtensor" or not path:
        return None
    if path == "Shape":
        return m.world.resolve(m, "builtins.tuple")
    if path == "checked":
        return Builtin(name, lambda m, call: call.argument(0))
    if path.startswith("einops."):
        return m.world.resolve(m, path.replace("einops.", "einops.layers.torch."))
    if path.startswith(_MODELLED):
        shared: Value | None = _of_pytorch("names").shared(LIBRARY, m, path)
        return shared
    return LIBRARY.lookup(m, path)


def hint_named(name: str) -> Class | None:
    """A dtype group, such as `Float`."""
    group = name.partition(".")[2]
    if group not in properties.GROUP:
        return None
    cls = Class(name, [classes.OBJECT], test=lambda value: None)
    cls.traits["group"] = properties.GROUP[group]
    return cls
