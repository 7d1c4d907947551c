"""What PyTorch's samples lack for the indexing, joining and repeating operations."""

import itertools

import numpy as np
import pytest
import torch

import typedtensor as tt
from typedtensor.nn import functional as F


def named(*names):
    sizes = {"batch": 2, "seq": 3, "feature": 4, None: 1}
    return tt.zeros([sizes[name] for name in names], names=names)


def index(*shape, names=None):
    return tt.zeros(shape, dtype=tt.int64, names=names)


X = named("batch", "seq")


@pytest.mark.parametrize(
    ("call", "names"),
    [
        (lambda: X.gather("seq", index(2, 5)), ("batch", "seq")),
        (lambda: X.gather("seq", index(2, 5, names=(None, "top"))), ("batch", "top")),
        (lambda: X.take_along_dim(index(1, 5), "seq"), ("batch", "seq")),
        (lambda: X.index_select("seq", index(5)), ("batch", "seq")),
        (lambda: X.index_add("seq", index(1), named("batch", None)), ("batch", "seq")),
        (lambda: X.take(index(5, names=("top",))), ("top",)),
        (lambda: tt.cat([tt.zeros(2, 1), X], "seq"), ("batch", "seq")),
        (lambda: tt.stack([X, X], "seq"), ("batch", None, "seq")),
        (lambda: tt.vstack([named("seq"), X]), ("batch", "seq")),
        (lambda: X.split(2, "seq")[1], ("batch", "seq")),
        (lambda: X.tensor_split([2, 1], "seq")[1], ("batch", "seq")),
        (lambda: X.unbind("seq")[0], ("batch",)),
        (lambda: X.movedim("batch", -1), ("seq", "batch")),
        (lambda: X.rot90(1, ("batch", "seq")), ("seq", "batch")),
        (lambda: X.roll(1, "seq").flip("batch").tril(), ("batch", "seq")),
        (lambda: X.repeat(2, 1, 2), (None, "batch", "seq")),
        (lambda: X.repeat_interleave(tt.tensor([1, 0, 2]), "seq"), ("batch", "seq")),
        (lambda: X.unfold("seq", 2, 1), ("batch", "seq", None)),
        (lambda: X.diagonal(), (None,)),
        (lambda: X.diag_embed().diagonal(0, 1, 2), ("batch", "seq")),
        (lambda: tt.meshgrid(named("batch"), named("seq"), indexing="xy")[0], ("seq", "batch")),
        (lambda: tt.broadcast_tensors(X, tt.zeros(3))[1], ("batch", "seq")),
        (lambda: tt.view_as_real(X.cfloat()), ("batch", "seq", None)),
        (lambda: F.embedding(X.long(), named(None, "feature")), ("batch", "seq", "feature")),
        (lambda: F.one_hot(X.long()), ("batch", "seq", None)),
        (lambda: tt.linspace(0, 1, 3, names=("time",)), ("time",)),
    ],
)
def test_names(call, names):
    assert call().names == names


@pytest.mark.parametrize(
    "call",
    [
        lambda: X.gather(1, index(2, 3, names=("other", None))),
        lambda: X.scatter(1, index(2, 3), X.rename("other", None)),
        lambda: X.index_copy(1, index(3), X.rename("other", None)),
        lambda: X.select_scatter(tt.zeros(2, names=("other",)), 1, 0),
        lambda: tt.cat([X, X.rename("batch", "other")], 1),
        lambda: tt.stack([X, X.rename("other", None)]),
    ],
)
def test_names_that_differ_are_refused(call):
    with pytest.raises(tt.ShapeError, match="other"):
        call()


@pytest.mark.parametrize("dtype", [tt.float32, tt.bfloat16])
@pytest.mark.parametrize("index_dtype", [tt.int32, tt.int64])
@pytest.mark.parametrize(
    "write",
    [
        lambda x, at, values: x.scatter_(0, at, values),
        lambda x, at, values: x.scatter_add_(0, at, values),
        lambda x, at, values: x.scatter_reduce_(0, at, values, "amax"),
        lambda x, at, values: x.index_add_(0, at, values),
        lambda x, at, values: x.index_copy_(0, at, values),
        lambda x, at, values: x.index_fill_(0, at, 1),
        lambda x, at, values: x.index_put_((at,), values),
    ],
)
def test_a_bad_last_index_leaves_the_tensor_alone(write, index_dtype, dtype):
    x, at = tt.zeros(50, dtype=dtype), tt.zeros(70_000, dtype=index_dtype)
    at[-1] = 50
    with pytest.raises(IndexError, match="index 50 is out of range for axis 0 of size 50"):
        write(x, at, tt.ones(70_000, dtype=dtype))
    assert not x.any()


@pytest.mark.parametrize("size", [2, 100_000])
@pytest.mark.parametrize("dtype", [tt.float16, tt.bfloat16])
def test_half_precision_adds_up_in_float32(dtype, size):
    x = tt.zeros(size, dtype=dtype)[::-1]
    x.index_add_(0, tt.ones(4096, dtype=tt.int64), tt.ones(4096, dtype=dtype))
    assert (x[1].item(), x.float().sum().item()) == (4096, 4096)


