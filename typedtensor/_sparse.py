"""Sparse tensors from Python data, exchange with SciPy, and the plain parts of a tensor."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

from typedtensor import _properties
from typedtensor._construct import asarray, index_tensor
from typedtensor._errors import DTypeError, LayoutError, ShapeError
from typedtensor._native import Tensor, functions

if TYPE_CHECKING:
    from typedtensor._native.tensor import DeviceLike, DTypeLike


def sparse_coo_tensor(
    indices: object, values: object, size: Sequence[int] | None = None, **options: Any
) -> Tensor:
    if (
        isinstance(indices, list | tuple)
        and indices
        and all(isinstance(i, Tensor) for i in indices)
    ):
        indices = functions.stack(indices)
    elif not isinstance(indices, Tensor):
        indices = index_tensor(indices)
    if not isinstance(values, Tensor):
        device = options.get("device") or indices.device
        values = asarray(values, dtype=options.get("dtype"), device=device)
    return functions.sparse_coo_tensor(indices, values, size, **options)


sparse_coo_tensor.__doc__ = functions.sparse_coo_tensor.__doc__


def from_scipy(
    matrix: Any,
    *,
    names: Sequence[str | None] | None = None,
    dtype: DTypeLike | None = None,
    device: DeviceLike | None = None,
    requires_grad: bool = False,
) -> Tensor:
    """A sparse tensor with a copy of a `scipy.sparse` array or matrix of any format.

    >>> import scipy.sparse
    >>> tt.from_scipy(scipy.sparse.eye_array(2)).indices().tolist()
    [[0, 1], [0, 1]]
    """
    import numpy as np
    import scipy.sparse

    if not scipy.sparse.issparse(matrix):
        raise TypeError(f"from_scipy(): takes a scipy.sparse array, not {type(matrix).__name__}")
    entries = matrix.tocoo()
    options = {"names": names, "dtype": dtype, "device": device, "requires_grad": requires_grad}
    return sparse_coo_tensor(np.stack(entries.coords), entries.data, entries.shape, **options)


def to_scipy(self: Tensor) -> Any:
    """A copy of a sparse tensor as a `scipy.sparse.coo_array`.

    >>> tt.eye(2).to_sparse().to_scipy().nnz
    2
    """
    import numpy as np
    import scipy.sparse

    if not self.is_sparse:
        raise LayoutError("to_scipy(): takes a sparse tensor; convert it with to_sparse()")
    if self.dtype in (_properties.float16, _properties.bfloat16):
        raise DTypeError(f"to_scipy(): SciPy has no {self.dtype.__name__}; cast it with .float()")
    if self.ndim == 0:
        raise ShapeError("to_scipy(): SciPy has no 0-d sparse arrays")
    plain = self.detach().cpu()
    values, indices = np.array(plain.values().numpy()), plain.indices().numpy()
    # Each element of an entry with dense dims becomes an entry of its own.
    entry, *within = np.indices(values.shape).reshape(values.ndim, -1)
    coords = (*indices[:, entry], *within)
    return scipy.sparse.coo_array((values.reshape(-1), coords), shape=self.shape)


def has_components(tensor: Tensor) -> bool:
    return tensor.is_sparse or tensor.is_quantized


def components_of(tensor: Tensor) -> dict[str, Any]:
    """The plain tensors and numbers that make a sparse or quantized tensor, as files hold them."""
    plain = tensor.detach()
    if plain.is_sparse:
        return {"indices": plain.indices(), "values": plain.values(), "size": list(plain.shape)}
    if not plain.q_is_per_channel():
        return {
            "int_repr": plain.int_repr(),
            "scale": plain.q_scale(),
            "zero_point": plain.q_zero_point(),
        }
    return {
        "int_repr": plain.int_repr(),
        "scales": plain.q_per_channel_scales(),
        "zero_points": plain.q_per_channel_zero_points(),
        "axis": plain.q_per_channel_axis(),
    }


def from_components(components: Mapping[str, Any], dtype_name: str) -> Tensor:
    """It checks them as the constructors do, since they may come from a damaged file."""
    if "indices" in components:
        return functions.sparse_coo_tensor(
            components["indices"], components["values"], components["size"]
        )
    integers, dtype = (
        components["int_repr"],
        {d.__name__: d for d in _properties.DTYPES}[dtype_name],
    )
    if "axis" in components:
        scales, zero_points = components["scales"], components["zero_points"]
    else:
        scales = functions.full((), components["scale"], dtype=_properties.float64, device="cpu")
        zero_points = functions.full((), components["zero_point"], device="cpu")
    return functions.from_int_repr(integers, scales, zero_points, components.get("axis"), dtype)
