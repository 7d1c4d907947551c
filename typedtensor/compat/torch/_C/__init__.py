"""The few private functions that libraries call on their usual paths."""

import typedtensor as tt
from typedtensor.compat import subclasses
from typedtensor.compat.eager import Scope, ignored, never
from typedtensor.compat.torch.accelerator import current_accelerator

TensorBase = _TensorBase = tt.Tensor
Generator = tt.Generator
DisableTorchFunction = DisableTorchFunctionSubclass = subclasses.DisableTorchFunction
_disabled_torch_function_impl = subclasses.disabled
_are_functorch_transforms_active = never
_DisableFuncTorch = Scope
_get_tracing_state = _log_api_usage_once = ignored
_jit_set_profiling_executor = _jit_set_profiling_mode = ignored
_jit_override_can_fuse_on_cpu = _jit_override_can_fuse_on_gpu = ignored


def _get_accelerator() -> tt.device:
    return current_accelerator() or tt.device("cpu")


def _get_privateuse1_backend_name() -> str:
    return "privateuseone"
