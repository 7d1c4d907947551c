"""What the bodies of linear algebra share."""

import typedtensor as tt


def identity_like(like: tt.Tensor, rows: int, columns: int | None = None) -> tt.Tensor:
    """One matrix, with the dtype and device of `like`."""
    return tt.eye(rows, columns, dtype=like.dtype, device=like.device)


def with_dims_last(input: tt.Tensor, dims: tuple[int, ...]) -> tt.Tensor:
    if input.ndim == 0:
        return input
    return input.permute([dim for dim in range(input.ndim) if dim not in dims] + list(dims))
