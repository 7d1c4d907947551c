import runpy

from static_checks import ROOT


def test_the_checker_reports_most_mutants_that_raise(monkeypatch):
    monkeypatch.setenv("TQDM_DISABLE", "1")
    script = runpy.run_path(str(ROOT / "benchmarks/mutations.py"))
    reported = list(script["verdicts"]().values())
    assert len(reported) > 200
    assert sum(reported) >= 0.9 * len(reported)
