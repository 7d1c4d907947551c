"""The members of PyTorch's tensors that ours lack, or that differ from ours."""

from __future__ import annotations

import ast
from collections.abc import Callable
from typing import TYPE_CHECKING

from typedtensor._static import UNCHECKED_SHAPE, ArrayType, Bits, Choice, Dim
from typedtensor.checker import diagnostics
from typedtensor.checker.diagnostics import Mistake
from typedtensor.checker.interpreter.machine import Machine
from typedtensor.checker.libraries import arrays, data, defaults, tensor_methods
from typedtensor.checker.source import scans
from typedtensor.checker.values import properties
from typedtensor.checker.values.kinds import (
    SOME_BOOL,
    SOME_INT,
    SOME_TEXT,
    UNKNOWN,
    Array,
    Call,
    Class,
    List,
    Rule,
    Span,
    Value,
    is_tuple,
    number_kind,
)
from typedtensor.checker.values.properties import (
    ANY_CUDA,
    ANY_VALUE,
    CPU,
    DENSE,
    DTYPE,
    WITH_GRADIENT,
    WITHOUT_GRADIENT,
)

if TYPE_CHECKING:
    from typedtensor.checker.libraries.tensors import TensorLibrary

    Method = Callable[[TensorLibrary, Machine, Array, Call], Value]

_LEGACY_DTYPES = {
    "Float": "float32",
    "Double": "float64",
    "Half": "float16",
    "BFloat16": "bfloat16",
    "Byte": "uint8",
    "Char": "int8",
    "Short": "int16",
    "Int": "int32",
    "Long": "int64",
    "Bool": "bool",
}
# `torch.LongTensor` and its kin, with the device and the dtype that each stands for.
LEGACY_TYPES: dict[str, tuple[Bits, Bits]] = {
    f"torch.{home}{word}Tensor": (device, DTYPE[dtype])
    for home, device in (("", CPU), ("cuda.", ANY_CUDA))
    for word, dtype in _LEGACY_DTYPES.items()
}


def legacy_constructor(library: TensorLibrary, device: Bits | None, dtype: Bits | None) -> Rule:
    """`Tensor(2, 3)` takes sizes, and `Tensor([2, 3])` data. None stands for the default."""

    def make(m: Machine, call: Call) -> Value:
        first = call.argument(0, "data")
        shape, gradient = UNCHECKED_SHAPE, WITHOUT_GRADIENT
        place, kind = device or defaults.device(m), dtype or defaults.dtype(m)
        if not call.args and not call.keywords:
            shape = (Dim(0),)
        elif (
            len(call.args) > 1
            or number_kind(first) is int
            or "size" in call.keywords
            or _is_given_a_size(m)
        ):
            sizes = call.args or (call.keywords["size"],)
            made = library.apply(m, "empty", Call(sizes))
            shape = made.type.shape if isinstance(made, Array) else shape
        elif isinstance(first, (List, Span)) or (
            isinstance(first, Array) and first.library is not library
        ):
            shape = data.type_of(m, first).shape
        elif not is_tuple(first):  # a tuple is data, unless it is a `Size`
            # It may be a tensor, which is kept as it is.
            known = first.type if isinstance(first, Array) else ArrayType()
            shape, gradient = known.shape, known.gradient
            place, kind = device or known.device, dtype or known.dtype
        if (asked := call.keyword("device")) is not None:
            place = properties.asked("device", asked)
        return library.make(m, ArrayType(gradient, DENSE, place, kind, shape), "Tensor", call.args)

    return make


def _is_given_a_size(m: Machine) -> bool:
    """A `Size` and a tuple are one kind of value here, so only the call's words tell them apart."""
    node = m.frame.node
    first = node.args[0] if isinstance(node, ast.Call) and node.args else None
    return isinstance(first, ast.Call) and scans.last_name(first) in ("size", "Size")


