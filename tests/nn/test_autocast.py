"""Training under autocast, its cache of cast weights, and loss scaling."""

import math
import threading

import pytest

import typedtensor as tt
from both import as_in_pytorch, filled, wave
from typedtensor import nn

LAYERS = {
    "linear": lambda nn: nn.Sequential(
        nn.Linear(4, 4), nn.LayerNorm(4), nn.GELU(), nn.Linear(4, 4)
    ),
    "convolution": lambda nn: nn.Sequential(
        nn.Conv1d(3, 3, 1, bias=False), nn.BatchNorm1d(3), nn.PReLU()
    ),
    "transformer": lambda nn: nn.TransformerEncoderLayer(4, 2, 8, 0.0, "gelu", norm_first=True),
}


@as_in_pytorch
@pytest.mark.parametrize("layers", LAYERS)
@pytest.mark.parametrize("half", ["bfloat16", "float16"])
def test_a_model_has_pytorchs_dtypes_and_gradients(lib, layers, half):
    model, x = filled(lib, LAYERS[layers](lib.nn)), wave(lib, 2, 3, 4)
    with lib.autocast("cpu", getattr(lib, half)):
        y = model(x)
        loss = lib.nn.functional.cross_entropy((y + x).flatten(1), lib.tensor([1, 7]))
    loss.backward()
    found = [y, loss, x.grad, *(each.grad for each in model.parameters())]
    return [(each.element_size(), each.half()) for each in found]


@pytest.mark.parametrize("layer", [nn.RNN, nn.GRU, nn.LSTM])
def test_recurrent_layers_take_what_autocast_gives(layer):
    first, second, x = filled(tt, nn.Linear(4, 4)), filled(tt, layer(4, 4)), wave(tt, 3, 2, 4)
    with tt.autocast("cpu"):
        y = second(first(x))[0]
    y.float().sum().backward()
    tt.testing.assert_close(y.float(), second(first(x))[0], atol=0.02, rtol=0.02)
    assert second.weight_hh_l0.grad.dtype is tt.float32


@as_in_pytorch
def test_blocks_nest_and_leave_some_calls_alone(lib):
    x, found = wave(lib, 2, 2, requires_grad=False), []

    def note():
        state = lib.is_autocast_enabled("cpu"), str(lib.get_autocast_dtype("cpu")).split(".")[1]
        found.append((state, x @ x))

    with lib.autocast("cpu"):
        note()
        with lib.autocast("cpu", enabled=False):
            note()
            lib.amp.autocast("cpu", lib.float16)(note)()
        note()
        other = threading.Thread(target=note)
        other.start()
        other.join()
        found += (x.double() @ x.double(), x.long() @ x.long(), x.clone().addmm_(x, x))
        found += (lib.mm(x, x, out=x.clone()), lib.einsum("ij,k->ijk", x, x[0]))
    note()
    return found


def test_promotion_is_on_only_while_autocast_is():
    with pytest.raises(ZeroDivisionError), tt.autocast("cpu"):
        assert tt.get_dtype_promotion() == "pytorch"
        with tt.autocast("cpu", enabled=False):
            assert tt.get_dtype_promotion() == "strict"
        raise ZeroDivisionError
    assert (tt.get_dtype_promotion(), tt.is_autocast_enabled("cpu")) == ("strict", False)


def test_what_cannot_be_autocast_warns():
    with pytest.warns(UserWarning, match="not float64"), tt.autocast("cpu", tt.float64):
        assert not tt.is_autocast_enabled("cpu")
    with pytest.raises(ValueError, match="device_type"):
        tt.autocast("gpu")


def step(weight):
    weight.grad = tt.ones_like(weight)
    tt.optim.AdamW([weight], lr=1).step()


def through_numpy(weight):
    weight.detach().numpy()[:] = 5


CHANGES = {
    "step": step,
    "data in place": lambda weight: weight.data.mul_(3),
    "new data": lambda weight: setattr(weight, "data", weight.data * 3),
    "numpy": through_numpy,
    "its copy": lambda weight: tt.einsum("ij,jk->ik", weight, weight).detach().zero_(),
    "names": lambda weight: weight.rename_("out", "in"),
}


