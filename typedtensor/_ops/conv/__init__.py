"""Convolution, pooling and resizing: operations on sliding windows."""
