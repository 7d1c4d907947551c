import torch

from parity.spec import Difference, Sample, spec


def hardsigmoid_in_double(input):
    """The gradient of PyTorch's own holds 1/6 in float32, whatever the dtype."""
    own = input.dtype != torch.float64
    return (
        torch.nn.functional.hardsigmoid(input) if own else torch.nn.functional.relu6(input + 3) / 6
    )


def across_the_bends(*settings, **keywords):
    def samples(make):
        yield Sample(make(67, low=-9, high=9), *settings, **keywords)
        yield Sample(make(67, low=-120, high=120), *settings, **keywords)

    return samples


for name in ("silu", "mish", "selu", "logsigmoid", "hardswish"):
    spec(f"nn.functional.{name}", samples=across_the_bends())
spec("nn.functional.gelu", samples=across_the_bends(approximate="tanh"))
spec("nn.functional.softplus", samples=across_the_bends(2.0, 5.0))
spec("nn.functional.elu", "nn.functional.celu", samples=across_the_bends(0.75))
spec(
    "nn.functional.rrelu",
    samples=across_the_bends(0.25, 0.25, True),
    differences=[
        Difference(
            "Random numbers",
            lambda sample: sample.kwargs.get("training"),
            lambda sample, ours, theirs: sample.args[0] <= 0,
        )
    ],
)
spec("nn.functional.dropout", random=True)
spec(
    "nn.functional.dropout2d",
    "nn.functional.dropout3d",
    random=True,
    differences=[Difference("Random numbers", lambda sample: sample.args[0].ndim == 0)],
)
spec("nn.functional.dropout1d", random=True, samples=lambda make: [Sample(make(2, 3, 4))])
spec("nn.functional.hardsigmoid", samples=across_the_bends(), oracle=hardsigmoid_in_double)
