"""The paths that the parity tests' small samples do not reach: packed loads, split reductions,
scans and sorts of many passes, cuBLAS, and work that is taken in parts. PyTorch on the CPU, in
double precision, is the oracle."""

import functools

import numpy as np
import pytest
import torch

import typedtensor as tt
from parity.bridge import to_array, to_torch
from parity.spec import leaves_of

CASES = {}
# Shares of the largest element of a result.
TOLERANCES = {"float64": 1e-12, "float32": 2e-5, "float16": 4e-3, "bfloat16": 3e-2}


class Side:
    """One library, which draws the same tensors as the other."""

    def __init__(self, library, device, dtype, scale):
        self.library, self.device, self.dtype, self.scale = library, device, dtype, scale
        self.F = library.nn.functional
        self.random = torch.Generator().manual_seed(0)
        self.leaves = []

    def carry(self, tensor):
        if self.library is tt:
            return tt.tensor(to_array(tensor), device=self.device)
        return tensor.double() if tensor.is_floating_point() else tensor

    def floats(self, *shape):
        drawn = torch.randn(shape, generator=self.random, dtype=torch.float64)
        return self.carry(drawn.to(getattr(torch, self.dtype)))

    def leaf(self, *shape):
        self.leaves.append(self.floats(*shape).requires_grad_())
        return self.leaves[-1]

    def ints(self, high, *shape):
        return self.carry(torch.randint(high, shape, generator=self.random))

    def run(self, function):
        results = leaves_of(function(self))
        roots = [result for result in results if result.requires_grad]
        if not roots:
            return results
        seeds = [self.floats(*root.shape) for root in roots]
        return [*results, *self.library.autograd.grad(roots, self.leaves, seeds)]


def case(name, function):
    assert CASES.setdefault(name, function) is function


def each(function, *choices):
    for choice in choices:
        given = choice if isinstance(choice, tuple) else (choice,)
        case(f"{function.__name__}{given}", functools.partial(lambda a, s: function(s, *a), given))


case("packs with a tail", lambda s: s.floats(20003) * s.floats(20003))
case("packs of unaligned operands", lambda s: s.floats(20001)[1:] * s.floats(40000)[::2])
case("packs of rows", lambda s: s.floats(130, 136) * s.floats(136) * s.floats(130, 1) * 3)
case("rows that packs would split", lambda s: s.floats(130, 131) * s.floats(131))
case("packs of a transpose", lambda s: s.floats(136, 144).T * s.floats(144, 136))
case("packs into a transpose", lambda s: s.floats(136, 144).T.mul_(s.floats(144, 136)))
case("packs into an offset", lambda s: s.floats(130, 144)[:, 1:137].mul_(s.floats(136)))
case("packs of bools", lambda s: s.library.where(s.floats(20003) > 0, s.floats(20003), 2.0))
case("many dims", lambda s: s.floats(*[2, 3] * 5).permute(*range(9, -1, -1)) * s.floats(2))
case("a sum of many dims", lambda s: s.floats(*[2, 3] * 5).sum((0, 2, 4, 6, 8)))


def reduction(s, rows, columns, dim):
    x = s.floats(rows * s.scale if rows > columns else rows, columns * s.scale ** (columns > rows))
    return x.sum(dim), x.amax(dim), x.argmin(dim), x.var(dim), x.logsumexp(dim), (x > 3).any(dim)


each(reduction, (2, 40001, 1), (9001, 3, 0), (3001, 40, 0), (3001, 5, 1), (70, 300, 0))
case("a whole sum", lambda s: (s.floats(50001 * s.scale) + 1).mean())


def softmax(s, *shape):
    x = s.leaf(*shape)
    return x.softmax(1), x.log_softmax(1)


each(softmax, (3, 5003), (700, 7), (2, 300, 37))
case("cross entropy", lambda s: s.F.cross_entropy(s.leaf(33, 1001), s.ints(1001, 33)))
case("layer norm", lambda s: s.F.layer_norm(s.leaf(3, 23, 771), (771,), s.leaf(771), s.leaf(771)))


def scans(s, *shape):
    x = s.leaf(*shape)
    return x.cumsum(1), x.cummax(1).indices, x.logcumsumexp(1)


each(scans, (1, 5003), (3, 100, 5))
case(
    "a long product",
    lambda s: (s.leaf(2, 2500).sign() * s.leaf(2, 2500).mul(0.01).exp()).cumprod(1),
)


def sorts(s, *shape):
    x = s.ints(50, *shape)
    return (
        x.sort(dim=1, stable=True, descending=True),
        x.topk(40, dim=1).values,
        x.kthvalue(70, 1).values,
        x.median(1).values,
        x.mode(1).values,
    )


