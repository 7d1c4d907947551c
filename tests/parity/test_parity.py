"""Every declared operation against PyTorch. Choose some with `-k`, by family, topic or name."""

import functools
import math
import re

import pytest
import torch

import typedtensor as tt
from declarations import ROOT, callable_of
from parity.bridge import as_laid_out, scattered, to_ours
from parity.compare import Mismatch
from parity.spec import SPECS, Sample, Spec, leaves_of
from parity.subjects import DTYPES, SUBJECTS, spread
from parity.trial import CLEAR_ERRORS, Findings, Trial, changing_a_clone
from typedtensor import _native, _properties
from typedtensor._static import UNCHECKED_SHAPE, ArrayType, Dim, StandIn, Unknown

pytestmark = pytest.mark.filterwarnings("ignore")
COMPARED = [subject for subject in SUBJECTS if not subject.spec.tested_in]
each_subject = pytest.mark.parametrize("subject", COMPARED, ids=str)
torch.set_num_threads(1)
HALF_PRECISION = 1 << _properties.DTYPES.index(tt.float16)


def finish(findings):
    if findings.failures:
        pytest.fail(findings.report(), pytrace=False)
    if findings.without_kernel:
        pytest.skip(findings.without_kernel)
    assert findings.compared, "nothing was compared: give it a spec in families/"


def main_samples(subject):
    """Those of the first dtype that the operation is for."""
    order = (torch.float32, torch.float64, torch.int64, torch.complex64, torch.bool)
    return next(filter(None, map(subject.samples, order)), [])


def agrees(subject, sample, device, *, second=False):
    trial = Trial(subject, sample, device)
    for lay_out in [as_laid_out] if subject.spec.reads_strides else [as_laid_out, scattered]:
        ours = trial.run(lay_out=lay_out)
        if ours is None:
            return False
        judged = trial.check_values(ours.outputs)
        trial.check_gradients(ours)
    if second:
        trial.check_gradients(ours, second=True)
    if not subject.spec.random:
        trial.check_inputs_unchanged()
    return judged


@each_subject
def test_values_and_gradients(subject, device):
    findings = Findings()
    for dtype in DTYPES:
        second = dtype in (torch.float64, torch.complex128)
        for sample in subject.samples(dtype):
            check = functools.partial(agrees, subject, sample, device, second=second)
            findings.note(check, str(dtype), sample)
    finish(findings)


def with_special_values(sample, values):
    generator = torch.Generator().manual_seed(0)

    def sprinkle(leaf):
        if not isinstance(leaf, torch.Tensor) or not leaf.is_floating_point() or not leaf.numel():
            return leaf
        changed = leaf.detach().clone(memory_format=torch.contiguous_format)
        for value in values:
            changed.view(-1)[torch.randint(leaf.numel(), (), generator=generator)] = value
        return changed

    return sample.map(sprinkle)


def emptied(sample):
    """With no elements along each dim that is as long as the first tensor's first."""
    sizes = [tensor.shape[0] for tensor in sample.tensors() if tensor.ndim]

    def cut(leaf):
        if not isinstance(leaf, torch.Tensor) or not sizes:
            return leaf
        kept = tuple(slice(0 if size == sizes[0] else None) for size in leaf.shape)
        return leaf.detach()[kept].clone().requires_grad_(leaf.requires_grad)

    return sample.map(cut)


def zero_dimensional(sample):
    def first(leaf):
        if not isinstance(leaf, torch.Tensor) or not leaf.numel():
            return leaf
        return leaf.detach().flatten()[0].clone().requires_grad_(leaf.requires_grad)

    return sample.map(first)


@each_subject
def test_empty_scalar_and_non_finite_inputs(subject, device):
    findings = Findings()
    for sample in spread(main_samples(subject)):
        variants = {
            "nan": with_special_values(sample, [math.nan]),
            "inf": with_special_values(sample, [math.inf, -math.inf]),
            "empty": emptied(sample),
            "0-d": zero_dimensional(sample),
        }
        for label, variant in variants.items():
            findings.note(functools.partial(agrees, subject, variant, device), label, variant)
    finish(findings)


def type_of(tensor):
    return ArrayType(
        1 << tensor.requires_grad,
        1,
        1 << _properties.DEVICES.index(tensor.device),
        1 << _properties.DTYPES.index(tensor.dtype),
        tuple(map(Dim, tensor.shape, tensor.names)),
    )


def static_form(leaf):
    return StandIn(type_of(leaf)) if isinstance(leaf, tt.Tensor) else leaf


