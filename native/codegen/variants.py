"""The table of what operations do with sparse and quantized tensors."""

from collections.abc import Sequence

from .cpp import NOTICE, function, headers_called_by, quoted
from .model import Operation, declare
from .variables import parameter_variables

LETTERS = {"sparse": "s", "quantized": "q", "dense": "d", "number": "n", None: "0"}


def pattern(operation: Operation, variant: declare.Variant) -> str:
    names = [parameter.name for parameter in operation.parameters]
    letters = ["."] * len(names)
    for key, wanted in variant.takes.items():
        letters[key if isinstance(key, int) else names.index(key)] = LETTERS[wanted]
    return "".join(letters)


def files(operations: Sequence[Operation]) -> dict[str, str]:
    by_identifier = {operation.identifier: operation for operation in operations}
    functions: dict[str, str] = {}

    def shared(header: str, variables: dict[str, str], statement: str) -> str:
        return functions.setdefault(function(header, variables, statement), f"f{len(functions)}")

    rows, code = "", ""
    for identifier, variant in declare.VARIANTS:
        operation = by_identifier[identifier]
        check = run = update = "nullptr"
        if variant.check:
            variables = parameter_variables(operation, in_rule=True)
            check = shared("(const Arguments& arguments)", variables, variant.check)
        if variant.run:
            variables = parameter_variables(operation, in_rule=False)
            run = shared(
                "(const Operation& operation, const Arguments& arguments, Results& results)",
                variables | {"result_type": "results[0].type()"},
                f"results = as_results({variant.run})",
            )
        if variant.update:
            header = "(const Operation& operation, const Arguments& arguments)"
            update = shared(header, parameter_variables(operation, in_rule=False), variant.update)
        takes, gives = quoted(pattern(operation, variant)), f"Layout::{variant.gives.title()}"
        rows += f"{{&{identifier}_operation, {takes}, {gives}, {check}, {run}, {update}}},\n"
        code += f"{variant.check} {variant.run} {variant.update} "
    headers = ["dispatch/unpack.h", "dispatch/variants.h", *headers_called_by(code, operations)]
    source = NOTICE + "".join(f'#include "{header}"\n' for header in sorted(headers))
    source += "namespace tt::ops {\nusing namespace rules;\n"
    for identifier in dict.fromkeys(identifier for identifier, _ in declare.VARIANTS):
        source += f"extern const Operation {identifier}_operation;\n"
    source += "".join(f"constexpr auto {name} = {text};\n" for text, name in functions.items())
    source += f"constexpr Variant variants[] = {{\n{rows}}};\n}}\n"
    source += "std::span<const tt::Variant> tt::all_variants() { return ops::variants; }\n"
    return {"all_variants.cpp": source}
