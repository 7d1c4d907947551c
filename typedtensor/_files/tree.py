"""Splits nested containers into flat tensors and a description that JSON can hold, and back."""

from __future__ import annotations

import numbers
from collections import OrderedDict
from collections.abc import Mapping
from typing import Any

import numpy as np

from typedtensor import _properties
from typedtensor._errors import DeviceError
from typedtensor._native import Tensor, functions
from typedtensor._sparse import components_of, from_components, has_components

MAX_DEPTH = 64
_RESERVED_KEY = "__metadata__"


class Misfit(Exception):
    """The file's tensors no longer fit its description, since another program has edited it."""


def _stored_form(tensor: Tensor, where: str) -> Tensor:
    if tensor.is_meta:
        raise DeviceError(f"save(): {where} is on the meta device, and has no data")
    plain = tensor.detach().cpu()
    # The format has no complex128, so each is a pair of float64.
    return (
        functions.view_as_real(plain) if plain.dtype is _properties.complex128 else plain
    ).contiguous()


def describe(value: object, tensors: dict[str, Tensor], path: tuple[object, ...] = ()) -> Any:
    """Adds each tensor to `tensors` under its dotted path, as a contiguous one on the host."""
    if len(path) > MAX_DEPTH:
        raise ValueError(f"save(): the containers hold themselves or nest over {MAX_DEPTH} deep")
    key = ".".join(map(str, path)) if path else "tensor"
    where = repr(key) if path else "the object"
    if isinstance(value, Tensor):
        facts = {
            "dtype": value.dtype.__name__,
            "names": value.names,
            "requires_grad": value.requires_grad,
        }
        if has_components(value):
            return {"parts": describe(components_of(value), tensors, path), **facts}
        while key in tensors or key == _RESERVED_KEY:
            key += "'"
        tensors[key] = _stored_form(value, where)
        return {"tensor": key, **facts}
    if value is None or isinstance(value, bool | str):
        return value
    if isinstance(value, np.bool_):
        return bool(value)
    if isinstance(value, numbers.Real):
        return int(value) if isinstance(value, numbers.Integral) else float(value)
    if isinstance(value, list | tuple):
        items = [describe(item, tensors, (*path, i)) for i, item in enumerate(value)]
        return {"tuple": items} if isinstance(value, tuple) else items
    if isinstance(value, Mapping):
        entries = [
            [describe(name, tensors, (*path, name)), describe(item, tensors, (*path, name))]
            for name, item in value.items()
        ]
        # A state dict carries its modules' versions, by which they migrate it on loading.
        if versions := getattr(value, "_metadata", None):
            return {"dict": entries, "metadata": describe(versions, tensors, (*path, "_metadata"))}
        return {"dict": entries}
    raise TypeError(f"save(): {where} is a {_why_unstorable(value)}")


def _why_unstorable(value: object) -> str:
    kind = type(value)
    package = kind.__module__.partition(".")[0]
    is_known = package in ("builtins", "__main__", "typedtensor")
    advice = ""
    if hasattr(value, "state_dict"):
        advice = "; save its state_dict()"
    elif isinstance(value, complex) or hasattr(value, "__array__"):
        advice = "; convert it with tt.tensor"
    return (
        f"{kind.__name__ if is_known else f'{package}.{kind.__name__}'}, but a file holds only our"
        f" tensors, bools, ints, floats, strings and None, in dicts, lists and tuples{advice}"
    )


def rebuild(description: Any, tensors: Mapping[str, Tensor]) -> Any:
    """Every tensor is in the result, also one that another program has added to the file."""
    builder = _Builder(tensors)
    result = builder.build(description, "")
    for key in tensors:
        if key not in builder.used:
            builder.add(key)
    return result


class _Builder:
    def __init__(self, tensors: Mapping[str, Tensor]) -> None:
        self.tensors = tensors
        self.used: set[str] = set()
        self.dicts: dict[str, dict[Any, Any]] = {}  # by the start of their members' keys

    def build(self, description: Any, prefix: str) -> Any:
        if isinstance(description, list):
            return [self.build(item, f"{prefix}{i}.") for i, item in enumerate(description)]
        if not isinstance(description, dict):
            return description
        if "tuple" in description:
            return tuple(self.build(description["tuple"], prefix))
        if "dict" not in description:
            return self._tensor(description, prefix)
        members = self.dicts[prefix] = OrderedDict() if "metadata" in description else {}
        if "metadata" in description:
            vars(members)["_metadata"] = self.build(description["metadata"], f"{prefix}_metadata.")
        for described_name, item in description["dict"]:
            if not self._was_removed(item):
                name = self.build(described_name, prefix)
                members[name] = self.build(item, f"{prefix}{name}.")
        return members

    def add(self, key: str) -> None:
        """Puts the tensor in the innermost dict that its dotted key leads to."""
        prefix = max(filter(key.startswith, self.dicts), key=len, default=None)
        if prefix is None or key.removeprefix(prefix) in self.dicts[prefix]:
            raise Misfit(f"what was saved has no place for the added tensor {key!r}")
        self.dicts[prefix][key.removeprefix(prefix)] = self.tensors[key]

    def _was_removed(self, description: Any) -> bool:
        is_tensor = isinstance(description, dict) and "tensor" in description
        return is_tensor and description["tensor"] not in self.tensors

    def _tensor(self, description: Mapping[str, Any], prefix: str) -> Tensor:
        dtype, names = description["dtype"], description["names"]
        if "parts" in description:
            parts = {name: self.build(part, prefix) for name, part in description["parts"]["dict"]}
            key, tensor = prefix.removesuffix("."), from_components(parts, dtype)
        elif (key := description["tensor"]) in self.tensors:
            self.used.add(key)
            tensor = self.tensors[key]
            tensor = functions.view_as_complex(tensor) if dtype == "complex128" else tensor
        else:
            raise Misfit(f"the tensor {key!r} is gone")
        if any(names):
            if len(names) != tensor.ndim:
                raise Misfit(f"{key!r} has shape {tensor.shape}, but its dims were named {names}")
            tensor = tensor.rename(names)
        is_inexact = tensor.is_floating_point() or tensor.is_complex()
        return tensor.detach().requires_grad_(description["requires_grad"] and is_inexact)
