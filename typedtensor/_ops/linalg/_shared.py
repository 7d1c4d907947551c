"""What the declarations of linear algebra share."""

from collections.abc import Callable
from typing import Annotated, Any, Literal

from ..declare import Composite, Kernel, Python, Result, Signature, operation
from ..kinds import FLOATING, Kind

LAPACK = "kInexact - kHalf"
REAL_PART = "real_of(dtype)"

Tolerance = Annotated[object, Kind("Operand", "Tensor | builtins.float", own_dtypes=FLOATING)]
"""One number, or a float tensor that broadcasts to the batch."""
NormName = Literal["fro", "nuc"]


def linalg(
    run: Kernel | Composite | Python, *, dtypes: str = LAPACK, **fields: Any
) -> Callable[[Signature], None]:
    """As `operation`, for a function of `tt.linalg`. That of `linalg_svd` is called `svd`."""

    def declare(signature: Signature) -> None:
        named = {"name": signature.__name__.removeprefix("linalg_"), **fields}
        operation(run, dtypes, module="linalg", **named)(signature)

    return declare


def matrices(name: str) -> str:
    return f'require_matrices({name}, "{name}")'


def squares(name: str) -> str:
    return f'require_square_matrices({name}, "{name}")'


def part(name: str, letters: str) -> str:
    """See `matrix_part` in native/rules/linalg/linalg.h."""
    return f'matrix_part({name}, "{letters}")'


def info(name: str) -> Result:
    return Result("info", part(name, ""), "DType::Int32", differentiable=False)


def pivots(name: str) -> Result:
    return Result("pivots", part(name, "k"), "DType::Int32", differentiable=False)
