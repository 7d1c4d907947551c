"""Every public function and method has an example, and every example runs."""

import doctest
import inspect

import numpy as np
import pytest

import typedtensor as tt
from declarations import ENTRIES

NAMESPACES = sorted(
    {"", "autograd", "nn", "optim", "distributions", "nn.utils", "utils.data", "Tensor"}
    | {entry.module for entry in ENTRIES}
)


def public_objects():
    for path in NAMESPACES:
        owner = tt
        for part in filter(None, path.split(".")):
            owner = getattr(owner, part)
        for name in dir(owner):
            found = getattr(owner, name)
            ours = (getattr(found, "__module__", None) or "typedtensor").startswith("typedtensor")
            if ours and not name.startswith("_") and not inspect.ismodule(found):
                yield f"{path}.{name}".lstrip("."), found


PUBLIC = dict(public_objects())
# Forms and aliases share their operation's example.
EXAMPLES = {
    doc[doc.index(">>>") :]: name
    for name, found in reversed(PUBLIC.items())
    if ">>>" in (doc := inspect.getdoc(found) or "")
}


@pytest.mark.parametrize("example", EXAMPLES, ids=EXAMPLES.get)
def test_example_runs(example, tmp_path, monkeypatch):
    if ".cuda(" in example or "pin_memory" in example:
        pytest.importorskip("typedtensor.cuda").is_available() or pytest.skip("needs a GPU")
    monkeypatch.chdir(tmp_path)
    test = doctest.DocTestParser().get_doctest(example, {"tt": tt, "np": np}, "example", None, 0)
    assert doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(test).failed == 0


def test_every_function_and_method_has_an_example():
    missing = [
        name
        for name, found in PUBLIC.items()
        if (inspect.isroutine(found) or inspect.isdatadescriptor(found))
        and ">>>" not in (inspect.getdoc(found) or "")
    ]
    assert missing == ["load_ipython_extension"]  # IPython calls that one
