"""PyTorch's names for products with a sparse matrix. They are those of the top level."""

from typedtensor._native.functions import addmm as addmm
from typedtensor._native.functions import mm as mm
