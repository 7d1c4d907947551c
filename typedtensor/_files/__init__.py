"""Saving as safetensors, and loading that format and PyTorch's. Opening a file runs no code."""

from typedtensor._files.loading import load as load
from typedtensor._files.mapped import from_file as from_file
from typedtensor._files.saving import save as save
