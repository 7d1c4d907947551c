"""Code that is too much for the interpreter gets a note, and the rest is still checked."""

import pytest
from static_checks import PRELUDE, check


def nested(count, step):
    lines = ["z0: Any = x", *(f"z{i + 1}: Any = {step.format(f'z{i}')}" for i in range(count))]
    return [*lines, f"tt.tensor(z{count})"]


TOO_MUCH = {
    # Python 3.12 cannot parse an expression that is much deeper.
    "long_choice": (["x" + " if x.any() else x" * 2000], "it is nested too deeply"),
    "long_body": (["y = x"] * 10_000, "it takes too many steps"),
}
# Values that would take for ever to walk through.
LARGE = {"deep": nested(5000, "({0},)"), "doubling": nested(60, "[{0}, {0}]")}


@pytest.fixture(scope="module")
def verdicts(tmp_path_factory):
    after, modules = "def wrong() -> None:\n    tt.zeros(2) + tt.zeros(3)\n", {}
    for name, lines in (LARGE | {name: case[0] for name, case in TOO_MUCH.items()}).items():
        body = "".join(f"    {line}\n" for line in lines)
        modules[name] = f"{PRELUDE}def large(x: Tensor) -> None:\n{body}{after}"
    return check(tmp_path_factory.mktemp("limits"), modules)


@pytest.mark.parametrize("name", TOO_MUCH)
def test_a_limit_is_named(name, verdicts):
    note, error, *_ = verdicts[name]
    assert (note.severity, note.line) == ("note", PRELUDE.count("\n") + 1)
    assert TOO_MUCH[name][1] in note.text
    assert error.code == "tensor-shape"


@pytest.mark.parametrize("name", LARGE)
def test_large_values_stop_nothing(name, verdicts):
    assert [message.code for message in verdicts[name]] == ["tensor-shape"]
