"""The members of `Tensor`, and the types of the hand-written ones, which have no rule."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

from mypy import nodes
from mypy.nodes import Context, Expression
from mypy.types import Instance, LiteralType, NoneType, Type, UnionType, get_proper_type

from typedtensor import _properties
from typedtensor._hints import grammar, symbolic
from typedtensor._hints.symbolic import Size
from typedtensor._static import UNCHECKED_SHAPE, Property, StaticDim, StaticTensor, Unknown
from typedtensor.mypy import calls, notation, operations, places, sources, spellings, values
from typedtensor.mypy.findings import CODES, HINT
from typedtensor.mypy.frames import Call, Frame
from typedtensor.mypy.hints import PROPERTIES_MODULE, Hint
from typedtensor.mypy.matching import Demand, Matcher, refined
from typedtensor.mypy.values import SOME_BOOL, SOME_INT, UNKNOWN, Array, Choice, Items, Many, Value

_NDARRAY = "numpy.ndarray"
_FLAGS = {
    "requires_grad": ("gradient", notation.WITH_GRADIENT.possible),
    "is_sparse": ("layout", notation.SPARSE.possible),
    "is_cpu": ("device", notation.CPU.possible),
    "is_meta": ("device", notation.META.possible),
    "is_cuda": ("device", notation.ANY_CUDA.possible),
    "is_floating_point": ("dtype", notation.GROUP_BITS["Float"]),
    "is_complex": ("dtype", notation.GROUP_BITS["Complex"]),
}
_DEVICE_CLASSES = ("builtins.str", "builtins.int", f"{PROPERTIES_MODULE}.device")
_READ_ELEMENTS = ("tolist", "numpy", "item", "stride", "storage_offset", "data_ptr")
_NO_ELEMENTS = "a sparse tensor has no array of elements; use to_dense(), or indices() and values()"
_ARRAY_RESHAPERS = ("resize", "resize_", "squeeze_", "unsqueeze_", "transpose_", "t_", "swapaxes_")


def attribute(frame: Frame, value: StaticTensor | Array, name: str, node: Context) -> Value:
    tensor = value.type if isinstance(value, Array) else value
    if name == "shape":
        return sizes_of(tensor)
    if name == "ndim":
        return _rank(tensor)
    if isinstance(value, Array):
        is_size = name == "size" and value.library != _NDARRAY
        return values.Method(value, name) if is_size or name in _ARRAY_RESHAPERS else UNKNOWN
    function = sources.function_in(stub := _stub(frame, name))
    if function and not function.is_property:
        return values.Method(tensor, name)
    if f"Tensor.{name}" in operations.names():
        return operations.apply(frame, f"Tensor.{name}", Call(node, (tensor,)), stub)
    if name in _FLAGS:
        return _flag(tensor, name)
    if name in ("dtype", "device", "layout"):
        return Choice(name, getattr(tensor, name))
    if name == "data":
        return replace(tensor, gradient=notation.WITHOUT_GRADIENT)
    return replace(tensor, gradient=Property(), layout=Property()) if name == "grad" else UNKNOWN


def assign_attribute(
    frame: Frame, holder: Value, name: str, value: Value, place: Expression
) -> None:
    if name == "requires_grad" and isinstance(holder, StaticTensor):
        _requires_grad_(frame, holder, Call(place, (value,), target=place))
    elif name in ("data", "shape", "names", "dtype"):
        places.forget(frame, lambda v: values.retyped(v, values.UNCHECKED) if v == holder else v)
        places.forget_modules(frame)


def call_method(frame: Frame, value: StaticTensor | Array, name: str, call: Call) -> Value:
    if isinstance(value, Array):
        if name == "size":
            return _size(frame, value.type, call)
        places.forget_shapes(frame, value)
        return UNKNOWN
    if name in _READ_ELEMENTS and value.layout.possible == notation.SPARSE.possible:
        message = f"{name}(): {_NO_ELEMENTS}"
        frame.report(call.node, message, CODES["layout"])
    if name in _METHODS:
        return _METHODS[name](frame, value, call)
    if name in _FLAGS:
        return _flag(value, name)
    stub = _stub(frame, name)
    in_place = (
        name == "__setitem__" or name in _AUGMENTED or (name.endswith("_") and name[-2:] != "__")
    )
    if name == "to":
        call = _with_roles_named(frame, call)
    if in_place:
        return operations.apply_in_place(frame, f"Tensor.{name}", call.on(value), stub)
    if f"Tensor.{name}" in operations.names():
        result = operations.apply(frame, f"Tensor.{name}", call.on(value), stub)
        # A rule gives no list whose length is a symbol.
        if result is UNKNOWN and name == "unbind":
            return rows(frame, value, call.node, call.argument(0, "dim", 0))
        return result
    return calls.call_function(frame, values.Function(stub, value), call) if stub else UNKNOWN


def sizes_of(tensor: StaticTensor) -> Items:
    return Items(
        tuple(Many(SOME_INT, run=dim) if dim.run else _size_of(dim) for dim in tensor.shape)
    )


def rows(frame: Frame, tensor: StaticTensor, node: Context, dim: Value = 0) -> Items:
    with frame.silenced():
        row = operations.apply(frame, "select", Call(node, (tensor, dim, SOME_INT)))
        count = values.size_in(_size(frame, tensor, Call(node, (dim,))))
    return Items((Many(row, count),))


def length_of(tensor: StaticTensor) -> Value:
    return _size_of(tensor.shape[0]) if tensor.shape and not tensor.shape[0].run else SOME_INT


def from_data(frame: Frame, call: Call) -> Value:
    """`tensor`, `asarray` and `from_numpy`: like `empty`, with the data's shape and dtype."""
    data = call.args[0] if call.args else next(iter(call.keywords.values()), UNKNOWN)
    like = _type_of_data(data)
    options = {
        "dtype": Choice("dtype", like.dtype),
        "device": Choice("device", Property() if frame.default_device else like.device),
        **{k: v for k, v in call.keywords.items() if v is not None and k in _DATA_OPTIONS},
    }
    if len(call.args) > 1:
        options["dtype"] = call.args[1] or options["dtype"]
    made = operations.apply(frame, "empty", replace(call, args=(sizes_of(like),), keywords=options))
    if isinstance(made, StaticTensor) and not isinstance(data, (Items, int, float)):
        # An existing tensor may be handed back as it is.
        unsure = isinstance(data, StaticTensor) or data is UNKNOWN
        if unsure and "requires_grad" not in options:
            made = replace(made, gradient=Property(), layout=Property())
    return made


