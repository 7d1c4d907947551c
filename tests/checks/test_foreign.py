"""PyTorch's, NumPy's and JAX's arrays, and duck types."""

import copy
import dataclasses
import functools
import subprocess
import sys
from collections.abc import Iterator
from types import SimpleNamespace
from typing import Any, Literal, TypeVar, no_type_check

import jax
import jax.numpy as jnp
import jaxtyping
import numpy as np
import pytest
import torch
from beartype import beartype
from beartype.roar import BeartypeCallHintViolation as Violation
from checks.vocabulary import F, refused, taking

import typedtensor as tt
from typedtensor import Float, zeros


def duck(shape, dtype="float32", **more):
    return SimpleNamespace(shape=list(shape), dtype=dtype, **more)


@pytest.mark.parametrize("decorator", [tt.checked, beartype])
@pytest.mark.parametrize(
    ("array", "make", "integer"),
    [
        (torch.Tensor, torch.zeros, torch.int32),
        (np.ndarray, np.zeros, np.int32),
        (jax.Array, jnp.zeros, jnp.int32),
        (Any, duck, "int32"),
    ],
)
def test_any_array_shares_variables_with_ours(decorator, array, make, integer):
    @decorator
    def f(x: F("n"), y: Float[array, "2 n"]):
        return "ran"

    errors = (tt.TensorTypeError, Violation)
    for _ in range(2):
        assert f(zeros(3), make((2, 3))) == "ran"
        with refused("has dtype int32, expected Float", error=errors):
            f(zeros(3), make((2, 3), dtype=integer))
    with refused("axis 1 is 4, but n = 3, from axis 0 of 'x'", error=errors):
        f(zeros(3), make((2, 4)))
    with refused("expected Float[", error=errors):
        f(zeros(3), [[0.0] * 3] * 2)


def test_odd_ducks():
    assert isinstance(duck([None, np.int64(3)]), Float[Any, "5 3"])
    assert not isinstance(duck([None, np.int64(3)]), Float[Any, "5 4"])
    for odd in (SimpleNamespace(shape=3, dtype="float32"), SimpleNamespace(shape=()), np.ndarray):
        assert not isinstance(odd, tt.Shaped[Any, "..."])


def test_dtype_variables_cross_libraries():
    D = TypeVar("D", tt.float32, tt.float64)
    f = taking(tt.Tensor[Any, Any, Any, D], Float[torch.Tensor, "...", D])
    f(zeros(1), torch.zeros(1))
    with refused("has dtype float64", "D = float32", error=tt.DTypeError):
        f(zeros(1), torch.zeros(1).double())


@pytest.mark.parametrize(
    ("demand", "right", "wrong", "error"),
    [
        (tt.WithGradient, torch.zeros(2, requires_grad=True), torch.zeros(2), tt.GradientError),
        (tt.WithoutGradient, torch.zeros(2), torch.nn.Parameter(torch.zeros(2)), tt.GradientError),
        (tt.Sparse, torch.zeros(2).to_sparse(), torch.zeros(2), tt.LayoutError),
        (tt.Dense, torch.zeros(2), torch.zeros(2).to_sparse(), tt.LayoutError),
        (tt.CPU, torch.zeros(2), torch.zeros(2, device="meta"), tt.DeviceError),
        (tt.CPU, jnp.zeros(2), duck([2], device="mps:0"), tt.DeviceError),
        (tt.CUDA, duck([2], device=torch.device("cuda:3")), np.zeros(2), tt.DeviceError),
        (
            tt.CUDA[Literal[1]],
            duck([2], device="cuda:1"),
            duck([2], device="cuda:0"),
            tt.DeviceError,
        ),
    ],
)
def test_gradient_layout_and_device(demand, right, wrong, error):
    f = taking(Float[Any, "n", demand])
    assert f(right) is right
    with refused("argument 'a' has", error=error):
        f(wrong)


def test_pytorchs_no_grad_lifts_the_demand():
    hint = Float[torch.Tensor, "n", tt.WithGradient, tt.CPU]
    with torch.no_grad():
        assert isinstance(torch.zeros(2), hint)
    assert not isinstance(torch.zeros(2), hint)


def test_nothing_heavy_is_imported():
    code = """if True:
        import sys, typedtensor as tt
        assert "typedtensor._checks.plan" not in sys.modules
        @tt.checked
        def f(x: list[tt.Float[tt.Tensor, "n", tt.CPU]], k: int | None): ...
        f([tt.zeros(2)], 1)
        print({"torch", "jax", "jaxtyping", "beartype"} & set(sys.modules))
    """
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"


def test_jax_transformations_keys_and_trees():
    @tt.checked
    def scale(x: Float[jax.Array, "n"], y: Float[jax.Array, "n"]) -> Float[jax.Array, ""]:
        return (x * y).sum()

    assert jax.jit(jax.vmap(jax.grad(scale)))(jnp.ones((2, 3)), jnp.ones((2, 3))).shape == (2, 3)
    with refused("n = 3"):
        jax.jit(scale)(jnp.ones(3), jnp.ones(1))
    assert isinstance(jax.random.key(0), tt.Key[jax.Array, ""])
    taking(jaxtyping.PRNGKeyArray, jaxtyping.ScalarLike)(jax.random.key(0), 1.5)

    @jax.tree_util.register_dataclass
    @dataclasses.dataclass
    class State:
        w: jax.Array

    f = taking(F("n"), jaxtyping.PyTree[jaxtyping.Float[jax.Array, "n"]])
    f(zeros(3), [State(jnp.ones(3))])
    with refused("'b[0].w'"):
        f(zeros(3), [State(jnp.ones(4))])


