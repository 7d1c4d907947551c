"""Convolutions."""

from rows._layer import layer

layer("7 x 7 stem", "conv2d", (1, 3, 224, 224), (64, 3, 7, 7), stride=2, padding=3)
layer("64 x 56²", "conv2d", (1, 64, 56, 56), (64, 64, 3, 3), padding=1)
layer("512 x 7²", "conv2d", (1, 512, 7, 7), (512, 512, 3, 3), padding=1)
layer("16 of 128 x 27²", "conv2d", (16, 128, 27, 27), (128, 128, 3, 3), padding=1, memory=True)
layer("strided", "conv2d", (8, 64, 56, 56), (128, 64, 3, 3), stride=2, padding=1)
layer("1 x 1", "conv2d", (8, 256, 28, 28), (128, 256, 1, 1))
layer("depthwise", "conv2d", (8, 192, 28, 28), (192, 1, 3, 3), padding=1, groups=192)
layer(
    "depthwise strided", "conv2d", (8, 192, 28, 28), (192, 1, 3, 3), stride=2, padding=1, groups=192
)
layer("64 digits", "conv2d", (64, 1, 28, 28), (32, 1, 3, 3))
layer("dilated", "conv1d", (8, 64, 1000), (64, 64, 5), dilation=4)
layer("32 x 16³", "conv3d", (2, 32, 16, 16, 16), (32, 32, 3, 3, 3), padding=1)
layer("upsampling", "conv_transpose2d", (8, 128, 16, 16), (128, 64, 4, 4), stride=2, padding=1)
