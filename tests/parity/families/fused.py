import torch

from parity.spec import Sample, spec

FLOATS = (torch.float32, torch.float64, torch.bfloat16, torch.float16)
NUMBERS = (*FLOATS, torch.int64, torch.int32, torch.complex64, torch.complex128)


def chain(name, formula, tensors, dtypes, *numbers):
    def samples(make):
        yield Sample(*(make(67) for _ in range(tensors)), *numbers)
        yield Sample(*(make(*shape) for shape in [(2, 1), (3,), (), (2, 3)][:tensors]), *numbers)

    spec(f"fused.{name}", oracle=formula, samples=samples, dtypes=dtypes)


chain("add4", lambda x, y, z, w: x + y + z + w, 4, NUMBERS)
chain("add_mul_v", lambda x, y, s: x + y * s, 2, NUMBERS, 3)
chain("add_relu_d", lambda t, w, g: torch.where(w > 0, t + g, t), 3, FLOATS)
chain("add_tanh", lambda x, y: torch.tanh(x + y), 2, FLOATS)
chain("mul_mul_add", lambda x, y, z, w: x * y + z * w, 4, NUMBERS)
chain("sigmoid_d", lambda y, g: g * y * (1 - y), 2, FLOATS)
chain("tanh_d", lambda y, g: g * (1 - y * y), 2, FLOATS)
steps = ("adam_step", "rmsprop_step", "sgd_update_", "adam_update_", "rmsprop_update_")
spec(*(f"fused.{name}" for name in steps), tested_in="optim/test_steps.py")
