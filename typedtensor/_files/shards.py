"""Models that are split over several files, with an index as Hugging Face writes it."""

from __future__ import annotations

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

from typedtensor._files.source import Source, Unreadable

# The first of these that a folder has is loaded.
_PATTERNS = (
    "model.safetensors.index.json",
    "model.safetensors",
    "*.safetensors.index.json",
    "*.safetensors",
    "*.bin.index.json",
    "pytorch_model.bin",
)


def weights_in(folder: Path) -> Path:
    """The index, or the one file of weights, in a model's folder."""
    for pattern in _PATTERNS:
        found = sorted(path for path in folder.glob(pattern) if not path.name.startswith("."))
        if len(found) > 1:
            names = ", ".join(path.name for path in found[:3]) + ", ..." * (len(found) > 3)
            raise IsADirectoryError(f"load(): {str(folder)!r} holds {names}; give the one to load")
        if found:
            return found[0]
    raise IsADirectoryError(
        f"load(): {str(folder)!r} is a folder with no index, safetensors file or pytorch_model.bin"
    )


def _shard_of_each_key(source: Source) -> dict[str, str]:
    try:
        shards: dict[str, str] = dict(json.loads(source.read(source.size))["weight_map"].items())
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        raise Unreadable("is not an index of shards, which is JSON with a 'weight_map'") from None
    for name in shards.values():
        # Links are followed, since Hugging Face's cache is made of them.
        if not isinstance(name, str) or name in ("", ".", "..") or {"/", "\0"} & set(name):
            raise Unreadable(f"names the shard {name!r}, which is not a file in its own folder")
    return shards


def read(source: Source, load_shard: Callable[[str], Any]) -> dict[str, Any]:
    """One dict of all the shards' tensors, in the index's order."""
    index = _shard_of_each_key(source)
    shards = {name: load_shard(name) for name in dict.fromkeys(index.values())}
    for key, name in index.items():
        if not isinstance(shards[name], dict) or key not in shards[name]:
            raise Unreadable(f"says that {key!r} is in {name!r}, but it is not")
    merged = {key: shards[name][key] for key, name in index.items()}
    for shard in shards.values():
        for key, tensor in shard.items():
            merged.setdefault(key, tensor)
    return merged
