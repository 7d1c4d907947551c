"""Distributions beside PyTorch's and SciPy's."""

import importlib
import itertools
import math

import numpy as np
import pytest
import torch
from scipy import stats

import typedtensor as tt
from parity.bridge import to_torch
from typedtensor import distributions as D

# Each is made of `a` and `b`, which are positive, and `p`, which is below 1. With it comes SciPy's.
CASES = {
    "Normal": (lambda D, a, b, p: D.Normal(a, b), lambda a, b, p: stats.norm(a, b)),
    "Laplace": (lambda D, a, b, p: D.Laplace(a, b), lambda a, b, p: stats.laplace(a, b)),
    "Cauchy": (lambda D, a, b, p: D.Cauchy(a, b), lambda a, b, p: stats.cauchy(a, b)),
    "Gumbel": (lambda D, a, b, p: D.Gumbel(a, b), lambda a, b, p: stats.gumbel_r(a, b)),
    "StudentT": (lambda D, a, b, p: D.StudentT(a, p, b), lambda a, b, p: stats.t(a, p, b)),
    "Uniform": (lambda D, a, b, p: D.Uniform(-a, b), lambda a, b, p: stats.uniform(-a, a + b)),
    "Exponential": (lambda D, a, b, p: D.Exponential(a), lambda a, b, p: stats.expon(0, 1 / a)),
    "Gamma": (lambda D, a, b, p: D.Gamma(a, b), lambda a, b, p: stats.gamma(a, 0, 1 / b)),
    "Chi2": (lambda D, a, b, p: D.Chi2(a), lambda a, b, p: stats.chi2(a)),
    "F": (lambda D, a, b, p: D.FisherSnedecor(a, b + 4), lambda a, b, p: stats.f(a, b + 4)),
    "Beta": (lambda D, a, b, p: D.Beta(a, b), lambda a, b, p: stats.beta(a, b)),
    "LogNormal": (
        lambda D, a, b, p: D.LogNormal(a, p),
        lambda a, b, p: stats.lognorm(p, 0, np.exp(a)),
    ),
    "HalfNormal": (lambda D, a, b, p: D.HalfNormal(a), lambda a, b, p: stats.halfnorm(0, a)),
    "HalfCauchy": (lambda D, a, b, p: D.HalfCauchy(a), lambda a, b, p: stats.halfcauchy(0, a)),
    "Pareto": (lambda D, a, b, p: D.Pareto(a, b + 2), lambda a, b, p: stats.pareto(b + 2, 0, a)),
    "Weibull": (lambda D, a, b, p: D.Weibull(a, b), lambda a, b, p: stats.weibull_min(b, 0, a)),
    "InverseGamma": (
        lambda D, a, b, p: D.InverseGamma(a, b),
        lambda a, b, p: stats.invgamma(a, 0, b),
    ),
    "Bernoulli": (lambda D, a, b, p: D.Bernoulli(p), lambda a, b, p: stats.bernoulli(p)),
    "Bernoulli of logits": (lambda D, a, b, p: D.Bernoulli(logits=a - b), None),
    "Geometric": (lambda D, a, b, p: D.Geometric(p), lambda a, b, p: stats.geom(p, -1)),
    "Binomial": (lambda D, a, b, p: D.Binomial(7, p), lambda a, b, p: stats.binom(7, p)),
    "NegativeBinomial": (
        lambda D, a, b, p: D.NegativeBinomial(a, p),
        lambda a, b, p: stats.nbinom(a, 1 - p),
    ),
    "Poisson": (lambda D, a, b, p: D.Poisson(a), lambda a, b, p: stats.poisson(a)),
    "Categorical": (lambda D, a, b, p: D.Categorical(a), None),
    "Categorical of logits": (lambda D, a, b, p: D.Categorical(logits=a), None),
    "OneHot": (lambda D, a, b, p: D.OneHotCategoricalStraightThrough(logits=a), None),
    "Multinomial": (lambda D, a, b, p: D.Multinomial(5, a), None),
    "Dirichlet": (lambda D, a, b, p: D.Dirichlet(a), None),
    "LogisticNormal": (lambda D, a, b, p: D.LogisticNormal(p, b / 3), None),
    "RelaxedBernoulli": (lambda D, a, b, p: D.RelaxedBernoulli(b[0], p), None),
    "RelaxedOneHot": (lambda D, a, b, p: D.RelaxedOneHotCategorical(b[0], logits=a), None),
    "covariance": (lambda D, a, b, p: D.MultivariateNormal(a, p.T @ p + b.diag()), None),
    "precision": (lambda D, a, b, p: D.MultivariateNormal(a, None, p.T @ p + b.diag()), None),
    "factor": (
        lambda D, a, b, p: D.MultivariateNormal(b, None, None, (a[..., None] * b).tril()),
        None,
    ),
    "LowRank": (lambda D, a, b, p: D.LowRankMultivariateNormal(a, p.T, b), None),
    "Independent": (lambda D, a, b, p: D.Independent(D.Normal(a, b), 1), None),
    "Mixture": (lambda D, a, b, p: D.MixtureSameFamily(D.Categorical(a * b), D.Normal(a, p)), None),
    "Mixture of vectors": (
        lambda D, a, b, p: D.MixtureSameFamily(D.Categorical(b[:2]), D.Dirichlet(a)),
        None,
    ),
    "Transformed": (
        lambda D, a, b, p: D.TransformedDistribution(
            D.Normal(p[0], 0.5), [D.TanhTransform(), D.AffineTransform(a, -b)]
        ),
        None,
    ),
    "Reshaped": (
        lambda D, a, b, p: D.TransformedDistribution(
            D.Normal(a, b), [D.ReshapeTransform((2, 3), (6,)), D.SoftplusTransform()]
        ),
        None,
    ),
}
PARAMETERS = (
    [[1.5, 0.7, 2.5], [4.5, 3.0, 1.2]],
    [0.8, 2.2, 1.4],
    [[0.3, 0.6, 0.45], [0.2, 0.9, 0.55]],
)
each_case = pytest.mark.parametrize("name", CASES)


