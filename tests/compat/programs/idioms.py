"""Things that PyTorch programs do. It prints what each gives, with whatever `torch` is."""

# ruff: noqa: F401

import collections
import copy
import json
import pickle
import tempfile
import typing
import warnings
from pathlib import Path

import numpy as np
import safetensors.torch
import torch
import torch.nn.functional as F
from torch import Tensor, nn
from torch.autograd import Variable
from torch.nn.modules.conv import _ConvNd
from torch.nn.modules.utils import _pair
from torch.utils import _pytree as pytree

Point = collections.namedtuple("Point", "x y")


def grid(*shape):
    return (torch.arange(np.prod(shape), dtype=torch.float32).view(shape) * 0.7).sin()


# Each line is run with fresh variables. Its last expression is its result.
LINES = Path(__file__).with_suffix(".txt").read_text("utf-8")


def caught(kind, action):
    try:
        action()
    except kind:
        return True


def subclass_of_tensor():
    class Tagged(Tensor):
        __torch_function__ = torch._C._disabled_torch_function_impl

    weight = grid(2).requires_grad_()
    tagged = (weight * 2).as_subclass(Tagged)
    tagged.sum().backward()
    made = Tensor._make_subclass(Tagged, grid(2), True)
    return [type(x).__name__ for x in (tagged, made, Tagged([1.0]))], made.is_leaf, weight.grad


def overriding_subclasses():
    class Plain(Tensor):
        pass

    class Logged(Plain):
        calls: typing.ClassVar = []

        @classmethod
        def __torch_function__(cls, func, types, args=(), kwargs=None):
            cls.calls.extend({func} & {torch.cat, Tensor.sum, Tensor.__getitem__, torch.sin})
            return (
                "replaced"
                if func is torch.sin
                else super().__torch_function__(func, types, args, kwargs)
            )

    plain, logged = Plain(grid(2, 3)), grid(2, 3).as_subclass(Logged)
    plain[0] = 1
    results = [
        plain * 2,
        1 - plain,
        plain.max(0).values,
        torch.cat([plain, logged]),
        logged[0].sum(),
    ]
    results += [
        torch.sin(logged),
        nn.Linear(3, 1)(plain),
        nn.Parameter(grid(2)) * 2,
        copy.copy(plain),
    ]
    with torch._C.DisableTorchFunctionSubclass():
        results.append(logged + 1)
    return (
        [type(each).__name__ for each in results],
        [call.__name__ for call in Logged.calls],
        plain,
    )


def copies_are_leaves():
    parameter = nn.Parameter(grid(2).requires_grad_() * 2)
    copies = parameter, copy.deepcopy(parameter), pickle.loads(pickle.dumps(parameter))
    return [(type(each).__name__, each.is_leaf, each) for each in copies]


def wrapper_that_delegates():
    class Wrapper(nn.Module):
        def __getattr__(self, name):
            try:
                return super().__getattr__(name)
            except AttributeError:
                return getattr(self.inner, name)

    wrapper = Wrapper()
    wrapper.inner = nn.Linear(3, 2)
    return wrapper.in_features, hasattr(wrapper, "absent")


def function_that_writes_through_data():
    class Assign(torch.autograd.Function):
        @staticmethod
        def forward(ctx, table, row):
            table.data[0] = row
            return table

        @staticmethod
        def backward(ctx, grad):
            return grad, grad[0]

    weight = grid(2, 3).requires_grad_()
    table = Assign.apply(weight * 2, weight[1])
    table.square().sum().backward()
    return table, weight.grad


def lazy_layers():
    def model():
        convolutions = nn.LazyConv1d(4, 2, groups=2), nn.LazyConvTranspose1d(3, 2)
        return nn.Sequential(*convolutions, nn.LazyBatchNorm1d(), nn.LazyLinear(5)).double()

    first, second, x = model(), model(), grid(2, 6, 7).double()
    before = list(first.parameters())
    y = first(x)
    second.load_state_dict(first.state_dict())
    kinds = [type(layer).__name__ for layer in first]
    return kinds, [(p.shape, p.dtype) for p in before], second(x).equal(y), first[3].in_features


def mixin_with_arguments():
    class Mixin:
        def __init__(self, size=0):
            self.size = size

    class Skips(nn.Module, Mixin):
        pass

    class Calls(nn.Module, Mixin):
        call_super_init = True

    return hasattr(Skips(), "size"), Calls(3).size


