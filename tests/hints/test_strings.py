"""The string form, with jaxtyping as the oracle wherever the two are meant to agree."""

import pickle
import random
import re
from typing import Annotated, Any, TypeVar

import jaxtyping
import ml_dtypes
import numpy as np
import numpy.typing as npt
import pytest

import typedtensor as tt
from typedtensor import Float, Int, Shaped, Tensor
from typedtensor._hints.groups import GROUPS

DTYPES = [np.dtype(code) for code in "?bhilBHILefdFDU"] + [
    np.dtype(getattr(ml_dtypes, name))
    for name in ("bfloat16", "float8_e4m3fn", "float8_e5m2fnuz", "float4_e2m1fn", "int4", "uint2")
]


def test_every_group_of_jaxtyping_is_there():
    theirs = {
        name
        for name, group in vars(jaxtyping).items()
        if isinstance(group, type) and group.__base__ is jaxtyping.AbstractDtype
    }
    assert len(theirs) > 30
    assert theirs <= set(dir(tt))


@pytest.mark.parametrize("name", [name for name in GROUPS if hasattr(jaxtyping, name)])
def test_a_group_allows_what_jaxtypings_does(name):
    ours, theirs = (getattr(library, name)[Any, "..."] for library in (tt, jaxtyping))
    arrays = [np.zeros(1, dtype) for dtype in DTYPES]
    arrays += [tt.zeros(1, dtype=dtype) for dtype in (tt.bool, tt.uint8, tt.int64, tt.float32)]
    assert [isinstance(x, ours) for x in arrays] == [isinstance(x, theirs) for x in arrays]


def test_a_dtype_with_a_c_name():
    assert isinstance(np.zeros(1, np.longlong), tt.Int64[np.ndarray, "1"])


@pytest.mark.parametrize("make", [np.zeros, tt.zeros])
def test_sequences_of_shapes_agree_with_jaxtyping(make):
    generator = random.Random(0)
    words = ["a", "b", "#a", "#b", "2", "#2", "_", "x=a"]
    runs = ["", "", "*r", "*#r", "*#r", "..."]
    accepted = 0
    for _ in range(600):
        with tt.scope(), jaxtyping.jaxtyped("context"):
            for _ in range(4):
                axes = generator.choices(words, k=generator.randrange(3))
                run = generator.choice(runs)
                rank = len(axes) + (generator.randrange(3) if run else generator.random() < 0.1)
                axes.insert(generator.randrange(len(axes) + 1), run)
                x = make(tuple(generator.choices([0, 1, 1, 2, 2, 2], k=rank)))
                fits = isinstance(x, jaxtyping.Float[Any, " ".join(axes)])
                assert isinstance(x, Float[Any, " ".join(axes)]) == fits
                accepted += fits
    assert 600 < accepted < 2000


def test_custom_groups():
    class Small(tt.AbstractDtype):
        dtypes = ("uint8", re.compile("int(8|16)"), tt.bool)

    fits = [isinstance(np.zeros(1, code), Small[np.ndarray, "n"]) for code in "Bbh?if"]
    assert fits == [True] * 4 + [False] * 2
    assert isinstance(tt.zeros(1, dtype=tt.int16), Small[Tensor, "n"])
    assert not isinstance(tt.zeros(1, dtype=tt.int32), Small[Tensor, "n"])


def test_structured_dtypes():
    pair = np.dtype([("first", np.uint8), ("second", np.int8)])
    hint = tt.make_numpy_struct_dtype(pair, "Pair")[np.ndarray, "n"]
    assert isinstance(np.zeros(2, pair), hint)
    assert not isinstance(np.zeros(2, [("second", np.int8), ("first", np.uint8)]), hint)
    with pytest.raises(TypeError, match="structured"):
        tt.make_numpy_struct_dtype(np.dtype(float), "Plain")


@pytest.mark.parametrize("library", [tt, jaxtyping])
def test_nested_hints_prepend_axes_and_narrow_dtypes(library):
    batch = tt.Float32[library.Real[Tensor, "c 3"], "b"]
    assert isinstance(tt.zeros(5, 4, 3), batch)
    assert not isinstance(tt.zeros(4, 3), batch)
    assert not isinstance(tt.zeros(5, 4, 3, dtype=tt.float64), batch)


def test_unions_and_type_variables_as_the_array_type():
    for array in (Tensor | np.ndarray, TypeVar("A", Tensor, np.ndarray), TypeVar("A"), Any):
        assert isinstance(np.zeros(3), Float[array, "3"])
        assert isinstance(tt.zeros(3), Float[array, "3"])
        assert not isinstance(np.zeros(4), Float[array, "3"])
        assert not isinstance([0.0] * 3, Float[array, "3"])
    assert not isinstance(np.zeros(3), Float[TypeVar("A", bound=Tensor), "3"])
    assert isinstance(np.zeros(3), Float[npt.NDArray[np.float64], "3"])
    assert isinstance(None, Float[Tensor, "3"] | None)


def test_python_numbers_are_arrays_of_no_dims():
    assert isinstance(1.5, Float[Tensor | float, ""])
    assert isinstance(1, Int[npt.ArrayLike, "..."])
    assert isinstance(np.float32(1), Float[npt.ArrayLike, ""])
    assert not isinstance(1.5, Float[Tensor | float, "n"])
    assert not isinstance(1, Float[Tensor | float | int, ""])


def test_properties_after_the_shape_or_on_the_array_type():
    for hint in (
        Float[Tensor, "n", tt.WithGradient],
        Float[Annotated[Tensor, tt.WithGradient], "n"],
    ):
        assert isinstance(tt.zeros(2, requires_grad=True), hint)
        assert not isinstance(tt.zeros(2), hint)


def test_hints_are_cached_and_pickle():
    for hint in (
        Float[Tensor, "b n"],
        Tensor[tt.WithGradient],
        tt.PyTree[Int[np.ndarray, ""], "T"],
    ):
        assert pickle.loads(pickle.dumps(hint)) is hint
    assert repr(Float[Tensor, "b n"]) == "typedtensor.Float[Tensor, 'b n']"


@pytest.mark.parametrize(
    ("write", "message"),
    [
        (lambda: Float[Tensor], "needs an array type and a shape"),
        (lambda: Float["b n"], "needs an array type and a shape"),
        (lambda: Float[Tensor, ["b", "n"]], "needs an array type and a shape"),
        (lambda: Float[Tensor, "b", "n"], "not a gradient, layout or device"),
        (lambda: Float[3, "n"], "not an array type"),
        (lambda: Float[Int[Tensor, "n"], "b"], "nothing can fit"),
        (lambda: Float[Tensor[Any, Any, Any, tt.int64], "b"], "nothing can fit"),
        (lambda: Float[Tensor, "n", tt.CPU, tt.CUDA], "nothing can be"),
        (lambda: Shaped[Shaped[Tensor, "*a"], "..."], "only one"),
        (lambda: isinstance(1, Float), "needs an array type and a shape"),
        (lambda: isinstance(tt.zeros(2), Float[Tensor, "n+1"]), "reads n, which nothing binds"),
        (lambda: isinstance(tt.zeros(2), Float[Tensor, "{n}"]), "no checked call"),
        (lambda: tt.PyTree[int, "S, T"], "not a structure"),
    ],
)
def test_a_bad_hint_is_refused(write, message):
    with pytest.raises(tt.AnnotationError, match=message):
        write()
