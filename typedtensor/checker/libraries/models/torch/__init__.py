"""PyTorch's and torchvision's classes and functions that we lack, as far as their types go.

`typedtensor` means PyTorch here. The values that these functions compute are of no account.
"""
