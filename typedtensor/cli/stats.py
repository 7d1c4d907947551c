"""`--stats`: how much of the tensor code was checked, and why the rest was not."""

from __future__ import annotations

import ast
from collections import Counter
from collections.abc import Collection

from typedtensor.checker.observations import Observations, is_unchecked, why_unchecked
from typedtensor.checker.values.kinds import Array, if_present, is_anything, is_size

MAX_REASONS = 5
SIZED, RANKED, UNCHECKED = "every size is known", "the rank is known", "the shape is unchecked"


def summary(observations: Observations, paths: Collection[str]) -> str:
    """An expression that has had several values counts as the least known of them."""
    counts, reasons, unknown = Counter[str](), Counter[str](), 0
    for module, nodes in observations.nodes.items():
        for node, seen in nodes.items() if module.path in paths else ():
            if not isinstance(node, ast.expr) or isinstance(getattr(node, "ctx", 0), ast.Store):
                continue
            values = list(map(if_present, seen.values()))
            arrays = [value for value in values if isinstance(value, Array)]
            if not arrays:
                unknown += any(map(is_anything, values))
            elif lost := list(filter(is_unchecked, values)):
                counts[UNCHECKED] += 1
                reasons[why_unchecked(lost[0])] += 1
            else:
                sizes = (dim.size for array in arrays for dim in array.type.shape)
                counts[SIZED if all(is_size(s) and str(s) != "_" for s in sizes) else RANKED] += 1
    total = counts.total()
    lines = [f"Tensor expressions: {total:,}"]
    for kind in (SIZED, RANKED, UNCHECKED) if total else ():
        lines.append(f"{counts[kind]:9,} {counts[kind] / total:5.0%}  {kind}")
    del reasons[""]
    lines += [f"{'':15}{count:7,}  {why}" for why, count in reasons.most_common(MAX_REASONS)]
    lines.append(f"Expressions of unknown type, which may be tensors too: {unknown:,}")
    return "\n".join(lines)
