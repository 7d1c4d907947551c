"""Parses Python source, and says where it cannot be parsed."""

from __future__ import annotations

import ast
import sys
import warnings


class Unreadable(Exception):
    def __init__(self, problem: str, line: int | None = None, column: int | None = None) -> None:
        super().__init__(problem)
        self.problem, self.line, self.column = problem, line or 1, max((column or 1) - 1, 0)


def parse(text: str) -> ast.Module:
    """Raises `Unreadable`, with a column in bytes like those of the tree."""
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(text)
    except SyntaxError as error:
        before = (error.text or "")[: max((error.offset or 1) - 1, 0)]
        message = "cannot parse this as Python {}.{}: {}".format(*sys.version_info[:2], error.msg)
        raise Unreadable(message, error.lineno, len(before.encode(errors="replace")) + 1) from None
    except ValueError as error:
        raise Unreadable(str(error)) from None
    except (RecursionError, MemoryError):
        raise Unreadable("the code is nested too deeply for Python's parser") from None
