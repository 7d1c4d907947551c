"""Calling a module with other tensors in the place of its own."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from typedtensor import Tensor
from typedtensor.nn._module import Module


def functional_call(
    module: Module,
    parameters_and_buffers: Mapping[str, Tensor],
    args: Any = None,
    kwargs: Mapping[str, Any] | None = None,
    *,
    tie_weights: bool = True,
    strict: bool = False,
) -> Any:
    """`module(*args, **kwargs)`, using the given tensors for the members of those dotted names.

    With `tie_weights`, a tensor that has several names is replaced under all of them.

    >>> layer = tt.nn.Linear(1, 1, bias=False)
    >>> tt.nn.utils.stateless.functional_call(layer, {"weight": tt.ones(1, 1)}, tt.ones(1)).tolist()
    [1.0]
    """
    own: dict[str, Tensor] = dict(module.named_parameters(remove_duplicate=False))
    own.update(module.named_buffers(remove_duplicate=False))
    given = dict(parameters_and_buffers)
    if tie_weights:
        chosen: dict[int, Tensor] = {}
        for name in own.keys() & given.keys():
            if chosen.setdefault(id(own[name]), given[name]) is not given[name]:
                raise ValueError(
                    f"functional_call(): {name!r} is tied to a name with another value"
                )
        given |= {name: chosen[id(tensor)] for name, tensor in own.items() if id(tensor) in chosen}
    if strict and own.keys() != given.keys():
        raise RuntimeError(
            f"functional_call(): missing {sorted(own.keys() - given.keys())},"
            f" unexpected {sorted(given.keys() - own.keys())}"
        )
    args = () if args is None else args if isinstance(args, tuple) else (args,)
    replaced = []
    try:
        for path, tensor in given.items():
            parent, _, name = path.rpartition(".")
            owner = module.get_submodule(parent)
            for table in (owner._parameters, owner._buffers, vars(owner)):
                if name in table:
                    replaced.append((table, name, table[name]))
                    table[name] = tensor
                    break
        return module(*args, **kwargs or {})
    finally:
        for table, name, before in reversed(replaced):
            table[name] = before
