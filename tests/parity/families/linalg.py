import torch

from declarations import OPERATIONS
from parity.spec import Difference, Sample, spec, theirs_is_nan

LAPACK = (torch.float32, torch.float64, torch.complex64, torch.complex128)


def not_finite(sample):
    return not all(tensor.isfinite().all() for tensor in sample.tensors())


def of_spoiled_matrices(sample, ours, theirs):
    """Whatever comes from a matrix that is not finite. The rest of its batch is still compared."""
    first, *others = sample.tensors()
    batch = first.shape[:-2]
    if not batch or theirs.shape[: len(batch)] != batch:
        return torch.tensor(True)
    spoiled = ~first.isfinite().flatten(len(batch)).all(-1)
    for other in others:
        is_batched = other.shape[: len(batch)] == batch and other.ndim > len(batch)
        finite = other.isfinite()
        spoiled |= ~(finite.flatten(len(batch)).all(-1) if is_batched else finite.all())
    return spoiled.reshape(*batch, *[1] * (theirs.ndim - len(batch)))


# We may also refuse such a matrix.
NOT_FINITE = [
    Difference("Matrices that are not finite", not_finite),
    Difference("Matrices that are not finite", not_finite, of_spoiled_matrices),
]


def phases(vectors):
    """Of each column's largest element."""
    if not vectors.numel():
        return vectors.new_ones((*vectors.shape[:-2], 1, vectors.shape[-1]))
    largest = vectors.gather(-2, vectors.abs().argmax(-2, keepdim=True))
    return largest.sgn()


def unique_eigh(library, values, vectors):
    return values, vectors * phases(vectors).conj()


def eigenvalue_order(values):
    return (values.real + 0.37 * values.imag).argsort(-1)


def unique_eigvals(library, values):
    return [values.gather(-1, eigenvalue_order(values))]


def unique_eig(library, values, vectors):
    order = eigenvalue_order(values)
    ordered = vectors.gather(-1, order.unsqueeze(-2).expand_as(vectors))
    return unique_eigh(library, values.gather(-1, order), ordered)


def unique_svd(library, u, values, vh):
    """Drops any further vectors; ops/linalg/test_linalg.py checks that they complete a basis."""
    count = values.shape[-1]
    turns = phases(u[..., :count])
    return u[..., :count] * turns.conj(), values, vh[..., :count, :] * turns.mT


def dominant(make, *batch, n):
    """Far from singular."""
    matrices = make(*batch, n, n, low=-1, high=1).detach()
    return (matrices + 3 * n**0.5 * torch.eye(n).roll(1, 0)).requires_grad_()


def definite(make, *batch, n):
    root = dominant(make, *batch, n=n).detach()
    return (root @ root.mH).requires_grad_()


# Past the sizes up to which plain loops stand in for LAPACK.
LARGE = 35


def systems(make):
    yield Sample(dominant(make, 2, n=LARGE), make(2, LARGE))
    yield Sample(dominant(make, n=LARGE), make(2, LARGE, 3))
    yield Sample(dominant(make, 2, 1, n=LARGE), make(3, 2, LARGE), left=False)
    yield Sample(dominant(make, 3, n=3), make(3, 3))
    yield Sample(dominant(make, 2, n=3), make(3, 3))
    yield Sample(dominant(make, 2, n=3), make(4, 3), left=False)


def triangles(make):
    for upper in (False, True):
        for width in (1, 2):
            yield Sample(definite(make, 2, n=LARGE), make(LARGE, width), upper=upper)
            yield Sample(definite(make, n=LARGE), make(width, LARGE), upper=upper, left=False)


def packed_systems(make):
    factors, pivots = torch.linalg.lu_factor(dominant(make, 2, n=LARGE).detach())
    for adjoint in (False, True):
        yield Sample(factors.requires_grad_(), pivots, make(LARGE, 2), adjoint=adjoint)
        yield Sample(factors.contiguous(), pivots, make(1, LARGE), adjoint=adjoint, left=False)


def large_matrices(make):
    yield Sample(dominant(make, 2, n=LARGE)[:, :20].detach().requires_grad_())
    yield Sample(dominant(make, n=LARGE)[:, :20].detach().requires_grad_())


