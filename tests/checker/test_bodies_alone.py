"""With no hints and no call in sight, a body still shows some mistakes."""

import re

import pytest

from typedtensor.checker.project import Project

CHOICE = re.compile(r"<<(.*?) \|\| (.*?)>>")
HEAD = "import torch\nimport torch.nn.functional as F\nfrom torch import nn\n"


def layer(members, body, parameters=""):
    return (
        f"class Net(nn.Module):\n    def __init__(self, {parameters}):\n"
        f"        super().__init__()\n        self.a, self.b = {members}\n"
        f"    def forward(self, x):\n        {body}"
    )


# Each is wrong on its last line, unless it has no choice.
CASES = {
    "linear layers": layer("nn.Linear(8, 4), nn.Linear(<<8 || 4>>, 2)", "self.b(self.a(x).relu())"),
    "a config's multiples": layer(
        "nn.Linear(c.n, 4 * c.n), nn.Linear(<<2 || 4>> * c.n, c.n)", "self.b(self.a(x))", "c"
    ),
    "convolutions": layer(
        "nn.Conv2d(3, 16, 3), nn.Conv2d(<<32 || 16>>, 4, 3)", "self.b(F.max_pool2d(self.a(x), 2))"
    ),
    "batch norm": layer("nn.Conv2d(3, 16, 3), nn.BatchNorm2d(<<3 || 16>>)", "self.b(self.a(x))"),
    "a view of anything": layer("nn.Linear(784, 4), None", "self.a(x.view(-1, <<768 || 784>>))"),
    "an unpacked rank": "def f(x):\n    b, t, d = x.shape\n    x.permute(0, 2, 1<<, 3 || >>)",
    "a tested rank": (
        "def f(x: torch.Tensor):\n    assert x.dim() == 3\n    x.transpose(1, <<3 || 2>>)"
    ),
    "merged heads": (
        "def f(x):\n    b, h, t, e = x.size()\n"
        "    x<<.clone() || .transpose(1, 2)>>.reshape(b, t, -1)"
    ),
    "the end of either rank": (
        "def f(flag):\n    x = torch.ones(2, 3, 4) if flag else torch.ones(2, 4)\n"
        "    x @ torch.ones(<<5 || 4>>, 2)"
    ),
    "a branch that changes an int": (
        "def f(flag, n: int):\n    if flag:\n        n += 1\n    torch.ones(2).view(<<3 || 2>>)"
    ),
    "parameters that may be equal": layer(
        "nn.Linear(n, m), nn.Linear(n, n)", "self.b(self.a(x))", "n, m"
    ),
    "a tuple of any length": "def f(size: tuple[int]):\n    h, w = size\n    torch.zeros(h, w)",
    "an int that may be a tuple": "def f(size: int):\n    torch.tensor(size)[None, :]",
    "a float that may be whole": "def f(n: int, ratio: float):\n    nn.Conv2d(n, n * ratio, 1)",
    "a relative shift": "def f(x):\n    b, h, n, m = x.shape\n    x.reshape(b, h, m, n)[:, :, 1:]",
    "the method where": "def f(x):\n    i = torch.arange(3)\n    i.where(i > 0, i)",
}


def wrong_lines(path, text):
    path.write_text(HEAD + text)
    return [found.location.line for found in Project(raises=True).check(str(path)).diagnostics]


@pytest.mark.parametrize("name", CASES)
def test_twins(name, tmp_path):
    text = CASES[name]
    assert wrong_lines(tmp_path / "right.py", CHOICE.sub(r"\2", text)) == []
    if CHOICE.search(text):
        last = (HEAD + text).count("\n") + 1
        assert wrong_lines(tmp_path / "wrong.py", CHOICE.sub(r"\1", text)) == [last]


def test_calls_that_branch_are_followed_once_for_each_type(tmp_path):
    levels = "".join(f"def f{i + 1}(x):\n    return f{i}(x) + f{i}(x)\n" for i in range(30))
    text = f"def f0(x):\n    return x.T\n{levels}f30(torch.ones(2, 3)) + torch.ones(2, 3)"
    assert wrong_lines(tmp_path / "deep.py", text) == [(HEAD + text).count("\n") + 1]


def test_a_call_is_followed_again_after_a_change(tmp_path):
    text = (
        "size = 2\ndef make():\n    return torch.ones(size)\n"
        "a = make()\nsize = 3\nmake() + torch.ones(3)\na + make()"
    )
    assert wrong_lines(tmp_path / "changed.py", text) == [(HEAD + text).count("\n") + 1]


def test_a_layer_that_is_built_otherwise_is_followed_again(tmp_path):
    net = layer("nn.Linear(n, 4), nn.ReLU()", "return self.b(self.a(x))", "n")
    text = f"{net}\nnn.Sequential(Net(4), Net(4), Net(SIZE))(torch.ones(2, 4))"
    assert wrong_lines(tmp_path / "right.py", text.replace("SIZE", "4")) == []
    assert wrong_lines(tmp_path / "wrong.py", text.replace("SIZE", "5")) == [9]
