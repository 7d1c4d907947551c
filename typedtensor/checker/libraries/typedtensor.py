"""typedtensor's own names, and jaxtyping's hints."""

from __future__ import annotations

import importlib

from typedtensor.checker.interpreter import classes
from typedtensor.checker.interpreter.machine import Machine
from typedtensor.checker.libraries.tensors import TensorLibrary
from typedtensor.checker.values import properties
from typedtensor.checker.values.kinds import Builtin, Class, Value

LIBRARY = TensorLibrary("typedtensor", "Tensor")
# The names that PyTorch's models describe, and what those models import.
_MODELLED = (
    "utils.data.",
    "distributions.",
    "nn.utils.",
    "nn.parallel.",
    "nn.DataParallel",
    "distributed.",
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
    if path.startswith(_MODELLED):
        # Loaded on first use, as each library is.
        models = importlib.import_module("typedtensor.checker.libraries.torch.names")
        shared: Value | None = models.shared(LIBRARY, m, path)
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
