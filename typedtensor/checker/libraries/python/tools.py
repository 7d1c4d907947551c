"""`functools`, `itertools`, `copy`, and the few other functions that model code leans on."""

from __future__ import annotations

import itertools
import math

from typedtensor._static import Unknown
from typedtensor.checker.interpreter import havoc, loops, operators, sequences
from typedtensor.checker.interpreter.machine import Machine
from typedtensor.checker.interpreter.scopes import Scope
from typedtensor.checker.libraries.python import tables
from typedtensor.checker.values import copying
from typedtensor.checker.values.heap import STATIC
from typedtensor.checker.values.joining import bounded, element_of
from typedtensor.checker.values.kinds import (
    EXPECTS_FAILURE,
    MAX_ITEMS,
    SOME_BOOL,
    SOME_INT,
    SOME_TEXT,
    UNKNOWN,
    Builtin,
    Call,
    Class,
    Function,
    Items,
    List,
    Many,
    Mode,
    Object,
    Partial,
    Rule,
    Value,
    is_counted,
    size_in,
)


def _iterator(m: Machine, items: Items) -> Value:
    return List(m.heap, bounded(m.heap, items), "iterator")


def _is_partial(value: Value) -> bool | None:
    """A `Partial` of a function and one argument may also be a bound method."""
    if not isinstance(value, Partial):
        return False
    return bool(value.keywords) or len(value.args) != 1 or isinstance(value.function, Class) or None


def _of_environment(unset: Rule, otherwise: Value) -> Rule:
    """A published package is taken to run with none of its own switches set."""

    def rule(m: Machine, call: Call) -> Value:
        name, module = call.argument(1), m.frame.module
        prefix = f"{module.name.partition('.')[0].upper()}_"
        is_switch = module.is_installed and isinstance(name, str) and name.startswith(prefix)
        return unset(m, call) if is_switch else otherwise

    return rule


def _wraps(m: Machine, call: Call) -> Value:
    wrapped, wrapper = call.argument(0), call.argument(1)
    if isinstance(wrapper, Function):
        wrapper.traits["wraps"] = wrapped
    return wrapper


def _reduce(m: Machine, call: Call) -> Value:
    items = call.args[2:] + sequences.expanded(m.items_of(call.argument(1)))
    if not items or type(items[0]) is Many:
        return UNKNOWN
    scope = Scope(m.heap, m.frame.module, None)
    scope.variables["value"] = items[0]

    def body(item: Value) -> bool:
        result = m.call(call.argument(0), Call((scope.variables["value"], item)))
        m.heap.write(scope, scope.variables, "value", result)
        return True

    loops.for_each(m, items[1:], body)
    return scope.variables["value"]


def _chain(m: Machine, call: Call) -> Value:
    items: list[Value] = []
    for source in call.args:
        if type(source) is Many:
            items.append(Many(element_of(m.heap, m.items_of(source.element))))
        else:
            items += m.items_of(source)
    return _iterator(m, tuple(items))


def _product(m: Machine, call: Call) -> Value:
    repeat = call.keyword("repeat", 1)
    if not is_counted(call.args) or type(repeat) is not int or repeat > 8:
        return UNKNOWN
    columns = [m.items_of(source) for source in call.args] * repeat
    if all(map(is_counted, columns)) and math.prod(map(len, columns)) <= MAX_ITEMS:
        return _iterator(m, tuple(itertools.product(*columns)))
    return _iterator(m, (Many(tuple(element_of(m.heap, column) for column in columns)),))


def _accumulate(m: Machine, call: Call) -> Value:
    items = m.items_of(call.argument(0))
    if not is_counted(items) or len(call.args) > 1 or call.keywords:
        return UNKNOWN
    return _iterator(
        m, tuple(itertools.accumulate(items, lambda a, b: operators.binary(m, "+", a, b)))
    )


def _pairwise(m: Machine, call: Call) -> Value:
    items = m.items_of(call.argument(0))
    return _iterator(m, tuple(itertools.pairwise(items))) if is_counted(items) else UNKNOWN


def _repeat(m: Machine, call: Call) -> Value:
    return _iterator(
        m, sequences.expanded((Many(call.argument(0), size_in(call.argument(1, "times"))),))
    )


