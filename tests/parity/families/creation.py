import torch

from parity.spec import Sample, spec


def of_each_rank(make):
    return [Sample(make(*shape)) for shape in ((), (0,), (5,), (2, 3))]


def copies(make):
    yield Sample(make(2, 3), make(2, 3))
    yield Sample(make(2, 3), make(3))
    yield Sample(make(2, 3), make(dtype=torch.float64, low=0))


spec("copy_", samples=copies)
spec("cpu", "detach", "zero_", opinfo="", samples=of_each_rank)
spec("alias", samples=of_each_rank, oracle=torch.ops.aten.alias)
spec("type", samples=lambda make: [Sample(make(3), torch.float64)])
spec("type_as", samples=lambda make: [Sample(make(3), make(2, dtype=torch.float64))])
spec("fill_", opinfo="fill", samples=lambda make: [Sample(make(2, 3), make())])
spec("empty", "empty_like", "new_empty", random=True)
spec("view", "view_as", reads_strides=True)
spec("rename", "refine_names", "align_to", tested_in="ops/shape/test_names.py")
spec("cuda", "pin_memory", tested_in="cuda/test_memory.py")