@pytest.mark.parametrize("change", CHANGES)
def test_a_cached_weight_is_never_stale(change):
    layer, x = nn.Linear(2, 2), tt.ones(2)
    with tt.autocast("cpu"):
        with tt.no_grad():
            layer(x)
        for _ in range(2):
            y = layer(x)
            with tt.autocast("cpu", cache_enabled=False):
                assert (y.tolist(), y.names, y.requires_grad) == (
                    layer(x).tolist(),
                    layer(x).names,
                    True,
                )
            CHANGES[change](layer.weight)


@pytest.mark.parametrize(("cache_enabled", "casts"), [(True, 2), (False, 6)])
def test_a_weight_is_cast_once(cache_enabled, casts):
    layer, x = nn.Linear(2, 2), tt.ones(2, dtype=tt.bfloat16)
    with tt.profiler.profile() as profile, tt.autocast("cpu", cache_enabled=cache_enabled):
        for _ in range(3):
            layer(x).sum().backward()
    assert sum(event.name == "to" for event in profile.events()) == casts
    assert layer.bias.grad.tolist() == [3, 3]


@as_in_pytorch
@pytest.mark.parametrize("cast_inputs", [None, "float32"])
def test_custom_functions(lib, cast_inputs):
    seen = []

    class Product(lib.autograd.Function):
        @staticmethod
        @lib.amp.custom_fwd(device_type="cpu", cast_inputs=cast_inputs and lib.float32)
        def forward(ctx, a, b):
            ctx.save_for_backward(a, b)
            return a @ b

        @staticmethod
        @lib.amp.custom_bwd(device_type="cpu")
        def backward(ctx, grad):
            a, b = ctx.saved_tensors
            seen.append(lib.is_autocast_enabled("cpu"))
            return grad @ b.T, a.T @ grad

    a, b = wave(lib, 2, 2), wave(lib, 2, 2)
    with lib.autocast("cpu"):
        y = Product.apply(a.bfloat16(), b)
    y.sum().backward()
    return y, a.grad.half(), b.grad.half(), seen


@as_in_pytorch
@pytest.mark.parametrize("enabled", [False, True])
def test_the_scaler_skips_overflows_and_adjusts_its_scale(lib, enabled):
    weights, log = [wave(lib, 2), wave(lib, 3)], []
    optimizers = [lib.optim.SGD([weight], lr=0.1) for weight in weights]
    scaler = lib.amp.GradScaler("cpu", 2.0**15, growth_interval=2, enabled=enabled)
    for factor in (1, 1, 1, 1e-3, math.nan if enabled else 1, 1e-3, 1e-3):
        losses = scaler.scale([(weights[0].half() * factor).sum(), weights[1].square().sum()])
        for optimizer, loss in zip(optimizers, losses, strict=True):
            optimizer.zero_grad()
            loss.backward()
        scaler.unscale_(optimizers[1])
        lib.nn.utils.clip_grad_norm_(weights[1], 0.5)
        for optimizer in optimizers:
            scaler.step(optimizer)
        scaler.update()
        saved, scaler = scaler.state_dict(), lib.amp.GradScaler("cpu", enabled=enabled)
        scaler.load_state_dict(saved)
        log.append((scaler.get_scale(), saved, [weight.clone() for weight in weights]))
    return log


def test_the_scaler_refuses_calls_out_of_order():
    weight = tt.ones(1, requires_grad=True)
    optimizer, scaler = tt.optim.SGD([weight], lr=1), tt.amp.GradScaler("cpu")
    with pytest.raises(RuntimeError, match="call step"):
        scaler.update()
    scaler.scale(weight).backward()
    scaler.step(optimizer)
    for again in (scaler.step, scaler.unscale_):
        with pytest.raises(RuntimeError, match="since the last update"):
            again(optimizer)
    assert weight.item() == 0
