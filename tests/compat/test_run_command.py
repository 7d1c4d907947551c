"""`typedtensor run` is `python`, with typedtensor for `import torch`."""

import subprocess
import sys
from pathlib import Path

import pytest

import typedtensor as tt
from command_line import typedtensor

WHERE = """\
import sys
import torch
print(sys.argv, sys.path[0], __name__, __file__, sys.modules["__main__"].torch is torch)
def fail():
    raise KeyError(torch.ones(2).sum().item())
sys.exit(3) if "exit" in sys.argv else fail()
"""

NO_GPU = """\
import torch
print(torch.version.cuda)
try:
    torch.ones(1).cuda()
except AssertionError:
    print("refused")
"""

WORKERS = """\
import importlib.metadata, importlib.util, multiprocessing, subprocess, sys
assert importlib.util.find_spec("torch") and "torch" not in sys.modules
import torch

def work(_):
    return sys.modules["typedtensor"].is_tensor(torch.LongTensor([1]))

if __name__ == "__main__":
    import joblib
    print(importlib.metadata.version("torch"), torch.__version__, torch.__version__ > "2.8")
    assert importlib.util.find_spec("torch").name == "torch"
    for method in ("fork", "spawn", "forkserver"):
        with multiprocessing.get_context(method).Pool(1) as pool:
            print(*pool.map(work, [0]), flush=True)
    print(*joblib.Parallel(2)([joblib.delayed(lambda: work(torch))()]), flush=True)
    subprocess.run([sys.executable, "-c", "import torch; print(torch.ones(1).names == (None,))"])
"""


def python(folder, *words):
    done = subprocess.run([sys.executable, *words], cwd=folder, capture_output=True, text=True)
    return done.returncode, done.stdout, done.stderr


@pytest.mark.parametrize(
    "words",
    [("sub/where.py", "--help", "-m"), ("sub/where.py", "exit"), ("-m", "sub.where", "a b")],
)
def test_it_is_as_under_python(tmp_path, words):
    (tmp_path / "sub").mkdir()
    (tmp_path / "sub/where.py").write_text(WHERE)
    found = python(tmp_path, "-m", "typedtensor", "run", *words)
    (tmp_path / "sub/where.py").write_text(WHERE.replace("torch", "typedtensor as torch", 1))
    assert found == python(tmp_path, *words)
    assert found[0] == (3 if "exit" in words else 1)


def test_workers_and_probes_find_it(tmp_path):
    (tmp_path / "workers.py").write_text(WORKERS)
    found = python(tmp_path, "-m", "typedtensor", "run", "workers.py")
    assert found == (0, "2.13.0 2.13.0 True\n" + "True\n" * 5, "")


@pytest.mark.parametrize("words", [(), ("-u",), ("-I", "script.py")])
def test_it_needs_a_program(tmp_path, words):
    finished = typedtensor(tmp_path, "run", *words)
    assert finished.status == 2
    assert "script.py | -m module" in finished.err


def test_what_is_unsupported_fails_only_when_it_is_used():
    found = python(Path(__file__).parent, "-m", "typedtensor", "run", "programs/unsupported.py")
    assert found == (0, "finished\n", "")


@pytest.mark.skipif(tt.cuda.is_available(), reason="needs a machine without a GPU")
def test_without_a_gpu_it_answers_as_a_cpu_build_of_pytorch(tmp_path):
    (tmp_path / "main.py").write_text(NO_GPU)
    assert python(tmp_path, "-m", "typedtensor", "run", "main.py") == (0, "None\nrefused\n", "")
