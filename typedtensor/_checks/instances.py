"""Sizes per instance: what the fields and the constructor of a checked class bind for its methods.

Fields are read afresh at each call. A constructor's sizes are kept in the instance's `__dict__`, as
plain values, so that they survive copying and pickling.
"""

from __future__ import annotations

import contextlib
import dataclasses
import functools
from inspect import isfunction
from typing import Any

from typedtensor._annotations import get_annotations
from typedtensor._checks import containers, variables
from typedtensor._checks.compiler import Compiler
from typedtensor._checks.mismatch import Mismatch, PathStep, Place
from typedtensor._checks.namespaces import Namespace
from typedtensor._checks.nodes import Check, Node
from typedtensor._checks.plan import Plan, PlanStep, plan_of
from typedtensor._checks.wording import latest
from typedtensor._hints.spec import VariableKind
from typedtensor._native.checker import Scope

KEPT = "_typedtensor_sizes"  # class's name -> variable -> a size, or variadic sizes


class InstanceSizes:
    def __init__(self, cls: type, namespace: Namespace) -> None:
        self.cls, self.namespace = cls, namespace
        self.key = (
            f"{cls.__module__}.{cls.__qualname__}"  # a copy of a local class has another name
        )

    def __getstate__(self) -> dict[str, Any]:
        """A copy compiles the fields anew, with the annotations resolved as they are here."""
        with contextlib.suppress(NameError, AttributeError):  # its calls raise this too
            _ = self.array_fields
        return {"cls": self.cls, "namespace": self.namespace, "key": self.key}

    @functools.cached_property
    def field_names(self) -> list[str]:
        names = (name for base in self.cls.__mro__[::-1] for name in get_annotations(base))
        return [
            name
            for name in dict.fromkeys(names)
            if not isinstance(getattr(self.cls, name, None), property | functools.cached_property)
        ]

    @functools.cached_property
    def array_fields(self) -> dict[str, Node]:
        """A base's annotations count only if it is a dataclass or checked: others are not ours."""
        names = [
            name
            for base in self.cls.__mro__
            if base is self.cls or dataclasses.is_dataclass(base) or _checked_members(base)
            for name in get_annotations(base)
        ]
        fields = Compiler(self.namespace).fields(self.cls, filter(names.count, self.field_names))
        self.namespace = self.namespace.without_frames()
        return {name: node for name, node in fields.items() if node.specs}

    def bindable(self) -> set[str]:
        specs = [spec for node in self.array_fields.values() for spec in node.specs]
        names = set(self.field_names)
        for plan in self._constructors():
            names.update(plan.parameters)
            specs += plan.argument_specs()
        return names | variables.bound_sizes(specs)

    def steps(self, plan: Plan, wanted: set[str]) -> tuple[list[PlanStep], list[PlanStep]]:
        """What runs before the method's arguments are checked, and what runs after."""
        if not plan.parameters:
            return [], []
        instance, *others = plan.parameters
        if plan.function_name not in ("__init__", "__new__"):
            arrays = {
                name: node
                for name, node in self.array_fields.items()
                if wanted & variables.mentioned(node.specs)
            }
            return [plan.step(instance, self._recaller(wanted, arrays))] if wanted else [], []

        def bind_integers(scope: Scope) -> None:
            for name in others:
                if variables.is_size(value := plan.argument(name, scope)):
                    scope.bind(VariableKind.SIZE, name, value, name)

        last = [] if plan.record else [plan.step(instance, self._keep)]
        return [plan.always(bind_integers)], last

    def error_in_fields(self, instance: Any) -> Exception | None:
        scope = Scope()
        scope.owner = containers.Fields(instance, self.field_names)
        wanted = variables.mentioned(s for node in self.array_fields.values() for s in node.specs)
        mismatch = self._recaller(wanted, self.array_fields)(instance, scope, "self")
        return mismatch.error(self.cls.__name__) if mismatch else None

    def _constructors(self) -> list[Plan]:
        plans = (plan_of(vars(base).get("__init__")) for base in self.cls.__mro__)
        return [plan for plan in plans if plan and plan.sizes and not plan.record]

    def _keep(self, instance: Any, scope: Scope, place: Place) -> None:
        sizes = {
            variable: binding.value
            if kind == VariableKind.SIZE
            else tuple(n for n, _ in binding.value)
            for (kind, variable), binding in latest(scope.bindings()).items()
            if kind in (VariableKind.SIZE, VariableKind.VARIADIC)
        }
        if sizes and isinstance(attributes := getattr(instance, "__dict__", None), dict):
            attributes[KEPT] = attributes.get(KEPT, {}) | {self.key: sizes}

    def _recaller(self, wanted: set[str], arrays: dict[str, Node]) -> Check:
        """A field wins over the constructor, and this class's constructor over a base's."""
        check_fields = containers.record(object, arrays, dict.fromkeys(arrays), "").check
        integers = [(name, PathStep(f".{name}")) for name in self.field_names if name in wanted]
        constructors = [
            (plan.sizes.key, f"the call of {plan.name}()")
            for plan in self._constructors()
            if plan.sizes
        ]

        def recall(instance: Any, scope: Scope, place: Place) -> Mismatch | None:
            for name, step in integers:
                if variables.is_size(value := getattr(instance, name, None)):
                    scope.bind(VariableKind.SIZE, name, value, (place, step))
            if arrays and (mismatch := check_fields(instance, scope, place)):
                return mismatch
            if kept := constructors and getattr(instance, "__dict__", {}).get(KEPT):
                for key, origin in constructors:
                    for name, value in kept.get(key, {}).items():
                        if name in wanted:
                            scope.bind(
                                _SIZE if type(value) is int else _VARIADIC, name, value, origin
                            )
            return None

        return recall


_SIZE, _VARIADIC = int(VariableKind.SIZE), int(VariableKind.VARIADIC)


def _checked_members(cls: type) -> bool:
    return any(map(plan_of, filter(isfunction, vars(cls).values())))
