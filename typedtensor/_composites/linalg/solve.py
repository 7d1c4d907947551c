"""Inverses, solutions and determinants that are made from the basic ones."""

import math

import typedtensor as tt
from typedtensor import Tensor, linalg

from ._shared import identity_like, with_dims_last


def cholesky_inverse(input: Tensor, upper: bool) -> Tensor:
    diagonal = input.diagonal(0, -2, -1)
    if not input.is_meta and (diagonal == 0).any():
        linalg.lu_factor(diagonal.diag_embed())  # This raises, and says where the zero is.
    return identity_like(input, input.shape[-1]).cholesky_solve(input, upper)


def linalg_tensorinv(input: Tensor, ind: int, result_shape: tuple[int, ...]) -> Tensor:
    side = math.prod(input.shape[:ind])
    return linalg.inv(input.reshape(side, side)).reshape(result_shape)


def linalg_tensorsolve(
    A: Tensor, B: Tensor, dims: tuple[int, ...] | None, result_shape: tuple[int, ...]
) -> Tensor:
    side = B.numel()
    matrix = with_dims_last(A, dims or ()).reshape(side, side)
    return linalg.solve(matrix, B.reshape(side, 1)).reshape(result_shape)


def logdet(input: Tensor) -> Tensor:
    sign, magnitude = linalg.slogdet(input)
    if input.is_complex():
        return tt.complex(magnitude, sign.angle())
    return tt.where(sign < 0, math.nan, magnitude)
