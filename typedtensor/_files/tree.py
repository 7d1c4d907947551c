"""Splits nested containers into flat tensors and a description that JSON can hold, and back."""

from __future__ import annotations

import numbers
from collections import OrderedDict
from collections.abc import Mapping
from typing import Any

from typedtensor import _properties
from typedtensor._errors import DeviceError
from typedtensor._native import Tensor, functions
from typedtensor._sparse import from_parts, has_parts, parts_of

MAX_DEPTH = 64
_RESERVED_KEY = "__metadata__"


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
        if has_parts(value):
            return {"parts": describe(parts_of(value), tensors, path), **facts}
        while key in tensors or key == _RESERVED_KEY:
            key += "'"
        tensors[key] = _stored_form(value, where)
        return {"tensor": key, **facts}
    if value is None or isinstance(value, bool | str):
        return value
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
    advice = "; save its state_dict()" if hasattr(value, "state_dict") else ""
    raise TypeError(
        f"save(): {where} is a {type(value).__name__}, but a file holds only tensors, numbers,"
        f" strings and None, in dicts, lists and tuples{advice}"
    )


def rebuild(description: Any, tensors: Mapping[str, Tensor]) -> Any:
    if isinstance(description, list):
        return [rebuild(item, tensors) for item in description]
    if not isinstance(description, dict):
        return description
    if "tuple" in description:
        return tuple(rebuild(description["tuple"], tensors))
    if "metadata" in description:
        state = OrderedDict(rebuild(description["dict"], tensors))
        vars(state)["_metadata"] = rebuild(description["metadata"], tensors)
        return state
    if "dict" in description:
        return dict(rebuild(description["dict"], tensors))
    if "parts" in description:
        tensor = from_parts(rebuild(description["parts"], tensors), description["dtype"])
    elif description["dtype"] == "complex128":
        tensor = functions.view_as_complex(tensors[description["tensor"]])
    else:
        tensor = tensors[description["tensor"]]
    return tensor.rename(description["names"]).detach().requires_grad_(description["requires_grad"])
