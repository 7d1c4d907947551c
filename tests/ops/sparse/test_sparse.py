"""Sparse tensors against PyTorch, on the same numbers held densely or sparsely, and SciPy."""

import copy
import itertools
import math
import pickle

import numpy as np
import pytest
import scipy.sparse
import torch

import typedtensor as tt
from declarations import OPERATIONS, VARIANTS
from parity.bridge import to_array, to_torch
from typedtensor import _native
from typedtensor._static import ArrayType, Dim, StandIn

pytestmark = pytest.mark.filterwarnings("ignore")
DTYPES = (torch.float32, torch.float64, torch.int64, torch.bfloat16, torch.complex64)


@pytest.fixture(autouse=True)
def seeded():
    torch.manual_seed(0)


def holey(*shape, dtype=torch.float64):
    """Small whole numbers, half of them zeros, so that every dtype computes exactly."""
    numbers = torch.randint(-3, 4, shape)
    numbers = numbers + 1j * torch.randint(-3, 4, shape) if dtype.is_complex else numbers
    return (numbers * (torch.rand(shape) < 0.5)).to(dtype)


def ours(tensor, device="cpu"):
    return tt.tensor(to_array(tensor), device=device, requires_grad=tensor.requires_grad)


def agree(got, expected):
    if got.is_sparse:
        positions = list(map(tuple, got.indices().T.tolist()))
        assert positions == sorted(set(positions))
    torch.testing.assert_close(to_torch(got.to_dense()), expected.to_dense(), equal_nan=True)


def same_entries(got, expected):
    expected = expected.coalesce()
    assert got.layout is tt.Sparse
    assert got.is_coalesced()
    assert (got.shape, got._nnz()) == (expected.shape, expected._nnz())
    assert (got.sparse_dim(), got.dense_dim()) == (expected.sparse_dim(), expected.dense_dim())
    agree(got.coalesce().indices(), expected.indices())
    agree(got.values(), expected.values())


@pytest.mark.parametrize("dtype", [*DTYPES, torch.bool])
@pytest.mark.parametrize("count", [0, 1, 40])
def test_construction_sorts_and_sums(dtype, count, device):
    for dims, dense in itertools.product((0, 1, 3), ((), (2,), (2, 0))):
        indices, values = torch.randint(3, (dims, count)), holey(count, *dense, dtype=dtype)
        size = (4, 3, 5)[:dims] + dense
        got = tt.sparse_coo_tensor(ours(indices, device), ours(values, device), size)
        if math.prod(dense):
            same_entries(got, torch.sparse_coo_tensor(indices, values, size))
        assert got.to_dense().shape == size


def test_construction_from_data():
    arguments = [[0, 2, 2], [1, 0, 0]], [1.0, 2.0, 3.0]
    same_entries(tt.sparse_coo_tensor(*arguments), torch.sparse_coo_tensor(*arguments))
    made = tt.sparse_coo_tensor(*arguments, dtype=tt.float64, names=("a", "b"), requires_grad=True)
    assert (made.dtype, made.names, made.is_leaf) == (tt.float64, ("a", "b"), True)
    assert made.requires_grad
    assert tt.sparse_coo_tensor([[], []], [], (2, 3))._nnz() == 0
    assert tt.zeros(10**6, 10**6, layout=tt.Sparse)._nnz() == tt.zeros_like(made)._nnz() == 0


@pytest.mark.parametrize(
    ("indices", "values", "size", "error", "words"),
    [
        ([[0, 3]], [1, 2], (3,), IndexError, "index 3 is out of range for dim 0 of size 3"),
        ([[0], [-1]], [1], (3, 3), IndexError, "index -1 for dim 1 is negative"),
        ([[0, 1]], [1], (3,), tt.ShapeError, "2 columns, but there are 1 values"),
        ([[0]], [1], (3, 3), tt.ShapeError, "does not have the 1 dims"),
        ([[0]], [[1, 2]], (3, 3), tt.ShapeError, "3"),
        ([0], [1], (3,), tt.ShapeError, "indices"),
        ([[0.5]], [1], (3,), tt.DTypeError, "indices"),
        ([[0], [0]], [1], (2**40, 2**40), tt.ShapeError, "too large"),
        ([[2**63 - 1]], [1], None, tt.ShapeError, "overflow|too large"),
    ],
)
def test_bad_construction(indices, values, size, error, words):
    with pytest.raises(error, match=words):
        tt.sparse_coo_tensor(indices, values, size)


