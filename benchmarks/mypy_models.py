"""mypy's processor time with the plugin against without, on the model code of `transformers`.

python benchmarks/mypy_models.py [--every 8] [--rounds 3]
"""

import argparse
import importlib.metadata
import re
import tempfile
from pathlib import Path

from mypy_time import seconds

KEPT = "typedtensor|typing|math|collections|dataclasses|__future__"
SETTINGS = "[mypy]\nfiles = models\ncheck_untyped_defs = true\nignore_missing_imports = true\n"


def ported(code: str) -> str:
    """With typedtensor for PyTorch, and no other library, which would add to both times."""
    code = re.sub(r"(?m)^import torch$", "import typedtensor as torch", code)
    code = re.sub(r"(?m)^(\s*(?:from|import)) torch\b", r"\1 typedtensor", code)
    return re.sub(
        rf"(?m)^(\s*(?:from|import)) (?!{KEPT})\.*",
        r"\1 absent_",
        code,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--every", type=int, default=8, help="take one file in so many")
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()
    library = importlib.metadata.distribution("transformers")
    files = sorted(Path(str(library.locate_file("transformers/models"))).glob("*/modeling_*.py"))
    codes = {file.name: ported(file.read_text("utf-8")) for file in files[:: options.every]}
    times: tuple[list[float], list[float]] = [], []
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "models").mkdir()
        for file, code in codes.items():
            (folder / "models" / file).write_text(code, "utf-8")
        for round in range(options.rounds):
            for plugin in (False, True):
                (folder / "mypy.ini").write_text(SETTINGS + "plugins = typedtensor.mypy\n" * plugin)
                times[plugin].append(seconds(folder, f"cache{round}-{plugin}", reports_errors=True))
    plain, ours = map(min, times)
    lines = sum(code.count("\n") for code in codes.values())
    print(
        f"| transformers {library.version}, empty cache | {lines} | {plain:.2f} s | {ours:.2f} s"
        f" | {ours / plain:.2f} |"
    )


if __name__ == "__main__":
    main()
