"""`x.checked`, `isinstance` and `scope`."""

import pytest
from checks.vocabulary import F, named, refused

import typedtensor as tt
from typedtensor import zeros


def test_checked_and_unchecked_return_the_tensor():
    x = named(batch=8, feature=64)
    options = {"dtype": tt.float32, "device": "cpu", "layout": tt.Dense, "requires_grad": False}
    assert x.checked("batch=b 64", **options) is x
    assert x.checked(dtype=tt.Float, device=x.device).checked(device=tt.CPU).unchecked() is x


@pytest.mark.parametrize(
    ("demand", "error"),
    [
        ({"shape": "seq=_ 64"}, tt.ShapeError),
        ({"shape": ""}, tt.ShapeError),
        ({"dtype": tt.float64}, tt.DTypeError),
        ({"dtype": tt.Int}, tt.DTypeError),
        ({"device": "meta"}, tt.DeviceError),
        ({"device": "cuda"}, tt.DeviceError),
        ({"layout": tt.Sparse}, tt.LayoutError),
        ({"requires_grad": True}, tt.GradientError),
    ],
)
def test_checked_raises_next_to_the_callers_line(demand, error):
    with refused("the tensor has", error=error) as caught:
        named(batch=8, feature=64).checked(**demand)
    assert caught.tb.tb_next.tb_next is None
    assert caught.value.__context__ is None


@pytest.mark.parametrize(
    "demand", [{"shape": (2,)}, {"dtype": "float32"}, {"layout": tt.CPU}, {"requires_grad": 1}]
)
def test_checked_refuses_bad_arguments(demand):
    with refused("checked(): ", "must be", error=TypeError):
        zeros(2).checked(**demand)


def test_the_body_shares_the_calls_variables():
    @tt.checked
    def f(x: F("n"), y, size=2) -> F("m"):
        assert not isinstance(zeros(9), F("n"))
        y.checked("n+1 m {size}")
        return x

    f(zeros(2), zeros(3, 2, 2))
    with refused("f(): the tensor", "n = 2, from axis 0 of 'x'"):
        f(zeros(2), zeros(4, 2, 2))
    with refused("the result", "m = 5, from axis 1 of the tensor"):
        f(zeros(2), zeros(3, 5, 2))


def test_a_statement_in_a_loop_binds_anew():
    @tt.checked
    def train(weight: F("d"), batches):
        for x, y in batches:
            x.checked("b d")
            y.checked("b")

    train(zeros(3), [(zeros(8, 3), zeros(8)), (zeros(5, 3), zeros(5))])
    for last in ((zeros(5, 3), zeros(8)), (zeros(5, 4), zeros(5))):
        with refused():
            train(zeros(3), [(zeros(8, 3), zeros(8)), last])


def test_outside_a_scope_nothing_is_remembered():
    assert all(isinstance(zeros(size), F("n")) for size in (2, 3))
    assert not isinstance(zeros(2, 3), F("n n"))


def test_blocks_nest_and_calls_do_not_see_them():
    @tt.checked
    def fresh():
        return isinstance(zeros(7), F("n"))

    with tt.scope():
        assert not isinstance(zeros(5, 1), F("n 2"))
        assert isinstance(zeros(2), F("n"))
        with tt.jaxtyped("context"):
            assert isinstance(zeros(3), F("n"))
        assert fresh()
        assert not isinstance(zeros(3), F("n"))
    assert isinstance(zeros(3), F("n"))


def test_an_exception_leaves_no_scope_behind():
    @tt.checked
    def fail(x: F("n")):
        raise KeyError

    with pytest.raises(KeyError):
        fail(zeros(2))
    assert isinstance(zeros(3), F("n"))


def test_print_bindings(capsys):
    @tt.checked
    def f(x: F("*b n")):
        tt.print_bindings()

    f(zeros(2, 3, 4))
    tt.print_bindings()
    assert capsys.readouterr().out.splitlines() == [
        "*b = (2, 3), from 'x' (2, 3, 4)",
        "n = 4, from axis 2 of 'x' (2, 3, 4)",
        "no variable is bound",
    ]
