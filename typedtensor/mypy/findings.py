"""The error codes, and what the interpreter has to say about a function."""

from __future__ import annotations

from dataclasses import dataclass, field

from mypy.errorcodes import ErrorCode
from mypy.nodes import Context, Expression

from typedtensor import _errors
from typedtensor._static import record

ANY_PROPERTY = ErrorCode("tensor", "Check the types of tensors", "typedtensor")


def _code(name: str, description: str) -> ErrorCode:
    return ErrorCode(f"tensor-{name}", description, "typedtensor", sub_code_of=ANY_PROPERTY)


CODES = {
    role: _code(role, f"Check the {role} of tensors")
    for role in ("gradient", "layout", "device", "dtype", "shape")
}
HINT = _code("hint", "Check that shape strings are well formed")
RIGID_SIZES = ErrorCode(
    "tensor-rigid-sizes",
    "Never let a size variable stand for a fixed size",
    "typedtensor",
    default_enabled=False,
)

_ROLES: dict[type[Exception], str] = {
    _errors.GradientError: "gradient",
    _errors.LayoutError: "layout",
    _errors.DeviceError: "device",
    _errors.DTypeError: "dtype",
}


def code_of(error: type[Exception]) -> ErrorCode:
    return CODES[_ROLES.get(error, "shape")]


@record
class Finding:
    node: Context
    message: str
    code: ErrorCode
    note: str = ""
    conditions: int = 0  # how many undecided conditions lie on the way to it


@dataclass
class Findings:
    mistakes: list[Finding] = field(default_factory=list)
    revealed: dict[Expression, object] = field(default_factory=dict)
    assigned: dict[Expression, object] = field(default_factory=dict)
    stale_lines: set[int] = field(default_factory=set)  # that read a tensor variable reassigned
    overload_lines: set[int] = field(default_factory=set)  # of overloads that their hints may part
    instance_tests: list[Context] = field(default_factory=list)  # `isinstance` with a hint's alias