def legacy_type(value: Value) -> tuple[Bits, Bits]:
    """The device and the dtype that a class such as `LongTensor`, or its name, stands for."""
    name = value.name if isinstance(value, Class) else value if isinstance(value, str) else ""
    return LEGACY_TYPES.get(name, (ANY_VALUE, ANY_VALUE))


def _new(library: TensorLibrary, m: Machine, array: Array, call: Call) -> Value:
    return legacy_constructor(library, array.type.device, array.type.dtype)(m, call)


def _type(library: TensorLibrary, m: Machine, array: Array, call: Call) -> Value:
    wanted = call.argument(0, "dtype")
    if wanted is None:
        return SOME_TEXT
    if isinstance(wanted, Choice):
        return library.method(m, array, "to", Call((wanted,)))
    device, dtype = legacy_type(wanted)
    return library.method(m, array, "to", Call((Choice("device", device), Choice("dtype", dtype))))


def _numpy(library: TensorLibrary, m: Machine, array: Array, call: Call) -> Value:
    if call.keyword("force", False) is False:
        if properties.must_be(array.type.device, ANY_CUDA):
            raise Mistake(
                diagnostics.DEVICE, "numpy(): needs a tensor on the CPU; call cpu() first"
            )
        # A function that is checked on its own may be called under `no_grad`.
        if array.type.gradient == WITH_GRADIENT and m.modes["gradient"] is True and m.main:
            message = "numpy(): takes no tensor that requires a gradient; call detach() first"
            raise Mistake(diagnostics.GRADIENT, message)
    return tensor_methods.RULES["numpy"](library, m, array, call)


def _with_sizes(m: Machine, array: Array, like: Value) -> Value:
    shape = like.type.shape if isinstance(like, Array) else UNCHECKED_SHAPE
    arrays.retype(m, array, array.type._replace(shape=shape))
    return array


def _resize_(library: TensorLibrary, m: Machine, array: Array, call: Call) -> Value:
    return _with_sizes(m, array, library.apply(m, "empty", Call(call.args or (UNKNOWN,))))


def _as(name: str) -> Method:
    return lambda library, m, array, call: library.method(m, array, name, call)


def _as_function(name: str) -> Method:
    return lambda library, m, array, call: m.call(
        m.world.resolve(m, f"torch.{name}"), call.on(array)
    )


def _gives(value: Value) -> Method:
    return lambda library, m, array, call: value


def _of_any_layout(name: str) -> Method:
    def rule(library: TensorLibrary, m: Machine, array: Array, call: Call) -> Value:
        dense = library.make(m, array.type._replace(layout=DENSE), name, (array,))
        return tensor_methods.RULES[name](library, m, dense, call)

    return rule


RULES: dict[str, Method] = {
    "new": _new,
    "type": _type,
    "numpy": _numpy,
    "resize_": _resize_,
    "resize_as_": lambda library, m, array, call: _with_sizes(m, array, call.argument(0)),
    **{name: _as_function(name) for name in ("svd", "qr")},
    "narrow_copy": _as("narrow"),
    "unsafe_chunk": _as("chunk"),
    "unsafe_split": _as("split"),
    "to_sparse_coo": _as("to_sparse"),
    **{name: _of_any_layout(name) for name in ("item", "stride", "storage_offset")},
    **dict.fromkeys(
        ("apply_", "map_"),
        lambda library, m, array, call: array,
    ),
    **dict.fromkeys(("get_device", "element_size"), _gives(SOME_INT)),
    **dict.fromkeys(("is_signed", "is_pinned", "is_inference"), _gives(SOME_BOOL)),
    **dict.fromkeys(("retain_grad", "record_stream"), _gives(None)),
}

ATTRIBUTES: dict[str, Callable[[Array], Value]] = {
    **dict.fromkeys(("itemsize", "nbytes"), lambda array: SOME_INT),
    "is_leaf": lambda array: SOME_BOOL,
    **dict.fromkeys(
        ("is_mps", "is_xpu", "is_xla"),
        lambda array: SOME_BOOL if array.type.device == ANY_VALUE else False,
    ),
}
