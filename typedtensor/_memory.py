"""Giving memory back."""

from typedtensor import _native


def empty_cache() -> None:
    """Gives the memory of freed tensors back to the system, on the host and on each GPU in use.

    Up to 1 GiB of it is otherwise kept on the host, which makes the next tensors quicker to make.

    >>> tt.empty_cache()
    """
    _native.empty_host_cache()
    _native.cuda.empty_cache()
