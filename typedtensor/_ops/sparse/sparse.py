"""Sparse tensors: lists of indices and values.

See [Sparse and quantized tensors](../../sparse.md).
"""

from dataclasses import replace
from typing import Annotated

from ..declare import NO_GRADIENT, ONLY_VARIANTS, Composite, Variant, operation
from ..kinds import INDEX_DTYPES, NUMERIC, TENSOR, Index, Ints, Tensor

# `typedtensor._sparse` turns lists and arrays into tensors first.
IndexData = Annotated[
    object, replace(TENSOR, stub="object", own_dtypes=INDEX_DTYPES, any_device=True)
]
Data = Annotated[object, replace(TENSOR, stub="object")]


@operation(ONLY_VARIANTS, shape="coo_shape(indices, values, size)", constructor=True, method=False)
def sparse_coo_tensor(
    indices: IndexData,
    values: Data,
    size: Ints | None = None,
    *,
    check_invariants: bool | None = None,
    is_coalesced: bool | None = None,
) -> Tensor:
    """A sparse tensor with `values[i]` at the position `indices[:, i]`. Repeats are summed.

    Both may be tensors, arrays or lists, and are copied. Indices are always checked and sorted,
    whatever the last two flags say. Further dims of `values` are dense dims of the result.

    >>> tt.sparse_coo_tensor([[0, 1, 1], [2, 0, 0]], [3, 4, 5], (2, 3)).to_dense().tolist()
    [[0, 0, 3], [9, 0, 0]]
    """


@operation(
    ONLY_VARIANTS, shape="input", check="require_sparse_dims(input, sparse_dim)", function=False
)
def to_sparse(input: Tensor, sparse_dim: int | None = None) -> Tensor:
    """The elements that are not zero, as a sparse tensor. Dims past `sparse_dim` stay dense.

    >>> tt.tensor([0, 7, 0]).to_sparse().indices().tolist()
    [[1]]
    """


@operation(Composite("input"), function=False)
def to_dense(input: Tensor) -> Tensor:
    """Every element, zeros included. A dense tensor is returned as it is.

    >>> tt.sparse_coo_tensor([[1]], [7], (3,)).to_dense().tolist()
    [0, 7, 0]
    """


@operation(
    ONLY_VARIANTS,
    shape="Shape(2, Dim(Size::unknown()))",
    dtype="DType::Int64",
    gradient=NO_GRADIENT,
    name="indices",
    aliases=("_indices",),
    function=False,
)
def sparse_indices(input: Tensor) -> Tensor:
    """The positions of a sparse tensor's entries, in order: (sparse dims, entries). Read-only.

    >>> tt.eye(2).to_sparse().indices().tolist()
    [[0, 1], [0, 1]]
    """


@operation(
    ONLY_VARIANTS, shape="Shape::unchecked()", name="values", aliases=("_values",), function=False
)
def sparse_values(input: Tensor) -> Tensor:
    """A sparse tensor's entries, in the order of its indices: (entries, *dense dims). Read-only.

    >>> tt.tensor([0, 7, 0]).to_sparse().values().tolist()
    [7]
    """


@operation(ONLY_VARIANTS, function=False)
def coalesce(input: Tensor) -> Tensor:
    """The sparse tensor itself, since its entries are always in order and without repeats.

    >>> tt.sparse_coo_tensor([[1, 1]], [3, 4]).coalesce().values().tolist()
    [7]
    """


def fact(dtype: str, name: str | None = None) -> operation:
    return operation(
        ONLY_VARIANTS,
        shape="Shape()",
        dtype=f"DType::{dtype}",
        gradient=NO_GRADIENT,
        name=name,
        function=False,
    )


@fact("Bool")
def is_coalesced(input: Tensor) -> bool:
    """True of every sparse tensor.

    >>> tt.eye(2).to_sparse().is_coalesced()
    True
    """


@fact("Int64", name="_nnz")
def entry_count(input: Tensor) -> int:
    """How many entries a sparse tensor stores.

    >>> tt.eye(3).to_sparse()._nnz()
    3
    """


