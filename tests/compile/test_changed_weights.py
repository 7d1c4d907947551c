"""A packed copy must never outlive the values that it was made from."""

import copy
import ctypes
import functools
import gc

import numpy as np
import pytest

import typedtensor as tt
from typedtensor import _native, nn


def network():
    tt.manual_seed(0)
    return nn.Sequential(
        nn.Conv2d(16, 16, 3, padding=1),
        nn.BatchNorm2d(16),
        nn.ReLU(inplace=True),
        nn.Conv2d(16, 16, 3, groups=16),
        nn.Conv2d(16, 24, 1),
        nn.ConvTranspose2d(24, 8, 2, 2),
        nn.Flatten(2),
        nn.Linear(256, 32),
    ).eval()


IMAGES = tt.tensor(np.random.default_rng(0).standard_normal((2, 16, 10, 10), dtype="float32"))


def run(model):
    with tt.no_grad():
        return model(IMAGES.to(model[0].weight.dtype)).float().numpy()


def with_optimizer(name):
    def change(layer):
        layer.weight.grad = layer.weight.detach().sign()
        getattr(tt.optim, name)([layer.weight], lr=0.03).step()

    return change


def through_address(layer):
    ctypes.memset(layer.weight.data_ptr(), 0, 2 * layer.weight.numel())


def there_and_back(layer):
    layer.double().weight.mul_(2)
    layer.float()


def tripled(layer):
    return {name: tensor * 3 for name, tensor in layer.state_dict().items()}


CHANGES = {
    **{name: with_optimizer(name) for name in ("SGD", "Adam", "AdamW", "RMSprop")},
    "in place": lambda layer: layer.weight.mul_(2),
    "data in place": lambda layer: layer.weight.data.neg_(),
    "data": lambda layer: setattr(layer.weight, "data", layer.weight * 2),
    "a detached view": lambda layer: layer.weight.detach().view(-1)[::2].zero_(),
    "subscript": lambda layer: layer.weight.__setitem__(slice(1, 6), 0.2),
    "mask": lambda layer: layer.weight.__setitem__(layer.weight > 0, 0.0),
    "indices": lambda layer: layer.weight.index_fill_(0, tt.tensor([0, 3]), 0.3),
    "out": lambda layer: tt.neg(layer.weight, out=layer.weight),
    "copy_": lambda layer: layer.weight.copy_(layer.weight.flip(0) * 2),
    "init": lambda layer: nn.init.normal_(layer.weight, std=0.1),
    "the state dict's tensors": lambda layer: layer.state_dict()["weight"].mul_(2),
    "load_state_dict": lambda layer: layer.load_state_dict(tripled(layer)),
    "assigned state": lambda layer: layer.load_state_dict(tripled(layer), assign=True),
    "NumPy": lambda layer: layer.weight.detach().numpy().__imul__(2),
    "DLPack": lambda layer: np.from_dlpack(layer.weight.detach()).__imul__(2),
    "address": through_address,
    "to": there_and_back,
    "a new parameter": lambda layer: setattr(layer, "weight", nn.Parameter(layer.weight * 2)),
    "bias": lambda layer: layer.bias.add_(1),
}


def assert_follows(model, compiled, change):
    for _ in range(3):
        before = run(compiled)
    with tt.no_grad():
        change()
    for _ in range(3):
        after = run(compiled)
        np.testing.assert_allclose(after, run(model), atol=1e-4 * abs(after).max())
    assert abs(after - before).max() > 1e-3 * abs(after).max()


@pytest.mark.parametrize("how", CHANGES)
def test_a_changed_weight_is_seen(how):
    for index in (0, 1, 3, 4, 5, 7):
        model = network()
        assert_follows(model, tt.compile(model), functools.partial(CHANGES[how], model[index]))


@pytest.mark.parametrize("share", [tt.Tensor.numpy, np.from_dlpack, None])
def test_an_array_that_shares_a_weight_may_change_it_at_any_time(share):
    model = network()
    for layer in (model[0], model[-1]):
        array = share(layer.weight.detach()) if share else layer.weight.detach().clone().numpy()
        if not share:
            layer.weight = nn.Parameter(tt.from_numpy(array))
        assert_follows(model, tt.compile(model), lambda: array.__imul__(2))  # noqa: B023


def test_a_mapped_file_may_change_a_weight(tmp_path):
    model, path = network(), tmp_path / "weight"
    path.write_bytes(model[-1].weight.detach().clone().numpy().tobytes())
    model[-1].weight.data = tt.from_file(str(path), shared=True, size=32 * 256).view(32, 256)
    other = np.memmap(path, "float32")
    assert_follows(model, tt.compile(model), lambda: other.__imul__(2))


def test_modes_dtypes_and_running_statistics():
    model = network()
    compiled = tt.compile(model)
    assert_follows(model, compiled, compiled.train)
    assert_follows(model, compiled, model.eval)
    assert_follows(model, compiled, lambda: model[1].running_var.mul_(4))
    assert_follows(model, compiled, lambda: compiled.double()[0].weight.mul_(2))


def test_a_weight_that_changes_within_a_call():
    layer, x = nn.Linear(64, 64).requires_grad_(False), tt.ones(8, 64)

    def thrice(layer):
        return [(layer(x), layer(x), layer.weight.mul_(2))[1] for _ in range(3)]

    twin = copy.deepcopy(layer)
    for got, expected in zip(tt.compile(thrice)(layer), thrice(twin), strict=True):
        np.testing.assert_allclose(got.numpy(), expected.numpy(), atol=1e-4)


def test_an_input_that_numpy_changes_within_a_call():
    model, array = network(), IMAGES.clone().numpy()
    expected = run(model)

    @tt.compile
    def overwrite(images):
        output = model(images)
        array.fill(0)
        return output

    with tt.no_grad():
        np.testing.assert_allclose(overwrite(tt.from_numpy(array)).numpy(), expected, atol=1e-5)


def test_training_follows_eager():
    losses = []
    for wrap in (tt.compile, lambda model: model):
        model = wrap(network().train())
        optimizer = tt.optim.SGD(model.parameters(), lr=0.5)
        losses.append([])
        for _ in range(4):
            optimizer.zero_grad()
            model(IMAGES).square().mean().backward()
            optimizer.step()
            losses[-1] += [np.square(run(model.eval())).mean() for _ in range(2)]
            model.train()
    np.testing.assert_allclose(*losses, rtol=1e-4)


def test_copies_are_made_on_the_second_use_and_freed_with_the_weights():
    gc.collect()
    start, compiled = _native.packed_bytes(), tt.compile(network())
    run(compiled)
    assert _native.packed_bytes() == start
    run(compiled)
    assert _native.packed_bytes() > start
    del compiled
    assert _native.packed_bytes() == start


def test_empty_cache_frees_the_copies():
    compiled = tt.compile(network())
    expected = [run(compiled), run(compiled)][1]
    tt.empty_cache()
    assert _native.packed_bytes() == 0
    np.testing.assert_array_equal(run(compiled), expected)


def test_the_cache_is_bounded_whatever_the_sizes():
    tt.empty_cache()
    table, x = tt.ones(1024, 64), tt.ones(1024, 64)
    scores = tt.compile(lambda rows, columns: x[:rows] @ table[:columns].T)
    for length in range(8, 1024, 13):
        for rows in (length, 8):
            assert (scores(rows, length) == 64).all()
        assert _native.packed_bytes() <= 3 * 4 * table.numel()
    assert _native.packed_bytes() > 0
