"""Quantized tensors against PyTorch."""

import copy
import math
import pickle

import pytest
import torch

import typedtensor as tt

pytestmark = pytest.mark.filterwarnings("ignore")
each_dtype = pytest.mark.parametrize("dtype", ["qint8", "quint8", "qint32"])


def numbers(scale):
    """Ties, their neighbours, and values that saturate eight bits."""
    ties = (torch.arange(-300, 300) + 0.5) * scale
    others = torch.randn(600, generator=torch.Generator().manual_seed(0)) * 100 * scale
    return torch.stack([ties, ties.nextafter(torch.tensor(math.inf)), others])


def agree(got, expected):
    assert got.is_quantized
    assert f"torch.{got.dtype.__name__}" == str(expected.dtype)
    for part in ("int_repr", "dequantize"):
        ours = torch.from_numpy(getattr(got, part)().cpu().numpy())
        torch.testing.assert_close(ours, getattr(expected, part)(), rtol=0, atol=0)


@each_dtype
@pytest.mark.parametrize(("scale", "zero_point"), [(1.0, 0), (0.1, 3), (0.37, 100), (1e-4, 127)])
def test_quantize_per_tensor(dtype, scale, zero_point, device):
    given = numbers(scale)
    ours = tt.tensor(given.numpy(), device=device)
    got = tt.quantize_per_tensor(ours, scale, zero_point, getattr(tt, dtype))
    agree(got, torch.quantize_per_tensor(given, scale, zero_point, getattr(torch, dtype)))
    assert (got.q_scale(), got.q_zero_point(), got.q_is_per_channel()) == (scale, zero_point, False)


@each_dtype
@pytest.mark.parametrize("wrap", [lambda function: function, tt.fuse, tt.compile])
def test_a_large_tensor_is_quantized_in_one_pass(dtype, wrap, device):
    given = numbers(0.1).repeat(1, 20)
    ours = tt.tensor(given.numpy(), device=device)
    got = wrap(tt.quantize_per_tensor)(ours, 0.1, 3, getattr(tt, dtype))
    ours.zero_()
    agree(got, torch.quantize_per_tensor(given, 0.1, 3, getattr(torch, dtype)))


@each_dtype
@pytest.mark.parametrize("axis", [0, 1])
def test_quantize_per_channel(dtype, axis, device):
    given = numbers(0.1).transpose(0, axis)
    scales, points = torch.tensor([0.1, 0.1, 0.37], dtype=torch.float64), torch.tensor([3, 0, 100])
    ours = [tt.tensor(tensor.numpy(), device=device) for tensor in (given, scales, points)]
    got = tt.quantize_per_channel(*ours, axis - 2, getattr(tt, dtype))
    ours[1].zero_()
    agree(got, torch.quantize_per_channel(given, scales, points, axis, getattr(torch, dtype)))
    assert got.q_per_channel_scales().tolist() == scales.tolist()
    assert got.q_per_channel_zero_points().tolist() == points.tolist()
    assert got.q_per_channel_axis() == axis


@pytest.mark.parametrize(
    ("dtype", "least", "most"),
    [(tt.qint8, -128, 127), (tt.quint8, 0, 255), (tt.qint32, -(2**31), 2**31 - 1)],
)
def test_saturation_and_nan(dtype, least, most):
    given = tt.tensor([-math.inf, -1e30, math.nan, 1e30, math.inf])
    got = tt.quantize_per_tensor(given, 0.5, 3, dtype).int_repr()
    assert got.tolist() == [least, least, 3, most, most]


def both_schemes():
    given = tt.randn(2, 3, names=("out", "in"))
    yield tt.quantize_per_tensor(given, 0.1, 3, tt.quint8)
    yield tt.quantize_per_channel(given, tt.tensor([0.1, 0.2]), tt.tensor([1, 2]), "out", tt.qint32)


def test_copies_pickles_and_files(tmp_path):
    for q in both_schemes():
        tt.save([q], tmp_path / "file")
        other = tt.quantize_per_tensor(tt.zeros(2, 3, names=q.names), 1.0, 0, q.dtype)
        copies = [copy.copy(q), copy.deepcopy(q), pickle.loads(pickle.dumps(q)), tt.tensor(q)]
        for got in (*copies, other.copy_(q), q.to("cpu"), *tt.load(tmp_path / "file")):
            assert (got.dtype, got.names) == (q.dtype, ("out", "in"))
            assert got.dequantize().tolist() == q.dequantize().tolist()
            assert repr(got) == repr(q)
        assert q.to("meta").dequantize().shape == (2, 3)


def test_empty_and_0_d():
    for shape in ((), (0, 2)):
        q = tt.quantize_per_tensor(tt.ones(shape), 0.5, 0, tt.qint8)
        assert q.dequantize().tolist() == tt.ones(shape).tolist()


@pytest.mark.parametrize(
    "use",
    [
        *("q + q", "q.float()", "q.to(tt.int8)", "q.view(tt.uint8)", "q.sum(dtype=tt.int64)"),
        *("q[0]", "q.tolist()", "q.numpy()", "memoryview(q)", "q.data_ptr()", "q.to_sparse()"),
        *("x.copy_(q)", "q.copy_(x)", "q.zero_()", "tt.neg(x, out=q)", "x.to(tt.qint8)"),
        *("x.byte().view(tt.quint8)", "tt.zeros(2, dtype=tt.qint8)", "x.dequantize()"),
        *("tt.zeros_like(q, dtype=tt.int8)", "tt.quantize_per_tensor(x, 1.0, 0, tt.int8)"),
        "tt.quantize_per_tensor(x.double(), 1.0, 0, tt.qint8)",
        "tt.from_int_repr(x.long(), tt.tensor(1.0), tt.tensor(0), None, tt.qint8)",
    ],
)
def test_nothing_reads_it_as_integers(use):
    for q in both_schemes():
        with pytest.raises(tt.DTypeError):
            eval(use, {"tt": tt, "q": q, "x": tt.ones(2, 3)})


@pytest.mark.parametrize(
    ("scale", "zero_point"), [(0.0, 0), (-1.0, 0), (math.nan, 0), (1e-60, 0), (1.0, 256), (1.0, -1)]
)
def test_bad_parameters(scale, zero_point):
    with pytest.raises(ValueError, match=r"'scale'|'zero_point'"):
        tt.quantize_per_tensor(tt.ones(2), scale, zero_point, tt.quint8)
    scales, points = tt.tensor([1.0, scale], dtype=tt.float64), tt.tensor([0, zero_point])
    with pytest.raises(ValueError, match=r"'scale'|'zero_point'"):
        tt.quantize_per_channel(tt.ones(2), scales, points, 0, tt.quint8)


def test_the_other_scheme_is_refused():
    whole, by_channel = both_schemes()
    with pytest.raises(ValueError, match="one scale"):
        whole.q_per_channel_scales()
    with pytest.raises(ValueError, match="each channel"):
        by_channel.q_scale()
    with pytest.raises(tt.ShapeError):
        tt.quantize_per_channel(tt.ones(3), tt.ones(2), tt.tensor([0, 0]), 0, tt.qint8)
