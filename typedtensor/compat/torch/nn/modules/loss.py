"""The base classes of losses."""

from typedtensor.nn._loss import _Loss as _Loss
from typedtensor.nn._loss import _WeightedLoss as _WeightedLoss
