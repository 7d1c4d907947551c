"""More of `torch.utils.data`."""