def made(T, name, scale=1.0, dtype="float64"):
    leaves = [T.tensor(np.array(each, dtype) * scale, requires_grad=True) for each in PARAMETERS]
    return CASES[name][0](T.distributions, *leaves), leaves


def assert_same(mine, theirs, **tolerances):
    mine = [None if each is None else to_torch(each.detach()) for each in mine]
    torch.testing.assert_close(mine, list(theirs), equal_nan=True, **tolerances)


def with_gradients(T, result, leaves):
    if not result.requires_grad or not result.isfinite().all():
        return [result]
    found = T.autograd.grad(result.sin().sum(), leaves, retain_graph=True, allow_unused=True)
    return [result, *(0 * x if g is None else g for g, x in zip(found, leaves, strict=True))]


@each_case
def test_values_and_gradients_are_pytorchs(name):
    tt.manual_seed(0)
    (mine, my_leaves), (theirs, their_leaves) = made(tt, name), made(torch, name)
    assert (mine.batch_shape, mine.event_shape) == (theirs.batch_shape, theirs.event_shape)
    assert mine.has_rsample == theirs.has_rsample
    draws = mine.sample((4,))
    assert (to_torch(draws).dtype, draws.shape) == ((x := theirs.sample((4,))).dtype, x.shape)
    assert not draws.requires_grad
    levels = tt.tensor([0.1, 0.6, 0.95], dtype=tt.float64)
    asks = [("log_prob", draws), ("log_prob", draws[0]), ("cdf", draws), ("icdf", levels)]
    members = "entropy enumerate_support mean mode variance stddev probs logits scale_tril"
    for member, *args in [*asks, *zip([*members.split(), "covariance_matrix", "precision_matrix"])]:
        try:
            expected = getattr(theirs, member)
            expected = expected(*map(to_torch, args)) if callable(expected) else expected
            expected = with_gradients(torch, expected, their_leaves)
        except (NotImplementedError, AttributeError):
            continue
        found = getattr(mine, member)
        found = with_gradients(tt, found(*args) if callable(found) else found, my_leaves)
        assert_same(found, expected, msg=lambda text, member=member: f"{member}: {text}")


@each_case
def test_an_expanded_float32_distribution_is_the_same(name):
    small, _ = made(tt, name, dtype="float32")
    large = small.expand((2, *small.batch_shape))
    draws = large.sample((3,))
    assert draws.shape == (3, 2, *small.batch_shape, *small.event_shape)
    assert_same([large.log_prob(draws)], [to_torch(small.log_prob(draws).detach())])
    assert small.sample((0,)).shape == (0, *draws.shape[2:])


@pytest.mark.parametrize("name", [name for name in CASES if CASES[name][1]])
def test_densities_and_draws_are_scipys(name):
    tt.manual_seed(1)
    mine, oracle = made(tt, name)[0], CASES[name][1](*map(np.array, PARAMETERS))
    draws = mine.sample((2000,))
    x = draws.numpy()
    is_discrete = mine.support.is_discrete
    expected = oracle.logpmf(x) if is_discrete else oracle.logpdf(x)
    np.testing.assert_allclose(mine.log_prob(draws).detach().numpy(), expected, 1e-9, 1e-12)
    levels = oracle.cdf(x)
    if is_discrete:
        levels -= np.random.default_rng(0).random(x.shape) * oracle.pmf(x)
    assert stats.kstest(levels.ravel(), "uniform").pvalue > 1e-3


