"""Symbolic sizes, and the facts that are known about them."""
