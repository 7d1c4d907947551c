"""The loader's parts. Programs import `collate` and `worker` by these paths, as in PyTorch."""
