"""Files that PyTorch wrote, whole, damaged and hostile."""

import argparse
import collections
import contextlib
import datetime
import io
import pathlib
import pickle
import random
import types
import zipfile

import numpy as np
import pytest
import safetensors.torch
import torch

import typedtensor as tt
from parity.bridge import to_torch
from typedtensor._files.pytorch.tensors import ALLOWED

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")
FORMATS = {
    "zip": {},
    "legacy": {"_use_new_zipfile_serialization": False},
    "zip, protocol 5": {"pickle_protocol": 5},
    "legacy, protocol 4": {"_use_new_zipfile_serialization": False, "pickle_protocol": 4},
}


@pytest.fixture(params=FORMATS)
def options(request):
    return FORMATS[request.param]


def saved(value, **options):
    file = io.BytesIO()
    torch.save(value, file, **options)
    return file.getvalue()


def load(data, *args):
    return tt.load(io.BytesIO(data), *args)


def rezipped(data, change=lambda name, record: record, compression=zipfile.ZIP_STORED):
    file = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(data)) as old, zipfile.ZipFile(file, "w", compression) as new:
        for name in old.namelist():
            new.writestr(name, change(name.partition("/")[2], old.read(name)))
    return file.getvalue()


def with_pickle(program):
    """An archive whose storage "0" has four float32."""
    whole = saved(torch.arange(4.0))
    return rezipped(whole, lambda name, record: program if name == "data.pkl" else record)


def plain_values():
    return {
        "scalars": [None, True, -3, 2**80, 0.5, 1j, "é", b"\xff", bytearray(b"a"), b""],
        (1, (2, "key")): [{1, 2}, frozenset({3}), range(2, 9, 3), slice(None, 4), float],
        "args": argparse.Namespace(lr=0.1, data=pathlib.Path("/data/x"), layers=[2, 2]),
        "config": types.SimpleNamespace(name="net"),
        "counts": [collections.Counter([30, 80, 80]), collections.deque([1], maxlen=3)],
        "history": collections.defaultdict(list, loss=[1.0]),
        "when": [datetime.datetime(2024, 5, 1, 12, tzinfo=datetime.UTC), datetime.timedelta(2)],
        "numpy": [
            np.float32(0.5),
            np.int64(3),
            np.True_,
            np.str_("a"),
            np.str_(""),
            np.dtype("f2"),
        ],
        "arrays": [
            np.eye(2, 3).T,
            np.array(["ab", "c"]),
            np.array([None, [1]], object),
            np.ones(0),
        ],
        "random": (random.Random(0).getstate()[1][:3], np.random.RandomState(0).get_state()[:1]),
    }


def test_plain_values(options):
    assert repr(load(saved(plain_values(), **options))) == repr(plain_values())
    loop = []
    loop.append(loop)
    array = np.arange(3, dtype=">u2")
    loop, first, second = load(saved([loop, array, array], **options))
    assert loop[0] is loop and first is second and first.tolist() == [0, 1, 2]
    assert load(saved(torch.__version__, **options)) == str(torch.__version__)
    facts = [torch.Size([2]), torch.float16, torch.device("cuda", 1), torch.device("mps")]
    assert load(saved(facts, **options)) == [(2,), tt.float16, tt.device("cuda:1"), "mps"]


def test_every_dtype_and_view(options):
    names = (
        "bool uint8 int8 int16 int32 int64 float16 bfloat16 float32 float64 complex64 complex128"
    )
    theirs = []
    for name in names.split():
        whole = torch.arange(24).reshape(4, 6).to(getattr(torch, name))
        theirs += [whole, whole.T[1::2], whole[3, 5], whole[4:], whole[0].expand(2, 6)]
    turned = torch.tensor([1 + 2j]).conj()
    theirs += [turned, turned.imag.clone(), torch.zeros(0, 2)]
    ours = load(saved(theirs, **options))
    torch.testing.assert_close([to_torch(x) for x in ours], theirs, rtol=0, atol=0)
    sparse = load(saved(torch.eye(2).to_sparse(), **options))
    assert sparse.is_sparse and sparse.to_dense().tolist() == [[1, 0], [0, 1]]
    assert load(saved(torch.ones(2, 3, device="meta"), **options)).shape == (2, 3)


