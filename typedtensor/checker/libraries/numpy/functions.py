"""All of NumPy's functions that have a rule, by their names under `numpy`."""

from __future__ import annotations

from typedtensor.checker.libraries.numpy import (
    creation,
    elementwise,
    indexing,
    joining,
    linalg,
    manipulation,
    reductions,
    searching,
)
from typedtensor.checker.libraries.numpy.rules import Function

_TABLES = (creation, elementwise, indexing, joining, linalg, manipulation, reductions, searching)
FUNCTIONS: dict[str, Function] = {
    name: function for table in _TABLES for name, function in table.FUNCTIONS.items()
}
