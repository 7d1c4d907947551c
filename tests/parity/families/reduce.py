import torch

from parity.spec import Difference, Sample, neither_is_finite, spec


def has_infinity(sample):
    return any(tensor.isinf().any() for tensor in sample.tensors())


def has_nan(sample):
    return any(tensor.isnan().any() for tensor in sample.tensors())


INFINITE = Difference("Infinity or NaN", has_infinity, neither_is_finite)
spec("var_mean", "std_mean", "trapezoid", "prod", differences=[INFINITE])


def logcumsumexp(input, dim):
    """PyTorch's own second derivative is NaN wherever the incoming gradient is zero."""
    found = torch.logcumsumexp(input, dim)
    if input.dtype != torch.float64 or input.ndim == 0 or input.numel() == 0:
        return found
    prefixes = [input.narrow(dim, 0, i + 1) for i in range(input.shape[dim])]
    return torch.stack([prefix.logsumexp(dim) for prefix in prefixes], dim)


spec("logcumsumexp", oracle=logcumsumexp)


def without_promotion(sample):
    """PyTorch would widen a half-precision covariance to its float32 weights."""
    dtype, weights = sample.args[0].dtype, sample.kwargs.get("aweights")
    if weights is None or dtype not in (torch.float16, torch.bfloat16):
        return sample
    return Sample(*sample.args, **sample.kwargs | {"aweights": weights.detach().to(dtype)})


spec("cov", adapt=without_promotion)


FEWER_DTYPES = "Fewer dtypes in rare layers"
NOT_FLOAT = Difference(FEWER_DTYPES, lambda sample: not sample.args[0].is_floating_point())
spec(
    "sum_to_size",
    differences=[
        Difference(
            FEWER_DTYPES, lambda s: not (s.args[0].is_floating_point() or s.args[0].is_complex())
        )
    ],
)
