"""A few of the models of benchmarks/checker_models.py, against their real runs on PyTorch."""

from pathlib import Path

import pytest


@pytest.mark.parametrize("name", ["llama", "vit"])
def test_a_model_of_transformers_is_inferred_and_its_mutants_are_caught(name, monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parents[2] / "benchmarks")
    from published import cases, scores, truth

    [case] = [case for case in cases.CASES if case.name == name]
    real = truth.of(case, mutants=3)
    score = scores.of(case, real)
    assert len(real.types) > 30 and len(real.raising) == 3
    assert not score.wrong and not score.false_errors
    assert len(score.lost) <= 0.1 * len(real.types)
    assert len(score.missed) <= 1
