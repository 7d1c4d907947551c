"""The manual's sessions and programs run, and its links lead somewhere."""

import doctest
import re
import subprocess
import sys

import pytest

import typedtensor as tt
from declarations import ROOT

SESSION = re.compile(r"^```pycon\n(.*?)^```", re.MULTILINE | re.DOTALL)
# With the error that it ends in, where the page shows one.
PROGRAM = re.compile(
    r"^```python\n(.*?)^```\n(?:\n```\n(typedtensor\.\w+Error: .*?)\n```)?", re.M | re.S
)
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def pages_with(blocks):
    pages = [page for page in PAGES if blocks.search(page.read_text("utf-8"))]
    return pytest.mark.parametrize("page", pages, ids=lambda page: page.name)


@pages_with(SESSION)
def test_sessions_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    sessions = "\n".join(SESSION.findall(page.read_text("utf-8")))
    test = doctest.DocTestParser().get_doctest(sessions, {"__name__": "page"}, page.name, None, 0)
    assert doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(test).failed == 0


@pages_with(PROGRAM)
def test_programs_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    variables = {"__name__": "page"}
    for program, shown in PROGRAM.findall(page.read_text("utf-8")):
        if page.name == "contributing.md":  # It quotes declarations and their bodies.
            sources = (*ROOT.glob("typedtensor/_ops/*/*.py"), *ROOT.glob("*/_composites/*/*.py"))
            assert any(program in path.read_text("utf-8") for path in sources), program
        elif shown:
            with pytest.raises(tt.TensorTypeError) as raised:
                exec(program, variables)
            assert f"typedtensor.{raised.typename}: {raised.value}" == shown
        else:
            exec(program, variables)


def test_the_manual_builds_with_no_broken_link(tmp_path):
    command = [sys.executable, "-m", "mkdocs", "build", "--strict", "-d", tmp_path]
    subprocess.run([*command, "-f", "docs/site/mkdocs.yml"], cwd=ROOT, check=True)


def test_the_readme_links_every_page():
    linked = set(re.findall(r"\(docs/([\w-]+\.md)", PAGES[0].read_text("utf-8")))
    assert linked == {page.name for page in PAGES[1:]} - {"index.md"}
