"""The order of `einsum`'s products, which we always choose ourselves."""

enabled = True
strategy = "auto"


def is_available() -> bool:
    return True
