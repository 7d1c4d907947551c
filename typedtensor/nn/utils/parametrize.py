"""Parametrizations: a module's tensor is computed, on each read, from tensors that are learnt."""

from __future__ import annotations

import contextlib
import functools
from collections.abc import Iterable, Iterator, Sequence
from contextvars import ContextVar
from copy import deepcopy
from typing import Any, TypeVar

import typedtensor as tt
from typedtensor import Tensor
from typedtensor.nn._containers import ModuleDict, ModuleList
from typedtensor.nn._module import Module
from typedtensor.nn._parameter import Parameter

__all__ = [
    "ParametrizationList",
    "cached",
    "is_parametrized",
    "register_parametrization",
    "remove_parametrizations",
    "transfer_parametrizations_and_params",
    "type_before_parametrizations",
]

M = TypeVar("M", bound=Module)

_CACHE: ContextVar[dict[Module, Tensor] | None] = ContextVar("parametrized", default=None)


@contextlib.contextmanager
def cached() -> Iterator[None]:
    """Inside this block, each parametrized tensor is computed only when it is first read."""
    outer = _CACHE.get()
    token = _CACHE.set({} if outer is None else outer)
    try:
        yield
    finally:
        _CACHE.reset(token)


def _inverse_or_same(parametrization: Module, value: Any) -> Any:
    with tt.no_grad(), contextlib.suppress(NotImplementedError):
        if hasattr(parametrization, "right_inverse"):
            return parametrization.right_inverse(value)
    return value


def _require_like(what: str, found: object, wanted: Tensor) -> None:
    if not isinstance(found, Tensor):
        raise ValueError(f"{what} must give a tensor, not {type(found).__name__}")
    if (found.dtype, found.shape) != (wanted.dtype, wanted.shape):
        raise ValueError(
            f"{what} gives {found.dtype.__name__} of shape {found.shape}, but the tensor is"
            f" {wanted.dtype.__name__} of shape {wanted.shape}; pass unsafe=True to allow that"
        )


class ParametrizationList(ModuleList):
    """One tensor's parametrizations, and their input: `original`, or `original0` and so on."""

    def __init__(self, modules: Iterable[Module], original: Tensor, unsafe: bool = False) -> None:
        super().__init__(modules)
        if not len(self):
            raise ValueError("ParametrizationList(): needs at least one module")
        self.unsafe = unsafe
        before = original.detach()
        value: Any = original
        for module in reversed(list(self)):
            value = _inverse_or_same(module, value)
        self.is_tensor = isinstance(value, Tensor)
        parts = _tensors_of(value)
        self.ntensors = len(parts)
        if self.is_tensor and value.dtype != original.dtype:
            raise ValueError(f"right_inverse() turns {original.dtype} into {value.dtype}")
        if not unsafe:
            _require_like("the parametrization", self._applied(parts), before)
        if self.is_tensor:
            # It stays the same object, which an optimiser or another layer may hold.
            original.data = value.detach()
            _register(self, "original", original)
        elif isinstance(original, Parameter):
            for name, part in zip(self._names(), parts, strict=True):
                _register(self, name, Parameter(part.detach(), original.requires_grad))
        else:
            for name, part in zip(self._names(), parts, strict=True):
                _register(self, name, part)

    def _names(self) -> list[str]:
        return ["original"] if self.is_tensor else [f"original{i}" for i in range(self.ntensors)]

    def _applied(self, originals: Sequence[Tensor]) -> Tensor:
        first, *others = self
        value: Tensor = first(*originals)
        for module in others:
            value = module(value)
        return value

    def forward(self) -> Tensor:
        return self._applied([getattr(self, name) for name in self._names()])

    def right_inverse(self, value: Tensor) -> None:
        """Sets the originals so that the parametrized tensor becomes `value`."""
        with tt.no_grad():
            for module in reversed(list(self)):
                if not hasattr(module, "right_inverse"):
                    raise RuntimeError(
                        f"the tensor cannot be set, as {type(module).__name__} has no right_inverse"
                    )
                value = module.right_inverse(value)
        originals, parts = [getattr(self, name) for name in self._names()], _tensors_of(value)
        found, wanted = ([each.dtype.__name__ for each in side] for side in (parts, originals))
        if found != wanted:
            raise ValueError(f"right_inverse() gives tensors of {found}, expected {wanted}")
        for original, part in zip(originals, parts, strict=True):
            original.data = part.detach()


def _tensors_of(value: object) -> list[Tensor]:
    parts: list[Any] = list(value) if isinstance(value, Sequence) else [value]
    if not all(isinstance(part, Tensor) for part in parts):
        raise ValueError(f"right_inverse() must give a tensor or several, not {value!r}")
    return parts


def _register(module: Module, name: str, tensor: Tensor) -> None:
    if isinstance(tensor, Parameter):
        module.register_parameter(name, tensor)
    else:
        module.register_buffer(name, tensor)


