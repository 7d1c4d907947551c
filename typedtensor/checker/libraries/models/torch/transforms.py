"""torchvision's common transforms, of tensors and of Pillow's images."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

import typedtensor as tt
from typedtensor import ShapeError, Tensor, nn
from typedtensor.checker.libraries.models.torch.primitives import (
    Opaque,
    is_known,
    shaped,
    some_size,
    surely,
    unknown,
)


class Picture(Opaque):
    """An image that is not known to be a tensor. Most are Pillow's."""

    def __init__(self, channels: int, height: int, width: int, dtype: Any = tt.uint8) -> None:
        self._sizes, self._dtype = (channels, height, width), dtype


def _picture(image: Any) -> Picture:
    if surely(isinstance(image, Picture)):
        known: Picture = image
        return known
    return Picture(some_size(), some_size(), some_size(), unknown())


class _Transform(nn.Module):
    """It keeps an image's sizes, unless a subclass says how they change."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__()

    def forward(self, *images: Any) -> Any:
        if len(images) != 1:
            return unknown()
        image = images[0]
        if surely(isinstance(image, Tensor)):
            return self._of_tensor(image)
        if surely(isinstance(image, Picture)) or not is_known(image):
            return self._of_picture(_picture(image))
        return unknown()

    def _of_tensor(self, image: Tensor) -> Any:
        if surely(image.ndim == 2):
            return shaped(image, *self._sizes(1, image.size(0), image.size(1))[1:])
        return shaped(
            image, *image.shape[:-3], *self._sizes(image.size(-3), image.size(-2), image.size(-1))
        )

    def _of_picture(self, image: Picture) -> Any:
        return Picture(*self._sizes(*image._sizes), image._dtype)

    def _sizes(self, channels: int, height: int, width: int) -> tuple[int, int, int]:
        return channels, height, width


class Compose:
    def __init__(self, transforms: Sequence[Callable[[Any], Any]]) -> None:
        self.transforms = transforms

    def __call__(self, image: Any, *others: Any) -> Any:
        if others:
            return unknown()
        for transform in self.transforms:
            image = transform(image)
        return image


class Lambda:
    def __init__(self, lambd: Callable[[Any], Any], *types: type) -> None:
        self.lambd = lambd

    def __call__(self, image: Any) -> Any:
        return self.lambd(image)


class PILToTensor(_Transform):
    def _of_picture(self, image: Picture) -> Any:
        return tt.empty(image._sizes, dtype=image._dtype, device="cpu")


class ToImage(PILToTensor):
    def _of_tensor(self, image: Tensor) -> Any:
        return image[None] if image.ndim == 2 else image


class ToTensor(_Transform):
    def _of_picture(self, image: Picture) -> Any:
        dtype = None if surely(image._dtype == tt.uint8) else unknown()
        return tt.empty(image._sizes, dtype=dtype, device="cpu")


class ToPILImage(_Transform):
    def _of_tensor(self, image: Tensor) -> Any:
        channels = 1 if image.ndim == 2 else image.size(0)
        return Picture(channels, image.size(-2), image.size(-1), unknown())

    def _of_picture(self, image: Picture) -> Any:
        return _picture(unknown())


class ToDtype(_Transform):
    def __init__(self, dtype: Any, scale: bool = False) -> None:
        super().__init__()
        self.dtype = dtype

    def _of_tensor(self, image: Tensor) -> Any:
        return image.to(dtype=self.dtype)

    def _of_picture(self, image: Picture) -> Any:
        return unknown()


class ConvertImageDtype(ToDtype):
    pass


class Normalize(_Transform):
    def __init__(self, mean: Any, std: Any, inplace: bool = False) -> None:
        super().__init__()
        self.mean, self.std = mean, std

    def _of_tensor(self, image: Tensor) -> Any:
        count = len(self.mean) if surely(isinstance(self.mean, (list, tuple))) else 1
        if count == 1:
            return image.clone()
        # The second version of the transforms broadcasts a single channel, and the first refuses.
        if surely(image.size(-3) != count) and surely(image.size(-3) != 1 or self._is_strict):
            raise ShapeError(
                f"Normalize: needs a mean for each channel, but sizes {count}"
                f" and {image.size(-3)} differ"
            )
        return shaped(image, *image.shape[:-3], count, image.size(-2), image.size(-1))

    def _of_picture(self, image: Picture) -> Any:
        return unknown()

    _is_strict = True


class NormalizeV2(Normalize):
    _is_strict = False


class Grayscale(_Transform):
    def __init__(self, num_output_channels: int = 1) -> None:
        super().__init__()
        self.num_output_channels = num_output_channels

    def _sizes(self, channels: int, height: int, width: int) -> tuple[int, int, int]:
        # The first version of the transforms leaves a tensor of one channel as it is.
        if self.num_output_channels == 1 or surely(channels == 3):
            return self.num_output_channels, height, width
        return some_size(), height, width

    def _of_picture(self, image: Picture) -> Any:
        return Picture(self.num_output_channels, *image._sizes[1:], image._dtype)


class _Crop(_Transform):
    def __init__(self, size: Any, *args: Any, **kwargs: Any) -> None:
        super().__init__()
        self._size = size

    def _sizes(self, channels: int, height: int, width: int) -> tuple[int, int, int]:
        if surely(isinstance(self._size, (list, tuple))):
            return channels, self._size[0], self._size[-1]
        if surely(isinstance(self._size, int)):
            return channels, self._size, self._size
        return channels, some_size(), some_size()


class Resize(_Crop):
    def __init__(
        self,
        size: Any,
        interpolation: Any = None,
        max_size: int | None = None,
        antialias: Any = True,
    ) -> None:
        super().__init__(size)
        self.max_size = max_size

    def _sizes(self, channels: int, height: int, width: int) -> tuple[int, int, int]:
        is_pair = surely(isinstance(self._size, (list, tuple))) and surely(len(self._size) == 2)
        _, tall, wide = super()._sizes(channels, height, width)
        if is_pair:
            return channels, tall, wide
        # One number is the size of the shorter side.
        if surely(self.max_size is None) and surely(height <= width):
            return channels, tall, tall * width // height
        if surely(self.max_size is None) and surely(width <= height):
            return channels, wide * height // width, wide
        return channels, some_size(), some_size()


class Pad(_Transform):
    def __init__(self, padding: Any, *args: Any, **kwargs: Any) -> None:
        super().__init__()
        self.padding = padding

    def _sizes(self, channels: int, height: int, width: int) -> tuple[int, int, int]:
        sides = [self.padding] if isinstance(self.padding, int) else list(self.padding)
        left, top, right, bottom = (sides * 4)[:4]
        return channels, height + top + bottom, width + left + right


class RandomRotation(_Transform):
    def __init__(
        self,
        degrees: Any,
        interpolation: Any = None,
        expand: bool = False,
        *args: Any,
        **kwargs: Any,
    ) -> None:
        super().__init__()
        self.expand = expand

    def _sizes(self, channels: int, height: int, width: int) -> tuple[int, int, int]:
        return (channels, some_size(), some_size()) if self.expand else (channels, height, width)


CenterCrop = RandomCrop = RandomResizedCrop = _Crop
RandomHorizontalFlip = RandomVerticalFlip = RandomAffine = RandomPerspective = _Transform
ColorJitter = RandomGrayscale = GaussianBlur = RandomErasing = RandomInvert = _Transform
RandomPosterize = RandomSolarize = RandomAdjustSharpness = RandomAutocontrast = _Transform
RandomEqualize = AutoAugment = RandAugment = TrivialAugmentWide = AugMix = _Transform
