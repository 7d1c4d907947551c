"""Gives `Machine` its recursive steps, from the modules that are written in terms of them."""

from __future__ import annotations

import ast

from typedtensor.checker.interpreter import (
    attributes,
    calls,
    conditions,
    definitions,
    expressions,
    instances,
    sequences,
    statements,
)
from typedtensor.checker.interpreter.machine import Machine


class Interpreter(Machine):
    # Each function takes the machine first, so it serves as a method as it is.
    evaluate = expressions.evaluate
    run = statements.run
    run_block = statements.run_block
    define = definitions.define
    call = calls.call
    load = attributes.load
    find = attributes.find
    find_plainly = attributes.find_plainly
    store_plainly = attributes.store_plainly
    items_of = sequences.items_of
    instance_of = instances.of_annotation

    def decide(self, node: ast.expr) -> bool | None:
        return conditions.test(self, node).answer
