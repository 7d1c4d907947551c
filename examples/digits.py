"""Trains a two-layer network on the handwritten digits that come with scikit-learn."""

import argparse
from typing import Any

from sklearn.datasets import load_digits
from tqdm import trange

import typedtensor as tt
from typedtensor import Float, Int64, Tensor, nn
from typedtensor.nn import functional as F

BATCH_SIZE = 32


class Classifier(nn.Module):
    def __init__(self, hidden: int) -> None:
        super().__init__()
        self.features = nn.Linear(8 * 8, hidden)
        self.scores = nn.Linear(hidden, 10)

    @tt.checked
    def forward(self, images: Float[Tensor, "batch=b 8 8"]) -> Float[Tensor, "batch=b 10"]:
        return self.scores(self.features(images.flatten(1)).relu())


@tt.checked
def train(
    model: Classifier,
    images: Float[Tensor, "batch=n 8 8"],
    labels: Int64[Tensor, "batch=n"],
    epochs: int,
) -> None:
    optimizer = tt.optim.SGD(model.parameters(), lr=0.1, momentum=0.9)
    progress = trange(epochs, desc="Training", unit="epoch")
    for _ in progress:
        total = 0.0
        for batch in tt.randperm(len(images), device=images.device).split(BATCH_SIZE):
            loss = F.cross_entropy(model(images[batch]), labels[batch])
            optimizer.zero_grad()
            loss.backward()
            optimizer.step()
            total += loss.item() * len(batch)
        progress.set_postfix(loss=f"{total / len(images):.4f}", refresh=False)


@tt.checked
def accuracy(
    model: Classifier, images: Float[Tensor, "batch=n 8 8"], labels: Int64[Tensor, "batch=n"]
) -> float:
    with tt.no_grad():
        return float((model(images).argmax(1) == labels).float().mean())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--epochs", type=int, default=50)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--device", default="cpu")
    options = parser.parse_args()
    tt.manual_seed(options.seed)

    digits: Any = load_digits()
    device = options.device
    images = tt.tensor(
        digits.images / 16, names=("batch", "row", "column"), dtype=tt.float32, device=device
    )
    labels = tt.tensor(digits.target, names=("batch",), dtype=tt.int64, device=device)
    order = tt.randperm(len(images), device=device)
    held_out, training = order[: len(order) // 5], order[len(order) // 5 :]

    model = Classifier(hidden=128).to(device)
    train(model, images[training], labels[training], options.epochs)
    share = accuracy(model, images[held_out], labels[held_out])
    print(f"Accuracy on {len(held_out)} held-out digits: {share:.1%}")


if __name__ == "__main__":
    main()
