"""Datasets, samplers and collation, against PyTorch's."""

import collections
import itertools
import pickle

import numpy as np
import pytest
import torch

import typedtensor as tt
from typedtensor.utils import data

Point = collections.namedtuple("Point", "x y")
ROWS = np.random.default_rng(0).random((11, 3), dtype=np.float32)


def plain(value):
    """What can be compared between the two libraries."""
    if isinstance(value, tt.Tensor | torch.Tensor):
        dtype = str(value.dtype).rpartition(".")[2]
        return dtype, tuple(value.shape), value.requires_grad, value.tolist()
    if isinstance(value, collections.abc.Mapping):
        return type(value), {key: plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return type(value), [plain(item) for item in value]
    return value


def pairs(m):
    return m.utils.data.TensorDataset(m.tensor(ROWS), m.arange(11))


def doubled(m):
    class Doubled(m.utils.data.TensorDataset):
        def __getitem__(self, index):
            return self.tensors[0][index] * 2

    return Doubled(m.tensor(ROWS))


def stream(m):
    class Stream(m.utils.data.IterableDataset):
        def __iter__(self):
            return iter(ROWS)

        def __len__(self):
            return len(ROWS)

    return Stream()


class ReadTogether:
    def __len__(self):
        return 5

    def __getitem__(self, index):
        return index

    def __getitems__(self, indices):
        return [sum(indices)] * len(indices)


DATASETS = {
    "tensors": pairs,
    "a tensor": lambda m: m.tensor(ROWS).T,
    "a leaf": lambda m: m.tensor(ROWS, requires_grad=True),
    "an array": lambda m: ROWS[::-1].copy(),
    "subclass": doubled,
    "subset": lambda m: m.utils.data.Subset(pairs(m), [9, -1, 2, 2, 0]),
    "subset of subclass": lambda m: m.utils.data.Subset(doubled(m), np.arange(3, 9)),
    "subset twice": lambda m: m.utils.data.Subset(
        m.utils.data.Subset(pairs(m), range(10, 0, -2)), m.tensor([4, 0, 1])
    ),
    "subset by nonzero": lambda m: m.utils.data.Subset(pairs(m), m.arange(5).nonzero()),
    "subset read together": lambda m: m.utils.data.Subset(ReadTogether(), [4, 3, 1]),
    "concatenated": lambda m: pairs(m) + m.utils.data.Subset(pairs(m), [1, 0]),
    "stacked": lambda m: m.utils.data.StackDataset(pairs(m), range(11)),
    "stacked by name": lambda m: m.utils.data.StackDataset(a=ReadTogether(), b="vwxyz"),
    "stream": stream,
    "chained": lambda m: stream(m) + stream(m),
    "numbers": lambda m: [(i, i / 3, i > 2, np.float32(i), np.int16(i)) for i in range(6)],
    "int, then float": lambda m: [1, 2.5, 3, 4],
    "nested": lambda m: [
        collections.OrderedDict(p=Point(m.ones(2) * i, "a"), q=[i, (b"b", ROWS[i])], r=range(2))
        for i in range(6)
    ],
}


@pytest.mark.parametrize("kind", DATASETS)
@pytest.mark.parametrize(
    "options", [{"batch_size": 4}, {"batch_size": 4, "drop_last": True}, {"batch_size": None}]
)
def test_batches_are_pytorchs(kind, options):
    ours, theirs = (m.utils.data.DataLoader(DATASETS[kind](m), **options) for m in (tt, torch))
    assert plain(list(ours)) == plain(list(theirs))
    assert len(ours) == len(theirs) == len(iter(ours))


@pytest.mark.parametrize(
    "options",
    [
        {"sampler": [3, -1, 3], "batch_size": 2},
        {"sampler": [[0, 1], [5, 4]], "batch_size": 2},
        {"sampler": [slice(0, 3)], "batch_size": None},
        {"batch_sampler": [[1], np.array([7, 2, 2])]},
        {"batch_size": 5, "collate_fn": tuple},
    ],
)
def test_own_samplers_and_collation(options):
    ours, theirs = (m.utils.data.DataLoader(pairs(m), **options) for m in (tt, torch))
    assert plain(list(ours)) == plain(list(theirs))


@pytest.mark.parametrize("wrap", [lambda samples: samples, list])
def test_the_new_dim_is_named_only_on_request(wrap):
    samples = wrap(data.TensorDataset(tt.zeros(4, 2, names=("row", "feature")), tt.arange(4)))
    for name in (None, "batch"):
        x, y = next(iter(data.DataLoader(samples, 2, batch_name=name)))
        assert (x.names, y.names) == ((name, "feature"), (name,))


def test_a_batch_has_memory_of_its_own_and_passes_gradients_on():
    rows = tt.ones(4, 2, requires_grad=True)
    for (batch,) in data.DataLoader(data.TensorDataset(rows), 4):
        batch.mul_(3).sum().backward()
    assert (rows.tolist(), rows.grad.tolist()) == ([[1, 1]] * 4, [[3, 3]] * 4)


def test_a_program_can_add_a_collation_rule(monkeypatch):
    rules = data._utils.collate.default_collate_fn_map
    monkeypatch.setitem(rules, tt.Tensor, lambda batch, collate_fn_map: len(batch))
    assert next(iter(data.DataLoader(pairs(tt), 3))) == [3, 3]


def test_shuffling_is_uniform_seeded_and_new_each_epoch():
    def epochs(seed, count):
        loader = data.DataLoader(range(3), 3, True, generator=tt.Generator().manual_seed(seed))
        return [tuple(batch.tolist()) for _ in range(count) for batch in loader]

    counts = collections.Counter(epochs(0, 1200))
    assert set(counts) == set(itertools.permutations(range(3)))
    assert all(150 < count < 250 for count in counts.values())
    assert epochs(1, 20) == epochs(1, 20) != epochs(2, 20)


def test_random_samplers():
    tt.manual_seed(0)
    drawn = list(data.RandomSampler(range(4), num_samples=10))
    assert sorted(drawn[:4]) == sorted(drawn[4:8]) == [0, 1, 2, 3]
    assert len(drawn) == 10
    endless = data.RandomSampler(range(4), replacement=True, num_samples=10**12)
    assert set(itertools.islice(endless, 5000)) == {0, 1, 2, 3}
    assert sorted(data.SubsetRandomSampler([7, 5, 9])) == [5, 7, 9]
    weighted = list(data.WeightedRandomSampler([1, 0, 3], 4000))
    assert np.bincount(weighted) / 4000 == pytest.approx([0.25, 0, 0.75], abs=0.03)
    assert sorted(data.WeightedRandomSampler(tt.tensor([1, 0, 3]), 2, False)) == [0, 2]


@pytest.mark.parametrize("lengths", [[3, 8], [0.5, 0.3, 0.2], [0.34, 0.33, 0.33], [11], [1.0]])
def test_random_split(lengths):
    ours, theirs = (m.utils.data.random_split(range(11), lengths) for m in (tt, torch))
    assert list(map(len, ours)) == list(map(len, theirs))
    assert sorted(itertools.chain(*ours)) == list(range(11))


@pytest.mark.parametrize(
    ("count", "ranks", "drop_last"), list(itertools.product([0, 1, 7, 8], [1, 4], [False, True]))
)
def test_distributed_sampler(count, ranks, drop_last):
    for rank in range(ranks):
        ours, theirs = (
            m.utils.data.DistributedSampler(range(count), ranks, rank, False, drop_last=drop_last)
            for m in (tt, torch)
        )
        assert (list(ours), len(ours)) == (list(theirs), len(theirs))


def test_ranks_share_out_one_order_that_changes_with_the_epoch():
    samplers = [data.DistributedSampler(range(20), 2, rank) for rank in range(2)]
    first = list(itertools.chain(*samplers))
    for sampler in samplers:
        sampler.set_epoch(1)
    second = list(itertools.chain(*samplers))
    assert sorted(first) == sorted(second) == list(range(20))
    assert first != second


@pytest.mark.parametrize(
    ("options", "named"),
    [
        ({"batch_size": 0}, "batch_size"),
        ({"batch_size": 2.0}, "batch_size"),
        ({"num_workers": -1}, "num_workers"),
        ({"timeout": -1, "num_workers": 1}, "timeout"),
        ({"timeout": 1}, "timeout"),
        ({"prefetch_factor": 2}, "prefetch_factor"),
        ({"prefetch_factor": 0, "num_workers": 1}, "prefetch_factor"),
        ({"persistent_workers": True}, "persistent_workers"),
        ({"multiprocessing_context": "thread", "num_workers": 1}, "thread"),
        ({"shuffle": True, "sampler": [0]}, "shuffle"),
        ({"batch_sampler": [[0]], "batch_size": 2}, "batch_size"),
        ({"batch_size": None, "drop_last": True}, "drop_last"),
        ({"batch_size": None, "batch_name": "batch"}, "batch_name"),
    ],
)
def test_arguments_that_cannot_take_effect_are_refused(options, named):
    with pytest.raises(ValueError, match=named):
        data.DataLoader(range(4), **options)


def test_other_mistakes():
    with pytest.raises(ValueError, match="IterableDataset"):
        data.DataLoader(stream(tt), shuffle=True)
    with pytest.raises(ValueError, match="batch_size"):
        data.DataLoader(range(4)).batch_size = 2
    with pytest.raises(IndexError, match="11"):
        list(data.DataLoader(pairs(tt), sampler=[11]))
    with pytest.raises(tt.ShapeError, match="3 and 4"):
        data.TensorDataset(tt.zeros(3), tt.zeros(4))
    for ragged in ([tt.zeros(2), tt.zeros(3)], [np.zeros(2), np.zeros(3)], [[1, 2], [1, 2, 3]]):
        with pytest.raises(tt.ShapeError, match=r"(?s)2.*3"):
            data.default_collate(ragged)
    with pytest.raises(TypeError, match="NoneType"):
        data.default_collate([None])
    with pytest.raises(ValueError, match="add up"):
        data.random_split(range(5), [2, 2])


def test_a_loader_can_be_subscripted_and_pickled():
    class Loader(data.DataLoader[int]):
        pass

    assert len(Loader(range(4), 2)) == 2
    assert len(pickle.loads(pickle.dumps(data.DataLoader(range(4), 2)))) == 2
