"""Losses and normalisation layers: names, bad input, running statistics and extreme values."""

import math

import pytest

import typedtensor as tt
from typedtensor.nn import functional as F

SCORES = tt.tensor([[0.25, 0.5, 0.125], [0.75, 0.25, 0.5]], names=("batch", "label"))
CLASSES = tt.tensor([2, 0], names=("batch",))
ELEMENTWISE = [
    "mse_loss",
    "l1_loss",
    "huber_loss",
    "smooth_l1_loss",
    "binary_cross_entropy",
    "kl_div",
    "binary_cross_entropy_with_logits",
    "hinge_embedding_loss",
]


@pytest.mark.parametrize("name", ELEMENTWISE)
def test_losses_unify_names_and_never_broadcast(name):
    loss = getattr(F, name)
    found = loss(SCORES.rename("batch", None), SCORES.rename(None, "label"), reduction="none")
    assert found.names == ("batch", "label")
    with pytest.raises(tt.ShapeError, match="must be equal"):
        loss(SCORES[:, :1], SCORES[:, 0])
    with pytest.raises(tt.ShapeError, match="names 'label' and 'other' differ"):
        loss(SCORES, SCORES.rename("batch", "other"))
    with pytest.raises((TypeError, ValueError), match="average"):
        loss(SCORES, SCORES, reduction="average")


@pytest.mark.parametrize("name", ["cross_entropy", "nll_loss", "multi_margin_loss"])
def test_class_losses_check_their_targets(name):
    loss = getattr(F, name)
    assert loss(SCORES.rename(None), CLASSES, reduction="none").names == ("batch",)
    with pytest.raises(tt.ShapeError):
        loss(SCORES, CLASSES.rename("label"))
    with pytest.raises(tt.ShapeError):
        loss(SCORES, CLASSES, weight=tt.ones(2))
    with pytest.raises(tt.DTypeError, match="'target' must have"):
        loss(SCORES, CLASSES.float())
    for wrong in (3, -1):
        with pytest.raises((IndexError, ValueError), match=f"target.* {wrong}"):
            loss(SCORES, tt.tensor([0, wrong]))


def test_classes_in_the_last_dim_are_explained():
    with pytest.raises(tt.ShapeError, match="without dim 1, which holds the classes"):
        F.cross_entropy(tt.zeros(2, 5, 7), tt.zeros(2, 5, dtype=tt.int64))


def test_a_bad_target_is_reported_from_any_thread():
    classes = tt.zeros(50_000, dtype=tt.int64)
    classes[-1] = 10
    with pytest.raises(IndexError, match="target 10 is out of range for 10 classes"):
        F.cross_entropy(tt.zeros(50_000, 10), classes)


def test_ignoring_every_target_gives_nan_and_no_gradient():
    x = SCORES.clone().requires_grad_()
    loss = F.cross_entropy(x, tt.tensor([-100, -100]))
    loss.backward()
    assert math.isnan(loss.item())
    assert x.grad.tolist() == [[0] * 3] * 2


def test_extreme_logits():
    x = tt.tensor([[1e30, -math.inf, 0.0]], requires_grad=True)
    loss = F.cross_entropy(x, tt.tensor([0]))
    assert (loss.item(), tt.autograd.grad(loss, x)[0].tolist()) == (0, [[0, 0, 0]])
    tiny = F.binary_cross_entropy_with_logits(tt.tensor([-50.0]), tt.zeros(1))
    assert tiny.item() == pytest.approx(math.exp(-50), rel=1e-6, abs=0)


def test_a_half_precision_mean_over_many_samples_does_not_overflow():
    x, classes = tt.zeros(70_000, 8, dtype=tt.float16), tt.zeros(70_000, dtype=tt.int64)
    assert F.cross_entropy(x, classes).item() == pytest.approx(math.log(8), rel=1e-3)


