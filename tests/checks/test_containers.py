import collections
import dataclasses
import types
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Generic, Literal, NamedTuple, NotRequired, TypedDict, TypeVar, Unpack

import pytest
from checks.vocabulary import F, Nested, refused, taking
from typing_extensions import TypeAliasType

import typedtensor as tt
from typedtensor import PyTree, zeros
from typedtensor._native.checker import Scope

N = F("n")
T = TypeVar("T")


class Pair(NamedTuple):
    x: N
    y: N


class Fields(TypedDict):
    x: N
    y: "NotRequired[N]"


class Box(NamedTuple, Generic[T]):
    item: T


class Stack(list[T]):
    pass


Many = TypeAliasType("Many", list[T], type_params=(T,))


def by_number(items):
    return dict(enumerate(items))


@pytest.mark.parametrize(
    ("hint", "collect"),
    [
        (list[N], list),
        (tuple[N, ...], tuple),
        (tuple[(N,) * 10], tuple),
        (tuple[N, *tuple[N, ...], N], tuple),
        (Sequence[N], tuple),
        (Iterable[N], list),
        (collections.deque[N], collections.deque),
        (dict[int, N], by_number),
        (Mapping[int, N], lambda items: types.MappingProxyType(by_number(items))),
        (collections.abc.ValuesView[N], lambda items: by_number(items).values()),
        (list[N | None] | None, list),
        (Stack[N], Stack),
        (Many[N], list),
        (Nested, list),
        (PyTree[N], by_number),
    ],
)
def test_every_item_is_checked_and_named(hint, collect):
    f = taking(hint)
    f(collect([zeros(3)] * 10))
    for index in range(10):
        items = [zeros(3)] * 10
        items[index] = zeros(3, 1)
        with refused(f"argument 'a[{index}]' has shape (3, 1)"):
            f(collect(items))
    with refused("'a[9]'", "n = 3, from axis 0 of 'a[0]'"):
        f(collect([zeros(3)] * 9 + [zeros(4)]))


@pytest.mark.parametrize(
    ("hint", "holding", "path"),
    [
        (Pair, lambda y: Pair(zeros(3), y), ".y"),
        (Fields, lambda y: {"x": zeros(3), "y": y}, '["y"]'),
        (Box[N], Box, ".item"),
        (frozenset[N], lambda y: frozenset([y]), "[0]"),
        (dict[N, int], lambda y: {y: 1}, ".keys()[0]"),
        (dict[str, list[Pair]], lambda y: {"k": [Pair(y, zeros(3))]}, '["k"][0].x'),
        (Nested, lambda y: [[], [[y]]], "[1][0][0]"),
    ],
)
def test_fields_are_checked_with_the_calls_sizes(hint, holding, path):
    f = taking(N, hint)
    f(zeros(3), holding(zeros(3)))
    with refused(f"argument 'b{path}'", "its rank is 2"):
        f(zeros(3), holding(zeros(3, 3)))
    with refused(f"the result{path}", "n = 3, from axis 0 of 'a'"):
        taking(N, Any, result=hint)(zeros(3), holding(zeros(4)))


@pytest.mark.parametrize(
    ("hint", "value", "words"),
    [
        (list[N], (zeros(1),), "is (<Tensor>,) (tuple), expected list[Float[Tensor, 'n']]"),
        (tuple[N, N], (zeros(1),), "has length 1"),
        (dict[str, N], {1: zeros(1)}, "expected str"),
        (Pair, (zeros(1), zeros(1)), "Pair"),
        (Fields, {"y": zeros(1)}, "lacks the key 'x'"),
    ],
)
def test_the_container_itself_is_checked(hint, value, words):
    with refused(words, error=tt.TensorTypeError):
        taking(hint)(value)


def test_unpacked_keywords():
    @tt.checked
    def f(**fields: Unpack[Fields]):
        return len(fields)

    assert f(x=zeros(2)) == 1
    with refused("'fields[\"y\"]'"):
        f(x=zeros(2), y=zeros(3))


def test_a_dataclass_argument_is_checked_with_variables_of_its_own():
    @dataclasses.dataclass
    class Node:
        x: N
        y: N = None
        parent: "Node | None" = None
        other: "OnlyForMypy" = None

    f = taking(N, Node)
    loop = Node(zeros(5))
    loop.parent = loop
    f(zeros(2), loop)
    with refused("'b.y'", "from axis 0 of 'b.x'"):
        f(zeros(2), Node(zeros(5), zeros(2)))


def test_an_iterator_is_not_used_up():
    assert len(list(taking(Iterable[N])(iter([zeros(1)] * 3)))) == 3


def test_each_item_is_read_once():
    reads = []

    class Counted:
        dtype = "float32"

        @property
        def shape(self):
            reads.append(1)
            return (4,)

    taking(list[tt.Float[Any, "2*n"]], N)([Counted()] * 1000, zeros(2))
    assert len(reads) == 1000


@pytest.mark.parametrize("wrong", [0, 1, 999])
def test_a_long_list_of_expressions_keeps_the_scope_small(wrong):
    """Every later check looks through the scope, so one that grew would cost quadratic time."""

    @tt.checked
    def f(early: list[F("2*n")], x: N, late: list[F("2*n")]):
        return Scope.current().mark()

    items = [zeros(4)] * 1000
    assert f(items, zeros(2), items) == 2
    items[wrong] = zeros(6)
    with refused(f"'early[{wrong}]'"):
        f(items, zeros(2), [])
    with refused(f"'late[{wrong}]'"):
        f([], zeros(2), items)


def test_trees_skip_none_and_stop_at_leaves():
    assert isinstance({"a": [zeros(2), None], "b": Pair(zeros(2), zeros(2))}, PyTree[N])
    assert isinstance([(1, 2), {"k": (3, 4)}], PyTree[tuple[int, int]])
    assert not isinstance([(1, 2), 3], PyTree[tuple[int, int]])
    assert not isinstance([zeros(2), zeros(3)], PyTree[N])
    assert taking(PyTree)(3) == 3


@pytest.mark.parametrize(
    ("structure", "right", "wrong"),
    [
        ("T", (5, 6), [5, 6]),
        ("S T", {"k": (5, 6)}, ({"k": 5}, {"k": 6})),
        ("T ...", ([1, 2], 3), (1, 2, 3)),
        ("... T", [(1, 2), {"x": (3, 4)}], [(1, 2), 3]),
    ],
)
def test_tree_structures(structure, right, wrong):
    f = taking(PyTree[int, "T"], PyTree[Any, Literal["S"]], PyTree[int, structure])
    f((1, 2), {"k": 3}, right)
    with refused("'c' has structure", "T = (*, *), from 'a'", error=tt.TensorTypeError):
        f((1, 2), {"k": 3}, wrong)


def test_a_question_mark_binds_for_each_leaf():
    tree = PyTree[F("b ?n"), "T"]
    f = taking(tree, tree)
    first = {"w": zeros(2, 3), "v": zeros(2, 4)}
    f(first, {"v": zeros(2, 4), "w": zeros(2, 3)})
    with refused("'b[\"v\"]'", "axis 1 is 3, but n = 4, from axis 1 of 'a[\"v\"]'"):
        f(first, {"v": zeros(2, 3), "w": zeros(2, 4)})
    with refused("b = 2"):
        f(first, {"v": zeros(2, 4), "w": zeros(1, 3)})
    with refused("needs a PyTree", error=tt.AnnotationError):
        taking(F("?n"))(zeros(1))
