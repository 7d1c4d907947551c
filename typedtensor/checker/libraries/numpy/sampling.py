"""`np.random`: its functions, `RandomState` and `Generator`."""

from __future__ import annotations

import functools
from collections.abc import Mapping

from typedtensor._static import UNCHECKED_SHAPE, Bits, Dim, Shape
from typedtensor.checker.interpreter.machine import Machine
from typedtensor.checker.libraries import shapes
from typedtensor.checker.libraries.numpy import creation, dtypes, rules
from typedtensor.checker.libraries.numpy.dtypes import FLOAT64, INT64
from typedtensor.checker.libraries.numpy.rules import Function, Undecided
from typedtensor.checker.libraries.python import tables
from typedtensor.checker.values.kinds import (
    SOME_FLOAT,
    SOME_INT,
    Builtin,
    Call,
    Class,
    Object,
    Rule,
    Value,
    is_counted,
    options_of,
)

# The parameters that come before `size`.
_CONTINUOUS = {
    **dict.fromkeys(("random", "standard_normal", "standard_exponential", "standard_cauchy"), ""),
    **dict.fromkeys(("normal", "laplace", "logistic", "gumbel"), "loc scale"),
    **dict.fromkeys(("exponential", "rayleigh"), "scale"),
    **dict.fromkeys(("chisquare", "standard_t"), "df"),
    **dict.fromkeys(("pareto", "power", "weibull"), "a"),
    **{"uniform": "low high", "beta": "a b", "gamma": "shape scale", "lognormal": "mean sigma"},
    **{"standard_gamma": "shape", "triangular": "left mode right", "vonmises": "mu kappa"},
}
_DISCRETE = {
    **dict.fromkeys(("binomial", "negative_binomial"), "n p"),
    **{"poisson": "lam", "geometric": "p", "zipf": "a"},
}


def lookup(m: Machine, name: str) -> Value | None:
    if name == "default_rng":
        cls = m.world.resolve(m, "numpy.random.Generator")
        assert isinstance(cls, Class)
        return Builtin(name, lambda m, call: Object(m.heap, cls))
    if name in ("RandomState", "Generator"):
        return _class(name, _LEGACY if name == "RandomState" else _MODERN)
    return rules.builtin(name, _LEGACY[name]) if name in _LEGACY else None


def _class(name: str, functions: Mapping[str, Function]) -> Class:
    def method(key: str) -> Rule:
        return lambda m, call: rules.run(key, functions[key], m, call._replace(args=call.args[1:]))

    def make(m: Machine, call: Call) -> Value:
        return Object(m.heap, cls)

    cls = tables.library_class(
        f"numpy.random.{name}", make, {key: method(key) for key in functions}
    )
    cls.has_unknown_base = True  # for the methods that have no rule
    return cls


def _size(m: Machine, size: Value, otherwise: Shape) -> Shape:
    if size is None:
        return otherwise
    return UNCHECKED_SHAPE if None in options_of(size) else creation.sized(m, size)


def _drawn(m: Machine, dtype: Bits, shape: Shape, size: Value) -> Value:
    """With no `size`, one sample is a plain number."""
    if size is None and not shape and dtype in (FLOAT64, INT64):
        return SOME_FLOAT if dtype == FLOAT64 else SOME_INT
    if rules.may_be_0d(shape) and shape and not rules.is_sequence(size):
        raise Undecided
    return rules.array_or_scalar(m, dtype, shape)


def _distribution(names: str, dtype: Bits, m: Machine, /, *args: Value, **keywords: Value) -> Value:
    order = [*names.split(), "size", "dtype"]
    given = dict(zip(order, args, strict=False)) | keywords
    if len(args) > len(order) or not is_counted(args) or given.keys() - {*order, "endpoint"}:
        raise Undecided
    size = given.get("size")
    parameters = [rules.converted(m, given[n]) for n in names.split() if given.get(n) is not None]
    if size is None:
        shape = rules.broadcast(m, *parameters)
    else:
        shape = _size(m, size, ())
        for parameter in parameters:
            rules.broadcast_into(m, shape, parameter)
    dtype = dtypes.asked(given.get("dtype"), dtype)
    if size is None and "dtype" in given:
        raise Undecided  # some give a Python number whatever the dtype
    return _drawn(m, dtype, shape, size)


def _rand(m: Machine, *sizes: Value) -> Value:
    return _drawn(m, FLOAT64, creation.sized(m, sizes), sizes or None)


def _population(m: Machine, a: Value) -> tuple[Bits, Shape]:
    """An int stands for its `arange`."""
    if rules.is_integer(a):
        return INT64, (Dim(rules.count(a)),)
    dtype, shape = rules.operand(m, a).type[3:]
    if rules.may_be_0d(shape):
        raise Undecided
    return dtype, shape


def _choice(
    m: Machine,
    a: Value,
    size: Value = None,
    replace: Value = True,
    p: Value = None,
    axis: Value = 0,
    shuffle: Value = True,
) -> Value:
    dtype, shape = _population(m, a)
    index = rules.position(shape, axis)
    if p is not None and shapes.has_rank(weights := rules.converted(m, p).type.shape):
        fits = len(weights) == 1 and not shapes.differ(
            m, *map(shapes.size_of, (weights[0], shape[index]))
        )
        rules.require(fits, f"p has shape {shapes.text(weights)} for {shape[index].size} choices")
    drawn = shapes.chained(shape[:index], _size(m, size, ()), shape[index + 1 :])
    return _drawn(m, dtype, drawn, size)


def _permutation(m: Machine, x: Value, axis: Value = 0) -> Value:
    return rules.array(m, *_population(m, x))


def _vectors(m: Machine, dtype: Bits, like: Value, size: Value) -> Value:
    """Samples that each have the shape of the vector `like`."""
    shape = rules.converted(m, like).type.shape
    if len(shape) != 1 or shape[0].variadic:
        raise Undecided
    return rules.array(m, dtype, shapes.chained(_size(m, size, ()), shape))


def _multinomial(m: Machine, n: Value, pvals: Value, size: Value = None) -> Value:
    if not rules.is_integer(n):
        raise Undecided
    return _vectors(m, INT64, pvals, size)


_COMMON: dict[str, Function] = {
    **{
        name: functools.partial(_distribution, parameters, dtype)
        for dtype, table in ((FLOAT64, _CONTINUOUS), (INT64, _DISCRETE))
        for name, parameters in table.items()
    },
    "choice": _choice,
    "permutation": _permutation,
    "multinomial": _multinomial,
    "dirichlet": lambda m, alpha, size=None: _vectors(m, FLOAT64, alpha, size),
    "multivariate_normal": lambda m, mean, cov, size=None: _vectors(m, FLOAT64, mean, size),
}
_INTEGERS = functools.partial(_distribution, "low high", INT64)
_MODERN: dict[str, Function] = {**_COMMON, "integers": _INTEGERS}
_LEGACY: dict[str, Function] = {
    **_COMMON,
    **dict.fromkeys(("rand", "randn"), _rand),
    **dict.fromkeys(("random_sample", "ranf", "sample"), _COMMON["random"]),
    "randint": _INTEGERS,
}
