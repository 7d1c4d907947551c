"""Random programs of layers, views and writes, compiled and not."""

import os
import random
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import typedtensor as tt
from typedtensor.nn import functional as F

PROGRAMS = int(os.environ.get("TYPEDTENSOR_PROGRAMS", 60))


class Program:
    """Each step makes an image from two earlier ones of the same shape, or changes one."""

    def __init__(self, seed, requires_grad=False):
        self.seed, self.requires_grad, self.weights = seed, requires_grad, {}
        choose = random.Random(seed)
        self.shape = choose.choice(
            [(1, 16, 10, 12), (2, 24, 9, 16), (3, 19, 8, 8), (1, 32, 24, 24), (2, 8, 1, 10)]
        )

    def weight(self, *shape, scale=None):
        key = (self.at, shape)
        if key not in self.weights:
            values = np.random.default_rng([self.seed, self.at]).standard_normal(shape)
            values *= scale or np.prod(shape[1:]) ** -0.5
            self.weights[key] = tt.tensor(np.float32(values), requires_grad=self.requires_grad)
        return self.weights[key]

    def steps(self):
        w, (_, c, height, width) = self.weight, self.shape

        def norm(a, b):
            mean = w(c).detach()
            return F.batch_norm(a, mean, mean * mean + 0.5, w(c), w(c))

        def attend(a, b):
            return F.scaled_dot_product_attention(a, b, b)

        layers = [
            lambda a, b: F.conv2d(a, w(c, c, 1, 1)),
            lambda a, b: F.conv2d(a, w(c, c, 3, 3), w(c), padding=1),
            lambda a, b: F.conv2d(a, w(c, 1, 3, 3), w(c), padding=1, groups=c),
            lambda a, b: F.conv2d(tt.cat([a, b], 1), w(c, 2 * c, 1, 3), padding=(0, 1)),
            lambda a, b: F.conv_transpose2d(F.avg_pool2d(a, (1, 2)), w(c, c, 1, 2), w(c), (1, 2)),
            lambda a, b: F.linear(a, w(width, width), w(width)),
            lambda a, b: a @ w(width, width),
            lambda a, b: F.linear(a.permute(0, 2, 3, 1), w(c, c)).permute(0, 3, 1, 2),
        ]
        pointwise = [
            norm,
            norm,
            lambda a, b: a + b,
            lambda a, b: b - a,
            lambda a, b: a + a,
            lambda a, b: a * b.tanh(),
            lambda a, b: a.relu(),
            lambda a, b: F.relu6(a),
            lambda a, b: F.gelu(a),
            lambda a, b: a * a.sigmoid(),
            lambda a, b: a * 0.5 + 0.25,
            lambda a, b: 1 - a,
            lambda a, b: a * w(c, 1, 1) + w(c, 1, 1),
            lambda a, b: (a - w(width)) * w(width),
            lambda a, b: w(height, 1) - a,
            lambda a, b: tt.add(a, b, alpha=0.5),
            lambda a, b: tt.where(a > 0, a, a * 0.1),
            lambda a, b: a.double().sin().float(),
        ]
        others = [
            attend,
            lambda a, b: F.max_pool2d(a, 3, 1, 1),
            lambda a, b: F.avg_pool2d(a, (1, 3), 1, (0, 1)),
            lambda a, b: F.interpolate(a[..., ::2], (height, width), mode="bilinear"),
            lambda a, b: a * b.mean((2, 3), keepdim=True).sigmoid(),
            lambda a, b: F.layer_norm(a, (width,), eps=0.1),
            lambda a, b: F.conv2d(F.pad(a, (0, 2, 1, 0), value=0.5), w(c, c, 2, 3)),
            lambda a, b: F.pad(a, (1, 0, 0, 0, 2, 1))[:, 1:-2, :, :-1],
            lambda a, b: a.softmax(1),
            lambda a, b: a.cumsum(2) / height,
            lambda a, b: tt.cat([a[:, 3:], b[:, :3]], 1),
            lambda a, b: tt.stack([a, b], 2).sum(2),
            lambda a, b: a.flatten(2).sin().view(a.shape),
            lambda a, b: a.transpose(2, 3).contiguous().transpose(2, 3),
            lambda a, b: a.clone(),
            lambda a, b: a + b.flatten()[5].item() / 8 if not self.requires_grad else a + 1,
        ]
        writes = [
            lambda a, b: a.relu_(),
            lambda a, b: F.relu6(a, inplace=True),
            lambda a, b: a.add_(b),
            lambda a, b: a.copy_(b),
            lambda a, b: a.copy_(b.flip(3)[:1]),
            lambda a, b: tt.mul(b, 0.5, out=a),
            lambda a, b: (a[:, 2:5].mul_(0.5), a)[1],
            lambda a, b: (a.transpose(1, 2).tanh_(), a)[1],
            lambda a, b: (a.is_contiguous() and a.view(-1).neg_(), a)[1],
            lambda a, b: (a.numpy().__imul__(0.5), a)[1],
        ]
        return (
            [layers] * 3 + [pointwise] * 5 + [others] * 2 + [writes] * 2 * (not self.requires_grad)
        )

    def __call__(self, after_step=lambda: None):
        choose, steps, self.at = random.Random(self.seed), self.steps(), 0
        values = [self.weight(*self.shape, scale=1).clone()]
        for self.at in range(1, choose.choice([4, 10, 25])):
            step = choose.choice(choose.choice(steps))
            first = values[-1] if choose.random() < 0.8 else choose.choice(values)
            values.append(step(first, choose.choice(values)))
            if choose.random() < 0.75:
                values.pop(-2)
            del first
            after_step()
        return [each for each in values[:-1] if choose.random() < 0.3] + values[-1:]


def assert_close(results, expected):
    for got, wanted in zip(results, expected, strict=True):
        assert (got.shape, got.stride()) == (wanted.shape, wanted.stride())
        wanted = wanted.detach().numpy()
        np.testing.assert_allclose(
            got.detach().numpy(), wanted, 0, 1e-4 * max(abs(wanted).max(), 1)
        )


def bits(results):
    return [each.detach().numpy().tobytes() for each in results]


@pytest.mark.parametrize("seed", range(PROGRAMS))
def test_values_are_eagers_and_do_not_depend_on_when_the_graph_runs(seed):
    program, choose = Program(seed), random.Random(seed)
    compiled = tt.compile(program)
    first = compiled()
    assert_close(first, program())
    assert bits(compiled()) == bits(first)
    # A large kernel that is not deferred runs the graph, and so keeps nodes from being fused.
    large = tt.ones(40_000, dtype=tt.int8)
    assert bits(compiled(lambda: choose.random() < 0.5 and large.zero_())) == bits(first)
    threads = tt.get_num_threads()
    try:
        tt.set_num_threads(1 if seed % 2 else 5)
        assert bits(compiled()) == bits(first)
    finally:
        tt.set_num_threads(threads)


@pytest.mark.parametrize("seed", range(PROGRAMS // 2))
def test_gradients_are_eagers(seed):
    program = Program(seed, requires_grad=True)

    def gradients(forward):
        loss = sum(each.sin().sum() for each in forward())
        found = tt.autograd.grad(loss, list(program.weights.values()), allow_unused=True)
        return [each for each in found if each is not None]

    expected = gradients(program)
    assert_close(gradients(tt.compile(program)), expected)
    assert_close(tt.compile(gradients)(program), expected)


def test_threads_share_the_graph():
    def run(seed):
        return bits(tt.compile(Program(seed))())

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(run, range(24))) == [run(seed) for seed in range(24)]
