"""The hooks of one graph node. native/python/graph.cpp calls them."""

from __future__ import annotations

import functools
from collections import OrderedDict
from collections.abc import Callable
from typing import Any, TypeAlias

from typedtensor import _native
from typedtensor._errors import GradientError
from typedtensor._native import Tensor
from typedtensor.autograd._handle import Hook, Hooks

Gradients: TypeAlias = tuple[Tensor | None, ...]


class NodeHooks:
    def __init__(self) -> None:
        self.tensor_hooks: Hooks = OrderedDict()
        self.pre_hooks: Hooks = OrderedDict()
        self.post_hooks: Hooks = OrderedDict()
        self.accumulation_hooks: Hooks = OrderedDict()
        self.metadata: dict[Any, Any] = {}

    def arrived(self, of_outputs: Gradients) -> Gradients:
        return _chained(self.tensor_hooks, of_outputs)

    def before(self, of_outputs: Gradients) -> Gradients:
        return _chained(self.pre_hooks, of_outputs)

    def after(self, of_inputs: Gradients, of_outputs: Gradients) -> Gradients:
        return _chained(self.post_hooks, of_inputs, of_outputs)

    def accumulated(self, leaf: Tensor) -> None:
        for hook in tuple(self.accumulation_hooks.values()):
            if hook(leaf) is not None:
                raise GradientError("a hook that runs after accumulation must return None")


def _chained(hooks: Hooks, gradients: Gradients, *rest: Gradients) -> Gradients:
    for hook in tuple(hooks.values()):
        if (changed := hook(gradients, *rest)) is not None:
            gradients = tuple(changed) if isinstance(changed, list) else changed
    return gradients


def hooks_of(node: _native.Node) -> NodeHooks:
    hooks: NodeHooks = node.hooks(NodeHooks)
    return hooks


def require_callable(hook: object) -> None:
    if not callable(hook):
        raise TypeError(f"a hook must be callable, not {type(hook).__name__}")


def edge_of(tensor: Tensor) -> tuple[_native.Node, int]:
    node, output = _native.edge_of(tensor)
    if node is None:
        raise GradientError("the tensor has no gradient; it needs requires_grad=True")
    return node, output


def _on_output(
    hook: Callable[[Tensor], Any], output: int, names: tuple[str | None, ...], gradients: Gradients
) -> Gradients | None:
    gradient = gradients[output]
    if gradient is None:
        return None
    # Inside the graph, gradients do not keep their tensor's names.
    if gradient.names != names and gradient.ndim == len(names):
        gradient = gradient.rename(*names)
    changed = hook(gradient)
    return None if changed is None else (*gradients[:output], changed, *gradients[output + 1 :])


def add_tensor_hook(tensor: Tensor, hook: Callable[[Tensor], Tensor | None]) -> Hook:
    require_callable(hook)
    node, output = edge_of(tensor)
    return Hook(
        hooks_of(node).tensor_hooks, functools.partial(_on_output, hook, output, tensor.names)
    )


def add_accumulation_hook(tensor: Tensor, hook: Callable[[Tensor], None]) -> Hook:
    require_callable(hook)
    if not tensor.is_leaf:
        raise GradientError("only a leaf accumulates a gradient; use register_hook for a result")
    return Hook(hooks_of(edge_of(tensor)[0]).accumulation_hooks, hook)
