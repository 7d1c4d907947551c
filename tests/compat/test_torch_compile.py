"""`torch.compile` under `typedtensor run`, where weights may be changed in more ways."""

import subprocess
import sys

PROGRAM = """\
import torch
model = torch.nn.Linear(64, 64)
compiled, x = torch.compile(model, mode="reduce-overhead", fullgraph=True), torch.randn(32, 64)
assert compiled._orig_mod is model
changes = [
    lambda w: w.data.mul_(2),
    lambda w: torch._foreach_add_([w], 0.5),
    lambda w: w.requires_grad_(False).set_(torch.randn(64, 64)),
    lambda w: w.data.numpy().fill(0.25),
]
with torch.no_grad():
    for change in changes:
        before = [compiled(x) for _ in range(3)][-1]
        change(model.weight)
        assert not torch.allclose(before, model(x), atol=0.1)
        torch.testing.assert_close(compiled(x), model(x), atol=1e-4, rtol=1e-4)
"""


def test_torch_compile_sees_pytorchs_ways_of_changing_a_weight():
    subprocess.run([sys.executable, "-m", "typedtensor", "run", "-c", PROGRAM], check=True)
