"""Changes typedtensor's own classes and rules, for a process that runs a PyTorch program."""

import functools

from typedtensor import set_dtype_promotion
from typedtensor.compat.adapt import (
    attributes,
    errors,
    lists,
    modules,
    numpy_results,
    properties,
    results,
    retry,
    tensor,
)

_PARTS = attributes, errors, lists, modules, numpy_results, properties, results, retry, tensor


@functools.cache
def apply() -> None:
    set_dtype_promotion("pytorch")
    for part in _PARTS:
        part.apply()