@fact("Int64")
def sparse_dim(input: Tensor) -> int:
    """How many leading dims of a sparse tensor its indices cover.

    >>> tt.eye(3).to_sparse().sparse_dim()
    2
    """


@fact("Int64")
def dense_dim(input: Tensor) -> int:
    """How many dims each entry of a sparse tensor has.

    >>> tt.eye(3).to_sparse(1).dense_dim()
    1
    """


@operation(
    ONLY_VARIANTS,
    dtypes=NUMERIC,
    shape='product_of_ranks(mat1, 2, "mat1", mat2, 2, "mat2")',
    method=False,
)
def hspmm(mat1: Tensor, mat2: Tensor) -> Tensor:
    """A sparse matrix times a dense one, storing only the rows in which `mat1` has entries.

    >>> tt.hspmm(tt.sparse_coo_tensor([[2], [0]], [3.0], (9, 1)), tt.ones(1, 2)).values().tolist()
    [[3.0, 3.0]]
    """


@operation(
    ONLY_VARIANTS,
    shape="sized(size)",
    gradient={"values": "values_at(grad, indices, grad.shape())"},
    saves="indices",
)
def _assembled(indices: Index, values: Tensor, size: Ints) -> Tensor: ...


@operation(
    ONLY_VARIANTS,
    shape="Shape::unchecked()",
    gradient="assembled(indices, grad, sizes_of(input_shape))",
    saves="indices",
)
def _values_of_entries(input: Tensor, indices: Index) -> Tensor: ...


@operation(
    Composite("weighted_rows(rows, columns, values, dense, height, rows_in_order, compressed)"),
    dtypes=NUMERIC,
    check="matched(rows, 0, values, 0), matched(columns, 0, values, 0)",
    shape="Shape{Dim(height), dim_at(dense, 1)}",
    gradient={
        "values": "row_dots(grad, rows, conj_physical(dense), columns)",
        "dense": "product_of_entries(columns, rows, conj_physical(values), grad, "
        "dense_shape[0].size.word(), false)",
    },
    saves={"values": "rows, columns, dense", "dense": "rows, columns, values"},
)
def _product_of_entries(
    rows: Index,
    columns: Index,
    values: Tensor,
    dense: Tensor,
    height: int,
    rows_in_order: bool,
    compressed: Index | None = None,
) -> Tensor: ...


def to_sparse_by(run: str | None) -> Variant:
    return Variant({0: "sparse"}, "sparse", run)


def to_dense_by(run: str) -> Variant:
    return Variant({0: "sparse"}, "dense", run)


# Making and reading.
Variant({}, "sparse", "checked_coo(indices, values, result_type)").of("sparse_coo_tensor")
Variant({}, "sparse", "joined_components(indices, values, result_type.shape)").of("assembled")
Variant({}, "sparse", "without_entries(result_type)").of("zeros empty zeros_like empty_like")
Variant({0: "dense"}, "sparse", "sparsified(input, sparse_dim)").of("to_sparse")
to_sparse_by("sparsified(input, sparse_dim)").of("to_sparse")
to_sparse_by("without_entries(result_type)").of("zeros_like empty_like zero_")
to_sparse_by("input").of("coalesce")
to_dense_by("densified(input)").of("to_dense")
to_dense_by("stored_part(input, false)").of("sparse_indices")
to_dense_by("stored_part(input, true)").of("values_of_entries")
to_dense_by("entries_of(input).values").of("sparse_values")
to_dense_by("host_number(true, DType::Bool)").of("is_coalesced")
COUNT = "host_number({}, DType::Int64)"
to_dense_by(COUNT.format("stored_components(input).indices.size(1)")).of("entry_count")
to_dense_by(COUNT.format("stored_components(input).indices.size(0)")).of("sparse_dim")
to_dense_by(COUNT.format("stored_components(input).values.rank() - 1")).of("dense_dim")

