"""Each layer beside PyTorch's: its state dict, its results and all its gradients."""

import operator

import pytest
import torch

import typedtensor as tt
from parity.bridge import to_array, to_torch
from parity.families.pointwise import hardsigmoid_in_double
from parity.spec import leaves_of, map_leaves


def x(*shape):
    return torch.randn(shape, dtype=torch.float64, requires_grad=True)


def shares(*shape):
    return torch.rand(shape, dtype=torch.float64)


def hidden_keys(*shape):
    return (torch.rand(shape) < 0.4).index_fill(-1, torch.tensor(0), False)


def case(name, *settings, **keywords):
    """Gives a function that takes the arguments of the call."""
    return lambda *args, **kwargs: pytest.param(name, (settings, keywords), (args, kwargs), id=name)


class Part:
    """A setting that is itself a layer."""

    def __init__(self, name, *settings):
        self.name, self.settings = name, settings


def made(nn, name, args, kwargs):
    args = [made(nn, arg.name, arg.settings, {}) if isinstance(arg, Part) else arg for arg in args]
    return getattr(nn, name)(*args, **kwargs)


torch.manual_seed(0)
PLAIN = "ReLU ReLU6 SiLU Mish SELU Hardsigmoid Hardswish Sigmoid Tanh LogSigmoid Softsign"
PLAIN += " GELU GLU Identity Flatten Tanhshrink Softmax2d"
SIGNS, WORDS = torch.tensor([1.0, -1, -1, 1]).double(), torch.tensor([[3, 1, 1], [0, 3, 4]])
SELF, CAUSAL = x(2, 5, 8), torch.ones(5, 5, dtype=torch.bool).triu(1)
CASES = [
    *(case(name)(x(2, 3, 4)) for name in PLAIN.split()),
    *(
        case(name, 0.25)(x(2, 3))
        for name in ("ELU", "CELU", "LeakyReLU", "Softplus", "Hardshrink", "Softshrink")
    ),
    case("GELU", "tanh")(x(5)),
    case("RReLU", 0.2, 0.2)(x(5)),
    case("Hardtanh", -0.5, 0.25)(x(9)),
    case("Threshold", 0.1, 7.0)(x(9)),
    case("PReLU", 3)(x(2, 3, 4)),
    *(case(name, 1)(x(2, 3, 4)) for name in ("Softmax", "LogSoftmax", "Softmin")),
    *(
        case(f"Dropout{kind}", 1.0)(x(2, 3, *size))
        for kind, size in (("", ()), ("1d", (2,)), ("2d", (2, 2)), ("3d", (2, 2, 2)))
    ),
    case("Linear", 4, 3)(x(2, 5, 4)),
    case("Linear", 4, 3, bias=False)(x(4)),
    case("Embedding", 5, 3, padding_idx=-2)(torch.tensor([[3, 1, 1], [0, 3, 4]])),
    case("Unflatten", 1, (2, 3))(x(2, 6)),
    case("Conv1d", 4, 6, 3, stride=2, padding=1, groups=2)(x(2, 4, 9)),
    case("Conv1d", 2, 2, 4, padding="same", padding_mode="circular")(x(2, 9)),
    case("Conv2d", 3, 4, (3, 2), padding=(1, 2), dilation=2, bias=False)(x(2, 3, 7, 6)),
    case("Conv2d", 3, 4, 3, padding="same")(x(3, 5, 6)),
    case("Conv2d", 3, 4, 3, padding=(1, 2), padding_mode="reflect")(x(2, 3, 5, 6)),
    case("Conv3d", 2, 3, 2, padding=1, padding_mode="replicate")(x(1, 2, 3, 4, 3)),
    case("ConvTranspose1d", 4, 6, 3, stride=2, groups=2, dilation=2)(x(2, 4, 5)),
    case("ConvTranspose2d", 3, 4, 3, 2, 1, output_padding=1)(x(2, 3, 4, 5)),
    case("ConvTranspose2d", 3, 4, 3, stride=3)(x(2, 3, 4, 5), output_size=(14, 15)),
    case("ConvTranspose3d", 2, 1, 2)(x(1, 2, 2, 3, 2)),
    *(
        case(f"{kind}Pool{rank}d", *settings, **keywords)(x(2, 2, *[6] * rank))
        for rank in (1, 2, 3)
        for kind, settings, keywords in (
            ("Max", (3, 2, 1), {"ceil_mode": True}),
            ("Max", (2,), {"dilation": 2, "return_indices": True}),
            ("Avg", (3, 2, 1), {"count_include_pad": False}),
            ("AdaptiveAvg", (4,), {}),
            ("AdaptiveMax", (4,), {}),
        )
    ),
    case("AdaptiveMaxPool2d", 2, return_indices=True)(x(2, 3, 5)),
    case("AdaptiveAvgPool2d", (None, 2))(x(2, 3, 5)),
    case("Upsample", scale_factor=2, mode="bilinear")(x(1, 2, 3, 4)),
    case("LayerNorm", (3, 4))(x(2, 3, 4)),
    case("LayerNorm", 4, bias=False)(x(2, 4)),
    case("LayerNorm", 4, elementwise_affine=False)(x(2, 4)),
    case("RMSNorm", 4)(x(2, 3, 4)),
    case("GroupNorm", 2, 4)(x(2, 4, 3)),
    case("BatchNorm1d", 3)(x(5, 3)),
    case("BatchNorm1d", 3, momentum=None, affine=False)(x(2, 3, 4)),
    case("BatchNorm2d", 3, momentum=0.3)(x(2, 3, 4, 2)),
    case("BatchNorm2d", 3, track_running_stats=False)(x(2, 3, 4, 2)),
    case("BatchNorm3d", 3)(x(2, 3, 2, 2, 2)),
    *(
        each
        for name in ("RNN", "GRU", "LSTM")
        for each in (
            case(name, 3, 4)(x(5, 2, 3)),
            case(name, 3, 4, 2, bias=False, batch_first=True, bidirectional=True)(x(2, 5, 3)),
            case(name, 3, 4, 2, dropout=1.0, batch_first=True)(x(5, 3)),
        )
    ),
    case("RNN", 3, 4, 2, "relu")(x(5, 2, 3), x(2, 2, 4)),
    case("GRU", 3, 4, bidirectional=True)(x(5, 3), x(2, 4)),
    case("LSTM", 3, 4, 2, proj_size=2, bidirectional=True)(x(5, 2, 3), (x(4, 2, 2), x(4, 2, 4))),
    *(
        each
        for need in ({"need_weights": True}, {"need_weights": False})
        for each in (
            case("MultiheadAttention", 8, 2, batch_first=True)(SELF, SELF, SELF, **need),
            case("MultiheadAttention", 8, 2, batch_first=True)(
                SELF, SELF, SELF, attn_mask=CAUSAL, is_causal=True, **need
            ),
            case("MultiheadAttention", 8, 4, bias=False)(
                x(3, 2, 8),
                x(5, 2, 8),
                x(5, 2, 8),
                hidden_keys(2, 5),
                attn_mask=hidden_keys(8, 3, 5),
                **need,
            ),
            case("MultiheadAttention", 8, 2, kdim=3, vdim=4)(
                x(3, 8),
                x(5, 3),
                x(5, 4),
                x(5),
                attn_mask=x(3, 5),
                average_attn_weights=False,
                **need,
            ),
            case("MultiheadAttention", 8, 2, add_bias_kv=True, add_zero_attn=True)(
                x(3, 2, 8), x(5, 2, 8), x(5, 2, 8), hidden_keys(2, 5), **need
            ),
        )
    ),
    *(case(name, reduction="sum")(x(2, 3), x(2, 3)) for name in ("MSELoss", "L1Loss")),
    case("SmoothL1Loss", beta=0.5)(x(9), x(9)),
    case("HuberLoss", "none", 0.5)(x(9), x(9)),
    case("CrossEntropyLoss", shares(3), ignore_index=1, label_smoothing=0.1)(
        x(4, 3), torch.tensor([0, 1, 2, 2])
    ),
    case("NLLLoss", shares(3))(x(2, 3), torch.tensor([0, 2])),
    case("BCELoss")(shares(4).requires_grad_(), shares(4)),
    case("BCEWithLogitsLoss", pos_weight=shares(3))(x(2, 3), shares(2, 3)),
    case("RNNCell", 3, 4)(x(2, 3)),
    case("RNNCell", 3, 4, False, "relu")(x(3), x(4)),
    case("GRUCell", 3, 4)(x(2, 3), x(2, 4)),
    case("LSTMCell", 3, 4)(x(2, 3)),
    case("LSTMCell", 3, 4, bias=False)(x(3), (x(4), x(4))),
    *(
        each
        for rank in (1, 2, 3)
        for each in (
            case(f"InstanceNorm{rank}d", 3)(x(3, *[4] * rank)),
            case(f"InstanceNorm{rank}d", 3, 0.01, 0.3, True, True)(x(2, 3, *[4] * rank)),
            case(f"ConstantPad{rank}d", 1, 0.5)(x(2, 3, *[4] * rank)),
            *(
                case(f"{kind}Pad{rank}d", (1, 2, 0, 3, 2, 1)[: 2 * rank])(x(2, 3, *[4] * rank))
                for kind in ("Zero", "Reflection", "Replication", "Circular")
            ),
        )
    ),
    case("PixelShuffle", 2)(x(2, 12, 3, 5)),
    case("PixelShuffle", 3)(x(9, 2, 1)),
    case("PixelUnshuffle", 2)(x(2, 2, 3, 4, 6)),
    case("Unfold", (2, 3), padding=1, stride=2)(x(2, 3, 4, 5)),
    case("Fold", (4, 5), 2, dilation=(1, 2))(x(2, 12, 9)),
    case("CosineSimilarity")(x(2, 5, 3), x(5, 1)),
    case("CosineSimilarity", -1)(x(4, 1, 3), x(5, 3)),
    case("PairwiseDistance")(x(4, 3), x(3)),
    case("PairwiseDistance", 1.5, 0.1, True)(x(2, 4, 3), x(2, 4, 3)),
    case("TransformerEncoderLayer", 8, 2, 6, 0.0)(x(5, 2, 8), None, hidden_keys(2, 5)),
    case("TransformerEncoderLayer", 8, 2, 6, 0.0, "gelu", 0.1, True, True, False)(
        SELF, CAUSAL, is_causal=True
    ),
    case("TransformerDecoderLayer", 8, 2, 6, 0.0, norm_first=True)(
        x(5, 8), x(3, 8), CAUSAL, x(5, 3)
    ),
    case("TransformerEncoder", Part("TransformerEncoderLayer", 8, 2, 6, 0.0), 2)(
        x(5, 2, 8), CAUSAL
    ),
    case(
        "TransformerDecoder", Part("TransformerDecoderLayer", 8, 2, 6, 0.0), 2, Part("LayerNorm", 8)
    )(x(5, 2, 8), x(3, 2, 8), memory_key_padding_mask=hidden_keys(2, 3)),
    case("Transformer", 8, 2, 1, 2, 6, 0.0, batch_first=True)(
        x(2, 3, 8),
        SELF,
        tgt_mask=CAUSAL,
        src_key_padding_mask=hidden_keys(2, 3),
        tgt_key_padding_mask=hidden_keys(2, 5),
    ),
    case("KLDivLoss", reduction="batchmean")(x(2, 3), shares(2, 3)),
    case("Bilinear", 3, 4, 2)(x(2, 5, 3), x(2, 5, 4)),
    case("Bilinear", 3, 2, 4, False)(x(3), x(2)),
    case("EmbeddingBag", 5, 3, padding_idx=-2)(WORDS),
    case("EmbeddingBag", 5, 3, 1.0, mode="max")(WORDS.flatten(), torch.tensor([0, 2, 2])),
    case("EmbeddingBag", 5, 3, mode="sum", include_last_offset=True)(
        WORDS.flatten(), torch.tensor([0, 2, 6]), x(6)
    ),
    *(case(name, 1.0)(x(2, 3, 4)) for name in ("AlphaDropout", "FeatureAlphaDropout")),
    case("LocalResponseNorm", 2, 0.5, 0.6, 2.0)(x(2, 5, 3)),
    case("ChannelShuffle", 2)(x(2, 6, 3)),
    case("UpsamplingNearest2d", scale_factor=2)(x(1, 2, 3, 4)),
    case("UpsamplingBilinear2d", (5, 6))(x(1, 2, 3, 4)),
    *(case(f"LPPool{rank}d", 2, 3, 2, True)(x(2, 3, *[6] * rank)) for rank in (1, 2, 3)),
    *(
        case(f"MaxUnpool{rank}d", 2)(
            x(2, 3, *[1] * rank), torch.ones(2, 3, *[1] * rank).long(), [3] * rank
        )
        for rank in (1, 2, 3)
    ),
    case("FractionalMaxPool2d", 2, 3, _random_samples=shares(2, 3, 2))(x(2, 3, 7, 7)),
    case("FractionalMaxPool3d", 2, None, 0.5, True, shares(1, 2, 3))(x(1, 2, 7, 7, 7)),
    case("CTCLoss", 2, "sum", True)(x(3, 2, 5), WORDS, [3, 3], [3, 2]),
    case("PoissonNLLLoss", False, True, eps=0.1)(shares(4).requires_grad_(), 5 * shares(4)),
    case("GaussianNLLLoss", full=True, eps=0.5)(x(4, 3), x(4, 3), shares(4).requires_grad_()),
    case("HingeEmbeddingLoss", 2.0, reduction="none")(x(4), SIGNS),
    case("MultiMarginLoss", 2, 0.5, shares(5))(x(2, 5), WORDS[:, 0]),
    case("MultiLabelMarginLoss", reduction="sum")(x(1, 3), torch.tensor([[2, -1, 0]])),
    case("SoftMarginLoss", reduction="sum")(x(4), SIGNS),
    case("MultiLabelSoftMarginLoss", shares(3))(x(2, 3), shares(2, 3)),
    case("MarginRankingLoss", 1.5)(x(4), x(4), SIGNS),
    case("CosineEmbeddingLoss", -0.5)(x(4, 3), x(4, 3), SIGNS),
    case("TripletMarginLoss", 2.0, 3.0, 0.1, True)(x(4, 3), x(4, 3), x(4, 3)),
    case("TripletMarginWithDistanceLoss", reduction="none")(x(4, 3), x(4, 3), x(4, 3)),
    case("TripletMarginWithDistanceLoss", distance_function=operator.mul, margin=2.0, swap=True)(
        x(4), x(4), x(4)
    ),
]


