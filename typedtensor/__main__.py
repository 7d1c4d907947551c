"""The `typedtensor` command."""

import argparse
import importlib.util
import sys
from pathlib import Path


def main() -> int:
    parser = argparse.ArgumentParser(
        prog="typedtensor", description="Checks tensor code.", epilog="Other options go to mypy."
    )
    commands = parser.add_subparsers(dest="command", required=True)
    commands.add_parser(
        "check",
        usage="typedtensor check [mypy options] PATH ...",
        help="run mypy with the plugin, and with no need for a configuration",
    )
    shapes = commands.add_parser("shapes", help="print a file with the type of each assignment")
    shapes.add_argument("file", type=Path)
    given, for_mypy = parser.parse_known_args()
    if importlib.util.find_spec("mypy") is None:
        parser.error('this needs mypy; in your clone of typedtensor, run: pip install ".[mypy]"')
    if given.command == "shapes" and not given.file.is_file():
        parser.error(f"{given.file} is not a file")

    from typedtensor.mypy import commands as run

    if given.command == "check":
        run.check(for_mypy or ["."])
        return 0
    try:
        return run.shapes(given.file, for_mypy)
    except (OSError, SyntaxError, UnicodeDecodeError) as error:
        parser.error(f"cannot read {given.file}: {error}")


if __name__ == "__main__":
    sys.exit(main())
