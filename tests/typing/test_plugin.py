"""The plugin within mypy: its codes, other files, configurations, and versions that it refuses."""

import subprocess
import sys

import pytest
from static_checks import PRELUDE, check_with_mypy, errors, messages_in, run, written

NO_TRANSPOSE = 'def f(x: Float[Tensor, "b t"]) -> None: x.reshape(x.shape[1], x.shape[0])'
WRONG = "import typedtensor as tt\ntt.zeros(2) + tt.zeros(3)\n"
RIGHT = WRONG.replace("3", "2")
ROW = "Tensor[Any, Any, Any, Any, Shape[Dim[Any, Literal[{}]]]]"
TAKES_TWO = f"def two(x: {ROW.format(2)}) -> None: ...\n"
# Each program, with the codes of the errors that it gets under `--strict`.
PROGRAMS = {
    "narrow": (NO_TRANSPOSE, ["tensor-missing-transpose"]),
    "ignored": (f"{NO_TRANSPOSE}  # type: ignore[tensor-missing-transpose]", []),
    "ignored_as_shape": (f"{NO_TRANSPOSE}  # type: ignore[tensor-shape]", []),
    "ignored_as_any": (f"{NO_TRANSPOSE}  # type: ignore[tensor, unused-ignore]", []),
    "ignored_as_dtype": (
        f"{NO_TRANSPOSE}  # type: ignore[tensor-dtype]",
        ["unused-ignore", "tensor-missing-transpose"],
    ),
    "shape_off": (f'{NO_TRANSPOSE}\n# mypy: disable-error-code="tensor-shape"', []),
    "all_off": (f'{NO_TRANSPOSE}\n# mypy: disable-error-code="tensor"', []),
    "only_narrow_on": (
        f'{NO_TRANSPOSE}\n# mypy: disable-error-code="tensor-shape"\n'
        '# mypy: enable-error-code="tensor-missing-transpose"',
        ["tensor-missing-transpose"],
    ),
    "errors_ignored": (f"{NO_TRANSPOSE}\n# mypy: ignore-errors", []),
    "ignored_on_a_later_line": ("(tt.zeros(2) +\n tt.zeros(3))  # type: ignore[tensor-shape]", []),
    "local_alias_test": (
        'def f(x: object) -> Tensor:\n    Row = Float[Tensor, "3"]\n'
        "    assert isinstance(x, Row)\n    return x",
        [],
    ),
    "generic_test": ("isinstance([], list[int])", ["misc"]),
    "plain_overloads": (
        "from typing import overload\n@overload\ndef f(x: Tensor) -> int: ...\n"
        "@overload\ndef f(x: Tensor) -> int: ...\ndef f(x: Tensor) -> int: return 1",
        ["overload-cannot-match"],
    ),
    "reassigned": (
        f"{TAKES_TWO}def f(x: {ROW.format(3)}) -> None:\n    x = x[1:]\n    two(x)",
        [],
    ),
    "reassigned_wrongly": (
        f"{TAKES_TWO}def f(x: {ROW.format(3)}) -> None:\n    x = x[2:]\n    two(x)",
        ["tensor-shape"],
    ),
    "reassigned_later": (
        f"{TAKES_TWO}def f(x: {ROW.format(3)}) -> None:\n    two(x)\n    x = x[1:]",
        ["arg-type"],
    ),
}
OTHERS = {
    "whole_file": f"# type: ignore\n{WRONG}",
    "library": "# mypy: allow-untyped-defs\nimport typedtensor as tt\n"
    "def shift(x):\n    return x + tt.zeros(3)\n"
    "def quiet(x):\n    return x + tt.zeros(3)  # type: ignore[tensor-shape, unused-ignore]\n",
    "caller": "# mypy: allow-untyped-calls\nimport typedtensor as tt\nimport library\n"
    "library.shift(tt.zeros(2))\nlibrary.quiet(tt.zeros(2))\n",
    "revealing": f"{PRELUDE}'é', reveal_type(tt.zeros(2).shape), reveal_type(tt.zeros(2, 3).shape)",
}


@pytest.fixture(scope="module")
def verdicts(tmp_path_factory, mypy_cache):
    modules = {name: PRELUDE + text for name, (text, _) in PROGRAMS.items()} | OTHERS
    folder = tmp_path_factory.mktemp("plugin")
    return check_with_mypy(folder, modules, "--strict", cache=mypy_cache)


