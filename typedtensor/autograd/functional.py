"""Jacobians, Hessians and their products with vectors, for a function of tensors.

`inputs` is a tensor or a tuple of them, and results are nested in the same way. With
`create_graph`, results can be differentiated. With `strict`, an output that does not depend on an
input is an error; without it, that derivative is zero.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from typing import Any, Literal, TypeAlias

from typedtensor._errors import GradientError, ShapeError
from typedtensor._native import Tensor
from typedtensor._native.functions import stack, zeros, zeros_like
from typedtensor.autograd._engine import grad
from typedtensor.autograd._modes import enable_grad

__all__ = ["hessian", "hvp", "jacobian", "jvp", "vhp", "vjp"]

Tensors: TypeAlias = Tensor | tuple[Tensor, ...]
Strategy: TypeAlias = Literal["reverse-mode", "forward-mode"]


def _as_tuple(given: object, role: str) -> tuple[Tensor, ...]:
    items = given if isinstance(given, tuple) else (given,)
    for item in items:
        if not isinstance(item, Tensor):
            raise TypeError(
                f"{role} must be a tensor or a tuple of them, not {type(item).__name__}"
            )
    return items


def _nested_as(model: object, items: Sequence[Any]) -> Any:
    return tuple(items) if isinstance(model, tuple) else items[0]


class _Call:
    """The function's result for inputs that can each be told apart in the graph."""

    def __init__(
        self, func: Callable[..., Any], inputs: Tensors, create_graph: bool, strict: bool
    ) -> None:
        self.create_graph, self.strict = create_graph, strict
        self.inputs = tuple(
            x.clone() if create_graph and x.requires_grad else x.detach().requires_grad_()
            for x in _as_tuple(inputs, "'inputs'")
        )
        self.result = func(*self.inputs)
        self.outputs = _as_tuple(self.result, "the function's result")

    def pulled_back(
        self,
        outputs: Sequence[Tensor],
        inputs: Sequence[Tensor],
        vectors: Sequence[Tensor | None],
        create_graph: bool,
    ) -> list[Tensor]:
        """The sum of each vector times its output's Jacobian, for each input."""
        used = [i for i, output in enumerate(outputs) if output.requires_grad]
        found: Sequence[Tensor | None] = [None] * len(inputs)
        if used:
            roots, seeds = [outputs[i] for i in used], [vectors[i] for i in used]
            found = grad(roots, inputs, seeds, True, create_graph, allow_unused=True)
        if self.strict and (len(used) < len(outputs) or any(each is None for each in found)):
            raise GradientError(
                "an output or a derivative does not depend on an input, and strict=True"
            )
        return [
            zeros_like(x) if each is None else each for x, each in zip(inputs, found, strict=True)
        ]

    def pushed_forward(self, outputs: Sequence[Tensor], vectors: Sequence[Tensor]) -> list[Tensor]:
        """Each output's Jacobian times the vectors: the gradient of a VJP in its own vector."""
        dummies = [
            zeros_like(y, requires_grad=y.is_floating_point() or y.is_complex()) for y in outputs
        ]
        linear = self.pulled_back(outputs, self.inputs, dummies, True)
        real = [dummy for dummy in dummies if dummy.requires_grad]
        found = iter(self.pulled_back(linear, real, vectors, self.create_graph) if real else ())
        return [next(found) if dummy.requires_grad else dummy for dummy in dummies]

    def gradient(self) -> list[Tensor]:
        if not isinstance(self.result, Tensor) or self.result.numel() != 1:
            raise ShapeError("the function must return one tensor with one element")
        return self.pulled_back(self.outputs, self.inputs, [None], True)

    def answer(self, model: object, products: Sequence[Tensor]) -> tuple[Any, Any]:
        outputs = self.outputs if self.create_graph else [y.detach() for y in self.outputs]
        return _nested_as(self.result, outputs), _nested_as(model, products)


def _vectors(v: Tensors | None, likes: Sequence[Tensor]) -> tuple[Tensor, ...]:
    if v is None:
        if len(likes) != 1 or likes[0].numel() != 1:
            raise ShapeError("'v' may be left out only for one tensor with one element")
        return (zeros_like(likes[0]) + 1,)
    vectors = _as_tuple(v, "'v'")
    given, wanted = [x.shape for x in vectors], [x.shape for x in likes]
    if given != wanted:
        raise ShapeError(f"'v' must have the shapes {wanted}, not {given}")
    return vectors


@enable_grad()
def vjp(
    func: Callable[..., Any],
    inputs: Tensors,
    v: Tensors | None = None,
    create_graph: bool = False,
    strict: bool = False,
) -> tuple[Any, Any]:
    """The function's result, and `v` times its Jacobian.

    >>> tt.autograd.functional.vjp(tt.square, tt.tensor([1.0, 2.0]), tt.ones(2))[1].tolist()
    [2.0, 4.0]
    """
    call = _Call(func, inputs, create_graph, strict)
    vectors = _vectors(v, call.outputs)
    return call.answer(inputs, call.pulled_back(call.outputs, call.inputs, vectors, create_graph))