each(sorts, (1, 3001), (3, 100, 5))
case("unique rows", lambda s: s.ints(3, 500, 4).unique(dim=0, return_counts=True))
case("is in", lambda s: s.library.isin(s.ints(900, 700), s.ints(900, 300)))
case("bincount", lambda s: s.ints(9, 5000).bincount())
case("nonzero", lambda s: (s.ints(3, 7, 50, 11) == 0).nonzero())
case("embedding", lambda s: s.F.embedding(s.ints(20, 4, 75), s.leaf(20, 33)))
case("bags", lambda s: s.F.embedding_bag(s.ints(20, 4, 75), s.leaf(20, 33), padding_idx=3))
case("bag maxima", lambda s: s.F.embedding_bag(s.ints(20, 9, 5), s.leaf(20, 33), mode="max"))
case("gather", lambda s: s.leaf(9, 5, 3).gather(1, s.ints(5, 9, 70, 3)))
case("two indices", lambda s: s.leaf(3, 6, 4, 5)[:, s.ints(6, 9, 1), :, s.ints(5, 11) - 5])
case("the last write wins", lambda s: s.floats(2, 9).scatter(1, s.ints(9, 2, 99), s.floats(2, 99)))


def products(s, left, right):
    return s.leaf(*left) @ s.leaf(*right)


each(
    products,
    ((70, 65), (65, 67)),
    ((3, 40, 65), (65, 67)),
    ((40, 65), (3, 65, 67)),
    ((2, 1, 40, 65), (3, 65, 33)),
    ((600,), (600, 500)),
    ((5, 1, 300), (300, 200)),
    ((600, 500), (500,)),
)
case("a product of slices", lambda s: s.leaf(140, 70)[::2, :65] @ s.leaf(67, 130)[:, ::2].T)
case("linear", lambda s: s.F.linear(s.leaf(2, 40, 65), s.leaf(67, 65), s.leaf(67)))
case("linear of one row", lambda s: s.F.linear(s.leaf(1, 600), s.leaf(500, 600), s.leaf(500)))


def attention(s, queries, keys, causal):
    heads = 2 * s.scale ** (2 * (queries > 100))
    q, k, v = (s.leaf(2, n, heads, 4).transpose(1, 2) for n in (queries, keys, keys))
    mask = None if causal else s.floats(2, 1, 1, keys)
    return s.F.scaled_dot_product_attention(q, k, v, mask, is_causal=causal)


each(attention, (380, 380, True), (1, 700, False), (40, 70, False))
each(attention, (140, 300, True), (300, 140, True))


