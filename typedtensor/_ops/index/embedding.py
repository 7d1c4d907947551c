"""From class numbers to vectors."""

from ..declare import Composite, Kernel, operation
from ..kinds import Index, Tensor

EMBEDDED = "embedded_shape(input, weight, padding_idx)"


@operation(
    Composite(
        "table_rows(input, with_rows_bounded(weight, input, max_norm, norm_type), padding_idx, "
        "scale_grad_by_freq)"
    ),
    shape=EMBEDDED,
    module="nn.functional",
)
def embedding(
    input: Index,
    weight: Tensor,
    padding_idx: int | None = None,
    max_norm: float | None = None,
    norm_type: float = 2.0,
    scale_grad_by_freq: bool = False,
    sparse: bool = False,
) -> Tensor:
    """The row of `weight` for each element of `input`. Row `padding_idx` gets no gradient.

    With `max_norm`, longer rows are first shrunk to that norm, in `weight` itself. The gradient is
    dense, whatever `sparse` says.

    >>> tt.nn.functional.embedding(tt.tensor([[1, 0, 1]]), tt.zeros(2, 8)).shape
    (1, 3, 8)
    """


@operation(
    Kernel("gather_at(result, weight, points_at(weight, {input}, {0}, false))"),
    shape=EMBEDDED,
    gradient={
        "weight": "embedding_gradient(grad, input, weight_type, padding_idx, scale_grad_by_freq)"
    },
    saves="input",
)
def _table_rows(
    input: Index, weight: Tensor, padding_idx: int | None, scale_grad_by_freq: bool
) -> Tensor: ...


@operation(
    Composite("one_hot_rows(input, num_classes)"),
    shape="one_hot_shape(input, num_classes)",
    dtype="DType::Int64",
    module="nn.functional",
)
def one_hot(input: Index, num_classes: int = -1) -> Tensor:
    """A new last dim that is 1 at each element's class. -1 means one more than the largest.

    >>> tt.nn.functional.one_hot(tt.tensor([2, 0])).tolist()
    [[0, 0, 1], [1, 0, 0]]
    """
