"""Hints at run time: dtype groups, and the classes that subscripting them gives.

A hint is a class, since that is what `isinstance`, beartype and jaxtyping all accept.
"""

from __future__ import annotations

import copyreg
import functools
import operator
import re
import sys
from types import GenericAlias
from typing import TYPE_CHECKING, Any, ClassVar, Literal, NoReturn, get_args, get_origin

from typedtensor._errors import AnnotationError
from typedtensor._hints.groups import GROUPS

if TYPE_CHECKING:
    from collections.abc import Callable
    from types import FrameType

    from typedtensor._hints.spec import ArraySpec


class Hint(type):
    """The type of `Float[Tensor, "b n"]`, `Tensor[WithGradient]` and `PyTree[int]`."""

    generic: Any
    arguments: tuple[Any, ...]
    # `_checks` supplies these two. They take the value and the frame that asks.
    test: Callable[[object, FrameType], bool]
    explain: Callable[[object, FrameType], str]

    def __new__(cls, name: str, bases: tuple[Any, ...], members: dict[str, Any]) -> Any:
        """`class Weight(Tensor[WithGradient])` means a subclass of `Tensor`."""
        if not any(isinstance(base, Hint) for base in bases):
            return super().__new__(cls, name, bases, members)
        return type(name, tuple(b.generic if isinstance(b, Hint) else b for b in bases), members)

    @classmethod
    def create(cls, generic: Any, arguments: tuple[Any, ...], text: str, **fields: Any) -> Any:
        fields |= {"generic": generic, "arguments": arguments, "__module__": "typedtensor"}
        return cls(text, (), fields)

    def __instancecheck__(cls, value: object) -> bool:
        return cls.test(value, sys._getframe(1))

    def __instancecheck_str__(cls, value: object) -> str:
        """beartype asks this why the value does not fit."""
        return cls.explain(value, sys._getframe(1))

    def __subclasscheck__(cls, other: type) -> bool:
        """`torch.compile` asks this in place of `isinstance`. A class shows no shape to refuse."""
        if not sys._getframe(1).f_globals.get("__name__", "").startswith("torch._dynamo."):
            return other is cls
        if not isinstance(cls, ArrayHint):
            return True
        return (
            hasattr(other, "shape")
            and any(issubclass(other, spec.array or object) for spec in cls.specs)
        ) or issubclass(other, cls.scalars)

    def __getitem__(cls, values: Any) -> Any:
        """Fills in the type variables of an alias."""
        return cls.generic[GenericAlias(tuple, cls.arguments)[values].__args__]

    def __call__(cls, *args: object, **kwargs: object) -> NoReturn:
        raise TypeError(f"{cls!r} is a hint, and has no instances of its own")

    def __repr__(cls) -> str:
        """beartype insists on the form that a union of classes prints."""
        return f"{cls.__module__}.{cls.__name__}"


class ArrayHint(Hint):
    """Any of `specs`, or an instance of one of the Python number types in `scalars`."""

    specs: tuple[ArraySpec, ...]
    scalars: tuple[type, ...]


class TreeHint(Hint):
    """Nested containers whose leaves fit `leaf`. `structure` is the words of `"S T"`."""

    leaf: Any
    structure: tuple[str, ...]


for _kind in (ArrayHint, TreeHint):
    copyreg.pickle(_kind, lambda hint: (operator.getitem, (hint.generic, hint.arguments)))


def cached_subscript(build: Callable[[Any, tuple[Any, ...]], Any]) -> Callable[[Any, Any], Any]:
    """Makes equal subscripts give the same hint."""
    cached = functools.lru_cache(maxsize=4096)(build)

    def subscript(generic: Any, arguments: Any) -> Any:
        arguments = arguments if isinstance(arguments, tuple) else (arguments,)
        try:
            hash(arguments)
        except TypeError:
            pass
        else:
            return cached(generic, arguments)
        return build(generic, arguments)

    return subscript


