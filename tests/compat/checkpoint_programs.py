"""Runs under `typedtensor run` for test_checkpoints.py, which also imports it with real PyTorch."""

import argparse
import dataclasses
import enum
import io
import os
import pickle
import sys
import threading
import typing
from pathlib import Path

import torch
from torch import nn


class Kind(enum.Enum):
    SMALL = 1


class Sizes(typing.NamedTuple):
    width: int


@dataclasses.dataclass
class Config:
    kind: Kind
    sizes: Sizes


class Net(nn.Module):
    def __init__(self):
        super().__init__()
        self.config = Config(Kind.SMALL, Sizes(4))
        self.embed = nn.Embedding(5, 4)
        self.convolve = nn.Sequential(
            nn.Conv1d(3, 3, 3, padding=1), nn.BatchNorm1d(3), nn.ConvTranspose1d(3, 3, 1), nn.GELU()
        )
        self.recur = nn.ModuleList([nn.LSTM(4, 2, bidirectional=True), nn.GRU(4, 4), nn.RNN(4, 4)])
        self.attend = nn.Transformer(4, 2, 1, 1, 8, activation="gelu", batch_first=True)
        self.gains = nn.ParameterList([nn.Parameter(torch.ones(4))])
        self.head, self.squash = nn.Linear(4, 5), torch.tanh
        self.head.weight = self.embed.weight

    def forward(self, tokens):
        x = self.convolve(self.embed(tokens))
        for layer in self.recur:
            x = layer(x)[0]
        return self.squash(self.head(self.attend(x, x) * self.gains[0]))


class Opens:
    def __reduce__(self):
        return open, ("witness", "w")


TOKENS = torch.tensor([[0, 1, 2], [4, 3, 1]])


def values():
    whole = torch.arange(12.0).view(3, 4)
    names = "bool uint8 int8 int16 int32 int64 float16 bfloat16 float64 complex64 complex128"
    return {
        "views": [whole, whole.T[1:], whole[2, 3], whole[:0], whole[0].expand(2, 4)],
        "dtypes": [whole.to(getattr(torch, name)) for name in names.split()],
        "learnt": [nn.Parameter(torch.ones(2)), torch.ones(1, requires_grad=True)],
        "sparse": whole.to_sparse(),
        "quantized": torch.quantize_per_tensor(whole, 0.5, 1, torch.qint8),
        "state": nn.BatchNorm1d(2).state_dict(),
    }


def facts():
    return [torch.Size([2]), torch.bfloat16, torch.device("cpu"), torch.strided, {"a": (1, None)}]


def refused(error, words, function, *args, **kwargs):
    try:
        function(*args, **kwargs)
    except error as raised:
        assert words in str(raised), raised
    else:
        raise AssertionError(f"{function.__name__}{args} was accepted")


def write():
    backwards = torch.from_numpy(torch.arange(3).numpy()[::-1])
    contents = values(), facts(), backwards, torch.ones(2, device="meta")
    torch.save(contents, "zip.pt")
    torch.save(contents, Path("legacy.pt"), _use_new_zipfile_serialization=False)
    model = Net().eval()
    torch.save((model, model(TOKENS)), "our_model.pt")


def keep_the_old_file():
    import resource

    torch.save("old", "kept.pt")
    refused(TypeError, "lock", torch.save, [torch.ones(1), threading.Lock()], "kept.pt")
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (10**5, limits[1]))
    refused(OSError, "too large", torch.save, torch.ones(10**6), "kept.pt")
    resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert torch.load("kept.pt") == "old"


def read():
    for name in ("their_model.pt", "their_legacy_model.pt", "our_model.pt"):
        refused(pickle.UnpicklingError, "checkpoint_programs.Net", torch.load, name)
        model, expected = torch.load(name, weights_only=False)
        torch.testing.assert_close(model(TOKENS), expected, rtol=1e-4, atol=1e-5)
        assert model.head.weight is model.embed.weight and model.config == Net().config
        assert list(model.state_dict()) == list(Net().state_dict())

    layers = [nn.Sequential, nn.Linear]
    unsafe = torch.serialization.get_unsafe_globals_in_checkpoint("their_layers.pt")
    assert unsafe == ["torch.nn.modules.container.Sequential", "torch.nn.modules.linear.Linear"]
    with torch.serialization.safe_globals(layers):
        assert torch.load("their_layers.pt")(torch.ones(2)).shape == (3,)
    refused(pickle.UnpicklingError, "Sequential", torch.load, "their_layers.pt")

    for hostile in (Opens(), os.system, threading.Thread, argparse.ArgumentParser):
        torch.save(hostile, file := io.BytesIO())
        file.seek(0)
        refused(pickle.UnpicklingError, "safe_globals", torch.load, file, weights_only=False)
    assert not os.path.exists("witness")

    torch.save(torch.__version__, "version.pt")
    assert torch.load("version.pt") == str(torch.__version__)
    mapped = torch.load("zip.pt", mmap=True)
    mapped[0]["views"][0].add_(1)
    assert mapped[1] == facts() and type(mapped[1][0]) is torch.Size
    assert torch.load("zip.pt")[0]["views"][0][0, 0] == 0
    if sys.platform == "linux":
        assert "zip.pt" in Path("/proc/self/maps").read_text()
