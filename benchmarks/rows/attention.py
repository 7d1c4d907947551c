"""Scaled dot-product attention."""

from rows._layer import layer

ATTENTION = "scaled_dot_product_attention"
layer("causal, 1024", ATTENTION, *[(1, 12, 1024, 64)] * 3, is_causal=True, memory=True)
layer("8 of 197", ATTENTION, *[(8, 12, 197, 64)] * 3)
layer("32 of 64, with dropout", ATTENTION, *[(32, 4, 64, 32)] * 3, dropout_p=0.1)
layer("one query", ATTENTION, (1, 12, 1, 64), *[(1, 12, 512, 64)] * 2)
