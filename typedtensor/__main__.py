"""The `typedtensor` command."""

import sys

from typedtensor.cli.commands import main as main

if __name__ == "__main__":
    sys.exit(main())
