"""Samplers. Each takes `generator=`; without one it uses the stream that `manual_seed` seeds.

A value depends on the seed, on how many calls came before and on its row-major position alone.
"""

from ..declare import NO_GRADIENT, Composite, Elementwise, Kernel, no_derivative, operation
from ..kinds import FLOATING, INEXACT, ORDERED, REAL, AnyDType, Generator, Ints, Operand, Tensor


def drawn(distribution: str) -> Kernel:
    return Kernel(f"sample(result, {distribution}, generator)")


def overwritten(distribution: str) -> Kernel:
    return Kernel(drawn(distribution).call, first="overwritten")


def drawn_for_each(law: str, first: str, second: str = "Tensor()") -> Kernel:
    return Kernel(f"sample_each(result, ElementLaw::{law}, {first}, {second}, generator)")


UNIFORM = drawn("uniform_between(0, 1, result.dtype())")
NORMAL = drawn("normal_with(0, 1, result.dtype())")
BELOW = drawn("integers_between(0, high, result.dtype())")
BETWEEN = drawn("integers_between(low, high, result.dtype())")
ZERO = "zeros_of(input_type)"
INT64_UNLESS_ASKED = "dtype.value_or(DType::Int64)"
INPUTS_UNLESS_ASKED = "dtype ? DTypes(*dtype) : input_type.dtype"


@operation(UNIFORM, dtypes=INEXACT, shape="sized(size)", constructor=True)
def rand(*size: Ints, generator: Generator | None = None) -> Tensor:
    """Uniform on [0, 1).

    >>> 0 <= tt.rand(()).item() < 1
    True
    """


@operation(NORMAL, dtypes=INEXACT, shape="sized(size)", constructor=True)
def randn(*size: Ints, generator: Generator | None = None) -> Tensor:
    """Normal, with mean 0 and variance 1.

    >>> tt.randn(8, 64, names=("batch", "feature")).shape
    (8, 64)
    """


@operation(
    BELOW,
    dtypes=ORDERED,
    shape="sized(size)",
    dtype="DType::Int64",
    check=f"require_integer_range(0, high, {INT64_UNLESS_ASKED})",
    constructor=True,
)
def randint(high: int, size: Ints, *, generator: Generator | None = None) -> Tensor:
    """Integers from `low`, by default 0, up to but not including `high`.

    >>> tt.randint(3, 4, (2,)).tolist()
    [3, 3]
    """


@operation(
    BETWEEN,
    dtypes=ORDERED,
    shape="sized(size)",
    dtype="DType::Int64",
    check=f"require_integer_range(low, high, {INT64_UNLESS_ASKED})",
    name="randint",
    constructor=True,
)
def randint_between(
    low: int, high: int, size: Ints, *, generator: Generator | None = None
) -> Tensor: ...


@operation(
    Composite("random_order(result_type, generator)"),
    dtypes=REAL,
    shape=f"permutation_of(n, {INT64_UNLESS_ASKED})",
    dtype="DType::Int64",
    constructor=True,
)
def randperm(n: int, *, generator: Generator | None = None) -> Tensor:
    """The integers below `n`, in random order.

    >>> sorted(tt.randperm(4).tolist())
    [0, 1, 2, 3]
    """


@operation(
    Kernel("shuffle_indices(result, generator)"),
    shape="sized({n})",
    dtype="DType::Int64",
    device="Device::Cpu",
)
def _shuffled_indices(n: int, generator: Generator) -> Tensor: ...


@operation(UNIFORM, dtypes=INEXACT, constructor=True, method=False)
def rand_like(input: Tensor, *, generator: Generator | None = None) -> Tensor:
    """As `rand`, with the shape, names, dtype and device of `input`.

    >>> tt.rand_like(tt.zeros(2, names=("batch",))).names
    ('batch',)
    """


@operation(NORMAL, dtypes=INEXACT, constructor=True, method=False)
def randn_like(input: Tensor, *, generator: Generator | None = None) -> Tensor:
    """As `randn`, with the shape, names, dtype and device of `input`.

    >>> tt.randn_like(tt.zeros(2, 3)).shape
    (2, 3)
    """


@operation(
    BELOW,
    dtypes=ORDERED,
    check=f"require_integer_range(0, high, {INPUTS_UNLESS_ASKED})",
    constructor=True,
    method=False,
)
def randint_like(input: Tensor, high: int, *, generator: Generator | None = None) -> Tensor:
    """As `randint`, with the shape, names, dtype and device of `input`.

    >>> tt.randint_like(tt.zeros(2), 3, 4).tolist()
    [3.0, 3.0]
    """


@operation(
    BETWEEN,
    dtypes=ORDERED,
    check=f"require_integer_range(low, high, {INPUTS_UNLESS_ASKED})",
    name="randint_like",
    constructor=True,
    method=False,
)
def randint_like_between(
    input: Tensor, low: int, high: int, *, generator: Generator | None = None
) -> Tensor: ...


