"""Calls a function that has source: binds its arguments, and follows its body."""

from __future__ import annotations

import ast
from collections.abc import Mapping

from typedtensor._static import Unknown
from typedtensor.checker.interpreter import (
    assignment,
    binding,
    branching,
    class_facts,
    classes,
    contracts,
    havoc,
    memo,
    signatures,
)
from typedtensor.checker.interpreter.branching import JUMPED
from typedtensor.checker.interpreter.machine import Frame, Machine, Raised
from typedtensor.checker.interpreter.scopes import Scope
from typedtensor.checker.source import scans
from typedtensor.checker.values.kinds import (
    UNKNOWN,
    Array,
    Call,
    Function,
    List,
    Object,
    Value,
    is_size,
    options_of,
)

MAX_DEPTH = 64
MAX_DIGRESSIONS = 3000  # statements of other code, followed under undecided conditions
MAX_DISTANCE = 2  # see `Machine.stays_near`
SMALL, LARGE = 4, 40  # functions, by their statements
MAX_RECURSION = 10  # calls of one function within each other; a network nests a few containers


def call(m: Machine, function: Function, given: Call) -> Value:
    m.steps += 1
    if (dialect := function.module.dialect) and function.name in dialect.initialisers:
        return None
    if m.stays_near and "stands_for" in function.traits:
        return call(m, function.traits["stands_for"], given)
    if "overloads" in function.traits and (chosen := contracts.call_overloads(m, function, given)):
        return chosen[0]
    arguments = binding.bind(m, function, given)
    if arguments is None:
        havoc.escape(m, given)
        if function.name in scans.CONSTRUCTORS and isinstance(made := given.argument(0), Object):
            m.heap.set(made, "is_open", True)
        return Unknown(reason=f"the arguments do not fit {function.name}()")
    signature = signatures.signature_of(m, function)
    bindings = contracts.check_arguments(m, function, signature, arguments)
    if bindings is None:
        return contracts.promised(m, signature.result, None)
    receiver = given.args[0] if given.args else None
    if function.name == "__init__" and isinstance(receiver, Object):
        classes.remember_arguments(m, receiver, arguments, bindings.sizes)
    findings, result = len(m.findings), _refusal(m, function, arguments)
    if result is None:
        result = memo.remembered(
            m, function, arguments, lambda: follow(m, function, arguments, signature.is_hinted)
        )
    else:
        havoc.skip(m, function, given)
        if isinstance(receiver, Object) and function.name in scans.CONSTRUCTORS:
            m.heap.set(receiver, "is_open", True)
    if signature.is_hinted and len(m.findings) > findings:
        del m.findings[findings + 1 :]
        result = UNKNOWN
    result = contracts.kept_promise(m, result, signature, bindings)
    if m.observations is not None:
        m.observations.note_call(m, function, arguments, result)
    return result


def _refusal(m: Machine, function: Function, arguments: Mapping[str, Value]) -> Unknown | None:
    """Why the body is not followed, if it is not."""
    if "is_stub" not in function.traits:
        node = function.node
        function.traits["is_stub"] = (
            not isinstance(node, ast.Lambda)
            and scans.is_stub(node)
            and (
                not isinstance(node.body[-1], ast.Pass)
                or (node.returns is not None and function.cls is None)
            )
        )
    if function.traits["is_stub"]:
        return Unknown(reason=f"{function.name}() has no body")
    if m.steps > m.budget or m.frame.depth >= MAX_DEPTH:
        return Unknown(reason=f"the call of {function.name}() lies past the limit on work")
    # Probes of the environment branch without end, and no array depends on them.
    # An object, such as a config, would be forgotten if its call were not followed.
    holds_object = not m.stays_near and any(type(value) is Object for value in arguments.values())
    if m.conditions and not holds_object and not _may_concern_arrays(function, arguments):
        m.digressions += _weight(function)
        if m.digressions > MAX_DIGRESSIONS and _weight(function) > SMALL:
            return Unknown(reason=f"the call of {function.name}() lies past the limit on work")
    if m.stays_near and _is_far(m, function):
        return Unknown(reason=f"{function.name}() is followed only from calls with real sizes")
    frame: Frame | None = m.frame
    nested = 0
    while frame is not None:
        is_same = frame.function is not None and frame.function.node is function.node
        nested += is_same
        # Recursion that an undecided condition ends would branch at every level.
        if nested >= MAX_RECURSION or (
            is_same and nested > 1 and m.conditions > frame.conditions_before
        ):
            return Unknown(reason=f"{function.name}() is recursive")
        frame = frame.caller
    return None


