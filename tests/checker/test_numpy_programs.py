"""Random programs run on real NumPy: each inferred type is the true one, and each error is real."""

import itertools
import re
import types

import array_programs
import numpy as np
import pytest

from typedtensor.checker.libraries.numpy import dtypes, functions
from typedtensor.checker.values import properties

DTYPES = [name for name, dtype in dtypes.NAMES.items() if name == dtype]
# Each capital word in a template is replaced by one of these. X is an array and N a size.
WORDS = {
    "AXIS": "0; 0; 1; -1; -1; -2; 2",
    "AXES": "AXIS; AXIS; None; (AXIS, AXIS); ()",
    "FLAG": "True; False",
    "DTYPE": "np.float32; np.uint8; float; int; 'f4'; 'int16'; bool; X.dtype; np.dtype('d'); None",
    "NUMBER": "2; 0.5; True; 1j; N; np.sqrt(N); np.prod(X.shape); np.float32(2); X.sum(); np.pi",
    "ANY": "X; X; X; NUMBER; [1, 2, 3]; [[0.5], [1]]",
    "SHAPE": "N; (N, N); X.shape; [N, 1, N]; (); X.shape[1:]; (*X.shape, 2)",
    "ARRAYS": "[X, X]; (SAME, SAME); [SAME] * 3; [X]; [SAME, SAME + 0.5]; [SAME for _ in range(N)]",
    "PART": "0; -1; 2; :; :; 1:; :-1; ::2; ::-1; :2; None; np.newaxis; ...; [0, 1]; [[0], [0]]; "
    "np.zeros(SHAPE, 'u1'); np.arange(N); X > 0; X.argmax()",
    "KEY": "PART; PART, PART; PART, PART, PART; PART, PART, PART, PART; SAME > 0",
    "SIGN": "+; -; *; /; //; %; **; &; |; ^; <<",
    "COMPARISON": "<; ==; !=; >=",
    "SQUARE": "np.eye(N, dtype=DTYPE); np.eye(N) * np.ones((2, 1, 1), DTYPE); X; np.eye(N, N)",
    "RANDOM": "np.random; np.random.RandomState(0); np.random.default_rng(0)",
    "UNARY": "; ".join(
        name
        for name in functions.FUNCTIONS
        if getattr(getattr(np, name, None), "nin", 0) == 1
        or name in ("real", "imag", "round", "angle", "nan_to_num", "fix")
    ),
    "BINARY": "; ".join(
        n for n in functions.FUNCTIONS if getattr(getattr(np, n, 0), "nin", 0) == 2
    ),
    "METHOD": "sum; prod; mean; std; var; max; min; any; all; argmax; argmin",
    "REDUCTION": "METHOD; median; nanmean; nansum; nanstd; amax; ptp; count_nonzero; average",
    "FACTORED": "inv; pinv; det; slogdet; cholesky; eig; eigh; eigvals; eigvalsh; svd; svdvals; "
    "qr; matrix_rank; norm",
    "JOINER": "hstack; vstack; dstack; column_stack; stack; concatenate; array",
    "SHAPER": "ravel; squeeze; transpose; atleast_1d; atleast_2d; atleast_3d; flip; flipud; "
    "fliplr; rot90; tril; triu; diag; diagonal; trace; sort; argsort; cumsum; diff; shape; "
    "ndim; size; copy; asarray; ascontiguousarray; matrix_transpose; cov; zeros_like",
    "SELECTOR": "nonzero; where; argwhere; flatnonzero; unique; histogram; bincount",
    "PRODUCT": "dot; inner; outer; vdot; kron; cross; tensordot; matmul; convolve; correlate; "
    "append; isin; searchsorted; union1d; isclose; allclose; broadcast_arrays; meshgrid",
    "FILLED": "zeros; ones; indices",
    "SPLITTER": "split; array_split",
    "CUTS": "2; 3; N; [1]; [1, 2]",
    "FOURIER": "fft; ifft; rfft; irfft",
}
TEMPLATES = """
X SIGN ANY; ANY SIGN X; X COMPARISON ANY; -X; ~X; abs(X); X @ X; SAME @ SAME.T; np.UNARY(ANY)
np.UNARY(X); np.BINARY(ANY, ANY); np.BINARY(X, X); np.where(X > 0, ANY, ANY)
np.clip(X, ANY, NUMBER); X.clip(min=NUMBER); SAME[KEY]; SAME[KEY]; SAME[KEY]; SAME[KEY]; X.METHOD()
X.METHOD(AXES); np.REDUCTION(X, axis=AXES, keepdims=FLAG); np.REDUCTION(X.shape); X.sum(AXIS, DTYPE)
X.cumsum(AXIS); np.percentile(X, ANY, AXES); np.average(SAME, weights=SAME); np.diff(X, N, AXIS)
np.sort(X, AXES); np.SHAPER(X); np.SHAPER(X); np.SHAPER(ANY); np.SELECTOR(X); np.PRODUCT(X, ANY)
np.PRODUCT(SAME, SAME); np.unique(X, FLAG, FLAG, FLAG, AXES); np.FILLED(SHAPE, DTYPE)
np.full(SHAPE, NUMBER); X.astype(DTYPE); np.array(ANY, DTYPE, ndmin=N); np.full_like(X, 1, DTYPE)
np.arange(NUMBER); np.arange(1, N, 2); np.arange(0, 1, 0.3); np.linspace(ANY, NUMBER, N)
np.eye(N, N); np.meshgrid(X, X, indexing='ij'); X.reshape(-1, N); X.reshape(SHAPE)
SAME.reshape(SAME.shape[0], -1); np.reshape(X, (N, -1), order='F'); X.T; X.mT; X.size; X.ndim
X.real; X.flatten(); X.tolist(); X.item(); len(X); X.transpose(1, 0)
X.transpose((AXIS, AXIS, AXIS)); X.swapaxes(AXIS, AXIS); np.moveaxis(X, AXIS, AXIS); X.squeeze(AXES)
np.expand_dims(X, AXES); np.broadcast_to(X, SHAPE); X.repeat(N, AXES); np.repeat(X, [1, 2], AXIS)
np.tile(X, SHAPE); np.roll(X, 1, AXES); np.pad(X, N); np.pad(X, ((1, N), (0, 2)), 'edge')
np.pad(X, (1, 2)); np.JOINER(ARRAYS); np.concatenate(ARRAYS, AXES); np.stack(ARRAYS, AXIS)
np.SPLITTER(X, CUTS, AXIS); np.hsplit(X, CUTS); np.vsplit(X, CUTS); np.delete(X, 0, AXES)
np.insert(X, 0, ANY, AXES); np.take(X, [[0, 0]], AXES); X.take(0, AXES); X.dot(X); X.diagonal(AXIS)
np.take_along_axis(SAME, SAME.argsort(AXIS), AXIS); np.tensordot(X, X, (AXIS, AXIS))
np.einsum('...i,...i', X, X); np.einsum('ij,kj->ki', X, X); np.linalg.FACTORED(SQUARE)
np.linalg.FACTORED(SQUARE); np.linalg.svd(X, FLAG, FLAG); np.linalg.solve(SQUARE, X)
np.linalg.lstsq(X, X); np.linalg.norm(X, axis=AXES, keepdims=FLAG)
np.linalg.matrix_power(SQUARE, AXIS); np.linalg.multi_dot([SAME, SAME.T, X]); np.fft.FOURIER(X)
np.fft.FOURIER(X, N, AXIS); np.fft.rfft2(X); np.fft.irfftn(X); np.fft.rfftfreq(N)
np.interp(X, X, X); np.histogram(X, N); np.cov(X, rowvar=False); RANDOM.normal(ANY, 1, SHAPE)
RANDOM.uniform(size=SHAPE); RANDOM.poisson(ANY); RANDOM.random(SHAPE); np.random.randn(N, N)
np.random.rand(*X.shape); np.random.rand(); np.random.randint(0, 5, SHAPE)
np.random.default_rng().integers(5, size=SHAPE, dtype='u1'); RANDOM.choice(ANY, SHAPE)
RANDOM.choice(X); RANDOM.permutation(ANY); RANDOM.dirichlet([1, 2], SHAPE)
RANDOM.choice(N, p=[0.5, 0.5]); np.zeros(int(np.prod(X.shape))); np.ones(int(np.ceil(N / 2)))
np.ones(int(np.sqrt(N))); list(X)[0]; result = SAME.copy(), result SIGN= ANY
result = SAME.copy(), result[KEY] = ANY; result = X.sum(), result SIGN= ANY
"""


