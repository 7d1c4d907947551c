"""Calls: finds the result, from a rule, from the callee's hints or by following its code."""

from __future__ import annotations

from mypy import nodes, types
from mypy.nodes import FuncDef, SymbolNode, TypeInfo
from mypy.types import CallableType, Type, get_proper_type

from typedtensor._static import Property, StaticTensor
from typedtensor.mypy import (
    declared,
    deferral,
    functions,
    instances,
    layers,
    objects,
    operations,
    overloads,
    patterns,
    places,
    sequences,
    signatures,
    sources,
    stdlib,
    tensors,
    values,
)
from typedtensor.mypy.declared import Scope
from typedtensor.mypy.frames import Call, Frame
from typedtensor.mypy.hints import PROPERTIES_MODULE, TENSOR
from typedtensor.mypy.matching import refined
from typedtensor.mypy.values import UNKNOWN, Callback, Function, Items, Object, Table, Value

_FROM_DATA = ("tensor", "asarray", "as_tensor", "from_numpy")


def call(frame: Frame, callee: Value, given: Call) -> Value:
    if isinstance(callee, values.Method):
        if isinstance(callee.receiver, (StaticTensor, values.Array)):
            return tensors.call_method(frame, callee.receiver, callee.name, given)
        assert isinstance(callee.receiver, (Items, Table))
        return sequences.call_method(frame, callee.receiver, callee.name, given)
    if isinstance(callee, Function):
        return call_function(frame, callee, given)
    if isinstance(callee, TypeInfo):
        return _call_class(frame, callee, given)
    if isinstance(callee, Object):
        own = sources.function_in(frame.program.member(callee.info, "__call__"))
        forwards = layers.is_module(callee.info) and (own is None or layers.is_framework(own.info))
        method = objects.attribute(frame, callee, "forward" if forwards else "__call__", given.node)
        if isinstance(method, Function):
            return call_function(frame, method, given.changing(None))
    if isinstance(callee, Callback):
        arguments = signatures.bound_arguments(callee.type, given)
        checked = signatures.check_arguments(frame, callee.type, arguments, given.node, "callback")
        scope = checked or Scope()
        scope.sizes = {**callee.sizes, **scope.sizes}
        _escape(frame, given, callee.type)
        return scope.value(callee.type.ret_type)
    _escape(frame, given, None)
    return UNKNOWN


def call_function(frame: Frame, callee: Function, given: Call) -> Value:
    node, receiver = callee.node, callee.receiver
    if operation := operations.operation_named(node.fullname):
        in_place = operation.endswith("_") and given.args
        apply = operations.apply_in_place if in_place else operations.apply
        return apply(frame, operation, given.changing(_first_argument(given)), node)
    if node.fullname in stdlib.FUNCTIONS:
        return stdlib.FUNCTIONS[node.fullname](frame, given)
    if sources.is_ours(node.fullname) and receiver is None and node.name in _FROM_DATA:
        return tensors.from_data(frame, given)
    result, after = _run(frame, node, receiver, given)
    if after is not receiver and isinstance(after, Object):
        places.update(frame, given.target, after)
    return result


def run_method(frame: Frame, method: SymbolNode, instance: Object, given: Call) -> Value:
    """The instance after a call of one of its methods."""
    return _run(frame, method, instance, given)[1]


def _call_class(frame: Frame, info: TypeInfo, given: Call) -> Value:
    if info.fullname in stdlib.FUNCTIONS:
        return stdlib.FUNCTIONS[info.fullname](frame, given)
    if info.fullname == f"{PROPERTIES_MODULE}.device":
        place = tensors.property_of("device", given.args[0] if len(given.args) == 1 else UNKNOWN)
        return values.Choice("device", Property() if given.keywords else place)
    if info.has_base(TENSOR):
        return layers.member_tensor(info, given)
    if info.is_enum or not isinstance(
        instance := declared.class_value(types.Instance(info, [])), Object
    ):
        return UNKNOWN
    return patterns.construct(frame, instance.info, given)


