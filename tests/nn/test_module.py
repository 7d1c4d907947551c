"""Modules and containers, with PyTorch's conventions as the oracle."""

import contextlib
import copy
import functools
import itertools
import pickle
import random
import re
import threading
from collections import OrderedDict

import pytest
import torch

import typedtensor as tt
from typedtensor import nn


def assorted(library):
    nn = library.nn
    model = nn.Module()
    model.first = nn.Linear(2, 2)
    model.scale = nn.Parameter(library.ones(2))
    model.register_buffer("count", library.zeros(1, dtype=library.int64))
    model.register_buffer("scratch", library.zeros(1), persistent=False)
    model.register_parameter("absent", None)
    model.plain = library.zeros(1)
    model.layers = nn.ModuleList([nn.BatchNorm1d(2), model.first, nn.Linear(2, 2)])
    model.layers[2].weight = model.first.weight
    model.layers.insert(1, nn.Linear(2, 2, bias=False))
    model.named = nn.ModuleDict({"b": nn.Sequential(OrderedDict(act=nn.PReLU())), "a": nn.ReLU()})
    model.extras = nn.ParameterList([nn.Parameter(library.ones(1)) for _ in range(2)])
    model.table = nn.ParameterDict({"shift": nn.Parameter(library.ones(1))})
    return model


def values(model):
    return {key: tensor.tolist() for key, tensor in model.state_dict().items()}


@pytest.mark.parametrize(
    "listing",
    [
        lambda model: model.state_dict().items(),
        lambda model: model.state_dict(prefix="net.").items(),
        lambda model: model.named_parameters(),
        lambda model: model.named_parameters("net", remove_duplicate=False),
        lambda model: model.named_parameters(recurse=False),
        lambda model: model.named_buffers(),
        lambda model: model.named_modules(),
        lambda model: model.named_children(),
    ],
)
def test_members_have_pytorchs_names_and_order(listing):
    ours, theirs = ([name for name, _ in listing(assorted(library))] for library in (tt, torch))
    assert ours == theirs


def test_loading_reports_every_mistake_and_changes_nothing():
    model, state = assorted(tt), assorted(tt).state_dict()
    before = values(model)
    state |= {"first.bias": tt.zeros(3), "scale": [1, 2], "extra": tt.zeros(1)}
    state["count"] = tt.zeros(1, device="meta")
    del state["extras.0"], state["extras.1"]
    with pytest.raises(RuntimeError) as caught:
        model.load_state_dict(state)
    assert str(caught.value).splitlines()[1:] == [
        "  'scale' is a list, not a tensor",
        "  'count' has no data",
        "  'first.bias' has shape (3,), expected (2,)",
        "  missing: 'extras.0', 'extras.1'",
        "  unexpected: 'extra'",
    ]
    assert values(model) == before


def test_loading_loosely_and_by_name():
    layer = nn.Linear(2, 2)
    keys = layer.load_state_dict({"bias": tt.ones(2).double(), "other": tt.ones(1)}, strict=False)
    assert (keys.missing_keys, keys.unexpected_keys) == (["weight"], ["other"])
    assert (layer.bias.tolist(), layer.bias.dtype) == ([1, 1], tt.float32)
    layer.weight = nn.Parameter(tt.zeros(2, 2, names=("out", "in")))
    with pytest.raises(RuntimeError, match=r"\(in:2, out:2\), expected \(out:2, in:2\)"):
        layer.load_state_dict({"weight": tt.ones(2, 2, names=("in", "out"))}, strict=False)


def test_a_model_on_meta_takes_over_a_state_and_keeps_its_ties():
    source = assorted(tt)
    with tt.device("meta"):
        model = assorted(tt)
    with pytest.raises(RuntimeError, match="assign=True"):
        model.load_state_dict(source.state_dict())
    model.load_state_dict(source.state_dict(), assign=True)
    assert values(model) == values(source)
    assert model.layers[3].weight is model.first.weight
    assert model.scale.data_ptr() == source.scale.data_ptr() and model.scale.requires_grad


def test_the_default_device_holds_for_one_block_and_one_thread():
    elsewhere = []
    with tt.device("meta"):
        thread = threading.Thread(target=lambda: elsewhere.append(tt.zeros(1).device))
        thread.start()
        thread.join()
        with tt.device("cpu"):
            assert tt.zeros(1).is_cpu
        assert tt.tensor([1]).is_meta and tt.randperm(3).is_meta
        assert sorted(tt.randperm(3, device="cpu").tolist()) == [0, 1, 2]
    assert elsewhere == ["cpu"] and tt.zeros(1).is_cpu


def test_converting_keeps_parameters_and_leaves_integers(device):
    model = assorted(tt)
    scale = model.scale
    scale.sum().backward()
    assert model.to(device, tt.float64) is model
    assert model.scale is scale and scale.requires_grad and scale.is_leaf
    assert {scale.dtype, scale.grad.dtype, model.scratch.dtype} == {tt.float64}
    assert (model.count.dtype, model.count.device) == (tt.int64, tt.device(device))
    with pytest.raises(tt.DTypeError):
        model.to(tt.int32)


