from collections.abc import Callable, Sequence
from typing import Any, Self, final

from typing_extensions import disjoint_base

from typedtensor._native import cuda as cuda
from typedtensor._native.tensor import Tensor as Tensor
from typedtensor._properties import dtype
from typedtensor._static import Algebra

@disjoint_base
class Generator:
    """The state of a random stream; `tt.Generator` is the subclass that users make."""

    _seed: int
    _counter: int
    def _follow_default(self) -> Self: ...

@final
class Node:
    """A reference to a node of the graph; `autograd.graph.Node` is what users see."""

    def name(self) -> str: ...
    def sequence_number(self) -> int: ...
    def is_leaf(self) -> bool: ...
    def is_function(self) -> bool: ...
    def inputs(self) -> list[tuple[Node | None, int]]: ...
    def tensor(self) -> Tensor | None:
        """The tensor that a leaf accumulates into."""

    def hooks(self, make: Callable[[], Any] | None, /) -> Any:
        """The node's `NodeHooks`. If it has none, it takes what `make` gives."""

@final
class DispatchMode:
    def push(self) -> None:
        """Makes it this thread's innermost mode."""

    def remove(self) -> None: ...

@final
class CastPolicy:
    def autocast_mode(self, caches_weights: bool, /) -> DispatchMode: ...

def cast_policy(decide: Callable[[str, int, list[Any]], Any], /) -> CastPolicy: ...
def packing_mode(pack: Callable[[Tensor], Callable[[], Tensor]], /) -> DispatchMode:
    """Nodes keep what `pack` gives for a tensor that they would save, and call it in backward."""

def observing_mode(observer: object, sees_calls: bool, sees_recording: bool, /) -> DispatchMode: ...
def default_float() -> int:
    """The position in `DTYPES` of the default dtype."""

def set_default_float(dtype: dtype, /) -> None: ...
def promotes() -> bool: ...
def set_process_promotion(promotes: bool, /) -> None: ...
def swap_thread_promotion(promotes: bool | None, /) -> bool | None:
    """Gives the old setting. With None, this thread follows the process."""

def edge_of(tensor: Tensor, /) -> tuple[Node | None, int]:
    """The node that the tensor's gradient goes to, and which of its outputs the tensor is."""

def retains_grad(tensor: Tensor, /) -> bool: ...
def queue_callback(callback: Callable[[], object], /) -> None: ...
def notices_every_write() -> bool:
    """False once `overlook_untracked_writes` has been called."""

def pass_has_targets() -> bool:
    """Whether the running backward pass is that of `grad`, or was given `inputs`."""

def import_buffer(source: Any, dtype: dtype, /) -> Tensor: ...
def promote_types(type1: dtype, type2: dtype, /) -> int:
    """The position in `DTYPES` of the result."""

def is_read_only(tensor: Tensor, /) -> bool: ...
def import_dlpack(capsule: object, /) -> Tensor: ...
def export_dlpack(tensor: Tensor, versioned: bool, copied: bool, /) -> object: ...
def claim_memory(tensor: Tensor, /) -> None:
    """Promises that nothing else will write to imported memory, so it needs no fingerprints."""

def storage_id(tensor: Tensor, /) -> int:
    """Equal for tensors that are views of one storage, for as long as that lives."""

def as_shared(mapped: Tensor, /) -> Tensor: ...
def whole_storage(tensor: Tensor, /) -> Tensor:
    """All the memory that the tensor is a view of, as bytes."""

def on_storage_of(tensor: Tensor, memory: Tensor, /) -> Tensor:
    """The same view of another storage of the same size, without gradient."""

def is_only_handle(view: Tensor, /) -> bool:
    """Whether nothing but this view, and graphs that saved it, can reach its memory."""

class SizeBase(tuple[int, ...]):
    """A tuple whose slices keep its class."""

def set_size_class(size: type[SizeBase], /) -> None:
    """Makes shapes instances of that class."""

def set_retry(handler: Callable[[Any, str, str, list[Any], dict[str, Any]], Any], /) -> None:
    """When an operation raises, `handler(error, module, name, args, kwargs)` gives the result, or
    returns the error to raise. The module of a method is "Tensor"."""

