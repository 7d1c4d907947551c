"""How the library was built, as text."""

import typedtensor as tt


def show() -> str:
    return f"typedtensor {tt.__version__}, standing in for PyTorch, with USE_MKL=OFF\n"


def parallel_info() -> str:
    return f"typedtensor's own thread pool, with {tt.get_num_threads()} threads\n"
