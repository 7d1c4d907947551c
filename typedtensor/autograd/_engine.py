"""Running a graph backwards."""

from collections.abc import Callable, Iterable
from typing import Any

from typedtensor import _native
from typedtensor._errors import GradientError
from typedtensor._native import Tensor
from typedtensor._native.functions import zeros_like

Tensors = Tensor | Iterable[Tensor]
Seeds = Tensor | Iterable[Tensor | None] | None


def _listed(given: object, role: str, *, gaps: bool = False) -> list[Any]:
    items = (
        list(given) if isinstance(given, Iterable) and not isinstance(given, Tensor) else [given]
    )
    for item in items:
        if not isinstance(item, Tensor) and not (gaps and item is None):
            raise TypeError(f"{role!r} must hold tensors, not {type(item).__name__}")
    return items


def _seeds(given: Seeds, count: int, role: str) -> list[Tensor | None]:
    return [None] * count if given is None else _listed(given, role, gaps=True)


def backward(
    tensors: Tensors,
    grad_tensors: Seeds = None,
    retain_graph: bool | None = None,
    create_graph: bool = False,
    inputs: Tensors | None = None,
) -> None:
    """As `Tensor.backward`, from several outputs at once.

    >>> x = tt.ones(1, requires_grad=True)
    >>> tt.autograd.backward([x * 2, x * 3])
    >>> x.grad.tolist()
    [5.0]
    """
    outputs = _listed(tensors, "tensors")
    _native.backward(
        outputs,
        _seeds(grad_tensors, len(outputs), "grad_tensors"),
        [] if inputs is None else _listed(inputs, "inputs"),
        create_graph if retain_graph is None else retain_graph,
        create_graph,
    )


def grad(
    outputs: Tensors,
    inputs: Tensors,
    grad_outputs: Seeds = None,
    retain_graph: bool | None = None,
    create_graph: bool = False,
    only_inputs: bool = True,
    allow_unused: bool = False,
    *,
    materialize_grads: bool = False,
) -> tuple[Tensor | Any, ...]:
    """The gradient of `outputs` for each of `inputs`, leaving every `grad` alone.

    With `create_graph` it can be differentiated again. An input that was not used is an error,
    None with `allow_unused`, or zeros with `materialize_grads`. As in PyTorch, `only_inputs`
    changes nothing.

    >>> x = tt.tensor(3.0, requires_grad=True)
    >>> (slope,) = tt.autograd.grad(x * x * x, x, create_graph=True)
    >>> slope.item(), tt.autograd.grad(slope, x)[0].item()
    (27.0, 18.0)
    """
    roots, targets = _listed(outputs, "outputs"), _listed(inputs, "inputs")
    seeds = _seeds(grad_outputs, len(roots), "grad_outputs")
    retain = create_graph if retain_graph is None else retain_graph
    found = _native.gradients(roots, seeds, targets, retain, create_graph)
    for i, gradient in enumerate(found):
        if gradient is None and materialize_grads:
            found[i] = zeros_like(targets[i])
        elif gradient is None and not allow_unused:
            raise GradientError(
                f"grad(): the outputs do not depend on input {i}; pass allow_unused=True for None"
            )
    return tuple(found)


def queue_callback(callback: Callable[[], object]) -> None:
    """For hooks: calls `callback()` when the running backward pass has ended and set every `grad`.

    If passes are nested, it waits for the outermost. A pass that fails drops its callbacks.

    >>> x = tt.ones(1, requires_grad=True)
    >>> with x.register_hook(lambda _: tt.autograd.queue_callback(lambda: print(x.grad.item()))):
    ...     (x * 3).backward()
    3.0
    """
    if not callable(callback):
        raise TypeError(f"queue_callback(): takes a callable, not {type(callback).__name__}")
    _native.queue_callback(callback)