_DATA_OPTIONS = ("dtype", "device", "names", "requires_grad")
_AUGMENTED = frozenset(
    f"__i{name}__"
    for name in [
        "add",
        "sub",
        "mul",
        "truediv",
        "floordiv",
        "mod",
        "pow",
        "and",
        "or",
        "xor",
        "lshift",
        "rshift",
        "matmul",
    ]
)


def _type_of_data(data: Value) -> StaticTensor:
    if isinstance(data, StaticTensor):
        return data
    if isinstance(data, Array):
        ours = data.type.dtype.possible & notation.OUR_DTYPES
        device = notation.CPU if data.library == _NDARRAY else Property()
        return StaticTensor(
            device=device, dtype=Property(ours or notation.OUR_DTYPES), shape=data.type.shape
        )
    if kind := values.kind_of(data):
        names = {bool: "bool", int: "int64", float: "float32", complex: "complex64"}
        bits = notation.CLASS_BITS["dtype"][names[kind]]
        # A value that is declared a float may be an int, or a NumPy scalar with a dtype of its own.
        vague = isinstance(data, Unknown) and kind in (float, complex)
        return StaticTensor(
            device=notation.CPU, dtype=Property() if vague else Property(bits), shape=()
        )
    if not isinstance(data, Items) or not data.items:
        return StaticTensor(device=notation.CPU if isinstance(data, Items) else Property())
    parts = [_type_of_data(item.element if isinstance(item, Many) else item) for item in data.items]
    part = values.join_all(parts)
    assert isinstance(part, StaticTensor)
    dtype = Property()
    if all(notation.sole_index(p.dtype) is not None for p in parts):
        dtype = Property(max(p.dtype.possible for p in parts))
    count = (
        len(data.items)
        if data.counted
        else data.items[0].count
        if len(data.items) == 1 and isinstance(data.items[0], Many)
        else None
    )
    return StaticTensor(device=part.device, dtype=dtype, shape=(StaticDim(count), *part.shape))


