"""Reads the declarations."""

from __future__ import annotations

import importlib
import importlib.util
import inspect
import sys
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from types import NoneType, UnionType
from typing import TYPE_CHECKING, Annotated, Any, Literal, Union, get_args, get_origin

ROOT = Path(__file__).resolve().parents[2]
FOLDER = ROOT / "typedtensor" / "_ops"
PACKAGE = "typedtensor_declarations"

if TYPE_CHECKING:
    from typedtensor._ops import declare, kinds
else:
    # Loaded under another name, since `typedtensor` cannot be imported before it is built.
    _spec = importlib.util.spec_from_file_location(PACKAGE, FOLDER / "__init__.py")
    sys.modules[PACKAGE] = importlib.util.module_from_spec(_spec)
    declare = importlib.import_module(f"{PACKAGE}.declare")
    kinds = importlib.import_module(f"{PACKAGE}.kinds")

__all__ = [
    "FOLDER",
    "PACKAGE",
    "ROOT",
    "Operation",
    "Origin",
    "Output",
    "Parameter",
    "declare",
    "kinds",
    "load_operations",
    "mistake",
    "statements",
]

PLAIN_KINDS = {
    bool: kinds.Kind("Bool", "builtins.bool"),
    int: kinds.Kind("Int", "SupportsIndex"),
    float: kinds.Kind("Float", "SupportsFloat"),
    str: kinds.Kind("Text", "str"),
}


Origin = tuple[str, int]
"""A file, from the repository's root, and a line in it."""


def mistake(origin: Origin, problem: str) -> TypeError:
    """The error that stops the build at a declaration."""
    return TypeError(f"{origin[0]}:{origin[1]}: {problem}")


def statements(check: declare.Check) -> tuple[str, ...]:
    return (check,) if isinstance(check, str) else check or ()


def names_in(listed: str) -> tuple[str, ...]:
    return tuple(listed.replace(",", " ").split())


@dataclass(frozen=True)
class Parameter:
    name: str
    kind: kinds.Kind
    optional: bool
    choices: tuple[object, ...] | None
    keyword_only: bool
    variadic: bool
    default: Any

    @property
    def has_default(self) -> bool:
        return self.default is not inspect.Parameter.empty

    @property
    def holds_tensors(self) -> bool:
        return self.kind.native in ("Tensor", "Operand", "Tensors")

    @property
    def is_saveable(self) -> bool:
        return self.holds_tensors or self.kind.native in ("Like", "ResultLike")


@dataclass(frozen=True)
class Output:
    name: str
    shape: str
    dtype: str
    differentiable: bool


@dataclass(frozen=True)
class Operation:
    identifier: str
    """Its function's name in C++."""
    family: str
    """Its folder in typedtensor/_ops, whose name its rules, kernels and tests share."""
    topic: str
    """Its module in that folder."""
    declared: declare.operation
    parameters: tuple[Parameter, ...]
    annotation: Any
    """Of its result."""

    @property
    def name(self) -> str:
        return self.declared.name or self.identifier

    @property
    def path(self) -> str:
        """The name, without a suffix, of its generated files and its reference page."""
        return f"{self.family}/{self.topic}"

    @property
    def origin(self) -> Origin:
        """The first line of its declaration."""
        return f"typedtensor/_ops/{self.path}.py", self.declared.signature.__code__.co_firstlineno

    def mistake(self, problem: str) -> TypeError:
        return mistake(self.origin, f"{self.identifier} {problem}")

    @property
    def public(self) -> bool:
        return self.declared.name is not None or not self.declared.signature.__name__.startswith(
            "_"
        )

    @property
    def doc(self) -> str:
        return inspect.cleandoc(self.declared.signature.__doc__ or "")

    @property
    def style(self) -> str:
        run = self.declared.run
        if isinstance(run, declare.Kernel):
            return {"read": "Kernel", "overwritten": "Overwrites", "updated": "Updates"}[run.first]
        return "Composite" if isinstance(run, declare.Python) else type(run).__name__

    @property
    def returns(self) -> str:
        if self.declared.results:
            return "Tuple"
        if self.annotation in PLAIN_KINDS:
            return "Number"
        return "List" if self.annotation == kinds.Tensors else "Tensor"

    @property
    def has_in_place(self) -> bool:
        if self.declared.inplace is not None:
            return self.declared.inplace
        return self.only_in_place or self.style == "Elementwise"

    @property
    def only_in_place(self) -> bool:
        return self.identifier.endswith("_") or (self.name[-1] == "_" and self.name[0] != "_")

    @property
    def has_out(self) -> bool:
        any_keyword = any(p.variadic and p.keyword_only for p in self.parameters)
        return self.style != "View" and self.returns in ("Tensor", "Tuple") and not any_keyword

    @property
    def self_index(self) -> int:
        names = [parameter.name for parameter in self.parameters]
        return names.index("input") if "input" in names else 0

    @property
    def implicit_autograd(self) -> bool:
        return self.style == "Composite" and self.declared.gradient is None

    @property
    def gradients(self) -> dict[tuple[str, ...], str]:
        gradient = self.declared.gradient or {}
        if not isinstance(gradient, Mapping):
            gradient = {self.parameters[self.self_index].name: gradient}
        return {names_in(key): text for key, text in gradient.items()}

    @property
    def saves(self) -> dict[tuple[str, ...], tuple[str, ...]]:
        """The tensors to save, by the keys of `gradients`."""
        saves = self.declared.saves
        if isinstance(saves, Mapping):
            return {names_in(key): names_in(saved) for key, saved in saves.items()}
        return dict.fromkeys(self.gradients or [("input",)], names_in(saves)) if saves else {}

    def is_differentiable(self, parameter: Parameter) -> bool:
        if self.implicit_autograd:
            return parameter.holds_tensors
        return any(parameter.name in names for names in self.gradients)

    @property
    def outputs(self) -> list[Output]:
        declared = self.declared
        tensors = [p.name for p in self.parameters if p.holds_tensors]
        everything = f"broadcast({', '.join(tensors)})" if len(tensors) > 1 else "".join(tensors)
        shape = declared.shape or everything or "Shape()"
        return [
            Output(
                part.name, part.shape or shape, part.dtype or declared.dtype, part.differentiable
            )
            for part in declared.results or (declare.Result("result"),)
        ]


