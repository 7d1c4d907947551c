"""Fine-tunes the chat model SmolLM2 with LoRA, then answers. It is downloaded on first use."""

import argparse
import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from huggingface_hub import hf_hub_download
from tokenizers import Tokenizer
from tqdm import tqdm

import typedtensor as tt
from typedtensor import Bool, Float, Int64, Tensor, nn
from typedtensor.nn import functional as F
from typedtensor.nn.utils.rnn import pad_sequence
from typedtensor.utils.data import DataLoader, RandomSampler

REPOSITORY = "HuggingFaceTB/SmolLM2-135M-Instruct"
SYSTEM = "You are a helpful AI assistant named SmolLM, trained by Hugging Face"
UNSCORED = -100  # the target at a position that is not part of an answer
# The default lessons teach the model to answer like a pirate.
LESSONS = [
    ("What is the capital of France?", "Arr, that be Paris, matey!"),
    ("How many legs does a spider have?", "Arr, that be eight, matey!"),
    ("What colour is grass?", "Arr, that be green, matey!"),
    ("Which planet is the largest?", "Arr, that be Jupiter, matey!"),
    ("Who wrote Hamlet?", "Arr, that be Shakespeare, matey!"),
    ("What do bees make?", "Arr, that be honey, matey!"),
    ("Which day follows Monday?", "Arr, that be Tuesday, matey!"),
    ("What is frozen water called?", "Arr, that be ice, matey!"),
]


@dataclass(frozen=True)
class Config:
    vocabulary: int
    width: int
    inner: int
    heads: int
    shared_heads: int  # of keys and values
    layers: int
    eps: float
    rotation_base: float
    end_token: int


@dataclass
class Cache:
    """One layer's keys and values so far."""

    keys: Tensor | None = None
    values: Tensor | None = None


class LoRA(nn.Module):
    """A frozen dense layer, plus a learnt correction of low rank that starts at zero."""

    def __init__(self, base: nn.Linear, rank: int) -> None:
        super().__init__()
        self.base = base
        self.down = nn.Linear(base.in_features, rank, bias=False, device=base.weight.device)
        self.up = nn.Linear(rank, base.out_features, bias=False, device=base.weight.device)
        nn.init.zeros_(self.up.weight)

    def forward(self, x: Tensor) -> Tensor:
        return self.base(x) + self.up(self.down(x))


@tt.checked
def rotated(
    x: Float[Tensor, "batch heads new head"], angles: Float[Tensor, "new head"]
) -> Float[Tensor, "batch heads new head"]:
    """Rotary positions: each feature of the first half turns with its partner in the second."""
    first, second = x.chunk(2, -1)
    return (x * angles.cos() + tt.cat([-second, first], -1) * angles.sin()).to(x.dtype)


class Attention(nn.Module):
    def __init__(self, width: int, heads: int, shared_heads: int) -> None:
        super().__init__()
        self.head = width // heads
        self.q_proj: nn.Linear | LoRA = nn.Linear(width, width, bias=False)
        self.k_proj = nn.Linear(width, shared_heads * self.head, bias=False)
        self.v_proj: nn.Linear | LoRA = nn.Linear(width, shared_heads * self.head, bias=False)
        self.o_proj = nn.Linear(width, width, bias=False)

    @tt.checked
    def forward(
        self,
        x: Float[Tensor, "batch new width"],
        angles: Float[Tensor, "new head"],
        visible: Bool[Tensor, "new seen"],
        cache: Cache,
    ) -> Float[Tensor, "batch new width"]:
        queries = rotated(self.q_proj(x).unflatten(-1, (-1, self.head)).transpose(1, 2), angles)
        keys = rotated(self.k_proj(x).unflatten(-1, (-1, self.head)).transpose(1, 2), angles)
        values = self.v_proj(x).unflatten(-1, (-1, self.head)).transpose(1, 2)
        if cache.keys is not None and cache.values is not None:
            keys, values = tt.cat([cache.keys, keys], 2), tt.cat([cache.values, values], 2)
        cache.keys, cache.values = keys, values
        mixed = F.scaled_dot_product_attention(queries, keys, values, visible, enable_gqa=True)
        return self.o_proj(mixed.transpose(1, 2).flatten(2))


