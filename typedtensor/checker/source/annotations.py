"""What an annotation says, in the few forms that matter to the checker."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, NamedTuple, TypeAlias

from typedtensor._hints import grammar
from typedtensor._static import ArrayType

if TYPE_CHECKING:
    from typedtensor.checker.libraries.arrays import ArrayLibrary
    from typedtensor.checker.values.kinds import Class


class Hint(NamedTuple):
    """An array's type. Its shape is in `axes`, which is None if the hint states none."""

    library: ArrayLibrary
    properties: ArrayType = ArrayType()
    axes: tuple[grammar.Axis, ...] | None = None


class Union(NamedTuple):
    options: tuple[Type, ...]


class TupleOf(NamedTuple):
    items: tuple[Type, ...]


class SequenceOf(NamedTuple):
    element: Type
    kind: str  # "tuple", "list", "iterator", or "" for one that may be a list or a tuple


class MappingOf(NamedTuple):
    """With `fields` it is a `TypedDict`."""

    value: Type
    fields: Mapping[str, Type] = {}


class CallableOf(NamedTuple):
    parameters: tuple[Type, ...] | None
    result: Type


class InstanceOf(NamedTuple):
    cls: Class


class Exactly(NamedTuple):
    """None, or one item of a `Literal`."""

    value: object


class Scalar(NamedTuple):
    kind: type | str  # `bool`, `int`, `float`, `complex` or `str`; or a role such as "dtype"


# None says nothing.
Type: TypeAlias = (
    Hint
    | Union
    | TupleOf
    | SequenceOf
    | MappingOf
    | CallableOf
    | InstanceOf
    | Exactly
    | Scalar
    | None
)


def hints_in(declared: Type) -> Iterator[Hint]:
    parts: tuple[Type, ...] = ()
    if isinstance(declared, Hint):
        yield declared
    elif isinstance(declared, (Union, TupleOf)):
        parts = declared[0]
    elif isinstance(declared, SequenceOf):
        parts = (declared.element,)
    elif isinstance(declared, MappingOf):
        parts = (declared.value, *declared.fields.values())
    elif isinstance(declared, CallableOf):
        parts = (*(declared.parameters or ()), declared.result)
    for part in parts:
        yield from hints_in(part)


def is_hinted(declared: Type) -> bool:
    """Whether it says more of some array than which class it has."""
    return any(h.axes is not None or h.properties != ArrayType() for h in hints_in(declared))


def variables_of(declared: Type) -> list[str]:
    """The variables of the shape strings in a type, each once."""
    axes = (axis for hint in hints_in(declared) for axis in hint.axes or ())
    leaves = (leaf for axis in axes for leaf in grammar.leaves(axis.size))
    return list(dict.fromkeys(leaf.name for leaf in leaves if isinstance(leaf, grammar.Variable)))
