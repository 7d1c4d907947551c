"""PyTorch's own samples for its operations and layers as source text, with seeded mutations."""

import functools
import itertools
import math
import random
import re

import torch
from torch_oracle import NAMES, Case, attempt, run

DTYPES = (
    *(torch.float32, torch.float64, torch.float16, torch.bfloat16, torch.complex64),
    *(torch.int64, torch.int32, torch.uint8, torch.bool),
)


class NoSource(Exception):
    pass


class Text:
    """Writes values as source. A tensor becomes a variable, of which the checker sees the type."""

    def __init__(self, change=lambda tensor: tensor, vague=False):
        self.change, self.vague = change, vague
        self.lines, self.tensors = [], {}

    def of(self, value):
        if isinstance(value, torch.Tensor):
            return self._tensor(self.change(value))
        if isinstance(value, list | tuple):
            inner = "".join(f"{self.of(item)}, " for item in value)
            return f"[{inner}]" if isinstance(value, list) else f"({inner})"
        if isinstance(value, slice):
            return f"slice{self.of((value.start, value.stop, value.step))}"
        if isinstance(value, float) and not math.isfinite(value):
            return f"float('{value}')"
        plain = (bool, int, float, complex, str, torch.dtype, torch.layout, torch.memory_format)
        if value is None or type(value) in plain:
            return repr(value)
        if value is ...:
            return "..."
        raise NoSource

    def arguments(self, args, kwargs):
        return ", ".join([*map(self.of, args), *(f"{k}={self.of(v)}" for k, v in kwargs.items())])

    def case(self, *lines):
        names = NAMES | self.tensors

        def action():
            exec("\n".join(lines[:-1]), names)
            return eval(lines[-1], names)

        return Case("\n".join([*self.lines, *lines]), attempt(action))

    def _tensor(self, tensor):
        if tensor.layout != torch.strided or tensor.is_nested:
            raise NoSource
        name = f"t{len(self.tensors)}"
        self.tensors[name] = tensor.detach().clone().requires_grad_(tensor.requires_grad)
        dtype = "unknown" if self.vague and name == "t0" else tensor.dtype
        gradient = ", requires_grad=True" * tensor.requires_grad
        self.lines.append(f"{name} = torch.empty({tuple(tensor.shape)}, dtype={dtype}{gradient})")
        return name


def _writers(rng):
    """The sample as it is, with other dtypes, with a dtype not known, and with another shape."""

    def one(change):
        chosen, count = rng.randrange(3), itertools.count()
        return lambda x: change(x) if next(count) % 3 == chosen or rng.random() < 0.2 else x

    def cast(dtype):
        return lambda x: x.detach().to(dtype)

    def reshaped(x):
        sizes = list(x.shape)
        if sizes and rng.random() < 0.6:
            sizes[rng.randrange(len(sizes))] = rng.choice((1, 2, 7))
        else:
            sizes = rng.choice((sizes[1:], [*sizes, 1], [1, *sizes], []))
        values = x.detach().flatten() if x.numel() else x.new_zeros(1)
        return values[torch.arange(math.prod(sizes)) % len(values)].reshape(sizes)

    dtype = rng.choice(DTYPES)
    yield Text()
    yield Text(lambda x: cast(dtype)(x) if x.is_floating_point() else x, rng.random() < 0.3)
    yield Text(one(cast(rng.choice(DTYPES))), rng.random() < 0.3)
    yield Text(one(reshaped))


@functools.cache
def _databases():
    from torch.testing._internal.common_modules import module_db

    from parity.subjects import opinfos

    infos = {id(info): info for found in opinfos().values() for info in found}
    return list(infos.values()), module_db


def _call(text, name, sample):
    if name.startswith(("__", "nn.", "linalg.", "fft.", "special.")) or not hasattr(
        torch.Tensor, name
    ):
        is_method = name.startswith("__")
    else:
        is_method = not callable(getattr(torch, name, None))
    if not is_method:
        return f"torch.{name}({text.arguments((sample.input, *sample.args), sample.kwargs)})"
    receiver = text.of(sample.input)
    if not callable(getattr(torch.Tensor, name)):
        return f"{receiver}.{name}"
    return f"{receiver}.{name}({text.arguments(sample.args, sample.kwargs)})"


# These are not PyTorch's public names, or they read memory past a tensor that has been mutated.
_LEFT_OUT = re.compile(
    r"^_[^_]|^(ops|torch|masked|signal|sparse)\.|jiterator|native_|as_strided|_copy$"
)
_UNCHECKED_DATA = (
    "lu_",
    "ldl_",
    "ormqr",
    "unpool",
    "fractional",
    "ctc_",
    "embedding_bag",
    "multilabel_margin",
)


