"""Lets a function on our tensors sit inside a PyTorch model. Importing this imports PyTorch."""

from __future__ import annotations

import functools
from collections.abc import Callable
from typing import Any

import torch
from torch.utils.dlpack import from_dlpack

import typedtensor as tt
from typedtensor import Tensor

__all__ = ["bridge"]


def _ours(tensor: torch.Tensor) -> Tensor:
    return tt.from_dlpack(tensor.detach().resolve_conj().resolve_neg())


def _theirs(tensor: Tensor | None) -> torch.Tensor | None:
    if tensor is None:
        return None
    # PyTorch has neither negative strides nor read-only memory.
    shareable = min(tensor.stride(), default=0) >= 0 and not tt._native.is_read_only(tensor)
    return from_dlpack(tensor.detach() if shareable else tensor.detach().clone())


def _replaced(tree: Any, kind: type, change: Callable[[Any], Any]) -> Any:
    if isinstance(tree, kind):
        return change(tree)
    if type(tree) is dict:
        return {key: _replaced(item, kind, change) for key, item in tree.items()}
    if isinstance(tree, list | tuple):
        return getattr(tree, "_make", type(tree))([_replaced(item, kind, change) for item in tree])
    return tree


class _Node(torch.autograd.Function):
    """Joins our finished graph, from `inputs` to `outputs`, to PyTorch's."""

    @staticmethod
    def forward(ctx: Any, inputs: list[Tensor], outputs: list[Tensor], *sources: Any) -> Any:
        ctx.inputs, ctx.outputs = inputs, outputs
        return tuple(map(_theirs, outputs))

    @staticmethod
    @torch.autograd.function.once_differentiable
    def backward(ctx: Any, *grads: torch.Tensor) -> Any:
        # Whether the graph is needed again is not ours to know; it goes when PyTorch's does.
        tt.autograd.backward(ctx.outputs, map(_ours, grads), retain_graph=True)
        found = [_theirs(leaf.grad) for leaf in ctx.inputs]
        for leaf in ctx.inputs:
            leaf.grad = None
        return None, None, *found, None


def bridge(function: Callable[..., Any]) -> Callable[..., Any]:
    """`function`, taking and returning PyTorch's tensors, in any lists, tuples and dicts.

    Memory is shared both ways. PyTorch's `backward` passes through it, and also fills the `grad` of
    our own parameters that the function uses.

    >>> import torch
    >>> x = torch.ones(2, requires_grad=True)
    >>> tt.pytorch.bridge(lambda x: x * 3)(x).sum().backward()
    >>> x.grad.tolist()
    [3.0, 3.0]
    """

    @functools.wraps(function, assigned=("__module__", "__name__", "__doc__"), updated=())
    def bridged(*args: Any, **kwargs: Any) -> Any:
        sources: list[torch.Tensor] = []
        inputs: list[Tensor] = []

        def take(source: torch.Tensor) -> Tensor:
            if not source.requires_grad:
                return _ours(source)
            sources.append(source)
            inputs.append(_ours(source).requires_grad_())
            return inputs[-1]

        with tt.set_grad_enabled(torch.is_grad_enabled()):
            args, kwargs = _replaced((args, kwargs), torch.Tensor, take)
            result = function(*args, **kwargs)
        returned: list[Tensor] = []
        _replaced(result, Tensor, returned.append)
        outputs = [output for output in returned if output.requires_grad]
        # The anchor makes PyTorch call backward even when only our parameters need it.
        anchor = torch.empty(0, requires_grad=True)
        joined = iter(_Node.apply(inputs, outputs, *sources, anchor) if outputs else ())  # type: ignore[no-untyped-call]
        return _replaced(result, Tensor, lambda x: next(joined) if x.requires_grad else _theirs(x))

    return bridged
