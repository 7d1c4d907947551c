"""Tensors print as they do in PyTorch, since programs show and log them."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any

import typedtensor as tt
from typedtensor import Tensor, _printing
from typedtensor.compat.subclasses import DisableTorchFunction
from typedtensor.nn import Buffer, Parameter

_own_repr = Tensor.__repr__


def _shown(tensor: Tensor, edge: int) -> Any:
    """Nested lists of the elements, with `...` for all but `edge` at each end, unless that is 0."""
    if not edge or tensor.ndim == 0:
        return tensor.tolist()
    if len(tensor) <= 2 * edge:
        return [_shown(row, edge) for row in tensor]
    first, last = ([_shown(row, edge) for row in end] for end in (tensor[:edge], tensor[-edge:]))
    return [*first, ..., *last]


def _leaves(rows: Any) -> list[Any]:
    if not isinstance(rows, list):
        return [] if rows is ... else [rows]
    return [leaf for row in rows for leaf in _leaves(row)]


def _float_format(numbers: list[float], options: Any) -> Callable[[float], str]:
    """One notation for all, in a width that the finite ones other than zero decide."""
    ordinary = [number for number in numbers if number and math.isfinite(number)]
    least, most = (pick(map(abs, ordinary), default=1) for pick in (min, max))
    scientific = most / least > 1000 or most > 1e8 or least < 1e-4
    scientific = scientific if options.sci_mode is None else options.sci_mode
    whole = all(number.is_integer() for number in ordinary)
    spec = f".{options.precision}e" if scientific else "#.0f" if whole else f".{options.precision}f"
    width = max((len(format(number, spec)) for number in ordinary), default=1)
    return lambda number: format(number, spec).rjust(width)


def _element_format(tensor: Tensor, numbers: list[Any], options: Any) -> Callable[[Any], str]:
    if tensor.is_floating_point():
        return _float_format(numbers, options)
    if tensor.is_complex():
        real = _float_format([number.real for number in numbers], options)
        imag = _float_format([number.imag for number in numbers], options)
        return lambda z: f"{real(z.real)}+{imag(z.imag).lstrip()}j".replace("+-", "-")
    width = max(len(str(number)) for number in numbers)
    return lambda number: str(number).rjust(width)


def _values(tensor: Tensor, indent: int, options: Any) -> str:
    shown = _shown(tensor.detach(), options.edgeitems * (tensor.numel() > options.threshold))
    numbers = _leaves(shown)
    element = _element_format(tensor, numbers, options)
    width = max(len(element(number)) for number in numbers)

    def text(rows: Any, rank: int) -> str:
        if rank == 0 or rows is ...:
            return element(rows) if rows is not ... else "..." if rank else " ..."
        margin = indent + tensor.ndim - rank
        parts = [text(row, rank - 1) for row in rows]
        if rank == 1:
            count = max(1, (options.linewidth - margin) // (width + 2))
            parts = [", ".join(parts[i : i + count]) for i in range(0, len(parts), count)]
        separator = "," + "\n" * max(rank - 1, 1) + " " * (margin + 1)
        return f"[{separator.join(parts)}]"

    return text(shown, tensor.ndim)


def _facts(tensor: Tensor) -> list[str]:
    """Those that the values do not show."""
    blank = tensor.is_meta or tensor.numel() == 0
    usual = (tt.get_default_dtype(), *(() if blank else (tt.int64, tt.bool, tt.complex64)))
    facts = [f"device='{tensor.device}'"] * (not tensor.is_cpu)
    facts += [f"size={tuple(tensor.shape)}"] * (tensor.is_meta or (blank and tensor.ndim != 1))
    facts += [f"dtype={tensor.dtype}"] * (tensor.dtype not in usual)
    if tensor.grad_fn is not None:
        return [*facts, f"grad_fn=<{tensor.grad_fn.name()}>"]
    return facts + ["requires_grad=True"] * tensor.requires_grad


def _repr(self: Tensor, *, tensor_contents: str | None = None) -> str:
    if self.is_sparse or self.is_quantized or self.has_names():
        return _own_repr(self)
    options = _printing._options
    text = "tensor(" if type(self) in (Tensor, Parameter, Buffer) else f"{type(self).__name__}("
    indent = len(text)
    with DisableTorchFunction():
        blank = "..." if self.is_meta else "[]" if self.numel() == 0 else None
        text += tensor_contents or blank or _values(self, indent, options)
    for fact in _facts(self):
        fits = len(text.rpartition("\n")[2]) + len(fact) + 4 <= options.linewidth
        text += f", {fact}" if fits else f",\n{' ' * indent}{fact}"
    return f"{text})"


def apply() -> None:
    for name, options in _printing._PROFILES.items():
        _printing._PROFILES[name] = options._replace(linewidth=80)
    tt.set_printoptions(profile="default")
    Tensor.__repr__ = _repr  # type: ignore[method-assign, assignment]
