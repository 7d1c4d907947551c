"""TorchScript's decorators and queries. Scripted and traced code runs as the Python that it is."""

from __future__ import annotations

import builtins
import typing
from typing import Any
from typing import Final as Final

from typedtensor.compat.eager import Scope, ignored, never, unchanged
from typedtensor.nn import Module

export = ignore = interface = script_if_tracing = script_method = unused = unchanged
_script_if_tracing = _overload = _overload_method = unchanged
freeze = optimize_for_inference = unchanged
is_scripting = is_tracing = onednn_fusion_enabled = never
enable_onednn_fusion = set_fusion_strategy = ignored
fuser = optimized_execution = strict_fusion = Scope


class ScriptModule(Module):
    """A base class that once had its methods compiled."""


def script(obj: Any, *args: Any, **kwargs: Any) -> Any:
    return obj


def trace(func: Any, *args: Any, **kwargs: Any) -> Any:
    return func


def trace_module(mod: Any, *args: Any, **kwargs: Any) -> Any:
    return mod


def annotate(the_type: Any, the_value: Any) -> Any:
    return the_value


class Attribute(typing.NamedTuple):
    value: Any
    type: Any


def isinstance(obj: Any, target_type: Any) -> bool:
    """As the built-in, but it also takes types such as `list[Tensor]` and `int | None`."""
    if builtins.isinstance(target_type, tuple):
        return any(isinstance(obj, each) for each in target_type)
    container, parts = typing.get_origin(target_type), typing.get_args(target_type)
    if container not in (list, tuple, dict):
        return isinstance(obj, parts) if parts else builtins.isinstance(obj, target_type)
    if not builtins.isinstance(obj, container):
        return False
    if container is dict:
        return all(all(map(isinstance, item, parts)) for item in obj.items())
    if container is list or parts[-1] is ...:
        parts = parts[:1] * len(obj)
    return len(obj) == len(parts) and all(map(isinstance, obj, parts))
