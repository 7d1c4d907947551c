"""One sample, run through PyTorch and through typedtensor."""

import functools

import torch

import typedtensor as tt
from parity.bridge import as_laid_out, fresh, to_ours, to_torch
from parity.compare import (
    Closeness,
    Mismatch,
    TypeMismatch,
    is_promotion,
    require_same_type,
    require_same_values,
)
from parity.spec import Sample, leaves_of

CLEAR_ERRORS = (TypeError, ValueError, IndexError, ZeroDivisionError, OverflowError)


class NothingToCompare(Exception):
    """PyTorch refuses the sample, or we do by a known difference."""


def noise_like(tensor, seed):
    generator = torch.Generator().manual_seed(seed)
    # Few bits, so that every dtype holds the same values.
    real, imag = torch.randint(-16, 17, (2, *tensor.shape), generator=generator) / 8
    return (torch.complex(real, imag) if tensor.is_complex() else real).to(tensor.dtype)


class Run:
    """A call in either library, and its derivatives along fixed random directions."""

    def __init__(self, function, sample, library, carry=lambda tensor: tensor, unique=None):
        self.library, self.carry = library, carry
        tensors = {id(leaf): leaf for leaf in sample.leaves() if isinstance(leaf, library.Tensor)}
        self.inputs = [tensor for tensor in tensors.values() if tensor.requires_grad]
        self.outputs = leaves_of(function(*sample.args, **sample.kwargs))
        self.compared = unique(library, *self.outputs) if unique else self.outputs

    def derivative(self, outputs, inputs, directions, create_graph=False):
        pairs = [
            (output, direction.to(output.device))
            for output, direction in zip(outputs, directions, strict=True)
            if direction is not None and output.requires_grad
        ]
        found = [None] * len(inputs)
        if pairs:
            roots, seeds = zip(*pairs, strict=True)
            found = self.library.autograd.grad(
                roots,
                inputs,
                seeds,
                retain_graph=True,
                create_graph=create_graph,
                allow_unused=True,
            )
        zeros = self.library.zeros_like
        return [zeros(x) if g is None else g for x, g in zip(inputs, found, strict=True)]

    def gradients(self, directions, second_directions=None):
        directions = [d if d is None else self.carry(d.clone()) for d in directions]
        if second_directions is None:
            return self.derivative(self.compared, self.inputs, directions)
        seeds = [d.requires_grad_() for d in directions if d is not None]
        first = self.derivative(self.compared, self.inputs, directions, create_graph=True)
        return self.derivative(first, self.inputs + seeds, list(map(self.carry, second_directions)))


def changing_a_clone(function):
    """In-place forms refuse a leaf with gradient."""
    return lambda first, *args, **kwargs: function(first.clone(), *args, **kwargs)