def vaguer_forms(leaf):
    if isinstance(leaf, int | float | complex):
        yield Unknown(type(leaf))
    elif isinstance(leaf, StandIn):
        known = leaf.type
        yield StandIn(ArrayType(shape=known.shape))
        yield StandIn(known._replace(dtype=known.dtype | HALF_PRECISION))
        yield StandIn(known._replace(shape=UNCHECKED_SHAPE))
        yield StandIn(known._replace(shape=(Dim(None),) * len(known.shape)))


def partly_forgotten(given):
    """The arguments as they are, then with each unknown, and each number or tensor vaguer."""
    yield given
    for position in range(len(given.args)):
        yield Sample(*given.args[:position], Unknown(), *given.args[position + 1 :], **given.kwargs)
    for keyword in given.kwargs:
        yield Sample(*given.args, **{**given.kwargs, keyword: Unknown()})
    for chosen, leaf in enumerate(given.leaves()):
        for vaguer in vaguer_forms(leaf):
            leaves = given.leaves()
            leaves[chosen] = vaguer
            yield given.map(lambda _, rest=leaves: rest.pop(0))


def check_static_rule(trial, ours):
    """What the checker would infer is what the run time gives, or unchecked."""
    name = trial.subject.entries[0].qualified_name
    for given in partly_forgotten(trial.given.map(static_form)):
        try:
            inferred = _native.infer(name, given.args, given.kwargs, None)
        except tt.TensorTypeError as error:
            raise Mismatch(f"the static rule refuses {given}: {error}") from None
        except (TypeError, ValueError):
            continue  # Such as a 0-d tensor for a number, which leaves the result unchecked.
        wrong = [fault_in(candidate, ours.outputs) for candidate in inferred]
        if all(wrong):
            raise Mismatch(f"the static rule gives another {wrong[0]} for {given}: {inferred}")


def fault_in(inferred, outputs):
    if inferred is None:
        return None
    types = (inferred,) if isinstance(inferred, ArrayType) else inferred
    if len(types) != len(outputs):
        return "number of results"
    faults = map(contradiction, types, map(type_of, outputs))
    return next(filter(None, faults), None)


def contradiction(static, actual):
    for fact in ("gradient", "layout", "device", "dtype"):
        if not getattr(static, fact) & getattr(actual, fact):
            return fact
    if any(dim.variadic for dim in static.shape):
        return None
    if len(static.shape) != len(actual.shape):
        return "rank"
    pairs = zip(static.shape, actual.shape, strict=True)
    return "shape" if any(said.size not in (None, got.size) for said, got in pairs) else None


def check_numpy_spellings(trial):
    spellings = {"dim": "axis", "keepdim": "keepdims"}

    def respelt(*args, **kwargs):
        return trial.subject.ours(*args, **{spellings.get(k, k): v for k, v in kwargs.items()})

    if spellings.keys() & trial.given.kwargs.keys():
        trial.check_values(trial.run(respelt).outputs)


def check_meta(trial):
    given = to_ours(trial.sample, "meta", as_laid_out)
    try:
        outputs = leaves_of(trial.guard(trial.subject.ours)(*given.args, **given.kwargs))
    except tt.DeviceError as error:
        if "data" in str(error):
            return
        raise
    trial.check_types(outputs)


def check_out(trial, ours):
    buffers = [scattered(torch.zeros_like(x), trial.device) for x in trial.theirs.outputs]
    out = buffers[0] if len(buffers) == 1 else tuple(buffers)
    with tt.no_grad():
        written = trial.run(functools.partial(trial.subject.ours, out=out))
    assert all(a is b for a, b in zip(written.outputs, buffers, strict=True))
    trial.check_values(buffers)


def check_form(trial, ours, entry):
    function = callable_of(tt, entry)
    position = entry.operations[0].self_index if entry.form == "Method" else 0
    if trial.subject.entries[0].form != "Function":
        position = 0
    args = trial.given.args
    if len(args) <= position or (entry.form == "Method" and not tt.is_tensor(args[position])):
        return
    if entry.in_place:
        first, result = args[position], ours.outputs[0]
        retypes = entry.operations[0].style == "View"
        if not retypes and (first.shape, first.dtype) != (result.shape, result.dtype):
            return
        function = changing_a_clone(function)

    def receiver_first(*args, **kwargs):
        return function(args[position], *args[:position], *args[position + 1 :], **kwargs)

    changed = trial.run(receiver_first)
    trial.check_values(changed.outputs)
    trial.check_gradients(changed)


