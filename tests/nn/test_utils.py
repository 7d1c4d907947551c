"""`nn.utils` beside PyTorch's: the same state, values and gradients."""

import copy
import pickle
from operator import attrgetter

import pytest
import torch

import typedtensor as tt
from parity.bridge import to_array, to_torch
from typedtensor import nn
from typedtensor.nn.utils import parametrizations, parametrize, rnn

pytestmark = pytest.mark.filterwarnings("ignore:.*weight_norm.*deprecated")


def ours(tensor):
    return tt.tensor(to_array(tensor.detach()))


def assert_same(mine, theirs):
    def converted(value):
        if isinstance(value, dict):
            return {key: converted(item) for key, item in value.items()}
        if isinstance(value, tuple | list):
            return [converted(item) for item in value]
        return to_torch(value.detach()) if tt.is_tensor(value) else value

    torch.testing.assert_close(converted(mine), converted(theirs), rtol=1e-9, atol=1e-10)


def twins(make):
    """The same module in both libraries, with PyTorch's state."""
    torch.manual_seed(0)
    mine, theirs = make(tt).double(), make(torch).double()
    assert list(mine.state_dict()) == list(theirs.state_dict())
    mine.load_state_dict({key: ours(value) for key, value in theirs.state_dict().items()})
    return mine, theirs


def gradients(module):
    return {name: parameter.grad for name, parameter in module.named_parameters()}


LAYERS = {
    "wide": lambda T: T.nn.Linear(4, 3),
    "tall": lambda T: T.nn.Linear(4, 6),
    "square": lambda T: T.nn.Linear(4, 4),
    "transposed": lambda T: T.nn.ConvTranspose1d(2, 3, 2),
}
WRAPPERS = [
    *(
        (f"{home}{name}", settings)
        for home in ("", "parametrizations.")
        for name, settings in [
            *(("weight_norm", {"dim": dim}) for dim in (0, 1, None, -1)),
            ("weight_norm", {"name": "bias"}),
            ("spectral_norm", {}),
            ("spectral_norm", {"n_power_iterations": 3, "dim": 1}),
            ("spectral_norm", {"name": "bias", "dim": 0}),
        ]
    ),
    *(
        ("parametrizations.orthogonal", {"orthogonal_map": name, "use_trivialization": trivial})
        for name in (None, "cayley", "matrix_exp", "householder")
        for trivial in (True, False)
    ),
]


@pytest.mark.parametrize("layer", LAYERS)
@pytest.mark.parametrize(("wrapper", "settings"), WRAPPERS, ids=str)
def test_a_wrapped_layer_trains_as_in_pytorch(wrapper, settings, layer):
    pair = twins(lambda T: attrgetter(wrapper)(T.nn.utils)(LAYERS[layer](T), **settings))
    x = torch.randn(5, 2, 4, dtype=torch.float64)
    seen = []
    for T, module, input in zip((tt, torch), pair, (ours(x), x), strict=True):
        optimizer = T.optim.SGD(module.parameters(), 0.01)
        for _ in range(2):
            optimizer.zero_grad()
            (module(input).sin() + module(input * 2)).sum().backward()
            optimizer.step()
        seen.append([copy.deepcopy([gradients(module), module.state_dict()]), module.eval()(input)])
        name = settings.get("name", "weight")
        if "." in wrapper:
            T.nn.utils.parametrize.remove_parametrizations(module, name)
        else:
            getattr(T.nn.utils, f"remove_{wrapper}")(module, name)
        assert type(module) is type(LAYERS[layer](T))
        seen[-1] += [dict(module.named_parameters()), module(input)]
    assert_same(*seen)


@pytest.mark.parametrize("trivial", [True, False])
@pytest.mark.parametrize("shape", [(3, 3), (2, 5), (5, 2)])
def test_an_orthogonal_weight_can_be_assigned(shape, trivial):
    layer = nn.Linear(*shape, dtype=tt.float64)
    parametrizations.orthogonal(layer, "weight", "householder", use_trivialization=trivial)
    layer.weight = wanted = nn.init.orthogonal_(tt.empty(shape[::-1], dtype=tt.float64))
    assert_same(layer.weight, wanted)


