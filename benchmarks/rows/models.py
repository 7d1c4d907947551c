"""The example models, beside the same networks in PyTorch. All but the last download weights."""

import importlib
import sys
from pathlib import Path
from typing import Any

from harness import OURS, Library, Work, row

PROMPT = [464, 1266, 1517, 546, 9037, 3858, 318]


def example(name: str) -> Any:
    sys.path.append(str(Path(__file__).parents[2] / "examples"))
    return importlib.import_module(name)


def published(repository: str) -> Any:
    from huggingface_hub import hf_hub_download
    from safetensors.torch import load_file

    return load_file(hf_hub_download(repository, "model.safetensors"))


def gpt2_row(title: str, prompt: list[int], count: int) -> None:
    @row(f"DistilGPT-2, {title}", target=1.5, peers=("torch",), memory=True)
    def gpt2(library: Library) -> Work:
        if library.name == OURS:
            ours = example("gpt2")
            model = ours.pretrained()
            return lambda: list(ours.generate(model, prompt, count))
        from torch_models import distilgpt2_greedy

        weights = published("distilbert/distilgpt2")
        return lambda: distilgpt2_greedy(weights, prompt, count)


gpt2_row("a prompt of 128 tokens", (PROMPT * 19)[:128], 1)
gpt2_row("32 greedy tokens", PROMPT, 32)


def resnet_row(batch: int) -> None:
    @row(f"ResNet-18, batch of {batch}", target=1.5, peers=("torch",), memory=True)
    def resnet(library: Library) -> Work:
        images, unrecorded = library.randn(batch, 3, 224, 224), library.module.inference_mode()
        if library.name == OURS:
            model = example("resnet").pretrained()
            work: Work = unrecorded(lambda: model(images))
            return work
        from torch_models import resnet18

        weights = published("timm/resnet18.a1_in1k")
        return lambda: resnet18(weights, images)


resnet_row(1)
resnet_row(8)


@row("small transformer, a training step", target=1.5, peers=("torch",), memory=True)
def transformer(library: Library) -> Work:
    ours = example("transformer")
    config, steps = ours.Config(), 10**6
    training = ours.Training(config, steps)
    if library.name != OURS:
        from torch_models import TransformerTraining

        start = {k: library.tensor(v.numpy()) for k, v in training.model.state_dict().items()}
        training = TransformerTraining(start, config.heads, config.rate, steps)
    windows = library.tensor(library.random.integers(256, size=(config.batch, config.context + 1)))
    return lambda: training.step(windows)
