"""Fits the polynomials of the elementwise functions, and writes them as a C++ header.

Run it after changing a row of `FITS`. Each polynomial gets the lowest degree whose share of its
function's relative error is within `TOLERANCE`.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from textwrap import fill
from typing import Any

from mpmath import mp  # type: ignore[import-untyped]

HEADER = Path(__file__).with_name("polynomials.h")
PRECISIONS = {"float": 24, "double": 53}
TOLERANCE = 0.4  # in units of the rounding error, 2 ** -precision
NODES = 160
REWEIGHTINGS = 24

Real = Any
Function = Callable[[Real], Real]
mp.dps = 50


@dataclass(frozen=True)
class Fit:
    name: str
    meaning: str
    function: Function
    interval: tuple[float, float]
    weight: Callable[[Real, Real], Real] = lambda x, value: 1 / value
    """From an argument and the value there: the relative error of the caller per unit of error."""
    single_interval: tuple[float, float] | None = None
    """Where float32 needs less."""
    only: str | None = None


def odd_tail(name: str, function: Function, largest: float, only: str | None = None) -> Fit:
    return Fit(
        f"{name}_tail",
        f"({name}(y) - y) / y^3, for x = y^2",
        lambda x: (function(mp.sqrt(x)) / mp.sqrt(x) - 1) / x,
        (0, largest**2),
        lambda x, value: x / (1 + x * value),
        only=only,
    )


def exp_tail(x: Real) -> Real:
    return (mp.expm1(x) - x) / x**2


def scaled_erfcx(x: Real) -> Real:
    y = 2 * (1 + x) / (1 - x)
    return (1 + 2 * y) * mp.exp(y**2) * mp.erfc(y) - 1


def erfinv_ratio(w: Real) -> Real:
    y = mp.sqrt(-mp.expm1(-w))
    return mp.erfinv(y) / y


def lgamma_middle(x: Real) -> Real:
    y = 1 / (x + 0.25) - 2
    return mp.loggamma(y) / ((y - 1) * (y - 2))


def lgamma_tail(x: Real) -> Real:
    y = 1 / mp.sqrt(x)
    return y * (mp.loggamma(y) - (y - 0.5) * mp.log(y) + y - mp.log(2 * mp.pi) / 2)


DIGAMMA_ROOT = mp.findroot(mp.digamma, 1.46)


def digamma_middle(x: Real) -> Real:
    y = 1 / (x + 0.25) - 2
    return mp.digamma(y) / (y - DIGAMMA_ROOT)


def digamma_tail(x: Real) -> Real:
    y = 1 / mp.sqrt(x)
    return (mp.log(y) - 0.5 / y - mp.digamma(y)) / x


FITS = (
    Fit("exp_tail", "(exp(x) - 1 - x) / x^2", exp_tail, (-0.347, 0.347),
        lambda x, _: x**2 / mp.exp(x) / 2.5),
    Fit("expm1_tail", "The same, but to expm1's relative accuracy", exp_tail, (-0.347, 0.347),
        lambda x, _: x**2 / mp.expm1(x)),
    Fit("exp2_tail", "(2^x - 1) / x", lambda x: (2**x - 1) / x, (-0.5, 0.5), lambda x, _: x / 2**x),
    Fit("log1p_tail", "(log1p(x) - x) / x^2", lambda x: (mp.log1p(x) - x) / x**2, (-0.293, 0.4143),
        lambda x, _: x**2 / mp.log1p(x) / 1.5, only="float"),
    odd_tail("atanh", mp.atanh, 0.1716, only="double"),
    Fit("atanh_far_tail", "(atanh(y) - y - y^3 / 3) / y^5, for x = y^2, to 11 more bits",
        lambda x: (mp.atanh(mp.sqrt(x)) / mp.sqrt(x) - 1 - x / 3) / x**2, (0, 0.1716**2),
        lambda x, _: x**2 * 2**11),
    odd_tail("sinh", mp.sinh, 1),
    odd_tail("tanh", mp.tanh, 0.625),
    odd_tail("sin", mp.sin, 0.79),
    odd_tail("tan", mp.tan, 0.79),
    odd_tail("asin", mp.asin, 0.5),
    odd_tail("atan", mp.atan, 0.5),
    Fit("cos_tail", "(cos(y) - 1 + y^2 / 2) / y^4, for x = y^2",
        lambda x: (mp.cos(mp.sqrt(x)) - 1 + x / 2) / x**2, (0, 0.79**2),
        lambda x, _: x**2 / mp.cos(mp.sqrt(x))),
    Fit("erf_near", "erf(y) / y - 1, for x = y^2",
        lambda x: mp.erf(mp.sqrt(x)) / mp.sqrt(x) - 1, (0, 1), lambda _, value: 0.5 / (1 + value)),
    Fit("erf_far", "log2(erfc(1 + x))", lambda x: mp.log(mp.erfc(1 + x), 2), (0, 5),
        lambda _, value: 2**value + 2 ** (0.2 * value) * 1e-12, single_interval=(0, 3)),
    Fit("erfcx_scaled", "(1 + 2 y) exp(y^2) erfc(y) - 1, for x = (y - 2) / (y + 2)", scaled_erfcx,
        (-1, 1), lambda _, value: 1 / (1 + value)),
    Fit("normal_tail", "log2(2 Phi(-x)) / x, for the normal distribution function Phi",
        lambda x: mp.log(2 * mp.ncdf(-x), 2) / x, (0, 6),
        lambda x, _: x * mp.ncdf(-x) * mp.ln2 * (1 + x), only="float"),
    Fit("mills_tail", "(Phi(-x) exp(x^2 / 2) - 1 / 2) / x",
        lambda x: (mp.ncdf(-x) * mp.exp(x**2 / 2) - 0.5) / x, (0, 5),
        lambda x, _: x * mp.exp(-x**2 / 2), only="float"),
    Fit("erfinv_near", "erfinv(y) / y, for x = -log(1 - y^2) - 2",
        lambda x: erfinv_ratio(x + 2), (-2, 2)),
    Fit("erfinv_far", "erfinv(y) / y, for x = sqrt(-log(1 - y^2)) - 3",
        lambda x: erfinv_ratio((x + 3) ** 2), (-1, 1), only="float"),
    Fit("erfinv_far", "erfinv(y) / y, for x = sqrt(-log(1 - y^2)) - 4",
        lambda x: erfinv_ratio((x + 4) ** 2), (-2, 2.01), only="double"),
    Fit("lgamma_middle", "lgamma(y) / ((y - 1) (y - 2)), for x = 1 / (y + 2) - 1 / 4",
        lgamma_middle, (-0.0834, 0.0834)),
    Fit("lgamma_tail", "y times what Stirling's formula lacks of lgamma(y), for x = 1 / y^2",
        lgamma_tail, (0, 1 / 16), lambda x, _: mp.sqrt(x)),
    Fit("digamma_middle", "digamma(y) / (y - its root), for x = 1 / (y + 2) - 1 / 4",
        digamma_middle, (-0.0834, 0.0834)),
    Fit("digamma_tail", "y^2 (log(y) - 1 / (2 y) - digamma(y)), for x = 1 / y^2",
        digamma_tail, (0, 1 / 16), lambda x, _: x),
)  # fmt: skip


def least_squares(
    xs: list[Real], ys: list[Real], masses: list[Real]
) -> Iterator[tuple[list[Real], list[Real]]]:
    """For each degree in turn, the coefficients and the residuals, by orthogonal polynomials."""
    values, earlier_values = [mp.one] * len(xs), [mp.zero] * len(xs)
    basis, earlier_basis, earlier_norm = [mp.one], [mp.zero], mp.one
    coefficients: list[Real] = []
    while True:
        weighted = [mass * value for mass, value in zip(masses, values, strict=True)]
        norm = mp.fdot(weighted, values)
        amount = mp.fdot(weighted, ys) / norm
        coefficients = [c + amount * b for c, b in zip([*coefficients, 0], basis, strict=True)]
        ys = [y - amount * value for y, value in zip(ys, values, strict=True)]
        yield coefficients, ys

        centre = mp.fdot(weighted, [x * value for x, value in zip(xs, values, strict=True)]) / norm
        ratio, earlier_norm = norm / earlier_norm, norm
        terms = zip(xs, values, earlier_values, strict=True)
        values, earlier_values = [(x - centre) * v - ratio * e for x, v, e in terms], values
        terms = zip([0, *basis], [*basis, 0], [*earlier_basis, 0, 0], strict=False)
        basis, earlier_basis = [up - centre * b - ratio * e for up, b, e in terms], basis


def minimax(fit: Fit, ctype: str) -> list[Real]:
    """Lawson's method: least squares, with the weight moved to where the error is largest."""
    low, high = (ctype == "float" and fit.single_interval) or fit.interval
    angles = (mp.pi * (k + 0.5) / NODES for k in range(NODES))
    xs = [low + (high - low) * (1 + mp.cos(angle)) / 2 for angle in angles]
    ys = [fit.function(x) for x in xs]
    unit = mp.ldexp(TOLERANCE, -PRECISIONS[ctype])
    weights = [abs(fit.weight(x, y)) / unit for x, y in zip(xs, ys, strict=True)]

    def errors(residuals: list[Real]) -> list[Real]:
        return [abs(residual) * weight for residual, weight in zip(residuals, weights, strict=True)]

    for degree, (_, plain) in enumerate(least_squares(xs, ys, [w**2 for w in weights])):
        if max(errors(plain)) > 3:
            continue
        masses = [w**2 for w in weights]
        for _ in range(REWEIGHTINGS):
            coefficients, residuals = next(islice(least_squares(xs, ys, masses), degree, None))
            masses = [mass * error for mass, error in zip(masses, errors(residuals), strict=True)]
        if max(errors(residuals)) <= 1:
            return coefficients
    raise AssertionError


