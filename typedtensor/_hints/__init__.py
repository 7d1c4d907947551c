"""The hints: dtype groups such as `Float`, and the `Shape` and `Dim` of the written-out form.

This module and `arrays` load with the package; what builds a hint loads at the first subscript.
"""

from typing import TYPE_CHECKING, Any, Generic

from typedtensor._hints.arrays import (
    AbstractDtype,
    DTypeGroup,
    cached_subscript,
    make_numpy_struct_dtype,
)

if TYPE_CHECKING:
    # A checker with no plugin reads `Float[Tensor, "b n"]` as a plain `Tensor`.
    from builtins import tuple as Shape
    from typing import Annotated as BFloat16
    from typing import Annotated as Bool
    from typing import Annotated as Complex
    from typing import Annotated as Complex64
    from typing import Annotated as Complex128
    from typing import Annotated as Float
    from typing import Annotated as Float4e2m1fn
    from typing import Annotated as Float8e4m3b11fnuz
    from typing import Annotated as Float8e4m3fn
    from typing import Annotated as Float8e4m3fnuz
    from typing import Annotated as Float8e5m2
    from typing import Annotated as Float8e5m2fnuz
    from typing import Annotated as Float16
    from typing import Annotated as Float32
    from typing import Annotated as Float64
    from typing import Annotated as Inexact
    from typing import Annotated as Int
    from typing import Annotated as Int2
    from typing import Annotated as Int4
    from typing import Annotated as Int8
    from typing import Annotated as Int16
    from typing import Annotated as Int32
    from typing import Annotated as Int64
    from typing import Annotated as Integer
    from typing import Annotated as Key
    from typing import Annotated as Num
    from typing import Annotated as Real
    from typing import Annotated as Shaped
    from typing import Annotated as UInt
    from typing import Annotated as UInt2
    from typing import Annotated as UInt4
    from typing import Annotated as UInt8
    from typing import Annotated as UInt16
    from typing import Annotated as UInt32
    from typing import Annotated as UInt64

    import typing_extensions

    Name_co = typing_extensions.TypeVar("Name_co", covariant=True, default=Any)
    Size_co = typing_extensions.TypeVar("Size_co", covariant=True, default=Any)

    class Dim(Generic[Name_co, Size_co]):
        """One dim of a `Shape`: `Dim[Literal["batch"], Literal[8]]`. Each part may be `Any`."""

    # Static checkers read every `PyTree[...]` as Any.
    Leaf = typing_extensions.TypeVar("Leaf", default=Any)
    Structure = typing_extensions.TypeVar("Structure", default=Any)
    PyTree = typing_extensions.TypeAliasType("PyTree", Any, type_params=(Leaf, Structure))

else:
    from typedtensor._hints.arrays import STANDARD_GROUPS, Dim, PyTree

    Shape = tuple
    globals().update(STANDARD_GROUPS)

__all__ = [
    "AbstractDtype",
    "BFloat16",
    "Bool",
    "Complex",
    "Complex64",
    "Complex128",
    "Dim",
    "Float",
    "Float4e2m1fn",
    "Float8e4m3b11fnuz",
    "Float8e4m3fn",
    "Float8e4m3fnuz",
    "Float8e5m2",
    "Float8e5m2fnuz",
    "Float16",
    "Float32",
    "Float64",
    "Inexact",
    "Int",
    "Int2",
    "Int4",
    "Int8",
    "Int16",
    "Int32",
    "Int64",
    "Integer",
    "Key",
    "Num",
    "PyTree",
    "Real",
    "Shape",
    "Shaped",
    "UInt",
    "UInt2",
    "UInt4",
    "UInt8",
    "UInt16",
    "UInt32",
    "UInt64",
    "make_numpy_struct_dtype",
]


@cached_subscript
def _group_hint(group: DTypeGroup, arguments: tuple[Any, ...]) -> Any:
    """`Float[Tensor, "b n"]`."""
    from typedtensor._hints import strings

    return strings.build(group, arguments)


@cached_subscript
def tensor_hint(tensor: type, arguments: tuple[Any, ...]) -> Any:
    """`Tensor[Gradient, Layout, Device, DType, Shape]`."""
    from typedtensor._hints import written

    return written.build(tensor, arguments)


DTypeGroup.__getitem__ = _group_hint
