"""What a benchmark row is. Each module in rows/ adds some."""

import importlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

OURS = "typedtensor"
Work = Callable[[], object] | tuple[str, dict[str, Any]]
"""A function, or for work too short to bear a call, a statement with its variables."""


class Library:
    """The library that a row is being timed in: ours, `torch`, `numpy`, or any peer it names."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.random = np.random.default_rng(0)

    @cached_property
    def module(self) -> Any:
        return importlib.import_module(self.name if self.name in ("torch", "numpy") else OURS)

    def tensor(self, array: Any, *, requires_grad: bool = False) -> Any:
        """A copy in the library's own memory."""
        if self.name == "numpy":
            return np.array(array)
        return self.module.tensor(array, requires_grad=requires_grad)

    def randn(self, *shape: int, dtype: str = "float32", requires_grad: bool = False) -> Any:
        values = np.asarray(self.random.standard_normal(shape), dtype=dtype)
        return self.tensor(values, requires_grad=requires_grad)


@dataclass(frozen=True)
class Row:
    family: str
    title: str
    prepare: Callable[[Library], Work]
    peers: Sequence[str]
    target: float
    memory: bool


ROWS: dict[str, Row] = {}


def row(
    title: str,
    *,
    target: float = 0.9,
    peers: Sequence[str] = ("torch", "numpy"),
    memory: bool = False,
    family: str | None = None,
) -> Callable[[Callable[[Library], Work]], None]:
    """Adds a row whose `target` is the least ratio of the fastest peer's time to ours.

    With `memory`, each library gets a fresh process, whose peak memory is reported too.
    `family` defaults to the name of the module that defines the row.
    """

    def add(prepare: Callable[[Library], Work]) -> None:
        if title in ROWS:
            raise ValueError(f"two rows are titled {title!r}")
        module = prepare.__module__.rpartition(".")[2]
        ROWS[title] = Row(family or module, title, prepare, peers, target, memory)

    return add


def load_rows() -> dict[str, Row]:
    """Every process loads all modules, so they import their libraries inside their rows."""
    for path in sorted(Path(__file__).with_name("rows").glob("[a-z]*.py")):
        importlib.import_module(f"rows.{path.stem}")
    return ROWS
