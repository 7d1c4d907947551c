"""The generator stops at a declaration that is wrong, and its C++ points back at declarations."""

import re
from dataclasses import replace

import pytest

from declarations import OPERATIONS, ROOT, VARIANTS, declare


def declared(identifier):
    return next(operation for operation in OPERATIONS if operation.identifier == identifier)


def test_a_kernel_must_exist_on_exactly_the_declared_devices():
    from codegen.headers import kernel_devices

    cumsum = declared("cumsum")
    assert kernel_devices(cumsum) == ["cpu", "cuda"]
    for change, found in ({"devices": ("cpu",)}, "cpu and cuda"), ({"call": "f()"}, "no device"):
        run = replace(cumsum.declared.run, **change)
        with pytest.raises(TypeError, match=rf"reduce/scan.py:\d+: cumsum .* for {found}$"):
            kernel_devices(replace(cumsum, declared=replace(cumsum.declared, run=run)))


def test_generated_code_points_at_its_declaration():
    from codegen.cpp import descriptor
    from codegen.line_directives import resolved

    text = resolved("scan.cpp", descriptor(declared("cumsum")))
    line, path = re.search(r'#line (\d+) "(.+)"\n  cpu::running_sum', text).groups()
    source = (ROOT / path).read_text("utf-8").splitlines()[int(line) - 1 :]
    assert source[0].startswith("@operation(")
    assert next(each for each in source if each.startswith("def ")).startswith("def cumsum(")
    resumed = [pair for pair in enumerate(text.splitlines(), 2) if "generated/" in pair[1]]
    assert resumed
    assert all(each == f'#line {number} "generated/scan.cpp"' for number, each in resumed)


def generated(identifier, **changes):
    from codegen.cpp import descriptor

    operation = declared(identifier)
    return descriptor(replace(operation, declared=replace(operation.declared, **changes)))


def test_a_variant_points_at_its_declaration():
    from codegen import variants

    (text,) = variants.files(OPERATIONS).values()
    line, path = re.search(r'#line (\d+) "(.+)"\n.*densified\(', text).groups()
    assert '.of("to_dense")' in (ROOT / path).read_text("utf-8").splitlines()[int(line) - 1]


@pytest.mark.parametrize(
    "text, problem",
    [
        ("f(arguments[1])", "reaches into `arguments`"),
        ("f(input, [&](const Tensor& x) { return x; })", "holds a lambda"),
        ("f([dim] { return dim; })", "holds a lambda"),
        ("f(input); g(input)", "has several statements"),
        ("f(input,\n  dim)", "has several statements"),
        (f"f({'input, ' * 30}dim)", "is over 200 characters"),
    ],
)
def test_a_string_must_be_one_call_or_a_short_formula(text, problem):
    from codegen import variants

    for changes in (
        {"run": declare.Composite(text)},
        {"run": declare.Elementwise(text)},
        {"check": ("g(dim)", text)},
        {"shape": text},
        {"dtype": text},
        {"gradient": text},
    ):
        with pytest.raises(TypeError, match=rf"reduce/scan.py:\d+: cumsum .* that {problem}"):
            generated("cumsum", **changes)
    declare.Variant({0: "sparse"}, "dense", text).of("cumsum")
    try:
        with pytest.raises(TypeError, match=rf"generator.py:\d+: a variant of cumsum .* {problem}"):
            variants.files(OPERATIONS)
    finally:
        VARIANTS.pop()


def test_subscripts_and_messages_are_not_mistaken_for_statements():
    check = 'require(f(input)[0](1), ErrorKind::Value, "one; [two] (arguments[3])")'
    assert check in generated("cumsum", check=check)


@pytest.mark.parametrize(
    "saves, problem",
    [
        ("", "uses `other` in the gradient of input, but `saves` leaves it out"),
        ({"input": "other"}, "uses `input` in the gradient of other, but `saves` leaves it out"),
        ("input, other", "saves `input` for the gradient of input, which uses no such tensor"),
        ({"input": "other, grad", "other": "input"}, "saves `grad` for the gradient of input"),
        ({"input": "other", "other": "input", "third": "input"}, "has `saves` for third, but no"),
    ],
)
def test_a_gradient_must_use_exactly_what_it_saves(saves, problem):
    with pytest.raises(TypeError, match=rf"pointwise/arithmetic.py:\d+: mul {problem}"):
        generated("mul", saves=saves)
    assert generated("mul", saves={"input": "other", "other": "input"}) == generated("mul")


def test_an_operation_with_no_gradient_saves_nothing():
    with pytest.raises(TypeError, match="outer has `saves` for input, but no such gradient"):
        generated("outer", saves="input")


def test_a_python_body_must_exist_and_take_only_declared_parameters():
    from codegen.bodies import require_body

    with pytest.raises(TypeError, match=r"cumsum needs a function .*_composites/reduce/scan.py"):
        generated("cumsum", run=declare.Python())
    cov = declared("cov")
    require_body(cov)
    with pytest.raises(TypeError, match=r"statistics.py:\d+: cov has a body that takes `aweights`"):
        require_body(replace(cov, parameters=cov.parameters[:-1]))
