"""The dicts in which a module lists its members and hooks, under PyTorch's names.

A member is in its dict and is also an ordinary attribute, so reading one costs no call. Every write
goes through `Members`, which keeps the two alike.
"""

from __future__ import annotations

import importlib
import itertools
import sys
from collections import OrderedDict
from collections.abc import (
    Callable,
    ItemsView,
    Iterable,
    Iterator,
    KeysView,
    Mapping,
    MutableMapping,
    ValuesView,
)
from contextvars import ContextVar
from typing import TYPE_CHECKING, Any, Generic, TypeVar

import typedtensor as tt
from typedtensor.nn._hooks import Hook
from typedtensor.nn._parameter import Parameter

if TYPE_CHECKING:
    from typedtensor.nn._module import Module

T = TypeVar("T")

MEMBER_DICTS = ("_parameters", "_buffers", "_modules")
HOOK_DICTS = (
    "_forward_pre_hooks",
    "_forward_pre_hooks_with_kwargs",
    "_forward_hooks",
    "_forward_hooks_with_kwargs",
    "_forward_hooks_always_called",
    "_backward_pre_hooks",
    "_backward_hooks",
    "_state_dict_pre_hooks",
    "_state_dict_hooks",
    "_load_state_dict_pre_hooks",
    "_load_state_dict_post_hooks",
)
_ORDER = "_member_order"  # a container's names by position, kept until one is removed


def attributes_of(module: Module) -> dict[str, Any]:
    """`vars(module)`, with the dicts in it even if `Module.__init__` has not run."""
    attributes = module.__dict__
    if "_modules" not in attributes:
        is_new = not attributes
        for name in MEMBER_DICTS:
            attributes[name] = {}
        for name in HOOK_DICTS:
            attributes[name] = OrderedDict()
        attributes["_non_persistent_buffers_set"] = set()
        attributes.setdefault("_had_backward_hooks", False)
        if not is_new:
            _migrate(module, attributes)
    return attributes


def _migrate(module: Module, attributes: dict[str, Any]) -> None:
    """Fills the dicts of a module from an older pickle, whose members were only attributes."""
    if hasattr(type(module), "_item_dict"):
        attributes.pop("_items", None)
    for name, persistent in attributes.pop("_persistence", {}).items():
        if name in attributes:
            attributes["_buffers"][name] = attributes[name]
            if not persistent:
                attributes["_non_persistent_buffers_set"].add(name)
    for name, value in attributes.items():
        if isinstance(value, tt.nn.Module):
            attributes["_modules"][name] = value
        elif isinstance(value, Parameter) and name not in attributes["_buffers"]:
            attributes["_parameters"][name] = value
    for handle in attributes.get("_hooks", ()):
        old, handle.__dict__ = vars(handle), {}
        name = "_forward_pre_hooks" if old["before"] else "_forward_hooks"
        flag = attributes[f"{name}_with_kwargs"] if old["with_kwargs"] else None
        Hook.__init__(handle, attributes[name], old["function"], False, flag)


def unshared(attributes: Mapping[str, Any]) -> dict[str, Any]:
    """A shallow copy of a module's attributes, with its own lists of members."""
    copied = {name: value for name, value in attributes.items() if name != _ORDER}
    # Handles point at the hook dicts that are in use, so those must stay the same objects.
    unused = [name for name in HOOK_DICTS if not copied.get(name)]
    for name in (*MEMBER_DICTS, "_non_persistent_buffers_set", *unused):
        if name in copied:
            copied[name] = copied[name].copy()
    return copied


class Members(MutableMapping[str, Any]):
    """One of a module's dicts of members. A write to it also sets or deletes the attribute."""

    __slots__ = ("_attributes", "_dict")

    def __init__(self, attributes: dict[str, Any], kind: str) -> None:
        self._attributes = attributes
        self._dict: dict[str, Any] = attributes[kind]

    def __getitem__(self, name: str) -> Any:
        return self._dict[name]

    def __setitem__(self, name: str, value: Any) -> None:
        self._dict[name] = value
        _refresh(self._attributes, name)

    def __delitem__(self, name: str) -> None:
        del self._dict[name]
        self._attributes.pop(_ORDER, None)
        _refresh(self._attributes, name)

    def __contains__(self, name: object) -> bool:
        return name in self._dict

    def __iter__(self) -> Iterator[str]:
        return iter(self._dict)

    def __reversed__(self) -> Iterator[str]:
        return reversed(self._dict)

    def __len__(self) -> int:
        return len(self._dict)

    def keys(self) -> KeysView[str]:
        return self._dict.keys()

    def values(self) -> ValuesView[Any]:
        return self._dict.values()

    def items(self) -> ItemsView[str, Any]:
        return self._dict.items()

    def popitem(self) -> tuple[str, Any]:
        name = next(reversed(self), "")
        return name, self.pop(name)

    def copy(self) -> dict[str, Any]:
        return self._dict.copy()

    def __or__(self, other: Mapping[str, Any]) -> dict[str, Any]:
        return {**self, **other}

    def __ror__(self, other: Mapping[str, Any]) -> dict[str, Any]:
        return {**other, **self}

    def __reduce__(self) -> tuple[Any, ...]:
        return dict, (self._dict,)

    def __repr__(self) -> str:
        return repr(self._dict)


