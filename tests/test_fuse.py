import inspect
import operator
import random
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import typedtensor as tt
from afresh import peak_megabytes, run_afresh, run_under_each

ROWS, COLUMNS = 131, 257


def normal(*shape, dtype=tt.float32, seed=0):
    return tt.tensor(np.asarray(np.random.default_rng(seed).normal(size=shape))).to(dtype)


def assert_same(fused, plain):
    assert (fused.dtype, fused.shape, fused.names) == (plain.dtype, plain.shape, plain.names)
    assert np.array_equal(fused.numpy(), plain.numpy(), equal_nan=True)


def chain(a, b, c):
    return (a * b + c).tanh() * 0.5 - a


STEPS = [
    tt.add,
    tt.mul,
    tt.maximum,
    lambda a, b: a.sin(),
    lambda a, b: 0.3 - a,
    lambda a, b: a**2,
    lambda a, b: tt.sub(a, b, alpha=0.7),
    lambda a, b: tt.where(a > b, a, -1.5),
    lambda a, b: (a < 0.1).to(a.dtype),
    lambda a, b: a.clamp(-1, 2).double().exp().to(a.dtype),
]
ARITHMETIC = [operator.add, operator.sub, operator.mul, operator.truediv]
INTERRUPTIONS = [
    lambda a, b: a - b.sum().clamp(-1, 1),
    lambda a, b: a.mul_(0.5),
    lambda a, b: (a + 1).T.T + b,
    lambda a, b: (a.T * 2).T,
    lambda a, b: a + float(b.flatten()[0] > 0),
]


def random_program(seed):
    def program(*values):
        choose, values = random.Random(seed), list(values)
        for _ in range(choose.choice([3, 10, 90])):
            step = choose.choice(INTERRUPTIONS if choose.random() < seed % 3 * 0.1 else STEPS)
            values.append(step(choose.choice(values[-3:]), choose.choice(values)))
            if choose.random() < 0.5:
                values.pop(choose.randrange(len(values) - 1))
        return values

    return program


@pytest.mark.parametrize("dtype", [tt.float32, tt.float64, tt.bfloat16, tt.float16])
def test_random_programs_give_the_plain_values(dtype):
    def inputs():
        shapes = [(ROWS, 1), (), (COLUMNS,), (ROWS, COLUMNS), (COLUMNS, ROWS), (ROWS, COLUMNS)]
        made = [normal(*shape, dtype=dtype, seed=i) for i, shape in enumerate(shapes)]
        made[4] = made[4].T
        return made

    for seed in range(40):
        program = random_program(seed)
        for fused, plain in zip(tt.fuse(program)(*inputs()), program(*inputs()), strict=True):
            assert_same(fused, plain)


def arithmetic_program(seed):
    """Operands repeat, results are used much later, and some are kept and most are dropped."""

    def program(*values):
        choose, values = random.Random(seed), list(values)
        for _ in range(choose.choice([2, 5, 12, 70])):
            pair = [choose.choice(values[-2:]), choose.choice([*values, values[-1], 0.75, -3])]
            choose.shuffle(pair)
            values.append(choose.choice(ARITHMETIC)(*pair))
            if choose.random() < 0.1:
                values.append(-values[-1])
        return [value for value in values[:-1] if choose.random() < 0.1] + values[-1:]

    return program


def check_arithmetic():
    for seed in range(120):
        dtype, program = (np.float32, np.float64)[seed % 2], arithmetic_program(seed)
        shapes = [(COLUMNS,) if seed % 3 == 0 else (ROWS, COLUMNS), *[(ROWS, COLUMNS)] * 2]
        arrays = [normal(*shape, seed=i).numpy().astype(dtype) for i, shape in enumerate(shapes)]
        with np.errstate(all="ignore"):
            wanted = program(*arrays)
        for got, exact in zip(tt.fuse(program)(*map(tt.tensor, arrays)), wanted, strict=True):
            assert np.array_equal(got.numpy(), exact, equal_nan=True), seed


def test_arithmetic_in_registers_is_numpys_to_the_bit():
    run_under_each(check_arithmetic)


@pytest.mark.parametrize("order", [(0, 1, 2), (2, 1, 0), (1, 2, 0), (0, 2, 1)])
@pytest.mark.parametrize("shape", [(3, 90, 70), (9000, 2, 2), (40, 33, 37)])
def test_any_layout(shape, order):
    a = normal(*shape).permute(order)
    b, c = normal(a.shape[-1], seed=1), normal(*a.shape, seed=2)
    expected = np.tanh(a.numpy() * b.numpy() + c.numpy()) * 0.5 - a.numpy()
    np.testing.assert_allclose(tt.fuse(chain)(a, b, c).numpy(), expected, atol=1e-6)


