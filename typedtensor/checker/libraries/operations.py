"""Hands a call of a declared operation to its native rule, and takes the answer back."""

from __future__ import annotations

import ast
import re
from collections.abc import Sequence
from typing import Any

from typedtensor import _native, _properties
from typedtensor._errors import TensorTypeError
from typedtensor._static import UNCHECKED_SHAPE, ArrayType, Choice, Dim, StandIn, Symbol, Unknown
from typedtensor.checker import diagnostics
from typedtensor.checker.diagnostics import Mistake
from typedtensor.checker.interpreter import sequences
from typedtensor.checker.interpreter.machine import Machine
from typedtensor.checker.libraries import arrays, subscripts
from typedtensor.checker.sizes import symbolic
from typedtensor.checker.sizes.facts import is_informative
from typedtensor.checker.sizes.symbolic import Atom, Origin, Polynomial, Size
from typedtensor.checker.values import properties
from typedtensor.checker.values.heap import STATIC
from typedtensor.checker.values.joining import Joiner
from typedtensor.checker.values.kinds import (
    UNCHECKED,
    UNKNOWN,
    Array,
    Call,
    Items,
    List,
    Many,
    OneOf,
    Provenance,
    Record,
    Span,
    Value,
    elements,
    if_present,
    is_anything,
    is_size,
    is_tuple,
    number_kind,
)

NAMES = frozenset(_native.operation_names())
MAX_DEPTH = 4  # of the lists in an argument

_AS_THEY_ARE = frozenset((int, float, bool, complex, str, type(None), type(...), Polynomial, slice))
_SPATIAL = re.compile(r"(?:conv|conv_transpose|pool)([123])d$")
_WRONG_CHOICE = re.compile(r".* must be one of '.*, not '.*")
_CHOICES: dict[str, Sequence[object]] = {
    "dtype": _properties.DTYPES,
    "device": _properties.DEVICES,
    "layout": _properties.LAYOUTS,
}
# The rules that are stricter than the run time's, by the words of their messages.
_REORDERS, _REPEATS = "a transpose is missing", "two copies of"
_ADD_AN_AXIS = ("unsqueeze", "unsqueeze_", "expand_dims", "__getitem__")
_SHARE_THEIR_SIZES = ("where", "nonzero", "Tensor.nonzero")  # results that are indices of one set


def apply(m: Machine, library: arrays.ArrayLibrary, name: str, call: Call) -> Value:
    """The result of an operation, such as "nn.functional.relu" or "Tensor.__add__".

    The arrays among the arguments must be `library`'s. It raises a `Mistake` if the rule does.
    """
    if call.more_keywords:
        return Unknown(reason=f"a `**` that is not known is passed to {name}()")
    first = call.args[0] if call.args else None
    if (spatial := _SPATIAL.search(name)) and (is_anything(first) or isinstance(first, Array)):
        declared = first.type if isinstance(first, Array) else UNCHECKED
        if any(dim.variadic and not dim.size for dim in declared.shape):
            return _with_optional_batch(m, library, name, call, declared, int(spatial[1]) + 1)
    translation = _Translation(m, library, name)
    try:
        result = translation.infer(call)
        if translation.repeated is not None:
            longer = _Translation(m, library, name, copies=3).infer(call)
            result = _extrapolated(result, longer, translation.repeated.length)
    except TensorTypeError as error:
        if translation.is_faithful(call):
            raise Mistake(_code_of(error), str(error)) from None
        result = None
    except (TypeError, ValueError, IndexError, ArithmeticError, RuntimeError) as error:
        if misspelling := _WRONG_CHOICE.match(str(error)):
            raise Mistake(diagnostics.ARGUMENT, misspelling[0]) from None
        return Unknown(reason=f"no rule takes this call: {str(error).splitlines()[0]}")
    if all(map(_has_real_sizes, translation.operands)) and not m.muted:
        m.passed.add(m.frame.user.node)
    return translation.finished(result)


def _has_real_sizes(operand: Value) -> bool:
    return isinstance(operand, Array) and all(type(dim.size) is int for dim in operand.type.shape)


def _adds_an_axis(step: Provenance) -> bool:
    """`x[:, :1]` has a dim of size 1 too, but does not ask for one as `x[:, None]` does."""
    if isinstance(node := step.place.node, ast.Subscript):
        items = node.slice.elts if isinstance(node.slice, ast.Tuple) else [node.slice]
        if all(isinstance(item, ast.Slice) or ast.unparse(item) == "..." for item in items):
            return False
    return step.operation.rpartition(".")[2] in _ADD_AN_AXIS


