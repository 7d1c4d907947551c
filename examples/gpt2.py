"""Continues a text with a pretrained GPT-2, which is downloaded on first use."""

import argparse
import json
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from huggingface_hub import hf_hub_download
from tokenizers import Tokenizer

import typedtensor as tt
from typedtensor import Bool, Float, Int64, Tensor, nn
from typedtensor.nn import functional as F

REPOSITORY = "distilbert/distilgpt2"


@dataclass(frozen=True)
class Config:
    vocabulary: int
    positions: int
    width: int
    heads: int
    layers: int
    end_token: int


@dataclass(frozen=True)
class Cache:
    """One layer's keys and values, with room for all the positions to come."""

    keys: Float[Tensor, "batch heads room head"]
    values: Float[Tensor, "batch heads room head"]


class Attention(nn.Module):
    def __init__(self, width: int, heads: int) -> None:
        super().__init__()
        self.heads = heads
        self.c_attn = nn.Linear(width, 3 * width)
        self.c_proj = nn.Linear(width, width)

    @tt.checked
    def forward(
        self, x: Float[Tensor, "batch new width"], visible: Bool[Tensor, "new seen"], cache: Cache
    ) -> Float[Tensor, "batch new width"]:
        batch, new, width = x.shape
        seen = visible.size(1)
        projected = self.c_attn(x).view(batch, new, 3, self.heads, width // self.heads)
        queries, keys, values = projected.permute(2, 0, 3, 1, 4).unbind()
        cache.keys[:, :, seen - new : seen] = keys
        cache.values[:, :, seen - new : seen] = values
        mixed = F.scaled_dot_product_attention(
            queries, cache.keys[:, :, :seen], cache.values[:, :, :seen], visible
        )
        return self.c_proj(mixed.transpose(1, 2).reshape(batch, new, width))


class FeedForward(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.c_fc = nn.Linear(width, 4 * width)
        self.c_proj = nn.Linear(4 * width, width)

    @tt.checked
    def forward(self, x: Float[Tensor, "batch new width"]) -> Float[Tensor, "batch new width"]:
        return self.c_proj(F.gelu(self.c_fc(x), approximate="tanh"))


class Block(nn.Module):
    def __init__(self, width: int, heads: int) -> None:
        super().__init__()
        self.ln_1 = nn.LayerNorm(width)
        self.attn = Attention(width, heads)
        self.ln_2 = nn.LayerNorm(width)
        self.mlp = FeedForward(width)

    @tt.checked
    def forward(
        self, x: Float[Tensor, "batch new width"], visible: Bool[Tensor, "new seen"], cache: Cache
    ) -> Float[Tensor, "batch new width"]:
        x = x + self.attn(self.ln_1(x), visible, cache)
        return x + self.mlp(self.ln_2(x))


class GPT2(nn.Module):
    """Its members are named as in the published weights."""

    def __init__(self, config: Config) -> None:
        super().__init__()
        self.config = config
        self.wte = nn.Embedding(config.vocabulary, config.width)
        self.wpe = nn.Embedding(config.positions, config.width)
        self.h = nn.ModuleList([Block(config.width, config.heads) for _ in range(config.layers)])
        self.ln_f = nn.LayerNorm(config.width)

    def new_caches(self, batch: int, room: int) -> list[Cache]:
        heads, like = self.config.heads, self.wte.weight
        shape = (batch, heads, room, self.config.width // heads)
        return [Cache(like.new_empty(shape), like.new_empty(shape)) for _ in self.h]

    @tt.checked
    def forward(
        self, tokens: Int64[Tensor, "batch new"], caches: list[Cache], start: int
    ) -> Float[Tensor, "batch new {self.config.width}"]:
        """The features of `tokens`, which follow the `start` tokens that the caches hold."""
        positions = tt.arange(start + tokens.size(1), device=tokens.device)
        own = positions[start:]
        visible = positions[None, :] <= own[:, None]
        x = self.wte(tokens) + self.wpe(own)
        for block, cache in zip(self.h, caches, strict=True):
            x = block(x, visible, cache)
        return self.ln_f(x)

    @tt.checked
    def logits(
        self, features: Float[Tensor, "*batch {self.config.width}"]
    ) -> Float[Tensor, "*batch {self.config.vocabulary}"]:
        return F.linear(features, self.wte.weight)


def pretrained(repository: str = REPOSITORY, device: str = "cpu") -> GPT2:
    settings = json.loads(Path(hf_hub_download(repository, "config.json")).read_text())
    keys = ("vocab_size", "n_positions", "n_embd", "n_head", "n_layer", "eos_token_id")
    with tt.device("meta"):
        model = GPT2(Config(*(settings[key] for key in keys)))
    published = tt.load(hf_hub_download(repository, "model.safetensors"), device)
    # The file keeps each dense layer's weight as (in, out), and a causal mask that is not needed.
    state = {
        name.removeprefix("transformer."): tensor.t() if ".c_" in name else tensor
        for name, tensor in published.items()
        if not name.endswith(".attn.bias")
    }
    model.load_state_dict(state, assign=True)
    return model.eval()


@tt.checked
def choose(
    logits: Float[Tensor, "batch vocabulary"], temperature: float, top_k: int
) -> Int64[Tensor, "batch 1"]:
    if temperature == 0:
        return logits.argmax(-1, keepdim=True)
    best, tokens = logits.topk(min(top_k, logits.size(-1)))
    return tokens.gather(-1, (best / temperature).softmax(-1).multinomial(1))


@tt.no_grad()
def generate(
    model: GPT2, prompt: list[int], count: int, temperature: float = 0.0, top_k: int = 50
) -> Iterator[int]:
    """Up to `count` tokens. Each step runs the newest token alone, against the caches."""
    tokens = tt.tensor([prompt], device=model.wte.weight.device)
    caches, start = model.new_caches(1, len(prompt) + count), 0
    for _ in range(count):
        features = model(tokens, caches, start)
        start += tokens.size(1)
        tokens = choose(model.logits(features[:, -1]), temperature, top_k)
        if int(tokens) == model.config.end_token:
            return
        yield int(tokens)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("prompt", nargs="?", default="The best thing about static types is")
    parser.add_argument("--tokens", type=int, default=40, help="how many to add")
    parser.add_argument("--temperature", type=float, default=0.8, help="0 takes the likeliest")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--model", default=REPOSITORY, help="such as openai-community/gpt2")
    parser.add_argument("--device", default="cpu")
    options = parser.parse_args()
    if options.tokens < 0 or not options.temperature >= 0:
        parser.error("--tokens and --temperature must not be negative")
    tt.manual_seed(options.seed)

    tokenizer = Tokenizer.from_file(hf_hub_download(options.model, "tokenizer.json"))
    model = pretrained(options.model, options.device)
    prompt = tokenizer.encode(options.prompt).ids or [model.config.end_token]
    if len(prompt) + options.tokens > model.config.positions:
        parser.error(f"the prompt and --tokens come to over {model.config.positions} tokens")
    added = list(generate(model, prompt, options.tokens, options.temperature))
    print(tokenizer.decode(prompt + added))


if __name__ == "__main__":
    main()
