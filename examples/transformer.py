"""Trains a small transformer from scratch to predict the next byte of a text."""

import argparse
from dataclasses import dataclass
from pathlib import Path
from pydoc_data.topics import topics

from tqdm import tqdm

import typedtensor as tt
from typedtensor import Float, Int64, Tensor, nn
from typedtensor.nn import functional as F


@dataclass(frozen=True)
class Config:
    vocabulary: int = 256
    context: int = 64
    width: int = 128
    heads: int = 4
    layers: int = 2
    batch: int = 16
    dropout: float = 0.0
    rate: float = 3e-3


class Attention(nn.Module):
    def __init__(self, width: int, heads: int) -> None:
        super().__init__()
        assert width % heads == 0
        self.heads = heads
        self.project_in = nn.Linear(width, 3 * width)
        self.project_out = nn.Linear(width, width)

    @tt.checked
    def forward(self, x: Float[Tensor, "batch seq width"]) -> Float[Tensor, "batch seq width"]:
        batch, seq, width = x.shape
        projected = self.project_in(x).view(batch, seq, 3, self.heads, width // self.heads)
        queries, keys, values = projected.permute(2, 0, 3, 1, 4).unbind()
        mixed = F.scaled_dot_product_attention(queries, keys, values, is_causal=True)
        return self.project_out(mixed.transpose(1, 2).reshape(batch, seq, width))


class Block(nn.Module):
    def __init__(self, config: Config) -> None:
        super().__init__()
        width = config.width
        self.attention_norm = nn.LayerNorm(width)
        self.attention = Attention(width, config.heads)
        self.feed_forward = nn.Sequential(
            nn.LayerNorm(width), nn.Linear(width, 4 * width), nn.GELU(), nn.Linear(4 * width, width)
        )
        self.dropout = nn.Dropout(config.dropout)

    @tt.checked
    def forward(self, x: Float[Tensor, "batch seq width"]) -> Float[Tensor, "batch seq width"]:
        x = x + self.dropout(self.attention(self.attention_norm(x)))
        return x + self.dropout(self.feed_forward(x))


class Transformer(nn.Module):
    def __init__(self, config: Config) -> None:
        super().__init__()
        self.config = config
        self.tokens = nn.Embedding(config.vocabulary, config.width)
        self.positions = nn.Embedding(config.context, config.width)
        self.blocks = nn.ModuleList([Block(config) for _ in range(config.layers)])
        self.norm = nn.LayerNorm(config.width)
        self.head = nn.Linear(config.width, config.vocabulary)

    @tt.checked
    def forward(
        self, tokens: Int64[Tensor, "batch seq"]
    ) -> Float[Tensor, "batch seq {self.config.vocabulary}"]:
        x = self.tokens(tokens) + self.positions(tt.arange(tokens.size(1), device=tokens.device))
        for block in self.blocks:
            x = block(x)
        return self.head(self.norm(x))


@tt.checked
def random_windows(
    text: Int64[Tensor, "length"], batch: int, span: int
) -> Int64[Tensor, "{batch} {span}"]:
    starts = tt.randint(len(text) - span + 1, (batch, 1), device=text.device)
    return text[starts + tt.arange(span, device=text.device)]


class Training:
    """A model, and all else that a run needs in order to resume exactly."""

    def __init__(self, config: Config, steps: int, device: str = "cpu") -> None:
        self.model = Transformer(config).to(device)
        self.optimizer = tt.optim.AdamW(self.model.parameters(), config.rate)
        self.schedule = tt.optim.lr_scheduler.OneCycleLR(self.optimizer, config.rate, steps)

    @tt.checked
    def step(self, windows: Int64[Tensor, "batch span"]) -> float:
        logits = self.model(windows[:, :-1])
        loss = F.cross_entropy(logits.flatten(0, 1), windows[:, 1:].flatten())
        self.optimizer.zero_grad()
        loss.backward()
        nn.utils.clip_grad_norm_(self.model.parameters(), 1.0)
        self.optimizer.step()
        self.schedule.step()
        return float(loss)

    def save(self, path: Path) -> None:
        checkpoint = {
            "model": self.model.state_dict(),
            "optimizer": self.optimizer.state_dict(),
            "schedule": self.schedule.state_dict(),
            "random": tt.get_rng_state(),
        }
        tt.save(checkpoint, path)

    def resume(self, path: Path) -> None:
        checkpoint = tt.load(path)
        self.model.load_state_dict(checkpoint["model"])
        self.optimizer.load_state_dict(checkpoint["optimizer"])
        self.schedule.load_state_dict(checkpoint["schedule"])
        tt.set_rng_state(checkpoint["random"])


@tt.no_grad()
@tt.checked
def continued(
    model: Transformer, tokens: Int64[Tensor, "batch seq"], count: int
) -> Int64[Tensor, "batch _"]:
    for _ in range(count):
        logits = model(tokens[:, -model.config.context :])[:, -1]
        tokens = tt.cat([tokens, (logits / 0.7).softmax(-1).multinomial(1)], 1)
    return tokens


def python_manual() -> bytes:
    """The part of it that comes with Python, for `help()`."""
    return "\n".join(topics.values()).encode()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("text", nargs="?", type=Path, help="by default, part of Python's manual")
    parser.add_argument("--steps", type=int, default=1000)
    parser.add_argument("--checkpoint", type=Path, help="saved every 100 steps, and resumed from")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--device", default="cpu")
    options = parser.parse_args()
    tt.manual_seed(options.seed)

    config = Config()
    contents = options.text.read_bytes() if options.text else python_manual()
    if len(contents) <= config.context:
        parser.error(f"the text must have over {config.context} bytes")
    text = tt.tensor(memoryview(contents), dtype=tt.int64, device=options.device)
    training = Training(config, options.steps, options.device)
    if options.checkpoint and options.checkpoint.exists():
        training.resume(options.checkpoint)

    done, total = training.schedule.last_epoch, training.schedule.total_steps
    progress = tqdm(range(done + 1, total + 1), "Training", total, initial=done, unit="step")
    for step in progress:
        loss = training.step(random_windows(text, config.batch, config.context + 1))
        progress.set_postfix(loss=f"{loss:.3f}", refresh=False)
        if options.checkpoint and (step % 100 == 0 or step == total):
            training.save(options.checkpoint)
    sample = continued(training.model.eval(), text[None, :16], 300)
    print(bytes(sample[0].tolist()).decode(errors="replace"))


if __name__ == "__main__":
    main()
