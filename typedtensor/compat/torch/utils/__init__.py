"""More of `torch.utils`."""
