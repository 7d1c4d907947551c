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


def _view_of(source: torch.Tensor, ours: Tensor, output: Tensor) -> torch.Tensor | None:
    """PyTorch's view of `source` that is what `output` is of `ours`, if there is one."""
    same_memory = tt._native.storage_id(output) == tt._native.storage_id(ours)
    if not same_memory or output.dtype is not ours.dtype or min(output.stride(), default=0) < 0:
        return None
    if source.data_ptr() != ours.data_ptr():  # A lazy conjugate came in as a copy.
        return None
    offset = source.storage_offset() + output.storage_offset() - ours.storage_offset()
    whole = source.detach() if source.requires_grad else source
    return whole.as_strided(output.shape, output.stride(), offset)


class _Call:
    """One call of a bridged function.

    Neither library sees the other's writes or views, so each is told of those that it must know.
    """

    def __init__(self) -> None:
        self.arguments: dict[int, tuple[torch.Tensor, Tensor]] = {}

    def take(self, source: torch.Tensor) -> Tensor:
        if id(source) not in self.arguments:
            self.arguments[id(source)] = source, _ours(source).requires_grad_(source.requires_grad)
        return self.arguments[id(source)][1]

    def report_writes(self) -> None:
        for source, ours in self.arguments.values():
            if tt._native.version(ours) > 0:
                torch.autograd.graph.increment_version(source)

    def give(self, result: Any) -> Any:
        """`result` holds views that only this method can reach."""
        pairs = self.arguments.values()
        sources = [source for source, _ in pairs if source.requires_grad]
        inputs = [ours for source, ours in pairs if source.requires_grad]
        # A write of a value with gradient gives the argument a place in PyTorch's graph too.
        written = [(source, ours) for source, ours in pairs if not ours.is_leaf]
        result = _replaced(result, Tensor, self._separated)
        returned: list[Tensor] = []
        _replaced(result, Tensor, returned.append)
        outputs = [ours.clone() for _, ours in written] + [x for x in returned if x.requires_grad]
        # The anchor makes PyTorch call backward even when only our parameters need it.
        anchor = torch.empty(0, requires_grad=True)
        joined = iter(_Node.apply(inputs, outputs, *sources, anchor) if outputs else ())  # type: ignore[no-untyped-call]
        for source, _ in written:
            source.copy_(next(joined))
        return _replaced(result, Tensor, lambda x: next(joined) if x.requires_grad else _theirs(x))

    def _separated(self, output: Tensor) -> Tensor | torch.Tensor:
        """The output, in a form through which no write can go unseen."""
        if tt._native.is_only_handle(output):
            return output
        if not output.requires_grad:
            for source, ours in self.arguments.values():
                if (view := _view_of(source, ours, output)) is not None:
                    return view
        return output.clone()


def bridge(function: Callable[..., Any]) -> Callable[..., Any]:
    """`function`, taking and returning PyTorch's tensors, in any lists, tuples and dicts.

    Arguments and new results share memory. PyTorch's `backward` passes through it, and also fills
    the `grad` of our own parameters that the function uses.

    >>> import torch
    >>> x = torch.ones(2, requires_grad=True)
    >>> tt.pytorch.bridge(lambda x: x * 3)(x).sum().backward()
    >>> x.grad.tolist()
    [3.0, 3.0]
    """

    @functools.wraps(function, assigned=("__module__", "__name__", "__doc__"), updated=())
    def bridged(*args: Any, **kwargs: Any) -> Any:
        call = _Call()
        with tt.set_grad_enabled(torch.is_grad_enabled()):
            args, kwargs = _replaced((args, kwargs), torch.Tensor, call.take)
            try:
                # Fresh views stand in for the results, to find out who else holds their memory.
                result = _replaced(function(*args, **kwargs), Tensor, Tensor.alias)
            finally:
                call.report_writes()
            return call.give(result)

    return bridged
