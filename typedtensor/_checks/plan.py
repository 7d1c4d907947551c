"""Compiles a function's signature into the steps that the native checker runs around it."""

from __future__ import annotations

import collections.abc as abc
import contextlib
import inspect
from collections.abc import Callable, Iterator
from dataclasses import replace
from inspect import Parameter
from types import GenericAlias, NotImplementedType
from typing import Any, NamedTuple, Protocol, TypeVar, get_args, get_origin

from typedtensor import _properties as properties
from typedtensor._annotations import signature
from typedtensor._checks import variables
from typedtensor._checks.compiler import Compiler, special_name
from typedtensor._checks.mismatch import RESULT, Mismatch, Place
from typedtensor._checks.namespaces import Namespace
from typedtensor._checks.nodes import ANYTHING, Check, Node
from typedtensor._checks.streams import Stream
from typedtensor._errors import AnnotationError, TensorTypeError
from typedtensor._hints.grammar import ShapeSyntaxError
from typedtensor._hints.parts import is_alias
from typedtensor._hints.spec import ArraySpec, VariableKind
from typedtensor._native.checker import Scope

_YIELDING = (abc.Iterable, abc.Iterator, abc.Generator)
_YIELDING_LATER = (abc.AsyncIterable, abc.AsyncIterator, abc.AsyncGenerator)
_ANYWHERE = (-1, None)
PLAN = "_typedtensor_plan"  # the attribute of a checked function


class PlanStep(NamedTuple):
    """As `PlanStep` in native/python/checker/function.cpp."""

    position: int
    keyword: str | None
    place: Place
    accepted: tuple[type, ...]
    check: Check


CompiledPlan = tuple[tuple[PlanStep, ...], PlanStep | None, Stream | None]


class SharedSizes(Protocol):
    """The sizes that the methods of a checked class share, as `instances` keeps them."""

    key: str

    def bindable(self) -> set[str]: ...

    def steps(self, plan: Plan, wanted: set[str]) -> tuple[list[PlanStep], list[PlanStep]]: ...


class Unresolved(AnnotationError):
    """A name that may yet be defined before the first call."""


class Call:
    """The owner of a scope: it has the function's name, and finds the arguments for braces."""

    def __init__(self, function: Any) -> None:
        self.function = function
        self.variables: set[str] = set()  # those of the signature, whether bound in a call or not
        self._parameters: dict[str, tuple[int, Parameter]] | None = None

    @property
    def name(self) -> str:
        name = getattr(self.function, "__qualname__", type(self.function).__qualname__)
        return name.rpartition("<locals>.")[2].removesuffix(".__init__").removesuffix(".__new__")

    @property
    def parameters(self) -> dict[str, tuple[int, Parameter]]:
        if self._parameters is None:
            listed = signature(self.function).parameters.values()
            self._parameters = {each.name: (i, each) for i, each in enumerate(listed)}
        return self._parameters

    def given(self, scope: Scope) -> tuple[tuple[Any, ...], dict[str, Any]]:
        return scope.arguments()

    def argument(self, name: str, scope: Scope) -> Any:
        if name not in self.parameters:
            raise LookupError(f"there is no parameter {name!r}")
        position, parameter = self.parameters[name]
        by_position, by_name = self.given(scope)
        if parameter.kind is Parameter.VAR_POSITIONAL:
            return by_position[position:]
        if parameter.kind is Parameter.VAR_KEYWORD:
            return {key: value for key, value in by_name.items() if not self._takes_keyword(key)}
        if position < len(by_position) and parameter.kind is not Parameter.KEYWORD_ONLY:
            return by_position[position]
        if name in by_name and parameter.kind is not Parameter.POSITIONAL_ONLY:
            return by_name[name]
        return parameter.default

    def _takes_keyword(self, name: str) -> bool:
        kinds = (Parameter.POSITIONAL_OR_KEYWORD, Parameter.KEYWORD_ONLY)
        return name in self.parameters and self.parameters[name][1].kind in kinds


