"""Which classes and functions `torch.load` admits beyond the allow-list of `tt.load`."""

from __future__ import annotations

import enum
import functools
import inspect
import sys
import sysconfig
from collections.abc import Iterable
from typing import Any

import typedtensor as tt
from typedtensor import nn
from typedtensor._files.pytorch.options import Admitted
from typedtensor._files.pytorch.unpickler import Symbol
from typedtensor._files.pytorch.values import set_attributes
from typedtensor.compat import facades, names
from typedtensor.compat.checkpoints.modules import from_pytorch

# PyTorch's pickles name its compiled functions by these private paths.
_PUBLIC_HOMES = {"torch._C._nn": "torch.nn.functional"}
_OPERATIONS = Symbol("torch._VariableFunctionsClass")
_SAME_AS = {"NonDynamicallyQuantizableLinear": "Linear"}
_PLAIN_BASES: tuple[Any, ...] = (object, dict, list, tuple)


def _loaded(module: str, name: str) -> Any:
    """What a name stands for, or None. A file never chooses a module to import."""
    module = _PUBLIC_HOMES.get(module, module)
    if module.partition(".")[0] == "torch":
        if not names.homes_of(module, name):
            return None
        found = facades.lookup(module, _SAME_AS.get(name, name))
        return None if found is facades.MISSING else found
    found = sys.modules.get(module)
    for part in name.split("."):
        is_namespace = inspect.ismodule(found) or inspect.isclass(found)
        found = vars(found).get(part) if is_namespace else None
    return found


def _package_of(value: Any) -> str:
    return str(getattr(value, "__module__", "")).partition(".")[0]


def _is_the_programs(value: Any) -> bool:
    """Whether it is defined by the program itself, rather than by Python or a library."""
    package = _package_of(value)
    if package in ("torch", "typedtensor", *sys.stdlib_module_names):
        return False
    file = getattr(sys.modules.get(value.__module__), "__file__", None) or ""
    is_installed = file.startswith(sysconfig.get_path("purelib")) or "-packages/" in file
    return package in ("__main__", "__mp_main__") or (bool(file) and not is_installed)


def _is_plain(cls: Any) -> bool:
    """Whether making, restoring and freeing an instance runs none of the class's code."""
    is_record = issubclass(cls, tuple) and hasattr(cls, "_fields")
    is_made_plainly = is_record or any(cls.__new__ is base.__new__ for base in _PLAIN_BASES)
    has_hooks = hasattr(cls, "__setstate__") or hasattr(cls, "__del__")
    return is_made_plainly and not has_hooks and _package_of(cls) not in sys.stdlib_module_names


def _is_operation(value: Any) -> bool:
    name = getattr(value, "__name__", "_")
    return not name.startswith("_") and any(
        getattr(home, name, None) is value for home in (nn.functional, tt._native.functions)
    )


def _restore(instance: Any, state: Any) -> None:
    if isinstance(instance, type | enum.Enum):
        raise ValueError("it sets the state of a class or a constant")
    if isinstance(instance, nn.Module) and isinstance(state, dict):
        state = from_pytorch(instance, state)
    if hasattr(type(instance), "__setstate__"):
        instance.__setstate__(state)
        return
    attributes, slots = state if isinstance(state, tuple) else (state, {})
    set_attributes(instance, attributes)
    for name, value in (slots or {}).items():
        if not inspect.ismemberdescriptor(getattr(type(instance), name, None)) or name[:2] == "__":
            raise ValueError(f"a {type(instance).__name__} has no slot {name!r}")
        object.__setattr__(instance, name, value)


def _attribute(owner: Any, name: str) -> Any:
    """Pickle spells a bound method, and PyTorch one of its functions, as a call of `getattr`."""
    if owner is _OPERATIONS and _is_operation(found := getattr(tt._native.functions, name)):
        return found
    if isinstance(owner, nn.Module) and _is_the_programs(getattr(type(owner), name)):
        return getattr(type(owner), name).__get__(owner)
    raise ValueError(f"it reads the attribute {name!r} of a {type(owner).__name__}")


def _refuse_state(instance: Any, state: Any) -> None:
    raise ValueError("it sets the state of a function")


def _as_part_of_a_model(value: Any) -> Admitted | None:
    if not isinstance(value, type):
        may_mention = _is_operation(value) or (
            inspect.isfunction(value) and _is_the_programs(value)
        )
        return Admitted(value, None, _refuse_state) if may_mention else None
    if issubclass(value, enum.Enum) or value is tt.Generator:
        return Admitted(value, value, _restore)
    is_ours = _package_of(value) == "typedtensor" and hasattr(value, "state_dict")
    is_model = issubclass(value, nn.Module | tt.optim.Optimizer | tt.Tensor)
    if not (is_ours or is_model or _is_the_programs(value) or _is_plain(value)):
        return None
    # Pickle calls a subclass of OrderedDict to make it, but no constructor is to run.
    empty = functools.partial(_empty, value) if issubclass(value, dict) else None
    return Admitted(value, empty, _restore)


def _empty(cls: Any) -> Any:
    return cls.__new__(cls)


def admit(vouched: Iterable[Any], takes_models: bool, module: str, name: str) -> Admitted | None:
    """`vouched` holds objects, or pairs of an object and the name by which a file knows it."""
    value = _loaded(module, name)
    for entry in vouched:
        trusted, path = entry if isinstance(entry, tuple) else (entry, None)
        if (path == f"{module}.{name}") if path else (trusted is value):
            return Admitted(trusted, trusted, _restore)
    if not takes_models:
        return None
    if f"{module}.{name}" in ("torch._C._VariableFunctionsClass", _OPERATIONS.name):
        return Admitted(_OPERATIONS, None, _refuse_state)
    if value is getattr:
        return Admitted(Symbol("getattr"), _attribute, _refuse_state)
    return None if value is None else _as_part_of_a_model(value)
