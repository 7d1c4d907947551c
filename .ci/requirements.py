"""Prints pyproject.toml's requirements, one on each line, for the scripts beside this one."""

import argparse
import re
import tomllib
from pathlib import Path

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("extras", nargs="*", help="extras to add, or `build`")
parser.add_argument("--lowest", action="store_true", help="pin each to its lower bound")
options = parser.parse_args()

settings = tomllib.loads(Path(__file__).parents[1].joinpath("pyproject.toml").read_text("utf-8"))
groups = settings["project"]["optional-dependencies"]
groups["build"] = settings["build-system"]["requires"]


def expanded(requirements: list[str]) -> list[str]:
    """With each `typedtensor[extra]` replaced by what that extra requires."""
    found = []
    for requirement in requirements:
        if own := re.fullmatch(r"typedtensor\[(.+)\]", requirement):
            found += expanded([each for extra in own[1].split(",") for each in groups[extra]])
        else:
            found.append(requirement)
    return found


wanted = [each for extra in options.extras for each in groups[extra]]
for requirement in dict.fromkeys(expanded(settings["project"]["dependencies"] + wanted)):
    print(requirement.replace(">=", "==", 1) if options.lowest else requirement)
