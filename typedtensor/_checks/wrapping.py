"""Puts checks around functions, descriptors and classes."""

from __future__ import annotations

import dataclasses
import functools
import inspect
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from typedtensor._annotations import get_annotations
from typedtensor._checks import pickling as pickling  # registers how checked functions pickle
from typedtensor._checks import variables
from typedtensor._checks.instances import InstanceSizes
from typedtensor._checks.namespaces import Namespace
from typedtensor._checks.plan import PLAN, Plan, converted_fields, plan_of
from typedtensor._checks.traceable import may_be_compiled, traceable
from typedtensor._native.checker import CheckedFunction

# Python makes these static or class methods only if they are plain functions.
_IMPLICIT = ("__new__", "__init_subclass__", "__class_getitem__")
_DESCRIPTORS = (staticmethod, classmethod, property, functools.cached_property)
_PARTIALS = (functools.partial, functools.partialmethod)


def wrap(target: Any, instance_sizes: bool) -> Any:
    if isinstance(target, type):
        return _wrap_class(target) if instance_sizes else wrap_constructor(target)
    if not hasattr(target, "__name__") and hasattr(target, "forward"):
        raise TypeError(
            f"checked() takes a module's class, not an instance of {type(target).__name__}"
        )
    plans: list[Plan] = []

    def wrap_function(function: Any, takes_instance: bool) -> Any:
        if plan_of(function):
            return function
        if isinstance(function, _PARTIALS):
            return _with_function(function, _map_functions(function.func, wrap_function))
        plans.append(Plan(function, Namespace.of_function(function)))
        return _checked(plans[-1])

    is_partial = isinstance(target, _PARTIALS)
    wrapped = wrap_function(target, True) if is_partial else _map_functions(target, wrap_function)
    if wrapped is target and not callable(target) and not isinstance(target, _DESCRIPTORS):
        raise TypeError(f"checked() takes a function or a class, not {type(target).__name__}")
    for plan in plans:
        plan.prepare()
    if plans and inspect.isfunction(target) and target.__name__ in _IMPLICIT:
        return functools.wraps(target)(lambda *args, **kwargs: wrapped(*args, **kwargs))
    return wrapped


def _with_function(partial: Any, function: Any) -> Any:
    """The check goes inside a partial, where it sees the frozen arguments too."""
    changed = type(partial)(function, *partial.args, **partial.keywords)
    vars(changed).update(vars(partial) | vars(changed))
    return changed


def _map_functions(member: Any, change: Callable[[Any, bool], Any]) -> Any:
    """`change` is also told whether the function's first argument is an instance."""
    if isinstance(member, staticmethod | classmethod):
        return type(member)(_map_functions(member.__func__, lambda f, _: change(f, False)))
    if isinstance(member, property):
        for part, method in (("fget", "getter"), ("fset", "setter"), ("fdel", "deleter")):
            if function := getattr(member, part):
                member = getattr(member, method)(_map_functions(function, change))
        return member
    if isinstance(member, functools.cached_property):
        member.func = _map_functions(member.func, change)
        return member
    if not callable(member) or getattr(member, "__no_type_check__", False):
        return member
    return change(member, True)


def _checked(plan: Plan) -> Any:
    copied = () if isinstance(plan.function, type) else functools.WRAPPER_UPDATES
    checked: Any = CheckedFunction(plan.function, plan)
    functools.update_wrapper(checked, plan.function, updated=copied)
    if may_be_compiled(plan):
        checked = traceable(checked, plan.function)
    setattr(checked, PLAN, plan)
    return checked


def _namespace(cls: type) -> Namespace:
    module = Namespace.of_module(cls.__module__).module
    methods = (
        inspect.unwrap(member) for member in vars(cls).values() if inspect.isfunction(member)
    )
    own = (method.__globals__ for method in methods if inspect.isfunction(method))
    module = next((names for names in own if names.get("__name__") == cls.__module__), module)
    return Namespace.around(module, cls.__qualname__)


