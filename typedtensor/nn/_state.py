"""Loading a state dict, wholly or not at all."""

from __future__ import annotations

import sys
from collections import OrderedDict, defaultdict
from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any, NamedTuple

import typedtensor as tt
from typedtensor import _native, _properties
from typedtensor._native import Tensor, functions
from typedtensor.autograd import no_grad
from typedtensor.nn._hooks import call_in_place
from typedtensor.nn._members import attributes_of, descend, type_name
from typedtensor.nn._parameter import Parameter
from typedtensor.nn._snapshot import Snapshot

if TYPE_CHECKING:
    from typedtensor.nn._module import Module

EXTRA_STATE = "_extra_state"
ASSIGN = "assign_to_params_buffers"  # the key in a module's metadata, as PyTorch spells it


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
        if isinstance(given, getattr(sys.modules.get("torch"), "Tensor", ())):
            return "is a PyTorch tensor; convert it with tt.from_dlpack(tensor.detach())"
        return f"is a {type_name(given)}, not a tensor"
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


def overrides(module: Module, method: str) -> bool:
    function = getattr(getattr(module, method), "__func__", None)
    return function is not getattr(tt.nn.Module, method)


def own_tensors(module: Module) -> dict[str, Tensor]:
    """The parameters and persistent buffers of this module alone."""
    attributes = attributes_of(module)
    unsaved = attributes["_non_persistent_buffers_set"]
    buffers = {name: b for name, b in attributes["_buffers"].items() if name not in unsaved}
    members = attributes["_parameters"] | buffers
    return {name: tensor for name, tensor in members.items() if tensor is not None}


def fitting_entries(
    module: Module,
    state: Mapping[str, Any],
    prefix: str,
    metadata: Mapping[str, Any],
    strict: bool,
    missing: list[str],
    unexpected: list[str],
    problems: list[str],
) -> dict[str, tuple[Tensor, Tensor]]:
    """This module's own tensors by name, each with its entry. What does not fit joins the lists."""
    tensors, pairs, assign = own_tensors(module), {}, bool(metadata.get(ASSIGN))
    for name, own in tensors.items():
        key = prefix + name
        if key not in state:
            if strict and name not in module._optional_state:
                missing.append(key)
        elif problem := misfit(own, state[key]) or _obstacle(own, state[key], assign):
            problems.append(f"{key!r} {problem}")
        else:
            pairs[name] = own, state[key]
    if not strict:
        return pairs
    has_extra_state = overrides(module, "set_extra_state")
    if has_extra_state and prefix + EXTRA_STATE not in state:
        missing.append(prefix + EXTRA_STATE)
    children = attributes_of(module)["_modules"]
    for key in state:
        if str(key).startswith(prefix):
            name, dot, _ = str(key)[len(prefix) :].partition(".")
            is_own = name in tensors or (has_extra_state and name == EXTRA_STATE)
            if not (children.get(name) is not None if dot else is_own):
                unexpected.append(key)
    return pairs


@no_grad()
def copy_entries(
    pairs: Mapping[str, tuple[Tensor, Tensor]], prefix: str, problems: list[str]
) -> None:
    for name, (own, given) in pairs.items():
        try:
            own.copy_(given)
        except (ValueError, TypeError) as error:
            problems.append(f"{prefix + name!r} cannot be written: {error}")


def assign_entries(module: Module, pairs: Mapping[str, tuple[Tensor, Tensor]]) -> None:
    """The old tensors are replaced and not changed, since others may hold them too."""
    for name, (own, given) in pairs.items():
        new = given.detach().rename(own.names) if own.has_names() else given
        if name not in module._parameters:
            new = new if type(new) is Tensor and not new.requires_grad else new.detach()
        elif not (isinstance(new, Parameter) and new.requires_grad == own.requires_grad):
            new = Tensor.__new__(type(own) if isinstance(own, Parameter) else Parameter, new)
            vars(new).update(getattr(own, "__dict__", {}))
            new.requires_grad = own.requires_grad
        setattr(module, name, new)
    # A counter that the state lacks must leave the meta device along with the rest.
    for name in module._optional_state if pairs else ():
        if (counter := getattr(module, name)) is not None and counter.is_meta:
            _, given = next(iter(pairs.values()))
            setattr(module, name, functions.zeros_like(counter, device=given.device))


def _runs_users_code(module: Module) -> bool:
    return bool(
        module._load_state_dict_pre_hooks
        or module._load_state_dict_post_hooks
        or overrides(module, "_load_from_state_dict")
        or overrides(module, "set_extra_state")
    )


def _copies_surely(own: Tensor, given: Tensor) -> bool:
    return (
        own.layout == given.layout == _properties.strided
        and not (own.is_quantized or given.is_quantized or _native.is_read_only(own))
        and own.is_contiguous()
        and own.is_complex() >= given.is_complex()
    )


def _walk(
    model: Module, state: Mapping[str, Any], strict: bool, assign: bool, load: Callable[..., object]
) -> IncompatibleKeys:
    """Calls `load` as `_load_from_state_dict` on each module, and raises what it has found."""
    keys = IncompatibleKeys([], [])
    problems: list[str] = []
    saved_metadata = getattr(state, "_metadata", None) or {}

    def visit(module: Module, entries: dict[str, Any], prefix: str) -> None:
        metadata = {**saved_metadata.get(prefix[:-1], {}), **({ASSIGN: True} if assign else {})}
        load(module, entries, prefix, metadata, True, *keys, problems)
        shares: defaultdict[str, dict[str, Any]] = defaultdict(dict)
        for key, value in entries.items():
            name, dot, _ = str(key)[len(prefix) :].partition(".")
            if dot and str(key).startswith(prefix):
                shares[name][key] = value
        descend(
            "load",
            module,
            module._modules.items(),
            lambda name, child: visit(child, shares[name], f"{prefix}{name}."),
        )
        for hook in tuple(module._load_state_dict_post_hooks.values()):
            call_in_place(hook, module, keys)

    # Overrides and hooks edit the dict that they get, which must not be the caller's.
    entries = OrderedDict(state)
    if saved_metadata:
        vars(entries)["_metadata"] = saved_metadata
    visit(model, entries, "")
    for word, listed in zip(("missing", "unexpected"), keys, strict=True):
        if strict and listed:
            problems.append(f"{word}: {', '.join(map(repr, listed))}")
    if problems:
        owner = type(model).__name__
        heading = f"load_state_dict(): the state does not fit this {owner}, so nothing was loaded"
        raise RuntimeError("\n  ".join([heading, *problems]))
    return keys


def load_state(
    model: Module, state: Mapping[str, Any], strict: bool, assign: bool
) -> IncompatibleKeys:
    if not isinstance(state, Mapping):
        raise TypeError(f"load_state_dict(): takes a dict of tensors, not {type_name(state)}")
    # A rehearsal finds every mistake with no copy of the model. Users' code cannot be rehearsed:
    # it may read what has been loaded so far, and must run once.
    may_fail = any(map(_runs_users_code, model.modules()))
    if not may_fail:
        pairs: list[tuple[Tensor, Tensor]] = []
        _walk(model, state, strict, assign, lambda *a: pairs.extend(fitting_entries(*a).values()))
        may_fail = not (assign or all(_copies_surely(*pair) for pair in pairs))
    before = Snapshot(model, with_values=may_fail)
    try:
        keys = _walk(model, state, strict, assign, lambda m, *a: m._load_from_state_dict(*a))
        if assign:
            before.retie()
    except BaseException:
        before.restore()
        raise
    return keys
