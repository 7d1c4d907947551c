"""Optimisers and their schedules."""

from typedtensor import _aliases
from typedtensor.optim import lr_scheduler as lr_scheduler
from typedtensor.optim import optimizer as optimizer
from typedtensor.optim import swa_utils as swa_utils
from typedtensor.optim._algorithms import SGD as SGD
from typedtensor.optim._algorithms import Adam as Adam
from typedtensor.optim._algorithms import AdamW as AdamW
from typedtensor.optim._algorithms import RMSprop as RMSprop
from typedtensor.optim._lbfgs import LBFGS as LBFGS
from typedtensor.optim._matrices import Adafactor as Adafactor
from typedtensor.optim._matrices import Muon as Muon
from typedtensor.optim._optimizer import Optimizer as Optimizer
from typedtensor.optim._variants import ASGD as ASGD
from typedtensor.optim._variants import Adadelta as Adadelta
from typedtensor.optim._variants import Adagrad as Adagrad
from typedtensor.optim._variants import Adamax as Adamax
from typedtensor.optim._variants import NAdam as NAdam
from typedtensor.optim._variants import RAdam as RAdam
from typedtensor.optim._variants import Rprop as Rprop
from typedtensor.optim._variants import SparseAdam as SparseAdam

# PyTorch has a module for each optimiser, and programs import from those.
_NAMES = "Adadelta Adagrad Adam Adamax AdamW ASGD LBFGS NAdam RAdam RMSprop Rprop SGD".split()
_aliases.add_submodules(
    __name__, {name.lower(): name for name in _NAMES} | {"sparse_adam": "SparseAdam"}
)
