import runpy

from static_checks import ROOT


def test_mypy_reports_most_mutants_that_raise(mypy_cache, monkeypatch):
    monkeypatch.setenv("TQDM_DISABLE", "1")
    script = runpy.run_path(str(ROOT / "benchmarks/mutations.py"))
    reported = list(script["verdicts"](mypy_cache / "with--strict").values())
    assert len(reported) > 200
    assert sum(reported) >= 0.9 * len(reported)
