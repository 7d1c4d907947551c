"""More of `torch.nn`."""
