"""The interpreter's state during one run, and the frame of each call within it."""

from __future__ import annotations

import ast
from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, NamedTuple

from typedtensor._static import Shape
from typedtensor.checker.diagnostics import Diagnostic, Place
from typedtensor.checker.sizes import symbolic
from typedtensor.checker.sizes.facts import NO_EQUATIONS, Equations, Evidence
from typedtensor.checker.sizes.symbolic import Size
from typedtensor.checker.source.annotations import Type
from typedtensor.checker.source.scans import Definition
from typedtensor.checker.values.heap import ABSENT, Cells, Heap
from typedtensor.checker.values.kinds import Call, Class, Dict, Function, Items, List, Object, Value

if TYPE_CHECKING:
    from typedtensor.checker.interpreter.scopes import Scope
    from typedtensor.checker.interpreter.world import World
    from typedtensor.checker.observations import Observations


class Raised(Exception):
    """The program raises here, on every path that gets here."""

    def __init__(self, name: str = "") -> None:
        self.name = name  # of the exception's class, if it is known


class TooMuch(Exception):
    """The run has passed a limit."""


class Finding(NamedTuple):
    diagnostic: Diagnostic
    conditions: int  # as `Machine.conditions` was
    # The hinted function that it lies in, if it is reported at a call of that function.
    inside: Function | None = None


class Path(NamedTuple):
    """One way to get somewhere: what it wrote, what it learned, and the value that it gave."""

    cells: Cells
    known: Equations
    time: int
    value: Value = None


class Exits:
    """The paths that have jumped to the end of a function, or of a loop or its body."""

    def __init__(self, heap: Heap) -> None:
        self.mark = heap.here()
        self.paths: list[Path] = []


class Frame:
    """One run of a function or of a module's top level."""

    is_hinted = False
    result_type: Type = None  # what each `return` is checked against
    sizes: Mapping[str, Shape] = {}  # the variables of the shape strings in scope
    owner = ""  # of the function's size variables, if it is being checked on its own
    declared: Mapping[str, Type] = {}  # locals that were annotated with no value
    outer: Mapping[str, Scope] = {}  # the homes of `global` and `nonlocal` names
    yielded: List | None = None
    breaks: Exits | None = None
    continues: Exits | None = None
    counting_limit: int | None = None  # the step at which loops over ranges stop being unrolled
    forks = 0  # how many undecided branches of this frame are open
    result: Value = None
    statement: ast.stmt | None = None
    unbound_results: dict[str, set[object]]  # the sizes that each `return` gave such a variable
    nested: Mapping[ast.AST, Value] = {}  # the functions and classes that it has defined

    def __init__(self, m: Machine, scope: Scope, function: Function | None = None) -> None:
        self.scope, self.module, self.function = scope, scope.module, function
        self.caller: Frame | None = getattr(m, "frame", None)
        self.depth: int = self.caller.depth + 1 if self.caller else 0
        self.distance = 0  # from the outermost frame, in calls of functions that are not small
        self.node: ast.AST | None = function.node if function else None  # what is being run
        self.returns = Exits(m.heap)
        self.jumps_before, self.conditions_before = m.jumps, m.conditions
        self.arguments: Mapping[str, Value] = {}
        # The nearest frame that runs the user's own code, as opposed to a library's.
        self.user: Frame = self
        if self.caller and not m.is_own(self):
            self.user = self.caller.user

    @property
    def place(self) -> Place:
        return Place(self.module, self.node)

    def stack(self) -> list[Frame]:
        """The frames from the outermost to this one."""
        return [*self.caller.stack(), self] if self.caller else [self]