@cached_subscript
def _tree_hint(tree: type, arguments: tuple[Any, ...]) -> Any:
    leaf, structure = (*arguments, "")[:2] if arguments else (Any, None)
    if get_origin(structure) is Literal:  # static checkers take a bare string for a type's name
        structure = get_args(structure)[0]
    if len(arguments) > 2 or not isinstance(structure, str):
        raise AnnotationError('write PyTree[leaf], or PyTree[leaf, "T"] to name the structure')
    words = tuple(structure.split())
    names = words[1:] if words[:1] == ("...",) else words[:-1] if "..." in words[-1:] else words
    if len(arguments) == 2 and not (names and all(map(str.isidentifier, names))):
        raise AnnotationError(
            f"{structure!r} is not a structure; write names such as 'T', 'S T', 'T ...' or '... T'"
        )
    text = f"PyTree[{', '.join(map(hint_text, arguments))}]"
    return TreeHint.create(tree, arguments, text, leaf=leaf, structure=words)


def hint_text(hint: object) -> str:
    """Tells classes of one name apart, since beartype caches hints by their text."""
    if isinstance(hint, type) and not isinstance(hint, Hint):
        package = hint.__module__.partition(".")[0]
        if package in ("builtins", "typing", "typedtensor"):
            return hint.__name__
        return f"{hint.__module__}.{hint.__qualname__}"
    return re.sub(r"\b(typing|typedtensor|collections\.abc)\.", "", repr(hint))


class DTypeGroup(type):
    """The type of `Float` and its kin."""

    dtypes: Any
    # The package supplies this, since the modules that build a hint import this one.
    __getitem__: ClassVar[Callable[[DTypeGroup, Any], Any]]

    def __instancecheck__(cls, value: object) -> NoReturn:
        raise AnnotationError(
            f'{cls.__name__} needs an array type and a shape: {cls.__name__}[Tensor, "..."]'
        )


class AbstractDtype(metaclass=DTypeGroup):
    """The base of a group of your own. Set `dtypes` to names or compiled regular expressions.

    >>> class Half(tt.AbstractDtype):
    ...     dtypes = ["float16", "bfloat16"]
    >>> isinstance(tt.zeros(3), Half[tt.Tensor, "n"])
    False
    """

    __module__ = "typedtensor"
    dtypes: ClassVar[Any]


def make_group(name: str, dtypes: object) -> DTypeGroup:
    return DTypeGroup(name, (AbstractDtype,), {"dtypes": dtypes, "__module__": "typedtensor"})


def make_numpy_struct_dtype(dtype: Any, name: str) -> Any:
    """A group that allows one structured NumPy dtype: the same fields, in the same order.

    >>> point = np.dtype([("x", "f4"), ("y", "f4")])
    >>> isinstance(np.zeros(3, point), tt.make_numpy_struct_dtype(point, "Point")[np.ndarray, "n"])
    True
    """
    if getattr(dtype, "names", None) is None:
        raise TypeError(f"expected a structured NumPy dtype, not {dtype!r}")
    return make_group(name, (str(dtype),))


class Dim:
    """One dim of a `Shape`: `Dim[Literal["batch"], Literal[8]]`. Each part may be `Any`."""

    __module__ = "typedtensor"

    def __class_getitem__(cls, parts: Any) -> GenericAlias:
        return GenericAlias(cls, parts)


class _EveryValue(type):
    def __instancecheck__(cls, value: object) -> bool:
        """Whatever is not a container is a tree of one leaf."""
        return True


class PyTree(metaclass=_EveryValue):
    """`PyTree[leaf]`: lists, tuples and mappings, nested to any depth, whose leaves all fit."""

    __module__ = "typedtensor"

    def __class_getitem__(cls, arguments: Any) -> Any:
        return _tree_hint(cls, arguments)


STANDARD_GROUPS = {name: make_group(name, dtypes) for name, dtypes in GROUPS.items()}
