"""`svd_lowrank` and `pca_lowrank`, against NumPy's full decomposition."""

import numpy as np
import pytest

import typedtensor as tt


@pytest.fixture(autouse=True)
def seeded():
    tt.manual_seed(0)


@pytest.mark.parametrize("dtype", [tt.float64, tt.complex128])
@pytest.mark.parametrize(("rows", "columns", "q"), [(20, 9, 4), (9, 20, 3), (4, 5, 6)])
def test_a_matrix_of_low_rank_is_recovered(rows, columns, q, dtype):
    matrix = tt.randn(2, rows, 3, dtype=dtype) @ tt.randn(2, 3, columns, dtype=dtype)
    offset = tt.randn(columns, dtype=dtype)
    u, s, v = tt.svd_lowrank(matrix + offset, q, M=offset)
    expected = np.linalg.svd(matrix.numpy(), compute_uv=False)[:, :q]
    np.testing.assert_allclose(s.numpy(), expected, atol=1e-10)
    assert tt.allclose((u * s[:, None].to(dtype)) @ v.mH, matrix)


def test_more_iterations_find_the_largest_values_and_their_gradient():
    matrix = (tt.randn(30, 12) * 0.5 ** tt.arange(12.0)).double().requires_grad_()
    u, s, vh = np.linalg.svd(matrix.detach().numpy())
    errors = [abs(tt.svd_lowrank(matrix, 2, niter).S[0].item() - s[0]) for niter in (0, 9)]
    assert errors[1] < 1e-10 < errors[0]
    (gradient,) = tt.autograd.grad(tt.svd_lowrank(matrix, 2, 12).S[0], matrix)
    np.testing.assert_allclose(gradient.numpy(), np.outer(u[:, 0], vh[0]), atol=1e-8)


def test_principal_components_have_the_variances_of_the_covariance():
    rows = (tt.randn(50, 4).double() + 7).rename(("sample", "feature"))
    u, s, v = tt.pca_lowrank(rows)
    expected = np.linalg.eigvalsh(np.cov(rows.numpy().T))[::-1]
    np.testing.assert_allclose(s.numpy() ** 2 / 49, expected)
    assert (u.names, v.names) == (("sample", None), ("feature", None))
    assert tt.pca_lowrank(rows, center=False).S[0] > 10 * s[0]
