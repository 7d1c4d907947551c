"""Copies with the elements reversed, rolled or repeated."""

from .declare import Composite, View, operation
from .kinds import Dims, Tensor


@operation(View("flipped_place(input, dims)"), gradient="flipped(grad, dims)")
def _flipped(input: Tensor, dims: Dims) -> Tensor: ...


@operation(Composite("clone(flipped(input, dims))"), gradient="flip(grad, dims)")
def flip(input: Tensor, *dims: Dims) -> Tensor:
    """A copy with `dims` reversed. `x[::-1]` is a view.

    >>> tt.tensor([[1, 2], [3, 4]]).flip(1).tolist()
    [[2, 1], [4, 3]]
    """
