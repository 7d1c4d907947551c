"""Modules that hold a list or a dict of modules or parameters."""

from __future__ import annotations

from collections.abc import ItemsView, Iterable, Iterator, KeysView, Mapping, ValuesView
from typing import TYPE_CHECKING, Any, ClassVar, Generic, Self, TypeVar, overload

from typedtensor._errors import TensorTypeError
from typedtensor._native import Tensor
from typedtensor.nn._fit import is_built_in, require_fit
from typedtensor.nn._members import (
    attributes_of,
    names_in_order,
    own_layer,
    refuse_pytorch_member,
    type_name,
)
from typedtensor.nn._module import Module
from typedtensor.nn._parameter import Parameter

if TYPE_CHECKING:
    import typing_extensions

    M = typing_extensions.TypeVar("M", bound=Module, default=Any)
else:
    M = TypeVar("M", bound=Module)
Item = TypeVar("Item")


class _Container(Module, Generic[Item]):
    """Its items are its members of one kind."""

    _item_type: ClassVar[type] = Module
    _item_dict: ClassVar[str] = "_modules"

    def __len__(self) -> int:
        return len(attributes_of(self)[self._item_dict])


def _items(container: _Container[Item]) -> dict[str, Item]:
    return attributes_of(container)[container._item_dict]  # type: ignore[no-any-return]


def _accepted(container: _Container[Item], items: Iterable[object]) -> list[Any]:
    """All are checked before any is added. A tensor among parameters becomes one."""
    kind, accepted = container._item_type, []
    for item in items:
        if kind is Parameter and isinstance(item, Tensor) and not isinstance(item, Parameter):
            item = Parameter(item)
        if item is not None and not isinstance(item, kind):
            item = own_layer(item)
        if item is not None and not isinstance(item, kind):
            refuse_pytorch_member(type(item).__name__, item)
            owner = type(container).__name__
            raise TypeError(f"{owner} holds {kind.__name__}s, not a {type_name(item)}")
        accepted.append(item)
    return accepted


def _put(container: _Container[Item], name: str, item: object) -> None:
    add = container.add_module if container._item_type is Module else container.register_parameter
    add(name, *_accepted(container, [item]))


class _List(_Container[Item]):
    def __init__(self, items: Iterable[Item] | None = None) -> None:
        super().__init__()
        if items is not None:
            self.extend(items)

    def __iter__(self) -> Iterator[Item]:
        return iter([*attributes_of(self)[self._item_dict].values()])

    def _with_items(self, items: dict[str, Item]) -> Self:
        return type(self)(list(items.values()))

    @overload
    def __getitem__(self, index: int) -> Item: ...
    @overload
    def __getitem__(self, index: slice) -> Self: ...
    def __getitem__(self, index: int | slice) -> Item | Self:
        attributes = attributes_of(self)
        items: dict[str, Item] = attributes[self._item_dict]
        names = names_in_order(attributes, self._item_dict)
        if isinstance(index, slice):
            return self._with_items({name: items[name] for name in names[index]})
        return items[names[index]]

    def __setitem__(self, index: int, item: Item) -> None:
        _put(self, names_in_order(attributes_of(self), self._item_dict)[index], item)

    def __delitem__(self, index: int | slice) -> None:
        items = list(_items(self).values())
        del items[index]
        _renumber(self, items)

    def extend(self, items: Iterable[Item]) -> Self:
        """Adds the items at the end."""
        _add_last(self, items)
        return self

    def append(self, item: Item) -> Self:
        """Adds an item at the end."""
        _add_last(self, [item])
        return self

    def insert(self, index: int, item: Item) -> Self:
        """Adds an item before that index, and renumbers the rest."""
        items = list(_items(self).values())
        items.insert(index, *_accepted(self, [item]))
        _renumber(self, items)
        return self

    def pop(self, key: int = -1) -> Item:
        """Removes an item, and returns it."""
        item = self[key]
        del self[key]
        return item

    def __iadd__(self, items: Iterable[Item]) -> Self:
        return self.extend(items)

    def __add__(self, items: Iterable[Item]) -> Self:
        return self._with_items({}).extend([*self, *items])


def _add_last(container: _List[Item], items: Iterable[Item]) -> None:
    for item in _accepted(container, items):
        number = len(_items(container))
        while str(number) in _items(container):
            number += 1
        _put(container, str(number), item)


def _renumber(container: _List[Item], items: list[Item]) -> None:
    setattr(container, container._item_dict, {str(i): item for i, item in enumerate(items)})


class _Dict(_Container[Item]):
    def __init__(
        self, items: Mapping[str, Item] | Iterable[tuple[str, Item]] | None = None
    ) -> None:
        super().__init__()
        if items is not None:
            self.update(items)

    def __getitem__(self, key: str) -> Item:
        return _items(self)[key]

    def __setitem__(self, key: str, item: Item) -> None:
        _put(self, key, item)

    def __delitem__(self, key: str) -> None:
        del getattr(self, self._item_dict)[key]

    def __iter__(self) -> Iterator[str]:
        return iter(_items(self))

    def __contains__(self, key: object) -> bool:
        return key in _items(self)

    def keys(self) -> KeysView[str]:
        """As a dict's."""
        return _items(self).keys()

    def values(self) -> ValuesView[Item]:
        """As a dict's."""
        return _items(self).values()

    def items(self) -> ItemsView[str, Item]:
        """As a dict's."""
        return _items(self).items()

    def update(self, items: Mapping[str, Item] | Iterable[tuple[str, Item]]) -> None:
        """Adds or replaces items."""
        given = dict(items)
        for key, item in zip(given, _accepted(self, given.values()), strict=True):
            self[key] = item

    def pop(self, key: str) -> Item:
        """Removes an item, and returns it."""
        item = self[key]
        del self[key]
        return item

    def clear(self) -> None:
        """Removes every item."""
        getattr(self, self._item_dict).clear()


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
    _item_dict = "_parameters"

    def __init__(self, values: Iterable[Parameter] | None = None) -> None:
        super().__init__(values)


class ParameterDict(_Dict[Parameter]):
    """A dict of parameters.

    >>> list(tt.nn.ParameterDict({"scale": tt.nn.Parameter(tt.ones(1))}).state_dict())
    ['scale']
    """

    _item_type = Parameter
    _item_dict = "_parameters"

    def __init__(
        self, parameters: Mapping[str, Parameter] | Iterable[tuple[str, Parameter]] | None = None
    ) -> None:
        super().__init__(parameters)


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
                _put(self, name, layer)
        else:
            _add_last(self, layers)
        if is_built_in(self):
            require_fit(list(_unnested(self, "")))

    def _with_items(self, items: dict[str, Any]) -> Any:
        return Sequential(items)

    def forward(self, input: Any) -> Tensor:
        for layer in self:
            try:
                input = layer(input)
            except TensorTypeError as error:
                names = " or ".join(name for name, held in _items(self).items() if held is layer)
                error.add_note(f"  in layer {names} of Sequential, a {type(layer).__name__}")
                raise
        return input  # type: ignore[no-any-return]


def _unnested(layers: Sequential, prefix: str) -> Iterator[tuple[str, Module]]:
    for name, layer in _items(layers).items():
        if isinstance(layer, Sequential) and is_built_in(layer):
            yield from _unnested(layer, f"{prefix}{name}.")
        elif layer is not None:
            yield prefix + name, layer
