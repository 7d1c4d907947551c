"""The commands of `typedtensor`. Each imports what it needs only when it runs."""


class UsageError(Exception):
    """A mistake in how the command was called. It is printed as one line, and the status is 2."""
