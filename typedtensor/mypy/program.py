"""The module to interpret, and where the interpreter finds the code of the others."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from mypy.nodes import ClassDef, Decorator, Expression, FuncDef, MypyFile, Statement, TypeInfo
from mypy.options import Options
from mypy.types import Type

from typedtensor.mypy import sources
from typedtensor.mypy.findings import RIGID_SIZES
from typedtensor.mypy.hints import TENSOR


class Code:
    """Only the module being checked, `own`, still has its bodies in mypy's tree."""

    def __init__(
        self, modules: dict[str, MypyFile], options: Options, own: MypyFile | None = None
    ) -> None:
        self.modules, self.options, self.own = modules, options, own

    def statements_of(self, module: MypyFile) -> Sequence[Statement] | None:
        if module is self.own:
            return module.defs
        source = self._source(module)
        return source.statements if source else None

    def body_of(self, function: FuncDef, home: MypyFile) -> FuncDef | None:
        found = function if home is self.own else self._parsed(home, function.fullname)
        return found if isinstance(found, FuncDef) and found.line >= 0 else None

    def class_body_of(self, info: TypeInfo) -> ClassDef | None:
        if self.own and info.module_name == self.own.fullname:
            return info.defn
        home = self.modules.get(info.module_name)
        found = self._parsed(home, info.fullname) if home else None
        return found if isinstance(found, ClassDef) else None

    def is_mapped(self, function: Decorator, home: MypyFile) -> bool:
        if home is self.own:
            return sources.adds_axes(function)
        source = None if sources.is_ours(home.fullname) else self._source(home)
        return source is not None and function.name in source.mapped

    def _source(self, module: MypyFile) -> sources.Source | None:
        sources.add_stamp(module, self.modules)
        return sources.source_of(module, self.options)

    def _parsed(self, home: MypyFile, fullname: str) -> FuncDef | ClassDef | None:
        source = self._source(home)
        return source.definitions.get(fullname[len(home.fullname) + 1 :]) if source else None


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
        self.module, self.options, self.types = module, options, types
        self.code = Code(modules, options, module)
        self.keeps_assigned = keeps_assigned
        self.rigid_sizes = RIGID_SIZES in options.enabled_error_codes

    @property
    def tensor_class(self) -> object:
        module, _, name = TENSOR.rpartition(".")
        return self.code.modules[module].names[name].node
