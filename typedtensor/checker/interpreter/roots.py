"""Checks a module: its top level as a program, and then each of its functions on its own."""

from __future__ import annotations

import ast
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import NamedTuple

from typedtensor.checker.diagnostics import LIMIT, SHAPE, Diagnostic, Place, Switches
from typedtensor.checker.interpreter import (
    class_facts,
    contracts,
    functions,
    havoc,
    instances,
    names,
    promises,
    scopes,
    signatures,
)
from typedtensor.checker.interpreter.machine import Finding, Frame, Machine, Raised, TooMuch
from typedtensor.checker.interpreter.scopes import LazyScope, Scope, globals_of
from typedtensor.checker.interpreter.wiring import Interpreter
from typedtensor.checker.interpreter.world import LIBRARIES, World
from typedtensor.checker.observations import Observations
from typedtensor.checker.sizes.symbolic import Origin
from typedtensor.checker.source import scans
from typedtensor.checker.source.annotations import is_hinted
from typedtensor.checker.source.modules import Module
from typedtensor.checker.values.heap import ABSENT, STATIC
from typedtensor.checker.values.kinds import UNKNOWN, Array, Call, Class, Function, Object, Value

# In steps, which are statements and calls. A function that makes arrays of its own may well run a
# whole model on them. For any other, what lies many calls away is checked where it is defined.
PROGRAM_BUDGET = 400_000
_MAKERS = r"\.(?:rand|zeros|ones|empty|full|arange|tensor)"
_MAKES_TENSORS = re.compile(rf"\b(?:torch|tt|typedtensor){_MAKERS}|Loader\(")
# Most NumPy code makes arrays, so it gets the larger budget only once it builds a layer.
_MAKES_ARRAYS = re.compile(rf"\b(?:np|numpy){_MAKERS}")
_GRADIENT_MODES = {"no_grad": False, "inference_mode": False, "enable_grad": True}


class Interrupt:
    """Lets another thread end a check early, by taking its budget. The verdict is then void."""

    def __init__(self) -> None:
        self.is_set = False
        self.running: Machine | None = None

    def set(self) -> None:
        self.is_set = True
        if running := self.running:
            running.budget = -1

    def watch(self, m: Machine) -> None:
        self.running = m
        if self.is_set:
            m.budget = -1


def parts_of(body: Iterable[ast.stmt], prefix: str = "") -> Iterator[tuple[str, ast.stmt]]:
    """What is checked apart from the top level: functions, methods, and classes with no methods."""
    for statement in scans.flattened(body):
        if isinstance(statement, scans.DEFINITIONS):
            yield prefix + statement.name, statement
        elif isinstance(statement, ast.ClassDef):
            inner = list(parts_of(statement.body, f"{statement.name}."))
            yield from inner or [(statement.name, statement)]


class CheckOptions(NamedTuple):
    switches: Switches = Switches()
    observations: Observations | None = None
    raises: bool = False  # lets the checker's own faults through, for its tests
    part: ast.AST | None = None  # the module's tree for its top level, or one of `parts_of` it
    interrupt: Interrupt | None = None


