"""Shape strings such as `"batch=b *rest #n 2*d {self.size}"`, parsed and never evaluated."""

from __future__ import annotations

import functools
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NoReturn

MAX_LENGTH = 1000
MAX_TERMS = 64  # in one axis, which bounds the depth of every walk over it
MAX_SIZE = 2**62


@dataclass(frozen=True)
class Number:
    value: int


@dataclass(frozen=True)
class Variable:
    name: str


@dataclass(frozen=True)
class Item:
    """The step `[key]` of an `Argument`."""

    key: int | str


@dataclass(frozen=True)
class Argument:
    """`{size}`, `{self.size}`, `{x.shape[0]}` or `{len(xs)}`. A `str` step is an attribute."""

    name: str
    steps: tuple[str | Item, ...] = ()
    length: bool = False

    def __str__(self) -> str:
        steps = (f".{step}" if isinstance(step, str) else f"[{step.key!r}]" for step in self.steps)
        path = self.name + "".join(steps)
        return f"len({path})" if self.length else path


@dataclass(frozen=True)
class Operation:
    """`operator` is one of `+ - * / // % **`, `min` and `max`. `-n` is `0-n`."""

    operator: str
    left: Expression
    right: Expression


Expression = Number | Variable | Argument | Operation


@dataclass(frozen=True)
class Axis:
    """One word of a shape string. The size of a variadic one is a `Variable` or None."""

    size: Expression | None  # None for `_` and `...`
    name: str | None = None  # `name=size`
    variadic: bool = False  # `*batch`, `...`
    may_be_1: bool = False  # `#n`
    per_leaf: bool = False  # `?n`: bound apart for each leaf of a PyTree
    text: str = field(default="", compare=False)


ANY_DIMS = Axis(None, variadic=True, text="...")


class ShapeSyntaxError(ValueError):
    """A malformed shape string. `problem` and `position` make up the message."""

    def __init__(self, problem: str, source: str, position: int) -> None:
        super().__init__(problem, source, position)
        self.problem, self.source, self.position = problem, source, position

    def __str__(self) -> str:
        start = max(0, self.position - 60)
        before = _visible(self.source[start : self.position])
        after = _visible(self.source[self.position : start + 100])
        indent = " " * sum(map(_width, before))
        where = f"at character {self.position + 1} of the shape string"
        return f'{self.problem}, {where}\n  "{before}{after}"\n   {indent}^'


@functools.lru_cache(maxsize=4096)
def parse(source: str) -> tuple[Axis, ...]:
    """The axes of a shape string, of which at most one is variadic."""
    if len(source) > MAX_LENGTH:
        problem = f"a shape is limited to {MAX_LENGTH} characters"
        raise ShapeSyntaxError(problem, source[: MAX_LENGTH + 1], MAX_LENGTH)
    return _Parser(source).shape()


def leaves(size: Expression | None) -> Iterator[Number | Variable | Argument]:
    """The terms of an expression, from left to right."""
    if isinstance(size, Operation):
        yield from leaves(size.left)
        yield from leaves(size.right)
    elif size is not None:
        yield size


def _visible(text: str) -> str:
    return "".join(" " if c.isspace() else c if c.isprintable() else "?" for c in text)


def _width(character: str) -> int:
    if unicodedata.combining(character):
        return 0
    return 2 if unicodedata.east_asian_width(character) in "WF" else 1


