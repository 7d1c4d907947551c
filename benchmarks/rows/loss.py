"""Losses that have a kernel of their own."""

from harness import Library, Work, row


def ctc(steps: int, classes: int, length: int, batch: int = 16) -> None:
    @row(f"ctc_loss, {steps} steps, {classes} classes, with backward", target=1, peers=("torch",))
    def both_ways(library: Library) -> Work:
        function = library.module.nn.functional.ctc_loss
        log_probs = library.randn(steps, batch, classes).log_softmax(2).requires_grad_()
        targets = library.tensor(library.random.integers(1, classes, (batch, length)))
        lengths = [steps] * batch, [length] * batch
        return lambda: library.module.autograd.grad(
            function(log_probs, targets, *lengths), log_probs
        )


ctc(400, 32, 80)
ctc(100, 2000, 20)
