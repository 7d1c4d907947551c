"""Hints to PyTorch's compiler, and questions about it. `compile` here always runs the Python."""

from typedtensor.compat.eager import Options, Scope, ignored, never, unchanged

allow_in_graph = assume_constant_result = disable = nested_compile_region = unchanged
is_compiling = is_dynamo_compiling = is_exporting = never
cudagraph_mark_step_begin = reset = ignored
set_stance = Scope
config = Options()
