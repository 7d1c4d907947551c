"""What a launcher has told this process through its environment."""

from __future__ import annotations

import os

# Each of torchrun's variables, as MPICH, Open MPI and other launchers of MPI programs spell it.
_MPI_SPELLINGS = {
    "RANK": ("PMI_RANK", "OMPI_COMM_WORLD_RANK", "PMIX_RANK"),
    "WORLD_SIZE": ("PMI_SIZE", "OMPI_COMM_WORLD_SIZE"),
    "LOCAL_RANK": ("MPI_LOCALRANKID", "OMPI_COMM_WORLD_LOCAL_RANK"),
    "LOCAL_WORLD_SIZE": ("MPI_LOCALNRANKS", "OMPI_COMM_WORLD_LOCAL_SIZE"),
}
RUN_ID = "TORCHELASTIC_RUN_ID"


def from_mpiexec() -> dict[str, str]:
    """The variables that torchrun would have set. It is empty unless MPI started the process."""
    return {
        name: os.environ[spelling]
        for name, spellings in _MPI_SPELLINGS.items()
        for spelling in spellings
        if spelling in os.environ
    }
