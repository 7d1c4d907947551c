"""Placeholders for the parts of PyTorch that typedtensor lacks.

Programs mention far more than they run. So a placeholder can be imported, subclassed, put in an
annotation or given to `isinstance`, and only running it is an error. `hasattr` does not see one, so
a program that has a fallback takes it.
"""

from __future__ import annotations

import abc
import functools
import linecache
import opcode
import sys
import traceback
from types import FrameType
from typing import Any, NoReturn

from typedtensor.compat.names import is_listed

_MENTIONS = {opcode.opmap.get(name) for name in ("LOAD_ATTR", "LOAD_METHOD", "IMPORT_FROM")}


class UnsupportedError(NotImplementedError, AttributeError):
    """Programs guard against a PyTorch that lacks something by catching either base class."""


def refuse(name: str) -> NoReturn:
    raise UnsupportedError(f"{name} is not supported by typedtensor")


def mentioned(path: str, frame: FrameType) -> Any:
    """A placeholder if `frame` is running `a.b` or `from a import b`, but not for `hasattr`."""
    if path.endswith("__") or frame.f_code.co_code[frame.f_lasti] not in _MENTIONS:
        refuse(path)
    return placeholder(path)


def _is_definition(path: str, frame: FrameType) -> bool:
    """Whether the call that `frame` makes is a decorator, or sets up a library as it loads."""
    code = frame.f_code
    if linecache.getline(code.co_filename, frame.f_lineno).lstrip().startswith("@"):
        return True
    if not any(each.f_code.co_name == "_find_and_load" for each, _ in traceback.walk_stack(frame)):
        return False
    following = (op for op in code.co_code[frame.f_lasti + 2 :: 2] if op != opcode.opmap["CACHE"])
    # A call whose result is dropped is made for its effect. That can matter in a module that we
    # support, but not in one such as `fx`, of which every later use raises.
    return next(following) != opcode.opmap["POP_TOP"] or not is_listed(path.rpartition(".")[0])


class Placeholder(abc.ABCMeta):
    """A placeholder is a class, which suits most places. It serves as a module too."""

    _unsupported: str

    def __getattr__(cls, name: str) -> Any:
        return mentioned(f"{cls._unsupported}.{name}", sys._getframe(1))

    def __call__(cls, /, *args: object, **kwargs: object) -> Any:
        # The error then comes if the program uses what was defined.
        if _is_definition(cls._unsupported, sys._getframe(1)):
            return placeholder(cls._unsupported)
        refuse(cls._unsupported)

    def __getitem__(cls, key: object) -> Any:
        return cls

    def __bool__(cls) -> bool:
        return False

    def __iter__(cls) -> NoReturn:
        refuse(cls._unsupported)

    def __enter__(cls) -> NoReturn:
        refuse(cls._unsupported)

    def __exit__(cls, *exception: object) -> None:
        """`with` looks for this before it calls `__enter__`."""

    def __repr__(cls) -> str:
        return f"<{cls._unsupported}, which is not supported by typedtensor>"


@functools.cache
def placeholder(path: str) -> Any:
    # An `except` clause takes only exception classes.
    bases = (Exception,) if path.endswith(("Error", "Exception")) else ()
    bases = (Warning,) if path.endswith("Warning") else bases
    return Placeholder(path, bases, {"_unsupported": path, "__module__": "torch", "__path__": []})
