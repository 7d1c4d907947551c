"""More of `torch.optim`."""
