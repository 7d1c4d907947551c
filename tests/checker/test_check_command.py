"""`typedtensor check`: which files it reads, its settings, its ignores and its exit status."""

import codecs
import subprocess
import sys

import pytest
import yaml
from static_checks import ROOT

import typedtensor as tt
from command_line import RIGHT, WRONG, typedtensor
from typedtensor.checker.interpreter import roots

SUM = "torch.zeros(3) + torch.zeros(4)"
CALLED = "import torch\ndef f(x):\n    return x + torch.zeros(4){}\nf(torch.zeros(3)){}\n"
NAMED_SIZE = (
    "import typedtensor as tt\n"
    'def f(x: tt.Float[tt.Tensor, "b d"]):\n    return x @ tt.zeros(784, 10)\n'
)


def configured(table):
    return {"pyproject.toml": f"[tool.typedtensor]\n{table}\n"}


def test_status_and_summary(tmp_path):
    right = typedtensor(tmp_path, "check", files={"a.py": RIGHT})
    assert right == (0, "Success: no issues found in 1 source file\n", "")
    wrong = typedtensor(tmp_path, "check", ".", "b.py", files={"b.py": WRONG})
    assert (wrong.status, wrong.errors) == (1, ["b.py:2"])
    assert wrong.out.endswith(
        "  [tensor-shape]\nFound 1 error in 1 file (checked 2 source files)\n"
    )


def test_it_imports_no_library_and_runs_no_code(tmp_path):
    (tmp_path / "a.py").write_text(WRONG + "open('ran', 'w')\n")
    program = (
        "import sys; from typedtensor.__main__ import main; status = main(['check'])\n"
        "print(status, {'torch', 'mypy', 'numpy', 'typedtensor.checker.project'} & {*sys.modules})"
    )
    for expected in ("1 {'typedtensor.checker.project'}\n", "1 set()\n"):  # cold, and cached
        command = [sys.executable, "-c", program]
        assert subprocess.check_output(command, cwd=tmp_path, text=True).endswith(expected)
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize(
    ("text", "is_reported"),
    [
        (f"import torch\n{SUM}  # type: ignore", False),
        (f"import torch\n{SUM}  #type:ignore[tensor-shape]", False),
        (f"import torch\n{SUM}  # type: ignore [misc, tensor]  # on purpose", False),
        (f"import torch\n{SUM}  # type: ignore[tensor-dtype]", True),
        (f"import torch\n{SUM}  # type: ignored", True),
        (f"import torch\n{SUM}  # noqa # type: ignore", True),
        (f"import torch\n{SUM}, '# type: ignore'", True),
        (f"import torch  # type: ignore\n{SUM}", True),
        (f"import torch\n# type: ignore\n{SUM}", True),
        (
            "import torch\ntorch.add(\n  torch.zeros(3),\n  torch.zeros(4),\n)  # type: ignore",
            False,
        ),
        (f"# type: ignore\n{WRONG}", False),
        (f"# mypy: ignore-errors\n{WRONG}", False),
        (f"# mypy: ignore-errors=False\n{WRONG}", True),
        (f'{WRONG}# mypy: disable-error-code="misc, tensor-shape"', False),
        (f"{WRONG}# mypy: disable-error-code=tensor-dtype", True),
        (CALLED.format("", ""), True),
        (CALLED.format("  # type: ignore[tensor-shape]", ""), False),
        (CALLED.format("", "  # type: ignore[tensor-shape]"), False),
        (CALLED.format("", "  # type: ignore[tensor-shape]") + "f(torch.zeros(5))", True),
        (NAMED_SIZE, False),
        (NAMED_SIZE + '# mypy: enable-error-code="tensor-rigid-sizes"', True),
    ],
)
def test_comments(text, is_reported, tmp_path):
    assert typedtensor(tmp_path, "check", files={"a.py": text}).status == is_reported


@pytest.mark.parametrize(
    ("table", "options", "text", "status"),
    [
        ('disable_error_code = ["tensor-shape"]', "", WRONG, 0),
        ('disable-error-code = ["tensor"]', "", WRONG, 0),
        ('disable_error_code = ["tensor"]\nenable_error_code = ["tensor-shape"]', "", WRONG, 1),
        ('disable_error_code = ["tensor-dtype"]', "", WRONG, 1),
        ('disable_error_code = ["tensor-shape"]', "--enable-error-code tensor-shape", WRONG, 1),
        ('enable_error_code = ["tensor-shape"]', "--disable-error-code tensor-shape", WRONG, 0),
        ('enable_error_code = ["tensor-rigid-sizes"]', "", NAMED_SIZE, 1),
    ],
)
def test_codes(table, options, text, status, tmp_path):
    files = configured(table) | {"a.py": text}
    assert typedtensor(tmp_path, "check", *options.split(), files=files).status == status


