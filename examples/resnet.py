"""Classifies a picture with a pretrained ResNet-18, which is downloaded on first use."""

import argparse
import json
from pathlib import Path

import numpy as np
from huggingface_hub import hf_hub_download
from PIL import Image, ImageOps

import typedtensor as tt
from typedtensor import Float, Float32, Tensor, nn
from typedtensor.nn import functional as F

REPOSITORY = "timm/resnet18.a1_in1k"
# Its configuration names the ImageNet classes, and the other's does not.
LABELS_REPOSITORY = "microsoft/resnet-50"
SIDE, CROP_SHARE = 224, 0.95
MEAN, DEVIATION = (0.485, 0.456, 0.406), (0.229, 0.224, 0.225)


class Block(nn.Module):
    def __init__(self, inputs: int, outputs: int, stride: int) -> None:
        super().__init__()
        self.conv1 = nn.Conv2d(inputs, outputs, 3, stride, padding=1, bias=False)
        self.bn1 = nn.BatchNorm2d(outputs)
        self.conv2 = nn.Conv2d(outputs, outputs, 3, padding=1, bias=False)
        self.bn2 = nn.BatchNorm2d(outputs)
        self.downsample = nn.Sequential()
        if stride != 1:
            shortcut = nn.Conv2d(inputs, outputs, 1, stride, bias=False)
            self.downsample = nn.Sequential(shortcut, nn.BatchNorm2d(outputs))

    @tt.checked
    def forward(self, x: Float[Tensor, "batch inputs h w"]) -> Float[Tensor, "batch outputs _ _"]:
        change = self.bn2(self.conv2(self.bn1(self.conv1(x)).relu()))
        return (change + self.downsample(x)).relu()


def stage(inputs: int, outputs: int, stride: int) -> nn.Sequential:
    return nn.Sequential(Block(inputs, outputs, stride), Block(outputs, outputs, 1))


class ResNet18(nn.Module):
    """Its members are named as in the published weights."""

    def __init__(self, classes: int = 1000) -> None:
        super().__init__()
        self.classes = classes
        self.conv1 = nn.Conv2d(3, 64, 7, stride=2, padding=3, bias=False)
        self.bn1 = nn.BatchNorm2d(64)
        self.maxpool = nn.MaxPool2d(3, stride=2, padding=1)
        self.layer1 = stage(64, 64, 1)
        self.layer2 = stage(64, 128, 2)
        self.layer3 = stage(128, 256, 2)
        self.layer4 = stage(256, 512, 2)
        self.fc = nn.Linear(512, classes)

    @tt.checked
    def forward(
        self, images: Float[Tensor, "batch 3 height width"]
    ) -> Float[Tensor, "batch {self.classes}"]:
        x = self.maxpool(self.bn1(self.conv1(images)).relu())
        x = self.layer4(self.layer3(self.layer2(self.layer1(x))))
        return self.fc(F.adaptive_avg_pool2d(x, 1).flatten(1))


def pretrained(device: str = "cpu") -> ResNet18:
    with tt.device("meta"):
        model = ResNet18()
    model.load_state_dict(
        tt.load(hf_hub_download(REPOSITORY, "model.safetensors"), device), assign=True
    )
    return model.eval()


@tt.checked
def prepared(picture: Image.Image) -> Float32[Tensor, "3 224 224"]:
    """The middle of the picture, scaled and normalised as in the model's training."""
    outer = int(SIDE / CROP_SHARE)
    square = ImageOps.fit(ImageOps.exif_transpose(picture).convert("RGB"), (outer, outer))
    margin = (outer - SIDE) // 2
    middle = square.crop((margin, margin, margin + SIDE, margin + SIDE))
    pixels = tt.tensor(np.asarray(middle), dtype=tt.float32).checked("224 224 3") / 255
    return ((pixels - tt.tensor(MEAN)) / tt.tensor(DEVIATION)).permute(2, 0, 1)


def sample_picture() -> Image.Image:
    from sklearn.datasets import load_sample_image

    return Image.fromarray(load_sample_image("china.jpg"))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("picture", nargs="?", help="by default, a photo that scikit-learn ships")
    parser.add_argument("--device", default="cpu")
    options = parser.parse_args()
    try:
        image = prepared(Image.open(options.picture) if options.picture else sample_picture())
    except OSError as error:
        parser.error(str(error))

    model = pretrained(options.device)
    with tt.no_grad():
        chances, classes = model(image[None].to(options.device))[0].softmax(0).topk(5)
    settings = json.loads(Path(hf_hub_download(LABELS_REPOSITORY, "config.json")).read_text())
    for chance, index in zip(chances.tolist(), classes.tolist(), strict=True):
        print(f"{chance:6.1%}  {settings['id2label'][str(index)]}")


if __name__ == "__main__":
    main()
