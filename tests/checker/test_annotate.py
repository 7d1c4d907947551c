"""`typedtensor annotate`."""

import re
import runpy
import subprocess
from pathlib import Path

import pytest

import typedtensor as tt
from command_line import typedtensor

CAPTIONER = Path(__file__).parents[2] / "benchmarks" / "captioner.py"
START = "import torch\nfrom torch import Tensor, nn\n"


def run_checked(path, monkeypatch):
    """Runs it as a program, with each hint checked."""
    text = re.sub(r'(?m)^( *)(?=def .*"\])', r"\1@checked\n\1", path.read_text())
    (copy := path.with_name("checked_copy.py")).write_text(text)
    monkeypatch.syspath_prepend(path.parent)
    runpy.run_path(str(copy), {"checked": tt.checked}, "__main__")
    copy.unlink()


def signatures(folder, code, monkeypatch):
    """Those with hints, less the noise. The annotated code must run and pass the check."""
    finished = typedtensor(folder, "annotate", "a.py", "--write", files={"a.py": START + code})
    assert finished.status == 0, finished.err
    run_checked(folder / "a.py", monkeypatch)
    assert typedtensor(folder, "check", "a.py").status == 0
    found = re.findall(r'def \w+(.*"\].*):$', (folder / "a.py").read_text(), re.MULTILINE)
    return [re.sub(r"self, |\bTensor, ", "", each) for each in found]


CASES = {
    "sizes that are equal by chance stay apart": (
        "def f(x):\n    b, t, d = x.shape\n    return x.reshape(b * t, d)\nf(torch.ones(4, 4, 4))",
        '(x: Float["b t d"]) -> Float["b*t d"]',
    ),
    "sizes that the body brings together are tied": (
        "def f(a, b):\n    n, k = a.shape\n    m = b.size(1)\n    return a @ b\n"
        "f(torch.ones(3, 3), torch.ones(3, 3))",
        '(a: Float["n k"], b: Float["k m"]) -> Float["n m"]',
    ),
    "constructor arguments": (
        "class M(nn.Module):\n    def __init__(self, width, classes):\n        super().__init__()\n"
        "        self.scale, self.fc = torch.ones(width), nn.Linear(width, classes)\n"
        "    def forward(self, x):\n        return self.fc(x * self.scale)\n"
        "M(5, 5)(torch.ones(1, 5))",
        '(x: Float["batch width"]) -> Float["batch classes"]',
    ),
    "config fields": (
        "from types import SimpleNamespace\nclass M(nn.Module):\n    def __init__(self, config):\n"
        "        super().__init__()\n        self.e = nn.Embedding(config.words, config.n_embd)\n"
        "    def forward(self, ids):\n        B, T = ids.size()\n        return self.e(ids)\n"
        "M(SimpleNamespace(words=9, n_embd=4))(torch.ones(2, 3, dtype=torch.long))",
        '(ids: Int["B T"]) -> Float["B T n_embd"]',
    ),
    "int parameters": (
        "def f(x, n):\n    return x.repeat(n), torch.zeros(n)\nf(torch.ones(3), 2)",
        '(x: Float["batch"], n) -> tuple[Float["{n}*batch"], Float["n"]]',
    ),
    "a flatten fixes the image's size": (
        "net = nn.Sequential(nn.Conv2d(3, 2, 3), nn.Flatten(), nn.Linear(72, 10))\n"
        "def f(x):\n    return net(x)\nf(torch.ones(8, 3, 8, 8))",
        '(x: Float["batch 3 8 8"]) -> Float["batch 10"]',
    ),
    "ranks and dtypes that differ": (
        "def f(x):\n    d = x.size(-1)\n    return x * 2\n"
        "f(torch.ones(2, 3)), f(torch.ones(2, 5, 4, dtype=torch.long))",
        '(x: Real["*batch d"]) -> Real["*batch d"]',
    ),
    "an optional mask that broadcasts": (
        "def f(x, mask=None):\n    b, h, t = x.shape\n"
        "    return x if mask is None else x * mask\n"
        "f(torch.ones(2, 3, 4), torch.ones(2, 1, 4)), f(torch.ones(2, 3, 4), torch.ones(1, 1, 4))",
        '(x: Float["b h t"], mask: Float["#b 1 t"] | None = None) -> Float["b h t"]',
    ),
    "a branch that no call takes": (
        "def f(x, last=False):\n    b, t = x.shape\n    return x[:, -1:] if last else x\n"
        "f(torch.ones(2, 3))",
        '(x: Float["b t"], last=False) -> Float["b _"]',
    ),
    "a bare class gains a shape, and other annotations stay": (
        "def f(x: Tensor, y: object) -> Tensor:\n    (n,) = x.shape\n    return x\n"
        "f(torch.ones(2), torch.ones(2))",
        '(x: Float["n"], y: object) -> Float["n"]',
    ),
    "NumPy": (
        "import numpy as np\ndef f(x):\n    rows, columns = x.shape\n    return x.T\n"
        "f(np.ones((2, 3)))",
        '(x: Float[np.ndarray, "rows columns"]) -> Float[np.ndarray, "columns rows"]',
    ),
    "a name that is taken": (
        "Float = 1\ndef f(x):\n    return x.sum()\nf(torch.ones(2))",
        '(x: jaxtyping.Float["batch"]) -> jaxtyping.Float[""]',
    ),
}


