"""Checks a module's top level and its functions, and gives what was found to mypy."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from mypy import errorcodes, nodes
from mypy.errors import ErrorInfo, Errors
from mypy.nodes import Context, Expression, FuncDef
from mypy.scope import Scope
from mypy.types import Type

from typedtensor.mypy import expressions, functions, notation, overloads, sources, statements
from typedtensor.mypy.facts import Evidence
from typedtensor.mypy.findings import RIGID_SIZES, Findings
from typedtensor.mypy.frames import MAX_FOLLOWED_CALLS, Frame, Program, State
from typedtensor.mypy.passed import Passed
from typedtensor.mypy.values import UNKNOWN, Value

# mypy checks the written-out form itself, where it knows both types.
_MYPY_OWN = (errorcodes.ARG_TYPE, errorcodes.RETURN_VALUE, errorcodes.ASSIGNMENT)

Definition = tuple[FuncDef, Sequence[Expression]]  # with its decorators


def definitions(body: Sequence[nodes.Node]) -> Iterator[Definition]:
    """The functions and methods among some statements, without the functions inside them."""
    for statement in body:
        if isinstance(statement, nodes.ClassDef):
            yield from definitions(list(sources.flattened(statement.defs.body)))
        elif isinstance(statement, nodes.OverloadedFuncDef):
            parts = statement.items if statement.is_property else [statement.impl]
            yield from definitions([part for part in parts if part])
        elif isinstance(statement, nodes.Decorator):
            yield statement.func, statement.original_decorators
        elif isinstance(statement, FuncDef):
            yield statement, ()


@dataclass
class ModuleCheck:
    program: Program
    errors: Errors
    types: Mapping[Expression, Type]
    assigned: dict[Expression, Value] = field(default_factory=dict)

    def everything(self, passed: Passed | None) -> None:
        for definition in self.top_level():
            if passed and passed.spares(definition):
                continue
            quiet = [self.function(*function) for function in definitions([definition])]
            if passed:
                passed.note(definition, all(quiet))
        if passed:
            passed.save()

    def top_level(self) -> Sequence[nodes.Node]:
        """Gives the definitions that can be reached."""
        frame = self._frame(Findings())
        self._guarded(frame, None, lambda: self._run_top_level(frame))
        return frame.nested

    def function(self, function: FuncDef, decorators: Sequence[Expression]) -> bool:
        """Whether the plugin had nothing to say about it."""
        frame = self._frame(Findings())
        return self._guarded(
            frame, function, lambda: self._run_function(frame, function, decorators)
        )

    def _frame(
        self, findings: Findings | None, enclosing: Mapping[str, Value] | None = None
    ) -> Frame:
        evidence = Evidence(rigid=RIGID_SIZES in self.program.options.enabled_error_codes)
        module = self.program.module
        return Frame(
            self.program,
            module,
            evidence,
            findings=findings,
            types=self.types,
            enclosing=enclosing or {},
        )

    def _run_top_level(self, frame: Frame) -> None:
        statements.run_block(frame, frame.module.defs)
        self._run_nested(
            frame, [node for node in frame.nested if isinstance(node, nodes.LambdaExpr)]
        )

    def _run_function(
        self, frame: Frame, function: FuncDef, decorators: Sequence[Expression]
    ) -> None:
        unchecked = any(getattr(d, "fullname", "") == "typing.no_type_check" for d in decorators)
        if unchecked or (function.is_dynamic() and not self.program.options.check_untyped_defs):
            return
        frame.function = function
        if frame.findings:
            frame.findings.overload_lines |= overloads.lines_of(frame, function)
        for decorator in decorators:
            frame.records_gradients = statements.gradient_mode(decorator, frame.records_gradients)
        functions.check(frame)
        self._run_nested(frame, frame.nested)

    def _run_nested(self, outer: Frame, nested: Sequence[nodes.Node]) -> None:
        if not nested:
            return
        enclosing = {**outer.enclosing, **functions.lasting(outer)}

        def inner() -> Frame:
            frame = self._frame(outer.findings, enclosing)
            frame.evidence = outer.evidence
            # It may be defined, or called, only under some condition on the sizes.
            frame.state = State(sizes=outer.state.sizes, known=outer.state.known, guarded=True)
            return frame

        for function, decorators in definitions(nested):
            self._run_function(inner(), function, decorators)
        for node in nested:
            if isinstance(node, nodes.LambdaExpr):
                frame = inner()
                frame.state.variables = {a.variable.name: UNKNOWN for a in node.arguments}
                expressions.evaluate(frame, node.expr())

    def _guarded(self, frame: Frame, function: FuncDef | None, run: Callable[[], None]) -> bool:
        module, options, errors = self.program.module, self.program.options, self.errors
        self.program.calls_left = MAX_FOLLOWED_CALLS
        outer = errors.file, errors.target_module, errors.options, errors.scope
        scope, finished = Scope(), True
        errors.set_file(module.path, module.fullname, options, scope)
        with scope.saved_scope(
            (module.fullname, (function.info or None) if function else None, function)
        ):
            try:
                run()
            except Exception as error:
                if options.raise_exceptions:
                    raise
                message = f"typedtensor could not finish checking this code: {error!r}"
                errors.report(function.line if function else 1, -1, message, severity="note")
                finished = False
            assert frame.findings is not None
            amended = self._amend(frame.findings)
            self._publish(frame.findings)
        errors.set_file(*outer)
        return finished and not amended and not frame.findings.mistakes

    def _amend(self, findings: Findings) -> bool:
        """Corrects mypy's own messages; whether there were any that it may have touched."""
        reported = self.errors.error_info_map.get(self.errors.file, [])
        count = len(reported)
        if findings.instance_tests:
            places = {(node.line, node.column) for node in findings.instance_tests}
            reported[:] = [info for info in reported if not _refuses_hint(info, places)]
        if lines := findings.overload_lines:
            code = errorcodes.OVERLOAD_CANNOT_MATCH
            reported[:] = [info for info in reported if info.code != code or info.line not in lines]
        if findings.stale_lines:
            reported[:] = [info for info in reported if not _is_stale(info, findings.stale_lines)]
        if findings.revealed:
            _reword_reveals(reported, findings.revealed)
        return len(reported) != count or bool(findings.revealed)

    def _publish(self, findings: Findings) -> None:
        self.assigned |= findings.assigned
        if not findings.mistakes:
            return
        reported = self.errors.error_info_map.get(self.errors.file, [])
        taken = {
            info.line
            for info in reported
            if (info.code in _MYPY_OWN and "Tensor[" in info.message)
            or " to unpack" in info.message
        }
        seen: set[Context] = set()
        for finding in findings.mistakes:
            node = finding.node
            lines = range(node.line, (node.end_line or node.line) + 1)
            if isinstance(node, FuncDef):
                lines = lines[:1]
            if node in seen or not taken.isdisjoint(lines):
                continue
            seen.add(node)
            for severity, text in (("error", finding.message), ("note", finding.note)):
                if text:
                    self.errors.report(
                        node.line,
                        node.column,
                        text,
                        finding.code,
                        severity=severity,
                        origin_span=lines,
                        end_line=lines[-1],
                        end_column=None if isinstance(node, FuncDef) else node.end_column,
                    )


def _refuses_hint(info: ErrorInfo, places: set[tuple[int, int]]) -> bool:
    return (info.line, info.column) in places and info.message.startswith("Parameterized generics")


def _is_stale(info: ErrorInfo, lines: set[int]) -> bool:
    """After `x = x.T`, mypy still credits `x` with the written-out type that it had before."""
    about_tensors = info.code in _MYPY_OWN and info.message.count('"Tensor[') > 1
    return about_tensors and info.line in lines


def _reword_reveals(reported: list[ErrorInfo], revealed: Mapping[Expression, Value]) -> None:
    values = {(node.line, node.column): value for node, value in revealed.items()}
    for info in reported:
        value = values.get((info.line, info.column))
        if info.message.startswith("Revealed type is") and (text := notation.value_text(value)):
            if "Tensor" in text or '"' in text:
                info.message = f"Revealed type is {text}"
            elif info.message.endswith(('"int"', '"tuple[int, ...]"')):
                info.message += f" = {text.removeprefix('int = ')}"
