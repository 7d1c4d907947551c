"""The interpreter's state: of the check of a module, of a function, and of a path through it."""

from __future__ import annotations

import functools
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from mypy.errorcodes import ErrorCode
from mypy.nodes import (
    ClassDef,
    Context,
    Decorator,
    Expression,
    FuncDef,
    MypyFile,
    Node,
    SymbolNode,
    TypeInfo,
)
from mypy.options import Options
from mypy.types import Type

from typedtensor._hints import symbolic
from typedtensor._hints.symbolic import Size
from typedtensor._static import record
from typedtensor.mypy import sources
from typedtensor.mypy.facts import NO_EQUATIONS, Equations, Evidence
from typedtensor.mypy.findings import Finding, Findings
from typedtensor.mypy.hints import TENSOR
from typedtensor.mypy.values import (
    UNKNOWN,
    Choice,
    Dims,
    Items,
    Object,
    Table,
    Value,
    join,
    join_names,
)

MAX_FOLLOWED_CALLS = 2000  # from one function
MAX_CALL_DEPTH = 12


@record
class Blueprint:
    """What a constructor leaves behind when its arguments are symbols."""

    attributes: Mapping[str, Value]
    known: Equations = NO_EQUATIONS
    trusted: Equations = NO_EQUATIONS


@record
class Library:
    """What has been read of our own layers, which holds for every module that uses them."""

    patterns: dict[object, Object | None] = field(default_factory=dict)  # by class and arguments
    changing: dict[TypeInfo, set[str] | None] = field(default_factory=dict)


class Program:
    """Looks things up for the check of one module, and notes which modules that check relies on."""

    def __init__(
        self, module: MypyFile, modules: Mapping[str, MypyFile], options: Options, library: Library
    ) -> None:
        self.module, self.modules, self.options, self.library = module, modules, options, library
        self.consulted: set[str] = set()
        self.globals: dict[str, Mapping[str, Value]] = {}
        self.changing: dict[TypeInfo, set[str] | None] = {}
        self.blueprints: dict[tuple[TypeInfo, str], Blueprint] = {}
        self.calls_left = MAX_FOLLOWED_CALLS
        self.member = functools.cache(self._member)
        self.body_of = functools.cache(self._body_of)
        self.names_in = functools.cache(sources.names_in)
        self.changed_attributes = functools.cache(sources.changed_attributes)

    @functools.cached_property
    def set_from_outside(self) -> set[str]:
        return sources.attributes_set_from_outside(self.module.defs)

    @functools.cached_property
    def tensor_class(self) -> TypeInfo:
        module, _, name = TENSOR.rpartition(".")
        info = self.modules[module].names[name].node
        assert isinstance(info, TypeInfo)
        return info

    def source(self, name: str) -> sources.Source | None:
        if name == self.module.fullname:
            return sources.Source(self.module.defs)
        if (module := self.modules.get(name)) is None:
            return None
        sources.add_stamp(module, self.modules)
        self.consulted.add(name)
        return sources.source_of(module, self.options)

    def _member(self, info: TypeInfo, name: str) -> SymbolNode | None:
        for base in info.mro:
            self.consulted.add(base.module_name)
            if name in base.names:
                return base.names[name].node
        return None

    def home_of(self, function: FuncDef) -> str:
        if function.info:
            return function.info.module_name
        return function.fullname.rpartition(".")[0] or self.module.fullname

    def _body_of(self, function: FuncDef) -> FuncDef | None:
        home = self.home_of(function)
        found = function if home == self.module.fullname else self._parsed(home, function.fullname)
        return found if isinstance(found, FuncDef) and found.line >= 0 else None

    def is_mapped(self, function: Decorator) -> bool:
        home = self.home_of(function.func)
        if home == self.module.fullname:
            return sources.adds_axes(function)
        source = None if sources.is_ours(home) else self.source(home)
        return source is not None and function.name in source.mapped

    def class_body_of(self, info: TypeInfo) -> ClassDef | None:
        own = info.module_name == self.module.fullname
        found = info.defn if own else self._parsed(info.module_name, info.fullname)
        return found if isinstance(found, ClassDef) else None

    def _parsed(self, home: str, fullname: str) -> FuncDef | ClassDef | None:
        source = self.source(home)
        return source.definitions.get(fullname[len(home) + 1 :]) if source else None


@dataclass
class State:
    variables: dict[str, Value] = field(default_factory=dict)
    sizes: Mapping[str, Dims] = field(default_factory=dict)  # the variables of shape strings
    known: Equations = NO_EQUATIONS
    conditions: int = 0  # undecided ones on the way here
    guarded: bool = False  # one of those may relate sizes in a way that was not understood
    moved: bool = False  # modules made here may since have been moved, cast or frozen
    before_split: tuple[int, bool] | None = None  # `conditions` and `guarded` where paths parted

    def copy(self) -> State:
        copy = object.__new__(State)  # several times quicker than `replace`
        vars(copy).update(vars(self), variables=dict(self.variables))
        return copy

    def common_size(self, other: State, a: Size, b: Size) -> Size | None:
        """A size that is `a` on this path and `b` on the other."""
        return a if other.known.imply(a, b) else b if self.known.imply(a, b) else None

    def merged(self, other: State) -> State:
        def common(a: Size, b: Size) -> Size | None:
            return self.common_size(other, a, b)

        return State(
            join_names(self.variables, other.variables, common),
            {name: dims for name, dims in self.sizes.items() if other.sizes.get(name) == dims},
            self.known.shared_with(other.known),
            min(self.conditions, other.conditions),
            self.guarded and other.guarded,
            self.moved or other.moved,
        )