def _may_concern_arrays(function: Function, arguments: Mapping[str, Value]) -> bool:
    given = (part for value in arguments.values() for part in options_of(value))
    if any(isinstance(v, Array) or is_size(v) or class_facts.is_layer(v) for v in given):
        return True
    return bool(function.module.dialect) or _is_about_arrays(function)


def _is_far(m: Machine, function: Function) -> bool:
    if function.module.dialect or signatures.signature_of(m, function).is_hinted:
        return False
    if _weight(function) <= SMALL:
        return m.frame.depth > 4 * MAX_DISTANCE
    if function.module is not m.home and not _is_about_arrays(function):
        return True
    return m.frame.distance >= MAX_DISTANCE


def _weight(function: Function) -> int:
    if "weight" not in function.traits:
        body = [] if isinstance(function.node, ast.Lambda) else function.node.body
        function.traits["weight"] = sum(1 for _ in scans.flattened(body))
    return int(function.traits["weight"])


def _is_about_arrays(function: Function) -> bool:
    if "is_about_arrays" not in function.traits:
        is_layer = function.name == "forward" or scans.mentions_arrays(
            function.module, function.node
        )
        function.traits["is_about_arrays"] = is_layer and _weight(function) <= LARGE
    return bool(function.traits["is_about_arrays"])


def follow(
    m: Machine, function: Function, arguments: Mapping[str, Value], is_hinted: bool = False
) -> Value:
    scope = Scope(m.heap, function.module, function.scope)
    for name, value in arguments.items():
        scope.variables[name] = assignment.named(value, name) if type(value) is Unknown else value
    caller, frame = m.frame, Frame(m, scope, function)
    frame.arguments, frame.is_hinted = arguments, is_hinted and frame.user is frame
    is_free = function.module.dialect or _weight(function) <= SMALL
    frame.distance = caller.distance + (not is_free)
    outer = m.guarded, m.muted, m.modes, m.jumps
    m.frame = frame
    if m.observations is not None:
        m.observations.note_arguments(m, function, arguments)
    try:
        return run_body(m, function)
    finally:
        m.frame = caller
        m.guarded, m.muted, modes, m.jumps = outer
        m.modes = modes if "modes" in function.traits else m.modes


def run_body(m: Machine, function: Function) -> Value:
    """Runs the function of the machine's frame, and gives what it returns."""
    frame, node = m.frame, function.node
    if "modes" in function.traits:
        m.modes = {**m.modes, **function.traits["modes"]}
    if isinstance(node, ast.Lambda):
        return m.evaluate(node.body)
    if "is_generator" not in function.traits:
        function.traits["is_generator"] = scans.is_generator(function.module, node)
    if function.traits["is_generator"]:
        # Its body runs at once, which gives the same items unless the caller changes what it reads.
        frame.yielded = List(m.heap, (), "iterator")
    frame.result = JUMPED
    try:
        result = None if m.run_block(node.body) else frame.result
    except Raised:
        if not frame.returns.paths:
            raise
        m.frame, result = frame, JUMPED
    result = branching.land(m, frame.returns, result is not JUMPED, result)
    if result is JUMPED and frame.yielded is None:
        raise Raised  # it never returns
    return result if frame.yielded is None else frame.yielded
