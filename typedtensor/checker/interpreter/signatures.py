"""Reads annotations. Each is interpreted like any expression, and its value is read as a type."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from typedtensor._hints import grammar
from typedtensor._hints.grammar import Axis
from typedtensor._static import ArrayType, Bits, Choice
from typedtensor.checker import diagnostics
from typedtensor.checker.interpreter import (
    class_facts,
    classes,
    reporting,
    scopes,
)
from typedtensor.checker.interpreter.machine import Machine, Raised
from typedtensor.checker.interpreter.scopes import Scope
from typedtensor.checker.libraries import arrays
from typedtensor.checker.source import scans
from typedtensor.checker.source.annotations import (
    CallableOf,
    Exactly,
    Hint,
    InstanceOf,
    MappingOf,
    SequenceOf,
    TupleOf,
    Type,
    Union,
    is_hinted,
)
from typedtensor.checker.values import properties
from typedtensor.checker.values.kinds import (
    UNKNOWN,
    Class,
    External,
    Function,
    Items,
    List,
    Subscripted,
    TypeVariable,
    Value,
    is_counted,
)
from typedtensor.checker.values.properties import ANY_VALUE

MAX_DEPTH = 12  # which also ends an alias that refers to itself
_GENERIC = ("typing.", "collections.", "numpy.typing.", "typedtensor.Dim", "dataclasses.InitVar")
_WRAPPERS = frozenset(
    "Annotated ClassVar Final InitVar Awaitable NotRequired Required ReadOnly".split()
)


class Signature(NamedTuple):
    parameters: Mapping[str, Type] = {}
    result: Type = None
    is_hinted: bool = False


def signature_of(m: Machine, function: Function) -> Signature:
    if "signature" not in function.traits:
        function.traits["signature"] = Signature()
        if annotations_of(function):
            work = m.world.apart(
                scopes.beside(function), lambda a: read_signature(a, function), Signature()
            )
            function.traits["signature"] = work
    signature: Signature = function.traits["signature"]
    return signature


def annotations_of(function: Function) -> dict[str, ast.expr]:
    node, spec = function.node, function.node.args
    every = (*spec.posonlyargs, *spec.args, spec.vararg, *spec.kwonlyargs, spec.kwarg)
    found = {a.arg: a.annotation for a in every if a and a.annotation}
    return (
        found | {"return": node.returns}
        if not isinstance(node, ast.Lambda) and node.returns
        else found
    )


def read_signature(m: Machine, function: Function) -> Signature:
    for parameter in getattr(function.node, "type_params", ()):
        is_variadic = type(parameter).__name__ == "TypeVarTuple"
        m.frame.scope.variables[parameter.name] = TypeVariable(parameter.name, None, is_variadic)
    types = {name: read(m, node) for name, node in annotations_of(function).items()}
    for name, default in scans.defaults_in(function.node.args).items():
        if isinstance(default, ast.Constant) and default.value is None and types.get(name):
            types[name] = _union([types[name], Exactly(None)])
    hinted = any(map(is_hinted, types.values()))
    result = types.pop("return", None)
    return Signature({name: t for name, t in types.items() if t is not None}, result, hinted)


def read(m: Machine, node: ast.expr) -> Type:
    observations, m.observations = m.observations, None
    frame = m.frame
    try:
        if isinstance(node, ast.Constant) and isinstance(node.value, str):
            frame.node = node
            return type_of(m, _forward(m, node.value, frame.scope, node))
        return type_of(m, m.evaluate(node))
    except Raised:
        m.frame = frame
        return None
    finally:
        m.observations = observations


def subscripted(m: Machine, origin: Class | Subscripted | Choice | External, key: Value) -> Value:
    """The value of `origin[key]`, where `origin` may be a generic type."""
    args = key if type(key) is tuple else (key,)
    if isinstance(origin, Choice):
        index = args[0].args[0] if isinstance(args[0], Subscripted) else None
        return (
            Choice("device", properties.cuda(index))
            if origin.bits == properties.ANY_CUDA
            else UNKNOWN
        )
    if isinstance(origin, External) and not origin.name.startswith(_GENERIC):
        return UNKNOWN
    if isinstance(origin, Subscripted):
        variables = dict.fromkeys(_variables_in(origin))
        return _substituted(origin, dict(zip(variables, args, strict=False)))
    made = Subscripted(origin, args, m.frame.scope)
    if (
        isinstance(origin, Class)
        and "group" in origin.traits
        and len(args) > 1
        and isinstance(args[1], str)
    ):
        try:
            axes_of(args[1], origin)
        except grammar.ShapeSyntaxError as error:
            report_bad_shape(m, error)
    return made


def report_bad_shape(m: Machine, error: grammar.ShapeSyntaxError) -> None:
    where = f"at character {error.position + 1} of {error.source[:100]!r}"
    reporting.report(m, diagnostics.HINT, f"{error.problem}, {where}")


def axes_of(shape: str, group: Class) -> tuple[Axis, ...]:
    try:
        return grammar.parse(shape)
    except grammar.ShapeSyntaxError as error:
        # jaxtyping evaluates an axis as Python, so any expression may stand in brackets there.
        if not group.name.startswith("jaxtyping.") or len(shape) > grammar.MAX_LENGTH:
            raise
        words = re.finditer(r"(?:\{[^}]*\}|\S)+", shape)
        word = next((w for w in words if w.start() <= error.position <= w.end()), None)
        if word is None or not re.search(r"[{(]", word[0]):
            raise
        return axes_of(f"{shape[: word.start()]}_{shape[word.end() :]}", group)


def type_of(m: Machine, value: Value, depth: int = 0) -> Type:
    if value is None:
        return Exactly(None)
    if depth > MAX_DEPTH:
        return None
    if isinstance(value, TypeVariable):
        return type_of(m, value.bound, depth + 1) if value.bound is not None else None
    if isinstance(value, Class):
        return _of_class(m, value, depth)
    if not isinstance(value, Subscripted):
        return None
    origin, args = value.origin, value.args

    def inner(arg: Value) -> Type:
        return type_of(m, _forward(m, arg, value.scope) if isinstance(arg, str) else arg, depth + 1)

    name = origin.name.rpartition(".")[2] if isinstance(origin, (Class, External)) else ""
    traits = origin.traits if isinstance(origin, Class) else {}
    if "group" in traits:
        assert isinstance(origin, Class)
        return _grouped(origin, inner(args[0]), args)
    if "library" in traits:
        hint = Hint(traits["library"])
        return _written_out(hint, args) if hint.library.name == "typedtensor" else hint
    if name in ("Union", "Optional"):
        return _union([*map(inner, args), *[Exactly(None)] * (name == "Optional")])
    if name in _WRAPPERS or name == "Coroutine":
        return inner(args[-1 if name == "Coroutine" else 0])
    if name == "Literal":
        return _union([Exactly(a) if isinstance(a, (int, str, type(None))) else None for a in args])
    if name == "NDArray":
        return type_of(m, m.world.resolve(m, "numpy.ndarray"))
    if name == "Callable" and len(args) == 2:
        given = tuple(map(inner, args[0].stored)) if isinstance(args[0], List) else None
        return CallableOf(given, inner(args[1]))
    plain = type_of(m, origin, depth + 1)
    if isinstance(plain, SequenceOf):
        if plain.kind == "tuple" and args[-1:] != (...,):
            return TupleOf(tuple(map(inner, args))) if not any(map(_is_unpacked, args)) else plain
        return plain._replace(element=inner(args[0]))
    return MappingOf(inner(args[-1])) if isinstance(plain, MappingOf) else plain


def fields_of(m: Machine, cls: Class) -> dict[str, Type]:
    """The names that the class bodies annotate, a base's first."""
    if "annotations" not in cls.traits:
        found = cls.traits["annotations"] = {}
        for base in reversed(cls.mro[1:]):
            found |= fields_of(m, base)
        if cls.body is not None:
            declared = (s for s in scans.flattened(cls.body.body) if isinstance(s, ast.AnnAssign))
            own = {s.target.id: s.annotation for s in declared if isinstance(s.target, ast.Name)}
            scope = Scope(m.heap, cls.body.module, cls.body)
            found |= m.world.apart(scope, lambda a: {k: read(a, v) for k, v in own.items()}, {})
    fields: dict[str, Type] = cls.traits["annotations"]
    return fields


