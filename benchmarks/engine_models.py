"""The models of `engines.py`, written once for typedtensor and PyTorch."""

import importlib
import itertools
import os
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

lib: Any = importlib.import_module(os.environ.get("ENGINE_LIBRARY", "typedtensor"))
nn = lib.nn
F = nn.functional
Tensor = Any


@dataclass(frozen=True)
class Case:
    title: str
    build: Callable[[], Any]
    inputs: Callable[[], tuple[Tensor, ...]]
    dtype: str = "float32"

    def prepare(self) -> tuple[Any, tuple[Tensor, ...]]:
        """The model and its inputs, with the same values in either library."""
        model, random = self.build(), np.random.default_rng(0)
        with lib.no_grad():
            for name, weight in sorted(model.named_parameters()):
                values = random.random(tuple(weight.shape), dtype="float32") * 2 - 1
                if weight.ndim > 1:
                    values *= (3 * weight.shape[0] / weight.numel()) ** 0.5
                else:
                    values = values / 10 + name.endswith("weight")
                weight.copy_(lib.tensor(values))
        dtype = getattr(lib, self.dtype)
        inputs = tuple(x.to(dtype) if x.is_floating_point() else x for x in self.inputs())
        return model.to(dtype), inputs


def normal(*shape: int) -> Tensor:
    return lib.tensor(np.random.default_rng(1).standard_normal(shape, dtype="float32"))


def integers(limit: int, *shape: int) -> Tensor:
    return lib.tensor(np.random.default_rng(2).integers(limit, size=shape))


