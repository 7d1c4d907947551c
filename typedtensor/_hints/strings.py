"""The string form, `Float[Tensor, "b n"]`, and jaxtyping's own hints read as ours."""

from __future__ import annotations

import sys
from dataclasses import replace
from typing import Annotated, Any, get_args, get_origin

from typedtensor._errors import AnnotationError
from typedtensor._hints.arrays import ArrayHint, PyTree, hint_text
from typedtensor._hints.grammar import Axis, parse
from typedtensor._hints.parts import choices, demand_of, dtypes_of, is_alias, property_of
from typedtensor._hints.spec import ArraySpec, DTypes
from typedtensor._static import possible, variable_of, with_variable

_SCALAR_DTYPES = {bool: "bool", int: "int", float: "float", complex: "complex"}


def build(group: Any, arguments: tuple[Any, ...]) -> Any:
    """`group[array, shape, *properties]`."""
    if len(arguments) < 2 or not isinstance(arguments[1], str):
        raise AnnotationError(
            f'a hint needs an array type and a shape string: {group.__name__}[Tensor, "b n"]'
        )
    array, shape, *properties = arguments
    axes, groups = parse(shape), dtypes_of(group)
    text = f"{group.__name__}[{', '.join(map(hint_text, arguments))}]"

    specs: list[ArraySpec] = []
    scalars: list[type] = []
    for member in _array_types(array):
        if isinstance(member, ArraySpec):
            specs.append(with_properties(_extended(member, groups, axes), properties))
        elif all(axis.variadic for axis in axes) and all(_has_scalar(g, member) for g in groups):
            scalars.append(member)
    specs = [spec for spec in specs if _has_a_dtype(spec)]
    if not specs and not scalars:
        raise AnnotationError(f"nothing can fit {text}: its parts rule each other out")
    return ArrayHint.create(group, arguments, text, specs=tuple(specs), scalars=tuple(scalars))


def from_jaxtyping(hint: Any) -> Any:
    """Our twin of one of jaxtyping's hints. Any other hint comes back as it is."""
    if not type(hint).__module__.startswith("jaxtyping."):
        return hint
    if hasattr(hint, "dim_str"):
        # A nested hint has been flattened, and its own `dtypes` say what is left of the group.
        group = type(hint.dtype.__name__, (), {"dtypes": hint.dtypes})
        return build(group, (hint.array_type, hint.dim_str))
    if hasattr(hint, "leaftype"):
        tree: Any = PyTree
        return tree[hint.leaftype, hint.structure] if hint.structure else tree[hint.leaftype,]
    return PyTree if hint.__name__ == "PyTree" else hint


def with_properties(spec: ArraySpec, properties: list[Any]) -> ArraySpec:
    """Adds demands such as `WithGradient` and `CUDA`, which may come in any order."""
    demands = list(spec.demands)
    for hint in properties:
        found = property_of(choices(hint)[0])
        if not found:
            raise AnnotationError(
                f"{hint_text(hint)} is not a gradient, layout or device, such as WithGradient"
            )
        held, added = demands[found[0]], demand_of(found[0], hint)
        demands[found[0]] = with_variable(held & added, variable_of(held) or variable_of(added))
    if not all(map(possible, demands)):
        raise AnnotationError(f"nothing can be all of {', '.join(map(hint_text, properties))}")
    return replace(spec, demands=tuple(demands))


def _array_types(array: Any) -> list[ArraySpec | type]:
    """What the first argument allows: arrays, and Python's number types."""
    if array is getattr(sys.modules.get("numpy.typing"), "ArrayLike", ...):
        return [ArraySpec(None), *_SCALAR_DTYPES]
    members: list[ArraySpec | type] = []
    for choice in map(from_jaxtyping, choices(array)):
        origin = get_origin(choice) or choice
        if isinstance(choice, ArrayHint):
            members += (*choice.specs, *choice.scalars)
        elif origin is Annotated:
            inner, *notes = get_args(choice)
            properties = [note for note in notes if property_of(note)]
            members += (
                with_properties(member, properties) if isinstance(member, ArraySpec) else member
                for member in _array_types(inner)
            )
        elif is_alias(origin):
            members += _array_types(origin.__value__)
        elif not isinstance(origin, type):
            raise AnnotationError(f"{hint_text(choice)} is not an array type, such as Tensor")
        elif origin in _SCALAR_DTYPES:
            members.append(origin)
        else:
            members.append(ArraySpec(None if origin is Any or is_static(origin) else origin))
    return members


def is_static(cls: type) -> bool:
    """Whether it is a protocol that `isinstance` refuses."""
    return getattr(cls, "_is_protocol", False) and not getattr(cls, "_is_runtime_protocol", False)


def _extended(inner: ArraySpec, groups: tuple[DTypes, ...], axes: tuple[Axis, ...]) -> ArraySpec:
    """The outer hint's axes go in front of the inner hint's."""
    axes += inner.axes or ()
    if sum(axis.variadic for axis in axes) > 1:
        raise AnnotationError("of two nested shapes, only one may have a '*name' or '...'")
    return replace(inner, groups=groups + inner.groups, axes=axes)


def _has_scalar(group: DTypes, scalar: type) -> bool:
    names = (member if isinstance(member, str) else member.pattern for member in group.members)
    return any(name.startswith(_SCALAR_DTYPES[scalar]) for name in names)


def _has_a_dtype(spec: ArraySpec) -> bool:
    for group in spec.groups:
        names = [member for member in group.members if isinstance(member, str)]
        if len(names) == len(group.members):
            return any(map(spec.allows_dtype, names))
    return True
