"""`PyTree[leaf, "T"]`: nested lists, tuples and mappings, and what is registered with JAX."""

from __future__ import annotations

import sys
from collections.abc import Mapping
from typing import Any, NamedTuple

from typedtensor._checks.arrays import LEAF_SCOPE
from typedtensor._checks.mismatch import Mismatch, Names, PathStep, Place, place_text
from typedtensor._checks.nodes import ANYTHING, Node, attempt, notes
from typedtensor._errors import AnnotationError, TensorTypeError
from typedtensor._native.checker import Scope


class Structure(NamedTuple):
    """A container with its leaves left out. A leaf is None."""

    kind: type
    keys: tuple[Any, ...]
    children: tuple[Structure | None, ...]


class _Named(NamedTuple):
    """The note on a structure's name."""

    structure: Structure | None
    place: Place
    leaf_scopes: list[Scope]


def tree_of(leaf: Node, words: tuple[str, ...]) -> Node:
    has_own_axes = any(axis.per_leaf for spec in leaf.specs for axis in spec.shape)
    note = f"structure {' '.join(words)}"

    def check(value: Any, scope: Scope, place: Place) -> Mismatch | None:
        known: _Named | None = notes(scope).get(note)
        leaf_scopes = known.leaf_scopes if known else []
        walk = _Walk(leaf, scope, leaf_scopes if has_own_axes and words else None)
        found = walk.visit(value, place)
        if walk.leaf_scopes is not None:
            notes(scope).pop(LEAF_SCOPE, None)
        if isinstance(found, Mismatch) or not words:
            return found if isinstance(found, Mismatch) else None
        if not known:
            notes(scope)[note] = _Named(found, place, leaf_scopes)
        return _compare(found, words, scope, place)

    # A composite structure needs its parts bound first.
    return Node(check, leaf.specs, deep=True, ambiguous=leaf.ambiguous or len(words) > 1)


class _Walk:
    def __init__(self, leaf: Node, scope: Scope, leaf_scopes: list[Scope] | None) -> None:
        self.leaf, self.scope, self.leaf_scopes = leaf, scope, leaf_scopes
        self.count = 0

    def visit(self, value: Any, place: Place) -> Structure | Mismatch | None:
        if self.leaf_scopes is not None:
            if self.count == len(self.leaf_scopes):
                self.leaf_scopes.append(Scope())
            notes(self.scope)[LEAF_SCOPE] = self.leaf_scopes[self.count]
        as_leaf = attempt(self.leaf.check, value, self.scope, place)
        opened = _open(value) if as_leaf or self.leaf is ANYTHING else None
        if opened is None:
            self.count += 1
            return as_leaf
        kind, items = opened
        children = []
        for key, item in items:
            child = self.visit(item, (place, key))
            if isinstance(child, Mismatch):
                is_nearer = as_leaf and child.wrong_class and not as_leaf.wrong_class
                return as_leaf if is_nearer else child
            children.append(child)
        return Structure(kind, tuple(key for key, _ in items), tuple(children))


def _open(value: Any) -> tuple[type, list[tuple[Any, Any]]] | None:
    if value is None:
        return type(None), []
    if isinstance(value, Mapping):
        return type(value), sorted(value.items(), key=lambda item: repr(item[0]))
    if isinstance(value, list | tuple):
        fields = getattr(value, "_fields", None)
        keys = [PathStep(f".{field}") for field in fields] if fields else range(len(value))
        return type(value), list(zip(keys, value, strict=True))
    if jax_trees := sys.modules.get("jax.tree_util"):
        items, definition = jax_trees.tree_flatten_with_path(value, lambda part: part is not value)
        if definition.node_data() is not None:
            return type(value), [(PathStep(jax_trees.keystr(path)), item) for path, item in items]
    return None


def _compare(
    found: Structure | None, words: tuple[str, ...], scope: Scope, place: Place
) -> Mismatch | None:
    parts: dict[str, _Named] = {}
    wanted: Structure | None = None
    for name in (word for word in reversed(words) if word != "..."):
        if f"structure {name}" not in notes(scope):
            raise AnnotationError(f"nothing has bound {name} of the structure {' '.join(words)!r}")
        parts[name] = notes(scope)[f"structure {name}"]
        wanted = _graft(parts[name].structure, wanted)
    fits = _starts_with if words[-1] == "..." else _ends_in if words[0] == "..." else _equals
    if fits(found, wanted):
        return None

    def reasons(names: Names) -> str:
        origins = (
            f"\n  {name} = {_text(part.structure)}, from {place_text(part.place, names)}"
            for name, part in reversed(parts.items())
        )
        return f'has structure {_text(found)}, expected "{" ".join(words)}"{"".join(origins)}'

    return Mismatch(TensorTypeError, place, reasons)


def _graft(tree: Structure | None, leaf: Structure | None) -> Structure | None:
    if tree is None:
        return leaf
    return tree._replace(children=tuple(_graft(child, leaf) for child in tree.children))


def _equals(tree: Structure | None, other: Structure | None) -> bool:
    return tree == other


def _starts_with(tree: Structure | None, top: Structure | None) -> bool:
    if top is None:
        return True
    if tree is None or tree[:2] != top[:2]:
        return False
    return all(map(_starts_with, tree.children, top.children))


def _ends_in(tree: Structure | None, bottom: Structure | None) -> bool:
    return tree == bottom or (
        tree is not None and all(_ends_in(child, bottom) for child in tree.children)
    )


def _text(tree: Structure | None, depth: int = 4) -> str:
    if tree is None or tree.kind is type(None):
        return "*" if tree is None else "None"
    is_indexed = tree.kind in (list, tuple)
    items = [
        ("" if is_indexed else f"{key if isinstance(key, PathStep) else repr(key)}: ")
        + _text(child, depth - 1)
        for key, child in zip(tree.keys[: 6 if depth else 0], tree.children, strict=False)
    ]
    if len(items) < len(tree.keys):
        items.append(f"... {len(tree.keys)} in all")
    brackets = "[]" if tree.kind is list else "()" if tree.kind is tuple else "{}"
    name = "" if is_indexed or tree.kind is dict else tree.kind.__name__
    return f"{name}{brackets[0]}{', '.join(items)}{brackets[1]}"
