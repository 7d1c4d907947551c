"""`Shape` and `Dim` at run time."""

from types import GenericAlias
from typing import Any

Shape = tuple


class Dim:
    """One dim of a `Shape`: `Dim[Literal["batch"], Literal[8]]`. Each part may be `Any`."""

    __module__ = "typedtensor"

    def __class_getitem__(cls, parts: Any) -> GenericAlias:
        return GenericAlias(cls, parts)
