"""The base class of layers and models."""

from __future__ import annotations

import functools
from collections import OrderedDict
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import TYPE_CHECKING, Any, ParamSpec, Protocol, Self, TypeVar

from typedtensor import _properties, _recording
from typedtensor._errors import DTypeError, TensorTypeError
from typedtensor._native import Tensor, functions
from typedtensor.autograd import no_grad
from typedtensor.nn import _state
from typedtensor.nn._backward_hooks import OnLastOperation
from typedtensor.nn._hooks import EVERY_MODULE, Flags, Hook, Hooks, call_in_place, call_with_hooks
from typedtensor.nn._layer_path import name_the_layer
from typedtensor.nn._members import (
    MemberDict,
    Table,
    attributes_of,
    descend,
    own_layer,
    refuse_pytorch_member,
    register,
    unregister,
    unshared,
)
from typedtensor.nn._parameter import Buffer, Parameter, clear_gradients

if TYPE_CHECKING:
    from typedtensor._native.tensor import DeviceLike, DTypeLike

P = ParamSpec("P")
R = TypeVar("R")
R_co = TypeVar("R_co", covariant=True)


class _Forwards(Protocol[P, R_co]):
    def forward(self, *args: P.args, **kwargs: P.kwargs) -> R_co: ...


class Module:
    """A function with state. The parameters and modules among its attributes belong to it.

    >>> class Scale(tt.nn.Module):
    ...     def __init__(self):
    ...         super().__init__()
    ...         self.factor = tt.nn.Parameter(tt.tensor(2.0))
    ...     def forward(self, x):
    ...         return x * self.factor
    >>> Scale()(tt.tensor(3.0)).item(), list(Scale().state_dict())
    (6.0, ['factor'])
    """

    __module__ = "typedtensor.nn"

    training: bool = True
    _version: int = 1  # saved with the state, for `_load_from_state_dict` to migrate by
    _parameters = MemberDict()
    _buffers = MemberDict()
    _modules = MemberDict()
    _non_persistent_buffers_set = Table[set[str]]()
    _forward_pre_hooks = Table[Hooks]()
    _forward_pre_hooks_with_kwargs = Table[Flags]()
    _forward_hooks = Table[Hooks]()
    _forward_hooks_with_kwargs = Table[Flags]()
    _forward_hooks_always_called = Table[Flags]()
    _backward_pre_hooks = Table[Hooks]()
    _backward_hooks = Table[Hooks]()
    _had_backward_hooks = False  # quicker for a call to read than the two tables
    _state_dict_pre_hooks = Table[Hooks]()
    _state_dict_hooks = Table[Hooks]()
    _load_state_dict_pre_hooks = Table[Hooks]()
    _load_state_dict_post_hooks = Table[Hooks]()
    _optional_state: tuple[str, ...] = ()  # counters that a state dict may lack
    _shown: tuple[str, ...] = ()  # the attributes in the repr

    def __init__(self) -> None:
        attributes_of(self)
        super().__init__()

    def forward(self, *args: Any, **kwargs: Any) -> Any:
        """What calling the module computes."""
        raise NotImplementedError(f"{type(self).__name__} defines no forward()")

    if TYPE_CHECKING:

        def __call__(self: _Forwards[P, R], *args: P.args, **kwargs: P.kwargs) -> R: ...
        # Buffers are registered by name, out of a checker's sight.
        def __getattr__(self, name: str) -> Any: ...

    else:

        def __call__(self, /, *args, **kwargs):
            try:
                if (
                    self._forward_hooks
                    or self._forward_pre_hooks
                    or self._had_backward_hooks
                    or EVERY_MODULE
                ):
                    return call_with_hooks(self, args, kwargs)
                # Passing no keywords saves copying an empty dict.
                return self.forward(*args, **kwargs) if kwargs else self.forward(*args)
            except TensorTypeError as error:
                name_the_layer(error, Module)
                raise

        def __init_subclass__(cls, **kwargs):
            # Only a class that overrides `_call_impl` pays for the extra call.
            super().__init_subclass__(**kwargs)
            if cls.__call__ is Module._call_impl is not cls._call_impl:
                cls.__call__ = lambda self, /, *args, **kwargs: self._call_impl(*args, **kwargs)

        _call_impl = __call__

    def __setattr__(self, name: str, value: Any) -> None:
        attributes = attributes_of(self)
        # Another kind of value under a member's name is refused, since it would silently drop out
        # of training and of the state dict.
        if hasattr(getattr(type(self), name, None), "__set__"):
            super().__setattr__(name, value)
        elif isinstance(value, Parameter | Module):
            kind = "_parameters" if isinstance(value, Parameter) else "_modules"
            if name not in attributes[kind]:
                unregister(attributes, name)
            attributes[kind][name] = attributes[name] = value
            if isinstance(value, Parameter) and _state.overrides(self, "register_parameter"):
                self.register_parameter(name, value)
        elif name in attributes["_parameters"]:
            self.register_parameter(name, value)
        elif name in attributes["_modules"]:
            register(self, "_modules", name, value, Module)
        elif isinstance(value, Buffer):
            attributes["_buffers"][name] = attributes[name] = value
            self.register_buffer(name, value, value.persistent)
        elif name in attributes["_buffers"]:
            self.register_buffer(name, value, name not in self._non_persistent_buffers_set)
        elif own_layer(value) is not value:
            self.add_module(name, value)
        else:
            refuse_pytorch_member(name, value)
            super().__setattr__(name, value)

    def __delattr__(self, name: str) -> None:
        if not unregister(attributes_of(self), name):
            super().__delattr__(name)

    def __setstate__(self, state: Any) -> None:
        attributes, slots = state if isinstance(state, tuple) else (state, {})
        vars(self).update(unshared(attributes or {}))
        attributes_of(self)
        for name, value in slots.items():
            setattr(self, name, value)

    def register_buffer(self, name: str, tensor: Tensor | None, persistent: bool = True) -> None:
        """Adds a tensor that moves with the module and, if `persistent`, is in its state dict."""
        register(self, "_buffers", name, tensor, Tensor)
        if persistent:
            self._non_persistent_buffers_set.discard(name)
        else:
            self._non_persistent_buffers_set.add(name)

    def register_parameter(self, name: str, param: Parameter | None) -> None:
        """The same as setting the attribute."""
        register(self, "_parameters", name, param, Parameter)

    def add_module(self, name: str, module: Module | None) -> None:
        """The same as setting the attribute."""
        register(self, "_modules", name, own_layer(module), Module)

    def register_module(self, name: str, module: Module | None) -> None:
        """The same as `add_module`."""
        self.add_module(name, module)

    def register_forward_pre_hook(
        self, hook: Callable[..., Any], *, prepend: bool = False, with_kwargs: bool = False
    ) -> Hook:
        """Calls `hook(module, args)` before `forward`. What it returns replaces the arguments."""
        keywords = self._forward_pre_hooks_with_kwargs if with_kwargs else None
        return Hook(self._forward_pre_hooks, hook, prepend, keywords)

    def register_forward_hook(
        self,
        hook: Callable[..., Any],
        *,
        prepend: bool = False,
        with_kwargs: bool = False,
        always_call: bool = False,
    ) -> Hook:
        """Calls `hook(module, args, output)` after `forward`, and with `always_call` even after an
        error. What it returns is the output."""
        keywords = self._forward_hooks_with_kwargs if with_kwargs else None
        always = self._forward_hooks_always_called if always_call else None
        return Hook(self._forward_hooks, hook, prepend, keywords, always)

    def register_full_backward_pre_hook(
        self, hook: Callable[..., Any], prepend: bool = False
    ) -> Hook:
        """Calls `hook(module, grad_output)` when backward reaches the module's results. What it
        returns replaces their gradients."""
        self._had_backward_hooks = True
        return Hook(self._backward_pre_hooks, hook, prepend)

    def register_full_backward_hook(self, hook: Callable[..., Any], prepend: bool = False) -> Hook:
        """Calls `hook(module, grad_input, grad_output)` when backward has the gradients of the
        positional arguments. What it returns replaces them."""
        self._had_backward_hooks = True
        return Hook(self._backward_hooks, hook, prepend)

    def register_backward_hook(self, hook: Callable[..., Any]) -> Hook:
        """PyTorch's older form. `grad_input` is that of the module's last operation alone."""
        return Module.register_full_backward_hook(self, OnLastOperation(hook))

    def register_state_dict_pre_hook(self, hook: Callable[..., Any]) -> Hook:
        """Calls `hook(module, prefix, keep_vars)` before the state is collected."""
        return Hook(self._state_dict_pre_hooks, hook)

    def register_state_dict_post_hook(self, hook: Callable[..., Any]) -> Hook:
        """Calls `hook(module, state_dict, prefix, local_metadata)`, which may edit the state."""
        return Hook(self._state_dict_hooks, functools.partial(call_in_place, hook))

    def _register_state_dict_hook(self, hook: Callable[..., Any]) -> Hook:
        """As `register_state_dict_post_hook`, but the hook may return another dict."""
        return Hook(self._state_dict_hooks, hook)

    def register_load_state_dict_pre_hook(self, hook: Callable[..., Any]) -> Hook:
        """Calls `hook` with the module and the arguments of `_load_from_state_dict`."""
        return self._register_load_state_dict_pre_hook(hook, with_module=True)

    def _register_load_state_dict_pre_hook(
        self, hook: Callable[..., Any], with_module: bool = False
    ) -> Hook:
        bound = functools.partial(hook, self) if with_module else hook
        return Hook(self._load_state_dict_pre_hooks, bound)

    def register_load_state_dict_post_hook(self, hook: Callable[..., Any]) -> Hook:
        """Calls `hook(module, incompatible_keys)` after loading. It may edit those lists."""
        return Hook(self._load_state_dict_post_hooks, hook)

    def named_children(self) -> Iterator[tuple[str, Module]]:
        """The modules directly inside this one, with their names."""
        return _distinct(_present(self, "_modules"))

    def children(self) -> Iterator[Module]:
        """The modules directly inside this one."""
        return (module for _, module in self.named_children())

    def named_modules(
        self, memo: set[Module] | None = None, prefix: str = "", remove_duplicate: bool = True
    ) -> Iterator[tuple[str, Module]]:
        """This module and all inside it, with their dotted names."""
        memo = set() if memo is None else memo
        if self in memo:
            return
        memo.add(self)
        yield prefix, self
        for name, child in _present(self, "_modules"):
            yield from child.named_modules(memo, _dotted(prefix, name), remove_duplicate)
        # Even then its ancestors stay in the memo, so a module that holds its parent ends the walk.
        if not remove_duplicate:
            memo.remove(self)

    def modules(self, remove_duplicate: bool = True) -> Iterator[Module]:
        """This module and all inside it."""
        return (module for _, module in self.named_modules(remove_duplicate=remove_duplicate))

    def named_parameters(
        self, prefix: str = "", recurse: bool = True, remove_duplicate: bool = True
    ) -> Iterator[tuple[str, Parameter]]:
        """The parameters, with their dotted names."""
        return _members(self, "_parameters", prefix, recurse, remove_duplicate)

    def parameters(self, recurse: bool = True) -> Iterator[Parameter]:
        """Each parameter, once."""
        return (parameter for _, parameter in self.named_parameters(recurse=recurse))

    def named_buffers(
        self, prefix: str = "", recurse: bool = True, remove_duplicate: bool = True
    ) -> Iterator[tuple[str, Tensor]]:
        """The buffers, with their dotted names."""
        return _members(self, "_buffers", prefix, recurse, remove_duplicate)

    def buffers(self, recurse: bool = True) -> Iterator[Tensor]:
        """Each buffer, once."""
        return (buffer for _, buffer in self.named_buffers(recurse=recurse))

    def get_submodule(self, target: str) -> Module:
        """The module of that dotted name."""
        return _find(self, target, Module)

    def set_submodule(self, target: str, module: Module, strict: bool = False) -> None:
        """Replaces the module of that dotted name, or unless `strict` adds one."""
        path, _, name = target.rpartition(".")
        parent = self.get_submodule(path)
        if strict or hasattr(parent, name):
            parent.get_submodule(name)
        register(parent, "_modules", name, module, Module)

    def get_parameter(self, target: str) -> Parameter:
        """The parameter of that dotted name."""
        return _find(self, target, Parameter)

    def get_buffer(self, target: str) -> Tensor:
        """The buffer of that dotted name."""
        return _find(self, target, Tensor)

    def get_extra_state(self) -> Any:
        """Override this and `set_extra_state` to keep something else in the state dict."""
        raise RuntimeError(f"{type(self).__name__} defines no get_extra_state()")

    def set_extra_state(self, state: Any) -> None:
        """Takes back what `get_extra_state` gave."""
        raise RuntimeError(f"{type(self).__name__} defines no set_extra_state()")

    def _save_to_state_dict(
        self, destination: dict[str, Any], prefix: str, keep_vars: bool
    ) -> None:
        """Adds this module's own entries, and not its children's."""
        for name, tensor in _state.own_tensors(self).items():
            destination[prefix + name] = tensor if keep_vars else tensor.detach()
        if _state.overrides(self, "get_extra_state"):
            destination[prefix + _state.EXTRA_STATE] = self.get_extra_state()

    def state_dict(
        self, destination: dict[str, Any] | None = None, prefix: str = "", keep_vars: bool = False
    ) -> dict[str, Any]:
        """Parameters and persistent buffers by dotted name. They share the module's memory."""
        state: dict[str, Any] = OrderedDict() if destination is None else destination
        if destination is None:
            vars(state)["_metadata"] = {}
        metadata = {"version": self._version}
        getattr(state, "_metadata", {})[prefix[:-1]] = metadata
        for hook in tuple(self._state_dict_pre_hooks.values()):
            hook(self, prefix, keep_vars)
        self._save_to_state_dict(state, prefix, keep_vars)

        def save(name: str, child: Module) -> None:
            child.state_dict(destination=state, prefix=f"{prefix}{name}.", keep_vars=keep_vars)

        descend("state_dict", self, self._modules.items(), save)
        for hook in tuple(self._state_dict_hooks.values()):
            changed = hook(self, state, prefix, metadata)
            state = state if changed is None else changed
        return state

    def _load_from_state_dict(
        self,
        state_dict: dict[str, Any],
        prefix: str,
        local_metadata: dict[str, Any],
        strict: bool,
        missing_keys: list[str],
        unexpected_keys: list[str],
        error_msgs: list[str],
    ) -> None:
        """Loads this module's own entries, and adds what does not fit to the three lists."""
        found = missing_keys, unexpected_keys, error_msgs
        for hook in tuple(self._load_state_dict_pre_hooks.values()):
            hook(state_dict, prefix, local_metadata, strict, *found)
        pairs = _state.fitting_entries(self, state_dict, prefix, local_metadata, strict, *found)
        if local_metadata.get(_state.ASSIGN):
            _state.assign_entries(self, pairs)
        else:
            _state.copy_entries(pairs, prefix, error_msgs)
        key = prefix + _state.EXTRA_STATE
        if key in state_dict and _state.overrides(self, "set_extra_state"):
            self.set_extra_state(state_dict[key])

    def load_state_dict(
        self, state_dict: Mapping[str, Any], strict: bool = True, assign: bool = False
    ) -> _state.IncompatibleKeys:
        """Copies a state dict in, or with `assign` takes over its memory, dtypes and devices.

        One `RuntimeError` lists every entry that is mis-shaped or, if `strict`, missing or extra,
        and then nothing has changed.
        """
        return _state.load_state(self, state_dict, strict, assign)

    def train(self, mode: bool = True) -> Self:
        """Sets `training` throughout, which dropout and batch norm follow."""
        if not isinstance(mode, bool):
            raise TypeError(f"train(): 'mode' must be a bool, not {type(mode).__name__}")
        self.training = mode
        for child in self.children():
            child.train(mode)
        return self

    def eval(self) -> Self:
        """`train(False)`."""
        return self.train(False)

    def apply(self, fn: Callable[[Module], object]) -> Self:
        """Calls `fn` on every module inside this one, and then on this one."""
        for child in self.children():
            child.apply(fn)
        fn(self)
        return self

    def requires_grad_(self, requires_grad: bool = True) -> Self:
        """Freezes or thaws every parameter."""
        for parameter in self.parameters():
            parameter.requires_grad = requires_grad
        return self

    def compile(self, **keywords: Any) -> None:
        """As `tt.compile`, with its keywords, but this module itself becomes the faster one."""
        if _recording.wants_compiling(**keywords):
            vars(self)["forward"] = functools.partial(_recording.call_compiled, self.forward)

    def zero_grad(self, set_to_none: bool = True) -> None:
        """Drops the parameters' gradients, or zeroes them."""
        clear_gradients(self.parameters(), set_to_none)

    def _apply(self, fn: Callable[[Tensor], Tensor], recurse: bool = True) -> Self:
        """Converts each tensor with `fn`. Every way of moving or casting a module calls this."""
        if recurse:
            descend("_apply", self, self.named_children(), lambda _, child: child._apply(fn))
        with no_grad():
            # Parameters stay the same objects, so optimisers and tied weights keep hold of them.
            for _, parameter in _present(self, "_parameters"):
                changed = fn(parameter)
                grad = None if parameter.grad is None else fn(parameter.grad)
                if changed is not parameter:
                    parameter.data = changed
                parameter.grad = grad
            for name, buffer in _present(self, "_buffers"):
                self._buffers[name] = fn(buffer)
        return self

    def share_memory(self) -> Self:
        """Moves the parameters, their gradients and the buffers to memory that processes share."""
        from typedtensor import _shared_memory

        gradients = [each.grad for each in self.parameters() if each.grad is not None]
        _shared_memory.share([*self.parameters(), *gradients, *self.buffers()])
        return self

    def to(
        self,
        device: DeviceLike | DTypeLike | Tensor | None = None,
        dtype: DTypeLike | None = None,
        non_blocking: bool = False,
        *,
        memory_format: str | None = None,
    ) -> Self:
        """Moves every tensor and casts the float ones, in place. As `Tensor.to`, it takes a
        device, a dtype, both, or a tensor that has them."""
        target: Any = device
        if isinstance(target, Tensor):
            target, dtype = target.device, target.dtype
        elif isinstance(target, _properties.dtype):
            target, dtype = None, target
        probe = functions.empty(0, dtype=dtype)
        if not (probe.is_floating_point() or probe.is_complex()):
            raise DTypeError(f"to(): a module's dtype must be float or complex, not {dtype}")

        def moved(tensor: Tensor) -> Tensor:
            cast = tensor.is_floating_point() or (tensor.is_complex() and probe.is_complex())
            return tensor.to(
                target, dtype if cast else None, non_blocking, memory_format=memory_format
            )

        return self._apply(_once_per_buffer(self, moved))

    def to_empty(self, *, device: DeviceLike | None, recurse: bool = True) -> Self:
        """Gives every tensor fresh, uninitialised memory on `device`."""
        emptied = _once_per_buffer(self, lambda tensor: functions.empty_like(tensor, device=device))
        return self._apply(emptied) if recurse else self._apply(emptied, recurse=False)

    def cpu(self) -> Self:
        """`to("cpu")`."""
        return Module.to(self, "cpu")

    def cuda(self, device: int | DeviceLike | None = None) -> Self:
        """`to("cuda")`, or to the GPU of that index."""
        return Module.to(self, f"cuda:{device}" if isinstance(device, int) else device or "cuda")

    def half(self) -> Self:
        """`to(float16)`."""
        return Module.to(self, _properties.float16)

    def bfloat16(self) -> Self:
        """`to(bfloat16)`."""
        return Module.to(self, _properties.bfloat16)

    def float(self) -> Self:
        """`to(float32)`."""
        return Module.to(self, _properties.float32)

    def double(self) -> Self:
        """`to(float64)`."""
        return Module.to(self, _properties.float64)

    def _get_name(self) -> str:
        return type(self).__name__

    def extra_repr(self) -> str:
        """What the repr shows between the brackets."""
        return ", ".join(f"{name}={getattr(self, name)!r}" for name in self._shown)

    def __repr__(self) -> str:
        lines = self.extra_repr().splitlines()
        if not self._modules and len(lines) <= 1:
            return f"{self._get_name()}({''.join(lines)})"
        for name, child in self._modules.items():
            lines += f"({name}): {child!r}".splitlines()
        return "\n  ".join([f"{self._get_name()}(", *lines]) + "\n)"


