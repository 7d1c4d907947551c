"""Naming dims. A list of names may hold one `...`, for the dims that it leaves alone."""

from ..declare import View, operation
from ..kinds import Names, Tensor

SAME = View("same_place(input)")


@operation(SAME, shape="renamed(input, names)", gradient="grad", function=False, inplace=True)
def rename(input: Tensor, *names: Names) -> Tensor:
    """Replaces names: all in order, or some as `old="new"`. `rename(None)` drops them all.

    >>> x = tt.zeros(2, 3).rename("batch", "feature")
    >>> x.rename(feature="hidden").names, x.rename(None).names
    (('batch', 'hidden'), (None, None))
    """


@operation(
    SAME,
    shape="renamed_from(input, changes)",
    gradient="grad",
    name="rename",
    function=False,
    inplace=True,
)
def rename_some(input: Tensor, **changes: Names) -> Tensor: ...


@operation(SAME, shape="refined(input, names)", gradient="grad", function=False)
def refine_names(input: Tensor, *names: Names) -> Tensor:
    """Names the unnamed dims. A dim that has a name must keep it.

    >>> tt.zeros(2, 3, 4).refine_names("batch", ..., "feature").names
    ('batch', None, 'feature')
    """


@operation(
    View("permuted_place(input, alignment(input.shape(), names))"),
    shape="aligned(input, names)",
    gradient="unaligned(grad, input_shape, names)",
    function=False,
)
def align_to(input: Tensor, *names: Names) -> Tensor:
    """Puts the dims in the order of `names`, adding a dim of size 1 for each new name.

    >>> tt.zeros(2, 3, names=("batch", "seq")).align_to("seq", "head", "batch").shape
    (3, 1, 2)
    """
