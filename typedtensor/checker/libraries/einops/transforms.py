"""`rearrange`, `reduce`, `repeat`, `einsum` and `parse_shape`."""

from __future__ import annotations

import functools
import re
import string
from collections.abc import Sequence

from typedtensor._static import UNCHECKED_SHAPE, ArrayType, Dim, Shape, Unknown
from typedtensor.checker.diagnostics import ARGUMENT, Mistake
from typedtensor.checker.interpreter.machine import Machine
from typedtensor.checker.libraries import arrays, shapes
from typedtensor.checker.libraries.einops import backends, patterns
from typedtensor.checker.libraries.einops.patterns import ELLIPSIS, Lengths, Side, require
from typedtensor.checker.sizes.symbolic import Size
from typedtensor.checker.values import properties
from typedtensor.checker.values.kinds import (
    SOME_INT,
    UNKNOWN,
    Array,
    Call,
    Dict,
    Rule,
    Value,
    if_present,
    int_value,
    is_counted,
    size_in,
)

NO_PATTERN = Unknown(reason="the einops pattern is not known")
_REDUCTIONS = ("min", "max", "sum", "mean", "prod", "any", "all")
_PARAMETERS = ("tensor", "pattern", "reduction")


def lengths_in(call: Call, names: Sequence[str], parameters: Sequence[str]) -> Lengths:
    """The sizes among the keywords. An unknown `**` may give one to any of `names`."""
    lengths: dict[str, Size | None] = dict.fromkeys(names if call.more_keywords else ())
    for name, value in call.keywords.items():
        if name not in parameters:
            size = size_in(if_present(value))
            lengths[name] = None if type(size) is int and size < 0 else size
    return lengths


def transform(function: str, m: Machine, call: Call) -> Value:
    pattern = call.argument(1, "pattern")
    if not isinstance(pattern, str):
        return NO_PATTERN
    reduction = call.argument(2, "reduction") if function == "reduce" else None
    if reduction in ("rearrange", "repeat"):
        function = str(reduction)
    elif isinstance(reduction, str) and reduction not in _REDUCTIONS:
        choices = ", ".join(map(repr, _REDUCTIONS))
        raise Mistake(ARGUMENT, f"reduce(): reduction must be one of {choices}, not {reduction!r}")
    with patterns.explained(function, pattern):
        left, right = map(patterns.parse, patterns.halves(pattern))
        lengths = lengths_in(call, left.names + right.names, _PARAMETERS)
        _check_sides(function, left, right, lengths)
        array = backends.as_array(m, call.argument(0, "tensor"))
        axes = {name: (Dim(size),) for name, size in lengths.items()}
        found = axes | patterns.matched(m, left, array.type.shape, lengths)
    like = array.type
    dropped = [axis for axis in left.axes if axis not in right.names]
    if any(isinstance(axis, int) or found[axis] for axis in dropped):
        like = backends.reduced(m, array, reduction)
        if dropped == [ELLIPSIS] and all(dim.variadic for dim in found[ELLIPSIS]):
            # With no dim to reduce, the dtype stays as it is.
            like = like._replace(dtype=properties.either(like.dtype, array.type.dtype))
    return backends.result(m, function, like, patterns.composed(m, right, found), (array,))


def _check_sides(function: str, left: Side, right: Side, lengths: Lengths) -> None:
    for axis in left.axes if function != "reduce" else ():
        require(axis in right.names, f"{_named(axis)} is on the left only")
    for axis in right.axes:
        if function != "repeat" or axis == ELLIPSIS:
            require(axis in left.names, f"{_named(axis)} is on the right only")
        elif isinstance(axis, str):
            require(axis in left.names or axis in lengths, f"the new axis {axis!r} needs a size")
    for name in lengths:
        require(name in left.names or name in right.names, f"there is no axis {name!r}")


def _named(axis: patterns.Axis) -> str:
    return repr(axis) if isinstance(axis, str) else f"the unnamed axis {axis}"


