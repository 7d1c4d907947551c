"""`grid_sample`, `ctc_loss` and `embedding_bag`, at sizes that reach their vectors and threads."""

import itertools
import math

import numpy as np
import pytest
import torch
from kernel_checks import assert_threads_change_no_bit, each_other_isa, rerun_under

import typedtensor as tt
from typedtensor.nn import functional as F

MODES, PADDINGS = ("nearest", "bilinear", "bicubic"), ("zeros", "border", "reflection")


def value_and_gradients(library, function, arrays, dtype):
    inputs = [library.from_numpy(array.astype(dtype)).requires_grad_() for array in arrays]
    result = function(library, *inputs)
    seed = np.asarray(np.random.default_rng(9).normal(size=tuple(result.shape)), dtype)
    gradients = library.autograd.grad(result, inputs, library.from_numpy(seed))
    return [x.detach().numpy() for x in (result, *gradients)]


def assert_matches_torch(function, *arrays):
    """Our float32 and float64 against PyTorch's float64."""
    arrays = [array.astype(np.float32) for array in arrays]
    expected = value_and_gradients(torch, function, arrays, np.float64)
    for dtype, tolerance in ((np.float32, 1e-5), (np.float64, 1e-11)):
        found = value_and_gradients(tt, function, arrays, dtype)
        for ours, theirs in zip(found, expected, strict=True):
            scale = np.max(abs(theirs), initial=1, where=np.isfinite(theirs))
            np.testing.assert_allclose(ours, theirs, rtol=0, atol=tolerance * scale)


@pytest.mark.parametrize(
    ("image", "points"),
    [
        ((2, 1, 9, 7), (70, 61)),  # planes, in several slices
        ((1, 35, 30, 31), (3, 5)),  # planes, since few pixels are read
        ((2, 3, 5, 9), (9, 15)),  # part of a vector of channels
        ((1, 43, 6, 7), (67, 67)),  # several bands and slices
        ((2, 9, 1, 1), (2, 3)),
        ((2, 1, 4, 5, 3), (5, 3, 7)),
        ((1, 19, 4, 5, 3), (5, 3, 7)),
    ],
    ids=str,
)
def test_grid_sample(image, points):
    random = np.random.default_rng(0)
    # Multiples of 1/256 give places that float32 holds exactly, edges and ties among them.
    grid = random.integers(-900, 900, (image[0], *points, len(points))) / 256
    grid[..., ::2, :] = np.round(grid[..., ::2, :] * 64) / 256
    for options in itertools.product(MODES[: 5 - len(points)], PADDINGS, (False, True)):
        assert_matches_torch(
            lambda lib, *tensors, options=options: lib.nn.functional.grid_sample(
                *tensors, *options
            ),
            random.normal(size=image),
            grid,
        )


@pytest.mark.parametrize(("mode", "padding"), list(itertools.product(MODES[1:], PADDINGS)))
def test_second_derivatives_of_grid_sample(mode, padding):
    generator = tt.Generator().manual_seed(0)
    image = tt.randn(1, 2, 3, 4, dtype=tt.float64, generator=generator).requires_grad_()
    grid = tt.randn(1, 2, 2, 2, dtype=tt.float64, generator=generator).requires_grad_()

    def gradients(image, grid):
        loss = F.grid_sample(image, grid, mode, padding).square().sum()
        return tt.autograd.grad(loss, (image, grid), create_graph=True)

    steps = [tt.randn(x.shape, dtype=x.dtype, generator=generator) for x in (image, grid)]
    # The Hessian is symmetric, so this is also how the gradients change along the steps.
    found = tt.autograd.grad(gradients(image, grid), (image, grid), steps)
    before, after = (gradients(image + h * steps[0], grid + h * steps[1]) for h in (-1e-6, 1e-6))
    for ours, low, high in zip(found, before, after, strict=True):
        assert tt.allclose(ours, (high - low) / 2e-6, atol=1e-6)


@pytest.mark.parametrize("channels", [1, 16])
def test_a_point_outside_reads_and_changes_no_pixel(channels):
    image = tt.full((1, channels, 2, 2), math.inf, requires_grad=True)
    for mode in MODES:
        sampled = F.grid_sample(image, tt.tensor([5.0, -1e30]).expand(1, 3, 3, 2), mode)
        (gradient,) = tt.autograd.grad(sampled, image, tt.full_like(sampled, math.inf))
        assert not sampled.any() and not gradient.any()


@pytest.mark.parametrize("reduction", ["none", "mean"])
@pytest.mark.parametrize("zero_infinity", [False, True])
def test_ctc_loss(reduction, zero_infinity):
    random = np.random.default_rng(0)
    targets = random.integers(0, 4, (6, 41))  # so few classes that many are repeated
    steps, lengths = [300, 123, 300, 0, 30, 1], [41, 17, 0, 0, 29, 1]  # the fifth is impossible
    joined = np.concatenate([row[:length] for row, length in zip(targets, lengths, strict=True)])
    for labels in (targets, joined.astype(np.int32)):

        def loss(lib, logits, labels=labels):
            log_probs = logits.log_softmax(2).transpose(0, 1)
            return lib.nn.functional.ctc_loss(
                log_probs, lib.from_numpy(labels), steps, lengths, 4, reduction, zero_infinity
            )

        assert_matches_torch(loss, 3 * random.normal(size=(6, 300, 5)))


@pytest.mark.parametrize("mode", ["sum", "mean", "max"])
@pytest.mark.parametrize("padding_idx", [None, -2])
def test_embedding_bag(mode, padding_idx):
    random = np.random.default_rng(0)
    rows = random.integers(0, 50, 3000)
    offsets = np.sort([0, 3000, *random.integers(0, 3000, 500)])

    def bags(lib, table, weights=None):
        words, starts = lib.from_numpy(rows), lib.from_numpy(offsets)
        return lib.nn.functional.embedding_bag(
            words, table, starts, mode=mode, per_sample_weights=weights, padding_idx=padding_idx
        )

    table = np.round(random.normal(size=(50, 37)) * 4)  # with ties for the maximum
    assert_matches_torch(bags, table)
    if mode == "sum":
        assert_matches_torch(bags, table, random.normal(size=3000))


WORDS = tt.from_numpy(np.random.default_rng(0).integers(1, 20, (300, 30)))


@pytest.mark.parametrize(
    ("function", "shapes"),
    [
        (F.grid_sample, [(3, 70, 9, 9), (3, 70, 70, 2)]),
        (F.grid_sample, [(3, 2, 9, 9, 9), (3, 20, 20, 20, 3)]),
        (lambda x: F.ctc_loss(x, WORDS[:9], [90] * 9, [30] * 9), [(90, 9, 20)]),
        (lambda table: F.embedding_bag(WORDS, table), [(20, 70)]),
        (lambda table: F.embedding_bag(WORDS, table, mode="max"), [(20, 70)]),
    ],
)
def test_threads_change_no_bit(function, shapes):
    assert_threads_change_no_bit(np.random.default_rng(0), function, shapes)


@each_other_isa
def test_other_instruction_sets(isa):
    rerun_under(isa, __file__)