@tt.checked
def double(x: Float[torch.Tensor, "b n"]) -> Float[torch.Tensor, "b 2*n"]:
    return torch.cat([x, x], 1)


@tt.checked
class Net(torch.nn.Module):
    def __init__(self, d: int):
        super().__init__()
        self.linear = torch.nn.Linear(2 * d, d)

    def forward(self, x: Float[torch.Tensor, "b d"]) -> Float[torch.Tensor, "b d"]:
        return self.project(double(x))

    def project(self, x: Float[torch.Tensor, "b 2*d"]) -> Float[torch.Tensor, "b d"]:
        return self.linear(x)


@pytest.mark.parametrize("dynamic", [False, True])
@pytest.mark.parametrize(
    "target", [double, lambda x: double(x) + 1, Net(3), torch.nn.Sequential(Net(3)), Net(3).forward]
)
def test_a_valid_call_passes_under_torch_compile(target, dynamic):
    torch.compiler.reset()
    graphs = []

    def backend(graph, inputs):
        graphs.append(graph)
        return graph

    compiled = torch.compile(target, backend=backend, fullgraph=True, dynamic=dynamic)
    for x in (torch.randn(2, 3), torch.randn(5, 3)):
        assert torch.equal(compiled(x), target(x))
    assert len(graphs) == (1 if dynamic else 2)


@pytest.mark.parametrize("whole", [False, True])
def test_descriptors_and_outer_decorators_survive_torch_compile(whole):
    def negated(function):
        @functools.wraps(function)
        def wrapper(*args):
            return -function(*args)

        return wrapper

    Vector = Float[torch.Tensor, "n"]
    check = (lambda same: same) if whole else tt.checked

    class Model(torch.nn.Module):
        @staticmethod
        @check
        def static(x: Vector, by: int = 1) -> Vector:
            return x + by

        @classmethod
        @check
        def of_class(cls, x: Vector) -> Vector:
            return x * 3

        @property
        @check
        def ones(self) -> Vector:
            return torch.ones(2)

        @negated
        @check
        def method(self, x: Vector) -> Vector:
            return x

        def forward(self, x):
            return self.method(self.of_class(self.static(outer(x)))) + self.ones + Model.static(x)

    class Child(tt.checked(Model) if whole else Model):
        def method(self, x):
            return super().method(super().static(x))

    outer = negated(tt.checked(lambda x: x * 5))
    torch.compiler.reset()
    compiled = torch.compile(Child(), backend="eager", fullgraph=True)
    assert compiled(torch.ones(2)).tolist() == [14.0, 14.0]


def test_the_compiled_function_itself_stays_checked():
    torch.compiler.reset()
    with refused("d = 3"):
        torch.compile(Net(3), backend="eager", fullgraph=True)(torch.ones(2, 4))


@pytest.mark.filterwarnings("error::UserWarning")
def test_graph_breaks_and_generators_under_torch_compile():
    @tt.checked
    def rows(x: Float[torch.Tensor, "b n"], start: int = 0) -> Iterator[Float[torch.Tensor, "n"]]:
        yield from x[start:]

    @tt.checked
    def broken(x: Float[torch.Tensor, "b n"]) -> list[Float[torch.Tensor, "n"]]:
        assert isinstance(x, Float[torch.Tensor, "b n"])
        torch._dynamo.graph_break()
        return [row + 1 for row in rows(x)]

    torch.compiler.reset()
    compiled = torch.compile(lambda x: sum(broken(x * 2)), backend="eager")
    assert compiled(torch.ones(2, 3)).tolist() == [6.0] * 3


def test_the_traceable_wrapper_is_a_checked_function_like_any_other():
    assert tt.checked(double) is double
    with refused("double(): argument 'x'") as caught:
        double(torch.ones(2))
    assert caught.tb.tb_next.tb_next is None
    assert no_type_check(tt.checked(double.__wrapped__))(torch.ones(1, 1, 1)).shape == (1, 2, 1)


def test_bare_beartype_under_torch_compile():
    torch.compiler.reset()
    compiled = torch.compile(beartype(double.__wrapped__), backend="eager")
    assert [compiled(torch.ones(2, n)).shape for n in (3, 4)] == [(2, 6), (2, 8)]


def test_a_torch_module_keeps_its_sizes():
    net = copy.deepcopy(Net(3))
    batch = ({0: torch.export.Dim("batch")},)
    exported = torch.export.export(net, (torch.ones(2, 3),), dynamic_shapes=batch)
    assert exported.module()(torch.ones(5, 3)).shape == (5, 3)
    with refused("Net.forward()", "d = 3"):
        net(torch.ones(2, 4))
