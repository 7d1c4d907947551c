"""The README's first example is the real file, with the real output."""

import re
import runpy

import pytest
from static_checks import ROOT

from command_line import Terminal, typedtensor

README = (ROOT / "README.md").read_text(encoding="utf-8")
EXAMPLE = (ROOT / "examples/cnn.py").read_text(encoding="utf-8")


def block(language):
    return re.search(rf"```{language}\n(.*?)```", README, re.DOTALL)[1]


def test_the_code_and_the_output_are_real(tmp_path, monkeypatch):
    monkeypatch.setenv("NO_COLOR", "1")
    command, _, shown = block("console").partition("\n")
    files = {"examples/cnn.py": EXAMPLE}
    assert typedtensor(tmp_path, *command.split()[2:], files=files, stream=Terminal).out == shown
    assert EXAMPLE.endswith(block("py"))


def test_pytorch_agrees_on_the_mistake_and_on_its_fix(tmp_path):
    with pytest.raises(RuntimeError, match="8x2704 and 3136x10"):
        runpy.run_path(str(ROOT / "examples/cnn.py"))
    fixed = {"cnn.py": EXAMPLE.replace("14 * 14", "13 * 13")}
    assert typedtensor(tmp_path, "check", files=fixed).status == 0
    assert runpy.run_path(str(tmp_path / "cnn.py"))["scores"].shape == (8, 10)
