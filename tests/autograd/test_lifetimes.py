"""Cycles are collected, live graphs are not, and no teardown recurses."""

import gc
import re
import sys
import threading
import weakref
from pathlib import Path

import numpy as np
import pytest

import typedtensor as tt
from afresh import run_afresh


class Owner:
    pass


class Holding(tt.autograd.Function):
    @staticmethod
    def forward(ctx, x, owner):
        ctx.owner = owner
        ctx.save_for_backward(x)
        return x * 2, x * 3

    @staticmethod
    def backward(ctx, first, second):
        return first * ctx.owner.scale + second, None


def with_grad(result):
    holder = tt.zeros(2)
    holder.grad = result
    return holder


def written_into(result):
    base = tt.zeros(2, 2)
    view = base[0]
    base[1] = result
    return view


KEPT = {
    "an output": lambda a, b: a,
    "both outputs": lambda a, b: (a, b),
    "a later result": lambda a, b: (a.sin() + a * b).sum(),
    "results that share a node": lambda a, b: [a * 2, a * 3],
    "views": lambda a, b: (a, a[0], a[1:]),
    "a grad": lambda a, b: with_grad(a),
    "a view of a written base": lambda a, b: written_into(a),
    "another function's saved input": lambda a, b: Holding.apply(a, None),
}


def cycle(keep):
    owner = Owner()
    owner.scale, owner.weight = 5, tt.ones(2, requires_grad=True)
    owner.kept = keep(*Holding.apply(owner.weight, owner))
    return owner


def test_cycles_through_a_context_are_collected():
    owners = {name: weakref.ref(cycle(keep)) for name, keep in KEPT.items()}
    gc.collect()
    assert [name for name, owner in owners.items() if owner() is not None] == []


def run_without_builtins():
    class Doubled(tt.autograd.Function):
        forward = staticmethod(lambda _, x: x * 2)

    gc.disable()
    errors = []
    sys.unraisablehook = errors.append
    result = Doubled.apply(tt.ones(2, requires_grad=True))
    # The `__new__` of a named tuple runs with such globals.
    eval("collect()", {"__builtins__": {}, "collect": gc.collect})
    assert result.requires_grad and not errors
    # An operation's Python body is imported on its first call.
    assert eval(
        "vander(x)", {"__builtins__": {}, "vander": tt.vander, "x": tt.ones(2)}
    ).tolist() == [[1, 1], [1, 1]]


def test_the_first_collection_and_import_may_be_in_code_without_builtins():
    run_afresh(run_without_builtins)


def test_young_cycles_need_no_full_collection():
    gc.collect(0)
    owner = weakref.ref(cycle(KEPT["both outputs"]))
    gc.collect(0)
    assert owner() is None


@pytest.mark.parametrize("generation", [0, 2])
def test_a_cycle_lives_while_any_tensor_leads_to_it(generation):
    owner = cycle(KEPT["an output"])
    outside, weight, alive = owner.kept * 2, owner.weight, weakref.ref(owner)
    gc.collect(0)  # The graph now has an older part, which a young collection skips.
    outside = outside + 1
    del owner
    gc.collect(generation)
    outside.sum().backward()
    assert weight.grad.tolist() == [10, 10]
    del outside
    gc.collect()
    assert alive() is None


def test_a_finaliser_can_rescue_a_graph():
    rescued = []

    class Rescuer(Owner):
        def __del__(self):
            rescued.extend([self.kept * 2, self.weight])

    owner = Rescuer()
    owner.scale, owner.weight = 5, tt.ones(2, requires_grad=True)
    owner.kept = Holding.apply(owner.weight, owner)[0]
    del owner
    gc.collect()
    rescued[0].sum().backward()
    assert rescued[1].grad.tolist() == [10, 10]


def test_cycles_through_shared_memory_are_collected():
    class Bytes(bytearray):
        pass

    class Array(np.ndarray):
        pass

    buffer, array = Bytes(8), np.ones(2).view(Array)
    buffer.tensor = tt.frombuffer(buffer, dtype=tt.float32)
    array.product = tt.from_numpy(array) * tt.ones(2, dtype=tt.float64, requires_grad=True)
    part, alive = buffer.tensor[1:].detach(), [weakref.ref(buffer), weakref.ref(array)]
    del buffer, array
    gc.collect()
    assert alive[0]() is not None and alive[1]() is None and part.tolist() == [0]
    del part
    gc.collect()
    assert alive[0]() is None


def free_long_chains():
    def grad_of(x):
        holder = tt.ones(1, 2)
        holder.grad = x
        return holder

    def chains():
        for link in (
            lambda x: tt.from_numpy(x.numpy()),
            lambda x: tt.from_dlpack(np.from_dlpack(x)),
            lambda x: tt.from_dlpack(x.__dlpack__()),
            lambda x: tt.frombuffer(x, dtype=tt.float32),
            lambda x: x.t_(),
            grad_of,
        ):
            x = tt.ones(1, 2)
            first = x[0]
            for _ in range(10_000):
                x = link(x)
            del x, first
        print("freed")

    # A small stack, so that short chains are enough.
    threading.stack_size(128 << 10)
    thread = threading.Thread(target=chains)
    thread.start()
    thread.join()


def test_long_chains_are_freed_without_recursion():
    assert run_afresh(free_long_chains).strip() == "freed"


def print_megabytes_kept():
    def resident():
        return int(re.search(r"VmRSS:\s*(\d+)", Path("/proc/self/status").read_text())[1]) >> 10

    def fail_to_allocate():
        with pytest.raises(MemoryError):
            tt.empty(2**60)

    before = resident()
    for release in (tt.empty_cache, fail_to_allocate):
        tensors = [tt.ones(size) for size in [10_000_000] + [10_000] * 1000]
        del tensors
        release()
        print(resident() - before)


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
@pytest.mark.own_memory
def test_freed_memory_is_given_back():
    after_emptying, after_failing = map(int, run_afresh(print_megabytes_kept).split())
    assert after_emptying < 20 and after_failing < 20  # of 80 MB
