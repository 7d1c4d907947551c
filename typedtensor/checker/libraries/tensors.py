"""A library of tensors whose operations have our native rules: typedtensor itself, or PyTorch.

Its names map to the declared operations, to the rules here for the few functions that are written
by hand, and to our own Python source for layers. A dialect overrides `lookup`, `method` or `apply`.
"""

from __future__ import annotations

import functools
import os
from collections.abc import Mapping

from typedtensor import _properties
from typedtensor._static import UNCHECKED_SHAPE, Unknown
from typedtensor.checker.interpreter import names
from typedtensor.checker.interpreter.machine import Machine
from typedtensor.checker.libraries import (
    arrays,
    layers,
    operations,
    tensor_functions,
    tensor_methods,
)
from typedtensor.checker.source.modules import Module
from typedtensor.checker.values import properties
from typedtensor.checker.values.kinds import (
    Array,
    Builtin,
    Call,
    Class,
    Items,
    Many,
    Value,
    size_in,
)
from typedtensor.checker.values.properties import ANY_VALUE, WITHOUT_GRADIENT

_PACKAGE = os.path.dirname(_properties.__file__)
_VIEW_ATTRIBUTES = ("T", "mT", "H", "mH", "real", "imag")
# Our source imports the compiled functions by these names, and users by the public ones.
_PUBLIC_NAMES = {
    "_native": "",
    "_native.tensor": "",
    "_native.functions": "",
    "_native.functions_linalg": "linalg",
    "_native.functions_nn_functional": "nn.functional",
    "functions": "",
    "functions_linalg": "linalg",
    "functions_nn_functional": "nn.functional",
}
# The modules of our source that have the rest of each namespace's names.
_NAMESPACES = {
    "nn": "nn",
    "nn.functional": "nn._compositions",
    **{name: name for name in ("linalg", "sparse", "special")},
}
_READ_AS_SOURCE = ("typedtensor.nn._", "typedtensor.checker.libraries.models.")


