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
from mypy.nodes import Expression, IndexExpr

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
    found: defaultdict[int, list[tuple[str, str]]] = defaultdict(list)
    for target in sorted(assigned, key=lambda node: node.column):
        value = assigned[target]
        name, shown = spellings.dotted_name(target), notation.value_text(value)
        if shown and not isinstance(target, IndexExpr):
            shown = str(value) if is_size(value) else shown
            found[target.line].append((f"{name} =" if is_size(value) else f"{name}:", shown))
    lines = text.removesuffix("\n").split("\n")
    width = min(max((len(lines[number - 1]) for number in found), default=0), _WIDEST_ALIGNED)
    for number, entries in found.items():
        alone = len(entries) == 1 and entries[0][0].endswith(":")
        comment = entries[0][1] if alone else ", ".join(map(" ".join, entries))
        lines[number - 1] = f"{lines[number - 1]:{width}}  # {comment}"
    return "\n".join(lines)
