"""Loading a state dict: first every mistake is found, and only then is anything written."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from typing import NamedTuple

from typedtensor._native import Tensor
from typedtensor.autograd import no_grad


class IncompatibleKeys(NamedTuple):
    missing_keys: list[str]
    unexpected_keys: list[str]


def shape_text(tensor: Tensor) -> str:
    """`(batch:8, 64)`, as errors write a shape."""
    dims = zip(tensor.names, tensor.shape, strict=True)
    words = [f"{name}:{size}" if name else str(size) for name, size in dims]
    return f"({', '.join(words)}{',' * (len(words) == 1)})"


def misfit(own: Tensor, given: object) -> str | None:
    """Why `given` cannot stand for `own`."""
    if not isinstance(given, Tensor):
        return f"is a {type(given).__name__}, not a tensor"
    if given.shape != own.shape or any(
        a and b and a != b for a, b in zip(given.names, own.names, strict=True)
    ):
        return f"has shape {shape_text(given)}, expected {shape_text(own)}"
    return None


def _obstacle(own: Tensor, given: Tensor, assign: bool) -> str | None:
    if assign:
        inexact = given.is_floating_point() or given.is_complex()
        needs_gradient = own.requires_grad and not inexact
        return f"is {given.dtype.__name__}, and so cannot be learnt" if needs_gradient else None
    if own.is_meta != given.is_meta:
        return "has no data" if given.is_meta else "has no memory to go to; pass assign=True"
    return None


@no_grad()
def load_tensors(
    owner: str,
    tensors: Mapping[str, Tensor],
    optional: Collection[str],
    state: Mapping[str, Tensor],
    strict: bool,
    assign: bool,
) -> IncompatibleKeys:
    if not isinstance(state, Mapping):
        raise TypeError(f"load_state_dict(): takes a dict of tensors, not {type(state).__name__}")
    missing = [key for key in tensors if key not in state and key not in optional]
    unexpected = [key for key in state if key not in tensors]
    pairs = {key: (own, state[key]) for key, own in tensors.items() if key in state}
    problems = [
        f"{key!r} {problem}"
        for key, (own, given) in pairs.items()
        if (problem := misfit(own, given) or _obstacle(own, given, assign))
    ]
    for word, keys in (("missing", missing), ("unexpected", unexpected)):
        if strict and keys:
            problems.append(f"{word}: {', '.join(map(repr, keys))}")
    if problems:
        heading = f"load_state_dict(): the state does not fit this {owner}, so nothing was loaded"
        raise RuntimeError("\n  ".join([heading, *problems]))

    for own, given in pairs.values():
        if assign:
            own.data = given.rename(own.names) if own.has_names() else given
        else:
            own.copy_(given)
    return IncompatibleKeys(missing, unexpected)