def conv_norm(inputs: int, outputs: int, size: int, stride: int = 1, groups: int = 1) -> list[Any]:
    conv = nn.Conv2d(inputs, outputs, size, stride, size // 2, groups=groups, bias=False)
    return [conv, nn.BatchNorm2d(outputs)]


def classifier(channels: int) -> list[Any]:
    return [nn.AdaptiveAvgPool2d(1), nn.Flatten(), nn.Linear(channels, 1000)]


class Residual(nn.Module):
    def __init__(self, change: list[Any], shortcut: list[Any]) -> None:
        super().__init__()
        self.change, self.shortcut = nn.Sequential(*change), nn.Sequential(*shortcut)

    def forward(self, x: Tensor) -> Tensor:
        return self.change(x) + self.shortcut(x)


def mobilenet_v2() -> Any:
    layers, channels = [*conv_norm(3, 32, 3, 2), nn.ReLU6(True)], 32
    stages = [(16, 1, 1), (24, 2, 2), (32, 3, 2), (64, 4, 2), (96, 3, 1), (160, 3, 2), (320, 1, 1)]
    for outputs, count, stride in stages:
        for index in range(count):
            wide = channels * (1 if outputs == 16 else 6)
            block = [*conv_norm(channels, wide, 1), nn.ReLU6(True)] if wide > channels else []
            block += [*conv_norm(wide, wide, 3, 1 if index else stride, wide), nn.ReLU6(True)]
            block += conv_norm(wide, outputs, 1)
            layers += [Residual(block, [])] if index else block
            channels = outputs
    return nn.Sequential(*layers, *conv_norm(320, 1280, 1), nn.ReLU6(True), *classifier(1280))


def resnet_50() -> Any:
    layers, channels = [*conv_norm(3, 64, 7, 2), nn.ReLU(True), nn.MaxPool2d(3, 2, 1)], 64
    for width, count in [(64, 3), (128, 4), (256, 6), (512, 3)]:
        for index in range(count):
            stride = 2 if index == 0 and width > 64 else 1
            change = [*conv_norm(channels, width, 1), nn.ReLU(True)]
            change += [*conv_norm(width, width, 3, stride), nn.ReLU(True)]
            change += conv_norm(width, 4 * width, 1)
            shortcut = [] if index else conv_norm(channels, 4 * width, 1, stride)
            layers += [Residual(change, shortcut), nn.ReLU(True)]
            channels = 4 * width
    return nn.Sequential(*layers, *classifier(channels))


class UNet(nn.Module):
    def __init__(self, widths: tuple[int, ...] = (32, 64, 128, 256)) -> None:
        super().__init__()
        pairs = list(itertools.pairwise(widths))
        self.down = nn.ModuleList(self.twice(a, b) for a, b in [(3, widths[0]), *pairs])
        self.widen = nn.ModuleList(nn.ConvTranspose2d(b, a, 2, 2) for a, b in pairs[::-1])
        self.up = nn.ModuleList(self.twice(b, a) for a, b in pairs[::-1])
        self.head = nn.Conv2d(widths[0], 2, 1)

    @staticmethod
    def twice(inputs: int, outputs: int) -> Any:
        first, second = conv_norm(inputs, outputs, 3), conv_norm(outputs, outputs, 3)
        return nn.Sequential(*first, nn.ReLU(True), *second, nn.ReLU(True))

    def forward(self, x: Tensor) -> Tensor:
        skipped: list[Tensor] = []
        for block in self.down:
            x = block(F.max_pool2d(x, 2) if skipped else x)
            skipped.append(x)
        for widen, block, skip in zip(self.widen, self.up, skipped[-2::-1], strict=True):
            x = block(lib.cat([skip, widen(x)], 1))
        return self.head(x)


class Block(nn.Module):
    def __init__(self, width: int, heads: int, causal: bool) -> None:
        super().__init__()
        self.heads, self.causal = heads, causal
        self.first_norm, self.second_norm = nn.LayerNorm(width), nn.LayerNorm(width)
        self.project, self.merge = nn.Linear(width, 3 * width), nn.Linear(width, width)
        self.expand, self.shrink = nn.Linear(width, 4 * width), nn.Linear(4 * width, width)

    def forward(self, x: Tensor) -> Tensor:
        batch, length, width = x.shape
        projected = self.project(self.first_norm(x)).view(batch, length, 3, self.heads, -1)
        query, key, value = projected.permute(2, 0, 3, 1, 4).unbind(0)
        attended = F.scaled_dot_product_attention(query, key, value, is_causal=self.causal)
        x = x + self.merge(attended.transpose(1, 2).reshape(batch, length, width))
        return x + self.shrink(F.gelu(self.expand(self.second_norm(x))))


class Transformer(nn.Module):
    def __init__(self, embed: Any, length: int, width: int, blocks: list[Any], head: Any) -> None:
        super().__init__()
        self.embed, self.positions = embed, nn.Parameter(lib.zeros(length, width))
        self.blocks, self.head = nn.Sequential(*blocks, nn.LayerNorm(width)), head

    def forward(self, x: Tensor) -> Tensor:
        x = self.embed(x)
        if x.ndim == 4:  # patches
            x = x.flatten(2).transpose(1, 2)
        return self.head(self.blocks(x + self.positions[: x.shape[1]]))


class Pooled(nn.Linear):
    def forward(self, x: Tensor) -> Tensor:
        return super().forward(x.mean(1))


def encoder() -> Any:
    blocks = [Block(384, 12, False) for _ in range(6)]
    return Transformer(nn.Embedding(8192, 384), 512, 384, blocks, Pooled(384, 384))


def vit_small() -> Any:
    blocks = [Block(384, 6, False) for _ in range(12)]
    return Transformer(nn.Conv2d(3, 384, 16, 16), 196, 384, blocks, Pooled(384, 1000))


def small_gpt() -> Any:
    blocks = [Block(192, 6, True) for _ in range(4)]
    return Transformer(nn.Embedding(256, 192), 128, 192, blocks, nn.Linear(192, 256))


class RootMeanSquare(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.weight = nn.Parameter(lib.ones(width))

    def forward(self, x: Tensor) -> Tensor:
        wide = x.float()
        return (wide * lib.rsqrt(wide.pow(2).mean(-1, keepdim=True) + 1e-5)).to(
            x.dtype
        ) * self.weight


class LlamaBlock(nn.Module):
    def __init__(self, width: int, hidden: int) -> None:
        super().__init__()
        self.first_norm, self.second_norm = RootMeanSquare(width), RootMeanSquare(width)
        self.query, self.key, self.value, self.merge = (
            nn.Linear(width, width, bias=False) for _ in range(4)
        )
        self.gate, self.expand = (nn.Linear(width, hidden, bias=False) for _ in range(2))
        self.shrink = nn.Linear(hidden, width, bias=False)

    def forward(self, x: Tensor, keys: Tensor, values: Tensor, cos: Tensor, sin: Tensor) -> Tensor:
        normed = self.first_norm(x)
        query, key, value = (
            layer(normed).view(1, 1, -1, 64).transpose(1, 2)
            for layer in (self.query, self.key, self.value)
        )
        query, key = (
            y * cos + lib.cat([-y[..., 32:], y[..., :32]], -1) * sin for y in (query, key)
        )
        keys, values = lib.cat([keys, key], 2), lib.cat([values, value], 2)
        attended = F.scaled_dot_product_attention(query, keys, values)
        x = x + self.merge(attended.transpose(1, 2).flatten(2))
        normed = self.second_norm(x)
        return x + self.shrink(F.silu(self.gate(normed)) * self.expand(normed))


class Llama(nn.Module):
    """One decoding step, with 63 million weights beside the embedding."""

    def __init__(self) -> None:
        super().__init__()
        self.embed, self.head = nn.Embedding(8192, 768), nn.Linear(768, 8192, bias=False)
        self.blocks = nn.ModuleList(LlamaBlock(768, 2048) for _ in range(8))
        self.norm = RootMeanSquare(768)

    def forward(self, token: Tensor, cache: Tensor, angles: Tensor) -> Tensor:
        x, cos, sin = self.embed(token), angles.cos(), angles.sin()
        for index, block in enumerate(self.blocks):
            x = block(x, cache[2 * index], cache[2 * index + 1], cos, sin)
        return self.head(self.norm(x))


def llama_inputs() -> tuple[Tensor, ...]:
    return integers(8192, 1, 1), normal(16, 1, 12, 64, 64), normal(64)


class Recurrent(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.lstm, self.head = nn.LSTM(128, 256, 2, batch_first=True), nn.Linear(256, 64)

    def forward(self, x: Tensor) -> Tensor:
        return self.head(self.lstm(x)[0])


class GraphNetwork(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.layers = nn.ModuleList(nn.Linear(64, 64) for _ in range(3))

    def forward(self, x: Tensor, edges: Tensor) -> Tensor:
        for layer in self.layers:
            x = F.relu(layer(x + lib.zeros_like(x).index_add(0, edges[1], x[edges[0]]) / 8))
        return x


def perceptron(activation: Any, *widths: int) -> Any:
    pairs = itertools.pairwise(widths)
    return nn.Sequential(*[each for a, b in pairs for each in (nn.Linear(a, b), activation())][:-1])


def policy() -> Any:
    return perceptron(nn.Tanh, 8, 64, 64, 4)


def mnist_cnn() -> Any:
    features = [nn.Conv2d(1, 32, 3), nn.ReLU(), nn.Conv2d(32, 64, 3), nn.ReLU(), nn.MaxPool2d(2)]
    return nn.Sequential(*features, nn.Flatten(), perceptron(nn.ReLU, 9216, 128, 10))


def images(*shape: int) -> Callable[[], tuple[Tensor, ...]]:
    return lambda: (normal(*shape),)


def tokens(limit: int, *shape: int) -> Callable[[], tuple[Tensor, ...]]:
    return lambda: (integers(limit, *shape),)


INFERENCE = [
    Case("MobileNetV2, one image", mobilenet_v2, images(1, 3, 224, 224)),
    Case("ResNet-50, one image", resnet_50, images(1, 3, 224, 224)),
    Case("ViT-S, one image", vit_small, images(1, 3, 224, 224)),
    Case("U-Net, one image", UNet, images(1, 3, 128, 128)),
    Case("MiniLM-sized encoder, 16 tokens", encoder, tokens(8192, 1, 16)),
    Case("MiniLM-sized encoder, 4 x 128 tokens", encoder, tokens(8192, 4, 128)),
    Case("Llama decoding step, float32", Llama, llama_inputs),
    Case("Llama decoding step, bfloat16", Llama, llama_inputs, "bfloat16"),
    Case("Two-layer LSTM, one sequence", Recurrent, images(1, 100, 128)),
    Case("Tiny policy network, one state", policy, images(1, 8)),
]
TRAINING = [
    Case("Small GPT", small_gpt, tokens(256, 8, 128)),
    Case("MobileNetV2", mobilenet_v2, images(8, 3, 96, 96)),
    Case("U-Net", UNet, images(2, 3, 64, 64)),
    Case("Two-layer LSTM", Recurrent, images(32, 50, 128)),
    Case("MLP", lambda: perceptron(nn.ReLU, 784, 1024, 1024, 10), images(128, 784)),
    Case("MNIST CNN", mnist_cnn, images(64, 1, 28, 28)),
    Case("Graph network", GraphNetwork, lambda: (normal(5000, 64), integers(5000, 2, 40000))),
    Case("Tiny policy network", policy, images(64, 8)),
]
