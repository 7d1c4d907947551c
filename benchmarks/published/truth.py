"""Runs a model on PyTorch: the type of each tensor that it assigns, and the mutants that raise."""

import ast
import builtins
import gc
import importlib.abc
import importlib.machinery
import sys
import types
import warnings
from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple
from unittest import mock

from published import mistakes
from published.cases import Case
from published.mistakes import Mutant

# The packages import these for training, data and options that no model here uses.
ABSENT = ("torchvision", "accelerate", "ema_pytorch", "assoc_scan")
# A mutant that raises one of these is broken as Python, whatever its tensors are.
NOT_OF_TENSORS = (SyntaxError, NameError, AttributeError, TypeError, KeyError, ArithmeticError)

Target = tuple[str, int, int]  # the path, line and column of a name that is assigned
TensorType = tuple[tuple[int, ...], str]


class Truth(NamedTuple):
    types: dict[Target, set[TensorType]]
    raising: dict[Mutant, str]  # each with its exception


def of(case: Case, mutants: int) -> Truth:
    """Tries mutants in a fixed random order, until so many have raised."""
    with warnings.catch_warnings(action="ignore"), _stand_ins(case):
        paths = _files_run(case)
        functions = [
            function
            for function in gc.get_objects()
            if type(function) is types.FunctionType and function.__code__.co_filename in paths
        ]
        seen, executed = _traced(case, paths, functions)
        raising: dict[Mutant, str] = {}
        for mutant in mistakes.shuffled(executed, case.name):
            if len(raising) == mutants:
                break
            try:
                with _replaced(functions, {mutant.path: ast.parse(mutant.source)}):
                    _run(case)
            except NOT_OF_TENSORS:
                pass
            except Exception as error:
                raising[mutant] = repr(error)
    return Truth(seen, raising)


def _run(case: Case) -> None:
    import torch

    torch.manual_seed(0)
    exec(case.program, {})


def _files_run(case: Case) -> set[str]:
    _run(case)  # so that what only imports run is left out
    paths, before = set(), sys.getprofile()
    sys.setprofile(lambda frame, event, argument: paths.add(frame.f_code.co_filename))
    try:
        _run(case)
    finally:
        sys.setprofile(before)
    folder = case.folder
    return {path for path in paths if Path(path).is_relative_to(folder)}


def _traced(
    case: Case, paths: set[str], functions: list[types.FunctionType]
) -> tuple[dict[Target, set[TensorType]], dict[str, set[int]]]:
    import torch

    seen: dict[Target, set[TensorType]] = defaultdict(set)
    executed: dict[str, set[int]] = defaultdict(set)

    def note(path: str, line: int, column: int | None = None, value: object = None) -> None:
        if column is None:
            executed[path].add(line)
        elif isinstance(value, torch.Tensor):
            dtype = str(value.dtype).removeprefix("torch.")
            seen[path, line, column].add((tuple(value.shape), dtype))

    trees = {path: _Tracer(path).visit(ast.parse(Path(path).read_bytes())) for path in paths}
    with mock.patch.object(builtins, "__note__", note, create=True), _replaced(functions, trees):
        _run(case)
    return dict(seen), executed


class _Tracer(ast.NodeTransformer):
    """Adds a call of `__note__` before each simple statement, and after it for each target."""

    def __init__(self, path: str) -> None:
        self.path = path

    def visit(self, node: ast.AST) -> Any:
        if not isinstance(node, (ast.Assign, ast.AnnAssign, ast.AugAssign, ast.Return, ast.Expr)):
            return node if isinstance(node, ast.expr) else self.generic_visit(node)
        if isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant):
            return node  # a docstring must stay first
        targets = [
            self._note(node, f"{part.lineno}, {part.col_offset}, {ast.unparse(part)}")
            for part in ast.walk(node)
            if is_target(part) and node.value
            if (part.lineno, part.col_offset) < (node.value.lineno, node.value.col_offset)
        ]
        return [self._note(node, str(node.lineno)), node, *targets]

    def _note(self, place: ast.stmt, arguments: str) -> ast.stmt:
        return ast.increment_lineno(
            ast.parse(f"__note__({self.path!r}, {arguments})").body[0], place.lineno - 1
        )


def is_target(node: ast.AST) -> bool:
    return isinstance(node, (ast.Name, ast.Attribute)) and isinstance(node.ctx, ast.Store)


@contextmanager
def _replaced(
    functions: list[types.FunctionType], trees: Mapping[str, ast.Module]
) -> Iterator[None]:
    """Gives live functions new code. Importing a package again for each mutant would take hours."""

    def key(code: types.CodeType) -> object:
        return code.co_filename, code.co_qualname, code.co_firstlineno, code.co_freevars

    codes = [compile(tree, path, "exec") for path, tree in trees.items()]
    for code in codes:
        codes += (inner for inner in code.co_consts if isinstance(inner, types.CodeType))
    new = {key(code): code for code in codes if code.co_name != "<lambda>"}
    old = [(function, function.__code__) for function in functions]
    for function, code in old:
        function.__code__ = new.get(key(code), code)
    try:
        yield
    finally:
        for function, code in old:
            function.__code__ = code


class _Blank(type):
    """A class that has every public attribute, and takes any arguments."""

    def __getattr__(cls, name: str) -> Any:
        return _blank(name)


def _blank(name: str) -> type:
    if name.startswith("_"):
        raise AttributeError(name)
    return _Blank(name, (), {"__init__": lambda self, *args, **keywords: None})


class _StandIns(importlib.abc.MetaPathFinder, importlib.abc.Loader):
    def find_spec(self, name: str, path: object, target: object = None) -> Any:
        if name.partition(".")[0] not in ABSENT:
            return None
        return importlib.machinery.ModuleSpec(name, self, is_package=True)

    def exec_module(self, module: types.ModuleType) -> None:
        vars(module)["__getattr__"] = _blank


@contextmanager
def _stand_ins(case: Case) -> Iterator[None]:
    """transformers does without these packages, and would use them if it found them."""
    finders = [] if case.package == "transformers" else [_StandIns()]
    with mock.patch.object(sys, "meta_path", [*finders, *sys.meta_path]):
        yield
    for name, module in list(sys.modules.items()):
        if name.startswith(ABSENT) and isinstance(module.__loader__, _StandIns):
            del sys.modules[name]
