"""Facts that can be read off the syntax, without running anything."""

from __future__ import annotations

import ast
import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import TypeAlias

from typedtensor.checker.source.modules import Module

Definition: TypeAlias = ast.FunctionDef | ast.AsyncFunctionDef
DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef)
CONSTRUCTORS = ("__init__", "__post_init__")
MUTATORS = frozenset(
    "append extend insert pop popitem popleft appendleft remove clear sort reverse update "
    "setdefault add discard add_module".split()
)
_ARRAY_WORDS = re.compile(
    r"\b(?:torch|tt|np|numpy|F|einops)\.[a-z]|\bnn\.(?!Module\b)"
    r"|\.(?:shape\b|size\(|view\(|reshape\()| @ "
    r"|\b(?:rearrange|repeat|reduce|einsum|reveal_type)\("
)
_SETS_GLOBALS = re.compile(r"^exec\(|globals\(\)(?:\[[^\]\n]*\] *=(?!=)|\.update)", re.MULTILINE)
_REGISTRARS = ("register_buffer", "register_parameter", "register_module", "add_module")
# Assigning the result of one of these back to the same attribute leaves its shape as it was.
_CONVERSIONS = frozenset(
    "to type type_as cuda cpu float double half bfloat16 detach clone contiguous".split()
)


def flattened(body: Iterable[ast.stmt]) -> Iterator[ast.stmt]:
    """The statements at any depth of control flow, but not those inside functions and classes."""
    for statement in body:
        yield statement
        if isinstance(statement, (ast.If, ast.For, ast.AsyncFor, ast.While)):
            yield from flattened(statement.body + statement.orelse)
        elif isinstance(statement, (ast.With, ast.AsyncWith)):
            yield from flattened(statement.body)
        elif isinstance(statement, (ast.Try, ast.TryStar)):
            handled = [inner for handler in statement.handlers for inner in handler.body]
            yield from flattened(statement.body + handled + statement.orelse + statement.finalbody)
        elif isinstance(statement, ast.Match):
            yield from flattened(inner for case in statement.cases for inner in case.body)


def spans(node: ast.stmt | ast.expr, line: int) -> bool:
    return node.lineno <= line <= (node.end_lineno or 0)


def targets_of(statement: ast.stmt) -> list[ast.expr]:
    """What a statement assigns to or deletes, with tuples taken apart."""
    pending: list[ast.expr]
    if isinstance(statement, (ast.Assign, ast.Delete)):
        pending = list(statement.targets)
    elif isinstance(statement, (ast.AugAssign, ast.For, ast.AsyncFor)):
        pending = [statement.target]
    elif isinstance(statement, ast.AnnAssign):
        pending = [statement.target] if statement.value else []
    elif isinstance(statement, (ast.With, ast.AsyncWith)):
        pending = [item.optional_vars for item in statement.items if item.optional_vars]
    else:
        return []
    found = []
    for target in pending:
        if isinstance(target, (ast.Tuple, ast.List)):
            pending += target.elts
        elif isinstance(target, ast.Starred):
            pending.append(target.value)
        else:
            found.append(target)
    return found


def names_bound(statement: ast.stmt) -> list[str]:
    if isinstance(statement, (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)):
        return [statement.name]
    if isinstance(statement, (ast.Import, ast.ImportFrom)):
        return [alias.asname or alias.name.partition(".")[0] for alias in statement.names]
    if type(statement).__name__ == "TypeAlias":
        return [vars(statement)["name"].id]
    return [target.id for target in targets_of(statement) if isinstance(target, ast.Name)]


def bindings_in(body: Sequence[ast.stmt]) -> dict[str, list[ast.stmt]]:
    """The statements that bind each name. Star imports are under "*"."""
    found: dict[str, list[ast.stmt]] = {}
    for_checkers: dict[str, list[ast.stmt]] = {}
    for statement in flattened(body):
        if isinstance(statement, ast.If) and last_name(statement.test) == "TYPE_CHECKING":
            for_checkers |= bindings_in(statement.body)
        for name in names_bound(statement):
            found.setdefault(name, []).append(statement)
    for_checkers.pop("*", None)
    return found | for_checkers


