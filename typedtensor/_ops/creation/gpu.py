"""Moves to a GPU, and host memory that a GPU copies quickly. See [CUDA](../../cuda.md)."""

from ..declare import Composite, operation
from ..kinds import ResultDevice, Tensor


@operation(
    Composite("moved_to_gpu(input, result_type)"),
    device="Device::Cuda",
    name="cuda",
    function=False,
    memory_format=True,
)
def to_cuda(
    input: Tensor, device: ResultDevice | None = None, non_blocking: bool = False
) -> Tensor:
    """The tensor on a GPU, by default the first.

    >>> x = tt.ones(2)
    >>> (x.cuda() if tt.cuda.is_available() else x).tolist()
    [1.0, 1.0]
    """


@operation(Composite("pinned(input)"), function=False)
def pin_memory(input: Tensor) -> Tensor:
    """The tensor in page-locked host memory. It needs a GPU.

    >>> x = tt.ones(2)
    >>> (x.pin_memory() if tt.cuda.is_available() else x).tolist()
    [1.0, 1.0]
    """
