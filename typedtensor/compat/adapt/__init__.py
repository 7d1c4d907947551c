"""Changes typedtensor's own classes and rules, for a process that runs a PyTorch program."""

import functools


@functools.cache
def apply() -> None:
    from typedtensor.compat.adapt import attributes, errors, modules, properties, tensor

    for part in (errors, properties, tensor, attributes, modules):
        part.apply()
