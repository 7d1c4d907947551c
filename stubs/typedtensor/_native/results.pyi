# Generated from typedtensor/_ops and native/codegen by `python -m codegen stubs`. Do not edit.
# mypy: disable-error-code="overload-overlap, overload-cannot-match, override, misc"
from typing import NamedTuple

from typedtensor._native.tensor import Tensor

class HistBinEdges(NamedTuple):
    hist: Tensor
    bin_edges: Tensor

class MantissaExponent(NamedTuple):
    mantissa: Tensor
    exponent: Tensor

class MinMax(NamedTuple):
    min: Tensor
    max: Tensor

class StdMean(NamedTuple):
    std: Tensor
    mean: Tensor

class ValuesCounts(NamedTuple):
    values: Tensor
    counts: Tensor

class ValuesIndices(NamedTuple):
    values: Tensor
    indices: Tensor

class ValuesInverse(NamedTuple):
    values: Tensor
    inverse: Tensor

class ValuesInverseCounts(NamedTuple):
    values: Tensor
    inverse: Tensor
    counts: Tensor

class VarMean(NamedTuple):
    var: Tensor
    mean: Tensor
