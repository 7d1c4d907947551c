"""The names and the errors of `ctc_loss`, and its value by counting paths."""

import itertools
import math

import pytest

import typedtensor as tt
from typedtensor.nn import functional as F

LOG_PROBS = tt.arange(24.0).view(4, 2, 3).sin().log_softmax(2)
TARGETS = tt.tensor([[1, 1], [2, 0]])


def test_it_sums_over_every_path_that_spells_the_target():
    losses = F.ctc_loss(LOG_PROBS, TARGETS, [4, 3], [2, 1], reduction="none")
    for item, (steps, target) in enumerate([(4, [1, 1]), (3, [2])]):
        total = sum(
            math.exp(sum(LOG_PROBS[step, item, label].item() for step, label in enumerate(path)))
            for path in itertools.product(range(3), repeat=steps)
            if [label for label, _ in itertools.groupby(path) if label] == target
        )
        assert losses[item].item() == pytest.approx(-math.log(total))


def test_the_losses_keep_the_name_of_the_batch():
    named = LOG_PROBS.rename(("time", "batch", "label"))
    assert F.ctc_loss(named, TARGETS, [4, 4], [2, 1], reduction="none").names == ("batch",)
    with pytest.raises(tt.ShapeError, match="names 'time' and 'batch' differ"):
        F.ctc_loss(named[:2].transpose(0, 1), TARGETS.rename(("batch", None)), [2, 2], [1, 1])


@pytest.mark.parametrize(
    ("arguments", "error", "words"),
    [
        ((TARGETS, [4], [2, 1]), tt.ShapeError, "each of the 2 sequences, but holds 1"),
        ((TARGETS, [4, 4], [2, 1], 3), tt.ShapeError, "'blank' is 3"),
        ((TARGETS, [4, 5], [2, 1]), ValueError, "holds 5, but 'log_probs' has 4"),
        ((TARGETS, [4, -1], [2, 1]), ValueError, "holds -1"),
        ((TARGETS, [4, 4], [2, 3]), ValueError, "holds 3 for sequence 1"),
        ((TARGETS.flatten(), [4, 4], [2, 1]), ValueError, "sums to 3, but 'targets' holds 4"),
        ((TARGETS + 1, [4, 4], [2, 1]), IndexError, "target 3 is out of range"),
    ],
)
def test_mistakes(arguments, error, words):
    with pytest.raises(error, match=words):
        F.ctc_loss(LOG_PROBS, *arguments)


def test_a_second_derivative_is_refused():
    leaf = LOG_PROBS.clone().requires_grad_()
    loss = F.ctc_loss(leaf, TARGETS, [4, 4], [2, 1])
    (gradient,) = tt.autograd.grad(loss, leaf, create_graph=True)
    with pytest.raises(tt.GradientError, match="ctc_loss"):
        gradient.sum().backward()
