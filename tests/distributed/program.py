"""What each rank runs, under `typedtensor run`, for test_ranks.py."""

import copy
import datetime
import json
import os
import sys
import time
from pathlib import Path

import torch
import torch.distributed as dist
import torch.multiprocessing as mp
from torch import nn
from training import train


def raises(error, words, function, *args):
    try:
        function(*args)
    except error as raised:
        assert words in str(raised), raised
    else:
        raise AssertionError(f"{function.__name__} did not raise {error}")


def reductions(rank, size):
    everyone = torch.arange(2.0, 2 + size)
    for op, expected in {
        dist.ReduceOp.SUM: everyone.sum(),
        dist.ReduceOp.AVG: everyone.mean(),
        dist.ReduceOp.PRODUCT: everyone.prod(),
        dist.ReduceOp.MIN: 2,
        dist.ReduceOp.MAX: size + 1,
    }.items():
        for shape, dtype in [
            ((), torch.bfloat16),
            ((0,), torch.float32),
            ((7, 9001), torch.double),
        ]:
            x = torch.full(shape, 2 + rank, dtype=dtype).t()
            assert dist.all_reduce(x, op, async_op=True).wait() and (x == float(expected)).all()
    dist.all_reduce(bits := torch.tensor(1 << rank), dist.ReduceOp.BOR)
    dist.all_reduce(flag := torch.tensor(rank == 1), dist.ReduceOp.MAX)
    dist.all_reduce(lost := torch.tensor(torch.nan if rank == 1 else 0.0), dist.ReduceOp.MIN)
    assert bits == 2**size - 1 and flag and lost.isnan()
    dist.reduce(x := torch.ones(2), 1)
    assert x.tolist() == [size if rank == 1 else 1] * 2
    dist.reduce_scatter(x, [torch.full((2,), float(i)) for i in range(size)])
    assert x.tolist() == [rank * size] * 2


def exchanges(rank, size):
    ranks, own = list(range(size)), torch.tensor([rank])
    dist.all_gather(ragged := [torch.zeros(i) for i in ranks], torch.ones(rank) * rank)
    assert [x.tolist() for x in ragged] == [[i] * i for i in ranks]
    dist.all_gather_into_tensor(stacked := torch.zeros(size, 10**5).long(), own.expand(10**5))
    assert stacked[:, -1].tolist() == ranks
    dist.gather(own, gathered := [own * 0 for _ in ranks] if rank == 1 else None, 1)
    assert rank != 1 or torch.cat(gathered).tolist() == ranks
    dist.scatter(x := own * 0, [torch.tensor([i * 5]) for i in ranks] if rank == 0 else None)
    assert x.item() == rank * 5
    dist.all_to_all_single(x := torch.zeros(size).long(), torch.arange(size) + 10 * rank)
    assert x.tolist() == [10 * i + rank for i in ranks]

    dist.all_gather_object(objects := [None] * size, {"rank": own})
    assert [each["rank"].item() for each in objects] == ranks
    dist.broadcast_object_list(objects := [rank, "same"], src=1)
    assert objects == [1, "same"]
    dist.gather_object(-rank, objects := [None] * size if rank == 0 else None)
    assert rank or objects == [-i for i in ranks]
    dist.scatter_object_list(objects := [None], list("abc"[:size]) if rank == 1 else None, 1)
    assert objects == ["abc"[rank]]


def messages(rank, size):
    after, before = (rank + 1) % size, (rank - 1) % size
    first, second = torch.zeros(2, 10**5)
    waits = [dist.irecv(first, before), dist.irecv(second, before)]
    for value in (rank, rank + 10):
        dist.send(torch.full((10**5,), float(value)), after)
    dist.send(torch.tensor(7), after, tag=3)
    assert dist.recv(x := torch.tensor(0), tag=3) == before and x == 7
    assert all(work.wait() for work in reversed(waits))
    assert (first[-1], second[-1]) == (before, before + 10)
    dist.send(torch.ones(2), after)
    raises(RuntimeError, "sent shape (2,)", dist.recv, torch.ones(3), before)


def groups(rank, size):
    later = dist.new_group(range(1, size))
    dist.all_reduce(x := torch.tensor(rank + 1), group=later)
    assert x == (sum(range(2, size + 1)) if rank else 1)
    dist.broadcast(x := torch.tensor(rank), size - 1, later)
    assert (x, dist.get_rank(later)) == (size - 1 if rank else 0, rank - 1)

    raises(RuntimeError, "on rank 1", dist.all_reduce, torch.ones(1 + rank))
    raises(ValueError, "rank 1 called", dist.all_reduce if rank else dist.broadcast, x)
    raises(ValueError, "rank 1 must pass", dist.all_gather, [x] * (size - (rank == 1)), x)
    raises(RuntimeError, "has dtype", dist.all_gather, [x] * size, x.float() if rank else x)
    raises(RuntimeError, "on rank 1", nn.parallel.DistributedDataParallel, nn.Linear(1 + rank, 1))

    hasty = dist.new_group(timeout=datetime.timedelta(seconds=0.05))
    if rank == 0:
        raises(RuntimeError, "timed out", dist.recv, x, 1, hasty)
    dist.barrier()


def wrapper(rank, size):
    layer = nn.Linear(1, 1, bias=False)
    layer.register_buffer("seen", torch.tensor(rank))
    model = nn.parallel.DistributedDataParallel(layer, find_unused_parameters=True)
    x, mean = torch.tensor([float(rank)]), (size - 1) / 2
    layer.seen += rank + 1
    first, second = model(x), model(2 * x)
    assert layer.seen == 1
    first.backward()
    second.backward()
    assert layer.weight.grad == 3 * mean

    twin = copy.deepcopy(model)
    twin(x).backward()
    assert (twin.module.weight.grad, layer.weight.grad) == (mean, 3 * mean)

    model.zero_grad()
    with model.no_sync():
        model(x).backward()
    assert layer.weight.grad == rank
    layer.forward = lambda x: x * layer.weight[0] if rank else x * 2
    model(x.requires_grad_()).backward()
    assert layer.weight.grad == 2 * mean


def everything(folder):
    rank, size = dist.get_rank(), dist.get_world_size()
    for part in (reductions, exchanges, messages, groups, wrapper):
        part(rank, size)
    Path(folder, f"{rank}.json").write_text(json.dumps(train()))
    dist.destroy_process_group()


def launched(folder):
    raises(ValueError, "init_process_group", dist.get_rank)
    dist.init_process_group("gloo")
    assert int(os.environ["LOCAL_RANK"]) == int(os.environ["RANK"]) == dist.get_rank()
    everything(folder)


def one_of_spawned(rank, folder, finished):
    for _ in range(2):
        dist.init_process_group("gloo", f"file://{folder}/meeting", world_size=3, rank=rank)
        everything(folder)
    finished[rank] = 1


def spawned(folder):
    mp.spawn(one_of_spawned, (folder, finished := torch.zeros(3)), nprocs=3)
    assert finished.all()


def failing():
    dist.init_process_group()
    if dist.get_rank() == 1:
        raise KeyError("the second rank fails")
    time.sleep(600)


if __name__ == "__main__":
    globals()[sys.argv[1]](*sys.argv[2:])
