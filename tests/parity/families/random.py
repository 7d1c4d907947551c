"""Only types are compared here; tests/ops/random/test_random.py checks the distributions."""

import torch

from parity.spec import Difference, Sample, spec


def positive(make):
    return [Sample(make(*shape, low=0.5, high=9)) for shape in ((4,), (2, 3), (0, 2))]


def chances(make):
    yield Sample(make(2, 3), 0.25)
    yield Sample(make(2, 3), make(3, low=0, high=1, dtype=torch.float32))


def trials(make):
    yield Sample(
        make(2, 3, low=0, dtype=torch.int64).float(),
        make(3, low=0, high=1, dtype=torch.float32).detach(),
    )


def bounds(make):
    return [Sample(make(2, 3), *ends) for ends in ((), (2,), (0, 2), (0, None))]


OUTSIDE_THE_DOMAIN = [
    Difference(
        "Random numbers", lambda sample: not all(x.isfinite().all() for x in sample.tensors())
    )
]

for name in ("uniform", "log_normal", "exponential", "cauchy", "geometric"):
    spec(f"{name}_", opinfo=name, random=True)
spec("normal_", random=True, samples=lambda make: [Sample(make(2, 3)), Sample(make(), 1.0, 2.0)])
spec("normal", "randn", "randint", "rand_like", "randn_like", "randint_like", random=True)
spec("bernoulli", "multinomial", random=True)
spec("rand", opinfo="randn", random=True)
spec("randperm", random=True, samples=lambda make: [Sample(0), Sample(5, dtype=torch.int32)])
spec("random_", random=True, samples=bounds)
spec("bernoulli_", random=True, samples=chances)
spec("binomial", random=True, samples=trials, differences=OUTSIDE_THE_DOMAIN)
spec("poisson", random=True, samples=positive)
spec(
    "standard_gamma",
    random=True,
    samples=positive,
    differences=OUTSIDE_THE_DOMAIN,
    oracle=torch._standard_gamma,
)
spec(
    "dirichlet",
    random=True,
    samples=positive,
    differences=[
        *OUTSIDE_THE_DOMAIN,
        Difference("Random numbers", lambda sample: sample.args[0].ndim == 0),
    ],
    oracle=torch._sample_dirichlet,
)
