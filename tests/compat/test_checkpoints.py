"""Under `typedtensor run`, `torch.save` and `torch.load` exchange files with real PyTorch."""

import importlib
import subprocess
import sys
from pathlib import Path

import pytest
import torch

pytestmark = [pytest.mark.filterwarnings("ignore::UserWarning"), pytest.mark.xdist_group("files")]
HERE = str(Path(__file__).parent)


@pytest.fixture(scope="module")
def programs():
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(HERE)
        yield importlib.import_module("checkpoint_programs")


def run(folder, *functions):
    calls = "; ".join(f"programs.{function}()" for function in functions)
    code = (
        f"import sys; sys.path.append(sys.argv[1]); import checkpoint_programs as programs; {calls}"
    )
    command = [sys.executable, "-m", "typedtensor", "run", "-c", code, HERE]
    subprocess.run(command, cwd=folder, check=True, timeout=300)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    run(folder := tmp_path_factory.mktemp("checkpoints"), "write")
    return folder


@pytest.mark.parametrize(("name", "mmap"), [("zip", False), ("zip", True), ("legacy", False)])
def test_pytorch_opens_our_files(name, mmap, folder, programs):
    values, facts, backwards, meta = torch.load(folder / f"{name}.pt", weights_only=True, mmap=mmap)
    torch.testing.assert_close(values, programs.values(), rtol=0, atol=0)
    assert repr(facts) == repr(programs.facts())
    assert backwards.tolist() == [2, 1, 0] and meta.is_meta
    assert [(type(x), x.requires_grad) for x in values["learnt"]] == [
        (torch.nn.Parameter, True),
        (torch.Tensor, True),
    ]
    assert values["state"]._metadata == {"": {"version": 2}}
    values["views"][0].zero_()
    assert not values["views"][1].any()


def test_pytorch_runs_our_whole_model(folder, programs):
    model, expected = torch.load(folder / "our_model.pt", weights_only=False)
    torch.testing.assert_close(model(programs.TOKENS), expected, rtol=1e-4, atol=1e-5)
    assert "LSTM" in repr(model)


def test_we_run_pytorchs_whole_model_and_refuse_code(folder, programs):
    model = programs.Net().eval()
    both = model, model(programs.TOKENS)
    torch.save(both, folder / "their_model.pt")
    torch.save(both, folder / "their_legacy_model.pt", _use_new_zipfile_serialization=False)
    torch.save(torch.nn.Sequential(torch.nn.Linear(2, 3)), folder / "their_layers.pt")
    run(folder, "read")


def test_a_failed_save_leaves_the_old_file(tmp_path):
    run(tmp_path, "keep_the_old_file")
    assert [path.name for path in tmp_path.iterdir()] == ["kept.pt"]
