"""`DataParallel`: one process that splits each batch among GPUs."""

from __future__ import annotations

import copy
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

from typedtensor import cuda
from typedtensor._native import Tensor, functions
from typedtensor._nested import map_leaves, mapping_like, sequence_like
from typedtensor.nn._module import Module

if TYPE_CHECKING:
    from typedtensor._native.tensor import DeviceLike


def moved(value: Any, device: DeviceLike) -> Any:
    """The same containers, with their tensors on the device."""
    return map_leaves(lambda leaf: leaf.to(device) if isinstance(leaf, Tensor) else leaf, value)


def _scattered(value: Any, devices: Sequence[DeviceLike], dim: int) -> list[Any]:
    """A copy for each device that gets any of the batch, holding its chunk of each tensor."""
    chunks: dict[int, Sequence[Tensor]] = {}

    def cut(leaf: Any) -> None:
        if isinstance(leaf, Tensor):
            chunks[id(leaf)] = leaf.chunk(len(devices), dim)

    def share(i: int) -> Any:
        return map_leaves(lambda leaf: chunks[id(leaf)][i] if id(leaf) in chunks else leaf, value)

    map_leaves(lambda leaf: cut(leaf) or leaf, value)  # type: ignore[func-returns-value]
    count = min(map(len, chunks.values()), default=1)
    return [moved(share(i), devices[i]) for i in range(count)]


def _replica(module: Module, device: DeviceLike, copies: dict[int, Any]) -> Any:
    """It passes gradients back to the module's parameters, and has buffers of its own."""
    if id(module) not in copies:
        replica = copies[id(module)] = copy.copy(module)
        for tensors in (replica._parameters, replica._buffers):
            for name, tensor in list(tensors.items()):
                if tensor is not None:
                    if id(tensor) not in copies:
                        copies[id(tensor)] = tensor.to(device, copy=True)
                    tensors[name] = copies[id(tensor)]
        for name, child in list(replica._modules.items()):
            if child is not None:
                replica._modules[name] = _replica(child, device, copies)
    return copies[id(module)]


def _gathered(outputs: Sequence[Any], device: DeviceLike, dim: int) -> Any:
    first = outputs[0]
    if isinstance(first, Tensor):
        parts = [output.to(device) for output in outputs]
        return functions.cat(parts, dim) if first.ndim else functions.stack(parts)
    if isinstance(first, Mapping):
        fields = {key: _gathered([each[key] for each in outputs], device, dim) for key in first}
        return mapping_like(first, fields)
    if isinstance(first, list | tuple):
        items = zip(*outputs, strict=True)
        return sequence_like(first, [_gathered(each, device, dim) for each in items])
    if first is not None:
        raise TypeError(f"DataParallel: cannot join outputs of the class {type(first).__name__}")
    return None


def data_parallel(
    module: Module,
    inputs: Any,
    device_ids: Sequence[DeviceLike] | None = None,
    output_device: DeviceLike | None = None,
    dim: int = 0,
    module_kwargs: Mapping[str, Any] | None = None,
) -> Any:
    """Calls the module on a chunk of the inputs on each device, and joins the results."""
    devices = range(cuda.device_count()) if device_ids is None else device_ids
    given = inputs if isinstance(inputs, tuple) else (inputs,), dict(module_kwargs or {})
    if len(devices) < 2:
        args, kwargs = moved(given, devices[0]) if devices else given
        output = module(*args, **kwargs)
        return output if output_device is None or not devices else moved(output, output_device)
    shares = _scattered(given, devices, dim)
    replicas = [module, *(_replica(module, device, {}) for device in devices[1 : len(shares)])]
    # A GPU runs its kernels while Python goes on to the next, so no threads are needed.
    outputs = [each(*args, **kwargs) for each, (args, kwargs) in zip(replicas, shares, strict=True)]
    return _gathered(outputs, devices[0] if output_device is None else output_device, dim)


class DataParallel(Module):
    """Splits each batch among GPUs, the first of which holds `module`. With none it only calls it.

    >>> list(tt.nn.DataParallel(tt.nn.Linear(2, 3)).state_dict())
    ['module.weight', 'module.bias']
    """

    def __init__(
        self,
        module: Module,
        device_ids: Sequence[DeviceLike] | None = None,
        output_device: DeviceLike | None = None,
        dim: int = 0,
    ) -> None:
        super().__init__()
        gpus = range(cuda.device_count())
        self.module = module
        self.device_ids = list(device_ids if gpus and device_ids is not None else gpus)
        self.output_device, self.dim = output_device, dim
        if len(self.device_ids) == 1:
            module.to(self.device_ids[0])

    def forward(self, *inputs: Any, **kwargs: Any) -> Any:
        return data_parallel(
            self.module, inputs, self.device_ids, self.output_device, self.dim, kwargs
        )
