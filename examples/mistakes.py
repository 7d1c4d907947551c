"""One mistake for each of a tensor's five properties.

typedtensor check examples/mistakes.py    # reports all five
python examples/mistakes.py               # and each raises when it runs
"""

from typing import Any

import typedtensor as tt
from typedtensor import Float, Sparse, Tensor


@tt.checked
def pool(x: Float[Tensor, "batch=b seq=n d"]) -> Float[Tensor, "batch=b d"]:
    return x.mean("seq")


@tt.checked
def count_nodes(edges: Float[Tensor[Any, Sparse], "n n"]) -> int:
    return len(edges)


def gradient() -> None:
    weight = tt.randn(64, requires_grad=True)
    loss = (weight.detach() ** 2).sum()
    loss.backward()  # the stray detach() cut the loss off from the weight


def layout() -> None:
    count_nodes(tt.zeros(5, 5))  # dense, where sparse is wanted


def device() -> None:
    weight = tt.zeros(64, 10, device="meta")
    print(tt.randn(8, 64) @ weight)  # the input was left on the CPU


def dtype() -> None:
    scores = tt.randn(8)
    print(scores * (scores > 0))  # nothing is promoted: the mask needs a cast


def shape() -> None:
    tokens = tt.randn(8, 8, 64, names=("seq", "batch", "feature"))
    pool(tokens)  # the sizes fit, but batch and seq are swapped


if __name__ == "__main__":
    for mistake in (gradient, layout, device, dtype, shape):
        try:
            mistake()
        except tt.TensorTypeError as error:
            print(f"{type(error).__name__}: {error}\n")