def _stub(frame: Frame, name: str) -> nodes.SymbolNode | None:
    return frame.program.member(frame.program.tensor_class, name)


def _names_a_device(declared: Type | None) -> bool:
    given = get_proper_type(declared)
    if isinstance(given, UnionType):
        return all(map(_names_a_device, given.items))
    given = given.fallback if isinstance(given, LiteralType) else given
    return isinstance(given, NoneType) or (
        isinstance(given, Instance) and given.type.fullname in _DEVICE_CLASSES
    )


def _with_roles_named(frame: Frame, call: Call) -> Call:
    """A rule cannot tell a set of dtypes from a set of devices by position alone."""
    if (
        call.args
        and call.args[0] is UNKNOWN
        and isinstance(call.node, nodes.CallExpr)
        and _names_a_device(frame.types.get(call.node.args[0]))
    ):
        call = replace(call, args=(Choice("device", Property()), *call.args[1:]))
    if not any(isinstance(arg, Choice) for arg in call.args):
        return call
    keywords = dict(call.keywords)
    for position, arg in enumerate(call.args[:2]):
        keywords[arg.role if isinstance(arg, Choice) else ("device", "dtype")[position]] = arg
    return replace(call, args=(), keywords=keywords)


def _size_of(dim: StaticDim) -> Value:
    return SOME_INT if dim.may_be_1 else values.int_value(dim.size)


def _rank(tensor: StaticTensor) -> Value:
    return SOME_INT if any(dim.run for dim in tensor.shape) else len(tensor.shape)


def _flag(tensor: StaticTensor, name: str) -> Value:
    role, bits = _FLAGS[name]
    possible = getattr(tensor, role).possible
    if name == "requires_grad" and possible & bits:
        return SOME_BOOL  # a caller's `no_grad` may have switched it off
    return SOME_BOOL if possible & bits and possible & ~bits else bool(possible & bits)


def _size(frame: Frame, tensor: StaticTensor, call: Call) -> Value:
    dim = call.argument(0, "dim")
    if dim is None:
        return sizes_of(tensor)
    shape = tensor.shape
    if isinstance(dim, str):
        found = [entry for entry in shape if entry.name == dim]
        if not found and all(entry.name for entry in shape):
            _no_such_dim(frame, tensor, f"no dim named {dim!r}", call)
        return _size_of(found[0]) if len(found) == 1 else SOME_INT
    if type(dim) is not int:
        return SOME_INT
    passed = shape[: dim + 1] if dim >= 0 else shape[dim:]
    if any(entry.run for entry in passed):
        return SOME_INT
    if not -len(shape) <= dim < len(shape):
        _no_such_dim(frame, tensor, f"no dim {dim}", call)
        return SOME_INT
    return _size_of(shape[dim])


def _no_such_dim(frame: Frame, tensor: StaticTensor, problem: str, call: Call) -> None:
    frame.report(call.node, f"size(): {notation.tensor_text(tensor)} has {problem}", CODES["shape"])


def _numel(frame: Frame, tensor: StaticTensor, call: Call) -> Value:
    count: Size | None = 1
    for dim in tensor.shape:
        count = symbolic.calculate("*", count, values.size_in(_size_of(dim)))
    return values.int_value(count)


def _require_one_element(frame: Frame, tensor: StaticTensor, problem: str, call: Call) -> None:
    sizes = [dim.size for dim in tensor.shape if not dim.run and not dim.may_be_1]
    if any(
        values.is_size(size) and frame.compare(size, 1, promised=True) is False for size in sizes
    ):
        frame.report(call.node, f"{problem}, not {notation.tensor_text(tensor)}", CODES["shape"])


def _item(frame: Frame, tensor: StaticTensor, call: Call) -> Value:
    # `batch.item()` is common where the author knows that the batch has one element.
    constant = tuple(dim for dim in tensor.shape if isinstance(dim.size, int))
    if any(dim.size != 1 for dim in constant):
        _require_one_element(frame, tensor, "item(): needs a tensor of one element", call)
    for group, kind in (("Float", float), ("Integer", int), ("Bool", bool)):
        if not tensor.dtype.possible & notation.OUR_DTYPES & ~notation.GROUP_BITS[group]:
            return Unknown(kind)
    return UNKNOWN