def test_parts_cannot_be_changed_from_outside():
    indices, values = tt.tensor([[0, 1]]), tt.ones(2)
    sparse = tt.sparse_coo_tensor(indices, values, (2,))
    indices += 5
    values += 5
    assert sparse.to_dense().tolist() == [1, 1]
    for part in (sparse.indices(), sparse.values()):
        with pytest.raises(ValueError, match="read-only"):
            part.zero_()
        assert not part.numpy().flags.writeable


@pytest.mark.parametrize("dtype", [*DTYPES, torch.bool])
def test_to_sparse_and_to_dense(dtype, device):
    for shape in ((), (0,), (7,), (3, 0), (3, 4, 2)):
        dense = holey(*shape, dtype=dtype)
        for dims in range(bool(shape), len(shape) + 1):
            got = ours(dense, device).to_sparse(dims)
            same_entries(got, dense.to_sparse(dims))
            agree(got, dense)


POINTWISE = [
    operation.name
    for operation in OPERATIONS
    for identifier, variant in VARIANTS
    if identifier == operation.identifier and "at_own_entries" in (variant.run or "")
    if len(variant.takes) == 1
]
assert "sin" in POINTWISE


@pytest.mark.parametrize("name", POINTWISE)
def test_pointwise_operations_keep_zeros(name):
    dense = holey(5, 6) / 4
    dense[0, :3] = torch.tensor([math.nan, math.inf, -math.inf])
    got = getattr(tt, name)(ours(dense).to_sparse())
    assert got.is_sparse
    agree(got, getattr(torch, name)(dense))


# Each takes two sparse tensors and a dense one, all (3, 4, 2), and says whether it stays sparse.
FORMULAS = {
    "a + b": True,
    "a.sub(b, alpha=2)": True,
    "a + a": True,
    "a * b": True,
    "a * d": True,
    "d[0, :, :1] * a": True,
    "a * d[:, :1].expand(3, 4, 2)": True,
    "2 * -a * 3": True,
    "a**2": True,
    "d + a": False,
    "a - d": False,
    "a.transpose(0, 1)": True,
    "a.permute(2, 0, 1)": True,
    "a.mT + b.movedim(1, 2)": True,
    "a.sum()": False,
    "a.sum(0)": True,
    "a.sum((0, 2), keepdim=True)": True,
    "a.sum(-1)": True,
    "a.sum((0, 1, 2))": True,
    "a.clone()": True,
    "a.clone().mul_(b).add_(a)": True,
    "d.clone().add_(a, alpha=2)": False,
    "a.sum(2) @ d[0]": False,
    "a.sum(2) @ d": False,
    "d.mT @ a.sum(0)": False,
    "a.sum(2).mv(d[0, :, 0])": False,
    "d[:, 0, 0] @ a.sum(2)": False,
    "d[:, 0].addmm(a.sum(2), d[0], beta=2, alpha=3)": False,
    "d[:, 0, 0].addmv(a.sum(2), d[0, :, 0])": False,
    "linear(a.sum(1), d[0], d[0, :, 0])": False,
    "linear(d, a.sum(1))": False,
}


def evaluated(formula, library, a, b, d):
    return eval(formula, {"a": a, "b": b, "d": d, "linear": library.nn.functional.linear})


@pytest.mark.parametrize("formula", FORMULAS)
def test_values(formula, device):
    for dtype, (first, second) in itertools.product(DTYPES, ((3, 3), (1, 3), (2, 1), (2, 2))):
        a, b, d = (holey(3, 4, 2, dtype=dtype) for _ in range(3))
        for scale in (1, 0):
            sparse = ours(a * scale, device).to_sparse(first), ours(b, device).to_sparse(second)
            got = evaluated(formula, tt, *sparse, ours(d, device))
            assert got.is_sparse == FORMULAS[formula]
            agree(got, evaluated(formula, torch, a * scale, b, d))


