"""Runs statements. Each handler says whether the code after the statement is reached."""

from __future__ import annotations

import ast
from collections.abc import Callable, Sequence
from typing import Any

from typedtensor import _errors
from typedtensor._static import Choice
from typedtensor.checker import diagnostics
from typedtensor.checker.interpreter import (
    assignment,
    branching,
    conditions,
    contracts,
    definitions,
    loops,
    names,
    reporting,
)
from typedtensor.checker.interpreter.branching import JUMPED
from typedtensor.checker.interpreter.machine import Machine, Path, Raised, TooMuch
from typedtensor.checker.interpreter.scopes import Scope, globals_of
from typedtensor.checker.source import scans
from typedtensor.checker.values import notation
from typedtensor.checker.values.heap import ABSENT
from typedtensor.checker.values.kinds import (
    EXPECTS_FAILURE,
    UNKNOWN,
    Array,
    Call,
    Mode,
    Object,
    Value,
    is_size,
    is_tuple,
    options_of,
)

_STRAIGHT = (ast.Assign, ast.AnnAssign, ast.AugAssign, ast.Expr, ast.Return)
# A handler for one of these may be there because the author expects an operation to fail.
_OF_OPERATIONS = frozenset(
    ("", "Exception", "BaseException", "RuntimeError", "ValueError", "TypeError", "IndexError")
) | {"AssertionError", *_errors.__all__}
_CATCH_ALL = frozenset(("", "Exception", "BaseException", "LookupError"))


def run(m: Machine, statement: ast.stmt) -> bool:
    m.steps += 1
    if m.steps > 4 * m.budget:
        raise TooMuch
    m.frame.statement = statement
    return _HANDLERS.get(type(statement), _type_alias)(m, statement) is not False


def run_block(m: Machine, body: Sequence[ast.stmt]) -> bool:
    frame = m.frame
    for position, statement in enumerate(body):
        if type(statement) is ast.If:
            m.steps += 1
            frame.statement = statement
        try:
            goes_on = (
                _if(m, statement, body[position + 1 :])
                if type(statement) is ast.If
                else run(m, statement)
            )
        except Raised:
            if frame.depth or frame.forks or type(statement) is ast.Raise:
                raise
            # Nothing would run after this, but the rest of the code is worth checking too.
            m.frame, goes_on = frame, True
            for name in scans.names_bound(statement):
                assignment.bind(m, name, UNKNOWN)
        if not goes_on:
            return False
    return True


def arm(m: Machine, body: Sequence[ast.stmt]) -> branching.Arm:
    return lambda: None if run_block(m, body) else JUMPED


def _if(m: Machine, statement: ast.If, following: Sequence[ast.stmt]) -> bool:
    test = conditions.test(m, statement.test)
    if test.answer is not None:
        chosen = statement.body if test.answer else statement.orelse
        if chosen and type(chosen[0]) is ast.Raise and m.frame.depth:
            _report_refusal(m, statement.test)
        return run_block(m, chosen)
    paths = branching.explore(
        m, test.arms(arm(m, statement.body), arm(m, statement.orelse)), test.harmless
    )
    if len(paths) > 1 and m.evidence.strict and not m.frame.depth and _is_flag(statement.test):
        _look_ahead(m, paths, following)
    return branching.merge(m, paths) is not JUMPED


def _is_flag(node: ast.expr) -> bool:
    """Whether a condition is one that can go either way, whatever the sizes are."""
    while isinstance(node, ast.UnaryOp):
        node = node.operand
    if isinstance(node, ast.Compare) and isinstance(node.ops[0], (ast.Is, ast.IsNot)):
        node = node.left
    return isinstance(node, (ast.Name, ast.Attribute))


def _look_ahead(m: Machine, paths: Sequence[Path], following: Sequence[ast.stmt]) -> None:
    """Checks the next lines with the shapes that one branch assigned, which the join will lose."""
    frame = m.frame
    count = next(
        (i for i, s in enumerate(following) if not isinstance(s, _STRAIGHT)), len(following)
    )

    def is_lost(place: tuple[int, str], value: Value) -> bool:
        before = frame.scope.variables.get(place[1])
        others = (path.cells[place][3] if place in path.cells else before for path in paths)
        return (
            isinstance(value, Array)
            and not any(value is option for option in options_of(before))
            and any(isinstance(o, Array) and o.type.shape != value.type.shape for o in others)
        )

    for path in paths if count else ():
        if any(
            cell[0] is frame.scope and is_lost(place, cell[3]) for place, cell in path.cells.items()
        ):

            def ahead(path: Path = path) -> Value:
                branching.merge(m, [path])
                run_block(m, following[:count])
                return None

            saved = (
                len(frame.returns.paths),
                m.jumps,
                m.guarded,
                m.muted,
                m.observations,
                m.revealed,
            )
            m.observations = m.revealed = None
            try:
                branching.explore(m, [ahead])
            except Raised:
                m.frame = frame
            returned, m.jumps, m.guarded, m.muted, m.observations, m.revealed = saved
            del frame.returns.paths[returned:]


