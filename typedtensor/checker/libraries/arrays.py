"""What every array library has in common. One with no subclass here has only shapes."""

from __future__ import annotations

import ast
import functools
import re
from collections.abc import Sequence
from typing import TYPE_CHECKING

from typedtensor._static import UNCHECKED_SHAPE, ArrayType, Choice, Dim, Unknown
from typedtensor.checker.diagnostics import Mistake
from typedtensor.checker.interpreter import (
    class_facts,
    classes,
    reporting,
    unknowns,
)
from typedtensor.checker.interpreter.machine import Machine
from typedtensor.checker.sizes import symbolic
from typedtensor.checker.sizes.symbolic import Size
from typedtensor.checker.values import properties
from typedtensor.checker.values.joining import JOINED, Joiner
from typedtensor.checker.values.kinds import (
    SOME_BOOL,
    SOME_INT,
    SOME_TEXT,
    UNCHECKED,
    UNKNOWN,
    Array,
    Builtin,
    Call,
    Class,
    Items,
    Many,
    Object,
    Partial,
    Provenance,
    Value,
    int_value,
    is_size,
    is_tuple,
    size_in,
)

if TYPE_CHECKING:
    from typedtensor.checker.libraries.tensors import TensorLibrary

_RESHAPES_IN_PLACE = (
    "resize",
    "resize_",
    "squeeze_",
    "unsqueeze_",
    "transpose_",
    "t_",
    "swapaxes_",
)


class ArrayLibrary:
    """A subclass overrides `attribute` and `method`, and may raise a `Mistake` in the latter."""

    has_gradients = False

    def __init__(self, name: str, class_name: str) -> None:
        self.name = name
        self.shown_class = class_name  # as a type is printed
        self.cls: Class = Class(class_name, [classes.OBJECT], make=lambda m, call: UNKNOWN)
        self.cls.traits["library"] = self

    def make(
        self, m: Machine, type: ArrayType, operation: str, operands: Sequence[Value] = ()
    ) -> Array:
        return Array(m.heap, self, type, Provenance(operation, m.place, operands))

    def may_be_scalar(self, array: Array) -> bool:
        """Whether it may be an immutable number of another class, as `numpy.float64` is."""
        return False

    def attribute(self, m: Machine, array: Array, name: str) -> Value:
        if name == "shape":
            return self.sizes(m, array)
        if name == "ndim":
            return rank_of(array)
        if name == "dtype":
            return Choice("dtype", array.type.dtype)
        if name == "__class__":
            return self.cls
        return self.bound(array, name) if name in _RESHAPES_IN_PLACE else self.unknown(name)

    def set_attribute(self, m: Machine, array: Array, name: str, value: Value) -> None:
        if name in ("data", "shape", "dtype", "names"):
            retype(m, array, UNCHECKED)

    def bound(self, array: Array, name: str) -> Value:
        """`array.name`, where that is a method."""
        return Partial(unbound_method(self, name), (array,))

    def call_method(self, m: Machine, array: Array, name: str, call: Call) -> Value:
        try:
            return self.method(m, array, name, call)
        except Mistake as mistake:
            return reporting.refuse(m, mistake, call.on(array))

    def method(self, m: Machine, array: Array, name: str, call: Call) -> Value:
        """Operators come here too, as "__add__", "__radd__", "__iadd__" or "__getitem__"."""
        if name in _RESHAPES_IN_PLACE or name.startswith("__i"):
            retype(m, array, array.type._replace(shape=UNCHECKED_SHAPE))
        return self.unknown(name)

    def rows(self, m: Machine, array: Array) -> Items:
        """What iterating over it gives."""
        shape = array.type.shape
        if not shape:
            return (Many(UNKNOWN),)
        rest = UNCHECKED_SHAPE if shape[0].variadic else shape[1:]
        row = self.make(m, array.type._replace(shape=rest), "row", (array,))
        first = self.sizes(m, array)[0]
        return (Many(row, None if type(first) is Many else size_in(first)),)

    def sizes(self, m: Machine, array: Array) -> Items:
        """`array.shape`. A size that is not known gets a fresh variable, which it then keeps."""
        shape = array.type.shape
        if any(dim.size is None and not dim.variadic for dim in shape):
            shape = with_fresh_sizes(shape)
            m.heap.set(array, "type", array.type._replace(shape=shape))
        return tuple(Many(SOME_INT, dim=dim) if dim.variadic else size_of(dim) for dim in shape)

    def unknown(self, name: str) -> Unknown:
        return Unknown(reason=f"nothing is known of {self.shown_class}.{name}")


@functools.cache
def unbound_method(library: ArrayLibrary, name: str) -> Builtin:
    def rule(m: Machine, call: Call) -> Value:
        array = call.args[0] if call.args else UNKNOWN
        if not isinstance(array, Array) or array.library is not library:
            return UNKNOWN
        return library.call_method(
            m, array, name, Call(call.args[1:], call.keywords, call.more_keywords)
        )

    return Builtin(name, rule)