class Trial:
    def __init__(self, subject, sample, device):
        self.subject, self.sample, self.device = subject, sample, device
        self.value_closeness, self.gradient_closeness = subject.closeness(sample)
        self.guard = changing_a_clone if subject.entries[0].in_place else lambda function: function
        self.their_sample = fresh(sample)
        self.unique = subject.spec.unique
        differences = subject.differences(sample, "values")
        self.call_differs = any(each.elements is None for each in differences)
        # Ours goes first, since PyTorch crashes on some matrices that are not finite.
        if self.call_differs:
            try:
                given = to_ours(sample, device)
                self.guard(subject.ours)(*given.args, **given.kwargs)
            except (tt.linalg.LinAlgError, *CLEAR_ERRORS) as error:
                raise NothingToCompare(str(error)) from None
        try:
            self.theirs = Run(
                self.guard(subject.oracle), self.their_sample, torch, unique=self.unique
            )
        except (RuntimeError, *CLEAR_ERRORS) as error:
            raise NothingToCompare(str(error)) from None

    @functools.cached_property
    def exact(self):
        def widen(tensor):
            return fresh(Sample(tensor), widen=True).args[0]

        wide = fresh(self.sample, widen=True)
        return Run(self.guard(self.subject.oracle), wide, torch, widen, self.unique)

    def attempt(self, read):
        try:
            return read(self.exact)
        except (RuntimeError, *CLEAR_ERRORS):
            return None

    def run(self, function=None, lay_out=as_laid_out):
        """Our run, or None where the type rules or a known difference leave nothing to compare."""
        given = to_ours(self.sample, self.device, lay_out)
        function = function or self.guard(self.subject.ours)
        try:
            ours = Run(function, given, tt, lambda x: as_laid_out(x, self.device), self.unique)
            self.check_types(ours.outputs)
        except tt.DTypeError as error:
            is_strict = tt.get_dtype_promotion() == "strict"
            if is_strict and is_promotion(error, self.sample, self.theirs.outputs):
                return None
            raise
        except TypeMismatch:
            if self.call_differs:
                return None
            raise
        self.given = given
        return ours

    def set_aside(self, check, ours, theirs):
        masks = (
            each.elements(self.sample, ours, theirs)
            for each in self.subject.differences(self.sample, check)
            if each.elements
        )
        return functools.reduce(torch.logical_or, masks, torch.tensor(False))

    def compare(self, check, ours, theirs, exact, what, closeness):
        set_aside = functools.partial(self.set_aside, check)
        return require_same_values(ours, theirs, exact, what, closeness, set_aside)

    def check_inputs_unchanged(self):
        """Or changed as PyTorch changes them, as running statistics are."""
        for ours, theirs in zip(self.given.leaves(), self.their_sample.leaves(), strict=True):
            if isinstance(theirs, torch.Tensor) and not torch.equal(to_torch(ours), theirs):
                self.compare(
                    "values", ours, theirs, lambda: None, "an input", Closeness.ELEMENTWISE
                )

    def check_types(self, outputs):
        if len(outputs) != len(self.theirs.outputs):
            raise TypeMismatch(f"there are {len(outputs)} results, not {len(self.theirs.outputs)}")
        for i, (ours, theirs) in enumerate(zip(outputs, self.theirs.outputs, strict=True)):
            require_same_type(ours, theirs, f"result {i}")

    def check_values(self, outputs):
        """Gives False if known differences set every element aside."""
        self.check_types(outputs)
        if self.subject.spec.random:
            return True
        compared = self.unique(tt, *outputs) if self.unique else outputs
        judged = not compared
        for i, (ours, theirs) in enumerate(zip(compared, self.theirs.compared, strict=True)):
            exact = functools.partial(self.attempt, lambda run, i=i: run.compared[i])
            judged |= self.compare(
                "values", ours, theirs, exact, f"result {i}", self.value_closeness
            )
        return judged

    def check_gradients(self, ours, second=False):
        if self.subject.spec.random:
            return
        directions = [
            noise_like(output, i) if getattr(output, "requires_grad", False) else None
            for i, output in enumerate(self.theirs.outputs)
        ]
        if not self.theirs.inputs or all(direction is None for direction in directions):
            return
        again = (
            [noise_like(x, 99 + i) for i, x in enumerate(self.theirs.inputs)] if second else None
        )
        try:
            expected = self.theirs.gradients(directions, again)
        except (RuntimeError, NotImplementedError):
            return  # PyTorch has no such derivative.
        for i, direction in enumerate(directions):
            if direction is not None and not ours.outputs[i].requires_grad:
                raise Mismatch(f"result {i} has no gradient")
        exact = functools.cache(lambda: self.attempt(lambda run: run.gradients(directions, again)))
        what = "second derivative" if second else "gradient"
        for i, (got, wanted) in enumerate(
            zip(ours.gradients(directions, again), expected, strict=True)
        ):
            truth = functools.partial(lambda i: exact() and exact()[i], i)
            self.compare("gradients", got, wanted, truth, f"{what} {i}", self.gradient_closeness)


class Findings:
    """Collects an operation's failures, so that one run shows each kind of them."""

    def __init__(self):
        self.failures = {}
        self.compared = 0
        self.without_kernel = None

    def note(self, check, label, sample):
        try:
            self.compared += bool(check())
        except NothingToCompare:
            pass
        except Exception as error:
            # tests/cuda/test_compile.py says which topics must have one.
            if isinstance(error, tt.DeviceError) and "has no kernel for cuda" in str(error):
                self.without_kernel = str(error)
                return
            kind = (label, type(error), "".join(filter(str.isalpha, str(error)))[:30])
            self.failures.setdefault(kind, []).append(
                f"[{label}] {type(error).__name__}: {error}\n    on {str(sample)[:400]}"
            )

    def report(self):
        return "\n".join(f"{len(all_)}x {all_[0]}" for all_ in list(self.failures.values())[:12])