def _of_class(m: Machine, cls: Class, depth: int) -> Type:
    for base in cls.mro:
        if "library" in base.traits:
            return Hint(base.traits["library"])
    if "type" in cls.traits:
        declared: Type = cls.traits["type"]
        return declared
    if class_facts.inherits(cls, "typing.TypedDict"):
        return MappingOf(None, fields_of(m, cls))
    return InstanceOf(cls) if cls is not classes.OBJECT else None


def _forward(m: Machine, text: str, scope: Scope, node: ast.expr | None = None) -> Value:
    """A type that is written in a string. It is parsed and interpreted, but never run."""
    try:
        tree = ast.parse(f"({text}\n)", mode="eval").body
    except (SyntaxError, ValueError, MemoryError):
        return UNKNOWN
    if node is None:
        inner = Scope(m.heap, scope.module, scope)
        inner.statement_of = scope.statement_of or scope
        return m.world.apart(inner, lambda apart: apart.evaluate(tree), UNKNOWN)
    for part in ast.walk(tree):
        ast.copy_location(part, node)
    return m.evaluate(tree)


def _union(options: list[Type]) -> Type:
    flat = [
        o
        for option in options
        for o in (option.options if isinstance(option, Union) else (option,))
    ]
    distinct = [
        o for i, o in enumerate(flat) if not any(type(o) is type(p) and o == p for p in flat[:i])
    ]
    return distinct[0] if len(distinct) == 1 else Union(tuple(distinct))


