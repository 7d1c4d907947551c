"""Dim names: giving them, and how they meet. NumPy is the oracle for the values."""

import pickle

import numpy as np
import pytest

import typedtensor as tt


def named(**sizes):
    count = int(np.prod(list(sizes.values())))
    return tt.tensor(np.arange(count, dtype="f").reshape(*sizes.values()), names=tuple(sizes))


def test_rename():
    x = named(a=2, b=3, c=4)
    assert x.rename("x", None, "z").names == ("x", None, "z")
    assert x.rename("x", ...).names == ("x", "b", "c")
    assert x.rename(a="b", b="a").names == ("b", "a", "c")
    assert not x.rename(None).has_names()
    assert x.names == ("a", "b", "c")
    assert x.rename_(c=None) is x
    assert x.names == ("a", "b", None)


def test_refine_names_keeps_those_there_are():
    x = tt.zeros(2, 3, 4, names=("a", None, None))
    assert x.refine_names(None, "b", None).names == ("a", "b", None)
    assert x.refine_names("...", "c").names == ("a", None, "c")
    with pytest.raises(tt.ShapeError, match="named 'a', not 'z'"):
        x.refine_names("z", ...)


def test_align_to_moves_values_and_gradients():
    x = named(a=2, b=3, c=4).requires_grad_()
    aligned = x.align_to("c", "new", ...)
    assert aligned.names == ("c", "new", "a", "b")
    np.testing.assert_array_equal(aligned.numpy(), x.numpy().transpose(2, 0, 1)[:, None])
    weights = np.random.default_rng(0).random((4, 1, 2, 3), dtype="f")
    aligned.backward(tt.tensor(weights))
    np.testing.assert_array_equal(x.grad.numpy(), weights[:, 0].transpose(1, 2, 0))
    with pytest.raises(tt.ShapeError, match=r"axis 1 .* is missing"):
        x.align_to("a", "c")


def test_flatten_and_unflatten_by_name():
    x = named(a=2, b=3, c=4)
    merged = x.flatten(("b", "c"), "bc")
    assert (merged.names, merged.shape) == (("a", "bc"), (2, 12))
    assert merged.unflatten("bc", (("b", -1), ("c", 4))).tolist() == x.tolist()
    with pytest.raises(tt.ShapeError, match="not adjacent"):
        x.flatten(("a", "c"), "ac")


@pytest.mark.parametrize(
    ("make", "names"),
    [
        (lambda: named(feature=4) + tt.zeros(4, 1), (None, "feature")),
        (lambda: named(a=2, b=1) * tt.zeros(2, 3), ("a", "b")),
        (lambda: named(a=2, b=3).sum("b", keepdim=True), ("a", "b")),
        (lambda: named(z=5, a=2, b=3) @ named(b=3, c=4), ("z", "a", "c")),
        (lambda: named(b=3) @ named(b=3, c=4), ("c",)),
        (lambda: named(a=2, b=3).reshape(2, 3), (None, None)),
        (lambda: named(a=2, b=3).reshape(6, names=("ab",)), ("ab",)),
        (lambda: named(a=2, b=3).T.contiguous().double().unsqueeze("a"), ("b", None, "a")),
        (lambda: named(a=1, b=3).expand(2, 4, 3), (None, "a", "b")),
        (lambda: tt.zeros_like(named(a=2)), ("a",)),
        (lambda: named(n=3).unsqueeze(1) - named(n=3).unsqueeze(0), ("n", "n")),
        (lambda: pickle.loads(pickle.dumps(named(a=2, b=3))), ("a", "b")),
    ],
)
def test_result_names(make, names):
    assert make().names == names


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: named(a=2) + named(b=2), "names 'a' and 'b' differ"),
        (lambda: named(a=1) + named(b=2), "names 'a' and 'b' differ"),
        (lambda: named(a=2, b=2) @ named(c=2, d=2), "names 'b' and 'c' differ"),
        (lambda: named(batch=3).unsqueeze(1) - named(batch=3), "two copies of batch:3"),
        (lambda: tt.zeros(2, 2, names=("n", "n")).sum("n"), "more than one dim named 'n'"),
        (lambda: named(a=2).sum("b"), "no dim named 'b'"),
        (lambda: tt.zeros(2, 3, names=("a", "b", "c")), "has 2 dims"),
        (lambda: tt.zeros(2, 3, names=(None,)), "has 2 dims"),
        (lambda: named(a=2).add_(named(b=2)), "names 'a' and 'b' differ"),
        (lambda: tt.neg(named(a=2), out=named(b=2)), r"'out' has shape \(b:2,\)"),
    ],
)
def test_name_mistakes(make, message):
    with pytest.raises(tt.ShapeError, match=message):
        make()


def test_gradients_have_their_tensors_names():
    x, w = named(batch=2, d=3).requires_grad_(), named(d=3, out=2).requires_grad_()
    (x @ w).rename("p", "q").sum().backward()
    assert (x.grad.names, w.grad.names) == (x.names, w.names)
    assert tt.autograd.grad(x.rename(None).sum(), x)[0].names == x.names


def test_a_name_is_an_identifier_however_its_accents_were_typed():
    assert tt.zeros(2, names=("caf\u00e9",)).size("cafe\u0301") == 2
    with pytest.raises(ValueError, match="cannot name a dim"):
        tt.zeros(2, names=("two words",))
