"""The stubs of the native functions, methods and named results."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from textwrap import indent

from .entries import Entry, with_keyword_marker
from .model import Operation, Parameter

FOLDER = "stubs/typedtensor/_native"
NOTICE = """\
# Generated from typedtensor/_ops and native/codegen by `python -m codegen stubs`. Do not edit.
# mypy: disable-error-code="overload-overlap, overload-cannot-match, override, misc"
"""
FUNCTION_IMPORTS = """\
import builtins
from collections.abc import Sequence
from typing import Any, Literal, SupportsFloat, SupportsIndex, overload

from typedtensor._native import Generator, results
from typedtensor._native.tensor import (
    DeviceLike,
    DimLike,
    DTypeLike,
    LayoutLike,
    NameOrGap,
    Number,
    Subscript,
    Tensor,
)
"""
NUMPY_SPELLINGS = {"dim": "axis", "keepdim": "keepdims"}  # as in native/python/signature.cpp


def results_class(operation: Operation) -> str:
    """`ValuesIndices`, as native/python/results.cpp also spells it."""
    words = "_".join(output.name for output in operation.outputs).split("_")
    return "".join(word[:1].upper() + word[1:] for word in words)


def returned(entry: Entry, operation: Operation) -> str:
    if entry.name == "__setitem__":
        return "None"
    if entry.in_place and entry.form == "Method" and operation.style != "View":
        return "Self"
    if operation.returns == "Number":
        return f"builtins.{operation.annotation.__name__}"
    if operation.returns == "Tuple":
        return f"results.{results_class(operation)}"
    return "tuple[Tensor, ...]" if operation.returns == "List" else "Tensor"


def annotated(parameter: Parameter) -> str:
    stars = "*" * parameter.variadic * (1 + parameter.keyword_only)
    annotation = " | ".join(filter(None, [parameter.kind.stub, "None" * parameter.optional]))
    if parameter.variadic and parameter.kind.native == "Tensors":
        annotation = f"Tensor | {annotation}"
    default = f" = {parameter.default!r}".replace("inf", "...") if parameter.has_default else ""
    return f"{stars}{parameter.name}: {annotation}{default.replace('-...', '...')}"


def variants(parameters: list[Parameter]) -> Iterator[list[Parameter]]:
    """`shape=` for a `*shape`, and `axis=` for a required `dim`, each take a further signature."""
    yield parameters
    by_keyword = [
        replace(p, variadic=False, keyword_only=True) if p.variadic and not p.keyword_only else p
        for p in parameters
    ]
    if by_keyword != parameters:
        yield by_keyword
    for position, dim in enumerate(by_keyword):
        if dim.name == "dim" and not dim.has_default:
            rest = [replace(dim, name=NUMPY_SPELLINGS["dim"]), *by_keyword[position + 1 :]]
            yield [*by_keyword[:position], *(replace(p, keyword_only=True) for p in rest)]


def headers(entry: Entry, operation: Operation) -> list[str]:
    found = []
    for variant in variants(entry.parameters(operation)):
        other_spellings = [
            replace(p, name=NUMPY_SPELLINGS[p.name], keyword_only=True)
            for p in variant
            if p.name in NUMPY_SPELLINGS and p.has_default
        ]
        variant = [*variant, *other_spellings]
        parts = list(map(annotated, variant))
        if entry.takes_out(operation):
            out = "Sequence[Tensor]" if operation.returns == "Tuple" else "Tensor"
            parts.append(f"out: {out} | None = None")
        parts = ["self"] * (entry.form != "Function") + with_keyword_marker(parts, variant)
        found.append(f"def {entry.name}({', '.join(parts)}) -> {returned(entry, operation)}:")
    return found


def for_flags_that_are_not_literals(entry: Entry) -> list[str]:
    """Where a flag chooses the signature, as in `unique`, a plain bool gives any result."""
    flag = re.compile(r"Literal\[(True|False)\]")
    first = headers(entry, entry.operations[0])[0].rpartition(" -> ")[0]
    chooses = len(entry.operations) > 1 and flag.search(first)
    return [f"{flag.sub('builtins.bool', first)} -> Any:"] if chooses else []


def definition(entry: Entry) -> str:
    found = [header for operation in entry.operations for header in headers(entry, operation)]
    found += for_flags_that_are_not_literals(entry)
    decorator = "@property\n" if entry.form == "Attribute" else "@overload\n" * (len(found) > 1)
    summary = entry.doc.partition("\n\n")[0].replace("\\", "\\\\")
    bodies = ["\n" + indent(f'"""{summary} """'.replace('. """', '."""'), "    ")]
    bodies += [" ..."] * (len(found) - 1)
    return "".join(f"{decorator}{head}{body}\n" for head, body in zip(found, bodies, strict=True))


def functions_module(module: str) -> str:
    return "_".join(filter(None, ["functions", *module.split(".")]))


def files(entries: Sequence[Entry]) -> dict[str, str]:
    entries = sorted(entries, key=lambda entry: entry.qualified_name)
    template = Path(__file__).with_name("tensor.pyi.in").read_text(encoding="utf-8")
    methods = "".join(definition(entry) for entry in entries if entry.form != "Function")
    found = {f"{FOLDER}/tensor.pyi": NOTICE + template + indent(methods, "    ")}

    for module in {entry.module for entry in entries}:
        functions = [e for e in entries if e.form == "Function" and e.module == module]
        names = "".join(f'    "{entry.name}",\n' for entry in functions)
        found[f"{FOLDER}/{functions_module(module)}.pyi"] = (
            f"{NOTICE}{FUNCTION_IMPORTS}\n__all__ = [\n{names}]\n\n"
            + "".join(map(definition, functions))
        )

    tuples = {
        results_class(operation): operation.outputs
        for entry in entries
        for operation in entry.operations
        if operation.returns == "Tuple"
    }
    found[f"{FOLDER}/results.pyi"] = (
        f"{NOTICE}from typing import NamedTuple\n\nfrom typedtensor._native.tensor import Tensor\n"
        + "".join(
            f"\nclass {name}(NamedTuple):\n" + "".join(f"    {o.name}: Tensor\n" for o in outputs)
            for name, outputs in sorted(tuples.items())
        )
    )
    return found