def last_name(node: ast.expr) -> str:
    """The `c` of `c`, `a.b.c` and `a.b.c(...)`."""
    node = node.func if isinstance(node, ast.Call) else node
    return node.id if isinstance(node, ast.Name) else getattr(node, "attr", "")


def names_read(node: ast.AST) -> set[str]:
    return {part.id for part in ast.walk(node) if isinstance(part, ast.Name)}


def outer_names(module: Module, node: ast.stmt | ast.expr) -> set[str]:
    """The names that code within `node` declares `global` or `nonlocal`."""
    declared = re.findall(r"^\s*(?:global|nonlocal) +([\w, ]+)", module.segment(node), re.MULTILINE)
    return {name.strip() for names in declared for name in names.split(",")}


def sets_globals_by_name(module: Module) -> bool:
    """As a script does that overrides its settings from a file."""
    if "exec(" not in module.text and "globals()" not in module.text:
        return False
    return bool(_SETS_GLOBALS.search(module.text))


def attributes_assigned(module: Module, function: Definition | ast.Lambda) -> set[str]:
    """On any object but the method's own."""
    return set(re.findall(r"\b(?!self\.)\w+\.(\w+) *=(?!=)", module.segment(function)))


def is_generator(module: Module, function: Definition | ast.Lambda) -> bool:
    def yields(node: ast.AST) -> bool:
        if isinstance(node, (ast.Yield, ast.YieldFrom)):
            return True
        inner = isinstance(node, (*DEFINITIONS, ast.Lambda)) and node is not function
        return not inner and any(map(yields, ast.iter_child_nodes(node)))

    return "yield" in module.segment(function) and yields(function)


def mentions_arrays(module: Module, function: Definition | ast.Lambda) -> bool:
    """Whether the body's text names an array library, a shape, or an operation that needs one."""
    first = function if isinstance(function, ast.Lambda) else function.body[0]
    skips_docstring = isinstance(first, ast.Expr) and isinstance(first.value, ast.Constant)
    start = (first.end_lineno or 0) if skips_docstring else first.lineno - 1
    return bool(_ARRAY_WORDS.search("\n".join(module.lines[start : function.end_lineno])))


def passes_arguments_on(wrapper: Definition | ast.Lambda) -> bool:
    """Whether a function makes a call with its own arguments, and sets none of them."""
    spec = wrapper.args
    own = [parameter.arg for parameter in (*spec.posonlyargs, *spec.args)]
    own += [f"*{spec.vararg.arg}"] if spec.vararg else []
    own += [f"**{spec.kwarg.arg}"] if spec.kwarg else []
    names, passes = {name.lstrip("*") for name in own}, False
    for node in ast.walk(wrapper):
        if isinstance(node, ast.Call):
            given = *node.args, *node.keywords
            passes |= len(given) == len(own) and list(map(ast.unparse, given)) == own
            is_added = last_name(node) in ("update", "setdefault")
            changed = node.func.value if is_added and isinstance(node.func, ast.Attribute) else None
        elif isinstance(node, (ast.Name, ast.Subscript)) and isinstance(node.ctx, ast.Store):
            changed = node.value if isinstance(node, ast.Subscript) else node
        else:
            continue
        if isinstance(changed, ast.Name) and changed.id in names:
            return False
    return passes


def is_stub(function: Definition) -> bool:
    """Whether the body only stands in for code that is elsewhere."""
    last = function.body[-1]
    if not all(
        isinstance(s, ast.Expr) and isinstance(s.value, ast.Constant) for s in function.body[:-1]
    ):
        return False
    if isinstance(last, ast.Raise):
        return last.exc is not None and last_name(last.exc) == "NotImplementedError"
    return isinstance(last, ast.Pass) or (
        isinstance(last, ast.Expr) and isinstance(last.value, ast.Constant)
    )


def changes_global(statement: ast.stmt, name: str, changers: Collection[str]) -> bool:
    """Whether a statement sets a part of `name`, or calls its methods or one of `changers`."""
    if isinstance(statement, (*DEFINITIONS, ast.ClassDef)):
        places = statement.decorator_list
    elif isinstance(statement, ast.Expr):
        places = [statement.value]
    else:
        places = targets_of(statement)
    for place in places:
        root = place = place.func if isinstance(place, ast.Call) else place
        while isinstance(root, (ast.Attribute, ast.Subscript)):
            root = root.value
        if isinstance(root, ast.Name) and root.id in (changers if root is place else (name,)):
            return True
    return False