def test_what_has_no_gradient_is_refused():
    with pytest.raises(tt.GradientError, match="'weight'"):
        F.cross_entropy(SCORES, CLASSES, tt.ones(3, requires_grad=True))
    with pytest.raises(tt.GradientError, match="'running_var'"):
        F.batch_norm(SCORES, tt.ones(3), tt.ones(3, requires_grad=True))


LAYERS = {
    "layer_norm": lambda x, weight: F.layer_norm(x[..., 0], 3, weight),
    "rms_norm": lambda x, weight: F.rms_norm(x[..., 0], 3, weight),
    "batch_norm": lambda x, weight: F.batch_norm(x, None, None, weight, training=True),
    "instance_norm": lambda x, weight: F.instance_norm(x, weight=weight),
    "group_norm": lambda x, weight: F.group_norm(x, 3, weight),
}


@pytest.mark.parametrize("name", LAYERS)
def test_parameters_must_fit_in_name_and_size(name):
    x = tt.ones(2, 3, 4, names=("batch", "channel", None))
    weight = tt.ones(3, names=("channel",), requires_grad=True)
    found = LAYERS[name](x, weight)
    found.sum().backward()
    assert (found.names[:2], weight.grad.names) == (("batch", "channel"), ("channel",))
    with pytest.raises(tt.ShapeError, match="names 'channel' and 'other' differ"):
        LAYERS[name](x, weight.rename("other"))
    with pytest.raises(tt.ShapeError, match="sizes 3 and 1 differ"):
        LAYERS[name](x, tt.ones(1))


@pytest.mark.parametrize("name", ["batch_norm", "instance_norm", "group_norm"])
def test_an_infinity_spoils_only_its_own_channel(name):
    x = tt.arange(24.0).reshape(2, 3, 4)
    clean = LAYERS[name](x, None)
    x[:, 1, 2] = math.inf
    found = LAYERS[name](x, None)
    assert not found[:, 1].isfinite().any()
    assert tt.equal(found[:, ::2], clean[:, ::2])


def test_a_constant_row_normalises_to_zero():
    x = tt.full((2, 1001), 1e6 + 0.1)
    assert not F.layer_norm(x, 1001).any()
    assert not F.batch_norm(x.T, None, None, training=True).any()


def test_running_statistics():
    mean, variance = tt.zeros(1, names=("channel",)), tt.ones(1)
    x = tt.tensor([[2.0], [6.0]], requires_grad=True)
    weight = tt.ones(1, requires_grad=True)
    earlier = F.batch_norm(x, mean, variance, weight, eps=0)
    F.batch_norm(x, mean, variance, training=True, momentum=0.5)
    assert (mean.tolist(), variance.tolist(), mean.requires_grad) == ([2], [4.5], False)
    assert tt.autograd.grad(earlier.sum(), weight)[0].tolist() == [8]

    with pytest.raises(tt.ShapeError, match="only one value per channel"):
        F.batch_norm(x[:1], mean, variance, training=True)
    with pytest.raises(ValueError, match=r"read-only|share memory"):
        F.batch_norm(SCORES, (means := tt.zeros(3)), tt.ones(1).expand(3), training=True)
    assert (mean.tolist(), means.tolist()) == ([2], [0, 0, 0])


def test_bad_options():
    with pytest.raises(ValueError, match="label_smoothing must be from 0 to 1"):
        F.cross_entropy(SCORES, CLASSES, label_smoothing=1.5)
    with pytest.raises(ValueError, match=r"from 0 to 1, not 1\.5"):
        F.binary_cross_entropy(SCORES * 2, SCORES)
    with pytest.raises(ValueError, match="needs running_mean"):
        F.batch_norm(SCORES, None, None)
    with pytest.raises(tt.ShapeError, match="do not split into 2 groups"):
        F.group_norm(SCORES, 2)
    with pytest.raises(tt.ShapeError, match=r"'normalized_shape' .* does not fit"):
        F.layer_norm(SCORES, 2)
