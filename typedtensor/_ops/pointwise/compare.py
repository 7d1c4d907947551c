"""Comparisons and tests, which give bools."""

from ..declare import NO_GRADIENT, Composite, Elementwise, Kernel, operation
from ..kinds import COMPLEX, ORDERED, Number, Operand, Tensor


@operation(Elementwise("input == other"), dtype="kBool", bits_as_bool=True)
def eq(input: Operand, other: Operand) -> Tensor:
    """`input == other`.

    >>> tt.eq(tt.tensor([1, 2, 3]), 2).tolist()
    [False, True, False]
    """


@operation(Elementwise("input != other"), dtype="kBool", aliases=("not_equal",), bits_as_bool=True)
def ne(input: Operand, other: Operand) -> Tensor:
    """`input != other`.

    >>> tt.ne(tt.tensor([1, 2, 3]), 2).tolist()
    [True, False, True]
    """


@operation(
    Elementwise("input < other"),
    dtypes=ORDERED,
    dtype="kBool",
    aliases=("less",),
    bits_as_bool=True,
)
def lt(input: Operand, other: Operand) -> Tensor:
    """`input < other`.

    >>> tt.lt(tt.tensor([1, 2, 3]), 2).tolist()
    [True, False, False]
    """


@operation(
    Elementwise("input <= other"),
    dtypes=ORDERED,
    dtype="kBool",
    aliases=("less_equal",),
    bits_as_bool=True,
)
def le(input: Operand, other: Operand) -> Tensor:
    """`input <= other`.

    >>> tt.le(tt.tensor([1, 2, 3]), 2).tolist()
    [True, True, False]
    """


@operation(
    Elementwise("input > other"),
    dtypes=ORDERED,
    dtype="kBool",
    aliases=("greater",),
    bits_as_bool=True,
)
def gt(input: Operand, other: Operand) -> Tensor:
    """`input > other`.

    >>> tt.gt(tt.tensor([1, 2, 3]), 2).tolist()
    [False, False, True]
    """


@operation(
    Elementwise("input >= other"),
    dtypes=ORDERED,
    dtype="kBool",
    aliases=("greater_equal",),
    bits_as_bool=True,
)
def ge(input: Operand, other: Operand) -> Tensor:
    """`input >= other`.

    >>> tt.ge(tt.tensor([1, 2, 3]), 2).tolist()
    [False, True, True]
    """


@operation(Elementwise("isnan(input)"), dtype="kBool", inplace=False)
def isnan(input: Tensor) -> Tensor:
    """Whether it is NaN, in either part if it is complex.

    >>> tt.isnan(tt.tensor([1.0, tt.nan])).tolist()
    [False, True]
    """


@operation(Elementwise("isinf(input)"), dtype="kBool", inplace=False)
def isinf(input: Tensor) -> Tensor:
    """Whether it is infinite, in either part if it is complex.

    >>> tt.isinf(tt.tensor([1.0, -tt.inf, tt.nan])).tolist()
    [False, True, False]
    """


@operation(Elementwise("isfinite(input)"), dtype="kBool", inplace=False)
def isfinite(input: Tensor) -> Tensor:
    """Whether it is neither infinite nor NaN.

    >>> tt.isfinite(tt.tensor([1.0, tt.inf, tt.nan])).tolist()
    [True, False, False]
    """


@operation(
    Elementwise("isinf(input) & !signbit(input)"), dtypes=ORDERED, dtype="kBool", inplace=False
)
def isposinf(input: Tensor) -> Tensor:
    """Whether it is positive infinity.

    >>> tt.isposinf(tt.tensor([tt.inf, -tt.inf])).tolist()
    [True, False]
    """


@operation(
    Elementwise("isinf(input) & signbit(input)"), dtypes=ORDERED, dtype="kBool", inplace=False
)
def isneginf(input: Tensor) -> Tensor:
    """Whether it is negative infinity.

    >>> tt.isneginf(tt.tensor([tt.inf, -tt.inf])).tolist()
    [False, True]
    """


@operation(Elementwise("imag_part(input) == 0"), dtypes=COMPLEX, dtype="kBool", inplace=False)
def _is_on_real_axis(input: Tensor) -> Tensor: ...


@operation(Composite("are_real(input, result_type)"), dtype="kBool", gradient=NO_GRADIENT)
def isreal(input: Tensor) -> Tensor:
    """Whether the imaginary part is zero.

    >>> tt.isreal(tt.tensor([1 + 0j, 1j])).tolist()
    [True, False]
    """


@operation(
    Elementwise("is_close(input, other, rtol, atol, equal_nan)"),
    check="require_tolerances(rtol, atol)",
    dtype="kBool",
    inplace=False,
)
def isclose(
    input: Tensor, other: Tensor, rtol: float = 1e-05, atol: float = 1e-08, equal_nan: bool = False
) -> Tensor:
    """Whether they are equal, or finite and within `atol + rtol * abs(other)` of each other.

    >>> tt.isclose(tt.tensor([1.0, 1.0]), tt.tensor([1.000001, 1.1])).tolist()
    [True, False]
    """


@operation(
    Composite("all(isclose(input, other, rtol, atol, equal_nan))"),
    shape="Shape()",
    dtype="kBool",
    check="broadcast(input, other), require_tolerances(rtol, atol)",
)
def allclose(
    input: Tensor, other: Tensor, rtol: float = 1e-05, atol: float = 1e-08, equal_nan: bool = False
) -> bool:
    """Whether `isclose` holds for every element.

    >>> tt.allclose(tt.ones(3), tt.ones(3) + 1e-6)
    True
    """


@operation(
    Composite("are_equal(input, other)"),
    shape="Shape()",
    dtype="kBool",
    name="equal",
)
def all_equal(input: Tensor, other: Tensor) -> bool:
    """Whether the two have the same sizes and the same elements.

    >>> tt.equal(tt.ones(2), tt.ones(2)), tt.equal(tt.ones(2), tt.ones(1))
    (True, False)
    """


@operation(
    Composite("logical_not(logical_not(reshape(input, {})))"),
    shape="Shape()",
    dtype="kBool",
    check="require_one_element(input)",
)
def is_nonzero(input: Tensor) -> bool:
    """Whether the tensor's only element is not zero.

    >>> tt.is_nonzero(tt.tensor([[0.5]]))
    True
    """


@operation(
    Kernel("is_in(result, elements, test_elements, invert)"),
    dtypes=ORDERED,
    shape="elements",
    dtype="kBool",
    method=False,
)
def isin(
    elements: Tensor, test_elements: Tensor, *, assume_unique: bool = False, invert: bool = False
) -> Tensor:
    """Whether each element equals any of `test_elements`. Either may be a number.

    >>> tt.isin(tt.tensor([1, 2, 3]), tt.tensor([3, 1])).tolist()
    [True, False, True]
    """


@operation(
    Composite("invert ? ne(elements, test_element) : eq(elements, test_element)"),
    dtypes=ORDERED,
    dtype="kBool",
    name="isin",
    method=False,
)
def isin_number(
    elements: Tensor, test_element: Number, *, assume_unique: bool = False, invert: bool = False
) -> Tensor: ...


@operation(
    Composite("eq(any(eq(test_elements, element)), !invert)"),
    dtypes=ORDERED,
    shape="Shape()",
    dtype="kBool",
    name="isin",
    method=False,
)
def number_isin(
    element: Number, test_elements: Tensor, *, assume_unique: bool = False, invert: bool = False
) -> Tensor: ...
