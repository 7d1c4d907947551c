"""The cache of `typedtensor check` and its processes, neither of which may change a result."""

import os

import pytest

from command_line import RIGHT, WRONG, typedtensor
from typedtensor.cli import cache, checking

USE = "import torch\nfrom middle import n\ntorch.zeros(3) + torch.zeros(n)\n"
PROJECT = {
    "use.py": USE,
    "middle.py": "from sizes import n",
    "sizes.py": "n = 3",
    "apart.py": RIGHT,
}


@pytest.fixture
def checked(monkeypatch):
    """The names of the files that the engine has been run on."""
    names, verdict = [], checking.Checker.verdict

    def recorded(self, path):
        names.append(os.path.basename(path))
        return verdict(self, path)

    monkeypatch.setattr(checking.Checker, "verdict", recorded)
    return names


def test_only_what_rests_on_an_edit_is_checked_again(tmp_path, checked):
    assert typedtensor(tmp_path, "check", files=PROJECT).status == 0
    times = os.stat(tmp_path / "sizes.py")
    (tmp_path / "sizes.py").write_text("n = 4")
    os.utime(tmp_path / "sizes.py", ns=(times.st_atime_ns, times.st_mtime_ns))
    checked.clear()
    edited = typedtensor(tmp_path, "check", "--output-format=json")
    assert edited.status == 1 and checked == ["sizes.py", "use.py"]
    assert typedtensor(tmp_path, "check", "--output-format=json") == edited and len(checked) == 2


@pytest.mark.parametrize(
    ("before", "change"),
    [
        ({}, {"middle.py": "n = 4"}),
        ({"middle.py": "n = 3"}, {"middle/__init__.py": "n = 4"}),
        ({"src/middle.py": "n = 3"}, {"middle.py": "n = 4"}),
        ({"middle.py": "from p.q import n", "p/__init__.py": ""}, {"p/q.py": "n = 4"}),
        ({"middle.py": "n = ("}, {"middle.py": "n = 4"}),
        ({"lib/middle.py": "n = 4"}, {"pyproject.toml": "tool.typedtensor.search_path = ['lib']"}),
        (
            {
                "middle.py": "n = 4",
                "pyproject.toml": "tool.typedtensor.disable_error_code=['tensor']",
            },
            {"pyproject.toml": ""},
        ),
    ],
)
def test_a_change_elsewhere_is_noticed(before, change, tmp_path):
    assert typedtensor(tmp_path, "check", "use.py", files={"use.py": USE} | before).status == 0
    assert typedtensor(tmp_path, "check", "use.py", files=change).errors == ["use.py:3"]


def test_a_dependency_that_goes(tmp_path):
    assert typedtensor(tmp_path, "check", files=PROJECT | {"sizes.py": "n = 4"}).status == 1
    (tmp_path / "sizes.py").unlink()
    assert typedtensor(tmp_path, "check").status == 0


def test_a_run_on_other_files_does_not_hide_an_edit(tmp_path):
    typedtensor(tmp_path, "check", files=PROJECT)
    typedtensor(tmp_path, "check", "sizes.py", files={"sizes.py": "n = 4"})
    assert typedtensor(tmp_path, "check", "use.py").status == 1


def test_another_checker_starts_afresh(tmp_path, checked, monkeypatch):
    typedtensor(tmp_path, "check", files={"a.py": RIGHT})
    monkeypatch.setattr(cache, "fingerprint", lambda: "another")
    typedtensor(tmp_path, "check")
    assert checked == ["a.py", "a.py"]


@pytest.mark.parametrize("damage", ["", "[]", '{"probed": 1}', "\0"])
def test_a_damaged_cache(damage, tmp_path):
    first = typedtensor(tmp_path, "check", files={"a.py": WRONG})
    (stored,) = tmp_path.glob(".typedtensor_cache/*.json")
    stored.write_text(damage)
    assert typedtensor(tmp_path, "check") == first


def test_without_a_cache(tmp_path):
    assert typedtensor(tmp_path, "check", "--no-cache", files={"a.py": WRONG}).status == 1
    assert typedtensor(tmp_path, "check", "--cache-dir=a.py/cache").status == 1
    assert os.listdir(tmp_path) == ["a.py"]


def test_several_processes(tmp_path, checked, monkeypatch):
    monkeypatch.setattr(checking, "BYTES_PER_BATCH", 10)
    files = PROJECT | {"sizes.py": "n = 4", "wrong.py": WRONG}
    together = typedtensor(tmp_path, "check", "--jobs=2", files=files)
    assert together.errors == ["use.py:3", "wrong.py:2"]
    assert typedtensor(tmp_path, "check") == together and checked == []
    assert typedtensor(tmp_path, "check", "--jobs=1", "--no-cache") == together
    assert typedtensor(tmp_path, "check", files={"sizes.py": "n = 3"}).errors == ["wrong.py:2"]


def test_a_file_is_imported_after_its_own_check_has_freed_it(tmp_path, monkeypatch):
    monkeypatch.setattr(checking, "BYTES_PER_BATCH", 1)
    files = PROJECT | {"sizes.py": "n = 4"}
    assert typedtensor(tmp_path, "check", "--jobs=1", files=files).errors == ["use.py:3"]
    assert typedtensor(tmp_path, "check", files=PROJECT).status == 0