def _samples(info, dtype, gradient):
    """Some operations have thousands, which take long to make."""
    return list(itertools.islice(info.sample_inputs("cpu", dtype, gradient), 60))


def operation_cases(seed, count=2):
    rng, cases = random.Random(seed), []
    torch.manual_seed(seed)
    for info in _databases()[0]:
        if _LEFT_OUT.search(info.name):
            continue
        dtypes = [dtype for dtype in DTYPES if dtype in info.supported_dtypes("cpu")]
        gradient = dtypes[0].is_floating_point and rng.random() < 0.5
        samples = attempt(functools.partial(_samples, info, dtypes[0], gradient))
        if isinstance(samples, Exception):
            continue
        for sample in rng.sample(samples, min(count, len(samples))):
            writers = _writers(rng)
            is_fragile = any(word in info.name for word in _UNCHECKED_DATA)
            for text in itertools.islice(writers, 1 if is_fragile else None):
                call = attempt(functools.partial(_call, text, info.name, sample))
                if isinstance(call, str):
                    cases.append(text.case(call))
    # Some samples are for a wrapper with other arguments, and kernels differ by device.
    return [
        case
        for case in cases
        if not isinstance(case.outcome, AttributeError | TypeError | NotImplementedError)
    ]


def layer_cases(seed, count=2):
    rng, cases = random.Random(seed), []
    torch.manual_seed(seed)
    for info in _databases()[1]:
        name = info.module_cls.__name__
        if info.module_cls is not getattr(torch.nn, name, None):
            continue
        samples = info.module_inputs_func(info, "cpu", torch.float32, False, True)
        for sample in rng.sample(samples, min(count, len(samples))):
            built, given = sample.constructor_input, sample.forward_input
            is_fragile = name.startswith(("CTC", "Fractional", "MultiLabelMargin"))
            for text in itertools.islice(_writers(rng), 1 if is_fragile else None):
                try:
                    layer = f"layer = nn.{name}({text.arguments(built.args, built.kwargs)})"
                    call = f"layer({text.arguments(given.args, given.kwargs)})"
                except NoSource:
                    continue
                cases.append(text.case(layer + rng.choice(("", ".eval()")), call))
    return cases


