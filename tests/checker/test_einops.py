import types

import array_programs
import einops
import einops.array_api
import einops.layers.torch
import numpy as np
import pytest
import torch

from typedtensor.checker.project import Project

IMPORTS = "import einops, einops.array_api, einops.layers.torch, torch, numpy as np"


def transform(program):
    rng, (x, shape) = program.rng, program.array()
    function = rng.choice(["rearrange", "reduce", "repeat"])
    if rng.random() < 0.15:
        x, shape = f"[{x}, {rng.choice([x, x, program.array()[0]])}]", (2, *shape)
    left, axes, lengths = [], [], {}
    for i, size in enumerate(shape):
        factor = rng.choice([n for n in (1, 2, 3, 5) if size % n == 0 or rng.random() < 0.1])
        kind = rng.random()
        if kind < 0.25:
            left.append(f"(a{i} b{i})")
            axes += [f"a{i}", f"b{i}"]
            lengths[rng.choice(axes[-2:])] = factor
        elif kind < 0.35 and function == "reduce":
            left.append(f"(a{i} {factor})")
            axes.append(f"a{i}")
        elif size == 1 and kind < 0.7:
            left.append(rng.choice(["1", "()"]))
        else:
            left.append(f"a{i}")
            axes.append(f"a{i}")
            if kind > 0.95:
                lengths[f"a{i}"] = rng.choice([size, program.size()])
    if rng.random() < 0.35:
        start = rng.randint(0, len(left))
        left[start : rng.randint(start, len(left))] = ["..."]
        axes = [axis for axis in axes if axis in " ".join(left)]
        lengths = {axis: size for axis, size in lengths.items() if axis in axes}
        axes.append("...")
    if function == "reduce":
        axes = [axis for axis in axes if rng.random() < 0.6]
    elif function == "repeat":
        axes += rng.choice([["2"], ["new"], ["new", "3"]])
        lengths |= {"new": program.size()} if "new" in axes else {}
    axes += ["1"] * (rng.random() < 0.2)
    rng.shuffle(axes)
    if rng.random() < 0.15:
        rng.choice([left, axes]).append(rng.choice(["a0", "z", "2", "...", "(", "_", "a-b", "0"]))
    if len(axes) > 1 and rng.random() < 0.5:
        i = rng.randrange(len(axes) - 1)
        axes[i : i + 2] = [f"({axes[i]} {axes[i + 1]})"]
    arguments = [repr(f"{' '.join(left)} -> {' '.join(axes)}")]
    if function == "reduce":
        arguments.append(repr(rng.choice(["sum", "max", "min", "mean", "prod", "any"])))
    arguments = ", ".join(arguments + [f"{axis}={size}" for axis, size in lengths.items()])
    if program.library is NUMPY:
        return f"result = einops{rng.choice(['', '.array_api'])}.{function}({x}, {arguments})"
    if function != "repeat" and x[0] != "[" and rng.random() < 0.3:
        return f"result = einops.layers.torch.{function.capitalize()}({arguments})({x})"
    return f"result = einops.{function}({x}, {arguments})"


def einsum(program):
    rng, operands = program.rng, [program.array() for _ in range(program.rng.randint(1, 2))]
    terms = [[f"n{size}" if rng.random() < 0.9 else "k" for size in s] for _, s in operands]
    for term in terms:
        if rng.random() < 0.2:
            term[: rng.randint(0, 2)] = ["..."]
    words = dict.fromkeys(word for term in terms for word in term)
    output = [word for word in words if word == "..." or rng.random() < 0.6]
    rng.shuffle(output)
    pattern = f"{', '.join(map(' '.join, terms))} -> {' '.join(output)}"
    return f"result = einops.einsum({', '.join(name for name, _ in operands)}, {pattern!r})"


def packing(program):
    rng, (x, _), (y, _) = program.rng, program.array(), program.array()
    pattern = rng.choice(["*", "a *", "* z", "* z", "a * z", "* y z"])
    packed = f"einops.pack([{x}, {rng.choice([x, y])}], {pattern!r})"
    return "result = " + rng.choice(
        [
            packed,
            f"einops.unpack(*{packed}, {pattern!r})",
            f"einops.unpack({x}, [[], [-1]], {pattern!r})",
            f"einops.unpack({x}, [[{program.size()}], [2, -1]], {pattern!r})",
            f"einops.unpack({x}, [[1], [{program.size()}]], {pattern!r})",
            f"einops.parse_shape({x}, {rng.choice(['... z', '_ z', 'a z _', 'z ... 1'])!r})['z']",
        ]
    )


def mix(program):
    rng, (x, shape) = program.rng, program.array()
    size = rng.choice([*shape[-1:], *shape[-1:], program.size()])
    arguments = rng.choice(
        [
            f"'... c -> ... d', 'c d', 'd', c={size}, d=5",
            f"'b t c -> b (d t)', weight_shape='c d', c={size}, d=5",
            "'b (h c) -> h b d', 'h c d', h=2, c=3, d=4",
        ]
    )
    return f"result = einops.layers.torch.EinMix({arguments})({x}.float())"


