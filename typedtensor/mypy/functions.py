"""Runs a function's body: to check it against its signature, or to see what a call gives."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace

from mypy import nodes
from mypy.nodes import Context, FuncDef
from mypy.types import CallableType, Type

from typedtensor._hints import symbolic
from typedtensor._hints.symbolic import Origin
from typedtensor.mypy import (
    calls,
    declared,
    expressions,
    instances,
    objects,
    places,
    signatures,
    sources,
    statements,
    values,
)
from typedtensor.mypy.declared import Scope
from typedtensor.mypy.facts import Evidence
from typedtensor.mypy.findings import CODES
from typedtensor.mypy.frames import MAX_CALL_DEPTH, Call, Frame, Program, State, merge
from typedtensor.mypy.matching import Matcher
from typedtensor.mypy.values import UNKNOWN, Items, Many, Object, Table, Value


def parameter_values(
    frame: Frame, function: FuncDef, scope: Scope, receiver: Value = None, prefix: str = ""
) -> dict[str, Value]:
    """A symbol for each parameter, as general as its annotation allows."""
    signature = function.type if isinstance(function.type, CallableType) else None
    body = frame.program.body_of(function)
    if body is None:
        return {}
    names = signatures.parameter_names(body)
    given: dict[str, Value] = dict.fromkeys(names, UNKNOWN)
    if receiver is not None and names:
        given[names[0]] = receiver
    if signature is None or len(signature.arg_types) != len(names):
        return given
    scope.argument = signatures.argument_reader(frame, given, body)
    parameters = list(zip(names, signature.arg_kinds, signature.arg_types, strict=True))
    # An array's hint may mention any other parameter.
    parameters = parameters[receiver is not None :]
    for name, kind, annotation in sorted(parameters, key=lambda p: bool(declared.hints_in(p[2]))):
        if kind == nodes.ARG_STAR:
            given[name] = Items((Many(scope.value(annotation)),))
        elif kind == nodes.ARG_STAR2:
            given[name] = (
                Table({}, scope.value(annotation)) if not signature.unpack_kwargs else UNKNOWN
            )
        else:
            given[name] = scope.value(annotation, prefix + name, scope.owner)
    return given


def check(frame: Frame) -> None:
    """Checks the function of a new frame, for all the arguments that its signature admits."""
    function = frame.function
    assert function is not None
    receiver: Value = None
    if (
        function.info
        and not function.is_static
        and not function.is_class
        and function.name != "__new__"
    ):
        frame.building = function.name in sources.CONSTRUCTORS
        receiver = objects.self_of(function.info, frame.building)
        if not frame.building:
            blueprint = objects.blueprint_of(frame.program, receiver)
            frame.state.known, frame.evidence.trusted = blueprint.known, blueprint.trusted
    # A constructor's symbols are those by which the other methods know the instance.
    frame.owner = (
        function.info.fullname if frame.building else f"{function.fullname}:{function.line}"
    )
    scope = Scope(dict(frame.state.sizes), origin=Origin.DECLARED, owner=frame.owner)
    if isinstance(function.type, CallableType):
        scope.sizes |= instances.sizes_for(frame, receiver, function.type)
    frame.arguments = parameter_values(frame, function, scope, receiver)
    frame.state.sizes = scope.sizes
    for name, value in frame.arguments.items():
        frame.bind(name, value)
        if tensor := values.type_of(value):
            frame.evidence.shapes.add(tensor.shape)
    if body := frame.program.body_of(function):
        statements.run_block(frame, body.body.body)
    _report_misnamed_results(frame, function)


def check_result(frame: Frame, value: Value, node: Context, yielded: bool = False) -> None:
    function = frame.function
    if frame.is_followed or function is None or not isinstance(function.type, CallableType):
        return
    expected: Type | None = function.type.ret_type
    if function.is_generator:
        expected = declared.element_type(expected) if yielded else None
    elif function.is_coroutine:
        expected = declared.awaited_type(function.type.ret_type)
    if expected is None or not declared.hints_in(expected):
        return
    scope = places.local_scope(frame, node)
    matcher = Matcher(frame, scope, promised=True)
    matcher.expect(value, expected, "the yielded value" if yielded else "the result")
    fits = matcher.check(node, f"{function.name}(): ")
    for name in declared.variables_of(expected):
        unbound = fits and name not in frame.state.sizes
        dims = scope.sizes.get(name, ()) if unbound else ()
        frame.unbound_results.setdefault(name, set()).add(dims[0].size if len(dims) == 1 else None)


def check_substitute(
    frame: Frame, function: Value, wanted: CallableType, outer: Scope, node: Context, label: str
) -> None:
    """Checks a function that is passed where a `Callable` with hints is expected."""
    scope = Scope(dict(outer.sizes), origin=Origin.DECLARED, owner=symbolic.new_owner())
    if all(kind == nodes.ARG_POS for kind in wanted.arg_kinds):
        known = frame.state.known
        result = calls.call(frame, function, Call(node, tuple(map(scope.value, wanted.arg_types))))
        matcher = Matcher(frame, scope)
        matcher.expect(result, wanted.ret_type, "its result")
        matcher.check(node, f"{label}: ")
        frame.state.known = known


def follow(
    caller: Frame,
    function: FuncDef,
    arguments: Mapping[str, Value],
    node: Context,
    reports: bool = False,
) -> tuple[Value, Value]:
    """What a function returns for these arguments, and what becomes of the first of them."""
    program = caller.program
    body = program.body_of(function)
    too_deep = len(caller.callers) >= MAX_CALL_DEPTH or caller.callers.count(function) > 1
    if body is None or too_deep or program.calls_left <= 0:
        return UNKNOWN, UNKNOWN
    program.calls_left -= 1
    first = next(iter(arguments.values()), None)
    # Mistakes in the user's own code are reported where it is checked.
    reports = (reports or sources.is_ours(function.fullname)) and not (
        caller.site and caller.state.conditions
    )
    frame = Frame(
        program,
        program.modules[program.home_of(function)],
        caller.evidence,
        State(known=caller.state.known, guarded=caller.state.guarded, moved=caller.state.moved),
        function,
        findings=caller.findings if reports else None,
        site=caller.site or node,
        callers=(*caller.callers, function),
        building=caller.building or (isinstance(first, Object) and first.building),
        records_gradients=caller.records_gradients,
        default_device=caller.default_device,
    )
    given = {}
    for argument in body.arguments:
        name = argument.variable.name
        if name in arguments or argument.initializer is None:
            given[name] = arguments.get(name, UNKNOWN)
        else:
            given[name] = expressions.evaluate(frame, argument.initializer)
    frame.arguments, frame.state.variables = given, dict(given)
    reported = len(frame.findings.mistakes) if frame.findings else 0
    frame.exits += [(None, state) for state in statements.run_block(frame, body.body.body)]
    if frame.findings:
        new = frame.findings.mistakes[reported:]
        frame.findings.mistakes[reported:] = [
            replace(f, conditions=caller.state.conditions) for f in new
        ]
    if not frame.exits:
        return UNKNOWN, UNKNOWN
    end = merge([state for _, state in frame.exits])
    caller.state.known, caller.state.moved = end.known, end.moved
    result = values.join_all(value for value, _ in frame.exits)
    return result, end.variables.get(next(iter(given), ""), UNKNOWN)


def globals_of(program: Program, module: str) -> Mapping[str, Value]:
    """What holds of a module's variables at any time."""
    if module not in program.globals:
        program.globals[module] = {}
        if source := program.source(module):
            frame = Frame(program, program.modules[module], Evidence())
            statements.run_block(frame, source.statements)
            program.globals[module] = lasting(frame)
    return program.globals[module]


def lasting(frame: Frame) -> dict[str, Value]:
    """The variables of a finished frame, as a function that is called at any time finds them."""
    return {
        name: UNKNOWN
        if isinstance(value, (bool, str, Table, type(None)))
        or (isinstance(value, Items) and value.mutable)
        else objects.aged(value)
        for name, value in frame.history.items()
    }


def _report_misnamed_results(frame: Frame, function: FuncDef) -> None:
    """A result variable that nothing binds, where the body always gives another variable."""
    if function.info and any(
        function.name in base.names
        for base in function.info.mro[1:]
        if not sources.is_ours(base.fullname) and not base.fullname.startswith("torch.")
    ):
        return  # an override may keep its base's more general names
    for name, sizes in frame.unbound_results.items():
        size = values.size_in(next(iter(sizes))) if len(sizes) == 1 else None
        atom = None if size is None else symbolic.sole_atom(size)
        if (
            atom
            and atom.origin is Origin.DECLARED
            and atom.owner == frame.owner
            and atom.name != name
        ):
            problem = f"no argument binds {name!r} in the result, and the body gives {atom.name!r}"
            message = f"{function.name}(): {problem}"
            frame.report(function, message, CODES["shape"])
