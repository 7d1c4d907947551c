"""A table of a model's layers, found by running it with no data."""

from __future__ import annotations

import copy
import functools
from collections import OrderedDict
from collections.abc import Mapping
from dataclasses import dataclass
from types import MethodType
from typing import Any

import typedtensor as tt
from typedtensor import Tensor
from typedtensor.nn._members import HOOK_DICTS, attributes_of
from typedtensor.nn._module import Module


@dataclass
class _Row:
    layer: str
    parameters: int
    output: str = ""


def _on_meta(value: Any, twins: dict[int, Any]) -> Any:
    """A copy of a model or an argument whose tensors have no data. All else is shared."""
    if id(value) in twins:
        return twins[id(value)]
    if isinstance(value, Tensor):
        twin = Tensor.__new__(type(value), value.detach().to("meta"))
        twins[id(value)] = twin.requires_grad_(value.requires_grad)
    elif isinstance(value, Module):
        twin_module = twins[id(value)] = copy.copy(value)
        # The model's own hooks may want to read data.
        vars(twin_module).update(
            (name, OrderedDict() if name in HOOK_DICTS else _on_meta(member, twins))
            for name, member in attributes_of(value).items()
        )
    elif isinstance(value, MethodType):
        return MethodType(value.__func__, _on_meta(value.__self__, twins))
    elif type(value) in (list, tuple):
        return type(value)(_on_meta(item, twins) for item in value)
    elif isinstance(value, tuple) and hasattr(value, "_make"):
        return value._make(_on_meta(item, twins) for item in value)
    elif isinstance(value, dict):
        twins[id(value)] = copy.copy(value)
        twins[id(value)].update({key: _on_meta(item, twins) for key, item in value.items()})
    return twins.get(id(value), value)


def _type_text(value: object) -> str:
    if isinstance(value, Tensor):
        dims = zip(value.names, value.shape, strict=True)
        shape = " ".join(f"{name}={size}" if name else str(size) for name, size in dims)
        group = value.dtype.__name__.capitalize().replace("Bf", "BF").replace("Ui", "UI")
        return f'{group}[Tensor, "{shape}"]'
    if isinstance(value, tuple | list):
        return f"({', '.join(map(_type_text, value))})"
    if isinstance(value, Mapping):
        return "{" + ", ".join(f"{key!r}: {_type_text(item)}" for key, item in value.items()) + "}"
    return "None" if value is None else type(value).__name__


def _count(module: Module) -> int:
    return sum(parameter.numel() for parameter in module.parameters())


def _trace(model: Module, inputs: tuple[Any, ...], keywords: dict[str, Any]) -> list[_Row]:
    rows: list[_Row] = []
    running: list[_Row] = []

    def enter(name: str, layer: Module, args: object) -> None:
        label = f"{name} ({type(layer).__name__})" if name else type(layer).__name__
        running.append(_Row("  " * len(running) + label, _count(layer)))
        rows.append(running[-1])

    def leave(layer: Module, args: object, output: object) -> None:
        running.pop().output = _type_text(output)

    for name, layer in model.named_modules():
        layer.register_forward_pre_hook(functools.partial(enter, name))
        layer.register_forward_hook(leave)
    try:
        with tt.device("meta"), tt.no_grad():
            model(*inputs, **keywords)
    except tt.TensorTypeError as error:
        error.add_note(f"  in {running[-1].layer.strip()}, run by summary() on the meta device")
        raise
    return rows


def summary(model: Module, /, *inputs: Any, **keywords: Any) -> None:
    """Prints the output type and the parameter count of each layer that these inputs reach.

    A copy of the model runs on the meta device, so nothing is computed, allocated or changed.

    >>> tt.summary(tt.nn.Sequential(tt.nn.Linear(784, 10)), tt.zeros(8, 784))
    Layer         Output                   Parameters
    Sequential    Float32[Tensor, "8 10"]       7,850
      0 (Linear)  Float32[Tensor, "8 10"]       7,850
    7,850 parameters, 7,850 trainable, 0.0 MB
    """
    if not isinstance(model, Module):
        raise TypeError(f"summary(): takes a Module, not {type(model).__name__}")
    rows = _trace(*_on_meta((model, inputs, keywords), {}))
    cells = [("Layer", "Output", "Parameters")]
    cells += [(row.layer, row.output, f"{row.parameters:,}") for row in rows]
    left, middle, right = (max(map(len, column)) for column in zip(*cells, strict=True))
    for layer, output, count in cells:
        print(f"{layer:<{left}}  {output:<{middle}}  {count:>{right}}")
    trainable = sum(p.numel() for p in model.parameters() if p.requires_grad)
    megabytes = sum(p.numel() * p.element_size() for p in model.parameters()) / 1e6
    print(f"{_count(model):,} parameters, {trainable:,} trainable, {megabytes:,.1f} MB")
