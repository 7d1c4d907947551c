"""Reading images at any points."""

import typedtensor as tt
from typedtensor import Tensor

from ..precision import widened


def affine_grid(theta: Tensor, size: tuple[int, ...], align_corners: bool | None) -> Tensor:
    """A row of the grid is the first row plus a shift. One matrix product adds the two, which is
    quicker than broadcasting along the short last dim."""
    matrices = widened(theta).mT
    batch, _, *sides = size

    def centres(count: int) -> Tensor:
        end = 0 if count == 1 else 1 if align_corners else 1 - 1 / count
        return tt.linspace(-end, end, count, dtype=matrices.dtype, device=theta.device)

    width = sides[-1]
    first_row = tt.addcmul(matrices[:, -1:], centres(width)[:, None], matrices[:, :1])
    shifts = matrices[:, 1:-1].repeat(1, 1, width)
    places = tt.meshgrid(*map(centres, sides[:-1]), indexing="ij")
    factors = tt.stack([*reversed(places), tt.ones_like(places[0])], -1).flatten(0, -2)
    grid = factors @ tt.cat([shifts, first_row.view(batch, 1, -1)], 1)
    return grid.view(batch, *sides, len(sides)).to(theta.dtype)
