"""The type that the checker gives each layer's result against the one that the layer gives."""

import re

import pytest
from static_checks import PRELUDE, check, errors

import typedtensor as tt

SIZES = {"b": 5, "n": 7, "h": 23, "w": 30, "z": 11}
# Each layer with an input that fits; one whose 6 is a 4 must not.
SIZED = {
    "Linear(6, 9)": "b n 6",
    "Conv1d(6, 9, 3, padding='same')": "b 6 w",
    "Conv2d(6, 9, 3, stride=2, padding=1, groups=3)": "b 6 h w",
    "Conv2d(6, 9, (3, 5), dilation=2, padding=1, padding_mode='reflect')": "b 6 h w",
    "Conv3d(6, 9, 2, bias=False)": "b 6 z h w",
    "ConvTranspose2d(6, 9, 4, 2, 1)": "b 6 h w",
    "BatchNorm1d(6)": "b 6",
    "BatchNorm2d(6)": "b 6 h w",
    "GroupNorm(2, 6)": "b 6 n",
    "LayerNorm(6)": "b n 6",
    "RMSNorm([6])": "b n 6",
    "PReLU(6)": "b 6 n",
    "Unflatten(1, (2, 3))": "b 6",
    "GRU(6, 9, batch_first=True)": "b n 6",
    "LSTM(6, 9, 2, bidirectional=True)": "n b 6",
    "GRUCell(6, 9)": "b 6",
    "LSTMCell(6, 9)": "b 6",
    "InstanceNorm2d(6, affine=True)": "b 6 h w",
    "TransformerEncoderLayer(6, 2, 5)": "n b 6",
    "TransformerEncoder(nn.TransformerEncoderLayer(6, 2, 5), 2)": "n b 6",
    "Sequential(nn.Conv2d(6, 2, 3), nn.ReLU(), nn.MaxPool2d(2), nn.Flatten())": "b 6 h w",
}
UNSIZED = {
    "AvgPool2d(3, 2)": "b n h w",
    "MaxPool1d(3, ceil_mode=True)": "b n w",
    "AdaptiveAvgPool2d((2, 3))": "b n h w",
    "AdaptiveMaxPool1d(4)": "b n w",
    "ReflectionPad2d((1, 2, 3, 0))": "b n h w",
    "PixelShuffle(2)": "b 12 h w",
    "PixelUnshuffle(5)": "b n 10 w",
    "Unfold(3)": "b n h w",
    "Dropout(0.1)": "b n",
    "GELU()": "b n",
    "Softmax(-1)": "b n",
    "Upsample(scale_factor=2)": "b n h w",
}
LAYERS = SIZED | UNSIZED


def program(layer, shape):
    first = "[0]" * layer.startswith(("GRU(", "LSTM"))
    return f"nn.{layer}(x){first}", f'def f(x: Float32[Tensor, "{shape}"]) -> None:\n'


@pytest.fixture(scope="module")
def verdicts(tmp_path_factory):
    modules = {}
    for number, (layer, shape) in enumerate(LAYERS.items()):
        for name, words in (("right", shape), ("wrong", shape.replace("6", "4"))):
            call, head = program(layer, words)
            modules[f"{name}_{number}"] = f"{PRELUDE}{head}    reveal_type({call})"
    return check(tmp_path_factory.mktemp("layers"), modules)


@pytest.mark.parametrize("layer", LAYERS)
def test_layer(layer, verdicts):
    number = list(LAYERS).index(layer)
    x = tt.rand([eval(word, dict(SIZES)) for word in LAYERS[layer].split()])
    result = eval(program(layer, "")[0], {"nn": tt.nn, "x": x})
    (revealed,) = verdicts[f"right_{number}"]
    shape = re.search(r'"([^"]*)"\]', revealed.text)[1].split()
    assert "_" not in shape and "..." not in shape, revealed
    assert tuple(eval(word, dict(SIZES)) for word in shape) == result.shape
    codes = [error.code for error in errors(verdicts[f"wrong_{number}"])]
    assert codes == ["tensor-shape"] * (layer in SIZED)
