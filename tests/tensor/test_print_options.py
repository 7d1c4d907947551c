"""`set_printoptions`."""

import pytest

import typedtensor as tt


@pytest.fixture(autouse=True)
def restored():
    yield
    tt.set_printoptions(profile="default")


@pytest.mark.parametrize(
    ("options", "values", "text"),
    [
        ({"precision": 1}, [0.26, 1.5], "[0.3, 1.5]"),
        ({"sci_mode": False}, [1e-7, -1e9], "[          0.0000, -1000000000.0000]"),
        ({"sci_mode": True, "precision": 1}, [1.0, 20.0], "[1.0e+00, 2.0e+01]"),
        ({"sci_mode": True}, [True], "[ True]"),
        ({"threshold": 4, "edgeitems": 1}, range(5), "[0, ..., 4]"),
        ({"profile": "short"}, [1] * 2000, "[1, 1, ..., 1, 1]"),
        ({"profile": "full", "linewidth": 10**5}, [1] * 2000, str([1] * 2000)),
        ({"linewidth": 14}, range(4), "[0, 1,\n        2, 3]"),
    ],
    ids=range(8),
)
def test_each_option_takes_effect(options, values, text):
    tt.set_printoptions(**options)
    assert repr(tt.tensor(list(values))).startswith(f"tensor({text},")


@pytest.mark.parametrize("options", [{"profile": "long"}, {"precision": -1}])
def test_bad_options(options):
    with pytest.raises(ValueError, match=str(*options.values())):
        tt.set_printoptions(**options)
