"""Variables across a signature, and the errors."""

import functools
import gc
import inspect
import io
import pickle
import sys
import traceback
import typing
import weakref
from collections.abc import Callable
from typing import Annotated, Any, Literal, NewType, Protocol, Self, TypeVar
from unittest import mock

import numpy as np
import numpy.typing as npt
import pytest
from beartype.vale import Is
from checks.vocabulary import F, named, refused, taking

import typedtensor as tt
from typedtensor import Float, Tensor, zeros


@tt.checked
def attend(q: Float[Tensor, "b n d"], mask: Float[Tensor, "b n"]) -> Float[Tensor, "b n d"]:
    """Its own words."""
    return q


def test_a_wrong_argument_is_one_exception_at_the_callers_line():
    with pytest.raises(tt.ShapeError) as caught:
        attend(named(batch=8, seq=16, feature=64), named(batch=8, seq=12))
    assert "".join(traceback.format_exception_only(caught.value)) == (
        "typedtensor.ShapeError: attend(): argument 'mask' has shape (batch:8, seq:12), "
        'expected "b n"\n'
        "  axis 1 is 12, but n = 16, from axis 1 of 'q' (batch:8, seq:16, feature:64)\n"
    )
    assert caught.value.__context__ is None
    assert caught.value.__cause__ is None
    assert caught.tb.tb_next is None


@pytest.mark.parametrize(
    ("hint", "value", "error", "words"),
    [
        (F("n"), zeros(2, 2), tt.ShapeError, "its rank is 2, but the hint needs 1"),
        (F("*b n n"), zeros(2), tt.ShapeError, "its rank is 1, but the hint needs at least 2"),
        (F("_ 3"), zeros(2, 2), tt.ShapeError, "axis 1 is 2, not 3"),
        (F("#3"), zeros(2), tt.ShapeError, "axis 0 is 2, not 1 or 3"),
        (F("seq=_"), named(batch=2), tt.ShapeError, "axis 0 is named 'batch', not 'seq'"),
        (F("n"), zeros(2, dtype=tt.int64), tt.DTypeError, "has dtype int64, expected Float"),
        (Tensor[tt.WithGradient], zeros(2), tt.GradientError, "False, expected WithGradient"),
        (Tensor[Any, tt.Sparse], zeros(2), tt.LayoutError, "has layout dense, expected sparse"),
        (Tensor[Any, Any, tt.CUDA], zeros(2), tt.DeviceError, "has device cpu, expected cuda"),
        (F("n"), np.zeros(2), tt.TensorTypeError, "is numpy.ndarray, expected Float[Tensor, 'n']"),
        (F("n"), None, tt.TensorTypeError, "is None, expected"),
        (int, "3", tt.TensorTypeError, "is '3' (str), expected int"),
    ],
)
def test_each_mistake_has_its_error(hint, value, error, words):
    with refused("f(): argument 'a' ", words, error=error):
        taking(hint)(value)
    with refused("f(): the result ", words, error=error):
        taking(Any, result=hint)(value)


def test_the_body_does_not_run_after_a_wrong_argument():
    calls = []

    @tt.checked
    def f(x: F("3")):
        calls.append(x)

    with refused():
        f(zeros(2))
    assert not calls


def test_a_bare_variable_ties_names():
    f = taking(F("n"), F("n"), F("n"))
    f(zeros(2), named(seq=2), zeros(2))
    with refused("'c'", "named 'batch', but n is named 'seq', from axis 0 of 'b' (seq:2,)"):
        f(zeros(2), named(seq=2), named(batch=2))
    with refused("named 'batch'"):
        taking(F("#n"), F("n"))(named(seq=1), named(batch=2))


def test_a_repeated_or_named_variable_ties_sizes_only():
    taking(F("n n"), F("n"))(named(query=2, key=2), named(seq=2))
    taking(F("query=n"), F("key=n"))(named(query=2), named(key=2))
    with refused("axis 1 is 3, but n = 2, from axis 0 of 'a'"):
        taking(F("n n"))(zeros(2, 3))


def test_accented_names_match_however_they_are_composed():
    composed, decomposed = "dur\xe9e", "dure\N{COMBINING ACUTE ACCENT}e"
    f = taking(F(f"{decomposed}={composed}"), F(f"{composed}={decomposed}"))
    f(zeros(2, names=(composed,)), zeros(2, names=(decomposed,)))
    with refused("axis 0 is 3"):
        f(zeros(2), zeros(3))


def test_runs_tie_sizes_and_names():
    f = taking(F("*b d"), F("*b"), F("*b"))
    f(zeros(2, 3, 4), named(x=2, y=3), zeros(2, 3))
    with refused("'b'", "its *b is (2,), but *b = (2, 3), from 'a' (2, 3, 4)"):
        f(zeros(2, 3, 4), zeros(2), zeros(2, 3))
    with refused("'c'", "its *b is (y:2, x:3), but *b = (x:2, y:3)"):
        f(zeros(2, 3, 4), named(x=2, y=3), named(y=2, x=3))


