"""Holds code to its annotations: at calls, returns and assignments."""

from __future__ import annotations

import ast
from collections.abc import Mapping

from typedtensor._static import Shape, Unknown
from typedtensor.checker.diagnostics import SHAPE
from typedtensor.checker.interpreter import (
    binding,
    class_facts,
    classes,
    havoc,
    matching,
    promises,
    reporting,
    signatures,
)
from typedtensor.checker.interpreter.machine import Machine
from typedtensor.checker.sizes import symbolic
from typedtensor.checker.sizes.symbolic import Origin
from typedtensor.checker.source.annotations import (
    CallableOf,
    Exactly,
    Hint,
    MappingOf,
    Scalar,
    SequenceOf,
    Type,
    hints_in,
    is_hinted,
    variables_of,
)
from typedtensor.checker.values.joining import join_all
from typedtensor.checker.values.kinds import (
    UNKNOWN,
    Array,
    Call,
    Callback,
    Class,
    Dict,
    Function,
    Items,
    Object,
    Partial,
    Value,
    elements,
    is_anything,
    is_size,
    size_in,
)

_INT = Scalar(int)


def check_arguments(
    m: Machine, function: Function, signature: signatures.Signature, arguments: dict[str, Value]
) -> promises.Bindings | None:
    """The variables that a call binds; None if an argument does not fit, which is reported.

    An argument of which nothing is known becomes what its annotation promises.
    """
    for name, declared in signature.parameters.items():
        if (
            type(arguments.get(name)) is Unknown
            and declared == _INT
            and is_anything(value := arguments[name])
        ):
            arguments[name] = size_in(value) or symbolic.fresh(name)
    if not signature.is_hinted:
        return promises.Bindings(m)
    spec, receiver = (
        function.node.args,
        next(iter(arguments.values()), None) if function.cls else None,
    )
    declared_types = dict(signature.parameters)
    if spec.vararg:
        declared_types[spec.vararg.arg] = SequenceOf(declared_types.get(spec.vararg.arg), "tuple")
    if spec.kwarg:
        declared_types[spec.kwarg.arg] = MappingOf(declared_types.get(spec.kwarg.arg))
    is_class_call = isinstance(receiver, Object) and function.name in ("__init__", "forward")
    name = (
        receiver.cls.short_name if is_class_call and isinstance(receiver, Object) else function.name
    )
    bindings = promises.Bindings(m, given_sizes(m, function, signature, arguments), arguments)
    if not check_values(m, name, declared_types, arguments, bindings):
        return None
    for parameter, declared in declared_types.items():
        if is_hinted(declared) and isinstance(declared, Hint):
            arguments[parameter] = matching.refined(
                m, arguments[parameter], bindings.value(declared)
            )
    return bindings


def check_values(
    m: Machine,
    callee: str,
    types: Mapping[str, Type],
    values: Mapping[str, Value],
    bindings: promises.Bindings,
) -> bool:
    matcher = matching.Matcher(m, bindings)
    labels = {name: f"argument {name if name.isdigit() else repr(name)}" for name in types}
    for name, declared in types.items():
        matcher.expect(values.get(name), declared, labels[name])
    if not matcher.check(f"{callee}(): "):
        return False
    for name, declared in types.items() if not m.muted else ():
        if (
            isinstance(declared, CallableOf)
            and is_hinted(declared)
            and isinstance(values.get(name), (Function, Partial))
        ):
            _check_substitute(m, values[name], declared, bindings, f"{callee}(): {labels[name]}: ")
    return True


def given_sizes(
    m: Machine, function: Function, signature: signatures.Signature, arguments: Mapping[str, Value]
) -> dict[str, Shape]:
    """The variables that are bound before any shape is looked at.

    A result's variable that no argument's shape binds means the int parameter, constructor argument
    or config field of that name. A checked class binds its methods' other variables too.
    """
    of_shapes = {
        name for declared in signature.parameters.values() for name in variables_of(declared)
    }
    free = set(variables_of(signature.result)) - of_shapes
    receiver = next(iter(arguments.values()), None) if function.cls else None
    held = receiver.attributes.get(class_facts.ARGUMENTS) if isinstance(receiver, Object) else None
    found = promises.sizes_named(m, free, (Dict(m.heap, arguments), held)) if free else {}
    if isinstance(receiver, Object) and isinstance(held, Dict):
        if _is_checked(m, receiver.cls):
            own = {name: size for name, size in held.entries.items() if is_size(size)}
            found |= promises.sizes_named(m, of_shapes, [Dict(m.heap, own)])
        for name in class_facts.changing_attributes(receiver.cls)[0] - arguments.keys():
            found.pop(name, None)
    return found


