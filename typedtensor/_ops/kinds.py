"""The kinds of parameter that a declaration may have.

Besides these, `bool`, `int`, `float`, `str` and `Literal["a", "b"]` mean themselves, any kind may
be joined with `| None`, and `*name: Ints` takes either several items or one sequence.
"""

from dataclasses import dataclass, replace
from typing import Annotated, Literal


@dataclass(frozen=True)
class Kind:
    native: str
    """Its member of `ParameterKind` in native/dispatch/operation.h."""
    stub: str
    """Its annotation in the stubs."""
    own_dtypes: str | None = None
    """For a tensor that does not share the operands' dtype: those that it may have."""
    any_device: bool = False
    may_repeat: bool = False
    needs_items: bool = False
    """For `*name`: whether giving none is a mistake, where it would silently change nothing."""
    stored: bool = False
    """For a number that becomes an element as it is, and so must not round to infinity."""
    item_choices: tuple[None] | None = None
    """What an item of a list of ints may be instead."""


# Sets of dtypes, as named in native/core/dtype.h. A C++ expression of them serves too.
BOOL = "kBool"
INTEGER = "kInteger"
INTEGRAL = "kIntegral"  # bool or integer
FLOATING = "kFloating"
COMPLEX = "kComplex"
INEXACT = "kInexact"  # float or complex
REAL = "kReal"  # integer or float
ORDERED = "kOrdered"  # all but complex
NUMERIC = "kNumeric"  # all but bool
ALL = "kAll"

TENSOR = Kind("Tensor", "Tensor")
TENSORS = Kind("Tensors", "Sequence[Tensor]")
INDEX_DTYPES = "DTypes(DType::Int32) | DType::Int64"

# Operands: they must agree in layout, device and dtype.
Tensor = Annotated[object, TENSOR]
Tensors = Annotated[object, TENSORS]
OPERAND = Kind("Operand", "Tensor | Number")
Operand = Annotated[object, OPERAND]
FillOperand = Annotated[object, replace(OPERAND, stored=True)]

# Tensors with a dtype of their own.
Index = Annotated[object, replace(TENSOR, own_dtypes=INDEX_DTYPES)]
Indices = Annotated[object, replace(TENSORS, own_dtypes=INDEX_DTYPES)]
Mask = Annotated[object, replace(TENSOR, own_dtypes=BOOL)]
AnyDType = Annotated[object, replace(TENSOR, own_dtypes=ALL)]
AnyTensor = Annotated[object, replace(TENSOR, own_dtypes=ALL, any_device=True)]
AnyDTypes = Annotated[object, replace(TENSORS, own_dtypes=ALL)]
HostIndex = Annotated[object, replace(TENSOR, own_dtypes=INDEX_DTYPES, any_device=True)]
"""An index that may be on any device, since the host reads it."""
IndicesOrMasks = Annotated[
    object, replace(TENSORS, own_dtypes=f"{INDEX_DTYPES} | kBool", any_device=True)
]
Like = Annotated[object, Kind("Like", "Tensor")]
"""A tensor of which only the shape is read."""

NUMBER = Kind("Number", "Number | Tensor")
Number = Annotated[object, NUMBER]
"""A Python number that takes the operands' dtype, and must fit it."""
FillNumber = Annotated[object, replace(NUMBER, stored=True)]
AnyNumber = Annotated[object, Kind("AnyNumber", "Number | Tensor")]
INTS = Kind("Ints", "SupportsIndex | Sequence[SupportsIndex]")
Ints = Annotated[object, INTS]
SomeInts = Annotated[object, replace(INTS, needs_items=True)]
SizesOrNone = Annotated[
    object, Kind("Ints", "SupportsIndex | Sequence[SupportsIndex | None]", item_choices=(None,))
]
"""Rules get `kNoSize` for a None."""
Floats = Annotated[object, Kind("Floats", "SupportsFloat | Sequence[SupportsFloat]")]

# Dims of the first tensor parameter, by index or name. Rules and kernels get checked indices.
Dim = Annotated[object, Kind("Dim", "DimLike")]
DIMS = Kind("Dims", "DimLike | Sequence[DimLike]")
Dims = Annotated[object, DIMS]
SomeDims = Annotated[object, replace(DIMS, needs_items=True)]
RepeatableDims = Annotated[object, replace(DIMS, may_repeat=True)]
NewDim = Annotated[object, Kind("NewDim", "DimLike")]
"""Where to insert a dim; a name means before the dim of that name."""
DimPairs = Annotated[object, Kind("DimPairs", f"Sequence[{DIMS.stub}]")]
"""As many dims of the first parameter as of the second; rules and kernels get them in one list."""

Name = Annotated[object, Kind("Name", "str")]
Names = Annotated[object, Kind("Names", "NameOrGap | Sequence[NameOrGap]")]
NamedSizes = Annotated[
    object, Kind("NamedSizes", "Sequence[SupportsIndex | tuple[str, SupportsIndex]]")
]
KeywordSizes = Annotated[object, Kind("NamedSizes", "SupportsIndex")]
"""For `**sizes`, which rules get as a `Shape`."""
Subscript = Annotated[object, Kind("Subscript", "Subscript")]
"""What stands between the brackets of `x[...]`."""

# The dispatcher applies these to the result itself.
ResultNames = Annotated[object, Kind("ResultNames", "Sequence[str | None]")]
ResultDType = Annotated[object, Kind("ResultDType", "DTypeLike")]
ResultDevice = Annotated[object, Kind("ResultDevice", "DeviceLike")]
ResultLayout = Annotated[object, Kind("ResultLayout", "LayoutLike")]
ResultLike = Annotated[object, Kind("ResultLike", "Tensor")]
"""A tensor whose dtype and device the result takes."""
RequiresGrad = Annotated[object, Kind("RequiresGrad", "builtins.bool")]
CastTo = Annotated[object, Kind("CastTo", "DTypeLike")]
"""The `dtype=` of `sum`: the operands are cast to it first, and the result has it."""
InPlace = Annotated[object, Kind("InPlace", "builtins.bool")]
"""The `inplace=` of `relu`."""

MemoryFormat = Literal["preserve_format", "contiguous_format", "channels_last", "channels_last_3d"]
"""Taken as PyTorch takes it. It changes no value there, and nothing here."""

Generator = Annotated[object, Kind("Generator", "Generator")]
