"""The base class of layers and models."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from types import MappingProxyType
from typing import TYPE_CHECKING, Any, ClassVar, ParamSpec, Protocol, Self, TypeVar

from typedtensor import _properties
from typedtensor._errors import DTypeError
from typedtensor._native import Tensor, functions
from typedtensor.autograd import no_grad
from typedtensor.nn._hooks import Hook, call_with_hooks
from typedtensor.nn._parameter import Buffer, Parameter, clear_gradients
from typedtensor.nn._state import IncompatibleKeys, load_tensors

if TYPE_CHECKING:
    from typedtensor._native.tensor import DeviceLike, DTypeLike
    from typedtensor.nn._fit import Fit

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

    # Members are ordinary attributes, so reading one costs no call.
    training: bool = True
    _hooks: Sequence[Hook] = ()
    _persistence: Mapping[str, bool] = MappingProxyType({})  # of each buffer
    _optional_state: ClassVar[tuple[str, ...]] = ()  # what a state dict may lack
    _shown: ClassVar[tuple[str, ...]] = ()  # the attributes in the repr

    def __init__(self) -> None:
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
            if self._hooks:
                return call_with_hooks(self, args, kwargs)
            return self.forward(*args, **kwargs)

    def __setattr__(self, name: str, value: Any) -> None:
        # Such a slip would silently drop the member from training and from the state dict.
        held = vars(self).get(name)
        if value is not None and not isinstance(value, Parameter | Module):
            if isinstance(held, Parameter | Module):
                kind = "Parameter" if isinstance(held, Parameter) else "Module"
                raise TypeError(f"{name!r} must be a {kind} or None, not {type(value).__name__}")
            if name in self._persistence and not isinstance(value, Tensor):
                raise TypeError(f"{name!r} must be a Tensor or None, not {type(value).__name__}")
        elif value is not None and name in self._persistence:
            self._persistence = {k: v for k, v in self._persistence.items() if k != name}
        super().__setattr__(name, value)
        if isinstance(value, Buffer):
            self._persistence = {**self._persistence, name: value.persistent}

    def _fit(self) -> Fit | None:
        """The sizes that a layer takes and gives, for `Sequential` to compare."""
        return None

    def _register(self, name: str, value: object, kind: type, replaces: bool) -> None:
        if value is not None and not isinstance(value, kind):
            raise TypeError(
                f"{name!r} must be a {kind.__name__} or None, not {type(value).__name__}"
            )
        if not isinstance(name, str) or not name or "." in name:
            raise KeyError(f"a member's name must be a string with no dot in it, not {name!r}")
        if hasattr(self, name) and not (replaces or vars(self).get(name, ...) is None):
            raise KeyError(f"{type(self).__name__} has an attribute {name!r} already")
        vars(self)[name] = value

    def register_buffer(self, name: str, tensor: Tensor | None, persistent: bool = True) -> None:
        """Adds a tensor that moves with the module and, if `persistent`, is in its state dict."""
        self._register(name, tensor, Tensor, name in self._persistence)
        self._persistence = {**self._persistence, name: persistent}

    def register_parameter(self, name: str, param: Parameter | None) -> None:
        """The same as setting the attribute."""
        self._register(name, param, Parameter, name in self._parameters)

    def add_module(self, name: str, module: Module | None) -> None:
        """The same as setting the attribute."""
        self._register(name, module, Module, isinstance(vars(self).get(name), Module))

    def register_module(self, name: str, module: Module | None) -> None:
        """The same as `add_module`."""
        self.add_module(name, module)

    def _add_hook(
        self, function: Callable[..., Any], before: bool, first: bool, with_kwargs: bool
    ) -> Hook:
        hooks: list[Hook] = vars(self).setdefault("_hooks", [])
        hook = Hook(function, before, with_kwargs, hooks)
        hooks.insert(0 if first else len(hooks), hook)
        return hook

    def register_forward_pre_hook(
        self, hook: Callable[..., Any], *, prepend: bool = False, with_kwargs: bool = False
    ) -> Hook:
        """Calls `hook(module, args)` before `forward`. What it returns replaces the arguments."""
        return self._add_hook(hook, True, prepend, with_kwargs)

    def register_forward_hook(
        self, hook: Callable[..., Any], *, prepend: bool = False, with_kwargs: bool = False
    ) -> Hook:
        """Calls `hook(module, args, output)` after `forward`. What it returns is the output."""
        return self._add_hook(hook, False, prepend, with_kwargs)

    @property
    def _modules(self) -> dict[str, Module]:
        return {name: value for name, value in vars(self).items() if isinstance(value, Module)}

    @property
    def _parameters(self) -> dict[str, Parameter]:
        return {
            name: value
            for name, value in vars(self).items()
            if isinstance(value, Parameter) and name not in self._persistence
        }

    @property
    def _buffers(self) -> dict[str, Tensor]:
        found = {name: vars(self).get(name) for name in self._persistence}
        return {name: value for name, value in found.items() if isinstance(value, Tensor)}

    def named_children(self) -> Iterator[tuple[str, Module]]:
        """The modules directly inside this one, with their names."""
        return _distinct(self._modules.items())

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
        for name, child in self._modules.items():
            yield from child.named_modules(memo, _dotted(prefix, name), remove_duplicate)
        # Even then its ancestors stay in the memo, so a module that holds its parent ends the walk.
        if not remove_duplicate:
            memo.remove(self)

    def modules(self) -> Iterator[Module]:
        """This module and all inside it."""
        return (module for _, module in self.named_modules())

    def _members(
        self, of: Callable[[Module], Mapping[str, R]], prefix: str, recurse: bool, distinct: bool
    ) -> Iterator[tuple[str, R]]:
        owners = self.named_modules(None, prefix, distinct) if recurse else [(prefix, self)]
        members = (
            (_dotted(path, name), member)
            for path, owner in owners
            for name, member in of(owner).items()
        )
        return _distinct(members) if distinct else members

    def named_parameters(
        self, prefix: str = "", recurse: bool = True, remove_duplicate: bool = True
    ) -> Iterator[tuple[str, Parameter]]:
        """The parameters, with their dotted names."""
        return self._members(lambda owner: owner._parameters, prefix, recurse, remove_duplicate)

    def parameters(self, recurse: bool = True) -> Iterator[Parameter]:
        """Each parameter, once."""
        return (parameter for _, parameter in self.named_parameters(recurse=recurse))

    def named_buffers(
        self, prefix: str = "", recurse: bool = True, remove_duplicate: bool = True
    ) -> Iterator[tuple[str, Tensor]]:
        """The buffers, with their dotted names."""
        return self._members(lambda owner: owner._buffers, prefix, recurse, remove_duplicate)

    def buffers(self, recurse: bool = True) -> Iterator[Tensor]:
        """Each buffer, once."""
        return (buffer for _, buffer in self.named_buffers(recurse=recurse))

    def _find(self, target: str, kind: type[R]) -> R:
        found: object = self
        for name in target.split(".") if target else ():
            found = getattr(found, name)
        if not isinstance(found, kind):
            raise AttributeError(f"{target!r} is a {type(found).__name__}, not a {kind.__name__}")
        return found

    def get_submodule(self, target: str) -> Module:
        """The module of that dotted name."""
        return self._find(target, Module)

    def get_parameter(self, target: str) -> Parameter:
        """The parameter of that dotted name."""
        return self._find(target, Parameter)

    def get_buffer(self, target: str) -> Tensor:
        """The buffer of that dotted name."""
        return self._find(target, Tensor)

    def state_dict(self, *, prefix: str = "", keep_vars: bool = False) -> dict[str, Tensor]:
        """Parameters and persistent buffers by dotted name. They share the module's memory."""

        def state(owner: Module) -> dict[str, Tensor]:
            kept = {name: b for name, b in owner._buffers.items() if owner._persistence[name]}
            return {**owner._parameters, **kept}

        members = self._members(state, "", recurse=True, distinct=False)
        return {prefix + key: tensor if keep_vars else tensor.detach() for key, tensor in members}

    def load_state_dict(
        self, state_dict: Mapping[str, Tensor], strict: bool = True, assign: bool = False
    ) -> IncompatibleKeys:
        """Copies a state dict in, or with `assign` takes over its memory, dtypes and devices.

        One `RuntimeError` lists every entry that is mis-shaped or, if `strict`, missing or extra,
        and then nothing has changed.
        """
        optional = {
            _dotted(path, name)
            for path, owner in self.named_modules(remove_duplicate=False)
            for name in owner._optional_state
        }
        own = self.state_dict(keep_vars=True)
        return load_tensors(type(self).__name__, own, optional, state_dict, strict, assign)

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

    def zero_grad(self, set_to_none: bool = True) -> None:
        """Drops the parameters' gradients, or zeroes them."""
        clear_gradients(self.parameters(), set_to_none)

    @no_grad()
    def _convert(self, change: Callable[[Tensor], Tensor]) -> Self:
        """Parameters stay the same objects, so optimisers and tied weights keep hold of them."""
        for parameter in self.parameters():
            if (changed := change(parameter)) is not parameter:
                grad = None if parameter.grad is None else change(parameter.grad)
                parameter.data = changed
                parameter.grad = grad
        buffers = {buffer: change(buffer) for buffer in self.buffers()}
        for owner in self.modules():
            vars(owner).update({name: buffers[old] for name, old in owner._buffers.items()})
        return self

    def to(
        self,
        device: DeviceLike | DTypeLike | Tensor | None = None,
        dtype: DTypeLike | None = None,
        non_blocking: bool = False,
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
            return tensor.to(target, dtype if cast else None, non_blocking)

        return self._convert(moved)

    def to_empty(self, *, device: DeviceLike | None) -> Self:
        """Gives every tensor fresh, uninitialised memory on `device`."""
        return self._convert(lambda tensor: functions.empty_like(tensor, device=device))

    def cpu(self) -> Self:
        """`to("cpu")`."""
        return self.to("cpu")

    def cuda(self, device: int | DeviceLike | None = None) -> Self:
        """`to("cuda")`, or to the GPU of that index."""
        return self.to(f"cuda:{device}" if isinstance(device, int) else device or "cuda")

    def half(self) -> Self:
        """`to(float16)`."""
        return self.to(_properties.float16)

    def bfloat16(self) -> Self:
        """`to(bfloat16)`."""
        return self.to(_properties.bfloat16)

    def float(self) -> Self:
        """`to(float32)`."""
        return self.to(_properties.float32)

    def double(self) -> Self:
        """`to(float64)`."""
        return self.to(_properties.float64)

    def extra_repr(self) -> str:
        """What the repr shows between the brackets."""
        return ", ".join(f"{name}={getattr(self, name)!r}" for name in self._shown)

    def __repr__(self) -> str:
        lines = self.extra_repr().splitlines()
        if not self._modules and len(lines) <= 1:
            return f"{type(self).__name__}({''.join(lines)})"
        for name, child in self._modules.items():
            lines += f"({name}): {child!r}".splitlines()
        return "\n  ".join([f"{type(self).__name__}(", *lines]) + "\n)"


def _dotted(prefix: str, name: str) -> str:
    return f"{prefix}.{name}" if prefix else name


def _distinct(members: Iterable[tuple[str, R]]) -> Iterator[tuple[str, R]]:
    seen: dict[int, R] = {}
    for name, member in members:
        if id(member) not in seen:
            seen[id(member)] = member
            yield name, member
