"""The module to interpret, and where the interpreter finds the code of the others."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from mypy.nodes import ClassDef, Decorator, Expression, FuncDef, MypyFile, Statement, TypeInfo
from mypy.options import Options
from mypy.types import Type

from typedtensor.mypy import sources
from typedtensor.mypy.findings import RIGID_SIZES
from typedtensor.mypy.hints import TENSOR


class Program:
    """Read by native/python/mypy."""

    def __init__(
        self,
        module: MypyFile,
        modules: dict[str, MypyFile],
        options: Options,
        types: Mapping[Expression, Type],
        keeps_assigned: bool,
    ) -> None:
        self.module, self.modules, self.options, self.types = module, modules, options, types
        self.keeps_assigned = keeps_assigned
        self.rigid_sizes = RIGID_SIZES in options.enabled_error_codes

    @property
    def tensor_class(self) -> object:
        module, _, name = TENSOR.rpartition(".")
        return self.modules[module].names[name].node

    def statements_of(self, module: MypyFile) -> Sequence[Statement] | None:
        if module is self.module:
            return module.defs
        source = self._source(module)
        return source.statements if source else None

    def body_of(self, function: FuncDef, home: MypyFile) -> FuncDef | None:
        found = function if home is self.module else self._parsed(home, function.fullname)
        return found if isinstance(found, FuncDef) and found.line >= 0 else None

    def class_body_of(self, info: TypeInfo) -> ClassDef | None:
        if info.module_name == self.module.fullname:
            return info.defn
        home = self.modules.get(info.module_name)
        found = self._parsed(home, info.fullname) if home else None
        return found if isinstance(found, ClassDef) else None

    def is_mapped(self, function: Decorator, home: MypyFile) -> bool:
        if home is self.module:
            return sources.adds_axes(function)
        source = None if sources.is_ours(home.fullname) else self._source(home)
        return source is not None and function.name in source.mapped

    def _source(self, module: MypyFile) -> sources.Source | None:
        sources.add_stamp(module, self.modules)
        return sources.source_of(module, self.options)

    def _parsed(self, home: MypyFile, fullname: str) -> FuncDef | ClassDef | None:
        source = self._source(home)
        return source.definitions.get(fullname[len(home.fullname) + 1 :]) if source else None
