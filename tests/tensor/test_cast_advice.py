"""The cast that an error advises must work when it is followed."""

import itertools
import re

import pytest
import torch

import typedtensor as tt

NAMES = ["bool", "uint8", "int8", "int16", "int32", "int64", "float16", "bfloat16", "float32"]
NAMES += ["float64", "complex64", "complex128"]
DTYPES = [getattr(tt, name) for name in NAMES]
PAIRS = list(itertools.permutations(DTYPES, 2))


def one(dtype):
    return tt.ones(2, 2, dtype=dtype)


def message(call, *tensors):
    with pytest.raises(tt.DTypeError) as caught:
        call(*tensors)
    return str(caught.value)


def advised(call, *tensors):
    return getattr(tt, re.search(r"\.to\(tt\.(\w+)\)", message(call, *tensors))[1])


def promoted(*dtypes):
    result = torch.bool
    for dtype in dtypes:
        result = torch.promote_types(result, getattr(torch, dtype.__name__))
    return getattr(tt, str(result).removeprefix("torch."))


@pytest.mark.parametrize("call", [tt.mul, tt.eq, lambda a, b: tt.cat([a, b]), tt.matmul])
def test_two_operands_meet_where_pytorch_promotes_them(call):
    for a, b in PAIRS:
        cast = advised(call, one(a), one(b))
        assert cast is promoted(a, b) is tt.promote_types(a, b)
        assert ("cast one" if cast in (a, b) else "cast each") in message(call, one(a), one(b))
        call(one(a).to(cast), one(b).to(cast))


def test_one_cast_serves_all_operands():
    for dtypes in itertools.combinations(DTYPES, 3):
        assert advised(tt.stack, [one(dtype) for dtype in dtypes]) is promoted(*dtypes)


@pytest.mark.parametrize(
    "call",
    [tt.div, tt.atan2, tt.bitwise_and, tt.lt, tt.linalg.cross, lambda a, b: a.add(b, alpha=0.5)],
)
def test_the_cast_is_one_that_the_operation_takes(call):
    for a, b in PAIRS:
        cast = advised(call, tt.ones(3, dtype=a), tt.ones(3, dtype=b))
        call(tt.ones(3, dtype=cast), tt.ones(3, dtype=cast))


def test_a_lone_tensor_keeps_its_values_where_it_can():
    assert advised(lambda: one(tt.float64) * 1j) is tt.complex128
    assert advised(lambda: one(tt.uint8) + 300) is tt.int64
    assert advised(lambda: one(tt.int32) + 0.5) is tt.float32
    assert advised(tt.linalg.inv, one(tt.bfloat16)) is tt.float32
    assert advised(tt.view_as_real, one(tt.float64)) is tt.complex128
    assert "may change its values" in message(tt.bitwise_not, one(tt.float32))
    assert "'dtype'" in message(lambda: tt.full((2,), 0.5, dtype=tt.int64))


def test_arguments_with_a_dtype_of_their_own():
    assert advised(one(tt.float32).gather, 0, one(tt.int16)) is tt.int64
    signal, window = tt.ones(32, dtype=tt.float64), tt.ones(8, dtype=tt.complex64)
    cast = advised(lambda: tt.stft(signal, 8, window=window, return_complex=True))
    assert tt.stft(signal, 8, window=window.to(cast), return_complex=True).dtype is tt.complex128
    assert "'dtype'" not in message(tt.where, one(tt.bool), 1e39, 0.0)


def assign(destination, source):
    destination[[1, 0]] = source


def scatter(destination, source):
    destination.scatter_(0, tt.zeros(2, 2, dtype=tt.int64), source)


@pytest.mark.parametrize("write", [tt.Tensor.mul_, tt.Tensor.eq_, assign, scatter])
def test_a_write_asks_for_its_destinations_dtype(write):
    for a, b in PAIRS:
        destination = one(a)
        assert advised(write, destination, one(b)) is a
        assert ("work in" in message(write, destination, one(b))) == (promoted(a, b) is not a)
        write(destination, one(b).to(a))


def test_out_asks_for_its_own_dtype():
    for (a, b), out in itertools.product(PAIRS, DTYPES):
        assert advised(lambda x, y, out=out: tt.mul(x, y, out=one(out)), one(a), one(b)) is out
    for a, b in PAIRS:
        assert advised(lambda x, y: tt.eq(x, y, out=one(tt.bool)), one(a), one(b)) is promoted(a, b)
        assert advised(lambda x, out: tt.mul(x, x, out=out), one(a), one(b)) is a


@pytest.mark.parametrize(
    "write", [tt.Tensor.sin_, lambda x: x.add_(0.5), lambda x: x.div_(one(tt.float32))]
)
def test_a_destination_that_cannot_serve_is_cast_first(write):
    assert "stays int32; cast it first with .to(tt.float32)" in message(write, one(tt.int32))
    write(one(tt.int32).to(tt.float32))
