"""PyTorch's names that have no native rule. Each program runs on PyTorch too, where it can."""

import inspect

import pytest
import torch
from torch_oracle import PRELUDE, check, judge, run

from typedtensor.checker.values import notation

X = "x = torch.ones(2, 3)\n"
IMAGE = "x = torch.ones(2, 3, 8, 8)\n"
SQUARE = """
class Square(torch.autograd.Function):
    @staticmethod
    def forward(ctx, x):
        ctx.save_for_backward(x)
        return x * x
"""
PAIRS = """
class Pairs(data.Dataset):
    def __len__(self):
        return 12
    def __getitem__(self, index):
        return {"x": torch.ones(5), "y": index % 5}
"""
PACKED = """
rnn = torch.nn.utils.rnn
packed = rnn.pack_padded_sequence(torch.ones(2, 5, 3), [5, 4], batch_first=True)
output, (hidden, cell) = nn.LSTM(3, 4, batch_first=True)(packed)
"""
# Each has a choice of the form <right|wrong>.
TWINS = [
    X + "x @ torch.<FloatTensor|LongTensor>([[1], [2], [3]])",
    X + "x @ torch.Tensor(<3, 4|[3, 4]>)",
    X + "x + x.new(<2, 3|3, 2>)",
    X + "F.cross_entropy(x[0], torch.tensor([<1|1, 2>]), reduction='none')",
    X + "F.batch_norm(x, None, None, x[<:1|:2>], training=True)",
    X + "x + x.new(x<|.T>.size())",
    X + "F.mse_loss(x, x, reduction='<elementwise_mean|maen>')",
    X + "nn.Embedding(4, 2, sparse=True)(x.type(torch.<Long|Float>Tensor))",
    X + "x.long() <+|@> x[0]",
    X + "n = x.long()\nn <*= 2|/= 2>\nn",
    X + "<~|1 - >(x > 0)",
    X + "x.long()<.float()|>.mean()",
    X + "x[:, ::<2|-1>]",
    X + "x.to('<cpu|gpu>')",
    X + "torch.from_numpy(nn.Linear(3, 1)(x)<.detach()|>.numpy())",
    X + "F.binary_cross_entropy_with_logits(x, x.<float|long>())",
    X + "F.mse_loss(x, x[<0|:, 0>])",
    X + "nn.LayerNorm(3)(x.<bfloat16|double>())",
    X + "with torch.autocast('<cpu|cuda>'):\n    y = nn.Linear(3, 4)(x.bfloat16())\ny",
    X + "torch.set_default_dtype(torch.float<32|64>)\nnn.Linear(3, 4)(x)",
    X + "torch.nn.modules.linear.Linear(<3|2>, 4)(x)",
    X + "x @ torch.nn.parameter.Parameter(torch.ones(<3|2>))",
    X + "x @ torch.ones(torch.nn.modules.utils._pair(<3|2>))",
    X + "lazy = nn.LazyLinear(4)\nlazy(x)\nlazy(x<|.T>)",
    X + "nn.Bilinear(3, <3|2>, 4)(x, x)",
    X + "nn.EmbeddingBag(4, 5)(x.long()) @ torch.ones(<5|3>)",
    X + "nn.SyncBatchNorm(<3|2>).eval()(x)",
    X + "nn.MSELoss(None, <False|True>)(x, x)[1]",
    X + "F.gumbel_softmax(x, dim=<1|2>)",
    X + "nn.utils.spectral_norm(nn.Linear(<3|2>, 4))(x)",
    X + "nn.utils.parametrizations.weight_norm(nn.Linear(<3|2>, 4))(x)",
    X + "torch.compile(nn.Linear(<3|2>, 4), disable=True)(x)",
    X + "torch.jit.trace(nn.Linear(3, 4), x)(x) @ torch.ones(<4|3>)",
    X + "nn.DataParallel(nn.Linear(<3|2>, 4)).module(x)",
    X + "from torch.utils.checkpoint import checkpoint\n"
    "checkpoint(nn.Linear(<3|2>, 4), x, use_reentrant=False)",
    X + "x @ (x if torch.jit.is_scripting() or torch.compiler.is_compiling() else x<.T|>)",
    X + "x @ torch.jit.annotate(torch.Tensor, x<.T|>)",
    X + "torch.relu_(x) @ x<.T|>",
    X + SQUARE + "Square.apply(x) @ x<.T|>",
    X + "w = torch.ones(3, requires_grad=True)\n"
    "torch.autograd.grad((x @ w).sum(), w)[0] + x[<0|:, 0>]",
    X + "m = nn.Linear(3, 4)\ntorch.optim.RAdam(m.parameters()).step()\nm(x.<float|double>())",
    X + "D.Normal(x, 1.0).sample((4,)) @ torch.ones(<3|4>)",
    X + "x[D.Categorical(logits=x.T).sample()] @ torch.ones(<3|2>)",
    X + "D.Independent(D.Normal(x, x), 1).log_prob(x) + x[<:, 0|0>]",
    X + "D.MultivariateNormal(x, torch.eye(3)).log_prob(x) + x[<:, 0|0>]",
    X + "D.kl_divergence(D.Normal(x, 1), D.Normal(0, 1)) @ torch.ones(<3|2>)",
    X + "D.Bernoulli(logits=x).sample() @ D.Uniform(x, 2).rsample()<.T|>",
    X + "nn.utils.rnn.pad_sequence([x, x[:1]], batch_first=True)[:, 0] @ torch.ones(<3|2>)",
    PACKED + "rnn.pad_packed_sequence(output, True, total_length=5)[0] @ torch.ones(<4|3>)",
    PACKED + "hidden.view(<2|3>, 4)",
    IMAGE + "F.grid_sample(x, torch.ones(2, 4, 4, <2|3>))",
    IMAGE + "F.grid_sample(x, F.affine_grid(torch.ones(2, <2|3>, 3), x.shape))",
    IMAGE + "nn.Conv2d(<3|4>, 4, 3, stride=(2,))(x)",
    IMAGE + "nn.Sequential(nn.LazyConv2d(4, 3), nn.LazyBatchNorm2d(), nn.PReLU(<4|3>))(x)",
    IMAGE + "nn.Upsample(None, 2, recompute_scale_factor=True)(x) @ torch.ones(<16|8>)",
    IMAGE + "nn.BatchNorm<2|1>d(3)(x)",
    X + "data.TensorDataset(x, x[<:, 0|0>])[0]",
    X + "for a, b in data.DataLoader(data.TensorDataset(x, x), 2):\n    y = a @ b<.T|>\ny",
    PAIRS + "for batch in data.DataLoader(Pairs(), 4):\n    y = batch['x'].view(<4|3>, -1)\ny",
    PAIRS + "part, _ = data.random_split(Pairs(), [8, 4])\n"
    "batch = next(iter(data.DataLoader(part, batch_size=5, shuffle=True)))\n"
    "F.cross_entropy(batch['x'], batch['y']<|.float()>)",
    PAIRS + "def collate(items):\n    return torch.stack([item['x'] for item in items], 1)\n"
    "next(iter(data.DataLoader(Pairs(), 4, collate_fn=collate))) @ torch.ones(<4|5>)",
]


