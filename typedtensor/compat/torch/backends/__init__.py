"""The libraries that PyTorch may call. We call none of them, so their flags choose nothing."""