class Machine(ABC):
    """Expressions hold calls, which run statements, which hold expressions. That recursion goes
    through the abstract methods here, which `wiring.Interpreter` fills in, so that the modules
    need not import each other.
    """

    frame: Frame

    def __init__(self, world: World, scope: Scope, budget: int, strict: bool = False) -> None:
        self.world, self.heap = world, Heap()
        self.home = scope.module
        self.package = scope.module.name.partition(".")[0]
        self.jumps = 0  # the `return`, `break` and `continue` that have yet to land
        self.conditions = 0  # how many undecided conditions that may relate sizes are open
        self.frame = Frame(self, scope)
        self.evidence = Evidence(strict)
        self.known = NO_EQUATIONS
        self.guarded = False  # an undecided condition on the way here may relate sizes
        self.muted = 0  # while it is not zero, a mistake is not proved and so not reported
        self.mistakes = 0  # counts those too
        self.memo: dict[object, tuple[object, Value, int]] = {}  # see `memo`
        # The user's operations that have passed with nothing but real sizes.
        self.passed: set[ast.AST | None] = set()
        self.findings: list[Finding] = []
        self.observations: Observations | None = None
        self.revealed: Observations | None = None  # takes the values of `reveal_type`
        self.observes_calls = True  # whether the functions that it follows are "called in sight"
        self.main: Scope | None = None  # the globals, if a module's top level is being run
        # Whether gradients are recorded ("gradient"), the default "device", and libraries' own.
        self.modes: Mapping[str, Value] = {"gradient": True}
        self.assigned = Dict(self.heap, {})  # attributes set on unknown objects, by their path
        self.numpy_floats: set[Value] = set()  # constants that may be `numpy.float64`
        self.surprises = 0  # counts the steps that may have raised an exception
        # Past the budget, calls are not followed and loops are not unrolled.
        self.steps, self.budget = 0, budget
        self.model_budget = 0  # what the budget rises to when a layer is built
        # Set where the arguments are symbols and no hint says more. Little can be proved far from
        # such code, so only the calls near it are followed.
        self.stays_near = False
        self.digressions = 0

    @abstractmethod
    def evaluate(self, node: ast.expr) -> Value:
        """An expression's value."""

    @abstractmethod
    def decide(self, node: ast.expr) -> bool | None:
        """Whether a condition holds; None if that is not known."""

    @abstractmethod
    def run(self, statement: ast.stmt) -> bool:
        """Runs a statement, and says whether the next one may be reached."""

    @abstractmethod
    def run_block(self, body: Sequence[ast.stmt]) -> bool:
        """As `run`, for several statements in turn."""

    @abstractmethod
    def define(self, statement: Definition | ast.ClassDef, scope: Scope) -> None:
        """Runs a `def` or a `class` statement."""

    @abstractmethod
    def call(self, callee: Value, given: Call) -> Value:
        """Calls anything that can be called."""

    @abstractmethod
    def load(self, value: Value, name: str) -> Value:
        """An attribute, or an `Unknown` if there is none."""

    @abstractmethod
    def find(self, value: Value, name: str) -> Value:
        """An attribute, or `ABSENT` if there is none."""

    @abstractmethod
    def find_plainly(self, instance: Object, name: str) -> Value:
        """As `find`, but without the class's own `__getattribute__`."""

    @abstractmethod
    def store_plainly(self, instance: Object, name: str, value: Value) -> None:
        """Sets an attribute without the class's own `__setattr__`."""

    @abstractmethod
    def items_of(self, value: Value) -> Items:
        """What iterating over a value gives."""

    @abstractmethod
    def instance_of(self, cls: Class, path: str) -> Value:
        """What a variable that is annotated with this class holds."""

    def attempt(self, callee: Value, given: Call) -> Value:
        """The result of a call, or `ABSENT` if it is sure to raise."""
        frame = self.frame
        try:
            return self.call(callee, given)
        except Raised:
            self.frame = frame
            return ABSENT

    def is_own(self, frame: Frame) -> bool:
        module = frame.module
        if module.dialect is not None:
            return False
        return not module.is_installed or module.name.partition(".")[0] == self.package

    @property
    def is_interrupted(self) -> bool:
        """Nothing that it makes from then on may be kept."""
        return self.budget < 0

    @property
    def place(self) -> Place:
        """Where the user's code is."""
        user = self.frame.user
        return Place(user.module, user.node)

    def compare(self, a: Size, b: Size, promised: bool = False) -> bool | None:
        """Whether two sizes are equal; False is a proved mistake wherever they must be."""
        if type(a) is int and type(b) is int:
            return a == b
        return self.evidence.compare(a, b, self.known, self.guarded, promised)

    def learn(self, a: Size, b: Size) -> None:
        self.known = self.known.including(a, b)

    def value_of(self, size: Size) -> int | None:
        """The constant that a size is known to be on this path."""
        reduced = size if type(size) is int else self.known.reduce(size)
        return reduced if isinstance(reduced, int) else None

    def difference(self, a: Size, b: Size) -> int | None:
        return self.value_of(symbolic.add(a, b, -1))

    @contextmanager
    def silenced(self) -> Iterator[None]:
        observations, self.observations = self.observations, None
        self.muted += 1
        try:
            yield
        finally:
            self.muted -= 1
            self.observations = observations
