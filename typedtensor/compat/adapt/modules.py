"""The members of `nn.Module` that only PyTorch programs use, and its laxer rules."""

from __future__ import annotations

from typedtensor.compat.adapt.members import extend
from typedtensor.nn import Module


class _Module:
    call_super_init = False
    dump_patches = False


def apply() -> None:
    extend(Module, _Module)
