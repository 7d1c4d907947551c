"""`typedtensor mypy` and `typedtensor shapes`, and the words of the messages."""

import pytest
from static_checks import PRELUDE, check_with_mypy, errors, run

MESSAGES = {
    'def f(x: Float32[Tensor, "batch=b 3*d"]) -> None: ...\nf(tt.zeros(2).unchecked().int())': (
        'f(): argument \'x\' is Int32[Tensor, "..."], expected Float32[Tensor, "batch=b 3*d"]: '
        "its dtype is int32"
    ),
    'def f(q: Float[Tensor, "b n"], mask: Bool[Tensor, "b n"]) -> None: ...\n'
    'def g(x: Float[Tensor, "b t"]) -> None: f(x, x[:, 1:] > 0)': (
        'f(): argument \'mask\' is Bool[Tensor, "b t-1"], expected Bool[Tensor, "b n"]: '
        "axis 1 is t-1, but n = t, from axis 1 of argument 'q'"
    ),
    'def f(x: Float[Tensor, "n m"]) -> Float[Tensor, "n m"]: return x.T': (
        'f(): the result is Float[Tensor, "m n"], expected Float[Tensor, "n m"]: axis 0 is m, not n'
    ),
    'def f(x: Float[Tensor, "b d"]) -> None: reveal_type(x.mT)': (
        'Revealed type is Float[Tensor, "d b"]'
    ),
    'def f(x: Float[Tensor, "b d"]) -> None: reveal_type(2 * len(x))': (
        'Revealed type is "int" = 2*b'
    ),
    "reveal_type([1, 2])": 'Revealed type is "list[int]"',
    'x: Float[Tensor, "b, d"]': "separate axes with spaces, not commas, at character 2 of 'b, d'",
}
ALL_WRONG = """\
tt.zeros(3) + tt.zeros(4)
tt.zeros(3) & tt.zeros(3)
tt.zeros(3) + tt.zeros(3, device="meta")
tt.zeros(3).sum().backward()
tt.zeros(3).checked(layout=Sparse)
"""
ROLES = ["shape", "dtype", "device", "gradient", "layout"]
NAMED_SIZE = 'def f(x: Float[Tensor, "b d"]) -> Tensor:\n    return x @ tt.zeros(784, 10)\n'
# Programs that are odd, large or wrong in ways that are mypy's own to report.
AWKWARD = {
    "long_sum": "x = tt.zeros(3)\ny = " + " + ".join(["x"] * 150),
    "growth": "def f(x: Float[Tensor, 'a b']) -> None:\n    n, m = x.shape\n"
    + "    n = (n * n + m) // (m + 1)\n" * 40
    + "    tt.zeros(n)",
    "huge": "tt.zeros(2**40, 10**30, 7**99999)\nlist(range(10**15)) * 10**9",
    "recursive": "class A(nn.Module):\n    def __init__(self, n: int) -> None:\n"
    "        self.a, self.b, self.c = A(n + 1), A(n + 2), A(n + 3)\nA(1)",
    "nested_loops": "x = tt.zeros(1)\n"
    + "".join(f"{' ' * i}for _ in range(8):\n" for i in range(12))
    + " " * 12
    + "x = tt.cat([x, tt.zeros(1)])",
    "nested_comprehensions": "r = [0] * 64\n"
    + "[[[[[tt.zeros(2) for a in r] for b in r] for c in r] for d in r] for e in r]",
    "extreme_literals": "x = tt.zeros(2**62 - 1)[2**63 : -(2**62) : 2**61]\n[1, 2][:: 1 - 2**62]\n"
    "range(2**62 - 1, 1 - 2**62, 1 - 2**62)\n() * 2**61\n(1, 2) * -3\n{'\\ud800': x}['\\ud800']",
    "surrogates": "x = tt.zeros(3)\nx.size('\\ud800'), x.rename('\\udc00'), x.to('\\ud800')",
    "bad_calls": "tt.zeros()\ntt.cat(3)\ntt.zeros(3).sum(1, 2, 3, 4)\nnn.Linear()(1, 2)\nlen()\n"
    "a, b = ()\nrange(1, 2, 0)\ntt.zeros(3).nope()\nundefined(tt.tensor())\n(1, 2)[5]",
    "bad_hints": "a: Float[Tensor]\nb: Float[Tensor, 3]\nc: Float[Nope, 'n']\nd: Float[int, 'n']\n"
    "e: Float[Float[Tensor, '*a'], '*b']\nf: Tensor[int, int, int, int, int, int]\n"
    "def g(x: Float[Tensor, '*n'], y: Float[Tensor, 'n {no.such[0]} n//0 2**n'])"
    " -> Float[Tensor, 'n']:\n"
    "    return x + y\ng(a, tt.zeros(1, 2, 3, 4))",
    "cycle": "Tree: TypeAlias = 'list[Tree] | Float[Tensor, \"n\"]'\n"
    "def f(t: Tree) -> Tree:\n    return [t]\nf([[tt.zeros(2)]])",
}


