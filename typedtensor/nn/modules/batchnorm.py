"""The batch norms, and their base class."""

from typedtensor.nn._normalisation import BatchNorm1d as BatchNorm1d
from typedtensor.nn._normalisation import BatchNorm2d as BatchNorm2d
from typedtensor.nn._normalisation import BatchNorm3d as BatchNorm3d
from typedtensor.nn._normalisation import _BatchNorm as _BatchNorm
from typedtensor.nn._sync_batch_norm import SyncBatchNorm as SyncBatchNorm
