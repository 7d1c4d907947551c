from typing import Any, Literal, TypeVar, TypeVarTuple

import pytest

import typedtensor as tt
from typedtensor import CPU, CUDA, Dense, Dim, Shape, Tensor, WithGradient, WithoutGradient

T = TypeVar("T")
Rest = TypeVarTuple("Rest")
Batch = Dim[Literal["batch"], T]


def shaped(shape):
    return Tensor[Any, Any, Any, Any, shape]


def sample(*sizes, **changes):
    options = {"names": ("batch", None), "requires_grad": True} | changes
    return tt.zeros(sizes or (8, 64), **options)


@pytest.mark.parametrize(
    "hint",
    [
        Tensor[WithGradient, Dense, CPU, tt.float32, Shape[Batch[T], Dim[Any, Literal[64]]]],
        tt.Float32[Tensor[WithGradient, Dense, CPU], "batch=b 64"],
    ],
)
def test_the_two_spellings_are_one_type(hint):
    @tt.checked
    def f(x: hint):
        return x

    for right in (sample(), sample(3, 64), sample(names=None), sample(names=("batch", "d"))):
        assert f(right) is right
        assert isinstance(right, hint)
    for wrong, error in [
        (sample(requires_grad=False), tt.GradientError),
        (sample(device="meta"), tt.DeviceError),
        (sample(dtype=tt.float64), tt.DTypeError),
        (sample(8, 63), tt.ShapeError),
        (sample(names=("seq", None)), tt.ShapeError),
        (sample(64, names=None), tt.ShapeError),
    ]:
        assert not isinstance(wrong, hint)
        with pytest.raises(error):
            f(wrong)


@pytest.mark.parametrize(
    ("right", "wrong"),
    [
        (Tensor[WithGradient], Tensor[WithoutGradient]),
        (Tensor[Any, Dense], Tensor[Any, tt.Sparse]),
        (Tensor[Any, Any, CPU | CUDA], Tensor[Any, Any, CUDA]),
        (Tensor[Any, Any, Any], Tensor[Any, Any, CUDA[Literal[0]]]),
        (Tensor[Any, Any, Any, tt.float32 | tt.int8], Tensor[Any, Any, Any, tt.float64 | tt.int8]),
        (
            Tensor[Any, Any, Any, TypeVar("D", tt.float32, tt.float64)],
            Tensor[Any, Any, Any, TypeVar("D", bound=tt.int64)],
        ),
        (shaped(Shape[Any, ...]), shaped(Shape[()])),
        (shaped(Shape[Dim, Any]), shaped(Shape[Dim])),
        (shaped(Shape[Any, Dim[Any, Literal[1, 64]]]), shaped(Shape[Any, Dim[Any, Literal[1, 2]]])),
        (shaped(Shape[*Rest, Dim[Any, Literal[64]]]), shaped(Shape[*Rest, Dim[Any, Literal[8]]])),
        (shaped(Shape[Batch[Any], *Shape[Any, ...]]), shaped(Shape[Dim[Literal["seq"]], *Rest])),
        (Tensor[Any, Any, Any, T][tt.float32], Tensor[Any, Any, Any, T][tt.int64]),
        (shaped(Shape[Batch[T], Any])[Literal[8]], shaped(Shape[Batch[T], Any])[Literal[9]]),
    ],
)
def test_forms(right, wrong):
    assert isinstance(sample(), right)
    assert not isinstance(sample(), wrong)


@pytest.mark.parametrize(
    ("hint", "other", "error"),
    [
        (Tensor[T], sample(requires_grad=False), tt.GradientError),
        (Tensor[Any, Any, T], sample(device="meta"), tt.DeviceError),
        (Tensor[Any, Any, Any, T], sample(dtype=tt.float64), tt.DTypeError),
        (shaped(T), sample(8, 63), tt.ShapeError),
        (shaped(Shape[*Rest]), sample(8, names=None), tt.ShapeError),
        (shaped(Shape[T, Any]), sample(7, 64), tt.ShapeError),
        (shaped(Shape[T, Any]), sample(names=("seq", None)), tt.ShapeError),
        (shaped(Shape[Dim[Any, T], Any]), sample(7, 64), tt.ShapeError),
        (shaped(Shape[Dim[T, Any], Any]), sample(names=("seq", None)), tt.ShapeError),
    ],
)
def test_a_type_variable_ties_its_position(hint, other, error):
    @tt.checked
    def second(x: hint, y) -> hint:
        return y

    assert second(other, other) is other
    with pytest.raises(error, match=r"(?s)the result.*from .*'x'"):
        second(sample(), other)


def test_subclasses():
    class Weight(Tensor[WithGradient]):
        pass

    assert Weight.__bases__ == (Tensor,)
    assert isinstance(Weight(sample()), Weight[Any, Dense])
    assert not isinstance(sample(), Weight[Any, Dense])


def test_a_size_variable_leaves_names_free():
    @tt.checked
    def f(x: shaped(Shape[Dim[Any, T]]), y: shaped(Shape[Dim[Any, T]])):
        return "ran"

    assert f(tt.zeros(2, names=("a",)), tt.zeros(2, names=("b",))) == "ran"


def test_plain_arguments_give_type_variables_their_values():
    D = TypeVar("D")

    @tt.checked
    def make(n: T, dtype: type[D]) -> Tensor[Any, Any, Any, D, Shape[Dim[Any, T]]]:
        return tt.zeros(3)

    assert make(3, tt.float32).shape == (3,)
    with pytest.raises(tt.ShapeError, match="T = 4, from 'n'"):
        make(4, tt.float32)
    with pytest.raises(tt.DTypeError, match="D = int64, from 'dtype'"):
        make(3, tt.int64)


def test_under_no_grad_a_hint_does_not_demand_the_flag():
    @tt.checked
    def double(x: Tensor[T]) -> Tensor[T]:
        return x + x

    with tt.no_grad():
        assert isinstance(tt.zeros(1), Tensor[WithGradient])
        assert not isinstance(sample(), Tensor[WithoutGradient])
        assert not double(sample()).requires_grad
    assert not isinstance(tt.zeros(1), Tensor[WithGradient])


def test_a_view_gains_the_gradient_that_is_written_to_its_base():
    base = tt.zeros(4)
    view = base[:2]
    base += tt.zeros(4, requires_grad=True)
    assert isinstance(view, Tensor[WithGradient])


@pytest.mark.parametrize(
    ("write", "message"),
    [
        (lambda: Tensor[tt.float32], "float32 is not a gradient; the order is"),
        (lambda: Tensor["b n"], "or Float"),
        (lambda: Tensor[Any, Any, Any, Any, Any, Any], "write Tensor"),
        (lambda: Tensor[Any, Any, CUDA[Literal[99]]], "not the index of a GPU"),
        (lambda: shaped(int), "not a Shape"),
        (lambda: shaped(Shape[Literal[3]]), "not a Dim"),
        (lambda: shaped(Shape[Dim[Literal[3]]]), "not a name"),
        (lambda: shaped(Shape[Dim[Any, Literal[-1]]]), "not a size"),
        (lambda: shaped(Shape[Dim[Any, Literal[3]], ...]), "only an unchecked dim"),
        (lambda: shaped(Shape[(Dim[Any, Literal[1, 2]],) * 60]), "at most 256"),
    ],
)
def test_a_bad_hint_is_refused(write, message):
    with pytest.raises(tt.AnnotationError, match=message):
        write()
