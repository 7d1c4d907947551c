"""The C++ enums whose numbers Python also uses, made from their definitions in Python.

The modules are parsed, since the package cannot be imported before it is built.
"""

import ast
import re
from collections.abc import Iterable, Iterator

from .model import ROOT


def definitions_in(path: str) -> dict[str, ast.AST]:
    """A module's classes, and the expressions of its constants, by name."""
    found: dict[str, ast.AST] = {}
    for node in ast.parse((ROOT / "typedtensor" / path).read_text(encoding="utf-8")).body:
        match node:
            case ast.ClassDef(name=name):
                found[name] = node
            case ast.Assign([ast.Name(name)], value) | ast.AnnAssign(ast.Name(name), _, value):
                found[name] = value or node
    return found


def members(node: ast.AST) -> Iterator[str]:
    """The names in a tuple or an enum class, in order. `device("cpu")` gives its string."""
    match node:
        case ast.Tuple(items):
            for item in items:
                yield from members(item)
        case ast.ClassDef(body=[_docstring, *assignments]):
            for number, assignment in enumerate(assignments):
                name, value = ast.unparse(assignment).split(" = ")
                if value != str(number):
                    raise ValueError(f"{node.name}.{name} must be {number}, as it will be in C++")
                yield name
        case ast.Starred(inner) | ast.GeneratorExp(inner):
            yield from members(inner)
        case ast.Name(name) | ast.Call(args=[ast.Constant(str(name)), *_]):
            yield name
        case _:
            raise TypeError(f"cannot make an enum's member from `{ast.unparse(node)}`")


def camel_case(name: str) -> str:
    """`DIM_NAME` gives `DimName`. One-letter prefixes stay capitals, as in `QUInt8` and `DType`."""
    words = re.sub(
        r"^(q?u?(?=int)|b(?=float)|d(?=type))", lambda m: "_".join(m[0] + "_"), name.lower()
    )
    return "".join(word.capitalize() for word in words.split("_"))


def enum(name: str, names: Iterable[str]) -> str:
    return f"enum class {name} {{ {', '.join(names)} }};"


def header(source: str, namespace: str, *declarations: str) -> str:
    lines = (
        f"// Generated from typedtensor/{source}.",
        "#pragma once",
        f"namespace {namespace} {{",
    )
    return "\n".join((*lines, *declarations, "}\n"))


def error_kind() -> str:
    errors = members(definitions_in("_errors.py")["ERRORS"])
    return header("_errors.py", "tt", enum("ErrorKind", (e.removesuffix("Error") for e in errors)))


def properties() -> str:
    defined = definitions_in("_properties.py")
    dtypes = list(members(defined["DTYPES"]))
    quoted = ", ".join(f'"{name}"' for name in dtypes)
    return header(
        "_properties.py",
        "tt",
        enum("Gradient", (name.removesuffix("Gradient") for name in members(defined["GRADIENTS"]))),
        enum("Layout", members(defined["LAYOUTS"])),
        enum("Device", map(camel_case, members(defined["DEVICES"]))),
        enum("DType", map(camel_case, dtypes)),
        f"inline constexpr int kMaxCudaDevices = {ast.unparse(defined['MAX_CUDA_DEVICES'])};",
        f"inline constexpr int kDTypeCount = {len(dtypes)};",
        f"inline constexpr const char* kDTypeNames[] = {{{quoted}}};",
    )


def variable_kind() -> str:
    kinds = map(camel_case, members(definitions_in("_hints/spec.py")["VariableKind"]))
    return header("_hints/spec.py", "tt::python::checker", enum("VariableKind", kinds))


def headers() -> dict[str, str]:
    return {f"enums/{make.__name__}.h": make() for make in (error_kind, properties, variable_kind)}
