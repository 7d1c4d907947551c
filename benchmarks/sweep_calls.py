"""Calls of every declared operation, as Python text over the variables of sweep_inputs.py.

A call is made from the operation's parameters. The tables here give the arguments where the
parameters do not say enough, and further calls where the arguments choose another kernel.
"""

import re
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

sys.path.append(str(Path(__file__).resolve().parents[1] / "native"))

from codegen.entries import entries_of
from codegen.model import load_operations

# The first pattern that matches an operation's name gives its calls' arguments, split by " | ".
# `{rank}` is the 1, 2 or 3 of a name such as `conv2d`, and `{input}` a batch of that rank.
ARGUMENTS = {
    r"add|mul": "x, y | x, 3 | x, v | x, v[:, None]",
    r"sub|div|remainder|floor_divide|eq|lt|bitwise_and": "x, y | x, 3",
    r"pow": "p, y | x, 2 | x, 3 | p, 0.3",
    r"clamp": "x, -1, 1 | x, min=0 | x, y, z",
    r"clamp_m..": "x, 0",
    r"where": "mask, x, y | mask, x, 0",
    r"lerp": "x, y, 0.3 | x, y, p",
    r"bitwise_\w+_shift": "x, 3",
    r"isin": "x, v",
    r"equal|allclose": "x, y | x, out",
    r"is_nonzero": "x[0, 0]",
    r"ldexp": "x, mask.int()",
    r"polygamma": "1, p | 2, p",
    r"mvlgamma": "above_one, 2",
    r"acosh": "above_one",
    r"special\.zeta": "above_one, p",
    r"special\.\w+_polynomial_\w+": "p, 5",
    r"log(2|10|1p|it)?|r?sqrt|a(sin|cos|tanh)|erfinv|(l|di)gamma": "p",
    r"special\.(entr|ndtri|\w*bessel_[yk].)|bernoulli|poisson|standard_gamma": "p",
    r"igammac?|xlogy|special\.xlog1py|float_power|polar": "p, q",
    r"F\.binary_cross_entropy|F\.kl_div": "p, target",
    r"F\.threshold": "x, 0, 1",
    r"F\.prelu": "image, gain",
    r"F\.dropout\dd": "{input}",
    r"(cum)?prod": "near_one, 0 | near_one, 1",
    r"sum|mean|amax|argmax|var|max": "x | x, 0 | x, 1 | points, 1 | image, 1",
    r"nansum|nanmean|amin|argmin|min|std|all|any|count_nonzero|median": "x | x, 0 | x, 1",
    r"cum(sum|max|min)|logcumsumexp|logsumexp|(F\.)?(log_)?softmax|sort": "x, 0 | x, 1",
    r"argsort": "x, dim=0, stable=True | x, dim=1, stable=True",
    r"norm|linalg\.vector_norm": "x | x, dim=0 | x, dim=1 | x, 1, 1",
    r"topk": "x, 1 | x, 5 | x, n // 2 | x, 5, 0 | flat, 20",
    r"kthvalue": "x, 5",
    r"(nan)?quantile": "x, 0.3, 1",
    r"renorm": "x, 2, 0, 1",
    r"(cumulative_)?trapezoid": "x",
    r"cov|corrcoef": "a",
    r"bincount": "index.flatten()",
    r"histogram": "flat, 50",
    r"searchsorted": "edges, x",
    r"bucketize": "x, edges",
    r"unique(_consecutive)?": "flat",
    r"gather": "x, 0, index | x, 1, index",
    r"scatter": "x, 1, permutations, y | x, 0, permutations.T, y | x, 1, index, 2",
    r"scatter_add": "x, 0, index, y | x, 1, index, y",
    r"scatter_reduce": "x, 1, index, y, 'amax' | x, 0, index, y, 'mean'",
    r"index_select": "x, 0, rows | x, 1, rows",
    r"index_add": "x, 0, rows, y | x, 1, rows, y",
    r"index_copy": "x, 0, order, y | x, 1, order, y",
    r"index_fill": "x, 0, rows, 2 | x, 1, rows, 2",
    r"index_put": "x, (order,), y | x, (index, permutations), y, True",
    r"Tensor\.index_put_": "out, (order,), y",
    r"take_along_dim": "x, index, 1",
    r"nonzero|argwhere": "mask",
    r"Tensor\.__getitem__": "x, 3 | x, rows | x, mask | x, (index, permutations)",
    r"Tensor\.__setitem__": "out, order, y | out, mask, 0",
    r"select_scatter": "x, v, 1, 3",
    r"diagonal_scatter": "x, v",
    r"F\.embedding": "rows, x | index[:, :20], features",
    r"F\.one_hot": "rows, n",
    r"F\.scaled_dot_product_attention": "heads, heads2, heads3",
    r"F\.conv\dd": "{input}, filter{rank}",
    r"F\.conv_transpose\dd": "{input}, filter{rank}.transpose(0, 1)",
    r"F\.(max|avg)_pool\dd": "{input}, 2 | {input}, 3, 2, 1",
    r"F\.adaptive_\w+": "{input}, 1 | {input}, 3",
    r"F\.max_unpool\dd": "*pooled{rank}, 2",
    r"F\.lp_pool\dd": "{input}, 2, 2",
    r"F\.fractional_\w+": "{input}, 2, output_ratio=[0.5] * {rank}",
    r"F\.unfold|F\.channel_shuffle|(F\.)?pixel_(un)?shuffle": "image, 2",
    r"F\.fold": "patches, image.shape[2:], 2",
    r"F\.pad": " | ".join(
        f"image, (2, 2, 2, 2), {mode!r}"
        for mode in ("constant", "reflect", "replicate", "circular")
    ),
    r"F\.interpolate": " | ".join(
        f"image, scale_factor={factor}, mode={mode!r}"
        for factor, mode in ((2, "nearest"), (2, "bilinear"), (0.5, "bilinear"), (1.5, "bicubic"))
    ),
    r"F\.(layer|rms)_norm": "x, (n,), v",
    r"F\.batch_norm": "image, None, None, gain, shift, True | x, u.detach(), v.detach().abs()",
    r"F\.instance_norm": "image",
    r"F\.group_norm": "image, 4, gain, shift",
    r"F\.(cross_entropy|nll_loss|multi_margin_loss)": "x, rows",
    r"F\.multilabel_margin_loss": "x[:, :20], index[:, :20] % 21 - 1",
    r"F\.hinge_embedding_loss": "x, signs",
    r"F\.binary_cross_entropy_with_logits": "x, target",
    r"cdist": "features, features + 1 | features, features + 1, 1",
    r"matmul": "a, b | x, v | v, x | stack, stack2",
    r"F\.linear": "a, b, column | v, x | y[:4], x",
    r"mm|inner": "a, b",
    r"addmm": "c, a, b",
    r"bmm": "stack, stack2",
    r"baddbmm": "stack, stack, stack2",
    r"addbmm": "stack[0], stack, stack2",
    r"mv": "x, v",
    r"addmv": "u, x, v",
    r"addr": "x, u, v",
    r"v?dot": "flat, flat2",
    r"outer|meshgrid|cartesian_prod": "u, v",
    r"kron": "features, x[:4, :4]",
    r"(linalg\.)?cross": "points, points2, dim=1",
    r"einsum": "'ij,jk->ik', a, b | 'ij,ij->i', x, y",
    r"tensordot": "a, b, 1",
    r"linalg\.multi_dot": "[a, b, c]",
    r"linalg\.matrix_power": "S, 3",
    r"linalg\.(matrix_)?norm": "x",
    r"linalg\.vecdot": "x, y",
    r"(linalg\.)?vander": "near_one[0]",
    r"lu_unpack": "*LU",
    r"linalg\.lu_solve": "*LU, M",
    r"lu_solve": "M, *LU",
    r"linalg\.ldl_solve": "*LD, M",
    r"cholesky_solve": "M, L",
    r"cholesky_inverse": "L",
    r"linalg\.solve_triangular": "S, M, upper=True",
    r"linalg\.householder_product": "*QR",
    r"ormqr": "*QR, N",
    r"linalg\.tensorinv": "S, 1",
    r"linalg\.tensorsolve": "S, M[0]",
    r"fft\.(irfft|hfft).?": "spectrum",
    r"stft": "flat, 32, window=window, return_complex=True",
    r"istft": "frames, 32, window=window",
    r"fft\.r?fftfreq|arange|randperm|\w+_window": "n * n, dtype=dtype",
    r"(lin|log)space": "0, 3, n * n, dtype=dtype",
    r"eye": "n, dtype=dtype",
    r"tri._indices": "n, n",
    r"empty|zeros|ones|randn?": "n, n, dtype=dtype",
    r"full": "(n, n), 2, dtype=dtype",
    r"randint": "100, (n, n), dtype=dtype",
    r"randint_like": "x, 100",
    r"empty_strided": "(n, n), (1, n), dtype=dtype",
    r"Tensor\.new_(empty|zeros|ones)": "x, n, n",
    r"Tensor\.new_full": "x, (n, n), 2",
    r"Tensor\.to": " | ".join(
        f"x, m.{dtype}" for dtype in ("float32", "float64", "bfloat16", "int64", "int32", "bool")
    ),
    r"Tensor\.type": "x, m.float16",
    r"Tensor\.(geometric|bernoulli)_": "out, 0.3",
    r"Tensor\.fill_": "out, 2",
    r"binomial": "(above_one * 9).round(), p",
    r"dirichlet": "above_one",
    r"multinomial": "p, 1 | p, 10, True",
    r"normal": "x, p",
    r"real|imag|view_as_real|conj_physical": "spectrum",
    r"view_as_complex": "x.view(n, -1, 2)",
    r"diag(_embed|flat)?|combinations": "v",
    r"cat|stack": "[x, y] | [x, y], -1",
    r"(Tensor\.)?split|chunk|tensor_split|[vh]split": "x, 4",
    r"dsplit": "image, 2",
    r"split_with_sizes": "x, [4, n - 4]",
    r"block_diag|broadcast_tensors": "x, y",
    r"flip": "x, (0,) | x, (1,)",
    r"roll": "x, 5 | x, 5, 0 | x, 5, 1 | image, (2, 2), (2, 3)",
    r"Tensor\.repeat|tile": "x, (2, 1) | x, (1, 2)",
    r"repeat_interleave": "x, 2, 0 | x, 2, 1 | x, rows % 3, 0",
    r"Tensor\.view|reshape": "x, (-1,)",
    r"unflatten": "x, 1, (4, -1)",
    r"as_strided": "x, (n, 4), (4, 1)",
    r"Tensor\.unfold": "x, 1, 4, 2",
    r"permute": "x, (1, 0)",
    r"transpose|swapaxes|movedim|select": "x, 0, 1",
    r"Tensor\.expand|broadcast_to": "v, (n, n)",
    r"narrow": "x, 1, 2, 8",
    r"quantize_per_tensor": "x, 0.1, 0, m.qint8",
    r"quantize_per_channel": "x, p[0], rows * 0, 0, m.qint8",
    r"(Tensor\.)?(dequantize|int_repr|q_scale|q_zero_point)": "quantized",
    r"(Tensor\.)?q_per_channel_\w+": "by_channel",
    r"sparse_coo_tensor": "index[:2], v, (n, n)",
    r"Tensor\.(to_dense|_?indices|_?values|coalesce|is_coalesced|_nnz|\w+_dim)": "sparse",
    r"F\.grid_sample": "image, image[:, :2].permute(0, 2, 3, 1)",
    r"F\.affine_grid": "heads[:, 0, :2, :3], image.shape",
    r"F\.bilinear": "features, features, heads[0, :, :1].expand(4, 32, 32)",
    r"F\.embedding_bag": "index[:, :20], features",
    r"(Tensor\.)?put": "x, order, v",
    r"unravel_index": "index, (n // 4, 4)",
    r"nonzero_static": "mask, size=n",
    r"index_reduce": "x, 0, rows, y, 'amax'",
    r"F\.ctc_loss": "heads[0].transpose(0, 1).log_softmax(2), index[:4, :3] % 31 + 1, "
    "[heads.size(2)] * 4, [3] * 4",
    r"(F\.)?pdist": "features",
    r"F\.gaussian_nll_loss": "x, y, p",
    r"F\.(multilabel_)?soft_margin_loss": "x, signs",
    r"F\.margin_ranking_loss": "x, y, signs",
    r"F\.cosine_embedding_loss": "x, y, signs[0]",
    r"F\.local_response_norm": "image, 3",
    r"F\.(feature_)?alpha_dropout": "image, 0.5, True",
    r"F\.softmin": "x, 1",
    r"Tensor\.sum_to_size": "x, 1, n",
    r"hspmm": "sparse, features",
}
# Calls of undeclared functions, of in-place forms, and of several operations at once.
OTHER_CALLS = {
    "loss": ["F.cosine_similarity(x, y)", "F.pairwise_distance(x, y)"],
    "pointwise": ["out.add_(y)", "out.mul_(1)", "out.clamp_(-1, 1)"],
    "shape": ["m.conj(spectrum).resolve_conj()"],  # PyTorch's `conj` alone only sets a flag.
}
INTEGER_ONLY = r"bitwise_\w+|gcd|lcm|randperm"
UNPREDICTABLE = (
    r"(Tensor\.new_)?empty\w*|F\.(\w*dropout\w*|fractional_\w+|gumbel_softmax)|\w+_lowrank"
)
ANY_SIGN = r"linalg\.(eigh|svd|qr)"
ANY_ORDER = r"linalg\.eig(vals)?"