def library(makers, **fields):
    return types.SimpleNamespace(
        imports=IMPORTS,
        names={"einops": einops, "torch": torch, "np": np},
        statement=lambda program: program.rng.choice(makers)(program),
        **fields,
    )


COMMON = [transform] * 5 + [einsum, packing, packing]
TORCH = library(
    [*COMMON, mix],
    array_class="torch.Tensor",
    maker="torch.ones({shape}, dtype=torch.{dtype})",
    dtypes=["float32"] * 6 + ["float64", "int32"],
    is_array=torch.is_tensor,
)
NUMPY = library(
    COMMON,
    array_class="np.ndarray",
    maker="np.ones({shape}, np.{dtype})",
    dtypes=["float32"] * 4 + ["float64", "int32", "uint8"],
    is_array=lambda value: isinstance(value, (np.ndarray, np.generic)),
)


@pytest.mark.parametrize("seed", array_programs.SEEDS)
@pytest.mark.parametrize("name", ["torch", "numpy"])
def test_random_programs_agree_with_einops(name, seed, tmp_path):
    wrong, counts = array_programs.run({"torch": TORCH, "numpy": NUMPY}[name], seed, 150, tmp_path)
    assert not wrong, "\n".join(wrong)
    assert counts["inferred"] > 0.8 * counts["results"]
    assert counts["caught"] > 0.75 * counts["failures"]


HEADER = """\
import einops, jax, torch, numpy as np, typedtensor as tt
from einops import array_api, einsum, pack, parse_shape, rearrange, reduce, repeat, unpack
from einops.layers.torch import EinMix, Rearrange, Reduce
from jaxtyping import Float
from torch import nn
"""
# The input's shape, the result's, the expression, and the mistake with its correction.
TWINS = [
    ("b t d", "b d", "array_api.reduce(x, 'b t d -> b @', 'mean')", "t", "d"),
    ("b t d", "b d", "reduce(x, 'b t d -> b d', '@')", "maen", "mean"),
    ("b t 12", "b 4 t 3", "rearrange(x, 'b t (h e) -> b h t e', h=@)", "5", "4"),
    ("b t d", "b t d", "rearrange(rearrange(x, 'b t (h e) -> b h t e', h=4), '@ -> b t (h e)')",
     "b t h e", "b h t e"),
    ("*batch t d", "*batch d t", "rearrange(x, '... t d -> @')", "d t", "... d t"),
    ("b t d", "b t*d", "rearrange(x, '@ -> b (t d)')", "b c t d", "b t d"),
    ("b d", "b 2*d", "rearrange([x, @], 'n b d -> b (n d)')", "rearrange(x, 'b d -> d b')", "x"),
    ("b d", "b 3 d", "repeat(x, 'b d -> b n d'@)", "", ", n=3"),
    ("b c 2*h", "b c h", "reduce(x, 'b c (h @) -> b c h', 'max')", "4", "2"),
    ("t d", "t t", "einsum(x, x, 'query width, @ -> query key')", "width key", "key width"),
    ("b t d", "b 2*t d", "pack([x, x], '@')[0]", "b t *", "b * d"),
    ("b h w d", "b h w d", "unpack(*pack([x], 'b * d'), '@')[0]", "b *", "b * d"),
    ("b d", "b d", "repeat(reduce(x, 'b d -> b', 'max'), 'b -> b d', **parse_shape(x, '@'))",
     "d _", "_ d"),
]  # fmt: skip


def errors_in(tmp_path, source):
    path = tmp_path / "program.py"
    path.write_text(HEADER + source)
    return [d.message for d in Project(raises=True).check(str(path)).diagnostics]


@pytest.mark.parametrize("array", ["tt.Tensor", "torch.Tensor", "np.ndarray", "jax.Array"])
@pytest.mark.parametrize(("given", "wanted", "expression", "mistake", "correction"), TWINS)
def test_twins(array, given, wanted, expression, mistake, correction, tmp_path):
    source = f"def f(x: Float[{array}, {given!r}]) -> Float[{array}, {wanted!r}]:\n"
    source += f"    return {expression}\n"
    assert len(errors_in(tmp_path, source.replace("@", mistake))) == 1
    assert errors_in(tmp_path, source.replace("@", correction)) == []


def test_layers_pass_sizes_on(tmp_path):
    source = """
net = nn.Sequential(
    Rearrange("b c (h p) (w q) -> b (h w) (p q c)", p=4, q=4),
    EinMix("b t c -> b t d", weight_shape="c d", bias_shape="d", c=48, d=20),
    Reduce("b t d -> b d", "mean"),
    nn.Linear(@, 10),
)
net(torch.randn(2, 3, 8, 8))
"""
    assert len(errors_in(tmp_path, source.replace("@", "48"))) == 1
    assert errors_in(tmp_path, source.replace("@", "20")) == []


def test_a_pattern_gives_a_rank_to_an_unknown_input(tmp_path):
    source = "def f(x):\n    b, @ = rearrange(x, 'b t (h e) -> b h t e', h=8).shape\n"
    assert len(errors_in(tmp_path, source.replace("@", "t, d"))) == 1
    assert errors_in(tmp_path, source.replace("@", "h, t, e")) == []
