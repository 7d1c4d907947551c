"""The options of PyTorch's code generator."""

from typedtensor.compat.eager import Options

config = Options()
