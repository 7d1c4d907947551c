"""What subclasses and tools override, call and edit. Most cases must agree with PyTorch."""

import copy
import gc
import pickle
import typing
import weakref
from collections import OrderedDict
from pathlib import Path

import pytest
import torch
from nn.pickled import build

import typedtensor as tt
from typedtensor import nn


def plain(value):
    if isinstance(value, tt.Tensor | torch.Tensor):
        return value.tolist()
    if isinstance(value, dict):
        return [(key, plain(item)) for key, item in value.items()]
    return [plain(item) for item in value] if isinstance(value, list | tuple) else value


def as_in_pytorch(scenario):
    """Makes a test of a generator that takes a library, and yields what it sees."""

    def test():
        ours, theirs = ([plain(seen) for seen in scenario(T, T.nn)] for T in (tt, torch))
        assert ours and ours == theirs

    return test


def filled(module, value=1):
    for parameter in module.parameters():
        parameter.detach().fill_(value)
    return module


def listing(module):
    dicts = module._parameters, module._buffers, module._modules
    return [[(name, member is None) for name, member in each.items()] for each in dicts]


@as_in_pytorch
def test_writes_to_the_dicts_reach_the_attributes(T, nn):
    layer = filled(nn.Linear(2, 2, bias=False))
    yield listing(layer)
    layer._parameters["bias"] = T.ones(2) * 3
    yield layer(T.ones(2)), layer.state_dict()
    layer._buffers["weight"] = layer.weight.detach() * 2
    del layer._parameters["weight"]
    layer._non_persistent_buffers_set.add("weight")
    yield layer(T.ones(2)), layer.state_dict(), listing(layer)
    layer._buffers.pop("weight")
    yield hasattr(layer, "weight")
    layer.weight = T.zeros(2, 2)
    held, layer._parameters = layer._parameters, {"gain": nn.Parameter(T.ones(1))}
    yield layer.gain, hasattr(layer, "bias"), listing(layer)
    layer._parameters = held
    layer._modules.update(a=nn.ReLU(), b=None)
    yield layer.bias, layer.b, listing(layer), list(layer._modules.copy()), len(layer._modules)
    yield (
        layer._modules.popitem(),
        list(copy.deepcopy(layer._modules)),
        list(vars(layer)["_modules"]),
    )


@as_in_pytorch
def test_a_name_moves_between_kinds_of_member(T, nn):
    module = nn.Module()
    module.register_buffer("x", T.ones(1), persistent=False)
    module.y = nn.ReLU()
    for name, value in (
        ("x", nn.Parameter(T.ones(1))),
        ("y", None),
        ("y", nn.Parameter(T.ones(1))),
    ):
        setattr(module, name, value)
        yield listing(module), sorted(module._non_persistent_buffers_set)
    del module.x
    object.__setattr__(module, "hidden", nn.Linear(1, 1))
    module.set_submodule("x", nn.Sequential(nn.ReLU()))
    module.set_submodule("x.0", filled(nn.PReLU()), strict=True)
    yield listing(module), module.state_dict()


@as_in_pytorch
def test_private_names_are_free_for_subclasses(T, nn):
    class Busy(nn.Sequential):
        _fit = _find = _register = _convert = _members = _put = _part = None

    model = Busy(filled(nn.Linear(1, 1)))
    model._hooks, model._items = ["mine"], 3
    yield model.double().append(nn.ReLU())(T.ones(1).double()), model.get_parameter("0.bias")


@as_in_pytorch
def test_containers_follow_their_dict(T, nn):
    def kinds(layers):
        return [type(layers[i]).__name__ for i in range(-len(layers), len(layers))]

    for layers in (nn.Sequential(nn.ReLU(), nn.Tanh()), nn.ModuleList([nn.ReLU(), None])):
        yield kinds(layers)
        layers._modules["0"] = nn.GELU()
        layers._modules["2"] = nn.SiLU()
        yield kinds(layers)
        del layers._modules["2"]
        layers.append(nn.ELU())
        yield kinds(layers)
        layers.insert(1, nn.Mish())
        del layers[0]
        layers[-1] = nn.SELU()
        yield kinds(layers), kinds(layers[1:]), list(layers._modules)
    named = nn.Sequential(OrderedDict(a=nn.ReLU(), b=nn.Tanh()))
    yield kinds(named)
    named._modules = OrderedDict(reversed(named._modules.items()))
    yield kinds(named), nn.ParameterList([T.ones(1)])[0].requires_grad


