"""`nn.Module` and `nn.Parameter`, which work by reflection. Layers are read from their source."""

from __future__ import annotations

import ast
import re
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING

from typedtensor._static import ArrayType, Dim, Unknown
from typedtensor.checker.interpreter import (
    class_facts,
    classes,
    havoc,
    sequences,
)
from typedtensor.checker.interpreter.machine import Machine
from typedtensor.checker.libraries import arrays, containers, tensor_methods
from typedtensor.checker.values import properties
from typedtensor.checker.values.joining import bounded
from typedtensor.checker.values.kinds import (
    SOME_BOOL,
    UNCHECKED,
    UNKNOWN,
    Array,
    Builtin,
    Call,
    Class,
    Descriptor,
    Dict,
    Function,
    List,
    Many,
    Object,
    Partial,
    Rule,
    Value,
    elements,
    if_present,
    is_anything,
    options_of,
)
from typedtensor.checker.values.properties import ANY_VALUE

if TYPE_CHECKING:
    from typedtensor.checker.libraries.tensors import TensorLibrary

_HOOKED = "<hooked>"  # "input" or "output", if a forward hook may replace it
_MAY_RETYPE = re.compile(
    r"\.(to|half|float|double|bfloat16|cuda|eval|train)\(|requires_grad|setattr|Parameter"
)
# Members that leave every type as it is, or of which nothing more is known.
_OTHER_MEMBERS = (
    "_apply _backward_hooks _forward_hooks _forward_pre_hooks _get_name _load_from_state_dict "
    "_non_persistent_buffers_set _register_load_state_dict_pre_hook _register_state_dict_hook "
    "_save_to_state_dict _version compile extra_repr "
    "register_backward_hook register_full_backward_hook register_full_backward_pre_hook "
    "register_load_state_dict_post_hook register_load_state_dict_pre_hook "
    "register_state_dict_post_hook register_state_dict_pre_hook state_dict zero_grad"
).split()


def classes_of(library: TensorLibrary) -> dict[str, Class]:
    members: dict[str, Value] = {
        name: Builtin(name, _on_module(rule)) for name, rule in _METHODS.items()
    }
    members |= {
        name: Unknown(reason=f"nothing is known of Module.{name}")
        for name in (*_OTHER_MEMBERS, "forward")
    }
    for name in ("_modules", "_parameters", "_buffers"):
        members[name] = Descriptor("property", Builtin(name, _on_module(_table(name))))
    module = Class(f"{library.name}.{class_facts.MODULE}", [classes.OBJECT], members)
    found = {"Module": module, **containers.classes_of(library, module)}
    for name in ("Parameter", "Buffer"):
        role = name.lower()
        found[name] = Class(
            f"{library.name}.nn.{name}",
            [library.cls],
            make=_member_tensor(library, role),
            test=lambda value, role=role: (
                isinstance(value, Array)
                and (value.role == role or (None if not value.role else False))
            ),  # type: ignore[misc]
        )
    return found


def children_of(module: Object) -> Iterator[tuple[Value, Value]]:
    """Each child with its name. Where one may or may not be there, it is a `Many`."""
    content = class_facts.content_of(module)
    listed = content.items if isinstance(content, List) else ()
    named = {id(value): name for name, value in module.attributes.items() if name[:1] != "<"}
    for position, child in enumerate(listed):
        yield named.get(id(child), UNKNOWN if type(child) is Many else str(position)), child
    for name, value in module.attributes.items():
        if name[:1] != "<" and not any(value is child for child in listed):
            if class_facts.is_layer(value):
                yield name, value
            elif is_anything(value) or any(map(class_facts.is_layer, options_of(value))):
                yield name, Many(if_present(value))
    if module.is_open:
        yield UNKNOWN, Many(UNKNOWN)


def _descendants(
    module: Object, prefix: Value = "", seen: set[int] | None = None
) -> Iterator[tuple[Value, Value]]:
    seen = seen or set()
    seen.add(id(module))
    yield prefix, module
    for name, child in children_of(module):
        path = _joined(prefix, name)
        if isinstance(child, Object) and id(child) not in seen:
            yield from _descendants(child, path, seen)
        elif type(child) is Many:
            for option in options_of(child.element):
                inner = (
                    _descendants(option, path, seen)
                    if isinstance(option, Object) and id(option) not in seen
                    else [(path, option)]
                )
                yield from (
                    (key, item if type(item) is Many else Many(item)) for key, item in inner
                )


def _tensors(module: Object, role: str) -> Iterator[tuple[Value, Value]]:
    for path, part in _descendants(module):
        owner = part.element if type(part) is Many else part
        if not isinstance(owner, Object):
            yield UNKNOWN, Many(UNKNOWN)
            continue
        for name, array, is_certain in _own_tensors(owner, role):
            yield _joined(path, name), array if is_certain and owner is part else Many(array)


