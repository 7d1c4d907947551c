"""Whole models on the GPU."""

import copy
import importlib

import numpy as np
import pytest
import torch

import typedtensor as tt
from declarations import ROOT


def classifier(nn):
    return nn.Sequential(
        *(nn.Conv2d(1, 8, 3, padding=1, bias=False), nn.BatchNorm2d(8), nn.GELU()),
        *(nn.MaxPool2d(2), nn.Flatten(), nn.Linear(128, 32), nn.LayerNorm(32), nn.Linear(32, 4)),
    )


def test_training_follows_pytorch(gpu):
    random = np.random.default_rng(0)
    labels = random.integers(4, size=48)
    images = (random.random((4, 1, 8, 8))[labels] + random.random((48, 1, 8, 8))).astype("float32")
    torch.manual_seed(0)
    theirs, ours = classifier(torch.nn), classifier(tt.nn)
    ours.load_state_dict({name: tt.from_dlpack(x) for name, x in theirs.state_dict().items()})
    curves = []
    for library, model, device in ((tt, ours.cuda(), gpu), (torch, theirs, "cpu")):
        x, y = (library.tensor(array, device=device) for array in (images, labels))
        optimiser = library.optim.AdamW(model.parameters(), lr=1e-3)
        curves.append([])
        for _ in range(20):
            optimiser.zero_grad()
            loss = library.nn.functional.cross_entropy(model(x), y)
            loss.backward()
            library.nn.utils.clip_grad_norm_(model.parameters(), 1.0)
            optimiser.step()
            curves[-1].append(loss.item())
    assert curves[0] == pytest.approx(curves[1], rel=2e-3)
    assert curves[0][-1] < curves[0][0] / 5


def test_gpt2_with_random_weights_decodes_as_on_the_cpu(real_gpu, monkeypatch):
    """tests/examples holds the CPU to the published model, and takes `--device` too."""
    monkeypatch.syspath_prepend(ROOT / "examples")
    gpt2 = importlib.import_module("gpt2")
    tt.manual_seed(0)
    on_cpu = gpt2.GPT2(gpt2.Config(50257, 1024, 768, 12, 6, end_token=-1)).eval()
    tt.nn.init.normal_(on_cpu.wte.weight, std=0.02)
    prompt, runs = list(range(100, 140)), []
    for model in (copy.deepcopy(on_cpu).cuda(), on_cpu):
        with tt.no_grad():
            tokens = tt.tensor([prompt], device=model.wte.weight.device)
            logits = model.logits(model(tokens, model.new_caches(1, len(prompt)), 0))
        tt.manual_seed(1)
        texts = [list(gpt2.generate(model, prompt, 16, temperature)) for temperature in (0, 0.8)]
        runs.append((logits.cpu().numpy(), texts))
    np.testing.assert_allclose(runs[0][0], runs[1][0], atol=1e-4)
    assert runs[0][1] == runs[1][1]
