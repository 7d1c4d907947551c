"""The checker's verdict on random programs against what they did when run."""

import re
from collections import defaultdict

import pytest
from random_programs import BATCH, ENTRIES, SIZES, generate
from static_checks import PRELUDE, check

from typedtensor._hints.groups import GROUPS

PROGRAMS = 2400
PER_MODULE = 200
TYPE = re.compile(r'(\w+)\[Tensor(?:\[([^"]*)\])?, "([^"]*)"\]|Tensor(?:\[([^\]]*)\])?')
# The static rules that are stricter than the run time's.
STRICTER = re.compile("a transpose is missing|two copies of")


@pytest.fixture(scope="module")
def steps(tmp_path_factory):
    """Each step, with its program's source, the checker's errors and the type that it revealed."""
    modules, placed = {}, []
    for first in range(0, PROGRAMS, PER_MODULE):
        name, lines = f"programs_{first}", PRELUDE.splitlines()
        for seed in range(first, first + PER_MODULE):
            program, start = generate(seed), len(lines)
            lines.append(f"def program_{seed}({', '.join(program.parameters)}) -> None:")
            for number, step in enumerate(program.steps, 1):
                lines.append(f"    v{number} = reveal_type({step.text})")
                placed.append((step, "\n".join(lines[start:]), name, len(lines)))
            lines.append("    pass")
        modules[name] = "\n".join(lines)
    said = defaultdict(list)
    for name, messages in check(tmp_path_factory.mktemp("random"), modules).items():
        for message in messages:
            said[name, message.line].append(message)
    found = []
    for step, source, *place in placed:
        messages = said[tuple(place)]
        refusals = [m.text for m in messages if (m.code or "").startswith("tensor-")]
        revealed = next((m.text for m in messages if m.text.startswith("Revealed")), "")
        found.append((step, source, refusals, revealed))
    return found


def size_of(text):
    return eval(text, SIZES | {"batch": BATCH[0] * BATCH[1]})


def agrees(match, actual):
    group, properties, shape, bare_properties = match.groups()
    gradient, _, device, *_ = [*(properties or bare_properties or "Any").split(", "), "Any", "Any"]
    pattern = ""
    for word in ["..."] if shape is None else shape.split():
        name, _, size = word.rpartition("=")
        if word == "..." or size.startswith("*"):
            pattern += "".join(rf"\w+={n} " for n in BATCH) if size == "*batch" else ".*"
        else:
            value = r"\d+" if size == "_" else size_of(size)
            pattern += rf"{name or '[A-Za-z]+'}={value} "
    dims = "".join(f"{name}={size} " for name, size in zip(actual.names, actual.shape, strict=True))
    return (
        gradient in ("Any", "WithGradient" if actual.requires_grad else "WithoutGradient")
        and (device == "Any" or actual.device in device.lower())
        and actual.dtype in (GROUPS[group or "Shaped"] or [actual.dtype])
        and re.fullmatch(pattern, dims)
    )


def test_inferred_types_are_the_real_ones(steps):
    wrong = []
    for step, source, _, revealed in steps:
        matches = list(TYPE.finditer(revealed))
        if step.types and revealed.endswith(", ...)"):
            matches *= len(step.types)
        if not step.types or re.fullmatch(r"Revealed type is (Tensor|unknown)", revealed):
            continue  # unchecked
        if len(matches) != len(step.types) or not all(map(agrees, matches, step.types)):
            wrong.append(f"{source}\n{revealed}, but it gave {step.types[:3]}")
    assert not wrong, "\n\n".join(wrong)


def test_what_is_refused_fails_when_run(steps):
    wrong = [
        f"{source}\n{refusals}"
        for step, source, refusals, _ in steps
        if refusals
        and step.error is None
        and not STRICTER.search(refusals[0])
        and not step.program.fails_on_other_sizes(step)
    ]
    assert not wrong, "\n\n".join(wrong)


def test_most_types_are_known_and_most_mistakes_are_caught(steps):
    """So that the two tests above cannot pass by the checker's saying nothing."""
    shapes = [m[3] for step, *_, text in steps if step.types for m in TYPE.finditer(text)]
    known = [shape is not None and "_" not in shape and "..." not in shape for shape in shapes]
    caught = [bool(refusals) for step, _, refusals, _ in steps if step.error]
    print(f"{sum(known)} of {len(known)} shapes known; {sum(caught)} of {len(caught)} caught")
    assert len(caught) > PROGRAMS / 4
    assert sum(known) > 0.75 * len(known)
    assert sum(caught) > 0.75 * len(caught)


def test_every_topic_is_covered(steps):
    topics = {entry.operations[0].topic for entry in ENTRIES}
    assert topics - {step.operation for step, *_ in steps if step.types} == set()
