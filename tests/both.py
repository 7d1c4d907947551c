"""Runs one program on typedtensor and on PyTorch, and compares what it returns."""

import functools

import pytest
import torch

import typedtensor as tt


def plain(value):
    """Nested lists of numbers and words, in which a tensor shows its dtype and shape."""
    if isinstance(value, tt.Tensor | torch.Tensor):
        tolerance = 2e-2 if value.element_size() == 2 else 1e-5
        numbers = value.detach().double().flatten().tolist()
        dtype = str(value.dtype).partition(".")[2]
        return Values(dtype, tuple(value.shape), numbers, tolerance)
    if isinstance(value, dict):
        return {key: plain(item) for key, item in value.items()}
    return [plain(item) for item in value] if isinstance(value, list | tuple) else value


class Values:
    def __init__(self, dtype, shape, numbers, tolerance):
        self.type, self.numbers, self.tolerance = (dtype, shape), numbers, tolerance

    def __eq__(self, other):
        return (
            isinstance(other, Values)
            and self.type == other.type
            and self.numbers == pytest.approx(other.numbers, self.tolerance, self.tolerance, True)
        )

    def __repr__(self):
        return f"{self.type}{self.numbers[:8]}"


def differences(ours, theirs, path="result"):
    if isinstance(ours, list) and isinstance(theirs, list) and len(ours) == len(theirs):
        for i, pair in enumerate(zip(ours, theirs, strict=True)):
            yield from differences(*pair, f"{path}[{i}]")
    elif ours != theirs:
        yield f"{path} is {ours}, and in PyTorch {theirs}"


def as_in_pytorch(program):
    """Makes a test of a function whose first parameter is the library."""

    @functools.wraps(program)
    def test(lib, **options):
        ours, theirs = (plain(program(each, **options)) for each in (tt, torch))
        assert theirs not in (None, [])
        assert not (found := list(differences(ours, theirs))), "\n".join(found)

    return pytest.mark.parametrize("lib", ["both"])(test)


def wave(lib, *shape, requires_grad=True):
    """The same uneven numbers in either library."""
    count = lib.zeros(shape).numel()
    values = (lib.arange(count, dtype=lib.float32) * 1.7 + count).sin().reshape(shape)
    return values.requires_grad_(requires_grad)


def filled(lib, module):
    with lib.no_grad():
        for parameter in module.parameters():
            parameter.copy_(wave(lib, *parameter.shape) / 2)
    return module
