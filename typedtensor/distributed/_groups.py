"""Groups of ranks: joining the world, and asking about it."""

from __future__ import annotations

import functools
import os
import sys
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any, ClassVar

from typedtensor._extras import naming_the_extra
from typedtensor.distributed._environment import RUN_ID, from_mpiexec
from typedtensor.distributed._transport import DistError, Transport

if TYPE_CHECKING:
    from datetime import timedelta

_DEFAULT_TIMEOUT = 30 * 60
_DEFAULT_TIME_TO_JOIN = 5 * 60
_BACKENDS = ("gloo", "nccl", "mpi")
_HOW_TO_START = (
    "Start the ranks with `typedtensor run --nproc-per-node N`, mpiexec or multiprocessing.spawn"
)


class ProcessGroup:
    """Some ranks that make collective calls together."""

    def __init__(self, transport: Transport | None, ranks: Sequence[int], backend: str) -> None:
        self._transport, self._ranks, self._backend = transport, list(ranks), backend

    def rank(self) -> int:
        """This process's number within the group, or -1 if it is not a member."""
        return -1 if self._transport is None else self._transport.rank

    def size(self) -> int:
        """How many members it has, or -1 if this process is not one."""
        return -1 if self._transport is None else self._transport.size

    def _index_of(self, rank: object, call: str) -> int:
        """From a rank in the world to one in the group."""
        if rank not in self._ranks:
            raise ValueError(f"{call}: there is no rank {rank} among {self._ranks}")
        return self._ranks.index(rank)

    def __deepcopy__(self, memo: object) -> ProcessGroup:
        return self

    def __reduce__(self) -> Any:
        raise TypeError("a ProcessGroup belongs to its process, and cannot be pickled")


class GroupMember:
    WORLD: ClassVar[ProcessGroup | None] = None
    """All the ranks, once `init_process_group` has been called."""
    NON_GROUP_MEMBER: ClassVar[ProcessGroup] = ProcessGroup(None, (), "undefined")
    """What `new_group` gives the ranks that it leaves out. Calls on it do nothing."""
    _needs_init: ClassVar[bool] = False  # or else the world is that of MPI


group = GroupMember


def _is_child() -> bool:
    """Whether `multiprocessing` started this process, which then is no rank of MPI's."""
    module = sys.modules.get("multiprocessing")
    return module is not None and module.parent_process() is not None


def _of_mpi(backend: str, *arguments: Any, **options: Any) -> ProcessGroup:
    with naming_the_extra():
        from typedtensor.distributed._mpi import MpiTransport
    transport = MpiTransport(*arguments, **options)
    return ProcessGroup(transport, range(transport.size), backend)


def resolve(given: object) -> ProcessGroup:
    """The group that a call's argument stands for: None for the world, or an mpi4py `Comm`."""
    if isinstance(given, ProcessGroup):
        return given
    if given is not None:
        if not hasattr(given, "Get_rank"):
            raise TypeError(f"'group' must be a ProcessGroup, not {type(given).__name__}")
        return _of_mpi("mpi", given)
    if GroupMember.WORLD is not None:
        return GroupMember.WORLD
    if GroupMember._needs_init or RUN_ID in os.environ or _is_child():
        raise ValueError("there is no default process group; call init_process_group() first")
    return _world_of_mpi()


@functools.cache
def _world_of_mpi() -> ProcessGroup:
    return _of_mpi("mpi")


def _setting(given: int, name: str) -> int:
    if given != -1:
        return given
    if name not in os.environ:
        raise ValueError(
            f"init_process_group(): neither {name.lower()!r} nor the variable {name} is set."
            f" {_HOW_TO_START}"
        )
    return int(os.environ[name])


def _on_this_machine(
    backend: str, init_method: str | None, seconds: float | None, size: int, rank: int
) -> ProcessGroup:
    from typedtensor.distributed._sockets import Mesh, SocketTransport

    rank, size = _setting(rank, "RANK"), _setting(size, "WORLD_SIZE")
    if not 0 <= rank < size:
        raise ValueError(f"init_process_group(): there is no rank {rank} among {size}")
    if (local := int(os.environ.get("LOCAL_WORLD_SIZE", size))) < size and not _is_child():
        raise DistError(
            f"init_process_group(): only {local} of the {size} ranks are on this machine. Ranks on"
            " several machines must be started by mpiexec"
        )
    # The address only names the job. Nothing listens on it or connects to it.
    job = init_method or "env://"
    if job == "env://":
        if "MASTER_PORT" not in os.environ and size > 1:
            raise ValueError("init_process_group(): set MASTER_PORT, or pass an 'init_method'")
        job = f"port {os.environ.get('MASTER_PORT', os.getpid())}"
    elif not job.startswith(("tcp://", "file://")) or "?" in job:
        raise ValueError(
            "init_process_group(): 'init_method' must be env://, tcp://host:port or file://path,"
            f" not {job!r}"
        )
    job = f"{job} {os.environ.get(RUN_ID, '')}".rstrip()
    mesh = Mesh(job, rank, size, seconds or _DEFAULT_TIME_TO_JOIN)
    transport = SocketTransport(mesh, range(size), 0, seconds or _DEFAULT_TIMEOUT)
    return ProcessGroup(transport, range(size), backend)