@pytest.mark.parametrize(
    ("shape", "dim"), [((301, 517), 0), ((301, 517), 1), ((9, 5003, 3), 1), ((9, 5003, 7), 1)]
)
def test_large_lookups_on_any_thread_count(shape, dim):
    rng = np.random.default_rng(0)
    values = rng.normal(size=shape).astype("float32")
    at = rng.integers(0, shape[0], shape)
    line = rng.integers(0, shape[dim], shape[dim])

    def results(library):
        x, each, slices = map(library.tensor, (values, at, line))
        found = x.gather(dim, each), x.scatter_add(dim, each, x), x.index_add(dim, slices, x)
        found += x.index_select(dim, slices), (x > 1).nonzero(), x[x > 0], x[each, each[0]]
        found += (x.index_copy(dim, library.arange(shape[dim]).flip(0), x),)
        return [result.numpy() for result in found]

    before = tt.get_num_threads()
    try:
        for threads in (1, 3):
            tt.set_num_threads(threads)
            for ours, theirs in zip(results(tt), results(torch), strict=True):
                np.testing.assert_array_equal(ours, theirs)
    finally:
        tt.set_num_threads(before)


def test_each_of_several_tensors_keeps_its_dtype_and_gradient():
    weights, counts = tt.broadcast_tensors(tt.ones(2, 1, requires_grad=True), tt.arange(3))
    assert (weights.dtype, weights.requires_grad) == (tt.float32, True)
    assert (counts.dtype, counts.requires_grad) == (tt.int64, False)


def test_pieces_are_views_that_can_be_written():
    x = tt.ones(4, requires_grad=True)
    y = x * 1
    y.chunk(2)[1].mul_(5)
    y.sum().backward()
    assert x.grad.tolist() == [1, 1, 5, 5]


def test_take_reads_a_broadcast_where_it_lies():
    x = tt.arange(3).expand(2**50, 3)
    assert x.take(tt.tensor([[4, -1, -3]])).tolist() == [[1, 2, 0]]
    with pytest.raises(IndexError, match=f"index {3 * 2**50} is out of range"):
        x.take(tt.tensor(3 * 2**50))


def test_flip_copies():
    x = tt.zeros(2)
    x.flip(0).add_(1)
    assert not x.any()


@pytest.mark.parametrize(
    "call",
    [
        lambda: tt.zeros(1).expand(2**40).unbind(),
        lambda: tt.zeros(0).chunk(2**40),
        lambda: tt.zeros(2).repeat(2**62),
        lambda: tt.combinations(tt.zeros(200), 100),
        lambda: tt.repeat_interleave(tt.tensor([2**62, 2**62])),
        lambda: tt.arange(0, 1, 1e-300),
        lambda: tt.tril_indices(2**40, 2**40),
    ],
)
def test_too_much_is_refused(call):
    with pytest.raises(tt.ShapeError):
        call()


@pytest.mark.parametrize("name", ["tril_indices", "triu_indices"])
def test_triangle_indices_at_every_offset(name):
    for arguments in itertools.product(range(4), range(4), range(-5, 6)):
        assert getattr(tt, name)(*arguments).tolist() == getattr(torch, name)(*arguments).tolist()


def test_a_small_triangle_of_a_huge_matrix():
    size = 10**9
    assert tt.tril_indices(size, size, 1 - size).tolist() == [[size - 1], [0]]


def test_arange_is_exact_for_large_integers():
    assert tt.arange(2**60, 2**60 + 3).tolist() == list(range(2**60, 2**60 + 3))
    with pytest.raises(tt.DTypeError, match=r"0\.5 does not fit"):
        tt.arange(0, 2, 0.5, dtype=tt.int64)


def test_vander_has_a_gradient():
    x = tt.tensor([0.0, 2.0], requires_grad=True)
    tt.vander(x, 4).sum().backward()
    assert x.grad.tolist() == [1, 1 + 2 * 2 + 3 * 2**2]


@pytest.mark.parametrize("size", [0, 1, 3])
@pytest.mark.parametrize("columns", [None, 0, 1, 2])
def test_vander_keeps_a_gradient_with_any_number_of_columns(size, columns):
    x = tt.ones(size, requires_grad=True)
    powers = tt.vander(x, columns)
    assert powers.tolist() == torch.vander(torch.ones(size), columns).tolist()
    powers.sum().backward()
    assert x.grad.tolist() == [sum(range(powers.shape[1]))] * size


def test_product_has_second_derivatives_at_two_zeros():
    factors = tt.tensor([0.0, 0.0, 3.0], requires_grad=True)
    product = tt.ones(1).scatter_reduce(0, index(3), factors, "prod")
    (first,) = tt.autograd.grad(product.sum(), factors, create_graph=True)
    assert tt.autograd.grad(first[0], factors)[0].tolist() == [0, 3, 0]


def test_classes_out_of_range():
    for classes in ([-1], [3]):
        with pytest.raises(IndexError, match="out of range"):
            F.one_hot(tt.tensor(classes), 3)
        with pytest.raises(IndexError, match="out of range"):
            F.embedding(tt.tensor(classes), tt.zeros(3, 2))


def test_max_norm_shrinks_the_weight_itself():
    weight = tt.tensor([[3.0, 4.0], [0.3, 0.4], [30.0, 40.0]], requires_grad=True)
    F.embedding(tt.tensor([0, 1, 0]), weight, max_norm=1)
    np.testing.assert_allclose(weight.numpy(), [[0.6, 0.8], [0.3, 0.4], [30, 40]], rtol=1e-6)
