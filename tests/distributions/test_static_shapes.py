"""The checker's shapes and dtypes for each distribution are those of running it."""

import inspect
import re

import pytest
import torch
from distributions.test_distributions import CASES, made
from static_checks import check

import typedtensor as tt

UNCHECKED = ("LogisticNormal", "Reshaped")
USES = "d.sample((4,))", "d.log_prob(d.sample((4,)))", "d.sample().new_zeros(d.batch_shape)"


@pytest.mark.parametrize("library", [tt, torch], ids=["typedtensor", "torch"])
def test_inferred_types_are_the_real_ones(library, tmp_path):
    table = re.search(r"^CASES = \{.*?^\}", inspect.getsource(inspect.getmodule(made)), re.M | re.S)
    lines = [f"import {library.__name__} as T", table[0]]
    lines += ["a, b, p = T.ones(2, 3), T.ones(3), T.ones(2, 3)"]
    expected = []
    for name in (name for name in CASES if name not in UNCHECKED):
        lines += [f"d = CASES[{name!r}][0](T.distributions, a, b, p)"]
        lines += [f"reveal_type({use})" for use in USES]
        for use in USES:
            found = eval(use, {"d": made(tt, name, dtype="float32")[0]})
            expected.append((name, found.dtype.__name__, " ".join(map(str, found.shape))))
    messages = check(tmp_path, {"program": "\n".join(lines)})["program"]
    assert [message for message in messages if message.severity == "error"] == []
    seen = [re.search(r'is (\w+)\[.*"(.*)"', message.text) for message in messages]
    pairs = zip(expected, seen, strict=True)
    wrong = [real for real, m in pairs if not m or (m[1].lower(), m[2]) != real[1:]]
    assert not wrong, str(wrong)
