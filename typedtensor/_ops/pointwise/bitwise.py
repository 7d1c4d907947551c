"""Logical and bitwise operations, and those that only integers have."""

from ..declare import Elementwise, operation
from ..kinds import INTEGER, INTEGRAL, Operand, Tensor


@operation(Elementwise("input & other"), dtypes=INTEGRAL, bits_as_bool=True)
def bitwise_and(input: Operand, other: Operand) -> Tensor:
    """`input & other`.

    >>> tt.bitwise_and(tt.tensor([12]), 10).tolist()
    [8]
    """


@operation(Elementwise("input | other"), dtypes=INTEGRAL, bits_as_bool=True)
def bitwise_or(input: Operand, other: Operand) -> Tensor:
    """`input | other`.

    >>> tt.bitwise_or(tt.tensor([12]), 10).tolist()
    [14]
    """


@operation(Elementwise("input ^ other"), dtypes=INTEGRAL, bits_as_bool=True)
def bitwise_xor(input: Operand, other: Operand) -> Tensor:
    """`input ^ other`.

    >>> tt.bitwise_xor(tt.tensor([12]), 10).tolist()
    [6]
    """


@operation(Elementwise("bitwise_not(input)"), dtypes=INTEGRAL)
def bitwise_not(input: Tensor) -> Tensor:
    """`~input`: each bit flipped, or a bool negated.

    >>> tt.bitwise_not(tt.tensor([0, 5])).tolist()
    [-1, -6]
    """


@operation(Elementwise("shift_left(input, other)"), dtypes=INTEGER)
def bitwise_left_shift(input: Operand, other: Operand) -> Tensor:
    """`input << other`. A count that is negative, or at least the dtype's width, gives 0.

    >>> tt.bitwise_left_shift(tt.tensor([1, -3]), 2).tolist()
    [4, -12]
    """


@operation(Elementwise("shift_right(input, other)"), dtypes=INTEGER)
def bitwise_right_shift(input: Operand, other: Operand) -> Tensor:
    """`input >> other`, which keeps the sign.

    >>> tt.bitwise_right_shift(tt.tensor([8, -8]), 2).tolist()
    [2, -2]
    """


@operation(Elementwise("cast<bool>(input) & cast<bool>(other)"), dtype="kBool")
def logical_and(input: Tensor, other: Tensor) -> Tensor:
    """Whether both are non-zero.

    >>> tt.logical_and(tt.tensor([0, 1, 2]), tt.tensor([0, 0, 3])).tolist()
    [False, False, True]
    """


@operation(Elementwise("cast<bool>(input) | cast<bool>(other)"), dtype="kBool")
def logical_or(input: Tensor, other: Tensor) -> Tensor:
    """Whether either is non-zero.

    >>> tt.logical_or(tt.tensor([0, 1, 2]), tt.tensor([0, 0, 3])).tolist()
    [False, True, True]
    """


@operation(Elementwise("cast<bool>(input) ^ cast<bool>(other)"), dtype="kBool")
def logical_xor(input: Tensor, other: Tensor) -> Tensor:
    """Whether exactly one is non-zero.

    >>> tt.logical_xor(tt.tensor([0, 1, 2]), tt.tensor([0, 0, 3])).tolist()
    [False, True, False]
    """


@operation(Elementwise("!cast<bool>(input)"), dtype="kBool")
def logical_not(input: Tensor) -> Tensor:
    """Whether it is zero.

    >>> tt.logical_not(tt.tensor([0, 2])).tolist()
    [True, False]
    """


@operation(Elementwise("gcd(input, other)", vectorised=False), dtypes=INTEGER)
def gcd(input: Tensor, other: Tensor) -> Tensor:
    """The greatest common divisor.

    >>> tt.gcd(tt.tensor([12, 0]), tt.tensor([-18, 5])).tolist()
    [6, 5]
    """


@operation(Elementwise("lcm(input, other)", vectorised=False), dtypes=INTEGER)
def lcm(input: Tensor, other: Tensor) -> Tensor:
    """The least common multiple.

    >>> tt.lcm(tt.tensor([4, 0]), tt.tensor([-6, 5])).tolist()
    [12, 0]
    """
