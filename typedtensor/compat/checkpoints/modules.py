"""Converts the attributes of a pickled module between PyTorch's form and ours."""

from __future__ import annotations

from collections import OrderedDict
from typing import Any

from typedtensor import nn
from typedtensor.nn._members import MEMBER_DICTS

_RECURRENT = (nn.RNN, nn.GRU, nn.LSTM)
_TRANSPOSED = (nn.ConvTranspose1d, nn.ConvTranspose2d, nn.ConvTranspose3d)


def _pytorch_extras(module: Any) -> dict[str, Any]:
    """What PyTorch's layers keep, and ours have no use for."""
    if isinstance(module, _RECURRENT):
        mode = "LSTM" if isinstance(module, nn.LSTM) else "GRU"
        if isinstance(module, nn.RNN):
            mode = f"RNN_{module.nonlinearity.upper()}"
        # PyTorch lists the weights afresh when it finds no names here.
        return {"mode": mode, "_all_weights": [[None]]}
    if isinstance(module, (nn.Conv1d, nn.Conv2d, nn.Conv3d, *_TRANSPOSED)):
        return {"transposed": isinstance(module, _TRANSPOSED)}
    if isinstance(module, nn.TransformerEncoderLayer):
        return {"activation_relu_or_gelu": 0}
    if isinstance(module, nn.ParameterList):
        return {"_size": len(module)}
    if isinstance(module, nn.ParameterDict):
        return {"_keys": dict.fromkeys(module.keys())}
    return {"sparse": False} if isinstance(module, nn.Embedding) else {}


def to_pytorch(module: nn.Module, state: dict[str, Any]) -> dict[str, Any]:
    """PyTorch keeps a member only in its dict, and we also keep it as an attribute."""
    members = {name for kind in MEMBER_DICTS for name in state.get(kind, ())}
    kept = {name: value for name, value in state.items() if name not in members}
    common = {"training": module.training, "_backward_hooks": OrderedDict()}
    return common | _pytorch_extras(module) | kept


def from_pytorch(module: nn.Module, state: dict[str, Any]) -> dict[str, Any]:
    ours = {name: member for kind in MEMBER_DICTS for name, member in state.get(kind, {}).items()}
    if isinstance(module, _RECURRENT):
        width = state.setdefault("proj_size", 0) or state["hidden_size"]
        ours["output_size"] = width * (2 if state["bidirectional"] else 1)
    if isinstance(module, nn.TransformerEncoderLayer | nn.TransformerDecoderLayer):
        ours["d_model"] = state.get("d_model") or ours["self_attn"].embed_dim
    # An older PyTorch had fewer kinds of hooks.
    return vars(nn.Module()) | state | ours
