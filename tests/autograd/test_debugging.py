"""Anomaly detection, the profiler, and the layer's path in an error."""

import gzip
import json
import pickle
import threading

import pytest
import torch

import typedtensor as tt
from typedtensor import nn, profiler


def norm_of_zeros():
    return (tt.zeros(2, requires_grad=True).square().sum().sqrt() + 1).log()


def test_a_nan_gradient_shows_its_forward_line():
    with tt.autograd.detect_anomaly(), pytest.raises(RuntimeError) as caught:
        norm_of_zeros().backward()
    assert "Backward0' returned nan values in its 0th output" in str(caught.value)
    assert str(caught.value).splitlines()[-2].endswith("in norm_of_zeros")
    assert not tt.is_anomaly_enabled()
    norm_of_zeros().backward()


def test_any_error_in_backward_shows_its_forward_line():
    with tt.autograd.set_detect_anomaly(True, check_nan=False):
        norm_of_zeros().backward()
        y = tt.ones(1, requires_grad=True).exp()
        y.add_(1)
        with pytest.raises(tt.GradientError, match="changed in place") as caught:
            y.backward()
    assert caught.value.__notes__[0].endswith("y = tt.ones(1, requires_grad=True).exp()")


def model():
    block = lambda: nn.ModuleDict({"mlp": nn.Sequential(nn.Linear(4, 4), nn.ReLU())})  # noqa: E731

    class Net(nn.Module):
        def __init__(self):
            super().__init__()
            self.blocks = nn.ModuleList(block() for _ in range(4))

        def forward(self, x):
            for each in self.blocks:
                x = each["mlp"](x)
            return x

    return Net()


@pytest.mark.parametrize("method", ["__call__", "forward"])
def test_an_error_names_the_layer_once(method):
    net = model()
    net.blocks[3]["mlp"][0] = nn.Linear(5, 4)
    with pytest.raises(tt.ShapeError) as caught:
        getattr(net, method)(tt.ones(4))
    message = str(pickle.loads(pickle.dumps(caught.value)))
    assert message.endswith("\n  in the layer blocks.3.mlp.0 (Linear)")
    assert message.count("in the layer") == 1
    with pytest.raises(tt.ShapeError) as caught:
        nn.Linear(5, 4)(tt.ones(4))
    assert "in the layer" not in str(caught.value)


def test_a_profile_has_calls_nodes_and_labels(tmp_path):
    net, x = model(), tt.ones(3, 4)
    options = dict.fromkeys(("record_shapes", "profile_memory", "with_flops", "with_modules"), True)
    with profiler.profile(with_stack=True, **options) as profile:
        with profiler.record_function("forward"):
            y = net(x).sum()
        y.backward()
        other = threading.Thread(target=x.exp)
        other.start()
        other.join()
    x.exp()
    rows = {row.key: row for row in profile.key_averages()}
    assert (rows["linear"].count, rows["ReluBackward0"].count, "exp" in rows) == (4, 4, False)
    assert (rows["linear"].flops, rows["linear"].cpu_memory_usage) == (4 * 2 * 3 * 4 * 4, 4 * 48)
    label, first = profile.events()[:2]
    assert (first.cpu_parent, first.layer) == (label, "blocks.0.mlp.0")
    assert first.input_shapes == [[3, 4], [4, 4], [4]]
    assert first.stack[0].endswith("forward")
    inside = sum(rows[name].cpu_time_total for name in ("linear", "relu", "sum"))
    assert 0 < label.self_cpu_time_total == pytest.approx(label.cpu_time_total - inside)

    lines = profile.key_averages().table(sort_by="flops", row_limit=1).splitlines()
    assert (lines[3].split()[0], len(lines)) == ("linear", 6)
    profile.export_chrome_trace(tmp_path / "trace.json")
    spans = json.loads((tmp_path / "trace.json").read_text())["traceEvents"]
    assert [span["name"] for span in spans] == [event.name for event in profile.events()]
    assert spans[0]["ts"] <= spans[1]["ts"] <= spans[0]["ts"] + spans[0]["dur"]


@pytest.mark.parametrize("more", [{}, {"repeat": 2, "skip_first": 3}, {"skip_first_wait": 1}])
def test_a_schedule_is_pytorchs(more):
    ours, theirs = (
        lib.profiler.schedule(wait=2, warmup=1, active=2, **more) for lib in (tt, torch)
    )
    assert [ours(i).name for i in range(20)] == [theirs(i).name for i in range(20)]


def test_each_cycle_has_its_own_trace(tmp_path):
    with profiler.profile(
        schedule=profiler.schedule(wait=1, warmup=1, active=2, repeat=2),
        on_trace_ready=profiler.tensorboard_trace_handler(tmp_path, use_gzip=True),
    ) as profile:
        for _ in range(10):
            tt.ones(1)
            profile.step()
    traces = [json.loads(gzip.decompress(path.read_bytes())) for path in sorted(tmp_path.iterdir())]
    assert [[span["name"] for span in trace["traceEvents"]] for trace in traces] == [
        [f"ProfilerStep#{first}", "ones", f"ProfilerStep#{first + 1}", "ones"] for first in (2, 6)
    ]


@pytest.mark.parametrize("enabled", [False, True])
def test_the_older_profiler(enabled):
    labelled = tt.autograd.profiler.record_function("label")(lambda: tt.ones(1).add_(1))
    with tt.autograd.profiler.profile(enabled) as profile:
        labelled()
    assert [event.name for event in profile.function_events] == ["label", "ones", "add_"] * enabled
    assert ("add_" in str(profile)) == enabled


def test_a_mode_does_not_change_how_rows_are_differentiated():
    x = tt.ones(3, 2, requires_grad=True)
    with profiler.profile(profile_memory=True) as profile:
        sum(x[i].sum() * i for i in range(3)).backward()
    assert x.grad.tolist() == [[0, 0], [1, 1], [2, 2]]
    rows = [each.cpu_memory_usage for each in profile.events() if each.name == "SliceBackward0"]
    assert rows == [24, 0, 0]  # Only the first makes a gradient of the whole tensor.