def carried(tree, device):
    copies = {}

    def carry(leaf):
        if not isinstance(leaf, torch.Tensor):
            return leaf
        copy = tt.tensor(to_array(leaf), device=device, requires_grad=leaf.requires_grad)
        return copies.setdefault(id(leaf), copy)

    return map_leaves(carry, tree)


def assert_same(ours, theirs):
    back = map_leaves(lambda leaf: to_torch(leaf) if tt.is_tensor(leaf) else leaf, ours)
    torch.testing.assert_close(back, theirs, rtol=1e-9, atol=1e-9)


def results_and_gradients(library, layer, call):
    results = layer(*call[0], **call[1])
    outputs = [leaf for leaf in leaves_of(results) if getattr(leaf, "requires_grad", False)]
    inputs = [leaf for leaf in leaves_of(call) if getattr(leaf, "requires_grad", False)]
    loss = sum((3 * output).sin().sum() for output in outputs)
    return results, library.autograd.grad(loss, [*inputs, *layer.parameters()])


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize(("name", "settings", "call"), CASES)
def test_layer_matches_pytorch(name, settings, call, device):
    torch.manual_seed(0)
    device = "cpu" if name == "CTCLoss" else device  # it has no CUDA kernel
    theirs = made(torch.nn, name, *settings).double()
    if name == "Hardsigmoid":
        theirs.forward = hardsigmoid_in_double
    for parameter in theirs.parameters():
        torch.nn.init.normal_(parameter, std=0.5)
    ours = made(tt.nn, name, *carried(settings, device)).to(device, tt.float64)
    assert list(ours.state_dict()) == list(theirs.state_dict())
    assert list(dict(ours.named_modules())) == list(dict(theirs.named_modules()))
    ours.load_state_dict(carried(theirs.state_dict(), device))
    for training in (True, True, False):
        assert_same(
            results_and_gradients(tt, ours.train(training), carried(call, device)),
            results_and_gradients(torch, theirs.train(training), call),
        )
        assert_same(ours.state_dict(), dict(theirs.state_dict()))
    assert repr(ours).startswith(f"{name}(")


