"""Runs Pyrefly, with its shape stubs, on the same mutants."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from collections import Counter, defaultdict
from collections.abc import Collection
from pathlib import Path

from published.cases import Case
from published.mistakes import Mutant

STUBS = [f"pyrefly-{name}==1.4.0" for name in ("torch-stubs", "einops-stubs", "shape-extensions")]


def caught(case: Case, mutants: Collection[Mutant], stubs: Path) -> set[Mutant]:
    """Those for which it gives any error that it does not give for the file as published."""
    with tempfile.TemporaryDirectory() as temporary:
        root = Path(temporary)
        ignored = shutil.ignore_patterns("__pycache__")
        shutil.copytree(case.folder, root / case.package, copy_function=os.symlink, ignore=ignored)

        def write(path: str, source: str, suffix: str) -> list[Path]:
            """A copy beside the file, and a copy of the call that imports that one."""
            relative = Path(path).relative_to(case.folder.parent).with_suffix("")
            module = ".".join(relative.parts)
            program = case.program.replace(f"from {module} ", f"from {module}_{suffix} ")
            files = [root / f"{relative}_{suffix}{end}.py" for end in ("", "_call")]
            for file, text in zip(files, (source, program), strict=True):
                file.write_text(text, encoding="utf-8")
            return files

        published = {
            path: write(path, Path(path).read_text(encoding="utf-8"), "published")
            for path in {mutant.path for mutant in mutants}
        }
        mutated = {m: write(m.path, m.source, f"mutant{i}") for i, m in enumerate(mutants)}
        errors = _errors(root, stubs, [f for p in (published | mutated).values() for f in p])
    return {
        mutant
        for mutant, files in mutated.items()
        if any(errors[a] - errors[b] for a, b in zip(files, published[mutant.path], strict=True))
    }


def _errors(root: Path, stubs: Path, files: list[Path]) -> dict[Path, Counter[tuple[int, str]]]:
    (root / "pyrefly.toml").write_text(f"search-path = {json.dumps(['.', str(stubs)])}\n")
    command = [sys.executable, "-m", "pyrefly", "check", "--output-format=json"]
    command += ["--python-interpreter-path", sys.executable, "--python-version=3.12", *files]
    output = subprocess.run(command, cwd=root, capture_output=True, text=True)
    if output.returncode not in (0, 1) or not output.stdout:
        raise RuntimeError(f"Pyrefly failed:\n{output.stderr}")
    errors: dict[Path, Counter[tuple[int, str]]] = defaultdict(Counter)
    for error in json.loads(output.stdout)["errors"]:
        errors[root / error["path"]][error["line"], error["name"]] += 1
    return errors
