"""What the tests of the product, convolution and attention kernels share."""

import os
import subprocess
import sys

import numpy as np
import pytest

import typedtensor as tt
from typedtensor import _native

each_other_isa = pytest.mark.parametrize("isa", _native.instruction_sets()[:-1])


def small_integers(random, shape, dtype="float32"):
    """They make every sum exact, so results must be equal and not just close."""
    values = random.integers(-2, 3, shape)
    if np.dtype(dtype).kind == "c":
        values = values + 1j * random.integers(-2, 3, shape)
    return values.astype(dtype)


def values_of(tensor):
    return tensor.detach().numpy()


def assert_threads_change_no_bit(random, function, shapes):
    operands = [tt.tensor(random.normal(size=shape)).float().requires_grad_() for shape in shapes]
    before, outcomes = tt.get_num_threads(), set()
    try:
        for threads in (1, 2, 3, 16):
            tt.set_num_threads(threads)
            result = function(*operands)
            gradients = tt.autograd.grad(result, operands, result.detach())
            outcomes.add(b"".join(values_of(x).tobytes() for x in (result, *gradients)))
    finally:
        tt.set_num_threads(before)
    assert len(outcomes) == 1


def rerun_under(isa, path):
    command = [sys.executable, "-m", "pytest", "-qx", path, "-k", "not instruction_sets"]
    environment = {**os.environ, "TYPEDTENSOR_ISA": isa}
    done = subprocess.run(command, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout[-3000:]
