"""Copies with the elements reversed, rolled or rotated."""

from ..declare import Composite, View, operation
from ..kinds import Dims, Ints, RepeatableDims, SomeDims, Tensor


@operation(View("flipped_place(input, dims)"), gradient="flipped(grad, dims)")
def _flipped(input: Tensor, dims: Dims) -> Tensor: ...


@operation(Composite("clone(flipped(input, dims))"), gradient="flip(grad, dims)")
def flip(input: Tensor, *dims: SomeDims) -> Tensor:
    """A copy with `dims` reversed. `x[::-1]` is a view.

    >>> tt.tensor([[1, 2], [3, 4]]).flip(1).tolist()
    [[2, 1], [4, 3]]
    """


@operation(Composite("flip(input, {1})"), check='require_least_rank(input, 2, "input")')
def fliplr(input: Tensor) -> Tensor:
    """A copy with dim 1 reversed.

    >>> tt.tensor([[1, 2], [3, 4]]).fliplr().tolist()
    [[2, 1], [4, 3]]
    """


@operation(Composite("flip(input, {0})"), check='require_least_rank(input, 1, "input")')
def flipud(input: Tensor) -> Tensor:
    """A copy with dim 0 reversed.

    >>> tt.tensor([[1, 2], [3, 4]]).flipud().tolist()
    [[3, 4], [1, 2]]
    """


@operation(
    Composite("rolled(input, shifts, dims, 1)"),
    check="require_shifts(input, shifts, dims)",
    gradient="rolled(grad, shifts, dims, -1)",
)
def roll(input: Tensor, shifts: Ints, dims: RepeatableDims | None = None) -> Tensor:
    """Shifts elements along `dims`, or as if flattened; those that fall off come round again.

    >>> tt.arange(4).roll(1).tolist()
    [3, 0, 1, 2]
    """


@operation(
    Composite("turned(input, k, dims)"),
    shape="rotated(input, k, dims)",
    gradient="rot90(grad, -(k & 3), dims)",
)
def rot90(input: Tensor, k: int = 1, dims: Dims = (0, 1)) -> Tensor:
    """Turns the plane of two dims `k` quarters, from the first towards the second.

    >>> tt.tensor([[1, 2], [3, 4]]).rot90().tolist()
    [[2, 4], [1, 3]]
    """
