"""The base class under PyTorch's path, with what subclasses import from there."""

from typedtensor.optim._hooks import (
    register_optimizer_step_post_hook,
    register_optimizer_step_pre_hook,
)
from typedtensor.optim._optimizer import Optimizer, required
from typedtensor.optim._optimizer import Params as ParamsT
from typedtensor.optim._optimizer import State as StateDict

__all__ = [
    "Optimizer",
    "ParamsT",
    "StateDict",
    "register_optimizer_step_post_hook",
    "register_optimizer_step_pre_hook",
    "required",
]
