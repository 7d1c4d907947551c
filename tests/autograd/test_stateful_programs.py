"""Random programs that change state leave the same values and gradients here as in PyTorch."""

import os

import numpy as np
import pytest
from stateful_programs import Run, generate

import typedtensor as tt

SEEDS = range(int(os.environ.get("TYPEDTENSOR_PROGRAMS", "60")))


def require_same_state(ours, theirs, program):
    for name in ours.keys() | theirs.keys():
        # A `grad` of zeros and none at all are the same gradient.
        got, wanted = ours.get(name, 0), theirs.get(name, 0)
        message = f"{name} after\n{program}"
        np.testing.assert_allclose(got, wanted, rtol=1e-5, atol=1e-6, err_msg=message)


@pytest.mark.filterwarnings("ignore:grad and param do not obey", "ignore:The .grad attribute")
def test_random_programs_match_pytorch(tmp_path):
    gradients_compared = 0
    for seed in SEEDS:
        run, program = Run(tt, tmp_path / "ours"), f"# seed {seed}"
        for statement, expected in generate(seed, tmp_path / "theirs"):
            program += f"\n{statement}"
            try:
                run.step(statement)
            except tt.GradientError as error:
                # PyTorch misses a write to a saved tensor through a deep copy's other view.
                if "changed in place" in str(error) and "deepcopy" in program:
                    break
                raise AssertionError(program) from error
            require_same_state(run.state(), expected, program)
        gradients_compared += sum(name.endswith(".grad") for name in expected)
    assert gradients_compared > len(SEEDS)
