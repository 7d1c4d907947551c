"""Helpers for testing code that uses tensors."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import typedtensor as tt
from typedtensor import Tensor
from typedtensor._printing import shape_text
from typedtensor._sparse import components_of, has_components

__all__ = ["assert_close", "gradcheck"]

# Relative and absolute, as in PyTorch. Other dtypes must be equal.
_TOLERANCES: dict[object, tuple[float, float]] = {
    tt.float16: (1e-3, 1e-5),
    tt.bfloat16: (1.6e-2, 1e-5),
    tt.float32: (1.3e-6, 1e-5),
    tt.complex64: (1.3e-6, 1e-5),
    tt.float64: (1e-7, 1e-7),
    tt.complex128: (1e-7, 1e-7),
}


def _as_tensor(value: object, other: object) -> Tensor:
    """A Python number takes the other side's dtype, as it does in an operation."""
    if isinstance(value, float | complex | int) and isinstance(other, Tensor):
        return tt.full((), value, dtype=other.dtype, device=other.device)
    return tt.asarray(value, dtype=float if type(value) is float else None).detach()


def _index_of(position: int, shape: tuple[int, ...]) -> tuple[int, ...]:
    index: list[int] = []
    for size in reversed(shape):
        position, within = divmod(position, size)
        index.insert(0, within)
    return tuple(index)


def _difference_in_values(
    actual: Tensor, expected: Tensor, rtol: float | None, atol: float | None, equal_nan: bool
) -> str | None:
    defaults = [_TOLERANCES.get(tensor.dtype, (0.0, 0.0)) for tensor in (actual, expected)]
    rtol = max(defaults)[0] if rtol is None else rtol
    atol = max(defaults)[1] if atol is None else atol
    wide = tt.complex128 if actual.is_complex() or expected.is_complex() else tt.float64
    exact = rtol == atol == 0 and actual.dtype is expected.dtype and actual.dtype not in _TOLERANCES
    got, wanted = (x.cpu() if exact else x.to("cpu", wide) for x in (actual, expected))
    wrong = got != wanted if exact else ~tt.isclose(got, wanted, rtol, atol, equal_nan)
    if not wrong.any():
        return None
    distance = (got.to(wide) - wanted.to(wide)).abs().nan_to_num(tt.inf, tt.inf)
    worst = _index_of(int(tt.where(wrong, distance, -1.0).argmax()), wrong.shape)
    return (
        f"{int(wrong.sum())} of {wrong.numel()} elements differ (rtol={rtol:g}, atol={atol:g})\n"
        f"  the worst is at {worst}: {actual[worst].item()}, expected {expected[worst].item()}"
    )


def assert_close(
    actual: object,
    expected: object,
    *,
    rtol: float | None = None,
    atol: float | None = None,
    equal_nan: bool = False,
    check_device: bool = True,
    check_dtype: bool = True,
    msg: str | None = None,
) -> None:
    """Raises an AssertionError unless `|actual - expected| <= atol + rtol * |expected|`.

    It takes tensors, arrays and numbers, and sequences and mappings of them. Shapes must be equal
    and names must unify. The default tolerances follow the dtype, as PyTorch's do.

    >>> tt.testing.assert_close(tt.tensor([0.1]) * 3, tt.tensor([0.3]))
    """

    def difference(got: object, wanted: object, where: str) -> str | None:
        if isinstance(got, Mapping) and isinstance(wanted, Mapping):
            if got.keys() != wanted.keys():
                return f"{where} has the keys {list(got)}, expected {list(wanted)}"
            pairs = [(key, got[key], wanted[key]) for key in got]
        elif isinstance(got, list | tuple) and isinstance(wanted, list | tuple):
            if len(got) != len(wanted):
                return f"{where} has {len(got)} items, expected {len(wanted)}"
            pairs = [(i, a, b) for i, (a, b) in enumerate(zip(got, wanted, strict=True))]
        else:
            found = of_tensors(_as_tensor(got, wanted), _as_tensor(wanted, got))
            return found and f"{where}: {found}"
        return next(filter(None, (difference(a, b, f"{where}[{k!r}]") for k, a, b in pairs)), None)

    def of_tensors(got: Tensor, wanted: Tensor) -> str | None:
        clash = any(a and b and a != b for a, b in zip(got.names, wanted.names, strict=False))
        if got.shape != wanted.shape or clash:
            return f"the shape is {shape_text(got)}, expected {shape_text(wanted)}"
        if check_dtype and got.dtype is not wanted.dtype:
            return f"the dtype is {got.dtype.__name__}, expected {wanted.dtype.__name__}"
        if check_device and got.device != wanted.device:
            return f"the device is {got.device}, expected {wanted.device}"
        if (got.layout, got.is_quantized) != (wanted.layout, wanted.is_quantized):
            return "only one of the two is sparse, or quantized"
        if got.is_meta or wanted.is_meta:
            return None
        if has_components(got):
            return difference(components_of(got), components_of(wanted), "its parts")
        return _difference_in_values(got, wanted, rtol, atol, equal_nan)

    if found := difference(actual, expected, "actual"):
        raise AssertionError(msg or found)


