"""`torch.save` and `torch.load`, in PyTorch's own file format."""

from __future__ import annotations

import contextlib
import functools
import os
import pickle
from collections.abc import Iterable, Iterator
from typing import IO, Any

from typedtensor import cuda
from typedtensor._files.drafts import replacing, target_of
from typedtensor._files.loading import File, MapLocation, load_with, placer
from typedtensor._files.pytorch import archives
from typedtensor._files.pytorch.options import Options
from typedtensor._files.pytorch.tensors import ALLOWED
from typedtensor._files.source import Source, Unreadable
from typedtensor.compat.checkpoints import trust
from typedtensor.compat.checkpoints.writing import Checkpoint
from typedtensor.compat.size import Size

DEFAULT_PROTOCOL = 2
_safe_globals: list[Any] = []
_VOUCH = "If you trust the file, import it and list it in torch.serialization.safe_globals"


class LoadError(pickle.UnpicklingError, RuntimeError, ValueError):
    """PyTorch raises one of the first two for a file that it refuses or that is damaged."""


class SourceChangeWarning(Warning):
    """Programs silence it. We never compare a class's source code, and so never give it."""


def _require_pickle(function: str, module: object) -> None:
    if module not in (None, pickle):
        raise NotImplementedError(f"torch.{function}(): only pickle is supported as pickle_module")


def save(
    obj: object,
    f: File,
    pickle_module: Any = pickle,
    pickle_protocol: int = DEFAULT_PROTOCOL,
    _use_new_zipfile_serialization: bool = True,
) -> None:
    """Writes a file that PyTorch opens. If saving to a path fails, any old file stays whole."""
    _require_pickle("save", pickle_module)
    if pickle_protocol in (0, 1):
        raise ValueError("torch.save(): 'pickle_protocol' must be 2 or more")
    checkpoint = Checkpoint(obj, pickle_protocol, not _use_new_zipfile_serialization)
    if not isinstance(f, str | os.PathLike):
        checkpoint.write(f)
    elif os.path.exists(f) and not (os.path.isfile(f) or os.path.isdir(f)):  # such as a pipe
        with open(f, "wb") as stream:
            checkpoint.write(stream)
    else:
        with replacing(target_of(f)) as draft, draft.open("wb") as file:
            checkpoint.write(file)


def _where_it_was(saved_on: str) -> str:
    """The device that a tensor was saved from if this machine has it, and otherwise the CPU."""
    kind, _, index = saved_on.partition(":")
    return saved_on if kind == "cuda" and int(index or 0) < cuda.device_count() else "cpu"


def load(
    f: File,
    map_location: MapLocation = None,
    pickle_module: Any = None,
    *,
    weights_only: bool | None = None,
    mmap: bool | None = None,
    encoding: str = "utf-8",
) -> Any:
    """As `tt.load`. With `weights_only=False` it also takes whole models; see docs/files.md."""
    _require_pickle("load", pickle_module)
    if mmap and not isinstance(f, str | os.PathLike):
        raise ValueError("torch.load(): 'mmap' needs a path, not an open file")
    takes_models = pickle_module is not None if weights_only is None else not weights_only
    options = Options(
        placer(map_location, _where_it_was),
        functools.partial(trust.admit, tuple(_safe_globals), takes_models),
        _VOUCH if takes_models else f"{_VOUCH}, or for a whole model pass weights_only=False",
        bool(mmap),
        encoding,
        Size,
    )
    try:
        return load_with(f, options)
    except ValueError as error:
        raise LoadError(*error.args) from error.__cause__


def add_safe_globals(safe_globals: Iterable[Any]) -> None:
    """Lets files call these classes and functions, with any arguments."""
    _safe_globals.extend(entry for entry in safe_globals if entry not in _safe_globals)


def get_safe_globals() -> list[Any]:
    return list(_safe_globals)


def clear_safe_globals() -> None:
    _safe_globals.clear()


class safe_globals(contextlib.ContextDecorator):
    """`add_safe_globals`, for the length of a `with` block."""

    def __init__(self, safe_globals: Iterable[Any]) -> None:
        self.safe_globals = list(safe_globals)

    def __enter__(self) -> None:
        self._added = [entry for entry in self.safe_globals if entry not in _safe_globals]
        add_safe_globals(self._added)

    def __exit__(self, *exception: object) -> None:
        _safe_globals[:] = [entry for entry in _safe_globals if entry not in self._added]


@contextlib.contextmanager
def _opened(f: File) -> Iterator[IO[bytes]]:
    if isinstance(f, str | os.PathLike):
        with open(f, "rb") as file:
            yield file
    else:
        yield f


def get_unsafe_globals_in_checkpoint(f: File) -> list[str]:
    """The names in a file that `load` would refuse."""
    try:
        with _opened(f) as file:
            found = archives.names_in(Source(file), Options(placer(None, _where_it_was)))
    except Unreadable as error:
        raise LoadError(f"the checkpoint {error}") from None
    return [
        full
        for full, name in found.items()
        if full not in ALLOWED and not trust.admit(_safe_globals, False, *name)
    ]
