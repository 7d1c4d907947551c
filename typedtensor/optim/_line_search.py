"""A search for a step that meets the strong Wolfe conditions (Nocedal and Wright, section 3.5)."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import NamedTuple

from typedtensor import Tensor

DECREASE = 1e-4  # the share of the fall that the first slope promises, which a step must achieve
FLATTENING = 0.9  # the share of the first slope that may be left
RESOLUTION = 1e-9  # the search ends when no weight can change by this much


class Point(NamedTuple):
    step: float
    loss: float
    grad: Tensor
    slope: float


def _cubic_minimum(first: Point, second: Point, low: float, high: float) -> float:
    """Where the cubic with these values and slopes is least, or the middle if it has no minimum."""
    left, right = sorted((first, second), key=lambda point: point.step)
    width = right.step - left.step
    try:
        bend = left.slope + right.slope - 3 * (right.loss - left.loss) / width
        root = math.sqrt(bend * bend - left.slope * right.slope)
        back = (right.slope + root - bend) / (right.slope - left.slope + 2 * root)
    except (ValueError, ZeroDivisionError):
        back = math.nan
    return (low + high) / 2 if math.isnan(back) else min(max(right.step - width * back, low), high)


def strong_wolfe(
    evaluate: Callable[[float], Point], start: Point, step: float, reach: float, tries: int
) -> Point:
    """The best point found, from a first guess. `reach` is the direction's largest element."""

    def falls(point: Point) -> bool:
        return point.loss <= start.loss + DECREASE * point.step * start.slope

    def is_flat(point: Point) -> bool:
        return abs(point.slope) <= -FLATTENING * start.slope

    def by_loss(first: Point, second: Point) -> tuple[Point, Point]:
        return (second, first) if second.loss < first.loss else (first, second)

    # Go further out until a minimum lies between the last two points.
    before, point, used = start, evaluate(step), 0
    while used < tries and falls(point) and not (used > 1 and point.loss >= before.loss):
        if is_flat(point):
            return point
        if point.slope >= 0:
            break
        nearest = point.step + 0.01 * (point.step - before.step)
        before, point = point, evaluate(_cubic_minimum(before, point, nearest, 10 * point.step))
        used += 1

    best, other = by_loss(before if used < tries else start, point)
    was_near_end = False
    for _ in range(used, tries):
        low, high = sorted((best.step, other.step))
        if (high - low) * reach < RESOLUTION:
            break
        step, margin = _cubic_minimum(best, other, low, high), 0.1 * (high - low)
        is_near_end = min(high - step, step - low) < margin
        # Trying near an end twice in a row would hardly narrow the bracket.
        if is_near_end and (was_near_end or not low < step < high):
            step, is_near_end = min(max(step, low + margin), high - margin), False
        was_near_end, point = is_near_end, evaluate(step)
        if not falls(point) or point.loss >= best.loss:
            best, other = by_loss(best, point)
        elif is_flat(point):
            return point
        else:
            best, other = point, best if point.slope * (other.step - best.step) >= 0 else other
    return best
