"""Whole models on the GPU."""

import numpy as np
import pytest
import torch

import typedtensor as tt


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
