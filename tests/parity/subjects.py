"""Each declared operation, with its forms, its oracle and its samples."""

import functools
import importlib
import pkgutil
import warnings
import zlib
from dataclasses import dataclass

import torch

import typedtensor as tt
from declarations import ENTRIES, callable_of
from parity import families
from parity.compare import Closeness
from parity.movement import DIVIDING_GRADIENTS, moves_data
from parity.spec import SPECS, Sample, Spec

DTYPES = (
    *(torch.float32, torch.float64, torch.int64, torch.bool, torch.bfloat16, torch.complex64),
    *(torch.float16, torch.complex128, torch.uint8, torch.int32),
)
# The later ones share nearly all their code with one of the first six.
FULLY_SAMPLED = DTYPES[:6]
FEW = 6

for module in pkgutil.iter_modules(families.__path__):
    importlib.import_module(f"{families.__name__}.{module.name}")


@functools.cache
def opinfos():
    from torch.testing._internal import common_utils
    from torch.testing._internal.common_methods_invocations import op_db
    from torch.testing._internal.opinfo import core

    # It looks for a test of PyTorch's own by reading the whole stack, which takes most of our time.
    common_utils.extract_test_fn = core.extract_test_fn = lambda: None
    by_name = {}
    for info in op_db:
        if info.supported_dtypes("cpu"):
            for name in {info.name, *(alias.name for alias in info.aliases)}:
                by_name.setdefault(name, []).append(info)
    return by_name


def spread(samples, count=FEW):
    """A few, from all through the list."""
    return samples[:: max(1, len(samples) // count)][: count + 2]


@dataclass
class Subject:
    entries: list
    """The main form first."""

    @property
    def name(self):
        return self.entries[0].qualified_name.removeprefix("Tensor.")

    @property
    def operations(self):
        return self.entries[0].operations

    @property
    def spec(self):
        return SPECS.get(self.name, Spec())

    @property
    def infos(self):
        return opinfos().get(self.name if self.spec.opinfo is None else self.spec.opinfo, [])

    @property
    def ours(self):
        return callable_of(tt, self.entries[0])

    @property
    def oracle(self):
        return self.spec.oracle or callable_of(torch, self.entries[0])

    def from_opinfo(self, given):
        sample = Sample(given.input, *given.args, **given.kwargs)
        return self.spec.adapt(sample) if self.spec.adapt else sample

    def samples(self, dtype):
        """The same ones on every run. Those that can have a gradient ask for one."""
        torch.manual_seed(zlib.crc32(f"{self.name}{dtype}".encode()))
        inexact = dtype.is_floating_point or dtype.is_complex
        found = []
        for info in self.infos:
            if dtype in info.supported_dtypes("cpu"):
                wanted = info.supports_autograd and dtype in info.supported_backward_dtypes("cpu")
                with warnings.catch_warnings(action="ignore"):
                    found += map(
                        self.from_opinfo, info.sample_inputs("cpu", dtype, inexact and wanted)
                    )
        if self.spec.samples and dtype in (self.spec.dtypes or DTYPES):

            def make(*shape, dtype=dtype, **options):
                options.setdefault("requires_grad", dtype.is_floating_point or dtype.is_complex)
                return torch.testing.make_tensor(shape, dtype=dtype, device="cpu", **options)

            found += self.spec.samples(make)
        return found if dtype in FULLY_SAMPLED else spread(found)

    def differences(self, sample, check):
        return [
            each for each in self.spec.differences if check in each.checks and each.when(sample)
        ]

    def closeness(self, sample):
        """That of the results, and that of the derivatives."""
        operation = self.operations[0]
        if moves_data(operation, sample):
            divides = operation.name in DIVIDING_GRADIENTS
            return Closeness.IDENTICAL, Closeness.ELEMENTWISE if divides else Closeness.ROUNDED_ONCE
        summed = any(operation.style != "Elementwise" for operation in self.operations)
        return Closeness.SUMMED if summed else Closeness.ELEMENTWISE, Closeness.SUMMED

    def __str__(self):
        first = self.operations[0]
        return f"{first.family}-{first.topic}-{self.name}"


def all_subjects():
    groups = {}
    for entry in ENTRIES:
        first = entry.operations[0]
        groups.setdefault((first.declared.module, first.name), []).append(entry)
    return [Subject(entries) for entries in groups.values()]


SUBJECTS = all_subjects()