def test_views_share_memory_and_parameters_stay_parameters(options):
    whole, weight = torch.zeros(2, 3), torch.nn.Parameter(torch.ones(2))
    weight.group, marked = "head", torch.ones(1)
    marked.note = 3
    others = [torch.ones(1, requires_grad=True), marked, torch.nn.Buffer(torch.ones(1))]
    whole, row, weight, tied, leaf, marked, buffer = load(
        saved([whole, whole[1], weight, weight, *others], **options)
    )
    row += 1
    assert whole.tolist() == [[0] * 3, [1] * 3]
    assert (type(weight), weight.group, marked.note) == (tt.nn.Parameter, "head", 3)
    assert tied is weight and type(buffer) is tt.nn.Buffer
    (weight * leaf).sum().backward()
    assert (weight.grad.tolist(), leaf.grad.tolist()) == ([1, 1], [2])


def test_quantized_tensors(options):
    values, scales = torch.tensor([[0.5, -1], [2, 3]]), torch.tensor([0.5, 0.25])
    theirs = [
        torch.quantize_per_tensor(values, 0.5, 3, torch.quint8),
        torch.quantize_per_channel(values, scales, torch.tensor([0, 1]), 1, torch.qint8),
    ]
    ours = load(saved(theirs, **options))
    assert [x.dequantize().tolist() for x in ours] == [values.tolist()] * 2


@pytest.mark.parametrize("write", [saved, safetensors.torch.save])
def test_dtypes_that_we_lack_are_widened_exactly(write):
    for name in ("e4m3fn", "e5m2", "e4m3fnuz", "e5m2fnuz"):
        every = torch.arange(256, dtype=torch.uint8).view(getattr(torch, f"float8_{name}"))
        ours = load(write({"x": every.view(16, 16)}))["x"]
        assert ours.dtype is tt.bfloat16
        np.testing.assert_array_equal(ours.float(), every.float().view(16, 16))
    for bits, most, wide in [(16, 2**16, tt.int32), (32, 2**32, tt.int64), (64, 2**63, tt.int64)]:
        theirs = torch.from_numpy(np.array([0, most - 1], f"uint{bits}"))
        ours = load(write({"x": theirs}))["x"]
        assert (ours.dtype, ours.tolist()) == (wide, [0, most - 1])
    with pytest.raises(tt.DTypeError, match=f"uint64 and holds {2**63}"):
        load(write({"x": torch.from_numpy(np.array([2**63], "uint64"))}))


def test_training_resumes_from_pytorchs_checkpoint(options, tmp_path):
    def setup(m):
        model = m.nn.Sequential(m.nn.Linear(3, 4, bias=False), m.nn.BatchNorm1d(4))
        optimizer = m.optim.AdamW(model.parameters(), 0.1)
        return model, optimizer, m.optim.lr_scheduler.MultiStepLR(optimizer, [3])

    def train(m, model, optimizer, schedule):
        for _ in range(2):
            optimizer.zero_grad()
            model(m.arange(15.0).view(5, 3).sin()).exp().mean().backward()
            optimizer.step()
            schedule.step()
        return [x.tolist() for x in model.state_dict().values()]

    torch.manual_seed(0)
    train(torch, *(theirs := setup(torch)))
    torch.save([part.state_dict() for part in theirs], tmp_path / "run.pth", **options)
    for part, state in zip(ours := setup(tt), tt.load(tmp_path / "run.pth"), strict=True):
        part.load_state_dict(state)
    for got, expected in zip(train(tt, *ours), train(torch, *theirs), strict=True):
        np.testing.assert_allclose(got, expected, rtol=1e-4, atol=1e-5)


def test_map_location():
    from_gpu = rezipped(
        saved(torch.ones(2)),
        lambda name, record: record.replace(b"\x03\x00\x00\x00cpu", b"\x06\x00\x00\x00cuda:3"),
    )
    assert load(from_gpu).is_cpu and load(from_gpu, lambda storage, place: storage).is_cpu
    for choice in ("meta", tt.Meta, {"cuda:3": "meta"}, lambda storage, _: storage.to("meta")):
        assert load(from_gpu, choice).is_meta
    assert load(from_gpu, {"cuda:0": "meta"}).is_cpu
    with pytest.raises(tt.DeviceError):
        load(from_gpu, "gpu")


def test_archives_that_are_compressed_or_big_endian_and_legacy_files_in_a_row():
    whole = saved(torch.tensor([1.0, 2.0]))
    assert load(rezipped(whole, compression=zipfile.ZIP_DEFLATED)).tolist() == [1, 2]
    swapped = {"byteorder": b"big", "data/0": np.array([1, 2], ">f4").tobytes()}
    assert load(rezipped(whole, swapped.get)).tolist() == [1, 2]
    file = io.BytesIO(b"".join(saved(torch.tensor(i), **FORMATS["legacy"]) for i in range(3)))
    assert [tt.load(file).item() for _ in range(3)] == [0, 1, 2]
    with pytest.raises(ValueError, match="several archives"):
        load(whole + saved(3))


