"""Functions of whole modules, of their parameters, and of batches of sequences."""

from typedtensor.nn.utils import clip_grad as clip_grad
from typedtensor.nn.utils import fusion as fusion
from typedtensor.nn.utils import parametrizations as parametrizations
from typedtensor.nn.utils import parametrize as parametrize
from typedtensor.nn.utils import rnn as rnn
from typedtensor.nn.utils import stateless as stateless
from typedtensor.nn.utils.clip_grad import clip_grad_norm_ as clip_grad_norm_
from typedtensor.nn.utils.clip_grad import clip_grad_value_ as clip_grad_value_
from typedtensor.nn.utils.clip_grad import clip_grads_with_norm_ as clip_grads_with_norm_
from typedtensor.nn.utils.clip_grad import get_total_norm as get_total_norm
from typedtensor.nn.utils.convert_parameters import parameters_to_vector as parameters_to_vector
from typedtensor.nn.utils.convert_parameters import vector_to_parameters as vector_to_parameters
from typedtensor.nn.utils.fusion import fuse_conv_bn_eval as fuse_conv_bn_eval
from typedtensor.nn.utils.fusion import fuse_conv_bn_weights as fuse_conv_bn_weights
from typedtensor.nn.utils.fusion import fuse_linear_bn_eval as fuse_linear_bn_eval
from typedtensor.nn.utils.fusion import fuse_linear_bn_weights as fuse_linear_bn_weights
from typedtensor.nn.utils.init import skip_init as skip_init
from typedtensor.nn.utils.spectral_norm import remove_spectral_norm as remove_spectral_norm
from typedtensor.nn.utils.spectral_norm import spectral_norm as spectral_norm
from typedtensor.nn.utils.weight_norm import remove_weight_norm as remove_weight_norm
from typedtensor.nn.utils.weight_norm import weight_norm as weight_norm

clip_grad_norm = clip_grad_norm_  # its older name, which PyTorch still has