@enable_grad()
def jvp(
    func: Callable[..., Any],
    inputs: Tensors,
    v: Tensors | None = None,
    create_graph: bool = False,
    strict: bool = False,
) -> tuple[Any, Any]:
    """The function's result, and its Jacobian times `v`.

    >>> tt.autograd.functional.jvp(tt.sum, tt.zeros(2), tt.tensor([1.0, 2.0]))[1].item()
    3.0
    """
    call = _Call(func, inputs, create_graph, strict)
    return call.answer(call.result, call.pushed_forward(call.outputs, _vectors(v, call.inputs)))


@enable_grad()
def vhp(
    func: Callable[..., Any],
    inputs: Tensors,
    v: Tensors | None = None,
    create_graph: bool = False,
    strict: bool = False,
) -> tuple[Any, Any]:
    """A scalar function's result, and `v` times its Hessian. It is quicker than `hvp`."""
    call = _Call(func, inputs, create_graph, strict)
    vectors = _vectors(v, call.inputs)
    return call.answer(
        inputs, call.pulled_back(call.gradient(), call.inputs, vectors, create_graph)
    )


@enable_grad()
def hvp(
    func: Callable[..., Any],
    inputs: Tensors,
    v: Tensors | None = None,
    create_graph: bool = False,
    strict: bool = False,
) -> tuple[Any, Any]:
    """A scalar function's result, and its Hessian times `v`."""
    call = _Call(func, inputs, create_graph, strict)
    return call.answer(inputs, call.pushed_forward(call.gradient(), _vectors(v, call.inputs)))


def _unit_vectors(like: Tensor) -> Iterator[Tensor]:
    for i in range(like.numel()):
        unit = zeros(like.numel(), dtype=like.dtype, device=like.device)
        unit[i] = 1
        yield unit.view(like.shape)


def _block(parts: list[Tensor], dim: int, output: Tensor, input: Tensor) -> Tensor:
    """The Jacobian from its rows, which lie along dim 0, or its columns, along dim -1."""
    shape = (*output.shape, *input.shape)
    if not parts:
        return input.new_zeros(shape)
    return stack([part.rename(None) for part in parts], dim).reshape(shape)


def _jacobians(call: _Call, outputs: Sequence[Tensor], strategy: Strategy) -> list[list[Tensor]]:
    if strategy not in ("reverse-mode", "forward-mode"):
        raise ValueError(f"the strategy must be 'reverse-mode' or 'forward-mode', not {strategy!r}")
    blocks: list[list[Tensor]] = [[] for _ in outputs]
    if strategy == "reverse-mode":
        for output, found in zip(outputs, blocks, strict=True):
            rows = [
                call.pulled_back([output], call.inputs, [unit], call.create_graph)
                for unit in _unit_vectors(output)
            ]
            found += (
                _block([row[i] for row in rows], 0, output, x) for i, x in enumerate(call.inputs)
            )
        return blocks
    for x in call.inputs:
        columns = [
            call.pushed_forward(
                outputs, [unit if other is x else zeros_like(other) for other in call.inputs]
            )
            for unit in _unit_vectors(x)
        ]
        for i, output in enumerate(outputs):
            blocks[i].append(_block([column[i] for column in columns], -1, output, x))
    return blocks


@enable_grad()
def jacobian(
    func: Callable[..., Any],
    inputs: Tensors,
    create_graph: bool = False,
    strict: bool = False,
    vectorize: bool = False,
    strategy: Strategy = "reverse-mode",
) -> Any:
    """For each output and each input, a tensor with the output's dims and then the input's.

    "reverse-mode" takes a pass for each element of the outputs, and "forward-mode" two for each
    element of the inputs. `vectorize` changes no value in PyTorch, and nothing here.

    >>> tt.autograd.functional.jacobian(tt.square, tt.tensor([1.0, 2.0])).tolist()
    [[2.0, 0.0], [0.0, 4.0]]
    """
    call = _Call(func, inputs, create_graph, strict)
    blocks = _jacobians(call, call.outputs, strategy)
    return _nested_as(call.result, [_nested_as(inputs, row) for row in blocks])


@enable_grad()
def hessian(
    func: Callable[..., Any],
    inputs: Tensors,
    create_graph: bool = False,
    strict: bool = False,
    vectorize: bool = False,
    outer_jacobian_strategy: Strategy = "reverse-mode",
) -> Any:
    """The `jacobian` of a scalar function's gradient.

    >>> tt.autograd.functional.hessian(tt.prod, tt.tensor([1.0, 2.0])).tolist()
    [[0.0, 1.0], [1.0, 0.0]]
    """
    call = _Call(func, inputs, create_graph, strict)
    blocks = _jacobians(call, call.gradient(), outer_jacobian_strategy)
    return _nested_as(inputs, [_nested_as(inputs, row) for row in blocks])