class Calls:
    def __init__(self, *call):
        self.call = call

    def __reduce__(self):
        return self.call


def test_no_code_runs(options, tmp_path):
    witness = tmp_path / "witness"
    for value, name in [
        (Calls(open, (str(witness), "w")), "io.open"),
        (Calls(eval, (f"open({str(witness)!r}, 'w')",)), "builtins.eval"),
        (Calls(torch.storage._load_from_bytes, (b"",)), "_load_from_bytes"),
        (torch.nn.ReLU(), "torch.nn.modules.activation.ReLU"),
    ]:
        with pytest.raises(ValueError, match=f"names '.*{name}'"):
            tt.load(io.BytesIO(saved([torch.ones(1), value], **options)), weights_only=False)
    assert not witness.exists()


def view(offset, shape, strides):
    storage = torch.arange(4.0)._typed_storage()
    return Calls(torch._utils._rebuild_tensor_v2, (storage, offset, shape, strides, False, {}))


def doubled(times):
    value = ()
    for _ in range(times):
        value = (value, value)
    return pickle.dumps(value, 2)[:-1]


ENORMOUS = torch.zeros(1, dtype=torch.int64).expand(1, 2**40)
HOSTILE = {
    "past the end": (lambda: saved(view(1, (2, 2), (2, 1))), "reaches element 4"),
    "before the start": (lambda: saved(view(-1, (1,), (1,))), "out of range"),
    "backwards": (lambda: saved(view(0, (2,), (-1,))), "out of range"),
    "wrapping round": (lambda: saved(view(0, (9,), (2**61,))), "reaches element"),
    "too few strides": (lambda: saved(view(0, (2, 2), (1,))), "damaged"),
    "short storage": (lambda: rezipped(saved(torch.ones(2)), {"data/0": b"1234"}.get), "4 bytes"),
    "changed byte": (lambda: saved(torch.tensor(0x41424344)).replace(b"DCBA", b"DCBB"), "checksum"),
    "zip bomb": (
        lambda: rezipped(saved(torch.zeros(2**24)), compression=zipfile.ZIP_DEFLATED),
        "far more memory",
    ),
    "compressed objects": (
        lambda: rezipped(with_pickle(b"\x8f" * 2**21 + b"."), compression=zipfile.ZIP_DEFLATED),
        "far more memory",
    ),
    "huge bytearray": (lambda: saved(Calls(bytearray, (2**40,))), "damaged"),
    "huge array": (lambda: saved(Calls(np.ndarray, ((2**40,),))), "would call ndarray"),
    "huge set": (lambda: saved(Calls(set, (range(2**40),))), "damaged"),
    "huge string": (lambda: with_pickle(b"\x8d" + (2**40).to_bytes(8, "little")), "truncated"),
    "huge sparse": (
        lambda: saved(
            Calls(
                torch._utils._rebuild_sparse_tensor,
                (torch.sparse_coo, (ENORMOUS, ENORMOUS[0], (1,))),
            )
        ),
        "far more memory",
    ),
    "many copies": (
        lambda: saved([Calls(bytearray, given) for given in [(bytes(10**5),)] * 1000]),
        "far more memory",
    ),
    "slow hash": (lambda: with_pickle(b"}" + doubled(100) + b"Ns."), "1000 parts"),
    "deep hash": (lambda: with_pickle(b"})" + b"\x85" * 10**5 + b"Ns."), "1000 parts"),
    "colliding keys": (lambda: saved({i * (2**61 - 1) for i in range(100)}), "collide"),
    "deep deques": (
        lambda: with_pickle(
            b"ccollections\ndeque\nq\0" + b"h\0" * 9999 + b")" + b"R\x85\x85" * 9999
        ),
        "deques",
    ),
    "changing a class": (lambda: with_pickle(b"cargparse\nNamespace\n}b."), "state of a type"),
    "hiding a method": (
        lambda: saved(Calls(collections.OrderedDict, (), {"items": 1})),
        "attribute 'items'",
    ),
    "a layout that we lack": (lambda: saved(torch.eye(2).to_sparse_csr()), "sparse_csr"),
}


@pytest.mark.parametrize("kind", HOSTILE)
def test_hostile_files_are_refused(kind):
    make, words = HOSTILE[kind]
    with pytest.raises(ValueError, match=words):
        load(make())


