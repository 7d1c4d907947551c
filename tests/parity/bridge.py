"""Carries samples from PyTorch to typedtensor, and results back."""

import ml_dtypes
import numpy as np
import torch

import typedtensor as tt


def to_array(tensor):
    tensor = tensor.detach().resolve_conj().resolve_neg()
    if tensor.dtype == torch.bfloat16:
        return tensor.view(torch.int16).numpy().view(ml_dtypes.bfloat16)
    return tensor.numpy()


def to_torch(tensor):
    array = np.array(tensor.detach().cpu().numpy(), order="C")
    if tensor.dtype is tt.bfloat16:
        return torch.from_numpy(array.view(np.int16)).view(torch.bfloat16)
    return torch.from_numpy(array)


def as_laid_out(tensor, device):
    """A copy of the whole storage, seen through the same strides."""
    tensor = tensor.detach().resolve_conj().resolve_neg()
    count = tensor.untyped_storage().nbytes() // tensor.element_size()
    if tensor.is_contiguous() and (count == tensor.numel() or tensor.numel() == 0):
        return tt.tensor(to_array(tensor), device=device)
    memory = tt.tensor(to_array(tensor.as_strided((count,), (1,), 0)), device=device)
    return memory.as_strided(tuple(tensor.shape), tensor.stride(), tensor.storage_offset()).detach()


def scattered(tensor, device):
    """The same values with the dims in reverse order in memory, gaps, and negative strides."""
    dense = tt.tensor(to_array(tensor), device=device)
    if dense.ndim == 0:
        return dense
    memory = dense.new_zeros(2 * dense.size(-1), *dense.shape[-2::-1])
    return memory.T[..., ::-2].copy_(dense).detach()


def to_ours(sample, device, lay_out=as_laid_out):
    converted = {}

    def convert(leaf):
        if isinstance(leaf, torch.Tensor):
            # One tensor given twice stays one tensor.
            if id(leaf) not in converted:
                converted[id(leaf)] = lay_out(leaf, device).requires_grad_(leaf.requires_grad)
            return converted[id(leaf)]
        if isinstance(leaf, torch.dtype | torch.layout | torch.memory_format):
            return getattr(tt, str(leaf).removeprefix("torch."))
        if isinstance(leaf, torch.device | str) and str(leaf) == "cpu":
            return device
        return leaf

    return sample.map(convert)


def fresh(sample, widen=False):
    """New leaves with the same strides, or in double precision, for one call of the oracle."""
    copies = {}

    def wide(dtype):
        inexact = dtype.is_floating_point or dtype.is_complex
        return torch.promote_types(dtype, torch.float64) if widen and inexact else dtype

    def copy(leaf):
        if isinstance(leaf, torch.dtype):
            return wide(leaf)
        if not isinstance(leaf, torch.Tensor):
            return leaf
        if id(leaf) not in copies:
            plain = leaf.detach().resolve_conj().resolve_neg()
            count = plain.untyped_storage().nbytes() // plain.element_size()
            memory = plain.as_strided((count,), (1,), 0).to(wide(plain.dtype), copy=True)
            strided = memory.as_strided(plain.shape, plain.stride(), plain.storage_offset())
            copies[id(leaf)] = strided.detach().requires_grad_(leaf.requires_grad)
        return copies[id(leaf)]

    return sample.map(copy)
