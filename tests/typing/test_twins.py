"""Each case of twins/*.txt is a mistake and its correction, written `<<wrong || right>>`.

A case begins `=== name: property`. The mistake must be reported with that property's code, on the
line marked `# here` or else on the line that differs, and nothing else may be reported. A case with
no property is a correct program that has no twin. `: property, mypy code` says that mypy finds the
mistake itself, and so the plugin must not repeat it.
"""

import re
from pathlib import Path

import pytest
from static_checks import PRELUDE, check, check_with_mypy, errors

CHOICE = re.compile(r"<<(.*?) ?\|\| ?(.*?)>>")
CODES = {"": None, "choice": "arg-type"}


def read_cases():
    for file in sorted(Path(__file__).with_name("twins").glob("*.txt")):
        for case in file.read_text(encoding="utf-8").split("=== ")[1:]:
            title, _, body = case.partition("\n")
            name, _, code = title.partition(": ")
            yield re.sub(r"\W+", "_", f"{file.stem} {name}"), (code, PRELUDE + body)


CASES = dict(read_cases())
TWINS = [name for name, (code, _) in CASES.items() if code]


@pytest.fixture(scope="module", params=["alone", "mypy"])
def client(request):
    return request.param


@pytest.fixture(scope="module")
def verdicts(client, tmp_path_factory, mypy_cache):
    modules = {f"right_{name}": CHOICE.sub(r"\2", text) for name, (_, text) in CASES.items()}
    modules |= {f"wrong_{name}": CHOICE.sub(r"\1", CASES[name][1]) for name in TWINS}
    folder = tmp_path_factory.mktemp("twins")
    if client == "alone":
        return check(folder, modules)
    return check_with_mypy(folder, modules, "--strict", cache=mypy_cache)


def test_there_are_enough_twins():
    assert len(TWINS) >= 100


@pytest.mark.parametrize("name", CASES)
def test_right(name, verdicts):
    assert not verdicts[f"right_{name}"], verdicts[f"right_{name}"]


@pytest.mark.parametrize("name", TWINS)
def test_wrong(name, client, verdicts):
    codes, text = CASES[name]
    place = text.index("# here") if "# here" in text else CHOICE.search(text).start()
    own, _, of_mypy = (part.strip(", ") for part in codes.partition("mypy "))
    code = of_mypy if client == "mypy" and of_mypy else CODES.get(own, f"tensor-{own}")
    expected = [(text.count("\n", 0, place) + 1, code)] if code else []
    found = [(error.line, error.code) for error in errors(verdicts[f"wrong_{name}"])]
    assert found == expected, verdicts[f"wrong_{name}"]