@pytest.mark.parametrize(
    ("axis", "size"),
    [
        ("2*n", 6),
        ("n+1", 4),
        ("(n-1)/2", 1),
        ("n//2", 1),
        ("n%2", 1),
        ("n**2", 9),
        ("min(n,2)", 2),
        ("max(n,2,5)", 5),
        ("{c}", 7),
        ("{c}-n", 4),
    ],
)
def test_expressions_in_either_order(axis, size):
    early, late = taking(F(axis), F("n"), int), taking(F("n"), F(axis), int)
    early(zeros(size), zeros(3), 7)
    late(zeros(3), zeros(size), c=7)
    with refused("argument 'a'", f"axis 0 is {size + 1}, but {axis} = {size}"):
        early(zeros(size + 1), zeros(3), 7)
    with refused("argument 'b'", f"axis 0 is {size + 1}, but {axis} = {size}"):
        late(zeros(3), zeros(size + 1), 7)


def test_an_expression_may_wait_for_its_own_shape_or_the_result():
    taking(F("n+1 n"))(zeros(3, 2))
    f = taking(F("2*n"), Any, result=F("n"))
    f(zeros(6), zeros(3))
    with refused("argument 'a'", "2*n = 8", "n = 4, from axis 0 of the result (4,)"):
        f(zeros(6), zeros(4))
    with refused("n/2 = 3/2"):
        taking(F("n n/2"))(zeros(3, 1))


def test_a_union_waits_for_the_other_arguments():
    f = taking(F("2*n") | F("3*n"), F("n"))
    f(zeros(6), zeros(2))
    f(zeros(6), zeros(3))
    with refused("'a' fits no alternative", "2*n = 8", "3*n = 12"):
        f(zeros(6), zeros(4))


def test_a_failed_alternative_binds_nothing():
    f = taking(tuple[F("n"), F("1")] | tuple[F("_"), F("n")], result=tuple[F("_"), F("n")])
    assert len(f((zeros(2), zeros(3)))) == 2


def test_an_absent_optional_leaves_its_expression_open():
    f = taking(F("2*n"), F("n") | None)
    f(zeros(5), None)
    with refused():
        f(zeros(5), zeros(2))


def test_braces_read_arguments_however_they_are_passed():
    @tt.checked
    def f(x: F("{n} {len(rest)} {options['k']} {like.shape[-1]}"), n=2, *rest, like, **options):
        return "ran"

    assert f(zeros(2, 0, 4, 5), like=zeros(5), k=np.int64(4)) == "ran"
    assert f(zeros(3, 1, 4, 5), 3, None, like=zeros(5), k=4) == "ran"
    with refused("{n} = 3"):
        f(n=3, x=zeros(2, 0, 4, 5), like=zeros(5), k=4)
    with refused("f(): the axis", "KeyError", error=tt.AnnotationError):
        f(zeros(2, 0, 4, 5), like=zeros(5))


@pytest.mark.parametrize("axis", ["n//0", "n**n**n**n", "{b}"])
def test_an_expression_without_a_value_is_a_clear_error(axis):
    with refused(axis, "has no value", error=tt.AnnotationError) as caught:
        taking(F(f"n {axis}"), Any)(zeros(9, 1), "text")
    assert caught.value.__context__ is None


@pytest.mark.parametrize(
    ("hints", "result", "words"),
    [
        ([F("n")], F("m+1"), 'the axis "m+1" reads m, which nothing binds'),
        ([F("n")], list[F("2*m")], "reads m"),
        ([F("*n")], F("n+1"), "reads n"),
        ([F("2*n")], Any, "reads n"),
        ([int], F("a+1"), "for the argument, write {a}"),
        ([int], F("{size}"), "size, which is not a parameter"),
        ([Float], Any, "needs an array type"),
    ],
)
def test_what_can_never_be_bound_is_refused_at_decoration(hints, result, words):
    with refused("f(): ", words, error=tt.AnnotationError):
        taking(*hints, result=result)


def test_the_body_may_bind_what_the_result_reads():
    @tt.checked
    def f(kept, result) -> F("k+1"):
        kept.checked("k")
        return result

    f(zeros(2), zeros(3))
    with refused("k+1 = 3"):
        f(zeros(2), zeros(2))


def test_every_kind_of_parameter():
    @tt.checked
    def f(a: F("n"), /, b: F("n"), *rest: F("n"), c: F("n") = None, **more: F("n")):
        return "ran"

    x, y = zeros(2), zeros(3)
    assert f(x, x) == f(x, x, x, c=x, a=x) == "ran"
    for place, call in {
        "'b'": lambda: f(x, **{"".join(["b"]): y}),
        "'rest[1]'": lambda: f(x, x, x, y),
        "'c'": lambda: f(x, x, c=y),
        "'more[\"a\"]'": lambda: f(x, x, a=y),
    }.items():
        with refused(f"argument {place}"):
            call()
    with refused("missing 1 required", error=TypeError):
        f(x)


def test_recursive_calls_have_their_own_variables():
    @tt.checked
    def shrink(x: F("n")) -> F("n"):
        if len(x):
            shrink(zeros(len(x) - 1))
        return x.checked("n")

    assert shrink(zeros(40)).shape == (40,)