class Plan(Call):
    def __init__(
        self,
        function: Any,
        namespace: Namespace,
        sizes: SharedSizes | None = None,
        record: type | None = None,
    ) -> None:
        """`record` is the class whose fields annotate a generated constructor."""
        super().__init__(function)
        self.namespace, self.sizes, self.record = namespace, sizes, record
        self.specs: list[ArraySpec] = []
        self._program: CompiledPlan | None = None

    def __getstate__(self) -> dict[str, Any]:
        """A copy compiles itself anew, with the annotations resolved as they are here."""
        with contextlib.suppress(AnnotationError, ShapeSyntaxError):  # its calls raise this too
            self.compile()
        return vars(Plan(self.function, self.namespace, self.sizes, self.record))

    def prepare(self) -> None:
        """Reports a bad annotation now, unless it uses a name that is not defined yet."""
        classes = frozenset(getattr(self.function, "__qualname__", "").split(".")[:-1])
        try:
            self._build(replace(self.namespace, unfinished=classes))
            return
        except Unresolved:
            return
        except (AnnotationError, ShapeSyntaxError) as error:
            problem = error.with_traceback(None)
        raise problem

    @property
    def function_name(self) -> str:
        return getattr(self.function, "__name__", "")

    def compile(self) -> CompiledPlan:
        try:
            return self._program or self._build(self.namespace)
        except AnnotationError as error:
            problem = AnnotationError(*error.args)
        raise problem  # with none of the compiler's frames

    def error(self, mismatch: Mismatch) -> TensorTypeError:
        return mismatch.error(self.name)

    def argument_specs(self) -> list[ArraySpec]:
        if self._program:
            return self.specs
        nodes = self._arguments(Compiler(self.namespace))[1]
        return [spec for node in nodes.values() for spec in node.specs]

    def _build(self, namespace: Namespace) -> CompiledPlan:
        compiler = Compiler(namespace)
        hints, nodes = self._arguments(compiler)
        with self.reading("the result"):
            result, stream = self._result(compiler)
        streamed = (stream.yields, stream.sends, stream.returns) if stream else ()
        specs = [spec for node in (*nodes.values(), result, *streamed) for spec in node.specs]
        in_body = variables.specs_in_body(self.function)
        self.specs, self.variables = specs, variables.mentioned(specs)

        steps = [step for name in hints if (step := self._tie(name, hints[name]))]
        bindable = variables.bound_sizes(specs + in_body)
        bindable |= {hint.__name__ for hint in hints.values() if isinstance(hint, TypeVar)}
        last: list[PlanStep] = []
        if self.sizes:
            with self.reading("a field"):
                first, last = self.sizes.steps(self, self.variables | variables.mentioned(in_body))
                steps += first
                bindable |= self.sizes.bindable()
        if problem := variables.unbound_axis(specs, bindable, self.parameters):
            advice = "; for a size of the instance, check the class instead of the method"
            advice *= not self.sizes and "self" in self.parameters and problem.endswith("binds")
            raise AnnotationError(f"{self.name}(): {problem}{advice}")

        # Which alternative of a union fits may depend on what the other arguments bind.
        for name in sorted(nodes, key=lambda name: nodes[name].ambiguous):
            if nodes[name] is not ANYTHING:
                steps.append(self._argument_step(name, nodes[name]))
        self._program = (*steps, *last), self._result_step(result), stream
        self.namespace = namespace.without_frames()
        return self._program

    @contextlib.contextmanager
    def reading(self, what: str) -> Iterator[None]:
        try:
            yield
        except Unresolved:
            raise
        except (NameError, AttributeError) as error:
            raise Unresolved(
                f"{self.name}(): the annotation of {what} cannot be resolved: {error}. "
                "It must exist at run time, in the module or the function that uses it"
            ) from None
        except (TypeError, SyntaxError) as error:
            raise AnnotationError(f"{self.name}(): in the annotation of {what}: {error}") from None

    def _arguments(self, compiler: Compiler) -> tuple[dict[str, Any], dict[str, Node]]:
        hints: dict[str, Any] = {}
        nodes: dict[str, Node] = {}
        with self.reading("a parameter"):
            parameters = self.parameters
        for name, (_, parameter) in parameters.items():
            with self.reading(repr(name)):
                if self.record:
                    nodes |= compiler.fields(self.record, {name} - converted_fields(self.record))
                elif parameter.annotation is not Parameter.empty:
                    hints[name] = compiler.resolved(parameter.annotation)
                    nodes[name] = compiler.compile(_whole(hints[name], parameter))
        return hints, nodes

    def _result(self, compiler: Compiler) -> tuple[Node, Stream | None]:
        hint: Any = signature(self.function).return_annotation
        constructs = self.record or isinstance(self.function, type)
        hint = Any if hint is Parameter.empty or constructs else compiler.resolved(hint)
        while is_alias(hint):
            hint = compiler.resolved(hint.__value__)
        layers = (self.function, inspect.unwrap(self.function))
        node = compiler.compile(hint)
        if any(map(inspect.iscoroutinefunction, layers)):
            return ANYTHING, Stream(self.name, returns=node, otherwise=node)

        origin, arguments = get_origin(hint), get_args(hint)
        stream = Stream(self.name)
        if origin in _YIELDING + _YIELDING_LATER and arguments:
            stream = Stream(self.name, *map(compiler.compile, arguments))
        elif origin in (abc.Awaitable, abc.Coroutine) and arguments:
            stream = Stream(self.name, returns=compiler.compile(arguments[-1]))
        if any(inspect.isgeneratorfunction(f) or inspect.isasyncgenfunction(f) for f in layers):
            # A decorator such as `contextmanager` changes the result and keeps the annotation.
            return (node if layers[0] is layers[1] else ANYTHING), stream
        return node, stream if stream.yields.deep or stream.returns.deep else None

    def _result_step(self, node: Node) -> PlanStep | None:
        if node is ANYTHING:
            return None
        is_operator = self.function_name.startswith("__")
        accepted = (*node.accepted, *[NotImplementedType] * is_operator)
        return PlanStep(*_ANYWHERE, RESULT, accepted, node.rest or node.check)

    def _argument_step(self, name: str, node: Node) -> PlanStep:
        if self.parameters[name][1].kind in (Parameter.VAR_POSITIONAL, Parameter.VAR_KEYWORD):
            return self.always(lambda scope: node.check(self.argument(name, scope), scope, name))
        return self.step(name, node.rest or node.check, node.accepted)

    def step(self, name: str, check: Check, accepted: tuple[type, ...] = ()) -> PlanStep:
        """Checks an argument, if the caller passes it."""
        position, parameter = self.parameters[name]
        position = -1 if parameter.kind is Parameter.KEYWORD_ONLY else position
        keyword = name if self._takes_keyword(name) else None
        return PlanStep(position, keyword, name, accepted, check)

    def always(self, check: Callable[[Scope], Mismatch | None]) -> PlanStep:
        return PlanStep(*_ANYWHERE, None, (), lambda value, scope, place: check(scope))

    def _tie(self, name: str, hint: Any) -> PlanStep | None:
        """`n: N`, `dtype: type[D]` and `device: tt.device[P]` give their TypeVar its value."""
        variable = get_args(hint)[0] if get_origin(hint) in (type, properties.device) else hint
        if not isinstance(variable, TypeVar) or variable.__name__ not in self.variables:
            return None

        def check(value: Any, scope: Scope, place: Place) -> Mismatch | None:
            if variables.is_size(value):
                return variables.tie(scope, VariableKind.SIZE, variable.__name__, value, place)
            for kind, values in _PLAIN_VALUES.items():
                if isinstance(value, type | properties.device) and value in values:
                    return variables.tie(scope, kind, variable.__name__, values.index(value), place)
            return None

        return self.step(name, check)


