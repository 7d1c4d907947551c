"""The dtypes, by name, that each group such as `Float` allows. Some only other libraries have."""

_UNSIGNED = ("UInt2", "UInt4", "UInt8", "UInt16", "UInt32", "UInt64")
_SIGNED = ("Int2", "Int4", "Int8", "Int16", "Int32", "Int64")
_FLOATS = (
    *("Float4e2m1fn", "Float8e4m3b11fnuz", "Float8e4m3fn", "Float8e4m3fnuz", "Float8e5m2"),
    *("Float8e5m2fnuz", "BFloat16", "Float16", "Float32", "Float64"),
)
_COMPLEX = ("Complex64", "Complex128")


def _dtypes(*groups: str) -> tuple[str, ...]:
    return tuple(group.lower().replace("4e2", "4_e2").replace("8e", "8_e") for group in groups)


# None allows every dtype.
GROUPS: dict[str, tuple[str, ...] | None] = {
    "Shaped": None,
    "Bool": ("bool",),
    "Key": ("prng_key",),
    "UInt": _dtypes(*_UNSIGNED),
    "Int": _dtypes(*_SIGNED),
    "Integer": _dtypes(*_UNSIGNED, *_SIGNED),
    "Float": _dtypes(*_FLOATS),
    "Complex": _dtypes(*_COMPLEX),
    "Inexact": _dtypes(*_FLOATS, *_COMPLEX),
    "Real": _dtypes(*_UNSIGNED, *_SIGNED, *_FLOATS),
    "Num": _dtypes(*_UNSIGNED, *_SIGNED, *_FLOATS, *_COMPLEX),
    **{group: _dtypes(group) for group in (*_UNSIGNED, *_SIGNED, *_FLOATS, *_COMPLEX)},
}
