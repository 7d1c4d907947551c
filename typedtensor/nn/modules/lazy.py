"""The base of lazy layers, under PyTorch's path."""

from typedtensor.nn._lazy import LazyModuleMixin as LazyModuleMixin
