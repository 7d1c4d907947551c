"""The modules `torch` and `torch.*`, and the import hook that makes them."""

from __future__ import annotations

import functools
import importlib
import importlib.util
import sys
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any

from typedtensor.compat import names
from typedtensor.compat.unsupported import Placeholder, mentioned, placeholder

MISSING: Any = object()
_SPECIAL_NAMES = ("__config__", "__future__", "__version__")
_SPELLINGS, _OWN = "typedtensor.compat.torch", "typedtensor"


def _exists(module: str) -> bool:
    parent = module.rpartition(".")[0]
    if parent and not (_exists(parent) and hasattr(importlib.import_module(parent), "__path__")):
        return False
    return importlib.util.find_spec(module) is not None


@functools.cache
def _sources(path: str) -> list[str]:
    """The modules of ours that stand behind a module of PyTorch's."""
    candidates = [root + path.removeprefix("torch") for root in (_SPELLINGS, _OWN)]
    # Our private modules have nothing to do with PyTorch's of the same name.
    return [module for module in candidates[: 1 if "._" in path else 2] if _exists(module)]


def _defined(path: str, name: str) -> Any:
    """What we have at exactly this path, unless it is a submodule."""
    for source in map(importlib.import_module, _sources(path)):
        value = getattr(source, name, MISSING)
        is_submodule = isinstance(value, ModuleType) and (
            value.__name__ == f"{source.__name__}.{name}" or _sources(f"{path}.{name}")
        )
        if value is not MISSING and not is_submodule:
            return value
    return MISSING


def _value(path: str, name: str) -> Any:
    found = (_defined(home, name) for home in (path, *names.homes_of(path, name)))
    return next((each for each in found if each is not MISSING), MISSING)


def _is_supported_module(path: str) -> bool:
    return bool(_sources(path)) or names.is_listed(path)


def lookup(path: str, name: str) -> Any:
    """What `name` is in PyTorch's module `path`, or `MISSING` if we lack it."""
    value = _value(path, name)
    if value is MISSING and _is_supported_module(f"{path}.{name}"):
        return importlib.import_module(f"{path}.{name}")
    return value


class Facade(ModuleType):
    """A module of PyTorch's. It looks each name up on first use."""

    def __getattr__(self, name: str) -> Any:
        path = self.__name__
        if name == "__all__":
            return [each for each in dir(self) if not each.startswith("_")]
        is_special = name.startswith("__") and name not in _SPECIAL_NAMES
        value = MISSING if is_special else lookup(path, name)
        if value is not MISSING:
            return vars(self).setdefault(name, value)
        if is_special or not names.may_exist(path, name):
            raise AttributeError(f"module {path!r} has no attribute {name!r}")
        return mentioned(f"{path}.{name}", sys._getframe(1))

    def __setattr__(self, name: str, value: Any) -> None:
        path = self.__name__
        if isinstance(value, Facade | Placeholder) and value is sys.modules.get(f"{path}.{name}"):
            # The import system is binding a submodule, which must not hide a function.
            if isinstance(value, Facade) and _value(path, name) is MISSING:
                super().__setattr__(name, value)
            return
        # A program that replaces `nn.init.normal_` expects the layers to call the replacement.
        for source in map(importlib.import_module, _sources(path)):
            if not name.startswith("__") and hasattr(source, name):
                setattr(source, name, value)
                break
        super().__setattr__(name, value)

    def __reduce__(self) -> tuple[Any, ...]:
        """cloudpickle sends the modules that a function uses, but knows only the plain class."""
        return importlib.import_module, (self.__name__,)

    def __dir__(self) -> list[str]:
        path = self.__name__
        ours = (name for source in _sources(path) for name in dir(importlib.import_module(source)))
        candidates = names.names_in(path) or ours
        return sorted({*vars(self), *filter(functools.partial(_is_usable, self), candidates)})


def _is_usable(module: Facade, name: str) -> bool:
    try:
        return hasattr(module, name)
    except ImportError:  # it needs a package that is not installed
        return False


class _Importer:
    """The finder and loader of everything below `torch`."""

    def find_spec(self, path: str, *_: object) -> ModuleSpec | None:
        parent, _dot, name = path.rpartition(".")
        if parent.partition(".")[0] != "torch":
            return None
        exists = _sources(path) or names.is_submodule(parent, name) or not names.is_listed(parent)
        return ModuleSpec(path, self, is_package=True) if exists else None  # type: ignore[arg-type]

    def create_module(self, spec: ModuleSpec) -> Any:
        return Facade(spec.name) if _is_supported_module(spec.name) else placeholder(spec.name)

    def exec_module(self, module: ModuleType) -> None:
        """A facade starts empty."""


def install() -> ModuleType:
    sys.meta_path.insert(0, _Importer())
    torch = Facade("torch", "typedtensor, standing in for PyTorch.")
    vars(torch)["torch"] = torch  # as PyTorch has, by importing itself
    return torch
