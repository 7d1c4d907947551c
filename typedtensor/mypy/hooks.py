"""Where the plugin meets mypy."""

from __future__ import annotations

import functools
import os
from collections.abc import Callable
from pathlib import Path

from mypy import nodes
from mypy.checker import TypeChecker
from mypy.checker_state import checker_state
from mypy.errors import Errors
from mypy.nodes import MypyFile
from mypy.options import Options
from mypy.plugin import (
    AnalyzeTypeContext,
    AttributeContext,
    FunctionContext,
    FunctionSigContext,
    MethodContext,
    Plugin,
    ReportConfigContext,
)
from mypy.semanal import SemanticAnalyzer
from mypy.typeanal import TypeAnalyser
from mypy.types import ANNOTATED_TYPE_NAMES, AnyType, FunctionLike, Type, TypeOfAny, TypeType
from mypy.typevars import fill_typevars_with_any

from typedtensor import _native
from typedtensor.mypy import daemon, hints, reporting, sources, spellings
from typedtensor.mypy.findings import Findings
from typedtensor.mypy.program import Code, Program
from typedtensor.mypy.spellings import Spelling

_Check = Callable[[MypyFile | nodes.FuncDef | None], Findings]

# Told of each module that has been checked.
observers: list[Callable[[MypyFile, Findings], None]] = []


@functools.cache
def _fingerprint() -> str:
    """Changes when any of typedtensor does, so that no verdict outlives it in the cache."""
    files = [_native.__file__]
    for folder, _, names in os.walk(Path(__file__).parents[1]):
        files += [f"{folder}/{name}" for name in names if name.endswith(".py")]
    stamps = sorted((status.st_size, status.st_mtime_ns) for status in map(os.stat, files))
    return sources.digest(repr(stamps).encode())


