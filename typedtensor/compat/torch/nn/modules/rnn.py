"""The base classes of recurrent layers."""

from typedtensor.nn._cells import _Cell
from typedtensor.nn._recurrent import _Recurrent

RNNBase, RNNCellBase = _Recurrent, _Cell
