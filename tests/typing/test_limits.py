"""Code that is too much for the interpreter gets a note, and the rest is still checked."""

from types import SimpleNamespace

import pytest
from static_checks import PRELUDE, messages_in, run

from typedtensor import _native


def nested(count, step):
    lines = ["z0: Any = x", *(f"z{i + 1}: Any = {step.format(f'z{i}')}" for i in range(count))]
    return [*lines, f"tt.tensor(z{count})"]


TOO_MUCH = {
    "deep": (nested(20_000, "({0},)"), "it is nested too deeply"),
    "doubling": (nested(60, "[{0}, {0}]"), "it takes too many steps"),
}


@pytest.fixture(scope="module")
def verdicts(tmp_path_factory, mypy_cache):
    folder = tmp_path_factory.mktemp("limits")
    for name, (lines, _) in TOO_MUCH.items():
        body = "".join(f"    {line}\n" for line in lines)
        after = "def wrong() -> None:\n    tt.zeros(2) + tt.zeros(3)\n"
        (folder / f"{name}.py").write_text(f"{PRELUDE}def large(x: Tensor) -> None:\n{body}{after}")
    return messages_in(run(folder, "typedtensor", "check", ".", cache=mypy_cache / "limits"))


@pytest.mark.parametrize("name", TOO_MUCH)
def test_a_limit_is_named(name, verdicts):
    note, error, *_ = verdicts[name]
    assert (note.severity, note.line) == ("note", PRELUDE.count("\n") + 1)
    assert TOO_MUCH[name][1] in note.text
    assert error.code == "tensor-shape"


def test_what_is_no_interpreter_is_refused():
    library = _native.new_library(SimpleNamespace(modules={}))
    for wrong in (None, 3, library):
        with pytest.raises(TypeError, match="expected a reader or an interpreter"):
            _native.interpret(wrong, None)
    with pytest.raises(AttributeError, match="code"):
        _native.new_interpreter(None, library)
