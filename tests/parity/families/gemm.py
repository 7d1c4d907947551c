import torch

from parity.spec import Difference, Sample, neither_is_finite, spec

NUMERIC = (torch.float32, torch.float64, torch.int64, torch.bfloat16, torch.complex64)
EMPTY_PRODUCTS = "Products of empty tensors"
NON_FINITE = "NaN and infinity in products"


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
    "nn.functional.bilinear",
    differences=[
        Difference(
            NON_FINITE, lambda s: any(x.isinf().any() for x in s.tensors()), neither_is_finite
        )
    ],
)