@pytest.mark.parametrize("case", CASES)
def test_hints(case, tmp_path, monkeypatch):
    code, expected = CASES[case]
    assert signatures(tmp_path, code, monkeypatch) == [expected]


@pytest.mark.parametrize(
    "code",
    [
        "def f(x):\n    return x + 1\n",
        "def f(x):\n    return x + 1\nf(torch.ones(2)), f(1.0)",
        "import disk\ndef f(x):\n    return x + 1\nf(torch.ones(2)), f(disk.read())",
        'from jaxtyping import Float\ndef f(x: Float[Tensor, "n"], y):\n    return x\n'
        "f(torch.ones(2), torch.ones(3))",
        "@torch.jit.ignore\ndef f(x):\n    return x\nf(torch.ones(2))",
    ],
)
def test_what_is_left_alone(code, tmp_path):
    finished = typedtensor(tmp_path, "annotate", "--write", ".", files={"a.py": START + code})
    assert (finished.status, finished.out) == (0, "")
    assert (tmp_path / "a.py").read_text() == START + code


def test_only_the_signature_and_the_import_change(tmp_path):
    old = (
        "# coding: latin-1\r\n'''Café.'''\r\nimport typedtensor as tt\r\n\r\n"
        "def f( x ,  # één\r\n\ty=1 ) :\r\n\treturn  x"
    )
    files = {
        "model.py": old.encode("latin-1"),
        "run.py": "import typedtensor as tt, model\nmodel.f(tt.ones(2))",
    }
    hint = 'Float[tt.Tensor, "batch"]'
    new = old.replace("( x ,", f"( x: {hint} ,").replace(") :", f") -> {hint} :")
    new = new.replace("as tt\r\n", "as tt\r\nfrom typedtensor import Float\r\n")
    assert "--write" in typedtensor(tmp_path, "annotate", "model.py", files=files).err
    assert (tmp_path / "model.py").read_bytes() == old.encode("latin-1")
    typedtensor(tmp_path, "annotate", "model.py", "--write")
    assert (tmp_path / "model.py").read_bytes() == new.encode("latin-1")


def test_the_diff_is_a_patch(tmp_path):
    files = {"a.py": f"\ufeff{START}def f(x):\n    return x\nf(torch.ones(2))"}
    diff = typedtensor(tmp_path, "annotate", "a.py", files=files).out
    subprocess.run(["git", "apply", "-p0"], input=diff.encode(), cwd=tmp_path, check=True)
    patched = (tmp_path / "a.py").read_bytes()
    typedtensor(tmp_path, "annotate", "a.py", "--write", files=files)
    assert (tmp_path / "a.py").read_bytes() == patched != files["a.py"].encode()


def test_a_file_that_cannot_be_annotated_is_named_and_the_rest_go_on(tmp_path):
    code = f"{START}def f(x):\n    return x\nf(torch.ones(2))\n"
    files = {"a.py": "def (", "b.py": code + "torch.jit.script(f)", "c.py": code}
    finished = typedtensor(tmp_path, "annotate", ".", "missing.py", files=files)
    assert finished.status == 2 and "+++ c.py" in finished.out and "b.py" not in finished.out
    assert all(word in finished.err for word in ("a.py: line 1", "TorchScript", "missing.py"))


def test_a_whole_model_still_runs_and_passes(tmp_path, monkeypatch):
    typedtensor(tmp_path, "annotate", "a.py", "--write", files={"a.py": CAPTIONER.read_text()})
    text = (tmp_path / "a.py").read_text()
    assert all('"]' in line for line in text.splitlines() if "def forward" in line)
    assert typedtensor(tmp_path, "check", "a.py").status == 0
    run_checked(tmp_path / "a.py", monkeypatch)
    assert typedtensor(tmp_path, "annotate", "a.py").out == ""
