"""Views of the parts of complex numbers, and conjugates, which are always computed at once."""

from ..declare import NO_GRADIENT, Composite, View, operation
from ..kinds import ALL, COMPLEX, Tensor
from ..pointwise.complex_parts import WIDE_FLOATS

NEVER = operation(
    Composite("constant(result_type, false)"),
    shape="Shape()",
    dtype="DType::Bool",
    device="Device::Cpu",
    gradient=NO_GRADIENT,
)


def declare_part(name: str, part: int, words: str) -> None:
    for is_attribute in (False, True):

        def view(input: Tensor) -> Tensor: ...

        view.__name__ = f"{name}_attribute" if is_attribute else f"{name}_view"
        call = f"z.{name}" if is_attribute else f"tt.{name}(z)"
        view.__doc__ = f"""A view of the {words}.

        >>> z = tt.tensor([1 + 2j])
        >>> {call}.tolist()
        [{part + 1.0}]
        """
        operation(
            View(f"complex_part_place(input, {part})"),
            dtypes=COMPLEX if part else ALL,
            dtype="real_of(dtype)",
            gradient="complex(zeros_like(grad), grad)" if part else "grad",
            name=name,
            method=False,
            attribute=is_attribute,
        )(view)


declare_part("real", 0, "real parts; of a tensor that is not complex, all of it")
declare_part("imag", 1, "imaginary parts")


@operation(
    View("both_parts_place(input)"),
    dtypes=COMPLEX,
    shape="input + Shape{Dim(2)}",
    dtype="real_of(dtype)",
    gradient="view_as_complex(contiguous(grad))",
    method=False,
)
def view_as_real(input: Tensor) -> Tensor:
    """A view with the real and imaginary parts as a new last dim.

    >>> tt.view_as_real(tt.tensor([1 + 2j])).tolist()
    [[1.0, 2.0]]
    """


@operation(
    View("paired_place(input)"),
    dtypes=WIDE_FLOATS,
    shape="without_parts(input)",
    dtype="complex_of(dtype)",
    gradient="view_as_real(grad)",
    method=False,
)
def view_as_complex(input: Tensor) -> Tensor:
    """A view of a last dim of size 2 as real and imaginary parts.

    >>> tt.view_as_complex(tt.tensor([[1.0, 2.0]])).tolist()
    [(1+2j)]
    """


@operation(Composite("conj_physical(input)"), name="conj")
def eager_conjugate(input: Tensor) -> Tensor:
    """The complex conjugate, as a copy. A real tensor is returned as it is.

    >>> tt.tensor([1 + 2j]).conj().tolist()
    [(1-2j)]
    """


ADJOINT = Composite("conj_physical(mT(input))")


@operation(ADJOINT, shape="transposed(input, -2, -1)")
def adjoint(input: Tensor) -> Tensor:
    """The conjugate, with the last two dims swapped: a view if real, and a copy if complex.

    >>> tt.tensor([[1j, 2j]]).adjoint().imag.tolist()
    [[-1.0], [-2.0]]
    """


@operation(ADJOINT, shape="transposed(input, -2, -1)", attribute=True)
def mH(input: Tensor) -> Tensor:
    """As `adjoint()`.

    >>> tt.zeros(5, 2, 3).mH.shape
    (5, 3, 2)
    """


@operation(
    ADJOINT,
    check='if (!input.empty()) require_rank(input, 2, "input")',
    shape="transposed(input, -2, -1)",
    name="H",
    attribute=True,
)
def matrix_adjoint(input: Tensor) -> Tensor:
    """As `adjoint()`, for one matrix.

    >>> tt.zeros(2, 3).H.shape
    (3, 2)
    """


@operation(Composite("input"))
def resolve_conj(input: Tensor) -> Tensor:
    """The tensor itself, since no conjugation is ever pending.

    >>> tt.tensor([1 + 2j]).conj().resolve_conj().tolist()
    [(1-2j)]
    """


@operation(Composite("input"))
def resolve_neg(input: Tensor) -> Tensor:
    """The tensor itself, since no negation is ever pending.

    >>> tt.ones(1).resolve_neg().tolist()
    [1.0]
    """


@NEVER
def is_conj(input: Tensor) -> bool:
    """False, since `conj` computes its result at once.

    >>> tt.tensor([1j]).conj().is_conj()
    False
    """


@NEVER
def is_neg(input: Tensor) -> bool:
    """False, since no negation is ever pending.

    >>> tt.tensor([1j]).conj().imag.is_neg()
    False
    """
