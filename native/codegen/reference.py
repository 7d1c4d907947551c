"""The reference pages: a folder per family, and a page per module of declarations."""

import re
import sys
from collections.abc import Sequence

from .entries import Entry
from .headers import kernel_devices
from .model import PACKAGE, Operation, declare

FOLDER = "docs/reference"
NOTICE = "<!-- Generated from typedtensor/_ops by `python -m codegen stubs`. Do not edit. -->\n"
TITLES = {"eig_svd": "Eigenvalues and SVD", "fft": "FFT", "gpu": "GPU"}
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


def summary_of(*names: str) -> str:
    return sys.modules[".".join((PACKAGE, *names))].__doc__ or ""


def files(entries: Sequence[Entry]) -> dict[str, str]:
    families: dict[str, dict[str, dict[str, list[Entry]]]] = {}
    for entry in entries:
        first = entry.operations[0]
        topic = families.setdefault(first.family, {}).setdefault(first.topic, {})
        topic.setdefault(first.identifier, []).append(entry)
    found = {}
    index = f"{NOTICE}# Operations\n"
    for family, topics in sorted(families.items()):
        index += f"\n## {family}\n\n{summary_of(family)}\n\n| Page | Operations |\n|---|---|\n"
        for name, operations in sorted(topics.items()):
            page = f"{family}/{name}.md"
            title = TITLES.get(name, name.replace("_", " ").capitalize())
            sections = "".join(map(section, operations.values()))
            found[f"{FOLDER}/{page}"] = (
                f"{NOTICE}# {title}\n\n{summary_of(family, name)}\n{sections}"
            )
            listed = ", ".join(f"`{forms[0].name}`" for forms in operations.values())
            index += f"| [{title}]({page}) | {listed} |\n"
    return found | {f"{FOLDER}/index.md": index}
