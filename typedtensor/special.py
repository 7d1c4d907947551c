"""Special functions. Those that `typedtensor` has at its top level are the very same here."""

from typedtensor._native import functions_special as _own
from typedtensor._native.functions import (
    digamma,
    erf,
    erfc,
    erfinv,
    exp2,
    expm1,
    i0,
    log1p,
    log_softmax,
    logit,
    logsumexp,
    polygamma,
    round,
    sinc,
    softmax,
    xlogy,
)
from typedtensor._native.functions import digamma as psi
from typedtensor._native.functions import igamma as gammainc
from typedtensor._native.functions import igammac as gammaincc
from typedtensor._native.functions import lgamma as gammaln
from typedtensor._native.functions import mvlgamma as multigammaln
from typedtensor._native.functions import sigmoid as expit
from typedtensor._native.functions_special import *  # noqa: F403

__all__ = [
    "digamma", "erf", "erfc", "erfinv", "exp2", "expit", "expm1", "gammainc", "gammaincc",
    "gammaln", "i0", "log1p", "log_softmax", "logit", "logsumexp", "multigammaln", "polygamma",
    "psi", "round", "sinc", "softmax", "xlogy",
]  # fmt: skip
__all__ += _own.__all__
