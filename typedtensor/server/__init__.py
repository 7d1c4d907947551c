"""The language server. docs/editors.md says what it does and how to set it up."""

import gc
import sys


def main() -> int:
    """Serves one editor on standard input and output."""
    from typedtensor.server.features import server

    # The worker collects garbage between checks, and must hand over the GIL promptly.
    gc.disable()
    sys.setswitchinterval(0.0005)
    server.start_io()
    return 0
