"""Whatever a call is given, it ends in a result or a clear exception.

Each topic runs in a child process, so that a crash or a hang names its call. Set
TYPEDTENSOR_HOSTILE_CALLS for a longer search.
"""

import faulthandler
import mmap
import os
import random
import signal
import warnings

import pytest

import typedtensor as tt
from declarations import ENTRIES, callable_of
from robustness.hostile import Hostile

CALLS = int(os.environ.get("TYPEDTENSOR_HOSTILE_CALLS", 60))
CLEAR = (TypeError, ValueError, IndexError, ZeroDivisionError, OverflowError, MemoryError)
SECONDS_PER_CALL = 20
TOPICS = sorted({entry.operations[0].topic for entry in ENTRIES})


def brief(value):
    if isinstance(value, list | tuple) and not any(item is value for item in value):
        return f"[{', '.join(map(brief, value))}]"
    if tt.is_tensor(value):
        return (
            f"{value.dtype.__name__}{value.shape}"
            + "@meta" * value.is_meta
            + "@sparse" * value.is_sparse
        )
    return ascii(value)[:40]


def use(result):
    """A wrong result may crash only when it is read or differentiated."""
    for part in result if isinstance(result, tuple) else [result]:
        if tt.is_tensor(part) and part.numel() < 10**6:
            (part.dequantize() if part.is_quantized else part.detach().to_dense()).clone()
            if part.requires_grad:
                seed = part.detach() if part.is_sparse else tt.ones_like(part)
                part.backward(seed, retain_graph=True)


def first_failure(calls, clear=CLEAR):
    """Runs `(label, function, args, kwargs)` in a child until one crashes, hangs or is unclear."""
    last = mmap.mmap(-1, 4096)

    def note(words):
        last[:] = words.encode(errors="replace")[:4096].ljust(4096)

    with warnings.catch_warnings(action="ignore"):
        child = os.fork()
    if child == 0:
        status = 1
        try:
            faulthandler.disable()
            warnings.simplefilter("ignore")
            for label, function, args, kwargs in calls():
                named = (f"{key}={brief(value)}" for key, value in kwargs.items())
                note(f"{label}({', '.join([*map(brief, args), *named])})")
                signal.alarm(SECONDS_PER_CALL)
                try:
                    use(function(*args, **kwargs))
                except clear as error:
                    assert str(error) or isinstance(error, MemoryError)
            status = 0
        except BaseException as error:
            note(f"{last[:].decode(errors='replace').strip()} raised {error!r}")
        finally:
            os._exit(status)
    status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    ending = signal.Signals(-status).name if status < 0 else ""
    return status and f"{last[:].decode(errors='replace').strip()} {ending}"


each_mix = pytest.mark.parametrize("unplain", [0.0, 0.6], ids=["plain", "sparse_or_quantized"])


@each_mix
@pytest.mark.parametrize("topic", TOPICS)
def test_declared_operations(topic, unplain):
    def calls():
        for entry in ENTRIES:
            if entry.operations[0].topic != topic:
                continue
            for i in range(CALLS * len(entry.operations)):
                seed = f"{entry.qualified_name} {i}"
                operation = entry.operations[i % len(entry.operations)]
                arguments = Hostile(random.Random(seed), unplain).call_of(entry, operation)
                yield f"#{i} {entry.qualified_name}", callable_of(tt, entry), *arguments

    if failure := first_failure(calls):
        pytest.fail(failure, pytrace=False)


def hand_written():
    """The public functions, classes and methods that have no declaration."""
    declared = {entry.qualified_name for entry in ENTRIES}
    # These change the whole process, or read and write files by name.
    unsafe = {
        "set_num_threads",
        "set_grad_enabled",
        "set_default_device",
        "install_import_hook",
        "save",
        "load",
        "from_file",
    }
    owners = {"": tt, "Tensor": tt.Tensor, "nn.functional": tt.nn.functional, "nn.init": tt.nn.init}
    owners |= {
        name: getattr(tt, name) for name in ("autograd", "nn", "optim", "testing", "_native")
    }
    for path, owner in owners.items():
        for name in dir(owner):
            found, label = getattr(owner, name), f"{path}.{name}".lstrip(".")
            wanted = path == "Tensor" or not name.startswith("_")
            wanted &= (getattr(found, "__module__", None) or "typedtensor").startswith(
                "typedtensor"
            )
            if wanted and callable(found) and label not in declared and name not in unsafe:
                yield label, found


@each_mix
def test_hand_written_functions(unplain):
    def calls():
        for label, function in hand_written():
            for i in range(CALLS):
                hostile = Hostile(random.Random(f"{label} {i}"), unplain)
                args = [hostile.anything() for _ in range(i % 4)]
                if label.startswith("Tensor.") or i % 3 == 0:
                    args.insert(0, hostile.tensor())
                yield f"#{i} {label}", function, args, {}

    # Python's own complaint about an object of the wrong class names that class.
    if failure := first_failure(calls, (*CLEAR, AttributeError, AssertionError, BufferError)):
        pytest.fail(failure, pytrace=False)


@pytest.mark.parametrize("name", ["CastPolicy", "DispatchMode", "Node"])
def test_a_handle_cannot_be_made_empty(name):
    kind = getattr(tt._native, name)
    for owner in kind.__mro__:
        with pytest.raises(TypeError):
            owner.__new__(kind)
