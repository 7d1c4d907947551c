"""Changes typedtensor's own classes and rules, for a process that runs a PyTorch program."""

import functools

from typedtensor import set_dtype_promotion
from typedtensor.compat.adapt import (
    attributes,
    conversion,
    errors,
    gradients,
    modules,
    numpy_results,
    printing,
    properties,
    results,
    retry,
    tensor,
)

# `attributes` is last, since it fills the gaps that the others leave.
_PARTS = (
    errors,
    gradients,
    conversion,
    modules,
    numpy_results,
    printing,
    properties,
    results,
    retry,
    tensor,
    attributes,
)


@functools.cache
def apply() -> None:
    set_dtype_promotion("pytorch")
    for part in _PARTS:
        part.apply()