@pytest.mark.parametrize(
    ("table", "problem"),
    [
        ("exclud = []", "unknown key 'exclud'; did you mean 'exclude'?"),
        ("strict = true", "the choices are exclude, search_path"),
        ('exclude = "old"', "exclude must be a list of strings"),
        ("exclude = ['^old/.*\\.py$']", "exclude takes globs"),
        ('disable_error_code = ["tensor-shapes"]', "did you mean 'tensor-shape'?"),
        ('search_path = ["absent"]', "absent, which is not a folder"),
        ("exclude = [", "cannot read"),
    ],
)
def test_a_mistake_in_the_settings(table, problem, tmp_path):
    finished = typedtensor(tmp_path, "check", files=configured(table) | {"a.py": RIGHT})
    assert finished[:2] == (2, "") and problem in finished.err and "pyproject.toml" in finished.err


def test_default_exclusions(tmp_path):
    skipped = [".hidden/a.py", "env/a.py", "build/a.py", "x/site-packages/a.py", "a.txt"]
    kept = ["a.py", "pkg/build/a.py", "pkg/env/a.py"]
    files = dict.fromkeys(skipped + kept, WRONG) | {
        "env/pyvenv.cfg": "",
        "pkg/build/__init__.py": "",
    }
    (tmp_path / "loop").symlink_to(tmp_path)
    assert typedtensor(tmp_path, "check", files=files).errors == [f"{name}:2" for name in kept]
    assert typedtensor(tmp_path, "check", "build", "a.txt").errors == ["a.txt:2", "build/a.py:2"]


def test_exclude(tmp_path):
    skipped = ["old/a.py", "x/old/y/a.py", "x/gen_1.py", "top/a.py", "x/y/z/b.py", "x/b.py"]
    kept = ["older/a.py", "x/top/a.py", "y/b.py"]
    files = configured('exclude = ["old/", "gen_*.py", "./top", "x/**/b.py"]')
    files |= dict.fromkeys(skipped + kept, WRONG)
    assert typedtensor(tmp_path, "check", files=files).errors == [f"{name}:2" for name in kept]
    assert typedtensor(tmp_path / "x", "check", "gen_1.py", "old").status == 0


def test_each_project_has_its_own_settings_and_imports(tmp_path):
    use = "import torch\nfrom sizes import n\ntorch.zeros(3) + torch.zeros(n)\n"
    files = {
        "one/pyproject.toml": '[tool.typedtensor]\nsearch_path = ["lib"]',
        "one/lib/sizes.py": "n = 4",
        "one/scripts/use.py": use,
        "two/pyproject.toml": "",
        "two/src/sizes.py": "n = 5",
        "two/scripts/use.py": use,
        "three/pyproject.toml": '[tool.typedtensor]\ndisable_error_code = ["tensor"]',
        "three/use.py": WRONG,
    }
    expected = ["one/scripts/use.py:3", "two/scripts/use.py:3"]
    assert typedtensor(tmp_path, "check", files=files).errors == expected
    named = [name for name in files if name.endswith("use.py")]
    assert typedtensor(tmp_path, "check", *named).errors == expected


@pytest.mark.parametrize(
    "content",
    [
        codecs.BOM_UTF8 + f"# é\n{WRONG}".encode(),
        f"# coding: latin-1\n{WRONG}'é'".encode("latin-1"),
        f"#\n{WRONG}".replace("\n", "\r\n"),
        f"#\n{WRONG}".replace("\n", "\r"),
        f"# \f\u2028\n{WRONG}",
    ],
)
def test_source_is_read_as_python_reads_it(content, tmp_path):
    finished = typedtensor(tmp_path, "check", "--output-format=full", files={"a.py": content})
    assert finished.errors == ["a.py:3"] and f"3 | {SUM}\n" in finished.out


