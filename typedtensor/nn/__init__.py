"""Layers and the modules that hold them."""

from typedtensor.nn import functional as functional
from typedtensor.nn import init as init
from typedtensor.nn._containers import ModuleDict as ModuleDict
from typedtensor.nn._containers import ModuleList as ModuleList
from typedtensor.nn._containers import ParameterDict as ParameterDict
from typedtensor.nn._containers import ParameterList as ParameterList
from typedtensor.nn._containers import Sequential as Sequential
from typedtensor.nn._linear import Embedding as Embedding
from typedtensor.nn._linear import Flatten as Flatten
from typedtensor.nn._linear import Identity as Identity
from typedtensor.nn._linear import Linear as Linear
from typedtensor.nn._linear import Unflatten as Unflatten
from typedtensor.nn._module import Module as Module
from typedtensor.nn._parameter import Parameter as Parameter
