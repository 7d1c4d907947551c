"""An image captioner in plain PyTorch with no hints, which the server's benchmark edits."""

import math
from dataclasses import dataclass

import torch
from torch import nn
from torch.nn import functional as F


@dataclass
class Config:
    image_size: int = 64
    channels: int = 3
    stem_width: int = 24
    patch: int = 2
    vision_width: int = 96
    vision_heads: int = 3
    vision_layers: int = 2
    latents: int = 12
    vocabulary: int = 1000
    context: int = 48
    width: int = 128
    heads: int = 4
    kv_heads: int = 2
    layers: int = 2
    experts: int = 3
    joint_width: int = 56
    dropout: float = 0.1


class RMSNorm(nn.Module):
    def __init__(self, width, eps=1e-6):
        super().__init__()
        self.eps = eps
        self.weight = nn.Parameter(torch.ones(width))

    def forward(self, x):
        power = x.pow(2).mean(-1, keepdim=True)
        normed = x * torch.rsqrt(power + self.eps)
        return normed * self.weight


class SqueezeExcite(nn.Module):
    """Weighs each channel by a summary of the whole image."""

    def __init__(self, channels, ratio=4):
        super().__init__()
        self.reduce = nn.Linear(channels, channels // ratio)
        self.expand = nn.Linear(channels // ratio, channels)

    def forward(self, x):
        b, c, _, _ = x.shape
        summary = x.mean((2, 3))
        hidden = F.silu(self.reduce(summary))
        gate = torch.sigmoid(self.expand(hidden))
        return x * gate.view(b, c, 1, 1)


class ConvBlock(nn.Module):
    """Halves the image's height and width."""

    def __init__(self, channels_in, channels_out):
        super().__init__()
        self.first = nn.Conv2d(channels_in, channels_out, 3, stride=2, padding=1, bias=False)
        self.first_norm = nn.BatchNorm2d(channels_out)
        self.second = nn.Conv2d(channels_out, channels_out, 3, padding=1, bias=False)
        self.second_norm = nn.BatchNorm2d(channels_out)
        self.excite = SqueezeExcite(channels_out)
        self.shortcut = nn.Conv2d(channels_in, channels_out, 1, stride=2)

    def forward(self, x):
        hidden = F.silu(self.first_norm(self.first(x)))
        hidden = self.second_norm(self.second(hidden))
        hidden = self.excite(hidden)
        return F.silu(hidden + self.shortcut(x))


class Stem(nn.Module):
    def __init__(self, config):
        super().__init__()
        self.coarse = ConvBlock(config.channels, config.stem_width)
        self.fine = ConvBlock(config.stem_width, 2 * config.stem_width)

    def forward(self, images):
        features = self.coarse(images)
        return self.fine(features)


class PatchEmbedding(nn.Module):
    def __init__(self, config):
        super().__init__()
        side = config.image_size // 4 // config.patch
        self.project = nn.Conv2d(
            2 * config.stem_width,
            config.vision_width,
            kernel_size=config.patch,
            stride=config.patch,
        )
        self.summary = nn.Parameter(torch.zeros(1, 1, config.vision_width))
        self.positions = nn.Parameter(torch.zeros(1, side * side + 1, config.vision_width))

    def forward(self, features):
        grid = self.project(features)
        patches = grid.flatten(2).transpose(1, 2)
        summary = self.summary.expand(patches.shape[0], -1, -1)
        tokens = torch.cat([summary, patches], dim=1)
        return tokens + self.positions


class SelfAttention(nn.Module):
    def __init__(self, width, heads):
        super().__init__()
        self.heads = heads
        self.qkv = nn.Linear(width, 3 * width)
        self.out = nn.Linear(width, width)

    def forward(self, x):
        b, n, d = x.shape
        packed = self.qkv(x).view(b, n, 3, self.heads, d // self.heads)
        q, k, v = packed.permute(2, 0, 3, 1, 4)
        scores = q @ k.transpose(-2, -1) / math.sqrt(k.size(-1))
        mixed = scores.softmax(-1) @ v
        merged = mixed.transpose(1, 2).reshape(b, n, d)
        return self.out(merged)


class FeedForward(nn.Module):
    def __init__(self, width, dropout):
        super().__init__()
        self.up = nn.Linear(width, 4 * width)
        self.down = nn.Linear(4 * width, width)
        self.dropout = nn.Dropout(dropout)

    def forward(self, x):
        hidden = F.gelu(self.up(x))
        return self.dropout(self.down(hidden))


class EncoderLayer(nn.Module):
    def __init__(self, config):
        super().__init__()
        width = config.vision_width
        self.attention_norm = nn.LayerNorm(width)
        self.attention = SelfAttention(width, config.vision_heads)
        self.feed_forward_norm = nn.LayerNorm(width)
        self.feed_forward = FeedForward(width, config.dropout)

    def forward(self, x):
        x = x + self.attention(self.attention_norm(x))
        x = x + self.feed_forward(self.feed_forward_norm(x))
        return x


class VisionEncoder(nn.Module):
    def __init__(self, config):
        super().__init__()
        self.stem = Stem(config)
        self.embedding = PatchEmbedding(config)
        self.layers = nn.ModuleList(EncoderLayer(config) for _ in range(config.vision_layers))
        self.norm = nn.LayerNorm(config.vision_width)

    def forward(self, images):
        features = self.stem(images)
        tokens = self.embedding(features)
        for layer in self.layers:
            tokens = layer(tokens)
        return self.norm(tokens)


class CrossAttention(nn.Module):
    def __init__(self, width, memory_width, heads):
        super().__init__()
        self.heads = heads
        self.query = nn.Linear(width, width, bias=False)
        self.key = nn.Linear(memory_width, width, bias=False)
        self.value = nn.Linear(memory_width, width, bias=False)
        self.out = nn.Linear(width, width, bias=False)

    def split_heads(self, x):
        b, n, d = x.shape
        return x.view(b, n, self.heads, d // self.heads).transpose(1, 2)

    def forward(self, x, memory):
        b, n, d = x.shape
        q = self.split_heads(self.query(x))
        k = self.split_heads(self.key(memory))
        v = self.split_heads(self.value(memory))
        mixed = F.scaled_dot_product_attention(q, k, v)
        merged = mixed.transpose(1, 2).reshape(b, n, d)
        return self.out(merged)


class Resampler(nn.Module):
    """Sums up any number of patches in a fixed number of vectors."""

    def __init__(self, config):
        super().__init__()
        self.latents = nn.Parameter(torch.randn(config.latents, config.width))
        self.attention = CrossAttention(config.width, config.vision_width, config.heads)
        self.norm = RMSNorm(config.width)
        self.feed_forward = FeedForward(config.width, config.dropout)

    def forward(self, patches):
        latents = self.latents.unsqueeze(0).expand(patches.size(0), -1, -1)
        latents = latents + self.attention(latents, patches)
        return latents + self.feed_forward(self.norm(latents))


def rotate_half(x):
    first, second = x.chunk(2, dim=-1)
    return torch.cat([-second, first], dim=-1)


class Rotary(nn.Module):
    def __init__(self, head_width, context, base=10000.0):
        super().__init__()
        exponents = torch.arange(0, head_width, 2).float() / head_width
        frequencies = 1.0 / base**exponents
        angles = torch.outer(torch.arange(context).float(), frequencies)
        angles = torch.cat([angles, angles], dim=-1)
        self.register_buffer("cos", angles.cos(), persistent=False)
        self.register_buffer("sin", angles.sin(), persistent=False)

    def forward(self, x):
        length = x.size(2)
        cos = self.cos[:length]
        sin = self.sin[:length]
        return x * cos + rotate_half(x) * sin


def repeat_heads(x, times):
    b, h, n, e = x.shape
    repeated = x[:, :, None].expand(b, h, times, n, e)
    return repeated.reshape(b, h * times, n, e)


class CausalAttention(nn.Module):
    """Several query heads share each key and value head."""

    def __init__(self, config):
        super().__init__()
        self.heads = config.heads
        self.kv_heads = config.kv_heads
        self.head_width = config.width // config.heads
        self.query = nn.Linear(config.width, self.heads * self.head_width, bias=False)
        self.key = nn.Linear(config.width, self.kv_heads * self.head_width, bias=False)
        self.value = nn.Linear(config.width, self.kv_heads * self.head_width, bias=False)
        self.out = nn.Linear(self.heads * self.head_width, config.width, bias=False)
        self.rotary = Rotary(self.head_width, config.context)
        self.dropout = nn.Dropout(config.dropout)

    def forward(self, x, mask):
        b, n, _ = x.shape
        q = self.query(x).view(b, n, self.heads, self.head_width).transpose(1, 2)
        k = self.key(x).view(b, n, self.kv_heads, self.head_width).transpose(1, 2)
        v = self.value(x).view(b, n, self.kv_heads, self.head_width).transpose(1, 2)
        q = self.rotary(q)
        k = repeat_heads(self.rotary(k), self.heads // self.kv_heads)
        v = repeat_heads(v, self.heads // self.kv_heads)
        scores = q @ k.transpose(2, 3) / math.sqrt(self.head_width)
        scores = scores.masked_fill(~mask, float("-inf"))
        weights = self.dropout(scores.softmax(dim=-1))
        mixed = (weights @ v).transpose(1, 2)
        return self.out(mixed.reshape(b, n, self.heads * self.head_width))


class Expert(nn.Module):
    def __init__(self, width):
        super().__init__()
        self.gate = nn.Linear(width, 2 * width, bias=False)
        self.up = nn.Linear(width, 2 * width, bias=False)
        self.down = nn.Linear(2 * width, width, bias=False)

    def forward(self, x):
        hidden = F.silu(self.gate(x)) * self.up(x)
        return self.down(hidden)


class Mixture(nn.Module):
    """Every expert sees every token, and the router weighs their answers."""

    def __init__(self, config):
        super().__init__()
        self.router = nn.Linear(config.width, config.experts, bias=False)
        self.experts = nn.ModuleList(Expert(config.width) for _ in range(config.experts))

    def forward(self, x):
        b, n, d = x.shape
        rows = x.reshape(b * n, d)
        weights = self.router(rows).softmax(dim=-1)
        answers = torch.stack([expert(rows) for expert in self.experts], dim=1)
        mixed = (weights.unsqueeze(-1) * answers).sum(dim=1)
        usage = weights.mean(dim=0)
        imbalance = usage.pow(2).sum()
        return mixed.view(b, n, d), imbalance


class DecoderLayer(nn.Module):
    def __init__(self, config):
        super().__init__()
        self.attention_norm = RMSNorm(config.width)
        self.attention = CausalAttention(config)
        self.cross_norm = RMSNorm(config.width)
        self.cross = CrossAttention(config.width, config.width, config.heads)
        self.cross_gate = nn.Parameter(torch.zeros(1))
        self.mixture_norm = RMSNorm(config.width)
        self.mixture = Mixture(config)

    def forward(self, x, memory, mask):
        x = x + self.attention(self.attention_norm(x), mask)
        seen = self.cross(self.cross_norm(x), memory)
        x = x + self.cross_gate.tanh() * seen
        mixed, imbalance = self.mixture(self.mixture_norm(x))
        return x + mixed, imbalance


def attention_mask(is_token):
    """Each position sees the earlier ones that are not padding."""
    n = is_token.size(1)
    earlier = torch.ones(n, n, dtype=torch.bool, device=is_token.device).tril()
    return earlier[None, None] & is_token[:, None, None, :]


class Decoder(nn.Module):
    def __init__(self, config):
        super().__init__()
        self.embedding = nn.Embedding(config.vocabulary, config.width)
        self.dropout = nn.Dropout(config.dropout)
        self.layers = nn.ModuleList(DecoderLayer(config) for _ in range(config.layers))
        self.norm = RMSNorm(config.width)

    def forward(self, tokens, memory):
        mask = attention_mask(tokens != 0)
        x = self.dropout(self.embedding(tokens))
        penalty = torch.zeros((), device=tokens.device)
        for layer in self.layers:
            x, imbalance = layer(x, memory, mask)
            penalty = penalty + imbalance
        return self.norm(x), penalty


def masked_mean(x, is_token):
    weights = is_token.unsqueeze(-1).float()
    total = (x * weights).sum(dim=1)
    return total / weights.sum(dim=1).clamp(min=1.0)


class Contrast(nn.Module):
    """Scores each image of a batch against each caption."""

    def __init__(self, config):
        super().__init__()
        self.image = nn.Linear(config.vision_width, config.joint_width)
        self.text = nn.Linear(config.width, config.joint_width)
        self.temperature = nn.Parameter(torch.tensor(2.5))

    def forward(self, image_summary, text_summary):
        images = F.normalize(self.image(image_summary), dim=-1)
        texts = F.normalize(self.text(text_summary), dim=-1)
        return self.temperature.exp() * images @ texts.t()


def contrastive_loss(similarity):
    labels = torch.arange(similarity.size(0), device=similarity.device)
    by_image = F.cross_entropy(similarity, labels)
    by_text = F.cross_entropy(similarity.t(), labels)
    return (by_image + by_text) / 2


def caption_loss(logits, targets):
    b, n, vocabulary = logits.shape
    flat = logits.reshape(b * n, vocabulary)
    return F.cross_entropy(flat, targets.reshape(b * n), ignore_index=0, label_smoothing=0.1)


def keep_best(logits, k):
    best, _ = logits.topk(k, dim=-1)
    threshold = best[:, -1:]
    return logits.masked_fill(logits < threshold, float("-inf"))


class Captioner(nn.Module):
    def __init__(self, config):
        super().__init__()
        self.config = config
        self.encoder = VisionEncoder(config)
        self.resampler = Resampler(config)
        self.decoder = Decoder(config)
        self.contrast = Contrast(config)
        self.head = nn.Linear(config.width, config.vocabulary, bias=False)

    def forward(self, images, tokens):
        patches = self.encoder(images)
        memory = self.resampler(patches)
        hidden, penalty = self.decoder(tokens, memory)
        text_summary = masked_mean(hidden, tokens != 0)
        similarity = self.contrast(patches[:, 0], text_summary)
        return self.head(hidden), similarity, penalty

    def loss(self, images, captions):
        inputs = captions[:, :-1]
        targets = captions[:, 1:]
        logits, similarity, penalty = self(images, inputs)
        return caption_loss(logits, targets) + contrastive_loss(similarity) + 0.01 * penalty

    @torch.no_grad()
    def describe(self, images, length, temperature=1.0, k=20):
        memory = self.resampler(self.encoder(images))
        tokens = torch.ones(images.size(0), 1, dtype=torch.long, device=images.device)
        for _ in range(length):
            hidden, _ = self.decoder(tokens, memory)
            logits = self.head(hidden[:, -1]) / temperature
            chances = keep_best(logits, k).softmax(dim=-1)
            chosen = torch.multinomial(chances, 1)
            tokens = torch.cat([tokens, chosen], dim=1)
        return tokens


def standardise(images):
    mean = images.mean(dim=(2, 3), keepdim=True)
    spread = images.std(dim=(2, 3), keepdim=True)
    return (images - mean) / (spread + 1e-5)


def flip_some(images):
    flips = torch.rand(images.size(0), 1, 1, 1, device=images.device) < 0.5
    return torch.where(flips, images.flip(-1), images)


def token_accuracy(logits, targets):
    is_token = targets != 0
    is_right = (logits.argmax(dim=-1) == targets) & is_token
    return is_right.sum() / is_token.sum()


def retrieval_accuracy(similarity):
    labels = torch.arange(similarity.size(0), device=similarity.device)
    return (similarity.argmax(dim=1) == labels).float().mean()


def learning_rate(step, warmup, total, peak):
    if step < warmup:
        return peak * (step + 1) / warmup
    progress = (step - warmup) / max(total - warmup, 1)
    return peak * (1 + math.cos(math.pi * progress)) / 2


def make_optimizer(model, peak, decay=0.05):
    """Biases and the weights of norms do not decay."""
    matrices = [p for p in model.parameters() if p.dim() > 1]
    others = [p for p in model.parameters() if p.dim() <= 1]
    groups = [
        {"params": matrices, "weight_decay": decay},
        {"params": others, "weight_decay": 0.0},
    ]
    return torch.optim.AdamW(groups, lr=peak, betas=(0.9, 0.95))


class Average:
    """A moving average of a model's parameters."""

    def __init__(self, model, decay=0.999):
        self.decay = decay
        self.values = {name: p.detach().clone() for name, p in model.named_parameters()}

    @torch.no_grad()
    def update(self, model):
        for name, parameter in model.named_parameters():
            self.values[name].lerp_(parameter, 1 - self.decay)


def train_step(model, optimizer, images, captions, rate):
    for group in optimizer.param_groups:
        group["lr"] = rate
    prepared = standardise(flip_some(images))
    loss = model.loss(prepared, captions)
    optimizer.zero_grad()
    loss.backward()
    nn.utils.clip_grad_norm_(model.parameters(), 1.0)
    optimizer.step()
    return loss.item()


@torch.no_grad()
def evaluate(model, images, captions):
    model.eval()
    logits, similarity, _ = model(standardise(images), captions[:, :-1])
    model.train()
    return token_accuracy(logits, captions[:, 1:]), retrieval_accuracy(similarity)


if __name__ == "__main__":
    config = Config()
    model = Captioner(config)
    optimizer = make_optimizer(model, 1e-3)
    average = Average(model)
    images = torch.rand(8, config.channels, config.image_size, config.image_size)
    captions = torch.randint(1, config.vocabulary, (8, 21))
    rate = learning_rate(0, 10, 100, 1e-3)
    print("loss", train_step(model, optimizer, images, captions, rate))
    average.update(model)
    by_token, by_caption = evaluate(model, images, captions)
    print("accuracy", by_token.item(), by_caption.item())
    print("captions", model.describe(standardise(images), 2).tolist())