def _with_optional_batch(
    m: Machine, library: arrays.ArrayLibrary, name: str, call: Call, declared: ArrayType, rank: int
) -> Value:
    """A convolution or a pooling gives channels, even where its input's rank is not known."""
    last = declared.shape[max(i for i, dim in enumerate(declared.shape) if dim.variadic) + 1 :]
    shape = ((Dim(None),) * rank + last)[-rank:]
    unbatched = library.make(m, declared._replace(shape=shape), "input", call.args[:1])
    result = apply(m, library, name, call._replace(args=(unbatched, *call.args[1:])))
    for array in result if is_tuple(result) else (result,):
        if isinstance(array, Array) and not any(dim.variadic for dim in array.type.shape):
            array.type = array.type._replace(shape=UNCHECKED_SHAPE + array.type.shape)
    return result


def _code_of(error: Exception) -> str:
    if _REORDERS in str(error):
        return diagnostics.MISSING_TRANSPOSE
    # The run time refuses the outer product of a dim that has a name.
    is_static = _REPEATS in str(error) and ":" not in str(error).partition(_REPEATS)[2]
    return diagnostics.OUTER_PRODUCT if is_static else diagnostics.code_of(type(error))


class _Translation:
    """One call of a rule, and the algebra that the rule asks.

    A list of unknown length is passed as `copies` of its item, and `*batch` as one size.
    """

    repeated: Many | None = None
    unequal: tuple[Size, Size] | None = None  # a pair that is supposed to differ
    names: dict[Atom, str] | None = None
    is_padded = False
    is_ordered = True  # whether a reshape must keep the order of size variables

    def __init__(
        self, m: Machine, library: arrays.ArrayLibrary, name: str, copies: int = 2
    ) -> None:
        self.m, self.library, self.name, self.copies = m, library, name, copies
        self.operands: list[Value] = []  # the arrays, and the values that are not known
        self.variadic: dict[object, Dim] = {}
        self.undecided: dict[tuple[Size, Size], None] = {}
        self.described: list[Size] = []
        self.placed = False

    def apply(self, operator: str, a: Any, b: Any) -> Size | None:
        return symbolic.calculate(operator, a, b)

    def equal(self, a: Any, b: Any) -> bool | None:
        if (a, b) == self.unequal or self._is_misplaced(a, b):
            return False
        equal = self.m.compare(a, b)
        if equal is None and is_informative(a) and is_informative(b):
            self.undecided[a, b] = None
        return equal

    def factors(self, size: Any) -> list[Symbol]:
        return (
            symbolic.factors(size) if self.is_ordered and self.m.evidence.is_ordered(size) else []
        )

    def describe(self, size: Any) -> str:
        self.described.append(size)
        return symbolic.text(size, self.names)

    def infer(self, call: Call) -> object:
        m = self.m
        if self.name in subscripts.OPERATIONS and len(call.args) > 1:
            key = subscripts.prepared(m, self.library, call.args[0], call.args[1])
            call = call._replace(args=(call.args[0], key, *call.args[2:]))
        args = self._items(call.args, 0)
        if args is None:
            first = next(i for i, arg in enumerate(call.args) if not isinstance(arg, Array))
            if not all(
                number_kind(e) is int or is_anything(e) for e in elements(call.args[first:])
            ):
                return None
            args = [*map(self._native, call.args[:first]), UNKNOWN]
        keywords = {key: self._native(value) for key, value in call.keywords.items()}
        self.placed = keywords.get("device") is not None
        if m.evidence.strict and sum(map(is_size, args)) > 2:
            m.evidence.shapes.add(tuple(Dim(arg) for arg in args if is_size(arg)))
        try:
            result = self._run(args, keywords)
        except TensorTypeError as error:
            if _code_of(error) == diagnostics.MISSING_TRANSPOSE and self._may_skew(args):
                self.is_ordered = False
                return self._run(args, keywords)
            if _code_of(error) == diagnostics.OUTER_PRODUCT and self._is_deliberate():
                self.is_padded = True
                return self.infer(call)
            # Two variables of one name must not read as if a size differed from itself.
            if not (names := symbolic.distinct_names(self.described)):
                raise
            self.names = names
            result = self._run(args, keywords)
        return (
            self._learning(result, args, keywords)
            if self.undecided and m.evidence.strict
            else result
        )

    def is_faithful(self, call: Call) -> bool:
        """Variadic dims passed as one size misstate a rank, unless they meet themselves."""
        first = call.args[0] if call.args else None
        own = first.type.shape if isinstance(first, Array) else ()
        return all(dim.size and dim in own for dim in self.variadic.values())

    def finished(self, result: object) -> Value:
        if type(result) is ArrayType:
            return self._array(result)
        if not isinstance(result, tuple):
            unknown = next((o for o in self.operands if isinstance(o, Unknown) and o.reason), None)
            return Unknown(
                reason=unknown.reason
                if unknown
                else f"the result of {self.name}() is not known here"
            )
        if self.name in _SHARE_THEIR_SIZES and result:
            first = self._array(result[0])
            return (first, *(self._array(first.type) for _ in result[1:]))
        made = map(self._array, result)
        return Record.of(result._fields, made) if hasattr(result, "_fields") else tuple(made)

    def _run(self, args: list[object], keywords: dict[str, object]) -> object:
        found = _native.infer(self.name, tuple(args), keywords, self)
        if len(found) > 1 and all(type(candidate) is ArrayType for candidate in found):
            for candidate in found[1:]:
                found[0] = Joiner(STATIC).types(found[0], candidate)
            return found[0]
        return found[0] if found.count(found[0]) == len(found) else None

    def _learning(self, result: object, args: list[object], keywords: dict[str, object]) -> object:
        """Where the rule would refuse two sizes that differed, they are equal from here on."""
        m, known = self.m, self.m.known
        for pair in list(self.undecided):
            self.unequal = pair
            try:
                self._run(args, keywords)
            except TensorTypeError:
                m.learn(*pair)
                m.evidence.trust(*pair)
        self.unequal = None
        return result if m.known is known else self._run(args, keywords)

    def _is_misplaced(self, a: Size, b: Size) -> bool:
        """Whether a size that data sets is in two operands, but meets its neighbour in one."""
        for data, other in ((a, b), (b, a)):
            atom = symbolic.sole_atom(data)
            if (
                atom
                and atom.origin is Origin.DATA
                and other not in (0, 1)
                and not symbolic.is_opaque(other)
            ):
                shapes = [
                    {dim.size for dim in o.type.shape}
                    for o in self.operands
                    if isinstance(o, Array)
                ]
                return sum(data in s for s in shapes) > 1 and any(
                    {data, other} <= s for s in shapes
                )
        return False

    def _may_skew(self, args: list[object]) -> bool:
        """Relative attention shifts a matrix's rows by reshaping `(n, m)` to `(m, n)`."""
        first, last = args[0], args[-1]
        target = list(last if isinstance(last, (list, tuple)) else args[1:])
        sizes = [dim.size for dim in first.type.shape] if isinstance(first, StandIn) else []
        is_swap = len(sizes) == len(target) > 3 and [*sizes[:-2], *sizes[:-3:-1]] == target
        return is_swap and not self.m.evidence.strict

    def _is_deliberate(self) -> bool:
        """Whether the code itself added the dims of size 1 that make an outer product."""
        operands = [operand for operand in self.operands if isinstance(operand, Array)]
        pending = [max(operands, key=lambda array: len(array.type.shape))]
        if self.is_padded or not all(map(self.m.evidence.is_ordered, self.described[-1:])):
            return not self.is_padded
        for array in pending:
            ones = sum(dim.size == 1 for dim in array.type.shape)
            sources = [o for o in array.step.operands if isinstance(o, Array)] if array.step else []
            alike = [o for o in sources if sum(dim.size == 1 for dim in o.type.shape) >= ones]
            if array.step and not alike and _adds_an_axis(array.step):
                return True
            pending += alike if len(pending) < 1000 else []
        return False

    def _native(self, value: Value, depth: int = 0) -> object:
        if type(value) in _AS_THEY_ARE:
            return value
        if type(value) is OneOf:
            present = if_present(value)
            return self._native(present) if isinstance(present, Array) else UNKNOWN
        if isinstance(value, Array) and value.library is self.library:
            return self._stand_in(value)
        if isinstance(value, Unknown):
            self.operands.append(value)
            return value
        if isinstance(value, Choice):
            index, choices = properties.sole_index(value.bits), _CHOICES.get(value.role, ())
            is_plain = (
                index is not None
                and index < len(choices)
                and not properties.variable_of(value.bits)
            )
            return choices[index or 0] if is_plain else value
        if (is_tuple(value) or isinstance(value, (List, Span))) and depth < MAX_DEPTH:
            items = self._items(self.m.items_of(value), depth + 1)
            if items is not None:
                return items if isinstance(value, List) else tuple(items)
        return UNKNOWN

    def _stand_in(self, array: Array) -> StandIn:
        m, declared = self.m, array.type
        if self.is_padded:
            rank = max(len(o.type.shape) for o in self.operands if isinstance(o, Array))
            declared = declared._replace(
                shape=(Dim(1),) * (rank - len(declared.shape)) + declared.shape
            )
        else:
            self.operands.append(array)
        if m.evidence.strict:
            m.evidence.shapes.add(array.type.shape)
        records = m.modes["gradient"]
        if records is not True and declared.gradient != properties.WITHOUT_GRADIENT:
            declared = declared._replace(
                gradient=properties.WITHOUT_GRADIENT if records is False else properties.ANY_VALUE
            )
        return array if declared is array.type else StandIn(declared)

    def _items(self, items: Items, depth: int) -> list[object] | None:
        translated: list[object] = []
        for item in items:
            if type(item) is not Many:
                translated.append(self._native(item, depth))
            elif type(item.length) is int and item.length <= sequences.MAX_EXPANDED:
                translated += [self._native(item.element, depth)] * item.length
            elif item.dim:
                size = item.dim.size or symbolic.fresh()
                self.variadic[size] = item.dim
                translated.append(size)
            elif isinstance(element := if_present(item.element), Array):
                self.repeated = item if self.repeated is None else Many(element)
                translated += [self._native(element)] * self.copies
            else:
                return None
        return translated

    def _array(self, result: ArrayType) -> Array:
        m, shape = self.m, result.shape
        if (
            "device" in m.modes
            and not self.placed
            and not any(isinstance(o, Array) for o in self.operands)
        ):
            result = result._replace(device=properties.asked("device", m.modes["device"]))
        if m.known.exact:
            shape = tuple(
                d._replace(size=m.known.tidy(d.size)) if type(d.size) is Polynomial else d
                for d in shape
            )
        if self.variadic and not any(dim.variadic for dim in shape):
            whole = all(sum(dim.size == size for dim in shape) == 1 for size in self.variadic)
            shape = (
                tuple(self.variadic.get(dim.size, dim) for dim in shape)
                if whole
                else UNCHECKED_SHAPE
            )
        for dim in shape:
            if dim.size is None and not dim.variadic:
                shape = arrays.with_fresh_sizes(
                    shape, Origin.DATA if self._selects() else Origin.OPAQUE
                )
                break
        result = result if shape is result.shape else result._replace(shape=shape)
        return Array(m.heap, self.library, result, Provenance(self.name, m.place, self.operands))

    def _selects(self) -> bool:
        """Whether only the data can have hidden a size of the result."""
        if self.name == "Tensor.__getitem__":
            return any(
                isinstance(o, Array) and o.type.dtype == properties.DTYPE["bool"]
                for o in self.operands[1:]
            )
        return (
            self.name.rpartition(".")[2] in ("where", "nonzero", "argwhere", "masked_select")
            and len(self.operands) < 3
        )


def _extrapolated(of_two: object, of_three: object, count: Size | None) -> object:
    """The result for `count` items, from those for two and for three."""

    def along_line(a: Size, b: Size) -> Size | None:
        steps = symbolic.calculate("-", count, 2)
        return symbolic.calculate("+", a, symbolic.calculate("*", steps, symbolic.add(b, a, -1)))

    if type(of_two) is not ArrayType or type(of_three) is not ArrayType:
        return None
    # A product over the items, as in `cartesian_prod`, does not grow in equal steps.
    growing = [
        (a.size, b.size)
        for a, b in zip(of_two.shape, of_three.shape, strict=False)
        if a.size != b.size
    ]
    is_linear = all(
        is_size(a) and is_size(b) and symbolic.multiply(2, b) == symbolic.multiply(3, a)
        for a, b in growing
    )
    return Joiner(STATIC, common=along_line if is_linear else None).types(of_two, of_three)
