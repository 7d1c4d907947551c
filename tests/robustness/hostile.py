"""Seeded awkward arguments for each kind of parameter."""

import math

import numpy as np

import typedtensor as tt

DTYPES = (tt.bool, tt.uint8, tt.int8, tt.int32, tt.int64, tt.float16, tt.bfloat16)
DTYPES += (tt.float32, tt.float64, tt.complex64)
QUANTIZED = (tt.qint8, tt.qint8, tt.quint8, tt.qint32)
SMALL = (-3, -2, -1, -1, 0, 0, 1, 1, 1, 1, 2, 2, 2, 3, 4, 7)
# Nothing between, where the work would be real and long.
HUGE = (2**61, 2**62, 2**63 - 1, -(2**62), -(2**62) - 1, -(2**63), 2**64, 10**400)
FLOATS = (0.0, -0.0, 0.5, 1.0, -1.0, 2.5, 1e-320, 1e308, -1e308, math.inf, -math.inf, math.nan)
WORDS = ("", "a", "b", "mean", "sum", "...", "\0", "\ud800", "é" * 300, "ab,bc->ac", "a b -> b a")


class Treacherous:
    def __index__(self):
        raise ValueError("no index")

    __float__ = __bool__ = __len__ = __index__


class Hostile:
    """Most arguments of one call fit each other, so that the call gets past the first check."""

    def __init__(self, random, unplain=0.0):
        """`unplain` is the chance that a tensor is sparse or quantized."""
        self.random, self.unplain = random, unplain
        self.quantizes = bool(unplain) and self.sometimes(0.3)
        self.dtype = self.pick(DTYPES + (tt.float32,) * 12 + (tt.int64,) * 3)
        self.shape = self.any_shape()
        self.device = "meta" if random.random() < 0.05 else "cpu"

    def pick(self, choices):
        return choices[self.random.randrange(len(choices))]

    def sometimes(self, chance):
        return self.random.random() < chance

    def any_shape(self):
        size = self.pick((1, 2, 3))
        sizes = (0, 1, 2, 3, 5, *[size] * 8)
        return tuple(self.pick(sizes) for _ in range(self.pick((0, 1, 1, 2, 2, 2, 3, 3, 4, 4, 5))))

    def integer(self):
        return self.pick(HUGE if self.sometimes(0.15) else SMALL)

    def number(self):
        return self.pick((self.integer(), self.integer(), self.pick(FLOATS), self.pick(FLOATS), 1j))

    def several(self, make):
        return [make() for _ in range(self.pick((0, 1, 1, 2, 2, 3, len(self.shape))))]

    def tensor(self, dtype=None):
        dtype = dtype or (self.pick(DTYPES) if self.sometimes(0.03) else self.dtype)
        shape = self.pick(
            (self.shape, self.shape, self.shape[1:], self.shape[1:2], self.any_shape())
        )
        pool = (0, 1, 1, 0, 2) if self.sometimes(0.5) else (-1, 0, 1, 2, 100, 2**62, -(2**63))
        if dtype.is_floating_point or dtype.is_complex:
            pool = FLOATS if self.sometimes(0.5) else (0.25, 0.5, 0.75)
        values = np.array([self.pick(pool) for _ in range(math.prod(shape))]).reshape(shape)
        tensor = tt.tensor(values, dtype=dtype, device=self.device)
        if shape and self.sometimes(0.4):
            tensor = self.pick((tensor[::-1], tensor.T.contiguous().T, tensor[:1].expand(shape)))
        if self.sometimes(0.1):
            tensor = tensor.rename([self.pick(("a", "b", None)) for _ in shape])
        wanted = (dtype.is_floating_point or dtype.is_complex) and self.sometimes(0.5)
        if self.unplain and self.sometimes(self.unplain):
            if self.quantizes:
                return self.quantized(tensor)
            dims = self.pick((len(shape), len(shape), self.random.randint(0, len(shape))))
            tensor = (tt.ones_like(tensor, device="cpu") if tensor.is_meta else tensor).to_sparse(
                dims
            )
            tensor = tensor.to(self.device)
        return tensor.requires_grad_().alias() if wanted else tensor

    def quantized(self, tensor):
        dtype = self.pick(QUANTIZED)
        if not tensor.ndim or self.sometimes(0.5):
            return tt.quantize_per_tensor(tensor.float(), 0.5, 1, dtype)
        ones = tt.ones(len(tensor))
        return tt.quantize_per_channel(tensor.float(), ones, ones.long(), 0, dtype)

    def selector(self):
        def bound():
            return self.pick((None, self.integer()))

        masks = (self.tensor(tt.int64), self.tensor(tt.bool), self.several(self.integer))
        return self.pick(
            (None, ..., True, self.integer(), slice(bound(), bound(), bound()), *masks)
        )

    def anything(self):
        loop = []
        loop.append(loop)
        others = (None, ..., True, object(), Treacherous(), loop, {}, b"\0", np.zeros(2), tt.qint8)
        made = (
            self.number,
            self.tensor,
            lambda: self.several(self.number),
            lambda: self.pick(WORDS),
        )
        return self.pick(others) if self.sometimes(0.4) else self.pick(made)()

    def argument(self, parameter):
        if self.sometimes(0.02):
            return self.anything()
        if parameter.choices is not None:
            return self.pick(parameter.choices or (None,))
        kind, own = parameter.kind.native, parameter.kind.own_dtypes or "kAll"
        dtype = None if own == "kAll" else tt.bool if own == "kBool" else tt.int64

        if own == "DType::Float32" or own == "kFloating":
            dtype = tt.float32

        def dim():
            return self.pick((self.integer(), 0, 0, -1, 1, "a"))

        makers = {
            "Operand": lambda: self.number() if self.sometimes(0.3) else self.tensor(dtype),
            "Tensors": lambda: self.several(lambda: self.tensor(dtype)),
            "Number AnyNumber": self.number,
            "Bool InPlace RequiresGrad": lambda: self.sometimes(0.4),
            "Int": self.integer,
            "Float": lambda: self.pick(FLOATS),
            "Text Name": lambda: self.pick(WORDS),
            "Ints NamedSizes": lambda: self.pick((self.integer(), self.several(self.integer))),
            "Floats": lambda: self.several(lambda: self.pick(FLOATS)),
            "Dim NewDim": dim,
            "Dims": lambda: self.pick((dim(), self.several(dim))),
            "Names ResultNames": lambda: self.several(lambda: self.pick(("a", "b", None, ...))),
            "Subscript": lambda: tuple(self.several(self.selector)),
            "Generator": tt.Generator,
            "CastTo ResultDType": lambda: self.pick(QUANTIZED if self.quantizes else DTYPES),
            "ResultDevice": lambda: self.pick(("cpu", "meta")),
            "ResultLayout": lambda: self.pick((tt.Dense, tt.Dense, tt.Sparse)),
        }
        found = (make for kinds, make in makers.items() if kind in kinds.split())
        return next(found, lambda: self.tensor(dtype))()

    def call_of(self, entry, operation):
        args, kwargs = [], {}
        by_keyword = False
        ordered = entry.parameters(operation)
        if entry.form != "Function":
            args.append(self.tensor())
        for parameter in ordered:
            by_keyword |= parameter.keyword_only
            if parameter.has_default and self.sometimes(0.7 if parameter.keyword_only else 0.5):
                by_keyword = True
            elif by_keyword:
                kwargs[parameter.name] = self.argument(parameter)
            else:
                args.append(self.argument(parameter))
        if entry.takes_out(operation) and self.sometimes(0.1):
            kwargs["out"] = self.pick([self.tensor(), *filter(tt.is_tensor, args)])
        return args, kwargs
