"""`tt.compile`, for functions and modules."""

import copy
import functools
from collections.abc import Callable, Mapping
from typing import Any, TypeVar, overload

from typedtensor._recording import (
    COMPILE,
    Backend,
    Tuning,
    call_compiled,
    recorded,
    wants_compiling,
)
from typedtensor.nn._module import Module

Target = TypeVar("Target", bound=Callable[..., object])


@overload
def compile(
    model: Target,
    *,
    fullgraph: bool = False,
    dynamic: bool | None = None,
    backend: Backend = "inductor",
    mode: Tuning | None = None,
    options: Mapping[str, object] | None = None,
    disable: bool = False,
) -> Target: ...
@overload
def compile(
    model: None = None,
    *,
    fullgraph: bool = False,
    dynamic: bool | None = None,
    backend: Backend = "inductor",
    mode: Tuning | None = None,
    options: Mapping[str, object] | None = None,
    disable: bool = False,
) -> Callable[[Target], Target]: ...
def compile(
    model: Callable[..., object] | None = None,
    *,
    fullgraph: bool = False,
    dynamic: bool | None = None,
    backend: Backend = "inductor",
    mode: Tuning | None = None,
    options: Mapping[str, object] | None = None,
    disable: bool = False,
) -> object:
    """A faster version of a module or function, which gives the same results up to rounding.

    The Python runs on every call, so it may do anything, and sizes may change. Its kernels are
    deferred, and then run fused and with packed weights. A compiled module shares all its state
    with the original. The keywords are those of `torch.compile`.

    >>> model = tt.nn.Sequential(tt.nn.Linear(64, 64), tt.nn.ReLU())
    >>> fast = tt.compile(model)
    >>> fast(tt.ones(8, 64)).shape, list(fast.state_dict())
    ((8, 64), ['0.weight', '0.bias'])
    """
    wanted = wants_compiling(backend=backend, mode=mode, options=options, disable=disable)
    decorate = functools.partial(_compiled, disable=not wanted)
    return decorate if model is None else decorate(model)


def _compiled(model: Callable[..., object], disable: bool = False) -> Callable[..., object]:
    if not callable(model):
        raise TypeError(f"compile(): takes a module or a function, not {type(model).__name__}")
    if disable or isinstance(model, _CompiledModule):
        return model
    if not isinstance(model, Module):
        return recorded(model, COMPILE)
    twin: Module = object.__new__(_compiled_class(type(model)))
    object.__setattr__(twin, "__dict__", vars(model))
    object.__setattr__(twin, "_orig_mod", model)
    return twin


class _CompiledModule:
    """The first base of a compiled module's class, whose second is the original's class.

    The two modules have one `__dict__`, so a change to either is a change to both.
    """

    __slots__ = ()
    _orig_mod: Module  # PyTorch's name for the original

    def __init_subclass__(cls) -> None:
        """Keeps the class out of any registry that the original's bases fill."""

    def __new__(cls, *args: object, **kwargs: object) -> Any:
        # A slice of a `Sequential`, for example, is made by calling the class.
        return cls.__bases__[1](*args, **kwargs)

    def __call__(self, /, *args: object, **kwargs: object) -> object:
        # Passing on an empty dict would copy it on every call.
        if kwargs:
            return call_compiled(self._orig_mod, *args, **kwargs)
        return call_compiled(self._orig_mod, *args)

    def __reduce_ex__(self, protocol: object) -> tuple[object, ...]:
        return _compiled, (self._orig_mod,)

    def __copy__(self) -> object:
        return _compiled(copy.copy(self._orig_mod))

    def __deepcopy__(self, memo: dict[int, Any]) -> object:
        return _compiled(copy.deepcopy(self._orig_mod, memo))


def _compiled_class(original: type[Module]) -> type[Module]:
    members = {
        "__slots__": ("_orig_mod",),
        "__module__": original.__module__,
        "__qualname__": original.__qualname__,
        "__doc__": original.__doc__,
        "forward": recorded(original.forward, COMPILE),
    }
    return type(original.__name__, (_CompiledModule, original), members)