@dataclass(frozen=True)
class Call:
    name: str
    family: str
    text: str
    compared: Literal["values", "first result", "magnitudes", "spectrum", "shapes"] = "values"
    """What must agree. Ties may have any of their indices, singular vectors either sign, and
    eigenvalues any order."""

    @property
    def usual_dtype(self) -> str:
        return "int64" if re.fullmatch(INTEGER_ONLY, self.name) else "float32"


def arguments_from_parameters(entry: Any) -> str:
    operation = entry.operations[0]
    tensors = iter("SMN" if operation.family == "linalg" else "xyz")
    arguments = []
    for parameter in operation.parameters:
        kind = parameter.kind
        if parameter.has_default:
            continue
        if kind.own_dtypes == "kBool":
            arguments.append("mask")
        elif kind.native == "Tensor" and "Int64" in (kind.own_dtypes or ""):
            arguments.append("index")
        elif kind.native == "Tensors":
            arguments.append("[x, y]")
        elif "Tensor" in kind.stub and not kind.stored and "Number" not in kind.native:
            arguments.append(next(tensors, "x"))
        else:
            arguments.append("1")
    if entry.in_place and arguments:
        arguments[0] = "out"
    return ", ".join(arguments)


def calls_of(entry: Any) -> Iterator[Call]:
    name = entry.qualified_name.replace("nn.functional.", "F.")
    family = entry.operations[0].family
    given = next((text for key, text in ARGUMENTS.items() if re.fullmatch(key, name)), None)
    if rank := re.search(r"([123])d$", name):
        batch = {"1": "sequence", "2": "image", "3": "volume"}[rank[1]]
        given = given and given.format(rank=rank[1], input=batch)
    compared: Any = "first result" if family == "sort" else "values"
    if family == "random" or re.fullmatch(UNPREDICTABLE, name):
        compared = "shapes"
    elif re.fullmatch(ANY_SIGN, name):
        compared = "magnitudes"
    elif re.fullmatch(ANY_ORDER, name):
        compared = "spectrum"
    for arguments in (given or arguments_from_parameters(entry)).split(" | "):
        receiver, _, others = arguments.partition(", ")
        text = {
            "Function": f"{'' if name.startswith('F.') else 'm.'}{name}({arguments})",
            "Method": f"{receiver}.{entry.name}({others})",
            "Attribute": f"{receiver}.{entry.name}",
        }[entry.form]
        yield Call(name, family, text, compared)


def all_calls() -> list[Call]:
    main_forms: dict[tuple[str, str], Any] = {}
    for entry in entries_of(load_operations()):
        operation = entry.operations[0]
        main_forms.setdefault((operation.declared.module, operation.name), entry)
    del main_forms["", "conj"]
    return [call for entry in main_forms.values() for call in calls_of(entry)] + [
        Call(text.partition("(")[0].replace("out.", "Tensor.").removeprefix("m."), family, text)
        for family, texts in OTHER_CALLS.items()
        for text in texts
    ]
