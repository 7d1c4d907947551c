"""Where the plugin meets mypy."""

from __future__ import annotations

import gc
from collections.abc import Callable
from typing import cast

from mypy.build import Graph, State
from mypy.nodes import MypyFile
from mypy.options import Options
from mypy.plugin import (
    AnalyzeTypeContext,
    FunctionContext,
    FunctionSigContext,
    Plugin,
    ReportConfigContext,
)
from mypy.types import AnyType, FunctionLike, Type, TypeOfAny

from typedtensor.mypy import daemon, hints, reporting
from typedtensor.mypy.cache import PluginCache
from typedtensor.mypy.compatibility import expected_internals
from typedtensor.mypy.corrections import Corrections
from typedtensor.mypy.verdicts import Verdicts, is_checked, state_at


class TensorPlugin(Plugin):
    # These three are set once mypy has found its modules.
    _graph: Graph
    _verdicts: Verdicts
    _corrections: Corrections

    def __init__(self, options: Options) -> None:
        super().__init__(options)
        self._cache = PluginCache(options)
        self._is_daemon = options.fine_grained_incremental

    @expected_internals()
    def set_modules(self, modules: dict[str, MypyFile]) -> None:
        """Called when the imports have been followed, and in the daemon after each edit."""
        if modules is not self._modules:
            self._graph = _graph_of(modules)
            self._verdicts = Verdicts(self._graph)
            self._corrections = Corrections(self._graph, self._verdicts)
        super().set_modules(modules)
        self._corrections.watch()
        if self._is_daemon:
            self._verdicts.refresh()
            for state in filter(is_checked, self._graph.values()):
                daemon.add_signal(state)

    @expected_internals()
    def report_config_data(self, ctx: ReportConfigContext) -> str | None:
        if ctx.path.endswith(".pyi"):
            return None
        if ctx.is_check:
            return self._cache.key(ctx.id)
        state = self._graph[ctx.id]
        files = self._verdicts.of(state).dependencies if is_checked(state) else set()
        return self._cache.record(ctx.id, files)

    @expected_internals()
    def get_additional_indirect_deps(self, file: MypyFile) -> set[str]:
        """The one hook that mypy calls after it has checked a module."""
        state = self._graph[file.fullname]
        if is_checked(state) and not self._is_daemon:
            reporting.publish(state, self._verdicts)
        if self._is_daemon or self.options.cache_fine_grained:
            daemon.add_stamp(state)
            self._follow_edits(state)
        return set()

    def get_type_analyze_hook(self, fullname: str) -> Callable[[AnalyzeTypeContext], Type] | None:
        self._resume_watching()
        return None

    def get_function_signature_hook(
        self, fullname: str
    ) -> Callable[[FunctionSigContext], FunctionLike] | None:
        return self._accept_hint if fullname == "builtins.isinstance" else None

    def get_function_hook(self, fullname: str) -> Callable[[FunctionContext], Type] | None:
        self._resume_watching()
        if fullname == "builtins.isinstance":
            return self._narrow_to_array
        return self._publish_again if fullname == daemon.SIGNAL else None

    def _resume_watching(self) -> None:
        """The daemon drops our watcher at each update, and calls no hook for a deleted file."""
        if self._is_daemon:
            self._corrections.watch()

    def _follow_edits(self, state: State) -> None:
        if is_checked(state):
            daemon.depend_on(state, self._verdicts.of(state).dependencies, self._graph)

    @expected_internals()
    def _publish_again(self, ctx: FunctionContext) -> Type:
        state = state_at(ctx.api.path, self._graph)
        self._verdicts.refresh(state)
        reporting.publish(state, self._verdicts)
        self._follow_edits(state)
        return ctx.default_return_type

    @expected_internals()
    def _accept_hint(self, ctx: FunctionSigContext) -> FunctionLike:
        signature = ctx.default_signature
        if not hints.is_hint_test(ctx, self._verdicts.project):
            return signature
        return signature.copy_modified(arg_types=[AnyType(TypeOfAny.special_form)] * 2)

    @expected_internals()
    def _narrow_to_array(self, ctx: FunctionContext) -> Type:
        if hints.is_hint_test(ctx, self._verdicts.project):
            hints.narrow_to_array(ctx)
        return ctx.default_return_type


def _graph_of(modules: dict[str, MypyFile]) -> Graph:
    """mypy's table of the modules in this build, with their options, texts and errors.

    mypy hands a plugin these only through the hooks for annotations and calls. A module with no
    annotation may reach none of those, and would pass unchecked, so we look for the table itself.
    """
    for candidate in gc.get_objects():
        state = candidate.get("builtins") if type(candidate) is dict else None
        if type(state) is State and state.manager.modules is modules:
            return cast(Graph, candidate)
    raise LookupError("its graph of modules was not found")