def contracted(
    m: Machine, terms: Sequence[Sequence[str]], output: Sequence[str], operands: Sequence[Array]
) -> Shape:
    """The native `einsum` rule, with words for its letters."""
    words = dict.fromkeys(word for term in terms for word in term if word != ELLIPSIS)
    if len(words) > len(string.ascii_letters):
        return UNCHECKED_SHAPE
    letters = {ELLIPSIS: ELLIPSIS, **dict(zip(words, string.ascii_letters, strict=False))}
    for word in output:
        require(word in letters, f"{word!r} is on the right only")
    *inputs, last = ("".join(letters[word] for word in term) for term in (*terms, output))
    try:
        return shapes.infer(m, "einsum", f"{','.join(inputs)}->{last}", *operands)
    except Mistake as mistake:
        spelling = {letter: word for word, letter in letters.items()}

        def in_words(quoted: re.Match[str]) -> str:
            return repr(" ".join(spelling[s] for s in re.findall(r"\.\.\.|\w", quoted[1])))

        message = re.sub(r"^'([a-zA-Z.]*)'", in_words, mistake.message)
        raise Mistake(mistake.code, message) from None


def _einsum(m: Machine, call: Call) -> Value:
    pattern = call.args[-1] if call.args else None
    if not isinstance(pattern, str) or not is_counted(call.args):
        return NO_PATTERN
    operands = backends.arrays_in(backends.as_arrays(m, call.args[:-1]))
    with patterns.explained("einsum", pattern):
        inputs, output = patterns.halves(pattern)
        sides = [patterns.parse(term, True, True) for term in inputs.split(",")]
        sides.append(patterns.parse(output, allows_blanks=True))
        is_flat = all(len(g) == 1 and isinstance(g[0], str) for s in sides for g in s.groups)
        require(is_flat, "each dim must be one named axis")
        count = len(sides) - 1
        require(count == len(operands), f"{count} inputs are named, but {len(operands)} given")
        shape = contracted(m, [side.names for side in sides[:-1]], sides[-1].names, operands)
    like = backends.combined(m, operands)
    if not properties.must_be(like.dtype, properties.INEXACT):
        # PyTorch sums small integers to int64, but only along some of its paths.
        like = like._replace(dtype=properties.either(like.dtype, properties.DTYPE["int64"]))
    elif m.modes.get("autocast"):
        like = like._replace(dtype=properties.either(like.dtype, properties.FLOAT))
    return backends.result(m, "einsum", like, shape, operands)


def _parse_shape(m: Machine, call: Call) -> Value:
    pattern = call.argument(1, "pattern")
    if not isinstance(pattern, str):
        return Dict(m.heap, {}, SOME_INT)
    array = backends.as_array(m, call.argument(0, "x"))
    array.library.sizes(m, array)  # gives a variable to each size that has none
    with patterns.explained("parse_shape", pattern):
        side = patterns.parse(pattern, allows_blanks=True)
        require(all(len(group) < 2 for group in side.groups), "a dim cannot be split")
        found = patterns.matched(m, side, array.type.shape, {})
    names = (name for name in side.names if name not in ("_", ELLIPSIS))
    return Dict(m.heap, {name: int_value(found[name][0].size) for name in names})


def _asnumpy(m: Machine, call: Call) -> Value:
    array = if_present(call.argument(0, "tensor"))
    if not isinstance(array, Array):
        return UNKNOWN
    like = ArrayType(
        properties.WITHOUT_GRADIENT,
        properties.DENSE,
        properties.CPU,
        properties.possible(array.type.dtype),
        tuple(dim._replace(name=None) for dim in array.type.shape),
    )
    return arrays.library_named(m, "numpy.ndarray").make(m, like, "asnumpy", (array,))


RULES: dict[str, Rule] = {
    **{name: functools.partial(transform, name) for name in ("rearrange", "reduce", "repeat")},
    "einsum": _einsum,
    "parse_shape": _parse_shape,
    "asnumpy": _asnumpy,
}
