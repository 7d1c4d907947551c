"""Short ways to write the hints and the expectations of these tests."""

import re

import pytest

import typedtensor as tt


def F(shape):
    return tt.Float[tt.Tensor, shape]


Nested = F("n") | list["Nested"]


def named(**sizes):
    return tt.zeros(tuple(sizes.values()), names=tuple(sizes))


def refused(*pieces, error=tt.ShapeError):
    """The message has the pieces, in this order."""
    return pytest.raises(error, match="(?s)" + ".*".join(map(re.escape, pieces)))


def taking(*hints, result=object):
    """A checked `f(a, b, c)` that returns its last argument."""

    def f(a=None, b=None, c=None):
        return (a, b, c)[len(hints) - 1]

    f.__annotations__ = dict(zip("abc", hints, strict=False)) | {"return": result}
    return tt.checked(f)
