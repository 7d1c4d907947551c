"""Reads safetensors files.

The `safetensors` package writes them for us. It cannot read for us, since it takes only paths, and
gives NumPy no float8.
"""

from __future__ import annotations

import json
import math
from collections.abc import Callable
from typing import Any, NamedTuple

from typedtensor._errors import DTypeError
from typedtensor._files.elements import ITEM_SIZES, elements
from typedtensor._files.source import Source, Unreadable
from typedtensor._files.tree import Misfit, rebuild
from typedtensor._native import Tensor

FORMAT_VERSION = 1
METADATA_KEY = "typedtensor"
_MOST_HEADER_BYTES = 10**8
_DTYPES = {
    "BOOL": "bool",
    **{f"U{bits}": f"uint{bits}" for bits in (8, 16, 32, 64)},
    **{f"I{bits}": f"int{bits}" for bits in (8, 16, 32, 64)},
    **{f"F{bits}": f"float{bits}" for bits in (16, 32, 64)},
    "BF16": "bfloat16",
    "C64": "complex64",
    "F8_E4M3": "float8_e4m3fn",
    "F8_E4M3FNUZ": "float8_e4m3fnuz",
    "F8_E5M2": "float8_e5m2",
    "F8_E5M2FNUZ": "float8_e5m2fnuz",
    "F8_E8M0": "float8_e8m0fnu",
}


class _Entry(NamedTuple):
    start: int
    end: int
    key: str
    dtype: str
    shape: list[int]


def _entry(key: str, fields: Any) -> _Entry:
    (start, end), shape, stored = fields["data_offsets"], fields["shape"], fields["dtype"]
    if not isinstance(shape, list) or len(shape) > 64:
        raise ValueError(f"the shape of {key!r} is not a list of up to 64 sizes")
    if not all(type(size) is int and 0 <= size < 2**63 for size in (start, end, *shape)):
        raise ValueError(f"{key!r} has a size or an offset that is not a count")
    if stored not in _DTYPES:
        raise DTypeError(f"load(): {key!r} is {stored}, and there are no tensors of that dtype")
    if end - start != math.prod(shape) * ITEM_SIZES[_DTYPES[stored]]:
        raise ValueError(f"{key!r} has {end - start} bytes, which does not fit its shape and dtype")
    return _Entry(start, end, key, _DTYPES[stored], shape)


def _header(source: Source) -> tuple[list[_Entry], Any]:
    """The entries in the order of their data, which must fill the rest of the file."""
    length = int.from_bytes(source.read(8), "little")
    if source.size < 8 + length:
        raise Unreadable(f"is truncated: it ends within its header, after {source.size} bytes")
    if length > _MOST_HEADER_BYTES:
        raise Unreadable(f"is damaged: its header has {length} bytes")
    try:
        header = json.loads(source.read(length))
        contents = (header.pop("__metadata__", None) or {}).get(METADATA_KEY)
        entries = sorted(_entry(key, fields) for key, fields in header.items())
    except DTypeError:
        raise
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
        raise Unreadable(f"is damaged: {error}") from None
    ends = [0, *(entry.end for entry in entries)]
    if [entry.start for entry in entries] != ends[:-1]:
        raise Unreadable("is damaged: its tensors overlap or leave gaps")
    if (whole := 8 + length + ends[-1]) > source.size:
        raise Unreadable(f"is truncated: it has {source.size} of its {whole} bytes")
    if whole < source.size:
        raise Unreadable(f"is damaged: {source.size - whole} bytes follow its last tensor")
    return entries, contents


def read(source: Source, place: Callable[[Tensor, str], Tensor]) -> Any:
    """What `save` wrote, or any other file as a dict of tensors."""
    entries, contents = _header(source)
    tensors = {}
    for start, end, key, dtype, shape in entries:
        vector = elements(source.read_memory(end - start), dtype, repr(key))
        try:
            shaped = vector.view(shape).detach()
        except (TypeError, ValueError, OverflowError) as error:  # an empty shape with huge sizes
            raise Unreadable(f"is damaged: {error}") from None
        tensors[key] = place(shaped, "cpu")
    if contents is None:
        return tensors
    try:
        described = json.loads(contents)
        if described["version"] <= FORMAT_VERSION:
            return rebuild(described["tree"], tensors)
    except Misfit as error:
        raise Unreadable(
            f"does not fit its metadata, since another program has changed it: {error}. To load it"
            f" as a plain dict of tensors, remove {METADATA_KEY!r} from its metadata"
        ) from None
    except (ValueError, LookupError, TypeError, RecursionError) as error:
        raise Unreadable(f"has damaged metadata: {error!r}") from None
    raise Unreadable(
        f"has format version {described['version']}, and this typedtensor reads up to"
        f" {FORMAT_VERSION}; upgrade it"
    )