def both(twin):
    start = twin.rindex("<", 0, middle := twin.index("|"))
    end = twin.index(">", middle)
    choices = twin[start + 1 : middle], twin[middle + 1 : end]
    return [twin[:start] + choice + twin[end + 1 :] for choice in choices]


@pytest.mark.parametrize("twin", TWINS, ids=lambda twin: twin.splitlines()[-1])
def test_twins(twin):
    right, wrong = map(run, both(twin))
    assert not isinstance(right.outcome, Exception)
    assert isinstance(wrong.outcome, Exception)
    verdict = judge([right, wrong], as_programs=True)
    assert (verdict.faults, verdict.missed) == ([], [])


def errors_in(source):
    return [diagnostic.code for diagnostic in check(PRELUDE + source).diagnostics]


def type_of(source):
    *statements, last = source.splitlines()
    report = check("\n".join([PRELUDE, *statements, f"reveal_type({last})"]))
    assert not report.diagnostics
    return notation.value_text(report.revealed[0][1])


@pytest.mark.parametrize(
    "twin",
    [
        "x.cuda() + x[0<, 0|>]",
        "x.to('cuda:1') + x.<cuda()|to('cuda:0')>",
        "x.cuda()<.cpu()|>.numpy()",
        "torch.set_default_device('<cpu|cuda>')\nx + torch.ones(3)",
        "if input():\n    torch.set_default_device('cuda')\nx.cuda() + <torch.ones(3)|x>",
        "m = nn.Linear(3, 4).cuda()\n<nn.DataParallel|>(m)(x)",
        "y = x.cuda()\ny[0] <=|+=> x[0]",
        "x.cuda() + x.type(torch.<cuda.|>FloatTensor)",
    ],
)
def test_devices(twin):
    assert [errors_in(X + source) for source in both(twin)] == [[], ["tensor-device"]]


