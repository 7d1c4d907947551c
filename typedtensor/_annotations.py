"""Reads the annotations of users' classes and functions, alike on every version of Python.

From Python 3.14, reading an annotation evaluates it, and it may name something that is not defined
yet. It is then read as a string, as `from __future__ import annotations` would have left it.
"""

import inspect
import sys
from collections.abc import Callable
from typing import Any

if sys.version_info >= (3, 14):
    from annotationlib import Format

    def get_annotations(owner: Any) -> dict[str, Any]:
        try:
            return inspect.get_annotations(owner)
        except NameError:
            return inspect.get_annotations(owner, format=Format.STRING)

    def signature(function: Callable[..., Any]) -> inspect.Signature:
        try:
            return inspect.signature(function)
        except NameError:
            return inspect.signature(function, annotation_format=Format.STRING)

else:
    get_annotations, signature = inspect.get_annotations, inspect.signature
