"""The language server, through a real client."""

import random
import shutil

import pytest
from lsprotocol import types

from editor import started

MODEL = """\
import torch
from torch import nn


class Net(nn.Module):
    def __init__(self, width):
        super().__init__()
        self.fc = nn.Linear(width, 10)

    def forward(self, x):
        flat = x.flatten(1)
        logits = self.fc(flat)
        return logits
"""
TRAIN = """\
import torch
from model import Net

net = Net(12)
images = torch.zeros(8, 3, 4)
scores = net(images)
"""


@pytest.fixture(scope="module")
def running(tmp_path_factory):
    with started(tmp_path_factory.mktemp("workspace")) as editor:
        yield editor


@pytest.fixture
def editor(running):
    yield running
    for name in list(running.texts):
        running.close(name)
    # Closing makes the server read the settings again, which must not find the folder half gone.
    running.write("empty.py", "")
    running.diagnostics("empty.py")
    shutil.rmtree(running.root / "other", ignore_errors=True)
    for path in running.root.iterdir():
        path.unlink()
    running.write("empty.py", "")
    assert running.diagnostics("empty.py") == []
    assert not any(running.published.values())
    assert running.messages == []


def test_errors_come_and_go_as_one_types(editor):
    editor.type("a.py", "import torch\nx = torch.zeros(3) + torch.zeros(4)\n")
    [error] = editor.diagnostics("a.py")
    assert (error.code, error.source, error.severity) == ("tensor-shape", "typedtensor", 1)
    assert error.range == types.Range(types.Position(1, 4), types.Position(1, 35))
    editor.type("a.py", "import torch\nx = torch.zeros(3) + torch.zeros(3)\n")
    assert editor.diagnostics("a.py") == []


def test_a_model_gets_hints_and_errors_from_a_file_that_is_not_open(editor):
    editor.write("model.py", MODEL)
    editor.write("train.py", TRAIN)
    editor.type("model.py", MODEL)
    assert editor.hints("model.py") == {
        (9, 23): ": Float32[8 3 4]",
        (10, 12): ": Float32[8 12]",
        (11, 14): ": Float32[8 10]",
    }
    editor.write("train.py", TRAIN.replace("3, 4", "3, 5"))
    [error] = editor.diagnostics("model.py")
    related = {
        (note.location.uri.rpartition("/")[2], note.location.range.start.line + 1): note.message
        for note in error.related_information
    }
    assert error.range.start.line == 11
    assert related["train.py", 6] == "Net.forward() is called here"
    assert related["model.py", 11] == "size 15 comes from here"


def test_an_unsaved_edit_reaches_the_files_that_depend_on_it(editor):
    editor.write("model.py", MODEL)
    editor.type("train.py", TRAIN + "scores + torch.zeros(10)\n")
    editor.type("model.py", MODEL)
    assert editor.error_lines("train.py") == []
    editor.type("model.py", MODEL.replace("10", "11"))
    assert editor.error_lines("train.py") == [7]
    assert editor.hints("train.py")[5, 6] == ": Float32[8 11]"
    editor.close("model.py")
    assert editor.error_lines("train.py") == []


def test_an_error_in_a_closed_file_shows_at_the_call_too(editor):
    editor.type("train.py", TRAIN.replace("12", "13"))
    assert editor.error_lines("train.py") == []
    editor.write("model.py", MODEL)
    [error] = editor.diagnostics("train.py")
    assert error.range.start.line == 5 and error.message.startswith("in model.py:12: ")
    assert editor.error_lines("model.py") == [12]


def test_hints_are_symbolic_in_a_function_with_hints(editor):
    editor.type(
        "a.py",
        "import typedtensor as tt\n"
        'def f(x: tt.Float[tt.Tensor, "b t d"]):\n'
        "    b, t, d = x.shape\n"
        "    rows, mask = x.reshape(b * t, d), x > 0\n"
        "f(tt.zeros(2, 3, 4))\n",
    )
    assert editor.hints("a.py") == {(3, 8): ": Float[b*t d]", (3, 14): ": Bool[b t d]"}


def test_hints_show_each_call_and_numpy_too(editor):
    editor.type(
        "a.py",
        "import numpy as np\ndef f(x):\n    y = x.T\nf(np.zeros((2, 3)))\nf(np.zeros((4, 5)))\n",
    )
    assert editor.hints("a.py")[2, 5] == ": Float64[3 2] | Float64[5 4]"


