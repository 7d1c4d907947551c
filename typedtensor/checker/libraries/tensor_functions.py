"""The functions and constants of a tensor library that have no native rule."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import TYPE_CHECKING

from typedtensor import _properties
from typedtensor._static import Choice
from typedtensor.checker.interpreter import classes, sequences
from typedtensor.checker.interpreter.machine import Machine
from typedtensor.checker.libraries import data, defaults
from typedtensor.checker.source.annotations import Scalar, SequenceOf
from typedtensor.checker.values import properties
from typedtensor.checker.values.kinds import (
    SOME_BOOL,
    SOME_FLOAT,
    UNKNOWN,
    Array,
    Builtin,
    Call,
    Class,
    Function,
    List,
    Mode,
    Object,
    Value,
    elements,
    if_present,
    is_anything,
    is_tuple,
)
from typedtensor.checker.values.properties import ANY_VALUE

if TYPE_CHECKING:
    from typedtensor.checker.libraries.tensors import TensorLibrary

    Rule = Callable[[TensorLibrary, Machine, Call], Value]

_DATA_OPTIONS = ("dtype", "device", "names", "requires_grad")


def _holds_arrays(m: Machine, data: Value, depth: int = 0) -> bool:
    """Judged by the first item, as at run time."""
    if not (is_tuple(data) or isinstance(data, List)) or depth > 8:
        return isinstance(if_present(data), Array)
    return any(_holds_arrays(m, item, depth + 1) for item in elements(m.items_of(data)[:1]))


def _from_data(keeps_tensors: bool) -> Rule:
    """`tensor` and its kin are like `empty`, with the data's shape and dtype."""

    def rule(library: TensorLibrary, m: Machine, call: Call) -> Value:
        given = call.args[0] if call.args else next(iter(call.keywords.values()), UNKNOWN)
        like = data.type_of(m, given)
        if not _holds_arrays(m, given):
            like = like._replace(dtype=defaults.of_numbers(m, like.dtype))
        options: dict[str, Value] = {
            "dtype": Choice(
                "dtype", like.dtype if like.dtype & properties.OUR_DTYPES else ANY_VALUE
            ),
            "device": Choice("device", ANY_VALUE if "device" in m.modes else like.device),
            **{
                role: v
                for role, v in zip(_DATA_OPTIONS, call.args[1:3], strict=False)
                if v is not None
            },
            **{k: v for k, v in call.keywords.items() if v is not None and k in _DATA_OPTIONS},
        }
        sizes = library.sizes(m, library.make(m, like, "data"))
        made = library.apply(m, "empty", Call((sizes,), options, call.more_keywords))
        if not isinstance(made, Array):
            return made
        is_tensor = is_anything(given) or (isinstance(given, Array) and given.library is library)
        kept = (
            {"gradient": ANY_VALUE, "layout": ANY_VALUE}
            if keeps_tensors and is_tensor and "requires_grad" not in options
            else {}
        )
        return library.make(m, made.type._replace(**kept), "tensor", (given,))  # type: ignore[arg-type]

    return rule


def _unbind(library: TensorLibrary, m: Machine, call: Call) -> Value:
    result, array = library.apply(m, "unbind", call), call.argument(0, "input")
    # A rule gives no list whose length is a symbol.
    if is_anything(result) and isinstance(array, Array):
        return library.rows(m, array, call.argument(1, "dim", 0))
    return result


def _as_method(name: str) -> Rule:
    def rule(library: TensorLibrary, m: Machine, call: Call) -> Value:
        array = call.argument(0, "input")
        return library.method(m, array, name, Call()) if isinstance(array, Array) else UNKNOWN

    return rule


def _gradient_mode(records: bool, takes_flag: bool = False) -> Rule:
    def rule(library: TensorLibrary, m: Machine, call: Call) -> Value:
        first = call.argument(0, "mode", True)
        if isinstance(first, Function):  # `@no_grad` with no brackets
            return m.call(Mode("gradient", records), call)
        flag = first if takes_flag else True
        if not isinstance(flag, bool) or (not flag and not records):
            return Mode("gradient", UNKNOWN if not isinstance(flag, bool) else True)
        return Mode("gradient", flag and records)

    return rule


def _set_grad_enabled(library: TensorLibrary, m: Machine, call: Call) -> Value:
    flag = call.argument(0, "mode")
    mode = Mode("gradient", flag if isinstance(flag, bool) else UNKNOWN)
    if getattr(m.frame.statement, "value", None) is m.frame.node:  # a statement of its own
        m.modes = {**m.modes, "gradient": UNKNOWN if m.conditions else mode.value}
    return mode


