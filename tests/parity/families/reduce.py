"""Reductions, scans, sorting and statistics."""

import torch

from parity.spec import Difference, Sample, every_element, neither_is_finite, spec


def has_infinity(sample):
    return any(tensor.isinf().any() for tensor in sample.tensors())


def has_nan(sample):
    return any(tensor.isnan().any() for tensor in sample.tensors())


INFINITE = Difference("Infinity or NaN", has_infinity, neither_is_finite)
spec("var_mean", "std_mean", "trapezoid", "prod", differences=[INFINITE])


def logcumsumexp(input, dim):
    """PyTorch's own second derivative is NaN wherever the incoming gradient is zero."""
    found = torch.logcumsumexp(input, dim)
    if input.dtype != torch.float64 or input.ndim == 0 or input.numel() == 0:
        return found
    prefixes = [input.narrow(dim, 0, i + 1) for i in range(input.shape[dim])]
    return torch.stack([prefix.logsumexp(dim) for prefix in prefixes], dim)


spec("logcumsumexp", oracle=logcumsumexp)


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
    """Only the line that is searched; an infinity at a random place leaves it unsorted."""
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


def without_promotion(sample):
    """PyTorch would widen a half-precision covariance to its float32 weights."""
    dtype, weights = sample.args[0].dtype, sample.kwargs.get("aweights")
    if weights is None or dtype not in (torch.float16, torch.bfloat16):
        return sample
    return Sample(*sample.args, **sample.kwargs | {"aweights": weights.detach().to(dtype)})


spec("cov", adapt=without_promotion)