class _Parser:
    def __init__(self, source: str) -> None:
        self.source = source
        self.at = 0
        self.terms = 0
        self.brackets = 0  # inside brackets a space does not end the axis
        self.in_braces = False

    def shape(self) -> tuple[Axis, ...]:
        axes: list[Axis] = []
        while True:
            self.skip_spaces()
            if not self.peek():
                return tuple(axes)
            start = self.at
            axis = self.axis()
            if self.peek().strip():
                self.unexpected("a space")
            if axis.variadic and any(other.variadic for other in axes):
                self.fail("a shape may have only one '*name' or '...'", start)
            axes.append(axis)

    def axis(self) -> Axis:
        start, self.terms = self.at, 0
        if self.take("...") or self.take("\N{HORIZONTAL ELLIPSIS}"):
            return ANY_DIMS
        marks = self.marks("")
        after_marks = self.at
        name = self.identifier()
        if name and self.take("="):
            marks = self.marks(marks)
        else:
            name, self.at = "", after_marks
        size_start = self.at
        size: Expression | None = None
        if self.peek() == "_":
            self.identifier()
            if "#" in marks:
                self.fail("'_' is any size already, so it takes no '#'", start)
        else:
            size = self.sum()
        if ("*" in marks or "?" in marks) and not isinstance(size, Variable | None):
            self.fail("only a variable may follow '*' or '?'", size_start)
        if isinstance(size, Operation) and self.source[size_start : self.at] == "-1":
            self.fail("a size is never negative; write '_' for any size", size_start)
        variadic = "*" in marks
        text = unicodedata.normalize("NFC", " ".join(self.source[start : self.at].split()))
        return Axis(
            size, None if variadic else name or None, variadic, "#" in marks, "?" in marks, text
        )

    def marks(self, marks: str) -> str:
        while self.peek() in ("#", "*", "?"):
            if self.peek() in marks:
                self.fail(f"{self.peek()!r} is repeated")
            marks += self.peek()
            self.at += 1
        return marks

    def sum(self) -> Expression:
        size = self.product()
        while operator := self.take("+", "-"):
            size = Operation(operator, size, self.product())
        return size

    def product(self) -> Expression:
        size = self.power()
        while operator := self.take("*", "//", "/", "%"):
            size = Operation(operator, size, self.power())
        return size

    def power(self) -> Expression:
        self.terms += 1
        if self.terms > MAX_TERMS:
            self.fail(f"an axis is limited to {MAX_TERMS} terms")
        if self.take("-"):
            return Operation("-", Number(0), self.power())
        size = self.term()
        return Operation("**", size, self.power()) if self.take("**") else size

    def term(self) -> Expression:
        if self.opens("("):
            size = self.sum()
            self.close(")")
            return size
        if not self.in_braces and self.opens("{"):
            self.in_braces = True
            size = self.sum()
            self.close("}")
            self.in_braces = False
            return size
        if self.peek().isdecimal():
            return Number(self.number())
        start = self.at
        name = self.name("a size")
        if self.opens("("):
            return self.call(name, start)
        return self.argument(name) if self.in_braces else Variable(name)

    def call(self, function: str, start: int) -> Expression:
        size: Expression
        if function == "len" and self.in_braces:
            size = self.argument(self.name("an argument's name"), length=True)
        elif function in ("min", "max"):
            size = self.sum()
            while self.take(","):
                size = Operation(function, size, self.sum())
        else:
            self.fail("a shape may call only min, max and, inside braces, len", start)
        self.close(")")
        return size

    def argument(self, name: str, length: bool = False) -> Argument:
        steps: list[str | Item] = []
        while True:
            if self.take("."):
                steps.append(self.name("an attribute's name"))
            elif self.opens("["):
                steps.append(Item(self.key()))
                self.close("]")
            else:
                return Argument(name, tuple(steps), length)

    def key(self) -> int | str:
        if quote := self.take("'", '"'):
            key, found, _ = self.source[self.at :].partition(quote)
            if not found:
                self.fail("this quote is never closed", self.at - 1)
            self.at += len(key) + 1
            return key
        return -self.number() if self.take("-") else self.number()

    def number(self) -> int:
        start = self.at
        while self.peek().isdecimal() or (
            self.at > start and self.peek() == "_" and self.peek(1).isdecimal()
        ):
            self.at += 1
        if self.at == start:
            self.unexpected("a number")
        value = int(self.source[start : self.at])
        if value >= MAX_SIZE:
            self.fail("this size is too large", start)
        return value

    def name(self, expected: str) -> str:
        return self.identifier() or self.unexpected(expected)

    def identifier(self) -> str:
        start = self.at
        if self.peek().isidentifier():
            while self.peek() and ("_" + self.peek()).isidentifier():
                self.at += 1
        # As for Python's own names, and for those of a tensor's dims.
        return unicodedata.normalize("NFKC", self.source[start : self.at])

    def opens(self, bracket: str) -> bool:
        if not self.take(bracket):
            return False
        self.brackets += 1
        self.skip_spaces()
        return True

    def close(self, bracket: str) -> None:
        if not self.take(bracket):
            self.unexpected(repr(bracket))
        self.brackets -= 1

    def take(self, *tokens: str) -> str:
        if self.brackets:
            self.skip_spaces()
        for token in tokens:
            if self.source.startswith(token, self.at):
                self.at += len(token)
                return token
        return ""

    def peek(self, ahead: int = 0) -> str:
        return self.source[self.at + ahead : self.at + ahead + 1]

    def skip_spaces(self) -> None:
        while self.peek().isspace():
            self.at += 1

    def unexpected(self, expected: str) -> NoReturn:
        found = self.peek()
        if found == "," and not self.brackets:
            self.fail("separate axes with spaces, not commas")
        if found == "#":
            self.fail("'#' goes before its axis, as in '#n'")
        if not self.brackets and (found.isspace() or found in ("+", "/", "%", "=")):
            self.fail(f"expected {expected}; an axis has no spaces in it, as in 'seq=n+1'")
        if found.isascii():
            self.fail(f"expected {expected}, not {repr(found) if found else 'the end'}")
        self.fail(f"expected {expected}, not {found!r} (U+{ord(found):04X})")

    def fail(self, problem: str, position: int | None = None) -> NoReturn:
        raise ShapeSyntaxError(problem, self.source, self.at if position is None else position)
