"""The example programs: what they compute, beside PyTorch and the transformers library."""

import gc
import importlib.util
import re
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest
import torch

import typedtensor as tt
from declarations import ROOT
from parity.bridge import to_torch


def imported(path):
    spec = importlib.util.spec_from_file_location(Path(path).stem, ROOT / path)
    module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


@pytest.fixture
def run(device, tmp_path):
    def run(name, *arguments):
        command = [sys.executable, ROOT / "examples" / name, *arguments, "--device", device]
        return subprocess.run(command, capture_output=True, text=True, check=True, cwd=tmp_path)

    return run


torch_models = imported("benchmarks/torch_models.py")
transformer = imported("examples/transformer.py")
SMALL = transformer.Config(context=32, width=32, batch=8)


def test_digits_reach_95_percent_with_a_progress_bar(run):
    finished = run("digits.py")
    assert float(re.search(r"359 held-out digits: ([\d.]+)%", finished.stdout)[1]) >= 95
    assert "100%" in finished.stderr


@pytest.fixture
def batches(device):
    tt.manual_seed(0)
    text = tt.tensor(list(transformer.python_manual()[:20_000]), device=device)
    return lambda: transformer.random_windows(text, SMALL.batch, SMALL.context + 1)


def test_transformer_loss_follows_pytorchs(batches, device):
    ours = transformer.Training(SMALL, 50, device)
    start = {name: to_torch(tensor) for name, tensor in ours.model.state_dict().items()}
    theirs = torch_models.TransformerTraining(start, SMALL.heads, SMALL.rate, 50)
    windows = [batches() for _ in range(50)]
    losses = [ours.step(batch) for batch in windows]
    assert losses == pytest.approx([theirs.step(to_torch(batch)) for batch in windows], abs=1e-3)
    assert losses[-1] < losses[0] - 2


def test_transformer_resumes_exactly(batches, device, tmp_path):
    first, second = (
        transformer.Training(replace(SMALL, dropout=0.1), 20, device) for _ in range(2)
    )
    for _ in range(5):
        first.step(batches())
    first.save(tmp_path / "checkpoint")
    expected = [first.step(batches()) for _ in range(10)]
    second.resume(tmp_path / "checkpoint")
    assert [second.step(batches()) for _ in range(10)] == expected


@pytest.mark.own_memory
@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_transformer_memory_stays_flat(batches, device):
    def megabytes_after(steps):
        for _ in range(steps):
            training.step(batches())
        return int(re.search(r"VmRSS:\s*(\d+)", Path("/proc/self/status").read_text())[1]) / 1024

    training = transformer.Training(SMALL, 400, device)
    gc.disable()
    try:
        warm = megabytes_after(50)
        # One leaked activation per step would come to 10 MB.
        assert megabytes_after(300) - warm < 3
    finally:
        gc.enable()


def test_transformer_command_resumes_its_checkpoint(run):
    arguments = ("transformer.py", "--steps", "3", "--checkpoint", "run.safetensors")
    first, second = run(*arguments), run(*arguments)
    assert "0/3" in first.stderr and "0/3" not in second.stderr
    assert first.stdout == second.stdout != ""


def test_resnet_matches_pytorch_on_random_weights(device):
    tt.manual_seed(0)
    model, images = (
        imported("examples/resnet.py").ResNet18(10).to(device),
        tt.randn(2, 3, 64, 50, device=device),
    )
    with tt.no_grad():
        model(images)  # so that the running statistics are not trivial
        logits = model.eval()(images)
    weights = {name: to_torch(tensor) for name, tensor in model.state_dict().items()}
    torch.testing.assert_close(to_torch(logits), torch_models.resnet18(weights, to_torch(images)))


def test_gpt2_gives_the_same_features_with_and_without_its_cache(device):
    gpt2 = imported("examples/gpt2.py")
    model = gpt2.GPT2(gpt2.Config(50, 16, 24, 3, 2, 0)).to(device)
    tokens, caches = tt.randint(50, (2, 9), device=device), model.new_caches(2, 9)
    with tt.no_grad():
        pieces = [model(tokens[:, a:b], caches, a) for a, b in ((0, 4), (4, 5), (5, 9))]
        whole = model(tokens, model.new_caches(2, 9), 0)
    torch.testing.assert_close(to_torch(tt.cat(pieces, 1)), to_torch(whole))


@pytest.mark.download
def test_gpt2_matches_the_transformers_library(run, device):
    from transformers import AutoModelForCausalLM, AutoTokenizer

    gpt2, text = imported("examples/gpt2.py"), "The capital of France is Paris, and the"
    tokenizer = AutoTokenizer.from_pretrained(gpt2.REPOSITORY)
    theirs, ours = (
        AutoModelForCausalLM.from_pretrained(gpt2.REPOSITORY),
        gpt2.pretrained(device=device),
    )
    prompt = tokenizer.encode(text)
    with torch.no_grad(), tt.no_grad():
        tokens = theirs.generate(torch.tensor([prompt]), max_new_tokens=30, do_sample=False)
        features = ours(tt.tensor(tokens.tolist(), device=device), ours.new_caches(1, 64), 0)
        torch.testing.assert_close(
            to_torch(ours.logits(features)), theirs(tokens).logits, rtol=0, atol=1e-3
        )
    assert prompt + list(gpt2.generate(ours, prompt, 30)) == tokens[0].tolist()
    assert (
        prompt + torch_models.distilgpt2_greedy(theirs.state_dict(), prompt, 30)
        == tokens[0].tolist()
    )
    printed = run("gpt2.py", text, "--tokens", "30", "--temperature", "0").stdout
    assert printed == tokenizer.decode(tokens[0]) + "\n"


@pytest.mark.download
def test_resnet_matches_pytorch_and_knows_a_palace(run, device):
    from safetensors.torch import load_file

    resnet = imported("examples/resnet.py")
    images = resnet.prepared(resnet.sample_picture())[None]
    weights = load_file(resnet.hf_hub_download(resnet.REPOSITORY, "model.safetensors"))
    logits = resnet.pretrained(device)(images.to(device))
    torch.testing.assert_close(
        to_torch(logits), torch_models.resnet18(weights, to_torch(images)), rtol=0, atol=1e-3
    )
    assert "palace" in run("resnet.py").stdout
