"""Proposes hints for a file, and keeps those that pass the check."""

from __future__ import annotations

import ast
import collections
import functools
import re
from collections.abc import Callable, Iterable, Sequence

from typedtensor.annotate import naming, writing
from typedtensor.annotate.generalising import General
from typedtensor.annotate.hints import RESULT, Signature, Speller
from typedtensor.checker import suppressions
from typedtensor.checker.diagnostics import one_per_place
from typedtensor.checker.interpreter import roots, signatures
from typedtensor.checker.observations import Observations
from typedtensor.checker.project import Project, deep_recursion
from typedtensor.checker.settings import Settings
from typedtensor.checker.source import scans
from typedtensor.checker.source.modules import Module
from typedtensor.checker.values.kinds import Function

# Any other decorator may read the annotations, or hand the function other arguments.
_PLAIN_DECORATORS = frozenset(
    "autocast beartype checked classmethod enable_grad final inference_mode jaxtyped no_grad "
    "override staticmethod".split()
)
_SCRIPTS = re.compile(r"\bjit\.script\b")

Errors = collections.Counter[tuple[str, str, str]]  # by path, code and the text of their line


class Annotator:
    def __init__(self, project: Project, settings: Settings) -> None:
        self.project, self.settings = project, settings

    def annotate(
        self, path: str, text: str, callers: Sequence[str], line: int | None = None
    ) -> str:
        """`text`, which is the project's for this file, with hints.

        With `line`, only the function that starts there gets any. Raises `writing.Unwritable`.
        """
        module, paths = self.project.module(path), [path, *callers]
        observations = Observations(keeps_sizes=True)
        before = self._errors(paths, observations)
        with deep_recursion():
            functions = roots.ModuleCheck(
                self.project.world, module, roots.CheckOptions()
            ).functions()
        proposed = self._proposals(module, observations, functions)
        proposed = {at: hints for at, hints in proposed.items() if hints and line in (None, at)}
        if not proposed:
            return text
        if any(_SCRIPTS.search(self.project.module(each).text) for each in paths):
            raise writing.Unwritable("it may be compiled by TorchScript, which refuses shape hints")
        writer = writing.Writer(module, text)

        def passes(chosen: dict[int, Signature]) -> bool:
            self.project.update(path, writer.written(chosen))
            return self._errors(paths) <= before

        # The most general hints may not fit those of a function that this one calls.
        tied = functools.cache(lambda: self._proposals(module, observations, functions, True))

        def lesser(at: int) -> list[Signature]:
            both = proposed[at], tied()[at]
            return [tied()[at], *({k: v for k, v in s.items() if k != RESULT} for s in both)]

        try:
            kept = _passing({}, proposed, passes, lesser)
        finally:
            self.project.update(path, module.given)
        return writer.written(kept) if kept else text

    def _errors(self, paths: Iterable[str], observations: Observations | None = None) -> Errors:
        project, found = self.project, []
        for path in paths:
            switches = suppressions.Suppressions(project.module(path), self.settings).for_checking
            found += project.check(path, observations, switches).diagnostics
        return Errors(
            (place.path, each.code, project.module(place.path).lines[place.line - 1])
            for each in one_per_place(suppressions.kept(found, self.settings, project.module))
            if each.severity == "error" and (place := each.location)
        )

    def _proposals(
        self,
        module: Module,
        observations: Observations,
        functions: list[Function],
        ties_alike: bool = False,
    ) -> dict[int, Signature]:
        world, calls = self.project.world, observations.calls.get(module, {})
        ints = {
            node: set.intersection(*(set(call.sizes) for call in seen.values()))
            for of_module in observations.calls.values()
            for node, seen in of_module.items()
        }
        solutions = [
            General(world, function, list(calls[function.node].values()), ints, ties_alike)
            for function in functions
            if function.node in calls and self._is_open_to_hints(function)
        ]
        proposed = {}
        for general, names in zip(solutions, naming.names_for(solutions), strict=True):
            old = {
                k: ast.unparse(a) for k, a in signatures.annotations_of(general.function).items()
            }
            # An annotation that stays binds no variables, so the other hints must not count on it.
            trial = Speller(general, dict(names)).signature()
            for name in [n for n in general.forms if not writing.can_take(old.get(n), trial[n])]:
                del general.forms[name]
            hints = Speller(general, names).signature()
            proposed[general.function.node.lineno] = {
                name: hint for name, hint in hints.items() if writing.can_take(old.get(name), hint)
            }
        return proposed

    def _is_open_to_hints(self, function: Function) -> bool:
        node = function.node
        assert not isinstance(node, ast.Lambda)
        is_hinted = self.project.world.apart(
            function.scope, lambda m: signatures.signature_of(m, function).is_hinted, True
        )
        is_plain = _PLAIN_DECORATORS.issuperset(map(scans.last_name, node.decorator_list))
        is_lazy = isinstance(node, ast.AsyncFunctionDef) or scans.is_generator(
            function.module, node
        )
        return is_plain and not is_hinted and not is_lazy


def _passing(
    kept: dict[int, Signature],
    proposed: dict[int, Signature],
    passes: Callable[[dict[int, Signature]], bool],
    lesser: Callable[[int], list[Signature]],
) -> dict[int, Signature]:
    """`kept`, and as many of the `proposed` as pass with them. A group that fails is halved.

    For one function that fails, its `lesser` signatures are tried in turn.
    """
    if passes(kept | proposed):
        return kept | proposed
    items = list(proposed.items())
    if middle := len(items) // 2:
        kept = _passing(kept, dict(items[:middle]), passes, lesser)
        return _passing(kept, dict(items[middle:]), passes, lesser)
    [(line, failed)] = items
    others = (kept | {line: other} for other in lesser(line) if other and other != failed)
    return next(filter(passes, others), kept)