def _checked_backend(call: str, backend: str) -> str:
    """It may have one for each kind of device, as in "cpu:gloo,cuda:nccl"."""
    if any(part.rpartition(":")[2] not in _BACKENDS for part in backend.lower().split(",")):
        raise ValueError(f"{call}(): 'backend' must be gloo, nccl or mpi, not {backend!r}")
    return backend.lower()


def init_process_group(
    backend: str | None = None,
    init_method: str | None = None,
    timeout: timedelta | None = None,
    world_size: int = -1,
    rank: int = -1,
    *,
    device_id: object = None,
) -> None:
    """Joins the other ranks: over MPI if `mpiexec` started them, and otherwise on this machine.

    GPU tensors travel through main memory with any backend, so each rank may use any device.
    """
    if GroupMember.WORLD is not None:
        raise ValueError("init_process_group(): it has been called already")
    name = _checked_backend("init_process_group", backend or "gloo")
    seconds = None if timeout is None else timeout.total_seconds()
    if name == "mpi" or (from_mpiexec() and RUN_ID not in os.environ and not _is_child()):
        world = _of_mpi(name if backend else "mpi", timeout=seconds or _DEFAULT_TIMEOUT)
        expected = _setting(world_size, "WORLD_SIZE") if RUN_ID in os.environ else world_size
        if name == "mpi" and rank <= 0 and expected == 0:  # PyTorch's way to leave both to MPI
            rank = expected = -1
        if rank not in (-1, world.rank()) or expected not in (-1, world.size()):
            raise ValueError(
                f"init_process_group(): MPI made this process rank {world.rank()} of"
                f" {world.size()}, not rank {rank} of {expected}. With backend='mpi', start the"
                " ranks by mpiexec"
            )
        from typedtensor.distributed._mpi import abort_on_exception

        abort_on_exception()
    else:
        world = _on_this_machine(name, init_method, seconds, world_size, rank)
    GroupMember.WORLD = world


def destroy_process_group(group: ProcessGroup | None = None) -> None:
    """Leaves the world, after which it can be joined again. A smaller group holds nothing."""
    if group is None or group is GroupMember.WORLD:
        if (world := GroupMember.WORLD) is None or world._transport is None:
            raise ValueError("destroy_process_group(): init_process_group() has not been called")
        GroupMember.WORLD = None
        world._transport.close()


def new_group(
    ranks: Iterable[int] | None = None, timeout: timedelta | None = None, backend: str | None = None
) -> ProcessGroup:
    """A group of some of the ranks. Every rank must call it, with the same `ranks`."""
    world = resolve(None)
    assert world._transport is not None
    members = world._ranks if ranks is None else sorted(ranks)
    if any(theirs != members for theirs in world._transport.all_gather(members)):
        raise ValueError("new_group(): every rank must call it with the same ranks")
    if len(set(members)) != len(members) or not set(members) <= set(world._ranks):
        raise ValueError(f"new_group(): {members} are not distinct ranks among {world.size()}")
    name = _checked_backend("new_group", backend or world._backend)
    transport = world._transport.split(members, timeout.total_seconds() if timeout else None)
    return ProcessGroup(transport, members, name) if transport else GroupMember.NON_GROUP_MEMBER


def is_available() -> bool:
    """Always, since ranks on one machine need no other library."""
    return True


def is_initialized() -> bool:
    """Whether `init_process_group` has been called."""
    return GroupMember.WORLD is not None


def get_rank(group: object = None) -> int:
    """This process's number, from 0."""
    return resolve(group).rank()


def get_world_size(group: object = None) -> int:
    """How many processes there are."""
    return resolve(group).size()


def get_backend(group: object = None) -> str:
    """The name that the group was made with."""
    return resolve(group)._backend


def get_process_group_ranks(group: object = None) -> list[int]:
    """The members, by their ranks in the world."""
    return list(resolve(group)._ranks)


def get_global_rank(group: object, group_rank: int) -> int:
    """From a rank in the group to one in the world."""
    ranks = resolve(group)._ranks
    if group_rank not in range(len(ranks)):
        raise ValueError(f"get_global_rank(): there is no rank {group_rank} among {len(ranks)}")
    return ranks[group_rank]


def get_group_rank(group: object, global_rank: int) -> int:
    """From a rank in the world to one in the group."""
    return resolve(group)._index_of(global_rank, "get_group_rank()")