@pytest.mark.parametrize("dtype", [torch.float64, torch.complex128])
@pytest.mark.parametrize("formula", FORMULAS)
def test_first_and_second_gradients(formula, dtype):
    """They are the dense gradients, at the stored entries."""
    masks = [torch.rand(3, 4, 2) < 0.6 for _ in range(2)]
    given = [torch.randn(3, 4, 2, dtype=dtype, requires_grad=True) for _ in range(3)]

    def gradients(library, leaves, a, b):
        result = evaluated(formula, library, a, b, leaves[2]).to_dense()
        loss = (result * result + result).sum().real
        first = library.autograd.grad(loss, leaves, create_graph=True, allow_unused=True)
        again = sum((g * g).sum().real for g in first if g is not None)
        return [*first, *library.autograd.grad(again, leaves, allow_unused=True)]

    expected = gradients(torch, given, given[0] * masks[0], given[1] * masks[1])
    leaves = [ours(tensor) for tensor in given]
    a, b = ((leaves[i] * ours(masks[i].to(dtype))).to_sparse() for i in range(2))
    for got, wanted in zip(gradients(tt, leaves, a, b), expected, strict=True):
        assert (got is None) == (wanted is None)
        if got is not None:
            agree(got, wanted.detach())


def test_a_sparse_leaf_gets_a_sparse_gradient():
    matrix = holey(5, 4).to_sparse().requires_grad_()
    dense = torch.randn(4, 3, dtype=torch.float64, requires_grad=True)
    leaf, other = ours(matrix.detach().to_dense()).to_sparse().requires_grad_(), ours(dense)
    for _ in range(2):
        torch.sparse.mm(matrix, dense).square().sum().backward()
        (leaf @ other).square().sum().backward()
    same_entries(leaf.grad, matrix.grad)
    agree(other.grad, dense.grad)
    with tt.no_grad():
        leaf -= 0.5 * leaf.grad
    agree(leaf, (matrix - 0.5 * matrix.grad).detach())


def test_gradients_of_repeated_values_and_from_other_entries():
    values = tt.tensor([1.0, 2.0, 3.0], requires_grad=True)
    sparse = tt.sparse_coo_tensor([[2, 0, 2]], values, (4,))
    sparse.backward(tt.tensor([0.0, 5.0, 7.0, 0.0]).to_sparse())
    assert values.grad.tolist() == [7, 0, 7]
    with pytest.raises(tt.LayoutError, match="needs a sparse gradient"):
        sparse.backward(tt.ones(4))
    with pytest.raises(tt.LayoutError, match="needs a dense gradient"):
        values.backward(tt.ones(3).to_sparse())
    with pytest.raises(tt.LayoutError, match="sparse"):
        values.grad = tt.ones(3).to_sparse()


@pytest.mark.parametrize("dtype", ["float32", "float64", "int64"])
@pytest.mark.parametrize("width", [1, 3, 7, 16, 119])
@pytest.mark.parametrize("density", [0.002, 0.2])
def test_products_against_scipy(dtype, width, density):
    random = np.random.default_rng(0)
    matrix = (scipy.sparse.random_array((1500, 400), density=density, rng=random) * 9).astype(int)
    matrix, sparse = matrix.astype(dtype), tt.from_scipy(matrix.astype(dtype).tocsr())
    right, left = (random.integers(-9, 9, s).astype(dtype) for s in ((400, width), (width, 1500)))
    np.testing.assert_array_equal((sparse @ tt.tensor(right)).numpy(), matrix @ right)
    np.testing.assert_array_equal((tt.tensor(left) @ sparse).numpy(), left @ matrix)


def test_a_product_follows_a_write():
    first, second, dense = holey(4, 30), holey(4, 30), holey(30, 2)
    sparse = ours(first).to_sparse()
    agree(sparse @ ours(dense), first @ dense)
    sparse.detach().copy_(ours(second).to_sparse())
    agree(sparse @ ours(dense), second @ dense)


