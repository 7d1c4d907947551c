"""The reference pages: one per family of declarations."""

import re
import sys
from collections.abc import Sequence

from .entries import Entry
from .headers import kernel_devices
from .model import Operation, declare

FOLDER = "docs/reference"
NOTICE = "<!-- Generated from typedtensor/_ops by `python -m codegen stubs`. Do not edit. -->\n"
DTYPE_WORDS = {
    "kAll": "all",
    "kIntegral": "bool, integer",
    "kInexact": "float, complex",
    "kFloating": "float",
    "kReal": "integer, float",
    "kOrdered": "bool, integer, float",
    "kNumeric": "integer, float, complex",
    "kHalf": "float16, bfloat16",
}


def dtype_words(expression: str) -> str:
    spelled = re.sub(r"\bk(\w+)", lambda word: DTYPE_WORDS.get(word[0], word[1]), expression)
    spelled = re.sub(r"DTypes|DType::|[()]", "", spelled)
    return spelled.replace(" |", ",").replace(" - ", " except ").lower()


def facts(operation: Operation) -> str:
    run = operation.declared.run
    found = [f"Dtypes: {dtype_words(operation.declared.dtypes)}."]
    if devices := kernel_devices(operation):
        found.append(f"Kernels: {', '.join(devices)}.")
    else:
        found.append("A view." if operation.style == "View" else "Made of other operations.")
    if isinstance(run, declare.Elementwise) and run.ulp:
        found.append(f"Within {run.ulp:g} ULP.")
    return " ".join(found)


def section(forms: Sequence[Entry]) -> str:
    first = forms[0]
    signatures = "".join(
        f"    {first.qualified_name}({first.signature(operation)})\n"
        for operation in first.operations
        if first.form != "Attribute"
    )
    doc = re.sub(r"^(>>> .*(?:\n.+)*)", r"```pycon\n\1\n```", first.doc, flags=re.MULTILINE)
    others = ", ".join(f"`{entry.qualified_name}`" for entry in forms[1:])
    also = f" Also {others}." if others else ""
    heading = f"\n## {first.qualified_name}\n\n"
    return f"{heading}{signatures}\n{doc}\n\n{facts(first.operations[0])}{also}\n"


def files(entries: Sequence[Entry]) -> dict[str, str]:
    families: dict[str, dict[str, list[Entry]]] = {}
    for entry in entries:
        first = entry.operations[0]
        families.setdefault(first.family, {}).setdefault(first.identifier, []).append(entry)
    found = {}
    index = f"{NOTICE}# Operations\n\n| Page | Operations |\n|---|---|\n"
    for family, operations in sorted(families.items()):
        forms = list(operations.values())
        summary = sys.modules[forms[0][0].operations[0].declared.signature.__module__].__doc__
        title = family.replace("_", " ").capitalize()
        found[f"{FOLDER}/{family}.md"] = f"{NOTICE}# {title}\n\n{summary or ''}\n" + "".join(
            map(section, forms)
        )
        index += (
            f"| [{title}]({family}.md) | {', '.join(f'`{each[0].name}`' for each in forms)} |\n"
        )
    return found | {f"{FOLDER}/index.md": index}
