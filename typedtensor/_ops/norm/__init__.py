"""Normalisation layers, softmax and cross-entropy."""
