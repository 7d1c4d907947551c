"""The base class of all layers."""

from typedtensor.nn._module import Module as Module
