"""The fused LSTM and GRU at sizes that reach every path, against PyTorch."""

import numpy as np
import pytest
import torch
from kernel_checks import assert_threads_change_no_bit, each_other_isa, rerun_under

import typedtensor as tt
from typedtensor.nn._sweeps import fused_sweep

each_kind = pytest.mark.parametrize("kind", ["LSTM", "GRU"])


def twins(kind, hidden_size, dtype="float64", **options):
    torch.manual_seed(0)
    theirs = getattr(torch.nn, kind)(5, hidden_size, dtype=getattr(torch, dtype), **options)
    ours = getattr(tt.nn, kind)(5, hidden_size, dtype=getattr(tt, dtype), **options)
    ours.load_state_dict({k: tt.tensor(v.numpy()) for k, v in theirs.state_dict().items()})
    return (tt, ours), (torch, theirs)


def outcome(library, layer, shape, order=1):
    """The results, and the derivatives of a sum of them up to `order`."""
    random, dtype = np.random.default_rng(0), layer.weight_hh_l0.dtype

    def tensor(*sizes):
        return library.tensor(random.normal(size=sizes)).to(dtype)

    is_lstm = type(layer).__name__ == "LSTM"
    state_shape = (layer.num_layers * (1 + layer.bidirectional), *shape[1:], layer.hidden_size)
    x, *state = (
        t.requires_grad_()
        for t in (tensor(*shape, 5), *(tensor(*state_shape) for _ in range(1 + is_lstm)))
    )
    output, last = layer(x, state if is_lstm else state[0])
    found = latest = [output, *(last if is_lstm else [last])]
    for left in reversed(range(order)):
        loss = sum((part * tensor(*part.shape)).sum() for part in latest)
        latest = library.autograd.grad(
            loss, [x, *state, *layer.parameters()], create_graph=left > 0
        )
        found = [*found, *latest]
    return [part.detach().double().numpy() for part in found]


def assert_agree(pair, shape, tolerance, order=1):
    for ours, theirs in zip(*(outcome(*each, shape, order) for each in pair), strict=True):
        np.testing.assert_allclose(
            ours, theirs, rtol=0, atol=tolerance * abs(theirs).max(initial=1)
        )


@each_kind
@pytest.mark.parametrize(("dtype", "tolerance"), [("float32", 2e-5), ("float64", 1e-13)])
@pytest.mark.parametrize(
    ("shape", "hidden_size"),
    [
        ((1, 1), 1),
        ((4,), 70),
        ((3, 2), 65),
        ((2, 7), 19),
        ((3, 5), 200),
        ((4, 40), 130),
        ((3, 0), 4),
    ],
)
def test_values_and_gradients(kind, dtype, tolerance, shape, hidden_size):
    options = {"bidirectional": True, "bias": hidden_size % 2 == 0}
    assert_agree(twins(kind, hidden_size, dtype, **options), shape, tolerance)


@each_kind
def test_higher_derivatives(kind):
    assert_agree(twins(kind, 6, num_layers=2, bidirectional=True), (3, 2), 1e-12, order=3)


@each_kind
def test_a_long_bfloat16_sequence_stays_close_to_float32(kind):
    (_, ours), theirs = twins(kind, 20, "float32")
    pair = (tt, ours.bfloat16()), theirs
    assert_agree(pair, (30, 3), 0.03)


@each_kind
def test_the_output_may_change_in_place(kind):
    gradients = []
    for change in (tt.Tensor.mul, tt.Tensor.mul_):
        (_, layer), _ = twins(kind, 4)
        change(layer(tt.ones(3, 2, 5, dtype=tt.float64))[0], 2).sum().backward()
        gradients.append(layer.weight_hh_l0.grad.tolist())
    assert gradients[0] == gradients[1]


@each_kind
@pytest.mark.parametrize("name", ["weight_hh_l0", "bias_hh_l0"])
def test_a_weight_of_the_wrong_size_is_refused(kind, name):
    layer = getattr(tt.nn, kind)(5, 4)
    setattr(layer, name, tt.nn.Parameter(getattr(layer, name).detach()[1:]))
    with pytest.raises(tt.ShapeError, match=f"'{name.partition('_')[0]}' has shape"):
        layer(tt.ones(3, 2, 5))


@pytest.mark.parametrize("gates", [3, 4])
@pytest.mark.parametrize(("batch", "size"), [(1, 200), (7, 65), (13, 129), (40, 96)])
def test_the_thread_count_changes_no_bit(gates, batch, size):
    def outputs(incoming, weight, *state):
        return fused_sweep(incoming, state, weight / 10, None, False)[0]

    shapes = [(2, batch, gates * size), (gates * size, size), *[(batch, size)] * (gates - 2)]
    assert_threads_change_no_bit(np.random.default_rng(0), outputs, shapes)


@each_other_isa
def test_on_other_instruction_sets(isa):
    rerun_under(isa, __file__)
