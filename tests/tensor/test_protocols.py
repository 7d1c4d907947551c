"""Python's protocols and operators. NumPy is the oracle for values."""

import inspect
import operator
import weakref

import numpy as np
import pytest

import typedtensor as tt

ARITHMETIC = ["add", "sub", "mul", "truediv", "floordiv", "mod", "pow"]
BITWISE = ["and_", "or_", "xor", "lshift", "rshift"]
COMPARISONS = ["lt", "le", "eq", "ne", "gt", "ge"]


@pytest.mark.parametrize("name", ARITHMETIC + BITWISE + COMPARISONS)
def test_operators_with_a_number_on_either_side(name):
    apply = getattr(operator, name)
    a, b = np.array([[1, 2, 5], [3, 2, 4]], "i8" if name in BITWISE else "f8")
    x, y = tt.tensor(a), tt.tensor(b)
    for ours, theirs in [
        (apply(x, y), apply(a, b)),
        (apply(x, 2), apply(a, 2)),
        (apply(2, x), apply(2, a)),
        (apply(np.int32(2), x), apply(2, a)),
    ]:
        assert ours.numpy().dtype == theirs.dtype
        np.testing.assert_allclose(ours.numpy(), theirs, rtol=1e-15)
    if name not in COMPARISONS:
        assert getattr(operator, f"i{name.rstrip('_')}")(x, y) is x
        np.testing.assert_allclose(x.numpy(), apply(a, b), rtol=1e-15)


def test_unary_operators():
    x = tt.tensor([1, -2], dtype=tt.int8)
    assert [y.tolist() for y in (-x, +x, abs(x), ~x)] == [[-1, 2], [1, -2], [1, 2], [-2, 1]]
    assert (~x).dtype is tt.int8


def test_operands_of_other_types():
    x = tt.ones(2)
    assert (x == None) is False  # noqa: E711
    for mix in (lambda: x + np.ones(2), lambda: np.ones(2) * x):
        with pytest.raises(TypeError, match=r"tt\.asarray"):
            mix()
    with pytest.raises(TypeError, match="unsupported operand"):
        x + None


def test_numbers_length_and_iteration():
    x = tt.tensor([[1.5, 2.0], [3.0, 4.0], [5.0, 6.0]], names=("row", "column"))
    assert (len(x), float(x[0, 0]), int(x[0, 0]), complex(x[0, 1]), bool(x[0, 0])) == (
        3,
        1.5,
        1,
        2,
        True,
    )
    assert [row.tolist() for row in x] == x.tolist() == [row.tolist() for row in reversed(x)][::-1]
    assert next(iter(x)).names == ("column",)
    assert 4 in x and 7 not in x
    assert "abc"[tt.tensor(1)] == "b"
    assert f"{x[0, 0]:.2f} {x[0, 0]}" == "1.50 1.5"
    assert weakref.ref(x)() is x and {x: 1}[x] == 1


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        (lambda: bool(tt.ones(2)), r"\.any\(\) or \.all\(\)"),
        (lambda: float(tt.ones(2)), r"shape \(2,\)"),
        (lambda: len(tt.ones(())), "0-d"),
        (lambda: list(tt.ones(())), "0-d"),
        (lambda: operator.index(tt.ones(())), "float32 is not an index"),
        (lambda: tt.ones(1, device="meta").item(), "no data"),
    ],
)
def test_protocol_mistakes(mistake, message):
    with pytest.raises(tt.TensorTypeError, match=message):
        mistake()


def test_repr_shows_values_and_type():
    assert repr(tt.ones(2, names=("n",), requires_grad=True)) == (
        "tensor([1., 1.], shape=(n:2,), dtype=float32, device=cpu, requires_grad=True)"
    )
    assert (
        repr(tt.ones(2, 3, device="meta"))
        == "tensor(..., shape=(2, 3), dtype=float32, device=meta)"
    )


def test_the_notebook_repr_shows_the_type():
    page = tt.ones(2, names=("n",))._repr_html_()
    assert "float32 (n:2,) on cpu, without gradient<pre>[1., 1.]</pre>" in page


def test_a_large_tensor_prints_only_its_edges():
    huge = tt.tensor(np.arange(2000)).expand(10**9, -1)
    assert repr(huge).startswith("tensor([[   0,    1,    2, ..., 1997, 1998, 1999],\n")
    assert len(repr(huge).splitlines()) < 10


def test_functions_have_signatures():
    assert str(inspect.signature(tt.matmul)) == "(input, other, *, out=None)"
    assert str(inspect.signature(tt.ones(1).transpose)) == "(dim0, dim1)"
