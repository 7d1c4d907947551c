"""Each case of twins/*.txt is a mistake and its correction, written `<<wrong || right>>`.

A case begins `=== name: property`. The mistake must be reported with that property's code, on the
line marked `# here` or else on the line that differs, and nothing else may be reported. A case with
no property is a correct program that has no twin.
"""

import re
from pathlib import Path

import pytest
from static_checks import PRELUDE, check, errors

CHOICE = re.compile(r"<<(.*?) ?\|\| ?(.*?)>>")


def read_cases():
    for file in sorted(Path(__file__).with_name("twins").glob("*.txt")):
        for case in file.read_text(encoding="utf-8").split("=== ")[1:]:
            title, _, body = case.partition("\n")
            name, _, code = title.partition(": ")
            yield re.sub(r"\W+", "_", f"{file.stem} {name}"), (code, PRELUDE + body)


CASES = dict(read_cases())
TWINS = [name for name, (code, _) in CASES.items() if code]


@pytest.fixture(scope="module")
def verdicts(tmp_path_factory, mypy_cache):
    modules = {f"right_{name}": CHOICE.sub(r"\2", text) for name, (_, text) in CASES.items()}
    modules |= {f"wrong_{name}": CHOICE.sub(r"\1", CASES[name][1]) for name in TWINS}
    return check(tmp_path_factory.mktemp("twins"), modules, "--strict", cache=mypy_cache)


def test_there_are_enough_twins():
    assert len(TWINS) >= 100


@pytest.mark.parametrize("name", CASES)
def test_right(name, verdicts):
    assert not verdicts[f"right_{name}"], verdicts[f"right_{name}"]


@pytest.mark.parametrize("name", TWINS)
def test_wrong(name, verdicts):
    code, text = CASES[name]
    place = text.index("# here") if "# here" in text else CHOICE.search(text).start()
    code = code.removeprefix("mypy ") if code.startswith("mypy ") else f"tensor-{code}"
    found = [(error.line, error.code) for error in errors(verdicts[f"wrong_{name}"])]
    assert found == [(text.count("\n", 0, place) + 1, code)], verdicts[f"wrong_{name}"]
