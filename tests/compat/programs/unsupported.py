"""Mentions what typedtensor lacks in every way that a program may, and then uses it."""

import abc
import importlib.util
import typing

import pytest
import torch
import torch.distributed.rpc as rpc
import torch.fx.experimental.proxy_tensor
from torch import nn
from torch.distributed.fsdp import FullyShardedDataParallel as FSDP
from torch.fx import GraphModule, Tracer

import typedtensor as tt


class Mine(Tracer, abc.ABC):
    pass


class Layer(nn.Module, torch.fx.Interpreter):
    graph: torch.fx.Graph | None
    nodes: typing.Optional[list[torch.fx.Node]]  # noqa: UP045
    result: torch.futures.Future[int]


@rpc.functions.async_execution
def decorated():
    pass


@torch.ao.quantization.fuser(option=1)
def decorated_with_options():
    pass


x = torch.ones(1)
assert not isinstance(x, (torch.fx.Proxy, GraphModule, torch.SymInt))
assert GraphModule is torch.fx.GraphModule
assert x.dtype != torch.float8_e4m3fn
with pytest.raises(KeyError):
    try:
        raise KeyError
    except torch._dynamo.exc.SomeError:
        pass

# A program that asks first takes its fallback.
assert not hasattr(torch, "lobpcg")
assert getattr(torch, "float8_e4m3fn", None) is None
assert not hasattr(torch.fx, "Tracer")
assert not hasattr(x, "to_mkldnn")
assert hasattr(torch, "LongTensor")

# What PyTorch lacks is missing here in the same way.
with pytest.raises(AttributeError, match="module 'torch' has no attribute 'npu'"):
    _ = torch.npu
with pytest.raises(ImportError):
    from torch import irfft  # noqa: F401
with pytest.raises(ModuleNotFoundError):
    import torch._six
assert importlib.util.find_spec("torch.nn.absent") is None

USES = {
    "torch.fx.Tracer": Mine,
    "torch.fx.Interpreter": Layer,
    "torch.fx.symbolic_trace": lambda: torch.fx.symbolic_trace(abs),
    "torch.distributed.rpc.functions.async_execution": decorated,
    "torch.ao.quantization.fuser": decorated_with_options,
    "torch.distributed.rpc.init_rpc": lambda: rpc.init_rpc("worker"),
    "torch.distributed.fsdp.FullyShardedDataParallel": lambda: FSDP(nn.ReLU()),
    "torch.jit.load": lambda: torch.jit.load("model.pt"),
    "torch._C._jit_pass_inline": lambda: torch._C._jit_pass_inline(None),
    "torch.ops.aten._private": lambda: torch.ops.aten._private(x),
    "torch.float8_e4m3fn": lambda: x.to(torch.float8_e4m3fn),
    "torch.Tensor.to_mkldnn": lambda: x.to_mkldnn(),
    "torch.uint16": lambda: torch.zeros(1, dtype=torch.uint16),
    "torch.nn.quantized.Linear": lambda: torch.nn.quantized.Linear(1, 1),
    "Logged.__torch_dispatch__": lambda: x.as_subclass(
        type("Logged", (torch.Tensor,), {"__torch_dispatch__": print})
    ),
}
for name, use in USES.items():
    with pytest.raises(NotImplementedError) as raised:
        use()
    assert str(raised.value) == f"{name} is not supported by typedtensor"
with pytest.raises(OSError, match="not supported by typedtensor"):
    torch.ops.load_library("extension.so")
with pytest.raises(NotImplementedError):
    result = torch.lobpcg(x)

# Our own paths need no registration, and PyTorch's spellings stay out of our namespace.
import torch.utils.data  # noqa: E402

assert torch.utils.data.DataLoader is tt.utils.data.DataLoader
assert not hasattr(tt, "LongTensor")
from torch import *  # noqa: E402, F403
from torch.nn import *  # noqa: E402, F403

assert Linear is tt.nn.Linear  # noqa: F405
print("finished")