_UNARY = (
    "-X;~X;X.abs();X.sin();X.sqrt();torch.exp(X);X.sigmoid();F.relu(X);F.gelu(X);X.float();"
    "X.half();X.long();X.bool();X.double();X.bfloat16();X.detach();X.T;X.mT;X.sum();X.sum(DIM);"
    "X.sum(());X.mean(DIM, keepdim=True);X.mean([]);X.max();X.max(DIM).values;X.argmax(DIM);"
    "X.cumsum(DIM);X.softmax(DIM);X.std(DIM);X.norm(dim=DIM);X.any(DIM);X.all(());"
    "X.unsqueeze(DIM);X.squeeze();X.flatten();X.reshape(-1, 2);X.transpose(0, DIM);X[0];"
    "X[..., None];X[:, 1:];X[[0, 1]];X[::-1];X.repeat(2, 1);X.expand(3, -1);X.new(2, 3);"
    "X.new([1, 2]);X.new_full((3,), NUM);X.new_zeros(3);X.new_tensor([NUM]);"
    "torch.full_like(X, NUM);torch.ones_like(X, dtype=DTYPE);torch.rand_like(X);X.to(DTYPE);"
    "X.type(DTYPE);X.type(torch.LongTensor);X.type('torch.FloatTensor');X.round();X.clamp(NUM, 5);"
    "X.clamp(min=NUM);X.pow(NUM);X.tril();F.pad(X, (1, 1), value=NUM);F.dropout(X);"
    "X.clone().fill_(NUM);X.clone().sqrt_();X.clone().mul_(NUM);X.clone().requires_grad_();X.data;"
    "torch.from_numpy(X.numpy());torch.tensor(X);torch.as_tensor(X, dtype=DTYPE);torch.Tensor(X);"
    "F.one_hot(X, 4);F.normalize(X, dim=DIM);X.topk(1).indices;X.chunk(2, DIM)[0];"
    "X.unbind(DIM)[0];nn.Linear(3, 2)(X);nn.LayerNorm(3)(X);nn.Embedding(4, 3)(X);"
    "nn.BatchNorm1d(3).eval()(X);nn.Conv1d(2, 3, 2)(X);nn.LazyLinear(3)(X);nn.RMSNorm(3)(X);"
    "nn.GRU(3, 2)(X)[0];nn.LSTM(3, 2)(X)[0];nn.Linear(3, 2).to(DTYPE)(X);X * np.sqrt(2);"
    "X / math.sqrt(3);torch.fft.rfft(X);torch.zeros(X.sum());"
    "nn.MultiheadAttention(3, 1)(Y, Y, Y)[0];X.div(NUM, rounding_mode='floor');"
    "torch.arange(X.max())"
).split(";")
_BINARY = (
    "X OP Y;X OP Y;X OP Y;X OP NUM;NUM OP X;X OP NUM;X @ Y;X @ Y.T;torch.cat([X, Y]);"
    "torch.cat((X, Y), DIM);torch.stack([X, Y], DIM);torch.cat([torch.tensor([]), X]);"
    "torch.where(X > 0, Y, NUM);torch.where(X, Y, X);torch.where(X > 0, NUM, NUM);torch.max(X, Y);"
    "torch.minimum(X, Y);X.type_as(Y);X.to(Y);X[Y];X[Y > 0];X.masked_fill(Y, NUM);"
    "X.masked_fill(Y > 0, NUM);X.clone().add_(Y);X.clone().div_(Y);X.clone().copy_(Y);"
    "X.clone().lt_(Y);torch.add(X, Y, alpha=2);X.clamp(max=Y);torch.logical_and(X, Y);"
    "torch.atan2(X, Y);X.expand_as(Y);X.gather(DIM, Y);X.index_select(0, Y);F.mse_loss(X, Y);"
    "F.l1_loss(X, Y, reduction='none');F.cross_entropy(X, Y);F.linear(X, Y);"
    "F.binary_cross_entropy_with_logits(X, Y);torch.einsum('...i,...i->...', X, Y);"
    "torch.outer(X, Y);torch.einsum('ij,kj->ik', [X, Y]);torch.mul(X, Y, out=torch.empty(0));"
    "X.lerp(Y, 0.5);F.cosine_similarity(X, Y, DIM);F.scaled_dot_product_attention(X, Y, Y);"
    "torch.addcmul(X, X, Y)"
).split(";")
_MAKERS = (
    "torch.ones(SHAPE, dtype=DTYPE);torch.ones(SHAPE, dtype=DTYPE);"
    "torch.randn(SHAPE, requires_grad=True);torch.zeros(SHAPE);torch.full(SHAPE, NUM);"
    "torch.tensor(NUM);torch.tensor([NUM, NUM, NUM]);torch.arange(3);torch.arange(0, 3, 1.0);"
    "torch.randint(2, SHAPE);torch.LongTensor([0, 1]);torch.Tensor(2, 3).zero_();"
    "torch.linspace(0, 1, 3);torch.full(SHAPE, NUM, dtype=DTYPE);torch.eye(3)"
).split(";")
_CHOICES = {
    "OP": "+ - * / // % ** & | < >= == + * /".split(),
    "NUM": "1 2 0.5 1.0 True 300 -1e9 1j 2 0.5".split(),
    "DIM": "0 -1 -1 1 2".split(),
    "SHAPE": ["()", "(3,)", "(2, 3)", "(2, 3)", "(3, 3)", "(2, 1)", "(2, 2, 3)", "(2,)"],
    "DTYPE": [*map(str, DTYPES), "torch.float32", "torch.int64", "torch.int8"],
}
_BLOCKS = (
    *("torch.no_grad()", "torch.autocast('cpu')", "torch.autocast('cpu', torch.float16)"),
    *("torch.autocast('cuda')", "torch.autocast('cpu', enabled=False)"),
)
_STATEMENTS = (
    "X += Y",
    "X /= NUM",
    "X[0] = NUM",
    "X[...] = Y",
    "X[X > 0] = NUM",
    "X.unsqueeze_(0)",
)


def program_cases(seed, count, length=6):
    """Each step that runs is kept, and the program so far is a case after every step."""
    rng, cases = random.Random(seed), []
    for _ in range(count):
        lines, made = [], 0
        if rng.random() < 0.15:
            lines.append(f"torch.set_default_dtype({rng.choice(DTYPES[1:4])})")
        for _ in range(length + 3):
            choices = _CHOICES | {name: [f"v{i}" for i in range(made)] for name in "XY"}

            def filled(form, choices=choices):
                return re.sub(
                    rf"\b({'|'.join(choices)})\b", lambda word: rng.choice(choices[word[0]]), form
                )

            forms = _MAKERS if made < 3 else rng.choice((_UNARY, _BINARY))
            step = f"v{made} = {filled(rng.choice(forms))}"
            if made >= 3 and rng.random() < 0.1:
                step = f"v{made} = {filled('X')}.clone(); " + filled(
                    rng.choice(_STATEMENTS).replace("X", f"v{made}")
                )
            if rng.random() < 0.2:
                step = f"with {rng.choice(_BLOCKS)}: {step}"
            case = run("\n".join([*lines, step, f"v{made}"]))
            if not isinstance(case.outcome, NotImplementedError):
                cases.append(case)
            if isinstance(case.outcome, torch.Tensor):
                lines, made = [*lines, step], made + 1
    return cases