def statement(program):
    same = program.array()[0]

    def filled(match):
        word = match[0]
        if word in WORDS:
            return re.sub(WORD, filled, program.rng.choice(WORDS[word].split("; ")))
        known = {"X": lambda: program.array()[0], "N": program.size, "SAME": lambda: same}
        return known[word]() if word in known else word

    WORD = r"(?<!')\b[A-Z]+\b"
    template = program.rng.choice(re.split(r"; |\n", TEMPLATES.strip()))
    source = re.sub(WORD, filled, template)
    return source.replace(", result", "; result") if "result" in source else f"result = {source}"


NUMPY = types.SimpleNamespace(
    imports="import numpy as np",
    names={"np": np},
    statement=statement,
    array_class="np.ndarray",
    maker="np.ones({shape}, np.{dtype})",
    dtypes=[*DTYPES, *["float64", "float32", "int64"] * 4],
    is_array=lambda value: isinstance(value, (np.ndarray, np.generic)),
)


@pytest.mark.parametrize("seed", array_programs.SEEDS)
def test_random_programs_agree_with_numpy(seed, tmp_path):
    np.random.seed(seed)
    wrong, counts = array_programs.run(NUMPY, seed, 400, tmp_path)
    assert not wrong, "\n".join(wrong)
    assert counts["inferred"] > 0.7 * counts["results"]
    assert counts["caught"] > 0.55 * counts["failures"]


def test_promotion_is_numpys():
    bits = properties.DTYPE
    for names in itertools.product(DTYPES, repeat=3):
        assert dtypes.promoted(*map(bits.get, names)) == bits[np.result_type(*names).name], names
    for name, number in itertools.product(DTYPES, (True, 1, 1.0, 1j)):
        found = dtypes.with_number(bits[name], type(number))
        assert found == bits[np.result_type(name, number).name], (name, number)


def test_every_rule_and_dtype_has_its_name_in_numpy():
    for name in functions.FUNCTIONS:
        module, _, function = name.rpartition(".")
        assert hasattr(getattr(np, module) if module else np, function), name
    for name, dtype in dtypes.NAMES.items():
        assert np.dtype(getattr(np, name)) == dtype