def test_the_sparse_module():
    a, b, c = holey(4, 5).to_sparse(), holey(5, 3), holey(4, 3)
    sparse = ours(a.to_dense()).to_sparse()
    agree(tt.sparse.mm(sparse, ours(b)), torch.sparse.mm(a, b))
    agree(tt.sparse.addmm(ours(c), sparse, ours(b), beta=2), torch.sparse.addmm(c, a, b, beta=2))


def test_hspmm():
    matrix, dense = holey(6, 2), holey(2, 3)
    expected = torch.hspmm(matrix.to_sparse(), dense)
    same_entries(tt.hspmm(ours(matrix).to_sparse(), ours(dense)), expected)
    out = tt.zeros(6, 3, dtype=tt.float64, layout=tt.Sparse)
    assert tt.hspmm(ours(matrix).to_sparse(), ours(dense), out=out) is out
    same_entries(out, expected)


def test_nothing_grows_with_the_shape():
    """A dense step, even a row's worth, could not be allocated."""
    size = 2**29
    values = tt.tensor([1.0, 2.0], requires_grad=True)
    a = tt.sparse_coo_tensor([[5, size - 1], [size - 1, 5]], values, (size, size))
    result = (a + a.T).sin() * a * tt.ones(1).expand(size, size) / 2
    result.sum(0).sum().backward()
    assert values.grad.tolist() == pytest.approx([(math.sin(3) + 3 * math.cos(3)) / 2] * 2)
    assert pickle.loads(pickle.dumps(copy.deepcopy(a.detach())))._nnz() == 2
    assert "layout=Sparse" in repr(a)


def test_division_leaves_zeros_alone():
    a, d = holey(4, 5), torch.rand(5, dtype=torch.float64) + 1
    agree(ours(a).to_sparse() / ours(d), a / d)
    same_entries(ours(a).to_sparse() / 0, a.to_sparse() / 0)


def test_names():
    a = tt.ones(2, 3, names=("row", "column")).to_sparse()
    assert (a.T.names, a.sum("row").names) == (("column", "row"), ("column",))
    assert (a.to_dense().names, a.values().names) == (a.names, (None,))
    assert (a @ tt.ones(3, 4, names=("column", "out"))).names == ("row", "out")
    with pytest.raises(tt.ShapeError, match="names"):
        a + a.rename("x", "y")
    assert a.requires_grad_().rename_("x", "y").names == ("x", "y")


def test_writes_reach_aliases_but_not_copies():
    a = tt.tensor([[0.0, 1.0], [0.0, 0.0]]).to_sparse()
    kept = a.clone()
    a.data.mul_(3)
    assert a.t_().to_dense().tolist() == [[0, 0], [3, 0]]
    assert a.copy_(kept).to_dense().tolist() == [[0, 1], [0, 0]]
    assert (a.zero_()._nnz(), kept._nnz()) == (0, 1)


def static(layout, tensor):
    return StandIn(ArrayType(1, layout, 1, 1 << 8, tuple(map(Dim, tensor.shape))))


@pytest.mark.parametrize(
    "name", ["add", "mul", "div", "matmul", "hspmm", "maximum", "Tensor.add_", "Tensor.copy_"]
)
def test_the_checker_and_the_run_time_agree_on_each_pair(name):
    function = getattr(tt.Tensor if "." in name else tt, name.rpartition(".")[2])
    for pair in itertools.product((1, 2), repeat=2):
        given = [tt.eye(2).to_sparse() if layout == 2 else tt.eye(2) for layout in pair]
        outcomes = []
        for ask in (
            lambda: 1 + function(*given).is_sparse,  # noqa: B023
            lambda: _native.infer(name, tuple(map(static, pair, given)), {}, None)[0].layout,  # noqa: B023
        ):
            try:
                outcomes.append(ask())
            except tt.LayoutError as error:
                outcomes.append(str(error))
        assert outcomes[0] == outcomes[1]