class ModuleCheck:
    def __init__(self, world: World, module: Module, settings: CheckOptions) -> None:
        self.world, self.module, self.settings = world, module, settings
        self.findings: list[Finding] = []
        self.passed: set[ast.AST | None] = set()  # as the top level left it
        self.revealed = Observations()

    def everything(self) -> None:
        scope = globals_of(self.module)
        m = self._machine(Scope(STATIC, self.module, scope), PROGRAM_BUDGET)
        m.main = m.frame.scope
        m.main.heap, m.main.is_local = m.heap, False
        if self.settings.part in (None, self.module.tree):
            self._guarded(m, None, lambda: m.run_block(self.module.tree.body))
        lambdas = [Function(node, scope) for node in m.frame.nested if isinstance(node, ast.Lambda)]
        m.heap.close()
        for function in (*self._functions_in(m, scope), *lambdas):
            self.function(function)

    def functions(self) -> list[Function]:
        """The functions and methods, as other code finds them."""
        scope = globals_of(self.module)
        m = self._machine(Scope(STATIC, self.module, scope), PROGRAM_BUDGET)
        return list(self._functions_in(m, scope))

    def function(self, function: Function, outer: Machine | None = None) -> None:
        """Checks it for all the arguments that its signature admits."""
        node = function.node
        marks = (
            set()
            if isinstance(node, ast.Lambda)
            else set(map(scans.last_name, node.decorator_list))
        )
        if "no_type_check" in marks:
            return
        text = self.module.segment(node) if function.cls is None else ""
        budget = PROGRAM_BUDGET if _MAKES_TENSORS.search(text) else instances.BUDGET
        m = self._machine(scopes.beside(function), budget)
        m.model_budget = PROGRAM_BUDGET if _MAKES_ARRAYS.search(text) else budget
        if outer is not None:
            # It may be defined, or called, only under some condition on the sizes.
            m.evidence, m.known, m.guarded = outer.evidence, outer.known, True
        for mark in marks & _GRADIENT_MODES.keys():
            m.modes = {**m.modes, "gradient": _GRADIENT_MODES[mark]}
        if "autocast" in marks:
            m.modes = {**m.modes, "autocast": UNKNOWN}
        self._guarded(
            m, node, lambda: self._run(m, function, marks, outer.frame.sizes if outer else {})
        )
        self._nested(m)
        m.heap.close()

    def _run(
        self, m: Machine, function: Function, marks: set[str], sizes: Mapping[str, object]
    ) -> None:
        signature, cls = signatures.signature_of(m, function), function.cls
        self._check_hints(m, signatures.annotations_of(function).values())
        m.evidence.strict |= signature.is_hinted
        m.stays_near = not m.evidence.strict and m.model_budget != PROGRAM_BUDGET
        if m.stays_near and m.observations is None and not self._may_fail(function):
            return
        m.observes_calls = signature.is_hinted or m.model_budget == PROGRAM_BUDGET
        owner, receiver = f"{self.module.name}.{function.name}:{function.node.lineno}", ABSENT
        if cls is not None and "staticmethod" not in marks:
            receiver = (
                UNKNOWN
                if "classmethod" in marks or function.name == "__new__"
                else self._self(m, cls, function)
            )
            if isinstance(receiver, Object) and function.name == "__init__":
                owner = (
                    receiver.owner
                )  # its symbols are those by which the methods know the instance
        bindings = promises.Bindings(m, sizes, origin=Origin.DECLARED, owner=owner)  # type: ignore[arg-type]
        m.frame.node = function.node
        if isinstance(receiver, Object) and signature.is_hinted:
            bindings.sizes |= contracts.given_sizes(m, function, signature, {"": receiver})
        arguments = instances.parameter_values(m, function, bindings, receiver)
        if signature.is_hinted:
            bindings.sizes |= contracts.given_sizes(m, function, signature, arguments)
        scope = Scope(m.heap, self.module, function.scope)
        scope.variables.update(arguments)
        del m.frame
        m.frame = frame = Frame(m, scope, function)
        frame.arguments, frame.sizes, frame.owner, frame.unbound_results = (
            arguments,
            bindings.sizes,
            owner,
            {},
        )
        frame.result_type = signature.result if is_hinted(signature.result) else None
        m.evidence.shapes.update(v.type.shape for v in arguments.values() if isinstance(v, Array))
        if m.observations is not None:
            m.observations.note_arguments(m, function, arguments)
        if "overload" not in marks:
            functions.run_body(m, function)
            contracts.report_misnamed_results(m, function)
        if isinstance(receiver, Object) and function.name == "__init__" and not m.evidence.strict:
            instances.keep(m, receiver)

    def _may_fail(self, function: Function) -> bool:
        """Code that is given nothing but symbols, and names no array, shows no mistake."""
        spec = function.node.args
        takes_nothing = not (spec.posonlyargs or spec.args or spec.kwonlyargs or spec.kwarg)
        is_layer = function.cls is not None and class_facts.is_module(function.cls)
        uses_layers = is_layer and function.name not in scans.CONSTRUCTORS
        mentions_arrays = scans.mentions_arrays(self.module, function.node)
        return takes_nothing or uses_layers or mentions_arrays or self._calls_library(function)

    def _calls_library(self, function: Function) -> bool:
        """Whether it calls a name that the module imports from an array library."""
        bindings = globals_of(self.module).bindings
        called = set(re.findall(r"(?<![\w.])(\w+)[.(]", self.module.segment(function.node)))
        for statement in (s for name in called & bindings.keys() for s in bindings[name]):
            if isinstance(statement, (ast.Import, ast.ImportFrom)):
                home = getattr(statement, "module", None) or statement.names[0].name
                if home.partition(".")[0] in LIBRARIES:
                    return True
        return False

    def _self(self, m: Machine, cls: Class, function: Function) -> Value:
        if function.name in scans.CONSTRUCTORS and not any(base.make for base in cls.mro):
            instance = instances.under_construction(m, cls)
            if function.name == "__post_init__":
                instances.with_fields(m, instance)
            return instance
        value, m.known, m.evidence.trusted = instances.any_instance(m, cls)
        return value

    def _nested(self, m: Machine) -> None:
        """A nested function may run at any time, so it sees only what is assigned once."""
        frame = m.frame
        if (
            not frame.nested
            or frame.function is None
            or isinstance(frame.function.node, ast.Lambda)
        ):
            return
        node, variables = frame.function.node, frame.scope.variables
        bound = scans.bindings_in(node.body)
        shared = scans.outer_names(self.module, node)
        for name in variables:
            if len(bound.get(name, ())) + (name in frame.arguments) > 1 or name in shared:
                variables[name] = UNKNOWN
        for inner in frame.nested.values():
            if isinstance(inner, Function):
                havoc.escape(m, Call((inner,)))
                self.function(inner, m)
            elif isinstance(inner, Class) and inner.body is not None:
                for method in self._functions_in(m, inner.body):
                    self.function(method, m)

    def _functions_in(self, m: Machine, scope: LazyScope) -> Iterator[Function]:
        part = None if m.frame.function else self.settings.part  # a local class goes with its part
        for statement in scans.flattened(scope.body):
            if part and not scans.spans(statement, getattr(part, "lineno", 0)):
                continue
            if isinstance(statement, scans.DEFINITIONS):
                yield Function(statement, scope)
            elif isinstance(statement, ast.ClassDef):
                yield from self._methods_of(m, scope, statement)

    def _methods_of(self, m: Machine, scope: LazyScope, node: ast.ClassDef) -> Iterator[Function]:
        found: list[Value] = []
        self._guarded(m, node, lambda: found.append(names.bound_by(m, scope, node, node.name)))
        cls = found[0] if found else None
        if isinstance(cls, Class) and cls.traits.get("node") is node and cls.body:
            inner = self._machine(Scope(STATIC, self.module, cls.body), instances.BUDGET)
            declared = [s.annotation for s in node.body if isinstance(s, ast.AnnAssign)]
            self._guarded(inner, node, lambda: self._check_hints(inner, declared))
            yield from self._functions_in(m, cls.body)

    def _check_hints(self, m: Machine, nodes: Iterable[ast.expr]) -> None:
        """Reads annotations again where that reports a malformed shape string."""
        for node in nodes:
            if re.search("[\"']", self.module.segment(node)):
                signatures.read(m, node)

    def _machine(self, scope: Scope, budget: int) -> Machine:
        m = Interpreter(self.world, scope, budget, self.module.may_have_hints)
        m.evidence.rigid = self.settings.switches.rigid
        if self.settings.switches.promotes:
            m.modes = {**m.modes, "promotion": True}
        m.observations, m.revealed = self.settings.observations, self.revealed
        return m

    def _guarded(self, m: Machine, node: ast.AST | None, run: Callable[[], object]) -> None:
        problem = ""
        if self.settings.interrupt:
            self.settings.interrupt.watch(m)
        try:
            run()
        except Raised:
            pass
        except TooMuch:
            problem = "it takes too many steps"
        except RecursionError:
            problem = "it is nested too deeply"
        except Exception as error:
            if self.settings.raises:
                raise
            problem = f"the checker failed with {error!r}; please report this"
        m.frame = m.frame.stack()[0]
        if m.stays_near:
            # A call in sight got past it, so something outside the function sets it right.
            passed = {Place(self.module, node).location for node in self.passed if m.findings}
            m.findings = [
                f
                for f in m.findings
                if f.diagnostic.code != SHAPE or f.diagnostic.location not in passed
            ]
        elif m.main is not None:
            self.passed = m.passed
        self.findings += m.findings
        m.findings = []
        if problem:
            location = Place(self.module, node or m.frame.statement).location
            note = Diagnostic(
                location, LIMIT, f"the rest of this code was not checked: {problem}", "note"
            )
            self.findings.append(Finding(note, 0))
