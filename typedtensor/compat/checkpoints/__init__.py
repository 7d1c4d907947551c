"""What `torch.save` and `torch.load` need beyond `tt.load`: a writer, and whole models."""
