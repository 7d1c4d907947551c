"""Aliases for annotations."""

from typedtensor import device

Number = int | float | bool
Device = device | str | int | None
