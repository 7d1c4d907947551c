"""The base classes of pooling layers."""

from typedtensor.nn._pooling import _AvgPool, _MaxPool

_AvgPoolNd, _MaxPoolNd = _AvgPool, _MaxPool
