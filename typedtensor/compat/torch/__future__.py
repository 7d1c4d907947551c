"""Moving a module keeps its parameters, as it does by default in PyTorch."""

from typedtensor.compat.eager import never

get_overwrite_module_params_on_conversion = get_swap_module_params_on_conversion = never
