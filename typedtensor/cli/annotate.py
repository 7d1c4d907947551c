"""`typedtensor annotate`."""

from __future__ import annotations

import argparse
import difflib
import gc
import io
import os
import sys
import tokenize
from pathlib import Path

from typedtensor.annotate.annotator import Annotator
from typedtensor.annotate.writing import Unwritable
from typedtensor.checker.project import Project
from typedtensor.cli import files


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("paths", nargs="+", metavar="PATH", help="a file or a folder")
    parser.add_argument("--write", action="store_true", help="change the files, as the diff shows")


def run(options: argparse.Namespace) -> int:
    problems: list[str] = []
    paths = files.find(options.paths, problems.append)
    notebooks = (path for path in options.paths if path.endswith(".ipynb"))
    problems += [f"{path}: hints cannot be written into a notebook" for path in notebooks]
    annotators = {s: Annotator(Project(s.search_path), s) for s in set(paths.values())}
    index = files.import_index(sorted({chosen.root for chosen in annotators}))
    changed = 0
    for path in (path for path in paths if not path.endswith(".ipynb")):
        gc.collect(0)  # the command runs with no collection, and each check leaves cycles
        callers = files.importers_among(path, index)
        try:
            changed += _annotate(annotators[paths[path]], path, callers, options.write)
        except (Unwritable, OSError) as error:
            problems.append(f"{os.path.relpath(path)}: {getattr(error, 'strerror', error)}")
    for problem in problems:
        print(f"typedtensor annotate: error: {problem}", file=sys.stderr)
    count = f"{changed} file{'s' * (changed != 1)}"
    if changed:
        summary = (
            f"Wrote hints into {count}." if options.write else f"Add --write to change {count}."
        )
        print(summary, file=sys.stderr)
    elif not problems:
        print(
            "No hints to add. A function needs a call in sight that gives shapes.", file=sys.stderr
        )
    return 2 if problems else 0


def _annotate(annotator: Annotator, path: str, callers: list[str], write: bool) -> bool:
    """Whether the file gains hints."""
    module = annotator.project.module(path)
    if not module.tree.body and module.problem:
        raise Unwritable(f"line {module.problem.line}: {module.problem.problem}")
    data = Path(path).read_bytes()
    encoding, _ = tokenize.detect_encoding(io.BytesIO(data).readline)
    old = data.decode(encoding)
    if (new := annotator.annotate(path, old, callers)) == old:
        return False
    annotator.project.update(path, new)  # the next file's hints must fit these
    name = os.path.relpath(path)
    mark = "\ufeff" * (encoding == "utf-8-sig")
    lines = [io.StringIO(mark + text, newline="").readlines() for text in (old, new)]
    for line in difflib.unified_diff(lines[0], lines[1], name, name):
        print(line, end="" if line.endswith("\n") else "\n\\ No newline at end of file\n")
    if write:
        from typedtensor._files.drafts import replacing

        open(path, "ab").close()  # a read-only file must be refused, and not replaced
        with replacing(Path(path).resolve()) as draft:
            draft.write_bytes(new.encode(encoding))
    return True
