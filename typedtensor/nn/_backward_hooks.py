"""Runs a module's backward hooks, from graph nodes that are put before and after its call."""

from __future__ import annotations

import functools
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeAlias

from typedtensor import Tensor, is_grad_enabled
from typedtensor._errors import GradientError
from typedtensor.autograd import Function, FunctionCtx

Gradients: TypeAlias = tuple[Tensor | None, ...]
Hooks: TypeAlias = list[Callable[..., Any]]


@dataclass
class OnLastOperation:
    """A hook that goes on the node of the module's result."""

    hook: Callable[..., Any]

    def __call__(self, module: object, of_inputs: Gradients, of_outputs: Gradients) -> Any:
        return self.hook(module, of_inputs, of_outputs)


class BackwardHookFunction(Function):
    """Passes tensors on as they are, and their gradients through `change`."""

    @staticmethod
    def forward(
        ctx: FunctionCtx, change: Callable[[Gradients], Gradients], *tensors: Tensor
    ) -> tuple[Tensor, ...]:
        ctx.change = change
        ctx.set_materialize_grads(False)
        return tensors

    @staticmethod
    def backward(ctx: FunctionCtx, *grads: Tensor | None) -> Gradients:
        return None, *ctx.change(grads)


def _intercepted(
    values: tuple[Any, ...], change: Callable[[Gradients], Gradients]
) -> tuple[Any, ...]:
    """`change` gets and gives a gradient for each of `values`, or None where it has none."""
    places = [i for i, x in enumerate(values) if isinstance(x, Tensor) and x.requires_grad]
    count = len(values)

    def of_tensors(grads: Gradients) -> Gradients:
        changed = change(tuple(map(dict(zip(places, grads, strict=True)).get, range(count))))
        return tuple(changed[i] for i in places)

    if not places:
        return values
    passed = BackwardHookFunction.apply(of_tensors, *(values[i] for i in places))
    return tuple(map(dict(zip(places, passed, strict=True)).get, range(count), values))


def _replaced(gradients: Gradients, answer: Any) -> Gradients:
    if answer is None:
        return gradients
    if not isinstance(answer, tuple | list) or len(answer) != len(gradients):
        raise GradientError(
            f"a backward hook must return None or a tuple of {len(gradients)} gradients"
        )
    return tuple(answer)


class BackwardWatch:
    """One call of a module that has backward hooks."""

    def __init__(self, module: object, pre_hooks: Hooks, hooks: Hooks) -> None:
        self._module, self._pre_hooks = module, pre_hooks
        self._hooks = [hook for hook in hooks if not isinstance(hook, OnLastOperation)]
        self._on_last = [hook for hook in hooks if isinstance(hook, OnLastOperation)]
        self._input_count, self._has_inputs = 0, False
        self._of_outputs: Gradients | None = None

    def inputs(self, args: tuple[Any, ...]) -> tuple[Any, ...]:
        self._input_count = len(args)
        passed = _intercepted(args, self._after) if self._hooks and is_grad_enabled() else args
        self._has_inputs = passed is not args
        return passed

    def outputs(self, output: Any) -> Any:
        values = output if isinstance(output, tuple) else (output,)
        first = next((x for x in values if isinstance(x, Tensor)), None)
        if first is not None and (node := first.grad_fn):
            for hook in self._on_last:
                node.register_hook(functools.partial(hook, self._module))
        if not is_grad_enabled() or not (self._hooks or self._pre_hooks):
            return output
        passed = _intercepted(values, self._before)
        if not isinstance(output, tuple):
            return passed[0]
        return getattr(type(output), "_make", type(output))(passed)

    def _before(self, of_outputs: Gradients) -> Gradients:
        for hook in self._pre_hooks:
            of_outputs = _replaced(of_outputs, hook(self._module, of_outputs))
        self._of_outputs = of_outputs
        if not self._has_inputs:
            self._after((None,) * self._input_count)
        return of_outputs

    def _after(self, of_inputs: Gradients) -> Gradients:
        of_outputs, self._of_outputs = self._of_outputs, None
        # A second derivative can reach the inputs without passing the outputs.
        for hook in self._hooks if of_outputs is not None else ():
            of_inputs = _replaced(of_inputs, hook(self._module, of_inputs, of_outputs))
        return of_inputs
