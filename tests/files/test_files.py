"""Saving, loading and mapping files. The safetensors library with PyTorch is the other party."""

import json
import math
import pickle
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import safetensors.torch
import torch

import typedtensor as tt
from parity.bridge import to_torch

DTYPES = [
    "bool",
    "uint8",
    "int8",
    "int16",
    "int32",
    "int64",
    "float16",
    "bfloat16",
    "float32",
    "float64",
    "complex64",
]


@pytest.fixture
def path(tmp_path):
    return tmp_path / "file.safetensors"


def facts(tensor):
    return tensor.tolist(), tensor.shape, tensor.names, tensor.dtype, tensor.requires_grad


@pytest.mark.parametrize("name", [*DTYPES, "complex128"])
def test_tensors_come_back_as_they_were(name, path, device):
    whole = tt.arange(24, device=device).reshape(4, 6).to(getattr(tt, name))
    views = [
        whole.rename("row", None),
        whole.T[::-2],
        whole[1, 1],
        whole[:0],
        whole[0].expand(2, 6),
    ]
    views.append(whole.clone().requires_grad_(whole.is_floating_point() or whole.is_complex()))
    for tensor in views:
        tt.save(tensor, path)
        loaded = tt.load(path, device)
        assert facts(loaded) == facts(tensor) and loaded.is_leaf
        loaded.detach().zero_()


def test_containers_come_back_and_keys_never_clash(path):
    plain = {"z": (1, [2.5, None]), 3: "text", (1, 2): True, "inf": -math.inf, "tensor": "a"}
    tensors = {"a.b": tt.tensor(1), "a": {"b": tt.tensor(2)}, "__metadata__": tt.tensor(3)}
    tt.save([plain, np.float32(0.5)], path)
    assert repr(tt.load(path)) == repr([plain, 0.5])
    tt.save(tensors, path)
    assert repr(tt.load(str(path))) == repr(tensors)


def test_files_pass_both_ways_with_pytorch(path):
    theirs = {name: torch.arange(6).reshape(2, 3).to(getattr(torch, name)) for name in DTYPES}
    safetensors.torch.save_file(theirs, path, {"format": "pt"})
    ours = tt.load(path)
    torch.testing.assert_close({key: to_torch(tensor) for key, tensor in ours.items()}, theirs)
    tt.save(ours, path)
    torch.testing.assert_close(safetensors.torch.load_file(path), theirs)


def test_a_file_of_the_first_version_opens():
    loaded = tt.load(Path(__file__).with_name("version1.safetensors"))
    weight, phase = loaded["model"].values()
    assert facts(weight) == ([[1, 2, 3], [4, 5, 6]], (2, 3), ("out", "in"), tt.float32, True)
    assert facts(phase) == ([1 + 2j], (1,), (None,), tt.complex128, False)
    assert facts(loaded["state"][0]) == (1.5, (), (), tt.bfloat16, False)
    assert loaded["settings"] == [{"betas": (0.9, 0.999), "name": "adam", "clip": None}]


def test_every_truncation_is_named(path):
    tt.save({"weight": tt.ones(10)}, path)
    whole = path.read_bytes()
    for size in range(1, len(whole)):
        path.write_bytes(whole[:size])
        with pytest.raises(ValueError, match="is truncated"):
            tt.load(path)


def with_metadata(contents):
    return lambda path: safetensors.torch.save_file({}, path, {"typedtensor": json.dumps(contents)})


@pytest.mark.parametrize(
    ("write", "words"),
    [
        (lambda path: torch.save(torch.ones(1), path), "torch.save"),
        (lambda path: path.write_bytes(pickle.dumps([1] * 9)), "a pickle"),
        (lambda path: path.write_text("version https://git-lfs"), "Git LFS"),
        (lambda path: path.write_text("<!doctype html><title>Not found"), "not a safetensors file"),
        (lambda path: path.touch(), "is empty"),
        (lambda path: path.write_bytes((4).to_bytes(8, "little") + b"{..}"), "damaged"),
        (with_metadata({"version": 2}), "format version 2"),
        (with_metadata({"version": 1, "tree": {"tensor": "absent"}}), "damaged metadata"),
    ],
)
def test_foreign_files_are_named(write, words, path):
    write(path)
    with pytest.raises(ValueError, match=words):
        tt.load(path)


def test_a_dtype_that_we_lack_is_named(path):
    safetensors.torch.save_file({"small": torch.zeros(1, dtype=torch.float8_e5m2)}, path)
    with pytest.raises(tt.DTypeError, match="'small' is F8_E5M2"):
        tt.load(path)


def endless():
    items = []
    items.append(items)
    return items


@pytest.mark.parametrize(
    ("value", "error", "words"),
    [
        ({"net": tt.nn.ReLU()}, TypeError, r"'net' is a ReLU.*state_dict\(\)"),
        ([tt.ones(1), tt.ones(1, device="meta")], tt.DeviceError, "'1' is on the meta device"),
        (endless(), ValueError, "hold themselves"),
    ],
)
def test_a_refused_save_leaves_the_old_file(value, error, words, path):
    tt.save("old", path)
    with pytest.raises(error, match=words):
        tt.save(value, path)
    assert tt.load(path) == "old"


def test_a_save_that_fails_halfway_leaves_the_old_file(path):
    tt.save("old", path)
    script = (
        "import resource, sys, typedtensor as tt; save = tt.save;"
        "resource.setrlimit(resource.RLIMIT_FSIZE, (10**5, 10**5));"
        "save(tt.ones(10**6), sys.argv[1])"
    )
    run = subprocess.run([sys.executable, "-c", script, path], capture_output=True, text=True)
    assert "OSError: save(): could not write" in run.stderr
    assert tt.load(path) == "old" and list(path.parent.iterdir()) == [path]


def test_saving_keeps_modes_and_links(path, tmp_path):
    ordinary, link = tmp_path / "ordinary", tmp_path / "link"
    ordinary.touch()
    tt.save(1, path)
    assert path.stat().st_mode == ordinary.stat().st_mode
    path.chmod(0o640)
    link.symlink_to(path)
    tt.save(2, link)
    assert link.is_symlink() and tt.load(path) == 2 and path.stat().st_mode & 0o777 == 0o640
    for call in (lambda: tt.save(1, tmp_path), lambda: tt.load(tmp_path)):
        with pytest.raises(OSError, match="not a regular file"):
            call()
    with pytest.raises(FileNotFoundError):
        tt.load(tmp_path / "absent")


def test_from_file_shares_only_when_asked(path):
    tt.from_file(path, True, 4, dtype=tt.int16).copy_(tt.arange(4))
    assert torch.from_file(str(path), size=4, dtype=torch.int16).tolist() == [0, 1, 2, 3]
    assert tt.from_file(path, size=3, dtype=tt.int16).add_(1).tolist() == [1, 2, 3]
    assert tt.from_file(path, dtype=tt.int16).tolist() == [0, 1, 2, 3]
    assert tt.from_file(path, size=0).shape == (0,)
    with pytest.raises(ValueError, match=r"8 bytes .* not 3 float32"):
        tt.from_file(path, size=3)