def _own_tensors(module: Object, role: str) -> Iterator[tuple[str, Array, bool]]:
    content = class_facts.content_of(module)
    held = [("", item) for item in elements(content.stored)] if isinstance(content, List) else []
    for name, value in (*module.attributes.items(), *held):
        for array in options_of(value):
            if (
                isinstance(array, Array)
                and ("buffer" if f"<buffer {name}>" in module.attributes else array.role) == role
            ):
                yield name, array, array is value and bool(name)


def _joined(prefix: Value, name: Value) -> Value:
    return (
        f"{prefix}.{name}".lstrip(".")
        if isinstance(prefix, str) and isinstance(name, str)
        else UNKNOWN
    )


Method = Callable[[Machine, Object, Call], Value]


def _on_module(method: Method) -> Rule:
    def rule(m: Machine, call: Call) -> Value:
        module = call.args[0] if call.args else None
        if not isinstance(module, Object):
            return UNKNOWN
        return method(m, module, Call(call.args[1:], call.keywords, call.more_keywords))

    return rule


def _init(m: Machine, module: Object, call: Call) -> Value:
    m.heap.write(module, module.attributes, "training", True)
    return None


def _call(m: Machine, module: Object, call: Call) -> Value:
    hooked = module.attributes.get(_HOOKED)
    if hooked not in (None, "output"):
        call = Call(tuple(UNKNOWN for _ in call.args), dict.fromkeys(call.keywords, UNKNOWN))
    forward = m.load(module, "forward")
    result = forward if is_anything(forward) and not forward.size else m.call(forward, call)
    return result if hooked in (None, "input") else Unknown(reason="a forward hook may replace it")


def _hook(replaced: str) -> Method:
    def method(m: Machine, module: Object, call: Call) -> Value:
        hook = call.argument(0, "hook")
        havoc.escape(m, Call((hook,)))
        while isinstance(hook, Partial):
            hook = hook.function
        node = hook.node if isinstance(hook, Function) else None
        if isinstance(node, ast.Lambda):
            gives = not isinstance(node.body, ast.Call) or getattr(
                node.body.func, "attr", ""
            ) not in ("append", "update")
        else:
            gives = node is None or any(
                isinstance(n, ast.Return) and n.value for n in ast.walk(node)
            )
        if gives:
            before = module.attributes.get(_HOOKED, replaced)
            m.heap.write(
                module, module.attributes, _HOOKED, replaced if before == replaced else "both"
            )
        return UNKNOWN

    return method


def _register(second: str) -> Method:
    def method(m: Machine, module: Object, call: Call) -> Value:
        name, value = call.argument(0, "name"), call.argument(1, second)
        if not isinstance(name, str):
            havoc.forget_attributes(m, module)
            containers.adopt(m, module, None, value)
            return None
        if second == "tensor":
            m.heap.write(module, module.attributes, f"<buffer {name}>", True)
        containers.adopt(m, module, name, value)
        m.store_plainly(module, name, value)
        return None

    return method


def _convert(asked: Callable[[Call], dict[str, int] | None]) -> Method:
    def method(m: Machine, module: Object, call: Call) -> Value:
        wanted = asked(call) or {}
        for _, part in _descendants(module):
            if isinstance(owner := part.element if type(part) is Many else part, Object):
                for role in ("parameter", "buffer"):
                    for name, array, is_certain in list(_own_tensors(owner, role)):
                        _move(m, owner, name if is_certain else "", array, wanted)
        return module

    return method


def _move(m: Machine, owner: Object, name: str, array: Array, wanted: dict[str, int]) -> None:
    moved = array.type._replace(device=wanted.get("device", array.type.device))
    if "dtype" in wanted and moved.dtype & properties.INEXACT:
        cast = (
            wanted["dtype"] & properties.INEXACT
            if wanted["dtype"] == ANY_VALUE
            else wanted["dtype"]
        )
        is_float = properties.must_be(moved.dtype, properties.FLOAT)
        moved = moved._replace(dtype=cast if is_float else properties.either(cast, moved.dtype))
    if moved == array.type:
        return
    if array.role == "parameter" or not name:
        arrays.retype(m, array, moved)
    else:  # a buffer is replaced, so other holders of it keep what they had
        m.heap.write(owner, owner.attributes, name, array.library.make(m, moved, "to", (array,)))


def _to_dtype(name: str) -> Method:
    return _convert(lambda call: {"dtype": properties.DTYPE[name]})


def _train(m: Machine, module: Object, call: Call) -> Value:
    mode = call.argument(0, "mode", True)
    for _, part in _descendants(module):
        if isinstance(owner := part.element if type(part) is Many else part, Object):
            m.heap.write(
                owner, owner.attributes, "training", mode if isinstance(mode, bool) else SOME_BOOL
            )
    return module


