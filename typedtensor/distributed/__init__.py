"""Several processes that work together, over MPI or, on one machine, over Unix sockets.

Every rank must make the same collective call. The ranks first compare their calls and their
tensors' types, so that a disagreement raises on all of them instead of hanging some.
"""

from typedtensor.distributed._buckets import average_gradients as average_gradients
from typedtensor.distributed._collectives import ReduceOp as ReduceOp
from typedtensor.distributed._collectives import all_gather as all_gather
from typedtensor.distributed._collectives import all_gather_into_tensor as all_gather_into_tensor
from typedtensor.distributed._collectives import all_reduce as all_reduce
from typedtensor.distributed._collectives import all_to_all as all_to_all
from typedtensor.distributed._collectives import all_to_all_single as all_to_all_single
from typedtensor.distributed._collectives import barrier as barrier
from typedtensor.distributed._collectives import broadcast as broadcast
from typedtensor.distributed._collectives import gather as gather
from typedtensor.distributed._collectives import reduce as reduce
from typedtensor.distributed._collectives import reduce_scatter as reduce_scatter
from typedtensor.distributed._collectives import reduce_scatter_tensor as reduce_scatter_tensor
from typedtensor.distributed._collectives import scatter as scatter
from typedtensor.distributed._groups import GroupMember as GroupMember
from typedtensor.distributed._groups import ProcessGroup as ProcessGroup
from typedtensor.distributed._groups import destroy_process_group as destroy_process_group
from typedtensor.distributed._groups import get_backend as get_backend
from typedtensor.distributed._groups import get_global_rank as get_global_rank
from typedtensor.distributed._groups import get_group_rank as get_group_rank
from typedtensor.distributed._groups import get_process_group_ranks as get_process_group_ranks
from typedtensor.distributed._groups import get_rank as get_rank
from typedtensor.distributed._groups import get_world_size as get_world_size
from typedtensor.distributed._groups import group as group
from typedtensor.distributed._groups import init_process_group as init_process_group
from typedtensor.distributed._groups import is_available as is_available
from typedtensor.distributed._groups import is_initialized as is_initialized
from typedtensor.distributed._groups import new_group as new_group
from typedtensor.distributed._messages import P2POp as P2POp
from typedtensor.distributed._messages import batch_isend_irecv as batch_isend_irecv
from typedtensor.distributed._messages import irecv as irecv
from typedtensor.distributed._messages import isend as isend
from typedtensor.distributed._messages import recv as recv
from typedtensor.distributed._messages import send as send
from typedtensor.distributed._objects import all_gather_object as all_gather_object
from typedtensor.distributed._objects import broadcast_object_list as broadcast_object_list
from typedtensor.distributed._objects import gather_object as gather_object
from typedtensor.distributed._objects import scatter_object_list as scatter_object_list
from typedtensor.distributed._transport import DistError as DistError
from typedtensor.distributed._transport import Work as Work
