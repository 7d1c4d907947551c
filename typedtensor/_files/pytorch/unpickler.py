"""An interpreter of pickles that builds data, and calls only what an allow-list gives it.

Python's unpickler can be told which names to refuse. But even with none allowed, a few bytes can
make it allocate gigabytes, hash for hours, or overflow the stack.
"""

from __future__ import annotations

import pickletools
from collections import OrderedDict, deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any

from typedtensor._files.pytorch.options import Admitted, Options
from typedtensor._files.source import Budget, Unreadable

_LITERALS = frozenset(
    "INT BININT BININT1 BININT2 LONG LONG1 LONG4 FLOAT BINFLOAT UNICODE BINUNICODE BINUNICODE8"
    " SHORT_BINUNICODE BINBYTES BINBYTES8 SHORT_BINBYTES BYTEARRAY8 NONE".split()
)
_CONSTANTS: dict[str, Callable[[], object]] = {
    "NEWTRUE": lambda: True,
    "NEWFALSE": lambda: False,
    "EMPTY_TUPLE": tuple,
    "EMPTY_LIST": list,
    "EMPTY_DICT": dict,
    "EMPTY_SET": set,
}
_PYTHON_2 = {
    "__builtin__": "builtins",
    "copy_reg": "copyreg",
    "builtins.xrange": "builtins.range",
    "builtins.long": "builtins.int",
    "builtins.unicode": "builtins.str",
}
_MOST_KEY_PARTS = 1000
_MOST_COLLISIONS = 64


@dataclass(frozen=True)
class Symbol:
    """Stands for an allowed name that has no object here. It cannot be called."""

    name: str


@dataclass(frozen=True)
class Allowed:
    """What a name stands for, and the builder that runs when a pickle calls it."""

    value: object
    build: Callable[..., Any] | None = None


@dataclass
class Unfinished:
    """Holds the place of an object that can be made only once its state is known."""

    finish: Callable[[Any], Any]
    memo_keys: list[int] = field(default_factory=list)


