"""Child processes: starting them, sharing memory with them, and their failures."""

import copy
import datetime
import multiprocessing
import os
import signal
import time

import psutil
import pytest

import typedtensor as tt
from spawned import double_each
from typedtensor import distributed, nn
from typedtensor.multiprocessing import ProcessExitedException, ProcessRaisedException, spawn


def fork(function, count=2, **options):
    return spawn(function, nprocs=count, start_method="fork", **options)


def test_a_failure_names_its_process_and_stops_the_others():
    with pytest.raises(ProcessRaisedException, match=r"(?s)process 1.*ZeroDivisionError") as raised:
        fork(lambda i: 1 / 0 if i else time.sleep(600))
    assert raised.value.error_index == 1
    with pytest.raises(ProcessExitedException, match=r"process 1 .* signal 9"):
        fork(lambda i: os.kill(os.getpid(), signal.SIGKILL) if i else time.sleep(600))
    assert not multiprocessing.active_children()


def test_joining_later():
    gate = multiprocessing.Event()
    context = fork(lambda _: gate.wait(), join=False)
    assert not context.join(0.01)
    gate.set()
    assert context.join()


def test_a_rank_that_has_gone_is_an_error(tmp_path):
    def rank_of_two(rank):
        distributed.init_process_group(init_method=f"file://{tmp_path}", world_size=2, rank=rank)
        if rank == 0:
            distributed.barrier()

    with pytest.raises(ProcessRaisedException, match="rank 1 has exited"):
        fork(rank_of_two)


def test_ranks_that_cannot_meet(tmp_path, monkeypatch):
    def join(rank, size, seconds=60):
        timeout = datetime.timedelta(seconds=seconds)
        distributed.init_process_group("gloo", f"file://{tmp_path}", timeout, size, rank)

    for rank in (0, 1):
        with pytest.raises(distributed.DistError, match=rf"ranks \[{1 - rank}\] did not join"):
            join(rank, 2, 0.02)
    with pytest.raises(ProcessRaisedException, match="already rank 0"):
        fork(lambda _: join(0, 2))
    with pytest.raises(ProcessRaisedException, match="world size is 2 on rank 0, but 3"):
        fork(lambda rank: join(rank, 2 + rank))
    with pytest.raises(ProcessRaisedException, match="call init_process_group"):
        fork(lambda _: distributed.get_rank())
    with pytest.raises(ValueError, match="RANK"):
        distributed.init_process_group()
    monkeypatch.setenv("LOCAL_WORLD_SIZE", "1")
    with pytest.raises(distributed.DistError, match="mpiexec"):
        join(0, 2)
    assert not distributed.is_initialized()


def test_a_step_of_another_process_reaches_a_graph_that_has_saved_the_weights():
    model = nn.Sequential(*(nn.Linear(1, 1) for _ in range(50)), nn.BatchNorm1d(1))
    before, descriptors = copy.deepcopy(model), psutil.Process().num_fds()
    weight = model[1].weight
    assert model.share_memory()[1].weight is weight
    assert psutil.Process().num_fds() <= descriptors + 2
    tt.testing.assert_close(model.state_dict(), before.state_dict(), rtol=0, atol=0)
    loss = model(tt.tensor([[1.0], [2.0]])).sum()
    fork(lambda _: (weight.detach().fill_(5), model[-1].num_batches_tracked.add_(1)), 1)
    loss.backward()
    assert (weight.item(), model[-1].num_batches_tracked.item()) == (5, 2)
    assert weight.is_shared() and not copy.deepcopy(weight).is_shared()


def test_a_queue_sends_shared_tensors_by_reference_and_others_as_copies():
    whole, private = tt.ones(2, 3, names=("a", "b")).share_memory_(), tt.ones(1)
    weight = nn.Parameter(tt.ones(1)).share_memory_()
    inbox, outbox = (multiprocessing.get_context("spawn").SimpleQueue() for _ in range(2))
    inbox.put([whole[1, ::-2], weight, private])
    spawn(double_each, (inbox, outbox))
    assert (whole.tolist(), weight.item(), private.item()) == ([[1, 1, 1], [2, 1, 2]], 2, 1)
    assert [outbox.get() for _ in range(3)] == [
        (tt.Tensor, ("b",), True),
        (nn.Parameter, (None,), True),
        (tt.Tensor, (None,), False),
    ]


def test_shared_memory_is_freed_with_its_tensors():
    descriptors = psutil.Process().num_fds()
    for size in (0, 1, 1000):
        assert tt.ones(size).share_memory_().sum() == size
    assert psutil.Process().num_fds() <= descriptors


def test_data_parallel_gives_the_whole_batchs_outputs_and_gradients():
    class Pair(nn.Linear):
        def forward(self, x, *, scale):
            sizes.append(len(x))
            return {"y": super().forward(x) * scale, "count": tt.tensor(len(x))}

    sizes, layer, x = [], Pair(3, 2), tt.randn(4, 3)
    output = nn.parallel.data_parallel(layer, x, ["cpu"] * 3, module_kwargs={"scale": 2})
    (gradient,) = tt.autograd.grad(output["y"].square().sum(), layer.weight)
    expected = nn.DataParallel(layer)(x, scale=2)["y"]
    assert sizes[:2] == output["count"].tolist() == [2, 2]
    tt.testing.assert_close(output["y"].cpu(), expected.cpu())
    expected.square().sum().backward()
    tt.testing.assert_close(gradient, layer.weight.grad.cpu())