def merge(states: Sequence[State]) -> State:
    merged = states[0]
    for state in states[1:]:
        merged = merged.merged(state)
    return merged


@dataclass
class Loop:
    breaks: list[State] = field(default_factory=list)
    continues: list[State] = field(default_factory=list)


@dataclass(eq=False, slots=True)
class Frame:
    """One run of a function or a module: the one being checked, or one that a call has led into."""

    program: Program
    module: MypyFile
    evidence: Evidence
    state: State = field(default_factory=State)
    function: FuncDef | None = None  # as mypy knows it; the body may come from a second parse
    findings: Findings | None = None  # None where mistakes are somebody else's to report
    site: Context | None = None  # in our own library's code, the user's call that led there
    callers: tuple[FuncDef, ...] = ()
    types: Mapping[Expression, Type] = field(default_factory=dict)
    enclosing: Mapping[str, Value] = field(default_factory=dict)
    arguments: Mapping[str, Value] = field(default_factory=dict)
    owner: str = ""  # of the function's size variables; empty where they have no scope
    building: bool = False
    records_gradients: bool | None = True
    default_device: Choice | None = None  # inside `with tt.device(...)`

    exits: list[tuple[Value, State]] = field(default_factory=list)
    loops: list[Loop] = field(default_factory=list)
    jumps: int = 0
    asserting: bool = False
    unbound_results: dict[str, set[object]] = field(default_factory=dict)
    declared: dict[str, Type] = field(default_factory=dict)  # `y: Float[...]` with no value
    history: dict[str, Value] = field(default_factory=dict)  # all that each variable has been
    reassigned: set[str] = field(default_factory=set)
    nested: list[Node] = field(default_factory=list)
    captured: set[str] = field(default_factory=set)  # read by a nested function
    shared: set[str] = field(default_factory=set)  # assigned by a nested function

    @property
    def is_followed(self) -> bool:
        return bool(self.callers)

    @property
    def is_in_library(self) -> bool:
        return bool(self.callers) and sources.is_ours(self.callers[-1].fullname)

    def bind(self, name: str, value: Value) -> None:
        if name in self.shared or (name in self.captured and _is_mutable(value)):
            value = UNKNOWN
        self.state.variables[name] = value
        if name in self.history and not (isinstance(value, Object) and value.building):
            self.reassigned.add(name)
            value = join(self.history[name], value)
        self.history[name] = value

    def capture(self, names: set[str], assigned: set[str]) -> None:
        self.captured |= names
        self.shared |= assigned
        for name in names & self.state.variables.keys():
            self.bind(name, self.state.variables[name])

    def compare(self, a: Size, b: Size, promised: bool = False) -> bool | None:
        return self.evidence.compare(a, b, self.state.known, self.state.guarded, promised)

    def learn(self, a: Size, b: Size) -> None:
        if not symbolic.is_opaque(symbolic.add(a, b, -1)):
            self.state.known = self.state.known.including(a, b)

    def report(self, node: Context, message: str, code: ErrorCode, note: str = "") -> None:
        if self.findings is not None and not (self.site and self.state.conditions):
            finding = Finding(self.site or node, message, code, note, self.state.conditions)
            self.findings.mistakes.append(finding)

    def silenced(self) -> _Silence:
        return _Silence(self, self.findings)


@record
class _Silence:
    """Several times quicker than a `contextmanager`."""

    frame: Frame
    findings: Findings | None

    def __enter__(self) -> None:
        self.frame.findings = None

    def __exit__(self, *error: object) -> None:
        self.frame.findings = self.findings


@record
class Call:
    node: Context
    args: tuple[Value, ...] = ()
    keywords: Mapping[str, Value] = field(default_factory=dict)
    more_keywords: bool = False  # a `**mapping` whose keys are not known
    target: Expression | None = None  # where the receiver is kept, if the call changes it

    def changing(self, target: Expression | None) -> Call:
        return Call(self.node, self.args, self.keywords, self.more_keywords, target)

    def on(self, receiver: Value) -> Call:
        args = self.args if receiver is None else (receiver, *self.args)
        return Call(self.node, args, self.keywords, self.more_keywords, self.target)

    def argument(self, position: int, name: str, default: Value = None) -> Value:
        if not Items(self.args[: position + 1]).counted:
            return UNKNOWN
        if position < len(self.args):
            return self.args[position]
        return self.keywords.get(name, UNKNOWN if self.more_keywords else default)


def _is_mutable(value: Value) -> bool:
    return isinstance(value, Table) or (isinstance(value, Items) and value.mutable)
