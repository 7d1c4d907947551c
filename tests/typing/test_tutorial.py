"""Follows docs/tutorial.md: applies each diff, and compares each command's output."""

import re

from static_checks import ROOT, run


def test_tutorial(tmp_path, mypy_cache):
    page = (ROOT / "docs/tutorial.md").read_text(encoding="utf-8")
    source, commands = "", 0
    for language, block in re.findall(r"```(\w+)\n(.*?)```", page, re.DOTALL):
        if language == "python":
            source = block
        for old, new in re.findall(r"^-(.*\n)((?:\+.*\n)+)", block * (language == "diff"), re.M):
            assert source.count(old) == 1
            source = source.replace(old, re.sub(r"(?m)^\+", "", new))
        if language == "console":
            (tmp_path / "attention.py").write_text(source, encoding="utf-8")
            command, _, shown = block.partition("\n")
            assert run(tmp_path, *command.split()[1:], cache=mypy_cache / "with").stdout == shown
            commands += 1
    assert commands == 4
    assert run(tmp_path, "attention").returncode == 0
