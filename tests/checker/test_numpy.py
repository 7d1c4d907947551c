import pytest

from typedtensor.checker.project import Project

HEADER = """\
import numpy as np, torch, typedtensor as tt
from jaxtyping import Float, Int
from torch import nn
x, v, rng = np.zeros((4, 6)), np.zeros(6), np.random.default_rng(0)
"""
# A program, and the mistake with its correction. Each is run too.
TWINS = [
    ("x + np.ones(?)", "4", "6"),
    ("x @ x?", "", ".T"),
    ("x.dot(np.ones((2, ?)))", "3, 6", "6, 3"),
    ("x.reshape(?, -1)", "5", "3"),
    ("x.reshape(x.size // ?, 2)", "4", "2"),
    ("x[None].transpose(?)", "1, 0", "1, 0, 2"),
    ("x.repeat(2) + np.ones(?)", "12", "48"),
    ("a, b, c = np.split(x, ?, axis=1)", "2", "3"),
    ("np.split(x, 3, axis=?)", "0", "1"),
    ("x[None].squeeze(?)", "1", "0"),
    ("x.max(?) - v", "1", "0"),
    ("x - x.mean(axis=1?)", "", ", keepdims=True"),
    ("np.concatenate([x, v?])", "", "[np.newaxis]"),
    ("np.stack([v, v[?:]])", "1", "0"),
    ("x[x[:, 0] > 0?]", ", 0, 0", ", 0"),
    ("x[? > 0]", "v", "x"),
    ("x[np.zeros(2?)]", "", ", int"),
    ("np.zeros((2, 3, 4))[0, :, [0, 1]] + np.ones(?)", "2", "3"),
    ("x[0] = np.ones(?)", "4", "6"),
    ("n = np.arange(3?); n /= 2", "", ".0"),
    ("total = np.arange(3)?; total += 0.5", "", ".sum()"),
    ("total = v?; total += x", "", ".sum()"),
    ("(x > 0) ? (x < 1)", "-", "^"),
    ("np.linalg.inv(x?)", "", "[:, :4] + np.eye(4)"),
    ("u, s, vh = np.linalg.svd(x?); u * s @ vh", "", ", full_matrices=False"),
    ("np.linalg.solve(np.eye(?), v)", "4", "6"),
    ("np.einsum('ij,?->i', x, v)", "i", "j"),
    ("rng.normal(size=?) + v", "(6, 2)", "(2, 6)"),
    ("np.random.RandomState(0).randn(?) + v", "6, 2", "2, 6"),
    ("np.pad(v, ?) + np.ones(8)", "2", "1"),
    ("nn.Linear(int(np.prod(x.shape[?:])), 2)(torch.ones(6))", "0", "1"),
    ("torch.ones(196).view(int(np.sqrt(?)), 14)", "169", "196"),
    ("(torch.ones(2, 3) / np.sqrt(3)) @ torch.ones(?)", "2", "3"),
    ("(v.mean() * torch.ones(2, 3)) @ torch.ones(?)", "2", "3"),
    ("nn.Linear(6, 2)(torch.from_numpy(x?))", "", ".astype(np.float32)"),
    ("nn.Linear(?, 2)(torch.tensor(x, dtype=torch.float32))", "4", "6"),
    ("torch.ones(2, 6).numpy().sum(axis=?) + v", "1", "0"),
    ("tt.from_numpy(x).numpy().flatten() + np.ones(?)", "6", "24"),
]


def errors_in(tmp_path, source):
    path = tmp_path / "program.py"
    path.write_text(HEADER + source)
    return [d.message for d in Project(raises=True).check(str(path)).diagnostics]


@pytest.mark.parametrize(("template", "mistake", "correction"), TWINS)
def test_twins(template, mistake, correction, tmp_path):
    wrong, right = (template.replace("?", text) for text in (mistake, correction))
    assert len(errors_in(tmp_path, wrong)) == 1
    assert errors_in(tmp_path, right) == []
    exec(HEADER + right, {})
    with pytest.raises((ValueError, TypeError, IndexError, RuntimeError)):
        exec(HEADER + wrong, {})


def test_hints_hold_through_numpy(tmp_path):
    source = """
def f(q: Float[np.ndarray, "*b t d"], k: Float[np.ndarray, "*b s d"]) -> Float[np.ndarray, "?"]:
    scores = np.exp(q @ k.swapaxes(-1, -2) / np.sqrt(q.shape[-1]))
    return scores / scores.sum(axis=-1, keepdims=True)
"""
    assert len(errors_in(tmp_path, source.replace("?", "*b s t"))) == 1
    assert errors_in(tmp_path, source.replace("?", "*b t s")) == []


@pytest.mark.parametrize(
    "source",
    [
        "np.no_such_function(x) + np.ones(5)",
        "from pytest import raises as fails\nwith fails(ValueError):\n    x + np.ones(5)",
        "def f():\n    a = np.ones(2)\n    np.testing.assert_raises(IndexError, lambda: a[0, 0])",
        "torch.tensor([1 / np.sqrt(2)]) @ torch.ones(1, dtype=torch.float64)",
        "x.no_such_method() + np.ones(5)",
        "x.shape = (24,)\nx + np.ones(24)",
        "x.resize(24)\nx + np.ones(24)",
        "cells = np.empty(2, object)\ncells[0] = x\ncells[0][1, 2]",
        "np.array([(1, 2.0)], dtype=[('a', int), ('b', float)]) == np.ones((3, 3))",
        "(v if isinstance(x.sum(), np.ndarray) else v[:4]) + np.ones(4)",
        "[0] * np.arange(3).sum() + [1, 2]",
        "def f(xp, a, n):\n    return xp.reshape(a, (n, 2, -1))[:, :, 0]",
        "def f(a: Float[np.ndarray, 'n']):\n    return a.reshape(-1, 1) - a, a[:, None] - a",
    ],
)
def test_correct_code_passes(source, tmp_path):
    assert errors_in(tmp_path, source) == []


def test_numpy_code_that_builds_a_layer_is_followed_to_its_end(tmp_path):
    source = """
def main():
    net = nn.Sequential(*[nn.Linear(6, 6) for _ in range(300)], nn.Linear(?, 2))
    return net(torch.from_numpy(np.zeros((4, 6), np.float32)))
"""
    assert len(errors_in(tmp_path, source.replace("?", "4"))) == 1
    assert errors_in(tmp_path, source.replace("?", "6")) == []
