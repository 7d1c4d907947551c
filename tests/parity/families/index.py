import torch

from parity.spec import Difference, Sample, spec

KEYS = (
    1,
    (slice(None), slice(1, None, 2)),
    (..., None, -1),
    ([2, 0], slice(None), [1, 3]),
    (0, slice(None), [3, 1]),
    (slice(None), [[0], [2]], [1, 3]),
    ([0, 2], ..., slice(None), [1, 3]),
    (slice(None), [0, 2], ..., [1, 3]),
    (torch.tensor(1), slice(None), [3, 1]),
    torch.tensor([True, False, True]),
    torch.arange(60).reshape(3, 4, 5) % 7 == 0,
    True,
    (slice(None), False),
)


def products_with_zeros(make):
    """One zero and two zeros among the factors, and ties for an extreme."""
    index = torch.tensor([0, 0, 0, 1, 1, 2])
    for reduce in ("prod", "amax", "amin"):
        for values in ([0, 2, 3, 4, 4, 1], [0, 0, 3, 0, 4, 0]):
            src = make(6)
            src.detach().copy_(torch.tensor(values))
            yield Sample(make(4), 0, index, src, reduce)


spec("__getitem__", samples=lambda make: [Sample(make(3, 4, 5), key) for key in KEYS])
spec("__setitem__", "index_put_", tested_in="ops/index/test_subscript.py")
spec(
    "gather",
    differences=[Difference("Index dtypes", lambda sample: sample.args[2].dtype == torch.uint8)],
)
spec("scatter_reduce", samples=products_with_zeros, dtypes=[torch.float32])
spec(
    "nn.functional.embedding",
    adapt=lambda sample: Sample(sample.args[1], sample.args[0], **sample.kwargs),
)
spec(
    "nn.functional.embedding_bag",
    adapt=lambda sample: Sample(sample.args[1], sample.args[0], **sample.kwargs),
)