@operation(
    overwritten("uniform_between(from_, to, result.dtype())"),
    dtypes=INEXACT,
    check="require_interval(from_, to, input_type.dtype)",
    gradient=ZERO,
)
def uniform_(
    input: Tensor, from_: float = 0, to: float = 1, *, generator: Generator | None = None
) -> Tensor:
    """Fills the tensor uniformly from [from_, to).

    >>> 2 <= tt.empty(()).uniform_(2, 3).item() < 3
    True
    """


@operation(
    overwritten("normal_with(mean, std, result.dtype())"),
    dtypes=INEXACT,
    check="require_deviation(std)",
    gradient=ZERO,
)
def normal_(
    input: Tensor, mean: float = 0, std: float = 1, *, generator: Generator | None = None
) -> Tensor:
    """Fills the tensor from a normal distribution.

    >>> round(tt.empty(()).normal_(5, 0.01).item())
    5
    """


@operation(
    overwritten("log_normal_with(mean, std)"),
    dtypes=FLOATING,
    check='require_positive_number(std, "std")',
    gradient=ZERO,
)
def log_normal_(
    input: Tensor, mean: float = 1, std: float = 2, *, generator: Generator | None = None
) -> Tensor:
    """Fills the tensor with numbers whose logarithm is normal with this mean and deviation.

    >>> round(tt.empty(()).log_normal_(0, 0.01).item())
    1
    """


@operation(
    overwritten("exponential_with(lambd)"),
    dtypes=FLOATING,
    check='require_positive_number(lambd, "lambd")',
    gradient=ZERO,
)
def exponential_(input: Tensor, lambd: float = 1, *, generator: Generator | None = None) -> Tensor:
    """Fills the tensor from the exponential distribution with rate `lambd`.

    >>> tt.empty(()).exponential_().item() > 0
    True
    """


@operation(
    overwritten("cauchy_with(median, sigma)"),
    dtypes=FLOATING,
    check='require_positive_number(sigma, "sigma")',
    gradient=ZERO,
)
def cauchy_(
    input: Tensor, median: float = 0, sigma: float = 1, *, generator: Generator | None = None
) -> Tensor:
    """Fills the tensor from a Cauchy distribution.

    >>> round(tt.empty(()).cauchy_(5, 1e-20).item())
    5
    """


@operation(
    overwritten("geometric_with(p)"),
    dtypes=REAL,
    check="require(p > 0 && p < 1, ErrorKind::Value, \"'p' must be above 0 and below 1, not \", p)",
    gradient=ZERO,
)
def geometric_(input: Tensor, p: float, *, generator: Generator | None = None) -> Tensor:
    """Fills the tensor with the number of trials up to the first success, whose chance is `p`.

    >>> tt.empty(()).geometric_(0.5).item() >= 1
    True
    """


@operation(
    overwritten("integers_between(0, to, result.dtype())"),
    dtypes=ORDERED,
    check="require_integer_range(0, to, input_type.dtype)",
    gradient=ZERO,
)
def random_(input: Tensor, to: int | None = None, *, generator: Generator | None = None) -> Tensor:
    """Fills the tensor with integers from `from_`, by default 0, up to but not including `to`.
    With no `to`, they reach as far as the dtype holds every integer.

    >>> tt.empty(2).random_(3, 4).tolist()
    [3.0, 3.0]
    """


@operation(
    overwritten("integers_between(from_, to, result.dtype())"),
    dtypes=ORDERED,
    check="require_integer_range(from_, to, input_type.dtype)",
    gradient=ZERO,
    name="random_",
)
def random_between_(
    input: Tensor, from_: int, to: int | None, *, generator: Generator | None = None
) -> Tensor: ...


@operation(drawn_for_each("Bernoulli", "input"), dtypes=FLOATING, gradient=ZERO)
def bernoulli(input: Tensor, *, generator: Generator | None = None) -> Tensor:
    """1 with the probability that each element gives, or with `p`, and otherwise 0.

    >>> tt.bernoulli(tt.tensor([0.0, 1.0])).tolist()
    [0.0, 1.0]
    """


@operation(
    drawn("bernoulli_with(p)"),
    dtypes=ORDERED,
    check='require_chance(p, "p")',
    gradient=ZERO,
    name="bernoulli",
)
def bernoulli_by_number(
    input: Tensor, p: float, *, generator: Generator | None = None
) -> Tensor: ...


@operation(
    Kernel(drawn_for_each("Bernoulli", "p").call, first="overwritten"),
    dtypes=ORDERED,
    shape="broadcast_into(input, p)",
    check='accepted_dtype(p_type.dtype, kFloating, "p")',
    gradient=ZERO,
)
def bernoulli_(input: Tensor, p: AnyDType, *, generator: Generator | None = None) -> Tensor:
    """Fills the tensor with 1 at probability `p`, a number or a tensor, and otherwise with 0.

    >>> tt.empty(2).bernoulli_(1.0).tolist()
    [1.0, 1.0]
    """


