"""Loops that read or write one row at a time, with their gradient. Each step should cost a row."""

from typing import Any

from harness import Library, Work, row

ROWS, WIDTH = 1000, 512


def add(title: str, statement: str, target: float = 0.9) -> None:
    def prepare(library: Library) -> Work:
        m = library.module
        variables: dict[str, Any] = {
            "m": m,
            "x": library.randn(ROWS, WIDTH, requires_grad=True),
            "w": library.randn(WIDTH, requires_grad=True),
            "data": library.randn(ROWS, WIDTH),
            "indices": list(m.arange(ROWS).view(ROWS, 1)),
            "steps": range(ROWS),
        }
        return statement, variables

    row(title, target=target, peers=("torch",))(prepare)


add(
    "for row in x, and its gradient",
    "m.stack([row.sum() for row in x]).sum().backward()",
    target=1,
)
add(
    "x[i] in a loop, and its gradient",
    "m.stack([x[i].sum() for i in steps]).sum().backward()",
    target=2,
)
add(
    "out[i] = v in a loop, and its gradient",
    "out = data.clone()\nfor i in steps: out[i] = out[i - 1] + w\nout.sum().backward()",
    target=2,
)
add(
    "out[index] = v in a loop, and its gradient",
    "out = data.clone()\nfor index in indices: out[index] = w\nout.sum().backward()",
    target=2,
)
add(
    "gradient of saved rows after numpy()",
    "own = data.clone()\nloss = m.stack([row @ w for row in own]).sum()\n"
    "own[0].numpy()\nloss.backward()",
)
