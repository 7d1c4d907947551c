"""What each of two MPI ranks runs for test_mpi.py. Rank 0 prints the weights it trained."""

import json

import numpy as np

import typedtensor as tt
from typedtensor import distributed

rank = distributed.get_rank()
assert distributed.get_world_size() == 2

for op, expected in {"sum": 5, "mean": 2.5, "prod": 6, "min": 2, "max": 3}.items():
    for dtype in (tt.bfloat16, tt.float64):
        x = tt.full((2, 3), 2 + rank, dtype=dtype, names=("a", "b")).T
        assert distributed.all_reduce(x, op) is x
        assert (x.tolist(), x.names) == ([[expected] * 2] * 3, ("b", "a"))
for holder in (0, 1):
    assert distributed.all_reduce(tt.tensor(tt.nan if rank == holder else 1.0), "max").isnan()
assert distributed.broadcast(tt.tensor([rank == 1, False]), src=1).tolist() == [True, False]

for error, disagree in [
    (tt.ShapeError, lambda: distributed.all_reduce(tt.ones(2 + rank))),
    (tt.ShapeError, lambda: distributed.all_reduce(tt.ones(2, names=("ab"[rank],)))),
    (tt.DTypeError, lambda: distributed.broadcast(tt.ones(2).to([tt.float32, tt.int32][rank]))),
    (tt.DeviceError, lambda: distributed.broadcast(tt.ones(2, device=["cpu", "meta"][rank]))),
    (TypeError, lambda: distributed.all_reduce([tt.ones(2), None][rank])),
    (ValueError, lambda: [distributed.all_reduce, distributed.broadcast][rank](tt.ones(2))),
]:
    try:
        disagree()
    except error as raised:
        assert "rank 1" in str(raised)
    else:
        raise AssertionError(f"rank {rank} did not raise {error}")

random = np.random.default_rng(0)
inputs, targets = (tt.tensor(random.random(shape))[rank::2] for shape in ((16, 3), (16, 2)))
w = tt.tensor(random.random((3, 2)) + rank, requires_grad=True)
distributed.broadcast(w)
optimiser = tt.optim.SGD([w], lr=0.1, momentum=0.9)
for _ in range(20):
    optimiser.zero_grad()
    ((inputs @ w).tanh() - targets).square().mean().backward()
    distributed.average_gradients([w])
    optimiser.step()
if rank == 0:
    print(json.dumps(w.tolist()))
