"""The language server in a real editor, set up as docs/editors.md says."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

DOCS = Path(__file__).parents[2] / "docs" / "editors.md"
MODEL = "import torch\nx = torch.zeros(2, 3)\né = '😀'; y = x.t()\nx @ y\n"
SESSION = """
local function wait(found)
  assert(vim.wait(120000, function() return #found() > 0 end, 20))
  return found()
end
vim.cmd.edit("model.py")
local hints = vim.tbl_map(function(each)
  local hint = each.inlay_hint
  return { hint.position.line, hint.position.character, hint.label }
end, wait(function() return vim.lsp.inlay_hint.get({ bufnr = 0 }) end))
vim.api.nvim_buf_set_lines(0, 3, 4, true, { "'😀'; x + y" })
local errors = vim.tbl_map(function(each)
  return { each.lnum, each.col, each.code }
end, wait(function() return vim.diagnostic.get(0) end))
io.stdout:write(vim.json.encode({ hints, errors }))
"""


@pytest.mark.skipif(not shutil.which("nvim"), reason="needs nvim 0.11 or later, as conda-forge has")
def test_neovim_shows_hints_and_errors(tmp_path):
    [setup] = re.findall(r"```lua\n(.*?)```", DOCS.read_text(), re.DOTALL)
    command = f'{json.dumps(sys.executable)}, "-m", "typedtensor", "server"'
    setup = setup.replace('"typedtensor", "server"', command)
    (tmp_path / "session.lua").write_text(setup + SESSION)
    (tmp_path / "model.py").write_text(MODEL)
    (tmp_path / "pyproject.toml").touch()
    finished = subprocess.run(
        ["nvim", "--headless", "--clean", "-n", "-l", "session.lua"],
        cwd=tmp_path,
        env={**os.environ, "XDG_STATE_HOME": str(tmp_path)},
        capture_output=True,
        text=True,
    )
    assert finished.returncode == 0, finished.stderr
    hints, errors = json.loads(finished.stdout)
    # Neovim counts bytes.
    assert sorted(hints) == [[1, 1, ": Float32[2 3]"], [2, 14, ": Float32[3 2]"]]
    assert errors == [[3, 8, "tensor-shape"]]
