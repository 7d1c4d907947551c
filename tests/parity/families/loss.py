import torch

from parity.families.gemm import NON_FINITE
from parity.families.reduce import INFINITE, has_nan
from parity.spec import Difference, Sample, ours_is_nan, spec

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
