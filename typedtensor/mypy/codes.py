"""The checker's error codes, as mypy's. Making one lets options and comments name it."""

from __future__ import annotations

from mypy import errorcodes
from mypy.errorcodes import ErrorCode

from typedtensor.checker import diagnostics

_ALL = "tensor"
CODES: dict[str, ErrorCode] = {
    diagnostics.ARGUMENT: errorcodes.ARG_TYPE,
    diagnostics.SYNTAX: errorcodes.SYNTAX,
}
# mypy's codes nest only one level deep, so `reporting` sees to the deeper ones.
for name, (description, wider) in diagnostics.CODES.items():
    if name not in CODES:
        CODES[name] = ErrorCode(
            name,
            description,
            "typedtensor",
            default_enabled=name != diagnostics.RIGID_SIZES,
            sub_code_of=CODES[_ALL] if wider else None,
        )
