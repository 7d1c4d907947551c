"""PyTorch's functions that are about a program's state, or that only pass a value on."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from typedtensor._static import Choice, Unknown
from typedtensor.checker.interpreter.machine import Machine
from typedtensor.checker.libraries import defaults, tensor_functions
from typedtensor.checker.libraries.torch import members, operands, promotion
from typedtensor.checker.values import properties
from typedtensor.checker.values.kinds import (
    SOME_BOOL,
    SOME_INT,
    UNKNOWN,
    Array,
    Call,
    Mode,
    Object,
    Value,
)
from typedtensor.checker.values.properties import ANY_VALUE, CPU, DTYPE

if TYPE_CHECKING:
    from typedtensor.checker.libraries.tensors import TensorLibrary

    Rule = Callable[[TensorLibrary, Machine, Call], Value]

_CHECKPOINT_OPTIONS = frozenset(
    "use_reentrant preserve_rng_state context_fn determinism_check debug early_stop".split()
)


def _gives(value: Value) -> Rule:
    return lambda library, m, call: value


def _from_data(name: str) -> Rule:
    def rule(library: TensorLibrary, m: Machine, call: Call) -> Value:
        given = call.args[0] if call.args else call.keyword("data")
        if name == "as_tensor" and isinstance(given, Array) and given.library is library:
            options = {"dtype": call.argument(1, "dtype"), "device": call.argument(2, "device")}
            return library.method(m, given, "to", Call((), options))
        made = tensor_functions.RULES[name](library, m, call)
        if not isinstance(made, Array) or isinstance(given, Array):
            return made
        if made.type.device == CPU and call.argument(2, "device") is None:
            made.type = made.type._replace(device=defaults.device(m))
        return made

    return rule


def _from_numpy(library: TensorLibrary, m: Machine, call: Call) -> Value:
    return tensor_functions.RULES["from_numpy"](library, m, Call(call.args, {"device": "cpu"}))


def _set_default_tensor_type(library: TensorLibrary, m: Machine, call: Call) -> Value:
    for role, bits in zip(
        ("device", "dtype"), members.legacy_type(call.argument(0, "t")), strict=True
    ):
        defaults.change(m, role, bits)
    return None


def _autocast(library: TensorLibrary, m: Machine, call: Call) -> Value:
    enabled, asked = call.argument(2, "enabled", True), call.argument(1, "dtype")
    device = properties.asked("device", call.argument(0, "device_type"))
    if enabled is False:
        # It switches off only its own kind of device, which is taken to be the one in use.
        outer = m.modes.get("autocast")
        is_other = type(outer) is tuple and not properties.may_be(outer[0], device)
        return Mode("autocast", outer if is_other else False)
    usual = DTYPE["bfloat16"] if device == CPU else promotion.HALVES
    dtype = usual if asked is None else properties.asked("dtype", asked)
    is_known = enabled is True and properties.must_be(dtype, promotion.HALVES)
    return Mode("autocast", (device, dtype) if is_known else UNKNOWN)


def _autocast_on(device: str) -> Rule:
    def rule(library: TensorLibrary, m: Machine, call: Call) -> Value:
        options = (device, call.argument(1, "dtype"), call.argument(0, "enabled", True))
        return _autocast(library, m, Call(options))

    return rule


def _reparametrized(library: TensorLibrary, m: Machine, call: Call) -> Value:
    """The weight keeps its type, and the layer gains members such as `weight_g`."""
    if isinstance(module := call.argument(0, "module"), Object):
        m.heap.set(module, "is_open", True)
    return module


def _checkpoint(library: TensorLibrary, m: Machine, call: Call) -> Value:
    keywords = {k: v for k, v in call.keywords.items() if k not in _CHECKPOINT_OPTIONS}
    return m.call(call.argument(0), Call(call.args[1:], keywords, call.more_keywords))


def _result_type(library: TensorLibrary, m: Machine, call: Call) -> Value:
    given = [*call.args, *call.keywords.values()]
    return Choice("dtype", promotion.common(given, defaults.dtype(m)))


def _promote_types(library: TensorLibrary, m: Machine, call: Call) -> Value:
    asked = (properties.asked("dtype", call.argument(i, f"type{i + 1}")) for i in range(2))
    tensors = [library.make(m, operands.NUMBER._replace(dtype=dtype), "dtype") for dtype in asked]
    return Choice("dtype", promotion.joined(tensors))


def _norm_of_gradients(library: TensorLibrary, m: Machine, call: Call) -> Value:
    return library.make(m, operands.NUMBER._replace(dtype=properties.FLOAT), "clip_grad_norm_")


RULES: dict[str, Rule] = {
    **{name: _from_data(name) for name in ("tensor", "as_tensor", "asarray")},
    "from_numpy": _from_numpy,
    "set_default_tensor_type": _set_default_tensor_type,
    **dict.fromkeys(("autocast", "amp.autocast", "amp.autocast_mode.autocast"), _autocast),
    **{f"{device}.amp.autocast": _autocast_on(device) for device in ("cpu", "cuda")},
    "result_type": _result_type,
    "promote_types": _promote_types,
    **dict.fromkeys(
        ("get_autocast_dtype", "get_autocast_gpu_dtype"), _gives(Choice("dtype", ANY_VALUE))
    ),
    "cuda.current_device": _gives(SOME_INT),
    "accelerator.current_accelerator": _gives(Unknown(reason="it depends on the machine")),
    **dict.fromkeys(
        "compile jit.script jit.trace jit.ignore jit.export jit.unused jit.script_if_tracing "
        "jit.interface jit.freeze fx.wrap compiler.disable compiler.allow_in_graph _dynamo.disable "
        "_dynamo.allow_in_graph amp.custom_fwd amp.custom_bwd cuda.amp.custom_fwd "
        "cuda.amp.custom_bwd autograd.function.once_differentiable".split(),
        tensor_functions.unchanged,
    ),
    "jit.annotate": lambda library, m, call: call.argument(1, "the_value"),
    **dict.fromkeys(
        [
            f"nn.utils.{name}"
            for name in "weight_norm spectral_norm remove_weight_norm remove_spectral_norm "
            "parametrizations.weight_norm parametrizations.spectral_norm "
            "parametrizations.orthogonal parametrize.remove_parametrizations".split()
        ],
        _reparametrized,
    ),
    "utils.checkpoint.checkpoint": _checkpoint,
    "nn.utils.clip_grad_norm_": _norm_of_gradients,
    **dict.fromkeys(
        "jit.is_scripting jit.is_tracing compiler.is_compiling compiler.is_exporting "
        "compiler.is_dynamo_compiling _dynamo.is_compiling onnx.is_in_onnx_export "
        "_C._get_tracing_state overrides.has_torch_function overrides.has_torch_function_unary "
        "overrides.has_torch_function_variadic".split(),
        _gives(False),
    ),
    **dict.fromkeys(("cuda.is_available", "is_autocast_enabled"), _gives(SOME_BOOL)),
    # Context managers that change no type.
    **dict.fromkeys(
        "nn.attention.sdpa_kernel backends.cuda.sdp_kernel backends.cudnn.flags cuda.device "
        "cuda.stream cuda.nvtx.range profiler.record_function autograd.profiler.record_function "
        "profiler.profile autograd.profiler.profile autograd.graph.saved_tensors_hooks "
        "autograd.graph.save_on_cpu autograd.detect_anomaly autograd.set_detect_anomaly "
        "random.fork_rng serialization.safe_globals".split(),
        _gives(Mode("other", None)),
    ),
}
