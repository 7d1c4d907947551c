"""The operations that layers are made of."""

from typedtensor._native.functions_nn_functional import *  # noqa: F403
from typedtensor.nn._compositions import *  # noqa: F403
