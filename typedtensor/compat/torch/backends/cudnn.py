"""cuDNN, which we do not use."""

from types import SimpleNamespace

from typedtensor.compat.eager import Scope, ignored, never

enabled = allow_tf32 = True
benchmark = deterministic = False
conv, rnn = SimpleNamespace(fp32_precision="ieee"), SimpleNamespace(fp32_precision="ieee")
is_available = is_acceptable = never
version = ignored
flags = Scope
