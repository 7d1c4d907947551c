"""More of `torch.distributed`."""

from __future__ import annotations

import enum
import os
from importlib.util import find_spec
from typing import Any

import typedtensor as tt
from typedtensor import distributed
from typedtensor.distributed._environment import RUN_ID

# PyTorch programs expect an error until they have called `init_process_group`.
distributed.GroupMember._needs_init = True

DistBackendError = DistNetworkError = DistStoreError = distributed.DistError
reduce_op = distributed.ReduceOp
reduce_op.RedOpType = reduce_op  # type: ignore[attr-defined]
all_gather_single = distributed.all_gather_into_tensor
reduce_scatter_single = distributed.reduce_scatter_tensor


class Backend(enum.StrEnum):
    GLOO = "gloo"
    MPI = "mpi"
    NCCL = "nccl"


def is_gloo_available() -> bool:
    return True


def is_mpi_available() -> bool:
    return find_spec("mpi4py") is not None


def is_nccl_available() -> bool:
    return tt.cuda.is_available()


def is_ucc_available() -> bool:
    return False


is_xccl_available = is_ucc_available


def is_backend_available(backend: str) -> bool:
    tests = {"gloo": is_gloo_available, "mpi": is_mpi_available, "nccl": is_nccl_available}
    return backend.lower() in tests and tests[backend.lower()]()


def get_default_backend_for_device(device: Any) -> str:
    return "nccl" if str(device).startswith("cuda") else "gloo"


def is_torchelastic_launched() -> bool:
    return RUN_ID in os.environ


def get_node_local_rank(fallback_rank: int | None = None) -> int:
    if (rank := os.environ.get("LOCAL_RANK", fallback_rank)) is None:
        raise RuntimeError("get_node_local_rank(): LOCAL_RANK is not set, and there is no fallback")
    return int(rank)