def large_square(make):
    yield Sample((dominant(make, 2, n=20) / 12).detach().requires_grad_())


def large_definite(make):
    for upper in (False, True):
        yield Sample(definite(make, 2, n=LARGE), upper=upper)


def condition_orders(make):
    for order in (1, -1, 2, -2, torch.inf, -torch.inf, "fro", "nuc"):
        yield Sample(dominant(make, 2, n=4), order)
    yield Sample(make(2, 5, 3))


def fits(make):
    for driver in (None, "gels", "gelsd", "gelss"):
        tall = dominant(make, 2, n=6)[..., :3].detach().requires_grad_()
        yield Sample(tall, make(2, 6), driver=driver)
        yield Sample(tall[0].detach(), make(6), driver=driver)


def exponents(make):
    for scale in (1e-3, 0.3, 4):
        yield Sample(make(2, 3, 3, low=-scale, high=scale))
    yield Sample(make(3, 1, 1, low=-2, high=2))


def tolerances(make):
    matrices = torch.diag_embed(torch.tensor([[4, 1, 0.1], [8, 3, 0.5]])).to(make().dtype)
    yield Sample(matrices, 0.2)
    yield Sample(matrices, atol=2.0)
    yield Sample(matrices, atol=0.3, rtol=0.05, hermitian=True)
    yield Sample(matrices, rtol=torch.tensor([0.3, 0.01]))


def product_of_reflectors(input, tau):
    """PyTorch's own derivatives invert each reflector, which loses digits."""
    found = torch.linalg.householder_product(input, tau)
    if not input.numel() or not tau.numel():
        return found
    identity = torch.eye(*input.shape[-2:], dtype=input.dtype)
    product, vectors = identity, input.tril(-1) + identity
    for i in reversed(range(tau.shape[-1])):
        vector = vectors[..., i, None]
        product = product - tau[..., i, None, None] * vector @ (vector.mH @ product)
    return product


def zero_in_double(sample):
    """Second derivatives are compared in double precision, and first ones in single too."""
    x = sample.args[0]
    return x.dtype in (torch.float64, torch.complex128) and not x.any()


def pivots_of_nothing(sample):
    factors, pivots = sample.args[:2]
    return not factors.numel() and pivots.shape[-1:] != (min(factors.shape[-2:]),)


FIELDS = {
    "eig": {"tested_in": "ops/linalg/test_linalg.py"},
    "linalg.cholesky": {"samples": large_definite},
    "linalg.cond": {"samples": condition_orders},
    "linalg.det": {"samples": large_square},
    "linalg.eig": {"unique": unique_eig},
    "linalg.eigh": {"unique": unique_eigh},
    "linalg.eigvals": {"unique": unique_eigvals},
    "linalg.householder_product": {"oracle": product_of_reflectors},
    "linalg.inv": {"samples": large_square},
    "linalg.lstsq": {"samples": fits},
    "linalg.lu": {"samples": large_matrices},
    "linalg.lu_solve": {"samples": packed_systems},
    "linalg.matrix_rank": {"samples": tolerances},
    "linalg.norm": {
        "differences": [
            *NOT_FINITE,
            Difference("Norms of zero", zero_in_double, theirs_is_nan, ["gradients"]),
        ]
    },
    "linalg.vector_norm": {"differences": []},
    "linalg.pinv": {"samples": tolerances},
    "linalg.qr": {"samples": large_matrices},
    "linalg.slogdet": {"samples": large_square},
    "linalg.solve": {"samples": systems},
    "linalg.solve_triangular": {"samples": triangles},
    "linalg.svd": {"unique": unique_svd},
    "lu_unpack": {"differences": [Difference("Products of empty tensors", pivots_of_nothing)]},
    "matrix_exp": {"samples": exponents},
}
NAMES = {
    f"{operation.declared.module}.{operation.name}".lstrip(".")
    for operation in OPERATIONS
    if operation.public and operation.family == "linalg"
}
for name in ("svd_lowrank", "pca_lowrank"):
    FIELDS[name] = {"tested_in": "ops/linalg/test_low_rank.py"}
for name in NAMES:
    spec(name, **{"dtypes": LAPACK, "differences": NOT_FINITE, **FIELDS.get(name, {})})
