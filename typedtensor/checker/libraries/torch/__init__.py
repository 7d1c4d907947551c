"""PyTorch's and torchvision's names."""

from __future__ import annotations

from typedtensor.checker.interpreter.machine import Machine
from typedtensor.checker.libraries import typedtensor
from typedtensor.checker.libraries.torch import names
from typedtensor.checker.libraries.torch.library import PyTorch
from typedtensor.checker.values.kinds import Value

LIBRARY = PyTorch()


def lookup(m: Machine, name: str) -> Value | None:
    package, _, path = name.partition(".")
    if not path:
        return None
    if package == "torchvision":
        return names.of_torchvision(LIBRARY, m, path)
    # Our layers' source, when it is read as PyTorch's, has our hints.
    return typedtensor.hint_named(name) or LIBRARY.lookup(m, path)
