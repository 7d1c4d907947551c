import itertools

import pytest
import torch

import typedtensor as tt

NAMES = ["bool", "uint8", "int8", "int16", "int32", "int64", "float16", "bfloat16", "float32"]
NAMES += ["float64", "complex64", "complex128"]


def operands(library):
    tensors = [library.zeros(s, dtype=getattr(library, n)) for n in NAMES for s in ((), (1,))]
    return itertools.product([*tensors, True, 1, 1.0, 1j], repeat=2)


def test_result_type_is_pytorchs():
    for ours, theirs in zip(operands(tt), operands(torch), strict=True):
        expected = str(torch.result_type(*theirs)).removeprefix("torch.")
        assert tt.result_type(*ours).__name__ == expected.replace("complex32", "complex64"), ours


def test_other_things_are_refused():
    with pytest.raises(TypeError, match="not str"):
        tt.result_type("1", 1)
    with pytest.raises(tt.DTypeError, match="qint8"):
        tt.promote_types(tt.qint8, tt.int8)
