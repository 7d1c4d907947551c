"""The rest of `torch.random` is at the top level too."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator

import typedtensor as tt


@contextlib.contextmanager
def fork_rng(devices: object = None, enabled: bool = True, **options: object) -> Iterator[None]:
    """Restores the generator afterwards. One generator serves every device."""
    state = tt.get_rng_state()
    try:
        yield
    finally:
        if enabled:
            tt.set_rng_state(state)
