"""The sweep's calls and its check, and that the published figures are those of the data files."""

import importlib
import sys

import numpy as np
import pytest

from declarations import ROOT


@pytest.fixture
def load(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "benchmarks")
    before = set(sys.modules)
    yield importlib.import_module
    for name in {path.stem for path in ROOT.glob("benchmarks/*.py")} & set(sys.modules) - before:
        del sys.modules[name]


def test_the_pages_show_the_published_data(load):
    report = load("report")
    for page in report.PAGES:
        text = page.read_text(encoding="utf-8")
        assert "<!-- figures: " in text
        assert report.with_figures(text) == text, "run `python benchmarks/report.py`"


@pytest.mark.parametrize("direction", ["forward", "backward"])
def test_the_sweep_times_only_calls_that_agree(load, direction):
    sweep = load("sweep")
    case = sweep.Case("small", layout="transposed", direction=direction)
    calls = {call.text: call for call in sweep.all_calls()}
    roll, other = calls["m.roll(x, 5, 0)"], calls["m.roll(x, 5, 1)"]
    ours = sweep.outcome("typedtensor", roll, case)
    assert sweep.agree(ours, sweep.outcome("torch", roll, case), roll, case)
    assert not sweep.agree(ours, sweep.outcome("torch", other, case), roll, case)
    assert not sweep.agree([(shape, values * np.nan) for shape, values in ours], ours, roll, case)