def _generated_constructor(cls: type) -> str | None:
    """The method that `dataclass` or `NamedTuple` wrote from the class's fields."""
    if issubclass(cls, tuple) and "_field_defaults" in vars(cls):
        return "__new__"
    code = getattr(vars(cls).get("__init__"), "__code__", None)
    is_generated = code and code.co_filename.startswith("<") and "__create_fn__" in code.co_qualname
    return "__init__" if is_generated and dataclasses.is_dataclass(cls) else None


def _constructor_plan(cls: type, name: str, sizes: InstanceSizes | None) -> Plan:
    function = _bare(getattr(cls, name))
    plan = Plan(function, _namespace(cls), sizes, record=cls)
    setattr(cls, name, staticmethod(_checked(plan)) if name == "__new__" else _checked(plan))
    if converted_fields(cls):
        _check_after_conversion(cls)
    return plan


def _check_after_conversion(cls: Any) -> None:
    """Equinox converts fields once `__init__` has returned, and then calls `__check_init__`."""
    original = vars(cls).get("__check_init__")

    def fields(self: Any) -> None: ...

    fields.__annotations__, fields.__qualname__ = {"self": cls}, cls.__qualname__
    check_fields = _checked(Plan(fields, _namespace(cls)))

    def __check_init__(self: Any) -> None:
        if type(self) is cls:  # a subclass has a constructor of its own
            check_fields(self)
        if original:
            original(self)

    cls.__check_init__ = __check_init__


def _bare(function: Any) -> Any:
    return plan.function if (plan := plan_of(function)) else function


def wrap_constructor(cls: Any) -> Any:
    """Checks a dataclass's or a NamedTuple's fields as it is constructed, and nothing else."""
    name = isinstance(cls, type) and _generated_constructor(cls)
    if name and not plan_of(getattr(cls, name)) and not _opted_out(cls):
        _constructor_plan(cls, name, None).prepare()
    return cls


def _opted_out(cls: type) -> bool:
    return bool(vars(cls).get("__no_type_check__"))


def _wrap_class(cls: type) -> type:
    if _opted_out(cls):
        return cls
    namespace = _namespace(cls)
    sizes = InstanceSizes(cls, namespace)
    generated = _generated_constructor(cls)
    plans = [_constructor_plan(cls, generated, sizes)] if generated else []
    members = namespace.inside(cls).nearest

    def wrap_method(method: Any, takes_instance: bool) -> Any:
        function = _bare(method)
        if not inspect.isfunction(function) or not _has_work(function):
            return method
        own = Namespace.of_function(function)
        own = replace(own, nearest={**members, **own.nearest})
        plans.append(Plan(function, own, sizes if takes_instance else None))
        return _checked(plans[-1])

    for name, member in list(vars(cls).items()):
        count = len(plans)
        wrapped = member if name == generated else _map_functions(member, wrap_method)
        if len(plans) > count:
            setattr(cls, name, wrapped)
    if "__init__" not in vars(cls) and not generated and get_annotations(cls):
        _await_dataclass(cls, sizes)
    for plan in plans:
        plan.prepare()
    return cls


def _has_work(function: Any) -> bool:
    if function.__name__ == "__init__" or variables.specs_in_body(function):
        return True
    return bool(get_annotations(function))


def _await_dataclass(cls: Any, sizes: InstanceSizes) -> None:
    """`@dataclass` may stand above `@checked`, and then writes its constructor after we ran."""
    original = vars(cls).get("__post_init__")

    def __post_init__(self: Any, *init_vars: Any) -> None:
        owner = next(base for base in type(self).__mro__ if vars(base).get("__post_init__") is hook)
        if error := sizes.error_in_fields(self):
            raise error
        if original:
            original(self, *init_vars)
        elif inherited := getattr(super(owner, self), "__post_init__", None):
            inherited(*init_vars)

    hook = cls.__post_init__ = __post_init__
