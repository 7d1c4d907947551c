"""What `import torch` finds under `typedtensor run`. It puts typedtensor in its own place."""

import sys

from typedtensor import compat

_torch = compat.install()
vars(_torch).update(__spec__=__spec__, __file__=__file__, __path__=__path__)
sys.modules[__name__] = _torch