def _report_refusal(m: Machine, condition: ast.expr) -> None:
    """For a test of sizes, in a function of arrays, that this call is proved to fail."""
    arrays = [value for value in m.frame.arguments.values() if isinstance(value, Array)]
    while isinstance(condition, ast.UnaryOp):
        condition = condition.operand
    if not arrays or m.frame.module.dialect or not isinstance(condition, ast.Compare):
        return
    with m.silenced():
        sides = [m.evaluate(side) for side in (condition.left, *condition.comparators)]
    sizes = [size for side in sides for size in (side if is_tuple(side) else (side,))]
    shapes = [array.type.shape for array in arrays]
    own = {len(shape) for shape in shapes} | {dim.size for shape in shapes for dim in shape}
    words = ast.unparse(condition)
    is_about_arrays = any(word in words for word in (".shape", ".size(", "dim", "%"))
    if all(map(is_size, sizes)) and (is_about_arrays or own.intersection(sizes) - {0, 1}):
        shown = " and ".join(
            (notation.value_text(side) or "_").removeprefix("int = ") for side in sides
        )
        message = f"this call fails the test `{words}`, whose sides are {shown}"
        reporting.report(m, diagnostics.SHAPE, message, arrays, condition)


def require(m: Machine, condition: ast.expr) -> None:
    """`assert condition`."""
    test = conditions.test(m, condition)
    if test.answer is False:
        if m.frame.depth:
            _report_refusal(m, condition)
        raise Raised("AssertionError")
    test.assume(True)


def _return(m: Machine, statement: ast.Return) -> bool:
    value, frame = m.evaluate(statement.value) if statement.value else None, m.frame
    if frame.result_type is not None and frame.yielded is None:
        contracts.check_result(m, value, frame.result_type, "the result", statement)
    if frame.forks or m.jumps != frame.jumps_before:
        branching.jump(m, frame.returns, value)
    else:
        frame.result = value
    return False


def _raise(m: Machine, statement: ast.Raise) -> bool:
    name = scans.last_name(statement.exc) if statement.exc else ""
    error = getattr(_errors, name, None)
    if m.frame.module.dialect and error and issubclass(error, _errors.TensorTypeError):
        assert isinstance(statement.exc, ast.Call)
        arrays = [value for value in m.frame.arguments.values() if isinstance(value, Array)]
        message = m.evaluate(statement.exc.args[0])
        if not isinstance(message, str):
            message = f"{reporting.name_of(m.frame)}(): raises {name} for these arguments"
        reporting.report(m, diagnostics.code_of(error), message, arrays)
    raise Raised(name)


def _with(m: Machine, statement: ast.With | ast.AsyncWith) -> bool:
    modes, entered, expects_failure = m.modes, [], False
    for item in statement.items:
        manager = m.evaluate(item.context_expr)
        value: Value = UNKNOWN
        if isinstance(manager, Choice):
            manager = Mode("device", manager)
        if isinstance(manager, Mode):
            m.modes = {**m.modes, manager.name: manager.value}
        elif isinstance(manager, Object) and (enter := m.find(manager, "__enter__")) is not ABSENT:
            value = m.call(enter, Call())
            entered.append(manager)
        else:
            m.modes = {**m.modes, "gradient": UNKNOWN, "autocast": UNKNOWN}
        called = scans.last_name(item.context_expr).lower()
        expects_failure |= "raises" in called or called == "suppress" or manager is EXPECTS_FAILURE
        if item.optional_vars:
            assignment.assign(m, item.optional_vars, value)
    m.muted += expects_failure
    try:
        goes_on = run_block(m, statement.body)
    except Raised:
        if not expects_failure:
            raise
        goes_on = True
    finally:
        m.modes, m.muted = modes, m.muted - expects_failure
    for manager in reversed(entered) if goes_on else ():
        m.call(m.load(manager, "__exit__"), Call((None, None, None)))
    return goes_on


def _try(m: Machine, statement: ast.Try | ast.TryStar) -> bool:
    # A handler that raises again leads nowhere.
    handlers = [
        handler for handler in statement.handlers if type(handler.body[-1]) is not ast.Raise
    ]
    expects_failure = any(_OF_OPERATIONS.intersection(_caught(handler)) for handler in handlers)
    frame, surprises = m.frame, m.surprises

    def attempt() -> Value:
        m.muted += expects_failure
        goes_on = run_block(m, statement.body)
        m.muted -= expects_failure
        return None if goes_on and run_block(m, statement.orelse) else JUMPED

    def handle(handler: ast.ExceptHandler, after: Sequence[Path]) -> Value:
        if after:
            # The body may have been stopped at any point.
            branching.merge(m, [Path({}, m.known, 2**62), *after])
            m.muted += 1
        if handler.name:
            assignment.bind(m, handler.name, UNKNOWN)
        return arm(m, handler.body)()

    if not handlers:
        goes_on = attempt() is not JUMPED
    else:
        try:
            paths = branching.explore(m, [attempt], harmless=True)
        except Raised as error:
            m.frame = frame
            fitting = (
                h for h in handlers if not error.name or _caught(h) & {error.name, *_CATCH_ALL}
            )
            if (chosen := next(fitting, None)) is None:
                raise
            goes_on = handle(chosen, ()) is not JUMPED
        else:
            if m.surprises != surprises:
                after = [*paths] or [Path({}, m.known, 2**62)]
                arms = [lambda handler=handler: handle(handler, after) for handler in handlers]
                paths += _surviving(m, arms)
            goes_on = branching.merge(m, paths) is not JUMPED
    return run_block(m, statement.finalbody) and goes_on