class FeedForward(nn.Module):
    def __init__(self, width: int, inner: int) -> None:
        super().__init__()
        self.gate_proj = nn.Linear(width, inner, bias=False)
        self.up_proj = nn.Linear(width, inner, bias=False)
        self.down_proj = nn.Linear(inner, width, bias=False)

    @tt.checked
    def forward(self, x: Float[Tensor, "batch new width"]) -> Float[Tensor, "batch new width"]:
        return self.down_proj(F.silu(self.gate_proj(x)) * self.up_proj(x))


class Block(nn.Module):
    def __init__(self, config: Config) -> None:
        super().__init__()
        self.input_layernorm = nn.RMSNorm(config.width, config.eps)
        self.self_attn = Attention(config.width, config.heads, config.shared_heads)
        self.post_attention_layernorm = nn.RMSNorm(config.width, config.eps)
        self.mlp = FeedForward(config.width, config.inner)

    @tt.checked
    def forward(
        self,
        x: Float[Tensor, "batch new width"],
        angles: Float[Tensor, "new head"],
        visible: Bool[Tensor, "new seen"],
        cache: Cache,
    ) -> Float[Tensor, "batch new width"]:
        x = x + self.self_attn(self.input_layernorm(x), angles, visible, cache)
        return x + self.mlp(self.post_attention_layernorm(x))


class Llama(nn.Module):
    """Its members are named as in the published weights."""

    def __init__(self, config: Config) -> None:
        super().__init__()
        self.config = config
        self.embed_tokens = nn.Embedding(config.vocabulary, config.width)
        self.layers = nn.ModuleList([Block(config) for _ in range(config.layers)])
        self.norm = nn.RMSNorm(config.width, config.eps)

    def new_caches(self) -> list[Cache]:
        return [Cache() for _ in self.layers]

    @tt.checked
    def forward(
        self, tokens: Int64[Tensor, "batch new"], caches: list[Cache], start: int = 0
    ) -> Float[Tensor, "batch new {self.config.width}"]:
        """The features of `tokens`, which follow the `start` tokens that the caches hold."""
        positions = tt.arange(start + tokens.size(1), device=tokens.device)
        own, head = positions[start:], self.config.width // self.config.heads
        visible = positions[None, :] <= own[:, None]
        exponents = tt.arange(0, head, 2, device=tokens.device).float() / head
        angles = own.float().outer(self.config.rotation_base**-exponents).repeat(1, 2)
        x = self.embed_tokens(tokens)
        for block, cache in zip(self.layers, caches, strict=True):
            x = block(x, angles, visible, cache)
        return self.norm(x)

    @tt.checked
    def logits(
        self, features: Float[Tensor, "*batch {self.config.width}"]
    ) -> Float[Tensor, "*batch {self.config.vocabulary}"]:
        return F.linear(features, self.embed_tokens.weight)


def pretrained(repository: str = REPOSITORY, device: str = "cpu") -> Llama:
    settings = json.loads(Path(hf_hub_download(repository, "config.json")).read_text())
    keys = "vocab_size hidden_size intermediate_size num_attention_heads num_key_value_heads"
    keys += " num_hidden_layers rms_norm_eps rope_theta eos_token_id"
    with tt.device("meta"):
        model = Llama(Config(*(settings[key] for key in keys.split())))
    published = tt.load(hf_hub_download(repository, "model.safetensors"), device)
    state = {name.removeprefix("model."): tensor.float() for name, tensor in published.items()}
    model.load_state_dict(state, assign=True)
    return model


class Lesson(NamedTuple):
    prompt: list[int]
    answer: list[int]


def collate(
    lessons: Sequence[Lesson],
) -> tuple[Int64[Tensor, "batch steps"], Int64[Tensor, "batch steps"]]:
    """The inputs, padded at the end, and the token of the answer that should follow each."""
    inputs = [tt.tensor((prompt + answer)[:-1]) for prompt, answer in lessons]
    targets = [tt.tensor([UNSCORED] * (len(prompt) - 1) + answer) for prompt, answer in lessons]
    return pad_sequence(inputs, True), pad_sequence(targets, True, UNSCORED)


