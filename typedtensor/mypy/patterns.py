"""Models repeat their layers, so the constructor of one of ours is followed once, on stand-ins."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace

from mypy.nodes import TypeInfo

from typedtensor._hints import symbolic
from typedtensor._hints.symbolic import Atom, Origin, Polynomial, Size
from typedtensor._static import StaticDim, StaticTensor, Unknown
from typedtensor.mypy import objects, sources, values
from typedtensor.mypy.facts import NO_EQUATIONS, Equations, Evidence
from typedtensor.mypy.findings import Findings
from typedtensor.mypy.frames import Call, Frame
from typedtensor.mypy.values import Choice, Function, Items, Many, Object, Table, Value

_CONSTANT = (int, float, str, type(None), Unknown, Choice)


class _Curious(Evidence):
    """Notices whether the code asks anything about its sizes, which the real ones might answer."""

    asked = False

    def compare(
        self, a: Size, b: Size, known: Equations, guarded: bool, promised: bool = False
    ) -> bool | None:
        self.asked |= not isinstance(symbolic.add(a, b, -1), int)
        return super().compare(a, b, known, guarded, promised)


def construct(frame: Frame, info: TypeInfo, call: Call) -> Object:
    given = (*call.args, *call.keywords.values())
    if (
        not sources.is_ours(info.fullname)
        or not all(isinstance(value, Polynomial) or _is_constant(value) for value in given)
        or frame.default_device
        or call.more_keywords
    ):
        return objects.construct(frame, info, call)
    symbols = dict.fromkeys(value for value in given if isinstance(value, Polynomial))
    atoms = {size: Atom(f"<{i}>", Origin.PARAMETER) for i, size in enumerate(symbols)}
    general = [
        symbolic.polynomial_of(atoms[value]) if isinstance(value, Polynomial) else value
        for value in given
    ]
    named = (atoms[value] if isinstance(value, Polynomial) else value for value in given)
    key, patterns = (
        (info, *named, *map(type, given), *call.keywords),
        frame.program.library.patterns,
    )
    if key not in patterns:
        count = len(call.args)
        keywords = dict(zip(call.keywords, general[count:], strict=True))
        evidence = _Curious()
        apart = Frame(
            frame.program, frame.module, evidence, findings=Findings(), callers=frame.callers
        )
        made = objects.construct(apart, info, Call(call.node, tuple(general[:count]), keywords))
        silent = apart.findings == Findings() and apart.state.known is NO_EQUATIONS
        # What is not known of one instance is not the same in the next.
        made = replace(made, attributes=values.generalised_attributes(made.attributes or {}))
        patterns[key] = made if silent and not evidence.asked else None
    pattern = patterns[key]
    if pattern is None or not pattern.attributes:
        return objects.construct(frame, info, call)
    frame.program.member(info, "")  # which notes that the check relies on all its bases
    sizes: dict[Atom, Size] = {atom: size for size, atom in atoms.items()}
    return Object(info, attributes=_filled_in(pattern.attributes, sizes), fresh=True)


def _is_constant(value: Value) -> bool:
    if isinstance(value, Items):
        return all(type(item) is int for item in value.items)
    return isinstance(value, _CONSTANT)


def _filled_in(entries: Mapping[str, Value], sizes: Mapping[Atom, Size]) -> Mapping[str, Value]:
    return {name: _filled(value, sizes) for name, value in entries.items()} if sizes else entries


def _filled(value: Value, sizes: Mapping[Atom, Size]) -> Value:
    def size(general: object) -> Size | None:
        if not isinstance(general, Polynomial):
            return general if isinstance(general, int) else None
        atom = symbolic.sole_atom(general)
        return sizes[atom] if atom and atom in sizes else symbolic.substitute(general, sizes)

    def dims(shape: tuple[StaticDim, ...]) -> tuple[StaticDim, ...]:
        return tuple(StaticDim(size(dim.size), *dim[1:]) for dim in shape)

    if isinstance(value, Polynomial):
        return size(value)
    if isinstance(value, StaticTensor):
        return StaticTensor(
            value.gradient, value.layout, value.device, value.dtype, dims(value.shape)
        )
    if isinstance(value, dict):  # the constructor's sizes
        return {name: dims(shape) for name, shape in value.items()}
    if isinstance(value, Items):
        return Items(tuple(_filled(item, sizes) for item in value.items), value.mutable)
    if isinstance(value, Many):
        return Many(_filled(value.element, sizes), size(value.count), value.run)
    if isinstance(value, Table):
        return Table(_filled_in(value.entries, sizes), _filled(value.rest, sizes))
    if isinstance(value, Function):
        return Function(value.node, _filled(value.receiver, sizes))
    if isinstance(value, Object) and value.attributes:
        return Object(value.info, attributes=_filled_in(value.attributes, sizes), fresh=value.fresh)
    return value