def _computed(name: str) -> property:
    def get(module: Module) -> Tensor:
        parametrizations, cache = module.parametrizations[name], _CACHE.get()
        if cache is None:
            cache = {}
        if parametrizations not in cache:
            cache[parametrizations] = parametrizations()
        return cache[parametrizations]

    return property(get, lambda module, value: module.parametrizations[name].right_inverse(value))


@functools.cache
def _class_with(base: Any, names: frozenset[str]) -> type[Module]:
    """A subclass with a property for each name. It never changes, so copies can share it."""

    def reduce(module: Module, protocol: int) -> tuple[Any, ...]:
        return (_blank, (base, names), *base.__reduce_ex__(module, max(protocol, 2))[2:])

    members: dict[str, Any] = {name: _computed(name) for name in names}
    members |= {"__reduce_ex__": reduce, "_unparametrized": base}
    return type(f"Parametrized{base.__name__}", (base,), members) if names else base


def _blank(base: type, names: frozenset[str]) -> Module:
    return object.__new__(_class_with(base, names))


def _update_class(module: Module) -> None:
    base: type = type_before_parametrizations(module)
    names = frozenset(module.parametrizations)
    module.__class__ = _class_with(base, names)
    if not names:
        del module.parametrizations


def _attach(module: Module, name: str, parametrizations: ParametrizationList) -> None:
    if not is_parametrized(module):
        module.add_module("parametrizations", ModuleDict())
    if name in vars(module):
        delattr(module, name)
    module.parametrizations[name] = parametrizations
    _update_class(module)


def register_parametrization(
    module: M, tensor_name: str, parametrization: Module, *, unsafe: bool = False
) -> M:
    """From now on, reading the tensor gives `parametrization(original)`.

    If the parametrization has a `right_inverse`, that sets the original, now and on assignment.
    Unless `unsafe`, it must keep the tensor's shape and dtype.

    >>> layer = tt.nn.Linear(3, 2)
    >>> _ = tt.nn.utils.parametrize.register_parametrization(layer, "weight", tt.nn.Softplus())
    >>> bool((layer.weight > 0).all()), list(layer.state_dict())
    (True, ['bias', 'parametrizations.weight.original'])
    """
    parametrization.train(module.training)
    if is_parametrized(module, tensor_name):
        if not unsafe:
            before = getattr(module, tensor_name)
            after = parametrization(before)
            _require_like("the parametrization", after, before)
            _require_like("right_inverse()", _inverse_or_same(parametrization, after), before)
        module.parametrizations[tensor_name].append(parametrization)
        module.parametrizations[tensor_name].unsafe |= unsafe
        return module
    original = module._parameters.get(tensor_name, module._buffers.get(tensor_name))
    if original is None:
        raise ValueError(
            f"register_parametrization(): {type(module).__name__} has no parameter or buffer"
            f" {tensor_name!r}"
        )
    _attach(module, tensor_name, ParametrizationList([parametrization], original, unsafe))
    return module


def is_parametrized(module: Module, tensor_name: str | None = None) -> bool:
    """Whether that tensor has a parametrization, or by default whether any has."""
    table = getattr(module, "parametrizations", None)
    if not isinstance(table, ModuleDict):
        return False
    return len(table) > 0 if tensor_name is None else tensor_name in table


def remove_parametrizations(module: M, tensor_name: str, leave_parametrized: bool = True) -> M:
    """Makes the tensor plain again, with its present value or else with its original's."""
    if not is_parametrized(module, tensor_name):
        raise ValueError(f"remove_parametrizations(): {tensor_name!r} is not parametrized")
    parametrizations = module.parametrizations[tensor_name]
    if parametrizations.is_tensor:
        tensor = parametrizations.original
        if leave_parametrized:
            tensor.data = parametrizations().detach()
    elif leave_parametrized:
        tensor, first = parametrizations().detach(), parametrizations.original0
        if isinstance(first, Parameter):
            tensor = Parameter(tensor, first.requires_grad)
    else:
        raise ValueError(
            f"remove_parametrizations(): {tensor_name!r} has several originals, so it can only"
            " keep its present value"
        )
    del module.parametrizations[tensor_name]
    _update_class(module)
    _register(module, tensor_name, tensor)
    return module


def type_before_parametrizations(module: Module) -> type[Module]:
    """The class that the module had when it was made."""
    cls: type[Module] = vars(type(module)).get("_unparametrized", type(module))
    return cls


def transfer_parametrizations_and_params(
    from_module: Module, to_module: M, tensor_name: str | None = None
) -> M:
    """Gives `to_module` the same parametrizations and originals, of one tensor or of all."""
    if not is_parametrized(from_module):
        return to_module
    for name in list(from_module.parametrizations) if tensor_name is None else [tensor_name]:
        source = from_module.parametrizations[name]
        shared = (*source, *source._parameters.values(), *source._buffers.values())
        _attach(to_module, name, deepcopy(source, {id(part): part for part in shared}))
    return to_module
