"""Running one model on several ranks or GPUs, each with its own part of the batch."""

from typedtensor.nn.parallel.data_parallel import DataParallel as DataParallel
from typedtensor.nn.parallel.data_parallel import data_parallel as data_parallel
from typedtensor.nn.parallel.distributed import DistributedDataParallel as DistributedDataParallel
