"""The layers of `einops.layers.torch`."""

from __future__ import annotations

import functools

from typedtensor._static import Dim, Shape
from typedtensor.checker.interpreter import classes
from typedtensor.checker.interpreter.machine import Machine
from typedtensor.checker.libraries import shapes
from typedtensor.checker.libraries.einops import backends, patterns, transforms
from typedtensor.checker.libraries.einops.patterns import ELLIPSIS, Side, require
from typedtensor.checker.libraries.python import tables
from typedtensor.checker.values import properties
from typedtensor.checker.values.kinds import (
    UNKNOWN,
    Array,
    Builtin,
    Call,
    Class,
    Object,
    Partial,
    Rule,
    Value,
    int_value,
)

_FORWARD = "<forward>"  # the layer's function, with the constructor's arguments
_MIX_PARAMETERS = ("pattern", "weight_shape", "bias_shape")


def class_named(m: Machine, name: str) -> Class | None:
    layer = name.rpartition(".")[2]
    if layer not in _FORWARDS:
        return None
    base = m.world.resolve(m, "torch.nn.Module")
    assert isinstance(base, Class)

    def initialise(m: Machine, call: Call) -> Value:
        module, given = call.argument(0), call._replace(args=call.args[1:])
        if isinstance(module, Object):
            m.call(classes.member(m, base, "__init__"), Call((module,)))
            function = Partial(Builtin(layer, _FORWARDS[layer]), *given)
            m.store_plainly(module, _FORWARD, function)
            m.store_plainly(module, "pattern", given.argument(0, "pattern"))
            if layer == "EinMix":
                _add_parameters(m, module, given)
            else:
                _FORWARDS[layer](m, given._replace(args=(*given.args, module, UNKNOWN)))
        return None

    return tables.library_class(
        name, None, {"__init__": initialise, "forward": _forward}, None, [base]
    )


def _forward(m: Machine, call: Call) -> Value:
    module = call.argument(0)
    function = module.attributes.get(_FORWARD, UNKNOWN) if isinstance(module, Object) else UNKNOWN
    return m.call(function, Call((module, call.argument(1, "input"))))


def _transform(function: str, m: Machine, call: Call) -> Value:
    """Its arguments are the constructor's, and then the layer and its input."""
    return transforms.transform(function, m, call._replace(args=(call.args[-1], *call.args[:-2])))


def _add_parameters(m: Machine, module: Object, call: Call) -> None:
    def parameter(sizes: Value) -> Value:
        empty = m.call(m.world.resolve(m, "torch.empty"), Call((sizes,)))
        return m.call(m.world.resolve(m, "torch.nn.Parameter"), Call((empty,)))

    weight = call.argument(1, "weight_shape")
    shape: Value = UNKNOWN
    if isinstance(weight, str):
        with patterns.explained("EinMix", weight):
            names = patterns.parse(weight).names
            lengths = transforms.lengths_in(call, names, _MIX_PARAMETERS)
            for name in names:
                require(name in lengths, f"the weight's axis {name!r} needs a size")
        shape = tuple(int_value(lengths[name]) for name in names)
    m.store_plainly(module, "weight", parameter(shape))
    has_bias = call.argument(2, "bias_shape") is not None
    m.store_plainly(module, "bias", parameter(UNKNOWN) if has_bias else None)


def _mix(m: Machine, call: Call) -> Value:
    """Its arguments are the constructor's, and then the layer and its input."""
    *given, module, value = call.args
    call = call._replace(args=tuple(given))
    pattern, weight_shape = call.argument(0, "pattern"), call.argument(1, "weight_shape")
    if not isinstance(pattern, str) or not isinstance(weight_shape, str):
        return transforms.NO_PATTERN
    array = backends.as_array(m, value)
    with patterns.explained("EinMix", pattern):
        left, right = map(patterns.parse, patterns.halves(pattern))
        mixed = patterns.parse(weight_shape).names
        lengths = transforms.lengths_in(call, left.names + mixed, _MIX_PARAMETERS)
        weights: dict[str, Shape] = {name: (Dim(lengths.get(name)),) for name in mixed}
        for name in right.names:
            require(name in left.names or name in mixed, f"{name!r} is on the right only")
        # Sizes are checked only where a dim is split. Otherwise `einsum` broadcasts a size of 1.
        found = patterns.matched(m, left, array.type.shape, {} if _is_flat(left) else lengths)
        operands = [
            shapes.operand(m, sum((axes[name] for name in names), ()))
            for axes, names in ((found, left.names), (weights, mixed))
        ]
        flat = transforms.contracted(m, [left.names, mixed], right.names, operands)
        gap = right.names.index(ELLIPSIS) if ELLIPSIS in right.names else None
        axes = dict(zip(right.names, patterns.aligned(flat, len(right.names), gap), strict=True))
    weight = m.load(module, "weight")
    operands = backends.arrays_in(backends.as_arrays(m, (array, weight)))
    like = backends.combined(m, operands)
    if m.modes.get("autocast") or not isinstance(weight, Array):
        like = like._replace(dtype=properties.either(like.dtype, properties.FLOAT))
    return backends.result(m, "EinMix", like, patterns.composed(m, right, axes), operands)


def _is_flat(side: Side) -> bool:
    return all(len(group) == 1 for group in side.groups)


_FORWARDS: dict[str, Rule] = {
    "Rearrange": functools.partial(_transform, "rearrange"),
    "Reduce": functools.partial(_transform, "reduce"),
    "EinMix": _mix,
}
