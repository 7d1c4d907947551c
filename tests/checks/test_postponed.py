from __future__ import annotations

import dataclasses
import gc
import sys
import weakref
from typing import Any, NamedTuple, TypedDict

import pytest
from checks.vocabulary import F, refused

import typedtensor as tt
from typedtensor import Float, Tensor, zeros

Shadowed = F("9")


def test_a_local_alias():
    def define():
        Vector = Float[Tensor, "n"]

        @tt.checked
        def f(x: Vector, y: "list[Vector]") -> Later:
            return x

        Later = Float[Tensor, "2"]
        return f

    f = define()
    f(zeros(2), [zeros(2)])
    with refused("'y[0]'"):
        f(zeros(2), [zeros(3)])
    with refused("the result"):
        f(zeros(3), [])


def test_a_local_hides_a_global_even_if_it_comes_later():
    @tt.checked
    def f(x: Shadowed):
        return x

    Shadowed = F("2")  # noqa: F841
    f(zeros(2))
    with refused("not 2"):
        f(zeros(9))


def test_aliases_made_in_a_loop():
    functions = []
    for size in (2, 3):
        Vector = F(str(size))

        @tt.checked
        def f(x: Vector):
            return len(x)

        functions.append(f)
    assert [f(zeros(size)) for f, size in zip(functions, (2, 3), strict=True)] == [2, 3]


def test_local_classes_and_their_fields():
    Vector = F("n")

    class Pair(NamedTuple):
        x: Vector

    class Fields(TypedDict):
        x: Vector

    @tt.checked
    @dataclasses.dataclass
    class Holder:
        Matrix = F("n n")
        x: Vector

        def float(self) -> float:
            return 1.0

        def join(self, pair: Pair, fields: Fields, matrix: Matrix) -> Holder:
            return self

    holder = Holder(zeros(2))
    right = {"pair": Pair(zeros(2)), "fields": {"x": zeros(2)}, "matrix": zeros(2, 2)}
    assert holder.join(**right).float() == 1.0
    for name, wrong in (
        ("pair", Pair(zeros(3))),
        ("fields", {"x": zeros(3)}),
        ("matrix", zeros(2)),
    ):
        with refused(f"argument '{name}"):
            holder.join(**right | {name: wrong})
    with refused("argument 'x'"):
        Holder(zeros(2, 2))


def test_a_class_that_is_defined_again_means_the_new_one():
    for _ in range(2):

        class Model:
            @tt.checked
            def same(self) -> Model:
                return self

        assert isinstance(Model().same(), Model)


def test_what_cannot_be_resolved_is_an_error_at_every_call():
    def outer():
        Gone = F("n")

        def define():
            @tt.checked
            def f(x: Gone): ...

            return f

        return define

    f = outer()()
    for _ in range(2):
        with refused("f(): the annotation of 'x'", "'Gone'", error=tt.AnnotationError) as caught:
            f(zeros(1))
        assert caught.value.__context__ is None


@pytest.mark.skipif(sys.version_info < (3, 12), reason="the syntax is from Python 3.12")
def test_type_statements_and_type_parameters():
    source = """if True:
        type Vector = Float[Tensor, "n"]
        type Tree[T] = T | list[Tree[T]]
        type Column[N] = tt.Dim[Any, N]

        def define():
            type Local = Float[Vector, "2"]

            @tt.checked
            def f[D, N](x: Tree[Vector], y: Tensor[Any, Any, Any, D, tt.Shape[Column[N]]]) -> Local:
                return zeros(2, len(y))

            return f
    """
    names = globals() | {"Any": Any}
    exec(source, names)
    f = names["define"]()
    f([[zeros(3)], zeros(3)], zeros(3))
    with refused("'x[1][0]'"):
        f([zeros(3), [zeros(4)]], zeros(3))
    with refused("'y'", 'expected "N"'):
        f([], zeros(3, 3))
    with refused("the result"):
        f(zeros(3), zeros(4))


def test_a_bad_shape_is_reported_at_decoration():
    with refused("not commas", error=ValueError):

        @tt.checked
        def f(x: Float[Tensor, "b, n"]): ...


def test_the_defining_frame_is_let_go():
    def define():
        big = zeros(1)

        @tt.checked
        def f(x: Float[Tensor, "n"]): ...

        return f, weakref.ref(big)

    _function, big = define()
    gc.collect()
    assert big() is None
