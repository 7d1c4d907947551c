"""Checked functions, classes and hints on their way to other processes. A copy still checks."""

import copy
import functools
import os
import pickle
import subprocess
import sys

import cloudpickle
import pytest
from checks.vocabulary import F, refused

import typedtensor as tt

DEFINITIONS = """
import asyncio, dataclasses, functools, inspect, typing
from beartype import beartype
from beartype.roar import BeartypeCallHintViolation
import typedtensor as tt
from typedtensor import Float, Tensor, ones

Vector = Float[Tensor, "n"]
Bounded = typing.TypeVar("Bounded", bound="Vector")
Tree = tt.PyTree[Vector, "T"]
assert isinstance(ones(2), Vector) and isinstance([ones(2)], Tree)

class Single(tt.AbstractDtype):
    dtypes = ["float32"]

@dataclasses.dataclass
class Pair:
    a: Vector
    b: Vector

@tt.checked
def recursive(a: Vector, b: Single[Tensor, "n"], depth: int = 2) -> Vector:
    return recursive(a, b, depth - 1) if depth else a

@tt.checked
def never_called(a: Bounded, b: "DefinedLater"): ...

DefinedLater = Vector

@tt.checked
def takes_record(pair: Pair): ...

@tt.checked
async def later(a: Vector, b) -> Vector:
    return b

@beartype
def bare(a: Vector, b: Vector): ...

@tt.checked
@dataclasses.dataclass
class Record:
    a: Vector
    b: Vector

@dataclasses.dataclass
@tt.checked
class CheckedFirst:
    a: Vector
    b: Vector

@tt.checked
class Row(typing.NamedTuple):
    a: Vector
    b: Vector

def make_local():
    Local = Float[Tensor, "size"]

    @tt.checked
    class Layer(tt.nn.Module):
        def __init__(self, size: int) -> None:
            super().__init__()

        def forward(self, x: Local) -> Local:
            return x

        @staticmethod
        def static(a: Local, b: Local): ...

    return Layer

Layer = make_local()
layer = Layer(2)
recursive(ones(2), ones(2)), layer(ones(2))

def awaits(b):
    assert inspect.iscoroutinefunction(later)
    asyncio.run(later(ones(2), b))

def tests_instances(b):
    with tt.scope():
        if not (isinstance(ones(2), Vector) and isinstance([b], Tree)):
            raise tt.ShapeError("it does not fit")

CALLS = {
    **{
        f.__name__: functools.partial(f, ones(2))
        for f in (recursive, never_called, bare, Record, CheckedFirst, Row, Layer.static)
    },
    "record": lambda b: takes_record(Pair(ones(2), b)),
    "instance": layer,
    "method": layer.forward,
    "class": lambda b: Layer(2)(b),
    "partial": tt.checked(functools.partial(recursive.__wrapped__, ones(2))),
    "coroutine": awaits,
    "isinstance": tests_instances,
}

def faults(calls):
    found = []
    for name, call in calls.items():
        call(ones(2))
        try:
            call(ones(3))
            found.append(name)
        except (tt.ShapeError, BeartypeCallHintViolation):
            pass
    return found
"""
# The worker has none of these names.
THROUGH_JOBLIB = """
import joblib
task = joblib.delayed(lambda calls: (faults(calls), calls))
[(unchecked, returned)] = joblib.Parallel(2)([task(CALLS)])
assert not unchecked, unchecked
assert faults(returned) == faults(CALLS) == []
"""


def run(script, folder):
    (folder / "script.py").write_text(script)
    environment = os.environ | {"PYTHONWARNINGS": "error"}
    done = subprocess.run(
        [sys.executable, "script.py"], cwd=folder, env=environment, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr


@pytest.mark.parametrize("start", ["", "from __future__ import annotations"])
def test_what_a_script_defines_is_checked_in_a_worker(start, tmp_path):
    run(start + DEFINITIONS + THROUGH_JOBLIB, tmp_path)


def test_plain_pickle_names_a_scripts_function_and_dill_copies_it(tmp_path):
    script = """
import dill, pickle, pytest, typedtensor as tt
@tt.checked
def f(x: tt.Float[tt.Tensor, "2"]): ...
assert pickle.loads(pickle.dumps(f)) is f
sent = dill.dumps(f)
del f
with pytest.raises(tt.ShapeError):
    dill.loads(sent)(tt.ones(3))
"""
    run(script, tmp_path)


def same_size(a: F("n"), b: F("n")): ...


@tt.checked
def importable(a: F("n"), b: F("n")): ...


def assert_checks(function):
    function(tt.ones(2), tt.ones(2))
    with refused("argument 'b'", "n = 2"):
        function(tt.ones(2), tt.ones(3))


def test_an_importable_function_goes_by_name_unless_its_module_is_registered():
    assert cloudpickle.loads(cloudpickle.dumps(importable)) is importable
    cloudpickle.register_pickle_by_value(sys.modules[__name__])
    try:
        whole = cloudpickle.loads(cloudpickle.dumps(importable))
    finally:
        cloudpickle.unregister_pickle_by_value(sys.modules[__name__])
    assert whole is not importable
    assert_checks(whole)


@pytest.mark.parametrize("protocol", [2, 5])
def test_a_function_checked_under_another_name_pickles(protocol):
    for checked in (tt.checked(same_size), tt.checked(functools.partial(same_size))):
        assert_checks(pickle.loads(pickle.dumps(checked, protocol)))
        assert_checks(copy.deepcopy(checked))
    checked = tt.checked(same_size)
    assert copy.copy(checked) is copy.deepcopy(checked) is checked


def test_a_copy_made_beside_pytorch_checks_its_tensors():
    import torch

    @tt.checked
    def f(a: tt.Float[torch.Tensor, "2"]): ...

    copied = cloudpickle.loads(cloudpickle.dumps(f))
    copied(torch.ones(2))
    with refused("argument 'a'"):
        copied(torch.ones(3))


def test_an_unresolved_annotation_is_an_error_in_the_copy_too():
    @tt.checked
    def f(a: "Absent"): ...

    with refused("'Absent' is not defined", error=tt.AnnotationError):
        cloudpickle.loads(cloudpickle.dumps(f))(1)