def call(fit: Fit, ctype: str, indent: int) -> str:
    digits = 9 if ctype == "float" else 17
    numbers = ", ".join(f"{float(c):.{digits}g}" for c in minimax(fit, ctype))
    margin = " " * indent
    return fill(
        f"return polynomial(x, {numbers});",
        width=100,
        initial_indent=margin,
        subsequent_indent=margin + " " * 4,
        break_on_hyphens=False,
    )


def definition(fit: Fit) -> str:
    if fit.only:
        head = f"TT_INLINE {fit.only} {fit.name}({fit.only} x)"
        return f"// {fit.meaning}.\n{head} {{\n{call(fit, fit.only, 2)}\n}}\n"
    return f"""\
// {fit.meaning}.
template <Floating T>
TT_INLINE T {fit.name}(T x) {{
  if constexpr (is_single<T>) {{
{call(fit, "float", 4)}
  }} else {{
{call(fit, "double", 4)}
  }}
}}
"""


def header() -> str:
    definitions = "\n".join(map(definition, FITS))
    return f"""\
// Generated by fit_polynomials.py, which has the intervals.
// clang-format off
#pragma once

#include "kernels/formulas/basic.h"

namespace tt::math::fitted {{

{definitions}
}}  // namespace tt::math::fitted
"""


if __name__ == "__main__":
    HEADER.write_text(header())
