"""Tools around training. Each submodule loads on first use."""

from importlib import import_module
from importlib.util import find_spec
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from typedtensor.utils import checkpoint as checkpoint
    from typedtensor.utils import data as data
else:

    def __getattr__(name):
        if name.startswith("_") or not name.isidentifier() or not find_spec(f"{__name__}.{name}"):
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return import_module(f"{__name__}.{name}")