@pytest.mark.parametrize("duplicate", [copy.deepcopy, lambda x: pickle.loads(pickle.dumps(x))])
def test_copies_are_whole_and_apart(duplicate):
    model = assorted(tt)
    twin = duplicate(model)
    assert values(twin) == values(model)
    assert twin.layers[3].weight is twin.first.weight is not model.first.weight
    assert isinstance(twin.scale, nn.Parameter)


def test_modes_and_gradients_reach_every_member():
    model = assorted(tt).eval()
    assert not any(module.training for module in model.modules())
    model.scale.sum().backward()
    model.zero_grad(set_to_none=False)
    assert model.scale.grad.tolist() == [0, 0]
    model.zero_grad()
    assert model.scale.grad is None
    assert not any(p.requires_grad for p in model.requires_grad_(False).parameters())
    assert model.get_submodule("named.b.act") is model.named["b"][0]


@pytest.mark.parametrize(
    ("mistake", "error"),
    [
        (lambda model: setattr(model, "scale", model.scale * 2), TypeError),
        (lambda model: setattr(model, "first", abs), TypeError),
        (lambda model: setattr(model, "count", 3), TypeError),
        (lambda model: model.register_buffer("scale", tt.ones(1)), KeyError),
        (lambda model: model.register_buffer("a.b", tt.ones(1)), KeyError),
        (lambda model: model.layers.extend([nn.PReLU(), abs]), TypeError),
        (lambda model: model.named.update({"keys": nn.PReLU()}), KeyError),
        (lambda model: model(), NotImplementedError),
    ],
)
def test_mistakes_change_nothing(mistake, error):
    model = assorted(tt)
    before = values(model)
    with pytest.raises(error):
        mistake(model)
    assert values(model) == before


def test_hooks_change_arguments_and_results_until_removed():
    layer = nn.Identity()
    before = layer.register_forward_pre_hook(lambda module, args: args[0] + 1)
    with layer.register_forward_hook(lambda module, args, output: output * 10):
        assert layer(tt.tensor(1)).item() == 20
    assert layer(tt.tensor(1)).item() == 2
    before.remove()
    assert layer(tt.tensor(1)).item() == 1


class Doubling(nn.Linear):
    def forward(self, input):
        return super().forward(input).repeat(1, 2)


@pytest.mark.parametrize(
    ("layers", "right", "wrong"),
    [
        (lambda n: [nn.Linear(4, 8), nn.ReLU(), nn.Dropout(), nn.Linear(n, 2)], 8, 9),
        (lambda n: [nn.Conv2d(3, 8, 3), nn.MaxPool2d(2), nn.BatchNorm2d(n)], 8, 3),
        (lambda n: [nn.Sequential(nn.Embedding(5, 8)), nn.Sequential(nn.LayerNorm(n))], 8, 5),
        (lambda n: [nn.BatchNorm2d(8), nn.ReLU(), nn.Conv2d(n, 2, 3)], 8, 4),
        (lambda n: [nn.Conv3d(3, 8, 3), nn.BatchNorm3d(n)], 8, 3),
        (lambda n: [nn.ConvTranspose1d(3, 8, 3), nn.AvgPool1d(2), nn.Conv1d(n, 2, 1)], 8, 3),
        (lambda n: [nn.Conv2d(3, 2, 1), nn.Flatten(), nn.Linear(4, 8), nn.RMSNorm(n)], 8, 4),
        (lambda n: [nn.AdaptiveMaxPool2d(8), nn.Linear(n, 2)], 8, 4),
    ],
)
def test_sequential_refuses_layers_that_cannot_fit(layers, right, wrong):
    nn.Sequential(*layers(right))
    with pytest.raises(tt.ShapeError, match="cannot take what the layers before it give") as raised:
        nn.Sequential(*layers(wrong))
    reason = re.split(r"\n  [\d.]+: ", str(raised.value))[0]  # without the list of layers
    assert str(right) in reason
    assert str(wrong) in reason


@pytest.mark.parametrize(
    ("layers", "shape"),
    [
        (lambda: [nn.Linear(4, 8), nn.GLU(), nn.Linear(4, 2)], (3, 4)),
        (lambda: [nn.Linear(4, 8), nn.Flatten(), nn.Linear(24, 2)], (2, 3, 4)),
        (lambda: [nn.Linear(4, 8), nn.BatchNorm1d(3)], (2, 3, 4)),
        (lambda: [nn.Linear(4, 8), nn.Conv1d(3, 5, 3), nn.Linear(6, 2)], (3, 4)),
        (lambda: [Doubling(4, 8), nn.Linear(16, 2)], (3, 4)),
        (lambda: [nn.Linear(4, 1), nn.LayerNorm((1,) * 7)], (1, 1, 1, 1, 1, 1, 4)),
        (lambda: [nn.Conv2d(3, 8, 1), nn.BatchNorm2d(5, 1, 0, False, False)], (2, 3, 4, 4)),
    ],
)
def test_sequential_accepts_layers_that_some_input_fits(layers, shape):
    assert nn.Sequential(*layers())(tt.ones(shape)).requires_grad


