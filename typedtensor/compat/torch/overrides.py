"""No tensor has a `__torch_function__`, since making one that does is refused."""

from typedtensor import is_tensor
from typedtensor.compat.eager import never

has_torch_function = has_torch_function_unary = has_torch_function_variadic = never
is_tensor_like = is_tensor
