"""The Python array API standard, for libraries that are written against it.

Its arrays are ordinary tensors. Its functions promote dtypes as the standard says; a tensor's own
operators and methods stay strict.
"""

from math import e as e
from math import inf as inf
from math import nan as nan
from math import pi as pi

from typedtensor._properties import bool as bool
from typedtensor._properties import complex64 as complex64
from typedtensor._properties import complex128 as complex128
from typedtensor._properties import float32 as float32
from typedtensor._properties import float64 as float64
from typedtensor._properties import int8 as int8
from typedtensor._properties import int16 as int16
from typedtensor._properties import int32 as int32
from typedtensor._properties import int64 as int64
from typedtensor._properties import uint8 as uint8
from typedtensor.array_api import fft as fft
from typedtensor.array_api import linalg as linalg
from typedtensor.array_api._creation import *
from typedtensor.array_api._dtypes import *
from typedtensor.array_api._elementwise import *
from typedtensor.array_api._manipulation import *
from typedtensor.array_api._statistics import *

__array_api_version__ = "2024.12"
newaxis = None
