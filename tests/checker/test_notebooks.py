"""Notebooks under `typedtensor check` and `typedtensor shapes`."""

import ast
import json

import pytest

from command_line import WRONG, notebook, typedtensor

START = "import torch\nx = torch.zeros(3)"
SUM = "x + torch.zeros(4)"


def check(folder, *cells, options=()):
    return typedtensor(folder, "check", *options, files={"n.ipynb": notebook(*cells)})


@pytest.mark.parametrize(
    "magic",
    [
        "%matplotlib inline",
        "!echo don't (",
        "!pip install \\\n  torch \\\n  einops",
        "pip install torch",
        "torch.zeros?",
        "??torch.zeros",
        "files = !ls",
        "t = %timeit -o x + 1",
        "for i in range(2):\n    !echo {i}\n    %time y = 1",
        "%time for i in range(2): pass",
        "y = (7\n% 2\n!= 0)\n'''\n%%bash\n!ls'''",
        "%%time",
        "\n%%capture --no-stderr out\n%pip install torch",
        "await something()",
    ],
)
def test_magics(magic, tmp_path):
    finished = check(tmp_path, "# Title", START, f"{magic}\n{SUM}")
    assert finished.errors == [f"n.ipynb:cell 3:{magic.count(chr(10)) + 2}"]
    assert "size 3 comes from cell 2, line 2" in finished.out
    shown = typedtensor(tmp_path, "shapes", "n.ipynb").out
    assert ast.parse(shown) and '# x: Float32[torch.Tensor, "3"' in shown


@pytest.mark.parametrize(
    "cell",
    [
        f"%%bash\necho 'it\n{SUM}",
        f"%%writefile a.py\n{SUM}",
        f"x = %sx ls\n{SUM}",
        f"%time x = torch.zeros(4)\n{SUM}",
        f"{SUM}  # type: ignore[tensor-shape]",
        "",
    ],
)
def test_a_cell_with_no_mistake(cell, tmp_path):
    assert check(tmp_path, START, cell).status == 0


def test_a_timed_line_is_checked_and_shown_as_written(tmp_path):
    finished = check(tmp_path, START, f"  %time {SUM}", options=["--output-format=full"])
    assert finished.out.splitlines()[1:3] == [
        f"     1 | %time {SUM}",
        f"       |       {'^' * len(SUM)}",
    ]


def test_other_cells_are_checked_beside_one_that_cannot_be_parsed(tmp_path):
    finished = check(tmp_path, START, "\nf(", ")", SUM)
    assert finished.errors == ["n.ipynb:cell 2:2", "n.ipynb:cell 3:1", "n.ipynb:cell 4:1"]
    assert finished.status == 2


def test_cells_in_json_and_on_github(tmp_path):
    (found,) = json.loads(check(tmp_path, START, SUM, options=["--output-format=json"]).out)
    assert (found["cell"], found["line"], found["end_line"]) == (2, 1, 1)
    annotation = check(tmp_path, START, SUM, options=["--output-format=github"]).out
    assert annotation.startswith("::error title=tensor-shape,file=n.ipynb::n.ipynb:cell 2:1: ")


def test_a_call_into_a_module(tmp_path):
    (tmp_path / "lib.py").write_text(f"import torch\ndef f(x):\n    return {SUM}\n")
    finished = check(tmp_path, START, "import lib\nlib.f(x)")
    assert finished.errors == ["lib.py:3"] and "called at n.ipynb:cell 2:2" in finished.out


@pytest.mark.parametrize(
    "content", ["", "{", "[]", '{"worksheets": []}', '{"cells": [1]}', b"\xff"]
)
def test_a_broken_notebook(content, tmp_path):
    finished = typedtensor(tmp_path, "check", "--output-format=full", files={"n.ipynb": content})
    assert finished.status == 2 and "notebook" in finished.out and finished.errors == ["n.ipynb:1"]


def test_another_language_is_left_alone(tmp_path):
    files = {"n.ipynb": notebook(WRONG, "x <- c(1 2)", language="R")}
    assert typedtensor(tmp_path, "check", files=files).status == 0
