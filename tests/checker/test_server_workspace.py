"""What the server keeps from one edit to the next."""

import gc
from concurrent.futures import Future
from pathlib import Path

from lsprotocol import types
from pygls.workspace import Workspace as Documents

from typedtensor.checker.interpreter.roots import Interrupt
from typedtensor.checker.project import Project
from typedtensor.checker.source.modules import Module
from typedtensor.server.features import Protocol, Server
from typedtensor.server.workspace import Urgency, Workspace

MISTAKES = Path(__file__).parents[2] / "examples" / "mistakes.py"
MODEL = """\
import torch
class Net(torch.nn.Module):
    def __init__(self, width):
        super().__init__()
        self.fc = torch.nn.Linear(width, 10)
    def forward(self, x):
        b, t, d = x.shape
        return self.fc(x.view(b * t, d))
class Fields:
    x: "tt.Float[tt.Tensor, 'a (']"
def other(x):
    class Local:
        def f(self):
            torch.zeros(2).view(3)
late = lambda: torch.zeros(2).view(5)
Net(4)(torch.zeros(2, 3, 4))
import typedtensor as tt
"""


def settle(workspace):
    """Gives the names of the parts, in the order in which they were checked."""
    order = []
    while part := workspace.next_part():
        order.append((part.key[0], part.urgency))
        workspace.check(part, Interrupt())
    return order


def test_the_parts_together_give_the_verdict_of_the_whole(tmp_path):
    for text in MODEL, MISTAKES.read_text():
        (path := tmp_path / "a.py").write_text(text)
        workspace = Workspace([])
        workspace.edit(str(path), text)
        settle(workspace)
        whole = Project(raises=True).check(str(path)).diagnostics
        assert len(whole) >= 3 and workspace.diagnostics() == whole


def test_what_an_edit_affects_is_checked_first(tmp_path):
    workspace, path = Workspace([]), str(tmp_path / "a.py")
    text = MODEL.replace("view(3)", "view(2)").replace("view(5)", "view(2)").replace("a (", "a")
    workspace.edit(path, text)
    settle(workspace)
    workspace.edit(path, text.replace("b * t", "t * b"))
    order = settle(workspace)
    assert order[:2] == [("Net.forward", Urgency.EDITED), ("", Urgency.AFFECTED)]
    assert {name for name, _ in order[2:]} == {"Net.__init__", "Fields", "other"}


def test_a_program_shows_its_errors_early_unless_it_may_catch_them(tmp_path):
    workspace, path, early = Workspace([]), str(tmp_path / "a.py"), []
    start = "import torch\ndef f(n):\n    torch.zeros(2).view(n)\n"
    for code in "if 1:\n    f(3)\nf(2)", "try:\n    f(3)\nexcept RuntimeError:\n    pass":
        workspace.edit(path, start + code)
        top = workspace.parts[path]["", 0]
        workspace.check(top, Interrupt(), lambda: early.append(len(workspace.diagnostics())))
    assert early == [1]


def test_an_interrupted_check_leaves_no_trace(tmp_path):
    workspace, path = Workspace([]), str(tmp_path / "a.py")
    workspace.edit(path, MODEL.replace("Net(4)", "Net(5)"))
    for part in workspace.all_parts():
        (interrupt := Interrupt()).set()
        assert not workspace.check(part, interrupt)
    settle(workspace)
    assert [each.location.line for each in workspace.diagnostics()] == [8, 10, 14, 15]


def test_edits_leave_nothing_behind(tmp_path):
    workspace, path = Workspace([]), str(tmp_path / "a.py")

    def modules_after(edits):
        for i in edits:
            workspace.edit(path, MODEL.replace("(4)", f"({i})").replace("width", f"width{i}"))
            settle(workspace)
        gc.collect()
        return sum(type(o) is Module and o.path == path for o in gc.get_objects())

    assert modules_after(range(5)) == modules_after(range(5, 25)) <= 2


def test_notifications_leave_nothing_behind():
    server = Server("test", "1", protocol_cls=Protocol)
    server.protocol._workspace = Documents(None)
    item = types.TextDocumentItem("file:///a.py", "python", 0, "x = 1")
    opened = types.DidOpenTextDocumentNotification(types.DidOpenTextDocumentParams(item))

    def futures_after(count):
        for _ in range(count):
            server.protocol.handle_message(opened)
        gc.collect()
        return sum(type(o) is Future for o in gc.get_objects())

    assert futures_after(1) >= futures_after(20)
    assert server.workspace.get_text_document(item.uri).source == "x = 1"


def test_a_broken_link_beside_an_open_file(tmp_path):
    (tmp_path / "gone.py").symlink_to(tmp_path / "nowhere")
    workspace = Workspace([])
    workspace.edit(str(tmp_path / "a.py"), "import torch\ntorch.zeros(2).view(3)\n")
    workspace.rescan()
    settle(workspace)
    assert [each.location.line for each in workspace.diagnostics()] == [2]
