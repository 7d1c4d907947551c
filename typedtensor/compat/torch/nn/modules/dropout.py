"""The base class of dropout layers."""

from typedtensor.nn._activation import _Dropout

_DropoutNd = _Dropout
