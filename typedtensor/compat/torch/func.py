"""Function transforms, on ordinary autograd. `vmap` is a loop, so it is right but not fast."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import typedtensor as tt
from typedtensor import Tensor
from typedtensor.compat.torch.utils._pytree import tree_flatten, tree_leaves, tree_map

Function = Callable[..., Any]


def _per_leaf(dims: Any, tree: Any) -> list[int | None]:
    """A dim stands for every leaf in its part of the tree."""
    given, spec = tree_flatten(dims)
    parts = spec.flatten_up_to(tree)
    return [dim for dim, part in zip(given, parts, strict=True) for _ in tree_leaves(part)]


def vmap(
    func: Function,
    in_dims: Any = 0,
    out_dims: Any = 0,
    randomness: str = "error",
    *,
    chunk_size: int | None = None,
) -> Function:
    def mapped(*args: Any, **kwargs: Any) -> Any:
        leaves, spec = tree_flatten(args)
        dims = _per_leaf(tuple(in_dims) if isinstance(in_dims, list) else in_dims, args)
        slices = {i: leaves[i].unbind(dim) for i, dim in enumerate(dims) if dim is not None}
        counts = {len(each) for each in slices.values()}
        if len(counts) != 1 or 0 in counts:
            raise ValueError(f"vmap(): the mapped dims must have one size above 0, not {counts}")
        state, results = tt.get_rng_state(), []
        for n in range(counts.pop()):
            if randomness == "same":
                tt.set_rng_state(state)
            one = (slices[i][n] if i in slices else leaf for i, leaf in enumerate(leaves))
            results.append(func(*spec.unflatten(one), **kwargs))
        columns = zip(_per_leaf(out_dims, results[0]), *map(tree_leaves, results), strict=True)
        stacked = (parts[0] if dim is None else tt.stack(parts, dim) for dim, *parts in columns)
        return tree_flatten(results[0])[1].unflatten(stacked)

    return mapped


def functional_call(
    module: tt.nn.Module,
    parameter_and_buffer_dicts: Mapping[str, Tensor] | Sequence[Mapping[str, Tensor]],
    *args: Any,
    **kwargs: Any,
) -> Any:
    given = parameter_and_buffer_dicts
    tables = [given] if isinstance(given, Mapping) else given
    merged = {name: tensor for table in tables for name, tensor in table.items()}
    return tt.nn.utils.stateless.functional_call(module, merged, *args, **kwargs)


def stack_module_state(models: Sequence[tt.nn.Module]) -> tuple[dict[str, Tensor], ...]:
    def stacked(*tensors: Tensor) -> Tensor:
        return tt.stack(tensors).detach().requires_grad_(tensors[0].requires_grad)

    states = [(dict(model.named_parameters()), dict(model.named_buffers())) for model in models]
    return tuple(tree_map(stacked, *states))


def _leads_elsewhere(tensor: Tensor, own: list[Tensor]) -> bool:
    """Whether its graph reaches anything but the leaves `own`."""
    ours = {tt.autograd.graph.get_gradient_edge(leaf).node for leaf in own}
    if not tensor.requires_grad:
        return False
    seen: set[Any] = set()
    waiting: list[Any] = [tt.autograd.graph.get_gradient_edge(tensor).node]
    while waiting:
        node = waiting.pop()
        if node is not None and node not in seen and node not in ours:
            if not node.next_functions:
                return True
            seen.add(node)
            waiting += [earlier for earlier, _ in node.next_functions]
    return False


def vjp(func: Function, *primals: Any, has_aux: bool = False) -> tuple[Any, ...]:
    return _vjp(func, primals, has_aux, [])


def _vjp(func: Function, primals: Any, has_aux: bool, own: list[Tensor]) -> tuple[Any, ...]:
    """It adds the leaves that it makes to `own`."""
    recording = tt.is_grad_enabled()

    def variable(tensor: Tensor) -> Tensor:
        if tensor.requires_grad and recording:
            return tensor.alias()
        own.append(tensor.detach().requires_grad_())
        return own[-1]

    with tt.enable_grad():
        inputs, spec = tree_flatten(tree_map(variable, primals))
        result = func(*spec.unflatten(inputs))
    output, aux = result if has_aux else (result, None)
    outputs = tree_leaves(output)

    def finished(value: Any) -> Any:
        """A result requires grad only for the sake of an outer graph."""
        if isinstance(value, Tensor) and not (recording and _leads_elsewhere(value, own)):
            return value.detach()
        return value

    def pull_back(cotangents: Any, retain_graph: bool = True, create_graph: Any = None) -> Any:
        pairs = zip(outputs, tree_leaves(cotangents), strict=True)
        live = [pair for pair in pairs if pair[0].requires_grad]
        if not live:
            return spec.unflatten(map(tt.zeros_like, inputs))
        ends, seeds = zip(*live, strict=True)
        create = tt.is_grad_enabled() if create_graph is None else create_graph
        found = tt.autograd.grad(ends, inputs, seeds, True, create, materialize_grads=True)
        return spec.unflatten(map(finished, found))

    return (tree_map(finished, output), pull_back, tree_map(finished, aux))[: 2 + has_aux]


def _vjp_of_some(func: Function, argnums: Any, has_aux: bool, args: Any, kwargs: Any) -> Any:
    """As `vjp`, for the arguments at `argnums`."""
    places = tree_leaves(argnums)

    def of_those(chosen: Any) -> Any:
        merged = list(args)
        for place, value in zip(places, [chosen] if type(argnums) is int else chosen, strict=True):
            merged[place] = value
        return func(*merged, **kwargs)

    return vjp(of_those, tree_map(args.__getitem__, argnums), has_aux=has_aux)


def grad_and_value(func: Function, argnums: Any = 0, has_aux: bool = False) -> Function:
    def both(*args: Any, **kwargs: Any) -> Any:
        value, pull_back, *aux = _vjp_of_some(func, argnums, has_aux, args, kwargs)
        if value.ndim:
            raise tt.ShapeError(f"grad(): the function must give a 0-d tensor, not {value.shape}")
        return pull_back(tt.ones_like(value))[0], (value, *aux) if has_aux else value

    return both


def grad(func: Function, argnums: Any = 0, has_aux: bool = False) -> Function:
    def gradient(*args: Any, **kwargs: Any) -> Any:
        found, value = grad_and_value(func, argnums, has_aux)(*args, **kwargs)
        return (found, value[1]) if has_aux else found

    return gradient


def jacrev(func: Function, argnums: Any = 0, has_aux: bool = False, **options: Any) -> Function:
    """For a function that gives one tensor. The options only trade speed for memory."""

    def jacobian(*args: Any, **kwargs: Any) -> Any:
        value, pull_back, *aux = _vjp_of_some(func, argnums, has_aux, args, kwargs)
        basis = tt.eye(value.numel(), dtype=value.dtype, device=value.device)
        (rows,) = vmap(pull_back)(basis.view(-1, *value.shape))
        found = tree_map(lambda part: part.view((*value.shape, *part.shape[1:])), rows)
        return (found, *aux) if has_aux else found

    return jacobian


jacfwd = jacrev


def hessian(func: Function, argnums: int = 0) -> Function:
    return jacrev(jacrev(func, argnums), argnums)


def jvp(func: Function, primals: Any, tangents: Any, *, has_aux: bool = False) -> tuple[Any, ...]:
    """A VJP is linear in its cotangents, so its own VJP is the JVP."""
    own: list[Tensor] = []
    output, pull_back, *aux = _vjp(func, tuple(primals), has_aux, own)
    _, push_forward = _vjp(pull_back, (tree_map(tt.zeros_like, output),), False, own.copy())
    return output, push_forward(tuple(tangents))[0], *aux
