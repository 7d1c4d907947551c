"""Diagonals of matrices."""

from typedtensor import ShapeError, Tensor


def fill_diagonal_(input: Tensor, fill_value: complex, wrap: bool) -> Tensor:
    if input.ndim > 2 and len(set(input.shape)) > 1:
        raise ShapeError(f"with more than 2 dims all sizes must be equal, not {input.shape}")
    diagonal = input.diagonal()
    while diagonal.ndim > 1:
        diagonal = diagonal.diagonal()
    diagonal.fill_(fill_value)
    if wrap and (width := input.shape[1]):
        for start in range(width + 1, len(input), width + 1):
            input[start:].diagonal().fill_(fill_value)
    return input
