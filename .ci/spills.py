"""Fails if an ARM microkernel keeps vectors on the stack inside a loop of fused multiply-adds.

Give it the folder of the SIMD sources' object files. It prints the best loop of each source.
"""

import re
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

# Shorter loops are tails, or too narrow to run out of registers.
LEAST_MULTIPLY_ADDS = 8
# These hold no tile in registers: the one reads tables on the stack, and the other works out `exp`.
UNTILED = ("grid_microkernel.cpp.o", "ctc_microkernel.cpp.o")
BRANCH = re.compile(r"(?:b|b\.\w+|[ct]bn?z)\s(?:.*, )?([0-9a-f]+) <")
SPILL = re.compile(r"(?:ld|st)\w*\s[qv{].*\[sp")


def innermost_loops(path: Path) -> Iterator[tuple[str, list[str]]]:
    """Each loop with no other inside it: its function's name, and its instructions."""
    command = ["aarch64-linux-gnu-objdump", "-dC", "--no-show-raw-insn", str(path)]
    for function in subprocess.check_output(command, text=True).split("\n\n"):
        code = [(int(at, 16), text) for at, text in re.findall(r"(?m)^ +(\w+):\t(.*)", function)]
        branches = [(int(to[1], 16), at) for at, text in code if (to := BRANCH.match(text))]
        loops = [(start, end) for start, end in branches if start <= end]
        for start, end in loops:
            if not any(start <= inner < inner_end < end for inner, inner_end in loops):
                yield function.split("\n")[0], [text for at, text in code if start <= at <= end]


def main(folder: str) -> int:
    spilling, widest = [], {}
    for path in sorted(Path(folder).rglob("*microkernel.cpp.o")):
        for function, loop in innermost_loops(path) if path.name not in UNTILED else ():
            # A ragged end saves vectors around its calls, and then jumps back as a loop would.
            if any(text.startswith("bl\t") for text in loop):
                continue
            count = sum(text.startswith("fmla\tv") for text in loop)
            widest[path.name] = max(widest.get(path.name, (0, 0)), (count, -len(loop)))
            spills = sum(bool(SPILL.match(text)) for text in loop)
            if count >= LEAST_MULTIPLY_ADDS and spills:
                spilling.append(f"{spills} spills beside {count} multiply-adds in {function}")
    for name, (count, length) in widest.items():
        print(f"{name}: {count} multiply-adds in a loop of {-length} instructions")
    if widest.get("microkernel.cpp.o", (0, 0))[0] < 24:
        spilling.append("no loop of the GEMM microkernel has all its 24 accumulators")
    print(*spilling, sep="\n")
    return 1 if spilling else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1]))
