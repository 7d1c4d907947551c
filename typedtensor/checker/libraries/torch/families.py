"""Operations, grouped by what PyTorch does with their operands' dtypes and devices.

A name here has no namespace and no trailing underscore, and an operator has its function's name.
"""

from __future__ import annotations

from typedtensor._casts.families import BITWISE, PRODUCTS, words
from typedtensor._casts.families import COMBINING as COMBINING
from typedtensor._casts.families import COMPARISONS as COMPARISONS
from typedtensor._casts.families import CONVOLUTIONS as CONVOLUTIONS
from typedtensor._casts.families import ELEMENTWISE as ELEMENTWISE
from typedtensor._casts.families import FILLING as FILLING
from typedtensor._casts.families import FLOATING as FLOATING
from typedtensor._casts.families import FOLLOWING as FOLLOWING
from typedtensor._casts.families import NORMS as NORMS
from typedtensor._casts.families import NOT_PROMOTED as NOT_PROMOTED
from typedtensor._casts.families import SCALED as SCALED

OPERATORS = {
    "truediv": "div",
    "floordiv": "floor_divide",
    "mod": "remainder",
    "and": "bitwise_and",
    "or": "bitwise_or",
    "xor": "bitwise_xor",
    "lshift": "bitwise_left_shift",
    "rshift": "bitwise_right_shift",
    "invert": "bitwise_not",
    "pos": "positive",
    **{name: name for name in words("add sub mul pow matmul neg abs eq ne lt le gt ge")},
    **{name: name for name in ("getitem", "setitem")},
}
ALIASES = {
    "subtract": "sub",
    "multiply": "mul",
    "divide": "div",
    "true_divide": "div",
    "negative": "neg",
    "clip": "clamp",
    "concat": "cat",
    "concatenate": "cat",
    "row_stack": "vstack",
    "ger": "outer",
    "not_equal": "ne",
    "less": "lt",
    "less_equal": "le",
    "greater": "gt",
    "greater_equal": "ge",
    **{f"arc{name}": f"a{name}" for name in words("sin cos tan tan2 sinh cosh tanh")},
}

# PyTorch refuses each dtype that our rule does, once the operands are promoted.
STRICT = (
    PRODUCTS
    | BITWISE
    | NORMS - {"instance_norm"}
    | words(
        "sub neg bitwise_not lt le gt ge dot mean var std var_mean std_mean norm vector_norm "
        "softmax log_softmax cross_entropy nll_loss binary_cross_entropy embedding one_hot gather "
        "scatter scatter_add index_select index_add masked_fill masked_select where getitem "
        "setitem rand randn rand_like randn_like multinomial gelu silu argmax argmin inv det "
        "cholesky solve svd eigh qr view_as_real bincount masked_scatter scatter_reduce index_copy "
        "cdist"
    )
)

# These copy from any device.
COPYING = words("setitem copy to type_as view_as reshape_as expand_as")
# PyTorch takes more shapes than our rules do, and for the second group more empty ones.
LENIENT = words("histogram trapezoid trapz cumulative_trapezoid pinv matrix_rank")
LENIENT_IF_EMPTY = CONVOLUTIONS | words(
    "cholesky batch_norm addmv scaled_dot_product_attention lu_unpack gather scatter scatter_add"
)
# Their first argument is a number, for which a 0-d tensor may stand.
CONSTRUCTORS = words(
    "arange linspace logspace zeros ones empty full eye rand randn randint randperm"
)
# PyTorch takes more dtypes than we do, and keeps them.
MORE_DTYPES = words(
    "dropout dropout1d dropout2d dropout3d interpolate l1_loss hinge_embedding_loss matrix_power "
    "pow instance_norm cummax cummin adaptive_avg_pool1d adaptive_avg_pool2d adaptive_avg_pool3d "
    "alpha_dropout feature_alpha_dropout local_response_norm poisson_nll_loss gaussian_nll_loss "
    "margin_ranking_loss cosine_embedding_loss triplet_margin_loss multilabel_soft_margin_loss"
)
# These may give a view or their very input, which still requires a gradient under `no_grad`.
VIEWS = words(
    "getitem view view_as reshape reshape_as flatten unflatten ravel squeeze unsqueeze permute "
    "transpose swapaxes swapdims t T mT H mH adjoint movedim moveaxis expand expand_as "
    "broadcast_to select narrow diagonal unfold as_strided split split_with_sizes tensor_split "
    "chunk unbind real imag conj view_as_real view_as_complex contiguous to type_as cpu cuda half "
    "bfloat16 float double cfloat cdouble positive dropout dropout1d dropout2d dropout3d"
)
# Their results have a gradient in other cases than ours.
OTHER_GRADIENTS = words("histc hinge_embedding_loss quantile nanquantile")
