"""The bodies of the declarations in `_ops/pointwise`."""
