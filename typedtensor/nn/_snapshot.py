"""A record of a model before a load: to undo one that fails, and to keep tied tensors tied."""

from __future__ import annotations

import contextlib
from collections import defaultdict
from copy import deepcopy
from typing import TYPE_CHECKING, Any

from typedtensor._native import Tensor
from typedtensor.autograd import no_grad
from typedtensor.nn._members import attributes_of, unshared

if TYPE_CHECKING:
    from typedtensor.nn._module import Module


class Snapshot:
    """Each module's attributes, and if `with_values` its tensors' values and its extra state."""

    def __init__(self, model: Module, with_values: bool) -> None:
        self._modules = [(module, unshared(attributes_of(module))) for module in model.modules()]
        self._values: list[tuple[Tensor, type[Tensor], Tensor, Tensor]] = []
        self._extra_states: list[tuple[Module, Any]] = []
        if not with_values:
            return
        for tensor in (*model.parameters(), *model.buffers()):
            data = tensor.data
            # The copy is on the host, since a GPU may have no room for a second model.
            values = data if data.is_meta else data.to("cpu", copy=True)
            self._values.append((tensor, type(tensor), data, values))
        for module, _ in self._modules:
            # Most modules have none, and others may have none before their first load.
            with contextlib.suppress(Exception):
                self._extra_states.append((module, deepcopy(module.get_extra_state())))

    @no_grad()
    def restore(self) -> None:
        for module, state in self._extra_states:
            # The error to report is the load's own, and the attributes are put back below.
            with contextlib.suppress(Exception):
                module.set_extra_state(state)
        for module, attributes in self._modules:
            vars(module).clear()
            vars(module).update(attributes)
        for tensor, kind, data, values in self._values:
            if type(tensor) is not kind:  # a lazy layer's, which the load gave a shape
                tensor.__class__ = kind
            if tensor.is_leaf:
                tensor.data = data
            # What cannot be written now, such as an expanded tensor, was not written by the load.
            with contextlib.suppress(ValueError, TypeError):
                tensor.copy_(values)

    def retie(self) -> None:
        """Members that were one tensor become one again, unless they were given unequal values."""
        holders: defaultdict[int, list[tuple[Module, str, Tensor]]] = defaultdict(list)
        for module, attributes in self._modules:
            for kind in ("_parameters", "_buffers"):
                for name, old in attributes[kind].items():
                    if old is not None and vars(module)[kind].get(name) is not None:
                        holders[id(old)].append((module, name, old))
        for tied in holders.values():
            now = [getattr(module, name) for module, name, _ in tied]
            leader = next((tensor for tensor in now if tensor is not tied[0][2]), None)
            for (module, name, old), tensor in zip(tied, now, strict=True):
                if leader is None or tensor is leader or type(tensor) is not type(leader):
                    continue
                if tensor is old or _alike(tensor, leader):
                    setattr(module, name, leader)


def _alike(a: Tensor, b: Tensor) -> bool:
    if (a.shape, a.dtype, a.device, a.layout) != (b.shape, b.dtype, b.device, b.layout):
        return False
    return a.is_meta or a.to_dense().equal(b.to_dense())