# Copies, casts, names and the order of dims.
to_sparse_by("input.without_history()").of("detach")
to_sparse_by("sparse_copy(input, result_type)").of(
    "clone cast_copy alias rename rename_some refine_names"
)
to_sparse_by(None).of(
    "to to_device to_match to_type type_as to_cpu to_cuda positive to_bool to_uint8 to_int8"
    " to_int16 to_int32 to_int64 to_float16 to_bfloat16 to_float32 to_float64 to_complex64"
    " to_complex128"
)
Variant(
    {0: "sparse", 1: "sparse"}, "sparse", "sparse_copy(src, result_type)", "same(input, src)"
).of("copy_")
to_sparse_by("with_dims_moved(operation, arguments)").of(
    "t transpose permute movedim all_reversed mT"
)

# Pointwise operations that keep zeros.
OWN = "at_own_entries(operation, arguments)"
EVERYWHERE = "at_all_elements(operation, arguments)"
FIRST_WHOLE, SECOND_WHOLE = "require_unbroadcast(input, other)", "require_unbroadcast(other, input)"
to_sparse_by(OWN).of(
    "abs neg sign sgn signbit floor ceil trunc round frac relu sqrt square nan_to_num sin tan asin"
    " atan sinh tanh asinh atanh expm1 log1p erf erfinv deg2rad rad2deg conj_physical"
    " eager_conjugate isnan isinf isposinf isneginf"
)
Variant(
    {0: "sparse", 1: "number"}, "sparse", OWN, "require_zero_keeping_power(exponent_number)"
).of("pow")
Variant(
    {0: "sparse", 1: "sparse"},
    "sparse",
    "at_shared_entries(operation, arguments)",
    "same(input, other)",
).of("mul")
Variant({0: "sparse", 1: "number"}, "sparse", OWN).of("mul div")
Variant({0: "number", 1: "sparse"}, "sparse", OWN).of("mul")
Variant({0: "sparse", 1: "dense"}, "sparse", OWN, FIRST_WHOLE).of("mul div")
Variant({0: "dense", 1: "sparse"}, "sparse", OWN, SECOND_WHOLE).of("mul")
Variant(
    {0: "sparse", 1: "sparse"},
    "sparse",
    "at_all_entries(operation, arguments)",
    "same(input, other)",
).of("add sub")
# The dense operand has the result's shape, so nothing grows.
Variant(
    {0: "dense", 1: "sparse"},
    "dense",
    EVERYWHERE,
    "broadcast_into(input, other)",
    update="update_at_entries(operation, arguments)",
).of("add sub")
Variant({0: "sparse", 1: "dense"}, "dense", EVERYWHERE, "broadcast_into(other, input)").of(
    "add sub"
)

# Sums and products.
Variant(
    {0: "sparse", "dim": None},
    "dense",
    "reshape_like(sum(entries_of(input).values, {}, false, dtype), result_type.shape)",
).of("sum")
to_sparse_by(
    "sparse_sum(input, reduced_dims(input.rank(), dim), keepdim, result_type.dtype.value())"
).of("sum")


def matrix(name: str) -> str:
    return f'require_rank({name}, 2, "the sparse operand")'


for product, right in ("matmul", "other"), ("mm", "mat2"), ("mv", "vec"):
    mixed = f"mixed_product(input, {right})"
    Variant({0: "sparse", 1: "dense"}, "dense", mixed, matrix("input")).of(product)
    if product != "mv":
        Variant({0: "dense", 1: "sparse"}, "dense", mixed, matrix(right)).of(product)
for name in "input", "weight":
    Variant({name: "sparse"}, "dense", "mixed_linear(input, weight, bias)", matrix(name)).of(
        "linear"
    )
ADDED = "scaled_sum(input, mixed_product({}), 1, beta, alpha)"
Variant({1: "sparse"}, "dense", ADDED.format("mat1, mat2")).of("addmm")
Variant({1: "sparse"}, "dense", ADDED.format("mat, vec")).of("addmv")
Variant({0: "sparse", 1: "dense"}, "sparse", "stored_rows_product(mat1, mat2)").of("hspmm")
