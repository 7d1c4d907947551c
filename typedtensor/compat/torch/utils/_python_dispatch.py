"""No tensor wraps others, since a subclass with `__torch_dispatch__` is refused."""

from typedtensor.compat.eager import never

is_in_torch_dispatch_mode = is_traceable_wrapper_subclass = never
