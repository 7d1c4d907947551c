"""New tensors, copies, casts and moves between devices."""
