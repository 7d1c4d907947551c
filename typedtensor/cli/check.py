"""`typedtensor check`."""

from __future__ import annotations

import argparse
import contextlib
import sys
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from typedtensor.checker.diagnostics import CODES, Diagnostic, one_per_place
from typedtensor.checker.settings import Settings, unknown_word
from typedtensor.cli import files, formats
from typedtensor.cli.cache import Cache
from typedtensor.cli.progress import Progress

if TYPE_CHECKING:
    from typedtensor.checker.observations import Observations


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("paths", nargs="*", metavar="PATH", help="files, notebooks and folders (default: this one)")
    add(
        "--output-format",
        choices=formats.FORMATS,
        help="default: full on a terminal, and otherwise concise",
    )
    add("--stats", action="store_true", help="count the tensor expressions that are checked")
    add("--jobs", "-j", type=_count, metavar="N", help="processes (default: by the amount of code)")
    add("--no-cache", action="store_true", help="neither read nor write the cache")
    add("--cache-dir", default=".typedtensor_cache", metavar="DIR", help="default: %(default)s")
    add_code_arguments(parser)
    parser.epilog = "The status is 0 for no errors, 1 for errors, and 2 if code was left unchecked."


def add_code_arguments(parser: argparse.ArgumentParser) -> None:
    for action in ("disable", "enable"):
        parser.add_argument(
            f"--{action}-error-code",
            action="append",
            type=_code,
            default=[],
            metavar="CODE",
            help=f"{action} a code, whatever pyproject.toml says",
        )


def with_options(settings: Settings, options: argparse.Namespace) -> Settings:
    off, on = options.disable_error_code, options.enable_error_code
    return settings._replace(
        disable_error_code=(*settings.disable_error_code, *off),
        enable_error_code=(*(code for code in settings.enable_error_code if code not in off), *on),
    )


def run(options: argparse.Namespace) -> int:
    problems: list[str] = []
    sources = files.find(options.paths or ["."], problems.append)
    for problem in problems:
        print(f"typedtensor check: error: {problem}", file=sys.stderr)
    projects: dict[Settings, list[str]] = {}
    for path, settings in sources.items():
        projects.setdefault(with_options(settings, options), []).append(path)
    observations = None
    if options.stats:
        from typedtensor.checker.observations import Observations

        observations = Observations()
    with contextlib.closing(Progress(len(sources))) as progress:
        found = one_per_place(
            diagnostic
            for settings, paths in projects.items()
            for diagnostic in _diagnostics(paths, settings, options, observations, progress)
        )
    format = options.output_format or ("full" if sys.stdout.isatty() else "concise")
    formats.show(found, format)
    remarks = sys.stderr if format == "json" else sys.stdout
    if observations is not None:
        from typedtensor.cli import stats

        print(stats.summary(observations, sources), file=remarks)
    if format != "json" and (sources or not problems):
        print(formats.summary(found, len(sources), bool(problems)))
    return 2 if problems else status_of(found)


def status_of(found: Sequence[Diagnostic]) -> int:
    return 2 if formats.is_incomplete(found) else int(any(d.severity == "error" for d in found))


def _diagnostics(
    paths: list[str],
    settings: Settings,
    options: argparse.Namespace,
    observations: Observations | None,
    progress: Progress,
) -> Iterator[Diagnostic]:
    cache = None if options.no_cache or options.stats else Cache(options.cache_dir, settings)
    verdicts = dict(cache.results.verdicts) if cache else {}
    stale = [path for path in paths if path not in verdicts]
    progress.advance(len(paths) - len(stale))
    if stale:
        from typedtensor.cli import checking

        for results in checking.check(stale, settings, options.jobs, observations):
            verdicts |= results.verdicts
            progress.advance(len(results.verdicts))
            if cache:
                cache.add(results)
        if cache:
            cache.save()
    for path in paths:
        yield from verdicts[path].diagnostics


def _count(word: str) -> int:
    if not word.isdecimal() or not int(word):
        raise argparse.ArgumentTypeError(f"{word!r} is not a whole number above 0")
    return int(word)


def _code(word: str) -> str:
    if word not in CODES:
        advice = "For mypy's own codes, use `typedtensor mypy`"
        raise argparse.ArgumentTypeError(f"{unknown_word('error code', word, CODES)}\n{advice}")
    return word
