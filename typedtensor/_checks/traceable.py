"""Lets `torch.compile` trace through a checked function.

The compiler inlines only true Python functions, so one goes in front of the native checker
wherever PyTorch's tensors may turn up.
"""

from __future__ import annotations

import contextlib
import functools
import inspect
import sys
from typing import Any

from typedtensor._checks.plan import Plan, Unresolved
from typedtensor._native import Tensor


def may_be_compiled(plan: Plan) -> bool:
    function = plan.function
    if "torch" not in sys.modules or not inspect.isfunction(function):
        return False
    # `inspect` would no longer see what kind of function these are.
    lazy = inspect.CO_GENERATOR | inspect.CO_COROUTINE | inspect.CO_ASYNC_GENERATOR
    if function.__code__.co_flags & lazy:
        return False
    try:
        arrays = [spec.array for spec in plan.argument_specs()]
    except Unresolved:
        return True
    return not arrays or not all(array and issubclass(array, Tensor) for array in arrays)


def traceable(checked: Any, function: Any) -> Any:
    torch = sys.modules["torch"]
    is_being_traced = torch.compiler.is_dynamo_compiling

    def wrapper(*args: Any, **kwargs: Any) -> Any:
        if is_being_traced() or "__no_type_check__" in attributes:
            return function(*args, **kwargs)
        return checked(*args, **kwargs)

    attributes = vars(wrapper)
    # The compiler caches by code object.
    wrapper.__code__ = wrapper.__code__.replace(co_name=function.__name__)
    # Compiling starts below the wrapper, so the function given to `torch.compile` stays checked.
    # The switch is private to PyTorch, and a release without it loses only that.
    with contextlib.suppress(AttributeError):
        frames = torch._C._dynamo.eval_frame
        skip = frames._FrameExecStrategy(frames._FrameAction.SKIP, frames._FrameAction.DEFAULT)
        frames.set_code_exec_strategy(wrapper.__code__, skip)
    return functools.update_wrapper(wrapper, function)
