"""Checks that each `Python` declaration has a body that fits it."""

import ast
from functools import cache

from .model import ROOT, Operation

RESULT_PROPERTIES = {"result_dtype", "result_device", "result_shape"}
# The kinds that native/python/python_body.cpp converts.
PASSED_KINDS = {
    *("Tensor", "Operand", "Tensors", "Like", "Number", "AnyNumber", "Bool", "Int", "Float"),
    *("Text", "Ints", "Floats", "Dim", "NewDim", "Dims", "DimPairs", "Generator"),
}


def module_of(operation: Operation) -> str:
    return f"typedtensor._composites.{operation.family}.{operation.topic}"


@cache
def functions_of(file: str) -> dict[str, ast.arguments]:
    """Read as text, since `typedtensor` cannot be imported before it is built."""
    path = ROOT / file
    nodes = ast.parse(path.read_text(encoding="utf-8")).body if path.exists() else []
    return {node.name: node.args for node in nodes if isinstance(node, ast.FunctionDef)}


def require_body(operation: Operation) -> None:
    file = f"{module_of(operation).replace('.', '/')}.py"
    taken = functions_of(file).get(operation.identifier)
    if taken is None:
        raise operation.mistake(f"needs a function of its name in {file}")
    if taken.vararg or taken.kwarg or taken.kwonlyargs or taken.defaults:
        raise operation.mistake("has a body with a default, `*` or `**`")
    offered = {p.name for p in operation.parameters if p.kind.native in PASSED_KINDS}
    offered |= RESULT_PROPERTIES
    for parameter in (*taken.posonlyargs, *taken.args):
        if parameter.arg not in offered:
            raise operation.mistake(
                f"has a body that takes `{parameter.arg}`; it may take {', '.join(sorted(offered))}"
            )
