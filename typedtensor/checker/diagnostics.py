"""What the checker has to say: findings, their codes, and the places that explain them."""

from __future__ import annotations

import ast
from collections.abc import Collection, Iterable
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from typedtensor.checker.source.modules import Module

SHAPE, DTYPE, DEVICE = "tensor-shape", "tensor-dtype", "tensor-device"
LAYOUT, GRADIENT, HINT = "tensor-layout", "tensor-gradient", "tensor-hint"
MISSING_TRANSPOSE, OUTER_PRODUCT = "tensor-missing-transpose", "tensor-outer-product"
PROMOTION = "tensor-promotion"  # switching it off also has dtypes inferred as promoted
ARGUMENT = "arg-type"  # mypy's own code, for a misspelt choice such as `reduction="maen"`
RIGID_SIZES = "tensor-rigid-sizes"  # reports nothing itself; enabling it makes sizes stricter
SYNTAX, LIMIT = "syntax", "tensor-limit"

# Each code with its description, and the wider code that switches it off too.
CODES: dict[str, tuple[str, str | None]] = {
    "tensor": ("Check the types of tensors", None),
    SHAPE: ("Check the shapes of tensors", "tensor"),
    DTYPE: ("Check the dtypes of tensors", "tensor"),
    DEVICE: ("Check the devices of tensors", "tensor"),
    LAYOUT: ("Check the layouts of tensors", "tensor"),
    GRADIENT: ("Check the gradients of tensors", "tensor"),
    HINT: ("Check that shape strings are well formed", "tensor"),
    MISSING_TRANSPOSE: ("Report a reshape that reorders sizes", SHAPE),
    OUTER_PRODUCT: ("Report a broadcast that repeats a size by accident", SHAPE),
    PROMOTION: ("Report mixed dtypes that PyTorch would promote", DTYPE),
    ARGUMENT: ("Check the strings that choose among an operation's options", None),
    RIGID_SIZES: ("Never let a size variable stand for a fixed size", None),
    LIMIT: ("Note code that was too large to check", None),
}


def is_covered(code: str, codes: Collection[str]) -> bool:
    """Whether `codes` has this code, or one that stands for it."""
    wider: str | None = code
    while wider and wider not in codes:
        wider = CODES.get(wider, ("", None))[1]
    return bool(wider)


class Switches(NamedTuple):
    """What a file's enabled codes change about the checking itself."""

    rigid: bool = False  # RIGID_SIZES is on
    promotes: bool = False  # PROMOTION is off


class Location(NamedTuple):
    """Lines count from 1. Columns count from 0, in bytes of UTF-8, as those of `ast` do."""

    path: str
    line: int
    column: int = 0
    end_line: int = 0
    end_column: int = 0


class Note(NamedTuple):
    location: Location
    message: str


class Diagnostic(NamedTuple):
    location: Location
    code: str
    message: str
    severity: str = "error"  # or "note"
    operands: str = ""  # their types, as in 'given Float[Tensor, "b d"], Float[Tensor, "k d"]'
    origins: tuple[Note, ...] = ()  # where each size came from
    calls: tuple[Note, ...] = ()  # the calls that led here, innermost first
    # Those at the same place that other calls lead to, in case this one's call is ignored.
    others: tuple[Diagnostic, ...] = ()

    @property
    def notes(self) -> tuple[Note, ...]:
        return self.origins + self.calls


def one_per_place(diagnostics: Iterable[Diagnostic]) -> list[Diagnostic]:
    """In order of place. Of several at one place, the first is kept, and holds the others."""
    places: dict[tuple[Location, str], dict[tuple[Note, ...], Diagnostic]] = {}
    for outer in diagnostics:
        for each in (outer._replace(others=()), *outer.others):
            places.setdefault((each.location, each.severity), {}).setdefault(each.calls, each)
    groups = (tuple(places[place].values()) for place in sorted(places))
    return [group[0]._replace(others=group[1:]) for group in groups]


class Place(NamedTuple):
    """A node of a module: a `Location` that costs less to make."""

    module: Module | None
    node: ast.AST | None

    @property
    def location(self) -> Location:
        node, path = self.node, self.module.path if self.module else ""
        if not isinstance(node, (ast.expr, ast.stmt, ast.arg)):
            return Location(path, 1, 0, 1, 0)
        line, column = node.lineno, node.col_offset
        if isinstance(node, (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)):
            keyword = {ast.FunctionDef: "def ", ast.ClassDef: "class "}.get(
                type(node), "async def "
            )
            return Location(path, line, column, line, column + len((keyword + node.name).encode()))
        return Location(path, line, column, node.end_lineno or line, node.end_col_offset or column)


NOWHERE = Place(None, None)


class Mistake(Exception):
    """Raised by a library's rule for a call that is proved to fail."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(message)
        self.code, self.message = code, message


def code_of(error: type[BaseException]) -> str:
    """The code for one of typedtensor's exceptions."""
    codes = {
        "GradientError": GRADIENT,
        "LayoutError": LAYOUT,
        "DeviceError": DEVICE,
        "DTypeError": DTYPE,
    }
    return codes.get(error.__name__, SHAPE)
