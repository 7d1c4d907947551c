"""Correct programs in which something changes out of plain sight. Each really runs."""

import runpy

import pytest

from typedtensor.checker.project import Project

HEAD = """\
import contextlib, torch
from torch import nn
class Net(nn.Module):
    def __init__(self):
        super().__init__()
        self.fc, self.shift = nn.Linear(4, 2), torch.zeros(2)
    def forward(self, x):
        return self.fc(x)
    def shifted(self):
        return self.shift + torch.zeros(SHIFTED)
"""
PROGRAMS = {
    "exec": "width = 4\nexec('width = 6')\nnn.Linear(width, 2)(torch.zeros(6))",
    "globals": "width = 4\nglobals()['wid' + 'th'] = 6\nnn.Linear(width, 2)(torch.zeros(6))",
    "a context manager": (
        "@contextlib.contextmanager\ndef wider(net):\n    net.fc = nn.Linear(6, 2)\n    yield\n"
        "net = Net()\nwith wider(net):\n    net(torch.zeros(6))"
    ),
    "finally": (
        "def add(xs):\n    try:\n        return 1\n    finally:\n"
        "        xs.append(torch.zeros(7))\n"
        "xs = [torch.zeros(2)]\nadd(xs)\nxs[-1] + torch.zeros(7)"
    ),
    "a loop that stops early": (
        "rest = iter([torch.zeros(2), torch.zeros(3)])\nfor first in rest:\n    break\n"
        "next(rest) + torch.zeros(3)"
    ),
    "a walrus": "y = torch.zeros(2)\n[y := torch.zeros(3) for _ in range(1)]\ny + torch.zeros(3)",
    "another module's setting": (
        "import settings_of_a_test as settings\nsettings.width = 6\n"
        "nn.Linear(settings.width, 2)(torch.zeros(6))"
    ),
    "a replaced tensor": "net = Net()\nnet.shift = torch.zeros(5)\nnet.shifted()",
}


@pytest.mark.parametrize("name", PROGRAMS)
def test_nothing_is_reported(name, tmp_path, monkeypatch):
    head = HEAD.replace("SHIFTED", "5" if "shifted" in PROGRAMS[name] else "2")
    (tmp_path / "settings_of_a_test.py").write_text("width = 4")
    (path := tmp_path / "program.py").write_text(head + PROGRAMS[name])
    monkeypatch.syspath_prepend(tmp_path)
    runpy.run_path(str(path))
    assert Project(raises=True).check(str(path)).diagnostics == []


def test_a_method_that_no_call_sets_right_is_reported(tmp_path):
    (path := tmp_path / "program.py").write_text(HEAD.replace("SHIFTED", "5"))
    (found,) = Project(raises=True).check(str(path)).diagnostics
    assert found.location.line == HEAD.count("\n")
