"""The older, private spellings of `torch.compiler`."""

from typedtensor.compat.eager import Options, ignored, never, unchanged

allow_in_graph = assume_constant_result = disable = disallow_in_graph = unchanged
dont_skip_tracing = forbid_in_graph = optimize = unchanged
is_compiling = never
graph_break = mark_dynamic = mark_static = mark_static_address = ignored
maybe_mark_dynamic = reset = ignored
config = Options()
