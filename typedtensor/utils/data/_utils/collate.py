"""Turns a list of samples into a batch."""

from __future__ import annotations

import array
from collections.abc import Callable, Mapping, Sequence
from operator import itemgetter
from typing import Any

import numpy as np

from typedtensor import _native, _properties
from typedtensor._construct import as_tensor, from_numpy, tensor
from typedtensor._errors import ShapeError
from typedtensor._native import Tensor, functions
from typedtensor._nested import map_leaves, mapping_like, sequence_like

CollateMap = dict[type | tuple[type, ...], Callable[..., Any]]


def int_vector(values: Any) -> Tensor:
    """An int64 tensor of Python's ints, made several times faster than `tensor` would."""
    return _native.import_buffer(array.array("q", values), _properties.int64)


def _adopted(fresh: np.ndarray[Any, Any]) -> Tensor:
    is_ready = fresh.dtype.isnative and fresh.dtype.kind in "bifc"
    result = from_numpy(fresh) if is_ready else as_tensor(fresh)
    # Nothing else has the array, so autograd need not watch it for writes.
    _native.claim_memory(result)
    return result


def collate_tensor_fn(batch: Sequence[Tensor], *, collate_fn_map: object = None) -> Tensor:
    return functions.stack(batch)


def collate_numpy_array_fn(batch: Sequence[Any], *, collate_fn_map: object = None) -> Tensor:
    try:
        joined = np.array(batch, order="C")
    except ValueError:  # the shapes differ, and `stack` says how
        return functions.stack([as_tensor(item) for item in batch])
    return _adopted(joined)


def collate_float_fn(batch: Sequence[float], *, collate_fn_map: object = None) -> Tensor:
    return _native.import_buffer(array.array("d", batch), _properties.float64).clone()


def collate_int_fn(batch: Sequence[int], *, collate_fn_map: object = None) -> Tensor:
    if type(batch[0]) is int:
        try:
            return int_vector(batch).clone()
        except (TypeError, OverflowError):  # a later item is a float, or is too large
            pass
    return tensor(batch, device="cpu")


def collate_str_fn(batch: Sequence[Any], *, collate_fn_map: object = None) -> Sequence[Any]:
    return batch


default_collate_fn_map: CollateMap = {
    Tensor: collate_tensor_fn,
    np.ndarray: collate_numpy_array_fn,
    (np.bool_, np.number): collate_numpy_array_fn,
    float: collate_float_fn,
    int: collate_int_fn,
    str: collate_str_fn,
    bytes: collate_str_fn,
}
"""How `default_collate` joins samples of each class. A program may add its own."""


def _collate_fields(batch: Sequence[Any], rules: CollateMap | None) -> list[Any]:
    try:
        fields = list(zip(*batch, strict=True))
    except ValueError:
        lengths = sorted(set(map(len, batch)))
        raise ShapeError(
            f"default_collate(): the samples hold sequences of different lengths, {lengths};"
            " pass a collate_fn that pads them"
        ) from None
    return [collate(field, collate_fn_map=rules) for field in fields]


def collate(batch: Sequence[Any], *, collate_fn_map: CollateMap | None = None) -> Any:
    """Joins samples by the function for their class, or field by field if they are containers."""
    first = batch[0]
    kind = type(first)
    if collate_fn_map:
        if kind in collate_fn_map:
            return collate_fn_map[kind](batch, collate_fn_map=collate_fn_map)
        for classes, join in collate_fn_map.items():
            if isinstance(first, classes):
                return join(batch, collate_fn_map=collate_fn_map)
    if kind is tuple:
        return _collate_fields(batch, collate_fn_map)
    if isinstance(first, Mapping):
        fields = {
            key: collate(list(map(itemgetter(key), batch)), collate_fn_map=collate_fn_map)
            for key in first
        }
        return mapping_like(first, fields)
    if isinstance(first, Sequence) and not isinstance(first, str):
        return sequence_like(first, _collate_fields(batch, collate_fn_map))
    raise TypeError(
        "default_collate(): a sample may hold tensors, arrays, numbers and strings, in dicts,"
        f" lists and tuples, but not {kind.__name__}; convert it, or pass a collate_fn"
    )


def with_batch_name(batch: Any, name: str | None) -> Any:
    """Names the first dim of each tensor."""

    def named(leaf: Any) -> Any:
        return (
            leaf.rename(name, *leaf.names[1:]) if isinstance(leaf, Tensor) and leaf.ndim else leaf
        )

    return map_leaves(named, batch)


def default_collate(batch: Sequence[Any], *, batch_name: str | None = None) -> Any:
    """Stacks each field of the samples along a new first dim, which `batch_name` names.

    Ints give int64 and floats float64. Strings are not joined, and a plain tuple gives a list.

    >>> images, labels = tt.utils.data.default_collate([(tt.zeros(3), 7), (tt.ones(3), 8)])
    >>> images.shape, labels.tolist()
    ((2, 3), [7, 8])
    """
    joined = collate(batch, collate_fn_map=default_collate_fn_map)
    return joined if batch_name is None else with_batch_name(joined, batch_name)


def default_convert(data: Any) -> Any:
    """Turns the NumPy arrays and scalars of one sample into tensors. A plain tuple gives a list.

    >>> tt.utils.data.default_convert({"x": np.zeros(2)})["x"].dtype
    typedtensor.float64
    """
    if isinstance(data, np.ndarray | np.generic):
        return data if data.dtype.kind in "OSU" else as_tensor(data)
    if isinstance(data, Mapping):
        return mapping_like(data, {key: default_convert(data[key]) for key in data})
    if isinstance(data, Sequence) and not isinstance(data, str | bytes):
        items = [default_convert(item) for item in data]
        return items if type(data) is tuple else sequence_like(data, items)
    return data
