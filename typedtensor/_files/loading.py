"""`load`: opens a file, and tells its format from its first bytes."""

from __future__ import annotations

import io
import os
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any, TypeAlias

from typedtensor._files import safetensors_format, shards
from typedtensor._files.pytorch import archives
from typedtensor._files.pytorch.options import Options
from typedtensor._files.source import Source, Unreadable
from typedtensor._native import Tensor, functions

if TYPE_CHECKING:
    from typedtensor._native.tensor import DeviceLike

File: TypeAlias = str | os.PathLike[str] | IO[bytes]
MapLocation: TypeAlias = (
    "DeviceLike | Mapping[str, DeviceLike] | Callable[[Tensor, str], Tensor | None] | None"
)

_OTHER_KINDS = {
    b"\x93NUMPY": "a NumPy file; use tt.from_numpy(np.load(path))",
    b"\x89HDF": "an HDF5 file",
    b"GGUF": "a GGUF file",
    b"\x1f\x8b": "compressed with gzip; unpack it first",
    b"version https://git-lfs": "a Git LFS pointer; fetch the file itself with git lfs pull",
}


def placer(
    map_location: MapLocation, default: Callable[[str], str]
) -> Callable[[Tensor, str], Tensor]:
    """Gives the function that moves memory from the CPU, given where it was when it was saved."""
    choice: Any = map_location
    is_function = callable(map_location) and not isinstance(map_location, type)
    if not (is_function or isinstance(map_location, Mapping)):
        functions.empty(0, device=choice)  # a wrong device is refused before any reading

    def place(memory: Tensor, saved_on: str) -> Tensor:
        if is_function and (moved := choice(memory, saved_on)) is not None:
            if not isinstance(moved, Tensor) or moved.shape != memory.shape:
                raise TypeError("load(): 'map_location' must return the tensor, moved, or None")
            return moved
        device = choice.get(saved_on) if isinstance(choice, Mapping) else choice
        return memory.to(default(saved_on) if is_function or device is None else device)

    return place


def _read(source: Source, options: Options) -> Any:
    start = source.read(min(source.size, 512))
    source.seek(0)
    if start.startswith(b"PK\x03\x04") and start[8:9] != b"{":
        return archives.read_zip(source, options)
    if start[8:9] == b"{":
        return safetensors_format.read(source, options.place)
    if archives.is_legacy(start):
        return archives.read_legacy(source, options)
    if source.size <= 8:
        raise Unreadable(f"is truncated: it has only {source.size} bytes" if start else "is empty")
    if start[0] == 0x80 and start[1] in range(2, 6):
        raise Unreadable("is a pickle, but not one that torch.save wrote")
    if start[257:262] == b"ustar":
        raise Unreadable("is a tar archive; unpack it, or if PyTorch 0.1 wrote it, save it again")
    kinds = (kind for mark, kind in _OTHER_KINDS.items() if start.startswith(mark))
    raise Unreadable(f"is {next(kinds, 'not a safetensors file, nor one that torch.save wrote')}")


def _read_path(path: Path, options: Options, may_be_index: bool) -> Any:
    if path.exists() and not path.is_file():
        raise OSError(f"load(): {str(path)!r} is not a regular file")
    with path.open("rb") as file:
        source = Source(file)
        try:
            if may_be_index and path.suffix == ".json" and _is_text(source):
                return shards.read(
                    source, lambda name: _read_path(path.parent / name, options, False)
                )
            return _read(source, options)
        except Unreadable as error:
            raise ValueError(f"load(): {str(path)!r} {error}") from None


def _is_text(source: Source) -> bool:
    """Each binary format has a zero among its first bytes."""
    start = source.read(min(source.size, 32))
    source.seek(0)
    return b"\0" not in start and not start.startswith((b"\x80", *_OTHER_KINDS))


def load_with(f: File, options: Options) -> Any:
    if isinstance(f, str | os.PathLike):
        path = Path(f)
        return _read_path(shards.weights_in(path) if path.is_dir() else path, options, True)
    if isinstance(f, io.TextIOBase) or not hasattr(f, "read"):
        raise TypeError(f"load(): takes a path or a file opened with 'rb', not {type(f).__name__}")
    try:
        return _read(Source(f), options)
    except Unreadable as error:
        name = getattr(f, "name", None)
        shown = repr(name) if isinstance(name, str) else "the file"
        raise ValueError(f"load(): {shown} {error}") from None


def load(f: File, map_location: MapLocation = None, *, weights_only: bool = True) -> Any:
    """What `save` or `torch.save` wrote, or any other safetensors file as a dict of tensors.

    It also takes a sharded model's index or folder. The tensors go to the CPU, or to
    `map_location`. No file can run code, whatever `weights_only` says.

    >>> tt.save(tt.tensor([1, 2]), "pair.safetensors")
    >>> tt.load("pair.safetensors").tolist()
    [1, 2]
    """
    return load_with(f, Options(placer(map_location, lambda saved_on: "cpu")))
