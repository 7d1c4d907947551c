"""What a declaration holds. docs/contributing.md walks through one.

The strings are C++, in which each parameter is a variable of its own name. Each is one call or a
short formula: the build refuses statements, lambdas and more than two lines.
"""

import sys
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Literal

from .kinds import ALL

Signature = Callable[..., object]
Saves = str | Mapping[str, str]
Check = str | tuple[str, ...] | None


@dataclass(frozen=True)
class Elementwise:
    """A scalar expression of type `T`'s operands, from which every device's loops are made."""

    formula: str
    vectorised: bool = True
    """False where the formula calls libm: then one loop serves every instruction set."""
    ulp: float | None = None
    """The bound on the error of a float result, where it is not exactly rounded."""
    divisor: str | None = None
    """The operand in which an integer zero is refused, before anything is written."""
    shortcut: tuple[str, str] | None = None
    """A condition on floats, and a formula that gives the very same values where it holds. Use it
    where only the common case vectorises."""
    work: int | None = None
    """What an element costs, in additions, which decides when threads are worth waking."""
    arithmetic: Literal["Add", "Subtract", "Multiply", "Divide"] | None = None
    """What it does to its two operands where any other number is 1. `tt.fuse` then keeps it in
    registers."""


@dataclass(frozen=True)
class Kernel:
    """A call of a function in native/kernels/<device>/ that fills `result`, which is contiguous."""

    call: str
    first: Literal["read", "overwritten", "updated"] = "read"
    """What becomes of the first parameter. An `"updated"` result starts as a copy of it, and an
    `"overwritten"` one ignores it. In place, either is that very tensor, with its own strides, so
    the kernel must find every mistake before it writes."""
    devices: tuple[Literal["cpu", "cuda"], ...] = ("cpu", "cuda")
    """Where it runs. The build stops unless exactly these devices declare the function."""


@dataclass(frozen=True)
class View:
    """An expression that gives the result's `Placement` in the first parameter's memory."""

    placement: str


@dataclass(frozen=True)
class Composite:
    """An expression of other operations, which give the gradient unless one is declared.

    It may use `result_type`. Names are ignored inside it, and the rule's are put on its result.
    """

    expression: str
    regroups: bool = False
    """Whether, for a contiguous tensor, it is that very memory in the result's shape."""
    update: str | None = None
    """A statement that changes part of the first parameter, for the in-place form when no gradient
    is recorded. It must find every mistake before it writes."""


@dataclass(frozen=True)
class Python:
    """A composite whose body is the function of its name in typedtensor/_composites, in the module
    of the same family and topic. A call costs about a microsecond more than in C++."""


@dataclass(frozen=True)
class Result:
    """One part of a result that has several. What is None is as the declaration says."""

    name: str
    shape: str | None = None
    dtype: str | None = None
    differentiable: bool = True


@dataclass(frozen=True)
class operation:
    """Decorates a signature with a docstring. A leading underscore keeps it private."""

    run: Elementwise | Kernel | View | Composite | Python
    dtypes: str = ALL
    """What the operands may be; with no operands, what the result may be."""
    shape: str | None = None
    """The shape rule; by default all tensors broadcast. A tensor is its `Shape` here."""
    dtype: str = "dtype"
    """The result's dtype, from the operands' `dtype`."""
    device: str | None = None
    """The result's device, where it is not the operands'."""
    check: Check = None
    """A call that refuses bad arguments, or several. Each may follow an `if`. It is part of the
    rule."""
    results: tuple[Result, ...] = ()
    gradient: str | Mapping[str, str] | None = None
    """By parameter, or one expression for the first. `"a, b"` as a key gives both at once.

    It may use `grad`, the tensors in `saves`, `<tensor>_shape`, `<tensor>_type` and
    `<tensor>_needed`; with several results, `grad_<name>`; with a list, `grads`. It may have any
    shape that the parameter broadcasts to, and `Tensor()` is zero. A composite that has no gradient
    says `NO_GRADIENT`, or `no_derivative` if its result does depend on its input.
    """
    saves: Saves = ""
    """The parameters and results whose elements the gradient reads, such as `"input, result"`.
    Where the gradients read different ones, give them by the keys of `gradient`."""
    name: str | None = None
    """The public name, for a further signature of an operation; they are tried in order."""
    aliases: tuple[str, ...] = ()
    """Other public names, such as `"absolute"` or `"nn.functional.softmax"`."""
    module: str = ""
    """`"nn.functional"`, say. Only operations of the top level are also methods."""
    function: bool = True
    method: bool = True
    attribute: bool = False
    """Read as `x.mT`, with no call."""
    inplace: bool | None = None
    """Whether `x.name_()` exists; by default, for elementwise operations. A name that ends in an
    underscore has that form alone."""
    constructor: bool = False
    """Adds the keywords `names`, `dtype`, `layout`, `device` and `requires_grad`."""
    memory_format: bool = False
    """Adds that keyword, which the `*_like` constructors have anyway."""
    bits_as_bool: bool = False
    """Lets the ints 0 and 1 stand for bools, where no arithmetic is done on them."""
    signature: Signature = field(default=lambda: None, repr=False)

    def __call__(self, signature: Signature) -> None:
        DECLARATIONS.append(replace(self, signature=signature))


@dataclass(frozen=True)
class Variant:
    """What operations do with sparse or quantized tensors, which all others refuse.

    The operation's rule still gives the shape, dtype and device. The first that fits is taken.
    """

    takes: Mapping[int | str, Literal["sparse", "quantized", "dense", "number"] | None]
    """By parameter name or position. Tensors that it leaves out must be plain and dense."""
    gives: Literal["sparse", "dense"]
    run: str | None = None
    """As a `Composite`, which may also pass on `operation` and `arguments`; by default, its
    own."""
    check: Check = None
    """What it asks beyond the operation's rule."""
    update: str | None = None
    """As a `Composite`'s."""
    origin: tuple[str, int] = field(default=("", 0), repr=False)
    """The file and line of the call of `of`."""

    def of(self, identifiers: str) -> None:
        """Gives it to operations, by the names of their declarations."""
        caller = sys._getframe(1)
        placed = replace(self, origin=(caller.f_code.co_filename, caller.f_lineno))
        VARIANTS.extend((identifier, placed) for identifier in identifiers.split())


def no_derivative(name: str, parameters: str = "input") -> Mapping[str, str]:
    """The `gradient` of an operation that must raise in backward rather than cut the graph."""
    return {parameters: f'refuse_gradient("{name}")'}


ONLY_VARIANTS = Composite("")
"""For an operation that never takes and gives plain dense tensors alone."""
VARIANTS: list[tuple[str, Variant]] = []
NO_GRADIENT: Mapping[str, str] = {}
DECLARATIONS: list[operation] = []
