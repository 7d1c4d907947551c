"""Runs PyTorch programs: under `typedtensor run`, `import torch` gives typedtensor.

The command puts `startup/` on `PYTHONPATH` and starts Python. That folder has a package `torch`,
which calls `install`, and its metadata, as an `.egg-info` since a wheel leaves out any
`.dist-info` but its own. Child processes inherit the variable.

Each module `torch.a.b` is a facade (`facades.py`), which takes a name from the first of these:

1. `typedtensor/compat/torch/a/b.py`. So to add a PyTorch-only spelling, or to give a name other
   behaviour under `run`, define it in the file at PyTorch's path. There is nothing to register.
2. `typedtensor.a.b`.
3. Another path at which PyTorch has the same object, as `nn.Linear` for `nn.modules.linear.Linear`.
   `pytorch_names.txt` lists those paths.
4. If PyTorch has the name, a placeholder that raises when it is used (`unsupported.py`).

Files under `torch/` import from `typedtensor`, never from `torch`. `adapt/` changes typedtensor's
own classes for the process: it adds methods to `Tensor`, and relaxes our stricter rules.
"""

from types import ModuleType

PYTORCH_VERSION = "2.13.0"


def install() -> ModuleType:
    """Makes this process behave as PyTorch programs expect, and returns the module `torch`."""
    from typedtensor.compat import adapt, facades

    adapt.apply()
    return facades.install()
