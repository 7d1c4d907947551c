"""The static matcher against the run-time one, on random hints and tensors of known shapes."""

import random
import re

import pytest
from static_checks import check

import typedtensor as tt

CALLS = 1000
IMPORTS = "import typedtensor as tt\nfrom typedtensor import Float, Int, Shaped, Tensor\n"
AXES = "a a b b c #a #b 2 3 #3 _ a+1 a*b #2*a row=a column=b row=_".split()
VARIADIC = "*s *s *#s *#s *#s *t ...".split()
DTYPES = {"Float": "float32", "Int": "int64", "Shaped": "bool"}


def random_parameter(rng, sizes):
    """A hint, and a tensor that often fits it."""
    words = rng.choices(AXES, k=rng.randrange(3))
    if rng.random() < 0.6:
        words.insert(rng.randint(0, len(words)), rng.choice(VARIADIC))
    shape = []
    for word in words:
        if word in VARIADIC:
            dims = sizes.get(word[-1], [2])
            shape += dims[rng.randrange(len(dims) + 1) :] if rng.random() < 0.3 else dims
        else:
            shape.append(eval(word.rpartition("=")[2].lstrip("#"), {"_": 4, **sizes}))
    shape = [size if rng.random() < 0.85 else rng.choice([1, 1, 2, 3]) for size in shape]
    shape = [rng.randint(1, 2)] * (rng.random() < 0.05) + shape
    names = [rng.choice(["row", "column"]) if rng.random() < 0.2 else None for _ in shape]
    group = rng.choice(list(DTYPES))
    dtype = DTYPES[group] if rng.random() < 0.98 else "int32"
    tensor = f"tt.zeros({shape}, dtype=tt.{dtype}, names={tuple(names)})"
    return f'{group}[Tensor, "{" ".join(words)}"]', tensor


def random_call(seed):
    """Three lines, of which the last is the call."""
    rng = random.Random(seed)
    sizes = {name: rng.randint(1, 3) for name in "abc"}
    sizes |= {name: rng.choices([1, 2, 3], k=rng.randrange(4)) for name in "st"}
    hints, tensors = zip(
        *(random_parameter(rng, sizes) for _ in range(rng.randint(2, 3))), strict=True
    )
    if re.search(r"a\+1|\*[ab]", "".join(hints)):  # something must bind what a formula reads
        hints += ('Float[Tensor, "a b"]',)
        tensors += (f"tt.zeros({sizes['a']}, {sizes['b']})",)
    parameters = ", ".join(f"x{i}: {hint}" for i, hint in enumerate(hints))
    return f"@tt.checked\ndef f{seed}({parameters}): pass\nf{seed}({', '.join(tensors)})\n"


def is_refused_when_run(source):
    try:
        exec(IMPORTS + source, {})
    except tt.TensorTypeError:
        return True
    return False


def test_the_two_matchers_agree(tmp_path):
    sources = [random_call(seed) for seed in range(CALLS)]
    found = check(tmp_path, {"calls": IMPORTS + "".join(sources)})["calls"]
    said = {message.line // 3 - 1: message.text for message in found}
    differences = [
        f"{source}{said.get(number, 'passes the checker')}"
        for number, source in enumerate(sources)
        if is_refused_when_run(source) != (number in said)
    ]
    assert not differences, f"{len(differences)}:\n" + "\n\n".join(
        sorted(differences, key=len)[:12]
    )
    assert CALLS / 4 < len(said) < 3 * CALLS / 4


@pytest.mark.parametrize(
    ("first", "second", "fits"),
    [("b 1", "n", True), ("*rest n", "n", True), ("b n", "b", False), ("b 3", "b 4", False)],
)
def test_symbolic_dims_broadcast_with_each_other(first, second, fits, tmp_path):
    source = (
        'def f(x: Float[Tensor, "*#s"], y: Float[Tensor, "*#s"]): ...\n'
        f'def g(x: Float[Tensor, "{first}"], y: Float[Tensor, "{second}"]): f(x, y)\n'
    )
    codes = [message.code for message in check(tmp_path, {"calls": IMPORTS + source})["calls"]]
    assert codes == ([] if fits else ["tensor-shape"])