@pytest.mark.parametrize("name", PROGRAMS)
def test_codes(name, verdicts):
    assert [error.code for error in errors(verdicts[name])] == PROGRAMS[name][1]


def test_a_comment_at_the_top_silences_the_file(verdicts):
    assert verdicts["whole_file"] == []


def test_a_mistake_in_another_file_is_shown_at_the_call(verdicts):
    (error,) = errors(verdicts["caller"])
    assert error.line == 4 and error.text.startswith("in library.py:4: add(): ")
    assert "size 3 comes from library.py:4" in [note.text for note in verdicts["caller"]]
    assert verdicts["library"] == []


def test_each_reveal_on_a_line_gets_its_own_type(verdicts):
    assert [note.text.partition(" = ")[2] for note in verdicts["revealing"]] == ["(2)", "(2, 3)"]


@pytest.fixture
def mypy(tmp_path, mypy_cache):
    """Gives the file and the line of each error. All these runs have the same options."""

    def places(*arguments):
        found = messages_in(
            run(tmp_path, "typedtensor", "mypy", *arguments, cache=mypy_cache / "configured")
        )
        return sorted((name, error.line) for name in found for error in errors(found[name]))

    (tmp_path / "mypy.ini").write_text("[mypy]\n")
    return places


def test_the_plugin_is_added_to_a_configuration(mypy, tmp_path):
    written(tmp_path, {"a": WRONG, "b": WRONG, "c": "def f(): pass"})
    (tmp_path / "pyproject.toml").write_text(
        '[tool.mypy]\nfiles = ["a.py", "b.py", "c.py"]\n'
        '[[tool.mypy.overrides]]\nmodule = "b"\ndisable_error_code = ["tensor-shape"]\n'
        '[[tool.mypy.overrides]]\nmodule = "c"\ndisallow_untyped_defs = true\n'
    )
    assert mypy("a.py", "b.py", "c.py") == [("a", 2), ("b", 2)]
    assert mypy("--config-file", "pyproject.toml") == [("a", 2), ("c", 1)]


def test_a_module_that_reaches_no_hook_is_checked(mypy, tmp_path):
    written(tmp_path, {"a": "import typedtensor as tt\ndef f():\n    tt.zeros(2) + tt.zeros(3)\n"})
    assert mypy("a.py") == [("a", 3)]


def test_text_that_stands_in_for_a_file(mypy, tmp_path):
    user = "import typedtensor as tt\nfrom a import size\ntt.zeros(size()) + tt.zeros(2)\n"
    size = "def size() -> int: return {}\n"
    written(tmp_path, {"a": RIGHT + size.format(2), "b": user, "edited": WRONG + size.format(30)})
    assert mypy("b.py") == []
    assert mypy("--shadow-file", "a.py", "edited.py", "b.py") == [("a", 2), ("b", 3)]
    assert mypy("-c", user.replace("(2)", "(3)")) == [("<string>", 3)]


def test_an_edit_to_a_file_that_mypy_does_not_follow(mypy, tmp_path):
    (tmp_path / "mypy.ini").write_text("[mypy]\n[mypy-sizes]\nfollow_imports = skip\n")
    written(tmp_path, {"a": "import typedtensor as tt, sizes\ntt.zeros(sizes.N) + tt.zeros(2)\n"})
    for size, expected in ((2, []), (3, [("a", 2)])):
        written(tmp_path, {"sizes": f"N = {size}"})
        assert mypy("a.py") == expected


@pytest.mark.parametrize(
    ("change", "problem"),
    [
        ("import mypy.version; mypy.version.__version__ = '2.3.1'", "needs mypy 2.5 or later"),
        ("import mypy.build; del mypy.build.Graph", "does not work with mypy"),
        (
            "import mypy.build; mypy.build.State = type('Other', (), {})",
            "its graph of modules was not found",
        ),
    ],
)
def test_a_mypy_that_does_not_fit_is_refused(change, problem, tmp_path):
    script = f"{change}\nfrom typedtensor.mypy.command import main\nexit(main(['-c', 'pass']))"
    finished = subprocess.run(
        [sys.executable, "-c", script], cwd=tmp_path, capture_output=True, text=True, check=False
    )
    assert finished.returncode == 2 and problem in finished.stderr
    assert "Success" not in finished.stdout and "Traceback" not in finished.stderr
