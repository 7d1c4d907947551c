"""Polynomial sizes against Python's own integer arithmetic."""

import random

import pytest

from typedtensor._hints import symbolic
from typedtensor._hints.symbolic import Origin, calculate

VARIABLES = {name: symbolic.variable(name, Origin.DECLARED) for name in "abc"}


def random_size(rng, depth):
    """A size, and its source in Python."""
    if depth == 0:
        leaf = rng.choice([*VARIABLES, *VARIABLES, 1, 2, 3, 4, 6])
        return VARIABLES.get(leaf, leaf), str(leaf)
    (left, left_text), (right, right_text) = (random_size(rng, rng.randrange(depth)) for _ in "lr")
    sign = rng.choice(["+", "-", "*", "//", "//", "%"])
    return calculate(sign, left, right), f"({left_text}){sign}({right_text})"


def test_normal_form_and_its_text_keep_the_value():
    rng, compared = random.Random(0), 0
    for _ in range(3000):
        size, source = random_size(rng, 4)
        numbers = {name: rng.randint(1, 40) for name in VARIABLES}
        try:
            expected = eval(source, dict(numbers))
        except ZeroDivisionError:
            continue
        atoms = {symbolic.sole_atom(VARIABLES[name]): n for name, n in numbers.items()}
        assert symbolic.substitute(size, atoms) == expected, source
        assert eval(str(size), numbers) == expected, (source, size)
        compared += 1
    assert compared > 2000


def size(text):
    class Term:
        def __init__(self, value):
            self.value = value

    for name, sign in {"add": "+", "sub": "-", "mul": "*", "floordiv": "//"}.items():
        setattr(
            Term,
            f"__{name}__",
            lambda x, y, s=sign: Term(calculate(s, x.value, getattr(y, "value", y))),
        )
    return eval(text, {name: Term(value) for name, value in VARIABLES.items()}).value


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("(a+b)*(a-b)", "a*a-b*b"),
        ("(a*b*6)//(b*2)", "a*3"),
        ("(a*a-b*b)//(a+b)", "a-b"),
        ("(a-1)//2+1", "(a+1)//2"),
        ("a//2//2", "a//4"),
        ("(a*b)//(b*c)", "a//c"),
    ],
)
def test_equal_sizes_have_one_form(one, other):
    assert size(one) == size(other) and hash(size(one)) == hash(size(other))


def test_sizes_past_the_limits_are_unknown():
    assert calculate("**", size("a+b+c+1"), 30) is None
    assert calculate("*", 2**40, 2**40) is None
    assert calculate("//", VARIABLES["a"], 0) is None
