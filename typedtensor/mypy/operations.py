"""Hands a call of a declared operation to its native rule, and takes the answer back."""

from __future__ import annotations

import functools
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from mypy import errorcodes
from mypy.nodes import OverloadedFuncDef, SymbolNode
from mypy.types import CallableType, TupleType, get_proper_type

from typedtensor import _native, _properties
from typedtensor._errors import TensorTypeError
from typedtensor._hints import symbolic
from typedtensor._hints.symbolic import Polynomial, Size
from typedtensor._static import UNCHECKED_SHAPE, Property, StaticDim, StaticTensor, Unknown
from typedtensor.mypy import notation, objects, places, sources, values
from typedtensor.mypy.facts import is_informative
from typedtensor.mypy.findings import code_of
from typedtensor.mypy.frames import Call, Frame
from typedtensor.mypy.values import UNKNOWN, Choice, Items, Many, Object, Value

_FUNCTIONS = "typedtensor._native.functions"
_PASSED_AS_THEY_ARE = (int, float, complex, str, type(None), type(...), type, Polynomial, Unknown)
_WRONG_CHOICE = re.compile(r".* must be one of '.*, not '.*")
_LARGE = 2**64  # a size beside which constants do not count
_CHOICES = {
    "dtype": _properties.DTYPES,
    "device": _properties.DEVICES,
    "layout": _properties.LAYOUTS,
}


@functools.cache
def names() -> frozenset[str]:
    return frozenset(_native.operation_names())


@functools.cache
def _names_by_stub() -> dict[str, str]:
    parts = (name.split(".") for name in names())
    return {f"{'_'.join([_FUNCTIONS, *path[:-1]])}.{path[-1]}": ".".join(path) for path in parts}


def operation_named(fullname: str) -> str | None:
    return _names_by_stub().get(fullname) if fullname.startswith(_FUNCTIONS) else None


def apply(frame: Frame, name: str, call: Call, stub: SymbolNode | None = None) -> Value:
    """The result of an operation; a mistake is reported, and gives an unchecked result."""
    if call.more_keywords:
        return UNKNOWN
    translation = _Translation(frame, copies=2)
    try:
        result = translation.infer(name, call)
        if translation.repeated is not None:
            longer = _Translation(frame, copies=3).infer(name, call)
            result = _extrapolated(result, longer, translation.repeated.count)
    except TensorTypeError as error:
        if translation.is_faithful(call):
            operands = ", ".join(map(notation.tensor_text, translation.tensors))
            message = "; ".join(line.strip() for line in str(error).splitlines())
            frame.report(call.node, message, code_of(type(error)), operands and f"given {operands}")
        return UNKNOWN
    except (TypeError, ValueError, IndexError, ArithmeticError, RuntimeError) as error:
        # A call that fits no signature is mypy's to report, but the stubs admit any string.
        if misspelling := _WRONG_CHOICE.match(str(error)):
            frame.report(call.node, misspelling[0], errorcodes.ARG_TYPE)
        return UNKNOWN
    if isinstance(result, tuple):
        return _named(tuple(map(translation.finished, result)), stub)
    return UNKNOWN if result is None else translation.finished(result)


def apply_in_place(frame: Frame, name: str, call: Call, stub: SymbolNode | None = None) -> Value:
    before, after = call.args[0], apply(frame, name, call, stub)
    if not isinstance(before, StaticTensor):
        return after
    if not isinstance(after, StaticTensor):
        keeps_shape = name.endswith("__")
        after = replace(
            before, gradient=Property(), shape=before.shape if keeps_shape else UNCHECKED_SHAPE
        )
    if not frame.records_gradients:
        after = replace(after, gradient=before.gradient)
    if after.gradient != before.gradient:
        lost = after.gradient == notation.WITHOUT_GRADIENT
        places.forget_gradients(frame, None if lost else notation.WITHOUT_GRADIENT)
    if [dim.size for dim in after.shape] != [dim.size for dim in before.shape]:
        places.forget_shapes(frame, before)
    if after != before:
        places.update(frame, call.target, after)
    return after