def test_a_call_with_an_unknown_argument_adds_no_hint(editor):
    function = "def f(x):\n    a, b = x.shape\n    y = x.t()\n"
    editor.type("a.py", f"import disk, torch\n{function}f(torch.ones(2, 3)), f(disk.read())")
    assert editor.hints("a.py")[3, 5] == ": Float32[3 2]"


def test_hover_gives_all_five_properties(editor):
    editor.type(
        "a.py", "import torch\nx = torch.zeros(2, 3, requires_grad=True)\n(x.t() @ x).sum()"
    )
    for place, shape in (("t() @", "3 2"), ("@", "3 3"), ("x).sum", "2 3"), ("sum", "")):
        assert editor.hover("a.py", place).splitlines()[-5:] == [
            "- gradient: `WithGradient`",
            "- layout: `Dense`",
            "- device: `CPU`",
            "- dtype: `float32`",
            f'- shape: `"{shape}"`',
        ]
    assert editor.hover("a.py", "import") is None
    assert editor.hover("a.py", "True") is None


@pytest.mark.parametrize(
    ("body", "reason", "advice", "target"),
    [
        ("def f(x):\n    y = x.relu()", "'x' has no hint", "`x: Float[Tensor, ", "(x"),
        (
            "def f():\n    z = disk.read()\n    y = z.relu()",
            "disk.read",
            "`z: Float[Tensor, ",
            " z",
        ),
    ],
)
def test_hover_says_why_a_shape_is_unchecked_and_its_advice_works(
    editor, body, reason, advice, target
):
    text = f"import disk\nfrom typedtensor import Float, Tensor\n{body}\n"
    editor.type("a.py", text)
    said = editor.hover("a.py", f"{target[1]}.relu")
    assert reason in said and advice in said
    hint = said.split("`")[-2].removesuffix(" = ...")
    editor.type("a.py", text.replace(target, target[0] + hint, 1))
    assert '- shape: `"batch features"`' in editor.hover("a.py", "y =")


@pytest.mark.parametrize(
    ("imports", "code", "fixed"),
    [
        ("import typedtensor as tt", "a + b * 2", "a.to(tt.float64) + b * 2"),
        ("import typedtensor as tt", "'é😀', b @ -a", "'é😀', b @ (-a).to(tt.float64)"),
        ("import typedtensor as tt", "tt.cat([a, b])", "tt.cat([a.to(tt.float64), b])"),
        (
            "import typedtensor as tt",
            "tt.nn.Linear(3, 2)(b)",
            "tt.nn.Linear(3, 2)(b.to(tt.float32))",
        ),
        ("import typedtensor as tt", "a.cuda() + a", 'a.cuda() + a.to("cuda")'),
        ("import torch as tt", "a @ b", "a.to(tt.float64) @ b"),
    ],
)
def test_the_advised_cast_is_written(editor, imports, code, fixed):
    start = f"{imports}\na = tt.zeros(3)\nb = a.double()\n"
    editor.type("a.py", f"{start}{code}\n")
    assert editor.error_lines("a.py") == [4]
    written = editor.apply("a.py", editor.actions("a.py", code)[0])
    assert written.replace("cuda:0", "cuda") == f"{start}{fixed}\n"
    assert editor.error_lines("a.py") == []


def test_a_cast_brings_its_import(editor):
    editor.type("a.py", "from typedtensor import zeros\nzeros(3) + zeros(3).double()\n")
    [action] = editor.actions("a.py", "+")
    assert editor.apply("a.py", action).splitlines()[1:] == [
        "import typedtensor",
        "zeros(3).to(typedtensor.float64) + zeros(3).double()",
    ]


def test_hints_are_written_into_one_signature(editor):
    model = (MODEL + "\n\ndef double(x):\n    return 2 * x\n").replace("\n", "\r\n")
    editor.type("train.py", TRAIN + "from model import double\ndouble(images)\n")
    editor.type("model.py", model)
    assert editor.actions("model.py", "super") == []
    [action] = editor.actions("model.py", "2 * x")
    hint = 'Float[torch.Tensor, "batch dim1 dim2"]'
    assert editor.apply("model.py", action) == model.replace(
        "double(x)", f"double(x: {hint}) -> {hint}"
    ).replace("import nn\r\n", "import nn\r\nfrom jaxtyping import Float\r\n")
    assert editor.diagnostics("model.py") == editor.actions("model.py", "2 * x") == []


