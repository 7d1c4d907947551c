"""What all optimisers share: groups of parameters, their state, and saving it."""

from __future__ import annotations

from collections import OrderedDict, defaultdict
from collections.abc import Callable, Iterable, Mapping
from copy import deepcopy
from types import MappingProxyType
from typing import Any, ClassVar, TypeAlias, TypeVar, overload

from typedtensor import GradientError, Tensor, _native, bfloat16, enable_grad, float16, float32
from typedtensor._native.functions import view_as_real, zeros_like
from typedtensor.nn._hooks import Hook
from typedtensor.nn._parameter import clear_gradients
from typedtensor.nn._state import misfit
from typedtensor.optim._hooks import with_hooks

Loss = TypeVar("Loss")
Group: TypeAlias = dict[str, Any]
State: TypeAlias = dict[str, Any]
Params: TypeAlias = Iterable[Tensor] | Iterable[tuple[str, Tensor]] | Iterable[Mapping[str, Any]]

_HALVES = (float16, bfloat16)
required: Any = ...  # as a default, it makes each group give that setting
_NO_HOOKS: Mapping[int, Callable[..., Any]] = MappingProxyType({})


def settings_in(arguments: Mapping[str, Any]) -> Group:
    """The defaults of a built-in optimiser, from its constructor's `locals()`."""
    return {k: v for k, v in arguments.items() if k not in ("self", "params", "__class__")}


def widened(tensor: Tensor) -> Tensor:
    return tensor.float() if tensor.dtype in _HALVES else tensor


def as_real(tensor: Tensor) -> Tensor:
    return view_as_real(tensor) if tensor.is_complex() else tensor


def average(state: State, key: str, like: Tensor) -> Tensor:
    """A running sum or average, which starts at zero and has at least 32 bits."""
    tensor: Tensor | None = state.get(key)
    if tensor is None:
        dtype = float32 if like.dtype in _HALVES else like.dtype
        tensor = state[key] = zeros_like(like, dtype=dtype)
    return tensor


