"""Which PyTorch this stands for."""

import typedtensor as tt
from typedtensor.compat import PYTORCH_VERSION

__version__ = PYTORCH_VERSION
cuda = "13.0" if tt.cuda.is_available() else None
hip = rocm = xpu = None
debug = False
git_version = f"typedtensor {tt.__version__}"
