"""Runs a function on arguments of the caller's choice, to see what its body asks of their sizes."""

from __future__ import annotations

import ast
from collections.abc import Mapping, Set
from typing import NamedTuple

from typedtensor.checker.interpreter import classes, functions, havoc, instances, promises, scopes
from typedtensor.checker.interpreter.machine import Machine
from typedtensor.checker.interpreter.world import World
from typedtensor.checker.observations import Observations, sizes_in
from typedtensor.checker.project import deep_recursion
from typedtensor.checker.sizes import symbolic
from typedtensor.checker.sizes.facts import Equations, Evidence
from typedtensor.checker.sizes.symbolic import Origin, Size
from typedtensor.checker.source import scans
from typedtensor.checker.values.heap import ABSENT
from typedtensor.checker.values.kinds import UNKNOWN, Class, Function, Object, Value, is_anything


class Trial(NamedTuple):
    result: Value
    compared: list[tuple[Size, Size]]  # the sizes that met, and are not known to be equal or not
    sizes: dict[str, Size]  # of the other arguments and of `self`, as `sizes_in` gives them
    observations: Observations


class _Recorder(Evidence):
    def __init__(self) -> None:
        super().__init__(strict=False)
        self.compared: dict[tuple[Size, Size], None] = {}

    def compare(
        self, a: Size, b: Size, known: Equations, guarded: bool, promised: bool = False
    ) -> bool | None:
        if (equal := super().compare(a, b, known, guarded, promised)) is not False:
            self.compared[a, b] = None
        return equal


def run(
    world: World, function: Function, given: Mapping[str, Value], ints: Mapping[ast.AST, Set[str]]
) -> Trial:
    """`self` is any instance of its class, and the parameters that are not `given` are symbols.

    `ints` has, for this function and for constructors, the paths that are known to hold ints.
    """
    recorder, observations, sizes = _Recorder(), Observations(), dict[str, Size]()

    def work(m: Machine) -> Value:
        marks = set(map(scans.last_name, getattr(function.node, "decorator_list", ())))
        receiver: Value = ABSENT
        if function.cls and function.name in scans.CONSTRUCTORS:
            receiver = instances.under_construction(m, function.cls)
        elif function.cls and marks.isdisjoint(("staticmethod", "classmethod")):
            receiver = _instance(m, function.cls, ints)
        arguments = {**_symbols(m, function, receiver, ints), **given}
        sizes.update(sizes_in(arguments))
        m.evidence, m.observations = recorder, observations
        return functions.follow(m, function, arguments)

    with deep_recursion():
        result = world.apart(scopes.beside(function), work, UNKNOWN)
    return Trial(result, list(recorder.compared), sizes, observations)


def _instance(m: Machine, cls: Class, ints: Mapping[ast.AST, Set[str]]) -> Value:
    initialiser = classes.member(m, cls, "__init__")
    if not isinstance(initialiser, Function) or initialiser.node not in ints:
        value, m.known, _ = instances.any_instance(m, cls)
        return value
    instance = instances.under_construction(m, cls)
    functions.follow(m, initialiser, _symbols(m, initialiser, instance, ints))
    havoc.after_construction(m, instance)
    return instance


def _symbols(
    m: Machine, function: Function, receiver: Value, ints: Mapping[ast.AST, Set[str]]
) -> dict[str, Value]:
    """With no annotation, `width` in `torch.ones(width)` might otherwise be a whole shape."""
    bindings = promises.Bindings(m, origin=Origin.PARAMETER, owner=function.name)
    arguments = instances.parameter_values(m, function, bindings, receiver)
    unknown = {name for name, value in arguments.items() if is_anything(value)}
    for path in ints.get(function.node, ()):
        name, *fields = path.split(".")
        size = symbolic.variable(path, Origin.PARAMETER, function.name)
        if name in unknown and not fields:
            arguments[name] = size
        elif name in unknown and len(fields) == 1:
            if not isinstance(config := arguments[name], Object):
                arguments[name] = config = Object(m.heap, classes.OBJECT)
                config.is_open = True
            config.attributes[fields[0]] = size
    return arguments
