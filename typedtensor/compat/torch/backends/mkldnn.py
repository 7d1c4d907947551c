"""oneDNN, which we do not use."""

from typedtensor.compat.eager import Scope, never

enabled = deterministic = False
is_available = never
flags = Scope
