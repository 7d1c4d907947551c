"""The paths that touch only a few elements of a large tensor."""

import numpy as np
import pytest
import torch

import typedtensor as tt

VALUES = np.random.default_rng(0).integers(-9, 9, (60, 7))
INDEX = np.random.default_rng(1).integers(0, 3, (4, 3))


@pytest.mark.parametrize("reduce", ["sum", "prod", "mean", "amax", "amin"])
@pytest.mark.parametrize("include_self", [False, True])
@pytest.mark.parametrize("dtype", ["float32", "float16", "int64"])
def test_scatter_reduce_in_place(reduce, include_self, dtype, device):
    for dim, rows in ((0, 60), (1, 60), (0, 5)):
        ours = tt.tensor(VALUES[:rows].astype(dtype), device=device).T
        theirs = torch.tensor(VALUES[:rows].astype(dtype)).T
        # Our source overlaps the destination.
        index = tt.tensor(INDEX, dtype=tt.int32, device=device)
        ours.scatter_reduce_(dim, index, ours[1:], reduce, include_self=include_self)
        source = theirs[1:].clone()
        theirs.scatter_reduce_(dim, torch.tensor(INDEX), source, reduce, include_self=include_self)
        assert ours.tolist() == theirs.tolist()


@pytest.mark.parametrize("reduce", ["sum", "mean", "amax"])
def test_a_bad_index_writes_nothing(reduce):
    x = tt.ones(100)
    with pytest.raises(IndexError):
        x.scatter_reduce_(0, tt.tensor([0, 100]), tt.ones(2), reduce, include_self=False)
    assert x.tolist() == [1] * 100


@pytest.mark.parametrize("shape", [(3, 4, 2), (4, 2), (3, 1, 2)])
@pytest.mark.parametrize("sparse_dims", [1, 2])
def test_adding_a_sparse_tensor_in_place(shape, sparse_dims, device):
    start = VALUES.ravel()[:24].reshape(2, 4, 3).T.astype(np.float32)
    other = np.random.default_rng(2).choice([0, 0, 0, 1, 2], shape).astype(np.float32)
    dense = tt.tensor(start.T, device=device).permute(2, 1, 0)
    sparse = tt.tensor(other, device=device).to_sparse(sparse_dims)
    assert dense.add_(sparse, alpha=3).sub_(sparse).tolist() == (start + 2 * other).tolist()
    if shape == start.shape:
        assert (sparse * dense).to_dense().tolist() == (other * (start + 2 * other)).tolist()


def test_such_writes_are_seen_by_autograd():
    for write in (
        lambda x: x.add_(tt.ones(2).to_sparse()),
        lambda x: x.scatter_reduce_(0, tt.tensor([0]), tt.ones(1), "amax"),
    ):
        x = tt.ones(2)
        loss = (tt.ones(2, requires_grad=True) * x).sum()
        write(x)
        with pytest.raises(tt.GradientError, match="changed"):
            loss.backward()


@pytest.mark.parametrize("dtype", ["uint8", "int32", "float16", "float32"])
@pytest.mark.parametrize("side", ["left", "right"])
def test_searching_lines_where_they_lie(dtype, side):
    lines = np.sort(abs(VALUES).astype(dtype).reshape(2, 3, 70))[:, ::-1, ::2]
    wanted = lines[..., [3, 20]]
    found = tt.searchsorted(tt.from_numpy(lines), tt.tensor(wanted), side=side)
    for at in np.ndindex(2, 3):
        assert found[at].tolist() == np.searchsorted(lines[at], wanted[at], side).tolist()


def test_out_may_be_the_first_operand():
    x = tt.ones(3)
    tt.index_add(x, 0, tt.tensor([2, 1]), x[1:], out=x)
    tt.add(x, tt.tensor([5.0, 0, 0]).to_sparse(), out=x)
    assert x.tolist() == [6, 2, 2]


@pytest.mark.parametrize("dtype", ["float16", "float32"])
def test_a_sparse_product_that_reads_few_rows(dtype):
    left = np.zeros((2, 60), dtype)
    left[[0, 0, 1], [5, 59, 5]] = 1, 2, 3
    dense = tt.tensor(VALUES.T.astype(dtype)).T
    assert (tt.tensor(left).to_sparse() @ dense).tolist() == (left @ VALUES).tolist()