def test_every_layer_has_a_case():
    holders = {"Module", "ModuleDict", "ModuleList", "ParameterDict", "ParameterList", "Sequential"}
    layers = {name for name in dir(tt.nn) if name[0].isupper()} - holders - {"Buffer", "Parameter"}
    elsewhere = ("Lazy", "Uninitialized", "AdaptiveLog", "DataParallel", "SyncBatchNorm")
    assert {name for name in layers if not name.startswith(elsewhere)} == {c.id for c in CASES}


@pytest.mark.parametrize(
    ("name", "settings"),
    [
        ("Linear", (400, 300)),
        ("Conv2d", (30, 300, 3)),
        ("ConvTranspose2d", (30, 300, 3)),
        ("Embedding", (300, 50, 3)),
        ("EmbeddingBag", (300, 50)),
        ("Bilinear", (9, 4, 300)),
        ("LSTM", (50, 100)),
        ("MultiheadAttention", (300, 4, 0.0, True, True)),
        ("GRUCell", (50, 100)),
        ("TransformerDecoderLayer", (64, 4, 128)),
        ("Transformer", (64, 4, 1, 1, 128)),
        ("BatchNorm2d", (3,)),
        ("PReLU", (3,)),
    ],
)
def test_weights_start_as_pytorchs_do(name, settings):
    from scipy.stats import ks_2samp

    tt.manual_seed(0), torch.manual_seed(0)
    ours, theirs = (getattr(lib.nn, name)(*settings).state_dict() for lib in (tt, torch))
    for key, tensor in theirs.items():
        drawn = ours[key].numpy().ravel(), tensor.numpy().ravel()
        assert ours[key].tolist() == tensor.tolist() or ks_2samp(*drawn).pvalue > 1e-4, key


