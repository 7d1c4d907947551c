"""What the parity tests cannot show: reconstruction, failures, names and limits."""

import math
import subprocess
import sys
import threading

import numpy as np
import pytest
import scipy.linalg
import torch

import typedtensor as tt
from typedtensor import linalg

DTYPES = ["float32", "float64", "complex64", "complex128"]
each_dtype = pytest.mark.parametrize("dtype", DTYPES)
# Plain loops, LAPACK on our threads, and LAPACK on its own.
each_size = pytest.mark.parametrize("n", [1, 4, 20, 100])


def normal(*shape, dtype="float64"):
    real, imag = np.random.default_rng(sum(shape)).standard_normal((2, *shape))
    return (real + 1j * imag if "complex" in dtype else real).astype(dtype)


def adjoint(array):
    return array.conj().swapaxes(-1, -2)


def arrays(parts):
    return [part.numpy() for part in parts]


def assert_near(got, wanted):
    """Within the backward error of a stable algorithm."""
    bound = 20 * max(got.shape[-2:]) * np.finfo(got.dtype).eps * np.abs(wanted).max()
    assert np.abs(got - wanted).max() <= bound


def assert_orthonormal(columns):
    assert_near(adjoint(columns) @ columns, np.eye(columns.shape[-1]))


@each_dtype
@pytest.mark.parametrize(
    "shape", [(2, 5, 3), (2, 3, 5), (120, 70), (70, 120), (1, 7), (7, 1), (2, 300, 17), (70, 141)]
)
def test_rectangular_decompositions_rebuild_their_matrix(shape, dtype):
    a, k = normal(*shape, dtype=dtype), min(shape[-2:])
    for full in (False, True):
        u, s, vh = arrays(linalg.svd(tt.tensor(a), full))
        assert_near(u[..., :k] * s[..., None, :] @ vh[..., :k, :], a)
        q, r = arrays(linalg.qr(tt.tensor(a), "complete" if full else "reduced"))
        assert_near(q @ np.triu(r), a)
        for basis in (u, adjoint(vh), q):
            assert_orthonormal(basis)
    p, lower, upper = arrays(linalg.lu(tt.tensor(a)))
    assert_near(p @ np.tril(lower) @ np.triu(upper), a)


@each_dtype
@each_size
def test_square_decompositions_rebuild_their_matrix(n, dtype):
    a = normal(2, n, n, dtype=dtype)
    values, vectors = arrays(linalg.eig(tt.tensor(a)))
    assert_near(vectors * values[:, None], a @ vectors)
    definite = a @ adjoint(a) + np.eye(n, dtype=dtype)
    for upper, half in [(False, np.tril), (True, np.triu)]:
        spoiled = tt.tensor(np.where(half(np.ones((n, n))), definite, math.nan).astype(dtype))
        values, vectors = arrays(linalg.eigh(spoiled, "U" if upper else "L"))
        assert_near(vectors * values[:, None] @ adjoint(vectors), definite)
        assert_orthonormal(vectors)
        factor = linalg.cholesky(spoiled, upper=upper).numpy()
        assert_near(adjoint(factor) @ factor if upper else factor @ adjoint(factor), definite)


@each_dtype
@each_size
def test_solutions_satisfy_their_system(n, dtype):
    a, b = normal(2, n, n, dtype=dtype), normal(n, 3, dtype=dtype)
    indefinite = a + adjoint(a)
    packed = linalg.ldl_factor(tt.tensor(indefinite), hermitian=True)
    for matrix, x in [
        (a, linalg.solve(tt.tensor(a), tt.tensor(b)).numpy()),
        (a, linalg.lstsq(tt.tensor(a), tt.tensor(b), driver="gels").solution.numpy()),
        (indefinite, linalg.ldl_solve(*packed, tt.tensor(b), hermitian=True).numpy()),
    ]:
        size = np.abs(matrix) @ np.abs(x)
        assert_near(matrix @ x + size, b + size)


