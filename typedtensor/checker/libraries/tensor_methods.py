"""The members of a tensor that are written by hand, and so have no native rule."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from typedtensor._hints import grammar
from typedtensor._static import UNCHECKED_SHAPE, ArrayType, Choice, Dim, Shape, Unknown
from typedtensor.checker import diagnostics
from typedtensor.checker.diagnostics import Mistake
from typedtensor.checker.interpreter import assignment, contracts, operators, reporting, signatures
from typedtensor.checker.interpreter.machine import Machine
from typedtensor.checker.libraries import arrays, tensor_functions
from typedtensor.checker.source.annotations import Hint
from typedtensor.checker.values import notation, properties
from typedtensor.checker.values.kinds import (
    SOME_BOOL,
    SOME_INT,
    UNCHECKED,
    UNKNOWN,
    Array,
    Call,
    List,
    Many,
    OneOf,
    Text,
    Value,
    is_size,
    options_of,
    size_in,
)
from typedtensor.checker.values.properties import ANY_VALUE, WITH_GRADIENT, WITHOUT_GRADIENT

if TYPE_CHECKING:
    from typedtensor.checker.libraries.tensors import TensorLibrary

AUGMENTED = frozenset(("__setitem__", *(f"__i{name}__" for name in operators.METHODS.values())))
RESHAPES_IN_PLACE = frozenset(
    "as_strided_ rename_ resize_ resize_as_ set_ squeeze_ swapaxes_ swapdims_ t_ transpose_ "
    "unsqueeze_".split()
)
_NO_ELEMENTS = "a sparse tensor has no array of elements; use to_dense(), or indices() and values()"


def _size(library: TensorLibrary, m: Machine, array: Array, call: Call) -> Value:
    dim, sizes, shape = call.argument(0, "dim"), library.sizes(m, array), array.type.shape
    if dim is None:
        return sizes
    if isinstance(dim, str):
        found = [size for size, entry in zip(sizes, shape, strict=True) if entry.name == dim]
        if not found and all(entry.name for entry in shape):
            raise Mistake(
                diagnostics.SHAPE, f"size(): {notation.value_text(array)} has no dim named {dim!r}"
            )
        return found[0] if len(found) == 1 else SOME_INT
    if type(dim) is not int or any(
        entry.variadic for entry in (shape[: dim + 1] if dim >= 0 else shape[dim:])
    ):
        return SOME_INT
    if not -len(shape) <= dim < len(shape):
        raise Mistake(diagnostics.SHAPE, f"size(): {notation.value_text(array)} has no dim {dim}")
    return sizes[dim]


def _require_one_element(m: Machine, array: Array, problem: str) -> None:
    sizes = [dim.size for dim in array.type.shape if not dim.variadic and not dim.may_be_1]
    if any(is_size(size) and m.compare(size, 1, promised=True) is False for size in sizes):
        raise Mistake(diagnostics.SHAPE, f"{problem}, not {notation.value_text(array)}")


def _require_dense(array: Array, name: str) -> None:
    if array.type.layout == properties.SPARSE:
        raise Mistake(diagnostics.LAYOUT, f"{name}(): {_NO_ELEMENTS}")


def _element(array: Array) -> Value:
    kinds = {float: properties.FLOAT, int: properties.INTEGER, bool: properties.DTYPE["bool"]}
    dtype = array.type.dtype & properties.OUR_DTYPES
    return next((Unknown(kind) for kind, bits in kinds.items() if not dtype & ~bits), UNKNOWN)


def _item(library: TensorLibrary, m: Machine, array: Array, call: Call) -> Value:
    _require_dense(array, "item")
    # `batch.item()` is common where the author knows that the batch has one element.
    if any(type(dim.size) is int and dim.size != 1 for dim in array.type.shape):
        _require_one_element(m, array, "item(): needs a tensor of one element")
    return _element(array)


def _tolist(library: TensorLibrary, m: Machine, array: Array, call: Call) -> Value:
    _require_dense(array, "tolist")
    value = _element(array)
    for size in reversed(library.sizes(m, array)):
        value = UNKNOWN if type(size) is Many else List(m.heap, (Many(value, size_in(size)),))
    return value


def _of_memory(name: str) -> Callable[[TensorLibrary, Machine, Array, Call], Value]:
    def rule(library: TensorLibrary, m: Machine, array: Array, call: Call) -> Value:
        _require_dense(array, name)
        return UNKNOWN

    return rule


def _backward(library: TensorLibrary, m: Machine, array: Array, call: Call) -> Value:
    if not array.type.gradient & WITH_GRADIENT:
        message = f"backward(): needs a tensor with a gradient, not {notation.value_text(array)}"
        raise Mistake(diagnostics.GRADIENT, message)
    if call.argument(0, "gradient") is None:
        _require_one_element(m, array, "backward(): without 'gradient', needs one element")
    return None


def _requires_grad_(library: TensorLibrary, m: Machine, array: Array, call: Call) -> Value:
    flag = call.argument(0, "requires_grad", True)
    if flag is True and not array.type.dtype & properties.INEXACT:
        dtype = notation.property_text("dtype", array.type.dtype)
        message = (
            f"requires_grad_(): only float and complex tensors can have a gradient, not {dtype}"
        )
        raise Mistake(diagnostics.GRADIENT, message)
    arrays.retype(m, array, array.type._replace(gradient=properties.asked("gradient", flag)))
    return array


def _checked(library: TensorLibrary, m: Machine, array: Array, call: Call) -> Value:
    shape, axes = call.argument(0, "shape"), None
    try:
        axes = grammar.parse(shape) if isinstance(shape, str) else None
    except grammar.ShapeSyntaxError as error:
        signatures.report_bad_shape(m, error)
    keywords = ("requires_grad", *properties.ROLES[1:])
    asked = (
        properties.possible(properties.asked(r, call.keywords.get(k)))
        for r, k in zip(properties.ROLES, keywords, strict=True)
    )
    hint = Hint(library, ArrayType(*asked), axes)  # type: ignore[arg-type]
    if axes is not None and not any(axis.variadic for axis in axes):
        assignment.give_dims(m, array, [Dim(None)] * len(axes))  # the call raises for another rank
    if m.frame.module.dialect:  # the user did not write this call
        prefix = f"{reporting.name_of(m.frame).partition('.')[0]}(): "
        return contracts.annotated(m, array, hint, "the input", prefix=prefix)
    return contracts.annotated(m, array, hint, "the tensor", prefix="checked(): ")


def _unnamed(shape: Shape) -> Shape:
    return tuple(dim._replace(name=None) for dim in shape)


def _rename(library: TensorLibrary, m: Machine, array: Array, call: Call) -> Value:
    """Names that are not known leave the sizes as they are."""
    result = library.apply(m, "Tensor.rename", call.on(array))
    if isinstance(result, Array) and result.type.shape != UNCHECKED_SHAPE:
        return result
    renamed = result.type if isinstance(result, Array) else array.type
    return library.make(m, renamed._replace(shape=_unnamed(array.type.shape)), "rename", (array,))


def _numpy(library: TensorLibrary, m: Machine, array: Array, call: Call) -> Value:
    _require_dense(array, "numpy")
    declared = ArrayType(
        WITHOUT_GRADIENT,
        properties.DENSE,
        properties.CPU,
        properties.possible(array.type.dtype),
        _unnamed(array.type.shape),
    )
    return arrays.library_named(m, "numpy.ndarray").make(m, declared, "numpy", (array,))


def _to(library: TensorLibrary, m: Machine, array: Array, call: Call) -> Value:
    """A rule cannot tell a set of dtypes from a set of devices by position alone."""
    wanted = conversion(call)
    if wanted is None:
        return library.apply(m, "Tensor.to", call.on(array))
    return library.apply(
        m, "Tensor.to", Call((array,), {role: Choice(role, bits) for role, bits in wanted.items()})
    )


def conversion(call: Call) -> dict[str, int] | None:
    """The device and the dtype that a call of `to` asks for. None if a plain string names one."""
    wanted: dict[str, int] = {}
    given = [*call.args[:2], *(call.keywords.get(name) for name in ("other", "tensor"))]
    for position, value in enumerate(given):
        options = [option for option in options_of(value) if option is not None]
        roles = {
            o.role
            if isinstance(o, Choice)
            else "device"
            if isinstance(o, (str, Text)) or type(o) is int
            else ""
            for o in options
        }
        if isinstance(value, Array):
            wanted |= {"device": value.type.device, "dtype": value.type.dtype}
        elif len(roles) == 1 and (role := roles.pop()):
            wanted[role] = ANY_VALUE if type(value) is OneOf else properties.asked(role, value)
        elif options and not isinstance(value, bool):
            is_device = position == 0 and (len(call.args) > 1 or "dtype" in call.keywords)
            wanted = (
                dict.fromkeys(["device"] if is_device else ["dtype", "device"], ANY_VALUE) | wanted
            )
    for role in ("device", "dtype"):
        if (value := call.keyword(role)) is not None:
            wanted[role] = properties.asked(role, value)
    is_misspelt = wanted.get("device") == ANY_VALUE and isinstance(call.argument(0, "device"), str)
    return None if is_misspelt else wanted


def _where(library: TensorLibrary, m: Machine, array: Array, call: Call) -> Value:
    """The method's tensor is the function's second argument."""
    return library.apply(
        m, "where", Call((call.argument(0, "condition"), array, call.argument(1, "other")))
    )


def _unbind(library: TensorLibrary, m: Machine, array: Array, call: Call) -> Value:
    return tensor_functions.RULES["unbind"](library, m, call.on(array))


def _new_tensor(library: TensorLibrary, m: Machine, array: Array, call: Call) -> Value:
    like = {
        "dtype": Choice("dtype", array.type.dtype),
        "device": Choice("device", array.type.device),
    }
    given = {name: value for name, value in call.keywords.items() if value is not None}
    return tensor_functions.RULES["tensor"](library, m, call._replace(keywords=like | given))


def _has(role: str, wanted: int) -> Callable[[Machine, Array], Value]:
    return lambda m, array: arrays.flag(getattr(array.type, role), wanted)


def _names(m: Machine, array: Array) -> Value:
    # A dim that has no name here may have one at run time.
    return tuple(Many(UNKNOWN) if dim.variadic else dim.name or UNKNOWN for dim in array.type.shape)


RULES: dict[str, Callable[[TensorLibrary, Machine, Array, Call], Value]] = {
    "size": _size,
    **dict.fromkeys(("dim", "ndimension"), lambda library, m, array, call: arrays.rank_of(array)),
    **dict.fromkeys(
        ("numel", "nelement"), lambda library, m, array, call: arrays.element_count(array)
    ),
    "is_floating_point": lambda library, m, array, call: arrays.flag(
        array.type.dtype & properties.OUR_DTYPES, properties.FLOAT
    ),
    "is_complex": lambda library, m, array, call: arrays.flag(
        array.type.dtype & properties.OUR_DTYPES, properties.COMPLEX
    ),
    "is_contiguous": lambda library, m, array, call: SOME_BOOL,
    "is_shared": lambda library, m, array, call: SOME_BOOL,
    "share_memory_": lambda library, m, array, call: array,
    "item": _item,
    "tolist": _tolist,
    **{name: _of_memory(name) for name in ("stride", "storage_offset", "data_ptr")},
    "backward": _backward,
    "requires_grad_": _requires_grad_,
    "checked": _checked,
    "unchecked": lambda library, m, array, call: library.make(m, UNCHECKED, "unchecked"),
    "rename": _rename,
    "numpy": _numpy,
    "to": _to,
    "unbind": _unbind,
    "where": _where,
    "new_tensor": _new_tensor,
}

ATTRIBUTES: dict[str, Callable[[Machine, Array], Value]] = {
    "device": lambda m, array: Choice("device", array.type.device),
    "layout": lambda m, array: Choice("layout", array.type.layout),
    "names": _names,
    "data": lambda m, array: array.library.make(
        m, array.type._replace(gradient=WITHOUT_GRADIENT), "data", (array,)
    ),
    "grad": lambda m, array: OneOf(
        (
            array.library.make(
                m, array.type._replace(gradient=ANY_VALUE, layout=ANY_VALUE), "grad", (array,)
            ),
            None,
        )
    ),
    # A caller's `no_grad` may have switched it off.
    "requires_grad": lambda m, array: SOME_BOOL if array.type.gradient & WITH_GRADIENT else False,
    "is_sparse": _has("layout", properties.SPARSE),
    "is_cpu": _has("device", properties.CPU),
    "is_meta": _has("device", properties.META),
    "is_cuda": _has("device", properties.ANY_CUDA),
}
