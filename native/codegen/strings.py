"""Checks the C++ strings of a declaration, so that the build stops there with a plain message."""

import re
from collections.abc import Iterable, Iterator

from .model import Operation, Origin, declare, mistake, statements
from .variables import mentions

LONGEST = 200
"""Two lines of a declaration."""
REFUSED = {
    r"\barguments\s*(\[|\.)": "reaches into `arguments`; use the parameter's name",
    r"(?<![\w)\]])\[[^\]]*\]\s*[({]": "holds a lambda; move it to a function",
    r"[;\n]": "has several statements; move them to a function, or give `check` a tuple",
    rf"^.{{{LONGEST + 1}}}": f"is over {LONGEST} characters long; move some of it to a function",
}


def strings_of(operation: Operation) -> Iterator[str]:
    """All but the formulas of an elementwise operation, which go into its loops."""
    declared = operation.declared
    yield from statements(declared.check)
    yield from operation.gradients.values()
    for output in operation.outputs:
        yield from (output.shape, output.dtype)
    if not isinstance(declared.run, declare.Elementwise):
        yield from (text for text in vars(declared.run).values() if isinstance(text, str))


def without_literals(text: str) -> str:
    return re.sub(r'"(\\.|[^"\\])*"', lambda literal: "_" * len(literal[0]), text)


def require_simple(strings: Iterable[str], name: str, origin: Origin) -> None:
    for text in strings:
        for pattern, problem in REFUSED.items():
            if re.search(pattern, without_literals(text)):
                raise mistake(origin, f"{name} has a string that {problem}: {text}")


def require_declared_saves(operation: Operation) -> None:
    """A tensor that is not saved reaches the gradient as a type with no elements."""
    tensors = [parameter.name for parameter in operation.parameters if parameter.is_saveable]
    tensors += [output.name for output in operation.outputs]
    for names in operation.saves.keys() - operation.gradients.keys():
        raise operation.mistake(f"has `saves` for {', '.join(names)}, but no such gradient")
    for names, formula in operation.gradients.items():
        saved = operation.saves.get(names, ())
        used = [name for name in tensors if mentions(without_literals(formula), name)]
        whose = f"the gradient of {', '.join(names)}"
        if missing := [name for name in used if name not in saved]:
            raise operation.mistake(f"uses `{missing[0]}` in {whose}, but `saves` leaves it out")
        if spare := [name for name in saved if name not in used]:
            raise operation.mistake(f"saves `{spare[0]}` for {whose}, which uses no such tensor")


def require_sound_strings(operation: Operation) -> None:
    run = operation.declared.run
    formulas = (run.formula, *(run.shortcut or ())) if isinstance(run, declare.Elementwise) else ()
    require_simple([*strings_of(operation), *formulas], operation.identifier, operation.origin)
    require_declared_saves(operation)
