"""Our hints under bare beartype, and jaxtyping's hints and decorator with ours."""

import asyncio
import dataclasses

import jaxtyping
import numpy as np
import pytest
from beartype import beartype
from beartype.door import is_bearable
from beartype.roar import BeartypeCallHintViolation as Violation
from checks.vocabulary import F, named, refused, taking

import typedtensor as tt
from typedtensor import Float, Tensor, zeros


@beartype
def pair(a: F("b n"), b: Float[np.ndarray, "n"], result) -> F("b"):
    return result


def test_sizes_are_compared_across_arguments_and_result():
    """This fails if beartype renames what `scopes` finds its wrapper by."""
    for b, n in ((2, 3), (4, 5)):
        pair(zeros(b, n), np.zeros(n), zeros(b))
    with refused("argument 'b'", "axis 0 is 4, but n = 3, from axis 1 of 'a'", error=Violation):
        pair(zeros(2, 3), b=np.zeros(4), result=zeros(2))
    with refused("return", "b = 2, from axis 0 of 'a'", error=Violation):
        pair(zeros(2, 3), np.zeros(3), zeros(3))
    with refused("named 'seq'", error=Violation):
        pair(named(batch=2, d=3), np.zeros(3), named(seq=2))


def test_expressions_and_braces():
    @beartype
    def f(a: F("2*n"), b: F("n {k}"), k: int = 1):
        return "ran"

    assert f(zeros(6), zeros(3, 1)) == f(zeros(6), zeros(3, 2), k=2) == "ran"
    with refused("argument 'a'", "2*n = 8", error=Violation):
        f(zeros(6), zeros(4, 1))
    with refused("{k} = 1", error=Violation):
        f(zeros(6), zeros(3, 2))


def test_recursion_and_tasks_keep_their_own_variables():
    @beartype
    async def shrink(x: F("n")) -> F("n"):
        if len(x):
            await asyncio.gather(shrink(zeros(len(x) - 1)), shrink(zeros(0)))
        return x

    assert len(asyncio.run(shrink(zeros(4)))) == 4


def test_the_body_shares_its_own_calls_variables():
    @beartype
    def inner(x: F("n"), y):
        return y.checked("n")

    @tt.checked
    def outer(x: F("n"), y):
        return inner(zeros(3), y)

    outer(zeros(2), zeros(3))
    with refused("n = 3, from axis 0 of 'x'"):
        outer(zeros(2), zeros(2))


def test_door_reads_the_scope_and_binds_nothing():
    with tt.scope():
        assert is_bearable([zeros(5)], list[F("n")])
        zeros(2).checked("n")
        assert not is_bearable([zeros(5)], list[F("n")])


def test_array_classes_of_one_name_are_not_confused():
    other = type("Tensor", (), {"shape": (2,), "dtype": "float32"})
    assert is_bearable([zeros(2)], list[Float[Tensor, "2"]])
    assert is_bearable([other()], list[Float[other, "2"]])


@pytest.mark.parametrize("order", [(beartype, tt.checked), (tt.checked, beartype)])
def test_both_decorators_together(order):
    def f(x: list[F("n")]):
        return len(x)

    f = order[0](order[1](f))
    assert f([zeros(2)] * 9) == 9
    with pytest.raises((tt.ShapeError, Violation)):
        f([zeros(2)] * 8 + [zeros(3)])


@pytest.mark.parametrize(
    ("decorator", "hints", "error"),
    [
        (jaxtyping.jaxtyped, jaxtyping, jaxtyping.TypeCheckError),
        (jaxtyping.jaxtyped, tt, jaxtyping.TypeCheckError),
        (tt.jaxtyped, jaxtyping, tt.TensorTypeError),
        (tt.jaxtyped, tt, tt.TensorTypeError),
    ],
)
def test_either_jaxtyped_with_either_librarys_hints(decorator, hints, error):
    @decorator(typechecker=beartype)
    def f(x: hints.Float[Tensor, "b n"], y: hints.Int64[Tensor, "b"]) -> hints.Float[Tensor, "b 3"]:
        return x

    @decorator(typechecker=beartype)
    @dataclasses.dataclass
    class Batch:
        x: hints.Float[Tensor, "b n"]
        y: hints.Int64[Tensor, "b"]

    labels = zeros(2, dtype=tt.int64)
    assert f(zeros(2, 3), labels).shape == Batch(zeros(2, 3), labels).x.shape
    for wrong in ((zeros(4, 3), labels), (zeros(2, 3), zeros(2))):
        for call in (f, Batch):
            with pytest.raises(error):
                call(*wrong)
    with pytest.raises(error):
        f(zeros(2, 4), labels)


def test_jaxtypings_hints_join_the_scope():
    nested = jaxtyping.Shaped[jaxtyping.Float[np.ndarray | Tensor, "n"], "2"]
    f = taking(F("n"), list[nested], jaxtyping.Shaped[Tensor[tt.WithoutGradient], "n+1"])
    f(zeros(3), [np.zeros((2, 3)), zeros(2, 3)], zeros(4))
    with refused("'b[0]'", "n = 3, from axis 0 of 'a'"):
        f(zeros(3), [np.zeros((2, 4))], zeros(4))
    with refused("'b[0]'", error=tt.DTypeError):
        f(zeros(3), [np.zeros((2, 3), int)], zeros(4))
    with refused("'c'", error=tt.GradientError):
        f(zeros(3), [], zeros(4, requires_grad=True))


def test_jaxtypings_shaped_before_0_3_10(monkeypatch):
    """Those releases mark it with a bare object."""
    hint = jaxtyping.Shaped[Tensor, "old"]
    monkeypatch.setattr(hint, "dtypes", object())
    f = taking(hint, F("old"))
    f(zeros(2, dtype=tt.bool), zeros(2))
    with refused("old = 2"):
        f(zeros(2, dtype=tt.bool), zeros(3))


@pytest.mark.parametrize("structure", ["T ...", "... T", "T T"])
def test_composite_structures(structure):
    @beartype
    def f(a: tt.PyTree[int, "T"], b: tt.PyTree[int, structure], anything: tt.PyTree = None): ...

    f([1], [[2]], {"any": object()})
    f(None, None, 3)
    with refused("has structure", error=Violation):
        f([1], (2, 3))
    with refused("nothing has bound T", error=tt.AnnotationError):
        isinstance(None, tt.PyTree[int, structure])
