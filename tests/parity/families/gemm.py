import torch
import torch.nn.functional as F

from parity.spec import Difference, Sample, either_is_not_finite, ours_is_nan, spec

NUMERIC = (torch.float32, torch.float64, torch.int64, torch.bfloat16, torch.complex64)
EMPTY_PRODUCTS = "Products of empty tensors"
NON_FINITE = "NaN and infinity in products"


def is_finite(tensor):
    return bool(tensor.isfinite().all())


def sums_narrow_integers(sample):
    operands = sample.tensors()
    if operands[0].dtype not in (torch.bool, torch.uint8, torch.int32):
        return False
    if operands[0].dtype == torch.bool:
        terms, arrow, output = sample.args[0].replace(" ", "").partition("->")
        letters = [letter for letter in terms if letter != ","]
        return bool(set(letters) - set(output) if arrow else len(set(letters)) < len(letters))
    return torch.einsum(*sample.args).dtype != operands[0].dtype


def broadcast_products(make):
    yield Sample(make(3, 4), make(5, 4, 1))
    yield Sample(make(2, 1, 3, 4), make(5, 4, 2))
    yield Sample(make(1, 3, 4), make(2, 5, 4, 2))
    yield Sample(make(4), make(2, 3, 4, 2))
    yield Sample(make(3, 4), make(0, 4, 2))


def linear_layers(make):
    yield Sample(make(2, 3), make(3))
    yield Sample(make(3), make(3))
    yield Sample(make(2, 3), make(4, 3), make(2, 4))
    yield Sample(make(2, 3), make(4, 3), make())
    yield Sample(make(2, 0), make(4, 0), make(4))


def equations(make):
    yield Sample("ii", make(3, 3))
    yield Sample("iiji->ji", make(3, 3, 2, 3))
    yield Sample(" b A , a b ", make(2, 3), make(4, 2))
    yield Sample("bhqd,bhkd->bhkq", make(2, 3, 4, 5), make(2, 3, 6, 5))
    yield Sample("ij,ij->j", make(3, 1), make(1, 4))
    yield Sample("ij,jk->ik", make(3, 1), make(4, 2))
    yield Sample("ij,jk->ik", make(3, 0), make(1, 2))
    yield Sample("a...b,b...->...a", make(2, 3, 1, 4), make(4, 5))
    yield Sample("...i,...i->", make(2, 3), make(4, 1, 3))
    yield Sample(",i->i", make(), make(3))
    yield Sample("", make())
    yield Sample("bi,oij,bj->bo", make(2, 3), make(4, 3, 5), make(2, 5))
    yield Sample("i,i,i,j->", make(3), make(3), make(1), make(2))
    yield Sample("ab,bc,cd,de,ea", [make(2, 3), make(3, 4), make(4, 2), make(2, 3), make(3, 2)])


def dims_to_contract(make):
    yield Sample(make(2, 3), make(4), 0)
    yield Sample(make(2, 3, 4), make(4, 5, 2), ([-1, 0], [0, -1]))
    yield Sample(make(2, 3), make(4), ([], []))


spec("matmul", samples=broadcast_products, dtypes=NUMERIC)
spec("nn.functional.linear", samples=linear_layers)
spec(
    "einsum",
    samples=equations,
    adapt=lambda sample: Sample(sample.args[1], *sample.args[0]),
    differences=[Difference("einsum keeps its dtype", sums_narrow_integers)],
)
spec("tensordot", samples=dims_to_contract)
spec("kron", samples=lambda make: [Sample(make(2), make(3, 1, 2)), Sample(make(), make(2, 2))])
spec(
    "addmv",
    differences=[
        Difference(EMPTY_PRODUCTS, lambda s: s.args[0].ndim == 0 and not s.args[1].numel())
    ],
)
spec(
    "cdist",
    differences=[
        Difference(
            NON_FINITE,
            lambda s: s.args[2] == torch.inf and any(x.isnan().any() for x in s.tensors()),
            ours_is_nan,
        )
    ],
)
spec(
    *(f"nn.functional.conv{rank}d" for rank in (1, 2, 3)),
    differences=[
        Difference(EMPTY_PRODUCTS, lambda s: s.args[1].ndim > 2 and not s.args[1].shape[1])
    ],
)


def folds(make):
    yield Sample(make(2, 12, 12), (4, 5), 2)
    yield Sample(make(6, 10), (5, 6), (2, 3), (2, 1), (1, 0), (1, 2))
    yield Sample(make(0, 4, 1), 2, 2)
    yield Sample(make(1, 9, 4), output_size=2, kernel_size=3, padding=2, stride=3)


spec("nn.functional.fold", samples=folds)
spec(
    "nn.functional.unfold", samples=lambda make: [Sample(make(2, 5, 19), (2, 3), (1, 2), 3, (2, 1))]
)


def attentions(make):
    heads = make(2, 4, 3, 5), make(2, 4, 6, 5), make(2, 4, 6, 7)
    yield Sample(*heads, scale=0.7)
    yield Sample(*heads, make(2, 1, 1, 6, dtype=torch.bool))
    yield Sample(*heads, make(4, 3, 1, dtype=torch.bool))
    yield Sample(*heads, make(4, 3, 6))
    yield Sample(make(7, 5), make(4, 5), make(4, 2), is_causal=True)
    yield Sample(make(3, 5), make(6, 5), make(2, 6, 2))
    yield Sample(make(2, 3, 5), make(2, 0, 5), make(2, 0, 2))
    for key_heads, value_heads in ((2, 2), (1, 1), (3, 2)):
        grouped = make(2, 6, 3, 5), make(2, key_heads, 4, 5), make(2, value_heads, 4, 5)
        yield Sample(*grouped, make(6, 1, 4), enable_gqa=True)
        yield Sample(*grouped, is_causal=True, enable_gqa=True)


def hides_non_finite(sample):
    query, key, value = sample.args[:3]
    if sample.kwargs.get("is_causal"):
        return not all(map(is_finite, (query, key, value)))
    return bool(value.isinf().any())


def broadcasts_nothing(sample):
    query, _, value = operands = sample.args[:3]
    return not (query.numel() and value.numel()) and len({x.shape[:-2] for x in operands}) > 1


def attention_with_second_derivative(*args, **kwargs):
    with torch.nn.attention.sdpa_kernel(torch.nn.attention.SDPBackend.MATH):
        return F.scaled_dot_product_attention(*args, **kwargs)


spec(
    "nn.functional.scaled_dot_product_attention",
    samples=attentions,
    dtypes=(torch.float32, torch.float64, torch.bfloat16, torch.float16),
    oracle=attention_with_second_derivative,
    differences=[
        Difference(NON_FINITE, hides_non_finite, either_is_not_finite),
        Difference(EMPTY_PRODUCTS, broadcasts_nothing),
    ],
    # Dropout draws other numbers than PyTorch's; ops/attention/test_attention.py checks it.
    adapt=lambda sample: Sample(*sample.args, **{**sample.kwargs, "dropout_p": 0.0}),
)