def convolution(s, groups, stride):
    images, weight = s.leaf(3, 4, 21, 19), s.leaf(8, 4 // groups, 3, 2)
    return s.F.conv2d(images, weight, s.leaf(8), stride, (1, 2), (2, 1), groups)


each(convolution, (1, 1), (2, 2), (4, 1))
case(
    "convolution in parts", lambda s: s.F.conv1d(s.leaf(3, 2, 3500 * s.scale**2), s.leaf(2, 2, 31))
)
case("conv3d", lambda s: s.F.conv_transpose3d(s.leaf(2, 3, 4, 5), s.leaf(2, 3, 2, 3, 2), None, 2))
case("max pooling", lambda s: s.F.max_pool2d(s.leaf(2, 3, 21, 19), 3, 2, 1, return_indices=True))
case("average pooling", lambda s: s.F.adaptive_avg_pool3d(s.leaf(2, 7, 9, 11), (3, 4, 5)))
case("resizing", lambda s: s.F.interpolate(s.leaf(2, 3, 9, 11), (14, 5), mode="bicubic"))
case("distances", lambda s: s.library.cdist(s.leaf(2, 9, 70), s.leaf(2, 80, 70), 3))
case("dilated pooling", lambda s: s.F.max_pool3d(s.leaf(2, 7, 9, 11), 3, 1, 1, (1, 2, 3)))
case("adaptive max pooling", lambda s: s.F.adaptive_max_pool2d(s.leaf(2, 3, 400), (7, 300)))
case("lp pooling", lambda s: s.F.lp_pool2d(s.leaf(2, 3, 8, 8), 2, 2))
case("distances by a product", lambda s: s.library.cdist(s.leaf(30, 7), s.leaf(40, 7)))
# Their products of 16-bit operands have float32 results.
MIXED_PRECISION = [
    (name, dtype)
    for name in CASES
    if name.startswith(("attention", "convolution"))
    for dtype in ("float16", "bfloat16")
]


@pytest.mark.parametrize("dtype", TOLERANCES)
@pytest.mark.parametrize("name", CASES)
def test_agrees_with_pytorch(name, dtype, gpu, request):
    emulated = request.config.getoption("--emulate-cuda")
    if emulated and dtype != "float32" and (name, dtype) not in MIXED_PRECISION:
        pytest.skip("the emulator takes one dtype, to save compiling")
    if name == "a long product" and "16" in dtype:
        pytest.skip("thousands of factors, each rounded to 16 bits, have no accurate product")
    # The sizes at which work is split grow with the GPU.
    sides = (Side(library, gpu, dtype, 1 if emulated else 12) for library in (tt, torch))
    ours, theirs = (side.run(CASES[name]) for side in sides)
    for i, (got, wanted) in enumerate(zip(ours, theirs, strict=True)):
        assert got.device == gpu
        got, wanted = to_torch(got), wanted.detach()
        bound = TOLERANCES[dtype] * wanted.abs().max().item() if wanted.is_floating_point() else 0
        torch.testing.assert_close(
            got.to(wanted.dtype), wanted, rtol=0, atol=bound, msg=f"{i}: {{}}".format
        )


def test_float32_products_do_not_use_tf32(gpu):
    x = tt.full((128, 128), 1 + 2**-20, device=gpu)
    assert (x @ tt.eye(128, device=gpu)).unique().tolist() == [1 + 2**-20]


def test_a_bad_index_is_an_exception_that_changes_nothing(gpu):
    x = tt.zeros(3, 2, device=gpu)
    index = tt.tensor([0, 7], device=gpu)
    with pytest.raises(IndexError, match="index 7 is out of range for axis 0 of size 3"):
        x[index]
    with pytest.raises(IndexError, match="index 7"):
        x[index] = 1.0
    with pytest.raises(IndexError, match="target 7 is out of range for 3 classes"):
        tt.nn.functional.cross_entropy(x.T, index)
    with pytest.raises(ZeroDivisionError):
        index // index
    assert x.tolist() == [[0, 0]] * 3


@pytest.mark.parametrize("name", ["SGD", "AdamW", "RMSprop"])
def test_optimiser_steps(name, gpu):
    values = np.random.default_rng(0).standard_normal((4, 9, 50), dtype="float32")
    results = []
    for library, device in ((tt, gpu), (torch, "cpu")):
        weight = library.tensor(values[0], device=device).T.requires_grad_()
        optimiser = getattr(library.optim, name)([weight], lr=0.1, weight_decay=0.01)
        for grad in values[1:]:
            weight.grad = library.tensor(grad.T.copy(), device=device)
            optimiser.step()
        results.append(weight.detach().cpu().numpy())
    np.testing.assert_allclose(*results, rtol=1e-5, atol=1e-5)


def test_a_16_bit_step_keeps_float32_state_and_makes_no_copy(gpu):
    values = np.random.default_rng(0).standard_normal((3, 500), dtype="float32")
    weight = tt.tensor(values[0], device=gpu).bfloat16().requires_grad_()
    wide = to_torch(weight.detach().float()).requires_grad_()
    ours, theirs = tt.optim.Adam([weight], lr=0.1), torch.optim.Adam([wide], lr=0.1)
    for grad in values[1:]:
        weight.grad = tt.tensor(grad, device=gpu).bfloat16()
        wide.grad = to_torch(weight.grad.float())
        tt.cuda.reset_peak_memory_stats()
        ours.step()
        assert tt.cuda.max_memory_allocated() == tt.cuda.memory_allocated()
        theirs.step()
        wide.data = wide.data.bfloat16().float()
    torch.testing.assert_close(to_torch(weight.detach()), wide.detach().bfloat16())
    for key in ("exp_avg", "exp_avg_sq"):
        torch.testing.assert_close(to_torch(ours.state[weight][key]), theirs.state[wide][key])


def test_integers_wrap(gpu):
    def chain(x):
        return (x * x).abs() + ((x * x) >> 31) - (-x) // -1

    values = [50000, -(2**31), 2**31 - 1]
    got = tt.fuse(chain)(tt.tensor(values, dtype=tt.int32, device=gpu))
    with np.errstate(over="ignore"):
        x = np.array(values, "int32")
        assert got.tolist() == (np.abs(x * x) + ((x * x) >> 31) - x).tolist()


def test_more_elements_than_32_bits_count(real_gpu):
    rows, columns = 3, 2**31 // 3 + 5
    if tt.cuda.mem_get_info()[0] < 16 * 2**30:
        pytest.skip("needs 16 GiB of GPU memory")
    x = tt.ones(rows, columns, dtype=tt.uint8, device=real_gpu)
    x[-1, -1] = 9
    y = x * tt.tensor([[1], [2], [3]], dtype=tt.uint8, device=real_gpu)
    assert y.sum().item() == 6 * columns + 24
    assert y.argmax().item() == rows * columns - 1
    assert y.T.contiguous()[-1].tolist() == [1, 2, 27]
