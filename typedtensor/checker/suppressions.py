"""Which findings are switched off: by `# type: ignore`, by `# mypy:` lines or by the settings."""

from __future__ import annotations

import ast
import functools
import io
import re
import tokenize
from collections.abc import Callable, Collection, Iterable

from typedtensor.checker.diagnostics import (
    CODES,
    PROMOTION,
    RIGID_SIZES,
    SYNTAX,
    Diagnostic,
    Location,
    Switches,
)
from typedtensor.checker.settings import Settings
from typedtensor.checker.source.modules import Module

ALL = "*"  # what an ignore that names no code holds
_IGNORE = re.compile(r"#\s*type:\s*ignore\s*(?:\[([^]]*)\]\s*)?(?:#.*)?")
_SWITCH = re.compile(r"""(disable|enable)[-_]error[-_]code\s*=\s*("[^"]*"|[\w-]+)""")
_IGNORE_ERRORS = re.compile(r"(?<![\w-])ignore[-_]errors\s*(?:=\s*(?i:true|yes|on|1)\s*)?(?:,|$)")


class Suppressions:
    """The comments of one file, read as mypy reads them."""

    def __init__(self, module: Module, settings: Settings) -> None:
        self.module = module
        # Enabling wins over disabling, and the file wins over the project.
        self.switches = dict.fromkeys(settings.disable_error_code, False)
        self.switches |= dict.fromkeys(settings.enable_error_code, True)
        self.ignores_all = False
        for line in re.findall(r"^# mypy: (.*)", module.text, re.MULTILINE):
            self.ignores_all |= bool(_IGNORE_ERRORS.search(line))
            for action, codes in _SWITCH.findall(line):
                self.switches |= dict.fromkeys(_words(codes.strip('"')), action == "enable")

    @property
    def for_checking(self) -> Switches:
        """The `switches` argument of `Project.check`, for this file."""
        return Switches(self.switches.get(RIGID_SIZES, False), not self._is_enabled(PROMOTION))

    def _is_enabled(self, code: str) -> bool:
        codes = _with_wider(code)
        return next((self.switches[each] for each in codes if each in self.switches), True)

    @functools.cached_property
    def ignores(self) -> dict[int, Collection[str]]:
        """The codes of each line's `# type: ignore`. Line 0 holds one for the whole file."""
        if "ignore" not in self.module.text or not (body := self.module.tree.body):
            return {}
        first: ast.AST = (*getattr(body[0], "decorator_list", ()), body[0])[0]
        found: dict[int, Collection[str]] = {}
        for token in tokenize.generate_tokens(io.StringIO(self.module.text).readline):
            if token.type == tokenize.COMMENT and (match := _IGNORE.fullmatch(token.string)):
                line = token.start[0] if token.start[0] >= vars(first)["lineno"] else 0
                found[line] = {*found.get(line, ()), *(_words(match[1] or "") or [ALL])}
        return found

    def hides(self, code: str, location: Location) -> bool:
        """An ignore counts on any line of the expression."""
        codes = _with_wider(code)
        if self.ignores_all or not self._is_enabled(code):
            return True
        lines = (0, *range(location.line, max(location.line, location.end_line) + 1))
        return any(each in self.ignores.get(line, ()) for line in lines for each in (ALL, *codes))


def kept(
    diagnostics: Iterable[Diagnostic], settings: Settings, module_at: Callable[[str], Module]
) -> list[Diagnostic]:
    """Those that nothing switches off, at their own line or at any call that led there.

    `module_at` is `Project.module`.
    """
    comments = functools.cache(lambda path: Suppressions(module_at(path), settings))

    def is_hidden(diagnostic: Diagnostic) -> bool:
        places = diagnostic.location, *(call.location for call in diagnostic.calls)
        return any(comments(place.path).hides(diagnostic.code, place) for place in places)

    firsts = (
        next((each for each in (d, *d.others) if each.code == SYNTAX or not is_hidden(each)), None)
        for d in diagnostics
    )
    return [each._replace(others=()) for each in firsts if each]


def _with_wider(code: str | None) -> list[str]:
    """A code, and then each that stands for it."""
    return [code, *_with_wider(CODES.get(code, ("", None))[1])] if code else []


def _words(text: str) -> list[str]:
    return text.replace(",", " ").split()