def _refresh(attributes: dict[str, Any], name: str) -> None:
    for kind in MEMBER_DICTS:
        if name in attributes[kind]:
            attributes[name] = attributes[kind][name]
            return
    attributes.pop(name, None)


class MemberDict:
    """The class attribute that gives a module's `Members`, and takes a whole new dict."""

    def __set_name__(self, owner: type, name: str) -> None:
        self._kind = name

    def __get__(self, module: Module | None, owner: type | None = None) -> Members:
        return self if module is None else Members(attributes_of(module), self._kind)  # type: ignore[return-value]

    def __set__(self, module: Module, members: Mapping[str, Any]) -> None:
        attributes = attributes_of(module)
        before, attributes[self._kind] = attributes[self._kind], dict(members)
        attributes.pop(_ORDER, None)
        for name in (*before, *members):
            _refresh(attributes, name)


class Table(Generic[T]):
    """The class attribute behind a plain dict or set. It is reached only until that is made."""

    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name

    def __get__(self, module: Module | None, owner: type | None = None) -> T:
        if module is None:
            return self  # type: ignore[return-value]
        # A module from an older pickle may lack a dict of hooks.
        table: T = attributes_of(module).setdefault(self._name, OrderedDict())
        return table


def names_in_order(attributes: dict[str, Any], kind: str) -> list[str]:
    """The keys of one of the dicts, in constant time unless one was removed since the last call."""
    names: list[str] = attributes.get(_ORDER, [])
    if added := len(attributes[kind]) - len(names):
        newest = list(itertools.islice(reversed(attributes[kind]), added))
        names[len(attributes[kind]) - added :] = reversed(newest)
        attributes[_ORDER] = names
    return names


def type_name(value: object) -> str:
    """With the library's name for another library's class, as in `torch.Tensor`."""
    library = type(value).__module__.partition(".")[0]
    known = library in ("builtins", "typedtensor", "__main__")
    return type(value).__name__ if known else f"{library}.{type(value).__name__}"


def own_layer(value: Any) -> Any:
    """`value`, unless it is one of einops's layers for PyTorch, for which we have our own."""
    if type(value).__module__ == "einops.layers.torch" and not hasattr(value, "_shown"):
        return importlib.import_module("typedtensor.einops")._from_pytorch(value)
    return value


def refuse_pytorch_member(name: str, value: object) -> None:
    theirs = sys.modules.get("torch.nn")
    if theirs is not None and isinstance(value, (theirs.Module, theirs.Parameter)):
        kind = "module" if isinstance(value, theirs.Module) else "parameter"
        raise TypeError(
            f"{name!r} is a PyTorch {kind}, which a typedtensor module would never train, move or"
            " save; make it with typedtensor.nn instead of torch.nn"
        )


def register(module: Module, kind: str, name: str, value: object, wanted: type) -> None:
    if value is not None and not isinstance(value, wanted):
        refuse_pytorch_member(name, value)
        raise TypeError(f"{name!r} must be a {wanted.__name__} or None, not {type_name(value)}")
    if not isinstance(name, str):
        raise TypeError(f"a member's name must be a string, not {type_name(name)}")
    if not name or "." in name:
        raise KeyError(f"a member's name must be a string with no dot in it, not {name!r}")
    attributes = attributes_of(module)
    if name not in attributes[kind]:
        if hasattr(module, name) and attributes.get(name, ...) is not None:
            raise KeyError(f"{type(module).__name__} has an attribute {name!r} already")
        unregister(attributes, name)
    attributes[kind][name] = attributes[name] = value


def unregister(attributes: dict[str, Any], name: str) -> bool:
    """Whether there was a member of that name."""
    kinds = [kind for kind in MEMBER_DICTS if name in attributes[kind]]
    for kind in kinds:
        del Members(attributes, kind)[name]
    attributes["_non_persistent_buffers_set"].discard(name)
    return bool(kinds)


_ANCESTORS: ContextVar[tuple[tuple[str, int], ...]] = ContextVar("ancestors", default=())


def descend(
    walk: str, module: Module, children: Iterable[tuple[str, Any]], visit: Callable[[str, Any], Any]
) -> None:
    """Visits the children that this walk is not already inside, so one may hold its parent."""
    ancestors = (*_ANCESTORS.get(), (walk, id(module)))
    token = _ANCESTORS.set(ancestors)
    try:
        for name, child in list(children):
            if child is not None and (walk, id(child)) not in ancestors:
                visit(name, child)
    finally:
        _ANCESTORS.reset(token)
