"""`copy.copy` and `copy.deepcopy` of tensors."""

from __future__ import annotations

from typing import Any, TypeVar

from typedtensor import _native
from typedtensor._native import Tensor
from typedtensor._sparse import has_components

T = TypeVar("T", bound=Tensor)


def rebuilt(
    kind: type[T], data: Tensor, requires_grad: bool, attributes: dict[str, Any] | None
) -> T:
    """A leaf on the memory of `data`, made without calling the subclass's constructor."""
    tensor = Tensor.__new__(kind, data.detach())
    tensor.requires_grad = requires_grad
    if attributes:
        vars(tensor).update(attributes)
    return tensor


def shallow_copy(self: Tensor) -> Tensor:
    return rebuilt(type(self), self, self.requires_grad, getattr(self, "__dict__", None))


def _on_copied_storage(tensor: Tensor, memo: dict[Any, Any]) -> Tensor:
    """Each storage is copied once and whole, so that the copies of its views share memory too."""
    if has_components(tensor):
        return tensor.detach().clone()
    key = ("typedtensor storage", _native.storage_id(tensor))
    if key not in memo:
        # Holding the original keeps its id from being reused.
        original = _native.whole_storage(tensor)
        memo[key] = original, original.clone()
    return _native.on_storage_of(tensor, memo[key][1])


def deep_copy_with(self: T, data: Tensor, memo: dict[Any, Any]) -> T:
    """Like `self` in class, `requires_grad` and attributes, on the memory of `data`."""
    from copy import deepcopy

    # In the memo first, since an attribute may lead back to the tensor.
    copy = memo[id(self)] = rebuilt(type(self), data, self.requires_grad, None)
    if attributes := getattr(self, "__dict__", None):
        vars(copy).update(deepcopy(attributes, memo))
    return copy


def deep_copy(self: Tensor, memo: dict[Any, Any]) -> Tensor:
    from copy import deepcopy

    copy = deep_copy_with(self, _on_copied_storage(self, memo), memo)
    if not self.is_leaf:
        _native.refuse_backward_as_copy(copy)
    copy.grad = deepcopy(self.grad, memo)
    return copy