@functools.cache
def foreign(class_name: str) -> ArrayLibrary:
    """The library of any other class that a hint is about."""
    path = class_name.split(".")
    return ArrayLibrary(path[0], ".".join(path[:1] + path[1:][-1:]))


def library_named(m: Machine, class_name: str) -> ArrayLibrary:
    cls = m.world.resolve(m, class_name)
    assert isinstance(cls, Class)
    library: ArrayLibrary = cls.traits["library"]
    return library


def likely_tensors(m: Machine) -> TensorLibrary:
    """The library of a tensor that has no annotation, by what its file imports."""
    module = m.frame.module
    is_ours = _imports(module.text, "typedtensor") and not _imports(module.text, "torch")
    library = module.dialect or library_named(
        m, "typedtensor.Tensor" if is_ours else "torch.Tensor"
    )
    return library  # type: ignore[return-value]


def likely_library(m: Machine) -> ArrayLibrary:
    """The library of an array that has no annotation, if the code leaves no doubt."""
    frame = m.frame
    imported = {
        name
        for name in ("torch", "typedtensor", "numpy", "jax", "tensorflow", "mlx")
        if _imports(frame.module.text, name)
    }
    receiver = next(iter(frame.arguments.values()), None)
    is_layer = isinstance(receiver, Object) and class_facts.is_module(receiver.cls)
    if is_layer or frame.module.dialect or imported in ({"torch"}, {"typedtensor"}):
        return likely_tensors(m)
    return library_named(m, "numpy.ndarray") if imported == {"numpy"} else foreign("Array")


def method_of_unknown(m: Machine, value: Unknown, name: str) -> Value | None:
    """`x.view(-1, 784)` gives a rank and a size, even where nothing is known of `x`."""
    if name not in ("view", "reshape", "size"):
        return None

    def rule(m: Machine, call: Call) -> Value:
        first = call.argument(0)
        if name == "size":
            is_index = type(first) is int and len(call.args) == 1
            return unknowns.load_from_unknown(m, value, f".shape[{first}]") if is_index else UNKNOWN
        if len(call.args) < 2 and not is_tuple(first):
            return UNKNOWN
        library = likely_tensors(m) if name == "view" else likely_library(m)
        # In `xp.reshape(x, shape)` the receiver is a module, and the first argument is the array.
        if len(call.args) == 2 and not is_size(first):
            second = call.args[1]
            if not library.has_gradients or is_tuple(second) or isinstance(first, Array):
                return UNKNOWN
        return library.call_method(m, library.make(m, UNCHECKED, name, (value,)), name, call)

    node = m.frame.node
    is_called = isinstance(node, ast.Attribute) and f".{name}(" in m.frame.module.segment(node)
    return Builtin(name, rule) if is_called else None


def attribute_of_choice(choice: Choice, name: str) -> Value:
    groups = {"is_floating_point": properties.FLOAT, "is_complex": properties.COMPLEX}
    if choice.role == "dtype" and name in groups:
        return flag(choice.bits, groups[name])
    if choice.role == "device" and name == "type":
        kinds = {"cpu": properties.CPU, "meta": properties.META, "cuda": properties.ANY_CUDA}
        return next(
            (k for k, bits in kinds.items() if properties.must_be(choice.bits, bits)), SOME_TEXT
        )
    return UNKNOWN


def flag(bits: int, wanted: int) -> Value:
    """Whether a property has one of the wanted values."""
    if properties.must_be(bits, wanted):
        return True
    return SOME_BOOL if properties.may_be(bits, wanted) else False


def retype(m: Machine, array: Array, type: ArrayType) -> None:
    """Changes an array in place. If it stands for one of several, each may be the one."""
    pending, seen = [array], {id(array)}
    for other in pending:
        changed = type if other is array else Joiner(m.heap).types(other.type, type)
        if changed != other.type:
            m.heap.set(other, "type", changed)
        if other.step and other.step.operation == JOINED:
            sources = [o for o in other.step.operands if isinstance(o, Array) and id(o) not in seen]
            seen.update(map(id, sources))
            pending += sources


def with_fresh_sizes(
    shape: Sequence[Dim], origin: symbolic.Origin = symbolic.Origin.OPAQUE
) -> tuple[Dim, ...]:
    name = "selected" if origin is symbolic.Origin.DATA else "unknown"
    return tuple(
        dim._replace(size=symbolic.fresh(name, origin))
        if dim.size is None and not dim.variadic
        else dim
        for dim in shape
    )


def size_of(dim: Dim) -> Value:
    return SOME_INT if dim.may_be_1 else int_value(dim.size)


def rank_of(array: Array) -> Value:
    shape = array.type.shape
    return SOME_INT if any(dim.variadic for dim in shape) else len(shape)


def element_count(array: Array) -> Value:
    count: Size | None = 1
    for dim in array.type.shape:
        count = symbolic.calculate("*", count, size if is_size(size := size_of(dim)) else None)
    return int_value(count)


@functools.lru_cache(maxsize=64)
def _imports(text: str, package: str) -> bool:
    return bool(re.search(rf"^\s*(?:import|from) {package}\b", text, re.MULTILINE))
