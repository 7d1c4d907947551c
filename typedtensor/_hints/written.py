"""The written-out form: `Tensor[WithGradient, Dense, CPU, float32, Shape[Dim[...], ...]]`."""

from __future__ import annotations

import itertools
import math
import typing
import unicodedata
from typing import Any, TypeVar, TypeVarTuple, get_args, get_origin

from typedtensor._errors import AnnotationError
from typedtensor._hints.arrays import ArrayHint, Dim, hint_text
from typedtensor._hints.grammar import ANY_DIMS, MAX_SIZE, Axis, Number, Variable
from typedtensor._hints.parts import choices, demand_of, is_alias, literals
from typedtensor._hints.spec import ArraySpec, VariableKind, WrittenAxis

MAX_ALTERNATIVES = 256  # of the shapes that unions of sizes and names spell out


def build(tensor: type, arguments: tuple[Any, ...]) -> Any:
    if len(arguments) > 5 or any(isinstance(argument, str) for argument in arguments):
        raise AnnotationError(
            'write Tensor[Gradient, Layout, Device, DType, Shape], or Float[Tensor, "b n"]'
        )
    *properties, shape = [*arguments, Any, Any, Any, Any, Any][:5]
    demands = tuple(demand_of(VariableKind(i), hint) for i, hint in enumerate(properties))
    specs = tuple(ArraySpec(tensor, demands, axes=axes) for axes in _shapes(shape))
    text = f"{hint_text(tensor)}[{', '.join(map(hint_text, arguments))}]"
    return ArrayHint.create(tensor, arguments, text, specs=specs, scalars=())


def _shapes(hint: Any) -> list[tuple[Axis, ...] | None]:
    if isinstance(hint, TypeVar):
        return [(_run(hint.__name__),)]
    shapes: list[tuple[Axis, ...] | None] = []
    for choice in choices(hint):
        if choice in (Any, tuple):
            return [None]
        if get_origin(choice) is not tuple:
            raise AnnotationError(f"{hint_text(choice)} is not a Shape[Dim[name, size], ...]")
        options = _entries(choice)
        if math.prod(map(len, options)) > MAX_ALTERNATIVES:
            raise AnnotationError(f"a Shape may spell out at most {MAX_ALTERNATIVES} alternatives")
        if sum(option[0].variadic for option in options) > 1:
            raise AnnotationError("a Shape may have only one part of unknown length")
        shapes += itertools.product(*options)
    return shapes


def _entries(shape: Any) -> list[list[Axis]]:
    """For each entry of a `Shape[...]`, the axes that it may be."""
    entries = get_args(shape)
    if entries[-1:] == (...,):
        if any(axis.size or axis.text != "_" for axis in _dims(entries[0])):
            raise AnnotationError("only an unchecked dim may be repeated: write Shape[Any, ...]")
        return [[ANY_DIMS]]
    options: list[list[Axis]] = []
    for entry in entries:
        if get_origin(entry) is typing.Unpack:
            (inner,) = get_args(entry)
            is_variable = isinstance(inner, TypeVarTuple)
            options += [[_run(inner.__name__)]] if is_variable else _entries(inner)
        elif getattr(entry, "__unpacked__", False):
            options += _entries(entry)
        else:
            options.append(_dims(entry))
    return options


def _run(variable: str) -> Axis:
    return Axis(Variable(variable), variadic=True, text=f"*{variable}")


def _dims(hint: Any) -> list[Axis]:
    if isinstance(hint, TypeVar):
        name = hint.__name__
        return [WrittenAxis(Variable(name), text=name, name_variable=name)]
    axes: list[Axis] = []
    for choice in choices(hint):
        if is_alias(get_origin(choice)):
            axes += _dims(get_origin(choice).__value__[get_args(choice)])
            continue
        if (choice not in (Any, Dim) and get_origin(choice) is not Dim) or get_args(choice)[2:]:
            raise AnnotationError(f"{hint_text(choice)} is not a Dim[name, size]")
        name, size = (*get_args(choice), Any, Any)[:2]
        axes += itertools.starmap(_axis, itertools.product(_parts(name, str), _parts(size, int)))
    return axes


def _parts(hint: Any, kind: type) -> list[Any]:
    """The values of a name or a size: constants, a TypeVar, or None for unchecked."""
    if isinstance(hint, TypeVar):
        return [hint]
    values = [value for choice in choices(hint) for value in literals(choice)]
    if any(value in (Any, kind, None) or isinstance(value, typing.NewType) for value in values):
        return [None]
    for value in values:
        if type(value) is not kind or (isinstance(value, int) and not 0 <= value < MAX_SIZE):
            what = "name" if kind is str else "size"
            raise AnnotationError(
                f'{hint_text(value)} is not a {what}; write Dim[Literal["batch"], Literal[8]]'
            )
    return values


def _axis(name: str | TypeVar | None, size: int | TypeVar | None) -> Axis:
    name_text, size_text = (getattr(part, "__name__", part) for part in (name, size))
    text = "_" if size is None else str(size_text)
    return WrittenAxis(
        Variable(text) if isinstance(size, TypeVar) else None if size is None else Number(size),
        unicodedata.normalize("NFKC", name) if isinstance(name, str) else None,
        text=text if name is None else f"{name_text}={text}",
        name_variable=name.__name__ if isinstance(name, TypeVar) else None,
    )
