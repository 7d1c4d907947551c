"""tensorboardX turns what it logs into arrays with `make_np`, which knows only a few classes."""

from __future__ import annotations

import sys
from typing import Any

from tensorboardX.x2num import make_np as their_make_np

from typedtensor._native import Tensor
from typedtensor._properties import bfloat16


def make_np(value: Any) -> Any:
    if isinstance(value, Tensor):
        kept = value.detach().to("cpu", copy=True)
        value = (kept.float() if kept.dtype is bfloat16 else kept).numpy()
    return their_make_np(value)


for _name, _module in list(sys.modules.items()):
    if _name.startswith("tensorboardX.") and hasattr(_module, "make_np"):
        vars(_module)["make_np"] = make_np