@as_in_pytorch
def test_children_save_and_load_in_their_own_way(T, nn):
    seen = []

    class Doubled(nn.Linear):
        _version = 3

        def _save_to_state_dict(self, destination, prefix, keep_vars):
            super()._save_to_state_dict(destination, prefix, keep_vars)
            destination[prefix + "twice"] = destination.pop(prefix + "weight") * 2

        def _load_from_state_dict(self, state, prefix, metadata, *rest):
            state[prefix + "weight"] = state.pop(prefix + "twice") / 2
            super()._load_from_state_dict(state, prefix, metadata, *rest)
            seen.append((prefix, dict(metadata), self.weight.tolist()))

        def state_dict(self, destination=None, prefix="", keep_vars=False):
            state = super().state_dict(destination=destination, prefix=prefix, keep_vars=keep_vars)
            del state[prefix + "bias"]
            return state

        def get_extra_state(self):
            return {"calls": 3}

        def set_extra_state(self, state):
            seen.append(state)

    state = nn.Sequential(nn.Sequential(filled(Doubled(1, 1), 5))).state_dict()
    yield state, state._metadata
    model = nn.Sequential(nn.Sequential(filled(Doubled(1, 1))))
    yield model.load_state_dict(state, strict=False), seen, state
    del state["0.0._extra_state"]
    state["0._extra_state"] = state["0.1.weight"] = state["0.0.bias.x"] = T.ones(1)
    yield model.load_state_dict(state, strict=False, assign=True), seen


@as_in_pytorch
def test_state_dict_hooks(T, nn):
    seen = []
    model = filled(nn.Sequential(nn.Linear(1, 1)))
    layer = model[0]

    def rename(module, state, prefix, metadata):
        state[prefix + "b"] = state.pop(prefix + "bias")

    def forgive(module, keys):
        seen.append(copy.deepcopy(keys))
        keys.unexpected_keys.clear()

    def supply(state, prefix, *rest):
        state[prefix + "bias"] = state[prefix + "b"] + 1

    handles = [
        layer.register_state_dict_pre_hook(lambda module, *rest: seen.append(rest)),
        layer.register_state_dict_post_hook(rename),
        model._register_state_dict_hook(lambda module, state, *rest: dict(reversed(state.items()))),
        layer._register_load_state_dict_pre_hook(supply),
        layer.register_load_state_dict_pre_hook(lambda module, *rest: seen.append(module is layer)),
        model.register_load_state_dict_post_hook(forgive),
    ]
    state = model.state_dict()
    yield state
    yield model.load_state_dict(state), layer.bias, seen
    for handle in handles:
        handle.remove()
    yield model.state_dict(), seen


@as_in_pytorch
def test_forward_hooks_live_in_their_dicts(T, nn):
    layer, seen = nn.Identity(), []
    handle = layer.register_forward_hook(lambda module, args, output: output * 2)
    layer.register_forward_hook(lambda module, args, output: output + 1, prepend=True)
    yield layer(T.ones(1)), len(layer._forward_hooks)
    del layer._forward_hooks[handle.id]
    layer._forward_pre_hooks[-1] = lambda module, args: args[0] * 10
    yield layer(T.ones(1)), copy.deepcopy(layer)(T.ones(1))
    layer._forward_hooks, layer._forward_pre_hooks = OrderedDict(), OrderedDict()
    layer.register_forward_hook(lambda module, args, output: seen.append(output), always_call=True)
    with pytest.raises(TypeError):
        layer()
    yield layer(T.ones(1)), seen


