"""`typedtensor --version` and `typedtensor info`."""

import tomllib

import typedtensor as tt
from command_line import typedtensor
from declarations import ROOT


def test_the_version_is_the_package_s(tmp_path):
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    assert typedtensor(tmp_path, "--version")[:2] == (0, f"typedtensor {project['version']}\n")


def test_info(tmp_path):
    threads = tt.get_num_threads()
    tt.set_num_threads(7)
    try:
        finished = typedtensor(tmp_path, "info")
    finally:
        tt.set_num_threads(threads)
    lines = (line.split(":", 1) for line in finished[1].splitlines())
    facts = {name: fact.strip() for name, fact in lines}
    assert facts["Threads"] == "7"
    assert facts["Instruction set"].split()[0] == tt._native.instruction_set()
    assert facts["GPU"].startswith("cuda:0 " if tt.cuda.is_available() else "none: ")