def _backward(frame: Frame, tensor: StaticTensor, call: Call) -> Value:
    if not tensor.gradient.possible & notation.WITH_GRADIENT.possible:
        message = f"backward(): needs a tensor with a gradient, not {notation.tensor_text(tensor)}"
        frame.report(call.node, message, CODES["gradient"])
    elif call.argument(0, "gradient") is None:
        _require_one_element(
            frame, tensor, "backward(): without 'gradient', needs one element", call
        )
    return None


def _requires_grad_(frame: Frame, tensor: StaticTensor, call: Call) -> Value:
    flag = call.argument(0, "requires_grad", True)
    gradient = notation.gradient_asked(flag)
    if flag is True and not tensor.dtype.possible & notation.GROUP_BITS["Inexact"]:
        dtype = notation.property_text("dtype", tensor.dtype)
        message = (
            f"requires_grad_(): only float and complex tensors can have a gradient, not {dtype}"
        )
        frame.report(call.node, message, CODES["gradient"])
    if gradient != tensor.gradient and isinstance(call.target, (nodes.RefExpr, nodes.IndexExpr)):
        places.forget_gradients(frame)
        places.update(frame, call.target, replace(tensor, gradient=gradient))
    return replace(tensor, gradient=gradient)


def _checked(frame: Frame, tensor: StaticTensor, call: Call) -> Value:
    shape, axes = call.argument(0, "shape"), None
    try:
        axes = grammar.parse(shape) if isinstance(shape, str) else None
    except grammar.ShapeSyntaxError as error:
        frame.report(call.node, spellings.bad_shape_message(error), HINT)
    gradient = notation.gradient_asked(call.keywords.get("requires_grad"))
    layout, device, dtype = (
        property_of(role, call.keywords.get(role)) for role in values.PROPERTIES[1:]
    )
    hint = Hint("", StaticTensor(gradient, layout, device, dtype), axes)
    return narrowed(frame, tensor, hint, call.node, "checked(): ")


def narrowed(frame: Frame, value: Value, hint: Hint, node: Context, prefix: str = "") -> Value:
    """A value that has been tested against a hint at run time."""
    scope = places.local_scope(frame, node)
    matcher = Matcher(frame, scope)
    if tensor := values.type_of(value):
        matcher.demands.append(Demand("the tensor", value, tensor, hint))
    if not matcher.check(node, prefix):
        value = UNKNOWN
    places.forget_vague_sizes(frame, scope)
    value = refined(value, scope.array(hint))
    places.keep_variables(frame, scope)
    return value


def property_of(role: str, value: Value) -> Property:
    """What a `dtype=`, `device=` or `layout=` argument asks for."""
    if isinstance(value, Choice):
        return Property(value.property.possible)
    if isinstance(value, type):
        return Property(notation.CLASS_BITS[role].get(value.__name__, Property().possible))
    if role == "device" and value == "cuda":
        return notation.ANY_CUDA
    if role == "device" and isinstance(value, str) and value in _properties.DEVICES:
        return Property(1 << _properties.device_number(value))
    return Property()


def _unnamed_shape(tensor: StaticTensor) -> tuple[StaticDim, ...]:
    return tuple(dim._replace(name=None) for dim in tensor.shape)


def _rename(frame: Frame, tensor: StaticTensor, call: Call) -> Value:
    """Names that are not known leave the sizes as they are."""
    result = operations.apply(frame, "Tensor.rename", call.on(tensor))
    if isinstance(result, StaticTensor) and result.shape != UNCHECKED_SHAPE:
        return result
    renamed = result if isinstance(result, StaticTensor) else values.UNCHECKED
    return replace(renamed, shape=_unnamed_shape(tensor))


def _numpy(frame: Frame, tensor: StaticTensor, call: Call) -> Value:
    shape = _unnamed_shape(tensor)
    return Array(_NDARRAY, StaticTensor(dtype=Property(tensor.dtype.possible), shape=shape))


_METHODS: dict[str, Callable[[Frame, StaticTensor, Call], Value]] = {
    "size": _size,
    "dim": lambda frame, tensor, call: _rank(tensor),
    "ndimension": lambda frame, tensor, call: _rank(tensor),
    "numel": _numel,
    "item": _item,
    "backward": _backward,
    "requires_grad_": _requires_grad_,
    "checked": _checked,
    "unchecked": lambda frame, tensor, call: values.UNCHECKED,
    "rename": _rename,
    "numpy": _numpy,
}