class Optimizer:
    """The base class. `params` holds tensors, or dicts of `"params"` and their own settings.

    >>> first, second = tt.nn.Linear(2, 2).parameters()
    >>> groups = [{"params": [first]}, {"params": [second], "lr": 0.5}]
    >>> [group["lr"] for group in tt.optim.SGD(groups, lr=0.1).param_groups]
    [0.1, 0.5]
    """

    _not_negative: ClassVar[tuple[str, ...]] = ()
    _state_keys: ClassVar[tuple[str, ...]] = ()  # what a parameter has once it has any state
    # The running averages, which have the parameter's shape, and at least float32's precision.
    _averages: ClassVar[tuple[str, ...]] = ()
    _mean_of_square: ClassVar[tuple[tuple[str, str], ...]] = ()  # each mean square, and its mean
    # An instance gets its own table with its first hook, so a subclass need not call `__init__`.
    _optimizer_step_pre_hooks = _optimizer_step_post_hooks = _NO_HOOKS
    _optimizer_state_dict_pre_hooks = _optimizer_state_dict_post_hooks = _NO_HOOKS
    _optimizer_load_state_dict_pre_hooks = _optimizer_load_state_dict_post_hooks = _NO_HOOKS

    def __init_subclass__(cls, **kwargs: Any) -> None:
        super().__init_subclass__(**kwargs)
        owner = next(base for base in cls.__mro__ if "step" in vars(base))
        if owner is cls or not issubclass(owner, Optimizer):
            cls.step = with_hooks(cls.step)  # type: ignore[method-assign]

    def __init__(self, params: Params, defaults: Mapping[str, Any]) -> None:
        self.defaults = dict(defaults)
        self.state: defaultdict[Tensor, State] = defaultdict(dict)
        self.param_groups: list[Group] = []
        given: list[Any] = list(self._ordered(params))
        if not given:
            raise ValueError(f"{type(self).__name__}(): there are no parameters to optimise")
        for group in given if isinstance(given[0], Mapping) else [{"params": given}]:
            self.add_param_group(group)

    def _ordered(self, params: Any) -> Iterable[Any]:
        if isinstance(params, Tensor | set) or not isinstance(params, Iterable):
            raise TypeError(
                f"{type(self).__name__}(): takes tensors in order, such as model.parameters(),"
                f" not a {type(params).__name__}"
            )
        return params

    def add_param_group(self, param_group: Mapping[str, Any]) -> None:
        """Adds parameters, with the defaults for any setting that the dict lacks."""
        name, params = type(self).__name__, param_group["params"]
        given = [params] if isinstance(params, Tensor) else list(self._ordered(params))
        tensors = [item[1] if isinstance(item, tuple) else item for item in given]
        seen = set(map(id, self._parameters()))
        for tensor in tensors:
            if not isinstance(tensor, Tensor):
                raise TypeError(f"{name}(): optimises tensors, not a {type(tensor).__name__}")
            if not tensor.is_leaf:
                raise GradientError(
                    f"{name}(): a parameter is the result of an operation, not a leaf"
                )
            if id(tensor) in seen:
                raise ValueError(f"{name}(): a parameter appears twice, and would move twice")
            seen.add(id(tensor))
        group = {**self.defaults, **param_group, "params": tensors}
        if missing := [key for key, value in group.items() if value is required]:
            raise ValueError(f"{name}(): a group of parameters needs {missing}")
        if names := [item[0] for item in given if isinstance(item, tuple)]:
            group["param_names"] = names
        self._check_settings(group)
        # The caller's own dict becomes the group, so that an optimiser can wrap another's groups.
        if isinstance(param_group, dict):
            param_group.update(group)
            group = param_group
        self.param_groups.append(group)

    def _check_settings(self, group: Group) -> None:
        for key in self._not_negative:
            self._require(group[key] >= 0, group, key, "be at least 0")
        if not self._not_negative:  # a user's optimiser gives its settings their meanings
            return
        if "betas" in self.defaults:
            fit = len(group["betas"]) == 2 and all(0 <= beta < 1 for beta in group["betas"])
            self._require(fit, group, "betas", "be two numbers from 0 to below 1")
        if group.get("differentiable"):
            raise NotImplementedError(f"{type(self).__name__}(): a step is not differentiable")

    def _require(self, holds: bool, group: Group, key: str, what: str) -> None:
        if not holds:
            raise ValueError(f"{type(self).__name__}(): {key!r} must {what}, not {group[key]!r}")

    def _add_hook(self, when: str, hook: Callable[..., Any], prepend: bool = False) -> Hook:
        return Hook(vars(self).setdefault(f"_optimizer_{when}_hooks", OrderedDict()), hook, prepend)

    def register_step_pre_hook(self, hook: Callable[..., Any]) -> Hook:
        """Calls `hook(optimizer, args, kwargs)` before a step. It may give new arguments."""
        return self._add_hook("step_pre", hook)

    def register_step_post_hook(self, hook: Callable[..., Any]) -> Hook:
        """Calls `hook(optimizer, args, kwargs)` after a step."""
        return self._add_hook("step_post", hook)

    def register_state_dict_pre_hook(self, hook: Callable[..., Any], prepend: bool = False) -> Hook:
        """Calls `hook(optimizer)` before the state is collected."""
        return self._add_hook("state_dict_pre", hook, prepend)

    def register_state_dict_post_hook(
        self, hook: Callable[..., Any], prepend: bool = False
    ) -> Hook:
        """Calls `hook(optimizer, state_dict)`, which may edit the state or give another."""
        return self._add_hook("state_dict_post", hook, prepend)

    def register_load_state_dict_pre_hook(
        self, hook: Callable[..., Any], prepend: bool = False
    ) -> Hook:
        """Calls `hook(optimizer, state_dict)`, which may edit the state or give another."""
        return self._add_hook("load_state_dict_pre", hook, prepend)

    def register_load_state_dict_post_hook(
        self, hook: Callable[..., Any], prepend: bool = False
    ) -> Hook:
        """Calls `hook(optimizer)` after loading."""
        return self._add_hook("load_state_dict_post", hook, prepend)

    def _edited(self, hooks: Mapping[int, Callable[..., Any]], state: State) -> State:
        for hook in tuple(hooks.values()):
            changed = hook(self, state)
            state = state if changed is None else changed
        return state

    def _parameters(self) -> list[Tensor]:
        return [parameter for group in self.param_groups for parameter in group["params"]]

    def zero_grad(self, set_to_none: bool = True) -> None:
        """Drops the parameters' gradients, or zeroes them."""
        clear_gradients(self._parameters(), set_to_none)

    def _update(self, parameter: Tensor, grad: Tensor, group: Group) -> None:
        raise NotImplementedError(f"{type(self).__name__} defines no step()")

    def _widen(self, state: State) -> None:
        """Makes float32 of any 16-bit averages, as older checkpoints and PyTorch's have."""
        narrow = [key for key in self._averages if getattr(state.get(key), "dtype", 0) in _HALVES]
        for key in narrow:
            state[key] = state[key].float()
        # A mean square that underflowed beside a mean that did not would give a huge step.
        for square, mean in self._mean_of_square:
            if square in narrow and state.get(mean) is not None:
                state[square] = state[square].where(state[square] != 0, state[mean] ** 2)

    @overload
    def step(self, closure: None = None) -> None: ...
    @overload
    def step(self, closure: Callable[[], Loss]) -> Loss: ...
    @with_hooks
    def step(self, closure: Callable[[], Loss] | None = None) -> Loss | None:
        """Moves each parameter that has a gradient. `closure` may compute the loss first."""
        loss = None if closure is None else enable_grad(closure)()
        # A context manager would cost as much as a small model's whole step.
        enabled = _native.is_grad_enabled()
        _native.set_grad_enabled(False)
        try:
            for group in self.param_groups:
                for parameter in group["params"]:
                    if (grad := parameter.grad) is None:
                        continue
                    if parameter.dtype in _HALVES:
                        self._widen(self.state.get(parameter, {}))
                    self._update(parameter, grad, group)
        finally:
            _native.set_grad_enabled(enabled)
        return loss

    def state_dict(self) -> dict[str, Any]:
        """The settings, and the state by each parameter's position. Tensors are not copied."""
        for hook in tuple(self._optimizer_state_dict_pre_hooks.values()):
            hook(self)
        index = {id(parameter): i for i, parameter in enumerate(self._parameters())}
        states: dict[object, Any] = {
            index[id(p)]: dict(state) for p, state in self.state.items() if id(p) in index and state
        }
        # A subclass may keep what belongs to no one parameter under a name.
        states |= {key: state for key, state in self.state.items() if isinstance(key, str)}
        groups = [
            {**group, "params": [index[id(parameter)] for parameter in group["params"]]}
            for group in self.param_groups
        ]
        whole = {"state": states, "param_groups": groups}
        return self._edited(self._optimizer_state_dict_post_hooks, whole)

    def load_state_dict(self, state_dict: Mapping[str, Any]) -> None:
        """Takes on a copy of the state and the settings. If a part does not fit, none is taken."""
        state_dict = self._edited(self._optimizer_load_state_dict_pre_hooks, dict(state_dict))
        heading = f"load_state_dict(): the state does not fit this {type(self).__name__}"
        if not {"state", "param_groups"} <= set(state_dict):
            raise ValueError(f"{heading}\n  it has no 'state' and 'param_groups'")
        saved_groups = state_dict["param_groups"]
        counts = [
            [len(g["params"]) for g in groups] for groups in (saved_groups, self.param_groups)
        ]
        if counts[0] != counts[1]:
            raise ValueError(
                f"{heading}\n  its groups hold {counts[0]} parameters, not {counts[1]}"
            )
        indices = (index for group in saved_groups for index in group["params"])
        owners = dict(zip(indices, self._parameters(), strict=True))
        saved_states = {k: v for k, v in state_dict["state"].items() if not isinstance(k, str)}
        problems = [
            f"parameter {index}: {problem}"
            for index, state in saved_states.items()
            for problem in self._state_problems(owners.get(index), state)
        ]
        if problems:
            raise ValueError("\n  ".join([heading, *problems]))

        groups = [
            {**own, **deepcopy(saved), "params": own["params"]}
            for own, saved in zip(self.param_groups, saved_groups, strict=True)
        ]
        for group in groups:
            self._check_settings(group)
        states = {k: deepcopy(v) for k, v in state_dict["state"].items() if isinstance(k, str)}
        adopted = {owners[i]: self._adopted(owners[i], state) for i, state in saved_states.items()}
        for own, group in zip(self.param_groups, groups, strict=True):
            own.update(group)
        every_state = defaultdict(dict, {**adopted, **states})
        self.__setstate__({"state": every_state, "param_groups": self.param_groups})
        # For a schedule whose own checkpoint is too old to have them.
        self._loaded_rates = [group.get("lr") for group in groups]
        for hook in tuple(self._optimizer_load_state_dict_post_hooks.values()):
            hook(self)

    def __getstate__(self) -> dict[str, Any]:
        """A copy has no hooks."""
        own = vars(self).items()
        return {k: v for k, v in own if not (k.startswith("_optimizer_") and k.endswith("_hooks"))}

    def __setstate__(self, state: dict[str, Any]) -> None:
        """Loading ends here, so that a subclass can mend what it has loaded."""
        vars(self).update(state)

    def _adopted(self, parameter: Tensor, saved: State) -> State:
        """A copy on the parameter's device. Only what mirrors the parameter takes its dtype."""
        state = dict(saved)
        self._widen(state)
        for key, value in state.items():
            if not isinstance(value, Tensor):
                state[key] = deepcopy(value)
            elif key == "step":
                state[key] = value.detach().clone()
            else:
                inexact = value.is_floating_point() or value.is_complex()
                mirrors = inexact and value.shape == parameter.shape
                dtype = parameter.dtype if mirrors else value.dtype
                if dtype in _HALVES and (key in self._averages or value.dtype == float32):
                    dtype = float32
                state[key] = value.detach().to(parameter.device, dtype, copy=True)
        return state

    def _state_problems(self, parameter: Tensor | None, state: State) -> list[str]:
        if parameter is None:
            return ["it is in no group"]
        problems = [f"{key!r} is missing" for key in self._state_keys if state and key not in state]
        for key in self._averages:
            if state.get(key) is not None and (problem := misfit(parameter, state[key])):
                problems.append(f"{key!r} {problem}")
        return problems

    def __repr__(self) -> str:
        lines = [
            f"  {len(group['params'])} parameters: "
            + ", ".join(f"{key}={value!r}" for key, value in group.items() if key != "params")
            for group in self.param_groups
        ]
        return "\n".join([f"{type(self).__name__}(", *lines, ")"])
