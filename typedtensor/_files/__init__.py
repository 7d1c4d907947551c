"""Saving and loading, as safetensors. No file is ever unpickled, so opening one runs no code."""

from typedtensor._files.mapped import from_file as from_file
from typedtensor._files.storing import load as load
from typedtensor._files.storing import save as save