def _dotted(prefix: str, name: str) -> str:
    return f"{prefix}.{name}" if prefix else name


def _distinct(members: Iterable[tuple[str, R]]) -> Iterator[tuple[str, R]]:
    seen: dict[int, R] = {}
    for name, member in members:
        if id(member) not in seen:
            seen[id(member)] = member
            yield name, member


def _present(module: Module, kind: str) -> list[tuple[str, Any]]:
    return [pair for pair in attributes_of(module)[kind].items() if pair[1] is not None]


def _members(
    module: Module, kind: str, prefix: str, recurse: bool, distinct: bool
) -> Iterator[tuple[str, Any]]:
    owners: Iterable[tuple[str, Module]] = [(prefix, module)]
    if recurse:
        owners = module.named_modules(prefix=prefix, remove_duplicate=distinct)
    members = (
        (_dotted(path, name), member)
        for path, owner in owners
        for name, member in _present(owner, kind)
    )
    return _distinct(members) if distinct else members


def _find(module: Module, target: str, kind: type[R]) -> R:
    found: object = module
    for name in target.split(".") if target else ():
        found = getattr(found, name)
    if not isinstance(found, kind):
        raise AttributeError(f"{target!r} is a {type(found).__name__}, not a {kind.__name__}")
    return found


def _once_per_buffer(
    module: Module, change: Callable[[Tensor], Tensor]
) -> Callable[[Tensor], Tensor]:
    """`change`, under which a buffer that several modules hold stays one tensor."""
    buffers = set(module.buffers())
    changed: dict[Tensor, Tensor] = {}

    def once(tensor: Tensor) -> Tensor:
        if tensor not in buffers:
            return change(tensor)
        if tensor not in changed:
            changed[tensor] = change(tensor)
        return changed[tensor]

    return once
