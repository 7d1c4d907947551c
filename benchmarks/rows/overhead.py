"""Work so small that the call is all there is."""

import subprocess
import sys

from harness import Library, Work, row


@row("add, 8 elements", target=2)
def small_add(library: Library) -> Work:
    return "a + b", {"a": library.randn(8), "b": library.randn(8)}


@row("transpose, as a view", target=1)
def view(library: Library) -> Work:
    return "a.swapaxes(0, 1)", {"a": library.randn(4, 8)}


@row("small forward and backward", target=8, peers=("torch",))
def small_backward(library: Library) -> Work:
    x, w, b = library.randn(4, 8), library.randn(8, 8), library.randn(8)
    variables = {"x": x, "w": w.requires_grad_(), "b": b.requires_grad_()}
    return "y = (x @ w + b).tanh(); (y * y).sum().backward()", variables


@row("starting Python and importing", target=0.67, peers=("numpy",))
def importing(library: Library) -> Work:
    return lambda: subprocess.run([sys.executable, "-c", f"import {library.name}"], check=True)
