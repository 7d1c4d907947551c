import math

import torch

from parity.families.gemm import EMPTY_PRODUCTS, NON_FINITE
from parity.spec import Difference, Sample, neither_is_finite, spec

FLOATS = (torch.float32, torch.float64, torch.bfloat16, torch.float16)


def norms(rank):
    def samples(make):
        for order in (1, 2, 2.5, math.inf, -math.inf):
            yield Sample(make(2, 3, *[5] * rank, low=0.5), order, 2)
            yield Sample(make(3, *[6] * rank, low=0.5), order, 3, 2, ceil_mode=True)

    return samples


for dims in (1, 2, 3):
    spec(f"nn.functional.lp_pool{dims}d", samples=norms(dims), dtypes=FLOATS)


def with_fixed_windows(rank):
    def adapt(sample):
        input = sample.args[0]
        planes = (input.size(0) if input.ndim == rank + 2 else 1, input.size(-rank - 1), rank)
        drawn = (torch.randint(8, planes) / 8 + 1 / 64).to(input.dtype)
        return Sample(*sample.args, **{"_random_samples": drawn} | sample.kwargs)

    return lambda sample: adapt(sample) if sample.args[0].ndim > rank else sample


def blends(sample):
    return not sample.kwargs["mode"].startswith("nearest")


def blends_bytes(sample):
    return blends(sample) and sample.args[0].dtype == torch.uint8


def one_step_apart(sample, ours, theirs):
    return (ours.int() - theirs.int()).abs() == 1


def blends_infinities(sample):
    return blends(sample) and sample.args[0].isinf().any()


spec("nn.functional.fractional_max_pool2d", adapt=with_fixed_windows(2))
spec("nn.functional.fractional_max_pool3d", adapt=with_fixed_windows(3))
spec(
    "nn.functional.interpolate",
    differences=[
        Difference("Interpolation", blends_bytes, one_step_apart),
        Difference("Interpolation", blends_infinities, neither_is_finite),
    ],
)
spec(
    *(f"nn.functional.conv{rank}d" for rank in (1, 2, 3)),
    differences=[
        Difference(EMPTY_PRODUCTS, lambda s: s.args[1].ndim > 2 and not s.args[1].shape[1])
    ],
)


def folds(make):
    yield Sample(make(2, 12, 12), (4, 5), 2)
    yield Sample(make(6, 10), (5, 6), (2, 3), (2, 1), (1, 0), (1, 2))
    yield Sample(make(0, 4, 1), 2, 2)
    yield Sample(make(1, 9, 4), output_size=2, kernel_size=3, padding=2, stride=3)


spec("nn.functional.fold", samples=folds)
spec(
    "nn.functional.unfold", samples=lambda make: [Sample(make(2, 5, 19), (2, 3), (1, 2), 3, (2, 1))]
)


def transforms(make):
    for align_corners in (False, True):
        for size in ((2, 3, 4, 5), (2, 1, 1, 3), (2, 1, 3, 1), (2, 3, 2, 4, 3), (2, 1, 1, 1, 1)):
            yield Sample(make(2, len(size) - 2, len(size) - 1), size, align_corners)


def at_a_point_that_is_not_finite(sample, ours, theirs):
    return ~sample.args[1].isfinite().all(-1).unsqueeze(1)


spec(
    "nn.functional.affine_grid",
    samples=transforms,
    dtypes=FLOATS,
    differences=[
        Difference(NON_FINITE, lambda sample: sample.args[0].isinf().any(), neither_is_finite)
    ],
)
spec(
    "nn.functional.grid_sample",
    differences=[
        Difference(
            NON_FINITE,
            lambda sample: sample.args[1].ndim == 5 and not sample.args[1].isfinite().all(),
            at_a_point_that_is_not_finite,
        )
    ],
)
