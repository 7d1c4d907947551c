"""Under autocast, operations give the dtypes that PyTorch's give, by either device's rules.

No GPU is needed: PyTorch runs on fake CUDA tensors, and we apply CUDA's rules to CPU tensors.
"""

import contextlib

import pytest
import torch
from torch._subclasses import FakeTensorMode

import typedtensor as tt
from parity.bridge import to_ours
from parity.spec import leaves_of
from parity.subjects import SUBJECTS, spread
from typedtensor._casts import autocast as policy
from typedtensor.amp import _state

pytestmark = pytest.mark.filterwarnings("ignore")
LISTED = {
    op
    for table in (policy.LOWERED, policy.WIDENED, policy._WIDEST)
    for op in set().union(*table.values())
}
COMPARED = [
    subject
    for subject in SUBJECTS
    if subject.operations[0].name in LISTED and not (subject.spec.tested_in or subject.spec.oracle)
]
# Where PyTorch's dtype follows from how it happens to compose the operation.
COMPOSED = {"cpu": {"inner", "nn.functional.max_pool3d"}, "cuda": {"inner"}}


def dtypes_of(outputs):
    return [str(x.dtype).partition(".")[2] for x in leaves_of(outputs) if hasattr(x, "dtype")]


@contextlib.contextmanager
def their_autocast(kind):
    with torch.no_grad(), FakeTensorMode() if kind == "cuda" else contextlib.nullcontext():
        torch.set_autocast_enabled(kind, True)
        try:
            yield
        finally:
            torch.set_autocast_enabled(kind, False)
            torch.clear_autocast_cache()


def their_dtypes(subject, sample, kind, dtype):
    def placed(leaf):
        if not isinstance(leaf, torch.Tensor) or kind == "cpu":
            return leaf
        return torch.empty(leaf.shape, dtype=leaf.dtype, device=kind)

    try:
        with their_autocast(kind):
            given = sample.map(placed)
            return dtypes_of(subject.oracle(*given.args, **given.kwargs))
    except Exception:
        return None


@pytest.mark.parametrize("kind", ["cpu", "cuda"])
def test_result_dtypes(kind, monkeypatch):
    monkeypatch.setitem(policy._DEVICES, kind, policy._DEVICES["cpu"])
    monkeypatch.setattr(_state, "_policy", _state._policy.__wrapped__)
    lower = tt.get_autocast_dtype(kind)
    wrong, compared = {}, set()
    for subject in COMPARED:
        if (kind == "cuda" and subject.operations[0].family in ("linalg", "fft")) or (
            "complex" in subject.name and kind == "cuda"
        ):
            continue  # Fake tensors take float16 in these, which real ones do not.
        samples = [s for s in subject.samples(torch.float32) if all(x.numel() for x in s.tensors())]
        for sample in spread(samples, 1):
            for dtype in (torch.float32, torch.get_autocast_dtype(kind)):

                def cast(leaf, dtype=dtype):
                    is_single = isinstance(leaf, torch.Tensor) and leaf.dtype == torch.float32
                    return leaf.detach().to(dtype) if is_single else leaf

                given = sample.map(cast)
                if subject.differences(given, "values"):
                    continue
                theirs = their_dtypes(subject, given, kind, dtype)
                if not theirs or "complex32" in theirs:
                    continue
                given = to_ours(given, "cpu")
                with _state.within(_state.changed(kind, True, lower, True)):
                    try:
                        ours = dtypes_of(subject.ours(*given.args, **given.kwargs))
                    except tt.DTypeError as error:
                        ours = str(error)
                compared.add(subject.name)
                if ours != theirs:
                    wrong[subject.name] = f"{dtype}: {ours}, not {theirs}"
    assert len(compared) > 60
    assert set(wrong) == COMPOSED[kind], "\n".join(map(str, wrong.items()))
