"""Activation checkpointing: backward runs a function again, so its activations need not be kept."""

from __future__ import annotations

import contextlib
import functools
import threading
import weakref
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager
from typing import Any, Literal, TypeAlias, TypeVar

import typedtensor as tt
from typedtensor import Tensor, _native
from typedtensor.amp import _state as autocast_state
from typedtensor.autograd import Function, FunctionCtx, graph

__all__ = ["CheckpointError", "checkpoint", "checkpoint_sequential", "set_checkpoint_early_stop"]

R = TypeVar("R")
Contexts: TypeAlias = tuple[AbstractContextManager[Any], AbstractContextManager[Any]]


class CheckpointError(RuntimeError):
    """A function did something else when it was run again."""


class _Surroundings:
    """The state of this thread that a function's result depends on."""

    def __init__(self, preserves_rng: bool) -> None:
        self._rng = tt.default_generator.get_state() if preserves_rng else None
        self._autocast = autocast_state.snapshot()
        self._device = _native.default_device()

    @contextlib.contextmanager
    def restored(self) -> Iterator[None]:
        present = _Surroundings(self._rng is not None)
        self._apply()
        try:
            with autocast_state.within(self._autocast), tt.enable_grad():
                yield
        finally:
            present._apply()

    def _apply(self) -> None:
        if self._rng is not None:
            tt.default_generator.set_state(self._rng)
        _native.set_default_device(self._device)


class _Slot:
    """What a node keeps of a tensor. It holds the tensor only from the second run until its use."""

    __slots__ = ("__weakref__", "is_overwritten", "tensor", "type", "version")

    def __init__(self, tensor: Tensor) -> None:
        self.type = _type_of(tensor)
        self.tensor: Tensor | None = None
        self.version = 0
        self.is_overwritten = False  # by the rest of the function, so that it must be copied

    def fill(self, tensor: Tensor) -> None:
        if self.type != _type_of(tensor):
            raise CheckpointError(
                f"the function saved a tensor of {self.type}, but when it was run again "
                f"one of {_type_of(tensor)}"
            )
        self.tensor = tensor.clone() if self.is_overwritten else tensor
        self.version = _native.version(self.tensor)

    def is_stale(self) -> bool:
        return self.tensor is not None and _native.version(self.tensor) != self.version


def _type_of(tensor: Tensor) -> tuple[object, ...]:
    return tensor.shape, tensor.dtype, tensor.device


class _AllSaved(BaseException):
    """Ends a second run, once the rest of it would save nothing."""


def _kept(value: object) -> Callable[[], Any]:
    """An argument until the second run. An outer checkpoint drops and recomputes it too."""
    if not isinstance(value, Tensor):
        return lambda: value
    version, requires_grad = _native.version(value), value.requires_grad
    with tt.no_grad():
        unpack = graph.packed_by_hooks(value)
    if unpack:
        return lambda: unpack().detach().requires_grad_(requires_grad)
    return functools.partial(_unchanged, value, version)


def _unchanged(tensor: Tensor, version: int, role: str = "an input") -> Tensor:
    if _native.version(tensor) != version:
        raise tt.GradientError(
            f"{role} of a checkpointed function has been changed in place, so backward cannot run "
            "it again\n  change a clone() of it, or use the operation that is not in place"
        )
    return tensor


class _Region:
    """One checkpointed call. The graph is recorded as usual, but its nodes keep empty slots."""

    def __init__(
        self,
        function: Callable[..., Any],
        args: tuple[Any, ...],
        kwargs: dict[str, Any],
        surroundings: _Surroundings,
        context: AbstractContextManager[Any],
        stops_early: bool,
    ) -> None:
        self._function, self._args = function, list(map(_kept, args))
        self._kwargs = {name: _kept(value) for name, value in kwargs.items()}
        self._surroundings, self._context, self._stops_early = surroundings, context, stops_early
        self._slots: list[weakref.ref[_Slot]] = []
        self._weights: list[tuple[weakref.ref[Tensor], int]] = []  # each with its version
        self._lock = threading.RLock()

    def pack(self, tensor: Tensor) -> _Slot:
        slot = _Slot(tensor)
        self._slots.append(weakref.ref(slot))
        if tensor.requires_grad and tensor.is_leaf and _native.notices_every_write():
            self._weights.append((weakref.ref(tensor), _native.version(tensor)))
        return slot

    def accept_own_writes(self) -> None:
        """Call it after a run. A function may change its weights itself, as a masked layer does."""
        weights = (weight() for weight, _ in self._weights)
        self._weights = [(weakref.ref(x), _native.version(x)) for x in weights if x is not None]

    def unpack(self, slot: _Slot) -> Tensor:
        with self._lock:
            if slot.tensor is None:
                self._run_again()
            if slot.is_stale():
                self._run_again()
            tensor, slot.tensor = slot.tensor, None
        if tensor is None:
            raise CheckpointError("the function saved fewer tensors when it was run again")
        return tensor

    def _run_again(self) -> None:
        for weight, version in self._weights:
            if (tensor := weight()) is not None:
                _unchanged(tensor, version, "a parameter")
        for slot in filter(None, (each() for each in self._slots)):
            slot.is_overwritten |= slot.is_stale()
        remaining = self._slots[::-1]

        def fill(tensor: Tensor) -> Tensor:
            if not remaining:
                raise CheckpointError("the function saved more tensors when it was run again")
            tensor = tensor.detach()
            if slot := remaining.pop()():
                slot.fill(tensor)
            if not remaining and self._stops_early:
                raise _AllSaved
            return tensor

        args = [argument() for argument in self._args]
        kwargs = {name: argument() for name, argument in self._kwargs.items()}
        with (
            self._surroundings.restored(),
            self._context,
            graph.saved_tensors_hooks(fill, lambda tensor: tensor),
            contextlib.suppress(_AllSaved),
        ):
            self._function(*args, **kwargs)
        self.accept_own_writes()


