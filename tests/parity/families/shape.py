import torch

from parity.spec import Difference, Sample, spec


def windows(*further):
    def samples(make):
        dtype = make().dtype
        for length in (0, 1, 2, 7, 64):
            yield Sample(length, dtype=dtype)
            yield Sample(length, False, *further, dtype=dtype)

    return samples


def vandermonde(make):
    for size, columns in ((0, None), (1, None), (4, None), (3, 0), (3, 1), (3, 7)):
        vector = make(size, low=0, high=3)
        yield Sample(vector.detach(), columns)
        yield Sample(vector.detach(), N=columns, increasing=True)


def block_diag(*blocks):
    """PyTorch's own gradient forgets the row that an empty vector takes up."""
    return torch.block_diag(*map(torch.atleast_2d, blocks))


def promises_elements_of_nothing(sample):
    return sample.kwargs.get("output_size") and not sample.args[0].numel()


spec("set_", tested_in="ops/shape/test_strided.py")
spec("rearrange", tested_in="ops/shape/test_rearrange.py")
spec("as_strided", reads_strides=True)
spec("empty_strided", random=True)
spec("is_conj", "is_neg", samples=lambda make: [Sample(make(2))])
spec(
    "view_as_complex",
    reads_strides=True,
    differences=[Difference("No complex32", lambda sample: sample.args[0].dtype == torch.float16)],
)
spec("block_diag", oracle=block_diag)
spec(
    "repeat_interleave",
    differences=[Difference("Empty blocks and repeats", promises_elements_of_nothing)],
)
spec("bartlett_window", "blackman_window", "hann_window", samples=windows())
spec("hamming_window", samples=windows(0.6, 0.3))
spec("kaiser_window", samples=windows(40.0))
spec("vander", samples=vandermonde)
spec(
    "fill_diagonal_",
    samples=lambda make: [
        Sample(make(*shape), 1, wrap)
        for shape in ((3, 3), (2, 5), (8, 3), (9, 3), (3, 3, 3), (0, 2))
        for wrap in (False, True)
    ],
)
