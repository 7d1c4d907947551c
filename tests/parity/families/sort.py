import torch

from parity.families.reduce import has_nan
from parity.spec import (
    Difference,
    Sample,
    every_element,
    spec,
)


# PyTorch leaves the order of equal values open, so its stable sort says which index we give.
def sort(input, dim=-1, descending=False, stable=True):
    return torch.sort(input, dim=dim, descending=descending, stable=True)


def topk(input, k, dim=-1, largest=True, sorted=True):
    found = torch.topk(input, k, dim, largest)
    return [part.narrow(dim, 0, k) for part in sort(input, dim, largest)] if input.ndim else found


def kthvalue(input, k, dim=-1, keepdim=False):
    shape = torch.kthvalue(input, k, dim, keepdim).values.shape
    ranked = [part.narrow(dim, k - 1, 1) if input.ndim else part for part in sort(input, dim)]
    return [part.reshape(shape) for part in ranked]


def mode(input, dim=-1, keepdim=False):
    values, indices = torch.mode(input, dim, True)
    if input.ndim:
        occurrences = (input == values).cumsum(dim)
        indices = torch.where(values.isnan(), indices, occurrences.argmax(dim, True))
    found = [input.gather(dim, indices), indices]
    return found if keepdim else [part.squeeze(dim) for part in found]


spec("sort", oracle=sort)
spec("argsort", oracle=lambda *args, **kwargs: sort(*args, **kwargs).indices)
spec("msort", oracle=lambda input: sort(input, 0).values)
spec("topk", oracle=topk)
spec("kthvalue", oracle=kthvalue)
spec("mode", oracle=mode)


def among_non_finite(position):
    """Only the row that is searched; an infinity at a random place leaves it unsorted."""
    return Difference(
        "NaN in reductions and searches",
        lambda sample: not sample.args[position].isfinite().all(),
        lambda sample, ours, theirs: (
            ~sample.args[position].isfinite().all(-1, keepdim=theirs.ndim > 0)
        ),
    )


spec("searchsorted", differences=[among_non_finite(0)])
spec("bucketize", differences=[among_non_finite(1)])


def has_slices_with_nan(sample):
    return sample.kwargs.get("dim") is not None and has_nan(sample)


# PyTorch then gives any number of slices, in any order.
spec(
    "unique",
    differences=[
        Difference("NaN in reductions and searches", has_slices_with_nan),
        Difference("NaN in reductions and searches", has_slices_with_nan, every_element),
    ],
)
spec(
    "bincount",
    differences=[
        Difference(
            "Counts and losses of nothing",
            lambda s: s.args[0].numel() == 0 and s.kwargs.get("weights") is not None,
        )
    ],
)


def with_a_number(make):
    values = make(5, low=0, high=3).detach()
    yield Sample(values, values[2].item())
    yield Sample(values[2].item(), values, invert=True)
    yield Sample(make(40, low=0, high=50), make(7, 9, low=0, high=50), invert=True)


spec("isin", samples=with_a_number)
