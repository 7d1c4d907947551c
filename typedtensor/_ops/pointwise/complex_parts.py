"""Building complex numbers and taking them apart."""

from ..declare import Composite, Elementwise, operation
from ..kinds import COMPLEX, INEXACT, Tensor

WIDE_FLOATS = "kFloating - kHalf"


@operation(
    Elementwise("Complex<T>{real, imag}"),
    dtypes=WIDE_FLOATS,
    dtype="complex_of(dtype)",
    gradient={"real": "real_component(grad)", "imag": "imag_component(grad)"},
    method=False,
    inplace=False,
)
def complex(real: Tensor, imag: Tensor) -> Tensor:
    """`real + imag * 1j`.

    >>> tt.complex(tt.tensor([1.0]), tt.tensor([2.0])).tolist()
    [(1+2j)]
    """


@operation(
    Composite("complex(abs * cos(angle), abs * sin(angle))"),
    dtypes=WIDE_FLOATS,
    dtype="complex_of(dtype)",
    method=False,
)
def polar(abs: Tensor, angle: Tensor) -> Tensor:
    """The complex number of that magnitude and angle.

    >>> tt.polar(tt.tensor([2.0]), tt.tensor([0.0])).tolist()
    [(2+0j)]
    """


@operation(
    Elementwise("phase(input)", work=4),
    dtypes=INEXACT,
    dtype="real_of(dtype)",
    gradient="angle_gradient(grad, input)",
    saves="input",
    inplace=False,
)
def angle(input: Tensor) -> Tensor:
    """The angle of a complex number, from -pi to pi. That of a real number is 0 or pi.

    >>> round(tt.angle(tt.tensor(1j)).item(), 4)
    1.5708
    """


@operation(Composite("kComplex.may_be(input.dtype()) ? conjugate(input) : input"), inplace=True)
def conj_physical(input: Tensor) -> Tensor:
    """The complex conjugate. A real tensor is returned as it is.

    >>> tt.conj_physical(tt.tensor([1 + 2j])).tolist()
    [(1-2j)]
    """


@operation(Elementwise("conj(input)"), dtypes=COMPLEX, gradient="conjugate(grad)")
def _conjugate(input: Tensor) -> Tensor: ...


@operation(
    Elementwise("input.real"),
    dtypes=COMPLEX,
    dtype="real_of(dtype)",
    gradient="complex(grad, zeros_like(grad))",
)
def _real_component(input: Tensor) -> Tensor: ...


@operation(
    Elementwise("input.imag"),
    dtypes=COMPLEX,
    dtype="real_of(dtype)",
    gradient="complex(zeros_like(grad), grad)",
)
def _imag_component(input: Tensor) -> Tensor: ...
