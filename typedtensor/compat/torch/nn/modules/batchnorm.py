"""The base class of batch and instance norms."""

from typedtensor.nn._normalisation import _OverChannels

_NormBase = _OverChannels