_PLAIN_VALUES: dict[VariableKind, tuple[Any, ...]] = {
    VariableKind.LAYOUT: properties.LAYOUTS,
    VariableKind.DEVICE: properties.DEVICES,
    VariableKind.DTYPE: properties.DTYPES,
}


def plan_of(function: Any) -> Plan | None:
    """None unless it is checked. A decorator around a checked function copies its attributes."""
    plan = getattr(function, PLAN, None) if callable(function) else None
    return plan if isinstance(plan, Plan) and function.__wrapped__ is plan.function else None


def converted_fields(cls: type) -> set[str]:
    """Those whose argument a descriptor or Equinox's converter turns into their value."""
    return {
        name
        for name, field in getattr(cls, "__dataclass_fields__", {}).items()
        if "converter" in field.metadata or _converts(inspect.getattr_static(cls, name, None))
    }


def _converts(member: object) -> bool:
    return hasattr(type(member), "__set__") and not inspect.ismemberdescriptor(member)


def _whole(hint: Any, parameter: Parameter) -> Any:
    """The annotation of `*args` or `**kwargs` is that of one item, unless it is unpacked."""
    is_unpack = special_name(hint) == "Unpack"
    if hint is Any or parameter.kind not in (Parameter.VAR_POSITIONAL, Parameter.VAR_KEYWORD):
        return hint
    if parameter.kind is Parameter.VAR_KEYWORD:
        return get_args(hint)[0] if is_unpack else GenericAlias(dict, (Any, hint))
    is_unpacked = is_unpack or getattr(hint, "__unpacked__", False)
    return GenericAlias(tuple, (hint,) if is_unpacked else (hint, ...))
