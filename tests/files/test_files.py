"""Saving, loading and mapping files. The safetensors library with PyTorch is the other party."""

import io
import json
import math
import os
import pickle
import signal
import subprocess
import sys
import time
import zipfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import huggingface_hub
import numpy as np
import pytest
import safetensors.torch
import torch

import typedtensor as tt
from parity.bridge import to_torch
from typedtensor._files.drafts import replacing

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
    tt.save([plain, np.float32(0.5), np.uint16(7), {np.True_: np.False_}], path)
    assert repr(tt.load(path)) == repr([plain, 0.5, 7, {True: False}])
    tt.save(tensors, path)
    assert repr(tt.load(str(path))) == repr(tensors)


def test_files_pass_both_ways_with_pytorch(path):
    theirs = {name: torch.arange(6).reshape(2, 3).to(getattr(torch, name)) for name in DTYPES}
    safetensors.torch.save_file(theirs, path, {"format": "pt"})
    ours = tt.load(path)
    torch.testing.assert_close({key: to_torch(tensor) for key, tensor in ours.items()}, theirs)
    tt.save(ours, path)
    torch.testing.assert_close(safetensors.torch.load_file(path), theirs)
    torch.testing.assert_close(huggingface_hub.load_state_dict_from_file(path), theirs)


def edit(path, remove=(), **put):
    """As a tool that changes the tensors and keeps the metadata."""
    with safetensors.safe_open(path, "pt") as file:
        metadata = file.metadata()
        kept = {key: file.get_tensor(key).clone() for key in set(file.keys()) - set(remove)}
    safetensors.torch.save_file(kept | put, path, metadata)


def test_another_programs_edits_are_loaded(path):
    model = {"old": tt.ones(1), "cast": tt.ones(2, requires_grad=True), "a.b": tt.ones(1)}
    tt.save({"model": model, "groups": [{}], "epoch": 3}, path)
    put = {"model.new": 1, "model.a.c": 2, "model.cast": [[3]], "groups.0.x": 4, "groups.1": 5}
    edit(path, ["model.old"], lora=torch.tensor(6), **{k: torch.tensor(v) for k, v in put.items()})
    expected = {
        "model": {
            "cast": tt.tensor([[3]]),
            "a.b": tt.ones(1),
            "a.c": tt.tensor(2),
            "new": tt.tensor(1),
        },
        "groups": [{"x": tt.tensor(4)}],
        "epoch": 3,
        "groups.1": tt.tensor(5),
        "lora": tt.tensor(6),
    }
    tt.testing.assert_close(tt.load(path), expected, rtol=0, atol=0)


@pytest.mark.parametrize(
    ("saved", "changes", "words"),
    [
        (tt.ones(1), {"lora": torch.ones(1)}, "no place for the added tensor 'lora'"),
        ({"epoch": 3}, {"epoch": torch.ones(1)}, "no place for the added tensor 'epoch'"),
        ([tt.ones(1), tt.ones(1)], {"remove": ["0"]}, "'0' is gone"),
        ({"s": tt.eye(2).to_sparse()}, {"remove": ["s.values"]}, "'s.values' is gone"),
        ({"x": tt.ones(1, names=("n",))}, {"x": torch.ones(1, 1)}, r"'x' has shape \(1, 1\)"),
    ],
)
def test_edits_that_do_not_fit_are_named(saved, changes, words, path):
    tt.save(saved, path)
    edit(path, **changes)
    with pytest.raises(ValueError, match=f"another program has changed.*{words}"):
        tt.load(path)


def test_a_file_of_the_first_version_opens():
    loaded = tt.load(Path(__file__).with_name("version1.safetensors"))
    weight, phase = loaded["model"].values()
    assert facts(weight) == ([[1, 2, 3], [4, 5, 6]], (2, 3), ("out", "in"), tt.float32, True)
    assert facts(phase) == ([1 + 2j], (1,), (None,), tt.complex128, False)
    assert facts(loaded["state"][0]) == (1.5, (), (), tt.bfloat16, False)
    assert loaded["settings"] == [{"betas": (0.9, 0.999), "name": "adam", "clip": None}]


