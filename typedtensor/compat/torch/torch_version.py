"""The class of `torch.__version__`."""

from __future__ import annotations

import operator
import re
from collections.abc import Callable
from typing import Any


def _release(version: object) -> tuple[int, ...]:
    text = ".".join(map(str, version)) if isinstance(version, tuple) else str(version)
    numbers = re.match(r"[\d.]*", text)[0].split(".")  # type: ignore[index]
    return (*(int(number) for number in numbers if number), 0, 0, 0)[:3]


def _by_release(compare: Callable[[Any, Any], bool]) -> Callable[[Any, Any], bool]:
    return lambda self, other: compare(_release(self), _release(other))


class TorchVersion(str):
    """A string that compares as a version does, so that "2.13.0" is above "2.8"."""

    __slots__ = ()
    __hash__ = str.__hash__
    __eq__, __ne__ = _by_release(operator.eq), _by_release(operator.ne)
    __lt__, __le__ = _by_release(operator.lt), _by_release(operator.le)
    __gt__, __ge__ = _by_release(operator.gt), _by_release(operator.ge)