def watch_class(kind: type[Tensor], /) -> None:
    """Sends that handler every call that has an argument of this class, with None as the error."""

def set_watching(watching: bool, /) -> bool:
    """Turns that on or off for this thread, and gives the earlier setting."""

def overlook_untracked_writes() -> None:
    """Lets `data` and NumPy change a tensor that backward has saved, as PyTorch does."""

def wrap_as(kind: type[Tensor], tensor: Tensor, /) -> Any:
    """The tensor, history included, as a subclass. Nothing else may hold `tensor`."""

def empty_host_cache() -> None: ...
def default_device() -> int:
    """The position in `DEVICES` of where constructors on this thread put their results."""

def set_default_device(number: int, /) -> None: ...
def get_num_threads() -> int:
    """How many threads large kernels use."""

def set_num_threads(count: int, /) -> None: ...
def cpu_quota(root: str, /) -> int | None:
    """The cores that cgroups grant this process, as told by /proc and /sys under `root`."""

def recording_mode() -> int: ...
def set_recording_mode(mode: int, /) -> None: ...
def packed_bytes() -> int: ...
def instruction_set() -> str: ...
def instruction_sets() -> list[str]: ...
def is_grad_enabled() -> bool:
    """Whether operations on this thread record a graph."""

def set_grad_enabled(enabled: bool, /) -> None: ...
def backward(
    outputs: Sequence[Tensor],
    seeds: Sequence[Tensor | None],
    inputs: Sequence[Tensor],
    retain_graph: bool,
    create_graph: bool,
    /,
) -> None: ...
def backward_from(output: Tensor, /) -> None: ...
def gradients(
    outputs: Sequence[Tensor],
    seeds: Sequence[Tensor | None],
    inputs: Sequence[Tensor],
    retain_graph: bool,
    create_graph: bool,
    /,
) -> list[Tensor | None]: ...
def recurrent_sweep(
    incoming: Tensor,
    hidden: Tensor,
    cell: Tensor | None,
    weight: Tensor,
    bias: Tensor | None,
    reverse: bool,
    keeps: bool,
    /,
) -> tuple[Tensor, Tensor, Tensor]:
    """The outputs, the last state and what backward needs: see kernels/cpu/fused/recurrent.h."""

def recurrent_sweep_backward(
    of_outputs: Tensor, of_last: Tensor, kept: Tensor, weight: Tensor, reverse: bool, /
) -> tuple[Tensor, Tensor, Tensor]: ...
def version(tensor: Tensor, /) -> int:
    """How many writes the tensor's memory has seen."""

def record_function(
    name: str,
    backward: Callable[..., tuple[Tensor | None, ...]],
    inputs: Sequence[Tensor],
    outputs: Sequence[Tensor],
    saved: Sequence[Tensor | None],
    constants: Sequence[Tensor],
    dirty: Sequence[Tensor],
    materializes_grads: bool,
    /,
) -> list[Tensor]: ...
def refuse_backward_as_copy(copy: Tensor, /) -> None:
    """Makes a deep copy of a result raise in backward, since it has no graph behind it."""

def require_within(tensor: Tensor, least: int, most: int | None, name: str, /) -> None:
    """Raises ValueError for an element that is out of range or NaN. Meta tensors pass."""

def reduced_loss(
    losses: Tensor, size_average: bool | None, reduce: bool | None, reduction: str, /
) -> Tensor:
    """The losses, or their sum or mean, as the arguments of a loss function ask."""

def infer(
    name: str, args: tuple[object, ...], kwargs: dict[str, object], algebra: Algebra | None, /
) -> list[Any]:
    """Runs an operation's rule alone, on the stand-ins of `_static`; a method's tensor comes first.

    It gives the result of each signature that may be meant: an `ArrayType`, a tuple of them, or
    None where it cannot tell. It raises a `TensorTypeError` for a proven mistake, and a plain
    `TypeError` when no signature fits. `algebra` may be None if no size is a `Symbol`.
    """

def operation_names() -> list[str]:
    """Every name that `infer` takes, such as "add", "nn.functional.relu" and "Tensor.__radd__"."""
