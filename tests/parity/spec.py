"""What the parity tests need to know of an operation, beyond PyTorch's OpInfo of the same name.

Most operations need nothing. For the others, a module in families/ calls `spec`.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import torch


class Sample:
    """The arguments of one call, with PyTorch's tensors."""

    def __init__(self, *args, **kwargs):
        self.args, self.kwargs = args, kwargs

    def map(self, change):
        """With `change` applied to each tensor, dtype or other leaf."""
        return Sample(*map_leaves(change, self.args), **map_leaves(change, self.kwargs))

    def leaves(self):
        return leaves_of((self.args, self.kwargs))

    def tensors(self):
        return [leaf for leaf in self.leaves() if isinstance(leaf, torch.Tensor)]

    def __repr__(self):
        def brief(leaf):
            if not isinstance(leaf, torch.Tensor):
                return leaf
            return f"{leaf.dtype}{tuple(leaf.shape)}" + f"={leaf.tolist()}" * (leaf.numel() <= 6)

        shown = self.map(brief)
        return f"{shown.args} {shown.kwargs or ''}".replace("torch.", "").replace("'", "")


def map_leaves(change, tree):
    if isinstance(tree, dict):
        return {key: map_leaves(change, item) for key, item in tree.items()}
    if isinstance(tree, list | tuple):
        return (list if isinstance(tree, list) else tuple)(map_leaves(change, i) for i in tree)
    return change(tree)


def leaves_of(tree):
    found = []
    map_leaves(found.append, tree)
    return found


@dataclass(frozen=True)
class Difference:
    """Where we differ on purpose."""

    heading: str
    """The heading of the section of docs/differences.md that gives the reason."""
    when: Callable
    """Takes the sample."""
    elements: Callable | None = None
    """Takes the sample, our tensor and PyTorch's, and gives a mask of the elements to set aside.
    Without it the call differs: we may refuse it or give another type, but not other values."""
    checks: Sequence[str] = ("values", "gradients")
    """What differs. "errors" means that we accept one of PyTorch's error inputs."""


def neither_is_finite(sample, ours, theirs):
    return ~ours.isfinite() & ~theirs.isfinite()


def either_is_not_finite(sample, ours, theirs):
    return ~ours.isfinite() | ~theirs.isfinite()


def ours_is_nan(sample, ours, theirs):
    return ours.isnan()


def theirs_is_nan(sample, ours, theirs):
    return theirs.isnan()


def every_element(sample, ours, theirs):
    return torch.tensor(True)


@dataclass(frozen=True)
class Spec:
    samples: Callable | None = None
    """Takes `make(*shape, low=, high=, dtype=)` and yields further `Sample`s."""
    dtypes: Sequence[torch.dtype] | None = None
    """For `samples`; by default, whichever the oracle takes."""
    opinfo: str | None = None
    """The name of the OpInfo, if not the operation's; "" for none."""
    adapt: Callable | None = None
    """Turns an OpInfo's sample into the arguments of the public function."""
    oracle: Callable | None = None
    """PyTorch code, if not the function or method of the same name."""
    unique: Callable | None = None
    """For results that are not unique: takes the library and the results, and gives as many that
    are. Values and gradients are compared through it."""
    random: bool = False
    """Only the type is compared; the operation's own tests check its distribution."""
    reads_strides: bool = False
    """Its result depends on the strides, so they are left as the sample has them."""
    differences: Sequence[Difference] = ()
    tested_in: str | None = None
    """For what PyTorch cannot express: the test file, under tests/, that has its oracle."""


SPECS = {}


def spec(*names, **fields):
    """Names are as in `tt`, such as "nn.functional.relu"; a method's has no prefix."""
    for name in names:
        assert name not in SPECS, name
        SPECS[name] = Spec(**fields)
