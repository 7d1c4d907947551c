"""A PyTorch program on several ranks, however they are started, against PyTorch on one."""

import json
import runpy
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

HERE = Path(__file__).parent
RUN = [sys.executable, "-m", "typedtensor", "run"]
MPIEXEC = [Path(sys.executable).with_name("mpiexec"), "-n", "2", "-hosts", "localhost"]
LAUNCHERS = {"mpiexec": [*MPIEXEC, *RUN], "run": [*RUN, "--standalone", "--nproc_per_node=2"]}


def start(launcher, *arguments):
    command = [*launcher, HERE / "program.py", *arguments]
    options = {"capture_output": True, "text": True, "stdin": subprocess.DEVNULL}
    return subprocess.run(command, timeout=300, cwd=HERE, **options)


@pytest.mark.parametrize("way", [*LAUNCHERS, "spawn"])
def test_the_calls_work_and_the_ranks_train_as_one_process_does(way, tmp_path):
    finished = start(LAUNCHERS.get(way, RUN), "spawned" if way == "spawn" else "launched", tmp_path)
    assert finished.returncode == 0, finished.stderr
    first, *others = (json.loads(path.read_text()) for path in tmp_path.glob("*.json"))
    assert others and all(weights == first for weights in others)
    expected = runpy.run_path(str(HERE / "training.py"))["train"]()
    assert list(first) == list(expected)
    for name, values in expected.items():
        np.testing.assert_allclose(first[name], values, rtol=1e-9, err_msg=name)


@pytest.mark.parametrize("way", LAUNCHERS)
def test_a_rank_that_fails_ends_the_others(way):
    finished = start(LAUNCHERS[way], "failing")
    assert finished.returncode != 0 and "the second rank fails" in finished.stderr


def test_several_machines_need_mpiexec():
    finished = start([*RUN, "--nnodes", "2"], "failing")
    assert finished.returncode == 2 and "must be started by mpiexec" in finished.stderr
