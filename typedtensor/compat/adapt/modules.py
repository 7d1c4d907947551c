"""The members of `nn.Module` and the layers that only PyTorch programs use, and its laxer rules."""

from __future__ import annotations

import functools
import inspect
from collections import OrderedDict
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from typedtensor import nn
from typedtensor._compile import _CompiledModule
from typedtensor.compat import legacy
from typedtensor.compat.adapt.members import extend
from typedtensor.compat.torch.nn.modules.utils import consume_prefix_in_state_dict_if_present
from typedtensor.nn import _containers
from typedtensor.nn._loss import _Loss
from typedtensor.nn._members import attributes_of


class _Module:
    call_super_init = dump_patches = False

    def __init__(self: Any, *args: Any, **kwargs: Any) -> None:
        """PyTorch's calls that of the next base class only if it is asked to."""
        attributes_of(self)
        if self.call_super_init:
            super(nn.Module, self).__init__(*args, **kwargs)  # type: ignore[misc]
        elif args or kwargs:
            raise TypeError(f"{type(self).__name__}.__init__() takes no arguments")

    def __getattr__(self: Any, name: str) -> Any:
        """For overrides to call. Members are ordinary attributes, so Python seldom gets here."""
        if any(
            name in vars(self).get(kind, ()) for kind in ("_parameters", "_buffers", "_modules")
        ):
            return object.__getattribute__(self, name)
        raise AttributeError(f"{type(self).__name__!r} object has no attribute {name!r}")

    def _wrapped_call_impl(self: Any, /, *args: Any, **kwargs: Any) -> Any:
        return self._call_impl(*args, **kwargs)

    def type(self: Any, dst_type: Any) -> Any:
        dtype, place = legacy.dtype_and_device(dst_type)
        return self._apply(lambda tensor: tensor.to(place, dtype))

    def _named_members(
        self: Any,
        get_members_fn: Callable[[Any], Iterable[tuple[str, Any]]],
        prefix: str = "",
        recurse: bool = True,
        remove_duplicate: bool = True,
    ) -> Iterator[tuple[str, Any]]:
        seen = set()
        owners = self.named_modules(prefix=prefix, remove_duplicate=remove_duplicate)
        for path, owner in owners if recurse else [(prefix, self)]:
            for name, member in get_members_fn(owner):
                if member is not None and not (remove_duplicate and member in seen):
                    seen.add(member)
                    yield f"{path}.{name}" if path else name, member


class _Compiled:
    def load_state_dict(self: Any, state_dict: Any, *args: Any, **kwargs: Any) -> Any:
        """The keys of PyTorch's compiled modules have a prefix, and ours do not."""
        state: Any = OrderedDict(state_dict)
        state._metadata = dict(getattr(state_dict, "_metadata", {}))
        consume_prefix_in_state_dict_if_present(state, "_orig_mod.")
        return self._orig_mod.load_state_dict(state, *args, **kwargs)


class _Sequential:
    def __mul__(self: Any, other: int) -> nn.Sequential:
        return nn.Sequential(*list(self) * other)

    __rmul__ = __mul__


class _ParameterDict:
    def get(self: Any, key: str, default: Any = None) -> Any:
        return dict(self.items()).get(key, default)

    def setdefault(self: Any, key: str, default: Any = None) -> Any:
        if key not in self:
            self[key] = default
        return self[key]

    def copy(self: Any) -> nn.ParameterDict:
        return nn.ParameterDict(dict(self.items()))


class _ReLU6:
    min_val, max_val = 0.0, 6.0


def _take_old_reductions(loss: Any) -> None:
    """`size_average` and `reduce` came before `reduction`, and keep their positions."""
    init = loss.__init__
    ours = list(inspect.signature(init).parameters)[1:]
    if "size_average" in ours or "reduction" not in ours:
        return
    # Those that PyTorch has between the two, and after `reduction`.
    middle = "eps" if loss is nn.PoissonNLLLoss else "ignore_index"
    between = [name for name in ours if name == middle]
    after = [name for name in ours[ours.index("reduction") + 1 :] if name not in between]
    before = [name for name in ours[: ours.index("reduction")] if name not in between]
    order = [*before, "size_average", *between, "reduce", "reduction", *after]

    @functools.wraps(init)
    def __init__(self: Any, *args: Any, **kwargs: Any) -> None:
        given = dict(**dict(zip(order[: len(args)], args, strict=True)), **kwargs)
        average, reduce = given.pop("size_average", None), given.pop("reduce", None)
        if average is not None or reduce is not None:
            averaged = "mean" if average is None or average else "sum"
            given["reduction"] = averaged if reduce is None or reduce else "none"
        init(self, **given)

    loss.__init__ = __init__


def _losses(base: Any) -> Iterator[type]:
    yield base
    for kind in base.__subclasses__():
        yield from _losses(kind)


def apply() -> None:
    extend(nn.Module, _Module)
    extend(_CompiledModule, _Compiled)
    extend(nn.ReLU6, _ReLU6)
    extend(nn.Sequential, _Sequential)
    extend(nn.ParameterDict, _ParameterDict)
    for loss in _losses(_Loss):
        # These are newer than the old arguments.
        is_new = loss.__name__ in ("HuberLoss", "CTCLoss", "GaussianNLLLoss")
        if "__init__" in vars(loss) and not is_new and "Distance" not in loss.__name__:
            _take_old_reductions(loss)
    # Programs use a `Sequential` as a list of layers that they never call in turn.
    _containers.require_fit = lambda layers: None  # type: ignore[attr-defined, assignment]
