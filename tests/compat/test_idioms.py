"""PyTorch's own spellings and laxer rules give the same under `typedtensor run`."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

PROGRAM = Path(__file__).parent / "programs/idioms.py"


def agree(ours, theirs):
    if isinstance(theirs, list):
        return isinstance(ours, list) and len(ours) == len(theirs) and all(map(agree, ours, theirs))
    return ours == (pytest.approx(theirs, 1e-4, 1e-5) if isinstance(theirs, float) else theirs)


def test_idioms_give_what_they_do_in_pytorch():
    theirs, ours = (
        json.loads(subprocess.check_output([sys.executable, *words, PROGRAM]))
        for words in ((), ("-m", "typedtensor", "run"))
    )
    assert len(theirs) > 50
    differing = [
        f"{idiom}\n  gives  {ours[idiom]}\n  wanted {wanted}"
        for idiom, wanted in theirs.items()
        if isinstance(wanted, dict) or not agree(ours[idiom], wanted)
    ]
    assert not differing, "\n".join(differing)
