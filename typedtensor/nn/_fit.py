"""Whether any input can pass through a chain of layers, by the operations' own type rules."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import typedtensor as tt
from typedtensor import ShapeError, Tensor, _native
from typedtensor._static import ArrayType, Dim, Shape, StandIn
from typedtensor.nn import _activation, _convolution, _linear, _normalisation, _pooling
from typedtensor.nn._hooks import EVERY_MODULE
from typedtensor.nn._module import Module

# The ranks of input to try. Only a norm over many dims needs more than six. The commonest come
# first, and a batched input before an unbatched one, since the first failure is the one reported.
_RANKS = (2, 5, 4, 3, 1, 0, 6)

# The methods that have a say in what a call takes and gives.
_COMPUTING = frozenset(
    "__call__ __iter__ _call_impl forward _conv_forward _check_input_dim"
    " _apply_instance_norm _handle_no_batch_input".split()
)


def is_built_in(layer: Module) -> bool:
    """False if an override or a hook takes part in a call, since it may do anything."""
    foreign = [
        kind for kind in type(layer).__mro__ if not kind.__module__.startswith("typedtensor.")
    ]
    overridden = any(not _COMPUTING.isdisjoint(vars(owner)) for owner in (layer, *foreign))
    return not (overridden or layer._forward_hooks or layer._forward_pre_hooks or EVERY_MODULE)


def _stand_in(shape: Shape) -> StandIn:
    """It has no dtype or device, since those may change before the layers are called."""
    return StandIn(ArrayType(shape=shape))


def _infer(function: str, input: Shape, *arguments: Any) -> Shape | None:
    given = [
        _stand_in(tuple(map(Dim, each.shape))) if isinstance(each, Tensor) else each
        for each in arguments
    ]
    try:
        (result,) = _native.infer(f"nn.functional.{function}", (_stand_in(input), *given), {}, None)
    except ShapeError:
        raise
    except (TypeError, ValueError, OverflowError):
        return None  # a bad setting, which the call will report
    return result.shape if isinstance(result, ArrayType) else None


def _output_shape(layer: Any, input: Shape) -> Shape | None:
    """Runs the rule of the operation that `forward` calls. None if there is no telling."""
    # Reading a weight that is not a plain parameter might run the code that computes it.
    weight = layer._parameters.get("weight")
    match layer:
        case _linear.Linear() if weight is not None:
            return _infer("linear", input, weight)
        case _linear.Embedding() if weight is not None:
            return _infer("embedding", input, weight)
        case _convolution._Conv() if weight is not None:
            window = layer.stride, layer.padding, layer.dilation, layer.groups
            return _infer(f"conv{layer._rank()}d", input, weight, None, *window)
        case _convolution._ConvTranspose() if weight is not None:
            window = layer.stride, layer.padding, layer.output_padding, layer.groups
            function = f"conv_transpose{layer._rank()}d"
            return _infer(function, input, weight, None, *window, layer.dilation)
        case _normalisation._OverLastDims():
            return _infer("layer_norm", input, layer.normalized_shape)
        case _normalisation.BatchNorm2d() | _normalisation.BatchNorm3d():
            layer._check_input_dim(tt.empty((1,) * len(input), device="meta"))
            mean = layer._buffers.get("running_mean")
            return _infer("batch_norm", input, mean, mean, weight, None, mean is None)
        case _pooling._MaxPool() if not layer.return_indices:
            window = layer.kernel_size, layer.stride, layer.padding, layer.dilation
            return _infer(f"max_pool{layer._rank}d", input, *window, layer.ceil_mode)
        case _pooling._AvgPool():
            window = layer.kernel_size, layer.stride, layer.padding, layer.ceil_mode
            return _infer(f"avg_pool{layer._rank}d", input, *window)
        case _pooling._Adaptive() if not getattr(layer, "return_indices", False):
            return _infer(f"adaptive_avg_pool{layer._rank}d", input, layer.output_size)
        case _activation._Pointwise() | _linear.Identity() | _normalisation._Norm():
            return input
    return None


def _follow(layers: Sequence[Module], start: int, rank: int) -> tuple[int, ShapeError | None]:
    """Takes an input of unknown sizes as far as the first layer that refuses it or has no rule."""
    shape: Shape = (Dim(None),) * rank
    for position in range(start, len(layers)):
        layer = layers[position]
        try:
            output = _output_shape(layer, shape) if is_built_in(layer) else None
        except ShapeError as error:
            # Its traceback would hold these frames, and so the layers, in a reference cycle.
            return position, error.with_traceback(None)
        if output is None:
            return position, None
        shape = output
    return len(layers), None


def _furthest(layers: Sequence[Module], start: int = 0) -> tuple[int, ShapeError | None]:
    """As `_follow`, for the rank that gets furthest."""
    refusals = []
    for rank in _RANKS:
        position, error = _follow(layers, start, rank)
        if error is None:
            return position, None
        refusals.append((position, error))
    return max(refusals, key=lambda refusal: refusal[0])


def require_fit(named: Sequence[tuple[str, Module]]) -> None:
    layers = [layer for _, layer in named]
    start = 0
    while start + 1 < len(layers):
        position, error = _furthest(layers, start)
        # A layer that refuses every input by itself is for its own call to report.
        if error is not None and _furthest([layers[position]])[1] is None:
            chain = "".join(f"\n  {name}: {layer}" for name, layer in named[start : position + 1])
            raise ShapeError(
                f"Sequential(): layer {named[position][0]} cannot take what the layers before it"
                f" give, whatever the input\n{error}{chain}"
            )
        start = position + 1
