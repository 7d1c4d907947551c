"""Turns an annotation into a check. Those with no array in them go to beartype."""

from __future__ import annotations

import collections.abc as abc
import dataclasses
import types
import typing
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from types import GenericAlias
from typing import Annotated, Any, ForwardRef, Literal, TypeVar, get_args, get_origin

from typedtensor._annotations import get_annotations
from typedtensor._checks import containers, nodes
from typedtensor._checks.arrays import array_node, spec_node
from typedtensor._checks.namespaces import Namespace
from typedtensor._checks.nodes import ANYTHING, Node
from typedtensor._checks.trees import tree_of
from typedtensor._errors import AnnotationError
from typedtensor._hints.arrays import ArrayHint, DTypeGroup, PyTree, TreeHint, hint_text
from typedtensor._hints.parts import is_alias, property_of
from typedtensor._hints.strings import from_jaxtyping, is_static, with_properties

# By name, since typing_extensions has twins of them.
_QUALIFIERS = {"ClassVar", "Final", "NotRequired", "ReadOnly", "Required"}
_UNCHECKABLE = {"Any", "Never", "NoReturn", "Self", "TypeGuard", "TypeIs", "Unpack", *_QUALIFIERS}
_NUMBERS: dict[object, tuple[type, ...]] = {float: (float, int), complex: (complex, float, int)}
_FILES = (typing.IO, typing.BinaryIO, typing.TextIO)  # no real file inherits from these
_MAX_DEPTH = 40  # a generic that nests itself ever deeper has no end


def special_name(hint: Any) -> str:
    """The name of a form from `typing`, and "" for any other hint."""
    form = get_origin(hint) or hint
    if getattr(form, "__module__", "") not in ("typing", "typing_extensions"):
        return ""
    return "" if isinstance(form, TypeVar) else getattr(form, "__name__", "")


@dataclass
class _Progress:
    """What the compilers of one annotation and of its parts share."""

    known: dict[Any, list[Node]] = field(default_factory=dict)  # empty while it is being compiled
    depth: int = 0
    rewrites: int = 0  # parts that beartype could not make sense of without our help