def promised(m: Machine, declared: Type, bindings: promises.Bindings | None) -> Value:
    value = (bindings or promises.Bindings(m)).value(declared)
    if isinstance(value, Array) and m.modes["gradient"] is not True:
        havoc.forget_gradient(m.heap, value)
    return value


def kept_promise(
    m: Machine, result: Value, signature: signatures.Signature, bindings: promises.Bindings
) -> Value:
    """What the body gave, with its gaps filled from the declared result."""
    declared = signature.result
    if signature.is_hinted:
        return matching.refined(m, result, promised(m, declared, bindings))
    # Code without hints is often annotated loosely, so only the plainest claims are taken up.
    if is_anything(result) and not result.size and isinstance(declared, (Hint, Scalar)):
        if isinstance(declared, Hint):
            return declared.library.make(m, declared.properties, "annotation", (result,))
        return promised(m, declared, None)
    return result


def check_result(
    m: Machine, value: Value, declared: Type, label: str, node: ast.AST | None
) -> None:
    frame, bindings = m.frame, local_bindings(m)
    assert frame.function is not None
    matcher = matching.Matcher(m, bindings, promised=True)
    matcher.expect(value, declared, label)
    fits = matcher.check(f"{frame.function.name}(): ", node)
    for name in variables_of(declared):
        dims = bindings.sizes.get(name, ()) if fits and name not in frame.sizes else ()
        frame.unbound_results.setdefault(name, set()).add(dims[0].size if len(dims) == 1 else None)


def check_yielded(m: Machine, items: Items) -> None:
    if isinstance(declared := m.frame.result_type, SequenceOf):
        for item in elements(items):
            check_result(m, item, declared.element, "the yielded value", None)


def report_misnamed_results(m: Machine, function: Function) -> None:
    """A result's variable that nothing binds, where the body always gives another variable."""
    bases = function.cls.mro[1:] if function.cls else ()
    if any(
        b.body and not b.body.module.dialect and function.name in b.body.bindings for b in bases
    ):
        return  # an override may keep its base's more general names
    for name, sizes in m.frame.unbound_results.items():
        size = next(iter(sizes)) if len(sizes) == 1 else None
        atom = symbolic.sole_atom(size) if is_size(size) else None
        if (
            atom
            and atom.origin is Origin.DECLARED
            and atom.owner == m.frame.owner
            and atom.name != name
        ):
            problem = f"no argument binds {name!r} in the result, and the body gives {atom.name!r}"
            reporting.report(m, SHAPE, f"{function.name}(): {problem}", node=function.node)


def local_bindings(m: Machine) -> promises.Bindings:
    """For a hint in a body: it shares the function's variables, and may declare more.

    Those have an owner of their own, since each may be another name for one of the signature's.
    """
    origin = Origin.OPAQUE if m.frame.depth else Origin.DECLARED
    return promises.Bindings(m, m.frame.sizes, m.frame.arguments, origin, symbolic.new_owner())


def annotated(
    m: Machine,
    value: Value,
    declared: Type,
    label: str,
    node: ast.AST | None = None,
    prefix: str = "",
) -> Value:
    """A value that has been assigned to an annotated name, or tested against a hint."""
    if not is_hinted(declared):
        return value
    frame, bindings = m.frame, local_bindings(m)
    matcher = matching.Matcher(m, bindings)
    matcher.expect(value, declared, label)
    if not matcher.check(prefix, node):
        value = UNKNOWN
    if isinstance(declared, (SequenceOf, MappingOf)):
        return promises.Bindings(m, bindings.sizes).value(declared) if is_anything(value) else value
    # The hint gives its own name to each size about which nothing was known.
    for name, dims in list(bindings.sizes.items()):
        if (
            name not in frame.sizes
            and not frame.depth
            and any(str(d.size) in ("None", "_") for d in dims)
        ):
            del bindings.sizes[name]
    value = matching.refined(m, value, bindings.value(declared))
    if frame.owner:
        frame.sizes = bindings.sizes
    return value


