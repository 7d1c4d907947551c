from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import torch

import typedtensor as tt
from typedtensor.cuda import _toolkit


def chain(x, row):
    return (x * row + 2).tanh() * 0.5 - x


def with_casts_and_masks(x, row):
    rounded = (x * row).half()
    return rounded.float().where(x > 0, 7.0), rounded


def with_other_work_between(x, row):
    doubled = x * 2
    centred = doubled - doubled.sum(0) * row
    return centred[:, :64] * 3 + centred[:, 64:], doubled.flip(1) * doubled


def with_a_write_to_an_input(x, row):
    own = x.detach().clone()
    product = own + row
    own.zero_()
    return product + own + x


def long(x, row):
    for _ in range(40):
        x = x * 0.5 + row
    return x


@pytest.mark.parametrize(
    "function",
    [chain, with_casts_and_masks, with_other_work_between, with_a_write_to_an_input, long],
)
def test_values_and_gradients(function, gpu):
    random = np.random.default_rng(0)
    arrays = [random.standard_normal(shape, dtype="float32") for shape in ((128, 128), (128,))]

    def run(library, device, function):
        inputs = [library.tensor(array, device=device, requires_grad=True) for array in arrays]
        results = function(*inputs)
        results = results if isinstance(results, tuple) else (results,)
        grads = library.autograd.grad(results[0].sum(), inputs)
        return [each.detach().cpu().numpy() for each in (*results, *grads)]

    runs = run(tt, gpu, tt.fuse(function)), run(tt, gpu, function), run(torch, "cpu", function)
    for fused, plain, expected in zip(*runs, strict=True):
        np.testing.assert_array_equal(fused, plain)
        np.testing.assert_allclose(fused, expected, atol=1e-5 * np.abs(expected).max())


def test_a_chain_is_one_program_and_its_temporaries_get_no_memory(gpu, monkeypatch):
    x = tt.ones(2**15, device=gpu)
    programs, image_of = [], _toolkit.image_of
    monkeypatch.setattr(_toolkit, "image_of", lambda *a: programs.append(a[0]) or image_of(*a))
    tt.cuda.reset_peak_memory_stats()
    before = tt.cuda.memory_allocated()
    for scale in (2, 3):
        result = tt.fuse(lambda x, scale: (x.cos() * scale + x).abs().sqrt() - x)(x, scale)
        assert result[0].item() == pytest.approx((np.cos(1) * scale + 1) ** 0.5 - 1)
        del result
    assert len(programs) == 1
    assert tt.cuda.max_memory_allocated() - before == 4 * x.numel()


def test_threads_that_compile_at_once(gpu):
    @tt.fuse
    def work(n):
        x = tt.full((50,), 1.0, device=gpu)
        for _ in range(n):
            x = x + x
        return x.tolist()

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(work, range(2, 8))) == [[2**n] * 50 for n in range(2, 8)]