def changed_in_place(text: str, name: str) -> tuple[bool, set[str]]:
    """Whether some code changes the items of a global, and which of its attributes."""
    name, assigned = re.escape(name), r"\s*(?:[-+*/|&]|//)?=(?!=)"
    items = rf"\[[^\n]*\]{assigned}|\.(?:{'|'.join(MUTATORS)})\("
    found = re.findall(rf"{name}(?:\.(\w+)(?:\.\w+)*{assigned}|{items})", text)
    return "" in found or f"setattr({name}" in text, set(found) - {""}


def changing_attributes(module: Module, cls: ast.ClassDef) -> tuple[set[str], set[str]]:
    """The attributes that methods change after construction, and those that they only convert."""
    methods = [s for s in flattened(cls.body) if isinstance(s, DEFINITIONS)]
    building = [method for method in methods if method.name in CONSTRUCTORS]
    later = [method for method in methods if method.name not in CONSTRUCTORS]
    # A helper that only constructors call is part of construction.
    for caller in building:
        text = module.segment(caller)
        for helper in [method for method in later if f".{method.name}(" in text]:
            others = (other for other in later if other is not helper)
            if not any(f".{helper.name}" in module.segment(other) for other in others):
                later.remove(helper)
                building.append(helper)
    changed: set[str] = set()
    converted: set[str] = set()
    for method in later:
        for statement in flattened(method.body):
            for name, value in _attribute_writes(statement, method):
                (converted if _is_conversion(value, name) else changed).add(name)
    return changed, converted - changed


def attributes_touched(module: Module, method: Definition) -> tuple[set[str], set[str]]:
    """The attributes of its receiver that a method changes, and all names that follow a dot."""
    writes = (write for s in flattened(method.body) for write in _attribute_writes(s, method))
    return {name for name, _ in writes}, set(re.findall(r"\.(\w+)", module.segment(method)))


def _attribute_writes(
    statement: ast.stmt, method: Definition
) -> Iterator[tuple[str, ast.expr | None]]:
    parameters = method.args.posonlyargs + method.args.args
    receiver = parameters[0].arg if parameters else ""
    places = targets_of(statement)
    value = statement.value if isinstance(statement, ast.Assign) else None
    if isinstance(statement, ast.Expr) and isinstance(call := statement.value, ast.Call):
        called = last_name(call)
        names = [a.value for a in call.args[:2] if isinstance(a, ast.Constant)]
        if called in (*_REGISTRARS, "setattr", "delattr") and names:
            yield str(names[0]), None
        elif called in MUTATORS and isinstance(call.func, ast.Attribute):
            places = [ast.Subscript(call.func.value, call, ast.Store())]
    for place in places:
        is_item = False
        while isinstance(place, (ast.Attribute, ast.Subscript)):
            if isinstance(place, ast.Attribute) and last_name(place.value) == receiver:
                # Writing an item changes a list, but leaves a tensor's type as it was.
                yield (f"{place.attr}[]" if is_item else place.attr), value
                break
            is_item, place = (
                isinstance(place, ast.Subscript) or last_name(place) == "data",
                place.value,
            )


def _is_conversion(value: ast.expr | None, name: str) -> bool:
    converts = False
    while isinstance(value, ast.Call) and isinstance(value.func, ast.Attribute):
        if value.func.attr not in _CONVERSIONS:
            return False
        converts, value = True, value.func.value
    return converts and isinstance(value, ast.Attribute) and value.attr == name


def defaults_in(spec: ast.arguments) -> dict[str, ast.expr]:
    positional = reversed(spec.posonlyargs + spec.args)
    pairs = (
        *zip(positional, reversed(spec.defaults), strict=False),
        *zip(spec.kwonlyargs, spec.kw_defaults, strict=True),
    )
    return {parameter.arg: default for parameter, default in pairs if default is not None}
