"""How the dispatcher calls a Python body. The parity tests cover what the bodies compute."""

import subprocess
import sys
import traceback

import pytest

import typedtensor as tt
from typedtensor._composites.linalg import solve


def run(script):
    done = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, text=True, timeout=60
    )
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout.strip()


def test_a_body_is_imported_on_its_first_call():
    script = """
import sys, typedtensor as tt
print(any("_composites" in name for name in sys.modules))
tt.hann_window(4)
print(*sorted(name for name in sys.modules if name.count(".") == 3 and "_composites" in name))
"""
    assert run(script) == "False\ntypedtensor._composites.creation.ranges"


def test_an_error_names_the_function_that_was_called_and_shows_the_body():
    with pytest.raises(ValueError, match=r"^cov\(\): the weights sum to zero$") as caught:
        tt.cov(tt.ones(2), fweights=tt.tensor([0, 0]))
    assert "cov" in [frame.name for frame in traceback.extract_tb(caught.tb)]
    with pytest.raises(tt.linalg.LinAlgError, match=r"^tensorinv\(\): [^(]*singular"):
        tt.linalg.tensorinv(tt.zeros(2, 2), 1)
    # Through a C++ composite, a body, and a further body.
    with pytest.raises(tt.DTypeError, match=r"^norm\(\): takes "):
        tt.linalg.norm(tt.eye(2).half(), 2)


@pytest.mark.parametrize("error", [KeyboardInterrupt(), TimeoutError("late"), ValueError(1, 2)])
def test_other_exceptions_pass_through_and_the_modes_are_restored(monkeypatch, error):
    def interrupted(*arguments):
        raise error

    monkeypatch.setattr(solve, "identity_like", interrupted)
    given = error.args
    with pytest.raises(type(error)) as caught:
        tt.cholesky_inverse(tt.eye(2))
    assert caught.value is error
    assert error.args == given
    with pytest.raises(tt.ShapeError):
        tt.ones(2, names=["a"]) + tt.ones(2, names=["b"])


@pytest.mark.parametrize("returned, problem", [(None, "returned NoneType"), (tt.ones(3), "rule")])
def test_a_wrong_result_is_caught(monkeypatch, returned, problem):
    monkeypatch.setattr(tt, "where", lambda *arguments: returned)
    with pytest.raises(RuntimeError, match=f"a bug in typedtensor: .*{problem}"):
        tt.logdet(tt.eye(2))


def test_a_subclass_cannot_change_what_a_body_computes():
    class Odd(tt.Tensor):
        def clone(self):
            return self * 0

    x = Odd(tt.eye(2)).requires_grad_()
    result = tt.matrix_power(x, 1)
    result.sum().backward()
    assert (result.tolist(), x.grad.tolist()) == ([[1, 0], [0, 1]], [[1, 1], [1, 1]])


def test_a_body_ignores_the_default_device():
    with tt.device("meta"):
        assert tt.hann_window(4).is_meta
        assert tt.hann_window(4, device="cpu").tolist() == [0, 0.5, 1, 0.5]


def test_autocast_does_not_reach_into_a_body():
    x = tt.arange(12.0).reshape(3, 4).sin()
    with tt.autocast("cpu", dtype=tt.bfloat16):
        inside = tt.corrcoef(x)
    assert inside.tolist() == tt.corrcoef(x).tolist()


def test_an_error_in_a_body_is_the_same_in_a_pytorch_program(tmp_path):
    script = """
import torch
try:
    torch.cov(torch.ones(2), fweights=torch.tensor([1, -1]))
except RuntimeError as error:
    print(error)
try:
    torch.linalg.matrix_norm(torch.eye(2).half(), "nuc")
except RuntimeError as error:
    print(str(error).partition(":")[0])
"""
    (tmp_path / "program.py").write_text(script)
    command = [sys.executable, "-m", "typedtensor", "run", tmp_path / "program.py"]
    assert subprocess.check_output(command, text=True).splitlines() == [
        "cov(): 'fweights' must hold values from 0 up, not -1",
        "matrix_norm()",
    ]


def test_python_exits_while_daemon_threads_are_in_a_body():
    script = """
import threading, time, typedtensor as tt
def work():
    while True:
        tt.matrix_exp(tt.ones(3, 3))
tt.matrix_exp(tt.ones(3, 3))
for _ in range(3):
    threading.Thread(target=work, daemon=True).start()
time.sleep(0.05)
print("done")
"""
    assert run(script) == "done"