class _Translation:
    """A list of unknown length is passed as `copies` of its item, and `*batch` as one size."""

    def __init__(self, frame: Frame, copies: int) -> None:
        self.frame, self.copies = frame, copies
        self.tensors: list[StaticTensor] = []
        self.runs: dict[object, StaticDim] = {}
        self.placed = False
        self.repeated: Many | None = None

    def infer(self, name: str, call: Call) -> object:
        args = self.items(call.args)
        if args is None:
            first = next(i for i, arg in enumerate(call.args) if not isinstance(arg, StaticTensor))
            if values.kind_of(values.element_of(Items(call.args[first:]))) is not int:
                return None
            args = [*call.args[:first], UNKNOWN]
        keywords = {key: self.native(value) for key, value in call.keywords.items()}
        self.placed = keywords.get("device") is not None
        undecided: dict[tuple[Size, Size], None] = {}

        def run(unequal: tuple[Size, Size] | None = None) -> object:
            def compare(a: Size, b: Size) -> bool | None:
                equal = False if (a, b) == unequal else self.frame.compare(a, b)
                if equal is None and is_informative(a) and is_informative(b):
                    undecided[a, b] = None
                return equal

            token = symbolic.comparison.set(compare)
            try:
                found = _native.infer(name, tuple(args), keywords)
            finally:
                symbolic.comparison.reset(token)
            return _common_to(found) if isinstance(found, list) else found

        result, known = run(), self.frame.state.known
        # Where the rule would refuse two sizes that differed, they are equal from here on.
        for pair in list(undecided):
            try:
                run(unequal=pair)
            except TensorTypeError:
                self.frame.learn(*pair)
                self.frame.evidence.trust(*pair)
        return result if self.frame.state.known is known else run()

    def native(self, value: Value) -> object:
        if isinstance(value, StaticTensor):
            self.tensors.append(value)
            self.frame.evidence.shapes.add(value.shape)
            if self.frame.records_gradients:
                return value
            recording = self.frame.records_gradients is None
            return replace(value, gradient=Property() if recording else notation.WITHOUT_GRADIENT)
        if isinstance(value, _PASSED_AS_THEY_ARE):
            return value
        if isinstance(value, slice):
            parts = value.start, value.stop, value.step
            return slice(
                *(values.SOME_INT if self.hides_sign(p) else self.native(p) for p in parts)
            )
        if isinstance(value, Choice):
            index = notation.sole_index(value.property)
            plain = index is not None and not value.property.variable
            return _CHOICES[value.role][index or 0] if plain else value.property
        if isinstance(value, Items) and (items := self.items(value.items)) is not None:
            return items if value.mutable else tuple(items)
        return UNKNOWN

    def items(self, items: tuple[Value, ...]) -> list[object] | None:
        translated: list[object] = []
        for item in items:
            if not isinstance(item, Many):
                translated.append(self.native(item))
            elif item.run:
                size = item.run.size or symbolic.opaque()
                self.runs[size] = item.run
                translated.append(size)
            elif isinstance(item.element, StaticTensor):
                self.repeated = item if self.repeated is None else Many(item.element)
                translated += [self.native(item.element)] * self.copies
            else:
                return None
        return translated

    def hides_sign(self, bound: Value) -> bool:
        """The rules count a bound from the end if all its terms are negative, and only then."""
        if not isinstance(bound, Polynomial):
            return False
        if bound in self.frame.evidence.negated:
            return True
        from_end, variables = max(bound.terms.values()) < 0, symbolic.variables_in(bound)
        sample = symbolic.substitute(bound, dict.fromkeys(variables, _LARGE))
        if len(variables) == 1 and isinstance(sample, int) and sample:
            return (sample < 0) != from_end
        if any(
            atom.parts and _leads_with_minus(atom.parts[0]) for atom in symbolic.atoms_in(bound)
        ):
            return True
        negated = symbolic.add(0, bound, -1)
        is_minus_size = any(dim.size == negated for tensor in self.tensors for dim in tensor.shape)
        return not from_end and (is_minus_size or _leads_with_minus(bound))

    def is_faithful(self, call: Call) -> bool:
        """A run passed as one size misstates a rank, unless it is matched against itself."""
        own = call.args[0].shape if call.args and isinstance(call.args[0], StaticTensor) else ()
        return all(run.size and run in own for run in self.runs.values())

    def finished(self, result: object) -> Value:
        if not isinstance(result, StaticTensor):
            return result
        if self.frame.default_device and not self.tensors and not self.placed:
            result = replace(result, device=self.frame.default_device.property)
        shape, known = result.shape, self.frame.state.known
        for axis, dim in enumerate(shape) if known.exact else ():
            if type(dim.size) is Polynomial and (size := known.tidy(dim.size)) is not dim.size:
                shape = (*shape[:axis], dim._replace(size=size), *shape[axis + 1 :])
        if self.runs and not any(dim.run for dim in shape):
            whole = all(sum(dim.size == size for dim in shape) == 1 for size in self.runs)
            shape = (
                tuple(self.runs.get(dim.size, dim) for dim in shape) if whole else UNCHECKED_SHAPE
            )
        return result if shape is result.shape else replace(result, shape=shape)


def _common_to(candidates: Sequence[object]) -> object:
    if all(isinstance(candidate, StaticTensor) for candidate in candidates):
        return values.join_all(candidates)
    return candidates[0] if candidates.count(candidates[0]) == len(candidates) else None


def _leads_with_minus(bound: Size) -> bool:
    """`-(k-1)` does and `512-n` does not, and their forms cannot be told apart."""
    terms = symbolic.terms_of(bound)
    degree = max(map(len, terms))
    return all(count < 0 for term, count in terms.items() if len(term) == degree)


def _extrapolated(of_two: object, of_three: object, count: Size | None) -> object:
    def along_line(a: Size, b: Size) -> Size | None:
        steps = symbolic.calculate("-", count, 2)
        return symbolic.calculate("+", a, symbolic.calculate("*", steps, symbolic.add(b, a, -1)))

    if isinstance(of_two, StaticTensor) and isinstance(of_three, StaticTensor):
        sizes = zip(of_two.shape, of_three.shape, strict=False)
        # A product over the items, as in `cartesian_prod`, does not grow in equal steps.
        linear = all(
            symbolic.calculate("*", 2, values.size_in(b.size))
            == symbolic.calculate("*", 3, values.size_in(a.size))
            for a, b in sizes
            if a.size != b.size
        )
        return (
            values.join(of_two, of_three, along_line) if linear else values.join(of_two, of_three)
        )
    return None


def _named(results: tuple[Value, ...], stub: SymbolNode | None) -> Value:
    for signature in _signatures(stub):
        declared = get_proper_type(signature.ret_type)
        if isinstance(declared, TupleType) and len(declared.items) == len(results):
            info = declared.partial_fallback.type
            if info.is_named_tuple:
                fields = dict(zip(objects.fields_of(info), results, strict=True))
                return Object(info, attributes=fields, fresh=True)
    return values.sequence(results)


def _signatures(stub: SymbolNode | None) -> Iterator[CallableType]:
    for item in stub.items if isinstance(stub, OverloadedFuncDef) else [stub]:
        function = sources.function_in(item)
        if function and isinstance(function.type, CallableType):
            yield function.type
