"""A finite number is never stored as infinity."""

import pytest
import torch

import typedtensor as tt
from typedtensor.nn import functional as F

MASK, INDEX = tt.tensor([True, True]), tt.tensor([0, 1])


def assigning(key):
    def assign(x, value):
        x[key] = value
        return x

    return assign


FILLS = {
    "fill_": lambda x, value: x.fill_(value),
    "full": lambda x, value: tt.full((2,), value, dtype=x.dtype),
    "full_like": tt.full_like,
    "new_full": lambda x, value: x.new_full((2,), value),
    "masked_fill": lambda x, value: x.masked_fill(MASK, value),
    "masked_fill_": lambda x, value: x.masked_fill_(MASK, value),
    "where": lambda x, value: tt.where(MASK, value, x),
    "where not": lambda x, value: x.where(~MASK, value),
    "index_fill_": lambda x, value: x.index_fill_(0, INDEX, value),
    "scatter": lambda x, value: x.scatter(0, INDEX, value),
    "scatter_ add": lambda x, value: x.scatter_(0, INDEX, value, reduce="add"),
    "slice": assigning(slice(None)),
    "index": assigning(INDEX),
    "mask": assigning(MASK),
    "pad": lambda x, value: F.pad(x, (2, -2), value=value),
    "threshold": lambda x, value: F.threshold(x, 1, value),
    "nan_to_num": lambda x, value: (x / x).nan_to_num(value),
    "constant_": tt.nn.init.constant_,
}


@pytest.mark.parametrize("fill", FILLS)
@pytest.mark.parametrize(
    ("name", "too_large"),
    [("float16", -1e9), ("float16", 65520), ("bfloat16", 3.4e38), ("float32", -1e39)],
)
def test_a_fill_value_must_fit(fill, name, too_large):
    x = tt.zeros(2, dtype=getattr(tt, name))
    with pytest.raises(tt.DTypeError, match=f"out of range for {name}"):
        FILLS[fill](x, too_large)
    assert x.tolist() == [0, 0]
    for value in (torch.finfo(getattr(torch, name)).min, -tt.inf):
        assert FILLS[fill](x.clone(), value).tolist() == [value, value]


def test_each_part_of_a_complex_value_must_fit():
    with pytest.raises(tt.DTypeError, match=r"out of range for complex64(.|\n)*complex128"):
        tt.zeros(2, dtype=tt.complex64).fill_(1e39j)


def test_an_operand_may_be_larger_than_the_dtype():
    x = tt.tensor([1.0, 2.0], dtype=tt.float16)
    assert (x < 1e9).tolist() == [True, True]
    assert x.clamp(max=1e9).tolist() == [1, 2]
    assert tt.searchsorted(x, 1e9).item() == 2