VISION = """
from torchvision import datasets, transforms as T
from torchvision.transforms import v2
def first(images, size=50):
    return next(iter(data.DataLoader(images, size, drop_last=True)))[0]
"""


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("x.to('mps').to(torch.float8_e4m3fn).half()", 'Float16[torch.Tensor, "2 3"]'),
        ("x.cuda().requires_grad_()", 'Float32[torch.Tensor, "2 3", WithGradient, CUDA]'),
        ("x.half().masked_fill(x > 0, -1e9)", 'Float16[torch.Tensor, "2 3"]'),
        ("with unseen():\n    y = x.half() @ x.T\ny", 'Float[torch.Tensor, "2 2"]'),
        ("torch.load('x.pt')", None),
        (
            "for x, in data.DataLoader(data.TensorDataset(x.T), 2):\n    y = x\ny",
            'Float32[torch.Tensor, "_ 2"]',
        ),
        (
            "first(datasets.MNIST('.', transform=T.ToTensor()))",
            'Float32[torch.Tensor, "50 1 28 28"]',
        ),
        (
            "steps = [T.Pad(2), T.Resize(18), T.Grayscale(), T.ToTensor(), T.Normalize([0], [1])]\n"
            "first(datasets.CIFAR10('.', transform=T.Compose(steps)))",
            'Float32[torch.Tensor, "50 1 18 18"]',
        ),
        (
            "steps = [v2.RandomResizedCrop(9), v2.ToImage(), v2.ToDtype(torch.half, scale=True)]\n"
            "first(datasets.ImageFolder('.', v2.Compose(steps)))",
            'Float16[torch.Tensor, "50 3 9 9"]',
        ),
        (
            "first(datasets.ImageFolder('.', T.Compose([T.Resize(9), T.ToTensor()])))",
            'Float32[torch.Tensor, "50 3 _ _"]',
        ),
    ],
)
def test_types(source, expected):
    assert type_of(X + VISION + source) == expected


def test_normalize_needs_a_mean_for_each_channel():
    twin = "steps = T.Compose([T.ToTensor(), T.Normalize([0] * 3, [1] * 3)])\n"
    twin += "first(datasets.<CIFAR10|MNIST>('.', transform=steps))"
    assert [errors_in(VISION + source) for source in both(twin)] == [[], ["tensor-shape"]]


def test_gradients_may_be_switched_off_in_a_branch():
    twin = "if input():\n    <torch.set_grad_enabled(False)|pass>\nnn.Linear(3, 1)(x).numpy()"
    assert [errors_in(X + source) for source in both(twin)] == [[], ["tensor-gradient"]]


def test_the_advice_for_a_layer_is_to_cast_its_input():
    (error,) = check(PRELUDE + X + "nn.Linear(3, 1)(x.double())").diagnostics
    assert error.message.endswith("cast the input with .to(torch.float32)")


def test_a_legacy_class_as_an_annotation_promises_no_dtype():
    assert not errors_in(X + "def f(y: torch.LongTensor):\n    return y.mean()\nf(x)")


def test_a_function_may_run_after_the_default_dtype_is_set():
    function = "def f():\n    return torch.ones(3) @ torch.ones(3).double()\n"
    assert errors_in(function) == ["tensor-dtype"]
    assert not errors_in(function + "torch.set_default_dtype(torch.float64)")


def test_a_loss_that_broadcasts_by_accident_is_reported():
    twin = "from jaxtyping import Float\ndef f(y: Float[torch.Tensor, 'n']):\n"
    twin += "    return F.mse_loss(nn.Linear(1, 1)(y.view(-1, 1))<[:, 0]|>, y)"
    assert [errors_in(source) for source in both(twin)] == [[], ["tensor-outer-product"]]


def test_each_layer_takes_its_arguments_in_the_order_of_pytorch():
    """A call that the model cannot bind would leave the layer without `training`."""
    left_out = ("Container", "LinearCrossEntropyLoss", "RNNBase", "RNNCellBase")
    layers = {
        name: layer
        for name, layer in vars(torch.nn).items()
        if isinstance(layer, type) and issubclass(layer, torch.nn.Module) and name not in left_out
    }
    lines = []
    for name, layer in layers.items():
        parameters = [
            parameter
            for parameter in inspect.signature(layer).parameters.values()
            if parameter.kind in (parameter.POSITIONAL_OR_KEYWORD, parameter.KEYWORD_ONLY)
        ]
        if name in ("RNN", "GRU", "LSTM"):
            lines.append(f"nn.{name}(1, 1)")
            continue
        values = {p: "1" if p.default is p.empty else repr(p.default) for p in parameters}
        values = {
            p: "[1]" if p.name == "cutoffs" else "F.relu" if "<" in v else v
            for p, v in values.items()
        }
        named = [f"{p.name}={value}" for p, value in values.items()]
        placed = [named[i] if p.kind is p.KEYWORD_ONLY else values[p] for i, p in enumerate(values)]
        lines += [f"nn.{name}({', '.join(given)})" for given in (named, placed)]
    report = check("\n".join([PRELUDE, *(f"reveal_type({line}.training)" for line in lines)]))
    unbuilt = [
        line for line, (_, seen) in zip(lines, report.revealed, strict=True) if seen is not True
    ]
    assert len(layers) > 150
    assert not unbuilt
