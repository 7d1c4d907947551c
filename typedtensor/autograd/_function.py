"""Operations whose gradient users write."""

from __future__ import annotations

import functools
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, ClassVar

from typedtensor import _native
from typedtensor._errors import GradientError
from typedtensor._native import Tensor
from typedtensor._native.functions import zeros_like
from typedtensor.autograd._modes import no_grad

if TYPE_CHECKING:
    import inspect


class FunctionCtx:
    """What `forward` leaves for `backward`. Set any attribute on it; tensors should be saved."""

    def __init__(self, needs_input_grad: tuple[bool, ...]) -> None:
        self.needs_input_grad = needs_input_grad
        self.saved_tensors: tuple[Any, ...] = ()
        self._non_differentiable: tuple[Tensor, ...] = ()
        self._dirty: tuple[Tensor, ...] = ()
        self._materializes_grads = True

    def save_for_backward(self, *tensors: Tensor | None) -> None:
        """They come back as `saved_tensors`; changing one before `backward` is an error."""
        for tensor in tensors:
            if tensor is not None and not isinstance(tensor, Tensor):
                raise TypeError(f"save_for_backward(): takes tensors, not {type(tensor).__name__}")
        self.saved_tensors = tensors

    def mark_non_differentiable(self, *outputs: Tensor) -> None:
        """These outputs get no gradient."""
        self._non_differentiable = outputs

    def mark_dirty(self, *inputs: Tensor) -> None:
        """`forward` has changed these inputs in place. It must return each of them."""
        for tensor in inputs:
            if not isinstance(tensor, Tensor):
                raise TypeError(f"mark_dirty(): takes tensors, not {type(tensor).__name__}")
        self._dirty = inputs

    def set_materialize_grads(self, value: bool) -> None:
        """With False, `backward` gets None for an output that was not used, and not zeros."""
        self._materializes_grads = bool(value)

    def save_for_forward(self, *tensors: Tensor | None) -> None:
        """For `jvp`. Nothing is kept, since there is no forward mode to call that."""

    def _is_differentiable(self, output: object) -> bool:
        return (
            isinstance(output, Tensor)
            and (output.is_floating_point() or output.is_complex())
            and not any(output is other for other in self._non_differentiable)
        )

    if TYPE_CHECKING:

        def __getattr__(self, name: str) -> Any: ...
        def __setattr__(self, name: str, value: Any) -> None: ...


@functools.lru_cache(maxsize=256)
def _signature(forward: Callable[..., Any]) -> inspect.Signature:
    from typedtensor._annotations import signature  # late, to keep `import typedtensor` quick

    return signature(forward)


def _all_arguments(
    forward: Callable[..., Any], args: tuple[Any, ...], kwargs: dict[str, Any]
) -> tuple[Any, ...]:
    """In order, with defaults filled in: `setup_context` and `backward` count on each of them."""
    bound = _signature(forward).bind(*args, **kwargs)
    bound.apply_defaults()
    if unplaced := bound.kwargs.keys() & kwargs.keys():
        raise TypeError(f"apply(): {min(unplaced)!r} must be a positional parameter of forward")
    return bound.args


