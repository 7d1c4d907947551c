"""Nothing is ever traced symbolically, so marking a function for the tracer changes nothing."""

from typing import Any


def wrap(fn_or_name: Any) -> Any:
    return fn_or_name
