"""The few parts of `nn` that work by reflection. Layers themselves are followed like other code."""

from __future__ import annotations

import functools
from dataclasses import replace

from mypy.nodes import FuncDef, TypeInfo

from typedtensor._static import StaticTensor
from typedtensor.mypy import calls, notation, objects, places, sequences, sources, values
from typedtensor.mypy.frames import Call, Frame
from typedtensor.mypy.values import UNKNOWN, Items, Many, Object, Table, Value

_HELD = "<held>"
_CONTAINERS = ("Sequential", "ModuleList", "ParameterList", "ModuleDict", "ParameterDict")
_FRAMEWORK_MODULES = ("module", "container", "containers")
_LEAVES_TENSORS_ALONE = frozenset(
    (
        "forward",
        "parameters",
        "named_parameters",
        "state_dict",
        "train",
        "eval",
        "zero_grad",
        "__len__",
    )
)


@functools.lru_cache(maxsize=1024)
def is_framework(info: TypeInfo) -> bool:
    """Whether a class is `Module` or a container, or a base of theirs; ours or PyTorch's."""
    if not info.fullname.startswith(("typedtensor.nn.", "torch.nn.")):
        return False
    return info.name in ("Module", *_CONTAINERS) or info.module_name.endswith(_FRAMEWORK_MODULES)


@functools.lru_cache(maxsize=1024)
def is_module(info: TypeInfo) -> bool:
    return any(map(is_framework, info.mro))


def is_container(method: FuncDef) -> bool:
    return bool(method.info) and is_framework(method.info) and method.info.name != "Module"


def member_tensor(info: TypeInfo, call: Call) -> StaticTensor:
    """What a call of `Parameter`, `Buffer` or any other class of tensor gives."""
    if not info.fullname.startswith("typedtensor.nn."):
        return values.UNCHECKED
    data = call.argument(0, "data")
    tensor = data if isinstance(data, StaticTensor) else values.UNCHECKED
    if info.name == "Buffer":
        return tensor
    gradient = notation.gradient_asked(call.argument(1, "requires_grad", True))
    return StaticTensor(gradient, tensor.layout, tensor.device, tensor.dtype, tensor.shape)


def held_by(frame: Frame, instance: Object) -> Value:
    return objects.stored(frame, instance, _HELD) if is_module(instance.info) else UNKNOWN


def call_method(frame: Frame, name: str, instance: Object, call: Call) -> tuple[Value, Object]:
    """A method of a framework class: its result, and the instance afterwards."""
    held = held_by(frame, instance)
    if name == "__init__":
        return None, objects.with_attribute(
            frame, instance, _HELD, _contents(frame, instance, call)
        )
    if name == "forward" and isinstance(held, Items):
        return _chain(frame, held, call.argument(0, "input"), call), instance
    if name == "__getitem__":
        item = sequences.item_of(held, call.argument(0, ""))
        if isinstance(item, Items):
            item = objects.with_attribute(frame, instance, _HELD, item)
        return item, instance
    if name in sources.MUTATORS or name in ("__setitem__", "__delitem__", "__iadd__", "add_module"):
        changed = sequences.changed(frame, held, name, call) if isinstance(held, Items) else UNKNOWN
        instance = objects.with_attribute(frame, instance, _HELD, changed)
    if name in sources.REGISTRARS and isinstance(key := call.argument(0, "name"), str):
        value = call.args[1] if len(call.args) > 1 else UNKNOWN
        instance = objects.with_attribute(frame, instance, key, value)
    elif name not in _LEAVES_TENSORS_ALONE and name not in sources.MUTATORS:
        places.forget_modules(frame)
        if instance.building:
            attributes = {k: objects.aged(v, True) for k, v in (instance.attributes or {}).items()}
            instance = replace(instance, attributes=attributes)
    return UNKNOWN, instance


def _contents(frame: Frame, instance: Object, call: Call) -> Value:
    kind = next((base.name for base in instance.info.mro if base.name in _CONTAINERS), None)
    first = call.args[0] if call.args else UNKNOWN if call.keywords or call.more_keywords else None
    if kind is None or kind.endswith("Dict"):
        return first if isinstance(first, Table) else UNKNOWN
    if kind != "Sequential":
        listed = Items(()) if first is None else sequences.items_of(frame, first, call.node)
        return Items(listed.items, mutable=True)
    layers = Items(call.args, mutable=True)
    if len(call.args) == 1 and not isinstance(first, Many):
        is_layer = isinstance(first, Object) and is_module(first.info)
        layers = layers if is_layer else Items((Many(UNKNOWN),), mutable=True)
    if frame.findings is not None:
        _chain(frame, layers, values.UNCHECKED, call)  # the layers must fit, whatever the input
    return layers


def _chain(frame: Frame, layers: Items, value: Value, call: Call) -> Value:
    for layer in layers.items:
        if not isinstance(layer, Many):
            value = calls.call(frame, layer, Call(call.node, (value,)))
            continue
        # Any number of like layers: what holds before one and after it holds throughout.
        with frame.silenced():
            for _ in range(2):
                before = value
                value = values.join(
                    value,
                    values.generalised(calls.call(frame, layer.element, Call(call.node, (value,)))),
                    lambda a, b: a if frame.compare(a, b) else None,
                )
        value = value if value == before else UNKNOWN
    return value
