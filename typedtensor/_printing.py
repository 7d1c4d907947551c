"""How tensors print."""

from __future__ import annotations

from typedtensor import _properties
from typedtensor._native import Tensor
from typedtensor._sparse import components_of, has_components

SUMMARISED_ABOVE = 1000
EDGE_ITEMS = 3
LINE_WIDTH = 88


def shape_text(tensor: Tensor) -> str:
    """`(batch:8, 64)`, as in error messages."""
    dims = [
        f"{name}:{size}" if name else str(size)
        for name, size in zip(tensor.names, tensor.shape, strict=True)
    ]
    return f"({', '.join(dims)}{',' * (len(dims) == 1)})"


def _edges(tensor: Tensor, dim: int = 0) -> Tensor:
    """Only what a summary shows, and one more slice per dim for NumPy to leave out."""
    if dim == tensor.ndim:
        return tensor
    if tensor.size(dim) <= 2 * EDGE_ITEMS + 1:
        return _edges(tensor, dim + 1)
    first = _edges(tensor.narrow(dim, 0, 2 * EDGE_ITEMS + 1), dim + 1).clone()
    last = _edges(tensor.narrow(dim, -EDGE_ITEMS, EDGE_ITEMS), dim + 1)
    first.narrow(dim, -EDGE_ITEMS, EDGE_ITEMS).copy_(last)
    return first


def _parts_text(tensor: Tensor, prefix: str) -> str:
    return f",\n{' ' * len(prefix)}".join(
        f"{name}={_values_text(part, f'{prefix}{name}=') if isinstance(part, Tensor) else part}"
        for name, part in components_of(tensor).items()
        if name != "size"
    )


def _values_text(tensor: Tensor, prefix: str) -> str:
    import numpy as np

    if has_components(tensor):
        return _parts_text(tensor, prefix)
    if tensor.is_meta:
        return "..."
    summarised = tensor.numel() > SUMMARISED_ABOVE
    shown = _edges(tensor.detach()) if summarised else tensor.detach()
    dtype = _properties.float32 if shown.dtype is _properties.bfloat16 else shown.dtype
    return np.array2string(
        # A copy, so that printing does not count as handing the tensor's memory out.
        shown.to("cpu", dtype, copy=True).numpy(),
        separator=", ",
        prefix=prefix,
        precision=4,
        max_line_width=LINE_WIDTH,
        threshold=0 if summarised else SUMMARISED_ABOVE,
        edgeitems=EDGE_ITEMS,
    )


def tensor_repr(self: Tensor) -> str:
    prefix = "tensor(" if type(self) is Tensor else f"{type(self).__name__}("
    facts = f"shape={shape_text(self)}, dtype={self.dtype.__name__}, device={self.device}"
    facts += ", layout=Sparse" * self.is_sparse
    if self.requires_grad:
        facts += f", grad_fn=<{node.name()}>" if (node := self.grad_fn) else ", requires_grad=True"
    text = f"{prefix}{_values_text(self, prefix)},"
    fits = len(text.rpartition("\n")[2]) + len(facts) < LINE_WIDTH
    return f"{text}{' ' if fits else chr(10) + ' ' * len(prefix)}{facts})"


def tensor_html(self: Tensor) -> str:
    """For notebooks: the type as a heading, over the values."""
    from html import escape

    gradient = "with" if self.requires_grad else "without"
    heading = f"{self.dtype.__name__} {shape_text(self)} on {self.device}, {gradient} gradient"
    values = escape(_values_text(self, ""))
    return f"<div><b>{escape(type(self).__name__)}</b> {escape(heading)}<pre>{values}</pre></div>"


def tensor_format(self: Tensor, format_spec: str, /) -> str:
    """A tensor of one element formats as its number, if it is 0-d or a format is given."""
    readable = not self.is_meta and not has_components(self)
    if readable and (self.ndim == 0 or (format_spec and self.numel() == 1)):
        return format(self.item(), format_spec)
    return object.__format__(self, format_spec)
