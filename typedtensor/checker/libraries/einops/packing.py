"""`pack` and `unpack`."""

from __future__ import annotations

from typedtensor._static import UNCHECKED_SHAPE, Dim, Shape
from typedtensor.checker.interpreter import sequences
from typedtensor.checker.interpreter.machine import Machine
from typedtensor.checker.libraries import shapes
from typedtensor.checker.libraries.einops import backends, patterns
from typedtensor.checker.libraries.einops.patterns import require
from typedtensor.checker.libraries.einops.transforms import NO_PATTERN
from typedtensor.checker.sizes import symbolic
from typedtensor.checker.sizes.symbolic import Size
from typedtensor.checker.values.kinds import Array, Call, List, Many, Rule, Value, is_counted


def _layout(pattern: str) -> tuple[int, int]:
    """The number of axes, and which of them is `*`."""
    words = pattern.split()
    require("*" in words, "there must be a '*'")
    for word in words:
        require(word == "*" or patterns.is_name(word), f"{word!r} cannot name an axis")
        require(words.count(word) == 1, f"{word!r} is there twice")
    return len(words), words.index("*")


def _spliced(places: list[Shape], star: int, middle: Shape) -> Shape:
    dims = sum((*places[:star], middle, *places[star + 1 :]), ())
    return tuple(dim._replace(name=None) for dim in dims)


def _pack(m: Machine, call: Call) -> Value:
    pattern = call.argument(1, "pattern")
    items = backends.as_arrays(m, m.items_of(call.argument(0, "tensors")))
    if not isinstance(pattern, str) or not items:
        return NO_PATTERN
    parts = backends.arrays_in(items)
    flattened: list[Value] = []
    packed: list[Value] = []
    with patterns.explained("pack", pattern):
        count, star = _layout(pattern)
        for item, part in zip(items, parts, strict=True):
            places = patterns.aligned(part.type.shape, count, star)
            merged = Dim(shapes.element_count(places[star]))
            flat = shapes.operand(m, _spliced(places, star, (merged,)))
            sizes = shapes.as_sizes(places[star])
            flattened.append(Many(flat, item.length) if type(item) is Many else flat)
            packed.append(Many(sizes, item.length) if type(item) is Many else sizes)
        shape = shapes.infer(m, "cat", tuple(flattened), star)
    array = backends.result(m, "pack", backends.combined(m, parts), shape, parts)
    return array, List(m.heap, tuple(packed))


def _unpack(m: Machine, call: Call) -> Value:
    pattern = call.argument(2, "pattern")
    if not isinstance(pattern, str):
        return NO_PATTERN
    array = backends.as_array(m, call.argument(0, "tensor"))
    packed = sequences.expanded(m.items_of(call.argument(1, "packed_shapes")))

    def piece(middle: Shape) -> Array:
        return backends.result(m, "unpack", array.type, _spliced(places, star, middle), (array,))

    with patterns.explained("unpack", pattern):
        count, star = _layout(pattern)
        places = patterns.aligned(array.type.shape, count, None)
        if not is_counted(packed):
            return List(m.heap, (Many(piece(UNCHECKED_SHAPE), sequences.length_of(packed)),))
        middles = [shapes.from_sizes(m.items_of(sizes)) for sizes in packed]
        middles = _filled(m, middles, shapes.size_of(places[star][0]))
    return List(m.heap, tuple(map(piece, middles)))


def _filled(m: Machine, middles: list[Shape], size: Size | None) -> list[Shape]:
    """Checks that the pieces make up the packed axis, and works out a size that is given as -1."""
    gap = Dim(-1)
    gapped = [middle for middle in middles if gap in middle]
    require(sum(middle.count(gap) for middle in gapped) < 2, "only one size may be -1")
    taken: Size | None = 0
    for middle in middles:
        taken = symbolic.calculate("+", taken, 0 if gap in middle else shapes.element_count(middle))
    problem = f"shapes {', '.join(map(shapes.text, middles))} do not make up a size of {size}"
    if not gapped:
        require(not middles or not shapes.differ(m, taken, size), problem)
        return middles
    others = shapes.element_count(tuple(dim for dim in gapped[0] if dim != gap))
    length, fits = shapes.exact_quotient(m, symbolic.calculate("-", size, taken), others)
    if type(length) is int and length < 0:
        length = None  # einops then cuts pieces that overlap
    else:
        require(fits, problem)
    return [tuple(Dim(length) if dim == gap else dim for dim in middle) for middle in middles]


RULES: dict[str, Rule] = {"pack": _pack, "unpack": _unpack}
