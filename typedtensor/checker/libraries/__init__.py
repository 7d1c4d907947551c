"""What the checker knows of Python itself and of each array library, as tables of names."""
