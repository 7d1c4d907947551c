"""PyTorch's cache of downloaded checkpoints. Running code from a repository is not supported."""

from __future__ import annotations

import hashlib
import importlib
import os
import re
import shutil
import tempfile
import urllib.request
from pathlib import Path
from typing import Any
from urllib.parse import urlparse as urlparse

from tqdm import tqdm as tqdm

HASH_REGEX = re.compile(r"-([a-f0-9]*)\.")
_folder: str | None = None


def _get_torch_home() -> str:
    cache = os.environ.get("XDG_CACHE_HOME", "~/.cache")
    return os.path.expanduser(os.environ.get("TORCH_HOME", os.path.join(cache, "torch")))


def get_dir() -> str:
    return _folder or os.path.join(_get_torch_home(), "hub")


def set_dir(d: str | os.PathLike[str]) -> None:
    global _folder
    _folder = os.path.expanduser(d)


def download_url_to_file(
    url: str, dst: str, hash_prefix: str | None = None, progress: bool = True
) -> None:
    """`dst` appears only once it is whole and its SHA-256 is right."""
    target = Path(dst).expanduser()
    with (
        urllib.request.urlopen(url) as source,
        tempfile.TemporaryDirectory(dir=target.parent) as tmp,
    ):
        size, draft = int(source.headers.get("Content-Length", 0)), Path(tmp, "download")
        with draft.open("w+b") as file:
            with tqdm.wrapattr(source, "read", total=size, disable=not progress) as counted:
                shutil.copyfileobj(counted, file)
            if file.tell() < size:
                raise OSError(f"{url} ended after {file.tell()} of its {size} bytes")
            file.seek(0)
            digest = hashlib.file_digest(file, "sha256").hexdigest()
        if not digest.startswith(hash_prefix or ""):
            raise RuntimeError(f"the SHA-256 of {url} is {digest}, not {hash_prefix}...")
        draft.replace(target)


def load_state_dict_from_url(
    url: str,
    model_dir: str | None = None,
    map_location: Any = None,
    progress: bool = True,
    check_hash: bool = False,
    file_name: str | None = None,
    weights_only: bool = False,
) -> Any:
    folder = Path(model_dir or Path(get_dir(), "checkpoints"))
    path = folder / (file_name or os.path.basename(urlparse(url).path))
    if not path.exists():
        folder.mkdir(parents=True, exist_ok=True)
        stated = HASH_REGEX.search(path.name) if check_hash else None
        download_url_to_file(url, str(path), stated[1] if stated else None, progress)
    # What comes from a URL is opened without running code, whatever `weights_only` says.
    return importlib.import_module("torch").load(path, map_location, weights_only=True)
