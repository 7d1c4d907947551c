"""The table of what operations do with sparse and quantized tensors."""

from collections.abc import Sequence
from pathlib import Path

from .cpp import NOTICE, check_function, function, headers_called_by, quoted
from .model import ROOT, Operation, Origin, declare, statements
from .strings import require_simple
from .variables import parameter_variables

LETTERS = {"sparse": "s", "quantized": "q", "dense": "d", "number": "n", None: "0"}


def pattern(operation: Operation, variant: declare.Variant) -> str:
    names = [parameter.name for parameter in operation.parameters]
    letters = ["."] * len(names)
    for key, wanted in variant.takes.items():
        letters[key if isinstance(key, int) else names.index(key)] = LETTERS[wanted]
    return "".join(letters)


def origin_of(variant: declare.Variant) -> Origin:
    path, line = variant.origin
    return Path(path).relative_to(ROOT).as_posix(), line


def functions_of(operation: Operation, variant: declare.Variant) -> list[str | None]:
    """Its `check`, `run` and `update`, in C++."""
    origin = origin_of(variant)
    variables = parameter_variables(operation, in_rule=False)
    taken = "const Operation& operation, const Arguments& arguments"
    run = variant.run and function(
        f"({taken}, Results& results)",
        variables | {"result_type": "results[0].type()"},
        f"results = as_results({variant.run})",
        origin,
    )
    update = variant.update and function(f"({taken})", variables, variant.update, origin)
    return [check_function(operation, variant.check, origin), run, update]


def files(operations: Sequence[Operation]) -> dict[str, str]:
    by_identifier = {operation.identifier: operation for operation in operations}
    functions: dict[str, str] = {}

    def shared(text: str | None) -> str:
        return functions.setdefault(text, f"f{len(functions)}") if text else "nullptr"

    rows, code = "", ""
    for identifier, variant in declare.VARIANTS:
        operation = by_identifier[identifier]
        strings = [*statements(variant.check), variant.run or "", variant.update or ""]
        require_simple(strings, f"a variant of {identifier}", origin_of(variant))
        check, run, update = map(shared, functions_of(operation, variant))
        takes, gives = quoted(pattern(operation, variant)), f"Layout::{variant.gives.title()}"
        rows += f"{{&{identifier}_operation, {takes}, {gives}, {check}, {run}, {update}}},\n"
        code += " ".join(strings) + " "
    headers = ["dispatch/unpack.h", "dispatch/variants.h", *headers_called_by(code, operations)]
    source = NOTICE + "".join(f'#include "{header}"\n' for header in sorted(headers))
    source += "namespace tt::ops {\nusing namespace rules;\n"
    for identifier in dict.fromkeys(identifier for identifier, _ in declare.VARIANTS):
        source += f"extern const Operation {identifier}_operation;\n"
    source += "".join(f"constexpr auto {name} = {text};\n" for text, name in functions.items())
    source += f"constexpr Variant variants[] = {{\n{rows}}};\n}}\n"
    source += "std::span<const tt::Variant> tt::all_variants() { return ops::variants; }\n"
    return {"all_variants.cpp": source}
