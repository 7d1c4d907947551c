"""`typedtensor check`."""

from __future__ import annotations

import argparse
import os
import sys

from typedtensor.checker import settings, suppressions
from typedtensor.checker.project import Project, one_per_place
from typedtensor.cli import files


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("paths", nargs="*", metavar="PATH", help="the default is this folder")


def run(options: argparse.Namespace) -> int:
    chosen, problems = settings.load(), list[str]()
    paths = files.find(options.paths or ["."], chosen, problems.append)
    project = Project(chosen.search_path)
    found = []
    for path in paths:
        rigid = suppressions.Suppressions(project.module(path), chosen).is_rigid
        report = project.check(path, rigid=rigid)
        found += suppressions.kept(report.diagnostics, chosen, project.module)
    for problem in problems:
        print(f"typedtensor check: error: {problem}", file=sys.stderr)
    for each in one_per_place(found):
        place = f"{os.path.relpath(each.location.path)}:{each.location.line}"
        print(f"{place}: {each.severity}: {each.message}  [{each.code}]")
    return 2 if problems else int(any(each.severity == "error" for each in found))
