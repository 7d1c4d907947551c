import torch

from parity.spec import Sample, spec

KEYS = (
    1,
    (slice(None), slice(1, None, 2)),
    (..., None, -1),
    ([2, 0], slice(None), [1, 3]),
    (0, slice(None), [3, 1]),
    (slice(None), [[0], [2]], [1, 3]),
    torch.tensor([True, False, True]),
    torch.arange(60).reshape(3, 4, 5) % 7 == 0,
    True,
)


def writes(make):
    for key in KEYS:
        shape = torch.zeros(3, 4, 5)[key].shape
        for value in (make(*shape), make(1, *shape[-1:]), make(), 1):
            yield Sample(make(3, 4, 5), key, value)


spec("__getitem__", samples=lambda make: [Sample(make(3, 4, 5), key) for key in KEYS])
spec("__setitem__", "index_put_", tested_in="ops/test_subscript.py")
spec("set_", tested_in="ops/test_strided.py")
spec("rearrange", tested_in="ops/test_rearrange.py")
spec("as_strided", "view_as_complex", reads_strides=True)
spec("empty_strided", random=True)
spec("is_conj", "is_neg", samples=lambda make: [Sample(make(2))])