def _surviving(m: Machine, arms: Sequence[branching.Arm]) -> list[Path]:
    try:
        return branching.explore(m, arms, harmless=True)
    except Raised:
        return []


def _caught(handler: ast.ExceptHandler) -> set[str]:
    if handler.type is None:
        return {""}
    kinds = handler.type.elts if isinstance(handler.type, ast.Tuple) else [handler.type]
    return set(map(scans.last_name, kinds))


def _match(m: Machine, statement: ast.Match) -> bool:
    subject = m.evaluate(statement.subject)

    def matches(pattern: ast.pattern) -> bool | None:
        if isinstance(pattern, ast.MatchValue):
            return conditions.equal(m, subject, m.evaluate(pattern.value))
        if isinstance(pattern, ast.MatchSingleton):
            return conditions.identical(m, subject, pattern.value)
        if isinstance(pattern, ast.MatchOr):
            answers = list(map(matches, pattern.patterns))
            return True if True in answers else None if None in answers else False
        if isinstance(pattern, ast.MatchAs):
            return matches(pattern.pattern) if pattern.pattern else True
        return None

    def cases_from(position: int) -> Value:
        if position == len(statement.cases):
            return None
        case = statement.cases[position]

        def taken() -> Value:
            for part in ast.walk(case.pattern):
                if name := getattr(part, "name", None) or getattr(part, "rest", None):
                    assignment.bind(m, name, UNKNOWN)
            if case.guard:
                conditions.test(m, case.guard).assume(True)
            return arm(m, case.body)()

        answer = matches(case.pattern)
        if answer is None or (answer and case.guard):
            return branching.choose(m, [taken, lambda: cases_from(position + 1)])
        return taken() if answer else cases_from(position + 1)

    return cases_from(0) is not JUMPED


def _import(m: Machine, statement: ast.Import | ast.ImportFrom) -> None:
    m.surprises += 1
    for name, alias in zip(scans.names_bound(statement), statement.names, strict=True):
        if name != "*" and not definitions.is_left_to_lookup(m, name):
            assignment.bind(m, name, names.imported(m, m.frame.module, statement, alias))


def _outer_names(m: Machine, statement: ast.Global | ast.Nonlocal) -> None:
    frame = m.frame
    for name in statement.names:
        home: Scope | None = frame.scope.parent
        while type(home) is Scope and (
            isinstance(statement, ast.Global) or name not in home.variables
        ):
            home = home.parent
        if type(home) is not Scope:
            home = m.main if m.main and m.main.module is frame.module else globals_of(frame.module)
            names.global_of(m, frame.module, name)  # a branch that is undone restores this value
        frame.outer = {**frame.outer, name: home}


def _expression(m: Machine, statement: ast.Expr) -> None:
    node = statement.value
    if type(node) is ast.Call and scans.last_name(node) == "_assert" and node.args:
        require(m, node.args[0])  # PyTorch's form of `assert` that tracing keeps
    elif type(node) is not ast.Constant:
        m.evaluate(node)


def _type_alias(m: Machine, statement: Any) -> None:
    """The `type` statement, which Python 3.11 lacks, and `pass`."""
    if type(statement) is not ast.Pass:
        assignment.bind(m, statement.name.id, m.evaluate(statement.value))


_HANDLERS: dict[type, Callable[[Machine, Any], bool | None]] = {
    ast.Assign: lambda m, statement: assignment.run_assign(m, statement),
    ast.AnnAssign: lambda m, statement: assignment.run_annotated(m, statement),
    ast.AugAssign: lambda m, statement: assignment.run_augmented(m, statement),
    ast.Delete: lambda m, statement: assignment.run_delete(m, statement),
    ast.Expr: _expression,
    ast.Return: _return,
    ast.Raise: _raise,
    ast.Assert: lambda m, statement: require(m, statement.test),
    ast.If: lambda m, statement: _if(m, statement, ()),
    ast.While: lambda m, statement: loops.run_while(m, statement),
    ast.Match: _match,
    **dict.fromkeys((ast.For, ast.AsyncFor), lambda m, statement: loops.run_for(m, statement)),
    **dict.fromkeys((ast.Break, ast.Continue), lambda m, statement: loops.run_jump(m, statement)),
    **dict.fromkeys((ast.With, ast.AsyncWith), _with),
    **dict.fromkeys((ast.Try, ast.TryStar), _try),
    **dict.fromkeys((ast.Import, ast.ImportFrom), _import),
    **dict.fromkeys((ast.Global, ast.Nonlocal), _outer_names),
    **dict.fromkeys((*scans.DEFINITIONS, ast.ClassDef), lambda m, s: definitions.run(m, s)),
}
