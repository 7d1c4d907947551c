import torch

from parity.families.reduce import FEWER_DTYPES, INFINITE, NOT_FLOAT
from parity.spec import (
    Difference,
    Sample,
    every_element,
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
spec(
    F + "alpha_dropout",
    F + "feature_alpha_dropout",
    random=True,
    differences=[NOT_FLOAT, Difference(FEWER_DTYPES, lambda sample: sample.args[0].ndim < 2)],
)
spec(F + "local_response_norm", differences=[NOT_FLOAT])
spec(
    F + "softmin",
    differences=[
        Difference(
            "More exact pointwise results", lambda s: s.args[0].dtype == torch.uint8, every_element
        )
    ],
)
spec(
    F + "gumbel_softmax",
    random=True,
    dtypes=FLOATS,
    samples=lambda make: [Sample(make(3, 4)), Sample(make(3, 4), 0.5, True, dim=0)],
)
