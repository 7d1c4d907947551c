"""When a result counts as PyTorch's, and when a refusal is one that the type rules order."""

import enum

import torch

import typedtensor as tt
from parity.bridge import to_torch
from parity.spec import leaves_of

# `torch.testing.assert_close`'s own, but tighter for double precision.
TOLERANCES = {
    torch.float16: (1e-3, 1e-5),
    torch.bfloat16: (1.6e-2, 1e-5),
    torch.float32: (1.3e-6, 1e-5),
    torch.complex64: (1.3e-6, 1e-5),
    torch.float64: (1e-9, 1e-9),
    torch.complex128: (1e-9, 1e-9),
}


class Closeness(enum.Enum):
    """How near to PyTorch's an element must be."""

    IDENTICAL = enum.auto()
    ROUNDED_ONCE = enum.auto()
    ELEMENTWISE = enum.auto()
    SUMMED = enum.auto()


class Mismatch(AssertionError):
    pass


class TypeMismatch(Mismatch):
    pass


def require_same_type(ours, theirs, what):
    if not isinstance(theirs, torch.Tensor):
        if type(ours) is not type(theirs):
            raise TypeMismatch(f"{what} is {ours!r}, not {theirs!r}")
        return
    wanted = (tuple(theirs.shape), str(theirs.dtype).removeprefix("torch."))
    got = (ours.shape, ours.dtype.__name__) if isinstance(ours, tt.Tensor) else ours
    if got != wanted:
        raise TypeMismatch(f"{what} is {got}, not {wanted}")


def widened(tensor):
    return tensor.detach().to(torch.promote_types(tensor.dtype, torch.float64))


def largest_finite(tensor):
    return tensor.abs().nan_to_num(0, 0, 0).max().item()


def identical(ours, theirs):
    """By element. Zeros of opposite signs are not identical, and any two NaNs are."""
    if theirs.is_complex():
        return identical(ours.real, theirs.real) & identical(ours.imag, theirs.imag)
    same = (ours == theirs) & (ours.signbit() == theirs.signbit())
    return same | (ours.isnan() & theirs.isnan())


def rounded_once(ours, theirs, exact):
    """By element: equal to PyTorch's, or to the value that `exact()` rounds to."""
    near = torch.isclose(widened(ours), widened(theirs), 0, 0, equal_nan=True)
    if not near.all() and (truth := exact()) is not None:
        near |= ours == truth.to(ours.dtype)
    return near


def within_tolerance(ours, theirs, exact, summed):
    """By element: near PyTorch's, or near what `exact()` gives in double precision.

    A `summed` result may cancel, so its error is judged against its largest element. And we may be
    as far from the exact value as twice PyTorch's own worst error in that result.
    """
    dtype, ours, theirs = theirs.dtype, widened(ours), widened(theirs)
    rtol, atol = TOLERANCES[dtype]
    atol += summed * 2 * rtol * largest_finite(theirs)
    near = torch.isclose(ours, theirs, rtol, atol, equal_nan=True)
    if not near.all() and (truth := exact()) is not None and truth.shape == theirs.shape:
        truth = widened(truth)
        their_error = (theirs - truth).abs().nan_to_num(0, 0, 0)
        slack = 2 * (their_error.max() if summed else their_error)
        near |= (ours - truth).abs() <= atol + rtol * truth.abs().nan_to_num(0, 0, 0) + slack
        near |= torch.isclose(ours, widened(truth.to(dtype)), rtol, atol, equal_nan=True)
    return near


def require_same_values(ours, theirs, exact, what, closeness, set_aside=None):
    """Gives False if there were elements, and `set_aside(ours, theirs)` masked them all."""
    require_same_type(ours, theirs, what)
    if not isinstance(theirs, torch.Tensor):
        if ours != theirs and (ours == ours or theirs == theirs):
            raise Mismatch(f"{what} is {ours}, not {theirs}")
        return True
    got, theirs = to_torch(ours), theirs.detach().resolve_conj().resolve_neg()
    if closeness is not Closeness.IDENTICAL and torch.equal(got, theirs):
        return True
    if closeness is Closeness.IDENTICAL or theirs.dtype not in TOLERANCES:
        near = identical(got, theirs)
    elif closeness is Closeness.ROUNDED_ONCE:
        near = rounded_once(got, theirs, exact)
    else:
        near = within_tolerance(got, theirs, exact, closeness is Closeness.SUMMED)
    if near.all():
        return True
    aside = set_aside(got, theirs) if set_aside else torch.tensor(False)
    wrong = ~(near | aside.expand_as(near))
    if wrong.any():
        at = tuple(wrong.nonzero()[0].tolist())
        raise Mismatch(
            f"{what} differs in {wrong.sum()} of {wrong.numel()}; "
            f"at {at} it is {got[at].item()}, not {theirs[at].item()}"
        )
    return not aside.all()


def kind(value):
    """0 for bool, 1 for integer, 2 for float and 3 for complex."""
    if isinstance(value, torch.dtype):
        return 3 if value.is_complex else 2 if value.is_floating_point else int(value != torch.bool)
    return next(
        i for i, number in enumerate((bool, int, float, complex)) if isinstance(value, number)
    )


def is_promotion(error, sample, expected):
    """Whether we refused a call that only works in PyTorch by an implicit change of dtype."""
    if not isinstance(error, tt.DTypeError):
        return False
    dtypes = {tensor.dtype for tensor in sample.tensors()}
    if "dtypes differ" in str(error):
        return len(dtypes) > 1
    dtypes |= {leaf for leaf in sample.leaves() if isinstance(leaf, torch.dtype)}
    numbers = [leaf for leaf in sample.leaves() if isinstance(leaf, int | float | complex)]
    if "does not fit" in str(error):
        return any(kind(number) > kind(dtype) for number in numbers for dtype in dtypes)
    if "out of range" in str(error):
        limits = [torch.iinfo(dtype) for dtype in dtypes if kind(dtype) == 1]
        return any(not i.min <= n <= i.max for i in limits for n in numbers if kind(n) == 1)
    # Such as the sine of integers, or the power of bools.
    results = [kind(leaf.dtype) for leaf in leaves_of(expected) if isinstance(leaf, torch.Tensor)]
    given = [kind(tensor.dtype) for tensor in sample.tensors()]
    return (
        bool(given and results)
        and min(given) < 2
        and results[0] > min(given)
        and (given[0] < results[0] or len(set(given)) > 1)
    )
