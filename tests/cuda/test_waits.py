"""The host waits only to check the user's own indices, and to read."""

import contextlib

import pytest

import typedtensor as tt
from typedtensor import nn
from typedtensor.nn import functional as F


@pytest.fixture
def waits(driver):
    @contextlib.contextmanager
    def expect(count):
        before = driver.waits
        yield
        assert driver.waits - before == count

    return expect


WITHOUT_WAITS = {
    "sort": lambda x: x.sort().values,
    "topk": lambda x: x.topk(2).values,
    "max": lambda x: x.max(1).values,
    "median": lambda x: x.median(2).values,
    "kthvalue": lambda x: x.kthvalue(2).values,
    "mode": lambda x: x.mode().values,
    "cummax": lambda x: x.cummax(2).values,
    "argmax": lambda x: x.gather(2, x.argmax(2, keepdim=True)),
    "arange": lambda x: x[:, tt.arange(1, 20, 2, device=x.device)],
    "max_pool2d": lambda x: F.max_pool2d(x, 3, 2),
    "avg_pool2d": lambda x: F.avg_pool2d(x, 3, 2, 1),
    "lp_pool2d": lambda x: F.lp_pool2d(x, 2, 2),
    "interpolate": lambda x: F.interpolate(x, 300, mode="linear"),
    "cdist": lambda x: tt.cdist(x, x + 1),
}


@pytest.mark.parametrize("name", WITHOUT_WAITS)
def test_neither_pass_waits(name, gpu, waits):
    x = tt.rand(2, 30, 8, device=gpu, requires_grad=True)
    with waits(0):
        WITHOUT_WAITS[name](x).sum().backward()


def test_a_training_step_waits_for_its_tokens_and_its_targets(gpu, waits):
    model = nn.Sequential(
        *(nn.Embedding(9, 8), nn.Conv1d(6, 4, 3), nn.BatchNorm1d(4), nn.MaxPool1d(2)),
        *(nn.Dropout(), nn.Flatten(), nn.LayerNorm(12), nn.Linear(12, 9)),
    ).cuda()
    optimiser = tt.optim.AdamW(model.parameters())
    for _ in range(2):
        text = tt.randint(9, (5, 7), device=gpu)
        with waits(2):
            optimiser.zero_grad()
            F.cross_entropy(model(text[:, :-1]), text[:, -1]).backward()
            nn.utils.clip_grad_norm_(model.parameters(), 1.0)
            optimiser.step()


@pytest.mark.parametrize(
    "change",
    [
        lambda index: index.add_(9),
        lambda index: index.data[1:].fill_(9),
        lambda index: tt.add(index, 9, out=index),
        lambda index: tt.from_dlpack(index.__dlpack__()).fill_(9),
    ],
)
def test_indices_that_have_changed_are_checked_again(change, gpu):
    x = tt.rand(5, device=gpu)
    for index in (x.argsort(), tt.tensor([0, 1], device=gpu)):
        x[index]
        change(index)
        with pytest.raises(IndexError):
            x[index]


def test_a_check_vouches_for_no_other_use(gpu):
    x, index = tt.rand(5, device=gpu), tt.tensor([4, -1, 7], device=gpu)
    x[index[:2]]
    for use in (
        lambda: x[index],
        lambda: x[index[1:]],
        lambda: x[index[::2]],
        lambda: x[:4][index[:2]],
        lambda: x.gather(0, index[:2]),
        lambda: x[:4][x.argsort()],
        lambda: x[tt.arange(6, device=gpu)],
        lambda: x[tt.arange(0, -7, -1, device=gpu)],
    ):
        with pytest.raises(IndexError):
            use()


def test_imported_memory_goes_back_once_the_gpu_has_done_with_it(gpu, driver, waits):
    before = tt.cuda.memory_allocated()
    imported = tt.from_dlpack(tt.ones(100, device=gpu).__dlpack__())
    with waits(0):
        imported.mul_(2)
        del imported
    assert tt.cuda.memory_allocated() == before + 400
    tt.cuda.synchronize()
    assert tt.cuda.memory_allocated() == before
    assert driver.events == 0


def test_memory_lent_to_another_stream_is_reused_behind_it(gpu, driver, waits):
    x, before = tt.ones(100, device=gpu), driver.stream_waits
    x.__dlpack__(stream=77)
    with waits(0):
        del x
    assert (driver.stream_waits, driver.events) == (before + 1, 0)