@pytest.mark.parametrize("need_weights", [True, False])
def test_a_query_that_sees_no_key_gives_zeros_and_no_gradient(need_weights, device):
    layer = tt.nn.MultiheadAttention(8, 2, bias=False, batch_first=True, device=device)
    steps = tt.randn(2, 3, 8, device=device, requires_grad=True)
    padding = tt.tensor([[True] * 3, [False] * 3], device=device)
    output, _ = layer(steps, steps, steps, padding, need_weights)
    output.sum().backward()
    assert not output[0].any() and not steps.grad[0].any()
    assert output[1].all() and layer.in_proj_weight.grad.isfinite().all()


def test_sequence_layers_keep_names():
    steps = tt.zeros(2, 5, 8, names=("batch", "seq", "feature"))
    output, hidden = tt.nn.GRU(8, 4, batch_first=True)(steps)
    assert (output.names, hidden.names) == (("batch", "seq", None), (None, "batch", None))
    attention = tt.nn.MultiheadAttention(8, 2, batch_first=True)
    assert attention(steps, steps, steps)[0].names == steps.names
    assert tt.nn.TransformerEncoderLayer(8, 2, batch_first=True)(steps).names == steps.names


def test_the_causal_mask_is_pytorchs():
    ours, theirs = (lib.nn.Transformer.generate_square_subsequent_mask(3) for lib in (tt, torch))
    assert_same(ours, theirs)


