"""Losses and normalisation layers."""

import torch

from parity.families.reduce import INFINITE, has_nan
from parity.spec import Difference, Sample, ours_is_nan, spec, theirs_is_nan

F = "nn.functional."
FLOATS = (torch.float32, torch.float64, torch.bfloat16)

spec(F + "group_norm", differences=[INFINITE])
spec(
    F + "instance_norm",
    differences=[
        INFINITE,
        Difference(
            "Counts and losses of nothing",
            lambda s: s.args[0].numel() == 0 and s.kwargs.get("running_mean") is not None,
            theirs_is_nan,
        ),
    ],
)
spec(F + "binary_cross_entropy_with_logits", differences=[INFINITE])
spec(
    F + "batch_norm",
    differences=[INFINITE, Difference("Channels need a dim", lambda s: s.args[0].ndim < 2)],
)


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


def smoothed(make):
    for shape in ((4,), (3, 4), (3, 4, 2)):
        samples = shape[:1] + shape[2:] if len(shape) > 1 else ()
        classes = make(*samples, dtype=torch.int64, low=0, high=4)
        for reduction in ("none", "sum", "mean"):
            for weight in (None, make(4, low=0.5, requires_grad=False)):
                options = {"weight": weight, "reduction": reduction, "label_smoothing": 0.25}
                yield Sample(make(*shape), classes, ignore_index=1, **options)
                yield Sample(make(*shape), make(*shape, low=0, high=1), **options)


spec(F + "cross_entropy", samples=smoothed, dtypes=FLOATS)
