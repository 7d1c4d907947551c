import torch

from parity.families.gemm import NON_FINITE
from parity.families.reduce import INFINITE, NOT_FLOAT, has_nan
from parity.spec import Difference, Sample, either_is_not_finite, ours_is_nan, spec, theirs_is_nan

F = "nn.functional."
FLOATS = (torch.float32, torch.float64, torch.bfloat16)

spec(F + "binary_cross_entropy_with_logits", differences=[INFINITE])


def of_a_row_with_nan(sample, ours, theirs):
    scores = sample.args[0]
    return (
        scores.isnan().any(-1, keepdim=True)
        if theirs.shape == scores.shape and scores.ndim
        else ours.isnan()
    )


spec(
    F + "multi_margin_loss",
    F + "multilabel_margin_loss",
    differences=[
        Difference("NaN in reductions and searches", has_nan, of_a_row_with_nan),
        Difference(
            "Counts and losses of nothing",
            lambda s: s.args[0].numel() == 0,
            ours_is_nan,
        ),
    ],
)


def weighted(make):
    for reduction in ("none", "sum", "mean"):
        yield Sample(make(3, 4), make(3, 4), reduction=reduction, weight=make(3, 4, low=0.5))


def old_flags(make):
    yield from weighted(make)
    for size_average, reduce in ((False, None), (None, False), (True, True)):
        yield Sample(make(3, 4), make(3, 4), size_average, reduce, "sum")


spec(F + "mse_loss", F + "l1_loss", samples=old_flags, dtypes=FLOATS)
spec(F + "huber_loss", samples=weighted, dtypes=FLOATS)


spec(
    "cdist",
    differences=[
        Difference(
            NON_FINITE,
            lambda s: s.args[2] == torch.inf and any(x.isnan().any() for x in s.tensors()),
            ours_is_nan,
        )
    ],
)


def pdist(input, p=2):
    """PyTorch's own crashes in the backward pass of an empty tensor."""
    if input.numel() or input.ndim != 2:
        return torch.pdist(input, p)
    return torch.pdist(input.detach(), p) + input.sum()


spec(
    F + "pdist",
    oracle=pdist,
    differences=[
        Difference(NON_FINITE, lambda s: s.kwargs.get("p") == torch.inf and has_nan(s), ours_is_nan)
    ],
)
spec(F + "triplet_margin_loss", differences=[NOT_FLOAT])
spec(
    F + "poisson_nll_loss",
    differences=[
        Difference(
            "More exact pointwise results",
            lambda sample: sample.kwargs["full"] and (sample.args[1] <= 0).any(),
            theirs_is_nan,
            checks=["gradients"],
        )
    ],
)


def spellings_of_ctc(make):
    """No batch, all targets in a row, and lengths as lists."""
    targets, lengths = torch.tensor([1, 1, 2], dtype=torch.int32), torch.tensor([2, 1])
    yield Sample(make(5, 3), targets, torch.tensor(5), torch.tensor(3), reduction="none")
    yield Sample(make(5, 2, 3), targets, lengths + 3, lengths)
    yield Sample(make(5, 2, 3), targets, (4, 3), [3, 0], 0, "sum")


spec(
    F + "ctc_loss",
    samples=spellings_of_ctc,
    dtypes=FLOATS[:2],
    differences=[
        Difference(
            NON_FINITE, lambda s: not (s.args[0].real < torch.inf).all(), either_is_not_finite
        )
    ],
)