def some_input_fits(layers):
    """By running them. The sizes in the layers are 2 and 3, which no window below shrinks."""
    shapes = (itertools.product((2, 3), repeat=rank) for rank in range(6))
    for shape in itertools.chain(*shapes):
        with contextlib.suppress(tt.ShapeError):
            functools.reduce(lambda x, layer: layer(x), layers, tt.empty(shape, device="meta"))
            return True
    return False


def test_sequential_refuses_only_what_no_input_fits():
    kinds = [
        nn.Linear,
        lambda a, b: nn.Conv1d(a, b, 1),
        lambda a, b: nn.Conv2d(a, b, 3, padding="same"),
        lambda a, b: nn.ConvTranspose2d(a, b, 1),
        lambda a, b: nn.Conv3d(a, b, 1),
        lambda a, b: nn.LayerNorm((a, b)),
        lambda a, b: nn.BatchNorm1d(a),
        lambda a, b: nn.BatchNorm2d(a),
        lambda a, b: nn.GroupNorm(1, a),
        lambda a, b: nn.MaxPool2d(3, 1, 1),
        lambda a, b: nn.AdaptiveAvgPool1d(a),
        lambda a, b: nn.Tanh(),
    ]
    chooser, refused = random.Random(0), 0
    for _ in range(300):
        with tt.device("meta"):
            layers = [make(*chooser.choices((2, 3), k=2)) for make in chooser.choices(kinds, k=3)]
        try:
            nn.Sequential(*layers)
        except tt.ShapeError:
            refused += 1
            assert not some_input_fits(layers), layers
    assert 50 < refused < 250


def test_sequential_leaves_a_bad_setting_to_the_call():
    model = nn.Sequential(nn.ReLU(), nn.MaxPool2d(2, padding=2), nn.ReLU())
    with pytest.raises((ValueError, tt.ShapeError), match="padding"):
        model(tt.ones(1, 4, 4))


def test_sequential_names_the_layer_that_failed_and_slices_keep_names():
    model = nn.Sequential(nn.Flatten(), nn.Linear(6, 2), nn.ReLU())
    with pytest.raises(tt.ShapeError, match="in layer 1 of Sequential, a Linear"):
        model(tt.ones(1, 2, 2))
    assert list(model[1:].state_dict()) == ["1.weight", "1.bias"]
    assert [type(layer) for layer in model[1:].append(nn.Tanh())] == [nn.Linear, nn.ReLU, nn.Tanh]


class Positions(nn.Module):
    def __init__(self, width):
        super().__init__()
        self.mix = nn.Linear(width, width)
        self.norm = nn.BatchNorm1d(5)
        self.offset = tt.ones(1)

    def forward(self, x):
        self.last = x
        return self.norm(self.mix(x)) + self.offset, tt.arange(x.size("seq"))


def test_summary_shows_types_and_leaves_the_model_alone(capsys):
    model = Positions(4)
    before = values(model)
    tt.summary(model, tt.ones(2, 5, 4, names=("batch", "seq", None)))
    assert [" ".join(line.split()) for line in capsys.readouterr().out.splitlines()] == [
        "Layer Output Parameters",
        'Positions (Float32[Tensor, "batch=2 seq=5 4"], Int64[Tensor, "5"]) 30',
        'mix (Linear) Float32[Tensor, "batch=2 seq=5 4"] 20',
        'norm (BatchNorm1d) Float32[Tensor, "batch=2 seq=5 4"] 10',
        "30 parameters, 30 trainable, 0.0 MB",
    ]
    assert values(model) == before and not hasattr(model, "last") and not model._forward_hooks


def test_summary_of_a_model_too_large_for_any_memory(capsys):
    with tt.device("meta"):
        model, x = Positions(10**7), tt.ones(10**6, 5, 10**7, names=(None, "seq", None))
    tt.summary(model, x)
    assert "100,000,010,000,010 parameters" in capsys.readouterr().out
    with pytest.raises(tt.ShapeError, match=r"in mix \(Linear\)"):
        tt.summary(model, x[..., :3])


def test_an_assigned_buffer_is_registered_as_in_pytorch(tmp_path):
    def made(library):
        module = library.nn.Module()
        module.kept = library.nn.Buffer(library.ones(2))
        module.passing = library.nn.Buffer(library.zeros(3), persistent=False)
        module.kept = module.kept + 1
        return module.double()

    ours, theirs = made(tt), made(torch)
    for module in (ours, copy.deepcopy(ours), pickle.loads(pickle.dumps(ours))):
        assert list(module.state_dict()) == list(theirs.state_dict())
        for (name, got), (key, wanted) in zip(
            module.named_buffers(), theirs.named_buffers(), strict=True
        ):
            assert (name, got.tolist(), got.dtype) == (key, wanted.tolist(), tt.float64)
    ours.kept = tt.nn.Buffer(tt.ones(2))
    tt.save(copy.deepcopy(ours).state_dict(), tmp_path / "state")
    assert tt.load(tmp_path / "state")["kept"].tolist() == [1, 1]
