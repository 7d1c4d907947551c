"""`#line` directives, which make the compiler report a mistake at the declaration that made it."""

from .model import Origin

RESUME = "#line RESUME"


def attributed(code: str, origin: Origin) -> str:
    """The lines of `code`, marked as coming from the declaration at `origin`."""
    path, line = origin
    return f'#line {line} "{path}"\n{code}\n{RESUME}'


def resolved(name: str, text: str) -> str:
    """A finished file, in which the lines after attributed code have their own numbers again."""
    return "\n".join(
        f'#line {number + 1} "generated/{name}"' if line == RESUME else line
        for number, line in enumerate(text.split("\n"), 1)
    )