def test_half_typed_code_keeps_the_last_good_hints_and_errors(editor):
    lines = ["import torch", "x = torch.zeros(2, 3)", "y = x.t()", "x + y", ""]
    editor.type("a.py", "\n".join(lines))
    assert editor.hints("a.py") == {(1, 1): ": Float32[2 3]", (2, 1): ": Float32[3 2]"}
    editor.type("a.py", "\n".join([*lines[:2], "def (", "", "y = x.t().view(", *lines[3:]]))
    assert editor.hints("a.py")[1, 1] == ": Float32[2 3]"
    assert editor.error_lines("a.py") == [6]
    assert '"2 3"' in editor.hover("a.py", "x + y")
    editor.type("a.py", "\n".join([*lines[:2], "y = x.t().view(", *lines[3:]]))
    assert editor.hints("a.py") == {(1, 1): ": Float32[2 3]", (2, 1): ": Float32[3 2]"}


def test_columns_count_utf_16(editor):
    editor.type("a.py", "\ufeffimport torch\n'\f\u2028'\n'😀'; é = torch.zeros(3); é.view(4)\r\n")
    assert editor.hints("a.py") == {(2, 7): ": Float32[3]"}
    [error] = editor.diagnostics("a.py")
    assert (error.range.start.character, error.range.end.character) == (26, 35)
    assert '"3"' in editor.hover("a.py", "é.view")


def test_a_client_may_count_utf_8_and_resolve_edits_later(tmp_path):
    resolving = types.CodeActionClientCapabilities(
        resolve_support=types.ClientCodeActionResolveOptions(["edit"])
    )
    able = types.ClientCapabilities(
        general=types.GeneralClientCapabilities(position_encodings=["utf-8"]),
        text_document=types.TextDocumentClientCapabilities(code_action=resolving),
    )
    with started(tmp_path, able) as editor:
        editor.type("a.py", "import torch\ndef f(x):\n    return x\n'😀'; é = f(torch.zeros(3))\n")
        assert editor.hints("a.py")[3, 10] == ": Float32[3]"
        [action] = editor.actions("a.py", "def")
        assert action.edit is None
        assert "x: Float[" in editor.apply("a.py", editor.request("codeAction/resolve", action))


def test_settings_and_ignores_are_honoured(editor):
    wrong = "import torch\ntorch.zeros(3).view(4)"
    editor.type("a.py", f"{wrong}  # type: ignore[tensor-shape]\n")
    assert editor.error_lines("a.py") == []
    editor.type("a.py", wrong)
    assert editor.error_lines("a.py") == [2]
    for setting in ('disable_error_code = ["tensor"]', 'exclude = ["a.py"]'):
        editor.write("pyproject.toml", f"[tool.typedtensor]\n{setting}\n")
        assert editor.error_lines("a.py") == []
    editor.write("pyproject.toml", "[tool.typedtensor]\nexclud = []\n")
    editor.diagnostics("a.py")
    assert "did you mean 'exclude'" in editor.messages.pop()
    (editor.root / "other").mkdir()
    editor.write("other/model.py", MODEL)
    editor.write("pyproject.toml", '[tool.typedtensor]\nsearch_path = ["other"]\n')
    editor.type("a.py", TRAIN)
    assert editor.hints("a.py")[5, 6] == ": Float32[8 10]"


def test_a_document_that_is_no_file_leaves_the_file_alone(editor):
    editor.write("model.py", MODEL)
    editor.type("train.py", TRAIN)
    editor.type(f"git:{editor.root}/model.py", MODEL.replace("width, 10", "5, 10"))
    editor.type("untitled:Untitled-1", "import torch\ntorch.zeros(3).view(4)")
    assert editor.error_lines("untitled:Untitled-1") == [2]
    assert editor.error_lines("train.py") == []


def test_no_text_or_position_stops_the_server(editor):
    rng, text = random.Random(0), MODEL + TRAIN.replace("from model import Net", "")
    pieces = ["", "\n", "\r", "(", '"', "\0", "\ud800", "😀", "é", "\f", "\t", "x", "(" * 300, "#"]
    editor.type("a.py", "def broken(")
    assert editor.hints("a.py") == {}
    for _ in range(150):
        start = rng.randrange(len(text))
        editor.type("a.py", text[:start] + rng.choice(pieces) + text[start + rng.randrange(30) :])
        if rng.random() < 0.5:
            editor.hints("a.py")
            editor.hover("a.py", (rng.randrange(25), rng.choice([0, 9, 17, 25, 10**6])))
    editor.type("a.py", text.replace("12", "13"))
    assert editor.error_lines("a.py") == [12]
    assert editor.hover("never_opened.py", (0, 0)) is None
