"""Explicit strides and foreign memory never reach outside what they are given."""

import array
import itertools
import random

import numpy as np
import pytest

import typedtensor as tt


def test_random_strides_are_refused_exactly_when_they_leave_the_memory():
    rng, memory = random.Random(0), tt.arange(20)
    for _ in range(1500):
        rank = rng.randint(0, 3)
        sizes = [rng.randint(0, 4) for _ in range(rank)]
        strides = [rng.randint(-5, 6) for _ in range(rank)]
        offset = rng.randint(0, 22)
        places = [offset + np.dot(at, strides) for at in itertools.product(*map(range, sizes))]
        if all(0 <= place < 20 for place in places):
            assert memory[5:7].as_strided(sizes, strides, offset).flatten().tolist() == places
            assert memory[:0].set_(memory, offset, sizes, strides).flatten().tolist() == places
            continue
        with pytest.raises(IndexError, match="outside the memory"):
            memory.as_strided(sizes, strides, offset)
        kept = tt.arange(2)
        with pytest.raises(IndexError, match="outside the memory"):
            kept.set_(memory, offset, sizes, strides)
        assert kept.tolist() == [0, 1]


@pytest.mark.parametrize(
    "arguments",
    [((2,), (2**62,)), ((5,), (2**62,), 0), ((3, 3), (2**60, -(2**60))), ((1,), (1,), 2**62)],
)
def test_strides_that_overflow(arguments):
    with pytest.raises((IndexError, tt.ShapeError)):
        tt.zeros(4).as_strided(*arguments)


def test_the_memory_of_an_array_is_only_what_the_array_covers():
    with pytest.raises(IndexError):
        tt.from_numpy(np.arange(10)[2:4]).as_strided((3,), (1,))


def test_gradient_reaches_the_base_beside_the_input():
    x = tt.ones(4, requires_grad=True)
    x[1:2].as_strided((2, 2), (1, 1)).sum().backward()
    assert x.grad.tolist() == [0, 1, 2, 1]


def test_memory_beside_a_leaf_gets_no_gradient():
    leaf = tt.ones(100_000)[50_000:50_002].detach().requires_grad_()
    leaf.as_strided((100_000,), (1,), 0).sum().backward()
    assert leaf.grad.tolist() == [1, 1]


def test_set_shares_memory_and_refuses_gradients():
    x, source = tt.zeros(1), tt.zeros(2, 3, names=("row", "column"))
    assert x.set_(source) is x
    x += 1
    assert source.all() and x.names == source.names
    assert x.set_(source, 1, (2, 2)).stride() == (2, 1)
    assert x.set_().shape == (0,)
    with pytest.raises(tt.GradientError):
        tt.zeros(1, requires_grad=True).set_(source)
    with pytest.raises(tt.DTypeError):
        x.set_(source.long())


def test_empty_strided_owns_all_that_it_reaches():
    x = tt.empty_strided((2, 3), (-50_000, 7)).fill_(1)
    assert (x.stride(), x.sum().item()) == ((-50_000, 7), 6)


def test_writes_through_the_parts_of_complex_numbers_have_gradients():
    x = tt.tensor([1 + 2j], requires_grad=True)
    y = x * 1
    y.imag.mul_(3)
    tt.view_as_real(y).sum().backward()
    assert (y.tolist(), x.grad.tolist()) == ([1 + 6j], [1 + 3j])


def test_frombuffer_shares_memory_and_keeps_it_in_place():
    numbers = array.array("f", [1, 2, 3, 4])
    x = tt.frombuffer(numbers, dtype=tt.float32, count=2, offset=4)
    x += 10
    assert numbers.tolist() == [1, 12, 13, 4]
    with pytest.raises(BufferError):
        numbers.extend([0] * 1000)
    with pytest.raises(IndexError):
        x.as_strided((3,), (1,))
    assert tt.frombuffer(b"", dtype=tt.int32).shape == (0,)


@pytest.mark.parametrize(
    ("buffer", "options", "error", "words"),
    [
        (bytearray(8), {"count": 3}, ValueError, "do not hold 3"),
        (bytearray(7), {}, ValueError, "whole number"),
        (bytearray(8), {"offset": 9}, ValueError, "outside"),
        (bytearray(8), {"offset": -4}, ValueError, "outside"),
        (bytearray(9), {"offset": 1}, tt.ShapeError, "aligned"),
        (np.zeros(4)[::2], {}, ValueError, "not contiguous"),
        (np.array([None]), {}, TypeError, "Python objects"),
        ("text", {}, TypeError, "str"),
    ],
)
def test_bad_buffers(buffer, options, error, words):
    with pytest.raises(error, match=words):
        tt.frombuffer(buffer, dtype=tt.int32, **options)
