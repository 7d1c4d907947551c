"""Probability distributions, with batch and event shapes that the checker follows."""

from typedtensor import _aliases
from typedtensor.distributions import constraints as constraints
from typedtensor.distributions import kl as kl
from typedtensor.distributions import transforms as transforms
from typedtensor.distributions import utils as utils
from typedtensor.distributions._combined import Independent as Independent
from typedtensor.distributions._combined import MixtureSameFamily as MixtureSameFamily
from typedtensor.distributions._combined import TransformedDistribution as TransformedDistribution
from typedtensor.distributions._discrete import Bernoulli as Bernoulli
from typedtensor.distributions._discrete import Binomial as Binomial
from typedtensor.distributions._discrete import Categorical as Categorical
from typedtensor.distributions._discrete import ExpRelaxedCategorical as ExpRelaxedCategorical
from typedtensor.distributions._discrete import Geometric as Geometric
from typedtensor.distributions._discrete import LogitRelaxedBernoulli as LogitRelaxedBernoulli
from typedtensor.distributions._discrete import Multinomial as Multinomial
from typedtensor.distributions._discrete import NegativeBinomial as NegativeBinomial
from typedtensor.distributions._discrete import OneHotCategorical as OneHotCategorical
from typedtensor.distributions._discrete import (
    OneHotCategoricalStraightThrough as OneHotCategoricalStraightThrough,
)
from typedtensor.distributions._discrete import Poisson as Poisson
from typedtensor.distributions._location_scale import Cauchy as Cauchy
from typedtensor.distributions._location_scale import Gumbel as Gumbel
from typedtensor.distributions._location_scale import Laplace as Laplace
from typedtensor.distributions._location_scale import Normal as Normal
from typedtensor.distributions._location_scale import StudentT as StudentT
from typedtensor.distributions._location_scale import Uniform as Uniform
from typedtensor.distributions._multivariate import (
    LowRankMultivariateNormal as LowRankMultivariateNormal,
)
from typedtensor.distributions._multivariate import MultivariateNormal as MultivariateNormal
from typedtensor.distributions._positive import Beta as Beta
from typedtensor.distributions._positive import Chi2 as Chi2
from typedtensor.distributions._positive import Dirichlet as Dirichlet
from typedtensor.distributions._positive import Exponential as Exponential
from typedtensor.distributions._positive import FisherSnedecor as FisherSnedecor
from typedtensor.distributions._positive import Gamma as Gamma
from typedtensor.distributions._transformed import HalfCauchy as HalfCauchy
from typedtensor.distributions._transformed import HalfNormal as HalfNormal
from typedtensor.distributions._transformed import InverseGamma as InverseGamma
from typedtensor.distributions._transformed import LogisticNormal as LogisticNormal
from typedtensor.distributions._transformed import LogNormal as LogNormal
from typedtensor.distributions._transformed import Pareto as Pareto
from typedtensor.distributions._transformed import RelaxedBernoulli as RelaxedBernoulli
from typedtensor.distributions._transformed import (
    RelaxedOneHotCategorical as RelaxedOneHotCategorical,
)
from typedtensor.distributions._transformed import Weibull as Weibull
from typedtensor.distributions.constraint_registry import biject_to as biject_to
from typedtensor.distributions.constraint_registry import transform_to as transform_to
from typedtensor.distributions.distribution import Distribution as Distribution
from typedtensor.distributions.distribution import ExponentialFamily as ExponentialFamily
from typedtensor.distributions.kl import kl_divergence as kl_divergence
from typedtensor.distributions.kl import register_kl as register_kl
from typedtensor.distributions.transforms import AbsTransform as AbsTransform
from typedtensor.distributions.transforms import AffineTransform as AffineTransform
from typedtensor.distributions.transforms import CatTransform as CatTransform
from typedtensor.distributions.transforms import ComposeTransform as ComposeTransform
from typedtensor.distributions.transforms import (
    CumulativeDistributionTransform as CumulativeDistributionTransform,
)
from typedtensor.distributions.transforms import ExpTransform as ExpTransform
from typedtensor.distributions.transforms import IndependentTransform as IndependentTransform
from typedtensor.distributions.transforms import LowerCholeskyTransform as LowerCholeskyTransform
from typedtensor.distributions.transforms import (
    PositiveDefiniteTransform as PositiveDefiniteTransform,
)
from typedtensor.distributions.transforms import PowerTransform as PowerTransform
from typedtensor.distributions.transforms import ReshapeTransform as ReshapeTransform
from typedtensor.distributions.transforms import SigmoidTransform as SigmoidTransform
from typedtensor.distributions.transforms import SoftmaxTransform as SoftmaxTransform
from typedtensor.distributions.transforms import SoftplusTransform as SoftplusTransform
from typedtensor.distributions.transforms import StackTransform as StackTransform
from typedtensor.distributions.transforms import StickBreakingTransform as StickBreakingTransform
from typedtensor.distributions.transforms import TanhTransform as TanhTransform
from typedtensor.distributions.transforms import Transform as Transform
from typedtensor.distributions.transforms import identity_transform as identity_transform

# PyTorch has a module for each distribution, and programs import from those.
_aliases.add_submodules(
    __name__,
    {
        "bernoulli": "Bernoulli",
        "beta": "Beta",
        "binomial": "Binomial",
        "categorical": "Categorical",
        "cauchy": "Cauchy",
        "chi2": "Chi2",
        "dirichlet": "Dirichlet",
        "exp_family": "ExponentialFamily",
        "exponential": "Exponential",
        "fishersnedecor": "FisherSnedecor",
        "gamma": "Gamma",
        "geometric": "Geometric",
        "gumbel": "Gumbel",
        "half_cauchy": "HalfCauchy",
        "half_normal": "HalfNormal",
        "independent": "Independent",
        "inverse_gamma": "InverseGamma",
        "laplace": "Laplace",
        "log_normal": "LogNormal",
        "logistic_normal": "LogisticNormal",
        "lowrank_multivariate_normal": "LowRankMultivariateNormal",
        "mixture_same_family": "MixtureSameFamily",
        "multinomial": "Multinomial",
        "multivariate_normal": "MultivariateNormal",
        "negative_binomial": "NegativeBinomial",
        "normal": "Normal",
        "one_hot_categorical": "OneHotCategorical OneHotCategoricalStraightThrough",
        "pareto": "Pareto",
        "poisson": "Poisson",
        "relaxed_bernoulli": "LogitRelaxedBernoulli RelaxedBernoulli",
        "relaxed_categorical": "ExpRelaxedCategorical RelaxedOneHotCategorical",
        "studentT": "StudentT",
        "transformed_distribution": "TransformedDistribution",
        "uniform": "Uniform",
        "weibull": "Weibull",
    },
)
