"""Nothing is ever exported, which models ask about."""

from typedtensor.compat.eager import ignored, never

is_in_onnx_export = never
register_custom_op_symbolic = ignored
