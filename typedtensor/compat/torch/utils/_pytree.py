"""Nested containers of leaves, which libraries flatten and rebuild."""

from __future__ import annotations

import dataclasses
from collections import OrderedDict, defaultdict, deque, namedtuple
from collections.abc import Callable, Iterable, Iterator
from typing import Any, NamedTuple

Context = PyTree = KeyEntry = Any
IsLeaf = Callable[[Any], bool] | None


class NodeDef(NamedTuple):
    type: Any
    flatten_fn: Callable[[Any], tuple[Iterable[Any], Any]]
    unflatten_fn: Callable[[list[Any], Any], Any]


SUPPORTED_NODES: dict[Any, NodeDef] = {}


def register_pytree_node(cls: Any, flatten_fn: Any, unflatten_fn: Any, **serialising: Any) -> None:
    """The keyword arguments serve only the export of programs."""
    SUPPORTED_NODES[cls] = NodeDef(cls, flatten_fn, unflatten_fn)


_register_pytree_node = register_pytree_node


def _dict_flatten(d: dict[Any, Any]) -> tuple[list[Any], Any]:
    return list(d.values()), list(d)


def _dict_unflatten(values: Iterable[Any], context: Any) -> dict[Any, Any]:
    return dict(zip(context, values, strict=True))


register_pytree_node(tuple, lambda node: (node, None), lambda items, _: tuple(items))
register_pytree_node(list, lambda node: (node, None), lambda items, _: list(items))
register_pytree_node(deque, lambda node: (node, node.maxlen), deque)
register_pytree_node(dict, _dict_flatten, _dict_unflatten)
register_pytree_node(
    OrderedDict, _dict_flatten, lambda *parts: OrderedDict(_dict_unflatten(*parts))
)
register_pytree_node(
    defaultdict,
    lambda node: (node.values(), [node.default_factory, list(node)]),
    lambda items, context: defaultdict(context[0], _dict_unflatten(items, context[1])),
)


# Named tuples, which include results such as that of `max`.
register_pytree_node(namedtuple, lambda node: (node, type(node)), lambda items, kind: kind(*items))


def _get_node_type(tree: Any) -> Any:
    is_named = isinstance(tree, tuple) and hasattr(tree, "_fields")
    return namedtuple if is_named and type(tree) not in SUPPORTED_NODES else type(tree)


@dataclasses.dataclass
class TreeSpec:
    """A tree without its leaves. That of a leaf has no `type`."""

    type: Any
    context: Any
    children_specs: list[TreeSpec]

    def __hash__(self) -> int:
        return hash((self.type, *self.children_specs))

    @property
    def num_leaves(self) -> int:
        return 1 if self.is_leaf() else sum(child.num_leaves for child in self.children_specs)

    @property
    def num_children(self) -> int:
        return len(self.children_specs)

    def is_leaf(self) -> bool:
        return self.type is None

    def flatten_up_to(self, tree: Any) -> list[Any]:
        """The parts of `tree` that are where this tree has leaves."""
        if self.is_leaf():
            return [tree]
        node = SUPPORTED_NODES.get(_get_node_type(tree))
        if isinstance(tree, dict) and self.type in (dict, OrderedDict):
            fits, children = tree.keys() == set(self.context), list(map(tree.get, self.context))
        else:
            items, context = node.flatten_fn(tree) if node else ((), None)
            fits, children = (
                _get_node_type(tree) is self.type and context == self.context,
                list(items),
            )
        if not fits or len(children) != self.num_children:
            raise ValueError(f"the trees differ where one has a {self.type.__name__}")
        pairs = zip(self.children_specs, children, strict=True)
        return [part for spec, child in pairs for part in spec.flatten_up_to(child)]

    def unflatten(self, leaves: Iterable[Any]) -> Any:
        leaves = list(leaves)
        if len(leaves) != self.num_leaves:
            raise ValueError(f"the tree has {self.num_leaves} leaves, not {len(leaves)}")
        return self._build(iter(leaves))

    def _build(self, leaves: Iterator[Any]) -> Any:
        node = SUPPORTED_NODES.get(self.type)
        if node is None:
            return next(leaves)
        children = [child._build(leaves) for child in self.children_specs]
        return node.unflatten_fn(children, self.context)


class LeafSpec(TreeSpec):
    def __init__(self) -> None:
        super().__init__(None, None, [])


treespec_leaf = LeafSpec


def _flatten(tree: Any, is_leaf: IsLeaf, leaves: list[Any]) -> TreeSpec:
    node = None if is_leaf and is_leaf(tree) else SUPPORTED_NODES.get(_get_node_type(tree))
    if node is None:
        leaves.append(tree)
        return LeafSpec()
    children, context = node.flatten_fn(tree)
    return TreeSpec(node.type, context, [_flatten(child, is_leaf, leaves) for child in children])


def tree_flatten(tree: Any, is_leaf: IsLeaf = None) -> tuple[list[Any], TreeSpec]:
    leaves: list[Any] = []
    return leaves, _flatten(tree, is_leaf, leaves)


def tree_unflatten(leaves: Iterable[Any], treespec: TreeSpec) -> Any:
    return treespec.unflatten(leaves)


def tree_leaves(tree: Any, is_leaf: IsLeaf = None) -> list[Any]:
    return tree_flatten(tree, is_leaf)[0]


def tree_iter(tree: Any, is_leaf: IsLeaf = None) -> Iterator[Any]:
    return iter(tree_leaves(tree, is_leaf))


def tree_structure(tree: Any, is_leaf: IsLeaf = None) -> TreeSpec:
    return tree_flatten(tree, is_leaf)[1]


def tree_map(func: Callable[..., Any], tree: Any, *rests: Any, is_leaf: IsLeaf = None) -> Any:
    leaves, spec = tree_flatten(tree, is_leaf)
    return spec.unflatten(map(func, leaves, *map(spec.flatten_up_to, rests)))


def tree_map_(func: Callable[..., Any], tree: Any, *rests: Any, is_leaf: IsLeaf = None) -> Any:
    tree_map(func, tree, *rests, is_leaf=is_leaf)
    return tree


def tree_map_only(kind: Any, /, func: Callable[..., Any], tree: Any, is_leaf: IsLeaf = None) -> Any:
    """`kind` is what `isinstance` takes, or a predicate."""
    is_predicate = callable(kind) and not isinstance(kind, type)
    chosen = kind if is_predicate else lambda leaf: isinstance(leaf, kind)
    return tree_map(lambda leaf: func(leaf) if chosen(leaf) else leaf, tree, is_leaf=is_leaf)


def tree_all(pred: Callable[[Any], bool], tree: Any, is_leaf: IsLeaf = None) -> bool:
    return all(map(pred, tree_leaves(tree, is_leaf)))


def tree_any(pred: Callable[[Any], bool], tree: Any, is_leaf: IsLeaf = None) -> bool:
    return any(map(pred, tree_leaves(tree, is_leaf)))
