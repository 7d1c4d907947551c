"""Introduces our tensors to libraries that recognise arrays by their class.

Importing those libraries would be slow, so each is adapted only once the program imports it.
"""

from __future__ import annotations

import importlib
import importlib.util
import sys
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any

# By a library's module, our module that adapts it as it is imported.
_ADAPTERS = {
    "einops": "typedtensor._neighbours.einops_backend",
    "tensorboardX": "typedtensor._neighbours.tensorboard",
}
_EINOPS_LAYERS = "einops.layers.torch"


class _ThenAdapt:
    """A library's own loader, with one more step."""

    def __init__(self, loader: Any) -> None:
        self._loader = loader

    def __getattr__(self, name: str) -> Any:
        return getattr(self._loader, name)

    def exec_module(self, module: Any) -> None:
        module.__loader__ = module.__spec__.loader = self._loader
        self._loader.exec_module(module)
        _adapt(module.__name__)


class _Finder:
    def find_spec(self, name: str, path: Any, target: Any = None) -> ModuleSpec | None:
        if name == _EINOPS_LAYERS and importlib.util.find_spec("torch") is None:
            return ModuleSpec(name, self)  # type: ignore[arg-type]
        if name not in _ADAPTERS:
            return None
        later = sys.meta_path[sys.meta_path.index(self) + 1 :]
        spec = next(filter(None, (finder.find_spec(name, path, target) for finder in later)), None)
        if spec and spec.loader:
            spec.loader = _ThenAdapt(spec.loader)  # type: ignore[assignment]
        return spec

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        """Without PyTorch, einops's layers for it are ours."""
        from typedtensor import einops

        vars(module).update({name: getattr(einops, name) for name in einops.__all__})


def _adapt(library: str) -> None:
    importlib.import_module(_ADAPTERS[library])


def watch() -> None:
    sys.meta_path.insert(0, _Finder())
    for library in _ADAPTERS:
        if sys.modules.get(library):
            _adapt(library)
