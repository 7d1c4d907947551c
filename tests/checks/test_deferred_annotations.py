"""From Python 3.14 an annotation may name what is defined later, with no quotes and no import."""

import dataclasses
import sys
from typing import NamedTuple, TypedDict

import pytest
from checks.vocabulary import refused

import typedtensor as tt
from typedtensor import Float, Tensor, zeros

pytestmark = pytest.mark.skipif(sys.version_info < (3, 14), reason="annotations are eager")


def test_a_class_that_names_itself():
    @tt.checked
    class Node:
        weight: Float[Tensor, "n"]
        parent: Node | None

        def __init__(self, weight: Float[Tensor, "n"]):
            self.weight, self.parent = weight, None

        def child(self, x: Float[Tensor, "n"], like: Node) -> Node:
            return like

    node = Node(zeros(3))
    assert node.child(zeros(3), node) is node
    with refused("'x'"):
        node.child(zeros(4), node)
    with refused("'like'", error=TypeError):
        node.child(zeros(3), 1)


@pytest.mark.parametrize("checked_first", [False, True])
def test_a_dataclass_that_names_a_later_alias(checked_first):
    class Pair:
        first: Vector
        second: Vector

    decorators = [dataclasses.dataclass, tt.checked][:: -1 if checked_first else 1]
    Pair = decorators[1](decorators[0](Pair))
    Vector = Float[Tensor, "n"]  # noqa: F841
    Pair(zeros(2), zeros(2))
    with refused("second' has shape"):
        Pair(zeros(2), zeros(3))


def test_a_function_that_names_later_records():
    @tt.checked
    def f(batch: Batch, row: Row) -> Vector:
        return batch["x"]

    class Batch(TypedDict):
        x: Vector

    class Row(NamedTuple):
        y: Vector

    Vector = Float[Tensor, "n"]  # noqa: F841
    f({"x": zeros(2)}, Row(zeros(2)))
    with refused("'row"):
        f({"x": zeros(2)}, Row(zeros(3)))


def test_a_custom_function_that_names_a_missing_type():
    class Double(tt.autograd.Function):
        @staticmethod
        def forward(x: OnlyForTypeCheckers, factor=2):
            return x * factor

        @staticmethod
        def setup_context(ctx, inputs, output):
            pass

        @staticmethod
        def backward(ctx, grad):
            return grad * 2, None

    assert Double.apply(tt.ones(1), factor=2).item() == 2
