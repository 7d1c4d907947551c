"""The examples under mypy with the plugin."""

import re

import pytest
from static_checks import ROOT, errors, messages_in, run

PROPERTIES = ["gradient", "layout", "device", "dtype", "shape"]
# cnn.py is plain PyTorch, which these checkers would take long to read.
EXAMPLES = sorted(path for path in (ROOT / "examples").glob("*.py") if path.stem != "cnn")


@pytest.fixture(scope="module")
def verdicts(tmp_path_factory, mypy_cache):
    command = "typedtensor", "mypy", "--strict", "--raise-exceptions", *EXAMPLES
    folder = tmp_path_factory.mktemp("examples")
    return messages_in(run(folder, *command, cache=mypy_cache / "with--strict"))


@pytest.mark.parametrize("name", [path.stem for path in EXAMPLES if path.stem != "mistakes"])
def test_example_is_clean(name, verdicts):
    assert verdicts[name] == []
    assert "type: ignore" not in (ROOT / f"examples/{name}.py").read_text(encoding="utf-8")


def test_mypy_reports_each_mistake(verdicts):
    lines = (ROOT / "examples/mistakes.py").read_text(encoding="utf-8").splitlines()
    commented = [number for number, line in enumerate(lines, 1) if re.search(r"\)  # ", line)]
    found = [(error.line, error.code) for error in errors(verdicts["mistakes"])]
    codes = [f"tensor-{name}".replace("dtype", "promotion") for name in PROPERTIES]
    assert found == list(zip(commented, codes, strict=True))


def test_each_mistake_raises_when_run(tmp_path):
    (tmp_path / "mistakes.py").write_bytes((ROOT / "examples/mistakes.py").read_bytes())
    raised = re.findall(r"^(\w+)Error: ", run(tmp_path, "mistakes").stdout, re.MULTILINE)
    assert [name.lower() for name in raised] == PROPERTIES
