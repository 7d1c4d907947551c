"""The graph that backward walks: its nodes, and hooks on what they save."""

from __future__ import annotations

import functools
import threading
import weakref
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from typedtensor import _native
from typedtensor._native import Tensor
from typedtensor.autograd._handle import Hook
from typedtensor.autograd._hooks import Gradients, edge_of, hooks_of, require_callable

__all__ = ["GradientEdge", "Node", "get_gradient_edge", "save_on_cpu", "saved_tensors_hooks"]

# Our private operations, by the name of the node that PyTorch's users know for the same work.
_FAMILIAR = {
    "leaf": "AccumulateGrad",
    "write": "CopySlices",
    "attention": "ScaledDotProductAttentionBackward0",
    "basic_subscript": "SliceBackward0",
    "cast_copy": "ToCopyBackward0",
    "class_losses": "NllLossBackward0",
    "matmul_add": "AddmmBackward0",
    "normalise_rows": "NativeLayerNormBackward0",
    "pick": "IndexBackward0",
    "put_picked": "IndexPutBackward0",
    "squared_error": "MseLossBackward0",
    "standardise": "NativeBatchNormBackward0",
    "table_rows": "EmbeddingBackward0",
}


def node_name(node: _native.Node) -> str:
    name = node.name()
    return f"{name}Backward" if node.is_function() else _operation_node_name(name)


@functools.cache
def _operation_node_name(operation: str) -> str:
    words = operation.strip("_")
    return _FAMILIAR.get(words) or f"{''.join(map(str.capitalize, words.split('_')))}Backward0"


class Node:
    """One step of a backward pass. Its class has its name, such as `MulBackward0`."""

    def __init__(self, node: _native.Node) -> None:
        self._node = node

    def name(self) -> str:
        return type(self).__name__

    @property
    def next_functions(self) -> tuple[tuple[Node | None, int], ...]:
        """For each tensor input, the node that gets its gradient and which output of that it is."""
        return tuple((node and _shown(node), output) for node, output in self._node.inputs())

    @property
    def metadata(self) -> dict[Any, Any]:
        """A dict for your own use, which lasts as long as the node."""
        return hooks_of(self._node).metadata

    @property
    def variable(self) -> Tensor:
        """The leaf that an `AccumulateGrad` adds to."""
        tensor = self._node.tensor() if self._node.is_leaf() else None
        if tensor is None:
            raise AttributeError(f"this {self.name()} has no variable")
        return tensor

    def register_prehook(self, fn: Callable[[Gradients], Sequence[Tensor | None] | None]) -> Hook:
        """Calls `fn(grad_outputs)` before the node runs. What it returns replaces them."""
        require_callable(fn)
        return Hook(hooks_of(self._node).pre_hooks, fn)

    def register_hook(
        self, fn: Callable[[Gradients, Gradients], Sequence[Tensor | None] | None]
    ) -> Hook:
        """Calls `fn(grad_inputs, grad_outputs)` after it. What it returns replaces the first."""
        require_callable(fn)
        hooks = hooks_of(self._node)
        if not self._node.is_leaf():
            return Hook(hooks.post_hooks, fn)

        def after_accumulation(leaf: Tensor) -> None:
            fn((), (leaf.grad,))

        return Hook(hooks.accumulation_hooks, after_accumulation)

    def __repr__(self) -> str:
        return f"<{self.name()} object at {id(self):#x}>"


@functools.cache
def _class_named(name: str) -> type[Node]:
    return type(name, (Node,), {})


# One object for each node, so that a walk through the graph can tell where it has been.
_SHOWN: weakref.WeakValueDictionary[int, Node] = weakref.WeakValueDictionary()


def _shown(node: _native.Node) -> Node:
    return _SHOWN.setdefault(node.sequence_number(), _class_named(node_name(node))(node))


class GradientEdge(NamedTuple):
    node: Node
    output_nr: int


def get_gradient_edge(tensor: Tensor) -> GradientEdge:
    """The node that the tensor's gradient goes to. Unlike `grad_fn`, it is there for a leaf too."""
    node, output = edge_of(tensor)
    return GradientEdge(_shown(node), output)


class _ActiveHooks(threading.local):
    def __init__(self) -> None:
        self.stack: list[tuple[saved_tensors_hooks, _native.DispatchMode]] = []


_active = _ActiveHooks()


class saved_tensors_hooks:
    """Inside it, a node keeps `pack_hook(tensor)` in place of each tensor that it would save.

    Backward calls `unpack_hook` on that to get the tensor back. The innermost block counts.

    >>> x = tt.ones(2, requires_grad=True)
    >>> with tt.autograd.graph.saved_tensors_hooks(tt.Tensor.tolist, tt.tensor):
    ...     y = x.exp()
    >>> y.sum().backward()
    >>> tt.equal(x.grad, y)
    True
    """

    def __init__(
        self, pack_hook: Callable[[Tensor], Any], unpack_hook: Callable[[Any], Tensor]
    ) -> None:
        require_callable(pack_hook)
        require_callable(unpack_hook)
        self.pack_hook, self.unpack_hook = pack_hook, unpack_hook

    def _pack(self, tensor: Tensor) -> Callable[[], Tensor]:
        return functools.partial(self.unpack_hook, self.pack_hook(tensor))

    def __enter__(self) -> None:
        mode = _native.packing_mode(self._pack)
        _active.stack.append((self, mode))
        mode.push()

    def __exit__(self, *exception: object) -> None:
        last = max(i for i, (hooks, _) in enumerate(_active.stack) if hooks is self)
        _active.stack.pop(last)[1].remove()


def packed_by_hooks(tensor: Tensor) -> Callable[[], Tensor] | None:
    """What a node would keep of the tensor, if any hooks are active."""
    return _active.stack[-1][0]._pack(tensor) if _active.stack else None


class save_on_cpu(saved_tensors_hooks):
    """Inside it, what backward needs waits in host memory."""

    def __init__(self, pin_memory: bool = False, device_type: str = "cuda") -> None:
        def pack(tensor: Tensor) -> tuple[Tensor, Any]:
            kept = tensor.detach().cpu()
            is_pinned = pin_memory and tensor.device.type == device_type
            return kept.pin_memory() if is_pinned else kept, tensor.device

        super().__init__(pack, lambda packed: packed[0].to(packed[1]))
