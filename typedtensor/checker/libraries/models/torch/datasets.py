"""torchvision's common data sets."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from typedtensor.checker.libraries.models.torch.data import Dataset
from typedtensor.checker.libraries.models.torch.primitives import (
    some_size,
    surely,
    unknown,
)
from typedtensor.checker.libraries.models.torch.transforms import Picture

Transform = Callable[[Any], Any] | None


class _Labelled(Dataset):
    def __init__(self, count: int, transform: Transform, target_transform: Transform) -> None:
        self._count, self.transform, self.target_transform = count, transform, target_transform

    def __len__(self) -> int:
        return self._count

    def __getitem__(self, index: int) -> tuple[Any, Any]:
        image, label = self._image(), some_size()
        return (
            image if self.transform is None else self.transform(image),
            label if self.target_transform is None else self.target_transform(label),
        )

    def _image(self) -> Any:
        return unknown()


class _Fixed(_Labelled):
    _sizes = (1, 28, 28)
    _counts = (60_000, 10_000)

    def __init__(
        self,
        root: Any,
        train: bool = True,
        transform: Transform = None,
        target_transform: Transform = None,
        download: bool = False,
    ) -> None:
        super().__init__(self._counts[0] if train else self._counts[1], transform, target_transform)
        self.train = train
        self.data = self.targets = self.classes = self._all = unknown()

    def __setattr__(self, name: str, value: Any) -> None:
        # A program that replaces the images may keep fewer of them.
        if name == "data" and hasattr(self, "_all"):
            self._count = some_size()
        super().__setattr__(name, value)

    def _image(self) -> Any:
        return Picture(*self._sizes)


class MNIST(_Fixed):
    pass


class FashionMNIST(MNIST):
    pass


class KMNIST(MNIST):
    pass


class CIFAR10(_Fixed):
    _sizes = (3, 32, 32)
    _counts = (50_000, 10_000)


class CIFAR100(CIFAR10):
    pass


class ImageFolder(_Labelled):
    def __init__(
        self,
        root: Any,
        transform: Transform = None,
        target_transform: Transform = None,
        loader: Transform = None,
        *args: Any,
        **kwargs: Any,
    ) -> None:
        super().__init__(some_size(), transform, target_transform)
        self.classes = self.class_to_idx = self.samples = self.imgs = self.targets = unknown()
        self.loader, self._is_rgb = unknown(), loader is None

    def _image(self) -> Any:
        return Picture(3, some_size(), some_size()) if surely(self._is_rgb) else unknown()


class FakeData(_Labelled):
    def __init__(
        self,
        size: int = 1000,
        image_size: tuple[int, int, int] = (3, 224, 224),
        num_classes: int = 10,
        transform: Transform = None,
        target_transform: Transform = None,
        random_offset: int = 0,
    ) -> None:
        super().__init__(size, transform, target_transform)
        self.image_size = image_size

    def _image(self) -> Any:
        return Picture(*self.image_size)