def set_default(role: str) -> Rule:
    def rule(library: TensorLibrary, m: Machine, call: Call) -> Value:
        given = call.args[0] if call.args else next(iter(call.keywords.values()), UNKNOWN)
        defaults.change(m, role, properties.CPU if given is None else properties.asked(role, given))
        return None

    return rule


def _set_dtype_promotion(library: TensorLibrary, m: Machine, call: Call) -> Value:
    mode = Mode("promotion", call.argument(0, "mode") != "strict")
    if getattr(m.frame.statement, "value", None) is m.frame.node:  # not in a `with`
        defaults.change_promotion(m, mode.value)
    return mode


def unchanged(library: TensorLibrary, m: Machine, call: Call) -> Value:
    """A wrapper or a decorator, which may be given its options first."""
    named = (
        call.keywords.get(name) for name in ("model", "obj", "fn", "func", "function", "module")
    )
    wrapped = call.args[0] if call.args else next(filter(None, named), None)
    if wrapped is None or isinstance(wrapped, (bool, str)):
        return Builtin("decorator", lambda m, call: call.argument(0))
    return wrapped


def _device(m: Machine, call: Call) -> Value:
    bits = properties.asked("device", call.argument(0, "type"))
    index = call.argument(1, "index")
    return Choice(
        "device",
        properties.cuda(index) if index is not None and bits == properties.ANY_CUDA else bits,
    )


def _size(m: Machine, call: Call) -> Value:
    return m.items_of(call.argument(0, "", ()))


def _limits(library: TensorLibrary, m: Machine, call: Call) -> Value:
    limits = Object(m.heap, classes.OBJECT)
    limits.attributes.update(
        dict.fromkeys(("min", "max", "eps", "tiny", "smallest_normal", "resolution"), SOME_FLOAT)
    )
    limits.is_open = True
    return limits


def _broadcast_shapes(library: TensorLibrary, m: Machine, call: Call) -> Value:
    made = tuple(library.apply(m, "empty", Call((shape,))) for shape in call.args)
    result = library.apply(m, "broadcast_tensors", Call(made))
    first = result[0] if is_tuple(result) and result else None
    return library.sizes(m, first) if isinstance(first, Array) else sequences.ANY_ITEMS


def _choice_class(role: str) -> Class:
    make = _device if role == "device" else lambda m, call: Choice(role)
    cls = Class(
        f"typedtensor.{role}",
        [classes.OBJECT],
        make=make,
        test=lambda v: isinstance(v, Choice) and v.role == role,
    )
    cls.traits["type"] = Scalar(role)
    return cls


_SIZE = Class(
    "typedtensor.Size", [classes.OBJECT], make=_size, test=lambda v: None if is_tuple(v) else False
)
_SIZE.traits["type"] = SequenceOf(Scalar(int), "tuple")

RULES: dict[str, Rule] = {
    "tensor": _from_data(keeps_tensors=False),
    **dict.fromkeys(("asarray", "as_tensor"), _from_data(keeps_tensors=True)),
    "from_numpy": _from_data(keeps_tensors=False),
    "unbind": _unbind,
    **{name: _as_method(name) for name in ("numel", "is_floating_point", "is_complex")},
    "is_tensor": lambda library, m, call: (
        SOME_BOOL
        if (found := classes.is_instance(m, call.argument(0), library.cls)) is None
        else found
    ),
    "no_grad": _gradient_mode(False),
    "inference_mode": _gradient_mode(False, takes_flag=True),
    "enable_grad": _gradient_mode(True),
    "set_grad_enabled": _set_grad_enabled,
    "is_grad_enabled": lambda library, m, call: SOME_BOOL,
    "get_default_dtype": lambda library, m, call: Choice("dtype", defaults.dtype(m)),
    "set_default_dtype": set_default("dtype"),
    "get_default_device": lambda library, m, call: Choice("device", defaults.device(m)),
    "set_default_device": set_default("device"),
    "set_dtype_promotion": _set_dtype_promotion,
    **dict.fromkeys(("compile", "fuse"), unchanged),
    "finfo": _limits,
    "broadcast_shapes": _broadcast_shapes,
}

VALUES: dict[str, Value] = {
    **{
        name: Choice(role, properties.NAMED[role][value.__name__])
        for name, value in vars(_properties).items()
        for role in properties.ROLES
        if name in _properties.__all__ and getattr(value, "__name__", "") in properties.NAMED[role]
    },
    **{name: name for name in _properties.__all__ if isinstance(vars(_properties)[name], str)},
    **{role: _choice_class(role) for role in properties.ROLES[1:]},
    **{name: getattr(math, name) for name in ("e", "inf", "nan", "pi")},
    "Size": _SIZE,
}
