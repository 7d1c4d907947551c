"""Our declarations of NVIDIA's functions and constants, against the headers in NVIDIA's wheels."""

import functools
import os
import re
import subprocess
from importlib.metadata import files

import pytest

from declarations import ROOT

OURS = (ROOT / "native/kernels/cuda/runtime/api.h").read_text().replace("\\\n", "")
FUNCTIONS = dict(re.findall(r"\bX\((\w+),?([^)]*)\)", OURS))
CONSTANTS = dict(re.findall(r"^  (CU\w+) = (-?\d+),", OURS, re.MULTILINE))
HEADERS = {
    "nvidia-cuda-runtime": ("cuda.h", "library_types.h"),
    "nvidia-cuda-nvrtc": ("nvrtc.h",),
    "nvidia-cublas": ("cublas_api.h",),
}
HANDLES = (
    "Handle CUcontext CUstream CUmemoryPool CUmodule CUfunction CUevent nvrtcProgram cublasHandle_t"
)
ENUMS = (
    "CUresult CUdevice CUdevice_attribute CUmemPool_attribute cublasOperation_t cublasMath_t "
    "cudaDataType cublasComputeType_t cublasGemmAlgo_t"
)
SPELLINGS = {
    **dict.fromkeys([*HANDLES.split(), "CUdeviceptr"], "void*"),
    **dict.fromkeys(ENUMS.split(), "int"),
    "int64_t": "long long",
    "CUmemPoolProps": "PoolProperties",
}


def header_paths():
    for package, names in HEADERS.items():
        yield from (file.locate() for file in files(package) if file.name in names)


@functools.cache
def nvidia_text():
    text = "".join(path.read_text(errors="replace") for path in header_paths())
    return re.sub(r"/\*.*?\*/|//[^\n]*", "", text, flags=re.DOTALL)


def plain(parameter):
    words = [SPELLINGS.get(word, word) for word in re.findall(r"\w+|\*", parameter)]
    spelled = " ".join(word for word in words if word != "const")
    return re.sub(r"(unsigned|long) int", r"\1", spelled).replace(" *", "*")


def nvidia_parameters(name):
    # cuda.h declares `cuFoo`, and a macro turns that into the exported `cuFoo_v2`.
    renamed = re.search(rf"#define (\w+)\s+(?:\w+\()?{name}\b", nvidia_text())
    declared = renamed[1] if renamed else name
    assert renamed or not re.search(rf"#define {name}\s+(?:\w+\()?{name}_v", nvidia_text())
    listed = re.search(rf"(?:API|Result)\s+{declared}\(([^)]*)\)", nvidia_text())[1]
    return [plain(re.sub(r"\w+\s*$", "", each)) for each in listed.split(",") if each != "void"]


@pytest.mark.parametrize("name", FUNCTIONS)
def test_function(name):
    assert [plain(each) for each in FUNCTIONS[name].split(",") if each] == nvidia_parameters(name)


def test_constants_and_the_pool_structure(tmp_path):
    paths = {path.name: path for path in header_paths()}
    blas = "".join(
        re.findall(
            r"typedef enum \{[^}]*\bCUBLAS_(?:STATUS|OP|GEMM|MATH|COMPUTE)_[^}]*\} \w+;",
            nvidia_text(),
        )
    )
    pool = {
        "allocation_type": "allocType",
        "handle_types": "handleTypes",
        "location_type": "location.type",
        "location_id": "location.id",
    }
    claims = [f"{name} == {value}" for name, value in CONSTANTS.items()]
    claims.append("sizeof(CUmemPoolProps) == sizeof(PoolProperties)")
    claims += [
        f"offsetof(PoolProperties, {ours}) == offsetof(CUmemPoolProps, {theirs})"
        for ours, theirs in pool.items()
    ]
    source = "\n".join(
        [
            "#include <cstddef>",
            *(f'#include "{paths[name]}"' for name in ("cuda.h", "library_types.h")),
            blas,
            re.search(r"struct alignas\(8\) PoolProperties \{.*?\};", OURS, re.DOTALL)[0],
            *(f"static_assert({claim});" for claim in claims),
        ]
    )
    assert len(CONSTANTS) > 20 and len(FUNCTIONS) > 30
    command = [os.environ.get("CXX", "c++"), "-std=c++20", "-fsyntax-only", "-x", "c++", "-"]
    subprocess.run(command, input=source, text=True, check=True)