def _as_reals(tensor: Tensor) -> Tensor:
    flat = tensor.reshape(-1).contiguous()
    return tt.view_as_real(flat).reshape(-1) if flat.is_complex() else flat


def _jacobian_by_backward(outputs: Tensor, argument: Tensor) -> Tensor:
    rows = tt.zeros(
        len(outputs), len(_as_reals(argument)), dtype=tt.float64, device=argument.device
    )
    for i in range(len(outputs) if outputs.requires_grad else 0):
        (row,) = tt.autograd.grad(outputs[i], argument, retain_graph=True, materialize_grads=True)
        rows[i] = _as_reals(row)
    return rows


def gradcheck(
    func: Callable[..., Any],
    inputs: Tensor | Sequence[object],
    *,
    eps: float = 1e-6,
    atol: float = 1e-5,
    rtol: float = 1e-3,
    raise_exception: bool = True,
) -> bool:
    """Compares every derivative of `func(*inputs)` with a central difference.

    The inputs with `requires_grad` must be float64 or complex128. A mismatch is a `GradientError`.

    >>> tt.testing.gradcheck(tt.sin, tt.rand(3, dtype=tt.float64, requires_grad=True))
    True
    """
    arguments = [inputs] if isinstance(inputs, Tensor) else list(inputs)
    varied = [(i, x) for i, x in enumerate(arguments) if isinstance(x, Tensor) and x.requires_grad]
    if not varied:
        raise tt.GradientError("gradcheck(): no input has requires_grad=True")

    def evaluate(position: int, argument: Tensor) -> Tensor:
        result = func(*arguments[:position], argument, *arguments[position + 1 :])
        parts = result if isinstance(result, list | tuple) else [result]
        inexact = [x for x in parts if isinstance(x, Tensor) and x.dtype in _TOLERANCES]
        return tt.cat([_as_reals(x).double() for x in inexact])

    for position, given in varied:
        if given.dtype not in (tt.float64, tt.complex128):
            raise tt.DTypeError(
                f"gradcheck(): input {position} is {given.dtype.__name__}, which is too coarse for "
                "finite differences; cast it with .double()"
            )
        argument = given.detach().clone().requires_grad_()
        analytic = _jacobian_by_backward(evaluate(position, argument), argument)
        numeric = tt.zeros_like(analytic)
        for column in range(numeric.size(1)):
            for step in (eps, -eps):
                moved = given.detach().clone()
                _as_reals(moved)[column] += step
                numeric[:, column] += evaluate(position, moved.requires_grad_()).detach() / (
                    2 * step
                )
        if found := _difference_in_values(analytic, numeric, rtol, atol, equal_nan=False):
            if not raise_exception:
                return False
            raise tt.GradientError(
                f"gradcheck(): in the Jacobian for input {position}, by output and input element, "
                f"{found}"
            )
    return True