@operation(
    overwritten("bernoulli_with(p)"),
    dtypes=ORDERED,
    check='require_chance(p, "p")',
    gradient=ZERO,
    name="bernoulli_",
)
def bernoulli_fill_(
    input: Tensor, p: float = 0.5, *, generator: Generator | None = None
) -> Tensor: ...


@operation(drawn_for_each("Poisson", "input"), dtypes=FLOATING, gradient=ZERO, method=False)
def poisson(input: Tensor, generator: Generator | None = None) -> Tensor:
    """A Poisson count for each rate.

    >>> tt.poisson(tt.zeros(2)).tolist()
    [0.0, 0.0]
    """


@operation(
    drawn_for_each("Binomial", "count", "prob"),
    dtypes=FLOATING,
    gradient=no_derivative("binomial", "count, prob"),
    method=False,
)
def binomial(count: Tensor, prob: Tensor, generator: Generator | None = None) -> Tensor:
    """The successes in `count` trials, each of probability `prob`.

    >>> tt.binomial(tt.tensor([5.0, 5.0]), tt.tensor([0.0, 1.0])).tolist()
    [0.0, 5.0]
    """


@operation(
    drawn_for_each("Gamma", "input"),
    dtypes=FLOATING,
    gradient="grad * gamma_slope(input, result)",
    saves="input, result",
    method=False,
)
def standard_gamma(input: Tensor, generator: Generator | None = None) -> Tensor:
    """A draw from Gamma(alpha, 1) for each alpha. The gradient is that of its quantile, and as in
    PyTorch has no derivative of its own.

    >>> tt.standard_gamma(tt.tensor(0.5)).item() > 0
    True
    """


@operation(
    Elementwise("gamma_draw_slope(alpha, draw)", vectorised=False),
    dtypes=FLOATING,
    gradient={"alpha, draw": "refuse_gamma_curvature()"},
    inplace=False,
)
def _gamma_slope(alpha: Tensor, draw: Tensor) -> Tensor: ...


@operation(drawn_for_each("LogGamma", "input"), dtypes=FLOATING)
def _log_gamma_draws(input: Tensor, generator: Generator) -> Tensor: ...


@operation(
    Composite("converted(softmax(log_gamma_draws(to_float64(input), generator), -1), result_type)"),
    dtypes=FLOATING,
    gradient=no_derivative("dirichlet"),
    check='require_least_rank(input, 1, "input")',
    method=False,
)
def dirichlet(input: Tensor, generator: Generator | None = None) -> Tensor:
    """Shares that sum to 1 along the last dim, from the Dirichlet distribution of those alphas.

    >>> round(tt.dirichlet(tt.tensor([0.5, 2.0, 3.0])).sum().item(), 4)
    1.0
    """


@operation(
    Composite("categories_drawn(input, num_samples, replacement, generator)"),
    dtypes=FLOATING,
    shape="drawn_categories(input, num_samples, replacement)",
    dtype="DType::Int64",
    gradient=NO_GRADIENT,
)
def multinomial(
    input: Tensor,
    num_samples: int,
    replacement: bool = False,
    *,
    generator: Generator | None = None,
) -> Tensor:
    """Indices drawn in proportion to the weights of each row, which need not sum to 1.

    >>> tt.multinomial(tt.tensor([0.0, 5.0, 0.0]), 2, replacement=True).tolist()
    [1, 1]
    """


@operation(
    Composite("normal_draws(mean, std, result_type, generator)"),
    dtypes=FLOATING,
    gradient={"mean": "zeros_like(grad)", "std": "zeros_like(grad)"},
    method=False,
)
def normal(mean: Operand, std: Operand = 1.0, *, generator: Generator | None = None) -> Tensor:
    """A normal draw for each mean and deviation. Its gradient is zero: for one that follows them,
    write `mean + std * randn(...)`.

    >>> tt.normal(tt.tensor([1.0, 2.0]), 0.0).tolist(), tt.normal(0, 1, (2, 3)).shape
    ([1.0, 2.0], (2, 3))
    """


@operation(
    drawn("normal_with(mean, std, result.dtype())"),
    dtypes=INEXACT,
    shape="sized(size)",
    check="require_deviation(std)",
    name="normal",
    constructor=True,
)
def normal_of_size(
    mean: float, std: float, size: Ints, *, generator: Generator | None = None
) -> Tensor: ...


@operation(drawn_for_each("Normal", "mean", "deviation"), dtypes=FLOATING)
def _normal_for_each(mean: Tensor, deviation: Tensor, generator: Generator) -> Tensor: ...
