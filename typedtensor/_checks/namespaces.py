"""Finds the names that a postponed annotation uses, local ones included."""

from __future__ import annotations

import dis
import inspect
import sys
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from types import FrameType
from typing import Any, TypeVar, get_origin

from typedtensor._hints.parts import is_alias


@dataclass(frozen=True)
class Namespace:
    """Frames are read late, so that a name defined after the function is found as well.

    A pickled one takes along what annotations have resolved to, in place of its module and frames.
    """

    module: dict[str, Any]
    frames: tuple[FrameType, ...] = ()  # innermost first
    nearest: Mapping[str, Any] = field(default_factory=dict)
    unfinished: frozenset[str] = frozenset()  # classes being defined, which may replace old ones
    owner: object = None  # the class, TypeVar or module's name whose annotations it reads
    # By owner and annotation. The namespaces that are derived from this one share them.
    answers: dict[tuple[object, str], Any] = field(default_factory=dict)
    is_copy: bool = False

    def __reduce__(self) -> tuple[Any, ...]:
        return Namespace, ({},), {"answers": dict(self.answers), "is_copy": True}

    def without_frames(self) -> Namespace:
        return replace(self, frames=(), nearest={}, unfinished=frozenset())

    def at_home(self, owner: object, module_name: str) -> Namespace:
        """That of annotations which are written at the top of a module, perhaps another one."""
        module = Namespace.of_module(module_name).module
        near = self if module is self.module else self.without_frames()
        return replace(near, module=module, owner=owner)

    @staticmethod
    def of_module(name: str) -> Namespace:
        module = sys.modules.get(name)
        return Namespace(vars(module) if module else {})

    @staticmethod
    def around(module: dict[str, Any], qualified_name: str) -> Namespace:
        """That of a function or class, while the code that defines it is running."""
        frames = []
        frame: FrameType | None = sys._getframe(1) if "." in qualified_name else None
        while frame:
            outer = frame.f_code.co_qualname
            if frame.f_globals is module and qualified_name.startswith(f"{outer}."):
                frames.append(frame)
                qualified_name = outer
            frame = frame.f_back
        return Namespace(module, tuple(frames))

    @staticmethod
    def of_function(function: Any) -> Namespace:
        function = inspect.unwrap(function)
        if not inspect.isfunction(function):
            return Namespace.of_module(getattr(function, "__module__", ""))
        return replace(
            Namespace.around(function.__globals__, function.__code__.co_qualname),
            nearest=_closure(function) | _type_parameters(function),
        )

    def inside(self, cls: type) -> Namespace:
        """That of the annotations in a class's body. Our frames may be those that defined it."""
        module = Namespace.of_module(cls.__module__).module or self.module
        frames = tuple(
            frame
            for frame in self.frames
            if frame.f_globals is module
            and cls.__qualname__.startswith(f"{frame.f_code.co_qualname}.")
        )
        own = {cls.__name__: cls} | _types_among(vars(cls)) | _type_parameters(cls)
        frames = frames or Namespace.around(module, cls.__qualname__).frames
        return replace(self.without_frames(), module=module, frames=frames, nearest=own, owner=cls)

    def resolve(self, annotation: str) -> Any:
        key = self.owner, annotation
        if not (self.is_copy and key in self.answers):
            self.answers[key] = self._evaluate(annotation)
        return self.answers[key]

    def _evaluate(self, annotation: str) -> Any:
        """An annotation is Python code, which only Python's own evaluation can give a value."""
        source = f"({annotation},)[0]" if annotation.startswith("*") else f"({annotation}\n)"
        code = compile(source, "<annotation>", "eval")
        names: dict[str, Any] = {}
        local_names: set[str] = set()
        for frame in reversed(self.frames):
            is_function = frame.f_code.co_flags & inspect.CO_OPTIMIZED
            names |= frame.f_locals if is_function else _types_among(frame.f_locals)
            local_names.update(frame.f_code.co_varnames, frame.f_code.co_cellvars)
        names |= self.nearest
        # A global of the same name must not stand in for what is not defined yet.
        missing = (local_names - names.keys()) | (self.unfinished - self.nearest.keys())
        for step in dis.get_instructions(code) if missing.intersection(code.co_names) else ():
            if step.opname == "LOAD_NAME" and step.argval in missing:
                raise NameError(f"name {step.argval!r} is not defined")
        return eval(code, self.module, names)


def _closure(function: Any) -> dict[str, Any]:
    names = {}
    for name, cell in zip(function.__code__.co_freevars, function.__closure__ or (), strict=True):
        try:
            names[name] = cell.cell_contents
        except ValueError:
            continue  # not assigned yet
    return names


def _type_parameters(generic: Any) -> dict[str, Any]:
    return {parameter.__name__: parameter for parameter in getattr(generic, "__type_params__", ())}


def _types_among(members: Mapping[str, Any]) -> dict[str, Any]:
    """A method called `float`, or a field's default, must not hide the type of that name."""
    return {
        name: member
        for name, member in members.items()
        if isinstance(member, type | TypeVar) or get_origin(member) or is_alias(member)
    }