@each_dtype
@pytest.mark.parametrize("power", [-0.8, -0.4, 0.4, 0.8])
def test_spectra_follow_extreme_scales(power, dtype):
    a, scale = normal(5, 5, dtype=dtype), float(np.finfo(dtype).max) ** power
    for name in ("eigvals", "eigvalsh", "svdvals"):
        found = getattr(linalg, name)(tt.tensor(a * scale)).numpy() / scale
        assert_near(np.sort(np.abs(found)), np.sort(np.abs(getattr(np.linalg, name)(a))))


@each_dtype
@pytest.mark.parametrize("power", [-0.9, 0, 0.95])
@pytest.mark.parametrize("shape", [(400, 33), (33, 400)])
def test_singular_values_of_a_long_matrix_of_any_scale_and_rank(shape, power, dtype):
    a, scale = normal(*shape, dtype=dtype), float(np.finfo(dtype).max) ** power
    a[:2], a[:, :2] = 0, 0
    assert_near(linalg.svdvals(tt.tensor(a * scale)).numpy() / scale, scipy.linalg.svdvals(a))
    a[5, 5] = math.nan
    with pytest.raises(linalg.LinAlgError, match="holds NaN"):
        linalg.svd(tt.tensor(a))


def test_eig_in_real_numbers_packs_as_lapack_does():
    a = normal(6, 6)
    real, imag, _, packed, _ = scipy.linalg.lapack.dgeev(a)
    assert imag.any()
    values, vectors = arrays(tt.eig(tt.tensor(a), eigenvectors=True))
    assert_near(values, np.stack([real, imag], -1))
    assert_near(vectors, packed)
    ours, theirs = tt.tensor(a, requires_grad=True), torch.tensor(a, requires_grad=True)
    alone = ours.eig()
    assert alone.eigenvectors.shape == (0,)
    (alone.eigenvalues**2).sum().backward()
    (torch.linalg.eigvals(theirs).abs() ** 2).sum().backward()
    assert_near(ours.grad.numpy(), theirs.grad.numpy())


@pytest.mark.parametrize("driver", ["gelsy", "gelsd", "gelss"])
def test_least_squares_of_deficient_rank_is_the_shortest_solution(driver):
    a, b = normal(40, 3) @ normal(3, 30), normal(40, 2)
    fit = linalg.lstsq(tt.tensor(a), tt.tensor(b), driver=driver)
    assert (fit.rank.item(), fit.residuals.shape) == (3, (0,))
    assert_near(fit.solution.numpy(), np.linalg.lstsq(a, b)[0])


def test_each_matrix_of_an_exponential_has_its_own_scale():
    a = normal(3, 5, 5) * np.array([1e-9, 1, 40])[:, None, None]
    for got, matrix in zip(tt.matrix_exp(tt.tensor(a)).numpy(), a, strict=True):
        wanted = scipy.linalg.expm(matrix)
        assert np.abs(got - wanted).max() <= 1e-12 * np.abs(wanted).max()


def test_a_chain_is_multiplied_in_the_cheap_order():
    column, row = tt.ones(10**6, 1), tt.ones(1, 10**6)
    assert linalg.multi_dot([column, row, column]).unique().tolist() == [1e6]
    assert linalg.multi_dot([tt.tensor([[1, 1], [0, 1]])] * 3000).tolist() == [[1, 3000], [0, 1]]


@each_dtype
def test_the_determinant_of_a_singular_matrix_has_its_cofactors_for_a_gradient(dtype):
    a = normal(2, 3, 3, dtype=dtype)
    a[1, :, 2] = 0
    x = tt.tensor(a, requires_grad=True)
    linalg.det(x).real.sum().backward()
    assert_near(x.grad.numpy(), np.cross(np.roll(a, -1, 1), np.roll(a, -2, 1)).conj())


@pytest.mark.parametrize(
    "values", [lambda a: linalg.svd(a).S, lambda a: linalg.eigh(a)[0], lambda a: linalg.eig(a)[0]]
)
def test_equal_values_have_a_gradient_if_their_vectors_are_unused(values):
    a = tt.eye(3, requires_grad=True)
    values(a).real.sum().backward()
    assert_near(a.grad.numpy(), np.eye(3))