@pytest.mark.parametrize(
    "name",
    "Normal Laplace Gumbel Uniform Exponential Gamma Beta Dirichlet HalfNormal LogNormal Weibull"
    " covariance precision factor LowRank Independent Multinomial OneHot Mixture".split(),
)
def test_draws_have_the_moments_and_their_gradients(name):
    tt.manual_seed(2)
    (mine, my_leaves), (theirs, their_leaves) = made(tt, name), made(torch, name)
    batches = []
    for _ in range(20):
        mine, my_leaves = made(tt, name)
        is_smooth = mine.has_rsample and not mine.support.is_discrete
        draws = (mine.rsample if is_smooth else mine.sample)((1000,))
        moments = tt.stack([draws.mean(0), draws.square().mean(0)])
        grads = tt.autograd.grad(moments.sum(), my_leaves, allow_unused=True) if is_smooth else ()
        batches.append([moments.detach(), *(g for g in grads if g is not None)])
    moments = torch.stack([theirs.mean, theirs.variance + theirs.mean**2])
    grads = torch.autograd.grad(moments.sum(), their_leaves, allow_unused=True) if is_smooth else ()
    expected = [moments, *(g for g in grads if g is not None)]
    for estimates, wanted in zip(zip(*batches, strict=True), expected, strict=True):
        found = to_torch(tt.stack(estimates))
        assert ((found.mean(0) - wanted).abs() <= 5 * found.std(0) / math.sqrt(20) + 1e-9).all()


def test_tiny_concentrations_give_corners():
    tt.manual_seed(0)
    dirichlet = D.Dirichlet(tt.full((3,), 1e-3))
    draws = dirichlet.sample((500,))
    assert draws.amax(-1).mean() > 0.99
    assert dirichlet.log_prob(draws).isfinite().all()


def test_every_divergence_is_pytorchs():
    compared = set()
    for first, second in itertools.product(CASES, repeat=2):
        results = []
        for T in (tt, torch):
            (p, leaves), (q, others) = made(T, first, 0.9), made(T, second)
            try:
                results.append(
                    with_gradients(T, T.distributions.kl_divergence(p, q), leaves + others)
                )
            except NotImplementedError:
                assert T is torch or first != second or first.startswith(NO_FORMULA)
                break
        if len(results) == 2:
            assert_same(*results, msg=lambda text, pair=(first, second): f"{pair}: {text}")
            compared.add((first, second))
    assert len(compared) > 75


NO_FORMULA = ("StudentT", "F", "Neg", "Multinomial", "Relaxed", "Mixture", "Transformed", "Weibull")


def test_ruled_out_categories():
    masked = D.Categorical(logits=(logits := tt.tensor([0.0, 0.0, -math.inf], requires_grad=True)))
    even = D.Categorical(tt.ones(3))
    assert masked.entropy().item() == pytest.approx(math.log(2))
    assert D.kl_divergence(even, masked).item() == math.inf
    (divergence := D.kl_divergence(masked, even)).backward()
    assert divergence.item() == pytest.approx(math.log(1.5))
    assert logits.grad.tolist() == pytest.approx([0, 0, 0], abs=1e-6)


TRANSFORMS = [
    *(
        lambda D, name=name: getattr(D, f"{name}Transform")()
        for name in "Exp Sigmoid Softplus Tanh Softmax StickBreaking LowerCholesky Abs".split()
    ),
    lambda D: D.PositiveDefiniteTransform(),
    lambda D: D.PowerTransform(-2.0).inv,
    lambda D: D.AffineTransform(1.0, -2.0, event_dim=1),
    lambda D: D.CumulativeDistributionTransform(D.Laplace(*D.utils.broadcast_all(0.5, 2.0))),
    lambda D: D.IndependentTransform(D.ExpTransform(), 2),
    lambda D: D.ComposeTransform([D.ExpTransform(), D.StickBreakingTransform()], cache_size=1),
    lambda D: D.CatTransform([D.ExpTransform(), D.TanhTransform()], -1, [2, 1]),
    lambda D: D.StackTransform([D.ExpTransform(), D.TanhTransform()]),
    lambda D: D.biject_to(D.constraints.interval(-1.0, 3.0)),
    lambda D: D.biject_to(D.constraints.less_than(2.0)),
    lambda D: D.transform_to(D.constraints.independent(D.constraints.positive, 1)),
]


