"""Finds NVIDIA's libraries, and keeps compiled kernels on disk. The native module calls both."""

import contextlib
import hashlib
import os
import re
import tempfile
from functools import cache
from pathlib import Path

from typedtensor._errors import DeviceError
from typedtensor._extras import how_to_install
from typedtensor._native import cuda

# Without contraction a formula rounds as it does on the CPU.
OPTIONS = (
    "--std=c++20",
    "--fmad=false",
    "--device-as-default-execution-space",
    "--minimal",
    "-DTT_PROGRAM",
)
DIGEST_BYTES = hashlib.sha256().digest_size
ADVICE = how_to_install("cuda")


def library_path(name: str) -> bytes:
    if name == "cuda":
        return b"libcuda.so.1"
    try:
        from cuda import pathfinder
    except ImportError:
        raise DeviceError(f"CUDA needs the package cuda-pathfinder; {ADVICE}") from None
    try:
        return os.fsencode(pathfinder.load_nvidia_dynamic_lib(name).abs_path or "")
    except pathfinder.DynamicLibNotFoundError:
        raise DeviceError(f"CUDA needs NVIDIA's library {name}; {ADVICE}") from None


@cache
def _headers() -> dict[str, str]:
    return cuda.headers()


def included(source: str) -> set[str]:
    """The embedded headers that a source reads, directly or not."""
    direct = set(re.findall(r'^#include "(.+)"', source, re.MULTILINE)) & _headers().keys()
    return direct.union(*map(_included_by, direct))


@cache
def _included_by(path: str) -> set[str]:
    return included(_headers()[path])


def fingerprint(program: str, *settings: object) -> str:
    texts = [_headers()[path] for path in sorted(included(program))]
    return hashlib.sha256(repr((program, texts, settings)).encode()).hexdigest()


def cache_folder() -> Path:
    caches = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")
    return Path(os.environ.get("TYPEDTENSOR_CACHE") or Path(caches, "typedtensor"), "cuda")


def options_for(capability: int) -> list[str]:
    """For a card that NVRTC does not know, they ask for PTX, which the driver compiles."""
    known = max(each for each in cuda.compiler_targets() if each <= capability)
    return [*OPTIONS, f"--gpu-architecture={'sm' if known == capability else 'compute'}_{known}"]


def image_of(program: str, capability: int) -> bytes:
    """The cubin or PTX. A cache that is damaged or cannot be written costs only time."""
    options = options_for(capability)
    path = cache_folder() / fingerprint(program, options, cuda.compiler_version())
    with contextlib.suppress(OSError):
        stored = path.read_bytes()
        if hashlib.sha256(stored[DIGEST_BYTES:]).digest() == stored[:DIGEST_BYTES]:
            return stored[DIGEST_BYTES:]
    image = cuda.compile(program, options)
    with contextlib.suppress(OSError):
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with tempfile.NamedTemporaryFile(dir=path.parent, delete=False) as draft:
            draft.write(hashlib.sha256(image).digest() + image)
        os.replace(draft.name, path)
    return image
