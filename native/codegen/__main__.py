"""From native/: `python -m codegen stubs` rewrites the committed stubs and reference pages.

The build runs `python -m codegen cpp FOLDER`.
"""

import argparse
from pathlib import Path

from . import cpp, device_sources, enums, loops, reference, stubs, variants
from .entries import entries_of
from .line_directives import resolved
from .model import ROOT, load_operations


def write_changed(folder: Path, files: dict[str, str]) -> None:
    """Leaves unchanged files alone, so that the build does not redo them."""
    for name, text in files.items():
        path = folder / name
        if not path.exists() or path.read_text(encoding="utf-8") != text:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text, encoding="utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(prog="codegen", description=__doc__)
    parser.add_argument("what", choices=["cpp", "stubs"])
    parser.add_argument("folder", type=Path, nargs="?")
    options = parser.parse_args()
    operations = load_operations()
    entries = entries_of(operations)
    if options.what == "stubs":
        write_changed(options.folder or ROOT, stubs.files(entries) | reference.files(entries))
        return
    if options.folder is None:
        parser.error("cpp needs a folder")
    elementwise = [operation for operation in operations if operation.style == "Elementwise"]
    files = cpp.sources(operations, entries) | loops.sources(elementwise)
    files |= device_sources.sources(elementwise) | variants.files(operations) | enums.headers()
    write_changed(options.folder, {name: resolved(name, text) for name, text in files.items()})
    for source in options.folder.rglob("*.cpp"):
        if source.relative_to(options.folder).as_posix() not in files:
            source.unlink()


if __name__ == "__main__":
    main()
