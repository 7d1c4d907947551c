"""`save` and `load`."""

from __future__ import annotations

import json
import os
from pathlib import Path
from typing import TYPE_CHECKING, Any

import ml_dtypes  # noqa: F401  (teaches NumPy bfloat16)
import safetensors

from typedtensor import _native
from typedtensor._construct import from_numpy
from typedtensor._errors import DTypeError
from typedtensor._files.drafts import replacing
from typedtensor._files.tree import Misfit, describe, rebuild
from typedtensor._native import Tensor

if TYPE_CHECKING:
    from typedtensor._native.tensor import DeviceLike

FORMAT_VERSION = 1
_METADATA_KEY = "typedtensor"
_READABLE = {"BOOL", "U8", "I8", "I16", "I32", "I64", "F16", "BF16", "F32", "F64", "C64"}
_PICKLE = "which is never opened since it can run code; convert it with safetensors.torch.save_file"
_SIGNATURES = {
    b"PK\x03\x04": f"a zip archive, as torch.save writes: a pickle, {_PICKLE}",
    **{bytes([0x80, protocol]): f"a pickle, {_PICKLE}" for protocol in range(2, 6)},
    b"\x93NUMPY": "a NumPy file; use tt.from_numpy(np.load(path))",
    b"\x89HDF": "an HDF5 file",
    b"GGUF": "a GGUF file",
    b"\x1f\x8b": "compressed with gzip; unpack it first",
    b"version https://git-lfs": "a Git LFS pointer; fetch the file itself with git lfs pull",
}


def save(obj: object, f: str | os.PathLike[str]) -> None:
    """Writes a tensor, or dicts, lists and tuples of tensors, numbers, strings and None.

    Dim names and `requires_grad` are kept. If saving fails, any old file stays whole.

    >>> tt.save({"weight": tt.ones(2, names=("feature",)), "epoch": 3}, "model.safetensors")
    >>> tt.load("model.safetensors")["weight"].names
    ('feature',)
    """
    target = Path(f).resolve()
    if target.exists() and not target.is_file():
        raise OSError(f"save(): {os.fspath(f)!r} exists, and is not a regular file")
    if not target.parent.is_dir():
        raise FileNotFoundError(f"save(): there is no folder {str(target.parent)!r}")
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
    metadata = {"format": "pt", _METADATA_KEY: contents}
    try:
        with replacing(target) as draft:
            safetensors.serialize_file(specs, draft, metadata)
    except safetensors.SafetensorError as error:
        raise OSError(f"save(): could not write {os.fspath(f)!r}: {error}") from None


def _why_unreadable(path: Path, complaint: Exception) -> str:
    size = path.stat().st_size
    with path.open("rb") as file:
        start = file.read(32)
        header_bytes = int.from_bytes(start[:8], "little")
        if start[8:9] != b"{":
            kinds = (kind for mark, kind in _SIGNATURES.items() if start.startswith(mark))
            short = "empty" if size == 0 else f"truncated: it has only {size} bytes"
            return next(kinds, short if size <= 8 else "not a safetensors file")
        if size < 8 + header_bytes:
            return f"truncated: it ends within its header, after {size} bytes"
        file.seek(8)
        try:
            entries = json.loads(file.read(min(header_bytes, 10**8))).values()
            whole = 8 + header_bytes + max(e.get("data_offsets", (0, 0))[1] for e in entries)
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
            whole = size
    return (
        f"truncated: it has {size} of its {whole} bytes"
        if size < whole
        else f"damaged: {complaint}"
    )


def _read(file: Any, key: str, device: DeviceLike | None) -> Tensor:
    stored = file.get_slice(key).get_dtype()
    if stored not in _READABLE:
        raise DTypeError(f"load(): {key!r} is {stored}, and there are no tensors of that dtype")
    tensor = from_numpy(file.get_tensor(key))
    _native.claim_memory(tensor)
    return tensor.to(device)


def load(
    f: str | os.PathLike[str], map_location: DeviceLike | None = None, *, weights_only: bool = True
) -> Any:
    """What `save` wrote, or any other safetensors file as a dict of tensors.

    They go to the CPU, or to `map_location`. No file can run code, whatever `weights_only` says.

    >>> tt.save(tt.tensor([1, 2]), "pair.safetensors")
    >>> tt.load("pair.safetensors").tolist()
    [1, 2]
    """
    path, name = Path(f), repr(os.fspath(f))
    if path.exists() and not path.is_file():
        raise OSError(f"load(): {name} is not a regular file")
    path.open("rb").close()  # for Python's own errors about a missing or forbidden file
    try:
        with safetensors.safe_open(path, "np", backend="pread") as file:
            contents = (file.metadata() or {}).get(_METADATA_KEY)
            tensors = {key: _read(file, key, map_location) for key in file.offset_keys()}
    except safetensors.SafetensorError as error:
        raise ValueError(f"load(): {name} is {_why_unreadable(path, error)}") from None
    if contents is None:
        return tensors
    try:
        described = json.loads(contents)
        if described["version"] <= FORMAT_VERSION:
            return rebuild(described["tree"], tensors)
    except Misfit as error:
        raise ValueError(
            f"load(): another program has changed {name}: {error}. To load it as a plain dict of"
            f" tensors, remove {_METADATA_KEY!r} from its metadata"
        ) from None
    except (ValueError, LookupError, TypeError, RecursionError) as error:
        raise ValueError(f"load(): {name} has damaged metadata: {error!r}") from None
    raise ValueError(
        f"load(): {name} has format version {described['version']}, and this typedtensor reads"
        f" up to {FORMAT_VERSION}; upgrade it"
    )
