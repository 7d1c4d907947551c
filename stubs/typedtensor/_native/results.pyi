# Generated from typedtensor/_ops and native/codegen by `python -m codegen stubs`. Do not edit.
# mypy: disable-error-code="overload-overlap, overload-cannot-match, override, misc"
from typing import NamedTuple

from typedtensor._native.tensor import Tensor

class ATau(NamedTuple):
    a: Tensor
    tau: Tensor

class EigenvaluesEigenvectors(NamedTuple):
    eigenvalues: Tensor
    eigenvectors: Tensor

class HistBinEdges(NamedTuple):
    hist: Tensor
    bin_edges: Tensor

class InverseInfo(NamedTuple):
    inverse: Tensor
    info: Tensor

class LDPivots(NamedTuple):
    LD: Tensor
    pivots: Tensor

class LDPivotsInfo(NamedTuple):
    LD: Tensor
    pivots: Tensor
    info: Tensor

class LInfo(NamedTuple):
    L: Tensor
    info: Tensor

class LUPivots(NamedTuple):
    LU: Tensor
    pivots: Tensor

class LUPivotsInfo(NamedTuple):
    LU: Tensor
    pivots: Tensor
    info: Tensor

class MantissaExponent(NamedTuple):
    mantissa: Tensor
    exponent: Tensor

class MinMax(NamedTuple):
    min: Tensor
    max: Tensor

class PLU(NamedTuple):
    P: Tensor
    L: Tensor
    U: Tensor

class QR(NamedTuple):
    Q: Tensor
    R: Tensor

class ResultInfo(NamedTuple):
    result: Tensor
    info: Tensor

class SignLogabsdet(NamedTuple):
    sign: Tensor
    logabsdet: Tensor

class SolutionResidualsRankSingularValues(NamedTuple):
    solution: Tensor
    residuals: Tensor
    rank: Tensor
    singular_values: Tensor

class StdMean(NamedTuple):
    std: Tensor
    mean: Tensor

class USV(NamedTuple):
    U: Tensor
    S: Tensor
    V: Tensor

class USVh(NamedTuple):
    U: Tensor
    S: Tensor
    Vh: Tensor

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
