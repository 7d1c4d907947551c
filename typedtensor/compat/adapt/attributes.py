"""Lets a program set attributes of its own on any tensor.

A plain tensor has no `__dict__`, which keeps it small and its methods quick to find. So the first
use of a name adds a descriptor to `Tensor`, which keeps each tensor's value until the tensor dies.
The members of PyTorch's that we lack have one from the start, which names them as unsupported.
"""

from __future__ import annotations

import sys
import weakref
from typing import Any

from typedtensor import Tensor
from typedtensor.compat import names
from typedtensor.compat.unsupported import mentioned, refuse


class _Attribute:
    """It defines no `__set__`, so an instance of a subclass still uses its own `__dict__`."""

    def __init__(self, name: str) -> None:
        self.name = name
        # By id, since tensors compare by their elements.
        self.values: dict[int, tuple[Any, weakref.ref[Tensor]]] = {}

    def __get__(self, tensor: Tensor | None, owner: type) -> Any:
        if id(tensor) in self.values:
            return self.values[id(tensor)][0]
        if not names.may_exist("Tensor", self.name):
            raise AttributeError(f"{owner.__name__!r} object has no attribute {self.name!r}")
        path = f"torch.Tensor.{self.name}"
        return mentioned(path, sys._getframe(1)) if tensor is None else refuse(path)

    def store(self, tensor: Tensor, value: Any) -> None:
        key, values = id(tensor), self.values
        values[key] = value, weakref.ref(tensor, lambda _: values.pop(key, None))


def _set(self: Tensor, name: str, value: Any) -> None:
    try:
        object.__setattr__(self, name, value)
    except AttributeError:
        if name not in vars(Tensor):
            setattr(Tensor, name, _Attribute(name))
        if not isinstance(attribute := vars(Tensor)[name], _Attribute):
            raise
        attribute.store(self, value)


def _delete(self: Tensor, name: str) -> None:
    attribute = vars(Tensor).get(name)
    if isinstance(attribute, _Attribute) and id(self) in attribute.values:
        del attribute.values[id(self)]
    else:
        object.__delattr__(self, name)


def apply() -> None:
    for name in set(names.names_in("Tensor")) - set(dir(Tensor)):
        setattr(Tensor, name, _Attribute(name))
    Tensor.__setattr__ = _set  # type: ignore[method-assign, assignment]
    Tensor.__delattr__ = _delete  # type: ignore[method-assign, assignment]
