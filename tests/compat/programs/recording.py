"""Runs models forward and backward with whatever `torch` is, and writes down what they give.

    python program.py FOLDER [NAME ...]

The first run also leaves each model's weights in the folder, and the second loads them.
"""

import pickle
import sys
import traceback
from pathlib import Path

import numpy as np
import torch

numbers = np.random.default_rng(0)


def floats(*shape):
    return torch.tensor(numbers.standard_normal(shape), dtype=torch.float32)


def integers(high, *shape):
    return torch.tensor(numbers.integers(3, high, shape))


def arrays(tensors):
    return {name: np.array(tensor.detach().numpy()) for name, tensor in tensors.items()}


def tensors_in(value, path="output"):
    if isinstance(value, torch.Tensor):
        yield path, value
    elif isinstance(value, dict | list | tuple):
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            yield from tensors_in(item, f"{path}.{key}")


def share_weights(model, file):
    if file.exists():
        state = pickle.loads(file.read_bytes())
        model.load_state_dict({name: torch.from_numpy(array) for name, array in state.items()})
        return
    with torch.no_grad():
        # Weights that start at zero would hide the layers before them.
        for parameter in model.parameters():
            parameter.add_(torch.randn_like(parameter), alpha=0.02)
    file.write_bytes(pickle.dumps(arrays(model.state_dict())))


def recorded(case, weights):
    """`case` gives a model, and a function that runs it."""
    numbers.bit_generator.state = np.random.default_rng(0).bit_generator.state
    torch.manual_seed(0)
    model, run = case()
    share_weights(model, weights)
    outputs = dict(tensors_in(run()))
    live = [output for output in outputs.values() if output.requires_grad]
    sum((output * floats(*output.shape)).sum() for output in live).backward()
    gradients = {f"grad {n}": p.grad for n, p in model.named_parameters() if p.grad is not None}
    return arrays(outputs | gradients)


def record(cases):
    torch.set_num_threads(1)
    folder, *chosen = sys.argv[1:]
    results = {}
    for name in chosen or cases:
        try:
            results[name] = recorded(cases[name], Path(folder, f"{name}.weights"))
        except Exception:
            results[name] = traceback.format_exc()
    library = "typedtensor" if "typedtensor" in sys.modules else "torch"
    Path(folder, f"{library}.pickle").write_bytes(pickle.dumps(results))