@pytest.mark.parametrize("function", [linalg.svd, linalg.eigh, linalg.eig])
def test_a_loss_that_depends_on_a_phase_is_refused(function):
    vectors = function(tt.tensor(normal(3, 3, dtype="complex128"), requires_grad=True))[-1]
    with pytest.raises(tt.GradientError, match="phase"):
        (vectors * (1 + 2j)).real.sum().backward()


@each_size
@pytest.mark.parametrize(
    ("function", "problem"),
    [
        (linalg.inv, "singular"),
        (linalg.lu_factor, "singular"),
        (linalg.ldl_factor, "singular"),
        (tt.cholesky_inverse, "singular"),
        (linalg.cholesky, "not positive definite"),
        (lambda a: linalg.solve(a, a), "singular"),
        (lambda a: linalg.matrix_power(a, -2), "singular"),
    ],
)
def test_a_failure_names_the_first_batch_item(function, problem, n):
    a = tt.eye(n).repeat(2, 3, 1, 1)
    a[1, 1:, -1] = 0
    for given, subject in [
        (a, r"batch item \(1, 1\)"),
        (a[1], "batch item 1"),
        (a[1, 1], "matrix"),
    ]:
        with pytest.raises(linalg.LinAlgError, match=rf"{subject} is {problem}.* {n} "):
            function(given)


@each_size
@pytest.mark.parametrize(
    "function",
    [
        linalg.inv_ex,
        linalg.lu_factor_ex,
        linalg.ldl_factor_ex,
        linalg.cholesky_ex,
        lambda a, **options: linalg.solve_ex(a, a, **options),
    ],
)
def test_ex_forms_return_the_failure(function, n):
    a = tt.eye(n).repeat(3, 1, 1)
    a[1, -1] = 0
    assert function(a).info.tolist() == [0, n, 0]
    with pytest.raises(linalg.LinAlgError, match="batch item 1"):
        function(a, check_errors=True)


def spoiled(n, value, dtype):
    a = tt.eye(n, dtype=getattr(tt, dtype)).repeat(2, 1, 1)
    a[1, -1, 0] = value
    return a


@each_dtype
@pytest.mark.parametrize("n", [3, 100])
@pytest.mark.parametrize("value", [math.nan, math.inf])
def test_what_is_not_finite_is_refused_or_spreads_within_its_matrix(value, n, dtype, capfd):
    a = spoiled(n, value, dtype)
    refusing = "svd svdvals eig eigvals eigh eigvalsh pinv matrix_rank cond cholesky ldl_factor"
    for name in refusing.split():
        with pytest.raises(linalg.LinAlgError, match="batch item 1"):
            getattr(linalg, name)(a)
    for driver in ("gels", "gelsy", "gelsd", "gelss"):
        for pair in [(a, a[0]), (a[0], a)]:
            with pytest.raises(linalg.LinAlgError, match="batch item 1 holds NaN or infinity"):
                linalg.lstsq(*pair, driver=driver)
    triangular = linalg.solve_triangular(a, a, upper=False)
    for found in (linalg.lu(a).U, linalg.qr(a).R, tt.matrix_exp(a), triangular):
        assert found[0].isfinite().all()
    for found in (linalg.lu_factor_ex(a).LU, linalg.qr(a).R, tt.matrix_exp(a), triangular):
        assert not found[1].isfinite().all()
    assert capfd.readouterr() == ("", "")


@each_dtype
@each_size
def test_elimination_gives_nan_for_nan(n, dtype):
    a = tt.full((5, n, n), math.nan, dtype=getattr(tt, dtype))
    for found in (linalg.inv_ex(a).inverse, linalg.solve_ex(a, a).result, linalg.det(a)):
        assert found.isnan().all()


