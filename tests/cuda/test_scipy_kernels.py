"""What SciPy computes stays on the CPU, and says so."""

import pytest

import typedtensor as tt


@pytest.mark.parametrize(
    "function", [tt.fft.rfft, tt.fft.ifftn, tt.i0, tt.special.airy_ai], ids=lambda f: f.__name__
)
def test_a_gpu_tensor_is_refused_by_name(function, gpu):
    with pytest.raises(tt.DeviceError, match=rf"{function.__name__}\(\): .* no kernel for cuda"):
        function(tt.ones(4, device=gpu))
