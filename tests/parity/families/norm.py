import torch

from parity.families.reduce import INFINITE
from parity.spec import (
    Difference,
    Sample,
    spec,
    theirs_is_nan,
)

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
spec(
    F + "batch_norm",
    differences=[INFINITE, Difference("Channels need a dim", lambda s: s.args[0].ndim < 2)],
)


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
