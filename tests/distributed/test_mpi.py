import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import torch


def test_two_ranks_agree_or_all_raise_and_train_as_one_process_does():
    launcher = [Path(sys.executable).with_name("mpiexec"), "-n", "2", "-hosts", "localhost"]
    program = [sys.executable, "-m", "mpi4py", Path(__file__).with_name("ranks.py")]
    printed = subprocess.check_output(
        [*launcher, *program], cwd=Path(__file__).parent, stdin=subprocess.DEVNULL, timeout=120
    )

    random = np.random.default_rng(0)
    inputs, targets = (torch.tensor(random.random(shape)) for shape in ((16, 3), (16, 2)))
    w = torch.tensor(random.random((3, 2)), requires_grad=True)
    optimiser = torch.optim.SGD([w], lr=0.1, momentum=0.9)
    for _ in range(20):
        optimiser.zero_grad()
        ((inputs @ w).tanh() - targets).square().mean().backward()
        optimiser.step()
    np.testing.assert_allclose(json.loads(printed), w.detach().numpy(), rtol=1e-12)