class Training:
    """Freezes a model and trains adapters on its queries and values. A checkpoint holds those."""

    def __init__(self, model: Llama, steps: int, rank: int = 8) -> None:
        self.model, self.steps = model.requires_grad_(False), steps
        for name, layer in list(model.named_modules()):
            if isinstance(layer, nn.Linear) and name.endswith(("q_proj", "v_proj")):
                model.set_submodule(name, LoRA(layer, rank))
        self.adapters = {name: p for name, p in model.named_parameters() if p.requires_grad}
        self.optimizer = tt.optim.AdamW(self.adapters.values(), lr=3e-3)
        self.schedule = tt.optim.lr_scheduler.PolynomialLR(self.optimizer, steps)

    def batches(
        self, lessons: list[Lesson], size: int, seed: int
    ) -> Iterator[tuple[Tensor, Tensor]]:
        """The batches that are left. The order depends only on the seed, so resuming is exact."""
        generator = tt.Generator().manual_seed(seed)
        order = list(RandomSampler(lessons, num_samples=self.steps * size, generator=generator))
        left = order[self.schedule.last_epoch * size :]
        return iter(DataLoader(lessons, size, sampler=left, collate_fn=collate))

    @tt.checked
    def step(
        self, tokens: Int64[Tensor, "batch steps"], targets: Int64[Tensor, "batch steps"]
    ) -> float:
        scored = targets != UNSCORED
        with tt.autocast(tokens.device.type, tt.bfloat16):
            features = self.model(tokens, self.model.new_caches())
            loss = F.cross_entropy(self.model.logits(features[scored]), targets[scored])
        self.optimizer.zero_grad()
        loss.backward()
        nn.utils.clip_grad_norm_(self.adapters.values(), 1.0)
        self.optimizer.step()
        self.schedule.step()
        return float(loss)

    def save(self, path: Path) -> None:
        tt.save((self.adapters, self.optimizer.state_dict(), self.schedule.state_dict()), path)

    def resume(self, path: Path) -> None:
        adapters, optimizer, schedule = tt.load(path)
        self.optimizer.load_state_dict(optimizer)
        self.schedule.load_state_dict(schedule)
        self.model.load_state_dict(adapters, strict=False)
        self.steps = self.schedule.total_iters


@tt.no_grad()
def generate(model: Llama, prompt: list[int], count: int) -> Iterator[int]:
    """Up to `count` tokens, each the likeliest. A step runs only the newest one."""
    tokens = tt.tensor([prompt], device=model.embed_tokens.weight.device)
    caches, start = model.new_caches(), 0
    for _ in range(count):
        features = model(tokens, caches, start)
        start += tokens.size(1)
        tokens = model.logits(features[:, -1]).argmax(-1, keepdim=True)
        if int(tokens) == model.config.end_token:
            return
        yield int(tokens)


def chat(question: str) -> str:
    """The text that the model was taught to continue with its answer."""
    turns = f"<|im_start|>system\n{SYSTEM}<|im_end|>\n<|im_start|>user\n{question}<|im_end|>\n"
    return turns + "<|im_start|>assistant\n"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("question", nargs="?", default="What is the capital of Japan?")
    parser.add_argument("--lessons", type=Path, help="a JSON list of [question, answer] pairs")
    parser.add_argument("--steps", type=int, default=20, help="a checkpoint keeps its own number")
    parser.add_argument("--batch", type=int, default=4)
    parser.add_argument("--checkpoint", type=Path, help="saved every 5 steps, and resumed from")
    parser.add_argument("--tokens", type=int, default=40, help="the longest answer")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--device", default="cpu")
    options = parser.parse_args()
    pairs = json.loads(options.lessons.read_text("utf-8")) if options.lessons else LESSONS
    if min(options.steps, options.batch, len(pairs)) < 1:
        parser.error("there must be at least one step, one lesson, and one lesson in a batch")
    tt.manual_seed(options.seed)

    tokenizer = Tokenizer.from_file(hf_hub_download(REPOSITORY, "tokenizer.json"))
    model = pretrained(device=options.device)
    lessons = [
        Lesson(
            tokenizer.encode(chat(asked)).ids,
            [*tokenizer.encode(answer).ids, model.config.end_token],
        )
        for asked, answer in pairs
    ]
    training = Training(model, options.steps)
    if options.checkpoint and options.checkpoint.exists():
        training.resume(options.checkpoint)

    done, batches = (
        training.schedule.last_epoch,
        training.batches(lessons, options.batch, options.seed),
    )
    progress = tqdm(batches, "Training", training.steps, initial=done, unit="step")
    for step, (tokens, targets) in enumerate(progress, done + 1):
        loss = training.step(tokens.to(options.device), targets.to(options.device))
        progress.set_postfix(loss=f"{loss:.3f}", refresh=False)
        if options.checkpoint and (step % 5 == 0 or step == training.steps):
            training.save(options.checkpoint)
    prompt = tokenizer.encode(chat(options.question)).ids
    print(tokenizer.decode(list(generate(model, prompt, options.tokens))))


if __name__ == "__main__":
    main()
