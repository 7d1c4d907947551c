"""The switch for promotion, the forms that the parity tests do not reach, and the default dtype."""

import contextlib
import functools
import itertools
import math
import operator
import threading

import pytest
import torch

import typedtensor as tt
from both import as_in_pytorch, filled, wave

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")
DTYPES = "bool uint8 int8 int64 float16 bfloat16 float32 float64".split()


@pytest.fixture
def promoting():
    with tt.set_dtype_promotion("pytorch"):
        yield


def in_a_thread(function):
    found = []
    thread = threading.Thread(target=lambda: found.append(function()))
    thread.start()
    thread.join()
    return found[0]


def test_strict_is_the_default_and_its_message_names_the_mode():
    advice = 'tt.set_dtype_promotion\\("pytorch"\\)'
    x = tt.ones(2, 2)
    for call in (
        lambda: x + x.double(),
        x.long().sin,
        lambda: x.long() * 0.5,
        lambda: x.add_(x > 0),
    ):
        with pytest.raises(tt.DTypeError, match=advice):
            call()
    with pytest.raises(tt.DTypeError) as caught:
        x @ x.double()
    assert "set_dtype_promotion" not in str(caught.value)
    with pytest.raises(ValueError, match="'strict' or 'pytorch'"):
        tt.set_dtype_promotion("numpy")


def test_a_call_reaches_every_thread_and_a_block_only_its_own():
    with tt.set_dtype_promotion("pytorch"):
        assert in_a_thread(tt.get_dtype_promotion) == "strict"
    assert tt.get_dtype_promotion() == "strict"
    tt.set_dtype_promotion("pytorch")
    try:
        with tt.set_dtype_promotion("strict"):
            assert in_a_thread(lambda: (tt.tensor(1) / 2).item()) == 0.5
            assert tt.get_dtype_promotion() == "strict"
        assert tt.get_dtype_promotion() == "pytorch"
    finally:
        tt.set_dtype_promotion("strict")


def test_blocks_that_begin_at_once_leave_the_process_as_it_was():
    first, second = tt.set_dtype_promotion("pytorch"), tt.set_dtype_promotion("pytorch")
    with first, second:
        pass
    assert tt.get_dtype_promotion() == "strict"


def outcome(function, *args):
    try:
        return function(*args)
    except (TypeError, RuntimeError, OverflowError):
        return "refused"


def operands(lib, values):
    for name in DTYPES:
        vector = lib.tensor(values).to(getattr(lib, name))
        yield from (vector, vector[1])


@as_in_pytorch
@pytest.mark.parametrize("name", "add sub mul truediv lt eq iadd imul itruediv".split())
def test_each_pair_of_operands(lib, name, promoting):
    pairs = itertools.product(
        operands(lib, [2, 3]), [*operands(lib, [1, 5]), True, 3, -1, 300, 0.5]
    )
    # We subtract a Python bool in either mode.
    pairs = (pair for pair in pairs if name != "sub" or pair[1] is not True)
    return [outcome(getattr(operator, name), a.clone(), b) for a, b in pairs]


@as_in_pytorch
def test_out_is_cast_within_its_kind_or_upwards(lib, promoting):
    return [
        outcome(functools.partial(function, out=out.clone()), x, x)
        for function in (lib.add, lib.div, lib.lt)
        for x in operands(lib, [2, 3])
        for out in operands(lib, [0, 0])
        if x.ndim and out.ndim
    ]


@as_in_pytorch
def test_gradients_through_mixed_writes(lib, promoting):
    x, y = wave(lib, 3), wave(lib, 3).detach().double().requires_grad_()
    z = x * 2
    z *= y
    z[1:] += y[:2] * x[:2]
    z[0] = y[2] * 3
    half = z.half()
    half /= x.exp()
    half.backward(lib.ones(3, dtype=lib.float64))
    return half, x.grad, y.grad


