"""einops, NumPy's functions and tensorboardX take our tensors with no set-up."""

import subprocess
import sys

import einops
import einops.layers.torch
import numpy as np
import pytest
import torch
from tensorboardX import summary

import typedtensor as tt

VALUES = np.random.default_rng(0).standard_normal((2, 3, 4))
EINOPS = [
    lambda x: einops.rearrange(x, "a b (c d) -> c (b a) 1 d", c=2),
    lambda x: einops.rearrange([x, x * 2], "n a b c -> a (n b) c"),
    lambda x: einops.repeat(x, "a b c -> r a (b s) c", r=2, s=3),
    *(
        lambda x, how=how: einops.reduce(x, "a b c -> b", how)
        for how in ("min", "max", "sum", "mean", "prod")
    ),
    lambda x: x[0, 0] * einops.reduce(x > 0, "a b c -> c", "any").double(),
    lambda x: einops.einsum(x, x, "a rows c, a columns c -> rows columns"),
    lambda x: einops.pack([x, x[:, 0]], "a * c")[0],
    lambda x: einops.unpack(x, [[], [2]], "a * c")[1],
]


@pytest.mark.parametrize("function", EINOPS)
def test_einops_functions(function):
    ours, theirs = (library.tensor(VALUES, requires_grad=True) for library in (tt, torch))
    np.testing.assert_allclose(function(ours).detach(), function(theirs).detach())
    for x in (ours, theirs):
        function(x).square().sum().backward()
    np.testing.assert_allclose(ours.grad, theirs.grad)


def test_einops_layers_for_pytorch_become_ours():
    layers = einops.layers.torch
    theirs = torch.nn.Sequential(
        layers.Rearrange("a b c -> b a c"),
        layers.EinMix("b a (c e) -> b (a d) e", "c d", "d", c=2, d=5, e=2),
        layers.Reduce("b a e -> b e", "max"),
    )
    ours = tt.nn.Sequential(*theirs)
    ours.extra = layers.Rearrange("b e -> e b")
    result = ours(tt.tensor(VALUES).float())
    wanted = theirs(torch.tensor(VALUES).float()).T
    for each in (result, wanted):
        each.sum().backward()
    np.testing.assert_allclose(result.detach(), wanted.detach(), atol=1e-6)
    np.testing.assert_allclose(ours[1].weight.grad, theirs[1].weight.grad, atol=1e-6)
    assert list(ours.state_dict()) == list(theirs.state_dict())


@pytest.mark.parametrize("order", ["einops, typedtensor", "typedtensor, einops"])
def test_einops_needs_no_pytorch_and_no_order_of_imports(order):
    script = f"""\
import sys
sys.modules["torch"] = None
import {order}
from einops.layers.torch import Rearrange
x = einops.repeat(typedtensor.ones(2), "a -> a 3")
print(typedtensor.nn.Sequential(Rearrange("a b -> b a"))(x).shape)
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "(3, 2)\n"


@pytest.mark.parametrize(
    "name", "all amax any argmax argwhere cumsum max mean min nonzero prod size std sum var".split()
)
def test_numpy_functions_mean_what_they_do_for_arrays(name):
    function = getattr(np, name)
    np.testing.assert_equal(function(tt.tensor(VALUES)), function(VALUES))
    if name not in ("argwhere", "nonzero"):
        np.testing.assert_equal(function(tt.tensor(VALUES), axis=1), function(VALUES, axis=1))


def test_numpy_functions_take_lists_and_keywords():
    x = tt.tensor(VALUES, requires_grad=True)
    np.testing.assert_equal(np.block([x, x]), np.block([VALUES, VALUES]))
    assert np.mean(VALUES, where=x > 0) == VALUES[VALUES > 0].mean()
    assert np.shape(x.to("meta")) == (2, 3, 4)
    assert np.squeeze(x).requires_grad


def test_tensorboard_logs_tensors_as_it_does_arrays():
    x = tt.tensor(VALUES, requires_grad=True)
    assert summary.scalar("loss", x.sum().bfloat16()) == summary.scalar(
        "loss", x.sum().bfloat16().item()
    )
    assert summary.histogram("weights", x, 5) == summary.histogram("weights", VALUES, 5)


def test_pytorch_programs_write_tensorboard_logs(tmp_path):
    script = """\
import pathlib, torch
from torch.utils.tensorboard import SummaryWriter
with SummaryWriter(pathlib.Path("runs")) as writer:
    writer.add_scalar("the loss", torch.tensor(1.5, requires_grad=True), 3, new_style=True)
    writer.add_image("a picture", torch.rand(3, 4, 4))
print(writer.log_dir)
"""
    command = [sys.executable, "-m", "typedtensor", "run", "-c", script]
    assert subprocess.check_output(command, cwd=tmp_path, text=True) == "runs\n"
    (log,) = (tmp_path / "runs").iterdir()
    assert np.float32(1.5).tobytes() in log.read_bytes()
    assert b"PNG" in log.read_bytes()