class TensorLibrary(arrays.ArrayLibrary):
    has_gradients = True
    # Functions of our source that only fill weights with values, and so need not be followed.
    initialisers = frozenset(("reset_parameters", "_reset_parameters", "reset_running_stats"))

    def __init__(self, name: str, shown_class: str) -> None:
        super().__init__(name, f"{name}.Tensor")
        self.shown_class = shown_class
        self.layers: Mapping[str, Class] = layers.classes_of(self)

    def lookup(self, m: Machine, path: str) -> Value | None:
        """What a name under the package stands for, such as "nn.functional.relu"."""
        home, _, name = path.rpartition(".")
        if home in _PUBLIC_NAMES and path not in _PUBLIC_NAMES:
            return m.world.resolve(
                m, ".".join(filter(None, (self.name, _PUBLIC_NAMES[home], name)))
            )
        if path == "Tensor":
            return self.cls
        if home == "Tensor":
            return arrays.unbound_method(self, name)
        if path in tensor_functions.RULES:
            return Builtin(path, functools.partial(tensor_functions.RULES[path], self))
        if path in tensor_functions.VALUES:
            return tensor_functions.VALUES[path]
        if home == "nn.init":
            return (
                Builtin(path, lambda m, call: call.argument(0, "tensor"))
                if name.endswith("_")
                else None
            )
        if path in operations.NAMES:
            return Builtin(path, functools.partial(self.function, path))
        if home not in _NAMESPACES or (home == "nn" and not name[:1].isupper()):
            return None
        if name.startswith("Uninitialized"):  # its shape changes
            return None
        return self.from_source(m, f"typedtensor.{_NAMESPACES[home]}", name)

    def apply(self, m: Machine, name: str, call: Call) -> Value:
        """Runs a declared operation's rule. All operations come through here."""
        return operations.apply(m, self, name, call)

    def function(self, name: str, m: Machine, call: Call) -> Value:
        first = call.args[0] if call.args else None
        if name.endswith("_") and isinstance(first, Array):
            return self.apply_in_place(m, name, first, call)
        if isinstance(out := call.keywords.get("out"), Array) and self.name != "typedtensor":
            arrays.retype(m, out, out.type._replace(shape=UNCHECKED_SHAPE))  # PyTorch resizes it
        return self.apply(m, name, call)

    def apply_in_place(self, m: Machine, name: str, array: Array, call: Call) -> Value:
        before, result = array.type, self.apply(m, name, call)
        if isinstance(result, Array):
            after = result.type
        else:
            may_reshape = name.rpartition(".")[2] in tensor_methods.RESHAPES_IN_PLACE
            after = before._replace(
                gradient=ANY_VALUE, shape=UNCHECKED_SHAPE if may_reshape else before.shape
            )
        if name.rpartition(".")[2] not in tensor_methods.RESHAPES_IN_PLACE:
            after = before._replace(gradient=after.gradient)
        if m.modes["gradient"] is False or (
            before.gradient == properties.WITH_GRADIENT and "detach" not in name
        ):
            after = after._replace(gradient=before.gradient)
        if after != before:
            arrays.retype(m, array, after)
            if before.gradient == WITHOUT_GRADIENT != after.gradient:
                _base_may_have_gradient(m, array)
        return array

    def attribute(self, m: Machine, array: Array, name: str) -> Value:
        if name in _VIEW_ATTRIBUTES:
            return self.call_method(m, array, name, Call())
        if name in tensor_methods.ATTRIBUTES:
            return tensor_methods.ATTRIBUTES[name](m, array)
        if name in tensor_methods.RULES or f"Tensor.{name}" in operations.NAMES:
            return self.bound(array, name)
        return super().attribute(m, array, name)

    def set_attribute(self, m: Machine, array: Array, name: str, value: Value) -> None:
        if name == "requires_grad":
            self.call_method(m, array, "requires_grad_", Call((value,)))
        elif name == "data" and isinstance(value, Array):
            arrays.retype(m, array, value.type._replace(gradient=array.type.gradient))
        else:
            super().set_attribute(m, array, name, value)

    def method(self, m: Machine, array: Array, name: str, call: Call) -> Value:
        if name in tensor_methods.RULES:
            return tensor_methods.RULES[name](self, m, array, call)
        operation = f"Tensor.{name}"
        if operation not in operations.NAMES:
            return super().method(m, array, name, call)
        if name in tensor_methods.AUGMENTED or (name[-1] == "_" and name[-2] != "_"):
            return self.apply_in_place(m, operation, array, call.on(array))
        return self.apply(m, operation, call.on(array))

    def rows(self, m: Machine, array: Array, dim: Value = 0) -> Items:
        with m.silenced():
            row = self.call_method(m, array, "select", Call((dim, Unknown(int))))
            count = self.call_method(m, array, "size", Call((dim,)))
        return (Many(row, size_in(count)),)

    def source(self, m: Machine, name: str) -> Module | None:
        """One of our own modules, as it reads when `typedtensor` in it means this library."""
        modules = m.world.library_modules
        if (name, self) not in modules:
            place = os.path.join(_PACKAGE, *name.split(".")[1:])
            path = os.path.join(place, "__init__.py") if os.path.isdir(place) else f"{place}.py"
            if not os.path.isfile(path):
                return None
            modules[name, self] = module = Module(path, name)
            module.dialect = self
        return modules[name, self]

    def from_source(self, m: Machine, module: str, name: str) -> Value | None:
        found = names.member(m, self.source(m, module), name)
        return None if isinstance(found, Unknown) else found

    def namespace(self, m: Machine, name: str) -> Value:
        """What `import name` gives in our own source."""
        source = self.source(m, name) if name.startswith(_READ_AS_SOURCE) else None
        return source or m.world.resolve(m, self.name + name.removeprefix("typedtensor"))

    def modelled(self, m: Machine, module: str, name: str) -> Value | None:
        """The classes of our source that work by reflection have rules in its place."""
        return self.layers.get(name) if module.startswith("typedtensor.nn") else None


def _base_may_have_gradient(m: Machine, array: Array) -> None:
    """A write into a view gives its base a gradient too."""
    while (
        array.step and len(sources := [o for o in array.step.operands if isinstance(o, Array)]) == 1
    ):
        array = sources[0]
        if array.type.gradient != WITHOUT_GRADIENT:
            break
        m.heap.set(array, "type", array.type._replace(gradient=ANY_VALUE))
