"""Which calls only move or choose elements, and so have no rounding error to allow for."""

MOVING_TOPICS = {
    *("choose", "complex_views", "convert", "creation", "diagonals", "embedding", "index", "join"),
    *("masks", "order_statistics", "reorder", "repeat", "resample", "reshape", "sort", "strided"),
    *("subscript", "view"),
}
MOVING_OPERATIONS = {
    *("amax", "amin", "complex", "conj_physical", "cummax", "cummin", "fftshift", "ifftshift"),
    *("positive", "unfold", "fractional_max_pool2d", "fractional_max_pool3d"),
    *(
        f"{kind}{rank}d"
        for kind in ("max_pool", "adaptive_max_pool", "max_unpool")
        for rank in "123"
    ),
}
# The members of those topics that compute, and the samples on which they do.
COMPUTES = {
    **dict.fromkeys(
        ("index_add", "index_reduce", "scatter_add", "scatter_reduce", "vander"),
        lambda sample: True,
    ),
    "embedding": lambda sample: sample.kwargs.get("max_norm") is not None,
    "index_put": lambda sample: sample.kwargs.get("accumulate"),
    "interpolate": lambda sample: not sample.kwargs["mode"].startswith("nearest"),
    "scatter": lambda sample: "reduce" in sample.kwargs,
}
# Their gradient is divided, among equal elements or by a count.
DIVIDING_GRADIENTS = {"amax", "amin", "aminmax", "embedding", "max", "median", "min", "nanmedian"}


def moves_data(operation, sample):
    listed = operation.topic in MOVING_TOPICS or operation.name in MOVING_OPERATIONS
    return listed and not (operation.name in COMPUTES and COMPUTES[operation.name](sample))
