"""What all runs share: the modules that have been read, and the libraries' tables."""

from __future__ import annotations

import importlib
from collections.abc import Callable, Mapping, Sequence
from typing import TypeVar

from typedtensor.checker.interpreter.machine import Machine, Raised, TooMuch
from typedtensor.checker.interpreter.scopes import Scope
from typedtensor.checker.interpreter.wiring import Interpreter
from typedtensor.checker.source.finder import Finder
from typedtensor.checker.source.modules import Module
from typedtensor.checker.values.kinds import External, Value

# By the first part of a qualified name, the module in `libraries` that knows it. Each has a
# function `lookup(m, name)`, which gives None for a name that it lacks.
LIBRARIES: Mapping[str, str] = {
    "typedtensor": "typedtensor",
    "jaxtyping": "typedtensor",
    "torch": "torch",
    "torchvision": "torch",
    "numpy": "numpy",
    "einops": "einops",
}
NONE = object()  # what `lookup` gives for a name that stands for None
LAZY_BUDGET = 20_000  # steps, for one global, class or symbolic instance

_Result = TypeVar("_Result")
_Other = TypeVar("_Other")


class World:
    def __init__(self, paths: Sequence[str] = ()) -> None:
        self.finder = Finder(paths)
        self.names: dict[str, Value] = {}
        self.library_modules: dict[tuple[str, object], Module] = {}

    def has_library(self, package: str) -> bool:
        return package in LIBRARIES

    def resolve(self, m: Machine, name: str) -> Value:
        """What a library's qualified name, such as "torch.nn.Linear", stands for."""
        if name not in self.names:
            table = LIBRARIES.get(name.partition(".")[0], "python")
            found = importlib.import_module(f"typedtensor.checker.libraries.{table}").lookup(
                m, name
            )
            self.names[name] = External(name) if found is None else None if found is NONE else found
        return self.names[name]

    def apart(
        self,
        scope: Scope,
        work: Callable[[Machine], _Result],
        otherwise: _Other,
        strict: bool = False,
    ) -> _Result | _Other:
        """Does work whose result is kept, in a run of its own that reports nothing."""
        m = Interpreter(self, scope, LAZY_BUDGET, strict)
        m.muted = 1
        try:
            return work(m)
        except (Raised, TooMuch):
            return otherwise
        finally:
            m.heap.close()
