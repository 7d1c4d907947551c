"""PyTorch as a dialect of our own tensors."""

from __future__ import annotations

from typedtensor._static import UNCHECKED_SHAPE
from typedtensor.checker.interpreter.machine import Machine
from typedtensor.checker.libraries import arrays
from typedtensor.checker.libraries.tensors import TensorLibrary
from typedtensor.checker.libraries.torch import dispatch, members, names
from typedtensor.checker.values.kinds import Array, Call, Value, is_tuple


class PyTorch(TensorLibrary):
    def __init__(self) -> None:
        super().__init__("torch", "torch.Tensor")
        self.cls.make = members.legacy_constructor(self, None, None)

    def lookup(self, m: Machine, path: str) -> Value | None:
        found = names.replaced(self, m, path)
        found = super().lookup(m, path) if found is None else found
        return names.added(self, m, path) if found is None else found

    def apply(self, m: Machine, name: str, call: Call) -> Value:
        return dispatch.apply(m, self, name, call)

    def function(self, name: str, m: Machine, call: Call) -> Value:
        if "out" not in call.keywords:
            return super().function(name, m, call)
        keywords = dict(call.keywords)
        out = keywords.pop("out")
        result = super().function(name, m, call._replace(keywords=keywords))
        # `out` is resized, and keeps its dtype.
        shape = result.type.shape if isinstance(result, Array) else UNCHECKED_SHAPE
        for array in out if is_tuple(out) else (out,):
            if isinstance(array, Array):
                arrays.retype(m, array, array.type._replace(shape=shape))
        return result if out is None else out

    def attribute(self, m: Machine, array: Array, name: str) -> Value:
        if name in members.ATTRIBUTES:
            return members.ATTRIBUTES[name](array)
        return (
            self.bound(array, name) if name in members.RULES else super().attribute(m, array, name)
        )

    def method(self, m: Machine, array: Array, name: str, call: Call) -> Value:
        if name in members.RULES:
            return members.RULES[name](self, m, array, call)
        return super().method(m, array, name, call)
