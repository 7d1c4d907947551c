"""More of `torch.multiprocessing`."""

from __future__ import annotations

from typedtensor.multiprocessing import ProcessContext

SpawnContext = ProcessContext
_strategy = "file_descriptor"


def get_all_sharing_strategies() -> set[str]:
    return {"file_descriptor", "file_system"}


def get_sharing_strategy() -> str:
    return _strategy


def set_sharing_strategy(new_strategy: str) -> None:
    """Programs set it so that a loader's batches do not use up descriptors, which ours never do."""
    global _strategy
    if new_strategy not in get_all_sharing_strategies():
        raise ValueError(f"set_sharing_strategy(): there is no strategy {new_strategy!r}")
    _strategy = new_strategy
