"""Runs the `typedtensor` command in the test's own process."""

import contextlib
import gc
import io
import json
import re
from pathlib import Path
from typing import NamedTuple

from typedtensor.cli.commands import main

RIGHT = "import torch\ntorch.zeros(3) + torch.zeros(3)\n"
WRONG = "import torch\ntorch.zeros(3) + torch.zeros(4)\n"


class Finished(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def errors(self):
        """The place of each."""
        return re.findall(r"^(\S.*?): error: ", self.out, re.MULTILINE)


class Terminal(io.StringIO):
    def isatty(self):
        return True


def typedtensor(folder, *arguments, files=(), stream=io.StringIO):
    """Writes `files`, and then runs the command in `folder`."""
    for name, content in dict(files).items():
        (path := Path(folder, name)).parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
    out, err = stream(), stream()
    with contextlib.chdir(folder), contextlib.redirect_stdout(out), contextlib.redirect_stderr(err):
        try:
            status = main(list(map(str, arguments)))
        except SystemExit as exit:
            status = exit.code
        finally:
            gc.unfreeze()
    return Finished(status, out.getvalue(), err.getvalue())


def notebook(*cells, language="python"):
    """A cell that starts with `# ` is Markdown."""
    listed = [
        {"cell_type": "markdown" if cell[:2] == "# " else "code", "source": cell.splitlines(True)}
        for cell in cells
    ]
    return json.dumps({"cells": listed, "metadata": {"kernelspec": {"language": language}}})
