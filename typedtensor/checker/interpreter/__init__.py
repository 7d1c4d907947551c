"""The abstract interpreter: it runs expressions, statements and calls on abstract values."""
