"""Seeded random programs whose steps change state, to be run on us and on PyTorch.

A program is a list of statements on one namespace. It is written by trying each step on PyTorch,
so it holds only what PyTorch accepts.
"""

import copy
import functools
import random
import re
import warnings

import numpy as np
import torch

PRELUDE = """
class Reverse(T.autograd.Function):
    forward = staticmethod(lambda ctx, x: x.view_as(x))
    backward = staticmethod(lambda ctx, grad: -grad)

class Square(T.autograd.Function):
    @staticmethod
    def forward(ctx, x):
        ctx.save_for_backward(x)
        return x * x, x + 1

    @staticmethod
    def backward(ctx, of_square, of_sum):
        return 2 * ctx.saved_tensors[0] * of_square + of_sum

def build():
    model = T.nn.Linear(3, 3).double()
    model.load_state_dict({"weight": values(1, 3, 3), "bias": values(2, 3)})
    model.register_buffer("table", values(3, 3, 3))
    model.row = model.table[1]
    return model, T.optim.SGD(model.parameters(), lr=0.1, momentum=0.5)

def forward(x):
    x = x.to(model.weight.dtype)
    return (model(x) + model.row.to(x.dtype)).double()

def resumed():
    T.save({"model": model.state_dict(), "optimizer": optimizer.state_dict()}, path)
    saved, (new_model, new_optimizer) = T.load(path), build()
    new_model.load_state_dict(saved["model"])
    new_optimizer.load_state_dict(saved["optimizer"])
    return new_model, new_optimizer

def loss(*tensors):
    return sum((x * values(i, *x.shape)).sum() for i, x in enumerate(tensors))

def gradient(output, input):
    if getattr(input, "_base", None) is not None:
        raise RuntimeError("after a write, PyTorch's views of a view pass it by")
    return T.autograd.grad(loss(output), input, create_graph=True)[0].view_as(input) * 1

model, optimizer = build()
"""

# {a} and {b} are earlier tensors, {i} is an index and {n} a seed.
NEW = [
    "values({n}, 3, 3).requires_grad_()",
    "values({n}, 3).requires_grad_()",
    "values({n}, 3, 3)",
    "{a} * {b}",
    "{a} + {b}",
    "{a} * 2",
    "{a}.sin()",
    "{a}.clone()",
    "{a}[[{i}, 1, 1]]",
    "{a}.index_select(0, T.tensor([2, {i}, 2]))",
    "T.stack([row * (k + 1) for k, row in enumerate({a})])",
    "{a}[0] + {a}[{i}] + {a}[1:].sum(0)",
    "{a}.detach()",
    "Reverse.apply({a})",
    "Square.apply({a})[{i} % 2]",
    "forward({a})",
    "forward({a})",
]
VIEWS = [
    "{a}[{i}]",
    "{a}[..., {i}]",
    "{a}[1:]",
    "{a}.t()",
    "{a}.narrow(0, {i} % 2, 2)",
    "{a}.diagonal()",
]
WRITES = [
    "{a}.mul_(1.5)",
    "{a}.add_({b} * 1)",
    "{a}.mul_({b} * 1)",
    "{a}.copy_({b} * 1)",
    "{a}.zero_()",
    "{a}.tanh_()",
    "{a}[{i}] = {b}.sum(0)",
    "{a}[{i}] += {b}.mean()",
    "{a}[[{i}, {i} - 1]] = {b}.sum()",
    "{a}.index_fill_(0, T.tensor([{i}]), 0.5)",
    "{a}.index_copy_(0, T.tensor([{i}]), {b}[:1] * 1)",
    "{a}.index_add_(0, T.tensor([{i}, 0]), {b}[:2] * 1)",
    "{a}.scatter_(0, T.full_like({a}[:1], {i}, dtype=T.int64), {b}[:1] * 1)",
    "{a}.t_()",
    "{a}.unsqueeze_(0)",
    "{a}.squeeze_()",
]
PLACES = [
    "{a}.requires_grad_(False)",
    "{a}.requires_grad_(True)",
    "{a}.retain_grad()",
    "{a}.detach_()",
    "{a}.grad = None",
    "{a}.grad.mul_(2)",
    "{a}.grad.data = {a}.grad.data * 3",
    "{a}.data = {a}.data.clone()",
    "{a}, {b} = copy.deepcopy([{a}, {b}])",
]
MODULES = [
    "model.requires_grad_(False)",
    "model.requires_grad_(True)",
    "model.requires_grad_(False).requires_grad_(True)",
    "model.float().double()",
    "model.table.add_(1)",
    "model, optimizer = copy.deepcopy((model, optimizer))",
    "model, optimizer = resumed()",
    "optimizer.step()",
    "optimizer.zero_grad()",
]
PASSES = [
    "loss({a}, {b}).backward(retain_graph=True)",
    "loss({a}, {b}).backward(retain_graph=True)",
    "loss({a}).backward()",
    "{new} = gradient({a}, {b})",
]
STARTS = [f"{{new}} = {text}" for text in NEW[:3]]
KINDS = (
    [[f"{{new}} = {text}" for text in NEW]] * 4
    + [[f"{{new}} = {text}" for text in VIEWS]] * 2
    + [WRITES] * 3
    + [[f"with T.no_grad(): {text}" for text in WRITES], PLACES, MODULES, PASSES, PASSES]
)


