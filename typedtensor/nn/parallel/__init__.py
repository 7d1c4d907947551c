"""Running one model on several ranks or GPUs, each with its own part of the batch."""

from importlib import import_module
from typing import TYPE_CHECKING

from typedtensor.nn.parallel.data_parallel import DataParallel as DataParallel
from typedtensor.nn.parallel.data_parallel import data_parallel as data_parallel

if TYPE_CHECKING:
    from typedtensor.nn.parallel import distributed as distributed
    from typedtensor.nn.parallel.distributed import (
        DistributedDataParallel as DistributedDataParallel,
    )
else:

    def __getattr__(name):
        # These load on first use, which keeps the import of `nn` quick.
        if name not in ("distributed", "DistributedDataParallel"):
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        module = import_module(f"{__name__}.distributed")
        return module if name == "distributed" else module.DistributedDataParallel
