"""Sparse and quantized tensors."""