class TensorPlugin(Plugin):
    def __init__(self, options: Options) -> None:
        super().__init__(options)
        self._analyzer: SemanticAnalyzer | None = None
        self._checkers: dict[str, TypeChecker] = {}
        self._latest: object = None
        self._batch: tuple[nodes.Expression, _Check] | None = None
        self._statement: nodes.Statement | None = None
        self._stripped: dict[tuple[int, int], list[Spelling]] = {}
        self._standing_aside = False

    @property
    def modules(self) -> dict[str, MypyFile]:
        assert self._modules is not None
        return self._modules

    @functools.cached_property
    def _library(self) -> object:
        return _native.new_library(Code(self.modules, self.options))

    def report_config_data(self, ctx: ReportConfigContext) -> str | None:
        # The last call before a module's interface goes to the cache.
        if not ctx.is_check and ctx.id in self.modules:
            sources.add_stamp(self.modules[ctx.id], self.modules)
        return None if ctx.path.endswith(".pyi") else _fingerprint()

    def get_type_analyze_hook(self, fullname: str) -> Callable[[AnalyzeTypeContext], Type] | None:
        if self._standing_aside:
            self._standing_aside = False
            return None
        analyzer = self._analyzer
        if analyzer is None:
            return functools.partial(self._analyze, fullname)
        if analyzer.is_typeshed_stub_file:
            return None
        if (
            self._stripped_hints(analyzer)
            or fullname in ANNOTATED_TYPE_NAMES
            or (not analyzer.is_stub_file and spellings.local_alias(fullname, analyzer))
        ):
            return functools.partial(self._analyze, fullname)
        return None

    def get_function_signature_hook(
        self, fullname: str
    ) -> Callable[[FunctionSigContext], FunctionLike] | None:
        return _accept_hint if fullname == "builtins.isinstance" else None

    def get_function_hook(self, fullname: str) -> Callable[[FunctionContext], Type] | None:
        self._note_checker()
        if fullname == "builtins.isinstance":
            return _narrow_to_array
        return self._check_again if fullname == daemon.FINISHED else None

    def get_method_hook(self, fullname: str) -> Callable[[MethodContext], Type] | None:
        self._note_checker()
        return None

    def get_attribute_hook(self, fullname: str) -> Callable[[AttributeContext], Type] | None:
        self._note_checker()
        return None

    def get_additional_indirect_deps(self, file: MypyFile) -> set[str]:
        """The one hook that mypy calls after it has checked a module."""
        sources.add_stamp(file, self.modules)
        checker, self._latest = self._checkers.pop(file.fullname, None), None
        if checker is not None and checker.tree is not file:
            checker = None
        speaker = checker or self._analyzer
        errors = speaker.errors if speaker else None
        if errors is None or not sources.is_checked(file) or file.path in errors.ignored_files:
            return set()
        findings = self._new_check(file, errors, checker)(None)
        for observer in observers:
            observer(file, findings)
        consulted = findings.consulted - {file.fullname}
        if self.options.fine_grained_incremental:
            daemon.watch(file, self.modules, consulted)
        return consulted

    def _new_check(self, file: MypyFile, errors: Errors, checker: TypeChecker | None) -> _Check:
        options = checker.options if checker else self.options.clone_for_module(file.fullname)
        types = checker._type_maps[0] if checker else {}
        program = Program(file, self.modules, options, types, keeps_assigned=bool(observers))
        # The daemon changes aliases and classes in place, and our own modules are not finished yet.
        shares = not options.fine_grained_incremental and not sources.is_library(file)
        interpreter = _native.new_interpreter(program, self._library if shares else None)

        def check(only: MypyFile | nodes.FuncDef | None) -> Findings:
            findings: Findings = _native.interpret(interpreter, only)
            reporting.report(findings, program, errors)
            return findings

        return check

    def _note_checker(self) -> None:
        checker = checker_state.type_checker
        if checker is not self._latest:
            self._latest = checker
            if isinstance(checker, TypeChecker) and not checker.is_stub:
                self._checkers[checker.tree.fullname] = checker

    def _check_again(self, ctx: FunctionContext) -> Type:
        checker = ctx.api
        assert isinstance(checker, TypeChecker)
        if checker.current_node_deferred:
            return ctx.default_return_type
        # The daemon takes a module's functions in batches, and clears the types before each.
        if not self._batch or not checker.has_type(self._batch[0]):
            marker = nodes.TempNode(ctx.default_return_type)
            checker._type_maps[0][marker] = marker.type
            self._batch = marker, self._new_check(checker.tree, checker.errors, checker)
        for finished in daemon.finished(checker.tree, checker.tscope.function, ctx.context):
            self._batch[1](finished)
        return ctx.default_return_type

    def _stripped_hints(self, analyzer: SemanticAnalyzer) -> dict[tuple[int, int], list[Spelling]]:
        if analyzer.statement is not self._statement:
            self._statement = analyzer.statement
            self._stripped = spellings.hints_in_expressions(analyzer)
        return self._stripped

    def _analyze(self, fullname: str, ctx: AnalyzeTypeContext) -> Type:
        api = ctx.api
        assert isinstance(api, TypeAnalyser)
        if fullname in ANNOTATED_TYPE_NAMES:
            # This one was not stripped after all, so its array must not get the hint a second time.
            for array in ctx.type.args[:1]:
                self._stripped.pop((array.line, array.column), None)
        self._standing_aside = True
        analyzed = api.visit_unbound_type_nonoptional(ctx.type, False)
        self._standing_aside = False
        if not isinstance(api.api, SemanticAnalyzer):
            return analyzed
        self._analyzer = analyzer = api.api
        analyzed = spellings.local_alias(fullname, analyzer) or analyzed
        found = self._stripped_hints(analyzer).get((ctx.type.line, ctx.type.column), [])
        if fullname in ANNOTATED_TYPE_NAMES:
            spelling = spellings.written_spelling(ctx.type, analyzer.cur_mod_node)
            found = [spelling] if spelling else []
        for spelling in found:
            analyzed = spellings.hinted(analyzed, spelling, ctx.context, analyzer)
        return analyzed


def _hinted_class(args: list[list[nodes.Expression]], api: object) -> nodes.TypeInfo | None:
    """The array class of a hint that is the second argument of `isinstance`."""
    assert isinstance(api, TypeChecker)
    if len(args) == 2 and args[1] and hints.hint_in(args[1][0], api.tree):
        return hints.array_class(args[1][0], api.tree)
    return None


def _accept_hint(ctx: FunctionSigContext) -> FunctionLike:
    signature = ctx.default_signature
    if _hinted_class(ctx.args, ctx.api) is None:
        return signature
    return signature.copy_modified(arg_types=[AnyType(TypeOfAny.special_form)] * 2)


def _narrow_to_array(ctx: FunctionContext) -> Type:
    if info := _hinted_class(ctx.args, ctx.api):
        assert isinstance(ctx.api, TypeChecker)
        # As for a variable of type `type[Tensor]`: a tensor may still fail the test.
        ctx.api.store_type(ctx.args[1][0], TypeType(fill_typevars_with_any(info)))
    return ctx.default_return_type