@pytest.mark.parametrize(
    "pivots", [[0, 1], [1, 3], [1, -2], [-1, 2], [2**32 + 1, 2], [-(2**63), 1]]
)
def test_pivots_out_of_range_are_refused(pivots):
    a, given = tt.eye(2), tt.tensor(pivots)
    for function in (linalg.lu_solve, linalg.ldl_solve, lambda a, p, _: tt.lu_unpack(a, p)):
        with pytest.raises(ValueError, match="pivots must"):
            function(a, given, a)


@pytest.mark.parametrize(
    ("function", "shape"),
    [
        (linalg.inv, (50_000, 50_000)),
        (linalg.det, (50_000, 50_000)),
        (linalg.qr, (2**31, 1)),
        (linalg.svd, (50_000, 2)),
        (linalg.svd, (25_000, 25_000)),
        (linalg.pinv, (25_000, 25_000)),
        (linalg.eigh, (40_000, 40_000)),
        (lambda b: linalg.solve(tt.eye(2), b), (2, 2**31)),
        (lambda b: linalg.solve(tt.eye(2)[None], b), (1, 2, 2**31)),
    ],
)
def test_sizes_beyond_32_bits_are_refused(function, shape):
    with pytest.raises(tt.ShapeError, match="32-bit"):
        function(tt.ones(()).expand(shape))


def test_names_follow_rows_and_columns():
    a = tt.randn(2, 3, 3, names=("batch", "equation", "unknown"))
    b = tt.randn(3, 5, names=("equation", "case"))
    assert linalg.solve(a, b).names == ("batch", "unknown", "case")
    assert linalg.lstsq(a, b[:, 0]).solution.names == ("batch", "unknown")
    assert linalg.lu_solve(*linalg.lu_factor(a), b).names == ("batch", "unknown", "case")
    assert linalg.inv(a).names == linalg.pinv(a).names == ("batch", "unknown", "equation")
    assert [part.names for part in linalg.svd(a)] == [
        ("batch", "equation", None),
        ("batch", None),
        ("batch", None, "unknown"),
    ]
    assert linalg.matrix_norm(a, "nuc", ("batch", "unknown")).names == ("equation",)
    assert linalg.vecdot(a[0, 0], a, dim="equation").names == ("batch", "unknown")
    with pytest.raises(tt.ShapeError, match="names 'equation' and 'unknown' differ"):
        linalg.solve(a, b.rename("unknown", "case"))
    linalg.solve(a.requires_grad_(), b).sum().backward()
    assert a.grad.names == a.names


@each_dtype
@pytest.mark.parametrize("n", [3, 16, 20, 90])
def test_results_do_not_depend_on_the_threads_or_the_batch(n, dtype):
    a, before = tt.tensor(normal(301, n, n, dtype=dtype)), tt.get_num_threads()
    functions = (
        *(linalg.inv, linalg.svdvals, linalg.det),
        lambda a: linalg.solve(a, a[..., :2, :].flip(-1), left=False),
        lambda a: linalg.lu_factor(a[..., 1:]).LU,
        lambda a: linalg.lu_factor_ex(a.real.round()[..., 1:, :]).info,
    )
    try:
        tt.set_num_threads(4)
        together = [function(a) for function in functions]
    finally:
        tt.set_num_threads(before)
    for function, found in zip(functions, together, strict=True):
        assert all(tt.equal(function(a[i]), found[i]) for i in range(0, 301, 12))


def test_python_runs_while_lapack_does():
    a, started, done = tt.randn(400, 400), threading.Event(), []
    linalg.svdvals(a[:2])
    before = sys.getswitchinterval()
    worker = threading.Thread(target=lambda: (started.set(), done.append(linalg.svd(a))))
    # The worker then keeps the lock until it gives it up of its own accord.
    sys.setswitchinterval(1000)
    try:
        worker.start()
        started.wait()
        assert not done
    finally:
        sys.setswitchinterval(before)
        worker.join()


def test_scipy_loads_on_first_use():
    script = """if True:
        import sys, typedtensor as tt
        svdvals = tt.linalg.svdvals
        assert "scipy" not in sys.modules
        assert svdvals(tt.eye(2)).tolist() == [1, 1] and "scipy" in sys.modules
    """
    subprocess.run([sys.executable, "-c", script], check=True)
