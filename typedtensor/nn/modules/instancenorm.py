"""The instance norms, and their base class."""

from typedtensor.nn._normalisation import InstanceNorm1d as InstanceNorm1d
from typedtensor.nn._normalisation import InstanceNorm2d as InstanceNorm2d
from typedtensor.nn._normalisation import InstanceNorm3d as InstanceNorm3d
from typedtensor.nn._normalisation import _InstanceNorm as _InstanceNorm