def test_tensors_with_parts_of_the_first_version_open():
    loaded = tt.load(Path(__file__).with_name("version1_parts.safetensors"))
    assert list(loaded) == ["sparse", "quantized", "channels", "a.b", "a", (1, 2)]
    dense = (
        loaded["sparse"].to_dense(),
        loaded["quantized"].dequantize(),
        loaded["channels"].dequantize(),
    )
    assert [tensor.tolist() for tensor in dense] == [[[0, 2], [3, 0]]] * 3
    assert (loaded["a.b"].item(), loaded["a"]["b"].item()) == (1, 2)
    assert repr(loaded[1, 2]) == repr([tt.tensor([True]), (tt.ones(0),)])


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
        (lambda path: zipfile.ZipFile(path, "w").writestr("x.npy", ""), "a zip archive, but not"),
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
    header = json.dumps({"small": {"dtype": "F4", "shape": [2], "data_offsets": [0, 1]}}).encode()
    path.write_bytes(len(header).to_bytes(8, "little") + header + b"0")
    with pytest.raises(tt.DTypeError, match="'small' is F4"):
        tt.load(path)


def test_open_files_are_written_and_read_from_their_position():
    file = io.BytesIO(b"before")
    file.seek(0, os.SEEK_END)
    tt.save({"x": tt.ones(2, names=("n",))}, file)
    file.seek(6)
    assert tt.load(file)["x"].names == ("n",)
    reading, writing = os.pipe()
    with open(writing, "wb") as pipe:
        tt.save([7], pipe)
    with open(reading, "rb") as pipe:
        assert tt.load(pipe) == [7]
    with pytest.raises(TypeError, match="'rb'"):
        tt.load(io.StringIO())


def endless():
    items = []
    items.append(items)
    return items


@pytest.mark.parametrize(
    ("value", "error", "words"),
    [
        ({"net": tt.nn.ReLU()}, TypeError, r"'net' is a ReLU.*state_dict\(\)"),
        ([tt.ones(1), tt.ones(1, device="meta")], tt.DeviceError, "'1' is on the meta device"),
        ([np.ones(2)], TypeError, r"'0' is a numpy.ndarray.*tt.tensor"),
        (torch.ones(2), TypeError, r"is a torch.Tensor.*tt.tensor"),
        ([1j], TypeError, r"is a complex.*ints, floats.*tt.tensor"),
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


def test_a_save_clears_the_drafts_of_killed_saves(path):
    tt.save("old", path)
    script = (
        "import os, signal, sys, typedtensor as tt;"
        "os.fsync = lambda _: os.kill(os.getpid(), signal.SIGKILL); tt.save(1, sys.argv[1])"
    )
    for name in ("step1", "step2"):
        run = subprocess.run([sys.executable, "-c", script, path.with_name(name)])
        assert run.returncode == -signal.SIGKILL
        assert len(list(path.parent.rglob("draft"))) == 1
    tt.save("new", path)
    assert tt.load(path) == "new" and list(path.parent.iterdir()) == [path]


def test_a_draft_in_progress_is_left_alone(path):
    with replacing(path.with_name("slow")) as draft:
        draft.write_text("whole")
        for entry in path.parent.rglob("*"):
            os.utime(entry, (0, 0))
        tt.save(1, path)
    assert path.with_name("slow").read_text() == "whole"


def test_another_machines_draft_is_cleared_only_when_old(path):
    folder = path.with_name(f".typedtensor-drafts-{os.getuid()}") / "typedtensor-draft-1"
    folder.mkdir(parents=True)
    (folder / "lock-another machine").touch()
    tt.save(1, path)
    assert folder.exists()
    for entry in (folder, *folder.iterdir()):
        os.utime(entry, (time.time() - 7200,) * 2)
    tt.save(1, path)
    assert list(path.parent.iterdir()) == [path]


def test_saves_to_one_folder_may_overlap(tmp_path):
    paths = [tmp_path / str(i) for i in range(100)]
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(tt.save, range(100), paths))
    assert list(map(tt.load, paths)) == list(range(100)) and set(tmp_path.iterdir()) == set(paths)


def test_saving_keeps_modes_and_links(path, tmp_path):
    ordinary, link = tmp_path / "ordinary", tmp_path / "link"
    ordinary.touch()
    tt.save(1, path)
    assert path.stat().st_mode == ordinary.stat().st_mode
    path.chmod(0o640)
    link.symlink_to(path)
    tt.save(2, link)
    assert link.is_symlink() and tt.load(path) == 2 and path.stat().st_mode & 0o777 == 0o640
    for call in (lambda: tt.save(1, tmp_path), lambda: tt.load(os.devnull)):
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
