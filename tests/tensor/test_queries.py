"""Questions about shapes and dtypes, and tensors made like another, against PyTorch."""

import pytest
import torch

import typedtensor as tt
from parity.bridge import to_torch


@pytest.mark.parametrize("shapes", [(), ((),), (3, (2, 1)), ((2, 1, 0), (4, 1), ()), ([5], (1, 1))])
def test_broadcast_shapes(shapes):
    assert tt.broadcast_shapes(*shapes) == torch.broadcast_shapes(*shapes)


def test_shapes_that_do_not_broadcast():
    with pytest.raises(tt.ShapeError):
        tt.broadcast_shapes((2,), (3,))


def test_a_shape_is_a_size():
    assert isinstance(tt.zeros(2, 3).shape, tt.Size)
    assert tt.Size([2, 3]) == tt.zeros(2, 3).shape


@pytest.mark.parametrize("dtype", ["bool", "int32", "bfloat16", "float64", "complex64"])
def test_kinds_of_dtype(dtype):
    ours = tt.zeros(1, dtype=getattr(tt, dtype))
    theirs = torch.zeros(1, dtype=getattr(torch, dtype))
    assert tt.is_floating_point(ours) == torch.is_floating_point(theirs)
    assert tt.is_complex(ours) == torch.is_complex(theirs)
    torch.testing.assert_close(to_torch(ours.new_tensor([[2, 0]])), theirs.new_tensor([[2, 0]]))


def test_new_tensor_takes_what_it_is_not_given():
    made = tt.zeros(1, device="meta").new_tensor([1], dtype=tt.float64, requires_grad=True)
    assert (made.dtype, made.is_meta, made.requires_grad) == (tt.float64, True, True)


def test_the_default_dtype_is_that_of_python_floats():
    assert tt.get_default_dtype() is tt.tensor(0.5).dtype is tt.float32