def _requires_grad_(m: Machine, module: Object, call: Call) -> Value:
    gradient = properties.asked("gradient", call.argument(0, "requires_grad", True))
    for array in elements(tuple(array for _, array in _tensors(module, "parameter"))):
        if isinstance(array, Array) and array.type.dtype & properties.INEXACT:
            arrays.retype(m, array, array.type._replace(gradient=gradient))
    return module


def _apply(m: Machine, module: Object, call: Call) -> Value:
    """Most functions given to `apply` only fill weights, and following them would be wasted."""
    function = call.argument(0, "fn")
    while isinstance(function, Partial):
        function = function.function
    if not isinstance(function, Function) or _MAY_RETYPE.search(
        function.module.segment(function.node)
    ):
        havoc.may_have_moved(m.heap, module)
    return module


def _at_path(m: Machine, module: Object, call: Call) -> Value:
    path = call.argument(0, "target")
    if not isinstance(path, str):
        return Unknown(reason="the name of the module's part is not known")
    part: Value = module
    for name in filter(None, path.split(".")):
        is_item = name.isdecimal() and class_facts.content_of(part) is not None
        part = sequences.get_item(m, part, int(name)) if is_item else m.load(part, name)
    m.surprises += 1  # it raises for a part of another kind
    return part


def _load_state_dict(m: Machine, module: Object, call: Call) -> Value:
    if call.argument(2, "assign", False) is not False:
        havoc.may_have_moved(m.heap, module)
    return UNKNOWN


def _listing(find: Callable[[Object], Iterator[tuple[Value, Value]]], is_named: bool) -> Method:
    def method(m: Machine, module: Object, call: Call) -> Value:
        found = [
            (Many((name, item.element)) if type(item) is Many else (name, item))
            if is_named
            else item
            for name, item in find(module)
        ]
        if call.args or call.keywords:  # a prefix, or `recurse=False`
            found = [Many(UNKNOWN)]
        m.steps += len(found) // 16
        return List(m.heap, bounded(m.heap, tuple(found)), "iterator")

    return method


def _table(name: str) -> Method:
    def method(m: Machine, module: Object, call: Call) -> Value:
        if name == "_modules":
            pairs = list(children_of(module))
        else:
            pairs = [(key, array) for key, array, _ in _own_tensors(module, name[1:-1])] + [
                (UNKNOWN, UNKNOWN)
            ]
        known = {
            key: value for key, value in pairs if isinstance(key, str) and type(value) is not Many
        }
        table = Dict(m.heap, known) if len(known) == len(pairs) else Dict(m.heap, known, UNKNOWN)
        table.view_of = module
        return table

    return method


def _member_tensor(library: TensorLibrary, role: str) -> Rule:
    def make(m: Machine, call: Call) -> Value:
        given = if_present(call.argument(0, "data"))
        declared = given.type if isinstance(given, Array) else UNCHECKED
        if given is None:
            declared = ArrayType(
                1, properties.DENSE, properties.CPU, properties.DTYPE["float32"], (Dim(0),)
            )
        if role == "parameter":
            declared = declared._replace(
                gradient=properties.asked("gradient", call.argument(1, "requires_grad", True))
            )
        made = library.make(m, declared, role, (given,))
        made.role = role
        return made

    return make


_FINDERS: dict[str, Callable[[Object], Iterator[tuple[Value, Value]]]] = {
    "children": children_of,
    "modules": _descendants,
    "parameters": lambda module: _tensors(module, "parameter"),
    "buffers": lambda module: _tensors(module, "buffer"),
}
_METHODS: dict[str, Method] = {
    "__init__": _init,
    "__call__": _call,
    "register_buffer": _register("tensor"),
    "register_parameter": _register("param"),
    **dict.fromkeys(("add_module", "register_module"), _register("module")),
    "register_forward_hook": _hook("output"),
    "register_forward_pre_hook": _hook("input"),
    **dict.fromkeys(("to", "to_empty"), _convert(tensor_methods.conversion)),
    "type": _convert(
        lambda call: {
            "dtype": properties.asked("dtype", call.argument(0, "dst_type")),
            "device": ANY_VALUE,
        }
    ),
    "cpu": _convert(lambda call: {"device": properties.CPU}),
    "cuda": _convert(lambda call: {"device": properties.cuda(call.argument(0, "device"))}),
    **{
        name: _to_dtype(dtype)
        for name, dtype in (
            ("float", "float32"),
            ("double", "float64"),
            ("half", "float16"),
            ("bfloat16", "bfloat16"),
        )
    },
    "share_memory": lambda m, module, call: module,
    "train": _train,
    "eval": lambda m, module, call: (
        m.call(m.load(module, "train"), Call((False,))),
        module,
    )[1],
    "requires_grad_": _requires_grad_,
    "apply": _apply,
    **dict.fromkeys(("get_buffer", "get_parameter", "get_submodule"), _at_path),
    "load_state_dict": _load_state_dict,
    **{name: _listing(find, False) for name, find in _FINDERS.items()},
    **{f"named_{name}": _listing(find, True) for name, find in _FINDERS.items()},
}
