"""The transforms of `torch.func` pass ordinary tensors here."""

from typedtensor.compat.eager import never

is_batchedtensor = is_functorch_wrapped_tensor = is_gradtrackingtensor = never