@pytest.mark.parametrize(
    "use",
    [
        *("s.cos()", "s + 1", "1 / s", "s**0", "s @ s", "s.view(4)", "s[0]", "d[s.long()]"),
        *("s.tolist()", "s.numpy()", "memoryview(s)", "s.stride()", "s.data_ptr()", "list(s)"),
        *("bool(s.sum((0, 1)))", "d.copy_(s)", "s.copy_(d)", "s.fill_(1)", "s.add_(d)"),
        *("d.mul_(s)", "tt.neg(d, out=s)", "tt.neg(s, out=d)", "tt.cat([d, s])", "d.indices()"),
        *("s.__setitem__(0, 1)", "d.__setitem__(..., s)", "tt.ones(2, layout=tt.Sparse)"),
        *("s.contiguous()", "d.to_scipy()"),
    ],
)
def test_nothing_reads_it_as_dense(use):
    s, d = tt.eye(2).to_sparse(), tt.eye(2)
    with pytest.raises(tt.LayoutError):
        eval(use, {"tt": tt, "s": s, "d": d})
    assert s.to_dense().tolist() == d.tolist() == [[1, 0], [0, 1]]


def test_it_is_not_broadcast_or_exported():
    row = tt.ones(1, 2).to_sparse()
    for use in (lambda: row * tt.ones(3, 2), lambda: row + tt.ones(1), lambda: row + row.T):
        with pytest.raises(tt.ShapeError):
            use()
    with pytest.raises(BufferError):
        row.__dlpack__()


@pytest.mark.parametrize("form", ["coo", "csr", "csc", "lil", "dia"])
def test_scipy_both_ways(form):
    dense = holey(4, 5).numpy()
    sparse = tt.from_scipy(scipy.sparse.coo_matrix(dense).asformat(form))
    np.testing.assert_array_equal(sparse.to_dense().numpy(), dense)
    np.testing.assert_array_equal(sparse.to_scipy().toarray(), dense)
    np.testing.assert_array_equal(tt.tensor(dense).to_sparse(1).to_scipy().toarray(), dense)


@pytest.mark.parametrize("dtype", [torch.bfloat16, torch.complex128])
def test_copies_pickles_and_files(dtype, tmp_path):
    dense = holey(3, 4, 2, dtype=dtype)
    sparse = ours(dense).to_sparse(2).rename("a", "b", None).requires_grad_()
    tt.save({"x": sparse}, tmp_path / "file")
    copies = copy.copy(sparse), copy.deepcopy(sparse), pickle.loads(pickle.dumps(sparse))
    for got in (*copies, tt.load(tmp_path / "file")["x"]):
        same_entries(got, dense.to_sparse(2))
        assert (got.names, got.requires_grad, got.is_leaf) == (sparse.names, True, True)


def test_a_file_with_an_index_out_of_range_is_refused(tmp_path):
    path = tmp_path / "file"
    tt.save(tt.sparse_coo_tensor([[7]], [1.0], (8,)), path)
    path.write_bytes(path.read_bytes().replace(b"[8]", b"[7]"))
    with pytest.raises(ValueError, match="index 7 is out of range"):
        tt.load(path)


def test_the_meta_device():
    a = tt.eye(3).to_sparse().to("meta")
    assert (a.T @ tt.ones(3, 2, device="meta")).shape == (3, 2)
    assert (a * 2).to_dense().is_meta
    assert "..." in repr(a)


def test_assert_close_compares_entries():
    a = tt.eye(2).to_sparse()
    tt.testing.assert_close(a, a * (1 + 1e-7))
    for other, words in ((a * 2, "values"), (tt.eye(2).flip(0).to_sparse(), "indices")):
        with pytest.raises(AssertionError, match=words):
            tt.testing.assert_close(a, other)
    with pytest.raises(AssertionError, match="sparse"):
        tt.testing.assert_close(a, tt.eye(2))


@pytest.mark.parametrize("size", [2, 8])
def test_indices_overwritten_through_dlpack_are_an_error(size):
    a = tt.ones(size, size).to_sparse()
    torch.from_dlpack(a.indices())[1, 1] = 2**40
    with pytest.raises(IndexError, match="overwritten"):
        a @ tt.ones(size, 3)