def _deep_copy(m: Machine, value: Value) -> Value:
    copier = copying.Copier(m.heap)
    made = copier.copy(value)
    m.steps += len(copier.copies) // 4
    return made


def _unchanged(m: Machine, call: Call) -> Value:
    """A decorator, with or without options, that leaves its function's results as they are."""
    return (
        call.args[0]
        if call.args and isinstance(call.args[0], Function)
        else Builtin("decorator", _unchanged)
    )


def _context_manager(m: Machine, call: Call) -> Value:
    function = call.argument(0)

    def enter(m: Machine, call: Call) -> Value:
        if isinstance(function, Function):
            havoc.skip(m, function, call)
        return Unknown(reason="nothing is known of a context manager that a generator makes")

    return Builtin("contextmanager", enter)


def _harmless(m: Machine, call: Call) -> Value:
    return None


_LOGGER = tables.library_class(
    "logging.Logger",
    None,
    {
        **dict.fromkeys(
            ("debug", "info", "warning", "error", "exception", "critical", "log"), _harmless
        ),
        "__getattr__": lambda m, call: Builtin("log", lambda m, call: UNKNOWN),
    },
)
_GET_VARIABLE = _of_environment(
    lambda m, call: call.argument(2, "default"), Unknown(reason="the environment is not known")
)
_ENVIRONMENT = Object(
    STATIC,
    tables.library_class(
        "os._Environ",
        None,
        {
            "get": _GET_VARIABLE,
            "__contains__": _of_environment(lambda m, call: False, SOME_BOOL),
            "__getitem__": lambda m, call: SOME_TEXT,
        },
    ),
)
_ENVIRONMENT.is_open = True
_CHAIN = tables.library_class("itertools.chain", _chain)

NAMES: dict[str, Value] = {
    **tables.functions("pytest", {"raises": lambda m, call: EXPECTS_FAILURE}),
    **tables.by_name(
        tables.library_class(
            "functools.partial",
            lambda m, call: Partial(
                call.argument(0), call.args[1:], call.keywords, call.more_keywords
            ),
            test=_is_partial,
        ),
        _CHAIN,
    ),
    **tables.functions(
        "functools",
        {
            "wraps": lambda m, call: Partial(Builtin("wraps", _wraps), (call.argument(0),)),
            "update_wrapper": lambda m, call: _wraps(m, Call(call.args[1::-1])),
            "reduce": _reduce,
            **dict.fromkeys(("cache", "lru_cache"), _unchanged),
        },
    ),
    **tables.functions(
        "itertools",
        {
            "chain.from_iterable": lambda m, call: _chain(m, Call(m.items_of(call.argument(0)))),
            "product": _product,
            "accumulate": _accumulate,
            "pairwise": _pairwise,
            "repeat": _repeat,
            "count": lambda m, call: _iterator(m, (Many(SOME_INT),)),
            **dict.fromkeys(
                ("cycle", "islice"),
                lambda m, call: _iterator(
                    m, (Many(element_of(m.heap, m.items_of(call.argument(0)))),)
                ),
            ),
        },
    ),
    **tables.functions(
        "copy",
        {
            "copy": lambda m, call: copying.shallow(m.heap, call.argument(0)),
            "deepcopy": lambda m, call: _deep_copy(m, call.argument(0)),
        },
    ),
    **tables.functions(
        "contextlib",
        {"contextmanager": _context_manager, "nullcontext": lambda m, call: Mode("nothing", None)},
    ),
    **tables.functions(
        "logging",
        {
            **dict.fromkeys(("debug", "info", "warning", "error"), _harmless),
            "getLogger": lambda m, call: Object(m.heap, _LOGGER),
        },
    ),
    "os.environ": _ENVIRONMENT,
    "os.getenv": Partial(Builtin("getenv", _GET_VARIABLE), (None,)),
    **tables.functions("json", {"dump": _harmless, "dumps": lambda m, call: SOME_TEXT}),
    **dict.fromkeys(("warnings.warn", "pprint.pprint"), Builtin("print", _harmless)),
    **dict.fromkeys(
        ("tqdm.tqdm", "tqdm.auto.tqdm", "tqdm.notebook.tqdm"),
        Builtin("tqdm", lambda m, call: call.argument(0, "iterable", UNKNOWN)),
    ),
}
