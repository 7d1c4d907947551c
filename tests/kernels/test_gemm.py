"""Matrix products at sizes that reach every path, against NumPy."""

import ml_dtypes
import numpy as np
import pytest
from kernel_checks import (
    assert_threads_change_no_bit,
    each_other_isa,
    rerun_under,
    small_integers,
)

import typedtensor as tt
from typedtensor.nn import functional as F


def oddly_laid_out(random, shape, dtype):
    """Transposed, reversed, spaced out or broadcast, by chance."""
    transposed, step = random.integers(2), int(random.choice([1, 1, 1, -1, 2, 0]))
    *batch, rows, columns = (*shape[:-2], *shape[:-3:-1]) if transposed else shape
    array = small_integers(random, (*batch, rows, max(columns * abs(step), 1)), dtype)
    array = array[..., ::step] if step else np.broadcast_to(array, (*batch, rows, columns))
    return array.swapaxes(-1, -2) if transposed else array


DTYPES = ["float32", "float64", "int64", "int8", "float16", "bfloat16", "complex64", "complex128"]


@pytest.mark.parametrize("dtype", DTYPES)
def test_matmul_of_any_size_and_strides(random, dtype):
    sizes = [1, 1, 2, 3, 4, 7, 13, 33, 65, 129, 300, 531]
    wide = "complex128" if "complex" in dtype else "float64"
    dtype = ml_dtypes.bfloat16 if dtype == "bfloat16" else dtype
    for case in range(200 if dtype in ("float32", "float64") else 40):
        rows, columns, depth = map(int, random.choice(sizes, 3))
        depth = 9001 if case % 5 == 0 and rows * columns < 300 else depth
        batches = [(), (), (2,), (3, 1)] if rows * columns * depth < 1e5 else [()]
        a, b = (
            oddly_laid_out(random, (*batches[random.integers(len(batches))], *shape), dtype)
            for shape in ((rows, depth), (depth, columns))
        )
        exact = a.astype(wide) @ b.astype(wide)
        exact = exact.astype("int64") if dtype == "int8" else exact
        got = tt.from_numpy(a) @ tt.from_numpy(b)
        np.testing.assert_array_equal(got.numpy(), exact.astype(dtype), f"{a.strides} {b.strides}")


@pytest.mark.parametrize("dtype", ["float32", "float16"])
@pytest.mark.parametrize(
    "sizes", [(1, 700, 300), (5, 70, 900), (70, 1, 50), (50, 301, 600), (20, 30, 9000), (1, 1, 70)]
)
@pytest.mark.parametrize("transposed", [False, True])
def test_linear_adds_its_bias_once(random, sizes, dtype, transposed):
    rows, columns, depth = sizes
    x, bias = small_integers(random, (rows, depth)), small_integers(random, columns)
    weight = np.asarray(small_integers(random, (columns, depth)), order="F" if transposed else "C")
    got = F.linear(*(tt.from_numpy(array.astype(dtype)) for array in (x, weight, bias)))
    np.testing.assert_array_equal(got.numpy(), (x @ weight.T + bias).astype(dtype))


@pytest.mark.parametrize("dtype", [np.float16, ml_dtypes.bfloat16])
@pytest.mark.parametrize("order", "CF")
@pytest.mark.parametrize("rows", [1, 2, 3, 16])
def test_a_few_rows_by_a_matrix_of_halves(random, dtype, order, rows):
    for depth, columns in ((32, 32), (47, 35), (515, 1301), (40, 4200)):
        x = small_integers(random, (2, rows, 2 * depth), dtype)[..., ::2]
        weight = np.asarray(small_integers(random, (depth, columns), dtype), order=order)
        weight[-1, -1] = np.inf  # It must reach no other column.
        with np.errstate(invalid="ignore"):
            exact = (x.astype("float64") @ weight.astype("float64")).astype(dtype).astype("float32")
        a, b = tt.from_numpy(x), tt.from_numpy(weight)
        np.testing.assert_array_equal((a @ b).float().numpy(), exact)
        np.testing.assert_array_equal((b.T @ a[1].T).float().numpy(), exact[1].T)


@pytest.mark.parametrize("orders", ["CC", "CF", "FC", "FF"])
@pytest.mark.parametrize(
    "powers", [(0, 0), (-131, 120), (120, -131), (-66, -66), (-56, -56), (-57, -56), (60, 67)]
)
def test_bfloat16_products_keep_tiny_and_huge_numbers(random, orders, powers):
    """The processor's dot-product instruction takes subnormal factors and sums for zero."""
    a, b = (
        np.asarray(small_integers(random, shape) * 2.0**power, ml_dtypes.bfloat16, order)
        for shape, power, order in zip([(19, 21), (21, 70)], powers, orders, strict=True)
    )
    if sum(powers) > 100:
        a, b = abs(a), abs(b)  # No sum then overflows on the way to a finite result.
    with np.errstate(over="ignore"):
        exact = (a.astype("float64") @ b.astype("float64")).astype(ml_dtypes.bfloat16)
    assert np.count_nonzero(exact.astype("float32")) > exact.size / 2
    got = tt.from_numpy(a) @ tt.from_numpy(b)
    np.testing.assert_array_equal(got.float().numpy(), exact.astype("float32"))


def test_long_sums_keep_their_precision():
    tenths = tt.full((20_000_000,), 0.1)
    assert tenths.dot(tt.ones(()).expand(len(tenths))).item() == pytest.approx(2e6, rel=1e-5)
    halves = tt.ones(1, 5000, dtype=tt.bfloat16)
    assert (halves @ halves.T).item() == 4992  # 5000, rounded once


@pytest.mark.parametrize(
    ("function", "shapes"),
    [
        (tt.matmul, [(301, 700), (700, 257)]),
        (tt.matmul, [(3, 130, 200), (200, 129)]),
        (tt.matmul, [(1000,), (1000, 1025)]),
        (tt.matmul, [(1025, 1000), (1000,)]),
        (tt.matmul, [(20, 30_000), (30_000, 20)]),
        (lambda x, w: (x.bfloat16() @ w.bfloat16()).float(), [(200, 701), (701, 190)]),
        (lambda x, w: (x.half() @ w.half()).float(), [(2, 700), (700, 1025)]),
    ],
)
def test_the_thread_count_changes_no_bit(random, function, shapes):
    assert_threads_change_no_bit(random, function, shapes)


@each_other_isa
def test_on_other_instruction_sets(isa):
    rerun_under(isa, __file__)
