"""Writes `typedtensor/compat/pytorch_names.txt`, from the installed PyTorch."""

import importlib
import pkgutil
import sys
import typing
import warnings
from collections import defaultdict
from pathlib import Path
from types import BuiltinFunctionType, FunctionType, ModuleType

TABLE = Path(__file__).parents[2] / "typedtensor/compat/pytorch_names.txt"

# Modules whose names are listed. A star takes in the public modules just below.
LISTED = """
    torch torch.accelerator torch.amp.* torch.autograd torch.autograd.anomaly_mode
    torch.autograd.function torch.autograd.functional torch.autograd.grad_mode
    torch.autograd.gradcheck torch.autograd.graph torch.autograd.profiler torch.autograd.variable
    torch.backends torch.compiler torch.cpu torch.cuda torch.cuda.amp.* torch.cuda.memory
    torch.cuda.random torch.distributed torch.distributed.distributed_c10d torch.distributions.*
    torch.fft torch.functional torch.jit torch.linalg torch.multiprocessing torch.nn
    torch.nn.attention torch.nn.functional torch.nn.init torch.nn.modules.* torch.nn.parallel.*
    torch.nn.parameter torch.nn.utils.* torch.optim.* torch.profiler torch.profiler.profiler
    torch.random torch.serialization torch.sparse torch.special torch.storage torch.testing
    torch.utils torch.utils.checkpoint torch.utils.data torch.utils.data.dataloader
    torch.utils.data.dataset torch.utils.data.distributed torch.utils.data.sampler
    torch.utils.data._utils torch.utils.data._utils.collate torch.utils.data._utils.worker
    torch.utils.dlpack torch._tensor
"""
# Whether these are there depends on Python's version, or on PyTorch being built for CUDA.
VARYING = ("TypeIs", "_cudart", "ProcessGroupNCCL")


def submodules(module):
    return [found.name for found in pkgutil.iter_modules(getattr(module, "__path__", []))]


def listed_modules():
    for pattern in LISTED.split():
        path = pattern.removesuffix(".*")
        yield path, importlib.import_module(path)
        for name in submodules(sys.modules[path]) if path != pattern else ():
            if not name.startswith("_"):
                yield f"{path}.{name}", importlib.import_module(f"{path}.{name}")


def is_pytorchs(name, value):
    """Not something that a module imported from elsewhere, such as `Optional`."""
    if isinstance(value, ModuleType) or name in (*typing.__all__, "annotations", *VARYING):
        return False
    is_definition = isinstance(value, type | FunctionType | BuiltinFunctionType)
    return not is_definition or (value.__module__ or "torch").startswith("torch")


def table():
    homes = defaultdict(list)
    for path, module in dict(listed_modules()).items():
        below = set(submodules(module))
        for name, value in vars(module).items():
            if isinstance(value, ModuleType) and value is sys.modules.get(f"{path}.{name}"):
                below.add(name)
            elif not name.startswith("__") and is_pytorchs(name, value):
                homes[name, id(value)].append(path)
        for name in below - {"__main__"}:
            homes[f"{name}/", path].append(path)
    for name in dir(sys.modules["torch"].Tensor):
        if not name.startswith("__"):
            homes[name, "Tensor"].append("Tensor")
    lines = defaultdict(list)
    for (name, _), paths in homes.items():
        lines[" ".join(sorted(paths))].append(name)
    return "".join(
        f"{paths}: {' '.join(sorted(names))}\n" for paths, names in sorted(lines.items())
    )


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    TABLE.write_text(table(), encoding="utf-8")