@functools.cache
def compiled(statement):
    return compile(statement, "<step>", "exec")


class Run:
    """A namespace in which statements run on one library."""

    def __init__(self, library, path):
        def values(seed, *shape):
            return library.tensor(np.random.default_rng(seed).uniform(-1, 1, shape))

        self.names = {"T": library, "copy": copy, "values": values, "path": path}
        self.step(PRELUDE)

    def step(self, statement):
        exec(compiled(statement), self.names)

    def tensors(self):
        return {name: value for name, value in self.names.items() if name[1:].isdigit()}

    def state(self):
        """Every value and every `grad`, by name."""
        model = self.names["model"]
        found = {}
        for name, x in (self.tensors() | vars_of(model)).items():
            found[name] = np.array(x.tolist())
            with warnings.catch_warnings(action="ignore"):  # of reading a result's `grad`
                if x.grad is not None:
                    found[f"{name}.grad"] = np.array(x.grad.tolist())
        return found


def vars_of(model):
    return {name: getattr(model, name) for name in ("weight", "bias", "table", "row")}


def checked_step(run, statement):
    """Runs a step on PyTorch, and raises if it leaves a state whose gradients are not defined."""
    retains = any(x.retains_grad for x in run.tensors().values())
    if retains and re.search(r"gradient\(|\.t_\(|squeeze_\(|detach_\(", statement):
        raise RuntimeError("`grad()` fills a retained grad, and the others leave it behind")
    run.step(statement)
    for x in run.tensors().values():
        with warnings.catch_warnings(action="ignore"):
            if x.grad is not None and x.grad.shape != x.shape:
                raise RuntimeError("a grad has kept its old shape")
        if x._base is None:
            continue
        if x.retains_grad:
            raise RuntimeError("after a write, the views of a view pass it by")
        if x.untyped_storage().data_ptr() != x._base.untyped_storage().data_ptr():
            raise RuntimeError("a view no longer shares its base's memory")
        if x._base.requires_grad != (x.grad_fn is not None):
            raise RuntimeError("a view follows its base's `requires_grad` only after a write")


def generate(seed, path, length=30):
    """Gives each step with PyTorch's state after it."""
    rng = random.Random(seed)
    steps, run = [], Run(torch, path)
    for attempt in range(4 * length):
        names = list(run.tensors())
        a, b = (rng.choice(names[-3:] + names) if names else "" for _ in range(2))
        fields = {"a": a, "b": b, "i": rng.randrange(3), "n": attempt, "new": f"x{len(names)}"}
        # A program starts with some tensors, and ends with backward passes.
        kind = (
            STARTS if len(names) < 2 else PASSES if len(steps) > length - 5 else rng.choice(KINDS)
        )
        statement = rng.choice(kind).format(**fields)
        try:
            checked_step(run, statement)
        except (RuntimeError, IndexError, AttributeError, TypeError, ValueError):
            # A step that fails may have changed something first.
            run = Run(torch, path)
            for earlier, _ in steps:
                checked_step(run, earlier)
            continue
        steps.append((statement, run.state()))
        if len(steps) == length:
            break
    return steps