class Function:
    """Subclass it with static methods `forward(ctx, *inputs)` and `backward(ctx, *grads)`.

    `backward` gets a gradient per output and returns one, or None, per input. With a static
    `setup_context(ctx, inputs, output)`, `forward` takes no `ctx`.

    >>> class Double(tt.autograd.Function):
    ...     @staticmethod
    ...     def forward(ctx, x):
    ...         return x * 2
    ...     @staticmethod
    ...     def backward(ctx, grad):
    ...         return grad * 2
    >>> x = tt.ones(1, requires_grad=True)
    >>> Double.apply(x).backward()
    >>> x.grad.tolist()
    [2.0]
    """

    setup_context: ClassVar[Callable[..., Any] | None] = None

    @staticmethod
    def forward(*args: Any, **kwargs: Any) -> Any:
        raise NotImplementedError("a Function must define the static method forward")

    @staticmethod
    def backward(*args: Any, **kwargs: Any) -> Any:
        raise NotImplementedError("a Function must define the static method backward")

    def __init_subclass__(cls, **kwargs: Any) -> None:
        super().__init_subclass__(**kwargs)
        if "vjp" in vars(cls) and "backward" not in vars(cls):  # PyTorch's other name for it
            cls.backward = vars(cls)["vjp"]  # type: ignore[method-assign]

    @classmethod
    def apply(cls, *args: Any, **kwargs: Any) -> Any:
        """Runs `forward`, and puts `backward` in the graph."""
        if cls.setup_context is not None:
            args = _all_arguments(cls.forward, args, kwargs)
        elif kwargs:
            raise TypeError(f"{cls.__name__}.apply() takes keywords only with a setup_context")
        recording = _native.is_grad_enabled()
        needs = tuple(recording and isinstance(arg, Tensor) and arg.requires_grad for arg in args)
        ctx = FunctionCtx(needs)
        inputs = [arg for arg, needed in zip(args, needs, strict=True) if needed]
        versions = list(map(_native.version, inputs))
        with no_grad():
            if cls.setup_context is None:
                result = cls.forward(ctx, *args)
            else:
                result = cls.forward(*args)
                cls.setup_context(ctx, args, result)
        if not inputs:
            return result
        results = result if isinstance(result, tuple) else (result,)
        if ctx._dirty or versions != list(map(_native.version, inputs)):
            cls._require_marked(ctx._dirty, inputs, versions, results)
        constants = []
        if len(inputs) < len(args):
            constants = [arg for arg in args if isinstance(arg, Tensor) and not arg.requires_grad]
        outputs = cls._recorded(ctx, inputs, constants, results)
        return outputs if isinstance(result, tuple) else outputs[0]

    @classmethod
    def _require_marked(
        cls,
        dirty: tuple[Tensor, ...],
        inputs: list[Tensor],
        versions: list[int],
        results: tuple[Any, ...],
    ) -> None:
        marked = set(map(_native.storage_id, dirty))
        for tensor, version in zip(inputs, versions, strict=True):
            if _native.version(tensor) != version and _native.storage_id(tensor) not in marked:
                raise GradientError(
                    f"{cls.__name__}.forward changed an input with gradient in place; "
                    "change a clone(), or call ctx.mark_dirty"
                )
        if any(sum(tensor is result for result in results) != 1 for tensor in dirty):
            raise GradientError(f"{cls.__name__}.forward must return each dirty tensor once")

    @classmethod
    def _recorded(
        cls,
        ctx: FunctionCtx,
        inputs: list[Tensor],
        constants: list[Tensor],
        outputs: tuple[Any, ...],
    ) -> tuple[Any, ...]:
        needs = ctx.needs_input_grad
        differentiable = list(map(ctx._is_differentiable, outputs))
        # Types alone: holding an output here would make the graph own itself.
        others = [
            (zeros_like(output, device="meta"), output.device)
            if isinstance(output, Tensor) and ctx._materializes_grads
            else None
            for output, wanted in zip(outputs, differentiable, strict=True)
            if not wanted
        ]
        saved, ctx.saved_tensors, ctx._non_differentiable = ctx.saved_tensors, (), ()
        marked, ctx._dirty = ctx._dirty, ()

        def backward(saved: tuple[Any, ...], grads: tuple[Tensor, ...]) -> tuple[Any, ...]:
            given = iter(grads)
            zeros = (other and zeros_like(other[0], device=other[1]) for other in others)
            ctx.saved_tensors = saved
            try:
                found = cls.backward(ctx, *(next(given if d else zeros) for d in differentiable))
            finally:
                ctx.saved_tensors = ()
            found = found if isinstance(found, tuple) else (found,)
            if len(found) < len(needs) or any(extra is not None for extra in found[len(needs) :]):
                raise GradientError(
                    f"{cls.__name__}.backward returned {len(found)} gradients, "
                    f"but forward took {len(needs)} inputs"
                )
            return tuple(gradient for gradient, needed in zip(found, needs, strict=False) if needed)

        wanted = [output for output, d in zip(outputs, differentiable, strict=True) if d]
        dirty = [tensor for tensor in marked if any(tensor is output for output in wanted)]
        if len(dirty) < len(marked) and sum(x.requires_grad for x in marked) > sum(
            x.requires_grad for x in dirty
        ):
            raise GradientError(
                f"{cls.__name__}: a dirty tensor with gradient must stay differentiable"
            )
        connected = iter(
            _native.record_function(
                cls.__name__,
                backward,
                inputs,
                wanted,
                saved,
                constants,
                dirty,
                ctx._materializes_grads,
            )
        )
        return tuple(
            next(connected) if d else output.detach() if isinstance(output, Tensor) else output
            for output, d in zip(outputs, differentiable, strict=True)
        )
