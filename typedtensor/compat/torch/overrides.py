"""Lets a library's own functions hand a call to `__torch_function__`."""

from collections.abc import Iterable

from typedtensor import _native, is_tensor
from typedtensor.compat import subclasses

handle_torch_function = subclasses.dispatch
is_tensor_like = is_tensor


def has_torch_function(arguments: Iterable[object]) -> bool:
    watching = _native.set_watching(False)
    _native.set_watching(watching)
    return watching and bool(subclasses.overriding_classes(arguments))


def has_torch_function_variadic(*arguments: object) -> bool:
    return has_torch_function(arguments)


has_torch_function_unary = has_torch_function_variadic


def get_default_nowrap_functions() -> set[object]:
    """Attributes such as `grad` never reach a `__torch_function__` here."""
    return set()
