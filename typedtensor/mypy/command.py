"""`typedtensor mypy`: mypy with the plugin, on top of the project's own configuration."""

from __future__ import annotations

import sys
import time
from collections.abc import Sequence
from pathlib import Path

from mypy import main as mypy_main
from mypy import util
from mypy.defaults import RECURSION_LIMIT
from mypy.errors import CompileError
from mypy.fscache import FileSystemCache
from mypy.options import Options
from mypy.version import __version__

from typedtensor.mypy import compatibility

_PLUGIN = "typedtensor.mypy"
_DEFAULTS = str(Path(__file__).with_name("settings.ini"))


def main(arguments: Sequence[str]) -> int:
    try:
        compatibility.require(__version__)
        return _run(list(arguments))
    except CompileError as error:
        print(*error.messages, sep="\n", file=sys.stderr)
        return 2
    except SystemExit as stop:
        return int(stop.code or 0)


def _run(arguments: list[str]) -> int:
    _, found = mypy_main.process_options(arguments, require_targets=False)
    if not arguments and not _names_files(found):
        arguments = ["."]
    if not found.config_file:
        # Of two such options the last counts, and `--config-file=` may be among the arguments.
        end = arguments.index("--") if "--" in arguments else len(arguments)
        arguments.insert(end, f"--config-file={_DEFAULTS}")
    if not found.config_file or _PLUGIN in found.plugins:
        mypy_main.main(args=arguments, stdout=sys.stdout, stderr=sys.stderr, clean_exit=True)
        return 0
    with compatibility.expected_internals():
        return _run_with_plugin(arguments)


def _names_files(options: Options) -> bool:
    return bool(options.files or options.packages or options.modules)


def _run_with_plugin(arguments: list[str]) -> int:
    """mypy has no option that adds a plugin, so this takes the steps of its command one by one."""
    files = FileSystemCache()
    sources, options = mypy_main.process_options(arguments, fscache=files)
    if options.install_types:
        problem = f"--install-types needs `plugins = {_PLUGIN}` in {options.config_file}"
        raise CompileError([f"typedtensor mypy: error: {problem}"])
    options.plugins = [*options.plugins, _PLUGIN]
    options.native_parser |= bool(options.num_workers)
    options.fast_exit = False
    sys.setrecursionlimit(RECURSION_LIMIT)
    _, messages, has_blockers = mypy_main.run_build(
        sources, options, files, time.time(), sys.stdout, sys.stderr
    )
    errors, notes, files_with_errors = util.count_stats(messages)
    has_failed = notes < len(messages)
    formatter = util.FancyFormatter(
        sys.stdout, sys.stderr, options.hide_error_codes, hide_success=bool(options.output)
    )
    if options.error_summary and errors:
        print(
            formatter.format_error(
                errors,
                files_with_errors,
                len(sources),
                blockers=has_blockers,
                use_color=options.color_output,
            )
        )
    elif options.error_summary and not has_failed:
        print(formatter.format_success(len(sources), options.color_output))
    return 2 if has_blockers else int(has_failed)
