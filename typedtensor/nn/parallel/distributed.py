"""`DistributedDataParallel`."""

from __future__ import annotations

import contextlib
import functools
import weakref
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, Any

from typedtensor import autograd
from typedtensor._native import Tensor
from typedtensor._nested import map_leaves
from typedtensor.distributed._buckets import (
    DEFAULT_BUCKET_BYTES,
    average_in_buckets,
    copy_from_first_rank,
)
from typedtensor.distributed._groups import ProcessGroup, resolve
from typedtensor.distributed._transport import Transport
from typedtensor.nn._module import Module
from typedtensor.nn.parallel.data_parallel import moved

if TYPE_CHECKING:
    from typedtensor._native.tensor import DeviceLike


class _Averager:
    """Averages the gradients at the end of each backward pass for which it has been armed."""

    def __init__(self) -> None:
        self.average: Callable[[], None] | None = None
        self.watched: dict[int, tuple[Tensor, Any]] = {}

    def watch(self, parameters: Sequence[Tensor]) -> None:
        """The set can change, as when a layer is unfrozen or a load replaces its parameters."""
        # The hooks must not keep it, or they would go on working after the wrapper has gone.
        hook = functools.partial(_finish_with_backward, weakref.ref(self))
        before, self.watched = self.watched, {}
        for each in parameters:
            entry = before.pop(id(each), None)
            self.watched[id(each)] = entry or (each, each.register_post_accumulate_grad_hook(hook))
        for _, handle in before.values():
            handle.remove()

    def finish(self) -> None:
        average, self.average = self.average, None
        if average is not None:
            average()

    def __getstate__(self) -> dict[str, Any]:
        """A copy of the model has other parameters to watch."""
        return vars(_Averager())


def _finish_with_backward(reference: weakref.ref[_Averager], _: object) -> None:
    if (averager := reference()) is not None and averager.average is not None:
        autograd.queue_callback(averager.finish)


class DistributedDataParallel(Module):
    """Keeps a copy of `module` the same on every rank, by averaging gradients in `backward`.

    A parameter that only some ranks use counts as zero on the others, and one that none uses gets
    no gradient. That holds whatever `find_unused_parameters` and `static_graph` say.
    """

    def __init__(
        self,
        module: Module,
        device_ids: Sequence[DeviceLike] | None = None,
        output_device: DeviceLike | None = None,
        dim: int = 0,
        broadcast_buffers: bool = True,
        init_sync: bool = True,
        process_group: ProcessGroup | None = None,
        bucket_cap_mb: float | None = None,
        find_unused_parameters: bool = False,
        *,
        gradient_as_bucket_view: bool = False,
        static_graph: bool = False,
    ) -> None:
        super().__init__()
        if device_ids is not None and len(device_ids) > 1:
            raise ValueError("DistributedDataParallel(): a rank has one device; start one for each")
        if not any(parameter.requires_grad for parameter in module.parameters()):
            raise ValueError("DistributedDataParallel(): the module has no parameter to train")
        self.module, self._group, self._averager = module, process_group, _Averager()
        self.device_ids, self.output_device, self.dim = device_ids or None, output_device, dim
        self.broadcast_buffers, self.static_graph = broadcast_buffers, static_graph
        self.find_unused_parameters = find_unused_parameters
        self.gradient_as_bucket_view = gradient_as_bucket_view
        self.bucket_bytes_cap = (
            DEFAULT_BUCKET_BYTES if bucket_cap_mb is None else bucket_cap_mb * 2**20
        )
        self.require_backward_grad_sync = self.require_forward_param_sync = True
        transport = self._transport()
        if init_sync:
            state = self._shared(module.named_parameters()) + self._shared_buffers()
            copy_from_first_rank(
                transport, "DistributedDataParallel()", state, self.bucket_bytes_cap
            )

    @property
    def process_group(self) -> ProcessGroup:
        """The ranks among which it averages."""
        return resolve(self._group)

    def _transport(self) -> Transport:
        if (transport := self.process_group._transport) is None:
            raise ValueError("DistributedDataParallel: this rank is not in its process group")
        return transport

    def _shared(self, named: Iterable[tuple[str, Tensor]]) -> list[Tensor]:
        ignored = getattr(self.module, "_ddp_params_and_buffers_to_ignore", ())
        return [tensor for name, tensor in named if name not in ignored]

    def _shared_buffers(self) -> list[Tensor]:
        return self._shared(self.module.named_buffers()) if self.broadcast_buffers else []

    @contextlib.contextmanager
    def no_sync(self) -> Iterator[None]:
        """The gradients of forward calls in this block stay local, until a later one averages."""
        before, self.require_backward_grad_sync = self.require_backward_grad_sync, False
        try:
            yield
        finally:
            self.require_backward_grad_sync = before

    def forward(self, *inputs: Any, **kwargs: Any) -> Any:
        if self.require_forward_param_sync and (buffers := self._shared_buffers()):
            call = "DistributedDataParallel.forward()"
            copy_from_first_rank(self._transport(), call, buffers, self.bucket_bytes_cap)
        if self.device_ids:
            inputs, kwargs = moved((inputs, kwargs), self.device_ids[0])
        output = self.module(*inputs, **kwargs)
        syncs = autograd.is_grad_enabled() and self.require_backward_grad_sync
        self.require_forward_param_sync = syncs
        if syncs:
            self._arm(output)
        elif autograd.is_grad_enabled():
            self._averager.average = None
        return output

    def _arm(self, output: object) -> None:
        averager, is_optional = self._averager, self.find_unused_parameters
        trained = [
            each for each in self._shared(self.module.named_parameters()) if each.requires_grad
        ]
        averager.watch(trained)
        averager.average = average = functools.partial(
            average_in_buckets,
            self._transport(),
            "backward() through DistributedDataParallel",
            trained,
            self.bucket_bytes_cap,
            self.gradient_as_bucket_view,
        )

        def on_gradient(_: Tensor) -> None:
            # A second pass through this output averages too.
            averager.average = average
            if is_optional:  # this rank may reach no parameter at all
                autograd.queue_callback(averager.finish)

        def watch(leaf: Any) -> Any:
            if isinstance(leaf, Tensor) and leaf.requires_grad and not leaf.is_leaf:
                leaf.register_hook(on_gradient)
            return leaf

        map_leaves(watch, output)
