"""What `tt.compile` returns, and the Python that it accepts."""

import copy
import inspect
import pickle
import sys
import traceback

import numpy as np
import pytest

import typedtensor as tt
from afresh import peak_megabytes, run_afresh
from typedtensor import _native, _recording, nn
from typedtensor.nn import functional as F

SUBCLASSES = []


class Registered(nn.Module):
    def __init_subclass__(cls, *, key):
        SUBCLASSES.append(key)


class Net(Registered, key="net"):
    def __init__(self):
        super().__init__()
        self.layer, self.modes = nn.Linear(64, 64), []

    def forward(self, x, scale=1.0):
        self.modes.append(_native.recording_mode())
        return self.layer(x).relu() * scale

    def twice(self, x):
        return self(self(x))


X = tt.ones(8, 64)


def test_a_compiled_module_is_its_original_in_all_but_speed():
    model = Net()
    compiled = tt.compile(model)
    assert isinstance(compiled, Net) and SUBCLASSES == ["net"]
    assert repr(compiled) == repr(model)
    assert list(compiled.state_dict()) == ["layer.weight", "layer.bias"]
    assert inspect.signature(compiled.forward) == inspect.signature(model.forward)
    assert compiled._orig_mod is model and tt.compile(compiled) is compiled
    compiled.eval().extra = nn.Linear(1, 1)
    assert not model.training and len(list(model.parameters())) == 4
    assert next(iter(nn.ModuleDict({"inner": compiled}).state_dict())) == "inner.layer.weight"


def test_only_the_compiled_module_records():
    model = Net()
    compiled = tt.compile(model)
    compiled.twice(X), compiled.forward(X), model(X)
    assert model.modes == [_recording.COMPILE] * 3 + [_recording.OFF]


def test_compiling_in_place():
    model = Net()
    model.compile()
    for each in (model, copy.deepcopy(model), pickle.loads(pickle.dumps(model))):
        with tt.no_grad():
            each.layer.weight.fill_(len(each.modes) + 1)
            each.layer.bias.zero_()
        assert (each(X) == 64).all()
        assert each.modes == [_recording.COMPILE]


@pytest.mark.parametrize("duplicate", [copy.deepcopy, lambda m: pickle.loads(pickle.dumps(m))])
def test_a_copy_is_compiled_and_has_its_own_weights(duplicate):
    compiled = tt.compile(Net())
    other = duplicate(compiled)
    assert tt.equal(other(X), compiled(X)) and other.modes == [_recording.COMPILE]
    assert other.layer.weight.data_ptr() != compiled.layer.weight.data_ptr()


def test_containers_and_hooks():
    model = nn.Sequential(nn.Linear(64, 64), nn.ReLU(), nn.Linear(64, 64))
    compiled, seen = tt.compile(model), []
    assert len(compiled) == 3 and type(compiled[:2]) is nn.Sequential
    model[0].register_forward_hook(lambda module, args, output: seen.append(output))
    compiled.register_forward_hook(lambda module, args, output: output + 1)
    np.testing.assert_allclose(compiled(X).detach(), model(X).detach(), atol=1e-5)
    np.testing.assert_allclose(*(each.detach() for each in seen), atol=1e-5)


def test_functions_methods_and_pytorchs_keywords():
    class Model:
        @tt.compile(fullgraph=True, dynamic=False, mode="reduce-overhead")
        def mode(self, unused: int = 0) -> int:
            """Says how it is run."""
            return _native.recording_mode()

    assert Model().mode() == _recording.COMPILE and Model.mode.__doc__ == "Says how it is run."
    assert tt.compile(abs, disable=True) is abs and tt.compile(backend="eager")(abs) is abs
    for keywords in ({"backend": print}, {"mode": "fast"}, {"options": {"epilogue_fusion": False}}):
        with pytest.raises(ValueError, match=next(iter(keywords))):
            tt.compile(abs, **keywords)
    with pytest.raises(TypeError, match="takes a module or a function, not Tensor"):
        tt.compile(X)


@pytest.mark.parametrize(
    ("mistake", "error"),
    [
        (lambda y: y @ tt.ones(3, 3), tt.ShapeError),
        (lambda y: y.flatten()[y.long().flatten() + 10**6], IndexError),
        (lambda y: y.long() // (y.long() * 0), ZeroDivisionError),
        (lambda y: F.max_pool2d(y[..., :2, :2], 2, 1, 1, dilation=3), ValueError),
    ],
)
def test_errors_are_raised_at_the_users_line(mistake, error):
    layer, kept = nn.Conv2d(8, 8, 1).requires_grad_(False), []

    @tt.compile
    def failing(x):
        kept.append(layer(x))
        mistake(kept[0])
        kept.append("went on")

    x = tt.ones(1, 8, 50, 50)
    with pytest.raises(error) as caught:
        failing(x)
    assert traceback.extract_tb(caught.tb)[-1].name == "<lambda>" and len(kept) == 1
    np.testing.assert_allclose(kept[0], layer(x), atol=1e-6)
    assert _native.recording_mode() == _recording.OFF


def test_random_numbers_are_eagers():
    model = nn.Sequential(nn.Linear(64, 512), nn.Dropout(), nn.Linear(512, 64), nn.Dropout())
    outputs = [(tt.manual_seed(1), each(X).detach())[1] for each in (model, tt.compile(model))]
    np.testing.assert_allclose(*outputs, atol=1e-5)


def test_a_long_loop_and_a_fused_function_inside():
    weight = tt.eye(64) * 1.0

    @tt.compile
    def count(x):
        for _ in range(3000):
            x = tt.fuse(lambda y: y + 1)(x @ weight)
        return x

    assert (count(X) == 3001).all()


def print_growth_in_megabytes():
    x, layer = tt.ones(1, 16, 512, 512), nn.Conv2d(16, 16, 1).requires_grad_(False)
    model = nn.Sequential(*[layer, nn.Hardswish(), nn.ReLU()] * 10)
    before = peak_megabytes()
    tt.compile(model)(x)
    print(peak_megabytes() - before)


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
@pytest.mark.own_memory
def test_thirty_results_share_a_few_buffers():
    assert int(run_afresh(print_growth_in_megabytes)) < 4 * 16


def test_the_backward_pass_of_a_compiled_call_is_fused():
    modes = []
    for function in (tt.compile(tt.sin), tt.sin):
        x = tt.ones(4, requires_grad=True)
        x.register_hook(lambda _: modes.append(_native.recording_mode()))
        function(x).sum().backward()
        assert _native.recording_mode() == _recording.OFF
    assert modes == [_recording.FUSE, _recording.OFF]
