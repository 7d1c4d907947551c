"""Random numbers."""

from harness import Library, Work, row

STATEMENTS = {
    "rand, 1e6": "lib.rand(10**6)",
    "randn, 1e6": "lib.randn(10**6)",
    "randint, 1e6": "lib.randint(1000, (10**6,))",
    "randperm, 1e6": "lib.randperm(10**6)",
    "bernoulli, 1e6 chances": "lib.bernoulli(chances)",
    "poisson, 1e6 rates": "lib.poisson(rates)",
    "multinomial, 1 of 50,000": "chances[:50_000].multinomial(1)",
}


def sampler_row(title: str) -> None:
    @row(title, peers=("torch",))
    def sampler(library: Library) -> Work:
        chances = library.randn(10**6).sigmoid()
        return STATEMENTS[title], {"lib": library.module, "chances": chances, "rates": chances * 30}


for sampler_title in STATEMENTS:
    sampler_row(sampler_title)


@row("gumbel_softmax, 1e6", target=1, peers=("torch",))
def gumbel_softmax(library: Library) -> Work:
    function, logits = library.module.nn.functional.gumbel_softmax, library.randn(2000, 500)
    return lambda: function(logits, 0.5, hard=True)
