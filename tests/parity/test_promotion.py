"""With PyTorch's promotion on, every operation takes each mix of dtypes that PyTorch's takes.

`TYPEDTENSOR_MIXES=1000` tries more mixes for each operation than the usual few.
"""

import functools
import os
import random
import re

import pytest
import torch

import typedtensor as tt
from parity.bridge import as_laid_out, to_torch
from parity.compare import Closeness, require_same_type
from parity.subjects import SUBJECTS, spread
from parity.trial import Findings, Trial

pytestmark = pytest.mark.filterwarnings("ignore")
MIXES = int(os.environ.get("TYPEDTENSOR_MIXES", "8"))
OTHERS = (
    *(torch.float64, torch.float32, torch.bfloat16, torch.float16, torch.complex64),
    *(torch.int64, torch.int32, torch.uint8, torch.bool),
)

# The mixes, by their labels, that PyTorch takes or computes as it does only by accident.
ACCIDENTS = {
    # It promotes where the summed dims happen to have size 1.
    "einsum": ": ",
    # The reduced result, or that of a path taken for one case, ignores an operand's dtype.
    "huber_loss": ": ",
    "cov|instance_norm|hinge_embedding_loss|lu_unpack|pinv": ": ",
    # A complex weight or degree is not refused.
    "mse_loss|l1_loss|lerp|bincount|zeta|.*_polynomial_.*": "complex",
    # Intermediate values wrap around in uint8, and so do the samples.
    "atan2|lerp|(cumulative_)?trapezoid|searchsorted": "uint8",
    # These are a few operations in a row there, so they take predictions that are not floats.
    "(poisson_nll|gaussian_nll|multilabel_soft_margin)_loss": (
        r"^torch\.(u?int|bool)|0: torch\.(u?int|bool)|complex"
    ),
    "(margin_ranking|cosine_embedding|triplet_margin)_loss": (
        r"^torch\.(u?int|bool)|[01]: torch\.(u?int|bool)|complex"
    ),
    # It negates a uint8 target, which wraps around.
    "(multilabel_)?soft_margin_loss": "uint8",
    # Only its forward pass takes an int32 index.
    "index_reduce": "2: torch.int32",
    # docs/mixed-dtypes.md lists these two.
    "arange": "int",
    "index_fill": "uint8",
}


@pytest.fixture(autouse=True)
def promoting():
    with tt.set_dtype_promotion("pytorch"):
        yield


def recast(tensor, dtype, zero_dim):
    plain = tensor.detach()
    if zero_dim and plain.numel():
        plain = plain.flatten()[0].clone()
    if dtype == torch.uint8 and plain.is_floating_point():
        plain = plain.abs()  # The cast of a negative float is undefined.
    inexact = dtype.is_floating_point or dtype.is_complex
    return plain.to(dtype).requires_grad_(inexact and tensor.requires_grad)


def replaced(sample, position, change):
    leaves = sample.leaves()
    leaves[position] = change(leaves[position])
    return sample.map(lambda _: leaves.pop(0))


def mixes(subject):
    """Each as a label and a function that makes the sample."""
    for dtype in (torch.float32, torch.int64, torch.bool, torch.bfloat16, torch.uint8):
        for sample in spread(subject.samples(dtype), 3):
            if not all(tensor.numel() for tensor in sample.tensors()):
                continue  # PyTorch checks few dtypes of empty tensors.
            several = len(sample.tensors()) > 1
            if not dtype.is_floating_point:
                yield f"{dtype}", lambda sample=sample: sample
            for i, leaf in enumerate(sample.leaves()):
                changes = {}
                if isinstance(leaf, torch.Tensor) and several and leaf.layout == torch.strided:
                    changes = {
                        f"{other}{' 0-d' * zero_dim}": functools.partial(
                            recast, dtype=other, zero_dim=zero_dim
                        )
                        for other in OTHERS
                        for zero_dim in (False, True)
                        if other != leaf.dtype
                    }
                elif type(leaf) in (bool, int, float) and not dtype.is_floating_point:
                    changes = {"a float": lambda _: 1.5} if takes_numbers(subject) else {}
                for label, change in changes.items():
                    yield f"{dtype}, {i}: {label}", functools.partial(replaced, sample, i, change)


def takes_numbers(subject):
    kinds = {p.kind.native for operation in subject.operations for p in operation.parameters}
    return bool(kinds & {"Operand", "Number"})


class MixedTrial(Trial):
    def compare(self, check, ours, theirs, exact, what, closeness):
        """PyTorch works out parts of a derivative in each operand's own dtype."""
        floats = [x.dtype for x in self.sample.tensors() if x.is_floating_point()]
        if check == "gradients" and floats and theirs.is_floating_point():
            require_same_type(ours, theirs, what)
            coarsest = max(floats, key=lambda dtype: torch.finfo(dtype).eps)
            theirs = theirs.to(coarsest)
            ours, closeness = (
                as_laid_out(to_torch(ours).to(coarsest), self.device),
                Closeness.SUMMED,
            )
        return super().compare(check, ours, theirs, exact, what, closeness)


def agrees(subject, sample, device):
    trial = MixedTrial(subject, sample, device)
    try:
        ours = trial.run(lay_out=as_laid_out)
    except tt.ShapeError:
        if subject.operations[0].family != "loss":
            raise
        return False  # Losses do not broadcast.
    if ours is None:
        return False
    trial.check_values(ours.outputs)
    trial.check_gradients(ours)
    return True


@pytest.mark.parametrize(
    "subject",
    [s for s in SUBJECTS if not s.spec.tested_in and not s.name.startswith("fused.")],
    ids=str,
)
def test_mixed_dtypes(subject, device):
    name, findings = subject.name.rpartition(".")[2], Findings()
    left_out = [labels for names, labels in ACCIDENTS.items() if re.fullmatch(names, name)]
    found = [mix for mix in mixes(subject) if not any(re.search(each, mix[0]) for each in left_out)]
    for label, make in random.Random(0).sample(found, min(MIXES, len(found))):
        sample = make()
        findings.note(functools.partial(agrees, subject, sample, device), label, sample)
    if findings.failures:
        pytest.fail(findings.report(), pytrace=False)