def for_attribute(m: Machine, instance: Object, name: str, value: Value, declared: Type) -> Value:
    """Checks what is assigned to an attribute against the hint here, or else the class's."""
    body = instance.cls.body
    if body is None or body.module.dialect or not body.module.may_have_hints:
        return value
    if is_hinted(declared):
        instance.cls.traits.setdefault("hinted_attributes", {})[name] = declared
    if not is_hinted(declared := declared or _attribute_type(m, instance.cls, name)):
        return value
    bindings = promises.Bindings(m, arguments={**m.frame.arguments, "self": instance})
    matcher = matching.Matcher(m, bindings)
    matcher.expect(value, declared, repr(name))
    return matching.refined(m, value if matcher.check() else UNKNOWN, bindings.value(declared))


def promised_attribute(m: Machine, instance: Object, name: str) -> Value | None:
    body = instance.cls.body
    if body is None or body.module.dialect or not body.module.may_have_hints:
        return None
    declared = _attribute_type(m, instance.cls, name)
    if not any(hints_in(declared)):
        return None
    return promises.Bindings(m, arguments={"self": instance}).value(declared)


def as_instance(m: Machine, value: Value, cls: Value) -> Value:
    """A value that has passed `isinstance(value, cls)`."""
    declared = signatures.type_of(m, cls)
    if is_hinted(declared):
        return annotated(m, value, declared, "the array")
    if is_anything(value) and isinstance(declared, Hint):
        return promised(m, declared, None)
    return (size_in(value) or value) if is_anything(value) and declared == _INT else value


def call_callback(m: Machine, callback: Callback, given: Call) -> Value:
    numbered = [str(position + 1) for position in range(len(callback.type.parameters or ()))]
    types = dict(zip(numbered, callback.type.parameters or (), strict=True))
    bindings = promises.Bindings(m)
    if not check_values(
        m, "callback", types, dict(zip(numbered, given.args, strict=False)), bindings
    ):
        bindings = promises.Bindings(m)
    bindings.sizes = {**callback.sizes, **bindings.sizes}
    havoc.escape(m, given)
    return bindings.value(callback.type.result)


def call_overloads(m: Machine, function: Function, given: Call) -> tuple[Value] | None:
    """The result by the overloads that the call fits, if they have hints to tell them apart."""
    overloads = {f: signatures.signature_of(m, f) for f in function.traits["overloads"]}
    if not any(signature.is_hinted for signature in overloads.values()):
        return None
    results, start, known = [], len(m.findings), m.known
    for overload, signature in overloads.items():
        arguments = binding.bind(m, overload, given)
        if arguments is None or not all(
            _may_fit(arguments.get(k), t) for k, t in signature.parameters.items()
        ):
            continue
        if (bindings := check_arguments(m, overload, signature, arguments)) is not None:
            results.append(promised(m, signature.result, bindings))
        m.known = known
    del m.findings[start + (not results) :]
    return (join_all(m.heap, results),)


def _may_fit(value: Value, declared: Type) -> bool:
    is_literal = isinstance(declared, Exactly) and isinstance(value, (int, str, type(None)))
    return not is_literal or declared == (value,)


def _check_substitute(
    m: Machine, function: Value, wanted: CallableOf, outer: promises.Bindings, prefix: str
) -> None:
    """Checks a function that is passed where a `Callable` with hints is expected."""
    if wanted.parameters is None:
        return
    bindings = promises.Bindings(m, outer.sizes, origin=Origin.DECLARED, owner=symbolic.new_owner())
    known, observations, m.observations = m.known, m.observations, None
    result = m.attempt(function, Call(tuple(map(bindings.value, wanted.parameters))))
    matcher = matching.Matcher(m, bindings)
    matcher.expect(result, wanted.result, "its result")
    matcher.check(prefix)
    m.known, m.observations = known, observations


def _attribute_type(m: Machine, cls: Class, name: str) -> Type:
    stated = (base.traits.get("hinted_attributes", {}).get(name) for base in cls.mro)
    return next(filter(None, stated), None) or signatures.fields_of(m, cls).get(name)


def _is_checked(m: Machine, cls: Class) -> bool:
    initialiser = classes.member(m, cls, "__init__")
    marked = [*cls.mro, initialiser] if isinstance(initialiser, Function) else cls.mro
    return any(part.traits.get("is_checked") for part in marked)  # type: ignore[attr-defined]
