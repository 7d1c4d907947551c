"""The example models in plain PyTorch: the peers in the benchmarks, and oracles in the tests."""

import torch
from torch import Tensor
from torch.nn import functional as F

Weights = dict[str, Tensor]


def _affine(weights: Weights, name: str) -> tuple[Tensor, Tensor]:
    return weights[f"{name}.weight"], weights[f"{name}.bias"]


def _layer_norm(weights: Weights, name: str, x: Tensor) -> Tensor:
    return F.layer_norm(x, x.shape[-1:], *_affine(weights, name))


def _split_heads(projected: Tensor, heads: int) -> tuple[Tensor, ...]:
    return projected.view(*projected.shape[:2], 3, heads, -1).permute(2, 0, 3, 1, 4).unbind()


def resnet18(weights: Weights, images: Tensor) -> Tensor:
    def layer(x: Tensor, conv: str, norm: str, stride: int) -> Tensor:
        kernel = weights[f"{conv}.weight"]
        x = F.conv2d(x, kernel, None, stride, kernel.size(-1) // 2)
        statistics = weights[f"{norm}.running_mean"], weights[f"{norm}.running_var"]
        return F.batch_norm(x, *statistics, *_affine(weights, norm))

    x = F.max_pool2d(layer(images, "conv1", "bn1", 2).relu_(), 3, 2, 1)
    for block in (f"layer{stage}.{index}" for stage in (1, 2, 3, 4) for index in (0, 1)):
        shrinks = f"{block}.downsample.0.weight" in weights
        change = layer(x, f"{block}.conv1", f"{block}.bn1", 1 + shrinks).relu_()
        change = layer(change, f"{block}.conv2", f"{block}.bn2", 1)
        kept = layer(x, f"{block}.downsample.0", f"{block}.downsample.1", 2) if shrinks else x
        x = change.add_(kept).relu_()
    return F.linear(x.mean((2, 3)), *_affine(weights, "fc"))


@torch.inference_mode()
def distilgpt2_greedy(weights: Weights, prompt: list[int], count: int) -> list[int]:
    def dense(name: str, x: Tensor) -> Tensor:
        weight, bias = _affine(weights, name)
        return F.linear(x, weight.t(), bias)

    table = weights["transformer.wte.weight"]
    caches = table.new_empty(6, 2, 1, 12, len(prompt) + count, 64)
    tokens, start, added = torch.tensor([prompt], device=table.device), 0, []
    for _ in range(count):
        end = start + tokens.size(1)
        x = table[tokens] + weights["transformer.wpe.weight"][start:end]
        for index, (keys, values) in enumerate(caches):
            block = f"transformer.h.{index}"
            projected = dense(f"{block}.attn.c_attn", _layer_norm(weights, f"{block}.ln_1", x))
            queries, keys[:, :, start:end], values[:, :, start:end] = _split_heads(projected, 12)
            mixed = F.scaled_dot_product_attention(
                queries, keys[:, :, :end], values[:, :, :end], is_causal=start == 0
            )
            x = x + dense(f"{block}.attn.c_proj", mixed.transpose(1, 2).flatten(2))
            wide = dense(f"{block}.mlp.c_fc", _layer_norm(weights, f"{block}.ln_2", x))
            x = x + dense(f"{block}.mlp.c_proj", F.gelu(wide, approximate="tanh"))
        logits = F.linear(_layer_norm(weights, "transformer.ln_f", x[:, -1]), table)
        tokens, start = logits.argmax(-1, keepdim=True), end
        added.append(int(tokens))
    return added


class TransformerTraining:
    """As `Training` in examples/transformer.py, from its model's state dict."""

    def __init__(self, weights: Weights, heads: int, rate: float, steps: int) -> None:
        self.weights = {name: tensor.requires_grad_() for name, tensor in weights.items()}
        self.blocks = [
            name.removesuffix(".attention_norm.bias")
            for name in weights
            if name.endswith("attention_norm.bias")
        ]
        self.heads = heads
        self.optimizer = torch.optim.AdamW(self.weights.values(), rate, fused=True)
        self.schedule = torch.optim.lr_scheduler.OneCycleLR(self.optimizer, rate, steps)

    def logits(self, tokens: Tensor) -> Tensor:
        weights = self.weights
        x = (
            F.embedding(tokens, weights["tokens.weight"])
            + weights["positions.weight"][: tokens.size(1)]
        )
        for block in self.blocks:
            normed = _layer_norm(weights, f"{block}.attention_norm", x)
            projected = F.linear(normed, *_affine(weights, f"{block}.attention.project_in"))
            queries, keys, values = _split_heads(projected, self.heads)
            mixed = F.scaled_dot_product_attention(queries, keys, values, is_causal=True)
            x = x + F.linear(
                mixed.transpose(1, 2).flatten(2),
                *_affine(weights, f"{block}.attention.project_out"),
            )
            normed = _layer_norm(weights, f"{block}.feed_forward.0", x)
            wide = F.gelu(F.linear(normed, *_affine(weights, f"{block}.feed_forward.1")))
            x = x + F.linear(wide, *_affine(weights, f"{block}.feed_forward.3"))
        return F.linear(_layer_norm(weights, "norm", x), *_affine(weights, "head"))

    def step(self, windows: Tensor) -> float:
        loss = F.cross_entropy(self.logits(windows[:, :-1]).flatten(0, 1), windows[:, 1:].flatten())
        self.optimizer.zero_grad()
        torch.autograd.backward(loss)
        torch.nn.utils.clip_grad_norm_(self.weights.values(), 1.0)
        self.optimizer.step()
        self.schedule.step()
        return loss.item()
