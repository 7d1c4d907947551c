"""The error codes, and what the interpreter has to say about a module."""

from __future__ import annotations

from mypy.errorcodes import ARG_TYPE, ErrorCode
from mypy.nodes import Context, Expression, FuncDef

ANY_PROPERTY = ErrorCode("tensor", "Check the types of tensors", "typedtensor")


def _code(name: str, description: str) -> ErrorCode:
    return ErrorCode(f"tensor-{name}", description, "typedtensor", sub_code_of=ANY_PROPERTY)


HINT = _code("hint", "Check that shape strings are well formed")
# In the order of `Code` in native/analysis/findings.h.
CODES = (
    *(
        _code(role, f"Check the {role} of tensors")
        for role in ("gradient", "layout", "device", "dtype", "shape")
    ),
    HINT,
    ARG_TYPE,
)
RIGID_SIZES = ErrorCode(
    "tensor-rigid-sizes",
    "Never let a size variable stand for a fixed size",
    "typedtensor",
    default_enabled=False,
)

# The function, or None for the top level; the place; the message; an index of `CODES`; a note.
Mistake = tuple[FuncDef | None, Context, str, int, str]


class Findings:
    """`_native.interpret` fills it in."""

    def __init__(self) -> None:
        self.mistakes: list[Mistake] = []
        self.failures: list[tuple[FuncDef | None, Exception]] = []  # of the interpreter itself
        # The types of expressions; empty for one that holds no array and no size.
        self.revealed: dict[Expression, str] = {}
        self.assigned: dict[Expression, str] = {}
        self.stale: list[Context] = []  # that read a variable which has been reassigned
        self.overloads: list[Context] = []  # that their hints may part
        self.instance_tests: list[Context] = []  # `isinstance` with a hint
        self.consulted: set[str] = set()  # the modules that all this relies on
