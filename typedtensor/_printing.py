"""How tensors print."""

from __future__ import annotations

from typing import Any, NamedTuple

from typedtensor import _properties
from typedtensor._native import Tensor
from typedtensor._sparse import components_of, has_components


class _Options(NamedTuple):
    precision: int = 4
    threshold: float = 1000
    edgeitems: int = 3
    linewidth: int = 88
    sci_mode: bool | None = None


_PROFILES = {
    "default": _Options(),
    "short": _Options(precision=2, edgeitems=2),
    "full": _Options(threshold=float("inf")),
}
_options = _Options()


def set_printoptions(
    precision: int | None = None,
    threshold: float | None = None,
    edgeitems: int | None = None,
    linewidth: int | None = None,
    profile: str | None = None,
    sci_mode: bool | None = None,
) -> None:
    """Sets how tensors print. One of over `threshold` elements shows `edgeitems` at each end.

    `profile` first resets all options, to "default", "short" or "full". `sci_mode` turns exponents
    on or off; any call without it goes back to choosing by the values.

    >>> tt.set_printoptions(precision=2)
    >>> tt.tensor([3.14159])
    tensor([3.14], shape=(1,), dtype=float32, device=cpu)
    >>> tt.set_printoptions(profile="default")
    """
    global _options
    if profile is not None and profile not in _PROFILES:
        raise ValueError(f"set_printoptions(): the profiles are {list(_PROFILES)}, not {profile!r}")
    numbers = zip(_Options._fields, (precision, threshold, edgeitems, linewidth), strict=False)
    given: dict[str, Any] = {name: value for name, value in numbers if value is not None}
    for name, value in given.items():
        if not value >= 0:
            raise ValueError(f"set_printoptions(): {name!r} must be at least 0, not {value}")
        given[name] = value if name == "threshold" else int(value)
    _options = (_PROFILES[profile] if profile else _options)._replace(**given, sci_mode=sci_mode)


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
    edge = _options.edgeitems
    if tensor.size(dim) <= 2 * edge + 1:
        return _edges(tensor, dim + 1)
    first = _edges(tensor.narrow(dim, 0, 2 * edge + 1), dim + 1).clone()
    last = _edges(tensor.narrow(dim, -edge, edge), dim + 1)
    first.narrow(dim, -edge, edge).copy_(last)
    return first


def _parts_text(tensor: Tensor, prefix: str) -> str:
    return f",\n{' ' * len(prefix)}".join(
        f"{name}={_values_text(part, f'{prefix}{name}=') if isinstance(part, Tensor) else part}"
        for name, part in components_of(tensor).items()
        if name != "size"
    )


def _formatter(values: Any) -> Any:
    """Writes every float in one width, with or without an exponent."""
    style = f".{_options.precision}{'e' if _options.sci_mode else 'f'}"
    width = max((len(format(value, style)) for value in values.flat), default=1)
    return dict.fromkeys(("float_kind", "complex_kind"), lambda value: f"{value:>{width}{style}}")


def _values_text(tensor: Tensor, prefix: str) -> str:
    import numpy as np

    if has_components(tensor):
        return _parts_text(tensor, prefix)
    if tensor.is_meta:
        return "..."
    summarised = tensor.numel() > _options.threshold
    shown = _edges(tensor.detach()) if summarised else tensor.detach()
    dtype = _properties.float32 if shown.dtype is _properties.bfloat16 else shown.dtype
    # A copy, so that printing does not count as handing the tensor's memory out.
    values = shown.to("cpu", dtype, copy=True).numpy()
    return np.array2string(
        values,
        separator=", ",
        prefix=prefix,
        precision=_options.precision,
        max_line_width=_options.linewidth,
        threshold=0 if summarised else tensor.numel(),
        edgeitems=_options.edgeitems,
        formatter=None if _options.sci_mode is None else _formatter(values),
    )


def tensor_repr(self: Tensor) -> str:
    prefix = "tensor(" if type(self) is Tensor else f"{type(self).__name__}("
    facts = f"shape={shape_text(self)}, dtype={self.dtype.__name__}, device={self.device}"
    facts += ", layout=Sparse" * self.is_sparse
    if self.requires_grad:
        facts += f", grad_fn=<{node.name()}>" if (node := self.grad_fn) else ", requires_grad=True"
    text = f"{prefix}{_values_text(self, prefix)},"
    fits = len(text.rpartition("\n")[2]) + len(facts) < _options.linewidth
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