def forms_agree(subject, sample, device):
    trial = Trial(subject, sample, device)
    ours = trial.run()
    if ours is None:
        return False
    check_static_rule(trial, ours)
    check_meta(trial)
    check_numpy_spellings(trial)
    main = subject.entries[0]
    takes_out = all(map(main.takes_out, main.operations))
    if takes_out and sample.tensors() and not {"requires_grad", "inplace"} & set(sample.kwargs):
        check_out(trial, ours)
    for entry in subject.entries[1:]:
        if len(entry.operations) == len(main.operations) and not subject.spec.reads_strides:
            check_form(trial, ours, entry)
    return True


@each_subject
def test_every_form(subject, device):
    """Methods, aliases, in place, `out=`, the meta device and the static rule."""
    findings = Findings()
    for sample in spread(main_samples(subject), 12):
        findings.note(functools.partial(forms_agree, subject, sample, device), "forms", sample)
    finish(findings)


def refuses(subject, sample, device):
    try:
        given = to_ours(sample, device)  # which refuses too many dims
        subject.ours(*given.args, **given.kwargs)
    except CLEAR_ERRORS:
        return True
    raise Mismatch("it was accepted")


def error_inputs(subject):
    """PyTorch's own, each with the start of its message."""
    for info in subject.infos:
        for case in info.error_inputs("cpu") if info.error_inputs_func else ():
            sample = subject.from_opinfo(case.sample_input)
            # We give the result that copying the inputs first would.
            about_overlap = re.search(
                "unsupported operation|single memory location", case.error_regex
            )
            if not about_overlap and not subject.differences(sample, "errors"):
                yield case.error_regex[:70], sample


@pytest.mark.parametrize("subject", [each for each in COMPARED if any(error_inputs(each))], ids=str)
def test_error_inputs(subject, device):
    findings = Findings()
    for message, sample in error_inputs(subject):
        findings.note(functools.partial(refuses, subject, sample, device), message, sample)
    finish(findings)


def test_specs_name_operations_and_their_other_tests():
    assert set(SPECS) <= {subject.name for subject in SUBJECTS}
    for name, spec in SPECS.items():
        if spec.tested_in:
            source = (ROOT / "tests" / spec.tested_in).read_text(encoding="utf-8")
            assert name.rpartition(".")[2] in source, name


def test_each_difference_is_documented():
    page = (ROOT / "docs" / "differences.md").read_text(encoding="utf-8")
    headings = set(re.findall(r"^#+ (.*)", page, re.MULTILINE))
    assert {each.heading for spec in SPECS.values() for each in spec.differences} <= headings


def trial_of(name, *args, **kwargs):
    subject = next(subject for subject in SUBJECTS if subject.name == name)
    return Trial(subject, Sample(*args, **kwargs), "cpu")


def test_a_wrong_value_or_gradient_is_noticed():
    trial = trial_of("neg", torch.full((3,), 50.0, requires_grad=True))
    with pytest.raises(Mismatch, match="result 0 differs"):
        trial.check_values(trial.run(lambda x: x * -1.00001).outputs)
    with pytest.raises(Mismatch, match="gradient 0 differs"):
        trial.check_gradients(trial.run(lambda x: x - 2 * x.detach()))


def test_moved_data_may_not_differ_in_a_single_bit():
    trial = trial_of("cat", [torch.tensor([0, 1, 99], dtype=torch.bfloat16, requires_grad=True)])
    for wrong in ([0, 1 + 2**-7, 99], [-0.0, 1, 99]):
        with pytest.raises(Mismatch, match="result 0 differs in 1 of 3"):
            trial.check_values([tt.tensor(wrong, dtype=tt.bfloat16)])
    with pytest.raises(Mismatch, match="gradient 0 differs"):
        trial.check_gradients(trial.run(lambda xs: xs[0] * (1 + 2**-7)))


def test_a_known_difference_sets_aside_only_its_elements():
    trial = trial_of("prod", torch.tensor([[math.inf, 2], [3, 2]]), 1)
    assert trial.check_values([tt.tensor([math.nan, 6])])
    for wrong in ([math.nan, 7], [1.0, 6]):
        with pytest.raises(Mismatch, match="result 0 differs in 1 of 2"):
            trial.check_values([tt.tensor(wrong)])
    assert not trial_of("prod", torch.tensor([math.inf])).check_values([tt.tensor(math.nan)])


@pytest.mark.parametrize(
    "test",
    [
        test_values_and_gradients,
        test_empty_scalar_and_non_finite_inputs,
        test_every_form,
        test_error_inputs,
    ],
)
def test_comparing_nothing_fails(test, monkeypatch):
    subject = trial_of("neg", torch.ones(1)).subject
    monkeypatch.setitem(SPECS, "neg", Spec(opinfo=""))
    with pytest.raises(AssertionError, match="nothing was compared"):
        test(subject, "cpu")
