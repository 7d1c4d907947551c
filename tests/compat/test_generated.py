"""What is generated from PyTorch's names is current."""

import subprocess
import sys
from pathlib import Path

import torch

from compat import missing_names
from typedtensor.compat import PYTORCH_VERSION, names


def test_the_page_of_missing_names_is_current():
    written = missing_names.PAGE.read_text("utf-8")
    assert written == missing_names.page(), "run `python tests/compat/missing_names.py`"


def test_the_table_of_names_is_current():
    """In a new process, since using PyTorch adds names to its modules."""
    script = "import pytorch_names; print(pytorch_names.table(), end='')"
    table = subprocess.check_output(
        [sys.executable, "-c", script], cwd=Path(__file__).parent, text=True
    )
    assert names.TABLE.read_text("utf-8") == table, "run `python tests/compat/pytorch_names.py`"
    assert torch.__version__.partition("+")[0] == PYTORCH_VERSION