class Doubled(nn.Module):
    calls = 0

    def forward(self, x):
        self.calls += 1
        return 2 * x

    def right_inverse(self, x):
        return x / 2


def test_parametrizations_stack_cache_and_keep_the_parameter():
    layer = nn.Linear(2, 2)
    weight, before = layer.weight, layer.weight.tolist()
    parametrize.register_parametrization(layer, "weight", first := Doubled())
    assert layer.weight.tolist() == before
    parametrize.register_parametrization(layer, "weight", Doubled())
    layer.weight = tt.ones(2, 2)
    assert layer.parametrizations.weight.original is weight
    assert weight.tolist() == [[0.25] * 2] * 2
    first.calls = 0
    with parametrize.cached():
        assert layer.weight is layer.weight
    assert (layer.weight.sum().item(), first.calls) == (4, 2)
    other = parametrize.transfer_parametrizations_and_params(layer, nn.Linear(2, 2))
    assert other.parametrizations.weight.original is weight
    assert other.weight.sum().item() == 4
    parametrize.remove_parametrizations(layer, "weight", leave_parametrized=False)
    assert layer.weight is weight
    assert weight.sum().item() == 1


@pytest.mark.parametrize("duplicate", [copy.deepcopy, lambda m: pickle.loads(pickle.dumps(m))])
def test_a_parametrized_modules_copy_is_independent(duplicate):
    layer = parametrizations.weight_norm(nn.Linear(2, 2))
    other = parametrize.remove_parametrizations(duplicate(layer), "weight")
    assert parametrize.is_parametrized(layer)
    assert parametrize.type_before_parametrizations(layer) is type(other) is nn.Linear
    assert layer.weight.tolist() == other.weight.tolist()


def test_the_newer_weight_norm_loads_the_older_ones_state():
    old = nn.Sequential(nn.utils.weight_norm(nn.Linear(2, 2)))
    new = nn.Sequential(parametrizations.weight_norm(nn.Linear(2, 2)))
    new.load_state_dict(old.state_dict())
    assert new[0].weight.tolist() == old[0].weight.tolist()


def test_a_refused_parametrization_changes_nothing():
    layer = nn.Linear(2, 3)
    with pytest.raises(ValueError, match=r"shape \(6,\).*unsafe=True"):
        parametrize.register_parametrization(layer, "weight", nn.Flatten(0))
    assert (type(layer), list(layer.state_dict())) == (nn.Linear, ["weight", "bias"])


@pytest.mark.parametrize(
    ("layer", "transposed"),
    [
        (lambda: nn.Conv1d(4, 6, 2, groups=2, bias=False), False),
        (lambda: nn.ConvTranspose1d(4, 6, 2), True),
        (lambda: nn.ConvTranspose1d(4, 6, 2, groups=2), True),
        (lambda: nn.Linear(4, 6), None),
    ],
)
def test_a_fused_layer_computes_both(layer, transposed):
    model = nn.Sequential(layer(), nn.BatchNorm1d(6)).double()
    x = tt.randn((5, 4) if transposed is None else (5, 4, 3), dtype=tt.float64)
    nn.init.normal_(model[1].weight), nn.init.normal_(model[1].bias), model(x), model.eval()
    if transposed is None:
        assert_same(nn.utils.fuse_linear_bn_eval(*model)(x), model(x))
    else:
        assert_same(nn.utils.fuse_conv_bn_eval(*model, transposed)(x), model(x))


