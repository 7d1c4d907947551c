"""`typedtensor check` and `typedtensor shapes`."""

from __future__ import annotations

import sys
import tokenize
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from mypy import build
from mypy.errors import CompileError
from mypy.main import main, process_options
from mypy.nodes import Expression, MypyFile

from typedtensor.mypy import hooks, spellings
from typedtensor.mypy.findings import Findings

_SETTINGS = ("--config-file", str(Path(__file__).with_name("settings.ini")))
_WIDEST_ALIGNED = 72


def check(arguments: Sequence[str]) -> None:
    main(args=[*_SETTINGS, *arguments], clean_exit=True)


def shapes(file: Path, arguments: Sequence[str]) -> int:
    with tokenize.open(file) as stream:
        text = stream.read()
    (source,), options = process_options([*_SETTINGS, *arguments, str(file)])
    source.text = text  # which keeps mypy from answering out of its cache
    assigned: dict[Expression, str] = {}

    def collect(module: MypyFile, findings: Findings) -> None:
        if module.fullname == source.module:
            assigned.update(findings.assigned)

    hooks.observers.append(collect)
    try:
        messages = build.build([source], options).errors
    except CompileError as error:
        messages = error.messages
    finally:
        hooks.observers.remove(collect)
    print(_annotated(text, assigned))
    for message in messages:
        print(message, file=sys.stderr)
    return int(any(": error: " in message for message in messages))


def _annotated(text: str, assigned: dict[Expression, str]) -> str:
    # By line, the names that share each description.
    found: defaultdict[int, dict[str, list[str]]] = defaultdict(dict)
    for target in sorted(assigned, key=lambda node: node.column):
        shown, name = assigned[target], spellings.dotted_name(target)
        if name and shown and shown != f"int = {name.rpartition('.')[2]}":
            description = shown.removeprefix("int") if shown.startswith("int = ") else f": {shown}"
            found[target.line].setdefault(description, []).append(name)
    lines = text.removesuffix("\n").split("\n")
    width = min(max((len(lines[number - 1]) for number in found), default=0), _WIDEST_ALIGNED)
    for number, entries in found.items():
        comment = "; ".join(", ".join(names) + shown for shown, names in entries.items())
        lines[number - 1] = f"{lines[number - 1]:{width}}  # {comment}"
    return "\n".join(lines)
