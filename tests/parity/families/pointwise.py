import torch

from parity.spec import (
    Difference,
    Sample,
    spec,
    theirs_is_nan,
)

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


EXACT = "More exact special functions"


def in_late_digits(sample, ours, theirs):
    return (ours != theirs) & torch.isclose(ours, theirs, 1e-6, 1e-6)


def holds(argument, test):
    return bool(test(torch.as_tensor(argument)).any())


spec(
    *(
        f"special.{name}"
        for name in ("bessel_j0", "bessel_j1", "bessel_y0", "bessel_y1", "airy_ai")
    ),
    differences=[
        Difference(EXACT, lambda sample: sample.args[0].dtype == torch.float64, in_late_digits)
    ],
)
spec(
    "special.zeta",
    differences=[
        Difference(
            EXACT,
            lambda sample: holds(sample.args[1], lambda value: value == torch.inf),
            theirs_is_nan,
        )
    ],
)


def has_an_infinite_degree(sample):
    return holds(sample.args[1], lambda value: value == torch.inf)


def not_finite_as_its_input(sample, ours, theirs):
    x, n = map(torch.as_tensor, sample.args)
    return (x.isinf() & ours.isinf()) | ((x.isnan() | n.isnan()) & ours.isnan())


CHEBYSHEV = [f"{shift}chebyshev_polynomial_{kind}" for shift in ("", "shifted_") for kind in "tuvw"]
OTHERS = ["hermite_polynomial_h", "hermite_polynomial_he", "laguerre_polynomial_l"]
spec(
    *(f"special.{name}" for name in (*CHEBYSHEV, *OTHERS, "legendre_polynomial_p")),
    differences=[
        Difference("Degrees of polynomials", has_an_infinite_degree),
        Difference("Degrees of polynomials", lambda sample: True, not_finite_as_its_input),
    ],
)
