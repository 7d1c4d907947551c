"""Dropout for self-normalising networks, which use `selu`."""

from ..declare import Python, operation
from ..kinds import FLOATING, Generator, InPlace, Tensor

CHANCE = 'require_chance(p, "p")'


@operation(Python(), FLOATING, check=CHANCE, module="nn.functional")
def alpha_dropout(
    input: Tensor,
    p: float = 0.5,
    training: bool = False,
    inplace: InPlace = False,
    *,
    generator: Generator | None = None,
) -> Tensor:
    """Dropout that keeps a mean of 0 and a variance of 1.

    Each element becomes the lower limit of `selu` with probability `p`, and all are then rescaled.

    >>> tt.nn.functional.alpha_dropout(tt.ones(2), p=1, training=True).tolist()
    [0.0, 0.0]
    """


@operation(
    Python(),
    FLOATING,
    check=(CHANCE, 'if (training && p > 0) require_least_rank(input, 2, "input")'),
    module="nn.functional",
)
def feature_alpha_dropout(
    input: Tensor,
    p: float = 0.5,
    training: bool = False,
    inplace: InPlace = False,
    *,
    generator: Generator | None = None,
) -> Tensor:
    """`alpha_dropout` of whole channels, which are dim 1.

    >>> x = tt.nn.functional.feature_alpha_dropout(tt.ones(1, 1, 8), training=True)
    >>> len(x.unique())
    1
    """
