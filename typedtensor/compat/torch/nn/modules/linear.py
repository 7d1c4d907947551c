"""The class of attention's last projection."""

from typedtensor.nn import Linear

NonDynamicallyQuantizableLinear = Linear