@as_in_pytorch
def test_every_move_goes_through_apply(T, nn):
    class Table(nn.Module):
        def _apply(self, fn, recurse=True):
            self.table = fn(self.table)
            return super()._apply(fn, recurse)

        def to(self, *args):
            raise AssertionError

    model = nn.Sequential(Table(), filled(nn.BatchNorm1d(1)))
    model[0].table = T.ones(1)
    for move in (model.double, model[0].half, lambda: model.to(T.float32)):
        move()
        yield model[0].table.element_size()
    yield model._apply(lambda tensor: tensor + 1).state_dict(), model[0].table
    yield model.to_empty(device="meta", recurse=False)[0].table.is_meta


@as_in_pytorch
def test_overrides_of_calling_and_registering(T, nn):
    class Watchful(nn.Identity):
        def _call_impl(self, x):
            return super()._call_impl(x) + 1

        def register_parameter(self, name, param):
            super().register_parameter(name, nn.Parameter(param.detach() * 2))

        def _get_name(self):
            return "Other"

    layer = Watchful()
    layer.gain = nn.Parameter(T.ones(1))
    yield layer(T.ones(1)), layer.gain, repr(layer)


@as_in_pytorch
def test_parts_of_convolutions(T, nn):
    for rank in (1, 2, 3):

        class Pooled(getattr(nn, f"Conv{rank}d")):
            def _conv_forward(self, x, weight, bias):
                return super()._conv_forward(x, weight * 2, None).sum().view(1)

        class Longer(getattr(nn, f"ConvTranspose{rank}d")):
            def _output_padding(self, *args):
                return [extra + 1 for extra in super()._output_padding(*args)]

        x = T.ones([1] + [4] * rank)
        for padding in ("same", "valid", (1, 2, 0)[:rank]):
            layer = filled(Pooled(1, 2, 2, padding=padding, padding_mode="replicate"))
            yield layer._reversed_padding_repeated_twice, layer.transposed, layer.output_padding
            yield nn.Sequential(layer, filled(nn.Linear(1, 1)), nn.Unflatten(0, (1, 1)))(x)
        yield Longer(1, 1, 3, 3)(x, [13] * rank).shape


@as_in_pytorch
def test_parts_of_norms(T, nn):
    class AnyRank(nn.modules.batchnorm._BatchNorm):
        def _check_input_dim(self, input):
            self.seen = input.ndim

        def reset_parameters(self):
            super().reset_parameters()
            nn.init.zeros_(self.weight)

    class Shifted(nn.InstanceNorm1d):
        def _apply_instance_norm(self, input):
            return super()._apply_instance_norm(input) + input.ndim + self._get_no_batch_dim()

    layer = AnyRank(1)
    yield layer(T.arange(2.0).view(2, 1, 1, 1, 1, 1)), layer.seen
    yield Shifted(1)(T.zeros(1, 2)), listing(Shifted(1))


@as_in_pytorch
def test_parts_of_transformers(T, nn):
    for kind, inputs in ((nn.TransformerEncoderLayer, 1), (nn.TransformerDecoderLayer, 2)):

        class Blocks(kind):
            def _sa_block(self, x, *args, **kwargs):
                self.seen.append((args, kwargs, super()._sa_block(x, *args, **kwargs).shape))
                return x * 2

            def _mha_block(self, x, *args):
                self.seen.append((args, super()._mha_block(x, *args).shape))
                return x + 1

            def _ff_block(self, x):
                return super()._ff_block(x) * 0 + x

        for norm_first in (False, True):
            layer = Blocks(2, 1, 2, norm_first=norm_first)
            layer.seen, layer.norm1, layer.norm2, layer.norm3 = [], *[nn.Identity()] * 3
            yield layer(*[T.ones(2, 1, 2)] * inputs, T.zeros(2, 2)), layer.seen

    for kind, sizes in ((nn.MultiheadAttention, (2, 1)), (nn.Transformer, (2, 2, 1, 1, 2))):

        class Ones(kind):
            def _reset_parameters(self):
                filled(self)

        yield Ones(*sizes, batch_first=True).state_dict()
    for layer in (nn.MultiheadAttention(2, 1, bias=False), nn.MultiheadAttention(2, 1, kdim=3)):
        yield listing(layer), layer._qkv_same_embed_dim


