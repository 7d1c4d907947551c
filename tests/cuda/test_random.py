"""A seed gives a GPU the numbers of the CPU, whose distributions have their own tests."""

import numpy as np
import pytest

import typedtensor as tt

SAMPLERS = {
    "rand": lambda device: tt.rand(1001, device=device),
    "randn": lambda device: tt.randn(1001, device=device),
    "float64": lambda device: tt.randn(1001, dtype=tt.float64, device=device),
    "float16": lambda device: tt.rand(1001, dtype=tt.float16, device=device),
    "complex": lambda device: tt.randn(1001, dtype=tt.complex64, device=device),
    "strided": lambda device: tt.zeros(7, 9, device=device).T.exponential_(),
    "randint": lambda device: tt.randint(-5, 900, (1001,), device=device),
    "randperm": lambda device: tt.randperm(1001, device=device),
    "poisson": lambda device: tt.poisson(tt.arange(300.0, device=device)),
    "dropout": lambda device: tt.nn.functional.dropout(tt.ones(1001, device=device), 0.3),
    "attention": lambda device: tt.nn.functional.scaled_dot_product_attention(
        *[tt.zeros(2, 8, 4, device=device)] * 2, tt.eye(8, device=device), dropout_p=0.5
    ),
}


@pytest.mark.parametrize("name", SAMPLERS)
def test_the_same_numbers_as_on_the_cpu(name, gpu):
    draws = []
    for device in (gpu, "cpu"):
        tt.manual_seed(3)
        draws.append([SAMPLERS[name](device).cpu().numpy() for _ in range(2)])
    # A processor with no fused multiply-add, like the emulator, rounds the last bit otherwise.
    np.testing.assert_allclose(*draws, rtol=1e-6, atol=1e-6)


def test_a_bad_parameter_is_an_exception(gpu):
    with pytest.raises(ValueError, match="-2"):
        tt.poisson(tt.tensor([1.0, -2.0], device=gpu))
