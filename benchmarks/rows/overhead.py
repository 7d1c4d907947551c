"""Work so small that the call is all there is."""

import subprocess
import sys

from harness import Library, Work, row


@row("add, 8 elements", target=2)
def small_add(library: Library) -> Work:
    return "a + b", {"a": library.randn(8), "b": library.randn(8)}


def view(title: str, statement: str, in_numpy: str = "") -> None:
    @row(f"{title}, as a view", target=1)
    def prepare(library: Library) -> Work:
        spelling = in_numpy if in_numpy and library.name == "numpy" else statement
        return spelling, {"a": library.randn(4, 8), "b": library.randn(2, 3, 4, 5)}


view("transpose", "a.swapaxes(0, 1)")
view("`.T`", "a.T")
view("permute", "b.permute(0, 2, 1, 3)", in_numpy="b.transpose(0, 2, 1, 3)")
view("reshape", "b.reshape(6, -1)")


@row("small forward and backward", target=8, peers=("torch",))
def small_backward(library: Library) -> Work:
    x, w, b = library.randn(4, 8), library.randn(8, 8), library.randn(8)
    variables = {"x": x, "w": w.requires_grad_(), "b": b.requires_grad_()}
    return "y = (x @ w + b).tanh(); (y * y).sum().backward()", variables


@row("starting Python and importing", peers=("numpy",))
def importing(library: Library) -> Work:
    return lambda: subprocess.run([sys.executable, "-c", f"import {library.name}"], check=True)
