"""One shuffled epoch of a DataLoader over data in memory, in batches of 64."""

import importlib
from typing import Any

import numpy as np

from harness import Library, Work, row

COUNT = 4096


class Pairs:
    def __init__(self, inputs: Any, labels: Any) -> None:
        self.inputs, self.labels = inputs, labels

    def __len__(self) -> int:
        return COUNT

    def __getitem__(self, index: int) -> tuple[Any, Any]:
        return self.inputs[index], self.labels[index]


DATASETS = {
    "TensorDataset": lambda data, x, y: data.TensorDataset(x, y),
    "Subset": lambda data, x, y: data.random_split(data.TensorDataset(x, y), [0.9, 0.1])[0],
    "list of tuples": lambda data, x, y: list(zip(x, y.tolist(), strict=True)),
    "list of dicts": lambda data, x, y: [{"x": a, "y": b} for a, b in zip(x, y, strict=True)],
    "own __getitem__": lambda data, x, y: Pairs(x, y),
    "own __getitem__ on arrays": lambda data, x, y: Pairs(x.numpy(), y.numpy()),
}


def epoch(kind: str, features: int) -> None:
    @row(f"DataLoader, {kind}, {features} features", target=3, peers=("torch",))
    def prepare(library: Library) -> Work:
        data = importlib.import_module(f"{library.module.__name__}.utils.data")
        inputs, labels = library.randn(COUNT, features), library.tensor(np.arange(COUNT) % 10)
        loader = data.DataLoader(DATASETS[kind](data, inputs, labels), 64, shuffle=True)
        return lambda: sum(1 for _ in loader)


for dataset_kind in DATASETS:
    for feature_count in (32, 784):
        epoch(dataset_kind, feature_count)
