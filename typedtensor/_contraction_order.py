"""The order in which `einsum` multiplies three or more operands."""

from functools import lru_cache

from opt_einsum import contract_path, get_symbol

Numbers = tuple[int, ...]


@lru_cache(maxsize=1024)
def contraction_order(terms: tuple[Numbers, ...], sizes: Numbers) -> tuple[Numbers, ...]:
    """`terms` holds each operand's labels and then the output's; a label is an index of `sizes`."""
    *operands, output = ("".join(map(get_symbol, labels)) for labels in terms)
    shapes = [tuple(max(sizes[label], 1) for label in labels) for labels in terms[:-1]]
    path, _ = contract_path(f"{','.join(operands)}->{output}", *shapes, shapes=True)
    return tuple(map(tuple, path))
