"""The attributes, methods and operators of NumPy's arrays. Most are one of its functions."""

from __future__ import annotations

import functools

from typedtensor._static import UNCHECKED_SHAPE, Bits, Unknown
from typedtensor.checker.diagnostics import DTYPE, Mistake
from typedtensor.checker.interpreter import operators
from typedtensor.checker.interpreter.machine import Machine
from typedtensor.checker.libraries import arrays, shapes
from typedtensor.checker.libraries.numpy import contents, dtypes, indexing, rules
from typedtensor.checker.libraries.numpy.functions import FUNCTIONS
from typedtensor.checker.libraries.numpy.rules import Function, Undecided
from typedtensor.checker.values import notation, properties
from typedtensor.checker.values.kinds import (
    SOME_INT,
    UNKNOWN,
    Array,
    Call,
    Items,
    List,
    Many,
    Value,
    if_present,
    is_counted,
    size_in,
)

_AS_FUNCTIONS = (
    "all any argmax argmin argpartition argsort astype clip conj conjugate copy cumprod cumsum "
    "diagonal dot max mean min nonzero prod ravel repeat round searchsorted squeeze std sum "
    "swapaxes take trace var"
)
_ATTRIBUTES = {
    "T": "transpose",
    "mT": "matrix_transpose",
    "real": "real",
    "imag": "imag",
    "size": "size",
}
_ARITHMETIC = {
    **{"+": "add", "-": "subtract", "*": "multiply", "/": "divide", "//": "floor_divide"},
    **{"%": "remainder", "**": "power", "@": "matmul", "<<": "left_shift", ">>": "right_shift"},
    **{"&": "bitwise_and", "|": "bitwise_or", "^": "bitwise_xor"},
}
_OTHER_OPERATORS = {
    **{"eq": "equal", "ne": "not_equal", "lt": "less", "le": "less_equal", "gt": "greater"},
    **{"ge": "greater_equal", "neg": "negative", "pos": "positive", "abs": "abs"},
    "invert": "invert",
}


class NumpyLibrary(arrays.ArrayLibrary):
    def may_be_scalar(self, array: Array) -> bool:
        return rules.may_be_0d(array.type.shape)

    def attribute(self, m: Machine, array: Array, name: str) -> Value:
        if name in _ATTRIBUTES:
            return self.call_method(m, array, name, Call())
        if name in ("itemsize", "nbytes"):
            return SOME_INT
        return self.bound(array, name) if name in _METHODS else super().attribute(m, array, name)

    def method(self, m: Machine, array: Array, name: str, call: Call) -> Value:
        if name in _ATTRIBUTES:
            return rules.run(name, FUNCTIONS[_ATTRIBUTES[name]], m, call.on(array))
        if name not in _METHODS:
            return super().method(m, array, name, call)
        return rules.run(name, _METHODS[name], m, call.on(array))

    def rows(self, m: Machine, array: Array) -> Items:
        if numbers := contents.of(m, array):
            return numbers
        (many,) = super().rows(m, array)
        assert isinstance(many, Many)
        is_object = not dtypes.is_numeric(array.type.dtype) and rules.may_be_0d(
            array.type.shape[1:]
        )
        return (many._replace(element=UNKNOWN) if is_object else many,)


def _element(dtype: Bits) -> Value:
    """The Python number that an element becomes."""
    kinds = {float: "f", int: "iu", bool: "b", complex: "c"}
    return next((Unknown(kind) for kind, of in kinds.items() if dtypes.must_be(dtype, of)), UNKNOWN)


def _operator(sign: str, is_reflected: bool, m: Machine, array: Array, other: Value) -> Value:
    other = if_present(other)
    if rules.may_be_0d(array.type.shape) and sign == "*" and rules.is_sequence(other):
        raise Undecided  # a scalar repeats a list
    own: Value = array
    is_tensor = isinstance(other, Array) and other.library is not array.library
    own = _element(array.type.dtype) if is_tensor and not array.type.shape else own
    operands = (other, own) if is_reflected else (own, other)
    if own is not array and own is not UNKNOWN:
        return operators.binary(m, sign, *operands)  # to a tensor, a scalar is a number
    return FUNCTIONS[_ARITHMETIC[sign]](m, *operands)


def _augmented(sign: str, m: Machine, array: Array, other: Value) -> Value:
    """`array += other` and its kin. A scalar is not changed, but replaced."""
    dtype, shape = array.type[3:]
    source = rules.operand(m, other)
    result = _operator(sign, False, m, array, other)
    assert isinstance(result, Array)
    if rules.may_be_0d(shape):
        shape = result.type.shape if not shape or result.type.shape == shape else UNCHECKED_SHAPE
        return rules.array(m, properties.possible(dtype | result.type.dtype), shape)
    rules.broadcast_into(m, shape, source)
    if dtypes.is_numeric(dtype):
        highest = max(dtypes.ORDER.index(member.kind) for member in dtypes.members(dtype))
        if dtypes.must_be(result.type.dtype, dtypes.ORDER[highest + 1 :]):
            found, own = (notation.property_text("dtype", d) for d in (result.type.dtype, dtype))
            raise Mistake(DTYPE, f"the result is {found}, which an array of {own} cannot hold")
    return array


def _spread(function: str, m: Machine, array: Array, *args: Value, **keywords: Value) -> Value:
    """`x.reshape(2, 3)` is `x.reshape((2, 3))`."""
    if keywords.keys() - {"order", "copy"} or (not args and function == "reshape"):
        raise Undecided
    one = args[0] if len(args) == 1 and is_counted(args) else args or None
    order = [keywords["order"]] if "order" in keywords and function == "reshape" else []
    return FUNCTIONS[function](m, array, one, *order)


def _item(m: Machine, array: Array, *index: Value) -> Value:
    shape = array.type.shape
    is_longer = any(type(d.size) is int and d.size != 1 and not d.may_be_1 for d in shape)
    rules.require(index or not is_longer, f"needs one element, not shape {shapes.text(shape)}")
    return _element(array.type.dtype)


def _tolist(m: Machine, array: Array) -> Value:
    value = _element(array.type.dtype)
    for size in reversed(array.library.sizes(m, array)):
        value = UNKNOWN if type(size) is Many else List(m.heap, (Many(value, size_in(size)),))
    return value


_METHODS: dict[str, Function] = {
    **{name: FUNCTIONS[name] for name in _AS_FUNCTIONS.split()},
    **{f"__{name}__": FUNCTIONS[function] for name, function in _OTHER_OPERATORS.items()},
    **{
        f"__{'r' * is_reflected}{name}__": functools.partial(_operator, sign, is_reflected)
        for sign, name in operators.METHODS.items()
        for is_reflected in (False, True)
    },
    **{
        f"__i{name}__": functools.partial(_augmented, sign)
        for sign, name in operators.METHODS.items()
    },
    **{name: functools.partial(_spread, name) for name in ("reshape", "transpose")},
    "__getitem__": indexing.get_item,
    "__setitem__": indexing.set_item,
    "flatten": FUNCTIONS["ravel"],
    "item": _item,
    "tolist": _tolist,
}

LIBRARY = NumpyLibrary("numpy", "numpy.ndarray")
