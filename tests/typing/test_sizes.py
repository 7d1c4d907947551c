"""The normal form of symbolic ints, against Python's own arithmetic."""

import random

import pytest
from static_checks import PRELUDE, check

ALIKE = [
    ("(a+b)*(a-b)", "a*a-b*b"),
    ("(a*b*6)//(b*2)", "a*3"),
    ("(a*a-b*b)//(a+b)", "a-b"),
    ("(a-1)//2+1", "(a+1)//2"),
    ("a//2//2", "a//4"),
    ("(a*b)//(b*c)", "a//c"),
]
PAST_THE_LIMITS = ["(a+b+c+1)**30", "a*2**40*2**40", "a*2**61+a*2**61", "a//0", "a//b//c//a//b//c"]


def random_source(rng, depth):
    if depth == 0:
        return rng.choice("abcabc12346")
    left, right = (random_source(rng, rng.randrange(depth)) for _ in "lr")
    return f"({left}){rng.choice(['+', '-', '*', '//', '//', '%'])}({right})"


RANDOM = [random_source(random.Random(seed), 4) for seed in range(3000)]


@pytest.fixture(scope="module")
def forms(tmp_path_factory):
    """What the checker says that each source is; empty where it does not know."""
    sources = [*RANDOM, *sum(ALIKE, ()), *PAST_THE_LIMITS]
    head = PRELUDE + "def f(a: int, b: int, c: int) -> None:\n"
    text = head + "".join(f"    reveal_type({source})\n" for source in sources)
    messages = check(tmp_path_factory.mktemp("sizes"), {"sizes": text})["sizes"]
    return {sources[m.line - head.count("\n") - 1]: m.text.partition(" = ")[2] for m in messages}


def test_the_form_keeps_the_value(forms):
    rng, compared = random.Random(0), 0
    for source in RANDOM:
        numbers = {name: rng.randint(1, 40) for name in "abc"}
        try:
            expected = eval(source, numbers)
        except ZeroDivisionError:
            continue
        assert eval(forms[source], numbers) == expected, (source, forms[source])
        compared += 1
    assert compared > 2000


@pytest.mark.parametrize(("one", "other"), ALIKE)
def test_equal_sizes_have_one_form(one, other, forms):
    assert forms[one] == forms[other] != ""


@pytest.mark.parametrize("source", PAST_THE_LIMITS)
def test_sizes_past_the_limits_are_unknown(source, forms):
    assert forms[source] == ""
