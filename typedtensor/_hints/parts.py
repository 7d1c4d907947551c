"""Reads the parts of a hint: unions, aliases, literals, dtype groups and properties."""

from __future__ import annotations

import functools
import operator
import re
import types
import typing
from typing import Any, Literal, TypeVar, get_args, get_origin

from typedtensor import _properties as properties
from typedtensor._errors import AnnotationError
from typedtensor._hints.arrays import DTypeGroup, hint_text
from typedtensor._hints.spec import ArraySpec, DTypes, VariableKind, dtype_mask
from typedtensor._properties import ANY_CUDA, ANY_VALUE
from typedtensor._static import Bits, with_variable


def dtypes_of(group: Any) -> tuple[DTypes, ...]:
    """The constraint of one of our groups or one of jaxtyping's; none for `Shaped`."""
    if not hasattr(group, "dtypes"):
        raise AnnotationError(f"the group {group.__name__} must set 'dtypes'")
    members = group.dtypes
    if isinstance(members, str | re.Pattern | properties.dtype):
        members = (members,)
    # jaxtyping marks `Shaped` with a sentinel, which before 0.3.10 is a bare object.
    if (
        members is None
        or type(members) is object
        or type(members).__module__.startswith("jaxtyping")
    ):
        return ()
    names = tuple(m.__name__ if isinstance(m, properties.dtype) else m for m in members)
    if not all(isinstance(member, str | re.Pattern) for member in names):
        raise AnnotationError(f"{group.__name__}.dtypes must hold names such as 'float32'")
    return (DTypes(group.__name__, names),)


def is_alias(hint: object) -> bool:
    """Whether `type X = ...` made it. The class has a twin in typing_extensions."""
    return type(hint).__name__ == "TypeAliasType"


def choices(hint: Any) -> list[Any]:
    """The members of a union or of a TypeVar's bound, with aliases opened."""
    if is_alias(hint):
        return choices(hint.__value__)
    if isinstance(hint, TypeVar):
        members = hint.__constraints__ or (hint.__bound__ or Any,)
    elif get_origin(hint) in (typing.Union, types.UnionType):
        members = get_args(hint)
    else:
        return [hint]
    return [choice for member in members for choice in choices(member)]


def demand_of(kind: VariableKind, hint: Any) -> Bits:
    """What `hint` demands in one of the first four positions of `Tensor[...]`."""
    allowed = 0
    for choice in choices(hint):
        found = property_of(choice)
        if choice in (Any, object):
            allowed = ANY_VALUE
        elif found and found[0] == kind:
            allowed |= found[1]
        else:
            raise AnnotationError(
                f"{hint_text(choice)} is not a {kind.name.lower()}; the order is "
                "Tensor[Gradient, Layout, Device, DType, Shape], with Any for what is unchecked"
            )
    variable = get_args(hint)[0] if get_origin(hint) is properties.CUDA else hint
    return with_variable(allowed, variable.__name__ if isinstance(variable, TypeVar) else None)


def property_of(hint: Any) -> tuple[VariableKind, int] | None:
    """The kind and the allowed values, if `hint` is one such as `WithGradient` or `CUDA`."""
    for kind, values in (
        (VariableKind.GRADIENT, properties.GRADIENTS),
        (VariableKind.LAYOUT, properties.LAYOUTS),
        (VariableKind.DEVICE, (properties.CPU, properties.Meta)),
        (VariableKind.DTYPE, properties.DTYPES),
    ):
        for code, value in enumerate(values):
            if hint is value:
                return kind, 1 << code
    if isinstance(hint, DTypeGroup):
        spec = ArraySpec(None, groups=dtypes_of(hint))
        return VariableKind.DTYPE, dtype_mask(spec)
    if hint is properties.CUDA:
        return VariableKind.DEVICE, ANY_CUDA
    if get_origin(hint) is properties.CUDA:
        return VariableKind.DEVICE, functools.reduce(
            operator.or_, map(_cuda, choices(get_args(hint)[0]))
        )
    return None


def literals(hint: Any) -> tuple[Any, ...]:
    """The values of `Literal[...]`; a bare value stands for itself."""
    return get_args(hint) if get_origin(hint) is Literal else (hint,)


def _cuda(index: Any) -> int:
    if index in (Any, int):
        return ANY_CUDA
    if not all(i in range(properties.MAX_CUDA_DEVICES) for i in literals(index)):
        raise AnnotationError(f"{hint_text(index)} is not the index of a GPU, as in Literal[1]")
    return sum(4 << i for i in literals(index))