def _grouped(group: Class, array: Type, args: Items) -> Type:
    """`Group[array, "shape", properties...]`. If `array` is a hint too, its axes come last."""
    if len(args) < 2 or not isinstance(args[1], str):
        return None
    try:
        axes: tuple[Axis, ...] | None = axes_of(args[1], group)
    except grammar.ShapeSyntaxError:
        return array if isinstance(array, Hint) else None
    if not isinstance(array, Hint):
        named = array.cls.name if isinstance(array, InstanceOf) else getattr(args[0], "name", "")
        array = Hint(arrays.foreign("Array" if named.startswith("typing.") or not named else named))
    if array.axes is not None:
        axes = (*(axes or ()), *array.axes)
        axes = axes if sum(axis.variadic for axis in axes) <= 1 else None
    stated: dict[str, Bits] = {a.role: a.bits for a in args[2:] if isinstance(a, Choice)}
    dtype = properties.both(array.properties.dtype, group.traits["group"])
    return Hint(array.library, array.properties._replace(**{**stated, "dtype": dtype}), axes)  # type: ignore[arg-type]


def _written_out(hint: Hint, args: Items) -> Hint:
    """`Tensor[Gradient, Layout, Device, DType, Shape]`."""
    stated = map(_property, properties.ROLES, (*args, *[UNKNOWN] * 4))
    shape, axes = args[4] if len(args) > 4 else None, None
    if isinstance(shape, TypeVariable):
        axes = (_variadic(shape.name),)
    elif isinstance(shape, Subscripted) and ... not in shape.args:
        axes = tuple(map(_axis, shape.args))
    return Hint(hint.library, ArrayType(*stated), axes)  # type: ignore[arg-type]


def _property(role: str, value: Value) -> Bits:
    if isinstance(value, TypeVariable):
        return properties.with_variable(_property(role, value.bound), value.name)
    if isinstance(value, Subscripted) and getattr(value.origin, "name", "") == "typing.Union":
        bits = 0
        for option in value.args:
            bits |= properties.possible(_property(role, option))
        return bits
    return value.bits if isinstance(value, Choice) and value.role == role else ANY_VALUE


def _is_unpacked(value: Value) -> bool:
    is_spelled = (
        isinstance(value, Subscripted) and getattr(value.origin, "name", "") == "typing.Unpack"
    )
    return (
        is_spelled
        or not is_counted((value,))
        or (isinstance(value, TypeVariable) and value.is_variadic)
    )


def _variadic(name: str) -> Axis:
    return Axis(grammar.Variable(name), variadic=True, text=f"*{name}")


def _axis(dim: Value) -> Axis:
    if _is_unpacked(dim):
        variable = dim.args[0] if isinstance(dim, Subscripted) else dim
        return _variadic(variable.name) if isinstance(variable, TypeVariable) else grammar.ANY_DIMS
    name, size = None, dim
    if isinstance(dim, Subscripted) and getattr(dim.origin, "name", "") == "typedtensor.Dim":
        label, size = _literal(dim.args[0]), dim.args[1] if len(dim.args) > 1 else None
        name = label if isinstance(label, str) else None
    prefix = f"{name}=" if name else ""
    if type(number := _literal(size)) is int and 0 <= number < grammar.MAX_SIZE:
        return Axis(grammar.Number(number), name, text=f"{prefix}{number}")
    if isinstance(size, TypeVariable):
        return Axis(grammar.Variable(size.name), name, text=prefix + size.name)
    return Axis(None, name, text=f"{prefix}_")


def _literal(value: Value) -> Value:
    is_literal = (
        isinstance(value, Subscripted) and getattr(value.origin, "name", "") == "typing.Literal"
    )
    return (
        value.args[0]
        if is_literal and isinstance(value, Subscripted) and len(value.args) == 1
        else None
    )


def _variables_in(value: Value) -> Iterator[str]:
    if isinstance(value, TypeVariable):
        yield value.name
    for arg in value.args if isinstance(value, Subscripted) else ():
        yield from _variables_in(arg)


def _substituted(value: Value, given: Mapping[str, Value]) -> Value:
    if isinstance(value, Subscripted):
        return value._replace(args=tuple(_substituted(arg, given) for arg in value.args))
    return given.get(value.name, value) if isinstance(value, TypeVariable) else value
