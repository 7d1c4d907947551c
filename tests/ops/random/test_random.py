"""Samplers against SciPy's distributions, and the streams behind them."""

import copy
import itertools
import math
import pickle

import numpy as np
import pytest
from scipy import special, stats

import typedtensor as tt
from typedtensor.nn import functional as F

N = 50_001
# The seeds are fixed, so a right sampler passes every time; a wrong one is far below this.
LEAST_P = 1e-4


@pytest.fixture(autouse=True)
def seeded():
    tt.manual_seed(0)


def array(tensor):
    return tensor.detach().cpu().double().numpy()


def assert_counts_fit(draws, law):
    edges = np.unique(law.ppf(np.linspace(0.002, 0.998, 40)))
    edges = edges[law.sf(edges) > 1e-9]
    seen = np.bincount(np.searchsorted(edges, draws), minlength=len(edges) + 1)
    expected = np.diff([0, *law.cdf(edges), 1]) * len(draws)
    assert np.array_equal(draws, np.floor(draws))
    assert stats.chisquare(seen, expected).pvalue > LEAST_P


CONTINUOUS = {
    "rand": (tt.rand_like, stats.uniform()),
    "randn": (tt.randn_like, stats.norm()),
    "uniform": (lambda x: x.uniform_(-3, 5), stats.uniform(-3, 8)),
    "normal": (lambda x: x.normal_(2, 3), stats.norm(2, 3)),
    "normal for each": (lambda x: tt.normal(x.fill_(2), 3.0), stats.norm(2, 3)),
    "log normal": (lambda x: x.log_normal_(0.5, 0.7), stats.lognorm(0.7, scale=math.exp(0.5))),
    "exponential": (lambda x: x.exponential_(4), stats.expon(scale=0.25)),
    "cauchy": (lambda x: x.cauchy_(1, 2), stats.cauchy(1, 2)),
    "dirichlet": (
        lambda x: tt.dirichlet(x[:, None].zero_() + x.new_ones(3).cumsum(0) / 2)[:, 0],
        stats.beta(0.5, 2.5),
    ),
    **{
        f"gamma {alpha}": (lambda x, a=alpha: tt.standard_gamma(x.fill_(a)), stats.gamma(alpha))
        for alpha in (0.2, 1, 3.5, 1e4)
    },
}
DISCRETE = {
    "geometric": (lambda x: x.geometric_(0.2), stats.geom(0.2)),
    "bernoulli": (lambda x: x.bernoulli_(0.3), stats.bernoulli(0.3)),
    "bernoulli for each": (lambda x: tt.bernoulli(x.fill_(0.3)), stats.bernoulli(0.3)),
    "random_": (lambda x: x.random_(-3, 14), stats.randint(-3, 14)),
    "randint_like": (lambda x: tt.randint_like(x, 1000), stats.randint(0, 1000)),
    **{
        f"poisson {rate}": (lambda x, r=rate: tt.poisson(x.fill_(r)), stats.poisson(rate))
        for rate in (0.3, 9.9, 10, 47, 1e6)
    },
    **{
        f"binomial {n} {p}": (
            lambda x, n=n, p=p: tt.binomial(x.fill_(n), x.new_full((), p)),
            stats.binom(n, p),
        )
        for n, p in ((5, 0.5), (20, 0.5), (1000, 0.005), (100, 0.85), (10**7, 0.25))
    },
}
each_float = pytest.mark.parametrize("dtype", [tt.float32, tt.float64])


@each_float
@pytest.mark.parametrize("name", CONTINUOUS)
def test_continuous_distribution(name, dtype, device):
    draw, law = CONTINUOUS[name]
    draws = array(draw(tt.empty(N, dtype=dtype, device=device)))
    assert stats.kstest(draws, law.cdf).pvalue > LEAST_P
    assert stats.spearmanr(draws[:-1], draws[1:]).pvalue > LEAST_P


@each_float
@pytest.mark.parametrize("name", DISCRETE)
def test_discrete_distribution(name, dtype, device):
    draw, law = DISCRETE[name]
    assert_counts_fit(array(draw(tt.empty(N, dtype=dtype, device=device))), law)


def test_normal_tails_and_pairs(device):
    draws = array(tt.randn(4_000_000, device=device))
    beyond = int((np.abs(draws) > 4).sum())
    assert stats.binomtest(beyond, len(draws), 2 * stats.norm.sf(4)).pvalue > LEAST_P
    angles = np.arctan2(draws[0 : 2 * N : 2], draws[1 : 2 * N : 2])
    assert stats.kstest(angles, stats.uniform(-np.pi, 2 * np.pi).cdf).pvalue > LEAST_P


