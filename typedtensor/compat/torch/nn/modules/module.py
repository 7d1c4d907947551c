"""What programs borrow from the file that defines `Module`."""

from typedtensor.nn._state import EXTRA_STATE, IncompatibleKeys

_EXTRA_STATE_KEY_SUFFIX, _IncompatibleKeys = EXTRA_STATE, IncompatibleKeys


def _addindent(s_: str, numSpaces: int) -> str:
    return s_.replace("\n", "\n" + " " * numSpaces)