@as_in_pytorch
def test_parts_of_embeddings_and_recurrent_layers(T, nn):
    table = nn.Embedding(2, 1, 0, _weight=T.ones(2, 1), _freeze=True)
    yield table.weight, table.weight.requires_grad
    table._fill_padding_idx_with_zero()
    yield table.weight, nn.init._calculate_fan_in_and_fan_out(T.ones(2, 3, 4))
    for layer in (nn.LSTM(1, 2, 2, bidirectional=True, proj_size=1), nn.RNN(1, 1, bias=False)):
        filled(layer)
        yield layer._flat_weights_names, layer._flat_weights, layer.all_weights, layer.bias
    layer._flat_weights = [T.zeros(1, 1)] * 2
    yield layer(T.ones(1, 1))


def test_a_version_survives_a_file(tmp_path):
    state = nn.Sequential(nn.BatchNorm1d(1)).state_dict()
    tt.save({"model": state}, tmp_path / "state")
    assert tt.load(tmp_path / "state")["model"]._metadata == {
        "": {"version": 1},
        "0": {"version": 2},
    }


class Tally(nn.Module):
    def __init__(self):
        super().__init__()
        self.counts = {"seen": 0}
        self.register_buffer("total", tt.zeros(1))

    def get_extra_state(self):
        return self.counts

    def set_extra_state(self, state):
        self.counts.update(state)
        self.total.add_(1)
        self.total = tt.ones(5)


def fail(*arguments):
    raise KeyboardInterrupt


@pytest.mark.parametrize("assign", [False, True])
@pytest.mark.parametrize("spoil", ["hook", "entry"])
def test_a_load_that_fails_after_users_code_is_undone(spoil, assign):
    model = nn.Sequential(filled(nn.Linear(1, 1)), Tally(), nn.BatchNorm1d(1))
    tensors, before = [*model.parameters(), *model.buffers()], plain(model.state_dict())
    state = {k: v + 1 if tt.is_tensor(v) else {"seen": 7} for k, v in model.state_dict().items()}
    if spoil == "hook":
        model.register_load_state_dict_post_hook(fail)
    else:
        state["2.bias"] = tt.ones(2)
    with pytest.raises(KeyboardInterrupt if spoil == "hook" else RuntimeError):
        model.load_state_dict(state, assign=assign)
    assert plain(model.state_dict()) == before
    assert list(map(id, [*model.parameters(), *model.buffers()])) == list(map(id, tensors))


@pytest.mark.parametrize(
    ("own", "given"),
    [
        (lambda: tt.zeros(1).expand(2), lambda: tt.ones(2)),
        (lambda: tt.from_dlpack(read_only_array()), lambda: tt.ones(2)),
        (lambda: tt.zeros(2), lambda: tt.ones(2).to_sparse()),
    ],
)
def test_an_entry_that_cannot_be_written_changes_nothing(own, given):
    layer = filled(nn.Linear(1, 1))
    layer.register_buffer("last", own())
    with pytest.raises(RuntimeError, match="'last' cannot be written"):
        layer.load_state_dict({"weight": tt.zeros(1, 1), "bias": tt.zeros(1), "last": given()})
    assert plain(list(layer.state_dict().values())) == [[[1]], [1], [0, 0]]


def read_only_array():
    array = tt.zeros(2).numpy()
    array.flags.writeable = False
    return array


@as_in_pytorch
def test_assigning_leaves_other_holders_alone(T, nn):
    first, second = filled(nn.BatchNorm1d(1)), filled(nn.BatchNorm1d(1), 3)
    other = nn.Module()
    other.weight, other.mean = first.weight, first.running_mean
    second.running_mean += 2
    first.bias.requires_grad = False
    first.load_state_dict(second.state_dict(), assign=True)
    yield (
        other.weight,
        other.mean,
        first.state_dict(),
        [p.requires_grad for p in first.parameters()],
    )


