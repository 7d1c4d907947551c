import pickle
import random

import pytest

from typedtensor._hints.grammar import (
    MAX_LENGTH,
    Argument,
    Axis,
    Item,
    Number,
    Operation,
    ShapeSyntaxError,
    Variable,
    parse,
)

n = Variable("n")


@pytest.mark.parametrize(
    ("source", "axis"),
    [
        ("3", Axis(Number(3))),
        ("1_000", Axis(Number(1000))),
        ("n", Axis(n)),
        ("_", Axis(None)),
        ("_batch", Axis(None)),
        ("...", Axis(None, variadic=True)),
        ("*_", Axis(None, variadic=True)),
        ("*n", Axis(n, variadic=True)),
        ("#n", Axis(n, may_be_1=True)),
        ("*#n", Axis(n, variadic=True, may_be_1=True)),
        ("#*n", Axis(n, variadic=True, may_be_1=True)),
        ("?n", Axis(n, per_leaf=True)),
        ("seq=n", Axis(n, "seq")),
        ("seq=_", Axis(None, "seq")),
        ("#seq=3", Axis(Number(3), "seq", may_be_1=True)),
        ("seq=#3", Axis(Number(3), "seq", may_be_1=True)),
        ("1+2*n", Axis(Operation("+", Number(1), Operation("*", Number(2), n)))),
        ("(n + 1)//2", Axis(Operation("//", Operation("+", n, Number(1)), Number(2)))),
        ("n-1-2", Axis(Operation("-", Operation("-", n, Number(1)), Number(2)))),
        ("2*n**2", Axis(Operation("*", Number(2), Operation("**", n, Number(2))))),
        ("min(n,3)", Axis(Operation("min", n, Number(3)))),
        ("{n}", Axis(Argument("n"))),
        ("{self.size}", Axis(Argument("self", ("size",)))),
        ("{x.shape[-1]}", Axis(Argument("x", ("shape", Item(-1))))),
        ("{len(d['k'])}", Axis(Argument("d", (Item("k"),), length=True))),
        ("{n+1}*n", Axis(Operation("*", Operation("+", Argument("n"), Number(1)), n))),
    ],
)
def test_axis(source, axis):
    assert parse(source) == (axis,)


@pytest.mark.parametrize(
    ("typed", "clean"),
    [
        ("  b   n ", "b n"),
        ("b\n    n", "b n"),
        ("b\r\n\tn", "b n"),
        ("b\N{NO-BREAK SPACE}n", "b n"),
        ("\N{HORIZONTAL ELLIPSIS} n", "... n"),
        ("dure\N{COMBINING ACUTE ACCENT}e=t", "dur\N{LATIN SMALL LETTER E WITH ACUTE}e=t"),
        (" ", ""),
    ],
)
def test_a_string_as_typed_means_the_clean_one(typed, clean):
    assert parse(typed) == parse(clean)


@pytest.mark.parametrize(
    ("source", "position", "problem"),
    [
        ("b, n", 1, "not commas"),
        ("b ,n", 2, "not commas"),
        ("b\n n,", 4, "not commas"),
        ("b\N{FULLWIDTH COMMA}n", 1, "U+FF0C"),
        ("b\N{ZERO WIDTH SPACE}n", 1, "U+200B"),
        ("n + 1", 2, "no spaces"),
        ("a * b", 3, "no spaces"),
        ("seq = n", 4, "no spaces"),
        ("n#", 1, "goes before"),
        ("2n", 1, "expected a space"),
        ("-1 n", 0, "never negative"),
        ("*a *b", 3, "only one"),
        ("*3", 1, "only a variable"),
        ("##n", 1, "repeated"),
        ("#_", 0, "takes no '#'"),
        ("(n", 2, "expected ')'"),
        ("{n", 2, "expected '}'"),
        ("n.real", 1, "expected a space"),
        ("{print(1)}", 1, "may call only"),
        ("9" * 30, 0, "too large"),
        ("(" * 400, 64, "limited to 64 terms"),
        ("n " * MAX_LENGTH, MAX_LENGTH, "limited to 1000 characters"),
    ],
)
def test_an_error_points_at_the_character(source, position, problem):
    with pytest.raises(ShapeSyntaxError) as caught:
        parse(source)
    assert problem in caught.value.problem
    assert caught.value.position == position


def test_the_caret_stands_under_the_character():
    with pytest.raises(ShapeSyntaxError) as caught:
        parse("b\ne\N{COMBINING ACUTE ACCENT}, d")
    assert str(pickle.loads(pickle.dumps(caught.value))).splitlines()[1:] == [
        '  "b e\N{COMBINING ACUTE ACCENT}, d"',
        "      ^",
    ]


def test_any_string_parses_or_is_refused_clearly():
    generator = random.Random(0)
    pieces = [*"n3_ *#?=+-/%(){}[].,'é²٣", "...", "min", "len"]
    parsed = 0
    for _ in range(5000):
        source = "".join(generator.choices(pieces, k=generator.randrange(8)))
        try:
            axes = parse(source)
        except ShapeSyntaxError as error:
            assert 0 <= error.position <= len(source)
        else:
            parsed += 1
            assert parse(" ".join(axis.text for axis in axes)) == axes
    assert parsed > 500
