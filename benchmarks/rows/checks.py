"""A checked call with three tensors and a result, beside `jaxtyped(typechecker=beartype)`."""

import importlib
from typing import Any

from harness import OURS, Library, Work, row

JAXTYPED = ("jaxtyped",)


def hints_and_decorator(library: Library, bare_beartype: bool) -> tuple[Any, Any]:
    from beartype import beartype

    if library.name == OURS:
        return library.module, beartype if bare_beartype else library.module.checked
    jaxtyping = importlib.import_module("jaxtyping")
    return jaxtyping, jaxtyping.jaxtyped(typechecker=beartype)


def call(library: Library, arrays: str, bare_beartype: bool = False) -> Work:
    hints, decorator = hints_and_decorator(library, bare_beartype)
    q, k, mask = (Library(arrays).randn(*shape) for shape in ((8, 16, 4), (8, 12, 4), (16, 12)))

    def attend(q: Any, k: Any, mask: Any) -> Any:
        return q

    shapes = {"q": "b n d", "k": "b m d", "mask": "n m", "return": "b n d"}
    attend.__annotations__ = {name: hints.Float[type(q), shape] for name, shape in shapes.items()}
    return "attend(q, k, mask)", {"attend": decorator(attend), "q": q, "k": k, "mask": mask}


@row("checked call, our tensors", target=150, peers=JAXTYPED)
def _(library: Library) -> Work:
    return call(library, OURS)


@row("checked call, PyTorch's tensors", target=20, peers=JAXTYPED)
def _(library: Library) -> Work:
    return call(library, "torch")


@row("checked call, NumPy's arrays", target=20, peers=JAXTYPED)
def _(library: Library) -> Work:
    return call(library, "numpy")


@row("bare beartype with our hints", target=5, peers=JAXTYPED)
def _(library: Library) -> Work:
    return call(library, OURS, bare_beartype=True)


@row("bare beartype with our hints, PyTorch's tensors", target=5, peers=JAXTYPED)
def _(library: Library) -> Work:
    return call(library, "torch", bare_beartype=True)


# The same items either way, so the ratio stays near 1 only while the cost is linear.
@row("checked list of 100,000 tensors", target=0.8, peers=("100 lists of 1,000",))
def _(library: Library) -> Work:
    tt = library.module
    calls, length = (1, 100_000) if library.name == OURS else (100, 1000)
    items = [tt.zeros(4)] * length

    def count(items: Any) -> int:
        return len(items)

    count.__annotations__ = {"items": list[tt.Float[tt.Tensor, "n"]]}  # type: ignore[name-defined]
    checked = tt.checked(count)
    return lambda: [checked(items) for _ in range(calls)]
