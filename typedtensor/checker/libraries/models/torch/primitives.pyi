"""What a model cannot say in Python. The rules are in `libraries/torch/primitives.py`."""

from collections.abc import Iterable
from typing import Any, TypeVar

from typedtensor import Tensor

_Item = TypeVar("_Item")

class Opaque:
    """As a base, it leaves open what else an instance is and has."""

def unknown() -> Any: ...
def some_size() -> int: ...
def is_known(value: object) -> bool: ...
def surely(condition: object) -> bool:
    """False unless the condition is proved."""

def repeated(item: _Item, count: int | None = None) -> list[_Item]: ...
def any_item(items: Iterable[_Item]) -> _Item: ...
def collated(item: object, count: int) -> Any:
    """What `default_collate` gives for so many items like this one."""

def with_first_dim_named(values: _Item, name: str | None) -> _Item: ...
def scattered(values: _Item) -> _Item:
    """With each tensor on a device that is not known."""

def may_have_gradient(values: _Item, sources: object) -> _Item: ...
def shaped(like: Tensor, *sizes: int | None) -> Tensor:
    """A tensor with the other four properties of `like`."""