def test_complex_normal_has_unit_variance(device):
    parts = array(tt.view_as_real(tt.randn(N, dtype=tt.complex64, device=device)))
    assert stats.kstest(parts.ravel(), stats.norm(0, 0.5**0.5).cdf).pvalue > LEAST_P


@pytest.mark.parametrize("dtype", [tt.float16, tt.bfloat16, tt.float32, tt.float64])
def test_uniform_never_reaches_its_upper_end(dtype, device):
    for low, high in ((0, 1), (100, 101), (-2, -1), (2**14, 2**14 + 256)):
        draws = array(tt.empty(N, dtype=dtype, device=device).uniform_(low, high))
        assert low <= draws.min() < draws.max() < high


def test_wide_integer_ranges_have_no_bias(device):
    # Reducing 64 bits by a remainder would favour the low end of this range.
    draws = array(tt.randint(-(2**62), 2**63 - 1, (N,), device=device))
    assert stats.kstest(draws, stats.uniform(-(2.0**62), 3 * 2.0**62).cdf).pvalue > LEAST_P


@pytest.mark.parametrize(
    ("dtype", "top"), [(tt.bool, 1), (tt.uint8, 255), (tt.int8, 127), (tt.bfloat16, 256)]
)
def test_random_with_no_end_covers_the_dtype(dtype, top, device):
    assert set(array(tt.empty(N, dtype=dtype, device=device).random_())) == set(range(top + 1))


def test_permutations_are_equally_likely(device):
    orders = list(itertools.permutations(range(4)))
    seen = [orders.index(tuple(tt.randperm(4, device=device).tolist())) for _ in range(4800)]
    assert stats.chisquare(np.bincount(seen)).pvalue > LEAST_P
    assert sorted(tt.randperm(5000, device=device).tolist()) == list(range(5000))


def test_multinomial(device):
    chances = np.array([0.1, 0.0, 0.6, 0.3])
    weights = tt.tensor(chances * 7, device=device)
    seen = np.bincount(weights.multinomial(N, replacement=True).tolist())
    assert seen[1] == 0
    assert stats.chisquare(seen[chances > 0], chances[chances > 0] * N).pvalue > LEAST_P

    first, second = array(weights.expand(N, 4).multinomial(2)).T
    pairs = list(itertools.permutations((0, 2, 3), 2))
    seen = [np.sum((first == a) & (second == b)) for a, b in pairs]
    expected = [N * chances[a] * chances[b] / (1 - chances[a]) for a, b in pairs]
    assert stats.chisquare(seen, expected).pvalue > LEAST_P


def test_dirichlet_of_tiny_alphas_lands_on_a_corner(device):
    draws = array(tt.dirichlet(tt.full((2000, 3), 1e-5, device=device)))
    assert (draws.max(1) > 0.99).mean() > 0.99


@pytest.mark.parametrize("alpha", [0.1, 1.0, 7.0, 300.0, 1e6])
def test_gamma_gradient_follows_the_quantile(alpha, device):
    alphas = tt.full((200,), alpha, dtype=tt.float64, device=device, requires_grad=True)
    draws = tt.standard_gamma(alphas)
    draws.sum().backward()
    shares, step = special.gammainc(alpha, array(draws)), alpha * 1e-5
    above, below = (special.gammaincinv(alpha + d, shares) for d in (step, -step))
    np.testing.assert_allclose(array(alphas.grad), (above - below) / (2 * step), rtol=1e-5)


def test_dropout_keeps_the_mean_and_its_gradient_follows(device):
    x = tt.ones(N, device=device, requires_grad=True)
    y = F.dropout(x, 0.25)
    y.sum().backward()
    assert set(array(y)) == {0, float(np.float32(4 / 3))}
    assert_counts_fit(array(y == 0), stats.bernoulli(0.25))
    assert np.array_equal(array(x.grad), array(y))
    channels = array(F.dropout2d(tt.ones(50, 40, 2, 3, device=device), 0.25) == 0)
    assert np.array_equal(channels.min((2, 3)), channels.max((2, 3)))
    assert_counts_fit(channels[..., 0, 0].ravel(), stats.bernoulli(0.25))


def test_rrelu_draws_its_slopes(device):
    slopes = -array(F.rrelu(-tt.ones(N, device=device), 0.1, 0.4, training=True))
    assert stats.kstest(slopes, stats.uniform(0.1, 0.3).cdf).pvalue > LEAST_P