class CheckpointFunction(Function):
    """The reentrant form: one node, whose backward runs the function and a pass of its own."""

    @staticmethod
    def forward(
        ctx: FunctionCtx, function: Callable[..., Any], preserves_rng: bool, *args: Any
    ) -> Any:
        ctx.function, ctx.surroundings = function, _Surroundings(preserves_rng)
        ctx.others = [None if isinstance(arg, Tensor) else arg for arg in args]
        ctx.save_for_backward(*(arg if isinstance(arg, Tensor) else None for arg in args))
        return function(*args)

    @staticmethod
    def backward(ctx: FunctionCtx, *grads: Tensor | None) -> tuple[Tensor | None, ...]:
        if _native.pass_has_targets():
            raise tt.GradientError(
                "a checkpoint with use_reentrant=True works only with a plain backward(); "
                "pass use_reentrant=False"
            )
        args = [
            other if saved is None else saved.detach().requires_grad_(saved.requires_grad)
            for saved, other in zip(ctx.saved_tensors, ctx.others, strict=True)
        ]
        with ctx.surroundings.restored():
            result = ctx.function(*args)
        outputs = result if isinstance(result, tuple) else (result,)
        used = [i for i, y in enumerate(outputs) if isinstance(y, Tensor) and y.requires_grad]
        tt.autograd.backward(
            [outputs[i] for i in used], [grads[i] for i in used], create_graph=tt.is_grad_enabled()
        )
        return None, None, *(arg.grad if isinstance(arg, Tensor) else None for arg in args)


class _EarlyStop(threading.local):
    enabled: bool | None = None


_early_stop = _EarlyStop()


@contextlib.contextmanager
def set_checkpoint_early_stop(enable: bool) -> Iterator[None]:
    """Overrides `early_stop` for the checkpoints that this thread makes inside it."""
    outer, _early_stop.enabled = _early_stop.enabled, enable
    try:
        yield
    finally:
        _early_stop.enabled = outer


def checkpoint(
    function: Callable[..., R],
    *args: Any,
    use_reentrant: bool | None = None,
    preserve_rng_state: bool = True,
    context_fn: Callable[[], Contexts] | None = None,
    determinism_check: Literal["default", "none"] = "default",
    debug: bool = False,
    early_stop: bool = True,
    **kwargs: Any,
) -> R:
    """`function(*args, **kwargs)`, keeping only its inputs for backward, which runs it again.

    The second run has the random state and the autocast state of the first. With `early_stop` it
    ends as soon as it has made all that backward needs. `context_fn` gives two context managers,
    one for each run. The two runs are always compared, whatever `determinism_check` says.

    >>> x = tt.ones(2, requires_grad=True)
    >>> tt.utils.checkpoint.checkpoint(lambda x: x.exp().log(), x).sum().backward()
    >>> x.grad.round().tolist()
    [1.0, 1.0]
    """
    if determinism_check not in ("default", "none"):
        raise ValueError(
            f"'determinism_check' must be 'default' or 'none', not {determinism_check!r}"
        )
    if debug:
        raise NotImplementedError(
            "checkpoint(): there is no debug log; use tt.profiler to list calls"
        )
    if use_reentrant and (kwargs or context_fn):
        raise ValueError("checkpoint(): keywords and 'context_fn' need use_reentrant=False")
    result: R
    # With no input that has a gradient, one node would leave the parameters without theirs.
    if use_reentrant and any(isinstance(arg, Tensor) and arg.requires_grad for arg in args):
        result = CheckpointFunction.apply(function, preserve_rng_state, *args)
        return result
    first, second = context_fn() if context_fn else (contextlib.nullcontext(),) * 2
    if not tt.is_grad_enabled():
        with first:
            return function(*args, **kwargs)
    region = _Region(
        function,
        args,
        kwargs,
        _Surroundings(preserve_rng_state),
        second,
        early_stop if _early_stop.enabled is None else _early_stop.enabled,
    )
    with graph.saved_tensors_hooks(region.pack, region.unpack), first:
        result = function(*args, **kwargs)
    region.accept_own_writes()
    return result


def checkpoint_sequential(
    functions: Iterable[Callable[[Any], Any]],
    segments: int,
    input: Any,
    use_reentrant: bool | None = None,
    *,
    preserve_rng_state: bool = True,
) -> Any:
    """Runs a `Sequential` or a list in `segments` parts, and checkpoints all but the last."""
    steps = list(functions)
    if not 1 <= segments <= len(steps):
        raise ValueError(f"'segments' must be from 1 to {len(steps)}, not {segments}")

    def run(part: list[Callable[[Any], Any]], value: Any) -> Any:
        for step in part:
            value = step(value)
        return value

    size = len(steps) // segments
    last = size * (segments - 1)
    for start in range(0, last, size):
        input = checkpoint(
            run,
            steps[start : start + size],
            input,
            use_reentrant=use_reentrant,
            preserve_rng_state=preserve_rng_state,
        )
    return run(steps[last:], input)
