"""The special functions that many points compute together, on every instruction set."""

import mpmath as mp
import numpy as np
from kernel_checks import values_of
from scipy import special

import typedtensor as tt
from afresh import run_under_each


def check_incomplete_gamma():
    # On both sides of each bound of the series.
    shapes = [1e-9, 0.3, 0.999, 1, 2.5, 16, 16.001]
    points = [1e-30, 2.0**-10 * 0.99, 2.0**-10, 0.02, 1.1, 1.101, 3, 4, 4.001]
    a, x = (np.ravel(each) for each in np.meshgrid(shapes, points))
    with mp.workdps(60):
        pairs = zip(map(mp.mpf, a), map(mp.mpf, x), strict=True)
        lower = [mp.gammainc(shape, 0, point, regularized=True) for shape, point in pairs]
        wanted = {tt.igamma: lower, tt.igammac: [1 - each for each in lower]}
    for function, exact in wanted.items():
        found = function(*(tt.tensor(np.tile(each, 5)) for each in (a, x)))
        np.testing.assert_allclose(found.numpy(), np.tile(np.array(exact, float), 5), 2e-13)


def check_polynomials():
    x = np.append(np.linspace(-2, 2, 301), [np.inf, -np.inf])
    for degree in (1, 4, 5):
        for ours, theirs, sign in (
            (tt.special.hermite_polynomial_he, special.eval_hermitenorm, 1),
            (tt.special.laguerre_polynomial_l, special.eval_laguerre, -1),
            (tt.special.legendre_polynomial_p, special.eval_legendre, 1),
            (tt.special.shifted_chebyshev_polynomial_u, special.eval_sh_chebyu, 1),
        ):
            expected = np.append(theirs(degree, x[:-2]), (sign * x[-2:]) ** degree)
            np.testing.assert_allclose(ours(tt.tensor(x), degree).numpy(), expected, 1e-13, 1e-13)


def check_series():
    check_incomplete_gamma()
    check_polynomials()


def test_series_on_every_instruction_set():
    run_under_each(check_series)


def test_the_multivariate_gamma_function_in_several_steps():
    for count, p in ((3, 30_000), (70_000, 3)):
        x = np.linspace(p, 2 * p, count)
        points = tt.tensor(x, requires_grad=True)
        found = tt.mvlgamma(points, p)
        found.sum().backward()
        np.testing.assert_allclose(values_of(found), special.multigammaln(x, p), 1e-12)
        slopes = special.digamma(x[:, None] - np.arange(p) / 2).sum(1)
        np.testing.assert_allclose(values_of(points.grad), slopes, 1e-12)