def _run(frame: Frame, node: SymbolNode, receiver: Value, given: Call) -> tuple[Value, Value]:
    """The result of a call, and its receiver afterwards."""
    function, signature = sources.function_in(node), signatures.signature_of(node)
    instance = receiver if isinstance(receiver, Object) else None
    if function is None or (isinstance(node, nodes.Decorator) and frame.program.is_mapped(node)):
        return UNKNOWN, receiver
    if instance and function.info and layers.is_framework(function.info):
        result, after = layers.call_method(frame, function.name, instance, given)
        return (after if signature and signatures.returns_self(signature) else result), after
    promise: Value = UNKNOWN
    if choices := overloads.hinted_signatures(node):
        promise = overloads.result_of(frame, function.name, choices, receiver, given)
    elif signature:
        arguments = signatures.bound_arguments(signature, given.on(receiver))
        is_class_call = function.name in ("__init__", "forward")
        name = instance.info.name if instance and is_class_call else function.name
        scope = signatures.check_arguments(frame, signature, arguments, given.node, name, receiver)
        promise = (scope or Scope()).value(signature.ret_type)
        if scope is None:
            return promise, receiver
        if instance and instance.building and function.name == "__init__":
            receiver = instances.remember(instance, arguments, scope.sizes)
    result, after = _run_body(frame, node, function, receiver, given)
    if (
        instance
        and signature
        and signatures.returns_self(signature)
        and layers.is_module(instance.info)
    ):
        return after, after
    if isinstance(node, nodes.Decorator) and not function.is_property:
        result = objects.aged(result)  # the decorator may be `no_grad`
    if result is UNKNOWN or (signature and signatures.is_hinted(signature)):
        result = refined(result, promise if frame.records_gradients else objects.aged(promise))
    return result, after


def _run_body(
    frame: Frame, node: SymbolNode, function: FuncDef, receiver: Value, given: Call
) -> tuple[Value, Value]:
    whole, result = given.on(receiver), UNKNOWN
    building = isinstance(receiver, Object) and receiver.building
    tried = instances.leaves_sizes_open(function, receiver)
    wanted = (tried or _is_worth_following(frame, function, building)) and _can_follow(
        node, function
    )
    if body := wanted and frame.program.body_of(function):
        arguments = signatures.bound_arguments(body, whole)
        if (
            isinstance(receiver, Object)
            and building
            and deferral.can_wait(function, body, receiver, given)
        ):
            return None, deferral.constructed(frame, function, arguments, given)
        if not tried:
            result, after = functions.follow(frame, function, arguments, given.node)
            return result, after if building else receiver
        result = instances.try_out(frame, function, arguments, given)
    if not node.fullname.startswith(("builtins.", "typedtensor.")):
        _escape(frame, given if function.name == "forward" else whole, function.type)
    return result, receiver


def _can_follow(node: SymbolNode, function: FuncDef) -> bool:
    if function.is_generator or function.is_coroutine or function.is_class:
        return False
    return not isinstance(node, nodes.Decorator) or signatures.signature_of(node) is not None


def _is_worth_following(frame: Frame, function: FuncDef, building: bool) -> bool:
    """The user's own functions of tensors are not followed: their signatures are their promise."""
    if building and function.name in sources.CONSTRUCTORS:
        return True
    if (
        building
        and (body := frame.program.body_of(function))
        and frame.program.changed_attributes(body)
    ):
        return True
    signature = function.type if isinstance(function.type, CallableType) else None
    if signature is None or isinstance(get_proper_type(signature.ret_type), types.NoneType):
        return False
    if declared.hints_in(signature.ret_type):
        return sources.is_ours(function.fullname) and not function.name.endswith("_")
    made = declared.class_value(signature.ret_type)
    if isinstance(made, Object):
        return layers.is_module(made.info)
    in_library = frame.is_followed and sources.is_ours(function.fullname)
    return frame.building or in_library or function.is_property


def _escape(frame: Frame, given: Call, signature: Type | None) -> None:
    """Code that is not followed may change the lists, modules and flags that it is given."""
    signature = get_proper_type(signature)
    is_procedure = isinstance(signature, CallableType) and isinstance(
        get_proper_type(signature.ret_type), types.NoneType
    )
    for value in (*given.args, *given.keywords.values()):
        if isinstance(value, Table) or (isinstance(value, Items) and value.mutable):
            places.forget_aliases(frame, value)
        for part in value.items if isinstance(value, Items) else (value,):
            if isinstance(part, Object) and part.fresh and not part.building:
                places.forget_modules(frame)
            elif is_procedure and isinstance(part, StaticTensor):
                places.forget_gradient_of(frame, part)


def _first_argument(given: Call) -> nodes.Expression | None:
    return (
        given.node.args[0] if isinstance(given.node, nodes.CallExpr) and given.node.args else None
    )