def test_inputs_that_are_all_transposed():
    a, b, c = (normal(COLUMNS, ROWS, seed=i).T for i in range(3))
    assert_same(tt.fuse(chain)(a, b, c), chain(a, b, c))


def test_many_strided_inputs_and_complex_numbers():
    rows = [normal(COLUMNS, dtype=tt.complex128, seed=i) * 1j for i in range(40)]

    def total(x):
        for row in rows:
            x = x * 0.5j + row
        return x

    x = normal(ROWS, COLUMNS, dtype=tt.complex128)
    assert_same(tt.fuse(total)(x), total(x))


def test_results_that_are_written_past_the_cache():
    array = np.random.default_rng(0).random(2**23 + 7, np.float32)
    x = tt.tensor(array)
    kept, last = tt.fuse(lambda: (square := x * x, square + x))()
    for result, expected in [
        (kept, array * array),
        (last, array * array + array),
        (x + x, array * 2),
    ]:
        np.testing.assert_array_equal(result.numpy(), expected)
    unaligned = tt.zeros(len(array) + 1)[1:]
    np.testing.assert_array_equal(tt.neg(x, out=unaligned).numpy(), -array)


def test_gradients_are_pytorchs():
    import torch  # Here, so that the fresh interpreters below start quickly.

    arrays = [normal(ROWS, COLUMNS).numpy(), normal(COLUMNS, seed=1).numpy(), np.float32(0.3)]
    gradients = []
    for library, function in ((tt, tt.fuse(chain)), (torch, chain)):
        inputs = [library.tensor(array).double().requires_grad_() for array in arrays]
        function(*inputs).sum().backward()
        gradients.append([each.grad.numpy() for each in inputs])
    for ours, theirs in zip(*gradients, strict=True):
        np.testing.assert_allclose(ours, theirs, rtol=1e-10, atol=1e-12)


def test_nothing_is_served_stale():
    scale, shift = 2.0, tt.zeros(1)
    function = tt.fuse(lambda x: x * scale + shift)
    x = tt.ones(ROWS, COLUMNS)
    assert (function(x) == 2).all()
    scale = 3.0
    shift.add_(10)
    assert (function(x) == 13).all()


def test_writes_to_an_input_come_after_earlier_reads():
    @tt.fuse
    def overwrite(x, write):
        doubled = x * 2
        write(x)
        return doubled + x

    array = np.ones((ROWS, COLUMNS), np.float32)
    for x, write in [
        (tt.ones(ROWS, COLUMNS), lambda x: x.zero_()),
        (tt.ones(ROWS, COLUMNS), lambda x: x.numpy().fill(0)),
        (tt.from_numpy(array), lambda _: array.fill(0)),
    ]:
        assert (overwrite(x, write).numpy() == 2).all()


@pytest.mark.parametrize(
    "read", [repr, np.array, tt.Tensor.tolist, lambda y: y[3, 4].item(), lambda y: y @ y.T]
)
def test_a_waiting_result_can_be_read(read):
    def function(x):
        return read(x.exp() + 1)

    x = normal(ROWS, COLUMNS)
    assert repr(tt.fuse(function)(x)) == repr(function(x))


def test_other_threads():
    x = normal(ROWS, COLUMNS)
    with ThreadPoolExecutor(3) as executor:
        handed_over = tt.fuse(lambda: executor.submit(np.array, x + 1).result())
        np.testing.assert_array_equal(handed_over(), x.numpy() + 1)
        x = x.clone()
        for i, fused in enumerate(executor.map(lambda i: tt.fuse(chain)(x, i, x), range(30))):
            assert_same(fused, chain(x, i, x))


def test_an_error_leaves_earlier_results_whole():
    kept = []

    @tt.fuse
    def failing(x):
        kept.append(x + 1)
        return kept[0] // (x - x)

    with pytest.raises(ZeroDivisionError):
        failing(tt.ones(ROWS, COLUMNS, dtype=tt.int64))
    assert (kept[0].numpy() == 2).all()


def test_the_signature_and_names_survive():
    assert inspect.signature(tt.fuse(chain)) == inspect.signature(chain)
    x = normal(ROWS, COLUMNS).rename("row", "column")
    assert_same(tt.fuse(lambda x: tt.fuse(chain)(x, x, 1) + 1)(x), chain(x, x, 1) + 1)
    with pytest.raises(TypeError, match="takes a function"):
        tt.fuse(x)


def print_growth_in_megabytes(fused):
    x = tt.ones(2**24)
    before = peak_megabytes()
    for _ in range(3):
        (tt.fuse(chain) if fused == "True" else chain)(x, x, x)
    print(peak_megabytes() - before)


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
@pytest.mark.own_memory
def test_only_the_result_takes_memory():
    fused, plain = (int(run_afresh(print_growth_in_megabytes, each)) for each in (True, False))
    assert fused < 80 < plain
