"""Rewrites the calls that PyTorch takes and our rules do not, into ones that mean the same."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from typedtensor._static import Choice, Unknown
from typedtensor.checker import diagnostics
from typedtensor.checker.diagnostics import Mistake
from typedtensor.checker.interpreter.machine import Machine
from typedtensor.checker.libraries import operations
from typedtensor.checker.libraries.torch import families, operands, promotion
from typedtensor.checker.sizes import symbolic
from typedtensor.checker.values import properties
from typedtensor.checker.values.kinds import (
    UNKNOWN,
    Array,
    Call,
    List,
    Value,
    elements,
    is_tuple,
)
from typedtensor.checker.values.properties import DTYPE

if TYPE_CHECKING:
    from typedtensor.checker.libraries.tensors import TensorLibrary

    Respelling = Callable[[Machine, TensorLibrary, Call], Call]

# Keywords that change no type.
_IGNORED = frozenset(("pin_memory", "memory_format", "_stacklevel", "non_blocking", "generator"))


_DEVICES = frozenset(
    "cpu cuda meta mps xpu xla hpu npu mtia mlu musa ipu hip lazy vulkan maia mkldnn opengl opencl "
    "ideep ve fpga privateuseone neuron sdaa gcu".split()
)


def respelt(m: Machine, library: TensorLibrary, op: str, name: str, call: Call) -> Call:
    if call.keywords:
        keywords = {k: v for k, v in call.keywords.items() if k not in _IGNORED}
        if keywords.get("reduction") == "elementwise_mean":
            keywords["reduction"] = "mean"
        if "device" in keywords:
            keywords["device"] = _device(keywords["device"])
        call = call._replace(keywords=keywords)
    if any(
        isinstance(v, Array) and v.library is not library
        for v in (*call.args, *call.keywords.values())
    ):
        call = operands.with_tensors(m, call, lambda x: x if x.library is library else _number(x))
    return _RESPELLINGS[op](m, library, call) if op in _RESPELLINGS else call


def _device(given: Value) -> Value:
    """ "cuda" is whichever GPU is current, and PyTorch has kinds of device that we lack."""
    if not isinstance(given, str):
        return given
    if given.partition(":")[0] not in _DEVICES:
        problem = f"{given!r} is not a device, as 'cpu', 'cuda' and 'cuda:1' are"
        raise Mistake(diagnostics.DEVICE, problem)
    return Choice("device", properties.asked("device", given))


def _to(m: Machine, library: TensorLibrary, call: Call) -> Call:
    given = call.argument(1)
    return (
        operands.with_argument(call, 1, "device", _device(given))
        if isinstance(given, str)
        else call
    )


def _cuda(m: Machine, library: TensorLibrary, call: Call) -> Call:
    asked = properties.asked("device", call.argument(1, "device")) & properties.ANY_CUDA
    return Call(call.args[:1], {"device": Choice("device", asked or properties.ANY_CUDA)})


def _number(array: Array) -> Value:
    """A NumPy scalar, such as `np.sqrt(d)`, counts as a Python number."""
    kinds = ((float, properties.FLOAT), (int, properties.INTEGER))
    kind = next((k for k, bits in kinds if properties.must_be(array.type.dtype, bits)), None)
    return Unknown(kind) if kind and not array.type.shape else array


def as_mask(m: Machine, value: Value) -> Value:
    is_bytes = isinstance(value, Array) and value.type.dtype == DTYPE["uint8"]
    return (
        operands.cast(m, value, promotion.BOOL) if is_bytes and isinstance(value, Array) else value
    )


def _subscript(m: Machine, library: TensorLibrary, call: Call) -> Call:
    key = call.argument(1)
    if isinstance(key, List) and any(
        is_tuple(item) or isinstance(item, (List, Array)) for item in elements(key.items)
    ):
        return operands.with_argument(call, 1, "key", UNKNOWN)  # a short one is read as a tuple
    parts = key if is_tuple(key) else (key,)
    if any(type(part) is slice and type(part.step) is int and part.step < 0 for part in parts):
        raise Mistake(
            diagnostics.SHAPE, "a slice of a tensor cannot have a negative step; use flip()"
        )
    return operands.with_argument(call, 1, "key", tuple(as_mask(m, part) for part in parts))


def _embedding_bag(m: Machine, library: TensorLibrary, call: Call) -> Call:
    """The weight once came first, and PyTorch only warns of that order."""
    first = call.argument(0)
    is_weight = isinstance(first, Array) and properties.must_be(first.type.dtype, properties.FLOAT)
    if not is_weight or len(call.args) < 2:
        return call
    return call._replace(args=(call.args[1], first, *call.args[2:]))


def _where(m: Machine, library: TensorLibrary, call: Call) -> Call:
    return operands.with_argument(call, 0, "condition", as_mask(m, call.argument(0, "condition")))


def _all_dims(position: int) -> Respelling:
    """An empty list of dims means all of them."""

    def respell(m: Machine, library: TensorLibrary, call: Call) -> Call:
        dims = call.argument(position, "dim")
        if (is_tuple(dims) or isinstance(dims, List)) and not m.items_of(dims):
            return operands.with_argument(call, position, "dim", None)
        return call

    return respell


def _broadcast_loss(m: Machine, library: TensorLibrary, call: Call) -> Call:
    """These losses only warn of a target that must be broadcast."""
    given, target = call.argument(0, "input"), call.argument(1, "target")
    if not isinstance(given, Array) or not isinstance(target, Array):
        return call
    if given.type.shape == target.type.shape:
        return call
    pair = given, target
    masks = tuple(
        operands.seen_as(m, x, operands.NUMBER._replace(shape=x.type.shape)) for x in pair
    )
    try:
        both = operations.apply(m, library, "eq", Call(masks))
    except Mistake as mistake:
        problem = mistake.message.partition(": ")[2]
        raise Mistake(mistake.code, f"the loss's input and target: {problem}") from None
    for position, (name, array) in enumerate(zip(("input", "target"), pair, strict=True)):
        if isinstance(both, Array):
            wide = operands.seen_as(m, array, array.type._replace(shape=both.type.shape))
            call = operands.with_argument(call, position, name, wide)
    return call


def with_numbers(m: Machine, op: str, call: Call) -> Call:
    """The call with a number for each 0-d tensor that may stand for one."""

    def number(array: Array) -> Value:
        is_subject = op not in families.CONSTRUCTORS and array is call.argument(0)
        found = array if is_subject else _number(array)
        return symbolic.fresh() if isinstance(found, Unknown) and found.kind is int else found

    return operands.with_tensors(m, call, number)


def _flattened(*parameters: tuple[int, str]) -> Respelling:
    """Only the number of these tensors' elements counts."""

    def respell(m: Machine, library: TensorLibrary, call: Call) -> Call:
        for position, name in parameters:
            given = call.argument(position, name)
            if isinstance(given, Array) and len(given.type.shape) != 1:
                flat = operations.apply(m, library, "ravel", Call((given,)))
                call = operands.with_argument(call, position, name, flat)
        return call

    return respell


