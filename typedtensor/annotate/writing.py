"""Puts hints into source code, and leaves every other byte as it was."""

from __future__ import annotations

import re
from collections.abc import Mapping

import libcst
from libcst.codemod import CodemodContext
from libcst.codemod.visitors import AddImportsVisitor, ImportItem
from libcst.metadata import MetadataWrapper, PositionProvider

from typedtensor.annotate.hints import RESULT, Annotation, HintToWrite, Signature
from typedtensor.annotate.imports import Imports, Taken
from typedtensor.checker.source.modules import Module

CLASSES = {"typedtensor": "Tensor", "torch": "Tensor", "numpy": "ndarray"}  # by library

_ARRAY = re.compile(r"(?:\w+\.)*\b(?:Tensor|ndarray)\b")
_AROUND_ARRAYS = re.compile(r"(?:(?:typing\.)?(?:Optional|Union|[Tt]uple)|None|[\s\[\],|])*")
_BOM = "\ufeff"


class Unwritable(Exception):
    """Its message says why."""


class Writer:
    def __init__(self, module: Module, text: str) -> None:
        self.module, self.mark = module, _BOM * text.startswith(_BOM)
        try:
            self.tree = MetadataWrapper(libcst.parse_module(text.removeprefix(_BOM)))
        except (libcst.ParserSyntaxError, libcst.CSTValidationError, RecursionError) as error:
            raise Unwritable(f"libcst cannot parse it: {str(error).splitlines()[0]}") from None
        if self.mark + self.tree.module.code != text:
            raise Unwritable("libcst would change its layout")

    def written(self, signatures: Mapping[int, Signature]) -> str:
        """`signatures` go by the line of their `def`."""
        imports = Imports(self.module)
        try:
            tree = self.tree.visit(_Signatures(signatures, imports, self.tree.module))
        except Taken as name:
            raise Unwritable(f"the hints need {name}, and that name is taken") from None
        items = [ImportItem(package, name) for package, name in sorted(imports.missing, key=str)]
        return self.mark + tree.visit(AddImportsVisitor(CodemodContext(), items)).code


class _Signatures(libcst.CSTTransformer):
    METADATA_DEPENDENCIES = (PositionProvider,)

    def __init__(
        self, signatures: Mapping[int, Signature], imports: Imports, tree: libcst.Module
    ) -> None:
        super().__init__()
        self.signatures, self.imports, self.tree = signatures, imports, tree

    def visit_FunctionDef(self, node: libcst.FunctionDef) -> bool:
        return False

    def leave_FunctionDef(
        self, original_node: libcst.FunctionDef, updated_node: libcst.FunctionDef
    ) -> libcst.FunctionDef:
        line = self.get_metadata(PositionProvider, original_node).start.line
        signature, given = self.signatures.get(line, {}), updated_node.params
        parameters = {
            kind: [self._parameter(p, signature.get(p.name.value)) for p in getattr(given, kind)]
            for kind in ("posonly_params", "params", "kwonly_params")
        }
        return updated_node.with_changes(
            params=given.with_changes(**parameters),
            returns=self._annotation(updated_node.returns, signature.get(RESULT)),
        )

    def _parameter(self, parameter: libcst.Param, hint: Annotation | None) -> libcst.Param:
        changes: dict[str, object] = {"annotation": self._annotation(parameter.annotation, hint)}
        if hint and self.tree.code_for_node(parameter).startswith(f"{parameter.name.value}="):
            changes["equal"] = libcst.AssignEqual()  # which has a space on each side
        return parameter.with_changes(**changes)

    def _annotation(
        self, old: libcst.Annotation | None, hint: Annotation | None
    ) -> libcst.Annotation | None:
        if not hint:
            return old
        if old is None:
            pieces = (piece if isinstance(piece, str) else self._array(piece) for piece in hint)
            return libcst.Annotation(libcst.parse_expression("".join(pieces)))
        arrays = [piece for piece in hint if isinstance(piece, HintToWrite)]
        code = self.tree.code_for_node(old.annotation)
        new = _ARRAY.sub(lambda found: self._array(arrays.pop(0), found[0]), code)
        return old.with_changes(
            annotation=libcst.parse_expression(new, self.tree.config_for_parsing)
        )

    def _array(self, hint: HintToWrite, array: str = "") -> str:
        library = hint.library.name
        is_ours = library == "typedtensor" or "typedtensor.Float" in self.imports.local
        home = "typedtensor" if is_ours else "jaxtyping"
        group = self.imports.spelling(f"{home}.{hint.group}", bare=True)
        array = array or self.imports.spelling(f"{library}.{CLASSES[library]}")
        return f'{group}[{array}, "{hint.shape}"]'


def can_take(annotation: str | None, hint: Annotation) -> bool:
    """An annotation that only names the class of its arrays gains their shapes. Any other stays."""
    arrays = [piece for piece in hint if isinstance(piece, HintToWrite)]
    if not all(array.library.name in CLASSES for array in arrays):
        return False
    if annotation is None:
        return True
    rest, count = _ARRAY.subn("", annotation)
    is_alike = count == len(arrays) and rest.lower().count("tuple") == hint.count("tuple[")
    return is_alike and bool(_AROUND_ARRAYS.fullmatch(rest))
