"""Optimisers, whose step is one pass over each parameter, and their schedules."""

from typedtensor.optim import lr_scheduler as lr_scheduler
from typedtensor.optim._algorithms import SGD as SGD
from typedtensor.optim._algorithms import Adam as Adam
from typedtensor.optim._algorithms import AdamW as AdamW
from typedtensor.optim._algorithms import RMSprop as RMSprop
from typedtensor.optim._optimizer import Optimizer as Optimizer
