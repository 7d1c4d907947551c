"""Reads the files of `torch.save`, without running any code that they name.

Such a file is a pickle, and apart from it the storages that its tensors are views of.

| Module | Job |
|---|---|
| `archives` | Finds the pickle and the storages, in the zip format and the legacy one |
| `unpickler` | Interprets the pickle. Python's own unpickler never sees it |
| `values`, `tensors` | The allow-list: each name that a pickle may use, and our builder for it |
"""