@pytest.mark.parametrize(("second", "stays_tied"), [(None, True), (2.0, True), (3.0, False)])
def test_assigning_keeps_a_tie_unless_the_values_differ(second, stays_tied):
    model = nn.Sequential(*(nn.PReLU(device="meta") for _ in range(2)))
    model[1].weight = model[0].weight
    state = {f"{i}.weight": tt.tensor([value]) for i, value in enumerate((2.0, second)) if value}
    model.load_state_dict(state, strict=False, assign=True)
    assert (model[0].weight is model[1].weight) == stays_tied
    assert [layer.weight.item() for layer in model] == [2, second or 2]


def test_a_counter_that_the_state_lacks_leaves_meta():
    state = nn.BatchNorm1d(2).state_dict()
    del state["num_batches_tracked"]
    layer = nn.BatchNorm1d(2, momentum=None, device="meta")
    layer.load_state_dict(state, assign=True)
    layer(tt.ones(3, 2))
    assert layer.num_batches_tracked.item() == 1


def test_pytorchs_objects_are_refused_by_name():
    layer, theirs = nn.Linear(1, 1), torch.nn.Linear(1, 1)
    with pytest.raises(RuntimeError, match=r"PyTorch tensor; .* tt.from_dlpack\(tensor.detach"):
        layer.load_state_dict(theirs.state_dict())
    layer.load_state_dict({k: tt.from_dlpack(v.detach()) for k, v in theirs.state_dict().items()})
    for mistake in (
        lambda: setattr(layer, "inner", theirs),
        lambda: setattr(layer, "gain", theirs.weight),
        lambda: setattr(layer, "weight", theirs.weight),
        lambda: layer.add_module("inner", theirs),
        lambda: nn.Sequential(theirs),
    ):
        with pytest.raises(TypeError, match=r"is a PyTorch .* instead of torch\.nn"):
            mistake()
    with pytest.raises(TypeError, match=r"not torch\.Tensor"):
        layer.register_buffer("mean", torch.ones(1))
    assert plain(layer.state_dict()) == plain(theirs.state_dict())


def test_a_child_may_hold_its_parent_and_a_shared_buffer_stays_one():
    model = nn.Sequential(nn.BatchNorm1d(1), nn.BatchNorm1d(1))
    model[1].running_mean = model[0].running_mean
    keys = list(model.state_dict())
    model[0].parent = model
    model.double().load_state_dict(model.state_dict())
    assert list(model.state_dict()) == keys
    assert model[1].running_mean is model[0].running_mean


def test_a_shallow_copy_has_its_own_members():
    model = nn.ModuleList([nn.ReLU()])
    first = model[0]
    twin = copy.copy(model).append(nn.Tanh())
    twin.register_forward_hook(print)
    assert (twin[0], len(twin), model[-1], len(model)) == (first, 2, first, 1)
    assert not model._forward_hooks


def test_a_model_is_freed_without_the_collector():
    gc.disable()
    try:
        model = nn.Sequential(nn.Linear(1, 1))
        model.load_state_dict(model.double().state_dict())
        layer = weakref.ref(model[0])
        del model
        assert layer() is None
    finally:
        gc.enable()


def test_a_pickle_of_the_first_version_opens():
    def facts(model):
        x = model.double().layers(tt.arange(3.0).double().view(1, 1, 3))
        outputs = x, model.attention(x), model.recurrent(x)
        names = [name for name, _ in (*model.named_parameters(), *model.named_buffers())]
        return plain((outputs, names, model.state_dict(), model.recurrent._flat_weights_names))

    old, new = pickle.loads(Path(__file__).with_name("version1.pickle").read_bytes()), build()
    assert old.restored._items == ["its own"] and old.tied[0] is old.restored.scale
    assert facts(old) == facts(new) == facts(pickle.loads(pickle.dumps(old)))
    old.handle.remove()
    assert facts(old) != facts(new)
    new.handle.remove()
    assert facts(old) == facts(new)


def test_the_hints_of_every_layer_can_be_read():
    """Libraries read the hints of their own subclasses, which evaluates those of the bases."""
    layers = [kind for kind in vars(tt.nn).values() if isinstance(kind, type)]
    hints = {kind: typing.get_type_hints(kind) for kind in layers}
    assert hints[tt.nn.Linear]["training"] is bool