def test_shuffled_pixels_keep_their_names_and_are_a_copy():
    image = tt.zeros(4, 2, 2, names=("channel", "row", "column"))
    for layer in (tt.nn.PixelShuffle(2), tt.nn.PixelUnshuffle(2), tt.nn.PixelShuffle(1)):
        assert layer(image).add_(1).names == image.names
    assert not image.any()


STEPS = tt.zeros(5, 2, 8)


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda nn: nn.Conv2d(3, 4, 3, groups=2), "2 equal groups"),
        (lambda nn: nn.Conv2d(3, 4, (3, 3, 3)), "one number or 2"),
        (lambda nn: nn.ConvTranspose1d(2, 2, 3, 2)(STEPS, [30]), "17 to 18"),
        (lambda nn: nn.EmbeddingBag(3, 4, _weight=STEPS), r"EmbeddingBag.*expected \(3, 4\)"),
        (lambda nn: nn.BatchNorm2d(2)(STEPS), "_height"),
        (lambda nn: nn.InstanceNorm3d(2)(STEPS), "4 or 5 dims"),
        (lambda nn: nn.PixelShuffle(2)(STEPS), "squares of side 2"),
        (lambda nn: nn.PixelUnshuffle(4)(STEPS), "squares of side 4"),
        (lambda nn: nn.ZeroPad2d((1, 2)), "one number or 4"),
        (lambda nn: nn.GRUCell(8, 4)(STEPS[0], tt.zeros(1, 4)), r"expected \(2, 4\)"),
        (lambda nn: nn.TransformerEncoderLayer(6, 2)(STEPS), "6"),
        (lambda nn: nn.LSTM(7, 4)(STEPS), "7"),
        (lambda nn: nn.GRU(8, 4)(STEPS, tt.zeros(1, 1, 4)), r"expected \(1, 2, 4\)"),
        (lambda nn: nn.RNN(8, 4)(STEPS[:0]), "at least one step"),
        (lambda nn: nn.MultiheadAttention(8, 3), "3 equal heads"),
        (
            lambda nn: nn.MultiheadAttention(8, 2)(STEPS, STEPS[:, :1], STEPS[:, :1]),
            "batch at axis 1",
        ),
        (
            lambda nn: nn.MultiheadAttention(8, 2)(STEPS, STEPS, STEPS, tt.zeros(5, 2)),
            r"expected \(2, 5\)",
        ),
    ],
)
def test_shape_mistakes(call, words):
    with pytest.raises(tt.ShapeError, match=words):
        call(tt.nn)


def test_a_pretrained_embedding_shares_its_table_and_is_frozen():
    table = tt.tensor([[1.0, 2.0], [3.0, 4.0]])
    layer = tt.nn.Embedding.from_pretrained(table)
    assert layer(tt.tensor([1])).tolist() == [[3, 4]]
    assert layer.weight.data_ptr() == table.data_ptr() and not layer.weight.requires_grad


def test_a_sequence_of_one_stride_serves_each_axis():
    layer = tt.nn.Conv2d(1, 1, 3, stride=(2,), padding=(1,))
    assert layer(tt.zeros(1, 1, 8, 6)).shape == (1, 1, 4, 3)


@pytest.mark.parametrize(("p", "training"), [(0.0, True), (0.5, False)])
def test_dropout_in_place_that_drops_nothing_leaves_backward_alone(p, training):
    x = tt.zeros(2, requires_grad=True)
    tt.nn.Dropout(p, inplace=True).train(training)(x.exp()).sum().backward()
    assert x.grad.tolist() == [1.0, 1.0]
