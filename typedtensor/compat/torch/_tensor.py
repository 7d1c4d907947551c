"""What subclasses of `Tensor` borrow."""

from typedtensor.compat.subclasses import converted

_convert = converted