def _classes(m: Machine, library: TensorLibrary, call: Call) -> Call:
    """The class of a single row of scores may be a vector of one element."""
    scores, target = call.argument(0, "input"), call.argument(1, "target")
    if isinstance(scores, Array) and isinstance(target, Array):
        is_single = len(scores.type.shape) == 1 and not scores.type.shape[0].variadic
        is_index = properties.must_be(target.type.dtype, properties.INTEGER)
        if (
            is_single
            and is_index
            and len(target.type.shape) == 1
            and target.type.shape[0].size == 1
        ):
            index = operands.seen_as(m, target, target.type._replace(shape=()))
            call = operands.with_argument(call, 1, "target", index)
    return _flattened((2, "weight"))(m, library, call)


def _least_squares(m: Machine, library: TensorLibrary, call: Call) -> Call:
    """Some results have the first operand's batch dims, where ours have those of both."""
    a, b = call.argument(0, "input"), call.argument(1, "b")
    if (
        isinstance(a, Array)
        and isinstance(b, Array)
        and a.type.shape[:-2] != b.type.shape[:-2]
        and len(a.type.shape) == len(b.type.shape)
    ):
        return operands.with_argument(call, 1, "b", UNKNOWN)
    return call


def _softmax(m: Machine, library: TensorLibrary, call: Call) -> Call:
    if len(call.args) < 3 or isinstance(call.args[2], Choice):
        return call
    keywords = {**call.keywords, "dtype": call.argument(3, "dtype")}
    return (
        call._replace(args=call.args[:2], keywords=keywords) if type(call.args[2]) is int else call
    )


_RESPELLINGS: dict[str, Respelling] = {
    "embedding_bag": _embedding_bag,
    **dict.fromkeys(("getitem", "setitem"), _subscript),
    "where": _where,
    "to": _to,
    **dict.fromkeys(("cross_entropy", "nll_loss"), _classes),
    "batch_norm": _flattened(*enumerate(("running_mean", "running_var", "weight", "bias"), 1)),
    "lstsq": _least_squares,
    "cuda": _cuda,
    **dict.fromkeys(
        "sum nansum mean nanmean amax amin std var std_mean var_mean count_nonzero".split(),
        _all_dims(1),
    ),
    **dict.fromkeys(("norm", "vector_norm"), _all_dims(2)),
    **dict.fromkeys(
        ("mse_loss", "l1_loss", "smooth_l1_loss", "huber_loss", "kl_div", "hinge_embedding_loss"),
        _broadcast_loss,
    ),
    **dict.fromkeys(("softmax", "log_softmax"), _softmax),
}