class Sized(Protocol):
    size: int


@pytest.mark.parametrize(
    ("hint", "right", "wrong"),
    [
        (float, 1, "1"),
        (int | None, None, 1.5),
        (Literal["sum", "mean"], "sum", "max"),
        (list[int], [1], ["1"]),
        (list[float], [1], (1.0,)),
        (list[Self], [1], (1,)),
        (list["int"], [1], [1, "1"]),
        (dict[str, list[int]], {"a": [1]}, {"a": 1}),
        (tuple[int, str], (1, "a"), (1, 1)),
        (tuple[()], (), (1,)),
        (type[int], bool, str),
        (Callable[[F("n")], F("n")], len, 3),
        (list[typing.TextIO], [io.StringIO()], 3),
        (npt.NDArray[np.float32], np.zeros(1, "f"), np.zeros(1, "d")),
        (NewType("Count", int), 1, "1"),
        (TypeVar("T", bound=F("2")), zeros(2), zeros(3)),
        (list[Sized], [1], 1),
        (Annotated[int, Is[lambda n: n > 0]], 1, 0),
        (Annotated[F("n"), "note", Is[lambda x: len(x) < 3]], zeros(2), zeros(4)),
        (Annotated[F("2"), tt.CPU], zeros(2), zeros(2, device="meta")),
    ],
)
def test_other_hints(hint, right, wrong):
    assert taking(hint)(right) is right
    with refused("argument 'a", error=tt.TensorTypeError):
        taking(hint)(wrong)


def test_it_passes_for_the_function():
    assert inspect.isfunction(attend)
    assert (attend.__name__, attend.__doc__) == ("attend", "Its own words.")
    assert list(inspect.signature(attend).parameters) == ["q", "mask"]
    assert typing.get_type_hints(attend)["mask"] is F("b n")
    assert "return q" in inspect.getsource(attend)
    assert tt.checked(attend) is attend
    with mock.patch.dict(sys.modules, {__name__: mock.Mock(attend=attend)}):
        assert pickle.loads(pickle.dumps(attend)) is attend
    with refused("missing a required argument", error=TypeError):
        mock.create_autospec(attend)()


def test_other_callables():
    cached = tt.checked(functools.cache(attend.__wrapped__))
    partial = tt.checked(functools.partial(attend.__wrapped__, mask=zeros(1, 1)))
    for call in (lambda: cached(zeros(1), zeros(1, 1)), lambda: partial(zeros(1))):
        with refused("argument 'q'"):
            call()
    assert cached.cache_info().misses == 0
    with refused("takes a function or a class", error=TypeError):
        tt.checked(3)


def test_no_type_check_above_or_below():
    def f(x: int):
        return x

    assert typing.no_type_check(tt.checked(f))("a") == "a"
    assert tt.checked(typing.no_type_check(f)) is f


def test_the_switch_returns_the_bare_function(monkeypatch):
    bare = attend.__wrapped__
    monkeypatch.setenv("TYPEDTENSOR_DISABLE", "1")
    assert tt.checked(bare) is bare
    monkeypatch.setenv("TYPEDTENSOR_DISABLE", "0")
    assert tt.checked(bare) is not bare
    monkeypatch.setenv("TYPEDTENSOR_DISABLE", "off")
    with refused("must be 0 or 1", error=ValueError):
        tt.checked(bare)


def test_a_call_keeps_nothing_alive():
    f = taking(F("2*n"), list[F("n")] | None)
    x, wrong = zeros(4), [zeros(3)]
    counts = sys.getrefcount(x), sys.getrefcount(wrong)
    f(x, b=None)
    with refused():
        f(x, wrong)
    assert (sys.getrefcount(x), sys.getrefcount(wrong)) == counts
    function = weakref.ref(f)
    del f
    gc.collect()
    assert function() is None


def frozen(a: "F('n')", b: "F('n')", c: "F('{size}')", size: int): ...


def test_a_partials_frozen_arguments_are_checked_too():
    by_keyword = tt.checked(functools.partial(frozen, b=zeros(2), c=zeros(1), size=1))
    by_position = tt.checked(functools.partial(frozen, zeros(2), c=zeros(1), size=1))
    for partial in (by_keyword, by_position):
        partial(zeros(2))
        with refused("frozen()", "from axis 0 of 'a'"):
            partial(zeros(3))
        with refused("argument 'c'", "{size} = 4"):
            partial(zeros(2), size=4)
    assert list(inspect.signature(by_position).parameters) == ["b", "c", "size"]


def test_partials_of_methods_and_classes():
    class Holder:
        def __init__(self, a: F("n"), b: F("n")) -> None: ...

        again = tt.checked(functools.partialmethod(__init__, zeros(2)))

    make = tt.checked(functools.partial(Holder, zeros(2)))
    for call in (make, make(zeros(2)).again):
        with refused("argument 'b'", "n = 2"):
            call(zeros(3))
    Holder(zeros(2), zeros(3)).again(zeros(2))  # the class itself stays unchecked