def unaligned_file():
    with tempfile.NamedTemporaryFile() as file:
        Path(file.name).write_bytes(b"-" + grid(2).numpy().tobytes())
        storage = torch.UntypedStorage.from_file(file.name, shared=False, nbytes=9)
        return torch.asarray(storage[1:], dtype=torch.uint8).view(torch.float32).clone()


def replaced_initialiser():
    original, nn.init.uniform_ = nn.init.uniform_, lambda tensor, *_: tensor.detach().fill_(7)
    try:
        return nn.Linear(1, 2).bias
    finally:
        nn.init.uniform_ = original


def attention_as_a_function():
    x, weight, bias = grid(3, 2, 4), grid(12, 4), grid(12)
    hidden = torch.tensor([[False, False, True]] * 2)
    packed = weight, bias, None, None, False, 0.0, grid(4, 4), grid(4)
    apart = dict(
        zip(
            ("q_proj_weight", "k_proj_weight", "v_proj_weight"),
            weight.flip(0).chunk(3),
            strict=True,
        )
    )
    return [
        F.multi_head_attention_forward(x, x, x, 4, 2, *packed, key_padding_mask=hidden),
        F.multi_head_attention_forward(
            x[:1], x, x, 4, 2, *packed, use_separate_proj_weight=True, **apart
        ),
    ]


def custom_operation():
    @torch.library.custom_op("idioms::twice", mutates_args=())
    def twice(x: Tensor) -> Tensor:
        return x * 2

    twice.register_fake(torch.empty_like)
    torch.library.register_autograd("idioms::twice", lambda ctx, grad: grad * 5)
    x = grid(2).requires_grad_()
    torch.ops.idioms.twice(x).sum().backward()
    return twice(x), x.grad


def safetensors_files():
    tied = nn.Sequential(nn.Linear(3, 3), nn.Linear(3, 3))
    tied[1].weight = tied[0].weight
    tensors = {"a": grid(2, 3), "b": torch.tensor([True]), "c": grid(3).half(), "d": grid(0)}
    with tempfile.NamedTemporaryFile() as file:
        safetensors.torch.save_model(tied, file.name)
        missing = safetensors.torch.load_model(tied, file.name)
        safetensors.torch.save_file(tensors, file.name)
        with safetensors.safe_open(file.name, "pt") as opened:
            part = opened.get_slice("a")[1:, :2]
        loaded = safetensors.torch.load_file(file.name)
        return list(map(len, missing)), part, [loaded[name].clone() for name in tensors]


def forked_generator():
    state = torch.random.get_rng_state()
    with torch.random.fork_rng():
        torch.rand(1)
    return torch.equal(state, torch.get_rng_state())


def default_device():
    torch.set_default_device("meta")
    try:
        return str(torch.get_default_device()), torch.ones(1).is_meta, torch.tensor(1).is_meta
    finally:
        torch.set_default_device(None)


FUNCTIONS = [
    attention_as_a_function,
    copies_are_leaves,
    custom_operation,
    default_device,
    forked_generator,
    function_that_writes_through_data,
    lazy_layers,
    mixin_with_arguments,
    overriding_subclasses,
    replaced_initialiser,
    safetensors_files,
    subclass_of_tensor,
    unaligned_file,
    wrapper_that_delegates,
]


def plain(value):
    if isinstance(value, Tensor):
        elements = value.flatten().tolist()
        return [str(value.dtype), list(value.shape), value.requires_grad, *elements]
    if isinstance(value, dict):
        return plain(list(value.items()))
    if isinstance(value, list | tuple) and not isinstance(value, torch.Size):
        return list(map(plain, value))
    return repr(value)


def evaluated(line):
    variables = {"x": grid(2, 3), "w": grid(2, 3).cos().requires_grad_(), "i": torch.arange(3)}
    variables |= globals()
    *statements, expression = line.split("; ")
    exec("\n".join(statements), variables)
    return eval(expression, variables)


def outcome(action, *arguments):
    try:
        return plain(action(*arguments))
    except Exception as error:
        return {"raised": repr(error)}


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    results = {line: outcome(evaluated, line) for line in LINES.strip().splitlines()}
    print(json.dumps(results | {function.__name__: outcome(function) for function in FUNCTIONS}))
