"""Modules, imports and annotations, read with `ast`. Nothing here imports or runs user code."""
