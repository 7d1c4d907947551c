"""Folding a batch norm's running statistics into the layer before it, for inference."""

from __future__ import annotations

from copy import deepcopy
from typing import TypeVar

import typedtensor as tt
from typedtensor import ShapeError, Tensor
from typedtensor.nn._module import Module
from typedtensor.nn._parameter import Parameter

M = TypeVar("M", bound=Module)


def fuse_conv_bn_eval(conv: M, bn: Module, transpose: bool = False) -> M:
    """A copy of `conv` that computes `bn(conv(x))`. Both must be in eval mode.

    >>> conv, norm = tt.nn.Conv2d(3, 8, 1, bias=False).eval(), tt.nn.BatchNorm2d(8).eval()
    >>> tt.nn.utils.fuse_conv_bn_eval(conv, norm).bias.shape
    (8,)
    """
    if conv.training or bn.training:
        raise ValueError("only layers in eval mode can be fused with a batch norm")
    if bn.running_mean is None:
        raise ValueError("a batch norm without running statistics cannot be fused")
    statistics = bn.running_mean, bn.running_var, bn.eps, bn.weight, bn.bias
    weight, bias = fuse_conv_bn_weights(conv.weight, conv.bias, *statistics, transpose)
    fused = deepcopy(conv)
    fused.register_parameter("weight", weight)
    fused.register_parameter("bias", bias)
    return fused


def fuse_linear_bn_eval(linear: M, bn: Module) -> M:
    """A copy of `linear` that computes `bn(linear(x))`. Both must be in eval mode.

    >>> linear, norm = tt.nn.Linear(3, 8, bias=False).eval(), tt.nn.BatchNorm1d(8).eval()
    >>> tt.nn.utils.fuse_linear_bn_eval(linear, norm).bias.shape
    (8,)
    """
    return fuse_conv_bn_eval(linear, bn)


def fuse_conv_bn_weights(
    conv_w: Tensor,
    conv_b: Tensor | None,
    bn_rm: Tensor,
    bn_rv: Tensor,
    bn_eps: float,
    bn_w: Tensor | None,
    bn_b: Tensor | None,
    transpose: bool = False,
) -> tuple[Parameter, Parameter]:
    """The fused weight and bias. `transpose` is for a transposed convolution.

    >>> w, zero, one = tt.ones(1, 1, 1), tt.zeros(1), tt.ones(1)
    >>> tt.nn.utils.fuse_conv_bn_weights(w, None, zero, 4 * one, 0, one, zero)[0].item()
    0.5
    """
    channels = conv_w.size(int(transpose))
    outputs = len(bn_rm)
    if outputs != 1 and (outputs % channels if transpose else outputs != channels):
        raise ShapeError(f"the layer has {channels} outputs, but the batch norm has {outputs}")
    like_bias = conv_w if conv_b is None else conv_b
    with tt.no_grad():
        scale = (bn_rv + bn_eps).rsqrt() * (1 if bn_w is None else bn_w)
        bias = ((0 if conv_b is None else conv_b.to(scale)) - bn_rm) * scale
        bias = (bias if bn_b is None else bias + bn_b).expand(max(outputs, channels))
        # A transposed weight is (groups * inputs of a group, outputs of a group, ...).
        groups = max(outputs // channels, 1)
        weight = conv_w.to(scale).unflatten(0, (groups, -1))
        leading = (groups, 1, -1) if transpose else (1, -1, 1)
        weight = (weight * scale.view(*leading, *[1] * (conv_w.ndim - 2))).flatten(0, 1)
    return (
        Parameter(weight.to(conv_w), conv_w.requires_grad),
        Parameter(bias.to(like_bias).clone(), like_bias.requires_grad),
    )


def fuse_linear_bn_weights(
    linear_w: Tensor,
    linear_b: Tensor | None,
    bn_rm: Tensor,
    bn_rv: Tensor,
    bn_eps: float,
    bn_w: Tensor | None,
    bn_b: Tensor | None,
) -> tuple[Parameter, Parameter]:
    """The fused weight and bias.

    >>> w, zero, one = tt.ones(1, 1), tt.zeros(1), tt.ones(1)
    >>> tt.nn.utils.fuse_linear_bn_weights(w, None, zero, 4 * one, 0, one, zero)[0].item()
    0.5
    """
    return fuse_conv_bn_weights(linear_w, linear_b, bn_rm, bn_rv, bn_eps, bn_w, bn_b)
