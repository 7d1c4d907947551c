"""Reads the command line and starts a command."""

from __future__ import annotations

import argparse
import contextlib
import gc
import importlib
import io
import os
import sys
from collections.abc import Iterator, Sequence
from types import ModuleType

from typedtensor import __version__
from typedtensor._extras import MissingExtraError, naming_the_extra
from typedtensor.checker.settings import SettingsError
from typedtensor.cli import UsageError

COMMANDS = {
    "check": "find mistakes in tensor code, without running it",
    "shapes": "print a file with the type of each assignment",
    "annotate": "write the inferred hints into signatures",
    "run": "run a PyTorch program, with typedtensor in PyTorch's place",
    "server": "run the language server, for an editor",
    "mypy": "run mypy with the plugin, on top of the project's own configuration",
    "info": "print the version, the instruction set, the threads and the GPUs",
}


def main(arguments: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if arguments is None else arguments)
    if not words or words[0] not in COMMANDS:
        _overview().parse_args(words[:1])  # which exits
    command, *rest = words
    try:
        return _run(command, rest)
    except (UsageError, SettingsError, MissingExtraError) as error:
        problem = str(error)
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:  # as after `| head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1
    print(f"typedtensor {command}: error: {problem}", file=sys.stderr)
    return 2


def _overview() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="typedtensor", description="Checks tensor code.")
    parser.add_argument("--version", action="version", version=f"typedtensor {__version__}")
    commands = parser.add_subparsers(dest="command", required=True)
    for name, description in COMMANDS.items():
        commands.add_parser(name, help=description)
    return parser


def _run(command: str, words: list[str]) -> int:
    if command == "mypy":
        return int(_load("mypy.command").main(words) or 0)
    parser = argparse.ArgumentParser(
        prog=f"typedtensor {command}", description=COMMANDS[command], allow_abbrev=False
    )
    if command == "run":
        _load("cli.run").main(parser, words)
    if command == "server":
        parser.add_argument("--stdio", action="store_true", help="the default; editors pass it")
        parser.parse_args(words)
        with naming_the_extra():
            return int(_load("server").main() or 0)
    with _without_collection():
        return _run_with_options(command, parser, words)


def _run_with_options(command: str, parser: argparse.ArgumentParser, words: list[str]) -> int:
    module = _load(f"cli.{command}")
    module.add_arguments(parser)
    options, unknown = parser.parse_known_intermixed_args(words)
    if unknown and unknown[0].startswith("-") and command in ("check", "shapes"):
        raise UsageError(
            f"there is no option {unknown[0]}. This command does not run mypy; "
            "for mypy's options, use `typedtensor mypy`"
            + ". To skip files here, set exclude under [tool.typedtensor] in pyproject.toml"
            * unknown[0].startswith("--exclude")
        )
    if unknown:
        parser.error(f"unrecognized arguments: {' '.join(unknown)}")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    status: int = module.run(options)
    sys.stdout.flush()
    return status


@contextlib.contextmanager
def _without_collection() -> Iterator[None]:
    """Syntax trees are many objects and no garbage. Frozen, they are not scanned at exit either."""
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()


def _load(name: str) -> ModuleType:
    with naming_the_extra():
        return importlib.import_module(f"typedtensor.{name}")