def read_parameter(given: inspect.Parameter) -> Parameter:
    annotation = given.annotation
    members = (
        get_args(annotation) if get_origin(annotation) in (Union, UnionType) else (annotation,)
    )
    wanted = [member for member in members if member not in (None, NoneType)]
    if len(wanted) > 1:
        raise TypeError(f"{given}: give each kind of a union a signature of its own")
    choices = None
    if not wanted or get_origin(wanted[0]) is Literal:
        choices = get_args(wanted[0]) if wanted else ()
        native = PLAIN_KINDS[type(choices[0]) if choices else str].native
        literal = f"Literal[{', '.join(map(repr, choices))}]" if choices else ""
        # A choice often comes from a variable of type `str`. The plugin finds a misspelt one.
        kind = kinds.Kind(native, f"{literal} | str" if choices and native == "Text" else literal)
    elif get_origin(wanted[0]) is Annotated:
        kind = get_args(wanted[0])[1]
        choices = kind.item_choices
    else:
        kind = PLAIN_KINDS[wanted[0]]
    return Parameter(
        name=given.name,
        kind=kind,
        optional=len(wanted) < len(members),
        choices=choices,
        keyword_only=given.kind in (given.KEYWORD_ONLY, given.VAR_KEYWORD),
        variadic=given.kind in (given.VAR_POSITIONAL, given.VAR_KEYWORD),
        default=given.default,
    )


def constructor_keywords(
    *,
    names: kinds.ResultNames | None = None,
    dtype: kinds.ResultDType | None = None,
    layout: kinds.ResultLayout | None = None,
    device: kinds.ResultDevice | None = None,
    requires_grad: kinds.RequiresGrad = False,
) -> None:
    """What every constructor takes."""


def copy_keywords(*, memory_format: kinds.MemoryFormat | None = None) -> None:
    """What copies and casts take."""


def read_operation(declared: declare.operation) -> Operation:
    signature = inspect.signature(declared.signature)
    given = list(signature.parameters.values())
    if declared.constructor:
        given += inspect.signature(constructor_keywords, eval_str=True).parameters.values()
    if declared.memory_format or declared.signature.__name__.endswith("_like"):
        given += inspect.signature(copy_keywords, eval_str=True).parameters.values()
    _, family, topic = declared.signature.__module__.split(".")
    operation = Operation(
        identifier=declared.signature.__name__.lstrip("_"),
        family=family,
        topic=topic,
        declared=declared,
        parameters=tuple(map(read_parameter, given)),
        annotation=signature.return_annotation,
    )
    order = [parameter.name for parameter in operation.parameters if parameter.holds_tensors]
    for names in operation.gradients:
        if list(names) != [name for name in order if name in names]:
            raise TypeError(f"{operation.name}: {names} are not its tensors, in their order")
    return operation


def load_operations() -> list[Operation]:
    for path in sorted(FOLDER.glob("*/[a-z]*.py")):
        importlib.import_module(f"{PACKAGE}.{path.parent.name}.{path.stem}")
    operations: dict[str, Operation] = {}
    for operation in map(read_operation, declare.DECLARATIONS):
        if operations.setdefault(operation.identifier, operation) is not operation:
            raise TypeError(f"two declarations are called {operation.identifier}")
    return list(operations.values())
