"""What the checker says of PyTorch code is what PyTorch does.

TYPEDTENSOR_PROGRAMS sets how many seeds are tried.
"""

import os

import pytest
from torch_oracle import judge
from torch_samples import layer_cases, operation_cases, program_cases

each_seed = pytest.mark.parametrize("seed", range(int(os.environ.get("TYPEDTENSOR_PROGRAMS", 1))))


def require(verdict, cases, inferred, caught):
    assert not verdict.faults, "\n".join(verdict.faults[:20])
    assert verdict.counts["ran"] >= cases
    assert verdict.inferred >= inferred
    assert verdict.caught >= caught


@each_seed
def test_random_programs(seed):
    require(judge(program_cases(seed, 150), as_programs=True), 900, inferred=0.94, caught=0.82)


@each_seed
def test_operations(seed):
    require(judge(operation_cases(seed, 1)), 1400, inferred=0.8, caught=0.45)


@each_seed
def test_layers(seed):
    require(judge(layer_cases(seed, 3)), 600, inferred=0.84, caught=0.5)
