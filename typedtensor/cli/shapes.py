"""`typedtensor shapes`: a file with the type of each assignment in a comment beside it."""

from __future__ import annotations

import argparse
import ast
import bisect
import io
import os
import re
import sys
import tokenize
from collections import defaultdict
from collections.abc import Iterator, Mapping

from typedtensor.checker import settings
from typedtensor.checker.diagnostics import one_per_place
from typedtensor.checker.observations import Observations, Seen
from typedtensor.checker.source.modules import Module
from typedtensor.checker.values import notation
from typedtensor.cli import UsageError, check, files, formats
from typedtensor.cli.checking import Checker
from typedtensor.cli.places import Places

WIDEST_ALIGNED = 72
MAX_ALTERNATIVES = 3  # types of one name, from different calls
MAX_IMPORTERS = 200


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help="a Python file or a notebook")
    check.add_code_arguments(parser)


def run(options: argparse.Namespace) -> int:
    if not os.path.isfile(options.file):
        raise UsageError(f"{options.file} is not a file")
    path, observations = os.path.abspath(options.file), Observations()
    checker = Checker(check.with_options(settings.load(path), options), observations)
    module = checker.project.module(path)
    found = checker.verdict(path).diagnostics
    if module.problem is None:
        importers = files.importers(path, checker.settings.root)
        for importer in importers[:MAX_IMPORTERS]:
            found += [d for d in checker.verdict(importer).diagnostics if d.location.path == path]
        if len(importers) > MAX_IMPORTERS:
            print(f"note: only {MAX_IMPORTERS} of its importers were read", file=sys.stderr)
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(encoding="utf-8")  # as Python will read it
        print(_annotated(module, observations.nodes.get(module, {})))
    places = Places()
    for diagnostic in one_per_place(found):
        print(formats.concise(diagnostic, places), file=sys.stderr)
    return check.status_of(found)


def _annotated(module: Module, nodes: Mapping[ast.AST, Seen]) -> str:
    lines = module.text.removesuffix("\n").split("\n")
    for index, line in enumerate(lines[:2]):
        lines[index] = re.sub(r"^(\s*#.*?coding[:=]\s*)[-\w.]+", r"\1utf-8", line)
    ends = list(_lines_that_take_comments(module.text))
    targets = [
        node
        for node in nodes
        if isinstance(node, (ast.Name, ast.Attribute)) and isinstance(node.ctx, ast.Store)
    ]
    # By line, the names that share each description.
    found: defaultdict[int, dict[str, list[str]]] = defaultdict(dict)
    for target in sorted(targets, key=lambda node: (node.lineno, node.col_offset)):
        name = ast.unparse(target)
        if description := _description(name, nodes[target]):
            line = ends[bisect.bisect_left(ends, target.lineno)]
            found[line].setdefault(description, []).append(name)
    width = min(max((len(lines[number - 1]) for number in found), default=0), WIDEST_ALIGNED)
    for number, entries in found.items():
        comment = "; ".join(", ".join(names) + shown for shown, names in entries.items())
        lines[number - 1] = f"{lines[number - 1]:{width}}  # {' '.join(comment.splitlines())}"
    return "\n".join(lines)


def _description(name: str, seen: Seen) -> str:
    texts = list(dict.fromkeys(map(notation.value_text, seen.values())))
    if len(texts) > MAX_ALTERNATIVES or None in texts:
        texts = [notation.value_text(seen.value())]
    shown = [text for text in texts if text]
    if not shown or shown == [f"int = {name.rpartition('.')[2]}"]:
        return ""
    if all(text.startswith("int = ") for text in shown):
        return " = " + " or ".join(text.removeprefix("int = ") for text in shown)
    return ": " + " | ".join(shown)


def _lines_that_take_comments(text: str) -> Iterator[int]:
    """Those that end neither in a backslash nor inside a string."""
    strings = 0  # from Python 3.12, the code inside an f-string has tokens of its own
    for token in tokenize.generate_tokens(io.StringIO(text).readline):
        kind = tokenize.tok_name[token.type]
        strings += kind.endswith("STRING_START") - kind.endswith("STRING_END")
        if kind in ("NL", "NEWLINE") and not strings:
            yield token.start[0]
