"""Keeps the group and the shape string of `Float[Tensor, "b n"]`, which mypy would drop.

They become the unused argument of an alias that expands to the array type. So they reach the cache
and the daemon with every signature, yet mypy's own checks never see them.
"""

from __future__ import annotations

from mypy.nodes import (
    GDEF,
    AssignmentStmt,
    Context,
    Expression,
    ExpressionStmt,
    ImportFrom,
    IndexExpr,
    MemberExpr,
    MypyFile,
    NameExpr,
    ReturnStmt,
    StrExpr,
    SymbolTableNode,
    TupleExpr,
    TypeAlias,
    TypeAliasStmt,
    get_member_expr_fullname,
)
from mypy.semanal import SemanticAnalyzer
from mypy.server.subexpr import get_subexpressions
from mypy.types import (
    ANNOTATED_TYPE_NAMES,
    AnyType,
    LiteralType,
    RawExpressionType,
    Type,
    TypeAliasType,
    TypeOfAny,
    TypeVarId,
    TypeVarType,
    UnboundType,
    UnionType,
    get_proper_type,
)

from typedtensor._hints import grammar
from typedtensor._hints.groups import GROUPS
from typedtensor.mypy.findings import HINT

_ALIAS = "Hinted@typedtensor"

Spelling = tuple[str, str]  # the group, with any properties after commas, and the shape string


def spelling_of(declared: Type) -> tuple[Type, Spelling] | None:
    """The array type and the spelling of a hint, looking through the user's own aliases."""
    while isinstance(declared, TypeAliasType) and declared.alias and not declared.is_recursive:
        if declared.alias.name == _ALIAS:
            text = get_proper_type(declared.args[1])
            assert isinstance(text, LiteralType)
            group, _, shape = str(text.value).partition(" ")
            return declared.args[0], (group, shape)
        declared = declared._expand_once()
    return None


def written_spelling(hint: UnboundType, module: MypyFile) -> Spelling | None:
    """The spelling of an `Annotated[...]` in an annotation, if it is a dtype group in disguise."""
    group = _group_named(hint.name, module)
    if group is None or len(hint.args) < 2:
        return None
    group = _with_properties(group, [getattr(extra, "name", "") for extra in hint.args[2:]])
    shape: object = hint.args[1]
    if isinstance(shape, RawExpressionType) and shape.base_type_name == "builtins.str":
        return group, str(shape.literal_value)
    if isinstance(shape, (UnboundType, UnionType)) and shape.original_str_expr is not None:
        return group, shape.original_str_expr
    return None


def expression_spelling(hint: Expression, module: MypyFile) -> tuple[Expression, Spelling] | None:
    """The array and the spelling of an expression that looks like `Float[Tensor, "n"]`."""
    if isinstance(hint, IndexExpr) and isinstance(hint.index, TupleExpr):
        group, items = _group_named(dotted_name(hint.base), module), hint.index.items
        if group and len(items) >= 2 and isinstance(items[1], StrExpr):
            return items[0], (
                _with_properties(group, list(map(dotted_name, items[2:]))),
                items[1].value,
            )
    return None


def hints_in_expressions(analyzer: SemanticAnalyzer) -> dict[tuple[int, int], list[Spelling]]:
    """The hints in the current statement's aliases and casts, by the position of their array.

    mypy strips these before it calls any hook. Nested hints are listed from the inside out.
    """
    statement = analyzer.statement
    found: dict[tuple[int, int], list[Spelling]] = {}
    if not isinstance(statement, (AssignmentStmt, TypeAliasStmt, ReturnStmt, ExpressionStmt)):
        return found
    for expression in get_subexpressions(statement):
        if isinstance(expression, IndexExpr) and (
            hint := expression_spelling(expression, analyzer.cur_mod_node)
        ):
            symbol = analyzer.lookup_qualified(dotted_name(expression.base), expression, True)
            if symbol and symbol.fullname in ANNOTATED_TYPE_NAMES:
                array, spelling = hint
                while inner := expression_spelling(array, analyzer.cur_mod_node):
                    array = inner[0]
                found.setdefault((array.line, array.column), []).insert(0, spelling)
    return found


def local_alias(fullname: str, analyzer: SemanticAnalyzer) -> Type | None:
    """The hint that an alias inside a function stands for, which mypy would expand and lose."""
    for scope in reversed(analyzer.locals):
        symbol = scope.get(fullname.rpartition(".")[2]) if scope else None
        if symbol and isinstance(alias := symbol.node, TypeAlias) and alias.fullname == fullname:
            return alias.target if spelling_of(alias.target) and not alias.alias_tvars else None
    return None


def hinted(array: Type, spelling: Spelling, where: Context, analyzer: SemanticAnalyzer) -> Type:
    group, shape = spelling
    if fault := fault_in(shape):
        analyzer.fail(fault, where, code=HINT)
        shape = "..."
    text = LiteralType(f"{group} {shape}", analyzer.named_type("builtins.str"))
    return TypeAliasType(_alias_of(analyzer), [array, text], where.line, where.column)


def fault_in(shape: str) -> str | None:
    try:
        grammar.parse(shape)
    except grammar.ShapeSyntaxError as error:
        return f"{error.problem}, at character {error.position + 1} of {error.source[:100]!r}"
    return None


def _alias_of(analyzer: SemanticAnalyzer) -> TypeAlias:
    module = analyzer.cur_mod_node
    if _ALIAS not in module.names:
        fullname = f"{module.fullname}.{_ALIAS}"
        anything, omitted = analyzer.object_type(), AnyType(TypeOfAny.from_omitted_generics)
        array, text = (
            TypeVarType(name, name, TypeVarId(number, namespace=fullname), [], anything, omitted)
            for number, name in enumerate(("Array", "Text"), 1)
        )
        alias = TypeAlias(array, fullname, module.fullname, -1, -1, alias_tvars=[array, text])
        module.names[_ALIAS] = SymbolTableNode(GDEF, alias, module_public=False, module_hidden=True)
    node = module.names[_ALIAS].node
    assert isinstance(node, TypeAlias)
    return node


def dotted_name(reference: Expression) -> str:
    if isinstance(reference, MemberExpr):
        return get_member_expr_fullname(reference) or ""
    return reference.name if isinstance(reference, NameExpr) else ""


def _with_properties(group: str, names: list[str]) -> str:
    """For `Float[torch.Tensor, "n", WithGradient, CUDA]`."""
    return ",".join([group, *(name.rpartition(".")[2] for name in names)])


def _group_named(name: str, module: MypyFile) -> str | None:
    for statement in module.imports:
        if isinstance(statement, ImportFrom) and statement.id != "typing":
            for original, alias in statement.names:
                if alias == name and original in GROUPS:
                    return original
    group = name.rpartition(".")[2]
    return group if group in GROUPS else None