@dataclass(frozen=True)
class Compiler:
    namespace: Namespace
    type_arguments: Mapping[Any, Node] = field(default_factory=dict)
    progress: _Progress = field(default_factory=_Progress)

    def resolved(self, hint: Any) -> Any:
        """The hint that quotes and qualifiers such as `Final` enclose."""
        for _ in range(_MAX_DEPTH):
            if isinstance(hint, str | ForwardRef):
                hint = self.namespace.resolve(
                    hint if isinstance(hint, str) else hint.__forward_arg__
                )
            elif isinstance(hint, dataclasses.InitVar):
                hint = hint.type
            elif special_name(hint) in _QUALIFIERS and get_args(hint):
                hint = get_args(hint)[0]
            else:
                return from_jaxtyping(hint)
        raise AnnotationError(f"{hint!r} refers to nothing but itself")

    def compile(self, hint: Any) -> Node:
        if isinstance(hint, str | ForwardRef):
            self.progress.rewrites += 1
            hint = self.resolved(hint)
            return self._once("quoted", hint, lambda: self.compile(hint))
        hint = self.resolved(hint)
        origin, arguments = get_origin(hint) or hint, get_args(hint)
        if isinstance(hint, ArrayHint):
            return array_node(hint)
        if isinstance(hint, TreeHint):
            return tree_of(self.compile(hint.leaf), hint.structure)
        if isinstance(hint, DTypeGroup):
            raise AnnotationError(f'{hint.__name__} needs an array type and a shape, as in "b n"')
        if hint is None:
            return nodes.instance_of(type(None))
        if origin in (typing.Union, types.UnionType):
            return nodes.any_of([self.compile(part) for part in arguments], hint_text(hint))
        if origin is Literal:
            return nodes.one_of_values(arguments, hint_text(hint))
        if origin is Annotated:
            return self._annotated(*arguments)
        if isinstance(hint, TypeVar):
            return self._variable(hint)
        if isinstance(hint, typing.NewType):
            return self.compile(hint.__supertype__)
        if is_alias(origin) and arguments and origin.__module__.startswith("numpy"):
            return self.compile(origin.__value__[arguments])  # beartype needs NDArray's dtype
        if is_alias(origin):
            self.progress.rewrites += 1
            inner = self._applying(origin.__type_params__, arguments)
            return self._once("alias", hint, lambda: inner.compile(origin.__value__))
        if special_name(hint) == "LiteralString":
            return nodes.instance_of(str)
        if special_name(hint) in _UNCHECKABLE or origin in (object, PyTree) or _is_inert(hint):
            self.progress.rewrites += hint is not Any
            return ANYTHING
        if isinstance(origin, type):
            return self._class(hint, origin, arguments)
        if special_name(hint):
            self.progress.rewrites += 1
            return ANYTHING
        raise AnnotationError(f"{hint!r} is not a type")

    def _once(self, stage: str, hint: Any, build: Callable[[], Node]) -> Node:
        """Ties the knot of a recursive hint."""
        key = (stage, _identity(hint), *map(id, self.type_arguments.values()))
        if key in self.progress.known:
            cell = self.progress.known[key]
            return cell[0] if cell else Node(lambda *given: cell[0].check(*given))
        if self.progress.depth > _MAX_DEPTH:
            raise AnnotationError(f"hints may nest at most {_MAX_DEPTH} deep")
        cell = self.progress.known[key] = []
        self.progress.depth += 1
        try:
            cell.append(build())
        finally:
            self.progress.depth -= 1
            if not cell or self.type_arguments:
                del self.progress.known[key]
        return cell[0]

    def _applying(self, parameters: tuple[Any, ...], arguments: tuple[Any, ...]) -> Compiler:
        pairs = zip(parameters, arguments, strict=False)
        given = {name: self.compile(hint) for name, hint in pairs if isinstance(name, TypeVar)}
        return replace(self, type_arguments=given)

    def _variable(self, variable: TypeVar) -> Node:
        self.progress.rewrites += 1
        if variable in self.type_arguments:
            return self.type_arguments[variable]
        bounds = variable.__constraints__ or (variable.__bound__ or Any,)
        compiler = replace(self, namespace=self.namespace.at_home(variable, variable.__module__))
        return nodes.any_of([compiler.compile(bound) for bound in bounds], variable.__name__)

    def _annotated(self, hint: Any, *notes: Any) -> Node:
        hint = self.resolved(hint)
        node = self.compile(hint)
        properties = [note for note in notes if property_of(note)]
        if properties and isinstance(hint, ArrayHint):
            specs = (with_properties(spec, properties) for spec in hint.specs)
            node = nodes.any_of(
                [spec_node(spec, hint_text(hint)) for spec in specs], hint_text(hint)
            )
        validators = [note for note in notes if type(note).__module__.startswith("beartype.")]
        tests = (nodes.by_beartype(Annotated[object, v], repr(v)) for v in validators)
        return nodes.all_of(node, *tests)

    def _class(self, hint: Any, cls: Any, arguments: tuple[Any, ...]) -> Node:
        text = hint_text(hint)
        if is_static(cls) or cls in _FILES:
            self.progress.rewrites += 1
            return ANYTHING
        if cls.__module__ == "numpy" and arguments and not self.type_arguments:
            return nodes.by_beartype(hint, text)
        if cls.__module__ not in ("builtins", "collections", "collections.abc"):
            self.progress.rewrites += bool(arguments)
            return self._once("class", hint, lambda: self._user_class(cls, arguments, text))
        if not hasattr(hint, "__args__") or cls is abc.Callable:
            self.progress.rewrites += bool(arguments)
            return nodes.instance_of(*_NUMBERS.get(cls, (cls,)))
        rewrites = self.progress.rewrites
        node = self._standard(cls, arguments, text)
        needs_us = node.deep or node.accepted or self.progress.rewrites > rewrites
        return node if needs_us else nodes.by_beartype(hint, text)

    def _user_class(self, cls: type, arguments: tuple[Any, ...], text: str) -> Node:
        node = ANYTHING
        if hasattr(cls, "__required_keys__"):
            return self._inside(cls, arguments)._typed_dict(cls, text)
        if issubclass(cls, tuple) and hasattr(cls, "_field_defaults"):
            fields = self._inside(cls, arguments).fields(cls, getattr(cls, "_fields", ()))
            node = containers.record(cls, fields, cls._field_defaults, text)
        elif dataclasses.is_dataclass(cls):
            node = self._inside(cls, arguments)._dataclass(cls, text)
        elif issubclass(cls, abc.Collection):
            bases = filter(get_args, getattr(cls, "__orig_bases__", ()))
            parts = map(self._inside(cls, arguments).compile, bases)
            node = nodes.all_of(nodes.instance_of(cls), *(part for part in parts if part.deep))
        return node if node.deep else nodes.instance_of(cls)

    def _standard(self, cls: type, arguments: tuple[Any, ...], text: str) -> Node:
        if cls is tuple:
            hints, repeated = self._tuple_parts(arguments)
            return containers.tuple_of([self.compile(hint) for hint in hints], repeated, text)
        parts = [self.compile(argument) for argument in arguments]
        if all(part is ANYTHING for part in parts):
            return nodes.instance_of(cls)
        if issubclass(cls, abc.Mapping):
            key, item = (*parts, ANYTHING)[:2]
            return containers.mapping_of(cls, key, item, text)
        if cls is abc.ItemsView:
            return containers.items_of(cls, containers.tuple_of(parts, None, text), text)
        self.progress.rewrites += any(part.deep for part in parts)
        if issubclass(cls, abc.Iterable | abc.Container) and not issubclass(cls, abc.Iterator):
            return containers.items_of(cls, parts[0], text)
        return Node(nodes.instance_of(cls).check)

    def _tuple_parts(self, arguments: tuple[Any, ...]) -> tuple[list[Any], int | None]:
        """The items' hints, and which of them repeats."""
        if arguments[-1:] == (...,):
            return [arguments[0]], 0
        hints: list[Any] = []
        repeated = None
        for argument in arguments:
            is_unpack = special_name(argument) == "Unpack"
            if not is_unpack and not getattr(argument, "__unpacked__", False):
                hints.append(argument)
                continue
            self.progress.rewrites += 1
            inner = get_args(get_args(argument)[0] if is_unpack else argument)
            more, more_repeated = self._tuple_parts(inner or (Any, ...))
            repeated = repeated if more_repeated is None else len(hints) + more_repeated
            hints += more
        return hints, repeated

    def _inside(self, cls: type, arguments: tuple[Any, ...]) -> Compiler:
        # A subclass of `list[T]` is generic without saying so.
        bases = GenericAlias(tuple, getattr(cls, "__orig_bases__", ()))
        inner = self._applying(getattr(cls, "__parameters__", bases.__parameters__), arguments)
        return replace(inner, namespace=self.namespace.inside(cls))

    def fields(self, cls: type, names: abc.Iterable[str]) -> dict[str, Node]:
        """Those of the names that the class or a base annotates, each read where it is written."""
        found = {}
        for name in names:
            owner = next((base for base in cls.__mro__ if name in get_annotations(base)), None)
            if owner:
                compiler = replace(self, namespace=self.namespace.inside(owner))
                found[name] = compiler.compile(get_annotations(owner)[name])
        return found

    def _typed_dict(self, cls: Any, text: str) -> Node:
        fields, required = {}, set(cls.__required_keys__)
        for name, hint in get_annotations(cls).items():
            # Inherited fields are copied in, and remember only their module.
            home = getattr(hint, "__forward_module__", None) or cls.__module__
            compiler = self
            if home != cls.__module__:
                compiler = replace(self, namespace=self.namespace.at_home(home, home))
            fields[name] = compiler.compile(hint)
            # The class cannot see a qualifier inside a postponed annotation.
            if isinstance(hint, ForwardRef):
                qualifier = special_name(compiler.namespace.resolve(hint.__forward_arg__))
                required |= {name} if qualifier == "Required" else set()
                required -= {name} if qualifier == "NotRequired" else set()
        return containers.typed_dict(fields, required, text)

    def _dataclass(self, cls: Any, text: str) -> Node:
        """Its array fields. The class did not ask for checks, so its other fields do not matter."""
        declared = {each.name: each.default for each in dataclasses.fields(cls)}
        fields: dict[str, Node] = {}
        for name in declared:
            try:
                fields |= self.fields(cls, [name])
            except NameError:
                continue  # imported for static checkers only
        arrays = {name: node for name, node in fields.items() if node.deep}
        node = containers.record(cls, arrays, declared, text)
        return containers.in_own_scope(node, declared) if arrays else ANYTHING


def _identity(hint: Any) -> Any:
    try:
        hash(hint)
    except TypeError:
        return id(hint)
    return hint


def _is_inert(hint: Any) -> bool:
    """Forms that say nothing about a value at run time."""
    inert = typing.ParamSpec | typing.ParamSpecArgs | typing.ParamSpecKwargs | typing.TypeVarTuple
    return hint is ... or hint is dataclasses.KW_ONLY or isinstance(hint, inert)
