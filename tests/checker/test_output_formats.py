"""What `typedtensor check` prints."""

import json

import pytest

from command_line import RIGHT, WRONG, Terminal, typedtensor
from typedtensor.cli import progress

PROJECT = {
    "lib.py": "import torch\ndef f(x):\n    return x + torch.zeros(4)\n",
    "main.py": "import torch, lib\nx = torch.zeros(3)\nlib.f(x)\n",
}


def printed(folder, format, files):
    return typedtensor(folder, "check", "--output-format", format, files=files).out


def test_concise_is_one_line_and_the_default_when_piped(tmp_path):
    line, _ = typedtensor(tmp_path, "check", files=PROJECT).out.splitlines()
    assert line.startswith("lib.py:3: error: add(): ") and line.endswith(
        "(size 3 comes from main.py:2; size 4 comes from line 3; f() is called at main.py:3)"
        "  [tensor-shape]"
    )


def test_full(tmp_path):
    assert printed(tmp_path, "full", PROJECT).splitlines()[1:12] == [
        "     3 |     return x + torch.zeros(4)",
        "       |            ^^^^^^^^^^^^^^^^^^",
        "     --> main.py:2",
        "     2 | x = torch.zeros(3)",
        "       |     -------------- size 3 comes from here",
        "     --> lib.py:3",
        "     3 |     return x + torch.zeros(4)",
        "       |                -------------- size 4 comes from here",
        "     --> main.py:3",
        "     3 | lib.f(x)",
        "       | -------- f() is called here",
    ]


@pytest.mark.parametrize(
    ("before", "width"),
    [("'é';", 4), ("'e\u0301';", 4), ("'形状';", 7), ("'🔥';", 5), ("0;\t", 6), ("'\x1b';", 4)],
)
def test_the_underline_stands_under_the_expression(before, width, tmp_path):
    text = f"import torch\n形 = torch.zeros(3)\n{before}形 + torch.zeros(4); 0\n"
    output = printed(tmp_path, "full", {"a.py": text})
    assert output.splitlines()[2] == f"       | {' ' * width}{'^' * 19}"
    assert "\t" not in output and "\x1b" not in output


def test_an_expression_of_several_lines(tmp_path):
    text = "import torch\ny = (torch.zeros(3)\n\n  + torch.zeros(4))\n"
    assert printed(tmp_path, "full", {"a.py": text}).splitlines()[1:5] == [
        "     2 | y = (torch.zeros(3)",
        "       |      ^^^^^^^^^^^^^^",
        "     4 |   + torch.zeros(4))",
        "       |   ^^^^^^^^^^^^^^^^",
    ]


def test_a_terminal_gets_source_lines_and_colour(tmp_path, monkeypatch):
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.delenv("NO_COLOR", raising=False)
    assert "\x1b[1;31m^^^" in typedtensor(tmp_path, "check", files=PROJECT, stream=Terminal).out
    monkeypatch.setenv("NO_COLOR", "1")
    plain = typedtensor(tmp_path, "check", stream=Terminal).out
    assert "^^^" in plain and "\x1b" not in plain


def test_json(tmp_path):
    files = PROJECT | {"lib.py": PROJECT["lib.py"].replace("return", "'é'; return")}
    (found,) = json.loads(printed(tmp_path, "json", files))
    fields = "path", "line", "column", "end_column", "code", "severity"
    assert [found[field] for field in fields] == ["lib.py", 3, 17, 35, "tensor-shape", "error"]
    assert [(note["path"], note["line"]) for note in found["origins"] + found["calls"]] == [
        ("main.py", 2),
        ("lib.py", 3),
        ("main.py", 3),
    ]
    clean = typedtensor(tmp_path, "check", "--output-format=json", "--stats", files={"main.py": ""})
    assert json.loads(clean.out) == [] and "Tensor expressions" in clean.err


def test_github(tmp_path):
    line, _ = printed(tmp_path, "github", {"a,b%.py": WRONG}).splitlines()
    assert line.startswith(
        "::error title=tensor-shape,file=a%2Cb%25.py,line=2,endLine=2,col=1,endColumn=32::"
    )
    assert "%0Asize 3 comes from line 2" in line


def test_stats(tmp_path):
    text = "import torch\ntorch.zeros(3)\ndef f(x: torch.Tensor):\n    return x\n"
    typedtensor(tmp_path, "check", files={"a.py": text})  # the cache must not hide them
    lines = typedtensor(tmp_path, "check", "--stats").out.splitlines()
    assert [" ".join(line.split()) for line in lines[:4]] == [
        "Tensor expressions: 2",
        "1 50% every size is known",
        "0 0% the rank is known",
        "1 50% the shape is unchecked",
    ]


def test_the_progress_bar_is_for_long_runs_on_a_terminal(tmp_path, monkeypatch):
    monkeypatch.setattr(progress, "DELAY", 1e9)
    assert typedtensor(tmp_path, "check", files={"a.py": RIGHT}, stream=Terminal).err == ""
    monkeypatch.setattr(progress, "DELAY", 0)
    assert "Checking" in typedtensor(tmp_path, "check", stream=Terminal).err
    assert typedtensor(tmp_path, "check").err == ""
