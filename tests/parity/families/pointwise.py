import torch

from parity.spec import Difference, Sample, spec

NUMBERS_ANYWHERE = Difference(
    "Numbers on either side",
    lambda sample: not all(isinstance(argument, torch.Tensor) for argument in sample.args),
    checks=("errors",),
)
spec(
    *("remainder", "fmod", "pow", "clamp_min", "clamp_max", "eq", "ne", "lt", "le", "gt", "ge"),
    *("bitwise_and", "bitwise_or", "bitwise_xor", "bitwise_left_shift", "bitwise_right_shift"),
    differences=[NUMBERS_ANYWHERE],
)
spec("relu", opinfo="nn.functional.relu")
spec("is_nonzero", samples=lambda make: [Sample(make()), Sample(make(1, 1) * False)])
spec(
    "polygamma",
    adapt=lambda sample: Sample(*reversed(sample.args)),
    differences=[
        Difference(
            "More exact pointwise results",
            lambda sample: sample.args[1].isposinf().any(),
            lambda sample, ours, theirs: sample.args[1].isposinf(),
        )
    ],
)
spec(
    "where",
    samples=lambda make: [Sample(make(3, 4, dtype=torch.bool))],
    dtypes=[torch.bool],
    adapt=lambda sample: Sample(*sample.args[1::-1], *sample.args[2:], **sample.kwargs),
)
spec(
    "complex",
    differences=[
        Difference(
            "No complex32", lambda sample: any(x.dtype == torch.float16 for x in sample.tensors())
        )
    ],
)


def with_a_number(make):
    values = make(5, low=0, high=3).detach()
    yield Sample(values, values[2].item())
    yield Sample(values[2].item(), values, invert=True)
    yield Sample(make(40, low=0, high=50), make(7, 9, low=0, high=50), invert=True)


spec("isin", samples=with_a_number)