def test_the_stream_is_philox(device):
    def philox(counter, key):
        for _ in range(10):
            first, second = counter[0] * 0xD2511F53, counter[2] * 0xCD9E8D57
            mixed = (
                second >> 32 ^ counter[1] ^ key[0],
                second,
                first >> 32 ^ counter[3] ^ key[1],
                first,
            )
            counter = [word % 2**32 for word in mixed]
            key = (key[0] + 0x9E3779B9) % 2**32, (key[1] + 0xBB67AE85) % 2**32
        return counter

    # Random123's known answer for a zero counter and key.
    assert philox([0] * 4, (0, 0)) == [0x6627E8D5, 0xE169C58D, 0xBC57AC4C, 0x9B00DBD8]
    tt.manual_seed(5 << 32 | 7)
    for call in range(2):
        words = [word for block in range(300) for word in philox([block, 0, call, 0], (7, 5))]
        assert tt.rand(1200, device=device).tolist() == [(word >> 8) / 2**24 for word in words]


@pytest.mark.parametrize("name", ["uniform", "normal", "random_", "bernoulli", "poisson 47"])
def test_values_depend_on_position_alone(name, device):
    def drawn(tensor):
        tt.manual_seed(3)
        return array((CONTINUOUS | DISCRETE)[name][0](tensor)).ravel()

    threads, results = tt.get_num_threads(), []
    try:
        for count in (1, 3):
            tt.set_num_threads(count)
            results.append(drawn(tt.empty(301, 333, device=device)))
    finally:
        tt.set_num_threads(threads)
    assert np.array_equal(*results)
    assert np.array_equal(drawn(tt.empty(333, 602, device=device).T[::-2]), results[0])
    assert np.array_equal(drawn(tt.empty(7, device=device)), results[0][:7])


def test_a_generator_resumes_from_its_state():
    generator = tt.Generator().manual_seed(-1)
    tt.rand(3, generator=generator)
    twins = [
        tt.Generator().set_state(generator.get_state()),
        copy.deepcopy(generator),
        pickle.loads(pickle.dumps(generator)),
    ]
    default_state = tt.get_rng_state().tolist()
    expected = tt.randn(5, generator=generator).tolist()
    assert [tt.randn(5, generator=twin).tolist() for twin in twins] == [expected] * 3
    assert tt.randn(5, generator=generator).tolist() != expected
    assert twins[0].initial_seed() == 2**64 - 1
    assert tt.get_rng_state().tolist() == default_state


@pytest.mark.parametrize(
    ("call", "error", "words"),
    [
        (lambda x: x.uniform_(2, 1), ValueError, "is empty"),
        (lambda x: x.uniform_(0, math.inf), ValueError, "does not fit float32"),
        (lambda x: x.normal_(0, math.nan), ValueError, "'std' must be at least 0"),
        (lambda x: x.geometric_(0), ValueError, "above 0"),
        (lambda x: x.random_(3, 3), ValueError, "is empty"),
        (lambda x: x.random_(2**30), tt.DTypeError, "only from -16777216 to 16777216"),
        (lambda x: x.bernoulli_(x), ValueError, "between 0 and 1, not 2"),
        (lambda x: tt.poisson(x * math.nan), ValueError, "rate must be at least 0"),
        (lambda x: tt.binomial(x / 4, x / 4), ValueError, "whole number"),
        (lambda x: tt.dirichlet(x - 1), ValueError, "must be positive"),
        (lambda x: (x - 1.5).multinomial(1), ValueError, "none negative"),
        (lambda x: (x * 0).multinomial(1), ValueError, "all zero"),
        (lambda x: x.multinomial(3), tt.ShapeError, "3 of 2"),
        (lambda x: tt.randperm(300, dtype=tt.uint8), tt.DTypeError, "to 255"),
        (lambda x: tt.randn(2, dtype=tt.int64), tt.DTypeError, "int64"),
        (lambda x: tt.manual_seed(2**64), ValueError, "seed"),
        (lambda x: tt.manual_seed(1.5), TypeError, "integer"),
        (lambda x: tt.set_rng_state(x), TypeError, "16 uint8"),
    ],
)
def test_bad_arguments_change_nothing(call, error, words, device):
    x, state = tt.tensor([1.0, 2.0], device=device), tt.get_rng_state().tolist()
    with pytest.raises(error, match=words):
        call(x)
    assert (x.tolist(), tt.get_rng_state().tolist()) == ([1, 2], state)


def test_a_category_of_no_weight_is_never_drawn(device):
    with pytest.raises(ValueError, match="fewer weights"):
        tt.tensor([1.0, 0.0], device=device).multinomial(2)
