"""`typedtensor shapes`."""

import ast

import pytest

from command_line import typedtensor


def test_each_assignment_gets_its_type(tmp_path):
    text = (
        "from typedtensor import Float, Tensor\n"
        'def pool(x: Float[Tensor, "b seq=n d"]) -> None:\n'
        "    b, t, d = x.shape\n"
        '    y = x.mean("seq")\n'
        "    z = y.reshape(b * d) > 0\n"
        "    y @ y\n"
    )
    finished = typedtensor(tmp_path, "shapes", "pool.py", files={"pool.py": text})
    assert finished.out.splitlines()[2:] == [
        "    b, t, d = x.shape         # t = n",
        '    y = x.mean("seq")         # y: Float[Tensor, "b d"]',
        '    z = y.reshape(b * d) > 0  # z: Bool[Tensor, "b*d"]',
        "    y @ y",
    ]
    assert finished.status == 1 and "pool.py:6: error: matmul()" in finished.err


@pytest.mark.parametrize(
    "code",
    [
        "x = \\\n    torch.zeros(3)\n",
        'x = torch.zeros(3); s = """one\ntwo"""\n',
        'x, s = torch.zeros(3), f"""{1}\n{(2 +\n3)}"""\n',
        "x, s = torch.zeros(3), 'one\\\ntwo'\n",
        "x = torch.zeros(  # a comment\n    3\n)",
        "x = torch.zeros(3)",
        "'\u2028\f'\r\nx = torch.zeros(3)\r\n",
    ],
)
def test_the_output_is_the_same_program(code, tmp_path):
    text = f"import torch\n{code}"
    shown = typedtensor(tmp_path, "shapes", "a.py", files={"a.py": text}).out
    assert ast.dump(ast.parse(shown)) == ast.dump(ast.parse(text))
    assert '# x: Float32[torch.Tensor, "3"' in shown


def test_a_coding_line_follows_the_output(tmp_path):
    content = "# -*- coding: latin-1 -*-\n'é'\n".encode("latin-1")
    shown = typedtensor(tmp_path, "shapes", "a.py", files={"a.py": content}).out
    assert ast.dump(ast.parse(shown.encode())) == ast.dump(ast.parse(content))


def test_calls_in_other_files(tmp_path):
    files = {
        "pyproject.toml": "",
        "pkg/__init__.py": "from .model import (\n    f,\n)\n",
        "pkg/model.py": "def f(x):\n    y = x.T\n    rows = len(y)\n",
        "scripts/train.py": "import torch, pkg\npkg.f(torch.ones(2, 3))\npkg.f(torch.ones(2, 5))\n",
    }
    _, y, rows = typedtensor(tmp_path, "shapes", "pkg/model.py", files=files).out.splitlines()
    assert '"3 2"' in y and '"5 2"' in y and rows.endswith("# rows = 3 or 5")


@pytest.mark.parametrize(
    ("content", "problem"),
    [(None, "is not a file"), (b"\xff\xfe\x00", "cannot decode"), (b"def (", "[syntax]")],
)
def test_a_bad_file(content, problem, tmp_path):
    finished = typedtensor(tmp_path, "shapes", "a.py", files={"a.py": content} if content else {})
    assert finished[:2] == (2, "") and problem in finished.err
