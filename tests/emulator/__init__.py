"""Runs the CUDA back end on the host: its very kernels, built by the host's C++ compiler.

It checks indexing, launch arithmetic and barriers. It cannot show a race, or speed.
"""

import ctypes
import functools
import os
import subprocess
import threading
from pathlib import Path

from declarations import ROOT
from typedtensor.cuda import _toolkit

SOURCES = sorted(Path(__file__).parent.glob("*.cpp"))
COMPILER = [
    os.environ.get("CXX", "c++"),
    *("-std=c++20", "-shared", "-fPIC", "-pipe", "-w", "-ffp-contract=off"),
    *("-U_FORTIFY_SOURCE", "-fcf-protection=none", "-DTT_PROGRAM", f"-I{ROOT / 'native'}"),
]
# A GPU stops at a misaligned access, which the host would forgive, and NVRTC assumes that signed
# integers never overflow.
STRICT = ["-fsanitize=alignment,signed-integer-overflow", "-fsanitize-undefined-trap-on-error"]


class State(ctypes.Structure):
    """What the driver has been asked to do, and which cards it reports."""

    _fields_ = (
        *((name, ctypes.c_int64) for name in "waits launches finished events stream_waits".split()),
        *((name, ctypes.c_int64) for name in ("narrow_products", "wide_products")),
        *((name, ctypes.c_int64 * 2) for name in ("capabilities", "has_pools")),
    )


def driver():
    return ctypes.CDLL(os.fsdecode(_toolkit.library_path("cuda")))


def state():
    find = driver().emulator_state
    find.restype = ctypes.POINTER(State)
    return find().contents


def built(folder, source, *options):
    path = folder / f"{_toolkit.fingerprint(source, options)}.so"
    if not path.exists():
        draft = path.with_suffix(f".{threading.get_native_id()}")
        command = [*COMPILER, *options, "-x", "c++", "-", "-o", draft]
        subprocess.run(command, input=source, text=True, check=True)
        draft.replace(path)
    return os.fsencode(path)


def install(folder):
    """Call it before anything asks for a GPU. `folder` keeps what is compiled."""
    api = (ROOT / "native/kernels/cuda/runtime/api.h").read_text()
    source = "".join(path.read_text() for path in SOURCES)
    library = functools.cache(lambda: built(folder, source, "-O1", f"-DAPI={len(api)}"))

    def library_path(name):
        ctypes.CDLL(os.fsdecode(library()), ctypes.RTLD_GLOBAL)
        return library()

    _toolkit.library_path = library_path
    _toolkit.image_of = lambda program, _: built(folder, program, "-nostdlib", *STRICT)
