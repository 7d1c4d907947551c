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
from mypy.nodes import Expression

from typedtensor.mypy import hooks, notation, spellings
from typedtensor.mypy.checking import ModuleCheck
from typedtensor.mypy.values import Value, is_size

_SETTINGS = ("--config-file", str(Path(__file__).with_name("settings.ini")))
_WIDEST_ALIGNED = 72


def check(arguments: Sequence[str]) -> None:
    main(args=[*_SETTINGS, *arguments], clean_exit=True)


def shapes(file: Path, arguments: Sequence[str]) -> int:
    with tokenize.open(file) as stream:
        text = stream.read()
    (source,), options = process_options([*_SETTINGS, *arguments, str(file)])
    source.text = text  # which keeps mypy from answering out of its cache
    assigned: dict[Expression, Value] = {}

    def collect(finished: ModuleCheck) -> None:
        if finished.program.module.fullname == source.module:
            assigned.update(finished.assigned)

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


def _annotated(text: str, assigned: dict[Expression, Value]) -> str:
    # By line, the names that share each description.
    found: defaultdict[int, dict[str, list[str]]] = defaultdict(dict)
    for target in sorted(assigned, key=lambda node: node.column):
        value, name = assigned[target], spellings.dotted_name(target)
        shown = notation.value_text(value)
        if name and shown and not (is_size(value) and name.rpartition(".")[2] == str(value)):
            description = f" = {value}" if is_size(value) else f": {shown}"
            found[target.line].setdefault(description, []).append(name)
    lines = text.removesuffix("\n").split("\n")
    width = min(max((len(lines[number - 1]) for number in found), default=0), _WIDEST_ALIGNED)
    for number, entries in found.items():
        comment = "; ".join(", ".join(names) + shown for shown, names in entries.items())
        lines[number - 1] = f"{lines[number - 1]:{width}}  # {comment}"
    return "\n".join(lines)
