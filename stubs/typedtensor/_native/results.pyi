# Generated from typedtensor/_ops and native/codegen by `python -m codegen stubs`. Do not edit.
# mypy: disable-error-code="overload-overlap, overload-cannot-match, override, misc"
from typing import NamedTuple

from typedtensor._native.tensor import Tensor

class MantissaExponent(NamedTuple):
    mantissa: Tensor
    exponent: Tensor

class StdMean(NamedTuple):
    std: Tensor
    mean: Tensor

class VarMean(NamedTuple):
    var: Tensor
    mean: Tensor
