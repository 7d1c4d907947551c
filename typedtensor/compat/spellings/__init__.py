"""The groups of names that `compat/torch/__init__.py` gathers into the top level of `torch`."""
