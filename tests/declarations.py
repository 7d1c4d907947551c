"""The declarations, as the generator reads them, so that tests can cover every operation."""

import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
sys.path.append(str(ROOT / "native"))

from codegen.entries import entries_of  # noqa: E402
from codegen.model import declare, load_operations  # noqa: E402

OPERATIONS = load_operations()
VARIANTS = declare.VARIANTS
ENTRIES = entries_of(OPERATIONS)


def callable_of(library, entry):
    """The entry as a plain function of `library`, which may be PyTorch."""
    if entry.form == "Attribute":
        return lambda tensor: getattr(tensor, entry.name)
    if entry.form == "Method":
        return lambda tensor, *args, **kwargs: getattr(tensor, entry.name)(*args, **kwargs)
    found = library
    for part in entry.qualified_name.split("."):
        found = getattr(found, part)
    return found
