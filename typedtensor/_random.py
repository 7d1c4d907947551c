"""Random streams: their seeds and their state."""

from __future__ import annotations

import operator
import os
from typing import TYPE_CHECKING, Any, Self, SupportsIndex

from typedtensor import _native, _properties
from typedtensor._native import Tensor, functions

if TYPE_CHECKING:
    from typedtensor._native.tensor import DeviceLike

__all__ = [
    "Generator",
    "default_generator",
    "get_rng_state",
    "initial_seed",
    "manual_seed",
    "seed",
    "set_rng_state",
]

_STATE_BYTES = 16


class Generator(_native.Generator):
    """A random stream, for a sampler's `generator=`. It starts from seed 0.

    One generator serves every device with the same values, so `device` is only recorded.

    >>> first, second = (tt.Generator().manual_seed(7) for _ in range(2))
    >>> tt.rand(2, generator=first).tolist() == tt.rand(2, generator=second).tolist()
    True
    """

    _chance_seed: int | None = None
    """The seed that the default generator drew for itself, until the user gives it one."""

    def __init__(self, device: DeviceLike = "cpu") -> None:
        self.device = _properties.DEVICES[_properties.device_number(device)]

    def manual_seed(self, seed: SupportsIndex) -> Self:
        """Restarts the stream from a seed of up to 64 bits, and returns the generator."""
        number = operator.index(seed)
        if not -(2**63) <= number < 2**64:
            raise ValueError("manual_seed(): a seed must lie from -2**63 to 2**64 - 1")
        self._seed, self._counter, self._chance_seed = number, 0, None
        return self

    def seed(self) -> int:
        """Restarts the stream from an unpredictable seed, and returns that."""
        return self.manual_seed(int.from_bytes(os.urandom(8))).initial_seed()

    def initial_seed(self) -> int:
        """The seed that the stream started from."""
        return self._seed

    def get_state(self) -> Tensor:
        """The seed and the position in the stream, as 16 bytes."""
        state = (self._counter << 64 | self._seed).to_bytes(_STATE_BYTES, "little")
        return functions.clone(_native.import_buffer(state, _properties.uint8))

    def set_state(self, new_state: Tensor) -> Self:
        """Goes back to where `get_state` was called, and returns the generator."""
        if not (
            isinstance(new_state, Tensor)
            and new_state.dtype is _properties.uint8
            and new_state.shape == (_STATE_BYTES,)
        ):
            raise TypeError("set_state(): takes what get_state gives: a tensor of 16 uint8")
        self._counter, self._seed = divmod(int.from_bytes(new_state.tolist(), "little"), 2**64)
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (str(self.device),), (self._seed, self._counter)

    def __setstate__(self, state: tuple[int, int]) -> None:
        self._seed, self._counter = state


default_generator = Generator()._follow_default()
default_generator._chance_seed = default_generator.initial_seed()


def _reseed_unless_seeded() -> None:
    """Forked workers would all draw the same numbers. Restoring its state is not seeding it."""
    if default_generator.initial_seed() == default_generator._chance_seed:
        default_generator._chance_seed = default_generator.seed()


os.register_at_fork(after_in_child=_reseed_unless_seeded)


def manual_seed(seed: SupportsIndex) -> Generator:
    """Seeds the default generator, for every device, and returns it.

    >>> tt.manual_seed(7).initial_seed()
    7
    """
    return default_generator.manual_seed(seed)


def seed() -> int:
    """Seeds the default generator unpredictably, and returns the seed.

    >>> tt.seed() == tt.initial_seed()
    True
    """
    return default_generator.seed()


def initial_seed() -> int:
    """The seed of the default generator.

    >>> _ = tt.manual_seed(7)
    >>> tt.initial_seed()
    7
    """
    return default_generator.initial_seed()


def get_rng_state() -> Tensor:
    """The state of the default generator.

    >>> tt.get_rng_state().dtype
    typedtensor.uint8
    """
    return default_generator.get_state()


def set_rng_state(new_state: Tensor) -> None:
    """Takes the default generator back to a state that `get_rng_state` gave.

    >>> state, first = tt.get_rng_state(), tt.rand(()).item()
    >>> tt.set_rng_state(state)
    >>> tt.rand(()).item() == first
    True
    """
    default_generator.set_state(new_state)