@pytest.fixture(scope="module")
def verdicts(tmp_path_factory, mypy_cache):
    modules = {f"message_{i}": PRELUDE + text for i, text in enumerate(MESSAGES)}
    modules |= {name: PRELUDE + text for name, text in AWKWARD.items()}
    for code in ("tensor", *(f"tensor-{role}" for role in ROLES)):
        switch = f'# mypy: disable-error-code="{code}"\n'
        modules[f"without_{code.replace('-', '_')}"] = switch + PRELUDE + ALL_WRONG
    modules["lenient"] = PRELUDE + NAMED_SIZE
    modules["rigid"] = '# mypy: enable-error-code="tensor-rigid-sizes"\n' + PRELUDE + NAMED_SIZE
    modules["no_calls"] = (
        "from typedtensor import Float, Tensor\n"
        'def f(x: Float[Tensor, "n m"]) -> Float[Tensor, "m n"]:\n    return x'
    )
    return check_with_mypy(tmp_path_factory.mktemp("commands"), modules, cache=mypy_cache)


@pytest.mark.parametrize(("number", "text"), list(enumerate(MESSAGES.values())))
def test_message(number, text, verdicts):
    assert [message.text for message in verdicts[f"message_{number}"]] == [text]


@pytest.mark.parametrize("role", ROLES)
def test_a_code_can_be_switched_off(role, verdicts):
    left = [error.code for error in errors(verdicts[f"without_tensor_{role}"])]
    assert left == [f"tensor-{other}" for other in ROLES if other != role]
    assert verdicts["without_tensor"] == []


def test_rigid_sizes_are_opt_in(verdicts):
    assert verdicts["lenient"] == []
    assert [error.code for error in errors(verdicts["rigid"])] == ["tensor-shape"]


def test_a_module_with_no_call_is_checked(verdicts):
    assert [error.line for error in errors(verdicts["no_calls"])] == [3]


@pytest.mark.parametrize(
    "name", sorted(AWKWARD.keys() - {"huge", "surrogates", "bad_calls", "bad_hints"})
)
def test_awkward_but_correct(name, verdicts):
    """The run itself fails if the plugin raises, on these or on the wrong ones beside them."""
    assert verdicts[name] == []


def test_shapes(tmp_path, mypy_cache):
    (tmp_path / "pool.py").write_text(
        "from typedtensor import Float, Tensor\n"
        'def pool(x: Float[Tensor, "b seq=n d"]) -> None:\n'
        "    b, t, d = x.shape\n"
        '    y = x.mean("seq")\n'
        "    z = y.reshape(b * d) > 0\n"
        "    y @ y\n"
    )
    for _ in range(2):  # the second time, the file is in the cache
        finished = run(tmp_path, "typedtensor", "shapes", "pool.py", cache=mypy_cache / "with")
        assert finished.stdout.splitlines()[2:] == [
            "    b, t, d = x.shape         # t = n",
            '    y = x.mean("seq")         # y: Float[Tensor, "b d"]',
            '    z = y.reshape(b * d) > 0  # z: Bool[Tensor, "b*d"]',
            "    y @ y",
        ]
        assert finished.returncode == 1 and "pool.py:6: error: matmul()" in finished.stderr


@pytest.mark.parametrize(
    ("content", "problem"),
    [(None, "is not a file"), (b"\xff\xfe\x00", "cannot decode"), (b"def (", "syntax")],
)
def test_shapes_of_a_bad_file(content, problem, tmp_path, mypy_cache):
    if content:
        (tmp_path / "bad.py").write_bytes(content)
    finished = run(tmp_path, "typedtensor", "shapes", "bad.py", cache=mypy_cache / "with")
    assert finished.returncode and problem in finished.stderr and "Traceback" not in finished.stderr
