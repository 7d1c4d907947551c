"""Which layer of a model is running. It is read from the stack, so calls pay nothing for it."""

from __future__ import annotations

import sys
from types import FrameType
from typing import Any


def running_layer(frame: FrameType | None, base: type) -> tuple[str, Any] | None:
    """The innermost module whose method is on the stack, with its path from the outermost."""
    layer = inner = None
    steps: list[str] = []
    while frame:
        is_method = frame.f_code.co_varnames[:1] == ("self",)
        outer: Any = frame.f_locals.get("self") if is_method else None
        frame = frame.f_back
        if not isinstance(outer, base) or outer is inner:
            continue
        if inner is None:
            layer = inner = outer
        elif step := _path_to(inner, outer, base):
            steps.append(step)
            inner = outer
    return (".".join(reversed(steps)), layer) if steps else None


def _path_to(layer: object, model: Any, base: Any) -> str | None:
    return next((path for path, each in base.named_modules(model) if each is layer), None)


def name_the_layer(error: Exception, base: type) -> None:
    """Adds the path to the message, once. `base` is the class `Module`."""
    if len(error.args) != 1 or not isinstance(error.args[0], str) or hasattr(error, "layer"):
        return
    found = running_layer(sys._getframe(1), base)
    vars(error)["layer"] = found and found[0]
    if found:
        error.args = (f"{error.args[0]}\n  in the layer {found[0]} ({type(found[1]).__name__})",)