@pytest.mark.parametrize("make", TRANSFORMS)
def test_transforms_are_pytorchs(make):
    seen = []
    for T in (tt, torch):
        transform = make(T.distributions)
        x = T.tensor(np.random.default_rng(0).uniform(0.2, 1.5, (2, 3, 3)).astype("float32"))
        y = transform(x)
        assert transform.forward_shape(x.shape) == y.shape
        assert transform.codomain.check(y).all()
        seen.append([y, transform.inv(y + 0)])
        seen[-1] += [transform.log_abs_det_jacobian(x, y)] if transform.bijective else []
    assert_same(*seen, rtol=1e-4, atol=1e-5)


def test_a_cached_transform_inverts_a_saturated_draw():
    squashed = D.TransformedDistribution(D.Normal(30.0, 1.0), D.TanhTransform(cache_size=1))
    draw = squashed.sample()
    assert draw.item() == 1
    assert squashed.log_prob(draw).isfinite()


@pytest.mark.parametrize(
    ("call", "error", "words"),
    [
        (lambda: D.Normal(0.0, tt.tensor([1.0, -2.0])), ValueError, "'scale'.*-2.0"),
        (lambda: D.Normal(math.nan, 1.0), ValueError, "'loc'.*nan"),
        (lambda: D.Normal([0.0], 1.0), ValueError, "not list"),
        (lambda: D.Uniform(2.0, 1.0), ValueError, "'low'"),
        (lambda: D.Bernoulli(), ValueError, "either"),
        (lambda: D.Geometric(0.0), ValueError, "'probs'"),
        (lambda: D.Categorical(tt.tensor([2.0, -1.0])), ValueError, "Simplex"),
        (lambda: D.Categorical(tt.ones(2)).log_prob(tt.tensor(2)), ValueError, "invalid value 2"),
        (lambda: D.Poisson(1.0).log_prob(tt.tensor(0.5)), ValueError, "0.5"),
        (lambda: D.Normal(tt.zeros(3), 1.0).log_prob(tt.zeros(2)), tt.ShapeError, r"\(3,\)"),
        (lambda: D.Dirichlet(tt.ones(3)).log_prob(tt.ones(1)), tt.ShapeError, "event shape"),
        (lambda: D.MultivariateNormal(tt.zeros(2), -tt.eye(2)), ValueError, "PositiveDefinite"),
        (lambda: D.MultivariateNormal(tt.zeros(2), tt.eye(3)), tt.ShapeError, "does not fit"),
        (lambda: D.Independent(D.Normal(0.0, 1.0), 1), tt.ShapeError, "batch shape"),
    ],
)
def test_bad_arguments(call, error, words):
    with pytest.raises(error, match=words):
        call()


def test_validation_can_be_turned_off(monkeypatch):
    assert D.Uniform(0.0, 1.0, validate_args=False).log_prob(tt.tensor(2.0)).item() == -math.inf
    monkeypatch.setattr(D.Distribution, "_validate_args", True)
    D.Distribution.set_default_validate_args(False)
    assert D.Normal(0.0, -1.0).entropy().isnan()


def test_draws_keep_the_names_of_dims():
    x = tt.ones(2, 3, names=("batch", "action"))
    for distribution, names in (D.Normal(x, 1.0), x.names), (D.Categorical(x), ("batch",)):
        draws = distribution.sample((4,))
        assert draws.names == distribution.log_prob(draws).names == (None, *names)


def test_a_users_exponential_family_and_formula():
    class Waiting(D.ExponentialFamily):
        _mean_carrier_measure = 0

        def __init__(self, rate):
            self.rate = rate
            super().__init__(rate.shape)

        _natural_params = property(lambda self: (-self.rate,))

        def _log_normalizer(self, x):
            return -(-x).log()

    a, b = tt.tensor([0.5, 2.0], requires_grad=True), tt.tensor([1.0, 3.0])
    results = [
        with_gradients(tt, kind(a).entropy() + D.kl_divergence(kind(a), kind(b)), [a])
        for kind in (Waiting, D.Exponential)
    ]
    assert_same(results[0], [to_torch(each.detach()) for each in results[1]])
    D.register_kl(Waiting, Waiting)(lambda p, q: p.rate)
    assert D.kl_divergence(Waiting(a), Waiting(b)) is a


def test_each_class_is_at_pytorchs_path():
    for name, theirs in vars(torch.distributions).items():
        if isinstance(theirs, type) and hasattr(D, name):
            module = importlib.import_module(theirs.__module__.replace("torch", "typedtensor"))
            assert getattr(module, name) is getattr(D, name)
