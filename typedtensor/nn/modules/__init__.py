"""The base classes of layers, at PyTorch's paths, for `isinstance` and for subclasses."""

from typedtensor.nn._module import Module as Module
from typedtensor.nn.modules import batchnorm as batchnorm
from typedtensor.nn.modules import instancenorm as instancenorm
from typedtensor.nn.modules import module as module