@pytest.mark.parametrize(
    ("content", "problem"),
    [
        ("\ndef (", "bad.py:2: error: cannot parse this as Python 3."),
        ("x = 'é'".encode("latin-1"), "cannot decode the file"),
        ("x = 1".encode("utf-16"), "cannot decode the file"),
        ("# coding: nope", "cannot decode the file"),
        ("x = 1\0", "null bytes"),
        ("x = " + "(" * 5000, "too many nested parentheses"),
    ],
)
def test_a_file_that_cannot_be_parsed(content, problem, tmp_path):
    finished = typedtensor(tmp_path, "check", files={"bad.py": content, "other.py": WRONG})
    assert finished.status == 2 and problem in finished.out and finished.errors[1] == "other.py:2"


def test_missing_paths(tmp_path):
    (tmp_path / "empty").mkdir()
    finished = typedtensor(tmp_path, "check", "absent.py", "empty", "a.py", files={"a.py": RIGHT})
    assert finished.status == 2 and "1 source file, but some code was not checked" in finished.out
    assert "absent.py: no such file" in finished.err and "empty: no Python files" in finished.err


def test_a_limit(tmp_path, monkeypatch):
    monkeypatch.setattr(roots, "PROGRAM_BUDGET", 20)
    files = {"long.py": "import torch\n" + "x = torch.zeros(3)\n" * 5000, "other.py": WRONG}
    finished = typedtensor(tmp_path, "check", files=files)
    assert finished.status == 2 and finished.errors == ["other.py:2"]
    assert "too many steps  [tensor-limit]" in finished.out
    assert (
        typedtensor(tmp_path, "check", "long.py", "--disable-error-code=tensor-limit").status == 0
    )


def test_a_fault_of_the_checker_stops_only_its_file(tmp_path, monkeypatch):
    everything = roots.ModuleCheck.everything
    monkeypatch.setattr(
        roots.ModuleCheck, "everything", lambda c: everything(c) if c.module.name == "b" else 1 / 0
    )
    finished = typedtensor(tmp_path, "check", files={"a.py": RIGHT, "b.py": WRONG})
    assert finished.status == 2 and finished.errors == ["b.py:2"]
    assert finished.out.startswith("a.py:1: note: this file was not checked")


def test_reveal_type(tmp_path):
    text = NAMED_SIZE.replace("return x @ tt.zeros(784, 10)", "reveal_type(x.mT)")
    text += "    reveal_type(2 * len(x))\ndef g(y):\n    reveal_type(y)\n"
    finished = typedtensor(tmp_path, "check", files={"a.py": text})
    array, size, unknown, _ = finished.out.splitlines()
    assert array == 'a.py:3: note: Revealed type is Float[Tensor, "d b"]'
    assert size == 'a.py:4: note: Revealed type is "int" = 2*b'
    assert "'y' has no hint" in unknown and finished.status == 0


@pytest.mark.parametrize(
    "option", ["--strict", "--config-file=x", "-p", "--disable-error-code=misc"]
)
def test_an_option_of_mypy(option, tmp_path):
    finished = typedtensor(tmp_path, "check", option, "a.py", files={"a.py": RIGHT})
    assert finished[:2] == (2, "") and "`typedtensor mypy`" in finished.err


@pytest.mark.parametrize(
    ("command", "extra"), [("mypy", "mypy"), ("server", "server"), ("annotate .", "annotate")]
)
def test_a_missing_extra(command, extra, tmp_path):
    (tmp_path / "a.py").write_text(RIGHT)
    program = (
        "import sys; sys.modules |= dict.fromkeys(['mypy', 'pygls', 'lsprotocol', 'libcst'])\n"
        "from typedtensor.__main__ import main; sys.exit(main())"
    )
    arguments = [sys.executable, "-c", program, *command.split()]
    finished = subprocess.run(arguments, cwd=tmp_path, input="", capture_output=True, text=True)
    (line,) = finished.stderr.splitlines()
    assert finished.returncode == 2 and f'pip install ".[{extra}]"' in line


def test_version(tmp_path):
    assert typedtensor(tmp_path, "--version") == (0, f"typedtensor {tt.__version__}\n", "")


def test_the_pre_commit_hook(tmp_path):
    (hook,) = yaml.safe_load((ROOT / ".pre-commit-hooks.yaml").read_text())
    assert not hook["pass_filenames"]
    assert typedtensor(tmp_path, *hook["entry"].split()[1:], files={"a.py": WRONG}).status == 1