@as_in_pytorch
def test_everyday_calls(lib, promoting):
    x, ids = wave(lib, 3), lib.tensor([2, 0, 1])
    mask, functional = ids > 0, lib.nn.functional
    written = ids.clone()
    written[0], written[mask.to(lib.uint8)] = 7.9, lib.tensor([1, -2])
    flags = mask.clone()
    flags[:2] = 3
    return (
        written,
        flags,
        (x.half() / 1000) * lib.tensor(1e5),
        lib.where(mask, ids, 0.5),
        lib.where(mask, 1, 0.5),
        outcome(lib.where, mask, x.half(), -1e9),
        outcome(ids.masked_fill, mask, -math.inf),
        outcome(ids.to(lib.uint8).clamp, 0, 300),
        outcome(ids.to(lib.uint8).fill_, 300),
        ids.clamp(min=0.5),
        lib.bucketize(0.5, ids.sort().values),
        2**ids * 0.5**ids,
        ids // 0.75,
        lib.einsum("i,j->ij", ids, x),
        outcome(lib.einsum, "i,i->", x.double(), x),
        outcome(lib.matmul, x.double(), x),
        functional.binary_cross_entropy_with_logits(x, mask.double(), pos_weight=ids),
        functional.mse_loss(x, x.double().exp()),
        (lib.ones(2, device="meta") * lib.tensor(2)).device.type,
    )


@as_in_pytorch
@pytest.mark.parametrize("promotion", ["strict", "pytorch"])
@pytest.mark.parametrize("half", ["float16", "bfloat16"])
@pytest.mark.parametrize(
    ("layer", "sizes"),
    [
        ("LayerNorm", [4]),
        ("LayerNorm", [(2, 4)]),
        ("RMSNorm", [4]),
        ("GroupNorm", [2, 2]),
        ("BatchNorm1d", [2]),
    ],
)
def test_norms_take_16_bit_input_with_float32_parameters(lib, layer, sizes, half, promotion):
    norm = filled(lib, getattr(lib.nn, layer)(*sizes))
    x = wave(lib, 3, 2, 4).detach().to(getattr(lib, half)).requires_grad_()
    with tt.set_dtype_promotion(promotion):
        y = norm(x)
        y.backward(x.detach().cos())
        evaluated = norm.eval()(x)
    own = [(each.dtype.itemsize, each.to(x.dtype)) for each in (norm.weight.grad, *norm.buffers())]
    return y, evaluated, x.grad, own


@pytest.mark.parametrize(
    "pair", [("float64", "float32"), ("float32", "float16"), ("float16", "bfloat16")]
)
def test_norms_refuse_other_mixes(pair):
    x, weight = (tt.ones(2, dtype=getattr(tt, name)) for name in pair)
    with pytest.raises(tt.DTypeError, match="dtypes differ"):
        tt.nn.functional.layer_norm(x, (2,), weight)


@contextlib.contextmanager
def default_dtype(lib, name):
    lib.set_default_dtype(getattr(lib, name))
    try:
        yield
    finally:
        lib.set_default_dtype(lib.float32)


@as_in_pytorch
@pytest.mark.parametrize("name", ["float64", "bfloat16"])
def test_the_default_dtype(lib, name, promoting):
    nn, ids = lib.nn, lib.tensor([1, 2])
    with default_dtype(lib, name):
        layers = (nn.Linear(2, 2), nn.Conv1d(1, 1, 1), nn.BatchNorm1d(2), nn.GRU(1, 1), nn.PReLU())
        drawn = [lib.rand(1), lib.randn(1), lib.empty(1), lib.normal(0.0, 1.0, (1,))]
        drawn += [each for layer in layers for each in layer.state_dict().values()]
        return (
            [lib.zeros_like(each) for each in drawn],
            *(lib.tensor(0.1), lib.tensor([]), lib.as_tensor([1, 2.5]), lib.full((1,), 0.1)),
            *(
                lib.ones(1),
                lib.eye(2),
                lib.arange(0, 1, 0.25),
                lib.arange(2),
                lib.linspace(0, 1, 3),
            ),
            *(lib.logspace(0, 1, 2), lib.hann_window(4), lib.where(ids > 1, 0.1, 0.2)),
            *(ids / 3, ids.sqrt(), ids * 0.1, lib.ones(1, dtype=lib.float32) * 0.1),
            in_a_thread(lambda: lib.zeros(1)),
            lib.finfo().bits,
            lib.result_type(ids, 0.5).itemsize,
        )


def test_the_default_dtype_is_a_float_and_decides_the_complex_one():
    with default_dtype(tt, "float64"):
        assert tt.tensor(1j).dtype is tt.full((1,), 1j).dtype is tt.complex128
        assert tt.fft.fftfreq(2).dtype is tt.float64
    for wrong in (tt.int64, torch.float64):
        with pytest.raises(TypeError, match="set_default_dtype"):
            tt.set_default_dtype(wrong)
