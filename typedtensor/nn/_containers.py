"""Modules that hold a list or a dict of modules or parameters."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from typing import TYPE_CHECKING, Any, ClassVar, Generic, Self, TypeVar, cast, overload

from typedtensor._errors import TensorTypeError
from typedtensor._native import Tensor
from typedtensor.nn._fit import is_built_in, require_fit
from typedtensor.nn._module import Module
from typedtensor.nn._parameter import Parameter

if TYPE_CHECKING:
    import typing_extensions

    M = typing_extensions.TypeVar("M", bound=Module, default=Any)
else:
    M = TypeVar("M", bound=Module)
Item = TypeVar("Item")


class _Container(Module, Generic[Item]):
    """Items are attributes as well, which is how the rest of `Module` finds them."""

    _item_type: ClassVar[type] = Module

    def __init__(self) -> None:
        super().__init__()
        self._items: dict[str, Item] = {}

    def __setattr__(self, name: str, value: Any) -> None:
        super().__setattr__(name, value)
        if isinstance(value, self._item_type):
            self._items[name] = value  # type: ignore[assignment]
        elif name != "_items":
            vars(self).get("_items", {}).pop(name, None)

    def __delattr__(self, name: str) -> None:
        super().__delattr__(name)
        self._items.pop(name, None)

    def _register(self, name: str, value: Any, kind: type, replaces: bool) -> None:
        super()._register(name, value, kind, replaces)
        if kind is self._item_type:
            setattr(self, name, value)

    def _require_items(self, items: Iterable[object]) -> None:
        for item in items:
            if not isinstance(item, self._item_type):
                wanted, given = self._item_type.__name__, type(item).__name__
                raise TypeError(f"{type(self).__name__} holds {wanted}s, not a {given}")

    def _put(self, name: str, item: Item) -> None:
        self._require_items([item])
        self._register(name, item, self._item_type, name in self._items)

    def __len__(self) -> int:
        return len(self._items)


class _List(_Container[Item]):
    def __init__(self, items: Iterable[Item] | None = None) -> None:
        super().__init__()
        self.extend(() if items is None else items)

    def __iter__(self) -> Iterator[Item]:
        return iter(list(self._items.values()))

    def _renumber(self, items: list[Item]) -> None:
        self._require_items(items)
        for name in list(self._items):
            delattr(self, name)
        self.extend(items)

    def _part(self, items: dict[str, Item]) -> Self:
        return type(self)(items.values())

    @overload
    def __getitem__(self, index: int) -> Item: ...
    @overload
    def __getitem__(self, index: slice) -> Self: ...
    def __getitem__(self, index: int | slice) -> Item | Self:
        if isinstance(index, slice):
            return self._part(dict(list(self._items.items())[index]))
        return list(self._items.values())[index]

    def __setitem__(self, index: int, item: Item) -> None:
        self._put(list(self._items)[index], item)

    def __delitem__(self, index: int | slice) -> None:
        items = list(self)
        del items[index]
        self._renumber(items)

    def extend(self, items: Iterable[Item]) -> Self:
        """Adds the items at the end."""
        listed = list(items)
        self._require_items(listed)
        for item in listed:
            number = len(self)
            while str(number) in self._items:
                number += 1
            self._put(str(number), item)
        return self

    def append(self, item: Item) -> Self:
        """Adds an item at the end."""
        return self.extend([item])

    def insert(self, index: int, item: Item) -> Self:
        """Adds an item before that index, and renumbers the rest."""
        items = list(self)
        items.insert(index, item)
        self._renumber(items)
        return self

    def pop(self, key: int = -1) -> Item:
        """Removes an item, and returns it."""
        item = self[key]
        del self[key]
        return item

    def __iadd__(self, items: Iterable[Item]) -> Self:
        return self.extend(items)

    def __add__(self, items: Iterable[Item]) -> Self:
        return self._part({}).extend([*self, *items])


class _Dict(_Container[Item]):
    def __init__(
        self, items: Mapping[str, Item] | Iterable[tuple[str, Item]] | None = None
    ) -> None:
        super().__init__()
        self.update(items or {})

    def __getitem__(self, key: str) -> Item:
        return self._items[key]

    def __setitem__(self, key: str, item: Item) -> None:
        self._put(key, item)

    def __delitem__(self, key: str) -> None:
        self.pop(key)

    def __iter__(self) -> Iterator[str]:
        return iter(self._items)

    def __contains__(self, key: object) -> bool:
        return key in self._items

    def keys(self) -> Iterable[str]:
        """As a dict's."""
        return self._items.keys()

    def values(self) -> Iterable[Item]:
        """As a dict's."""
        return self._items.values()

    def items(self) -> Iterable[tuple[str, Item]]:
        """As a dict's."""
        return self._items.items()

    def update(self, items: Mapping[str, Item] | Iterable[tuple[str, Item]]) -> None:
        """Adds or replaces items."""
        given = dict(items)
        self._require_items(given.values())
        for key, item in given.items():
            self[key] = item

    def pop(self, key: str) -> Item:
        """Removes an item, and returns it."""
        item = self._items[key]
        delattr(self, key)
        return item


class ModuleList(_List[M]):
    """A list of modules. Its type may say which: `ModuleList[Linear]`.

    >>> list(tt.nn.ModuleList([tt.nn.Linear(2, 2, bias=False)]).state_dict())
    ['0.weight']
    """

    def __init__(self, modules: Iterable[M] | None = None) -> None:
        super().__init__(modules)


class ModuleDict(_Dict[Any]):
    """A dict of modules, whose keys are also its attributes.

    >>> tt.nn.ModuleDict({"act": tt.nn.ReLU()})["act"]
    ReLU()
    """

    def __init__(
        self, modules: Mapping[str, Module] | Iterable[tuple[str, Module]] | None = None
    ) -> None:
        super().__init__(modules)


class ParameterList(_List[Parameter]):
    """A list of parameters.

    >>> list(tt.nn.ParameterList([tt.nn.Parameter(tt.zeros(1))]).state_dict())
    ['0']
    """

    _item_type = Parameter


class ParameterDict(_Dict[Parameter]):
    """A dict of parameters.

    >>> list(tt.nn.ParameterDict({"scale": tt.nn.Parameter(tt.ones(1))}).state_dict())
    ['scale']
    """

    _item_type = Parameter


class Sequential(_List[Any]):
    """Runs layers in turn. They are given as arguments, or as one dict by name.

    Layers whose sizes cannot fit, whatever the input, are refused at once.

    >>> tt.nn.Sequential(tt.nn.Linear(4, 8), tt.nn.ReLU(), tt.nn.Linear(8, 2))(tt.ones(4)).shape
    (2,)
    """

    def __init__(self, *layers: Module | Mapping[str, Module]) -> None:
        super().__init__()
        if len(layers) == 1 and isinstance(layers[0], Mapping):
            for name, layer in layers[0].items():
                self._put(name, layer)
        else:
            self.extend(layers)
        require_fit(self._unnested(""))

    def _unnested(self, prefix: str) -> Iterator[tuple[str, Module]]:
        for name, layer in self._items.items():
            if isinstance(layer, Sequential) and is_built_in(layer):
                yield from layer._unnested(f"{prefix}{name}.")
            else:
                yield prefix + name, layer

    def _part(self, items: dict[str, Any]) -> Any:
        return Sequential(items)

    def forward(self, input: Any) -> Tensor:
        for name, layer in self._items.items():
            try:
                input = layer(input)
            except TensorTypeError as error:
                error.add_note(f"  in layer {name} of Sequential, a {type(layer).__name__}")
                raise
        return cast(Tensor, input)