def test_a_functional_call_reaches_tied_weights_and_restores_them():
    model = nn.Sequential(nn.Linear(1, 1, bias=False), nn.Linear(1, 1, bias=False))
    model[1].weight = own = model[0].weight
    weight = tt.full((1, 1), 3.0, requires_grad=True)
    nn.utils.stateless.functional_call(model, {"0.weight": weight}, tt.ones(1)).sum().backward()
    assert (weight.grad.item(), own.grad) == (6, None)
    assert model[0].weight is model[1].weight is own


@pytest.mark.parametrize("batch_first", [False, True])
@pytest.mark.parametrize("dtype", [torch.float64, torch.int64, torch.bool])
def test_padding_and_packing(dtype, batch_first):
    def results(U, items):
        padded = U.pad_sequence(items, batch_first, -1.0)
        packed = U.pack_padded_sequence(padded, [2, 4, 1], batch_first, enforce_sorted=False)
        return [
            padded,
            U.pad_sequence(items, batch_first, padding_side="left"),
            packed,
            U.pad_packed_sequence(packed, batch_first, 1.0, total_length=6),
            U.unpack_sequence(U.pack_sequence(items[1:])),
        ]

    items = [(torch.randn(length, 3) * 5).to(dtype) for length in (2, 4, 1)]
    assert_same(results(rnn, list(map(ours, items))), results(torch.nn.utils.rnn, items))


@pytest.mark.parametrize("has_state", [False, True])
@pytest.mark.parametrize("bidirectional", [False, True])
@pytest.mark.parametrize(
    ("name", "settings"), [("RNN", {}), ("GRU", {}), ("LSTM", {}), ("LSTM", {"proj_size": 2})]
)
def test_recurrent_layers_take_packed_batches(name, settings, bidirectional, has_state):
    pair = twins(lambda T: getattr(T.nn, name)(3, 4, 2, bidirectional=bidirectional, **settings))
    x, hidden, cell = (
        torch.randn(rows, 4, size, dtype=torch.float64)
        for rows, size in [
            (6, 3),
            *((2 + 2 * bidirectional, n) for n in (pair[1].proj_size or 4, 4)),
        ]
    )
    seen = []
    for T, layer, convert in zip((tt, torch), pair, (ours, torch.clone), strict=True):
        input, *state = (convert(each).requires_grad_() for each in (x, hidden, cell))
        packed = T.nn.utils.rnn.pack_padded_sequence(input, [2, 5, 1, 5], enforce_sorted=False)
        given = tuple(state) if name == "LSTM" else state[0]
        output, final = layer(packed, given if has_state else None)
        padded, lengths = T.nn.utils.rnn.pad_packed_sequence(output)
        (padded.sin().sum() + final[0].sin().sum() + final[1].sum()).backward()
        seen.append([padded, lengths, final, input.grad, state[0].grad, gradients(layer)])
    assert_same(*seen)


@pytest.mark.parametrize(
    ("lengths", "error", "words"),
    [
        ([1, 2], ValueError, "enforce_sorted"),
        ([2, 0], ValueError, "at least 1"),
        ([4, 1], tt.ShapeError, "3 steps"),
        ([1, 1, 1], tt.ShapeError, "2 sequences"),
    ],
)
def test_lengths_that_do_not_fit(lengths, error, words):
    with pytest.raises(error, match=words):
        rnn.pack_padded_sequence(tt.zeros(3, 2), lengths)


@pytest.mark.parametrize("name", ["RNN", "GRU", "LSTM", "RNNCell", "GRUCell", "LSTMCell"])
def test_recurrent_layers_run_under_autocast(name):
    tt.manual_seed(0)
    layer, x = getattr(nn, name)(3, 4), tt.randn(5, 3)

    def outputs():
        if name.endswith("Cell"):
            return layer(x, layer(x))[0]
        return tt.cat([layer(x)[0], layer(rnn.pack_sequence([x, x[:2]]))[0].data])

    with tt.autocast("cpu"):
        lowered = outputs()
    lowered.sum().backward()
    # bfloat16 has 8 bits, and the outputs are below 1.
    assert tt.allclose(lowered.float(), outputs(), rtol=0, atol=2**-6)
