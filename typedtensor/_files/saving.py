"""`save`."""

from __future__ import annotations

import json
import os
from typing import IO

import safetensors

from typedtensor._files.drafts import replacing, target_of
from typedtensor._files.safetensors_format import FORMAT_VERSION, METADATA_KEY
from typedtensor._files.tree import describe
from typedtensor._native import Tensor


def save(obj: object, f: str | os.PathLike[str] | IO[bytes]) -> None:
    """Writes a tensor, or dicts, lists and tuples of tensors, numbers, strings and None.

    Dim names and `requires_grad` are kept. If saving fails, any old file stays whole.

    >>> tt.save({"weight": tt.ones(2, names=("feature",)), "epoch": 3}, "model.safetensors")
    >>> tt.load("model.safetensors")["weight"].names
    ('feature',)
    """
    tensors: dict[str, Tensor] = {}
    contents = json.dumps({"version": FORMAT_VERSION, "tree": describe(obj, tensors)})
    specs = {
        key: safetensors.TensorSpec(
            dtype=tensor.dtype.__name__,
            shape=tensor.shape,
            data_ptr=tensor.data_ptr(),
            data_len=tensor.numel() * tensor.element_size(),
        )
        for key, tensor in tensors.items()
    }
    # Hugging Face's readers refuse metadata that does not name a framework's layout.
    metadata = {"format": "pt", METADATA_KEY: contents}
    if hasattr(f, "write"):
        f.write(safetensors.serialize(specs, metadata))
        return
    try:
        with replacing(target_of(f)) as draft:
            safetensors.serialize_file(specs, draft, metadata)
    except safetensors.SafetensorError as error:
        raise OSError(f"save(): could not write {os.fspath(f)!r}: {error}") from None
