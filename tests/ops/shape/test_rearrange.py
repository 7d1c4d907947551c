"""`rearrange`, against einops on NumPy."""

import random

import einops
import numpy as np
import pytest

import typedtensor as tt


def random_groups(rng, axes):
    groups = []
    for axis in axes:
        if groups and rng.random() < 0.4:
            groups[-1].append(axis)
        else:
            groups += [[]] * (rng.random() < 0.1) + [[axis]]
    return groups


def spelled(rng, groups):
    return " ".join(
        group[0]
        if len(group) == 1
        else f"({' '.join(group)})"
        if group
        else rng.choice(["1", "()"])
        for group in groups
    )


def test_random_patterns():
    rng = random.Random(0)
    for _ in range(400):
        sizes = {axis: rng.randint(1, 3) for axis in "abcde"[: rng.randint(1, 5)]}
        left = random_groups(rng, sizes)
        shape = [int(np.prod([sizes[axis] for axis in group])) for group in left]
        lengths = {axis: sizes[axis] for group in left for axis in group[rng.randint(0, 1) :]}
        axes = list(sizes)
        if rng.random() < 0.4:
            place = rng.randint(0, len(left))
            left.insert(place, ["..."])
            shape[place:place] = [2, 3][: rng.randint(0, 2)]
            axes.append("...")
        right = random_groups(rng, rng.sample(axes, len(axes)))
        pattern = f"{spelled(rng, left)} -> {spelled(rng, right)}"
        array = np.arange(np.prod(shape)).reshape(shape)
        ours = tt.rearrange(tt.from_numpy(array), pattern, **lengths)
        expected = einops.rearrange(array, pattern, **lengths)
        np.testing.assert_array_equal(ours.numpy(), expected, pattern, strict=True)


def test_gradient_undoes_the_pattern():
    x, weights = tt.zeros(2, 6, requires_grad=True), np.arange(12, dtype="float32").reshape(3, 4)
    (x.rearrange("b (h e) -> h (e b)", h=3) * tt.tensor(weights)).sum().backward()
    assert x.grad.tolist() == einops.rearrange(weights, "h (e b) -> b (h e)", b=2).tolist()


def test_whole_dims_keep_their_names_and_memory():
    x = tt.zeros(2, 3, 4, names=("batch", "seq", "feature"))
    y = tt.rearrange(x, "... t (h e) -> h t ... e", h=2)
    assert (y.names, y.data_ptr()) == ((None, "seq", "batch", None), x.data_ptr())


def test_a_list_is_stacked_and_an_axis_may_be_called_out():
    assert tt.rearrange([tt.zeros(6)] * 2, "n (out g) -> out n g", out=3).shape == (3, 2, 2)


@pytest.mark.parametrize(
    "pattern", ["a\u00a0\u2026 \u2192 \u2026 a", " a ...->...\ta\n", "é ... -> ... é"]
)
def test_patterns_as_they_are_pasted(pattern):
    assert tt.rearrange(tt.zeros(2, 3), pattern).shape == (3, 2)


@pytest.mark.parametrize(
    ("pattern", "lengths", "error", "words"),
    [
        ("a b", {}, ValueError, "no '->'"),
        ("a b -> a", {}, ValueError, "'b' on the left only"),
        ("a b -> a b c", {}, ValueError, "'c' on the right only"),
        ("a a -> a", {}, ValueError, "'a' twice"),
        ("a, b -> b, a", {}, ValueError, "stray ','"),
        ("a (b -> a b", {}, ValueError, "brackets"),
        ("a ((b)) -> a b", {}, ValueError, "brackets"),
        ("a (2 b) -> a b 2", {}, ValueError, "has '2' for an axis"),
        ("a (...) -> a ...", {}, ValueError, "cannot split"),
        ("a (b c) -> a b c", {}, ValueError, "needs the size of 'c' or 'b'"),
        ("a b -> b a", {"c": 1}, ValueError, "no axis 'c'"),
        ("a" * 5000, {}, ValueError, "at most 4096"),
        ("a b c -> a b c", {}, tt.ShapeError, "takes 3 dims"),
        ("a (b c) -> a b c", {"b": 4}, tt.ShapeError, "no multiple of 4"),
        ("a (b c) -> a b c", {"b": 0}, tt.ShapeError, "by 0"),
        ("a (b c) -> a b c", {"b": -1}, tt.ShapeError, "negative"),
        ("a b -> a b", {"a": 3}, tt.ShapeError, "which is not 3"),
        ("1 b -> b", {}, tt.ShapeError, "which is not 1"),
        ("a b -> a b", {"a": 2.0}, TypeError, "axes_lengths"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_mistakes(pattern, lengths, error, words):
    with pytest.raises(error, match=words):
        tt.rearrange(tt.zeros(2, 6), pattern, **lengths)


def test_any_text_gives_a_result_or_a_clear_error():
    rng, x = random.Random(1), tt.zeros(2, 1)
    pieces = ["a", "b", " ", " ", "(", ")", "...", ".", "->", "-", "1", "_", "é", "\0", "\u2026"]
    accepted = 0
    for _ in range(20_000):
        left, right = ("".join(rng.choices(pieces, k=rng.randint(0, 4))) for _ in range(2))
        try:
            assert tt.rearrange(x, f"{left}->{right}").numel() == 2
            accepted += 1
        except (ValueError, tt.ShapeError):
            pass
    assert accepted > 0


def test_the_pattern_may_be_a_keyword():
    x = tt.zeros(6)
    assert tt.rearrange(tensor=x, pattern="(a b) -> b a", a=2).shape == (3, 2)
    assert x.rearrange("(pattern b) -> b pattern", pattern=2).shape == (3, 2)


@pytest.mark.parametrize("name", ["flip", "tile"])
def test_giving_no_dims_is_a_mistake(name):
    x = tt.arange(3)
    for call in (getattr(x, name), lambda: getattr(tt, name)(x)):
        with pytest.raises(TypeError, match="dims"):
            call()
    assert getattr(x, name)(()).tolist() == [0, 1, 2]


def test_swapaxes_has_its_own_keywords():
    assert tt.swapaxes(tt.zeros(2, 3, 4), axis0=0, axis1=-1).shape == (4, 3, 2)
    assert tt.zeros(2, 3).swapaxes_(axis0=0, axis1=1).shape == (3, 2)


@pytest.mark.parametrize("join", ["stack", "cat"])
@pytest.mark.parametrize("odd_one", [lambda x: x, lambda x: x.T, lambda x: x[::-1]])
def test_many_small_tensors_are_joined_in_order(join, odd_one):
    arrays = list(np.arange(80, dtype="int16").reshape(20, 2, 2))
    arrays[11] = odd_one(arrays[11])
    if join == "cat":
        arrays[3:5] = arrays[3][:0], arrays[4][:1]
    expected = np.stack(arrays) if join == "stack" else np.concatenate(arrays)
    assert getattr(tt, join)([tt.from_numpy(a) for a in arrays]).tolist() == expected.tolist()