def test_a_bool_is_0_or_1_and_a_far_memo_key_costs_nothing():
    flags = rezipped(saved(torch.ones(2, dtype=torch.bool)), {"data/0": b"\x07\x00"}.get)
    assert load(flags).sum().item() == 1
    assert load(with_pickle(b"K\x05r\xff\xff\xff\xff.")) == 5


def test_torchscript_is_named(tmp_path):
    torch.jit.trace(torch.nn.ReLU(), torch.ones(1)).save(tmp_path / "model.pt")
    with pytest.raises(ValueError, match="TorchScript"):
        tt.load(tmp_path / "model.pt")


def mutated(data, chance):
    data = bytearray(data)
    for _ in range(chance.choice([1, 1, 2, 4])):
        at, other = chance.randrange(len(data)), chance.randrange(len(data))
        data[at : at + chance.choice([0, 1, 1, 1, 5])] = chance.choice(
            [chance.randbytes(1), bytes([data[at] ^ 1]), b"\xff", data[other : other + 6]]
        )
    return bytes(data)


def read_every_tensor(value):
    for tensor in value if isinstance(value, list) else ():
        if isinstance(tensor, tt.Tensor) and not tensor.is_meta and tensor.numel() < 10**6:
            tensor.clone()


@pytest.mark.parametrize("target", ["zip", "pickle", "legacy", "safetensors"])
def test_fuzzed_files_load_or_are_refused(target, count=300, seed=0):
    whole = torch.arange(12.0).view(3, 4)
    tensors = [whole.T, torch.nn.Parameter(whole[1]), whole.to_sparse(), whole > 3]
    tensors += [whole.to(torch.uint16), torch.quantize_per_tensor(whole, 1.0, 0, torch.qint8)]
    values = plain_values()
    chance = random.Random(seed)
    for _ in range(count):
        value = [*chance.sample(tensors, 2), chance.choice(list(values.items()))]
        if target == "safetensors":
            tt.save([tt.eye(2).to_sparse(), {"a": tt.ones(2, names=("n",))}], file := io.BytesIO())
            data = mutated(file.getvalue(), chance)
        elif target == "pickle":
            data = rezipped(
                saved(value),
                lambda name, record: mutated(record, chance) if name == "data.pkl" else record,
            )
        else:
            data = mutated(saved(value, **FORMATS[target]), chance)
        with contextlib.suppress(ValueError, tt.DTypeError):
            read_every_tensor(load(data))


def test_each_allowed_call_survives_any_arguments(count=1000, seed=0):
    """Mutating bytes seldom gives a well-formed call, so this makes pickles of nothing else."""

    def pushing(value):
        return pickle.dumps(value, 2)[2:-1]

    def named(name):
        return b"c%s\n%s\n" % tuple(part.encode() for part in name.rsplit(".", 1))

    def call(name, arguments):
        return named(name) + b"(" + b"".join(arguments) + b"tR"

    def tensor(*place):
        return call("torch._utils._rebuild_tensor", [storage, *map(pushing, place)])

    fields = [pushing("storage"), named("torch.FloatStorage"), *map(pushing, ("0", "cpu", 4))]
    storage = b"(" + b"".join(fields) + b"tQ"
    plain = [None, True, False, 0, 1, -1, 2**40, 2**70, 0.5, "", "cpu", "f4", b"abcd", {"neg": 1}]
    plain += [(), (1,), (2, 2), (0, 2**61), (2**40,), [], {}, np.dtype("f4"), np.dtype("O")]
    leaves = [*map(pushing, plain), storage, tensor(0, (2,), (1,)), tensor(0, (2**40,), (0,))]
    chance, archive = random.Random(seed), with_pickle(b"")
    callables = [name for name, allowed in ALLOWED.items() if allowed.build]

    def expression(depth):
        kind = chance.random()
        if depth and (kind < 0.75 or depth > 2):
            return chance.choice(leaves) if kind > 0.1 else named(chance.choice(list(ALLOWED)))
        arguments = [expression(depth + 1) for _ in range(chance.choice([0, 1, 1, 2, 3, 4, 7]))]
        if depth and kind < 0.85:
            return b"(" + b"".join(arguments) + b"t"
        state = expression(depth + 1) + b"b" if chance.random() < 0.2 else b""
        return call(chance.choice(callables), arguments) + state

    loaded = 0
    for _ in range(count):
        with contextlib.suppress(ValueError):
            read_every_tensor([load(rezipped(archive, {"data.pkl": expression(0) + b"."}.get))])
            loaded += 1
    assert 0 < loaded < count