class Unpickler:
    """A builder takes the unpickler, and then the arguments that the pickle gives."""

    def __init__(self, allowed: dict[str, Allowed], options: Options, budget: Budget) -> None:
        self.allowed, self.options, self.budget = allowed, options, budget
        self.stack: list[Any] = []
        self.below_marks: list[list[Any]] = []
        self.memo: dict[int, Any] = {}
        # These are keyed by id, and each value keeps its object alive.
        self.named: dict[int, Allowed | Admitted] = {}
        self.settable: dict[int, tuple[object, Callable[[Any, Any], None]]] = {}
        self.keys_by_hash: dict[int, list[object]] = {}
        self.fragile_count = 0

    def load(self, file: Any) -> Any:
        for opcode, argument, _ in pickletools.genops(file):
            name = opcode.name
            if name in _LITERALS:
                self.stack.append(argument)
            elif name in _CONSTANTS:
                self.stack.append(_CONSTANTS[name]())
            else:
                self._step(name, argument)
        return self.stack.pop()

    def _pop(self, count: int) -> list[Any]:
        if len(self.stack) < count:
            raise ValueError("an instruction lacks its operands")
        items = self.stack[-count:]
        del self.stack[-count:]
        return items

    def _pop_to_mark(self) -> list[Any]:
        items, self.stack = self.stack, self.below_marks.pop()
        return items

    def _step(self, name: str, argument: Any) -> None:
        match name:
            case "BINPUT" | "LONG_BINPUT" | "PUT" | "MEMOIZE":
                return self._remember(len(self.memo) if argument is None else argument)
            case "MARK":
                self.below_marks.append(self.stack)
                self.stack = []
            case "APPEND" | "APPENDS" | "SETITEM" | "SETITEMS" | "ADDITEMS":
                count = {"APPEND": 1, "SETITEM": 2}.get(name)
                items = self._pop(count) if count else self._pop_to_mark()
                self.fill(self.stack[-1], name[0], items)
            case "BUILD":
                self.stack.append(self.build(*self._pop(2)))
            case "POP":
                self._pop(1) if self.stack else self._pop_to_mark()
            case "POP_MARK":
                self._pop_to_mark()
            case "PROTO" | "FRAME" | "STOP":
                pass
            case _:
                value = self._value(name, argument)
                self.stack.append(value)

    def _value(self, name: str, argument: Any) -> Any:
        """Runs an instruction that pushes one value."""
        match name:
            case "BINGET" | "LONG_BINGET" | "GET":
                return self.memo[argument]
            case "DUP":
                return self.stack[-1]
            case "TUPLE":
                return tuple(self._pop_to_mark())
            case "TUPLE1" | "TUPLE2" | "TUPLE3":
                return tuple(self._pop(int(name[-1])))
            case "LIST":
                return self._pop_to_mark()
            case "DICT":
                return self.fill({}, "S", self._pop_to_mark())
            case "FROZENSET":
                return frozenset(self.fill(set(), "A", self._pop_to_mark()))
            case "STRING" | "BINSTRING" | "SHORT_BINSTRING":
                return self._python_2_string(argument.encode("latin-1"))
            case "GLOBAL":
                return self.find(*argument.split(" ", 1))
            case "STACK_GLOBAL":
                return self.find(*self._pop(2))
            case "REDUCE":
                return self.call(*self._pop(2))
            case "NEWOBJ" | "NEWOBJ_EX":
                return self.instantiate(*self._pop(2 if name == "NEWOBJ" else 3))
            case "BINPERSID":
                return self.storage(self.stack.pop())
        raise ValueError(f"torch.save does not write the pickle instruction {name}")

    def _python_2_string(self, data: bytes) -> str | bytes:
        try:
            return data if self.options.encoding == "bytes" else data.decode(self.options.encoding)
        except UnicodeDecodeError:  # such as the elements of an array
            return data

    def _remember(self, key: int) -> None:
        if not 0 <= key < 2**32:
            raise ValueError("a memo key is out of range")
        value = self.memo[key] = self.stack[-1]
        if type(value) is Unfinished:
            value.memo_keys.append(key)

    def storage(self, identifier: Any) -> Any:
        raise ValueError("a storage is named where none can be")

    def qualified(self, module: str, name: str) -> str:
        """The name as Python 3 has it."""
        if not (type(module) is type(name) is str and len(module) + len(name) < 1000):
            raise ValueError("a name is not a short string")
        full = f"{_PYTHON_2.get(module, module)}.{name}"
        return _PYTHON_2.get(full, full)

    def find(self, module: str, name: str) -> Any:
        full = self.qualified(module, name)
        found = self.allowed.get(full) or self.options.admit(_PYTHON_2.get(module, module), name)
        if found is None:
            raise Unreadable(
                f"names {full!r}, which is not on the list of what can be loaded without running"
                f" code. {self.options.advice}"
            )
        self.named.setdefault(id(found.value), found)
        return found.value

    def call(self, function: Any, arguments: Any) -> Any:
        found = self.named.get(id(function))
        if type(arguments) is not tuple:
            raise ValueError("a call's arguments are not a tuple")
        self.budget.spend(128 + 8 * len(arguments))
        if isinstance(found, Allowed) and found.build:
            return found.build(self, *arguments)
        if isinstance(found, Admitted) and found.call:
            return self.accept_state(found.call(*arguments), found.restore)
        if found is None:
            raise ValueError(f"it calls a {type(function).__name__}")
        name = getattr(function, "__qualname__", None) or getattr(function, "name", "an object")
        raise Unreadable(f"would call {name}, which could run any code. {self.options.advice}")

    def instantiate(self, cls: Any, arguments: Any, keywords: Any = None) -> Any:
        found = self.named.get(id(cls))
        if isinstance(found, Admitted) and isinstance(cls, type):
            self.budget.spend(8 * len(arguments))
            instance = cls.__new__(cls, *arguments, **(keywords or {}))
            return self.accept_state(instance, found.restore)
        return self.call(cls, arguments)

    def accept_state(self, instance: Any, restore: Callable[[Any, Any], None]) -> Any:
        """Lets the pickle set the state of an object. It can change no object but these."""
        self.settable[id(instance)] = instance, restore
        return instance

    def build(self, target: Any, state: Any) -> Any:
        if type(target) is Unfinished:
            finished = target.finish(state)
            while target.memo_keys:
                self.memo[target.memo_keys.pop()] = finished
            return finished
        if id(target) not in self.settable:
            raise ValueError(f"it sets the state of a {type(target).__name__}")
        self.budget.spend(64 * len(state) if isinstance(state, dict) else 0)
        self.settable[id(target)][1](target, state)
        return target

    def fill(self, container: Any, how: str, items: list[Any]) -> Any:
        """Sets items if `how` is "S", and otherwise adds them."""
        kind = type(container)
        is_own = kind in (dict, OrderedDict, list, deque, set) or id(container) in self.settable
        if not is_own or not isinstance(container, dict if how == "S" else (list, deque, set)):
            raise ValueError(f"it adds items to a {kind.__name__}")
        if isinstance(container, dict):
            for key, value in zip(self.keys(items[::2]), items[1::2], strict=True):
                container[key] = value
        elif isinstance(container, set):
            container.update(self.keys(items))
        else:
            container.extend(items)
        return container

    def keys(self, keys: Iterable[Any]) -> Iterator[Any]:
        """Passes on keys that are quick to hash, and that are not made to collide."""
        for key in keys:
            if type(key) is str:
                self.budget.spend(len(key) // 64)
            else:
                self._measure(key)
                alike = self.keys_by_hash.setdefault(hash(key), [])
                if key not in alike:
                    alike.append(key)
                if len(alike) > _MOST_COLLISIONS:
                    raise ValueError("its keys are made to collide")
            yield key

    def _measure(self, key: Any) -> None:
        parts = [key]
        for part in parts:
            if isinstance(part, tuple | frozenset):
                if len(parts) + len(part) > _MOST_KEY_PARTS:
                    raise ValueError(f"a key has over {_MOST_KEY_PARTS} parts")
                parts.extend(part)
            elif isinstance(part, int):
                self.budget.spend(part.bit_length() // 8)
            elif isinstance(part, str | bytes):
                self.budget.spend(len(part) // 64)
        self.budget.spend(32 * len(parts))
