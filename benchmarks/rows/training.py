"""Optimiser steps, distributions and packed sequences."""

from harness import Library, Work, row


def optimiser_row(name: str, count: int, side: int) -> None:
    @row(f"{name} step, {count} tensors of {side} by {side}", target=1, peers=("torch",))
    def step(library: Library) -> Work:
        weights = [library.randn(side, side, requires_grad=True) for _ in range(count)]
        for weight in weights:
            weight.grad = library.randn(side, side)
        optimizer = getattr(library.module.optim, name)(weights, lr=1e-4)
        return lambda: optimizer.step()


for optimiser_name in ("Adadelta", "Adagrad", "NAdam", "RAdam", "Adafactor"):
    optimiser_row(optimiser_name, 20, 300)
optimiser_row("Muon", 2, 256)


@row("Normal: make, rsample and log_prob, 64 by 6", target=1, peers=("torch",))
def normal(library: Library) -> Work:
    mean, deviation = library.randn(64, 6, requires_grad=True), library.randn(6).exp()

    def act() -> object:
        policy = library.module.distributions.Normal(mean, deviation)
        return policy.log_prob(policy.rsample())

    return act


@row("Categorical: make, sample, log_prob and entropy, 64 by 18", target=1, peers=("torch",))
def categorical(library: Library) -> Work:
    logits = library.randn(64, 18, requires_grad=True)

    def act() -> object:
        policy = library.module.distributions.Categorical(logits=logits)
        return policy.log_prob(policy.sample()), policy.entropy()

    return act


@row("Pack and pad 32 sequences of up to 50 by 128", target=1, peers=("torch",))
def packing(library: Library) -> Work:
    rnn, steps = library.module.nn.utils.rnn, library.randn(50, 32, 128)
    lengths = list(range(50, 18, -1))
    return lambda: rnn.pad_packed_sequence(rnn.pack_padded_sequence(steps, lengths))
