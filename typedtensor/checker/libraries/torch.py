"""PyTorch's names."""

from __future__ import annotations

from typedtensor.checker.interpreter.machine import Machine
from typedtensor.checker.libraries import typedtensor
from typedtensor.checker.libraries.tensors import TensorLibrary
from typedtensor.checker.values.kinds import Value

LIBRARY = TensorLibrary("torch", "torch.Tensor")


def lookup(m: Machine, name: str) -> Value | None:
    package, _, path = name.partition(".")
    if package != "torch" or not path:
        return None
    # Our layers' source, when it is read as PyTorch's, has our hints.
    return typedtensor.hint_named(name) or LIBRARY.lookup(m, path)
